"""What the writer learns besides factual items. Only vocabulary is served."""

NOTHING = "none"
_CUE_WORDS = 7
LABELS = {
    "true_statement": ("True:", ""),
    "false_statement": ("False:", ""),
    "not_given_statement": ("Not given:", ""),
    "vocabulary": ("Hard word:", "Synonym, then unrelated words:"),
    "word_gap": ("Word to blank:", "Illogical in its place:"),
    "main_idea": ("Main idea:", "Wrong:"),
}
"""What comes before a task's text, and before its options if it has any."""


def sentence_cue(sentence: str) -> str:
    """A sentence's opening is enough to find it in the paragraph."""
    return f"Sentence: {' '.join(sentence.split()[:_CUE_WORDS])}\n" if sentence else ""
