"""Put one mutant before the grader."""

from typing import NamedTuple

from stringlab.grading.correctness import judge
from stringlab.grading.problems import PROBLEMS
from stringlab.grading.running.confinement import Confinement
from stringlab.grading.running.limits import Limits
from stringlab.grading.running.runner import Runner
from stringlab.grading.submission import parse

from .fuzz import fuzz_cases

# Many mutants loop for ever, and none of the originals is slow.
QUICK = Limits(step_seconds=0.25, problem_seconds=60)


class Fate(NamedTuple):
    caught: bool
    missed_on: object = None
    """An input on which a mutant that was not caught is wrong."""


def fate_of(source: str, function: str, fuzz_share: float = 1.0) -> Fate:
    problem = next(problem for problem in PROBLEMS if problem.name == function)
    with Runner(parse(source, "mutant"), Confinement(), QUICK) as runner:
        if judge(problem, function, runner).failure:
            return Fate(caught=True)
        cases, answers = fuzz_cases(function, fuzz_share)
        trials = zip(cases, answers, runner.call(function, cases, seconds=600), strict=False)
        return Fate(False, next((args for args, right, got in trials if got != right), None))
