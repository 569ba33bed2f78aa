"""What the writer reads and writes for the parts of items other than factual ones, in training and in service."""

from qagplus.v1 import distractor_pb2 as api

NOTHING = "none"
_CUE_WORDS = 7
_LABELS = {
    api.TASK_TRUE_STATEMENT: ("True:", ""),
    api.TASK_FALSE_STATEMENT: ("False:", ""),
    api.TASK_NOT_GIVEN_STATEMENT: ("Not given:", ""),
    api.TASK_VOCABULARY: ("Hard word:", "Synonym, then unrelated words:"),
    api.TASK_WORD_GAP: ("Word to blank:", "Illogical in its place:"),
    api.TASK_MAIN_IDEA: ("Main idea:", "Wrong:"),
}
TASKS = frozenset(_LABELS)


def text_prompt(task: api.Task.ValueType, sentence: str) -> str:
    """A sentence's opening is enough to find it in the paragraph."""
    cue = f"Sentence: {' '.join(sentence.split()[:_CUE_WORDS])}\n" if sentence else ""
    return cue + _LABELS[task][0]


def options_prompt(task: api.Task.ValueType) -> str:
    """Empty for a task that has no options."""
    return _LABELS[task][1]
