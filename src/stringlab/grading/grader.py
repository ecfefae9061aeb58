"""Put the checks together: an assignment and a file in, a Report out."""

import ast
import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace

from .._support.plain import shown, shown_call
from .._support.source import decode_leniently
from .._support.text import shortened
from ..assignment import Assignment, Problem
from ..running.limits import Limits
from ..running.runner import Program, Runner, StartBackend
from .analysis.attempts import find_attempt, overlooked_work, replaced_definitions
from .analysis.outline import Outline
from .analysis.rules import broken_rules
from .analysis.style import estimated_deduction, style_findings
from .correctness import Verdict, judge
from .feedback.failures import describe_failure
from .feedback.syntax import syntax_finding, unreadable_format
from .imports import as_python_would_say, import_notes, missing_modules, stood_in
from .lanes import run_side_by_side
from .report import TOP_LEVEL_FAILURE, Failure, Finding, ProblemResult, Report
from .submission import Submission, parse
from .trials import Examiner

_PYTHON = "{}.{}.{}".format(*sys.version_info)


def grade(
    assignment: Assignment, file: str, data: bytes, back: StartBackend, limits: Limits | None = None
) -> Report:
    """Raises InputError for a file that is beyond grading, and OSError if nothing can run it."""
    return grading_of(assignment, file, data, back, limits).report


def grading_of(
    assignment: Assignment, file: str, data: bytes, back: StartBackend, limits: Limits | None = None
) -> "Grading":
    """As `grade`, for a caller that needs the parsed file too."""
    with Runner(back, limits or Limits()) as runner:
        return Grading(assignment, file, data, [runner])


def program_of(submission: Submission, assignment: Assignment) -> Program:
    names = [problem.name for problem in assignment.problems]
    modules = stood_in(submission.outline, assignment)
    return Program(submission.text, submission.statements, modules, names)


