"""The programs that a search reaches, and the edits that are still to be tried on each."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import combinations, islice, product
from typing import NamedTuple

from ...grading.examiner import CaseResult
from ...running.outcome import error_line
from ..edits import Edit, built_edits_of, edited, edits_of, sites_of, terms_of
from ..edits.edit import COMMON, EVIDENT, FAR_FETCHED, RARE, USUAL
from .mutants import Mutant, MutantRunner
from .sampling import evidence_in

# A program that a search has reached: the learner's own, or that after a few edits.

_COST_OF_A_FURTHER_EDIT = 0.5


class Version(NamedTuple):
    """A program's text, how it was made, and how it does on the search's sample."""

    text: str
    origins: list[int]
    """For each of its lines, the line of the learner's file that it came from."""
    edits: tuple[Edit, ...] = ()
    """Those that made it, in order. Their lines are those of the learner's file."""
    cost: float = 0
    """How unlikely they are to be needed, all told."""
    results: tuple[CaseResult, ...] = ()
    gain: float = 0
    """How much of the way it has come from the learner's program (0) to a right one (1)."""

    @classmethod
    def original(cls, text: str) -> "Version":
        """Return the learner's own program."""
        return cls(text, list(range(1, text.count("\n") + 2)))

    @property
    def lines(self) -> frozenset[int]:
        """The lines of the learner's file that its edits are on."""
        return frozenset(edit.line for edit in self.edits)

    @property
    def promise(self) -> float:
        """How likely it is, against other versions, that its edits are on faulty lines."""
        return math.exp(5 * self.gain - 0.7 * self.cost)

    def cost_with(self, mutant: Mutant) -> float:
        """Return the cost after some more edits."""
        return self.cost + cost_of(mutant) + _COST_OF_A_FURTHER_EDIT * bool(self.edits)

    def after(self, mutant: Mutant) -> "Version":
        """Return the version that some more edits make, with no results yet."""
        origins = self.origins
        for edit in sorted(mutant, reverse=True):
            origins = _origins_after(edit, self.text, origins, self.origins[edit.line - 1])
        made = tuple(edit._replace(line=self.origins[edit.line - 1]) for edit in mutant)
        return Version(
            edited(self.text, mutant), origins, self.edits + made, self.cost_with(mutant)
        )


def cost_of(mutant: Mutant) -> float:
    """Return how unlikely it is that all of these edits are needed."""
    return sum(edit.rarity for edit in mutant) + _COST_OF_A_FURTHER_EDIT * (len(mutant) - 1)


def _origins_after(edit: Edit, text: str, origins: list[int], own_origin: int) -> list[int]:
    """Follow each line through an edit. A line that it adds or changes comes from its own."""
    start = text.rfind("\n", 0, edit.start) + 1
    rest_of_line = text[edit.end :].partition("\n")[0]
    old_lines = (text[start : edit.end] + rest_of_line).split("\n")
    new_lines = (text[start : edit.start] + edit.text + rest_of_line).split("\n")
    first = text.count("\n", 0, start)
    end = first + len(old_lines)
    origin_of = dict(zip(map(str.strip, old_lines), origins[first:end], strict=True))
    new_origins = [origin_of.get(line.strip(), own_origin) for line in new_lines]
    return origins[:first] + new_origins + origins[end:]


# The edits that are still to be tried on one version of a program, most promising first.

_PROBES = 3
_WATCHED_CASES = 6
# What is known of a line brings its edits forward, by this much rarity.
_FOR_AN_ERROR = 0.5
_FOR_FAILING_RUNS = 0.6
_FOR_A_GAIN = 1.0
_RANK_TO_BUILD = 2.7
_WORK_OF_A_VERSION = 40
_WORK_OF_AN_EDIT = 0.2
_WORK_OF_A_BUILT_EDIT = 0.04


