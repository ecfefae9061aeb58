"""Run a problem's cases on a learner's function, and compare its answers with the model's."""

import math
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from ..assignment import Problem
from ..assignment.answers import Cases
from ..assignment.comparing import comparison, differences_of, equal
from ..assignment.loaded import LoadedAssignment
from ..core.cases import Case, Script, SuiteTest, Way
from ..core.differences import Difference
from ..core.values import literal
from ..running.outcome import CallError, Event, Outcome, is_fatal
from ..running.protocol import Target
from ..running.runner import Outcomes, Runner
from ..source.outline import Outline, Part
from ..source.state import may_keep_state


class CaseResult(NamedTuple):
    """One case that was run, with its right answer and what came of it."""

    case: Case
    expected: Any
    outcome: Outcome
    failed: bool
    printed: str = ""
    events: Sequence[Event] = ()
    """What it printed and did are known only if it was traced."""
    passes_alone: bool = False
    """Whether it failed after other cases, but is right when it is the first to be run."""
    earlier: tuple[Case, ...] = ()
    """If so, the fewest cases found after which it fails."""

    @property
    def is_fatal(self) -> bool:
        """Whether it failed in a way that is too costly to provoke again."""
        return is_fatal(self.outcome)


class Run:
    """How a function did on some of its problem's cases, by the index of each case."""

    def __init__(self, steps: int) -> None:
        self.steps = steps
        self.outcomes: dict[int, Outcome] = {}
        self.failures: dict[int, CaseResult] = {}
        self.unfinished: dict[int, CallError] = {}
        """The cases that were set aside as too slow, with how each was stopped."""
        self.lead_up: list[int] = []
        """The cases that ran from a fresh start, up to and with the first that failed."""

    @property
    def first_failure(self) -> CaseResult | None:
        """The smallest case that failed."""
        return self.failures[min(self.failures)] if self.failures else None

    def fails_among(self, indexes: Iterable[int]) -> bool:
        """Tell whether any of these cases has failed."""
        return not self.failures.keys().isdisjoint(indexes)

    def not_tried(self, indexes: Iterable[int]) -> list[int]:
        """Keep those of these cases that have neither been run nor set aside."""
        return [i for i in indexes if i not in self.outcomes and i not in self.unfinished]

    def set_aside(self, index: int) -> None:
        """Count a case that did not finish as not run, and not as failed."""
        self.unfinished[index] = self.outcomes.pop(index)
        del self.failures[index]
        if self.lead_up[-1:] == [index]:
            self.lead_up = []

    def add(self, other: "Run") -> None:
        """Take in a run of further cases."""
        self.steps += other.steps
        self.outcomes |= other.outcomes
        unfinished = (self.unfinished | other.unfinished).items()
        self.unfinished = {i: error for i, error in unfinished if i not in other.outcomes}
        self.add_failures(other)

    def add_failures(self, other: "Run") -> None:
        """Take in the failures of another run, even of cases that had passed."""
        self.failures |= other.failures
        self.outcomes |= {index: failure.outcome for index, failure in other.failures.items()}
        self.lead_up = self.lead_up or other.lead_up


