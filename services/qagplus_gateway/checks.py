"""Has the scorer read a candidate, and chooses its three wrong options from the pool."""

from dataclasses import replace

from qagplus.v1.common_pb2 import DIFFICULTY_EASY, DIFFICULTY_HARD, Difficulty
from qagplus.v1.distractor_pb2 import OptionPool
from qagplus.v1.scorer_pb2 import JudgeRequest, ScoreRequest
from qagplus_gateway.backends import Backends
from qagplus_gateway.candidates import Candidate

KEY_CONFIRMED = 0.7
COULD_BE_RIGHT = 0.4
KEY_PICKED = 0.6


async def checked(
    backends: Backends, paragraph: str, candidate: Candidate, pool: OptionPool, difficulty: Difficulty.ValueType
) -> Candidate | str:
    """The candidate with its wrong options, or the reason to drop it."""
    asked = {"passage": paragraph, "question": candidate.question}
    verdicts = (await backends.judge(JudgeRequest(options=[pool.key, *pool.wrong], **asked))).probabilities
    key_verdict, *wrong_verdicts = verdicts
    if key_verdict < KEY_CONFIRMED:
        return "key_not_confirmed"
    sets = [each.members for each in pool.sets if all(wrong_verdicts[index] < COULD_BE_RIGHT for index in each.members)]
    if not sets:
        return "second_key"
    lean = {DIFFICULTY_EASY: 1, DIFFICULTY_HARD: -1}.get(difficulty, 0)
    members = min(sets, key=lambda members: lean * sum(wrong_verdicts[index] for index in members))
    wrong = tuple(pool.wrong[index] for index in members)
    picks = (await backends.score(ScoreRequest(options=[*wrong, pool.key], **asked))).probabilities
    if picks[-1] < KEY_PICKED:
        return "key_not_picked"
    return replace(candidate, wrong=wrong, merit=key_verdict + picks[-1])
