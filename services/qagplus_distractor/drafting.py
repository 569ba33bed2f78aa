"""The writer and the critic at work on one paragraph, which they read once between them."""

from dataclasses import dataclass, field
from operator import mul

from qagplus_distractor.critic import Critic, Probe, Review
from qagplus_distractor.writer import Question, Writer, Writing

CLEAR_QUESTION = 0.4
SOUND_START = 0.22
"""The least that the estimates for a question and its key may multiply to."""


@dataclass
class ReviewedDraft:
    """The critic's estimates beside what they are of."""

    question_soundness: float
    key: str = ""
    key_soundness: float = 0.0
    wrong: dict[str, float] = field(default_factory=dict)
    skipped: str = ""
    """Why nothing was written, if nothing was."""


class Drafter:
    def __init__(self, writer: Writer, critic: Critic) -> None:
        self.writer, self._critic = writer, critic

    async def warm_up(self) -> None:
        await self.writer.read("Bees make honey.")

    async def drafts(self, paragraph: str, questions: list[Question], seed: int, best: int) -> list[ReviewedDraft]:
        """With `best` set, each stage goes on with only the soundest of what the stage before gave."""
        tree, estimate = await self.writer.read(paragraph), self._critic.probabilities
        writing, review = Writing(tree, self.writer.vocabulary, seed), Review(tree, self.writer.vocabulary)
        clearness = estimate(Probe.CLEAR_QUESTION, await review.questions([question.text for question in questions]))
        drafts = [ReviewedDraft(clear) for clear in clearness]

        def go_on_with(soundness: dict[int, float], least: float, most: int, reason: str) -> list[int]:
            for rank, number in enumerate(sorted(soundness, key=lambda number: -soundness[number]) if best else []):
                if soundness[number] < least or rank >= most:
                    drafts[number].skipped = reason if soundness[number] < least else "not_among_best"
            return [number for number in soundness if not drafts[number].skipped]

        clear = go_on_with(dict(enumerate(clearness)), CLEAR_QUESTION, best + 1, "unclear_question")
        keys = await writing.keys({number: questions[number] for number in clear})
        for number, features in (await review.options({number: [key] for number, key in keys.items()})).items():
            drafts[number].key, (drafts[number].key_soundness,) = keys[number], estimate(Probe.SOUND_KEY, features)
        both = {number: drafts[number].question_soundness * drafts[number].key_soundness for number in keys}
        pools = await writing.wrong_options(go_on_with(both, SOUND_START, best, "unsound_key"))
        for number, features in (await review.options(pools)).items():
            sensible, wrong = (estimate(probe, features) for probe in (Probe.SENSIBLE_OPTION, Probe.WRONG_OPTION))
            drafts[number].wrong = dict(zip(pools[number], map(mul, sensible, wrong), strict=True))
        return drafts