class Neighbours:
    """The mutants of one version."""

    def __init__(self, version: Version, mutants: MutantRunner) -> None:
        self.version = version
        self.mutants = mutants
        failing = [result for result in version.results if result.failed][:_WATCHED_CASES]
        passing = [result for result in version.results if not result.failed][:_WATCHED_CASES]
        self.probes = failing[:_PROBES]
        """The failing cases on which a mutant must do better, to be tried on any more."""

        sites = sites_of(mutants.outline, mutants.parts, mutants.is_program)
        failing_runs, types = mutants.cover(failing, terms_of(sites))
        self.failing_runs = failing_runs
        self.types = types
        self.passing_runs = mutants.cover(passing, {}).lines
        lines_run = {line for lines in failing_runs for line in lines}
        evidence = evidence_in(failing, mutants.examiner)._replace(lines_run=lines_run, types=types)
        self._build: Callable[[], list[Edit]] | None = partial(built_edits_of, sites, evidence)
        """Makes the unlikely edits. Few versions get as far as needing them."""
        edits = edits_of(sites, evidence)
        mutants.work.done += _WORK_OF_A_VERSION + _WORK_OF_AN_EDIT * len(edits)
        self._waiting: list[Mutant] = [(edit,) for edit in edits]
        self._waiting += repeated_edits(edits, version.text)
        self._waiting += [] if version.edits else likely_pairs(edits)
        self._waiting.reverse()  # They are taken from the end.
        self._suspicion = _suspicion(failing, failing_runs, self.passing_runs)
        self._most_cost = math.inf
        self._gains: dict[int, float] = {}
        self._sort()

    @property
    def next_rank(self) -> float:
        """How unpromising the next mutant is. It is infinite if none is left."""
        rank = self._rank(self._waiting[-1]) if self._waiting else math.inf
        return min(rank, _RANK_TO_BUILD) if self._build else rank

    def take(self, count: int) -> list[Mutant]:
        """Remove the most promising mutants from those that wait, and return them."""
        if self._build and self.next_rank >= _RANK_TO_BUILD:
            built = self._build()
            self.mutants.work.done += _WORK_OF_A_BUILT_EDIT * len(built)
            self._waiting[:0] = [(edit,) for edit in reversed(built)]
            self._build = None
            self.drop_costlier_than(self._most_cost)
            self._sort()
        taken = self._waiting[-count:][::-1]
        del self._waiting[-count:]
        return taken

    def note_gains(self, gains: dict[int, float]) -> None:
        """Bring forward the lines on which some edit has come this much nearer to being right."""
        better = {line: gain for line, gain in gains.items() if gain > self._gains.get(line, 0)}
        if better:
            self._gains |= better
            self._sort()

    def drop_costlier_than(self, cost: float) -> None:
        """Forget the mutants that would give a version of more than this cost."""
        self._most_cost = cost
        self._waiting = [each for each in self._waiting if self.version.cost_with(each) <= cost]
        if self.version.cost + FAR_FETCHED > cost:
            self._build = None

    def _sort(self) -> None:
        self._known = Counter(self._suspicion)
        self._known.update({line: _FOR_A_GAIN * gain**0.5 for line, gain in self._gains.items()})
        self._waiting.sort(key=self._rank, reverse=True)

    def _rank(self, mutant: Mutant) -> float:
        if len(mutant) == 1:  # Nearly all are, and this is asked very often.
            return mutant[0].rarity - self._known[mutant[0].line]
        return cost_of(mutant) - min(self._known[edit.line] for edit in mutant)


def _suspicion(
    failing: Sequence[CaseResult], failing_runs: list[list[int]], passing_runs: list[list[int]]
) -> Counter[int]:
    """Weigh each line by the errors on it, and by how much more the failing cases run it."""
    weights: Counter[int] = Counter()
    for runs, weight in (failing_runs, _FOR_FAILING_RUNS), (passing_runs, -_FOR_FAILING_RUNS / 2):
        for lines in runs:
            weights.update(dict.fromkeys(lines, weight / len(runs)))
    weights.update(dict.fromkeys([error_line(each.outcome) for each in failing], _FOR_AN_ERROR))
    return weights


# Choose the edits that are tried together, though neither may help by itself.

_MOST_PAIRS = 600
_MOST_ALIKE = 4
"""More edits than this that make one change are a habit of the program, and not one mistake."""


def repeated_edits(edits: list[Edit], text: str) -> Iterator[Mutant]:
    """Yield each two, and all, of the edits that make the same change or its reverse."""
    by_change: dict[frozenset[str], list[Edit]] = {}
    for edit in edits:
        if edit.rarity <= RARE and not edit.manner:
            old = text[edit.start : edit.end]
            by_change.setdefault(_change_between(old, edit.text), []).append(edit)
    for alike in by_change.values():
        if len(alike) > _MOST_ALIKE:
            continue
        groups = [*combinations(alike, 2), *([tuple(alike)] if len(alike) > 2 else [])]
        for group in groups:
            if not any(one.overlaps(other) for one, other in combinations(group, 2)):
                # To need a change again is no less likely than to need it once.
                yield group[0], *(edit._replace(rarity=EVIDENT) for edit in group[1:])


def likely_pairs(edits: list[Edit]) -> list[Mutant]:
    """Pair the likeliest edits, for two mistakes of which each hides the mending of the other."""
    likely = [edit for edit in edits if edit.rarity <= COMMON]
    pairs: list[Mutant] = [*islice(combinations(likely, 2), _MOST_PAIRS)]
    usual = [edit for edit in edits if edit.rarity == USUAL]
    if len(pairs) + len(likely) * len(usual) <= _MOST_PAIRS:  # A short program can afford more.
        pairs += product(likely, usual)
    return [pair for pair in pairs if not pair[0].overlaps(pair[1])]


def _change_between(old: str, new: str) -> frozenset[str]:
    """Return the pieces that differ. They have no direction, so a change equals its reverse."""
    if old and old in new and not old.isdigit():  # It is put inside something.
        return frozenset([new.replace(old, "...", 1)])
    while old and old[:1] == new[:1]:
        old, new = old[1:], new[1:]
    while old and old[-1:] == new[-1:]:
        old, new = old[:-1], new[:-1]
    return frozenset([old, new])
