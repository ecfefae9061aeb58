"""Say where a call got stuck, and what can be seen of why."""

import ast

from ..._support.text import join_words
from ...running.outcome import CallError
from ..analysis.outline import Outline


def loop_of(error: CallError, outline: Outline) -> int | None:
    """Return the line that the meter blames or, if the clock stopped the call, the likeliest."""
    if error.line:
        return error.line
    loops = _while_loops(outline)
    for line in error.stack:
        around = [loop.lineno for loop in loops if loop.lineno <= line <= (loop.end_lineno or 0)]
        if around:
            return max(around)
    return error.stack[0] if error.stack else None


def hang_hint(error: CallError, outline: Outline) -> str:
    """Say why the loop on the error's line may never end."""
    if error.prospect == "slow":
        return "It is on its way to an answer, but does far too much work on this input."
    loop = next((loop for loop in _while_loops(outline) if loop.lineno == error.line), None)
    if loop is None:
        return "It was still at work there, and does far too much on this input, or never ends."
    if isinstance(loop.test, ast.Constant):
        return "This loop ends only at a break or a return, and on this input it reaches neither."
    tested = {node.id for node in ast.walk(loop.test) if isinstance(node, ast.Name)}
    unchanged = {name: value for name, value in error.unchanged if name in tested}
    assigned = {
        node.id
        for node in ast.walk(loop)
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
    }
    changing = (assigned & tested) - unchanged.keys()
    if changing or not unchanged:
        return "On this input, the loop goes on and on, and its condition is still true."
    # Of `i < len(s)`, i is the news; s is worth a word only if nothing else is.
    names = [name for name in unchanged if name in assigned] or list(unchanged)
    stays = join_words([f"{name} stays {unchanged[name]}" for name in names])
    return f"On this input, {stays} round after round, so the loop's condition stays true."


def _while_loops(outline: Outline) -> list[ast.While]:
    return [loop for part in outline.parts for loop in part.all(ast.While)]
