"""What the tests of traces share."""

import textwrap

from stringlab.assignment import Problem
from stringlab.assignment.loaded import LoadedAssignment
from stringlab.core.cases import Call
from stringlab.explaining.explanation import explain
from stringlab.explaining.trace.narration import MOST_EVENTS, steps_of
from stringlab.grading.grader import program_of
from stringlab.grading.submission import parse
from stringlab.reports.explanation_text import what_happened
from stringlab.reports.terminal_report import unpainted
from stringlab.running.backend import Limits
from stringlab.running.process import child_processes
from stringlab.running.protocol import Target

SMALL = Limits(call_steps=200_000, problem_steps=600_000, call_seconds=5)
LISTS = [([],), ([1],), ([1, 1],), ([2, 3, 2],)]


def exercise(model, **options):
    """Make an assignment of one problem, which is f unless it is named."""
    if "examples" not in options:
        options.setdefault("cases", LISTS)
    return LoadedAssignment("Sample", "a.py", [Problem(model, 1, **{"name": "f"} | options)])


TOTAL = exercise(lambda v: sum(v))
DISTINCT = exercise(lambda v: list(dict.fromkeys(v)))


def explained(source, assignment, **options):
    """Explain a file, with no search for the line."""
    data = textwrap.dedent(source).encode()
    return explain(assignment, "a.py", data, child_processes(), limits=SMALL, seconds=0, **options)


def load(runner, source):
    """Give a runner a file, and return its outline."""
    submission = parse(textwrap.dedent(source), "a.py")
    runner.use(program_of(submission, TOTAL))
    return submission.outline


def traced(runner, source, *args):
    """Return the folded steps of a call of f."""
    outline = load(runner, source)
    return steps_of(runner.trace(Target("f", 25_000), Call(*args), MOST_EVENTS), outline)


def text_of(steps):
    return "\n".join(what_happened(steps, unpainted)[1:]) + "\n"
