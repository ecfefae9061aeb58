"""Carry out a Runner's requests on a learner's code. This knows nothing of processes or pipes."""

from collections.abc import Callable, Iterable
from functools import partial
from sys import settrace
from types import CodeType
from typing import Any, NamedTuple

from ..._support.case import TEST_KINDS, Case, kind_of
from ..._support.observing import observe
from ..._support.plain import NotPlainError, TooLargeError, copied, shown, to_json
from ..outcome import CallError, Outcome, is_fatal
from ..protocol import (
    FILENAME,
    CoverageReply,
    CoverageRequest,
    EncodedAnswer,
    LastingReply,
    LastingRequest,
    LoadReply,
    LoadRequest,
    MutantsReply,
    MutantsRequest,
    OpenLoop,
    Reply,
    Request,
    RunReply,
    RunRequest,
    Span,
    Target,
    TraceReply,
    TraceRequest,
    decode_request,
    encode_reply,
)
from .loaded_file import LoadedFile
from .meter import Meter
from .overrun import MOST_STACK_LINES
from .private import load_privately
from .recording.console import Console
from .recording.lasting import lasting_values
from .recording.recorder import Recorder
from .surroundings import Surroundings
from .tracer import LineCollector, LineLimiter, TraceFunction

Observer = Callable[[Case], object]
_STEPS_A_LINE = 100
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
    on_loaded: Callable[[str], None] = lambda printed: None
    """Told the start of what a file's top level has printed."""


