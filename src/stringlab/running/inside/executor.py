"""Load a learner's file and call its functions. This knows nothing of processes or pipes."""

from __future__ import annotations

import builtins
from itertools import compress
from marshal import loads
from sys import modules, setrecursionlimit, settrace

from ..._support.plain import NotPlainError, TooLargeError, quoted, shown, to_json
from .meter import CHUNK, Meter
from .pace import Pace
from .protocol import (
    CALL,
    COMPRESS,
    COVER,
    ERROR,
    FILENAME,
    FUEL,
    LOAD,
    MODULE,
    NEXT,
    ODD_VALUE,
    SCREEN,
    SKIPPED,
    STUCK,
    TOO_LONG,
    TRACE,
)
from .surroundings import KEPT_PRINT_BYTES, Surroundings
from .tracer import LineCounter, Tracer, line_collector

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import CodeType
    from typing import Any

    Args = tuple[Any, ...]
    Reply = tuple[list[str], str, object]
    """Each result as JSON, what was printed, and details."""

_MOST_COSTLY_MISHAPS = 50
_NOTICEABLE_STEPS = 2 * CHUNK


class Executor:
    def __init__(self, progress: Any, recursion_limit: int = 5000) -> None:
        """`progress[0]` is kept at the index of the running statement or call."""
        self.meter = Meter()
        self.surroundings = Surroundings(self.meter)
        self._progress, self._recursion_limit = progress, recursion_limit
        self._namespace: dict[str, Any] = {}
        self._stamina = 0
        """How many more costly mishaps the running request can bear."""
        self._handlers: dict[int, Callable[..., Reply]] = {
            LOAD: self._load,
            CALL: self._call,
            TRACE: self._trace,
            COVER: self._cover,
            SCREEN: self._screen,
        }

    def serve(self, request: bytes) -> str:
        kind, *arguments = loads(request)
        self._progress[0], self._stamina, before = 0, _MOST_COSTLY_MISHAPS, self.meter.spent
        self.surroundings.printed()
        results, printed, details = self._handlers[kind](*arguments)
        steps, printed = self.meter.spent - before, printed[:KEPT_PRINT_BYTES]
        return f"[[{','.join(results)}],{steps},{quoted(printed)},{to_json(details)}]"

    def _load(
        self, statements: list[CodeType], steps: int, stood_in: list[str], graded_names: list[str]
    ) -> Reply:
        """Run the top level, up to a statement that does not finish. Details: the functions."""
        self.surroundings.reset(stood_in, graded_names)
        # A recursive answer may break the rules, but can still be right on the longest input.
        setrecursionlimit(self._recursion_limit)
        module = modules[MODULE] = type(builtins)(MODULE)
        namespace = self._namespace = vars(module)
        namespace |= {"__file__": FILENAME, "__builtins__": builtins}
        namespace |= {FUEL: self.meter.new_fuel(), NEXT: next, COMPRESS: compress}
        results = []
        for index, statement in enumerate(statements):
            self._progress[0] = index
            result = self._attempt(exec, (statement, namespace), steps, room=10)
            is_ours = self.surroundings.has_unknown_names and f'[{ERROR},"NameError"' in result
            results.append("null" if is_ours else result)
            if self._stamina <= 0:
                break
            self._stamina = _MOST_COSTLY_MISHAPS
        return (
            results,
            "",
            [n for n, value in namespace.items() if callable(value) and type(n) is str],
        )

    def _call(
        self,
        name: str,
        packed_calls: bytes,
        sizes: list[int],
        needed: set[int],
        steps: int,
        budget: int,
        room: int,
    ) -> Reply:
        """Make the calls in order, but for those that a slow function is spared."""
        function, meter, progress = self._namespace.get(name), self.meter, self._progress
        pace, is_slow, start = Pace(sizes, steps, budget), False, meter.spent
        results = []
        for index, args in enumerate(loads(packed_calls)[: len(sizes)]):
            progress[0] = index
            before = meter.spent
            allowance = pace.allowance(index, before - start, index in needed) if is_slow else steps
            if not allowance:
                results.append(_mishap(SKIPPED))
                continue
            results.append(self._attempt(function, args, allowance, room))
            if meter.spent - before >= _NOTICEABLE_STEPS:
                is_slow = True
                pace.record(index, meter.spent - before)
            if self._stamina <= 0:
                break
        return results, "", None

    def _trace(self, name: str, args: Args, steps: int, room: int, most_events: int) -> Reply:
        """Make one call. Details: its first events."""
        tracer = Tracer(self.surroundings.printed, most_events)
        result = self._attempt(self._traced(name, tracer.enter), args, steps, room)
        return [result], tracer.all_printed + self.surroundings.printed(), tracer.events

    def _cover(self, name: str, packed_calls: bytes, steps: int, room: int) -> Reply:
        """Make all the calls. Details: the lines that each ran."""
        calls = loads(packed_calls)
        results, lines = [], [set[int]() for _ in calls]
        for index, args in enumerate(calls):
            self._progress[0] = index
            function = self._traced(name, line_collector(lines[index]))
            results.append(self._attempt(function, args, steps, room))
        return results, "", lines

    def _screen(
        self, name: str, variants: list[list[str]], packed_calls: bytes, most_lines: int, room: int
    ) -> Reply:
        """Make the calls on each variant, which is the source of some statements to run again.

        Each result is a list of outcomes, cut short at one that is stuck. Details: the most lines
        that a finished call ran.
        """
        namespace, original = self._namespace, dict(self._namespace)
        results, longest = [], 0
        for index, sources in enumerate(variants):
            self._progress[0], outcomes, self._stamina = index, [], _MOST_COSTLY_MISHAPS
            if self._attempt(self._redefine, (sources, most_lines), most_lines, 10) == "null":
                for args in loads(packed_calls):
                    counter = LineCounter(most_lines)
                    function = self._traced(name, counter.count)
                    result = self._attempt(function, args, most_lines + CHUNK, room)
                    outcomes.append(_mishap(STUCK) if counter.is_over else result)
                    if counter.is_over or self._stamina <= 0:
                        break
                    longest = max(longest, counter.lines)
            results.append(f"[{','.join(outcomes)}]")
            namespace.update(original)
            for added in namespace.keys() - original.keys():
                del namespace[added]
        return results, "", longest

    def _redefine(self, sources: list[str], most_lines: int) -> None:
        codes = [compile(source, FILENAME, "exec", dont_inherit=True) for source in sources]
        settrace(LineCounter(most_lines).count)
        try:
            for code in codes:
                exec(code, self._namespace)
        finally:
            settrace(None)

    def _traced(self, name: str, trace_function: Any) -> Callable[..., object]:
        function: Any = self._namespace.get(name)

        def traced(*args: object) -> object:
            settrace(trace_function)
            try:
                return function(*args)
            finally:
                settrace(None)

        return traced

    def _attempt(self, function: Any, args: Args, steps: int, room: int) -> str:
        """One call's result, as JSON."""
        meter = self.meter
        meter.allowance, meter.stop_at = steps, meter.spent + steps
        try:
            answer = function(*args)
            if type(answer) is str and len(answer) <= room and not meter.overrun:
                return quoted(answer)
            result = self._describe_answer(answer, room)
        except BaseException as error:
            result = self._describe_error(error)
        if overrun := meter.overrun:
            meter.overrun, self._stamina = None, 0
            loop, unchanged = overrun.culprit()
            return _mishap(STUCK, line=loop, stack=overrun.stack, unchanged=unchanged)
        return result

    def _describe_answer(self, answer: object, room: int) -> str:
        try:
            return to_json(answer, room)
        except (TooLargeError, RecursionError):
            self._stamina -= 1
            text = answer[:2000] if type(answer) is str else shown(answer, 300)
            return _mishap(TOO_LONG, type(answer).__name__, text)
        except NotPlainError:
            name = type(answer).__name__
            is_imitation = name == "str" and type(answer) is not str
            return _mishap(ODD_VALUE, "imitation str" if is_imitation else name, shown(answer, 300))

    def _describe_error(self, error: BaseException) -> str:
        if isinstance(error, MemoryError):
            self._stamina = 0
        self._stamina -= isinstance(error, RecursionError)
        stack, entry = [], error.__traceback__
        while entry:
            if entry.tb_frame.f_code.co_filename == FILENAME:
                stack.append(entry.tb_lineno or 0)
            entry = entry.tb_next
        try:
            message = str(error)[:300]
        except BaseException:
            message = ""
        line = stack[-1] if stack else None
        return _mishap(ERROR, type(error).__name__, message, line, stack[::-1])


def _mishap(
    kind: int,
    name: str = "",
    text: str = "",
    line: int | None = None,
    stack: list[int] | None = None,
    unchanged: list[list[str]] | None = None,
) -> str:
    """`stack` has the innermost line first."""
    fields = [kind, name, text, line, list(dict.fromkeys(stack or ()))[:20], unchanged or []]
    return f'{{"mishap":{to_json(fields)}}}'
