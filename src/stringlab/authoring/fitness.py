"""Find what makes an assignment unfit to set, and what its author should look at."""

import re
from collections.abc import Callable, Iterator
from statistics import median
from typing import NamedTuple

from .._support.case import observe_copy
from .._support.plain import leaves, shown, shown_call
from .._support.text import counted, shortened
from ..assignment import Assignment, Problem
from ..assignment.cases import Cases, case_key
from ..assignment.comparing import any_order, comparison, same
from ..assignment.loading import Source
from ..assignment.starter import starter
from ..assignment.statement import total
from ..grading import Report
from ..grading.grader import grade
from ..running.backend import StartBackend
from .mutation import MutationResult, try_mutations
from .solved import home_of, solved

_FEW_CASES = 20


class Fitness(NamedTuple):
    """All that `assignment test` has to say."""

    title: str
    problems: dict[str, MutationResult]
    faults: list[str]
    """Any of these makes the assignment unfit."""
    warnings: list[str]


def fitness_of(
    source: Source, backend: StartBackend, progress: Callable[[int, int], None]
) -> Fitness:
    """Test an assignment in every way. `progress` is told how many problems are done, of all."""
    assignment = source.load()
    faults, report = faults_of(source, assignment, backend)
    problems = {}
    for done, problem in enumerate(assignment.problems):
        progress(done, len(assignment.problems))
        if report.problems[problem.name].status == "passed":
            problems[problem.name] = try_mutations(assignment, problem, source, backend)
    warnings = []
    for finding in grade(assignment, assignment.file, starter(assignment).encode(), backend).rules:
        warnings.append(f"The starter breaks a rule on its line {finding.line}: {finding.message}")
    for problem in assignment.problems:
        warnings += _warnings(problem, assignment.cases[problem.name])
    return Fitness(f"{assignment.title}. {total(assignment)}", problems, faults, warnings)


def faults_of(
    source: Source, assignment: Assignment, backend: StartBackend
) -> tuple[list[str], Report]:
    """Return what makes an assignment unfit, and the report on its models as a learner's file."""
    report = grade(assignment, assignment.file, solved(assignment).encode(), backend)
    faults = []
    again = source.load()
    for problem in assignment.problems:
        first, second = assignment.cases[problem.name], again.cases[problem.name]
        if fault := _why_unrepeatable(problem, first, second):
            faults.append(fault)
    faults += _model_faults(assignment, report)
    return faults, report


def _why_unrepeatable(problem: Problem, first: Cases, second: Cases) -> str | None:
    """Compare two makings of a problem's cases."""
    if list(map(case_key, first.calls)) != list(map(case_key, second.calls)):
        return f"The cases of {problem.name} differ from run to run. Draw them from rng alone."
    is_right = comparison(problem, first)
    # Backwards, so that a model that remembers earlier calls shows itself.
    for index in reversed(range(len(first.calls))):
        case, answer = first.calls[index], first.answers[index]
        for later in second.answers[index], observe_copy(problem.model, case):
            if not is_right(later, answer, case):
                call = shortened(shown_call(problem.name, case), 100)
                return f"{call} gave {shown(answer, 60)}, and then {shown(later, 60)}."
    return None


def _model_faults(assignment: Assignment, report: Report) -> Iterator[str]:
    """Read the report on the models, which had only what a learner's file has."""
    for name, result in report.problems.items():
        if failure := result.failure:
            call = shortened(shown_call(name, failure.args), 100)
            got = failure.error or f"gives {shortened(failure.got or '', 60)}"
            expected = shown(failure.expected, 60)
            yield f"Graded as a learner's file, {call} fails: {got}, not {expected}."
        elif result.status == "not_attempted":
            yield f"The model of {name} is only a placeholder."
        elif result.not_run:
            yield f"The model of {name} is too slow for all its cases: make them fewer or smaller."
    lines = solved(assignment).split("\n")
    for finding in report.rules:
        code = lines[finding.line - 1].strip()
        line = _authors_line(code, assignment)
        where = f" on line {line}" if line else ""
        yield f"A model breaks a rule{where}, in `{shortened(code, 80)}`: {finding.message}"


def _authors_line(code: str, assignment: Assignment) -> int | None:
    """Find where a line of the solved file came from."""
    # A def line may have lost its annotations, so only its start can be looked for.
    definition = re.match(r"def \w+\(", code)
    start = definition[0] if definition else code
    for problem in assignment.problems:
        home = home_of(problem)
        for part in home.outline.reached_from([home.function]):
            for line in range(part.node.lineno, (part.node.end_lineno or 0) + 1):
                if home.outline.lines[line - 1].strip().startswith(start):
                    return line
    return None


def _warnings(problem: Problem, cases: Cases) -> Iterator[str]:
    if not problem.statement:
        yield f"{problem.name} has no statement: give its model a docstring."
    if not cases.examples:
        yield f"{problem.name} has no examples."
    if len(cases.calls) < _FEW_CASES:
        yield f"{problem.name} has {counted(len(cases.calls), 'case')}, few enough to hard-code."
    if all(same(answer, cases.answers[0]) for answer in cases.answers):
        yield f"Every case of {problem.name} has the answer {shown(cases.answers[0], 40)}."
    sizes = [abs(leaf) for leaf in leaves(cases.answers) if type(leaf) is float and leaf]
    if sizes and median(sizes) < 100 * problem.tolerance:
        yield f"The floats of {problem.name} are so small that wrong ones pass: set tolerance=0."
    if problem.compare not in (None, any_order):
        yield f"{problem.name} has its own compare=, so it cannot go into a pack."
    for mistaken, hint in problem.mistakes:
        if _passes_every_case(mistaken, cases):
            yield f"No case of {problem.name} catches the known mistake '{shortened(hint, 60)}'."


def _passes_every_case(function: Callable[..., object], cases: Cases) -> bool:
    pairs = zip(cases.calls, cases.answers, strict=True)
    try:
        return all(same(observe_copy(function, case), answer) for case, answer in pairs)
    except Exception:
        return False
