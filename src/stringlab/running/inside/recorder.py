"""Follow a case with `sys.settrace`, and note each statement of the learner's with its effects."""

import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from io import StringIO, TextIOWrapper
from opcode import opname
from sys import exc_info, modules, settrace
from types import CodeType, FrameType, FunctionType
from typing import Any, Literal

from ...core.showing import Snapshotter, TooMuchWorkError
from ..outcome import Event, EventKind
from ..protocol import PROGRAM, Span
from .lines import OFFSETS, line_of
from .meter import CHUNK, OutOfSteps
from .surroundings import KEPT_PRINT_BYTES
from .tracer import TraceFunction
from .variables import (
    Changes,
    Watch,
    caption,
    class_attributes,
    error_caption,
    is_variable,
    names_in,
)

# See what the learner's code prints and reads, wherever a case or a test has sent the streams.


class Console:
    """Tells what has been printed and typed since it was last asked."""

    def __init__(self, take_printed: Callable[[], str]) -> None:
        self.printed = ""
        """The start of all that reached the real output."""
        self._take_printed = take_printed
        self._output = _Bookmark()
        self._input = _Bookmark()

    def take_printed(self) -> str:
        """Return what was printed, even if a test has put a StringIO in the place of the output."""
        text = self._take_printed()
        self.printed += text[: max(KEPT_PRINT_BYTES - len(self.printed), 0)]
        return text + self._output.passed(sys.stdout)

    def take_typed(self) -> list[str]:
        """Return the lines that were read, by `input` or from `sys.stdin`."""
        text = self._input.passed(sys.stdin)
        return text.removesuffix("\n").split("\n") if text else []


class _Bookmark:
    """A place in a stream that can be read back, such as one that a test runner has set."""

    def __init__(self) -> None:
        self._stream: object = None
        self._place: int | None = None

    def passed(self, stream: Any) -> str:
        """Return the text that a stream has moved over since this was last called with it."""
        before = self._place if stream is self._stream else None
        self._stream, self._place = stream, _place_in(stream)
        if before is None or self._place is None or self._place <= before:
            return ""
        end = min(self._place, before + KEPT_PRINT_BYTES)
        if issubclass(type(stream), StringIO):
            return StringIO.getvalue(stream)[before:end]
        buffer = stream.buffer
        resting_place = buffer.tell()
        buffer.seek(before)
        data = buffer.read(end - before)
        buffer.seek(resting_place)
        return str(data, "utf-8", "replace")


def _place_in(stream: Any) -> int | None:
    try:
        if issubclass(type(stream), StringIO):
            return StringIO.tell(stream)
        if issubclass(type(stream), TextIOWrapper) and stream.buffer.readable():
            return TextIOWrapper.tell(stream)
    except (OSError, ValueError):  # It is closed, or a `for` is reading it.
        pass
    return None


# Tell how a frame is left. Python's own trace says "return" for a yield and for an error too.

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


# What the recorder remembers of one call, and the variables that the call can see.

TOP_LEVEL = "<module>"


class RunningCall:
    """One call that has not ended yet. It holds no frame, so a generator can die as it would."""

    def __init__(self, frame: FrameType, snapshotter: Snapshotter) -> None:
        code = frame.f_code
        self.is_program = code.co_name == TOP_LEVEL
        self.function = PROGRAM if self.is_program else code.co_name.strip("<>")
        self.own = Watch(snapshotter)
        own_names = {*code.co_varnames, *code.co_cellvars, *code.co_freevars}
        self._names = [name for name in names_in(code) if self.is_program or name not in own_names]
        self.arguments: dict[str, object] = {}
        self.given = Watch(snapshotter)
        """The arguments as they came, even if their names are later given to other values."""
        self.current: int | None = None
        """The index of the event that takes the effects of what is now running."""
        self.span: Span | None = None
        self.lines_run: set[int] = set()
        self.error: str | None = None
        """The error that is on its way out, or that is being handled."""
        self.error_id = 0
        self.is_raising = False
        self.raised_at: int | None = None

    def own_variables(self, frame: FrameType) -> dict[str, object]:
        """Return the call's local variables, and those that it uses of a function round it."""
        if self.is_program:
            return {}
        code, values = frame.f_code, frame.f_locals
        variables = {}
        for name in (*code.co_varnames, *code.co_cellvars):
            if name in values and not _is_def_of(name, values[name]):
                variables[name] = values[name]
        return variables | variables_named(code.co_freevars, values)

    def shared_changes(self, frame: FrameType, shared: Watch) -> Changes:
        """Look at the globals and class attributes that the call's code names."""
        namespace = frame.f_globals
        variables = variables_named(self._names, namespace)
        for owner, attribute, value in class_attributes(namespace):
            name = f"{owner.__name__}.{attribute}"
            if attribute in self._names:
                variables[name] = value
                # A number or a string here is often just a default, and is news only if it changes.
                if not shared.knows(name) and type(value) in (int, float, str, bool):
                    shared.changes({name: value})
        return shared.changes(variables)


