"""Decide whether an edited file is right: on every case, and on further inputs if any are known."""

from contextlib import suppress
from functools import cached_property
from itertools import islice
from random import Random
from typing import Any

from ...assignment.answers import drawn_cases, errors_in, holds, size_of
from ...assignment.model import in_authors_folder
from ...core.cases import TESTS, Case
from ...core.values import copied
from ...core.variations import Variations
from ...grading.examiner import CaseResult, Examiner
from .mutants import MutantRunner

_MOST_FULL_RUNS = 20
_MOST_FURTHER = 200
_SEEDS = 3
"""How many other seeds an author's function of cases is given."""
_VARIATIONS = 400


class Prover:
    """Judges the files that have passed a search's sample."""

    def __init__(self, original: MutantRunner, usual_steps: int) -> None:
        self._original = original
        self._usual_steps = usual_steps
        self._full_runs = 0
        self._refuters: list[CaseResult] = []

    @property
    def is_spent(self) -> bool:
        """Whether it has run as many files on every case as one search may."""
        return self._full_runs >= _MOST_FULL_RUNS

    @cached_property
    def further(self) -> list[tuple[Case, Any]]:
        """The inputs beyond the cases that a proof must also pass, with their answers."""
        return further_cases(self._original.examiner)

    def verdict(self, text: str) -> CaseResult | bool:
        """Return True for a proof. Otherwise return a failing case, or False if none is known."""
        mutants = self._original.of_text(text)
        if not mutants or self._original.breaks_a_new_rule(mutants.submission):
            return False
        # What refuted one file often refutes the next, at far less cost than a full run.
        [results] = mutants.run_sample([()], self._refuters)
        if failure := _first_failure(results):
            return failure
        if self.is_spent:
            return False
        self._full_runs += 1
        run = mutants.run_all(mutants.submission, self._usual_steps)
        failure = run.first_failure
        is_whole = len(run.outcomes) == len(mutants.examiner.cases.calls)
        if is_whole and not failure and self.further:
            results = mutants.run_others(self.further, self._usual_steps)
            failure, is_whole = _first_failure(results), len(results) == len(self.further)
        if failure:
            self._refuters.append(failure)
        return failure or is_whole


def _first_failure(results: list[CaseResult]) -> CaseResult | None:
    return next((result for result in results if result.failed), None)


def further_cases(examiner: Examiner) -> list[tuple[Case, Any]]:
    """Return inputs that the statement allows and the cases lack, with the model's answers.

    They come from the author's function of cases with other seeds, and from changing the cases in
    ways that `valid` accepts. A pack has no model, and so has none.
    """
    problem, assignment, cases = examiner.problem, examiner.assignment, examiner.cases
    if problem.packed:
        return []
    known = {case.key for case in cases.calls}
    known_errors = set().union(*map(errors_in, cases.calls, cases.answers))
    answered = []
    model = assignment.model_of(problem)
    with in_authors_folder(assignment.folder), model:
        fresh = {key: case for key, case in _drawn(examiner).items() if key not in known}
        chosen = Random(0).sample(list(fresh.values()), min(len(fresh), _MOST_FURTHER))
        for case in sorted(chosen, key=size_of):
            # An input on which the model fails, or meets a new error, says nothing.
            with suppress(Exception, SystemExit):
                answer = copied(model.answer(case))
                if _error_names(errors_in(case, answer)) <= _error_names(known_errors):
                    answered.append((case, answer))
    return answered


def _error_names(errors: set[tuple[str, str]]) -> set[str]:
    return {name for _, name in errors}


def _drawn(examiner: Examiner) -> dict[bytes, Case]:
    problem, seed = examiner.problem, examiner.assignment.seed
    drawn: list[Case] = []
    for other_seed in range(seed + 1, seed + 1 + _SEEDS):
        if callable(problem.cases) and len(drawn) < _SEEDS * _MOST_FURTHER:
            with suppress(Exception):  # It is known to work only with the author's own seed.
                drawn += drawn_cases(problem, problem.cases, other_seed)
    seeds = [case for case in examiner.cases.calls if case.way not in TESTS]
    if problem.valid and seeds:
        sizes = [size_of(case) for case in seeds]
        longest, largest = max(size[0] for size in sizes), max(size[1] for size in sizes)
        variations = Variations(seeds[:_MOST_FURTHER], (), Random(seed))
        for case in islice(iter(variations.varied, None), _VARIATIONS):
            length, magnitude, _ = size_of(case)
            # The model has no limit on its steps, so it is given nothing much larger than it knows.
            if length <= 2 * longest and magnitude <= 2 * largest and holds(problem.valid, case):
                drawn.append(case)
    return {case.key: case for case in drawn if case.way not in TESTS}
