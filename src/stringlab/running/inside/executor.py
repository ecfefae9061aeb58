"""Carry out a Runner's requests on a learner's code. This knows nothing of processes or pipes."""

import builtins
from collections.abc import Callable, Iterable
from itertools import compress
from sys import _getframe, modules, setrecursionlimit, settrace
from types import CodeType, FrameType, ModuleType
from typing import Any, NamedTuple

from ..._support.case import Case, observe
from ..._support.plain import NotPlainError, TooLargeError, copied, shown, to_json
from ..outcome import CallError, Outcome, is_fatal
from ..protocol import (
    COMPRESS,
    FILENAME,
    MODULE,
    NEXT,
    STEPS_LEFT,
    CoverageReply,
    CoverageRequest,
    EncodedAnswer,
    LoadReply,
    LoadRequest,
    MutantsReply,
    MutantsRequest,
    OpenLoop,
    Reply,
    Request,
    RunReply,
    RunRequest,
    TraceReply,
    TraceRequest,
    decode_request,
    encode_reply,
)
from .meter import CHUNK, Meter
from .overrun import MOST_STACK_LINES
from .surroundings import KEPT_PRINT_BYTES, Surroundings
from .tracer import LineLimiter, TraceFunction, Tracer, line_collector

_PYTHONS_RECURSION_LIMIT = 1000
_FRAMES_ROUND_A_CALL = 4
"""Ours, between a request and the learner's function, and the meter's above its deepest call."""
_ERROR_BUDGET = 50
"""How many costly errors, such as a RecursionError, a run of cases bears before it stops."""
_LONGEST_TEXT = 300
_LONGEST_STRING_START = 2000


class Hooks(NamedTuple):
    """What an Executor needs from its backend."""

    on_progress: Callable[[int], None]
    """Told the index of each statement, case or mutant before it runs, in case it never ends."""
    sleep: Callable[[float], None]
    is_overdue: Callable[[], bool] = lambda: False
    """Asked every few hundred steps whether to stop the running call."""


