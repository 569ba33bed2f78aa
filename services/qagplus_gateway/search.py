"""Decides where to try next and which candidates make the quiz, until the count is met or the effort is spent.

Each decision depends only on earlier results, taken in passage order, and never on which call returned first.
That is what makes a quiz repeatable under any load.
"""

import random
from collections import Counter
from dataclasses import dataclass, field
from functools import cache

from qagplus.sentences import Span
from qagplus_gateway import planning
from qagplus_gateway.attempts import Attempt, Outcome
from qagplus_gateway.candidates import Candidate, clash

CONFIDENT = 0.22
"""Every candidate here has passed the checks. Below this merit, a better one is still worth a second try."""
_WAVE = 8
_USUAL_TRIES = 2
_MOST_TRIES = 8
_TRIES_REMEMBERED = 3
_CROWDING = 0.8
"""What each item past a region's share, or on a sentence already asked about, is worth beside the one before."""


@dataclass(eq=False)
class _Region:
    windows: list[planning.Window]
    tries: int = 0
    passed: list[Candidate] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.weight = sum(window.weight for window in self.windows)
        self.sentences = sum(len(window.sentences) for window in self.windows)


class Search:
    def __init__(self, windows: list[planning.Window], count: int, seed: int, avoided: list[Candidate]) -> None:
        self.missing = count
        self.found = 0
        self.held: list[Candidate] = []
        """The best so far for the regions that are still open."""
        self.rejections: Counter[str] = Counter()
        self._count, self._settled = count, list(avoided)
        self._random = random.Random(seed)
        self._regions = [_Region(each) for each in planning.regions(windows, count, seed)]
        self._region_of = {window: region for region in self._regions for window in region.windows}
        self._tried: dict[planning.Window, list[Span]] = {}
        self._clash = cache(clash)

    def record(self, attempt: Attempt, outcome: Outcome) -> None:
        region = self._region_of[attempt.window]
        region.tries += 1
        region.passed += outcome.passed
        # Tried answers block all that overlap them, and would soon cover the window: late tries start afresh.
        earlier = attempt.tried if region.tries % _TRIES_REMEMBERED else ()
        self._tried[attempt.window] = [*earlier, *outcome.tried]
        self.rejections.update(outcome.rejections)
        self.found = min(self.found + min(len(outcome.passed), attempt.wanted), self._count)

    def advance(self) -> tuple[list[Attempt], list[Candidate]]:
        """The next wave of attempts, empty when the search is over, and the items that are now final."""
        shares = self._shares(self.missing, self._regions)
        chosen = self._choose(shares)
        wanted = self._wanted(shares, chosen)
        if any(not region.tries for region in wanted):
            # Spare items must not take the places of regions that have not had their turn.
            chosen = {region: items[: shares[region]] for region, items in chosen.items()}
        self.found = self._count - self.missing + sum(map(len, chosen.values()))
        ready: list[Candidate] = []
        while self._regions and (not wanted or self._can_settle_first(wanted, chosen)):
            items = sorted(chosen.pop(self._regions.pop(0)), key=lambda candidate: candidate.evidence)
            ready += items
            self.missing -= len(items)
        self._settled += ready
        self.held = [candidate for items in chosen.values() for candidate in items]
        # Once the count is met, a weak item's sentence is open to a better question.
        taken = (*self._settled, *(each for each in self.held if each.merit >= CONFIDENT or self.found < self._count))
        wave = []
        for region, items_wanted in list(wanted.items())[:_WAVE]:
            window = region.windows[region.tries % len(region.windows)]
            tried = tuple(self._tried.get(window, ()))
            wave.append(Attempt(window, items_wanted, self._random.getrandbits(63), tried, taken))
        return wave, ready

    def _shares(self, count: int, regions: list[_Region]) -> dict[_Region, int]:
        weights, most = [region.weight for region in regions], [2 * region.sentences for region in regions]
        return dict(zip(regions, planning.share_out(count, weights, most), strict=True))

    def _choose(self, shares: dict[_Region, int]) -> dict[_Region, list[Candidate]]:
        ranked = []
        for region, share in shares.items():
            asked: Counter[Span] = Counter()
            for rank, candidate in enumerate(sorted(region.passed, key=lambda candidate: -candidate.merit), 1):
                crowding = max(rank - share, 0) + asked[candidate.evidence]
                ranked.append((candidate.merit * _CROWDING**crowding, region, candidate))
                asked[candidate.evidence] += 1
        chosen: dict[_Region, list[Candidate]] = {region: [] for region in shares}
        taken = list(self._settled)
        for _, region, candidate in sorted(ranked, key=lambda entry: -entry[0]):
            if len(taken) - len(self._settled) < self.missing and not any(
                self._clash(candidate, other) for other in taken
            ):
                chosen[region].append(candidate)
                taken.append(candidate)
        return chosen

    def _wanted(self, shares: dict[_Region, int], chosen: dict[_Region, list[Candidate]]) -> dict[_Region, int]:
        """How many more items to ask each region for. More than the usual tries are only for meeting the count."""
        confident = {region: sum(each.merit >= CONFIDENT for each in items) for region, items in chosen.items()}
        tries = _USUAL_TRIES if sum(confident.values()) < self.missing else 1
        wanted = {region: share - confident[region] for region, share in shares.items() if region.tries < tries}
        short = self.missing - sum(map(len, chosen.values()))
        if short and not any(number > 0 for number in wanted.values()):
            fewest = sorted((each for each in shares if each.tries < _MOST_TRIES), key=lambda region: region.tries)
            # Wider than the need, since a small batch takes nearly as long as a larger one.
            wanted = self._shares(2 * short + 1, [region for region in fewest if region.tries == fewest[0].tries])
        return {region: number for region, number in wanted.items() if number > 0}

    def _can_settle_first(self, wanted: dict[_Region, int], chosen: dict[_Region, list[Candidate]]) -> bool:
        """No item may come before one already delivered, so a region stays open while others might need its help."""
        first, *rest = self._regions
        room = sum(region.sentences for region in rest if region.tries < _USUAL_TRIES)
        return first not in wanted and bool(chosen[first]) and room >= 1.5 * (self.missing - len(chosen[first])) + 6
