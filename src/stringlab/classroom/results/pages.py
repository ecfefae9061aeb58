"""Make the HTML pages: one for each learner, and an index for the instructor."""

import base64
import hashlib
import statistics
from collections import Counter
from pathlib import Path

from ...grading import Report
from ...reports.html import render
from ...source.listing import Listing
from ..row import Row, status_of
from ..scheme import Scheme
from .common_mistakes import find_common_mistakes
from .feedback_words import is_style_settled, marks_in_words, why_no_report
from .summary import Summary

_TEMPLATES = Path(__file__).with_name("templates")
_MOST_SOURCE_LINES = 3000


def feedback_page(row: Row, scheme: Scheme) -> bytes:
    """Return one learner's page, with their report, marks and code."""
    marks = marks_in_words(row, scheme)
    if row.carried and row.carried.page:
        # Version 1 kept no report to make the page from, so the marks go into the page it wrote.
        card = render(_TEMPLATES / "marks.html", row=row, marks=marks)
        return row.carried.page.replace("</h1>", "</h1>" + card.strip(), 1).encode()
    files = {}
    for number, (name, _, text) in enumerate(Listing(row.source).files, start=1):
        if lines := text.rstrip().split("\n") if text.strip() else []:
            more = len(lines) - _MOST_SOURCE_LINES
            prefix = f"file-{number}-" if name else ""
            files[name] = {"lines": lines[:_MOST_SOURCE_LINES], "more": more, "prefix": prefix}
    return render(
        _TEMPLATES / "feedback.html",
        scheme=scheme,
        row=row,
        report=row.report,
        marks=marks,
        why_no_report=why_no_report(row),
        is_style_settled=is_style_settled(row),
        files=files,
        marked=_lines_at_fault(row.report) if row.report else set(),
        status_of=status_of,
    ).encode()


def index_page(summary: Summary) -> bytes:
    """Return the instructor's page about the whole class."""
    rows = summary.rows
    scores = [row.scores.total for row in rows if row.scores]
    name_counts = Counter(row.learner.name for row in rows)
    script = (_TEMPLATES / "table.js").read_text("utf-8")
    # The page's security policy lets only the script with this hash run.
    script_hash = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return render(
        _TEMPLATES / "index.html",
        summary=summary,
        scheme=summary.scheme,
        rows=rows,
        graded=len(scores),
        mistakes=find_common_mistakes(rows),
        has_late_penalties=any(row.mark.has_late_penalty for row in rows),
        has_appeals=any(row.mark.appeal is not None for row in rows),
        median=statistics.median(scores or [0]),
        mean=round(statistics.fmean(scores or [0]), 1),
        spread=sorted(Counter(scores).items(), reverse=True),
        sections=sorted({row.learner.section for row in rows} - {""}),
        shared_names={name for name, count in name_counts.items() if count > 1},
        script=script,
        script_hash=script_hash,
    ).encode()


def _lines_at_fault(report: Report) -> set[tuple[str, int]]:
    """Return the file and line of all that breaks a rule, or that a failure points to."""
    lines = {(finding.file, finding.line) for finding in report.rules}
    for result in report.problems.values():
        if result.failure and result.failure.line:
            lines.add((result.failure.file, result.failure.line))
    return lines