class Executor:
    """Holds one learner's loaded file, and runs cases on it."""

    def __init__(self, hooks: Hooks) -> None:
        self.meter = Meter(hooks.is_overdue)
        self._surroundings = Surroundings(self.meter, hooks.sleep)
        self._on_progress = hooks.on_progress
        self._namespace: dict[str, Any] = {}
        self._loaded = LoadRequest([], 0, [], [], [])

    def serve(self, request: bytes) -> str:
        """Carry out an encoded request, and return the encoded reply."""
        self._on_progress(0)
        self._surroundings.take_printed()  # What earlier requests printed is of no use now.
        return encode_reply(self._reply_to(decode_request(request)))

    def _reply_to(self, request: Request) -> Reply:
        match request:
            case LoadRequest():
                return self._load(request)
            case RunRequest():
                return self._run(request)
            case TraceRequest():
                return self._trace(request)
            case CoverageRequest():
                return self._cover(request)
            case MutantsRequest():
                return self._run_mutants(request)

    def _load(self, request: LoadRequest) -> LoadReply:
        self._loaded = request
        self.meter.open_loops = [OpenLoop(*fields) for fields in request.open_loops]
        errors = self._run_top_level(self._on_progress)
        functions = [name for name, value in self._namespace.items() if callable(value)]
        return LoadReply(errors, [name for name in functions if type(name) is str])

    def _run_top_level(self, on_progress: Callable[[int], None]) -> list[CallError | None]:
        """Run the loaded file's statements in a new module, up to one that is fatal."""
        request = self._loaded
        self._surroundings.reset(request.stand_ins, request.graded_names)
        setrecursionlimit(_PYTHONS_RECURSION_LIMIT + _depth() + _FRAMES_ROUND_A_CALL)
        module = modules[MODULE] = ModuleType(MODULE)
        self._namespace = vars(module)
        self._namespace |= {"__file__": FILENAME, "__builtins__": builtins}
        self._namespace |= {STEPS_LEFT: self.meter.steps_left(), NEXT: next, COMPRESS: compress}
        errors = []
        for index, statement in enumerate(request.statements):
            on_progress(index)
            errors.append(self._execute(statement, request.steps))
            if is_fatal(errors[-1]):
                break
        return errors

    def _run(self, request: RunRequest) -> RunReply:
        function = self._function(request.function)
        outcomes = []
        error_budget = _ERROR_BUDGET
        start = self.meter.spent
        for index, case in enumerate(request.cases):
            self._on_progress(index)
            if index and request.each_fresh:
                self._run_top_level(on_progress=lambda statement: None)
                function = self._function(request.function)
            outcome = self._run_case(function, case, request.call_steps, request.longest_answer)
            outcomes.append(outcome)
            if type(outcome) is CallError:
                error_budget -= _is_costly(outcome)
                if outcome.is_fatal or not error_budget:
                    break
            if self.meter.spent - start >= request.budget:
                break
        return RunReply(outcomes, self.meter.spent - start)

    def _trace(self, request: TraceRequest) -> TraceReply:
        for case in request.earlier:
            self._run_case(self._function(request.function), case, request.steps, longest_answer=0)
        self._surroundings.take_printed()
        tracer = Tracer(self._surroundings.take_printed, request.most_events)
        function = _traced(self._function(request.function), tracer.on_call)
        outcome = self._run_case(function, request.case, request.steps, request.longest_answer)
        printed = tracer.printed + self._surroundings.take_printed()
        return TraceReply(outcome, tracer.events, printed[:KEPT_PRINT_BYTES])

    def _cover(self, request: CoverageRequest) -> CoverageReply:
        lines_of_cases = []
        for index, case in enumerate(request.cases):
            self._on_progress(index)
            lines: set[int] = set()
            function = _traced(self._function(request.function), line_collector(lines))
            self._run_case(function, case, request.steps, longest_answer=0)
            lines_of_cases.append(sorted(lines))
        return CoverageReply(lines_of_cases)

    def _run_mutants(self, request: MutantsRequest) -> MutantsReply:
        original = dict(self._namespace)
        outcomes_of_mutants = []
        most_lines = 0
        for index, statements in enumerate(request.mutants):
            self._on_progress(index)
            outcomes, lines = self._run_mutant(statements, request)
            outcomes_of_mutants.append(outcomes)
            most_lines = max(most_lines, lines)
            self._namespace.update(original)
            for added in self._namespace.keys() - original.keys():
                del self._namespace[added]
        return MutantsReply(outcomes_of_mutants, most_lines)

    def _run_mutant(
        self, statements: list[CodeType], request: MutantsRequest
    ) -> tuple[list[Outcome], int]:
        """Return one mutant's outcomes, and the most lines that a finished case ran."""
        # The line limiter should stop a mutant before the meter does.
        steps = request.most_lines + CHUNK
        for statement in statements:
            if self._execute(statement, steps, LineLimiter(request.most_lines).on_event):
                return [], 0
        outcomes = []
        most_lines = 0
        for case in request.cases:
            limiter = LineLimiter(request.most_lines)
            function = _traced(self._function(request.function), limiter.on_event)
            outcome = self._run_case(function, copied(case), steps, request.longest_answer)
            outcomes.append(CallError("stuck") if limiter.has_stopped else outcome)
            if is_fatal(outcomes[-1]):
                break
            most_lines = max(most_lines, limiter.lines)
        return outcomes, most_lines

    def _execute(
        self, statement: CodeType, steps: int, trace: TraceFunction | None = None
    ) -> CallError | None:
        """Run a top-level statement, and return its error if it has one."""

        def execute() -> None:
            exec(statement, self._namespace)

        function = _traced(execute, trace) if trace else execute
        outcome = self._run_case(function, (), steps, longest_answer=len("null"))
        return outcome if type(outcome) is CallError else None

    def _run_case(self, function: Any, case: Case, steps: int, longest_answer: int) -> Outcome:
        """Observe one case within its steps. Whatever the learner's code does, this returns."""
        self.meter.start_call(steps)
        try:
            outcome = _outcome_of_answer(observe(function, case), longest_answer)
        except BaseException as error:
            outcome = _outcome_of_exception(error)
        # Even a call that caught our exception, and then returned, did not finish in time.
        return self.meter.overrun.as_error() if self.meter.overrun else outcome

    def _function(self, name: str) -> Any:
        """Return the learner's function or, if its def failed, one that fails as Python would."""

        def undefined(*args: object) -> None:
            raise NameError(f"name {name!r} is not defined")

        return self._namespace.get(name, undefined)


def _depth() -> int:
    """Count the frames that are running."""
    depth = 0
    frame: FrameType | None = _getframe(1)
    while frame:
        depth += 1
        frame = frame.f_back
    return depth


def _traced(function: Any, trace: TraceFunction) -> Callable[..., object]:
    """Wrap a function so that it runs under a trace function."""

    def traced(*args: object) -> object:
        settrace(trace)
        try:
            return function(*args)
        finally:
            settrace(None)

    return traced


def _outcome_of_answer(answer: object, longest: int) -> Outcome:
    if type(answer) is str:
        if len(answer) <= longest:
            return answer
        return CallError("too_long", "str", answer[:_LONGEST_STRING_START])
    type_name = type(answer).__name__
    try:
        return EncodedAnswer(to_json(answer, longest))
    except (TooLargeError, RecursionError):
        return CallError("too_long", type_name, shown(answer, _LONGEST_TEXT))
    except NotPlainError:
        # A report would show a class that is named str as a string.
        name = "imitation str" if type_name == "str" else type_name
        return CallError("not_plain", name, shown(answer, _LONGEST_TEXT))


def _outcome_of_exception(error: BaseException) -> CallError:
    stack = []
    entry = error.__traceback__
    while entry:
        if entry.tb_frame.f_code.co_filename == FILENAME:
            stack.append(entry.tb_lineno or 0)
        entry = entry.tb_next
    try:
        message = str(error)[:_LONGEST_TEXT]
    except BaseException:  # The learner's own __str__ has failed.
        message = ""
    line = stack[-1] if stack else None
    return CallError("exception", type(error).__name__, message, line, _brief(reversed(stack)))


def _brief(stack: Iterable[int]) -> tuple[int, ...]:
    """Keep the first few distinct lines of a stack, which recursion can make very long."""
    return tuple(dict.fromkeys(stack))[:MOST_STACK_LINES]


def _is_costly(error: CallError) -> bool:
    return error.kind == "too_long" or error.name == "RecursionError"
