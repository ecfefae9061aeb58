"""Write an Explanation as text."""

import difflib
import textwrap
from collections.abc import Iterator
from itertools import zip_longest

from ..core.showing import shown_call
from ..core.text import printable, shortened
from ..explaining.contrast import Contrast
from ..explaining.explanation import Explanation
from ..explaining.trace.folding import is_folded_call
from ..explaining.trace.replay import where_error_starts
from ..explaining.trace.step import LEAVING, TraceStep, as_they_end
from ..grading import Report
from ..running.protocol import PROGRAM
from ..source.listing import Listing, place
from .failure_view import printed_lines, view_of_failure
from .terminal_report import (
    WIDTH,
    Paint,
    as_text,
    failure_lines,
    finding_lines,
    joined_sections,
    note_lines,
    unpainted,
    wrap,
)

_NARROWEST_COLUMN = 24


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


def walkthrough_parts(
    explanation: Explanation,
) -> tuple[list[tuple[str, str]], list[tuple[str, str, str]], str]:
    """Give a page the words with their code, the contrast's rows and the trace, but no repair."""
    paragraphs = [(words, "")] if (words := doubt(explanation)) else []
    for suspect in explanation.suspects:
        paragraphs += [
            (f"Line {place(suspect.file, suspect.line)}:", suspect.code),
            (suspect.why, ""),
        ]
    contrast = explanation.contrast
    if contrast:
        paragraphs.append((contrast_words(contrast), contrast.step.code if contrast.step else ""))
    trace = "\n".join(what_happened(explanation.steps, unpainted)[1:])
    return paragraphs, contrast_rows(contrast) if contrast else [], trace


def where_text(explanation: Explanation, reveals: bool, paint: Paint = unpainted) -> str:
    """Write what the search gives: the lines, any contrast, and the repair if it `reveals`."""
    sections = [list(_where(explanation, paint))]
    if explanation.contrast:
        sections.append(list(_contrast(explanation.contrast, paint)))
    if explanation.repaired is not None and reveals:
        sections.append(list(_repair(explanation.source, explanation.repaired, paint)))
    elif explanation.repaired is not None:
        sections.append([paint("Try it yourself first; --reveal shows the change.", "quiet")])
    return joined_sections(sections)


def doubt(explanation: Explanation) -> str:
    """Return what to say before a guess, or in the place of a line. A proof needs nothing."""
    if explanation.is_guess:
        return "No small change was found that makes every case pass, so this line is not proven."
    if explanation.suspects or not explanation.failure:
        return ""
    return (
        f"No line stands out. {where_error_starts(explanation.steps, explanation.failure)}".strip()
    )


def contrast_rows(contrast: Contrast) -> list[tuple[str, str, str]]:
    """Lay a contrast out in rows: a label, the failing run's text and the passing run's."""
    wrong, right, step, *_ = contrast
    line = f"line {step.place}" if step else ""
    rows = [
        ("", "fails", "passes"),
        ("case", wrong.case, right.case),
        ("call", wrong.call, right.call),
        ("expected", wrong.expected, right.expected),
        ("got", wrong.got, right.got),
        (line, wrong.does, right.does),
        ("with", "\n".join(wrong.values), "\n".join(right.values)),
    ]
    return [
        (printable(label), printable(one, keep="\n"), printable(other, keep="\n"))
        for label, one, other in rows
        if one or other
    ]


def contrast_words(contrast: Contrast) -> str:
    """Return the sentences that lead into a contrast's line of code and its rows."""
    lead = "Here is a case much like the failing one, on which your code is right."
    if not contrast.step:
        return lead
    both = "These two calls" if contrast.wrong.call else "The two runs"
    if not contrast.has_parted:
        return f"{lead} {both} go through the same lines, and end on line {contrast.step.place}:"
    again = f", which they have then reached {contrast.visits:,} times" * (contrast.visits > 1)
    return f"{lead} {both} go through the same lines as far as line {contrast.step.place}{again}:"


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


