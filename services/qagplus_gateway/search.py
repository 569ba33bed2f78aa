"""Decides where to try next for one item type, and which of its candidates are best.

Each decision depends only on earlier results, taken in passage order, and never on which call returned first.
That is what makes a quiz repeatable under any load.
"""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache

from qagplus.sentences import Span
from qagplus_gateway import planning
from qagplus_gateway.attempts import Attempt, Outcome
from qagplus_gateway.candidates import Candidate, clash

Tried = dict[Span, list[Span]]
"""By a window's span, what has been tried in it."""
CONFIDENT = 0.1
"""Every candidate here has passed the checks. Below this merit, a better one is still worth a second try."""
_WAVE = 8
_USUAL_TRIES = 2
_MOST_LOOKS = 24
"""A look at a window that does not suit the type costs no model time, and is not a try."""
_TRIES_REMEMBERED = 3
_CROWDING = 0.8
"""What each item past a region's share, or on a sentence already asked about, is worth beside the one before."""
_SAME_KEY = 0.5
"""What each item with the key of an earlier one is worth, so that an insertion is not always at one place."""


@dataclass(eq=False)
class _Region:
    windows: list[planning.Window]
    looks: int = 0
    tries: int = 0
    passed: list[Candidate] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.weight = sum(window.weight for window in self.windows)
        self.sentences = sum(len(window.sentences) for window in self.windows)


class Search:
    def __init__(
        self, stretches: list[list[planning.Window]], seed: int, most_tries: int, tried: Tried, forgets: bool
    ) -> None:
        self.count = 0
        self.held: list[Candidate] = []
        """The best so far."""
        self._most_tries, self._random = most_tries, random.Random(seed)
        self._regions = [_Region(each) for each in stretches]
        self._region_of = {window: region for region in self._regions for window in region.windows}
        self._tried, self._forgets = tried, forgets
        self._clash = cache(clash)

    def record(self, attempt: Attempt, outcome: Outcome) -> None:
        region = self._region_of[attempt.window]
        region.looks += 1
        region.tries += bool(outcome.passed or outcome.rejections)
        region.passed += outcome.passed
        # Tried answers block all that overlap them, and would soon cover the window: late tries start afresh.
        earlier = () if self._forgets and not region.looks % _TRIES_REMEMBERED else attempt.tried
        self._tried[attempt.window.span] = [*earlier, *outcome.tried]

    def advance(self, others: Sequence[Candidate]) -> list[Attempt]:
        """Holds the best that can stand beside `others`, and returns the next attempts: none when it is done."""
        shares = self._shares(self.count, self._regions)
        chosen = self._choose(shares, others)
        self.held = [candidate for items in chosen.values() for candidate in items]
        # Once the count is met, a weak item's sentence is open to a better question.
        taken = (*others, *(each for each in self.held if each.merit >= CONFIDENT or len(self.held) < self.count))
        wave = []
        for region, wanted in list(self._wanted(shares, chosen).items())[:_WAVE]:
            window = region.windows[region.looks % len(region.windows)]
            wave.append(
                Attempt(window, wanted, self._random.getrandbits(63), tuple(self._tried.get(window.span, ())), taken)
            )
        return wave

    def settle(self) -> list[Candidate]:
        """Gives up the held items. Spare ones stay, in case `count` is raised again."""
        settled, self.held, self.count = self.held, [], 0
        for region in self._regions:
            region.passed = [candidate for candidate in region.passed if candidate not in settled]
        return settled

    def _shares(self, count: int, regions: list[_Region]) -> dict[_Region, int]:
        weights, most = [region.weight for region in regions], [2 * region.sentences for region in regions]
        return dict(zip(regions, planning.share_out(count, weights, most), strict=True))

    def _choose(self, shares: dict[_Region, int], others: Sequence[Candidate]) -> dict[_Region, list[Candidate]]:
        chosen: dict[_Region, list[Candidate]] = {region: [] for region in shares}
        keys = Counter(other.key for other in others)

        def worth(entry: tuple[_Region, Candidate]) -> float:
            region, candidate = entry
            crowding = max(len(chosen[region]) + 1 - shares[region], 0)
            crowding += sum(other.evidence == candidate.evidence for other in chosen[region])
            return candidate.merit * _CROWDING**crowding * _SAME_KEY ** keys[candidate.key]

        left = [
            (region, candidate)
            for region in shares
            for candidate in region.passed
            if not any(self._clash(candidate, other) for other in others)
        ]
        while left and sum(map(len, chosen.values())) < self.count:
            region, best = max(left, key=worth)
            chosen[region].append(best)
            keys[best.key] += 1
            left = [entry for entry in left if entry[1] is not best and not self._clash(entry[1], best)]
        return chosen

    def _wanted(self, shares: dict[_Region, int], chosen: dict[_Region, list[Candidate]]) -> dict[_Region, int]:
        """How many more items to ask each region for. More than the usual tries are only for meeting the count."""
        confident = {region: sum(each.merit >= CONFIDENT for each in items) for region, items in chosen.items()}
        looks = min(_USUAL_TRIES, self._most_tries) if sum(confident.values()) < self.count else 1
        wanted = {region: share - confident[region] for region, share in shares.items() if region.looks < looks}
        short = self.count - sum(map(len, chosen.values()))
        if short and not any(number > 0 for number in wanted.values()):
            open_regions = [each for each in shares if each.tries < self._most_tries and each.looks < _MOST_LOOKS]
            fewest = min((region.looks for region in open_regions), default=0)
            # Wider than the need, since a small batch takes nearly as long as a larger one.
            wanted = self._shares(2 * short, [region for region in open_regions if region.looks == fewest])
        return {region: number for region, number in wanted.items() if number > 0}
