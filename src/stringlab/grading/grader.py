"""Put the checks together: one file in, one Report out."""

import os
import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from .._text import shortened
from ..handout.examples import EXAMPLES
from ..handout.points import POINTS
from .analysis.attempts import find_attempt, overlooked_work
from .analysis.outline import Outline
from .analysis.rules import broken_rules
from .analysis.style import estimated_deduction, style_findings
from .correctness import Verdict, judge
from .problems import PROBLEMS
from .problems.problem import Problem
from .report import SYNTAX_ERROR, TOP_LEVEL_FAILURE, Failure, Finding, ProblemResult, Report
from .running.confinement import Confinement, require_bubblewrap
from .running.limits import Limits
from .running.runner import Runner
from .submission import decode, parse, read


def check(path: str | os.PathLike[str] = "hw3b.py", *, confine: bool = False) -> Report:
    """Grade a file, under bubblewrap if `confine` is set.

    Raises OSError or ValueError if it cannot be graded: missing, too large or too deeply nested.
    """
    if confine:
        require_bubblewrap()
    return grade(Path(path).name, read(Path(path)), Confinement(bubblewrap=confine), Limits())


def grade(file: str, data: bytes, confinement: Confinement, limits: Limits) -> Report:
    text, notes = decode(data, file)
    try:
        submission = parse(text, file)
    except SyntaxError as error:
        return _unparsable(file, text, error, notes)
    with Runner(submission, confinement, limits) as runner:
        outline = Outline(text, submission.tree)
        _ = PROBLEMS[0].cases  # Made while the child starts.
        defined = runner.functions()
        found = {problem: find_attempt(problem, outline, defined) for problem in PROBLEMS}
        attempts = {problem: function for problem, function in found.items() if function}
        verdicts = {
            problem: judge(problem, attempts[problem], runner, after)
            for problem, after in pairwise([*attempts, None])
            if problem
        }
        if any(verdict.failure for verdict in verdicts.values()):
            notes += _stand_in_notes(runner.stand_ins(), outline, attempts)
    reach = {problem.name: outline.reached_from([name]) for problem, name in attempts.items()}
    rules = _with_top_level_mishaps(broken_rules(outline, reach), runner)
    style = style_findings(outline, reach)
    problems = {}
    for problem in PROBLEMS:
        function, verdict = attempts.get(problem), verdicts.get(problem)
        problems[problem.name] = _result(problem, function or problem.name, verdict, rules)
        notes += _notes_on(problem, problems[problem.name], outline)
    return Report(
        file, problems, tuple(rules), tuple(style), estimated_deduction(style), tuple(notes)
    )


def _result(
    problem: Problem, function: str, verdict: Verdict | None, rules: list[Finding]
) -> ProblemResult:
    if verdict is None:
        return ProblemResult("not_attempted", function)
    if verdict.failure:
        return ProblemResult("failed", function, cases=verdict.cases, failure=verdict.failure)
    is_forfeit = any(problem.name in finding.costs for finding in rules)
    points = 0.0 if is_forfeit else POINTS[problem.name]
    return ProblemResult("passed", function, points, verdict.cases)


def _notes_on(problem: Problem, result: ProblemResult, outline: Outline) -> Iterator[str]:
    if result.function != problem.name:
        yield f"{result.function} is another semester's name; it was graded as {problem.name}."
    if result.status == "not_attempted" and (why := overlooked_work(problem, outline)):
        yield why
    if result.status == "passed" and result.cases < len(problem.cases):
        yield f"{result.function} is slow, so it was tested on only a part of its cases."


def _stand_in_notes(
    modules: list[str], outline: Outline, attempts: dict[Problem, str]
) -> Iterator[str]:
    used = {module for part in outline.reached_from(attempts.values()) for module in part.imports}
    for module in filter(used.__contains__, modules):
        yield (
            f"Your functions use the module {module}, which does nothing here: "
            "only the standard library is available, without its graphics."
        )


def _with_top_level_mishaps(rules: list[Finding], runner: Runner) -> list[Finding]:
    mishaps = runner.top_level_mishaps
    findings = [f for f in rules if not (f.rule == "top-level-code" and f.line in mishaps)]
    for line, mishap in mishaps.items():
        cause = shortened(mishap.describe(), 120)
        message = f"This runs when the file is imported, and failed ({cause}). Fix or remove it."
        findings.append(Finding(line, TOP_LEVEL_FAILURE, message))
    return sorted(findings)


def _unparsable(file: str, text: str, error: SyntaxError, notes: list[str]) -> Report:
    line, cause = max(error.lineno or 1, 1), f"{type(error).__name__}: {error.msg}"
    hint = "No function can run until Python can read the whole file."
    problems = {}
    for problem in PROBLEMS:
        names = "|".join(problem.names)
        if found := re.search(rf"^def +({names})\b", text, re.MULTILINE):
            failure = Failure(*EXAMPLES[problem.name][0], hint, error=cause, line=line)
            problems[problem.name] = ProblemResult("failed", found[1], failure=failure)
        else:
            problems[problem.name] = ProblemResult("not_attempted", problem.name)
    message = f"{cause}. Look at this line and the one before it."
    finding = Finding(line, SYNTAX_ERROR, message)
    return Report(file, problems, rules=(finding,), notes=tuple(notes))
