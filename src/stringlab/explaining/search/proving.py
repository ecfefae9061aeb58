"""Decide whether an edited file is a proof.

It must pass the problem's every case and any further inputs, keep the rules, and still pass all
that the learner's own file passes in the other problems.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice
from random import Random
from typing import Any, NamedTuple

from ...assignment.answers import drawn_cases, errors_in, holds, size_of
from ...assignment.model import in_authors_folder
from ...assignment.problem import Problem
from ...core.cases import TESTS, Case
from ...core.shrinking import shrunk
from ...core.values import copied
from ...core.variations import Variations
from ...grading.examiner import CaseResult, Examiner, own_parts
from ...grading.order import check_other_orders
from ...grading.problems import examine
from ...grading.schedule import spread_out
from ...source.outline import Outline
from .candidates import Version
from .mutants import COVERAGE_STEPS, MutantRunner

_MOST_FULL_RUNS = 6
_MOST_OMISSIONS = 20
_WATCHED_CASES = 10
_MOST_FURTHER = 200
_SEEDS = 3
"""How many other seeds an author's function of cases is given."""
_VARIATIONS = 400


class OtherProblem(NamedTuple):
    """A problem that shares code with the one that is explained."""

    name: str
    function: str
    passed: list[int]
    """The indexes of the cases that the learner's file passes."""
    steps: int


def other_problems(
    examiner: Examiner, attempts: Mapping[Problem, str], outline: Outline
) -> tuple[list[OtherProblem], set[int]]:
    """Grade the problems that an edit could break. Also return the lines that they vouch for.

    Those are the lines of a problem's own code that it runs, if it passes.
    """
    at_stake = examiner.parts_run(outline)
    own_definition = set(outline.definers(examiner.function))
    others, vouched = [], set()
    for problem, function in attempts.items():
        other = Examiner(examiner.assignment, problem, function, examiner.runner)
        if problem is examiner.problem or at_stake.isdisjoint(other.parts_run(outline)):
            continue
        run = examine(other, outline)
        passed = sorted(run.outcomes.keys() - run.failures.keys())
        others.append(OtherProblem(problem.name, function, passed, run.steps))
        if passed and not run.failures:
            watched = [other.cases.calls[i] for i in spread_out(passed)[:_WATCHED_CASES]]
            runs = other.runner.cover(other.target, watched, COVERAGE_STEPS, {}).lines
            for part in own_parts(problem, other.cases, function, outline) - own_definition:
                lines = range(part.first_line, (part.node.end_lineno or 0) + 1)
                vouched |= {line for run_lines in runs for line in run_lines if line in lines}
    return others, vouched


class Prover:
    """Judges the files that have passed a search's sample."""

    def __init__(
        self, original: MutantRunner, usual_steps: int, others: Sequence[OtherProblem]
    ) -> None:
        self._original = original
        self._usual_steps = usual_steps
        self._others = others
        self._full_runs = 0
        self._refuters: list[CaseResult] = []

    def start_afresh(self) -> None:
        """Forget the earlier files, so that the next verdicts owe nothing to them."""
        self._full_runs, self._refuters = 0, []

    @property
    def is_spent(self) -> bool:
        """Whether it has run as many files on every case as it may."""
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
        if is_whole and not failure and not self._keeps_other_problems(mutants):
            return False
        if is_whole and not failure and self.further:
            results = mutants.run_others(self.further, self._usual_steps)
            failure, is_whole = _first_failure(results), len(results) == len(self.further)
        if failure:
            self._refuters.append(failure)
        return failure or is_whole

    def without_needless_edits(self, proof: Version) -> Version:
        """Leave out each edit that a proof can do without."""

        def fewer_edits(version: Version) -> Iterator[Version]:
            indexes = range(len(version.edits) if len(version.edits) > 1 else 0)
            return filter(None, (version.without(i, self._original.text) for i in indexes))

        def if_proof(version: Version) -> Version | None:
            self._full_runs = 0
            return version if self.verdict(version.text) is True else None

        return shrunk(proof, fewer_edits, if_proof, _MOST_OMISSIONS)

    def _keeps_other_problems(self, mutants: MutantRunner) -> bool:
        """Tell whether the file that has just been run passes what the learner's did in those."""
        assignment, runner = mutants.examiner.assignment, mutants.examiner.runner
        for name, function, passed, steps in self._others:
            other = Examiner(assignment, assignment[name], function, runner)
            run = other.run(passed, mutants.steps_for(steps))
            check_other_orders(other, run, mutants.outline)
            if run.failures or len(run.outcomes) < len(passed):
                return False
        return True


def _first_failure(results: list[CaseResult]) -> CaseResult | None:
    return next((result for result in results if result.failed), None)


def further_cases(examiner: Examiner) -> list[tuple[Case, Any]]:
    """Return inputs that the statement allows and the cases lack, with the model's answers.

    They come from the author's function of cases with other seeds, and from changing the cases in
    ways that `valid` accepts. A pack has no model, and so has none.
    """
    if examiner.problem.packed:
        return []
    known = {case.key for case in examiner.cases.calls}
    with in_authors_folder(examiner.assignment.folder):
        fresh = [case for key, case in _drawn(examiner).items() if key not in known]
    chosen = Random(0).sample(fresh, min(len(fresh), _MOST_FURTHER))
    return with_answers(examiner, sorted(chosen, key=size_of))


def with_answers(examiner: Examiner, new_cases: Iterable[Case]) -> list[tuple[Case, Any]]:
    """Ask the model. An input on which it fails, or meets a new error, is left out."""
    assignment, cases = examiner.assignment, examiner.cases
    known_errors = _error_names(set().union(*map(errors_in, cases.calls, cases.answers)))
    answered = []
    with in_authors_folder(assignment.folder), assignment.model_of(examiner.problem) as model:
        for case in new_cases:
            with suppress(Exception, SystemExit):
                answer = copied(model.answer(case))
                if _error_names(errors_in(case, answer)) <= known_errors:
                    answered.append((case, answer))
    return answered


def allowed_variations(examiner: Examiner, seeds: Sequence[Case], tries: int) -> Iterator[Case]:
    """Yield cases that are like these, and that the problem's `valid` accepts."""
    problem = examiner.problem
    seeds = [case for case in seeds if case.way not in TESTS]
    if not problem.valid or not seeds:
        return
    # The model has no limit on its steps, so it is given nothing much larger than it knows.
    sizes = [size_of(case) for case in examiner.cases.calls[-_MOST_FURTHER:]]
    longest, largest = max(size[0] for size in sizes), max(size[1] for size in sizes)
    variations = Variations(seeds, (), Random(examiner.assignment.seed))
    for case in islice(iter(variations.varied, None), tries):
        length, magnitude, _ = size_of(case)
        if length <= 2 * longest and magnitude <= 2 * largest and holds(problem.valid, case):
            yield case


def _error_names(errors: set[tuple[str, str]]) -> set[str]:
    return {name for _, name in errors}


def _drawn(examiner: Examiner) -> dict[bytes, Case]:
    problem, seed = examiner.problem, examiner.assignment.seed
    drawn: list[Case] = []
    for other_seed in range(seed + 1, seed + 1 + _SEEDS):
        if callable(problem.cases) and len(drawn) < _SEEDS * _MOST_FURTHER:
            with suppress(Exception):  # It is known to work only with the author's own seed.
                drawn += drawn_cases(problem, problem.cases, other_seed)
    drawn += allowed_variations(examiner, examiner.cases.calls[:_MOST_FURTHER], _VARIATIONS)
    return {case.key: case for case in drawn if case.way not in TESTS}
