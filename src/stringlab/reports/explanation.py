"""Write an Explanation as text."""

import difflib
from collections.abc import Iterator

from .._support.listing import Listing, place
from .._support.plain import shown_call
from .._support.text import printable
from ..explaining.explanation import Explanation
from ..explaining.tracing import first_wrong_step
from ..grading import Report
from .failure_view import view_of_failure
from .steps import what_happened
from .text import (
    Paint,
    as_text,
    failure_lines,
    finding_lines,
    joined_sections,
    note_lines,
    unpainted,
    wrap,
)


def explanation_text(explanation: Explanation, reveals: bool, paint: Paint = unpainted) -> str:
    """Write the call, what happened and where, with the repair if it `reveals`."""
    if report := explanation.report:
        could_not_run = report.has_failure and not any(r.cases for r in report.problems.values())
        if report.syntax_error or could_not_run:
            return as_text(report, paint)
        return _nothing_fails(report, explanation.problem)
    if not explanation.source:
        return trace_text(explanation, paint)
    return f"{trace_text(explanation, paint)}\n\n{where_text(explanation, reveals, paint)}"


def trace_text(explanation: Explanation, paint: Paint = unpainted) -> str:
    """Write the part that is known before the search: the call, and what happened."""
    sections = [_heading(explanation, paint)]
    if explanation.steps:
        sections.append(what_happened(explanation.steps, paint))
    return joined_sections(sections)


def where_text(explanation: Explanation, reveals: bool, paint: Paint = unpainted) -> str:
    """Write the part that the search gives: the lines, with the repair if it `reveals`."""
    sections = [list(_where(explanation, paint))]
    if explanation.repaired is not None and reveals:
        sections.append(list(_repair(explanation.source, explanation.repaired, paint)))
    elif explanation.repaired is not None:
        sections.append([paint("Try it yourself first; --reveal shows the change.", "quiet")])
    return joined_sections(sections)


def doubt(explanation: Explanation) -> str:
    """Return what to say before a guess, or in the place of a line. A proof needs nothing."""
    if explanation.is_guess:
        return (
            "No small change was found that makes every case pass. This line is a place to "
            "start looking, and may be right as it is."
        )
    if explanation.suspects or not explanation.failure:
        return ""
    first_wrong = first_wrong_step(explanation.steps, explanation.failure)
    return f"No line stands out. {first_wrong}".strip()


def changed_lines(before: str, after: str) -> Iterator[tuple[str, int, str]]:
    """Yield each line that goes (-) or comes (+), with its number in its own version."""
    old, new = before.split("\n"), after.split("\n")
    matcher = difflib.SequenceMatcher(None, old, new, autojunk=False)
    for tag, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        if tag != "equal":
            yield from (("-", index + 1, old[index]) for index in range(old_start, old_end))
            yield from (("+", index + 1, new[index]) for index in range(new_start, new_end))


def _nothing_fails(report: Report, problem: str | None) -> str:
    if problem and report.problems[problem].status == "passed":
        state = f"{problem} passes every case"
    elif problem:
        state = f"{problem} is not attempted yet"
    elif any(result.status == "passed" for result in report.problems.values()):
        state = "Every function that you have written passes"
    else:
        state = "No problem is attempted yet"
    advice = "To watch any call run, give it with --call."
    sections = [[wrap(f"{state}, so there is nothing to explain. {advice}", "")]]
    if remarks := finding_lines(report.rules) + note_lines(report.notes):
        sections.append(["But check has this to say:", *remarks])
    return joined_sections(sections)


def _heading(explanation: Explanation, paint: Paint) -> list[str]:
    """Write the call, and what came of it."""
    function = explanation.function or ""
    if explanation.failure:
        title = "" if explanation.source else "This call is wrong:"
        return failure_lines(view_of_failure(function, explanation.failure), paint, title)
    call = paint(shown_call(function, explanation.args), "title")
    got, got_type, error = explanation.shown_outcome
    if error:
        return [call, paint(wrap(printable(error), "    error     "), "bad")]
    returned = "    returned  " + (repr(got) if got_type == "str" else printable(got or ""))
    if explanation.is_right:
        return [call, returned + paint(", which is right", "good")]
    unchecked = "    This is not checked: no right answer is known for this call."
    return [call, returned, paint(unchecked, "quiet")]


def _where(explanation: Explanation, paint: Paint) -> Iterator[str]:
    yield paint("Where", "title")
    if words := doubt(explanation):
        yield wrap(words, "  ")
    for suspect in explanation.suspects:
        tone = "bad" if suspect.proven else "warning"
        line = printable(place(suspect.file, suspect.line))
        yield f"  Line {line}:  {paint(printable(suspect.code), tone)}"
        yield wrap(suspect.why, "    ")


def _repair(source: str, repaired: str, paint: Paint) -> Iterator[str]:
    yield paint("With this change, every case passes. Your file is as you left it.", "title")
    for old, new in zip(Listing(source).files, Listing(repaired).files, strict=True):
        if old.name and old.text != new.text:
            yield f"  in {printable(old.name)}:"
        for sign, number, code in changed_lines(old.text, new.text):
            tone = "good" if sign == "+" else "bad"
            yield paint(f"{sign}{number:>4}  {printable(code.expandtabs(4))}", tone)
