"""The writer and the critic at work on one paragraph, which they read once between them."""

from dataclasses import dataclass, field
from itertools import combinations

import numpy as np

from qagplus.v1.distractor_pb2 import Meaning, Member
from qagplus_distractor.critic import Critic, Probe, Review
from qagplus_distractor.decoding import Decoder
from qagplus_distractor.flaws import key_flaw
from qagplus_distractor.lists import next_members
from qagplus_distractor.meanings import write_meanings
from qagplus_distractor.writer import Question, Writer, Writing

_WORTH_READING = 0.25
CLEAR_QUESTION = 0.33
SOUND_KEY = 0.35
"""Low, since the gateway keeps the best that it finds: higher ones only leave quizzes short, after long searches."""
_QUESTION_WEIGHT, _USUAL_QUESTION = 0.12, -8.0
_KEY_WEIGHT, _USUAL_KEY = 1.0, -0.45
"""The writer's own log-probabilities add to the probes' log-odds, by weights fitted to the critic's labels."""


@dataclass
class ReviewedDraft:
    """The critic's estimates beside what they are of."""

    question_soundness: float
    key: str = ""
    key_soundness: float = 0.0
    wrong: dict[str, float] = field(default_factory=dict)
    skipped: str = ""
    """Why nothing was written, if nothing was."""
    tempting: dict[str, float] = field(default_factory=dict)
    needs_reading: float = 1.0
    alike: dict[frozenset[str], float] = field(default_factory=dict)
    """For two wrong options, from -1 to 1: how near they are, beside the rest of the pool."""


class Drafter:
    def __init__(self, writer: Writer, critic: Critic) -> None:
        self.writer, self._critic = writer, critic

    async def warm_up(self) -> None:
        await self.writer.read("Bees make honey.")

    async def meanings(self, paragraph: str, words: list[str], count: int, seed: int) -> list[Meaning]:
        decoder = Decoder(await self.writer.read(paragraph), self.writer.vocabulary, seed)
        return await write_meanings(decoder, words, count)

    async def rate(self, start: str, endings: list[str]) -> list[float]:
        return await self.writer.rate(start, endings)

    async def members(self, start: str) -> list[Member]:
        return await next_members(Decoder(self.writer.blank(), self.writer.vocabulary, 0), start)

    async def drafts(self, paragraph: str, questions: list[Question], seed: int, best: int) -> list[ReviewedDraft]:
        """With `best` set, each stage goes on with only the soundest of what the stage before gave."""
        tree, estimate = await self.writer.read(paragraph), self._critic.probabilities
        writing = Writing(Decoder(tree, self.writer.vocabulary, seed), questions)
        review = Review(tree, self.writer.vocabulary)
        drafts = [ReviewedDraft(0.0) for _ in questions]

        def go_on_with(soundness: dict[int, float], least: float, most: int) -> list[int]:
            ranked = sorted((each for each in soundness if not drafts[each].skipped), key=lambda each: -soundness[each])
            for rank, number in enumerate(ranked if best else []):
                if soundness[number] < least or rank >= most:
                    drafts[number].skipped = "unclear_question" if soundness[number] < least else "not_among_best"
            return [number for number in soundness if not drafts[number].skipped]

        read = await review.questions({number: each.text for number, each in enumerate(questions)})
        clear = {number: estimate(Probe.CLEAR_QUESTION, features)[0] for number, features in read.items()}
        # The critic reads a question at a quarter of the writer's cost, so it sifts them alone first.
        likelihoods = await writing.question_likelihoods(go_on_with(clear, _WORTH_READING, best + 1))
        for number, likelihood in likelihoods.items():
            evidence = _QUESTION_WEIGHT * (likelihood - _USUAL_QUESTION)
            (clear[number],) = estimate(Probe.CLEAR_QUESTION, read[number], evidence)
        for number, soundness in clear.items():
            drafts[number].question_soundness = soundness
        keys = await writing.keys(go_on_with(clear, CLEAR_QUESTION, best + 1))
        key_features = await review.options({number: [key.text] for number, key in keys.items()})
        for number, features in key_features.items():
            draft, evidence = drafts[number], _KEY_WEIGHT * (keys[number].log_probability - _USUAL_KEY)
            draft.key, (draft.key_soundness,) = keys[number].text, estimate(Probe.SOUND_KEY, features, evidence)
            draft.skipped = key_flaw(questions[number].text, draft.key) or (
                "unsound_key" * (draft.key_soundness < SOUND_KEY)
            )
        pools = await writing.wrong_options(go_on_with({n: clear[n] * drafts[n].key_soundness for n in keys}, 0, best))
        for number, features in (await review.options(pools)).items():
            sensible, wrong, tempting = (
                np.array(estimate(probe, features))
                for probe in (Probe.SENSIBLE_OPTION, Probe.WRONG_OPTION, Probe.TEMPTING_OPTION)
            )
            drafts[number].wrong = dict(zip(pools[number], (sensible * wrong).tolist(), strict=True))
            drafts[number].tempting = dict(zip(pools[number], tempting.tolist(), strict=True))
            (drafts[number].needs_reading,) = estimate(Probe.HIDDEN_KEY, key_features[number] - features.mean(0))
            drafts[number].alike = _likeness(pools[number], features, key_features[number])
        return drafts


def _likeness(options: list[str], features: np.ndarray, key_features: np.ndarray) -> dict[frozenset[str], float]:
    centred = features - np.vstack([features, key_features]).mean(0)
    directions = dict(zip(options, centred / (np.linalg.norm(centred, axis=1, keepdims=True) + 1e-9), strict=True))
    return {frozenset(pair): float(directions[pair[0]] @ directions[pair[1]]) for pair in combinations(options, 2)}
