"""Decide which version of a program has its mutants tried next."""

import math
from collections import Counter

from .mutant_runner import MutantRunner
from .neighbours import Neighbours
from .version import Version

MOST_COST = 7
"""Past this, a version is more often a way round the fault than the mending of it."""
_MOST_LOSS = 0.05
"""A version may be this much worse than the one before, as one slip can hide another."""
# A version's turn is added to the ranks of its mutants. These were tuned on the benchmark.
_FIRST_TURN = 1.3
_SOONER_FOR_GAIN = 2.5
_LATER_FOR_COST = 0.7
_LATER_FOR_A_RIVAL = 0.7
_RANK_OF_A_FIRST_MUTANT = 0.7


class Turns:
    """The versions that a search has reached. One is opened, at some cost, when its turn comes."""

    def __init__(self, original: Neighbours) -> None:
        self._mutants: MutantRunner = original.mutants
        self._opened: list[tuple[float, Neighbours]] = [(0, original)]
        self._unopened: list[Version] = []

    def add(self, version: Version, parent: Version) -> None:
        """Let a version wait for its turn, if a further edit could make a proof of it."""
        if version.gain > parent.gain - _MOST_LOSS and version.cost < MOST_COST - 1:
            self._unopened.append(version)

    def choose(self) -> Neighbours | None:
        """Return the version whose mutants come next, or None if none has any left."""
        soonest, chosen = math.inf, None
        for turn, neighbours in self._opened:
            if turn + neighbours.next_rank < soonest:
                soonest, chosen = turn + neighbours.next_rank, neighbours
        return self._open_one_before(soonest) or chosen

    def _open_one_before(self, soonest: float) -> Neighbours | None:
        rivals = Counter(each.version.lines for _, each in self._opened)
        self._unopened.sort(key=lambda version: _turn_of(version, rivals))
        while self._unopened:
            turn = _turn_of(self._unopened[0], rivals)
            if turn + _RANK_OF_A_FIRST_MUTANT >= soonest:
                break
            version = self._unopened.pop(0)
            if any(_is_like(version, each.version) for _, each in self._opened):
                continue
            if mutants := self._mutants.of_text(version.text):
                neighbours = Neighbours(version, mutants)
                neighbours.drop_costlier_than(MOST_COST)
                self._opened.append((turn, neighbours))
                return neighbours
        return None


def _turn_of(version: Version, rivals: Counter[frozenset[int]]) -> float:
    """Return how long a version waits, given how many with the same lines are already open."""
    sooner = _SOONER_FOR_GAIN * math.sqrt(max(version.gain, 0))
    later = _LATER_FOR_COST * version.cost + _LATER_FOR_A_RIVAL * rivals[version.lines]
    return _FIRST_TURN + later - sooner


def _is_like(version: Version, other: Version) -> bool:
    """Tell whether a version only does, on other lines, what a likelier one does."""
    pairs = zip(version.results, other.results, strict=False)
    is_same = all(one.outcome == another.outcome for one, another in pairs)
    is_refuted_anew = len(version.results) > len(other.results) and version.results[-1].failed
    is_elsewhere = version.lines != other.lines
    return is_same and is_elsewhere and other.cost <= version.cost and not is_refuted_anew
