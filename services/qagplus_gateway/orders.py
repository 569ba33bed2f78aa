"""Checks a request for a quiz, and works out what it asks for."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import cast

from qagplus import limits
from qagplus.errors import InvalidInputError
from qagplus.exams import EXAMS, NO_EXAM, Exam
from qagplus.v1.common_pb2 import DIFFICULTY_MEDIUM, RECIPE_VERIFIED, Difficulty, Recipe
from qagplus.v1.quiz_pb2 import GenerateQuizRequest, StreamQuizRequest
from qagplus_gateway import unchecked
from qagplus_gateway.candidates import Candidate
from qagplus_gateway.item_types import FILLERS, ITEM_TYPES, ItemType
from qagplus_serving.service import check_size

QuizRequest = GenerateQuizRequest | StreamQuizRequest
_DEFAULT_COUNT = 10


@dataclass(frozen=True)
class Order:
    count: int
    difficulty: Difficulty.ValueType
    recipe: Recipe.ValueType
    exam: Exam
    mix: Mapping[str, int]
    """The types asked for, by weight."""
    types: Mapping[str, ItemType]
    """Those, and then the ones that may make up for them."""
    avoided: list[Candidate]


def read_order(request: QuizRequest) -> Order:
    count = request.count if request.HasField("count") else _DEFAULT_COUNT
    check_size("items", count, 1, limits.ITEMS)
    check_size("items to avoid", request.avoid, 0, limits.AVOIDED_ITEMS)
    avoided = [Candidate.from_item(item) for item in request.avoid]
    for candidate in avoided:
        check_size("characters in an item to avoid", candidate.question + candidate.key, 0, limits.PARAGRAPH_CHARACTERS)
        check_size("hidden pieces in an item to avoid", candidate.hidden, 0, limits.HIDDEN_PIECES)
    if request.difficulty not in Difficulty.values():
        raise InvalidInputError("The difficulty must be easy, medium or hard")
    if request.recipe not in Recipe.values():
        raise InvalidInputError("The recipe must be verified, paper or baseline")
    if request.exam and request.exam not in EXAMS:
        raise InvalidInputError(f"The exam must be one of: {', '.join(EXAMS)}")
    if not set(request.types) <= set(ITEM_TYPES):
        raise InvalidInputError(f"Each type must be one of: {', '.join(ITEM_TYPES)}")
    exam, recipe = EXAMS.get(request.exam, NO_EXAM), request.recipe or RECIPE_VERIFIED
    mix = dict.fromkeys(request.types, 1) or exam.mix
    types = {name: ITEM_TYPES[name] for name in (*mix, *FILLERS)}
    if recipe != RECIPE_VERIFIED:
        if request.exam or set(request.types) - {"factual"}:
            raise InvalidInputError("The paper and baseline recipes write factual items alone, and take no exam")
        mix, types = {"factual": 1}, {"factual": cast(ItemType, unchecked)}
    return Order(count, request.difficulty or DIFFICULTY_MEDIUM, recipe, exam, mix, types, avoided)
