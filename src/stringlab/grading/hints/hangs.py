"""Say where a call ran out of steps, and what can be seen of why."""

import ast
from typing import get_args

from ...core.text import join_words
from ...running.outcome import CallError
from ...source.nodes import Comprehension, assigned_names, holds_line, names_in
from ...source.outline import Outline

_SLOW = "It is too slow: it is on its way to an answer, but does far too much work on this input."


def loop_of(error: CallError, outline: Outline) -> int | None:
    """Return the line to blame for a hang.

    The step meter names one. If the clock stopped the call instead, this is the innermost `while`
    that was running, or else the likeliest line.
    """
    if error.line:
        return error.line
    loops = _while_loops(outline)
    for line in error.stack:
        around = [loop.lineno for loop in loops if holds_line(loop, line)]
        if around:
            return max(around)
    if error.hang_kind == "slow" and error.busiest:
        return busiest_line(error, outline)
    return error.stack[0] if error.stack else None


def hang_hint(error: CallError, outline: Outline) -> str:
    """Say why a call did not finish. Only a loop that was seen to be endless is called so."""
    busiest = where_steps_go(error, outline)
    if error.hang_kind == "slow":
        return f"{_SLOW} {busiest}".strip()
    loop = next((loop for loop in _while_loops(outline) if loop.lineno == error.line), None)
    if loop is None:
        doubt = "It was still at work when it was stopped: it is too slow on this input, or stuck."
        return f"{doubt} {busiest}".strip()
    stays = _what_stays(error, loop)
    if error.hang_kind == "endless" and isinstance(loop.test, ast.Constant):
        return "This loop ends only at a break or a return, and on this input it reaches neither."
    if error.hang_kind == "endless" and stays:
        return f"On this input, {stays} round after round, so the loop's condition stays true."
    if error.hang_kind == "endless":
        return "On this input, the loop goes on and on, and its condition is still true."
    doubt = (
        f"The loop on line {outline.place(loop.lineno)} was still going when it was stopped. "
        "Either it is too slow on this input, or its rounds bring it no nearer to its end."
    )
    if error.busiest != loop.lineno:  # Then few of its rounds were seen.
        return f"{doubt} {busiest}".strip()
    return f"{doubt} In its last rounds, {stays}." if stays else doubt


def where_steps_go(error: CallError, outline: Outline) -> str:
    """Name the loop or the function that was taking most of a call's steps, if one was."""
    line = busiest_line(error, outline)
    if not line:
        return ""
    function = _function_at(line, outline)
    if function and line == function.lineno and not _has_loop(line, outline):
        is_recursive = any(_calls(call, function) for call in ast.walk(function))
        which = ", which calls itself" if is_recursive else ""
        return f"Most of its steps are calls of {function.name}{which}."
    text = f"Most of its steps go to the loop on line {outline.place(line)}"
    callers = [each for each in error.stack if function and not holds_line(function, each)]
    is_running = function and any(holds_line(function, each) for each in error.stack[:1])
    if function and is_running and callers and error.line and not holds_line(function, error.line):
        caller = outline.place(callers[0])
        return f"{text}, in {function.name}, which line {caller} calls again and again."
    if error.line and error.line != line:
        outer = outline.place(error.line)
        return f"{text}, which starts again in the rounds of the loop on line {outer}."
    return f"{text}."


def busiest_line(error: CallError, outline: Outline) -> int | None:
    """Return the line of the loop that took most steps, or else of the def that did."""
    line = error.busiest
    function = _function_at(line, outline) if line else None
    return function.lineno if line and function and not _has_loop(line, outline) else line


def _function_at(line: int, outline: Outline) -> ast.FunctionDef | None:
    """Return the innermost def that holds a line."""
    functions = [each for part in outline.parts for each in part.all(ast.FunctionDef)]
    around = [each for each in functions if holds_line(each, line)]
    return max(around, key=lambda each: each.lineno, default=None)


def _has_loop(line: int, outline: Outline) -> bool:
    """Tell whether a loop starts on a line, or a comprehension covers it."""
    part = outline.part_at(line)
    if not part:
        return False
    if any(holds_line(node, line) for node in part.all(*get_args(Comprehension))):
        return True
    return any(loop.lineno == line for loop in part.all(ast.For, ast.While))


def _what_stays(error: CallError, loop: ast.While) -> str:
    """Say which values in a loop's condition stay the same, or return '' if some change."""
    tested = {name.id for name in names_in(loop.test)}
    unchanged = {name: value for name, value in error.unchanged if name in tested}
    assigned = set(assigned_names(loop))
    changing = (assigned & tested) - unchanged.keys()
    if changing or not unchanged:
        return ""
    # Of `i < len(s)`, i is the news; s is worth a word only if nothing else is.
    names = [name for name in unchanged if name in assigned] or list(unchanged)
    return join_words([f"{name} stays {unchanged[name]}" for name in names])


def _calls(node: ast.AST, function: ast.FunctionDef) -> bool:
    match node:
        case ast.Call(ast.Name(name) | ast.Attribute(ast.Name("self"), name)):
            return name == function.name
    return False


def _while_loops(outline: Outline) -> list[ast.While]:
    return [loop for part in outline.parts for loop in part.all(ast.While)]
