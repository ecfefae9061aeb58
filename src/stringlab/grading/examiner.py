"""Run a problem's cases on a learner's function, and compare its answers with the model's."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from .._support.case import Case
from ..assignment import Assignment, Problem
from ..assignment.comparing import comparison
from ..running.outcome import CallError, Event, Outcome, is_fatal
from ..running.runner import Runner, Target


class CaseResult(NamedTuple):
    """One case that was run, with its right answer and what came of it."""

    case: Case
    expected: Any
    outcome: Outcome
    failed: bool
    printed: str = ""
    events: Sequence[Event] = ()
    """What it printed and did are known only if it was traced."""
    is_repeatable: bool = True
    """False if it failed among other cases, but passes when it is run alone."""

    @property
    def is_fatal(self) -> bool:
        """Whether it failed in a way that is too costly to provoke again."""
        return is_fatal(self.outcome)


class Run(NamedTuple):
    """The results of running several cases, by the index of each case."""

    results: dict[int, CaseResult]
    steps: int

    @property
    def failures(self) -> list[CaseResult]:
        """The cases that failed, smallest first."""
        failing = [index for index, result in self.results.items() if result.failed]
        return [self.results[index] for index in sorted(failing)]


class Examiner:
    """Puts one problem's cases to one function of whichever program the runner holds."""

    def __init__(
        self, assignment: Assignment, problem: Problem, function: str, runner: Runner
    ) -> None:
        self.problem = problem
        self.function = function
        self.runner = runner
        self.cases = assignment.cases[problem.name]
        self.target = Target(function, self.cases.longest_answer)
        self._is_right = comparison(problem, self.cases)

    def judge(self, case: Case, expected: Any, outcome: Outcome) -> CaseResult:
        """Decide whether an outcome is right."""
        failed = type(outcome) is CallError or not self._is_right(outcome, expected, case)
        return CaseResult(case, expected, outcome, failed)

    def run_all(self, steps: int = 0, may_skip: bool = True) -> Run:
        """Run the problem's cases on a fresh top level.

        The run can stop early at an error and, if `may_skip`, spare a slow function some cases.
        `steps` replaces the usual limit for a call.
        """
        every = range(len(self.cases.calls))
        return self._run(every, set(self.cases.examples if may_skip else every), steps)

    def run_some(self, indexes: Sequence[int]) -> Run:
        """Run some of the problem's cases on a fresh top level, as `run_all` does."""
        return self._run(indexes, set(self.cases.examples), steps=0)

    def run_others(self, cases_and_answers: Iterable[tuple[Case, Any]]) -> Run:
        """Run cases that need not be among the problem's own."""
        pairs = list(cases_and_answers)
        outcomes, steps = self.runner.run(self.target, [case for case, _ in pairs])
        results = {index: self.judge(*pairs[index], outcome) for index, outcome in outcomes.items()}
        return Run(results, steps)

    def _run(self, indexes: Sequence[int], required: set[int], steps: int) -> Run:
        self.runner.reset()
        calls, answers = self.cases.calls, self.cases.answers
        cases = [calls[index] for index in indexes]
        # The runner knows a case by its position in the list that it is given.
        positions = [0, *(position for position, index in enumerate(indexes) if index in required)]
        outcomes, spent = self.runner.run(self.target, cases, positions, steps)
        results = {}
        for position, outcome in outcomes.items():
            index = indexes[position]
            results[index] = self.judge(calls[index], answers[index], outcome)
        return Run(results, spent)
