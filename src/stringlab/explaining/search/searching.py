"""Look for edits, on up to three lines, that together make a program right: a proof.

The search goes in rounds. The first tries the likely edits of the learner's program. The second
tries its unlikely ones, and edits of the versions that came nearest to being right. Later rounds go
on from the nearest versions. A round's tasks owe nothing to each other, so any number of cores can
share them out and get the same result.
"""

import math
import time
from collections.abc import Callable
from itertools import islice
from typing import NamedTuple

from ...assignment.loaded import LoadedAssignment
from ...grading.examiner import Examiner
from ...grading.submission import Submission
from ...running.runner import Runner
from .candidates import Version, mutants_of
from .mutants import MutantRunner
from .proving import OtherProblem, Prover
from .sampling import Sample
from .trials import Trials

# Effort is counted in the units of `Effort`, and not in seconds, so that every run ends alike.
_WORK_ON_LIKELY_EDITS = 1500
_WORK_ON_A_SHARE = 1200
_WORK_ON_A_VERSION = 500
_SHARES = 2
"""The unlikely edits of the learner's program are split among this many tasks."""
_VERSIONS_A_ROUND = 4
MOST_TASKS = _SHARES + _VERSIONS_A_ROUND
_LATER_ROUNDS = 2
_BATCH = 120
_LIKELY = 2.5
"""The most that a likely mutant costs."""
MOST_COST = 7
"""Past this, a version is more often a way round the fault than the mending of it."""
_MOST_LOSS = 0.05
"""A version may be this much worse than the one before, as one slip can hide another."""
# These weigh a version, or bring a line's edits forward, in units of rarity.
FOR_A_GAIN = 1.0
AGAINST_A_VOUCHED_LINE = 3
FOR_NEARNESS = 3.6
AGAINST_A_RIVAL = 1.0


class Brief(NamedTuple):
    """What a process must be told, to take part in a search."""

    problem: str
    function: str
    sample: Sample
    usual_steps: int
    others: list[OtherProblem]
    vouched: set[int]
    """The lines that another problem runs, and is right."""
    deadline: float

    def rank(self, proof: Version) -> tuple[bool, int, float]:
        """Give a sort key that puts the best proof first."""
        return not self.vouched.isdisjoint(proof.lines), len(proof.lines), proof.cost


class Task(NamedTuple):
    """Some mutants of one version, to be tried."""

    version: Version
    costs: tuple[float, float]
    known: dict[int, float]
    """These two are as `mutants_of` takes them."""
    work: float
    share: slice = slice(None)


class Attempt(NamedTuple):
    """What came of a task."""

    proof: Version | None
    nearer: list[Version]


class Searcher:
    """Carries out tasks, in one process and on one runner."""

    def __init__(
        self, assignment: LoadedAssignment, submission: Submission, brief: Brief, runner: Runner
    ) -> None:
        self.brief = brief
        examiner = Examiner(assignment, assignment[brief.problem], brief.function, runner)
        self.original = MutantRunner(assignment, submission, examiner)
        results = [*brief.sample.failing, *brief.sample.passing]
        self.original.allow_for([result for result in results if not result.is_fatal])
        self.prover = Prover(self.original, brief.usual_steps, brief.others)

    def attempt_all(self, tasks: list[Task]) -> list[Attempt]:
        """Carry out some tasks, one after another."""
        return [self.attempt(task) for task in tasks]

    def attempt(self, task: Task) -> Attempt:
        """Try mutants until their work is spent, or a batch gives a proof on one line."""
        proof, nearer = None, []
        if not (mutants := self.original.of_text(task.version.text)):
            return Attempt(None, [])
        mutants.work.done = 0
        self.prover.start_afresh()
        trials = Trials(task.version, mutants, self.brief.sample)
        waiting = mutants_of(task.version, mutants, task.costs, task.known)
        waiting = islice(waiting, task.share.start, None, task.share.step)
        while self._may_go_on(task, proof) and (batch := list(islice(waiting, _BATCH))):
            for version in sorted(trials.versions(batch), key=self.brief.rank):
                if not any(result.failed for result in version.results):
                    if proof and self.brief.rank(proof) <= self.brief.rank(version):
                        continue
                    verdict = self.prover.verdict(version.text)
                    if verdict is True:
                        proof = version
                    if isinstance(verdict, bool):
                        continue
                    version = trials.refuted(version, verdict)
                if version.gain > task.version.gain - _MOST_LOSS:
                    nearer.append(version)
        return Attempt(proof and self.prover.without_needless_edits(proof), nearer)

    def _may_go_on(self, task: Task, proof: Version | None) -> bool:
        if proof and self.brief.rank(proof)[:2] <= (False, len(task.version.lines) + 1):
            return False
        is_spent = self.original.work.done >= task.work or self.prover.is_spent
        return not is_spent and time.monotonic() < self.brief.deadline


