"""Look in on a long call now and then, to see whether its loops are getting nearer to their ends.

A loop whose rounds are long makes no progress that a short watch at the limit could see.
"""

from collections.abc import Sequence
from itertools import pairwise
from types import CodeType, FrameType

from ..protocol import OpenLoop
from .lines import line_of

_PLAIN = {int, float, str, list, tuple, set, dict}
_FEWEST_LOOKS = 3


class Headway:
    """How far each running loop was from each of its ways out, at every look."""

    def __init__(self, open_loops: Sequence[OpenLoop]) -> None:
        self._open_loops = open_loops
        self._gaps: dict[tuple[int, int, int], list[float]] = {}
        """By the loop's line, the id of its frame and the index of the way out."""

    def look(self, frame: FrameType | None) -> None:
        """Measure the loops round this frame and its callers. Those that have ended are dropped."""
        gaps = {}
        while frame:
            line = line_of(frame) or 0
            for loop in self._open_loops:
                if loop.line <= line <= loop.last_line:
                    for index, sides in enumerate(loop.ways_out):
                        key = loop.line, id(frame), index
                        if (gap := _gap(sides, frame)) is not None:
                            gaps[key] = [*self._gaps.get(key, []), gap]
            frame = frame.f_back
        self._gaps = gaps

    def nearing_their_ends(self) -> set[int]:
        """Return the lines of the loops that were nearer to a way out at every look."""
        lines = set()
        for (line, _, _), gaps in self._gaps.items():
            if len(gaps) >= _FEWEST_LOOKS and all(new < old for old, new in pairwise(gaps)):
                lines.add(line)
        return lines


def _gap(sides: CodeType, frame: FrameType) -> float | None:
    """Work out how far apart two sides of a test are, if that runs none of the learner's code."""
    visible = {**frame.f_globals, **frame.f_locals}
    values = {name: visible[name] for name in sides.co_names if name in visible}
    if not _PLAIN.issuperset(map(type, values.values())):
        return None
    try:
        left, right = eval(sides, values)
        gap = abs(left - right)
    except Exception:  # They are not numbers, or are not set yet.
        return None
    return gap if type(gap) in (int, float) else None