class Examiner:
    """Puts one problem's cases to one function of whichever program the runner holds."""

    def __init__(
        self,
        assignment: LoadedAssignment,
        problem: Problem,
        function: str,
        runner: Runner,
        key: str = "",
    ) -> None:
        """`key` is that of the cases in `assignment.cases`, if it is not the problem's name."""
        self.assignment = assignment
        self.problem = problem
        self.function = function
        self.runner = runner
        self.cases = assignment.cases[key or problem.name]
        self.target = Target(
            function,
            self.cases.longest_answer,
            problem.name,
            tuple(problem.effects),
            problem.file,
        )
        self.required = set(self.cases.required)
        """The cases that always run, and must finish."""
        self.most_steps = problem.steps or runner.limits.required_steps
        """How many steps such a case may take."""
        # A test always must finish, so these few are all that need a look.
        self._tests = {
            index for index in self.required if isinstance(self.cases.calls[index], SuiteTest)
        }
        self._is_right = comparison(problem, self.cases)

    def parts_run(self, outline: Outline) -> set[Part]:
        """Return the top-level statements that the problem's cases can run."""
        return parts_run(self.problem, self.cases, self.function, outline)

    def may_keep_state(self, outline: Outline) -> bool:
        """Tell whether one case could affect the next. Only those on one top level can."""
        return Way.LOADED in self.cases.ways and may_keep_state(self.parts_run(outline), outline)

    def judge(self, case: Case, expected: Any, outcome: Outcome) -> CaseResult:
        """Decide whether an outcome is right."""
        failed = type(outcome) is CallError or not self._is_right(outcome, expected, case)
        return CaseResult(case, expected, outcome, failed)

    def differences(self, result: CaseResult) -> list[Difference]:
        """List how a result's observation differs from the model's. It must not be a bare value."""
        return differences_of(
            self.problem, self.cases, result.outcome, result.expected, result.case
        )

    def run(
        self,
        indexes: Sequence[int],
        steps: int = 0,
        budget: float = math.inf,
        each_fresh: bool = False,
    ) -> Run:
        """Run some of the problem's cases in this order, on a fresh top level.

        The other arguments, and the reasons for stopping early, are those of `Runner.run`.
        Tests are not run here: one run of the whole suite has given all their outcomes.
        """
        tests = [index for index in indexes if index in self._tests]
        run = Run(0)
        if others := [index for index in indexes if index not in self._tests]:
            self.runner.reset()
            run = self.go_on(others, steps, budget, each_fresh)
        if tests:
            outcomes = self.runner.suite_run().outcomes
            own = [outcomes[self.cases.calls[index].key] for index in tests]
            run.add(self._judged(tests, Outcomes(dict(enumerate(own))), each_fresh=True))
        return run

    def go_on(
        self,
        indexes: Sequence[int],
        steps: int = 0,
        budget: float = math.inf,
        each_fresh: bool = False,
    ) -> Run:
        """Run cases as `run` does, but with whatever earlier calls have left behind."""
        cases = [self.cases.calls[index] for index in indexes]
        outcomes = self.runner.run(self.target, cases, steps, budget, each_fresh)
        return self._judged(indexes, outcomes, each_fresh)

    def _judged(self, indexes: Sequence[int], outcomes: Outcomes, each_fresh: bool) -> Run:
        calls, answers = self.cases.calls, self.cases.answers
        run = Run(outcomes.steps)
        for position, outcome in outcomes.by_index.items():
            index = indexes[position]
            if index in run.failures:  # It is run twice, and once is enough to fail.
                continue
            run.outcomes[index] = outcome
            # Equal strings need no closer look, as 1 and True would.
            if type(outcome) is str and outcome == answers[index]:
                continue
            result = self.judge(calls[index], answers[index], outcome)
            if result.failed and not self._is_equal_there(result):
                run.failures[index] = result
                if not run.lead_up:
                    run.lead_up = [index] if each_fresh else list(indexes[: position + 1])
        return run

    def _is_equal_there(self, result: CaseResult) -> bool:
        """Compare by == in the learner's process, for an answer that cannot be sent back here.

        That is what `compare=equal` means for a Fraction, say, or for an object with an __eq__.
        """
        is_object = type(result.outcome) is CallError and result.outcome.kind == "not_plain"
        if not (is_object and self.problem.compare is equal):
            return False
        test = f"bool({result.case.shown(self.function)} == {literal(result.expected)})"
        return bool(
            self.runner.run(self.target, [Script(test)]).by_index[0] == [{"returned": True}]
        )

    def failures_among(self, others: Iterable[tuple[Case, Any]]) -> list[CaseResult]:
        """Run cases that need not be the problem's, each with its answer. Return any that fail."""
        pairs = list(others)
        outcomes, _ = self.runner.run(self.target, [case for case, _ in pairs])
        results = [self.judge(*pairs[index], outcome) for index, outcome in outcomes.items()]
        return [result for result in results if result.failed]

    def results_of(self, run: Run) -> list[CaseResult]:
        """List the result of every case of a run. Only a failure needs this much detail."""
        results = []
        for index, outcome in sorted(run.outcomes.items()):
            passed = CaseResult(self.cases.calls[index], self.cases.answers[index], outcome, False)
            results.append(run.failures.get(index, passed))
        return results


# Find which of a file's top-level statements a problem's cases can run.


def is_about_whole_file(problem: Problem, cases: Cases) -> bool:
    """Tell whether the file as a whole answers a problem, and not one function or class of it."""
    is_tested_alone = problem.is_one_definition and cases.ways <= {Way.SUITE}
    return (problem.is_whole_file and not is_tested_alone) or Way.PROGRAM in cases.ways


def own_parts(problem: Problem, cases: Cases, function: str, outline: Outline) -> set[Part]:
    """Return the statements that make up the answer to a problem. Its rules hold for these."""
    if is_about_whole_file(problem, cases):
        return set(outline.parts)
    return outline.reached_from([function], problem.file or next(iter(outline.files)))


def parts_run(problem: Problem, cases: Cases, function: str, outline: Outline) -> set[Part]:
    """Return a problem's own statements, and all else that its scripts and tests name."""
    return own_parts(problem, cases, function, outline) | outline.reached_from(cases.words)
