"""Carry out a Runner's requests on a learner's code. This knows nothing of processes or pipes."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import partial
from sys import settrace
from types import CodeType, ModuleType
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from ...core.cases import Call, Case, SuiteTest, Way
from ...core.observing import as_observed
from ...core.showing import shown
from ...core.values import NotPlainError, TooLargeError, copied, to_json
from ..outcome import CallError, Outcome, is_fatal
from ..protocol import (
    CompiledMutant,
    CoverageReply,
    CoverageRequest,
    EncodedAnswer,
    LastingReply,
    LastingRequest,
    ListReply,
    ListRequest,
    LoadReply,
    LoadRequest,
    MutantsReply,
    MutantsRequest,
    Reply,
    Request,
    RunReply,
    RunRequest,
    SuiteReply,
    SuiteRequest,
    Target,
    TraceReply,
    TraceRequest,
    decode_request,
    encode_reply,
)
from .lines import lines_in
from .meter import Meter
from .overrun import MOST_STACK_LINES
from .recorder import Console, Recorder
from .surroundings import Surroundings
from .tracer import LineCollector, LineLimiter, TraceFunction
from .variables import lasting_values
from .workspace import Workspace

if TYPE_CHECKING:
    from .testing.session import Session

_Result = TypeVar("_Result")
Observer = Callable[[Case], object]
_STEPS_A_LINE = 100

_PROGRAM = Way.PROGRAM  # Looking it up for every case would show in the time of a check.
_ERROR_BUDGET = 50
"""How many costly errors, such as a RecursionError, a run of cases bears before it stops."""
_MOST_FULL_HANGS = 2
"""Each takes seconds, so after these the other tests of their problem get the lower limit."""
_LONGEST_TEXT = 300
_LONGEST_STRING_START = 2000


class Hooks(NamedTuple):
    """What an Executor needs from its backend."""

    folder: Callable[[], str]
    """Gives the folder to work in."""
    on_progress: Callable[[int], None]
    """Told the index of each statement, case or mutant before it runs, in case it never ends."""
    sleep: Callable[[float], None]
    is_overdue: Callable[[], bool] = lambda: False
    """Asked every few hundred steps whether to stop the running call."""
    on_loaded: Callable[[str], None] = lambda printed: None
    """Told the start of what a file's top level has printed."""
    in_own_process: Callable[[Callable[[], Any]], Any] = lambda work: work()
    """Does some work in a copy of this process, if it can, so that the work leaves no trace."""


