"""A quiz with excerpts, hidden pieces, typed answers and an unchecked item."""

from qagplus.v1.common_pb2 import Item, Option, Quiz, Span

REMOVED = "Its keeper rowed ashore each spring."
GAPPED = "Nevertheless, the lamp burned on 🕯 through every storm."
PASSAGE = (
    f"{GAPPED} Ships passed safely.\n\n"
    f"The tower stood on a rock. {REMOVED} There he bought oil.\n\n"
    "Visitors came in summer. They might find people asleep there."
)
STUDENT_PASSAGE = (
    "______, the lamp burned on 🕯 through every storm. Ships passed safely.\n\n"
    "The tower stood on a rock. There he bought oil.\n\n"
    "Visitors came in summer. They mi___ find peo___ asleep there."
)
VARIANTS = ["rock. There", "rock, there", "rock there", "rock. there"]


def span(text, skip=0):
    start = PASSAGE.index(text)
    return Span(start=start + skip, end=start + len(text))


def options(texts, key, reasons=("",) * 4):
    return [Option(text=text, correct=place == key, explanation=reasons[place]) for place, text in enumerate(texts)]


def exam_quiz():
    items = [
        Item(
            type="transition",
            question="Which choice fits the gap?",
            excerpt="______, the lamp burned on.\nShips passed safely.",
            hidden=[span("Nevertheless")],
            evidence=span(GAPPED),
            options=options(["Thus", "Nevertheless", "Likewise", "First"], 1, ["", f"It reads: {GAPPED}", "", ""]),
        ),
        Item(
            type="true_false",
            question="The lamp went out in storms.",
            evidence=span(GAPPED),
            options=options(["True", "False", "Not Given"], 1, ["It says the opposite.", f"It says: {GAPPED}", ""]),
            ordered=True,
        ),
        Item(
            type="insertion",
            question=f"Where does this fit best? {REMOVED}",
            excerpt="[1] The tower stood on a rock. [2] There he bought oil. [3] Visitors came in summer. [4]",
            hidden=[span(REMOVED)],
            evidence=span(REMOVED),
            options=options(["[1]", "[2]", "[3]", "[4]"], 1),
            ordered=True,
        ),
        Item(
            type="factual",
            question="Which is written as in the passage?",
            evidence=span("There he bought oil."),
            options=options(VARIANTS, 0),
            unchecked=True,
        ),
        Item(
            type="complete_words",
            question="Fill in the missing letters.",
            excerpt="Visitors came in summer. They mi___ find peo___ asleep there.",
            hidden=[span("might", 2), span("people", 3)],
            evidence=span("They might find people asleep there."),
            typed_answers=["ght", "ple"],
        ),
    ]
    return Quiz(passage=PASSAGE, items=items, substitution="The passage has no word for a vocabulary item.")


def only(*indexes):
    return Quiz(passage=PASSAGE, items=[exam_quiz().items[index] for index in indexes])
