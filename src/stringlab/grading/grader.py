"""Put the checks together: an assignment and a file in, a Report out."""

import re
import sys
from collections.abc import Iterable
from dataclasses import replace

from ..assignment import Assignment, Problem, Rules
from ..running.backend import StartBackend
from ..running.limits import Limits
from ..running.runner import Program, Runner
from .analysis.attempts import find_attempt
from .analysis.rules import broken_rules
from .analysis.style import estimated_deduction, style_findings
from .imports import stand_in_modules
from .notes import notes_on_file, notes_on_problem
from .problems import grade_problem, not_attempted
from .report import Failure, Finding, ProblemResult, Report
from .submission import Submission, Unreadable, parse_submission
from .top_level import top_level_notes, with_top_level_failures


def grade(
    assignment: Assignment,
    file: str,
    data: bytes,
    backend: StartBackend,
    limits: Limits | None = None,
) -> Report:
    """Grade the bytes of a learner's file.

    Raises InputError for a file that is beyond grading, and OSError if nothing can run it.
    """
    with Runner(backend, limits or Limits()) as runner:
        return grade_submission(assignment, parse_submission(file, data), runner)


def grade_submission(
    assignment: Assignment, submission: Submission | Unreadable, runner: Runner
) -> Report:
    """Grade a parsed file: run each attempted problem, then apply the rules and the style guide."""
    if isinstance(submission, Unreadable):
        return _unreadable_report(assignment, submission)
    outline = submission.outline
    attempts = load_attempts(assignment, submission, runner)
    results = {problem.name: not_attempted(problem) for problem in assignment.problems}
    for problem, function in attempts.items():
        results[problem.name] = grade_problem(assignment, problem, function, outline, runner)

    # Rules and style count against a problem only in the code that its function reaches.
    reach = {problem.name: outline.reached_from([name]) for problem, name in attempts.items()}
    findings = broken_rules(outline, reach, assignment.rules)
    findings = with_top_level_failures(findings, runner.top_level_errors, outline, assignment)
    for name in reach:
        results[name] = _charged(name, results[name], findings, assignment.rules)
    style = style_findings(outline, reach, assignment)

    notes = [*submission.notes, *top_level_notes(findings)]
    notes += notes_on_file(assignment, outline, reach, results)
    for problem in assignment.problems:
        notes += notes_on_problem(assignment, problem, results[problem.name], outline, runner)
    return _report(assignment, submission.file, results, findings, style, notes)


def load_attempts(
    assignment: Assignment, submission: Submission, runner: Runner
) -> dict[Problem, str]:
    """Run a file's top level, and return each attempted problem with its function's name."""
    runner.use(program_of(submission, assignment))
    defined = runner.functions()
    attempts = {}
    for problem in assignment.problems:
        if function := find_attempt(problem, submission.outline, defined):
            attempts[problem] = function
    return attempts


def program_of(submission: Submission, assignment: Assignment) -> Program:
    """Gather what a Runner needs to run a file."""
    stand_ins = stand_in_modules(submission.outline, assignment)
    graded_names = [problem.name for problem in assignment.problems]
    return Program(
        submission.text, submission.statements, submission.open_loops, stand_ins, graded_names
    )


def _charged(
    problem: str, result: ProblemResult, findings: list[Finding], rules: Rules
) -> ProblemResult:
    """Take from a problem's points the share that its costliest broken rule takes."""
    shares = [rules.cost_of(finding.rule) for finding in findings if problem in finding.costs]
    if not shares:
        return result
    return replace(result, points=round(result.points * (1 - max(shares)), 6))


def _unreadable_report(assignment: Assignment, unreadable: Unreadable) -> Report:
    """Report a syntax error, which fails each problem that the file seems to define."""
    results = {}
    for problem in assignment.problems:
        result = not_attempted(problem)
        names = "|".join(problem.names)
        if definition := re.search(rf"^def +({names})\b", unreadable.text, re.MULTILINE):
            failure = _syntax_failure(assignment, problem, unreadable.error)
            result = replace(result, status="failed", function=definition[1], failure=failure)
        results[problem.name] = result
    return _report(assignment, unreadable.file, results, [unreadable.error], [], unreadable.notes)


def _syntax_failure(assignment: Assignment, problem: Problem, error: Finding) -> Failure:
    cases = assignment.cases[problem.name]
    first = cases.examples[0] if cases.examples else 0
    return Failure(
        cases.calls[first],
        cases.answers[first],
        hint="No function can run until Python can read the whole file.",
        error=error.message.partition(". ")[0],
        line=error.line,
        code=error.code,
    )


def _report(
    assignment: Assignment,
    file: str,
    results: dict[str, ProblemResult],
    rules: list[Finding],
    style: list[Finding],
    notes: Iterable[str],
) -> Report:
    return Report(
        file,
        results,
        rules=tuple(rules),
        style=tuple(style),
        style_deduction=estimated_deduction(style, assignment.rules.style),
        notes=tuple(notes),
        title=assignment.title,
        max_score=float(assignment.most_points(bonus=False)),
        max_bonus=float(assignment.most_points(bonus=True)),
        python="{}.{}.{}".format(*sys.version_info),
        hand_marked={problem.name: float(problem.points) for problem in assignment.hand_marked},
    )
