"""The writer and the critic at work on one paragraph, which they read once between them."""

from dataclasses import dataclass, field
from operator import mul

from qagplus.v1.distractor_pb2 import Cue, Part
from qagplus_distractor.critic import Critic, Probe, Review
from qagplus_distractor.decoding import Decoder
from qagplus_distractor.flaws import key_flaw, stem_flaw
from qagplus_distractor.parts import write_parts
from qagplus_distractor.writer import Question, Writer, Writing

CLEAR_QUESTION = 0.4
SOUND_KEY = 0.45


@dataclass
class ReviewedDraft:
    """The critic's estimates beside what they are of."""

    question_soundness: float
    key: str = ""
    key_soundness: float = 0.0
    wrong: dict[str, float] = field(default_factory=dict)
    skipped: str = ""
    """Why nothing was written, if nothing was."""
    question: str = ""
    """As the writer left it."""


class Drafter:
    def __init__(self, writer: Writer, critic: Critic) -> None:
        self.writer, self._critic = writer, critic

    async def warm_up(self) -> None:
        await self.writer.read("Bees make honey.")

    async def parts(self, paragraph: str, cues: list[Cue], seed: int) -> list[Part]:
        return await write_parts(Decoder(await self.writer.read(paragraph), self.writer.vocabulary, seed), cues)

    async def rate(self, start: str, endings: list[str]) -> list[float]:
        return await self.writer.rate(start, endings)

    async def drafts(
        self, paragraph: str, questions: list[Question], seed: int, best: int, mend: bool = False
    ) -> list[ReviewedDraft]:
        """With `best` set, each stage goes on with only the soundest of what the stage before gave."""
        tree, estimate = await self.writer.read(paragraph), self._critic.probabilities
        writing = Writing(Decoder(tree, self.writer.vocabulary, seed), questions)
        review = Review(tree, self.writer.vocabulary)
        read = await writing.read_questions(mend)
        clearness = estimate(Probe.CLEAR_QUESTION, await review.questions([each.text for each in read]))
        drafts = [ReviewedDraft(clear, question=each.text) for clear, each in zip(clearness, read, strict=True)]
        for draft in drafts:
            draft.skipped = stem_flaw(draft.question) or ""

        def go_on_with(soundness: dict[int, float], least: float, most: int, reason: str) -> list[int]:
            ranked = sorted((each for each in soundness if not drafts[each].skipped), key=lambda each: -soundness[each])
            for rank, number in enumerate(ranked if best else []):
                if soundness[number] < least or rank >= most:
                    drafts[number].skipped = reason if soundness[number] < least else "not_among_best"
            return [number for number in soundness if not drafts[number].skipped]

        keys = await writing.keys(go_on_with(dict(enumerate(clearness)), CLEAR_QUESTION, best + 1, "unclear_question"))
        for number, features in (await review.options({number: [key.text] for number, key in keys.items()})).items():
            draft = drafts[number]
            draft.key, (draft.key_soundness,) = keys[number].text, estimate(Probe.SOUND_KEY, features)
            draft.skipped = key_flaw(draft.question, draft.key) or ("unsound_key" * (draft.key_soundness < SOUND_KEY))
        both = {number: drafts[number].question_soundness * drafts[number].key_soundness for number in keys}
        pools = await writing.wrong_options(go_on_with(both, 0, best, ""))
        for number, features in (await review.options(pools)).items():
            sensible, wrong = (estimate(probe, features) for probe in (Probe.SENSIBLE_OPTION, Probe.WRONG_OPTION))
            drafts[number].wrong = dict(zip(pools[number], map(mul, sensible, wrong), strict=True))
        return drafts
