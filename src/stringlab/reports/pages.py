"""The HTML pages: one for each learner, and an index for the instructor."""

import statistics
from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import jinja2

from .._text import counted, printable
from ..assignment import Assignment
from ..grading import ProblemResult, Report
from . import wording
from .row import Row

GENERATOR_TAG = b'<meta name="generator" content="stringlab">'
_MOST_MISTAKES = 10
_MOST_SOURCE_LINES = 3000


class PassRate(NamedTuple):
    problem: str
    attempted: int
    passed: int


class CommonMistake(NamedTuple):
    learners: int
    problem: str
    example: ProblemResult


@cache
def _templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("stringlab.reports"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: printable(value, keep="\t") if type(value) is str else value,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(wording=wording, counted=counted)
    environment.filters.update(number="{:g}".format)
    return environment


def feedback_page(row: Row, source: str, assignment: Assignment) -> bytes:
    marked = set()
    if row.report:
        marked = {finding.line for finding in row.report.rules}
        marked |= {r.failure.line or 0 for r in row.report.problems.values() if r.failure}
    lines = source.rstrip().split("\n") if source.strip() else []
    page = _templates().get_template("feedback.html")
    shown, more = lines[:_MOST_SOURCE_LINES], len(lines) - _MOST_SOURCE_LINES
    return page.render(
        title=assignment.title, row=row, report=row.report, lines=shown, more=more, marked=marked
    ).encode()


def index_page(rows: Sequence[Row], skipped: Sequence[str], assignment: Assignment) -> bytes:
    reports = [row.report for row in rows if row.report]
    scores = [report.score for report in reports]
    page = _templates().get_template("index.html")
    return page.render(
        rows=rows,
        skipped=skipped,
        assignment=assignment,
        graded=len(reports),
        median=statistics.median(scores or [0]),
        mean=round(statistics.fmean(scores or [0]), 1),
        spread=sorted(Counter(scores).items(), reverse=True),
        rates=[_pass_rate(problem.name, reports) for problem in assignment.problems],
        mistakes=_common_mistakes(reports),
        rules=Counter(r for report in reports for r in sorted({f.rule for f in report.rules})),
    ).encode()


def _pass_rate(problem: str, reports: Sequence[Report]) -> PassRate:
    statuses = Counter(report.problems[problem].status for report in reports)
    return PassRate(problem, statuses["passed"] + statuses["failed"], statuses["passed"])


def _common_mistakes(reports: Sequence[Report]) -> list[CommonMistake]:
    """Failures of one known kind, or else on one input, count as one mistake."""
    groups: dict[tuple[str, str], list[ProblemResult]] = {}
    for report in reports:
        for problem, result in report.problems.items():
            if result.failure and not report.syntax_error:
                kind = result.failure.mistake or repr(result.failure.args)
                groups.setdefault((problem, kind), []).append(result)
    mistakes = [
        CommonMistake(len(results), problem, min(results, key=lambda r: len(wording.call(r))))
        for (problem, _), results in groups.items()
    ]
    return sorted(mistakes, key=lambda mistake: -mistake.learners)[:_MOST_MISTAKES]
