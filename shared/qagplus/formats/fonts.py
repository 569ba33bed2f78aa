"""The font that PDFs embed, and what becomes of characters that it lacks."""

import unicodedata
from functools import cache

import fontpkg_lato
from anyascii import anyascii
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont


@cache
def _face(name: str) -> TTFont:
    font = TTFont(f"Lato-{name}", fontpkg_lato.ROOT / "files" / f"Lato-{name}.ttf")
    registerFont(font)
    return font


def font_name(*, bold: bool = False, italic: bool = False) -> str:
    return _face("Bold" if bold else "Italic" if italic else "Regular").fontName


def undrawable(text: str) -> list[str]:
    """The characters of `text` that `drawable` has to spell out, each once."""
    characters = dict.fromkeys(unicodedata.normalize("NFC", text))
    return [character for character in characters if _drawn_as(character) is None]


def drawable(text: str) -> str:
    """`text` in characters that the font has. Any other is spelled out in brackets, as 北 is by [Bei]."""
    return "".join(
        f"[{anyascii(character) or code_point(character)}]" if (drawn := _drawn_as(character)) is None else drawn
        for character in unicodedata.normalize("NFC", text)
    )


def code_point(character: str) -> str:
    return f"U+{ord(character):04X}"


def _drawn_as(character: str) -> str | None:
    if character in "\n\t":
        return character
    if unicodedata.category(character) == "Cf" or "\ufe00" <= character <= "\ufe0f":
        return ""
    if ord(character) in _face("Regular").face.charToGlyph:
        return character
    if character.isspace():
        return " "
    return "-" if character == "\N{NON-BREAKING HYPHEN}" else None
