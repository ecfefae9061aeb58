"""Tell how a frame is left. Python's own trace says "return" for a yield and for an error too."""

from opcode import opname
from types import FrameType
from typing import Literal

_IS_GENERATOR = 0x20 | 0x80 | 0x200
"""The flags of a generator, a coroutine and an async generator, without importing `inspect`."""
_RETURNING = "RETURN_VALUE", "RETURN_CONST"
_YIELDING = "YIELD_VALUE", "RESUME"  # Since 3.13, the frame has already moved on to the second.
_ITERATING = "FOR_ITER", "END_FOR", "SEND", "END_SEND", "YIELD_FROM"


def is_generator(frame: FrameType) -> bool:
    """Tell whether a frame is that of a generator function, or of another that can pause."""
    return bool(frame.f_code.co_flags & _IS_GENERATOR)


def way_out(frame: FrameType, raised_at: int | None) -> Literal["return", "yield", "raise"]:
    """Say how a frame is being left. `raised_at` is the instruction of its last error, if any."""
    if _instruction(frame) in _RETURNING:
        return "return"
    # Python 3.10 steps back from a `yield from`, so as to run it again.
    is_at_yield = _instruction(frame) in _YIELDING or _instruction(frame, 1) == "YIELD_FROM"
    is_thrown_into = raised_at == frame.f_lasti
    return "yield" if is_generator(frame) and is_at_yield and not is_thrown_into else "raise"


def only_ends_a_loop(frame: FrameType, error: BaseException) -> bool:
    """Tell whether an error is the StopIteration by which a loop learns that it is over."""
    return issubclass(type(error), StopIteration) and _instruction(frame) in _ITERATING


def _instruction(frame: FrameType, ahead: int = 0) -> str:
    start = frame.f_lasti + 2 * ahead
    return "".join(opname[code] for code in frame.f_code.co_code[start : start + 1])