def _is_def_of(name: str, value: object) -> bool:
    return type(value) is FunctionType and value.__name__ == name


def variables_named(names: Iterable[str], namespace: Mapping[str, Any]) -> dict[str, object]:
    """Return those of these names that hold data in a namespace, with their values."""
    present = [name for name in names if name in namespace]
    return {name: namespace[name] for name in present if is_variable(name, namespace[name])}


_IS_FUNCTION, _HAS_STAR_ARGS, _HAS_KEYWORD_ARGS = 1, 4, 8
"""Flags of a code object, without the slow import of `inspect`."""
_DEEPEST_CALL = 100
# In the snapshotter's units of work.
_WORK_ALLOWED_AN_EVENT = 5000
_WORK_OF_AN_EVENT = 400
_WORK_OF_SKIPPING = 30
_WORK_OF_A_CHUNK = 10 * CHUNK
_WORK_BETWEEN_SIGNS_OF_LIFE = 500_000


class Recorder:
    """Records one case. Once it has `most_events`, it notes only lines that a call has not yet run.

    The rest become gaps, which keep their effects. So a long run still shows how it ends.
    """

    def __init__(
        self,
        spans: Iterable[Span],
        script: Sequence[str],
        console: Console,
        most_events: int,
        on_progress: Callable[[int], None],
    ) -> None:
        """`script` has the statements of the case, if it is a script."""
        self.events: list[Event] = []
        self._spans = {line: span for span in spans for line in range(span.first, span.last + 1)}
        self._script = iter(script)
        self._console = console
        self._most_events = most_events
        self._most_work = most_events * _WORK_ALLOWED_AN_EVENT
        self._on_progress = on_progress
        self._signs_of_life = 0
        self._snapshotter = Snapshotter(self._most_work)
        self._shared = Watch(self._snapshotter)
        self._calls: list[RunningCall] = []
        self._has_stopped = False
        self._case: int | None = None
        """The index of the event for the statement of a script or a doctest that is running."""
        self._case_variables = Watch(self._snapshotter)
        self._case_names: dict[str, None] = {}

    @property
    def is_whole(self) -> bool:
        """Whether the events go on to the end of the case."""
        return not (self._has_stopped or self._calls)

    def on_call(self, frame: FrameType, event: str, arg: object) -> TraceFunction | None:
        """Begin to follow a frame, if it is the learner's. This is the one for settrace."""
        code = frame.f_code
        try:
            if OFFSETS[code.co_filename] is not None:
                return self._enter(frame)
            is_case = code.co_filename.startswith(("<script>", "<doctest "))
            if is_case and code.co_name == TOP_LEVEL:
                return self._enter_case(frame)
            if code.co_name == "_input":  # Ours, which takes the place of Python's.
                self._note_prompt(frame.f_locals.get("prompt"))
            # Even code that is not followed runs slowly while a trace function is set.
            if self._calls:
                is_meter = code.co_name == "_next_chunk"
                self._charge(_WORK_OF_A_CHUNK if is_meter else _WORK_OF_SKIPPING)
        except Exception:  # It would otherwise be raised in the learner's code.
            self._stop()
        return None

    def _follower(self, follow: Callable[[FrameType, str, Any], None]) -> TraceFunction:
        """Make a frame's trace function. If it cannot go on, the learner's code still does."""

        def on_event(frame: FrameType, event: str, arg: Any) -> TraceFunction:
            try:
                follow(frame, event, arg)
            except Exception:  # Too much work, or no room left: this must never reach their code.
                self._stop()
            return frame.f_trace  # type: ignore[return-value]

        return on_event

    def _enter(self, frame: FrameType) -> TraceFunction | None:
        code = frame.f_code
        # A generator that has run before still has the trace function that it was given then.
        earlier, frame.f_trace = frame.f_trace, None
        # A comprehension, a lambda or a class's body is a part of its line, as it is to the reader.
        is_def = code.co_flags & _IS_FUNCTION and not code.co_name.startswith("<")
        is_outermost = not self._calls and code.co_name in (TOP_LEVEL, "<lambda>")
        if not (is_def or is_outermost):
            self._charge(_WORK_OF_SKIPPING)
            return None
        if self._calls and (self._is_full() or len(self._calls) >= _DEEPEST_CALL):
            self._skip_call(frame)
            return None
        self._collect_console()
        is_known = getattr(earlier, "recorder", None) is self
        call: RunningCall = (
            vars(earlier)["call"] if is_known else RunningCall(frame, self._snapshotter)
        )
        self._calls.append(call)
        if earlier:
            call.current = self._add(
                "resume", call.span.first if call.span else line_of(frame) or 0
            )
            call.raised_at = None
        else:
            self._note_call(call, frame)
        follower = self._follower(self._follow)
        vars(follower).update(recorder=self, call=call)
        return follower

    def _note_call(self, call: RunningCall, frame: FrameType) -> None:
        """Add the event for a call, with its arguments and the shared values that it finds."""
        code = frame.f_code
        own = call.own_variables(frame)
        count = code.co_argcount + code.co_kwonlyargcount
        count += (code.co_flags & (_HAS_STAR_ARGS | _HAS_KEYWORD_ARGS)).bit_count()
        found = call.own.changes(own).values
        arguments = {name: found.pop(name) for name in code.co_varnames[:count] if name in found}
        found |= call.shared_changes(frame, self._shared).values
        self._add("call", _first_line(code), values=arguments, shared=found)
        if len(self._calls) == 1 and not is_generator(frame):
            call.arguments = {name: own[name] for name in arguments if name != "self"}
            call.given.changes(call.arguments)

    def _skip_call(self, frame: FrameType) -> None:
        self._charge(_WORK_OF_SKIPPING)
        if self.events[-1].kind != "gap":
            line, function = _first_line(frame.f_code), frame.f_code.co_name
            self.events.append(Event("gap", len(self._calls), line, function))

    def _follow(self, frame: FrameType, event: str, arg: Any) -> None:
        call = self._calls[-1]
        if event == "line":
            self._start_line(call, frame)
        elif event == "return":
            self._leave(call, frame, arg)
        elif type(arg[1]) is OutOfSteps:  # What follows is only our own stopping of the call.
            self._finish_line(call, frame)
            self._stop()
        elif not only_ends_a_loop(frame, arg[1]):
            call.error, call.error_id = error_caption(arg[1], self._snapshotter), id(arg[1])
            call.raised_at, call.is_raising = frame.f_lasti, True
            self._update(call.current, raised=call.error)

    def _start_line(self, call: RunningCall, frame: FrameType) -> None:
        line = line_of(frame) or 0
        span = self._spans.get(line) or Span(line, line, line, "")
        is_new_round = span.kind == "loop" and span.end == span.last and line == span.first
        if span == call.span and not is_new_round:  # It is the same statement, further on.
            self._charge(_WORK_OF_SKIPPING)
            return
        is_skipped = self._is_full() and span.first in call.lines_run
        if is_skipped and call.current is not None and self.events[call.current].kind == "gap":
            self._charge(_WORK_OF_SKIPPING)
            call.span = span
            return
        # Python reports a line before it runs, so its effects are known only at the next event.
        self._finish_line(call, frame)
        self._note_catch(call, following=span)
        call.span = span
        call.lines_run.add(span.first)
        call.current = self._add("gap" if is_skipped else "line", span.first)
        self._note_handled_error(call)

    def _note_catch(self, call: RunningCall, following: Span | None) -> None:
        """Mark an `except` or a `with` that took an error, as the statement after it shows."""
        span = call.span
        if not (span and call.current is not None and not self.events[call.current].raised):
            return
        if span.kind == "except" and span.end > span.last:
            has_caught = following is not None and span.last < following.first <= span.end
        elif span.kind == "except" or (span.kind == "with" and call.is_raising):
            is_passed_on = following is not None and following.kind in ("except", "with")
            has_caught = not is_passed_on and id(exc_info()[1]) != call.error_id
        else:
            return
        if has_caught:
            call.is_raising = False
            self._update(call.current, caught=call.error)

    def _note_handled_error(self, call: RunningCall) -> None:
        """Keep up with the error in hand, since Python raises it again without a word."""
        handled = exc_info()[1]
        is_on_its_way = call.span is not None and call.span.kind in ("except", "with")
        if handled is not None and id(handled) != call.error_id and not is_on_its_way:
            call.error, call.error_id = error_caption(handled, self._snapshotter), id(handled)

    def _leave(self, call: RunningCall, frame: FrameType, result: object) -> None:
        kind = way_out(frame, call.raised_at)
        self._finish_line(call, frame)
        if kind != "raise":
            self._note_catch(call, following=None)
        line = call.span.first if call.span else line_of(frame) or 0
        is_dropped = kind == "raise" and call.error == "GeneratorExit"
        if is_dropped and self.events[-1].kind == "resume":
            self.events.pop()  # Nobody wants more from this generator, and nothing has run.
        elif is_dropped or (kind == "return" and is_generator(frame) and result is None):
            self._add("end", line)
        elif kind == "raise":
            self._add("raise", line, raised=call.error)
        elif call.is_program:
            self._add("end", line)
        else:
            values, details = call.given.changes(call.arguments)
            shown = caption(self._snapshotter.take(result))
            self._add(kind, line, result=shown, values=values, details=details)
        call.arguments = {}
        self._calls.pop()

    def _finish_line(self, call: RunningCall, frame: FrameType) -> None:
        """Give the statement that has just run the changes that it made."""
        own = call.own.changes(call.own_variables(frame))
        shared = call.shared_changes(frame, self._shared)
        values, details = own.values | shared.values, own.details | shared.details
        self._update(call.current, values=values, details=details, shared=shared.values)
        self._collect_console()

    def _enter_case(self, frame: FrameType) -> TraceFunction:
        """Begin a statement of a script or of a doctest."""
        self._collect_console()
        filename = frame.f_code.co_filename
        if filename == "<script>":
            text = next(self._script, "")
        else:
            text = "".join(modules["linecache"].getlines(filename)).rstrip("\n")
        self._case_names |= names_in(frame.f_code)
        self._case_variables.changes(variables_named(self._case_names, frame.f_globals))
        self._case = len(self.events)
        self.events.append(Event("case", 0, 0, "", code=text))
        return self._follower(self._follow_case)

    def _follow_case(self, frame: FrameType, event: str, arg: Any) -> None:
        self._charge(_WORK_OF_SKIPPING)
        if event == "exception" and type(arg[1]) is OutOfSteps:
            self._stop()
        elif event == "exception" and not only_ends_a_loop(frame, arg[1]):
            self._update(self._case, raised=error_caption(arg[1], self._snapshotter))
        elif event == "return":
            variables = variables_named(self._case_names, frame.f_globals)
            values, details = self._case_variables.changes(variables)
            result = None if arg is None else caption(self._snapshotter.take(arg))
            self._update(self._case, values=values, details=details, result=result)
            self._collect_console()
            self._case = None

    def _collect_console(self) -> None:
        """Give what was printed and typed to the statement that is running, if any is."""
        printed, typed = self._console.take_printed(), self._console.take_typed()
        index = self._running()
        if index is not None and (printed or typed):
            event = self.events[index]
            self._update(index, printed=event.printed + printed, typed=(*event.typed, *typed))
            self._charge(len(printed) * 10)

    def _note_prompt(self, prompt: object) -> None:
        self._charge(_WORK_OF_AN_EVENT)
        if (index := self._running()) is not None:
            text = prompt if type(prompt) is str else ""
            self._update(index, prompts=(*self.events[index].prompts, text))

    def _running(self) -> int | None:
        """Return the index of the event that takes the effects of what is now running."""
        return self._calls[-1].current if self._calls else self._case

    def _add(self, kind: EventKind, line: int, **fields: Any) -> int:
        """Add an event of the innermost call, and return its index."""
        self._charge(_WORK_OF_AN_EVENT)
        function = self._calls[-1].function
        self.events.append(Event(kind, len(self._calls) - 1, line, function, **fields))
        return len(self.events) - 1

    def _update(self, index: int | None, **fields: Any) -> None:
        if index is not None:
            self.events[index] = self.events[index]._replace(**fields)

    def _is_full(self) -> bool:
        return len(self.events) >= self._most_events or 2 * self._snapshotter.work > self._most_work

    def _charge(self, work: int) -> None:
        self._snapshotter.charge(work)
        if len(self.events) > 2 * self._most_events:
            raise TooMuchWorkError
        # The time that recording takes is ours, and must not count against the learner's call.
        if self._snapshotter.work // _WORK_BETWEEN_SIGNS_OF_LIFE > self._signs_of_life:
            self._signs_of_life = self._snapshotter.work // _WORK_BETWEEN_SIGNS_OF_LIFE
            self._on_progress(self._signs_of_life)

    def _stop(self) -> None:
        self._has_stopped = True
        settrace(None)


def _first_line(code: CodeType) -> int:
    return (OFFSETS[code.co_filename] or 0) + code.co_firstlineno
