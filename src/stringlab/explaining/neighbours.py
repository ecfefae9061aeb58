"""The edits that are still to be tried on one version of a program, most promising first."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial

from ..grading.examiner import CaseResult
from ..running.outcome import error_line
from .edits import Edit, built_edits_of, edits_of, sites_of, terms_of
from .edits.edit import FAR_FETCHED
from .mutant_runner import Mutant, MutantRunner
from .pairing import likely_pairs, repeated_edits
from .sampling import evidence_in
from .version import Version, cost_of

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
