"""Make mutants of a correct file, and put one before the grader."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

from stringlab._default import assignment
from stringlab.assignment import Call
from stringlab.authoring.mutation import describe_edit
from stringlab.authoring.solved import Home, reached_text
from stringlab.explaining.edits import edited, mutations_of
from stringlab.grading.examiner import Examiner
from stringlab.grading.grader import program_of
from stringlab.grading.problems import examine
from stringlab.grading.submission import parse
from stringlab.running.backend import Limits
from stringlab.running.process import child_processes
from stringlab.running.runner import Runner
from stringlab.source.outline import Outline
from tests.grading.random_inputs import fuzz_cases

# Many mutants loop for ever, and none of the originals is slow.
QUICK = Limits(call_steps=1_000_000, problem_steps=10**9, call_seconds=1)


class Fate(NamedTuple):
    """Whether the grader caught a mutant."""

    caught: bool
    missed_on: object = None
    """An input on which a mutant that was not caught is wrong."""


def mutants(source: str, function: str) -> Iterator[tuple[str, str]]:
    """Each mutant of a function and its helpers, in a file of nothing else, with its edit."""
    text = reached_text(Home("", Outline(source, ast.parse(source)), function))
    outline = Outline(text, ast.parse(text))
    for edit in mutations_of(outline, outline.parts):
        try:
            compile(mutant := edited(text, [edit]), "mutant", "exec")
        except SyntaxError:
            continue
        yield mutant, f"line {edit.line}: {describe_edit(edit, text)}"


def fate_of(source: str, function: str, fuzz_share: float = 1.0) -> Fate:
    """Grade a mutant and, if it passes, try it on a share of the fuzzer's inputs."""
    with Runner(child_processes(), QUICK) as runner:
        submission = parse(source, "mutant")
        runner.use(program_of(submission, assignment))
        examiner = Examiner(assignment, assignment[function], function, runner)
        if examine(examiner, submission.outline).failures:
            return Fate(caught=True)
        inputs, answers = fuzz_cases(function, fuzz_share)
        calls = (Call(*args) for args in inputs)
        failures = examiner.failures_among(zip(calls, answers, strict=True))
        return Fate(False, next((failure.case for failure in failures), None))
