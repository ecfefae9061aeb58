"""Calls that were made, each with its right answer and its outcome."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from ..assignment import Assignment, Problem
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


class Examiner:
    """Puts one problem's cases to one function of whichever program the runner holds."""

    def __init__(
        self, assignment: Assignment, problem: Problem, function: str, runner: Runner
    ) -> None:
        self.problem, self.runner = problem, runner
        self.cases = assignment.cases[problem.name]
        self.target = Target(function, self.cases.longest_answer)
        self.printed, self.steps = "", 0
        """What the last call printed, and the steps of the last run."""
        self._is_right = comparison(problem, self.cases)

    def trial(self, args: Args, expected: Any, outcome: Outcome) -> Trial:
        is_right = (type(outcome) is str and outcome == expected) or (
            type(outcome) is not Mishap and self._is_right(outcome, expected, args)
        )
        return Trial(args, expected, outcome, not is_right)

    def run_cases(
        self, places: Sequence[int] | None = None, steps: int = 0, skips: bool = True
    ) -> dict[int, Trial]:
        """By their place among the cases. It can stop early, or skip some for a slow function."""
        calls, answers, sizes, examples = self.cases[:4]
        if places is None:
            places, needed = range(len(calls)), examples
        else:
            calls, sizes = [calls[i] for i in places], [sizes[i] for i in places]
            needed = [index for index, place in enumerate(places) if place in examples]
        outcomes = self._run(
            calls, sizes=sizes, needed=[0, *needed] if skips else range(len(calls)), steps=steps
        )
        made = zip(places, calls, outcomes, strict=False)
        return {i: self.trial(args, answers[i], o) for i, args, o in made if not _is_skipped(o)}

    def run(self, cases: Iterable[tuple[Args, Any]], steps: int = 0) -> list[Trial]:
        """Inputs with their right answers, which need not be among the problem's own."""
        pairs = list(cases)
        outcomes = self._run([args for args, _ in pairs], steps=steps)
        made = zip(pairs, outcomes, strict=False)
        return [self.trial(*pair, outcome) for pair, outcome in made if not _is_skipped(outcome)]

    def _run(self, calls: list[Args], **options: Any) -> list[Outcome]:
        outcomes, self.steps, self.printed, _ = self.runner.call(self.target, calls, **options)
        return outcomes


def _is_skipped(outcome: Outcome) -> bool:
    return type(outcome) is Mishap and outcome.kind is Kind.SKIPPED