class Executor:
    """Holds one learner's work, and runs cases on it."""

    def __init__(self, hooks: Hooks) -> None:
        self.meter = Meter(hooks.is_overdue)
        self._surroundings = Surroundings(self.meter, hooks.sleep)
        self._on_progress = hooks.on_progress
        self._on_loaded = hooks.on_loaded
        self._folder = hooks.folder
        self._in_own_process = hooks.in_own_process
        self._workspace: Workspace  # The first request is always to load one.
        self._session: Session | None = None
        """The test runner's, while a request has tests."""

    def serve(self, request: bytes) -> str:
        """Carry out an encoded request, and return the encoded reply."""
        self._on_progress(0)
        self._surroundings.take_printed()  # What earlier requests printed is of no use now.
        asked = decode_request(request)
        is_study = isinstance(asked, TraceRequest | CoverageRequest | MutantsRequest)
        cases = [asked.case] if isinstance(asked, TraceRequest) else getattr(asked, "cases", ())
        if is_study and any(map(_is_program, cases)):
            return str(self._in_own_process(lambda: encode_reply(self._reply_to(asked))))
        return encode_reply(self._reply_to(asked))

    def _reply_to(self, request: Request) -> Reply:
        match request:
            case LoadRequest():
                return self._load(request)
            case RunRequest():
                return self._with_tests(request.cases, partial(self._run, request))
            case SuiteRequest():
                return self._run_suite(request)
            case ListRequest():
                return self._list(request)
            case TraceRequest():
                cases = [*request.earlier, request.case]
                return self._with_tests(cases, partial(self._trace, request))
            case LastingRequest():
                return self._with_tests([request.case], self._lasting)
            case CoverageRequest():
                return self._with_tests(request.cases, partial(self._cover, request))
            case MutantsRequest():
                return self._with_tests(request.cases, partial(self._run_mutants, request))

    def unload(self) -> None:
        """Take the learner's work out of this Python."""
        if workspace := vars(self).pop("_workspace", None):
            workspace.close()

    def _load(self, request: LoadRequest) -> LoadReply:
        self.meter.start_call(request.steps)  # The clock must allow for writing a large course.
        self.unload()
        self.meter.open_loops = request.open_loops
        self._workspace = Workspace(request, self._folder(), self.meter, self._surroundings)
        errors = self._run_top_level(self._on_progress)
        self._on_loaded(self._surroundings.take_printed())
        namespace = vars(self._workspace.module) if self._workspace.module else {}
        names = [name for name, value in namespace.items() if callable(value)]
        return LoadReply(errors, [name for name in names if type(name) is str])

    def _run_top_level(self, on_progress: Callable[[int], None]) -> list[CallError | None]:
        """Run the loaded file's statements in a new module, up to one that is fatal."""
        workspace = self._workspace
        request = workspace.request
        self._surroundings.reset(request.stand_ins, request.graded_names)
        workspace.start_afresh()
        errors = []

        def run_statements() -> None:
            for index, statement in enumerate(request.statements or ()):
                assert workspace.module
                on_progress(index)
                errors.append(self._execute(statement, workspace.module, request.steps))
                if is_fatal(errors[-1]):
                    break

        workspace.import_file(
            run_statements, lambda code: self._execute(code, ModuleType(""), request.steps)
        )
        return errors

    def _with_tests(self, cases: Sequence[Case], work: Callable[[], _Result]) -> _Result:
        """Do some work, inside a session of the test runner if any of its cases needs one."""
        request = self._workspace.request
        tests = [case for case in cases if isinstance(case, SuiteTest)] if request.suite else []
        if not request.suite or not tests:
            return work()
        needed = {case.file for case in tests}
        files = [file for file in request.suite.files if file in needed]
        return self._in_session(files, len(cases), lambda: request.steps, work)

    def _in_session(
        self, files: list[str], start: int, steps: Callable[[], int], work: Callable[[], _Result]
    ) -> _Result:
        """Load test files, each within its `steps`, and do some work. Progress is from `start`."""

        def before_loading(file: str) -> None:
            self._on_progress(start + (files.index(file) + 1 if file in files else 0))
            self.meter.start_call(steps())

        before_loading("")  # The clock must allow for loading the runner too.
        from .testing.session import Session

        self._session = Session(self._workspace, self.meter, before_loading)
        try:
            with self._surroundings.real_input():
                return self._session.within(files, work)
        finally:
            self._session = None

    def _run_suite(self, request: SuiteRequest) -> SuiteReply:
        hangs = Counter(request.hangs)
        footprints: dict[int, dict[str, object]] = {}
        watcher = None
        if request.wants_footprints:
            from .testing.footprints import Footprints

            watcher = Footprints(self._workspace)

        def steps_to_load() -> int:
            hangs[""] += bool(self.meter.overrun)  # Every file may import the same endless loop.
            return max(request.steps)[bool(hangs[""])]

        @contextmanager
        def turn(index: int) -> Iterator[None]:
            problem = request.problems[index]
            self._on_progress(index)
            self.meter.start_call(request.steps[index][hangs[problem] >= _MOST_FULL_HANGS])
            with (
                watcher.watching(footprints.setdefault(index, {}), self.meter)
                if watcher
                else nullcontext()
            ):
                yield
            hangs[problem] += bool(self.meter.overrun)

        def work() -> SuiteReply:
            assert self._session
            if watcher:
                footprints[-1] = watcher.take()
            outcomes = self._session.run(request.cases, turn)
            return SuiteReply(list(map(list, outcomes.items())), footprints)

        return self._in_session(request.files, len(request.cases), steps_to_load, work)

    def _list(self, request: ListRequest) -> ListReply:
        def work() -> ListReply:
            assert self._session
            runner = self._session.runner
            return ListReply(
                as_observed(self._session.listed()),
                list(map(list, self._session.load_failures.items())),
                getattr(runner, "warnings", []),
                getattr(runner, "doctest_flags", None),
            )

        assert self._workspace.request.suite
        files = self._workspace.request.suite.files
        return self._in_session(files, 0, lambda: request.steps, work)

    def _run(self, request: RunRequest) -> RunReply:
        target = request.target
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
            run = self._run_program if _is_program(case) else self._run_case
            outcome = run(observer, case, request.call_steps, longest_answer)
            outcomes.append(outcome)
            if type(outcome) is CallError:
                error_budget -= _is_costly(outcome)
                if outcome.is_fatal or not error_budget:
                    break
            if self.meter.spent - start >= request.budget:
                break
        return RunReply(outcomes, self.meter.spent - start)

    def _trace(self, request: TraceRequest) -> TraceReply:
        target = request.target
        observer = self._observer(target)
        tests = [case for case in request.earlier if isinstance(case, SuiteTest)]
        for case in request.earlier:
            if not isinstance(case, SuiteTest):
                self._run_case(observer, case, request.steps, longest_answer=0)
        self._surroundings.take_printed()
        script = request.case.statements
        console = Console(self._surroundings.take_printed)
        recorder = Recorder(request.spans, script, console, request.most_events, self._on_progress)

        @contextmanager
        def turn(index: int) -> Iterator[None]:
            is_recorded = index == len(tests)
            self._on_progress(index)
            self.meter.start_call(request.steps if is_recorded else self._workspace.request.steps)
            settrace(recorder.on_call if is_recorded else None)
            yield
            settrace(None)

        if self._session and isinstance(
            request.case, SuiteTest
        ):  # They may share what a class sets up.
            outcome = self._session.run([*tests, request.case], turn)[len(tests)]
            printed = outcome[0].get("output", "") if type(outcome) is list else ""
            return TraceReply(outcome, recorder.events, printed, recorder.is_whole)
        traced = _traced(observer, recorder.on_call)
        outcome = self._run_case(traced, request.case, request.steps, target.longest_answer)
        console.take_printed()
        return TraceReply(outcome, recorder.events, console.printed, recorder.is_whole)

    def _lasting(self) -> LastingReply:
        modules = filter(None, map(self._workspace.module_of, self._workspace.request.compiled))
        return LastingReply([value for each in modules for value in lasting_values(vars(each))])

    def _cover(self, request: CoverageRequest) -> CoverageReply:
        observer = self._observer(request.target)
        collector = LineCollector(request.terms)
        for index, case in enumerate(request.cases):
            self._on_progress(index)
            collector.start_case()
            traced = _traced(observer, collector.on_event)
            self._run_case(traced, case, request.steps, longest_answer=0)
        return CoverageReply([sorted(visits) for visits in collector.visits], collector.types)

    def _run_mutants(self, request: MutantsRequest) -> MutantsReply:
        outcomes_of_mutants = []
        most_lines = all_lines = 0
        for index, mutant in enumerate(request.mutants):
            self._on_progress(index)
            with self._workspace.changed(mutant[1]):
                outcomes, lines = self._run_mutant(mutant, request)
            outcomes_of_mutants.append(outcomes)
            most_lines = max([most_lines, *lines])
            all_lines += sum(lines) + request.most_lines * (len(outcomes) - len(lines))
        return MutantsReply(outcomes_of_mutants, most_lines, all_lines)

    def _run_mutant(
        self, mutant: CompiledMutant, request: MutantsRequest
    ) -> tuple[list[Outcome], list[int]]:
        """Return one mutant's outcomes, and how many lines each finished case ran."""
        # The line limiter should stop a mutant before the meter does, even one that prints.
        steps = request.most_lines * _STEPS_A_LINE
        for file, statement in mutant[0]:
            if module := self._workspace.module_of(file):
                before = dict(vars(module))
                limiter = LineLimiter(request.most_lines, self.meter)
                # A script's line may need the input that a test gives, as it runs the file again.
                if self._execute(statement, module, steps, limiter.on_event) and not self._session:
                    return [], []
                self._workspace.share_new_definitions(before, module)
        target = request.target
        observer = self._observer(target)
        outcomes = []
        lines = []
        for case in request.cases:
            limiter = LineLimiter(request.most_lines, self.meter)
            traced = _traced(observer, limiter.on_event)
            outcome = self._run_case(traced, case.copy(), steps, target.longest_answer)
            outcomes.append(CallError("stuck") if limiter.has_stopped else outcome)
            if is_fatal(outcomes[-1]):
                break
            lines.append(limiter.lines)
        return outcomes, lines

    def _execute(
        self,
        statement: CodeType,
        module: ModuleType,
        steps: int,
        trace: TraceFunction | None = None,
    ) -> CallError | None:
        """Run a top-level statement, and return its error if it has one."""

        def execute(no_case: Case) -> None:
            exec(statement, vars(module))

        observer = _traced(execute, trace) if trace else execute
        outcome = self._run_case(observer, Call(), steps, longest_answer=len("null"))
        return outcome if type(outcome) is CallError else None

    def _observer(self, target: Target) -> Observer:
        """Return the function that carries out this target's cases, on the module as it now is."""
        subject, session = self._workspace.subject(target), self._session

        def observe(case: Case) -> object:
            if session and isinstance(case, SuiteTest):
                return session.run([case])[0]
            return case.observe(subject)

        return observe

    def _run_program(self, observer: Observer, case: Case, steps: int, longest: int) -> Outcome:
        """Observe one run of a program, in a process of its own."""
        outcome, self.meter.spent = self._in_own_process(
            lambda: (self._run_case(observer, case, steps, longest), self.meter.spent)
        )
        return outcome

    def _run_case(self, observer: Observer, case: Case, steps: int, longest_answer: int) -> Outcome:
        """Observe one case within its steps. Whatever the learner's code does, this returns."""
        self.meter.start_call(steps)
        try:
            answer: Any = observer(case)
            if _is_program(case):  # A file of its own, such as a log, may be of any length.
                files = {name: text[:longest_answer] for name, text in answer[0]["files"].items()}
                answer[0]["files"] = files
                longest_answer += len(to_json(files))
            outcome = _outcome_of_answer(answer, longest_answer)
        except BaseException as error:
            outcome = _outcome_of_exception(error, self._workspace.path_of("_")[:-1])
        # Even a call that caught our exception, and then returned, did not finish in time.
        return self.meter.overrun.as_error() if self.meter.overrun else outcome


