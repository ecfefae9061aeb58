"""The rules of a style guide that a program can judge fairly.

Only the graded functions and their helpers are judged, and a doubtful case is let go.

To add a rule:

1. Write a function that takes a `GradedCode` and yields a line number and a message for each
   place that breaks the rule. `statements.missing_elif` is a short example.
2. List it in `STYLE_CHECKS` below, under the rule's name.
3. Give that name its points in `STYLE_POINTS` (assignment/rules.py), and its words in the
   assignment's statement (assignment/statement.py).
"""

from collections.abc import Callable, Iterable

from ....assignment import Assignment, StyleGuide
from ....assignment.rules import STYLE_POINTS
from ...report import Finding
from ..outline import Outline, Reach
from . import functions, names, statements, whole_file
from .graded_code import GradedCode, Remarks

STYLE_CHECKS: dict[str, Callable[[GradedCode], Remarks]] = {
    "missing-name": whole_file.missing_name,
    "no-comments": whole_file.no_comments,
    "no-tests": whole_file.no_tests,
    "whitespace": whole_file.whitespace,
    "long-function": functions.long_function,
    "no-helpers": functions.no_helpers,
    "duplicate-code": functions.duplicate_code,
    "naming": names.naming,
    "numbered-variables": names.numbered_variables,
    "magic-number": names.magic_number,
    "global-variable": names.global_variable,
    "dead-code": statements.dead_code,
    "missing-elif": statements.missing_elif,
}


def style_findings(outline: Outline, reach: Reach, assignment: Assignment) -> list[Finding]:
    """Return a finding for each place that breaks the style guide, in the order of the lines.

    `reach` gives, for each attempted problem, the statements that its function depends on.
    """
    guide = assignment.rules.style
    if not guide:
        return []
    code = GradedCode(outline, reach, assignment, guide)
    findings = set()
    for rule, check in STYLE_CHECKS.items():
        if rule in guide.skip:
            continue
        for line, message in check(code):
            findings.add(Finding(line, rule, message, points=STYLE_POINTS[rule]))
    return sorted(findings)


def estimated_deduction(findings: Iterable[Finding], guide: StyleGuide | None) -> int:
    """Return the points that these findings may cost. A rule counts once, however often broken."""
    if not guide:
        return 0
    broken = {finding.rule for finding in findings}
    return min(sum(STYLE_POINTS[rule] for rule in broken), guide.most)