class Grading:
    """One file's report, with the verdicts and the parsed file that it came from."""

    def __init__(
        self,
        assignment: Assignment,
        file: str,
        data: bytes,
        runners: Sequence[Runner],
        among: Sequence[Problem] | None = None,
    ) -> None:
        """Each runner takes problems in turn.

        With `among`, only those problems are run, up to the first that fails.
        """
        self._among = among
        self.assignment, self.runner, self._runners = assignment, runners[0], runners
        self.submission: Submission | None = None
        """None if Python cannot read the file."""
        self.verdicts: dict[str, Verdict] = {}
        text, refusal = decode_leniently(data, file)
        notes = [f"Graded anyway, but Python itself would refuse this file: {refusal}."]
        blank = _blank_report(assignment, file, notes if refusal else [])
        try:
            if finding := unreadable_format(text):
                self.report = _unparsable(blank, assignment, text, finding)
                return
            self.submission = parse(text, file)
        except SyntaxError as error:
            self.report = _unparsable(blank, assignment, text, syntax_finding(error, text))
        else:
            self.report = self._graded(blank, self.submission)

    def _graded(self, blank: Report, submission: Submission) -> Report:
        assignment, runner, outline = self.assignment, self.runner, submission.outline
        runner.use(program_of(submission, assignment))
        defined = runner.functions()
        among = assignment.problems if self._among is None else self._among
        found = {problem: find_attempt(problem, outline, defined) for problem in among}
        attempts = self._judge({problem: name for problem, name in found.items() if name})
        reach = {problem.name: outline.reached_from([name]) for problem, name in attempts.items()}
        missing = missing_modules(outline, assignment)
        rules = self._with_top_level_failures(
            broken_rules(outline, reach, assignment.rules), outline, missing
        )
        problems = blank.problems | {
            problem.name: self._result(problem, function, rules, outline, missing)
            for problem, function in attempts.items()
        }
        failing = (part for name in reach if problems[name].failure for part in reach[name])
        notes = [*blank.notes, *import_notes(outline, assignment, failing)]
        notes += replaced_definitions(outline, set().union(*reach.values()))
        for problem in among:
            if (
                self._among is None
                or problem in attempts
                or not any(p.failure for p in problems.values())
            ):
                notes += self._notes_on(problem, problems[problem.name], outline)
        style = style_findings(outline, reach, assignment)
        return replace(
            blank,
            problems=problems,
            rules=tuple(rules),
            style=tuple(style),
            style_deduction=estimated_deduction(style, assignment.rules.style),
            notes=tuple(notes),
        )

    def _judge(self, attempts: dict[Problem, str]) -> dict[Problem, str]:
        """Fill in the verdicts, and give the attempts that have one."""
        examiners = [
            Examiner(self.assignment, *attempt, self.runner) for attempt in attempts.items()
        ]
        for runner in self._runners[1:]:
            runner.use(self.runner.program)  # It has shed the statements that hang.
        for batch in [examiners] if self._among is None else ([each] for each in examiners):
            for examiner, run in zip(batch, run_side_by_side(batch, self._runners), strict=True):
                self.verdicts[examiner.problem.name] = judge(examiner, run)
            if any(verdict.counterexample for verdict in self.verdicts.values()):
                break
        return {
            problem: name for problem, name in attempts.items() if problem.name in self.verdicts
        }

    def _result(
        self,
        problem: Problem,
        function: str,
        rules: list[Finding],
        outline: Outline,
        missing: dict[str, int],
    ) -> ProblemResult:
        verdict = self.verdicts[problem.name]
        failure = describe_failure(problem, function, verdict, outline, missing)
        partial = sum(group.points for group in problem.groups if verdict.groups[group.name])
        costs = (self.assignment.rules.cost_of(f.rule) for f in rules if problem.name in f.costs)
        points = (partial if failure else problem.points) * (1 - max(costs, default=0))
        return replace(
            _not_attempted(problem),
            status="failed" if failure else "passed",
            function=function,
            points=round(float(points), 6),
            cases=len(verdict.run.outcomes),
            passed=len(verdict.run.outcomes) - len(verdict.run.failures),
            not_run=len(verdict.run.cases.answers) - len(verdict.run.outcomes),
            failure=failure,
            groups=verdict.groups,
        )

    def _notes_on(self, problem: Problem, result: ProblemResult, outline: Outline) -> Iterator[str]:
        if result.function != problem.name:
            yield f"{result.function} is another name for {problem.name}, and was graded as that."
        if result.status == "not_attempted":
            yield from overlooked_work(problem, self.assignment, outline)
            yield from self._notes_on_helpers(problem, outline)
        if result.status == "passed" and result.not_run:
            yield f"{result.function} is slow, so it was tested on only a part of its cases."

    def _notes_on_helpers(self, problem: Problem, outline: Outline) -> Iterator[str]:
        for helper in problem.helpers:
            if not (function := find_attempt(helper, outline, ())):
                continue
            examiner = Examiner(self.assignment, helper, function, self.runner)
            verdict = judge(examiner, examiner.run_cases())
            failure = describe_failure(helper, function, verdict, outline, {})
            if not failure:
                yield f"{function} does what the statement suggests. It earns no points by itself."
                continue
            got = failure.error or (repr(failure.got) if failure.got_type == "str" else failure.got)
            yield (
                f"{function} earns no points, and may work your own way. But as the statement "
                f"suggests it, {shown_call(function, failure.args)} gives "
                f"{shown(failure.expected)}; yours: {shortened(got or '', 120)}."
            )

    def _with_top_level_failures(
        self, rules: list[Finding], outline: Outline, missing: dict[str, int]
    ) -> list[Finding]:
        failures = {}
        for statement, mishap in self.runner.top_level_mishaps.items():
            is_import = isinstance(statement.node, ast.Import | ast.ImportFrom)
            if is_import and any(f"'{module}'" in mishap.text for module in missing):
                continue  # It has a note.
            line = statement.node.lineno
            cause = shortened(as_python_would_say(mishap, outline, missing).describe(), 120)
            message = (
                f"This runs when the file is imported, and failed ({cause}). Fix or remove it."
            )
            failures[line] = Finding(line, TOP_LEVEL_FAILURE, message, code=outline.quote(line))
        others = (f for f in rules if not (f.rule == "top-level-code" and f.line in failures))
        return sorted([*others, *failures.values()])


def _not_attempted(problem: Problem) -> ProblemResult:
    return ProblemResult(
        "not_attempted",
        problem.name,
        max_points=float(problem.points),
        bonus=problem.bonus,
        one_of=problem.one_of,
        groups={group.name: False for group in problem.groups},
    )


def _blank_report(assignment: Assignment, file: str, notes: list[str]) -> Report:
    return Report(
        file,
        {problem.name: _not_attempted(problem) for problem in assignment.problems},
        notes=tuple(notes),
        title=assignment.title,
        max_score=float(assignment.most_points(bonus=False)),
        max_bonus=float(assignment.most_points(bonus=True)),
        python=_PYTHON,
    )


def _unparsable(blank: Report, assignment: Assignment, text: str, finding: Finding) -> Report:
    hint = "No function can run until Python can read the whole file."
    error, problems = finding.message.partition(". ")[0], dict(blank.problems)
    for problem in assignment.problems:
        if found := re.search(rf"^def +({'|'.join(problem.names)})\b", text, re.MULTILINE):
            cases = assignment.cases[problem.name]
            first = cases.examples[0] if cases.examples else 0
            args, expected = cases.calls[first], cases.answers[first]
            failure = Failure(
                args, expected, hint, error=error, line=finding.line, code=finding.code
            )
            problems[problem.name] = replace(
                problems[problem.name], status="failed", function=found[1], failure=failure
            )
    return replace(blank, problems=problems, rules=(finding,))
