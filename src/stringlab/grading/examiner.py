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
    """How a function did on some of its problem's cases, by the index of each case."""

    outcomes: dict[int, Outcome]
    failures: dict[int, CaseResult]
    steps: int

    @property
    def first_failure(self) -> CaseResult | None:
        """The smallest case that failed."""
        return self.failures[min(self.failures)] if self.failures else None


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

    def failures_among(self, others: Iterable[tuple[Case, Any]]) -> tuple[list[CaseResult], int]:
        """Run cases that need not be the problem's own, each given with its answer.

        Returns those that fail, and the steps that all took.
        """
        pairs = list(others)
        outcomes, steps = self.runner.run(self.target, [case for case, _ in pairs])
        results = [self.judge(*pairs[index], outcome) for index, outcome in outcomes.items()]
        return [result for result in results if result.failed], steps

    def results_of(self, run: Run) -> list[CaseResult]:
        """List the result of every case of a run. Only a failure needs this much detail."""
        results = []
        for index, outcome in run.outcomes.items():
            passed = CaseResult(self.cases.calls[index], self.cases.answers[index], outcome, False)
            results.append(run.failures.get(index, passed))
        return results

    def _run(self, indexes: Sequence[int], required: set[int], steps: int) -> Run:
        self.runner.reset()
        calls, answers = self.cases.calls, self.cases.answers
        cases = [calls[index] for index in indexes]
        # The runner knows a case by its position in the list that it is given.
        positions = [0, *(position for position, index in enumerate(indexes) if index in required)]
        by_position, spent = self.runner.run(self.target, cases, positions, steps)
        outcomes = {indexes[position]: outcome for position, outcome in by_position.items()}
        failures = {}
        for index, outcome in outcomes.items():
            # Equal strings need no closer look, as 1 and True would.
            if type(outcome) is not str or outcome != answers[index]:
                result = self.judge(calls[index], answers[index], outcome)
                if result.failed:
                    failures[index] = result
        return Run(outcomes, failures, spent)
