"""A learner's own mastermindScore, run as the grader runs it."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from ...grading.analysis.attempts import find_attempt
from ...grading.analysis.outline import Outline
from ...grading.problems.mastermind import MASTERMIND
from ...grading.running.confinement import Confinement
from ...grading.running.limits import Limits
from ...grading.running.outcome import Outcome
from ...grading.running.runner import Runner
from ...grading.submission import decode, parse, read

Scorer = Callable[[str, str], Outcome]


@contextmanager
def learner_scorer(path: Path) -> Iterator[Scorer]:
    text, _ = decode(read(path), path.name)
    try:
        submission = parse(text, path.name)
    except SyntaxError as error:
        raise ValueError(
            f"{path} has a syntax error on line {error.lineno}: {error.msg}"
        ) from error
    with Runner(submission, Confinement(), Limits(file_seconds=math.inf)) as runner:
        function = find_attempt(MASTERMIND, Outline(text, submission.tree), runner.functions())
        if not function:
            raise ValueError(f"{path} has no {MASTERMIND.name} yet, or only its placeholder")
        yield lambda target, guess: runner.call(function, [(target, guess)], math.inf)[0]
