"""A Report as text of 80 columns. The caller supplies any colour."""

import textwrap
from collections.abc import Callable, Iterator

from .._text import printable
from ..grading import ProblemResult, Report
from ..handout.points import POINTS, STANDARD
from . import wording

Paint = Callable[[str, str], str]
"""Takes a text and its tone: 'title', 'good', 'bad', 'warning' or 'quiet'."""
_WIDTH = 80
_MOST_FINDINGS = 8


def _plain(text: str, tone: str) -> str:
    return text


def as_text(report: Report, paint: Paint = _plain) -> str:
    sections = [[_headline(report, paint)]]
    if error := report.syntax_error:
        title = paint("Python cannot read this file, so nothing was run.", "bad")
        sections.append([title, *map(_bullet, wording.grouped([error]))])
    else:
        sections.append(list(_table(report, paint)))
        sections += [failure_lines(r, paint) for r in report.problems.values() if r.failure]
        sections.append(_section("Course rules", wording.grouped(report.rules), paint))
    sections.append(_section("Notes", list(map(printable, report.notes)), paint))
    sections.append(_section("Style", wording.grouped(report.style), paint))
    return "\n\n".join("\n".join(section) for section in sections if section)


def _headline(report: Report, paint: Paint) -> str:
    headline = paint(f"{printable(report.file)}: {wording.score(report.score)}", "title")
    if not report.style_deduction:
        return headline
    return headline + paint(f"  (style may cost about {report.style_deduction} more)", "quiet")


def _table(report: Report, paint: Paint) -> Iterator[str]:
    for name, result in report.problems.items():
        tone = {"failed": "bad", "not_attempted": "quiet"}.get(result.status, "good")
        if result.is_forfeit:
            tone = "warning"
        points = f"{result.points:>3g} / {POINTS[name]:<5g}"
        yield f"  {name:<23}{points}{paint(wording.verdict(result), tone)}"
    yield paint(f"  Either {' or '.join(STANDARD)} earns the 30; the rest are bonus.", "quiet")


def failure_lines(result: ProblemResult, paint: Paint = _plain) -> list[str]:
    assert result.failure
    label, outcome = wording.outcome(result.failure)
    # The call and the answers are never wrapped, so that they can be pasted.
    return [
        paint(f"The smallest input found that breaks {result.function}:", "title"),
        f"  {wording.call(result)}",
        f"    expected  {paint(repr(result.failure.expected), 'good')}",
        f"    {label:<10}{paint(outcome, 'bad')}"
        if label == "got"
        else paint(_wrap(outcome, f"    {label:<10}"), "bad"),
        _wrap(result.failure.hint, "    hint      "),
    ]


def _section(title: str, items: list[str], paint: Paint) -> list[str]:
    lines = list(map(_bullet, items[:_MOST_FINDINGS]))
    if (more := len(items) - _MOST_FINDINGS) > 0:
        lines.append(paint(f"  ... and {more} more; --format json lists them all.", "quiet"))
    return [paint(title, "title"), *lines] if lines else []


def _bullet(text: str) -> str:
    return _wrap(text, "  - ")


def _wrap(text: str, label: str) -> str:
    indent = " " * len(label)
    return textwrap.fill(
        text, _WIDTH, initial_indent=label, subsequent_indent=indent, break_on_hyphens=False
    )