class Executor:
    """Holds one learner's loaded file, and runs cases on it."""

    def __init__(self, hooks: Hooks) -> None:
        self.meter = Meter(hooks.is_overdue)
        self._surroundings = Surroundings(self.meter, hooks.sleep)
        self._on_progress = hooks.on_progress
        self._on_loaded = hooks.on_loaded
        self._file: LoadedFile  # The first request is always to load one.
        self._suites: Any = None
        """The test runner, once a test has run on this top level."""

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
            case LastingRequest():
                return LastingReply(lasting_values(vars(self._file.module)))
            case CoverageRequest():
                return self._cover(request)
            case MutantsRequest():
                return self._run_mutants(request)

    def _load(self, request: LoadRequest) -> LoadReply:
        self.meter.open_loops = [OpenLoop(*fields) for fields in request.open_loops]
        self._file = LoadedFile(request, self.meter, self._surroundings)
        errors = self._run_top_level(self._on_progress)
        self._on_loaded(self._surroundings.take_printed())
        names = [name for name, value in vars(self._file.module).items() if callable(value)]
        return LoadReply(errors, [name for name in names if type(name) is str])

    def _run_top_level(self, on_progress: Callable[[int], None]) -> list[CallError | None]:
        """Run the loaded file's statements in a new module, up to one that is fatal."""
        request = self._file.request
        self._surroundings.reset(request.stand_ins, request.graded_names)
        self._file.start_afresh()
        self._suites = None
        if request.suite_modules:  # The learner's file may import pytest itself.
            load_privately(request.suite_modules).install_stand_ins()
        errors = []
        for index, statement in enumerate(request.statements):
            on_progress(index)
            errors.append(self._execute(statement, request.steps))
            if is_fatal(errors[-1]):
                break
        return errors

    def _run(self, request: RunRequest) -> RunReply:
        target = Target(*request.target)
        longest_answer = target.longest_answer
        observer = self._observer(target)
        outcomes = []
        error_budget = _ERROR_BUDGET
        start = self.meter.spent
        for index, case in enumerate(request.cases):
            self._on_progress(index)
            if index and request.each_fresh:
                self._run_top_level(on_progress=lambda statement: None)
                observer = self._observer(target)
            outcome = self._run_case(observer, case, request.call_steps, longest_answer)
            outcomes.append(outcome)
            if type(outcome) is CallError:
                error_budget -= _is_costly(outcome)
                if outcome.is_fatal or not error_budget:
                    break
            if self.meter.spent - start >= request.budget:
                break
        return RunReply(outcomes, self.meter.spent - start)

    def _trace(self, request: TraceRequest) -> TraceReply:
        target = Target(*request.target)
        observer = self._observer(target)
        for case in request.earlier:
            self._run_case(observer, case, request.steps, longest_answer=0)
        self._surroundings.take_printed()
        spans = [Span(*fields) for fields in request.spans]
        script = request.case["steps"] if kind_of(request.case) == "script" else ()
        console = Console(self._surroundings.take_printed)
        recorder = Recorder(spans, script, console, request.most_events, self._on_progress)
        traced = _traced(observer, recorder.on_call)
        outcome = self._run_case(traced, request.case, request.steps, target.longest_answer)
        console.take_printed()
        return TraceReply(outcome, recorder.events, console.printed, recorder.is_whole)

    def _cover(self, request: CoverageRequest) -> CoverageReply:
        observer = self._observer(Target(*request.target))
        collector = LineCollector(request.terms)
        for index, case in enumerate(request.cases):
            self._on_progress(index)
            collector.start_case()
            traced = _traced(observer, collector.on_event)
            self._run_case(traced, case, request.steps, longest_answer=0)
        return CoverageReply([sorted(visits) for visits in collector.visits], collector.types)

    def _run_mutants(self, request: MutantsRequest) -> MutantsReply:
        namespace = vars(self._file.module)
        original = dict(namespace)
        outcomes_of_mutants = []
        most_lines = all_lines = 0
        for index, mutant in enumerate(request.mutants):
            self._on_progress(index)
            outcomes, lines = self._run_mutant(mutant, request)
            outcomes_of_mutants.append(outcomes)
            most_lines = max([most_lines, *lines])
            all_lines += sum(lines) + request.most_lines * (len(outcomes) - len(lines))
            self._file.program = self._file.request.whole
            self._suites = None  # Its tests have imported the mutant's functions.
            namespace.update(original)
            for added in namespace.keys() - original.keys():
                del namespace[added]
        return MutantsReply(outcomes_of_mutants, most_lines, all_lines)

    def _run_mutant(
        self, mutant: list[CodeType], request: MutantsRequest
    ) -> tuple[list[Outcome], list[int]]:
        """Return one mutant's outcomes, and how many lines each finished case ran."""
        # The line limiter should stop a mutant before the meter does, even one that prints.
        steps = request.most_lines * _STEPS_A_LINE
        if mutant and any(kind_of(case) == "program" for case in request.cases):
            [self._file.program] = mutant
        else:
            for statement in mutant:
                if self._execute(
                    statement, steps, LineLimiter(request.most_lines, self.meter).on_event
                ):
                    return [], []
        target = Target(*request.target)
        observer = self._observer(target)
        outcomes = []
        lines = []
        for case in request.cases:
            limiter = LineLimiter(request.most_lines, self.meter)
            traced = _traced(observer, limiter.on_event)
            outcome = self._run_case(traced, copied(case), steps, target.longest_answer)
            outcomes.append(CallError("stuck") if limiter.has_stopped else outcome)
            if is_fatal(outcomes[-1]):
                break
            lines.append(limiter.lines)
        return outcomes, lines

    def _execute(
        self, statement: CodeType, steps: int, trace: TraceFunction | None = None
    ) -> CallError | None:
        """Run a top-level statement, and return its error if it has one."""

        def execute(no_case: Case) -> None:
            exec(statement, vars(self._file.module))

        observer = _traced(execute, trace) if trace else execute
        outcome = self._run_case(observer, (), steps, longest_answer=len("null"))
        return outcome if type(outcome) is CallError else None

    def _observer(self, target: Target) -> Observer:
        """Return the function that carries out this target's cases, on the module as it now is."""
        observe_case = partial(observe, self._file.subject(target))
        if not self._file.request.suite_modules:
            return observe_case

        def observe_or_test(case: Case) -> object:
            if kind_of(case) not in TEST_KINDS:
                return observe_case(case)
            if self._suites is None:
                suites = load_privately(self._file.request.suite_modules)
                self._suites = suites.Suites({}, self._file.module)
            # Each problem brings its own test files.
            self._suites.sources |= target.test_sources or {}
            failure = self._suites.run(case)
            return [{"test": tuple(failure)} if failure else {}]

        return observe_or_test

    def _run_case(self, observer: Observer, case: Case, steps: int, longest_answer: int) -> Outcome:
        """Observe one case within its steps. Whatever the learner's code does, this returns."""
        self.meter.start_call(steps)
        try:
            outcome = _outcome_of_answer(observer(case), longest_answer)
        except BaseException as error:
            outcome = _outcome_of_exception(error)
        # Even a call that caught our exception, and then returned, did not finish in time.
        return self.meter.overrun.as_error() if self.meter.overrun else outcome


def _traced(observer: Observer, trace: TraceFunction) -> Observer:
    """Wrap an observer so that it runs under a trace function."""

    def traced(case: Case) -> object:
        settrace(trace)
        try:
            return observer(case)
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
