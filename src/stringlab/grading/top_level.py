"""Report the top-level statements that failed when a file was loaded.

Python would stop at the first. We go on, so that a stray test or input() does not cost a learner
every problem. But a function that needs what such a statement was to set up fails because of it.
"""

import ast
from collections.abc import Iterator
from dataclasses import replace

from ..assignment.loaded import LoadedAssignment
from ..core.text import counted, join_words, shortened
from ..running.compiling import Statement
from ..running.outcome import CallError
from ..source.nodes import Import
from ..source.outline import Outline, Part
from .imports import as_python_would_say, missing_modules, stand_in_modules
from .report import TOP_LEVEL_FAILURE, Cause, Failure, Finding, Note

TopLevelErrors = dict[Statement, CallError]
_MOST_LINES_NAMED = 5


def with_top_level_failures(
    findings: list[Finding], errors: TopLevelErrors, outline: Outline, assignment: LoadedAssignment
) -> list[Finding]:
    """Add a finding for each statement that failed. It replaces a mere 'top-level-code' there."""
    failures = {}
    for statement, error in errors.items():
        if _is_for_want_of_a_module(statement, error, outline, assignment):
            continue  # The module gets a note instead.
        line = statement.node.lineno
        why = shortened(as_python_would_say(error, outline, assignment).describe(), 120)
        message = f"This runs when the file is imported, and failed ({why}). Fix or remove it."
        failures[line] = Finding(line, TOP_LEVEL_FAILURE, message, code=outline.quote(line))
    kept = [each for each in findings if each.rule != "top-level-code" or each.line not in failures]
    return sorted([*kept, *failures.values()])


def _is_for_want_of_a_module(
    statement: Statement, error: CallError, outline: Outline, assignment: LoadedAssignment
) -> bool:
    """Tell whether a statement failed only because a module is missing, or has a stand-in."""
    if isinstance(statement.node, Import):
        return any(f"'{module}'" in error.text for module in missing_modules(outline, assignment))
    # A stand-in cannot know which names `from graphics import *` would have defined.
    starred = {module for part in outline.star_imports for module in part.imports}
    return error.name == "NameError" and bool(starred & set(stand_in_modules(outline, assignment)))


def top_level_notes(findings: list[Finding], outline: Outline) -> Iterator[Note]:
    """Say that the file was graded although Python could not have imported it."""
    lines = [outline.place(each.line) for each in findings if each.rule == TOP_LEVEL_FAILURE]
    if len(lines) > _MOST_LINES_NAMED:
        lines[_MOST_LINES_NAMED:] = [counted(len(lines) - _MOST_LINES_NAMED, "other")]
    if lines:
        passed_over = f"line {lines[0]}" if len(lines) == 1 else f"lines {join_words(lines)}"
        yield Note(
            f"Graded anyway, by passing over {passed_over}. Python itself would not get past "
            f"line {lines[0]} when it imports this file.",
            Cause.TOP_LEVEL_PASSED_OVER,
        )


def blamed_on_set_up(
    failure: Failure,
    function: str,
    errors: TopLevelErrors,
    outline: Outline,
    assignment: LoadedAssignment,
) -> Failure:
    """Point a failure at the failed top-level statement that its function needs, if any."""
    needed = outline.reached_from([function])
    names_read = {name for part in needed for name in part.global_names_read()}
    for statement, error in errors.items():
        is_import = isinstance(statement.node, Import)
        if is_import and error.line in (None, statement.node.lineno):
            continue  # Where its names are used, `as_python_would_say` gives its error.
        start = statement.node.lineno, statement.node.col_offset
        part = next(p for p in outline.parts if (p.node.lineno, p.node.col_offset) == start)
        if part in needed or names_read & _names_set_by(part, outline):
            line = (is_import and error.line) or start[0]  # An import fails in the file imported.
            hint = (
                f"Line {outline.place(line)} runs when the file is imported, and {function} "
                f"depends on it. It did not get through, so {function} may well be right: mend "
                "that line first."
            )
            return replace(
                failure,
                got=None,
                got_type=None,
                error=as_python_would_say(error, outline, assignment).describe(),
                line=line,
                code=outline.quote(line),
                hint=hint,
                cause=Cause.SET_UP,
                exception=error.name,
                aspect=None,
                mistake="Code that it depends on fails when the file is imported.",
                earlier_calls=(),
                comparisons=(),
            )
    return failure


def _names_set_by(part: Part, outline: Outline) -> set[str]:
    """Name the top-level variables that a statement changes, itself or through a function."""
    names = part.top_level_names() | part.names_changed_in_place()
    is_test = isinstance(part.node, ast.Assert)
    for called in () if is_test else outline.reached_from(part.global_names_read()):
        if called.name:
            changed = called.top_level_names() | called.names_changed_in_place()
            names |= changed - {called.name}
    return names
