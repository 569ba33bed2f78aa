"""Has the answer models take the items, one model in memory at a time."""

import json
from collections.abc import Sequence
from contextlib import ExitStack
from functools import cache, partial
from pathlib import Path
from statistics import fmean

from tqdm import tqdm

from qagplus.client import Client
from qagplus.errors import InvalidInputError
from qagplus.local import child_servers
from qagplus.settings import ServerSettings
from qagplus_evaluation.figures import credit
from qagplus_evaluation.paper.cache import Cache, identity, opened
from qagplus_evaluation.paper.samples import Sample

Marks = list[tuple[Sample, float]]
"""What a model earned on each item. Those that it refused as too long are left out."""
MEAN = "Mean of the models"


def marks_by_model(samples: Sequence[Sample], models: Sequence[str], folder: Path) -> dict[str, Marks]:
    with opened(folder) as store:
        credits = {model: _credits(samples, model, store) for model in models}
    if len(credits) > 1:
        rows = list(zip(*credits.values(), strict=True))
        credits[MEAN] = [None if None in row else fmean(row) for row in rows]
    return {
        model: [(sample, earned) for sample, earned in zip(samples, found, strict=True) if earned is not None]
        for model, found in credits.items()
    }


def _credits(samples: Sequence[Sample], model: str, store: Cache) -> list[float | None]:
    @cache
    def scorer() -> Client:
        (address,) = stack.enter_context(child_servers(ServerSettings.load(scorer_model=model), ["scorer"]))
        return stack.enter_context(Client(address))

    def probabilities(passage: str, question: str, options: list[str]) -> bytes:
        client = scorer()
        try:
            return json.dumps(list(client.score(passage, question, options).probabilities)).encode()
        except InvalidInputError:
            return b"null"

    credits, weights = [], identity(model)
    with ExitStack() as stack:
        for sample in tqdm(samples, model, unit="item", leave=False, disable=None):
            item = sample.passage, sample.question, sample.options
            scores = json.loads(store.get(("scorer", weights, *item), partial(probabilities, *item)))
            credits.append(credit(scores, sample.answer) if scores else None)
    return credits
