"""Calls that were made, each with its right answer and its outcome."""

import copy
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from ..assignment import Assignment, Problem
from ..assignment.cases import Cases
from ..assignment.comparing import comparison
from ..assignment.problem import Args
from ..running.outcome import CallError, Kind, Outcome
from ..running.runner import Batch, Runner, Target


class Trial(NamedTuple):
    args: Args
    expected: Any
    outcome: Outcome
    failed: bool

    @property
    def is_fatal(self) -> bool:
        return isinstance(self.outcome, CallError) and self.outcome.is_fatal


class Run(NamedTuple):
    """The cases that a function was given, by their place among the problem's."""

    cases: Cases
    outcomes: dict[int, Outcome]
    failures: dict[int, Trial]
    steps: int = 0

    @property
    def first_failure(self) -> Trial | None:
        return self.failures[min(self.failures)] if self.failures else None

    @property
    def is_whole(self) -> bool:
        return len(self.outcomes) == len(self.cases.answers)

    def trials(self) -> list[Trial]:
        calls, answers = self.cases.calls, self.cases.answers
        return [
            self.failures.get(place) or Trial(calls[place], answers[place], outcome, False)
            for place, outcome in self.outcomes.items()
        ]


class Examiner:
    """Puts one problem's cases to one function of whichever program the runner holds."""

    def __init__(
        self, assignment: Assignment, problem: Problem, function: str, runner: Runner
    ) -> None:
        self.problem, self.runner = problem, runner
        self.cases = assignment.cases[problem.name]
        self.target = Target(function, self.cases.longest_answer)
        self.steps = 0
        """Of the last run."""
        self._is_right = comparison(problem, self.cases)

    def on(self, runner: Runner) -> "Examiner":
        """The same, with another runner."""
        twin = copy.copy(self)
        twin.runner = runner
        return twin

    def trial(self, args: Args, expected: Any, outcome: Outcome) -> Trial:
        is_right = type(outcome) is not CallError and self._is_right(outcome, expected, args)
        return Trial(args, expected, outcome, not is_right)

    def run_cases(
        self, places: Sequence[int] | None = None, steps: int = 0, skips: bool = True
    ) -> Run:
        """It can stop early, or skip some cases for a slow function."""
        cases = self.cases
        if places is None:
            places, answers = range(len(cases.answers)), cases.answers
            batch = Batch(cases.packed_calls, cases.sizes, [0, *cases.examples])
        else:
            answers = [cases.answers[place] for place in places]
            examples = (index for index, place in enumerate(places) if place in cases.examples)
            batch = Batch.of([cases.calls[place] for place in places], [0, *examples])
        outcomes = self._run(batch if skips else batch._replace(needed=range(len(places))), steps)
        made = dict(zip(places, outcomes, strict=False))
        # Equal strings need no closer look, as 1 and True do.
        if outcomes == answers and {*map(type, answers)} == {str}:
            return Run(cases, made, {}, self.steps)
        made = {place: outcome for place, outcome in made.items() if not _is_skipped(outcome)}
        trials = (
            (place, self.trial(cases.calls[place], cases.answers[place], outcome))
            for place, outcome in made.items()
            if type(outcome) is not str or outcome != cases.answers[place]
        )
        return Run(cases, made, {place: each for place, each in trials if each.failed}, self.steps)

    def run(self, cases: Iterable[tuple[Args, Any]], steps: int = 0) -> list[Trial]:
        """Inputs with their right answers, which need not be among the problem's own."""
        pairs = list(cases)
        outcomes = self._run(Batch.of([args for args, _ in pairs]), steps)
        made = zip(pairs, outcomes, strict=False)
        return [self.trial(*pair, outcome) for pair, outcome in made if not _is_skipped(outcome)]

    def _run(self, batch: Batch, steps: int) -> list[Outcome]:
        outcomes, self.steps, *_ = self.runner.call(self.target, batch, steps)
        return outcomes


def _is_skipped(outcome: Outcome) -> bool:
    return type(outcome) is CallError and outcome.kind is Kind.SKIPPED
