"""Write a Report as text of 80 columns. The caller supplies any colour."""

import textwrap
from collections.abc import Callable, Iterable, Iterator

from ..core.text import counted, printable
from ..grading import Finding, ProblemResult, Report
from . import wording
from .failure_view import FailureRow, FailureView, view_of_result

Paint = Callable[[str, str], str]
"""Takes a text and its tone: 'title', 'good', 'bad', 'warning' or 'quiet'."""
WIDTH = 80
_LABEL_WIDTH = 14
_POINTER = "^ differs here"


def unpainted(text: str, tone: str) -> str:
    """Leave a text without colour, whatever its tone."""
    return text


def as_text(
    report: Report, paint: Paint = unpainted, brief_style: bool = False, next_step: str = ""
) -> str:
    """Write a whole report.

    `brief_style` leaves style to one line. `next_step` is advice to follow the failures.
    """
    sections = [[paint(f"{printable(report.file)}: {wording.score(report)}", "title")]]
    if error := report.syntax_error:
        sections.append([paint(wording.cannot_read(report), "bad"), *finding_lines([error])])
    else:
        sections.append(list(_table(report, paint)))
        for result in report.problems.values():
            if view := view_of_result(result):
                sections.append(failure_lines(view, paint))
        if next_step:
            sections.append([next_step])
        sections.append(_section("Rules", finding_lines(report.rules), paint))
    # The message on newer syntax is both the error and a note, and once is enough.
    notes = [note for note in report.notes if not error or note != error.message]
    sections.append(_section("Notes", note_lines(notes), paint))
    sections.append(_style(report, paint, brief_style))
    return joined_sections(sections)


def joined_sections(sections: Iterable[list[str]]) -> str:
    """Join lists of lines with blank lines between them, leaving out the empty ones."""
    return "\n\n".join("\n".join(section) for section in sections if section)


def result_lines(result: ProblemResult) -> list[str]:
    """Write how one problem went: its failure, or else its verdict."""
    view = view_of_result(result)
    return failure_lines(view) if view else [wording.verdict(result)]


def unreadable_lines(report: Report) -> list[str]:
    """Write that a syntax error kept the file from running, with the findings that say why."""
    return [wording.cannot_read(report), *finding_lines(report.rules)]


def failure_lines(view: FailureView, paint: Paint = unpainted, title: str = "") -> list[str]:
    """Write a failure under a title, with a label before each of its rows."""
    title = title or f"{view.title}:"
    lines = [paint(title, "title"), *(f"  {line}" for line in view.call.split("\n"))]
    for row in view.rows:
        lines += _row_lines(row, paint)
    return lines


def finding_lines(findings: Iterable[Finding]) -> list[str]:
    """Write findings as a list, each with its line of code if it has one."""
    lines = []
    for remark in wording.merged(findings):
        lines.append(wrap(remark.sentence, "  - "))
        if remark.finding.code:
            lines.append("      " + printable(remark.finding.code))
    return lines


def note_lines(notes: Iterable[str]) -> list[str]:
    """Write notes as a list."""
    return [wrap(printable(note), "  - ") for note in notes]


def wrap(text: str, label: str) -> str:
    """Wrap a text to the width, with a label before its first line and the rest lined up."""
    indent = " " * len(label)
    return textwrap.fill(
        text, WIDTH, initial_indent=label, subsequent_indent=indent, break_on_hyphens=False
    )


def _row_lines(row: FailureRow, paint: Paint) -> list[str]:
    label = _label(row.label)
    if row.kind == "error":
        return [paint(wrap(row.text, label), "bad")]
    if row.kind in ("hint", "groups"):
        return [wrap(row.text, label)]
    # Values and code are never wrapped, so that they can be pasted.
    lines = row.text.split("\n")
    if tone := {"expected": "good", "got": "bad"}.get(row.kind):
        lines = [paint(line, tone) for line in lines]
    return [label + lines[0], *(_label("") + line for line in lines[1:]), *_pointer_lines(row)]


def _pointer_lines(row: FailureRow) -> list[str]:
    """Point at the first wrong character of a row, if it has one to mark."""
    column = row.differs_at
    if column is None:
        return []
    if _LABEL_WIDTH + column + len(_POINTER) < WIDTH:
        return [_label("") + " " * column + _POINTER]
    # The terminal wraps so long a line, and a pointer would be under the wrong character.
    return [_label("") + f"differs from character {column} on: {row.text[column : column + 20]}"]


def _table(report: Report, paint: Paint) -> Iterator[str]:
    name_width = max(map(len, report.problems))
    most_width = len("1.5 bonus") if report.max_bonus else len("100")
    for name, result in report.problems.items():
        most = f"{result.max_points:g} bonus" if result.bonus else f"{result.max_points:g}"
        verdict = paint(wording.verdict(result), _tone(result))
        yield f"  {name:<{name_width}} {result.points:>4g} / {most:<{most_width}}  {verdict}"
    for sentence in wording.how_points_add_up(report):
        yield paint(wrap(sentence, "  "), "quiet")


def _tone(result: ProblemResult) -> str:
    if result.is_forfeit:
        return "warning"
    return {"passed": "good", "failed": "bad", "not_attempted": "quiet"}[result.status]


def _style(report: Report, paint: Paint, is_brief: bool) -> list[str]:
    if report.style and is_brief:
        count = counted(len(wording.merged(report.style)), "note")
        return [paint(f"Style: {count}, shown once nothing fails, or with --style.", "quiet")]
    return _section(wording.style_title(report), finding_lines(report.style), paint)


def _label(label: str) -> str:
    return f"    {label} ".ljust(_LABEL_WIDTH)


def _section(title: str, lines: list[str], paint: Paint) -> list[str]:
    return [paint(title, "title"), *lines] if lines else []
