"""Builds XML as nested calls, leaving its escaping to ElementTree."""

from xml.etree.ElementTree import Element, indent, tostring


def tag(name: str, /, *content: Element | str, **attributes: str) -> Element:
    """An element that holds either one text or other elements."""
    element = Element(name, attributes)
    for part in content:
        if isinstance(part, str):
            element.text = part
        else:
            element.append(part)
    return element


def document(root: Element) -> bytes:
    indent(root)
    return tostring(root, encoding="UTF-8", xml_declaration=True) + b"\n"
