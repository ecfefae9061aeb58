"""Where a call got stuck, and what can be seen of why."""

import ast

from ..._support.text import join_words
from ...running.outcome import CallError
from ..analysis.outline import Outline


def loop_of(mishap: CallError, outline: Outline) -> int | None:
    """The line that the meter blames or, when the clock stopped the call, the likeliest loop."""
    if mishap.line:
        return mishap.line
    for line in mishap.stack:
        around = [
            loop for loop in _whiles(outline) if loop.lineno <= line <= (loop.end_lineno or 0)
        ]
        if around:
            return max(loop.lineno for loop in around)
    return mishap.stack[0] if mishap.stack else None


def hang_hint(mishap: CallError, outline: Outline) -> str:
    loop = next((loop for loop in _whiles(outline) if loop.lineno == mishap.line), None)
    if loop is None:
        return "It was still at work there, and does far too much on this input, or never ends."
    if isinstance(loop.test, ast.Constant):
        return "This loop ends only at a break or a return, and on this input it reaches neither."
    tested = [node.id for node in ast.walk(loop.test) if isinstance(node, ast.Name)]
    # Of `i < len(s)`, i is the news; s is worth a word only if nothing else is.
    same = {name: value for name, value in mishap.unchanged if name in tested}
    assigned = {
        node.id
        for node in ast.walk(loop)
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
    }
    changing = assigned.intersection(tested) - same.keys()
    if changing or not same:
        return "On this input, the loop goes on and on, and its condition is still true."
    names = [name for name in same if name in assigned] or list(same)
    stays = join_words([f"{name} stays {same[name]}" for name in names])
    return f"On this input, {stays} round after round, so the loop's condition stays true."


def _whiles(outline: Outline) -> list[ast.While]:
    return [loop for part in outline.parts for loop in part.all(ast.While)]
