"""Watch a call a little past its limit, to see which loop is to blame and whether it can end."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import pairwise
from types import CodeType, FrameType, ModuleType
from typing import Any

from ...core.showing import SCALARS, shown
from ...core.values import length
from ..outcome import CallError, HangKind
from ..protocol import OpenLoop
from .lines import line_of

MOST_STACK_LINES = 20
_MOST_STUDIED_ROUNDS = 4096
_FEWEST_UNEVEN_ROUNDS = 10
_LONGEST_STUDIED_VALUE = 10_000
_LARGEST_STATE = 100_000
_HUGE_TEXT = 1_000_000
_STEPS_WITH_A_HUGE_TEXT = 12
_STATELESS_MODULES = ("math", "string")


class Overrun:
    """A call that has passed its limit. The outermost loop that is still turning is to blame."""

    def __init__(
        self,
        frame: FrameType | None,
        watched_steps: int,
        open_loops: Sequence[OpenLoop],
        is_asleep: bool = False,
        nearing_their_ends: Collection[int] = (),
    ) -> None:
        """`nearing_their_ends` has the lines of the loops that have been seen to make progress."""
        self._nearing_their_ends = nearing_their_ends
        self._steps_by_line: Counter[int] = Counter()
        self._steps_to_watch = watched_steps
        self._is_asleep = is_asleep
        self._open_loops = {loop.line: loop for loop in open_loops}
        self._stack: list[int] = []
        """The learner's lines that were running when the limit was passed, innermost first."""
        self._heights: dict[FrameType, int] = {}
        # A loop is known by minus its frame's height and by its line, so the outermost sorts first.
        self._loops: dict[tuple[int, int], _WatchedLoop] = {}
        while frame:
            if (line := line_of(frame)) is not None:
                self._heights[frame] = len(self._stack)
                self._stack.append(line)
            frame = frame.f_back

    def watch(self, frame: FrameType) -> bool:
        """Note one step, and return whether to go on watching."""
        self._steps_to_watch -= 1
        if self._steps_to_watch < 0:
            return False
        line = line_of(frame) or 0
        self._steps_by_line[line] += 1
        if frame in self._heights:
            key = (-self._heights[frame], line)
            if key not in self._loops:
                self._loops[key] = _WatchedLoop(self._open_loops.get(line))
            self._loops[key].note_round(frame)
            if self._loops[key].has_huge_text_growing:
                self._steps_to_watch = min(self._steps_to_watch, _STEPS_WITH_A_HUGE_TEXT)
        return True

    def as_error(self) -> CallError:
        """Sum up what was seen."""
        stack = tuple(dict.fromkeys(self._stack))[:MOST_STACK_LINES]
        error = CallError("stuck", stack=stack, busiest=self._busiest_line())
        turning = [key for key, loop in self._loops.items() if loop.rounds > 1]
        if not turning:
            hang_kind = self._hang_kind_from_stack("unknown" if self._is_asleep else "slow")
            return error._replace(hang_kind=hang_kind)
        _, line = min(turning)
        loop = self._loops[min(turning)]
        unchanged = tuple((name, shown(value, 40)) for name, value in loop.unchanged.items())
        hang_kind = loop.hang_kind() or self._hang_kind_from_stack("slow")
        if hang_kind == "unknown" and line in self._nearing_their_ends:
            hang_kind = "slow"
        return error._replace(line=line, unchanged=unchanged, hang_kind=hang_kind)

    def _busiest_line(self) -> int | None:
        for line, steps in self._steps_by_line.most_common(1):
            if 2 * steps >= self._steps_by_line.total():
                return line
        return None

    def _hang_kind_from_stack(self, otherwise: HangKind) -> HangKind:
        """Look for an open loop round the running lines, whose rounds were too long to be seen."""
        around = [
            loop
            for loop in self._open_loops.values()
            if any(loop.line <= line <= loop.last_line for line in set(self._stack))
        ]
        if any(loop.deciding == [] for loop in around):  # `while True`, with no way out.
            return "endless"
        is_in_doubt = any(loop.line not in self._nearing_their_ends for loop in around)
        return "unknown" if is_in_doubt else otherwise


