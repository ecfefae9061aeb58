"""Prove a plan by grading the solution with it, and fall back to a plainer one if need be."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from ..._support.errors import InputError
from ...assignment.loading import read_source
from ...assignment.stability import require_stable
from ...grading.grader import grade
from ...running.process import child_processes
from .plan import ASSIGNMENT, SOLUTION, WHOLE_FILE, Plan
from .probing import write_files
from .writing import assignment_text


def finish(plan: Plan) -> None:
    """Add an assignment.py under which the solution gets full marks, or raise InputError."""
    fault = ""
    for _ in _ever_plainer(plan):
        plan.contents[ASSIGNMENT] = assignment_text(plan).encode()
        fault = _fault_of(plan)
        if not fault:
            return
    lines = [f"the assignment would not work, so nothing was written. {fault}", *plan.warnings]
    raise InputError(" ".join(lines))


def _ever_plainer(plan: Plan) -> Iterator[None]:
    """Yield once for the plan as it is, and again after each change that asks less of the tests."""
    yield
    if any(test.literal for test in plan.tests):
        for test in plan.tests:
            test.literal = None
        yield
    if list(plan.problems) != [WHOLE_FILE]:
        plan.problems = {WHOLE_FILE: sorted(plan.tests, key=lambda test: test.position)}
        plan.notes.append("The tests pass only together and in order, so they are one problem.")
        yield


def _fault_of(plan: Plan) -> str:
    """Return why the solution does not get full marks, or ""."""
    with TemporaryDirectory(prefix="stringlab-") as name:
        write_files(Path(name), plan.contents)
        try:
            source = read_source(Path(name, ASSIGNMENT))
            assignment = source.load()
            require_stable(source, assignment)
            report = grade(assignment, plan.file, plan.contents[SOLUTION], child_processes())
        except InputError as error:
            return str(error).replace(str(Path(name, ASSIGNMENT)), ASSIGNMENT)
    for problem, result in report.problems.items():
        if result.status != "passed" or result.is_forfeit:
            why = (result.failure.error or result.failure.hint) if result.failure else ""
            return (
                f"Graded as a learner's file, the solution does not pass {problem}. {why}".strip()
            )
    return ""
