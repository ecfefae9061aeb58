"""Tell the learner's code from any other, and find its lines in the listing of their files."""

from os.path import abspath, basename
from types import FrameType, TracebackType

from ...core.showing import OWN_MODULES
from ..protocol import FILENAME


class _Offsets(dict[str, int | None]):
    """By a code object's file name, the listing's lines before that file; None if not theirs."""

    def __missing__(self, filename: str) -> int | None:
        # A test may run a file by a relative path, or import it by way of "..".
        try:
            offset = self[filename] = self.get(abspath(filename))
        except OSError:  # The working folder has been removed.
            return None
        return offset


OFFSETS = _Offsets({FILENAME: 0})


def set_learners_files(offsets: dict[str, int]) -> None:
    """Say which files are the learner's, by their absolute paths."""
    OFFSETS.clear()
    OFFSETS.update(offsets | {FILENAME: 0})
    OWN_MODULES.clear()
    OWN_MODULES.update(basename(path).removesuffix(".py") for path in offsets)


def line_of(frame: FrameType) -> int | None:
    """Return the listing's line that a frame is running, or None if it is not the learner's."""
    offset = OFFSETS[frame.f_code.co_filename]
    return None if offset is None else offset + (frame.f_lineno or frame.f_code.co_firstlineno)


def lines_in(error: BaseException) -> list[int]:
    """List the learner's lines that an exception has passed through, innermost first."""
    lines = []
    entry: TracebackType | None = error.__traceback__
    while entry:
        if (offset := OFFSETS[entry.tb_frame.f_code.co_filename]) is not None:
            lines.append(offset + (entry.tb_lineno or 0))
        entry = entry.tb_next
    if isinstance(error, SyntaxError) and type(error.filename) is str:
        offset = OFFSETS[error.filename]
        lines += [] if offset is None else [offset + (error.lineno or 1)]
    return lines[::-1]
