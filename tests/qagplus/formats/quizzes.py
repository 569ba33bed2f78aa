"""Quizzes to export, with the text that breaks careless exporters."""

from hypothesis import strategies as st
from lxml import html

from qagplus.formats import export
from qagplus.v1.common_pb2 import DIFFICULTY_HARD, Item, Option, Quiz, Span

AWKWARD = "9:30 a=b ~5 #4 {x} 50% -> C:\\new <b> & ]]> “é” Łukasz Nguyễn"
EVIDENCE = f"The note said {AWKWARD} and no more."
PASSAGE = f"J. R. Moss kept <i>notes</i> &amp; [sound:x.mp3] lists.\n\n// {EVIDENCE}\n\n1987. Nobody read them."


def item(question, options, key=0, *, passage=PASSAGE, evidence=EVIDENCE, **fields):
    start = passage.index(evidence)
    return Item(
        question=question,
        evidence=Span(start=start, end=start + len(evidence)),
        options=[
            Option(text=text, correct=place == key, explanation=f"Reason {place + 1} <holds> & stands.")
            for place, text in enumerate(options)
        ],
        **fields,
    )


def awkward_quiz():
    return Quiz(
        passage=PASSAGE,
        items=[
            item(
                f"J. R. Moss wrote {AWKWARD}\n\nWhat did he mean?",
                ["=E=mc2", AWKWARD, "%50% of Gate #4", "[html]about ~5 km"],
                key=1,
                id="a1",
                type="factual",
                difficulty=DIFFICULTY_HARD,
            ),
            item("In which year?", ["1887", "1978", "1987", "1997"], key=2, id="b2", ordered=True),
            item("Did anyone read them?", ["Yes", "No"], key=1, id="c3"),
            item("What did he keep?", [f"Thing {number}" for number in range(8)], key=7, id="d4"),
        ],
    )


def long_quiz(separator="\n\n"):
    """A chapter of 60 parts, with an item on the first, a middle and the last."""
    parts = [
        f"Part {number} opens here. " + "The tide came in and went out again. " * 9 + "So." for number in range(60)
    ]
    passage = separator.join(parts)
    items = [
        item(f"Which opens {number}?", "wxyz", passage=passage, evidence=f"Part {number} opens here.")
        for number in (0, 30, 59)
    ]
    return Quiz(passage=passage, items=items)


def quiz_saying(text):
    """A quiz with `text` as its passage, stem and key."""
    return Quiz(passage=text, items=[item(text, ["Wrong", text], key=1, passage=text, evidence=text)])


_MARKS = [
    *"\\~=#{}:%<>&;[]()*_`|$^!-+.'\" \n\t\r\f\x00an1é𝒳",
    "\n\n",
    "//",
    "->",
    "]]>",
    "&amp;",
    "[html]",
    "%50%",
    "1. ",
]
awkward_texts = st.lists(st.sampled_from(_MARKS), max_size=12).map("".join).filter(lambda text: words(text))


def exported(quiz, format, **options):
    """The data of each file, by tag."""
    return {file.tag: file.data for file in export(quiz, format, **options).files}


def words(text):
    """`text` with each run of white space and NULs as one space."""
    return " ".join(text.replace("\x00", " ").split())


def shown(markup):
    """The words that a browser would show for `markup`."""
    root = html.fragment_fromstring(markup, create_parent=True)
    for element in root.iter("p", "br", "h1", "h2"):
        element.tail = " " + (element.tail or "")
    return words(root.text_content())


def expected(quiz, passage=""):
    """What a reader of a question bank should find in each item: the prompt, the options and the key's place."""
    return [
        (
            words(f"{item.excerpt or passage or quiz.passage} {'(Unchecked) ' * item.unchecked}{item.question}"),
            [words(option.text) for option in item.options],
            [option.correct for option in item.options],
        )
        for item in quiz.items
    ]


def printed_items(quiz):
    """The words of a worksheet's questions, in order."""
    return words(
        " ".join(
            f"{number}. {item.question} "
            + " ".join(f"{letter}. {option.text}" for letter, option in zip("ABCDEFGH", item.options, strict=False))
            for number, item in enumerate(quiz.items, 1)
        )
    )
