"""QTI 1.2 in a zip, laid out as Canvas exports its own quizzes."""

from io import BytesIO
from typing import NamedTuple
from xml.etree.ElementTree import Element
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from qagplus.formats.bank import Entry, digest, entries_of
from qagplus.formats.catalog import Export, ExportFile
from qagplus.formats.items import key_of, left_out, lettered, title_of
from qagplus.formats.markup import inline
from qagplus.formats.trees import document, tag
from qagplus.v1.common_pb2 import Item, Quiz

# Canvas replaces a longer question with a notice.
_PROMPT_CHARACTERS = 16 * 1024
_RESPONSE = "response1"
_FEEDBACK = "general_fb"


class _Interaction(NamedTuple):
    """Canvas's name for a kind of question, what the student answers with, and the conditions that score it."""

    kind: str
    responses: list[Element]
    conditions: list[Element]


def write(quiz: Quiz) -> Export:
    candidates, skipped = entries_of(quiz)
    entries = []
    for entry in candidates:
        if len(_prompt(entry)) <= _PROMPT_CHARACTERS:
            entries.append(entry)
        else:
            skipped.append(
                left_out(entry.number, f"with its reading it passes Canvas's {_PROMPT_CHARACTERS:,} characters")
            )
    ident = "quiz_" + digest("".join(entry.ident for entry in entries))
    title = title_of(quiz)
    assessment, settings = f"{ident}/{ident}.xml", f"{ident}/assessment_meta.xml"
    parts = {
        "imsmanifest.xml": _manifest(ident, assessment, settings),
        assessment: _assessment(ident, title, entries),
        settings: _settings(ident, title, entries),
    }
    buffer = BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, root in parts.items():
            archive.writestr(ZipInfo(name), document(root), ZIP_DEFLATED)
    return Export([ExportFile("", buffer.getvalue())], skipped)


def _manifest(ident: str, assessment: str, settings: str) -> Element:
    return tag(
        "manifest",
        tag("metadata", tag("schema", "IMS Content"), tag("schemaversion", "1.1.3")),
        tag("organizations"),
        tag(
            "resources",
            tag(
                "resource",
                tag("file", href=assessment),
                tag("dependency", identifierref=f"{ident}_settings"),
                identifier=ident,
                type="imsqti_xmlv1p2",
            ),
            tag(
                "resource",
                tag("file", href=settings),
                identifier=f"{ident}_settings",
                type="associatedcontent/imscc_xmlv1p1/learning-application-resource",
                href=settings,
            ),
        ),
        identifier=f"{ident}_manifest",
        xmlns="http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1",
    )


def _settings(ident: str, title: str, entries: list[Entry]) -> Element:
    return tag(
        "quiz",
        tag("title", title),
        tag("description", "<p>Read the text with each question, then choose the best answer.</p>"),
        # Canvas shuffles a whole quiz or none of it.
        tag("shuffle_answers", "false" if any(entry.item.ordered for entry in entries) else "true"),
        tag("quiz_type", "assignment"),
        tag("points_possible", str(len(entries))),
        tag("show_correct_answers", "true"),
        identifier=ident,
        xmlns="http://canvas.instructure.com/xsd/cccv1p0",
    )


def _assessment(ident: str, title: str, entries: list[Entry]) -> Element:
    section = tag("section", *map(_item, entries), ident="root_section")
    assessment = tag("assessment", section, ident=ident, title=title)
    return tag("questestinterop", assessment, xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2")


def _item(entry: Entry) -> Element:
    ident = f"item_{entry.ident}"
    kind, responses, conditions = (_gaps if entry.item.typed_answers else _choice)(entry.item, ident)
    return tag(
        "item",
        tag("itemmetadata", tag("qtimetadata", _field("question_type", kind), _field("points_possible", "1"))),
        tag("presentation", _material(_prompt(entry)), *responses),
        _scoring(conditions),
        tag("itemfeedback", tag("flow_mat", _material(entry.review_html)), ident=_FEEDBACK),
        ident=ident,
        title=entry.name,
    )


def _prompt(entry: Entry) -> str:
    return entry.typed_prompt_html(lambda index: f"[{_gap(index)}]") if entry.item.typed_answers else entry.prompt_html


def _gap(index: int) -> str:
    return f"gap{index + 1}"


def _choice(item: Item, ident: str) -> _Interaction:
    """Only the key has a condition: feedback for single options needs one each, which some importers take for keys."""
    labels = (
        tag("response_label", _material(inline(option.text)), ident=f"{ident}_{letter}")
        for letter, option in lettered(item)
    )
    choices = tag("render_choice", *labels, shuffle="No" if item.ordered else "Yes")
    response = tag("response_lid", choices, ident=_RESPONSE, rcardinality="Single")
    condition = _condition(_RESPONSE, f"{ident}_{key_of(item)[0]}", "Set", "100")
    return _Interaction("multiple_choice_question", [response], [condition])


def _gaps(item: Item, ident: str) -> _Interaction:
    """Canvas writes each gap as a choice among the answers that it accepts."""
    responses, conditions = [], []
    share = f"{100 / len(item.typed_answers):.2f}"
    for index, answer in enumerate(item.typed_answers):
        gap = _gap(index)
        label = tag("response_label", _material(answer, "text/plain"), ident=f"{ident}_{gap}")
        responses.append(
            tag("response_lid", _material(gap, "text/plain"), tag("render_choice", label), ident=f"response_{gap}")
        )
        conditions.append(_condition(f"response_{gap}", f"{ident}_{gap}", "Add", share))
    return _Interaction("fill_in_multiple_blanks_question", responses, conditions)


def _condition(response: str, key: str, action: str, score: str) -> Element:
    return tag(
        "respcondition",
        tag("conditionvar", tag("varequal", key, respident=response)),
        tag("setvar", score, action=action, varname="SCORE"),
        **{"continue": "Yes" if action == "Add" else "No"},
    )


def _scoring(conditions: list[Element]) -> Element:
    return tag(
        "resprocessing",
        tag("outcomes", tag("decvar", maxvalue="100", minvalue="0", varname="SCORE", vartype="Decimal")),
        tag(
            "respcondition",
            tag("conditionvar", tag("other")),
            tag("displayfeedback", feedbacktype="Response", linkrefid=_FEEDBACK),
            **{"continue": "Yes"},
        ),
        *conditions,
    )


def _field(label: str, value: str) -> Element:
    return tag("qtimetadatafield", tag("fieldlabel", label), tag("fieldentry", value))


def _material(text: str, texttype: str = "text/html") -> Element:
    return tag("material", tag("mattext", text, texttype=texttype))
