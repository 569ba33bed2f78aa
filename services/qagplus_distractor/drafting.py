"""The writer and the critic at work on one paragraph, which they read once between them."""

from dataclasses import dataclass, field

from qagplus_distractor.critic import Critic, Probe, Review
from qagplus_distractor.writer import Question, Writer

CLEAR_QUESTION = 0.4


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
        """With `best` set, only that many of the clearest questions get options."""
        tree, estimate = await self.writer.read(paragraph), self._critic.probabilities
        review = Review(tree, self.writer.vocabulary)
        clearness = estimate(Probe.CLEAR_QUESTION, await review.questions([question.text for question in questions]))
        results = [ReviewedDraft(clear) for clear in clearness]
        for rank, result in enumerate(sorted(results, key=lambda result: -result.question_soundness) if best else []):
            if result.question_soundness < CLEAR_QUESTION:
                result.skipped = "unclear_question"
            elif rank >= best:
                result.skipped = "not_among_best"
        chosen = [index for index, result in enumerate(results) if not result.skipped]
        drafts = await self.writer.write(tree, [questions[index] for index in chosen], seed)
        options = {index: [draft.key, *draft.wrong] for index, draft in zip(chosen, drafts, strict=True) if draft.key}
        reviewed = await review.options(options) if options else []
        for (index, (key, *wrong)), features in zip(options.items(), reviewed, strict=True):
            results[index].key, results[index].key_soundness = key, estimate(Probe.SOUND_KEY, features)[0]
            verdicts = (estimate(probe, features[1:]) for probe in (Probe.SENSIBLE_OPTION, Probe.WRONG_OPTION))
            results[index].wrong = {
                text: sensible * false for text, sensible, false in zip(wrong, *verdicts, strict=True)
            }
        return results
