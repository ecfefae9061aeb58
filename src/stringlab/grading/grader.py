"""Put the checks together: an assignment and a file in, a Report out."""

import re
import sys
from collections.abc import Iterable
from dataclasses import replace

from .._support.case import TEST_KINDS, is_bare_call
from .._support.text import shortened
from ..assignment import Assignment, Problem, Rules
from ..running.backend import StartBackend
from ..running.limits import Limits
from ..running.runner import Program, Runner
from .analysis.attempts import find_attempt, is_only_stubs
from .analysis.rules import broken_own_rules, broken_rules
from .analysis.style import estimated_deduction, style_findings
from .feedback.failures import case_failure
from .imports import stand_in_modules
from .notes import notes_on_file, notes_on_problem
from .problems import grade_problem, not_attempted
from .reach import is_about_whole_file, own_parts
from .report import SYNTAX_ERROR, TOP_LEVEL_FAILURE, Finding, ProblemResult, Report
from .submission import Submission, Unreadable, parse_submission
from .together import shared_failure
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
    if not assignment.forgiving and (refusal := _pythons_refusal(submission, runner)):
        return _failed_throughout(
            assignment, submission.file, attempts, refusal, submission.notes[1:]
        )
    results = {}
    for problem in assignment.problems:
        results[problem.name] = not_attempted(problem)
        # A test runner knows no stubs: one that passes a test earns its points.
        if problem in attempts or not assignment.forgiving:
            function = attempts.get(problem, problem.name)
            result = grade_problem(assignment, problem, function, outline, runner)
            if problem in attempts or result.points or not result.failure:
                results[problem.name] = result
    if shared := shared_failure(assignment, results, outline, runner):
        problem, function = shared.examiner.problem, shared.examiner.function
        results[problem.name] = grade_problem(
            assignment, problem, function, outline, runner, shared
        )

    # Rules and style count against a problem only in the code that makes up its answer.
    reach = {
        problem.name: own_parts(problem, assignment.cases[problem.name], function, outline)
        for problem, function in attempts.items()
    }
    findings = broken_rules(outline, reach, assignment.rules)
    for problem in attempts:
        own_findings = broken_own_rules(problem, reach[problem.name], outline)
        rulings = [(assignment.rules, findings), (problem.rules, own_findings)]
        results[problem.name] = _charged(problem.name, results[problem.name], rulings)
        findings = findings + [each for each in own_findings if each not in findings]
    findings = with_top_level_failures(findings, runner.top_level_errors, outline, assignment)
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
        if is_about_whole_file(problem, assignment.cases[problem.name]):
            function = None if is_only_stubs(submission.outline) else problem.name
        else:
            function = find_attempt(problem, submission.outline, defined)
        if function:
            attempts[problem] = function
    return attempts


def program_of(submission: Submission, assignment: Assignment) -> Program:
    """Gather what a Runner needs to run a file."""
    kinds = {kind for cases in assignment.cases.values() for kind in cases.kinds}
    return Program(
        submission.text,
        # Importing a mere program would run it, with nobody there to type.
        [] if kinds == {"program"} else submission.statements,
        submission.open_loops,
        stand_in_modules(submission.outline, assignment),
        graded_names=[problem.name for problem in assignment.problems],
        whole=submission.whole if "program" in kinds else None,
        file=assignment.file,
        given_files=assignment.given_files,
        has_tests=not kinds.isdisjoint(TEST_KINDS),
        nodes=[part.node for part in submission.outline.parts],
    )


def _charged(
    problem: str, result: ProblemResult, rulings: list[tuple[Rules | None, list[Finding]]]
) -> ProblemResult:
    """Take from a problem's points the share that its costliest broken rule takes."""
    shares = []
    for rules, findings in rulings:
        if rules:
            shares += [rules.cost_of(each.rule) for each in findings if problem in each.costs]
    if not shares:
        return result
    return replace(result, points=round(result.points * (1 - max(shares)), 6))


def _pythons_refusal(submission: Submission, runner: Runner) -> Finding | None:
    """Say why Python could not import a file that we would forgive, if it could not."""
    if submission.notes:
        cause = submission.notes[0].partition(": ")[2]
        return Finding(1, SYNTAX_ERROR, f"Python cannot read this file: {cause}")
    for statement, error in runner.top_level_errors.items():
        line = statement.node.lineno
        cause = shortened(error.describe(), 120).rstrip(".")
        message = f"{cause}. This runs when the file is imported, so no test can start."
        return Finding(line, TOP_LEVEL_FAILURE, message, code=submission.outline.quote(line))
    return None


def _unreadable_report(assignment: Assignment, unreadable: Unreadable) -> Report:
    """Report a syntax error, which fails each problem that the file seems to define."""
    attempts = {}
    for problem in assignment.problems:
        pattern = rf"^(?:def|class) +({'|'.join(problem.names)})\b"
        if is_about_whole_file(problem, assignment.cases[problem.name]):
            attempts[problem] = problem.name
        elif definition := re.search(pattern, unreadable.text, re.MULTILINE):
            attempts[problem] = definition[1]
    return _failed_throughout(
        assignment, unreadable.file, attempts, unreadable.error, unreadable.notes
    )


def _failed_throughout(
    assignment: Assignment,
    file: str,
    attempts: dict[Problem, str],
    error: Finding,
    notes: Iterable[str],
) -> Report:
    """Report a file in which nothing could run, each attempt failing on its first case."""
    verb = "read" if error.rule == SYNTAX_ERROR else "import"
    results = {problem.name: not_attempted(problem) for problem in assignment.problems}
    for problem, function in attempts.items():
        cases = assignment.cases[problem.name]
        first = cases.examples[0] if cases.examples else 0
        case = cases.calls[first]
        failure = replace(
            case_failure(assignment, function, case),
            expected=cases.answers[first] if is_bare_call(case, problem.effects) else None,
            hint=f"No function can run until Python can {verb} the whole file.",
            error=error.message.partition(". ")[0],
            line=error.line,
            code=error.code,
        )
        result = results[problem.name]
        results[problem.name] = replace(result, status="failed", function=function, failure=failure)
    return _report(assignment, file, results, [error], [], notes)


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
