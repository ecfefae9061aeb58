"""Look for edits, on up to three lines, that together make a program right: a proof.

Each mutant is first tried on a few failing cases, the probes. One that does better there is tried
on a sample of failing and passing cases, and one that passes all of those goes to the `Prover`. One
that is only nearer to being right is a new version, whose own mutants wait their turn: the nearer
it is, and the likelier its edits, the sooner that comes.
"""

import math
import time
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from ...grading.examiner import CaseResult, Run
from ..edits.edit import RARE
from .candidates import Neighbours, Version
from .mutants import MutantRunner
from .proving import Prover
from .trials import Trials

_LEAST_WORK = 5000
"""In the units of `Effort`. To count these, and not seconds, gives the same result on every run."""
_WORK_FOR_A_LINE = 70
"""A longer program has more places to try, so it gets this much more for each line that it runs."""
_MOST_WORK = 9000
_BATCH = 120
_MOST_MEASURED = 10
_LEAST_DIFFERENCE = 0.5
"""Between the costs of two versions."""


class Findings(NamedTuple):
    """What a search found."""

    proof: Version | None
    partial: list[Version]
    """Without a proof, the most promising versions, with their results on the `sample`."""
    sample: list[CaseResult]
    """The original's results. The first is the failure that the learner sees."""
    failing_runs: list[list[int]]
    passing_runs: list[list[int]]
    """The lines that the original runs, on some cases of each sort."""
    types: dict[int, dict[str, str]]
    """By line, the name of the type of each of its terms."""
    cases: int
    further_inputs: int
    """On how many inputs beyond the cases the proof was tried."""


class Search:
    """One search."""

    def __init__(
        self,
        mutants: MutantRunner,
        shown: CaseResult,
        run: Run,
        deadline: float,
        on_progress: Callable[[float], None],
    ) -> None:
        """`shown` is the failing case that the learner sees, and `run` is of every case."""
        self._mutants = mutants
        self._deadline = deadline
        self._on_progress = on_progress
        # The steps of a run that ended in a hang say nothing of what a right answer needs.
        self._prover = Prover(mutants, usual_steps=0 if shown.is_fatal else run.steps)
        self._trials = Trials(mutants, shown, run)
        self._first = Neighbours(self._trials.original, mutants)
        self._queue = SearchQueue(self._first)
        lines_run = {line for lines in self._first.failing_runs for line in lines}
        self._most_work = min(_LEAST_WORK + _WORK_FOR_A_LINE * len(lines_run), _MOST_WORK)
        self._proof: Version | None = None
        self._partial: list[Version] = []

    def run(self) -> Findings:
        """Search until there is a proof and no likelier one can be, or the effort is spent."""
        first = self._first
        while not self._proof and self._may_go_on() and (chosen := self._queue.choose()):
            self._try_batch(chosen)
        while self._proof and self._may_go_on():
            first.drop_costlier_than(min(self._proof.cost - _LEAST_DIFFERENCE, RARE))
            if first.next_rank == math.inf:
                break
            self._try_batch(first)
        return Findings(
            self._proof,
            [] if self._proof else self._trials.measured_widely(self._most_promising()),
            self._trials.wide_sample,
            first.failing_runs,
            first.passing_runs,
            first.types,
            len(self._mutants.examiner.cases.calls),
            len(self._prover.further) if self._proof else 0,
        )

    def _most_promising(self) -> list[Version]:
        """Return the best version of each set of lines, as far as there is time to measure them."""
        best: dict[frozenset[int], Version] = {}
        for version in sorted(self._partial, key=lambda each: -each.promise):
            best.setdefault(version.lines, version)
        alone = [version for lines, version in best.items() if len(lines) == 1]
        together = [version for lines, version in best.items() if len(lines) > 1]
        return alone[:_MOST_MEASURED] + together[: _MOST_MEASURED // 2]

    def _may_go_on(self) -> bool:
        work = self._mutants.work.done
        self._on_progress(min(work / self._most_work, 1))
        is_late = time.monotonic() > self._deadline
        return work < self._most_work and not self._prover.is_spent and not is_late

    def _try_batch(self, neighbours: Neighbours) -> None:
        """Try a version's next mutants, and keep the likeliest proof and the new versions."""
        versions = self._trials.versions(neighbours, neighbours.take(_BATCH))
        for version in sorted(versions, key=lambda each: each.cost):
            if not any(result.failed for result in version.results):
                if self._proof and self._proof.cost <= version.cost:
                    continue
                verdict = self._prover.verdict(version.text)
                if verdict is True:
                    self._proof = version
                if isinstance(verdict, bool):
                    continue
                version = self._trials.refuted(version, verdict)
            self._partial.append(version)
            self._queue.add(version, neighbours.version)


# Decide which version of a program has its mutants tried next.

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


class SearchQueue:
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
