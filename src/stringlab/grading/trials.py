"""Calls that were made, each with its right answer and its outcome."""

import copy
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from ..assignment import Assignment, Problem
from ..assignment.cases import Cases
from ..assignment.comparing import comparison
from ..assignment.problem import Args
from .running.outcome import Kind, Mishap, Outcome
from .running.runner import Runner, Target


class Trial(NamedTuple):
    args: Args
    expected: Any
    outcome: Outcome
    failed: bool

    @property
    def is_fatal(self) -> bool:
        return isinstance(self.outcome, Mishap) and self.outcome.is_fatal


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
        return len(self.outcomes) == len(self.cases.calls)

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
        is_right = type(outcome) is not Mishap and self._is_right(outcome, expected, args)
        return Trial(args, expected, outcome, not is_right)

    def run_cases(
        self, places: Sequence[int] | None = None, steps: int = 0, skips: bool = True
    ) -> Run:
        """It can stop early, or skip some cases for a slow function."""
        calls, answers, sizes, needed = self.cases[:4]
        if places is None:
            places = range(len(calls))
        else:
            calls, answers = [calls[i] for i in places], [answers[i] for i in places]
            sizes = [sizes[i] for i in places]
            needed = [index for index, place in enumerate(places) if place in needed]
        needed = [0, *needed] if skips else list(range(len(calls)))
        outcomes = self._run(calls, sizes=sizes, needed=needed, steps=steps)
        # Most answers are right, and for a string that needs no closer look.
        doubtful = (
            (place, self.trial(self.cases.calls[place], expected, outcome))
            for place, expected, outcome in zip(places, answers, outcomes, strict=False)
            if (type(outcome) is not str or outcome != expected) and not _is_skipped(outcome)
        )
        made = dict(zip(places, outcomes, strict=False))
        if Mishap in map(type, outcomes):
            made = {place: outcome for place, outcome in made.items() if not _is_skipped(outcome)}
        return Run(
            self.cases,
            made,
            {place: trial for place, trial in doubtful if trial.failed},
            self.steps,
        )

    def run(self, cases: Iterable[tuple[Args, Any]], steps: int = 0) -> list[Trial]:
        """Inputs with their right answers, which need not be among the problem's own."""
        pairs = list(cases)
        outcomes = self._run([args for args, _ in pairs], steps=steps)
        made = zip(pairs, outcomes, strict=False)
        return [self.trial(*pair, outcome) for pair, outcome in made if not _is_skipped(outcome)]

    def _run(self, calls: list[Args], **options: Any) -> list[Outcome]:
        outcomes, self.steps, *_ = self.runner.call(self.target, calls, **options)
        return outcomes


def _is_skipped(outcome: Outcome) -> bool:
    return type(outcome) is Mishap and outcome.kind is Kind.SKIPPED