def _contrast(contrast: Contrast, paint: Paint) -> Iterator[str]:
    """Write the two runs side by side."""
    yield paint("Compare", "title")
    yield wrap(printable(contrast_words(contrast)), "  ")
    if contrast.step:
        yield from (f"      {printable(line)}" for line in contrast.step.code.split("\n"))
    (_, wrong, right), *rows = contrast_rows(contrast)
    margin = max(len(label) for label, _, _ in rows)
    width = max((WIDTH - margin) // 2 - len("   "), _NARROWEST_COLUMN)
    yield f"  {'':{margin}}  {paint(wrong.ljust(width), 'bad')}  {paint(right, 'good')}"
    for label, *cells in rows:
        columns = [
            [piece for line in cell.split("\n") for piece in textwrap.wrap(line, width)]
            for cell in cells
        ]
        for start, one, other in zip_longest([label], *columns, fillvalue=""):
            yield f"  {start:{margin}}  {one:{width}}  {other}".rstrip()


def _repair(source: str, repaired: str, paint: Paint) -> Iterator[str]:
    yield paint("With this change, every case passes. Your file is as you left it.", "title")
    for old, new in zip(Listing(source).files, Listing(repaired).files, strict=True):
        if old.name and old.text != new.text:
            yield f"  in {printable(old.name)}:"
        for sign, number, code in changed_lines(old.text, new.text):
            tone = "good" if sign == "+" else "bad"
            yield paint(f"{sign}{number:>4}  {printable(code.expandtabs(4))}", tone)


# Write the steps of a trace as text.

_VALUES_COLUMN = 44
_MOST_BARS = 5
_LONGEST_ROW = 1000
_MOST_TYPED_LINES = 6
_LONGEST_INPUT = 200


def what_happened(steps: list[TraceStep], paint: Paint) -> list[str]:
    """Write the section that shows a trace."""
    rows = [paint("What happened", "title")]
    file = ""
    moments = list(as_they_end(_with_folded_calls_joined(steps)))
    for index, (step, has_ended) in enumerate(moments):
        calls_helper = moments[index - 1 if has_ended else index + 1][0] is not step
        if not has_ended and step.file not in ("", file):  # The rows below give only numbers.
            file = step.file
            rows.append(paint(f"  in {printable(file)}:", "quiet"))
        if not has_ended and calls_helper:
            # A line reads its input before the helper that it calls, as in f(input()).
            rows += [*_opening_rows(step, paint), *_input_rows(step, paint)]
        if not has_ended:
            continue
        if not calls_helper:
            rows += [*_opening_rows(step, paint, _values(step)), *_input_rows(step, paint)]
        elif _values(step) or step.raised or step.output:
            rows += _closing_rows(step, paint)
        for line in printed_lines(step.output):
            rows.append(paint(f"{_margin(step)}    prints: {line}", "quiet"))
        rows += _error_rows(step, paint)
    return rows


def _with_folded_calls_joined(steps: list[TraceStep]) -> Iterator[TraceStep]:
    """Make one step of each call whose insides are folded: its arguments, and what came of it."""
    index = 0
    while index < len(steps):
        if not is_folded_call(steps[index : index + 3]):
            yield steps[index]
            index += 1
            continue
        start, fold, end = steps[index : index + 3]
        name = start.words.partition("(")[0].partition(" ")[0]
        opening = start.words if start.kind == "call" else name
        words = f"{opening} ...{end.words.removeprefix(name)}"
        changed = fold.shared | end.changed
        yield fold._replace(kind=end.kind, words=words, changed=changed, raised=end.raised)
        index += 3


def _bars(step: TraceStep) -> str:
    """Draw a bar for each call that is waiting or, if they are many, give their number."""
    if step.depth > _MOST_BARS:
        return f"{'| ' * (_MOST_BARS - 1)}{step.depth}| "
    return "| " * step.depth


def _margin(step: TraceStep) -> str:
    return f"      {_bars(step)}{' ' * step.indent}"


def _opening_rows(step: TraceStep, paint: Paint, values: list[str] | None = None) -> list[str]:
    """Write a step's code or its words, with these values at the end."""
    margin = _margin(step)
    tone = None
    if step.kind == "line":
        lines = enumerate(step.code.split("\n"), step.line)
        rows = [f"{number:>4}{margin[4:]}{code}" for number, code in lines]
        if step.under:
            line, code, indent = step.under
            rows.insert(0, f"{line:>4}  {_bars(step)}{' ' * indent}{code}")
    elif step.kind == "case":
        first, *others = step.code.split("\n")
        rows, tone = [f"  >>> {first}", *(f"  ... {code}" for code in others)], "title"
    elif step.kind == "fold":
        width = max(WIDTH - len(margin), WIDTH // 2)
        words = textwrap.wrap(step.words, width, initial_indent="... ", subsequent_indent="    ")
        rows = [margin + row for row in words]
    else:
        rows, tone = [margin + step.words], "bad" if step.kind == "raise" else "title"
    rows = [shortened(printable(row), _LONGEST_ROW) for row in rows]
    beside, below = _laid_out(values or [], len(rows[-1]), len(margin))
    if tone:
        rows = [paint(row, tone) for row in rows]
    rows[-1] += paint(beside, "warning") if beside else ""
    return rows + [paint(row, "warning") for row in below]


def _closing_rows(step: TraceStep, paint: Paint) -> list[str]:
    """Come back to a step whose helpers have ended, to show its effects."""
    where = "back at the prompt" if step.kind == "case" else f"back on line {step.place}"
    row = f"{_margin(step)}{where}"
    beside, below = _laid_out(_values(step), len(row), len(_margin(step)))
    first = paint(row, "quiet") + (paint(beside, "warning") if beside else "")
    return [first, *(paint(each, "warning") for each in below)]


def _values(step: TraceStep) -> list[str]:
    """Put into words each value that a step changed or, for a call, found outside its function."""
    if step.kind == "call":
        found = [printable(f"{name} = {value}") for name, value in step.shared.items()]
        return [f"finds {first}" for first in found[:1]] + found[1:]
    phrases = [f"gives {step.result}"] if step.kind == "case" and step.result else []
    if step.kind == "line" and step.words:
        phrases.append(step.words)
    for name, value in step.changed.items():
        is_global = name in step.shared and "." not in name and step.function != PROGRAM
        if name in step.details:
            phrases += step.details[name]
        elif is_global:
            phrases.append(f"{name} = {value} (global)")
        elif step.kind in LEAVING and name not in step.shared:
            phrases.append(f"leaves {name} as {value}")
        else:
            phrases.append(f"{name} = {value}")
    return [printable(phrase) for phrase in phrases]


def _laid_out(values: list[str], code_width: int, margin_width: int) -> tuple[str, list[str]]:
    """Return the text to put beside some code or, if it does not fit, the rows to put below."""
    joined = ", ".join(values)
    gap = max(_VALUES_COLUMN - code_width, 2)
    if code_width + gap + len(joined) <= WIDTH:
        return (" " * gap + joined if joined else ""), []
    least_column = margin_width + 4
    rows = [joined] if least_column + len(joined) <= WIDTH else values
    column = max(min(_VALUES_COLUMN, WIDTH - max(map(len, rows), default=0)), least_column)
    return "", [" " * column + row for row in rows if row]


def _input_rows(step: TraceStep, paint: Paint) -> Iterator[str]:
    """Write each line that a step read, after its prompt."""
    rows = [
        f"{shortened(prompt, _LONGEST_INPUT)}«{shortened(typed, _LONGEST_INPUT)}»"
        for prompt, typed in zip(step.prompts, step.typed, strict=True)
    ]
    for row in rows[:_MOST_TYPED_LINES] + ["..."] * (len(rows) > _MOST_TYPED_LINES):
        yield paint(f"{_margin(step)}    input: {printable(row)}", "quiet")


def _error_rows(step: TraceStep, paint: Paint) -> Iterator[str]:
    if step.caught:
        name = step.caught.partition(":")[0]
        yield paint(f"{_margin(step)}    catches the error ({printable(name)})", "warning")
    if step.raised and step.kind != "raise":
        yield paint(f"{_margin(step)}    raises {printable(step.raised)}", "bad")