class _WatchedLoop:
    """What the rounds of one loop have shown."""

    def __init__(self, open_loop: OpenLoop | None) -> None:
        self.rounds = 0
        self.unchanged: dict[str, object] = {}
        """The small variables that were the same in every round."""
        self.has_huge_text_growing = False
        """If so, it must now be copied in every round, as looking at it makes it shared."""
        self._longest_text = 0
        self._open_loop = open_loop
        self._remembered: bytes | None = None
        self._can_see_values = True
        self._has_repeated = False
        self._sides: list[Any] = []

    def note_round(self, frame: FrameType) -> None:
        """Look at the variables as a round begins."""
        self.rounds += 1
        variables = _small_variables(frame)
        longest = max((len(text) for text in variables.values() if type(text) is str), default=0)
        self.has_huge_text_growing = longest > self._longest_text > _HUGE_TEXT
        self._longest_text = longest
        if self.rounds > 1:
            before = self.unchanged.items()
            variables = {name: value for name, value in before if variables.get(name) == value}
        self.unchanged = variables
        if self._open_loop and self.rounds <= _MOST_STUDIED_ROUNDS and not self._has_repeated:
            try:
                self._look_for_repeat(frame, self._open_loop)
                if self._open_loop.sides:
                    self._sides.append(eval(self._open_loop.sides, frame.f_globals, frame.f_locals))
            except Exception:  # The loop itself is about to meet this error.
                self._sides.clear()

    def hang_kind(self) -> HangKind | None:
        """Say whether an open loop can end, or return None if the loop is not open."""
        if not self._open_loop:
            return None
        if self._has_repeated:
            return "endless"
        if len(self._sides) < 2 or not all(_is_number(n) for pair in self._sides for n in pair):
            return "unknown"
        gaps = [abs(left - right) for left, right in self._sides]
        lefts, rights = zip(*self._sides, strict=True)
        has_fixed_bound = len(set(lefts)) == 1 or len(set(rights)) == 1
        # A few rounds that move away prove nothing, unless they do so in even strides.
        strides = {later - earlier for earlier, later in pairwise(gaps)}
        is_steady = len(gaps) >= _FEWEST_UNEVEN_ROUNDS or (len(gaps) > 2 and len(strides) == 1)
        is_leaving = gaps[0] < gaps[-1] and gaps == sorted(gaps)
        if has_fixed_bound and is_leaving and is_steady and not self._open_loop.can_turn_back:
            return "endless"  # As in `while n != 0: n -= 2`, once it has stepped over 0.
        return "slow" if gaps[-1] < gaps[0] else "unknown"

    def _look_for_repeat(self, frame: FrameType, loop: OpenLoop) -> None:
        """See whether the deciding variables come round to values that they have had before."""
        if loop.deciding is None or not self._can_see_values:
            return
        own, shared = frame.f_locals, frame.f_globals
        names = (name for name in loop.deciding if name in own or name in shared)
        state = state_of(own[name] if name in own else shared[name] for name in names)
        self._can_see_values = state is not None
        self._has_repeated = self._can_see_values and state == self._remembered
        # Remembering at rounds 1, 2, 4 and so on finds a cycle of any length (Brent's method).
        if self.rounds.bit_count() == 1:
            self._remembered = state


def state_of(values: Iterable[Any]) -> bytes | None:
    """Return bytes that are equal just when some values are, with all that their attributes hold.

    Functions are passed over. Returns None if anything could change without that showing.
    """
    import pickle  # Few runs get this far.

    data, calls_helper = [], False
    for value in values:
        if type(value) in (list, dict, set) and len(value) > _LONGEST_STUDIED_VALUE:
            return None
        if callable(value):
            calls_helper = True
        elif not (isinstance(value, ModuleType) and value.__name__ in _STATELESS_MODULES):
            data.append(value)
    if calls_helper and not data:  # With no variable to go on, it must look at something else.
        return None
    try:
        state = pickle.dumps(data)
    except Exception:  # It holds a generator, say, or an open file.
        return None
    return state if len(state) <= _LARGEST_STATE else None


def _is_number(value: object) -> bool:
    return type(value) in (int, float)


def _small_variables(frame: FrameType) -> dict[str, object]:
    """Take a snapshot of the variables that are cheap to compare and short enough to show."""
    variables: dict[str, object] = {}
    for name, value in frame.f_locals.items():
        if type(value) in SCALARS:
            variables[name] = value
        elif _is_short_flat_list(value):
            variables[name] = value[:]
    return variables


def _is_short_flat_list(value: object) -> bool:
    if type(value) is not list or len(value) > 12:
        return False
    return set(map(type, value)) <= SCALARS and length(value) < 99


# Look in on a long call now and then, to see whether its loops are getting nearer to their ends.
#
# A loop whose rounds are long makes no progress that a short watch at the limit could see.

_PLAIN = {int, float, str, list, tuple, set, dict}
_FEWEST_LOOKS = 3


class LoopProgress:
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
