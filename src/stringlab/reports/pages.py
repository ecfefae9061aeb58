"""The HTML pages: one for each learner, and an index for the instructor."""

import base64
import hashlib
import statistics
from collections import Counter
from functools import cache
from pathlib import Path

import jinja2

from .._support.text import counted, join_words, printable
from . import wording
from .failure_view import view_of_result
from .row import Row, status_of
from .summary import Scheme, Summary

GENERATOR_TAG = b'<meta name="generator" content="stringlab">'
_MOST_SOURCE_LINES = 3000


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
    environment.globals.update(
        wording=wording,
        counted=counted,
        join_words=join_words,
        status_of=status_of,
        view_of_result=view_of_result,
    )
    environment.filters.update(number="{:g}".format)
    return environment


def feedback_page(row: Row, scheme: Scheme) -> bytes:
    if row.carried and row.carried.page:
        marks = _templates().get_template("marks.html").render(row=row, scheme=scheme)
        return row.carried.page.replace("</h1>", "</h1>" + marks.strip(), 1).encode()
    marked = set()
    if row.report:
        marked = {finding.line for finding in row.report.rules}
        marked |= {r.failure.line or 0 for r in row.report.problems.values() if r.failure}
    lines = row.source.rstrip().split("\n") if row.source.strip() else []
    page = _templates().get_template("feedback.html")
    shown, more = lines[:_MOST_SOURCE_LINES], len(lines) - _MOST_SOURCE_LINES
    return page.render(
        scheme=scheme, row=row, report=row.report, lines=shown, more=more, marked=marked
    ).encode()


def index_page(summary: Summary) -> bytes:
    rows = summary.rows
    scores = [row.scores.total for row in rows if row.scores]
    script = (Path(__file__).with_name("templates") / "table.js").read_text("utf-8")
    names = Counter(row.learner.name for row in rows)
    page = _templates().get_template("index.html")
    return page.render(
        summary=summary,
        scheme=summary.scheme,
        rows=rows,
        graded=len(scores),
        median=statistics.median(scores or [0]),
        mean=round(statistics.fmean(scores or [0]), 1),
        spread=sorted(Counter(scores).items(), reverse=True),
        sections=sorted({row.learner.section for row in rows} - {""}),
        shared_names={name for name, count in names.items() if count > 1},
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    ).encode()