def _is_program(case: Case) -> bool:
    return case.way is _PROGRAM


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
    if type(answer) is CallError:  # A test whose file hung as it was loaded.
        return answer
    type_name = type(answer).__name__
    try:
        return EncodedAnswer(_as_json(answer, longest))
    except (TooLargeError, RecursionError):
        return CallError("too_long", type_name, shown(answer, _LONGEST_TEXT))
    except NotPlainError:
        # A report would show a class that is named str as a string.
        name = "imitation str" if type_name == "str" else type_name
        return CallError("not_plain", name, shown(answer, _LONGEST_TEXT))


def _as_json(answer: object, longest: int) -> str:
    try:
        return to_json(answer, longest)
    except NotPlainError:
        return to_json(copied(answer), longest)  # A NumPy scalar is taken as its plain value.


def _outcome_of_exception(error: BaseException, folder: str) -> CallError:
    """Describe an error, without the name of the scratch folder, which differs from run to run."""
    stack = lines_in(error)
    try:
        message = str(error).replace(folder, "")[:_LONGEST_TEXT]
    except BaseException:  # The learner's own __str__ has failed.
        message = ""
    return CallError(
        "exception", type(error).__name__, message, next(iter(stack), None), _brief(stack)
    )


def _brief(stack: Iterable[int]) -> tuple[int, ...]:
    """Keep the first few distinct lines of a stack, which recursion can make very long."""
    return tuple(dict.fromkeys(stack))[:MOST_STACK_LINES]


def _is_costly(error: CallError) -> bool:
    return error.kind == "too_long" or error.name == "RecursionError"
