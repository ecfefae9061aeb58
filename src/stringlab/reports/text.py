"""A Report as text of 80 columns. The caller supplies any colour."""

import textwrap
from collections.abc import Callable, Iterable, Iterator

from .._support.text import counted, printable
from ..grading import Finding, ProblemResult, Report
from . import wording

Paint = Callable[[str, str], str]
"""Takes a text and its tone: 'title', 'good', 'bad', 'warning' or 'quiet'."""
WIDTH = 80
_LABEL_WIDTH = 14


def unpainted(text: str, tone: str) -> str:
    return text


def as_text(
    report: Report, paint: Paint = unpainted, brief_style: bool = False, next_step: str = ""
) -> str:
    """`brief_style` leaves style to one line. `next_step` is advice to follow the failures."""
    sections = [[paint(f"{printable(report.file)}: {wording.score(report)}", "title")]]
    if error := report.syntax_error:
        sections.append([paint(wording.cannot_read(report), "bad"), *finding_lines([error])])
    else:
        sections.append(list(_table(report, paint)))
        sections += [failure_lines(r, paint) for r in report.problems.values() if r.failure]
        sections.append([next_step] if next_step else [])
        sections.append(_section("Rules", finding_lines(report.rules), paint))
    sections.append(_section("Notes", [wrap(printable(n), "  - ") for n in report.notes], paint))
    sections.append(_style(report, paint, brief_style))
    return "\n\n".join("\n".join(section) for section in sections if section)


def _style(report: Report, paint: Paint, is_brief: bool) -> list[str]:
    if report.style and is_brief:
        count = counted(len(wording.remarks(report.style)), "note")
        return [paint(f"Style: {count}, shown once nothing fails, or with --style.", "quiet")]
    return _section(wording.style_title(report), finding_lines(report.style), paint)


def _table(report: Report, paint: Paint) -> Iterator[str]:
    width = max(map(len, report.problems))
    for name, result in report.problems.items():
        tone = {"failed": "bad", "not_attempted": "quiet"}.get(result.status, "good")
        if result.is_forfeit:
            tone = "warning"
        most = f"{result.max_points:g}{' bonus' * result.bonus}"
        room = 9 if report.max_bonus else 3
        yield f"  {name:<{width}} {result.points:>4g} / {most:<{room}}  " + paint(
            wording.verdict(result), tone
        )
    yield from (paint(wrap(words, "  "), "quiet") for words in wording.how_points_add_up(report))


def failure_lines(result: ProblemResult, paint: Paint = unpainted, title: str = "") -> list[str]:
    failure = result.failure
    assert failure
    label, outcome = wording.outcome(failure)
    # The call and the answers are never wrapped, so that they can be pasted.
    lines = [
        paint(title or f"The smallest input found that breaks {result.function}:", "title"),
        f"  {wording.call(result)}",
        _label("expected") + paint(wording.expected(failure), "good"),
        _label(label) + paint(outcome, "bad")
        if label == "got"
        else paint(wrap(outcome, _label(label)), "bad"),
    ]
    if (column := wording.first_difference(failure)) is not None:
        fits = _LABEL_WIDTH + column < WIDTH - len("^ differs here")
        near = f"differs from character {column} on: {outcome[column : column + 20]}"
        lines.append(_label("") + (" " * column + "^ differs here" if fits else near))
    if failure.line and failure.code:
        lines.append(_label(f"line {failure.line}") + printable(failure.code))
    for index, printed in enumerate(wording.printed_lines(failure.printed)):
        lines.append(_label("" if index else "printed") + printed)
    for name, words in ("hint", failure.hint), ("groups", wording.groups(result)):
        lines += [wrap(printable(words), _label(name))] if words else []
    return lines


def finding_lines(findings: Iterable[Finding]) -> list[str]:
    lines = []
    for remark in wording.remarks(findings):
        lines.append(wrap(remark.sentence, "  - "))
        lines += ["      " + printable(remark.finding.code)] if remark.finding.code else []
    return lines


def _label(label: str) -> str:
    return f"    {label} ".ljust(_LABEL_WIDTH)


def _section(title: str, lines: list[str], paint: Paint) -> list[str]:
    return [paint(title, "title"), *lines] if lines else []


def wrap(text: str, label: str) -> str:
    indent = " " * len(label)
    return textwrap.fill(
        text, WIDTH, initial_indent=label, subsequent_indent=indent, break_on_hyphens=False
    )
