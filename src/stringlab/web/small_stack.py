"""Tell recursion that never ends from recursion that is only too deep for a browser.

A call that passes through C, as with `lru_cache`, `sum` or `str`, uses the browser's own small
stack, and to overflow that ends the worker. The next worker watches the same function from here.
"""

import dis
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count, pairwise
from sys import getrecursionlimit, setprofile, setrecursionlimit
from types import CodeType, FrameType
from typing import Any, NamedTuple

from ..core.showing import SCALARS
from ..running.inside.overrun import state_of
from ..running.protocol import FILENAME, NEXT, STEPS_LEFT

_FIRST_STUDIED_DEPTH = 20
_LAST_STUDIED_DEPTH = 80
"""Both count the learner's frames. A browser has room for two or three hundred."""
_FAR_BELOW_ZERO = -10
_SPARE_FRAMES = 30


class TooDeep(BaseException):
    """Stops a call that would overflow the browser's stack."""


class _CallStart(NamedTuple):
    """A function's variables as it began."""

    frame: FrameType
    variables: dict[str, Any]
    state: bytes | None
    """All that they and its globals held, or None if that cannot be seen."""


class DepthWatch:
    """Has Python raise its RecursionError early, in a call that is seen never to end."""

    def __init__(self) -> None:
        self.has_stopped = False
        """Whether it has raised TooDeep."""
        self._is_known_to_overflow = False
        self._starts: list[_CallStart] = []
        self._usual_limit: int | None = None

    def begin_call(self, is_known_to_overflow: bool) -> None:
        """Forget the call before. One that has overflowed is stopped before it does so again."""
        self._is_known_to_overflow = is_known_to_overflow
        self._starts.clear()
        if self._usual_limit:
            setrecursionlimit(self._usual_limit)
        setprofile(self._on_event)
        self._usual_limit = None

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Look at each call of a learner's function, during a `with` block."""
        setprofile(self._on_event)
        try:
            yield
        finally:
            self.begin_call(is_known_to_overflow=False)
            setprofile(None)

    def _on_event(self, called: FrameType, event: str, argument: object) -> None:
        if event != "call" or not _is_learners(called.f_code):
            return
        frames = list(_frames_from(called))
        learners = [frame for frame in frames if _is_learners(frame.f_code)]
        if _FIRST_STUDIED_DEPTH <= len(learners) <= _LAST_STUDIED_DEPTH:
            while self._starts and self._starts[-1].frame not in learners:
                self._starts.pop()
            self._starts.append(_start_of(frames[0]))
        if len(learners) != _LAST_STUDIED_DEPTH:
            return
        if _never_ends(self._starts):
            setprofile(None)  # Or the error would arise in here, and not on the learner's line.
            self._usual_limit = getrecursionlimit()
            _lower_the_limit(len(frames))
        elif self._is_known_to_overflow:
            self.has_stopped = True
            raise TooDeep


def _lower_the_limit(frames: int) -> None:
    """Leave room for only a few more calls. Python 3.11 also counts those of C, which we cannot."""
    for limit in count(frames, _SPARE_FRAMES):
        with suppress(RecursionError):  # It is below the present depth.
            setrecursionlimit(limit)
            break
    setrecursionlimit(limit + _SPARE_FRAMES)


def _frames_from(frame: FrameType | None) -> Iterator[FrameType]:
    while frame:
        yield frame
        frame = frame.f_back


def _start_of(frame: FrameType) -> _CallStart:
    variables = dict(frame.f_locals)
    names = set(frame.f_code.co_names) - {NEXT, STEPS_LEFT}
    shared = [frame.f_globals[name] for name in sorted(names & frame.f_globals.keys())]
    state = None if "input" in names else state_of([*variables.values(), *shared])
    return _CallStart(frame, variables, state)


def _never_ends(starts: list[_CallStart]) -> bool:
    calls_by_code: dict[CodeType, list[_CallStart]] = {}
    for start in starts:
        calls_by_code.setdefault(start.frame.f_code, []).append(start)
    calls = max(calls_by_code.values(), key=len)
    return _comes_round(calls) or _has_missed_zero(calls) or _has_no_way_out(calls[-1])


def _comes_round(calls: list[_CallStart]) -> bool:
    """Tell whether the last call began just as one that is waiting for it did."""
    *earlier, last = calls
    return last.state is not None and any(call.state == last.state for call in earlier)


def _has_missed_zero(calls: list[_CallStart]) -> bool:
    """Tell whether the only number that changes is far below zero, and keeps falling."""
    changing = []
    for name in calls[-1].variables:
        values: list[Any] = [call.variables.get(name) for call in calls]
        if all(type(value) is int for value in values) and len(set(values)) > 1:
            changing.append(values)
    if len(changing) != 1:
        return False
    [values] = changing
    return values[-1] < _FAR_BELOW_ZERO and all(a > b for a, b in pairwise(values))


def _has_no_way_out(call: _CallStart) -> bool:
    """Tell whether a function of plain values decides nothing, and calls only itself."""
    code = call.frame.f_code
    has_branch = any(each.opcode in dis.hasjrel for each in dis.get_instructions(code))
    names = set(code.co_names) - {NEXT, STEPS_LEFT}
    is_plain = all(type(value) in SCALARS for value in call.variables.values())
    return is_plain and not has_branch and names == {code.co_name}


def _is_learners(code: CodeType) -> bool:
    # What a test has imported goes by the file's own name, but still counts its steps.
    return code.co_filename == FILENAME or STEPS_LEFT in code.co_names