class Findings(NamedTuple):
    """What a search found."""

    proof: Version | None
    nearer: list[Version]
    """The versions that are nearer to being right."""
    further_inputs: int
    """On how many inputs beyond the cases the proof was tried."""


def search(
    searcher: Searcher,
    attempt_all: Callable[[list[Task]], list[Attempt]],
    on_progress: Callable[[float], None],
) -> Findings:
    """Search until no better proof is to be had, or the rounds are over."""
    brief = searcher.brief
    results = *brief.sample.failing, *brief.sample.passing
    original = Version.original(searcher.original.text)._replace(results=results)
    vouched = dict.fromkeys(brief.vouched, -float(AGAINST_A_VOUCHED_LINE))
    tasks = [Task(original, (-1, _LIKELY), vouched, _WORK_ON_LIKELY_EDITS)]
    proofs: list[Version] = []
    nearer: list[Version] = []
    opened: list[Version] = []
    for number in range(1 + _LATER_ROUNDS):
        on_progress(number / (1 + _LATER_ROUNDS))
        for attempt in attempt_all(tasks):
            proofs += filter(None, [attempt.proof])
            nearer += attempt.nearer
        is_vouched, line_count, _ = min(map(brief.rank, proofs), default=(True, 0, 0))
        tasks = []
        if number == 0 and (is_vouched or line_count > 1):
            known = _gains_by_line(nearer) | vouched
            for share in range(_SHARES):
                some = slice(share, None, _SHARES)
                tasks.append(Task(original, (_LIKELY, MOST_COST), known, _WORK_ON_A_SHARE, some))
        if is_vouched:  # Or there is no proof yet.
            for version in _most_promising(nearer, opened, brief, _VERSIONS_A_ROUND):
                tasks.append(Task(version, (-1, MOST_COST), vouched, _WORK_ON_A_VERSION))
        if not tasks:
            break
    on_progress(1)
    proof = min(proofs, key=brief.rank, default=None)
    return Findings(proof, nearer, len(searcher.prover.further) if proof else 0)


def _gains_by_line(versions: list[Version]) -> dict[int, float]:
    """Weigh each line by the most that one edit of it has gained."""
    alone = [version for version in versions if len(version.edits) == 1 and version.gain > 0]
    alone.sort(key=lambda version: version.gain)
    return {version.edits[0].line: FOR_A_GAIN * math.sqrt(version.gain) for version in alone}


def _most_promising(
    versions: list[Version], opened: list[Version], brief: Brief, count: int
) -> list[Version]:
    """Choose versions to edit further, and add them to those that have been `opened`."""

    def rank(version: Version) -> float:
        rivals = sum(other.lines == version.lines for other in opened)
        blame = AGAINST_A_VOUCHED_LINE * (not brief.vouched.isdisjoint(version.lines))
        nearness = math.sqrt(max(version.gain, 0))
        return version.cost + blame + AGAINST_A_RIVAL * rivals - FOR_NEARNESS * nearness

    start = len(opened)
    waiting = [version for version in versions if version.cost < MOST_COST - 1]
    while len(opened) < start + count:
        waiting = [each for each in waiting if not any(_is_like(each, other) for other in opened)]
        if not waiting:
            break
        opened.append(min(waiting, key=rank))
    return opened[start:]


def _is_like(version: Version, other: Version) -> bool:
    """Tell whether a version is another, or only does on other lines what a likelier one does."""
    if version.lines == other.lines or other.cost > version.cost:
        return version.text == other.text
    is_refuted_anew = len(version.results) > len(other.results) and version.results[-1].failed
    pairs = zip(version.results, other.results, strict=False)
    return not is_refuted_anew and all(one.outcome == another.outcome for one, another in pairs)
