"""A learner's own mastermindScore, run as the grader runs it."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from ..._default import assignment
from ...core.cases import Call
from ...core.errors import InputError
from ...core.files import read_file
from ...grading.attempts import find_attempt
from ...grading.grader import program_of
from ...grading.submission import SIZE_LIMIT, parse
from ...running.backend import Limits
from ...running.outcome import Outcome
from ...running.process import child_processes
from ...running.protocol import Target
from ...running.runner import Runner
from ...source.reading import decode_leniently


@contextmanager
def learner_scorer(path: Path) -> Iterator[Callable[[str, str], Outcome]]:
    """Load a learner's file, and give a function that scores a guess with their code."""
    problem = assignment["mastermindScore"]
    text, _ = decode_leniently(read_file(path, SIZE_LIMIT), path.name)
    try:
        submission = parse(text, path.name)
    except SyntaxError as error:
        raise InputError(
            f"{path} has a syntax error on line {error.lineno}: {error.msg}"
        ) from error
    with Runner(child_processes(), Limits(file_seconds=math.inf)) as runner:
        runner.use(program_of(submission, assignment))
        function = find_attempt(problem, submission.outline, runner.functions())
        if not function:
            raise InputError(f"{path} has no {problem.name} yet, or only its placeholder")
        yield lambda *codes: runner.run(Target(function), [Call(*codes)]).by_index[0]
