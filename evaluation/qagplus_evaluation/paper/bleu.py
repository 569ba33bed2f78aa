"""Experiment 1: A-BLEU and mean BLEU at each difficulty."""

import argparse
from collections.abc import Callable, Collection, Iterable
from functools import partial
from itertools import islice, product
from typing import NamedTuple

from sacrebleu.metrics import BLEU
from tqdm import tqdm

from qagplus.v1.distractor_pb2 import OptionPool
from qagplus_distractor.recipes.paper import BLEU_LIMIT
from qagplus_evaluation.paper.estimates import Estimate, Outcomes, mean, percentage
from qagplus_evaluation.paper.generation import LEVELS, generating
from qagplus_evaluation.paper.report import Cell, Table, scopes, write_report
from qagplus_evaluation.paper.texts import named, paragraphs, read_split

_BLEU = BLEU(lowercase=True, effective_order=True)
_PUBLISHED_A_BLEU = (87.64, 65.73, 40.34)
_PUBLISHED_MEAN = (0.156, 0.189, 0.271)


class _Found(NamedTuple):
    data_set: str
    recipe: str
    level: str
    source: str
    pool: OptionPool


def run(options: argparse.Namespace) -> None:
    sets = {name: read_split(path, "test", options.seed) for name, path in named(options.sets).items()}
    sizes = {"paper": options.paragraphs, "verified": options.verified_paragraphs}
    found = []
    with generating(options.output, options.seed) as generation:
        for (recipe, size), (name, contexts) in product(sizes.items(), sets.items()):
            sample = list(islice(paragraphs((context.text for context in contexts), options.seed), size))
            for paragraph in tqdm(sample, f"{name}, {recipe}", unit="paragraph", leave=False, disable=None):
                pairs = generation.pairs(paragraph.text)
                for level in LEVELS:
                    pools = generation.pools(paragraph.text, pairs, recipe, level)
                    found += [_Found(name, recipe, level, paragraph.source, pool) for pool in pools]
    tables = [table for scope, members in scopes(sets).items() for table in _tables(found, scope, members, sets)]
    write_report(options, "Experiment 1: BLEU of the wrong answers against the key", tables, generation.models)


def accepted(pool: OptionPool) -> list[bool]:
    """For each wrong answer that was kept, or rejected for its BLEU."""
    return [True] * len(pool.wrong) + [False] * len(_too_close(pool))


def scores(pool: OptionPool) -> list[float]:
    """For the same answers, from 0 to 1."""
    return [round(_BLEU.sentence_score(text, [pool.key]).score / 100, 6) for text in (*pool.wrong, *_too_close(pool))]


def _too_close(pool: OptionPool) -> list[str]:
    return [each.text for each in pool.rejected if each.reason == "bleu"]


def _tables(found: list[_Found], scope: str, members: Collection[str], sets: Collection[str]) -> list[Table]:
    def table(
        title: str,
        outcomes: Callable[[OptionPool], Iterable[float]],
        published: tuple[float, ...] = (),
        estimate: Callable[[Outcomes], Estimate | None] = percentage,
        decimals: int = 1,
    ) -> Table:
        rows: dict[str, dict[str, Cell]] = {}
        for number, level in enumerate(LEVELS):
            rows[level] = {"Published": published[number]} if published and together else {}
            for recipe in ("paper", "verified"):
                own = (each for each in found if each.data_set in members and each[1:3] == (recipe, level))
                rows[level][recipe] = estimate((each.source, value) for each in own for value in outcomes(each.pool))
        return Table(f"{title}: {scope}", rows, together, decimals)

    together = len(members) == len(sets)
    return [
        table("A-BLEU, at each recipe's own cut-off", accepted, _PUBLISHED_A_BLEU),
        table(f"A-BLEU, at {BLEU_LIMIT} for both", lambda pool: [score <= BLEU_LIMIT for score in scores(pool)]),
        table("Mean BLEU", scores, _PUBLISHED_MEAN, partial(mean, least=0, most=1), decimals=3),
        table("Pairs that get three wrong options, %", lambda pool: [bool(pool.sets)]),
    ]
