"""The page's prompt: run any Python against a learner's file, or run the file as a program.

Nothing lasts from one job to the next, since a check or an accident may come between. The page
sends all the entries so far, and those before the last are run again unseen.
"""

import ast
import builtins
import random
import re
import shlex
import sys
from collections.abc import Sequence
from contextlib import closing, suppress
from textwrap import dedent
from traceback import format_exception_only
from types import CodeType
from typing import NamedTuple

from ..assignment.comparing import comparison
from ..assignment.loaded import LoadedAssignment
from ..core.cases import Input
from ..core.errors import InputError
from ..core.folders import write_files
from ..core.showing import shown
from ..core.text import join_words, shortened
from ..core.values import NotPlainError, copied
from ..explaining.explanation import parse_call, right_answer
from ..explaining.trace.narration import MOST_EVENTS, steps_of
from ..explaining.trace.step import TraceStep
from ..grading.grader import callable_program
from ..grading.hints.hangs import loop_of
from ..grading.submission import Submission
from ..running.backend import BackendLostError, Limits
from ..running.compiling import compile_whole, statement_spans
from ..running.inside.lines import lines_in
from ..running.inside.meter import Meter
from ..running.inside.recorder import Recorder
from ..running.inside.surroundings import Surroundings
from ..running.inside.workspace import Workspace, named_code
from ..running.protocol import LoadRequest, TraceReply
from ..source.reading import syntax_tree
from .interpreter import LearnersShare
from .limitations import TOP_LEVEL, why_of_error
from .screen import Piece, Terminal
from .worker_backend import Worker

# Read what a learner gives the prompt: Python, pasted `>>>` examples, or `python FILE`.

SHOW = "<show>"
"""The global through which compiled code shows a value. No source can spell this name."""
_COMMAND = re.compile(r"(?:python3?|py)\s+(?:(\S+\.py)|-m\s+([\w.]+))(\s.*)?")


class PastedExample(NamedTuple):
    """Some code, and the output that was pasted under it."""

    source: str
    output: str = ""

    @property
    def echo(self) -> str:
        """The code as it stands at Python's own prompt."""
        return ">>> " + self.source.replace("\n", "\n... ")


def words_of_command(entry: str, files: list[str]) -> list[str] | None:
    """Return the file and arguments of `python FILE ...` or `python -m MODULE ...`, or None."""
    command = _COMMAND.fullmatch(entry.strip())
    if not command:
        return None
    file = command[1] or command[2].replace(".", "/") + ".py"
    if file not in files:
        raise InputError(f"only {join_words(files, 'or')} can be run here")
    try:
        return [file, *shlex.split(command[3] or "")]
    except ValueError as error:
        raise InputError(f"cannot read the arguments: {str(error).lower()}") from error


def examples_in(entry: str) -> list[PastedExample]:
    """Split an entry at its `>>>` prompts. Plain code is one example, with no output."""
    lines = dedent(entry).strip().split("\n")
    if not lines[0].startswith(">>>"):
        return [PastedExample("\n".join(lines))]
    parts: list[tuple[list[str], list[str]]] = []
    indent = 0
    for line in lines:
        code = line.lstrip()
        if code.startswith(">>>"):
            indent = len(line) - len(code)
            parts.append(([code.removeprefix(">>>").strip()], []))
        elif re.match(r"\.\.\.( |$)", code) and not parts[-1][1]:
            parts[-1][0].append(code[len("... ") :])
        else:
            parts[-1][1].append(line.removeprefix(" " * indent))
    # As in a doctest, an empty line ends the output.
    return [
        PastedExample("\n".join(source).rstrip(), "\n".join(output).partition("\n\n")[0].strip())
        for source, output in parts
    ]


def compile_entry(source: str) -> CodeType:
    """Compile code with the step meter, so that it shows the value of each expression."""
    tree = syntax_tree(source)
    waiting: list[ast.AST] = [tree]
    for node in waiting:  # As at Python's prompt, that is in any block but a def or a class.
        if isinstance(node, ast.Expr):
            node.value = ast.Call(ast.Name(SHOW, ast.Load()), [node.value], [])
        elif not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            waiting += ast.iter_child_nodes(node)
    return _renamed(compile_whole(ast.fix_missing_locations(tree)))


def _renamed(code: CodeType) -> CodeType:
    """Give code a file of its own, so that its lines are not taken for the learner's file's."""
    constants = (_renamed(each) if isinstance(each, CodeType) else each for each in code.co_consts)
    return code.replace(co_filename="<prompt>", co_consts=tuple(constants))


_RECORDED_STEPS = 1_000_000
"""More than are ever recorded."""
_LONGEST_VALUE = 5000
_MOST_FRAMES = 6


class PromptEntry(NamedTuple):
    """What was given to the prompt, and the lines that were then typed for it."""

    code: str
    typed: Sequence[str | None] = ()


class PromptReply(NamedTuple):
    """What came of the last entry."""

    pieces: list[Piece]
    is_waiting: bool = False
    """Whether it wants another typed line."""
    has_ended: bool = False
    """Whether it ran to its end, or to an ordinary error, so that later entries can build on it."""
    steps: Sequence[TraceStep] = ()


def run_entries(
    assignment: LoadedAssignment,
    submission: Submission,
    file: str,
    entries: Sequence[PromptEntry],
    seed: int,
    worker: Worker,
    with_steps: bool,
) -> PromptReply:
    """Run entries in order, on a `file` that is loaded afresh. The same seed gives the same run.

    `with_steps` has the last entry recorded, line by line.
    """
    share = LearnersShare()
    share.expect(submission.text)
    share.expect("\n".join(entry.code for entry in entries))
    prompt = _Prompt(assignment, submission, file, seed, worker, str(share.folder))
    try:
        with share.in_use(), worker.running(TOP_LEVEL), closing(prompt):
            for index, entry in enumerate(entries):
                worker.note_progress(index)
                is_recorded = with_steps and index == len(entries) - 1
                prompt.run(entry, is_first=index == 0, is_recorded=is_recorded)
    except BackendLostError as loss:
        return _reply_to_loss(loss, entries[-1], submission, worker)
    finally:
        worker.is_spent |= share.may_leave_traces
        share.close()
    return prompt.reply()


def _reply_to_loss(
    loss: BackendLostError, entry: PromptEntry, submission: Submission, worker: Worker
) -> PromptReply:
    pieces = [Piece("source", example.echo) for example in examples_in(entry.code)]
    if line := loss.cause.line:
        pieces.append(Piece("where", submission.outline.quote(line), line))
    error = loss.cause.describe()
    why = why_of_error(error, TOP_LEVEL, worker.limitations, worker.lacking)
    pieces.append(Piece("note", why) if why else Piece("error", f"Stopped: {error}."))
    pieces.append(Piece("note", "Python had to be restarted, and anything it printed was lost."))
    return PromptReply(pieces)


class _Prompt:
    """A learner's module, and the terminal that it runs in."""

    def __init__(
        self,
        assignment: LoadedAssignment,
        submission: Submission,
        file: str,
        seed: int,
        worker: Worker,
        folder: str,
    ) -> None:
        self._folder = folder
        self._workspace: Workspace | None = None
        self._assignment = assignment
        self._submission = submission
        self._file = file
        self._seed = seed
        self._worker = worker
        allowances = (problem.steps or 0 for problem in assignment.problems)
        self._most_steps = max(Limits().required_steps, *allowances)
        """No call that the grader lets finish is stopped here."""
        self._meter = Meter(self._is_overdue)
        self._terminal = Terminal(self._meter)
        self._namespace: dict[str, object] = {}
        self._values: list[object] = []
        """Those that the running example has shown."""
        self._calls_to_judge: list[tuple[int, str, object]] = []
        """For each example with one value: the place on the screen, its code and that value."""
        self._is_stopped = False
        self._recorder: Recorder | None = None

    def run(self, entry: PromptEntry, is_first: bool, is_recorded: bool) -> None:
        """Run an entry on a clear screen. The first one loads the file."""
        self._terminal.begin(entry.typed)
        self._calls_to_judge.clear()
        self._is_stopped = False
        files = [name or self._assignment.file for name in self._submission.code]
        arguments = words_of_command(entry.code, files)
        if is_first and arguments is None:
            self._import_file()
        if is_recorded:
            self._start_recording()
        if arguments is not None:
            self._run_program(entry.code, arguments)
            return
        for example in examples_in(entry.code):
            if not self._is_stopped:
                self._run_example(example)

    def close(self) -> None:
        """Take the learner's file out of Python."""
        if self._workspace:
            self._workspace.close()

    def reply(self) -> PromptReply:
        """Return the screen, with a word on each call whose right answer is known."""
        pieces = self._terminal.pieces
        for place, source, value in reversed(self._calls_to_judge):
            if verdict := _verdict(self._assignment, source, value):
                pieces.insert(place, verdict)
        steps = []
        if recorder := self._recorder:
            trace = TraceReply(None, recorder.events, "", recorder.is_whole)
            steps = steps_of(trace, self._submission.outline)
        return PromptReply(pieces, self._terminal.is_waiting, not self._is_stopped, steps)

    def _start_recording(self) -> None:
        console = self._terminal.console
        console.take_printed()  # What the top level did is no part of the entry's steps.
        console.take_typed()
        spans = statement_spans(part.node for part in self._submission.outline.parts)
        self._recorder = Recorder(spans, (), console, MOST_EVENTS, self._worker.note_progress)

    def _run_program(self, command: str, arguments: list[str]) -> None:
        self._terminal.add("source", f"$ {command.strip()}")
        request = self._start_afresh(arguments[0])
        sys.argv = arguments
        offset, whole = request.compiled[request.file]
        assert whole and self._workspace and self._workspace.module
        if offset:  # Its path is what tells its lines from those of the other files.
            whole = named_code(whole, self._workspace.path_of(request.file))
        if sys.modules.get(name := self._workspace.module.__name__) is self._workspace.module:
            del sys.modules[name]  # To import a running program is to load it again.
        self._namespace["__name__"] = "__main__"
        real_main, sys.modules["__main__"] = sys.modules["__main__"], self._workspace.module
        has_finished = self._execute(whole)
        sys.modules["__main__"] = real_main
        if has_finished and len(self._terminal.pieces) == 1:
            self._terminal.add("note", "It ran to its end, and printed nothing.")

    def _import_file(self) -> None:
        """Run the top level as the grader does, passing over a statement that fails."""
        statements = self._start_afresh(self._file).statements or ()

        def run_statements() -> None:
            for statement in statements:
                if not self._is_stopped:
                    self._execute(statement)

        assert self._workspace
        self._workspace.import_file(run_statements, self._execute)
        if self._terminal.pieces:
            words = f"From the top level of {self._file}, as it is loaded:"
            self._terminal.pieces.insert(0, Piece("note", words))

    def _start_afresh(self, file: str) -> LoadRequest:
        submission = self._submission
        program = callable_program(submission, self._assignment)._replace(suite=None)
        request = program.load_request(file, self._most_steps)
        self._meter.open_loops = submission.open_loops
        surroundings = Surroundings(self._meter, lambda seconds: None)
        surroundings.reset(request.stand_ins, request.graded_names)
        self._terminal.connect()
        write_files(_files_of_an_example(self._assignment))
        self.close()
        self._workspace = Workspace(request, self._folder, self._meter, surroundings)
        self._workspace.start_afresh()
        assert self._workspace.module
        self._namespace = vars(self._workspace.module)
        self._namespace[SHOW] = self._show
        random.seed(self._seed)  # A game should not have the same secret every time.
        return request

    def _run_example(self, example: PastedExample) -> None:
        terminal = self._terminal
        terminal.add("source", example.echo)
        start = len(terminal.pieces)
        try:
            code = compile_entry(example.source)
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            terminal.add("error", f"{type(error).__name__}: {getattr(error, 'msg', error)}")
            return
        self._values.clear()
        self._execute(code)
        if example.output and not self._is_stopped:
            terminal.pieces.append(_compared(terminal.pieces[start:], example.output))
        elif len(self._values) == 1 and not self._is_stopped:
            with suppress(NotPlainError, RecursionError):
                value = copied(self._values[0])
                self._calls_to_judge.append((len(terminal.pieces), example.source, value))

    def _show(self, value: object) -> None:
        self._values.append(value)
        if value is not None:
            vars(builtins)["_"] = value
            text = repr(value)
            self._terminal.add("value", text[:_LONGEST_VALUE])
            if len(text) > _LONGEST_VALUE:
                words = f"The value is cut here: it has {len(text):,} characters."
                self._terminal.add("note", words)

    def _execute(self, code: CodeType) -> bool:
        """Run code within its steps, show how it went wrong, and return whether it did not."""
        self._meter.start_call(_RECORDED_STEPS if self._recorder else self._most_steps)
        raised: BaseException | None = None
        sys.settrace(self._recorder.on_call if self._recorder else None)
        try:
            exec(code, self._namespace)
        except BaseException as error:
            raised = error
        sys.settrace(None)
        self._terminal.settle()
        if self._meter.overrun:
            self._is_stopped = True
            self._show_overrun()
        elif isinstance(raised, SystemExit):
            self._show_exit(raised.code)
        elif raised:
            self._show_error(raised)
        return not (raised or self._is_stopped)

    def _show_overrun(self) -> None:
        assert self._meter.overrun
        outline = self._submission.outline
        if line := loop_of(self._meter.overrun.as_error(), outline):
            self._terminal.add("where", outline.quote(line), line)
        cause = "keeps printing" if self._terminal.has_flooded else "runs past the time limit"
        self._terminal.add("error", f"Stopped: it {cause}.")

    def _show_exit(self, status: object) -> None:
        if status is None or isinstance(status, int):
            self._terminal.add("note", f"It called exit(), with the status {status or 0}.")
        else:
            self._terminal.add("error", shortened(str(status), _LONGEST_VALUE))

    def _show_error(self, error: BaseException) -> None:
        innermost_first = list(dict.fromkeys(lines_in(error)))[:_MOST_FRAMES]
        for line in reversed(innermost_first):
            self._terminal.add("where", self._submission.outline.quote(line), line)
        words = shortened("".join(format_exception_only(error)).strip(), _LONGEST_VALUE)
        self._terminal.add("error", words)
        if why := why_of_error(words, TOP_LEVEL, (), self._worker.lacking):
            self._terminal.add("note", f"{why} This may well work elsewhere.")

    def _is_overdue(self) -> bool:
        """Show the page that the code is alive. No clock stops it: the learner has a button."""
        self._worker.seconds_in_call()
        return False


def _files_of_an_example(assignment: LoadedAssignment) -> dict[str, bytes]:
    """Return the files that come with the first example of a program, for it to read."""
    for cases in assignment.cases.values():
        for case in (cases.calls[index] for index in cases.examples):
            if isinstance(case, Input) and case.files:
                return {name: text.encode() for name, text in case.files.items()}
    return {}


def _compared(pieces: list[Piece], output: str) -> Piece:
    """Say whether the screen shows what was pasted under an example."""
    if output.startswith("Traceback"):  # Only its last line is alike everywhere.
        output = output.rpartition("\n")[2]
    endings = {"printed": "", "value": "\n", "error": "\n"}
    got = "".join(piece.text + endings[piece.kind] for piece in pieces if piece.kind in endings)
    is_same = got.split() == output.split()
    # Printing on the way to a value is no fault, and an error may be named without its words.
    last = pieces[-1] if pieces else Piece("note", "")
    has_value = last.kind == "value" and last.text.split() == output.split()
    has_error = last.kind == "error" and f"{last.text}:".startswith(f"{output}:")
    if is_same or has_value or has_error:
        return Piece("right", "This is what the example shows.")
    return Piece("wrong", f"The example shows:\n{output}")


def _verdict(assignment: LoadedAssignment, source: str, value: object) -> Piece | None:
    """Judge a plain call of a problem's function, if its right answer is known."""
    try:
        call = parse_call(source)
        [problem] = [each for each in assignment.problems if call.function in each.names]
        if problem.effects:  # More than its value counts.
            return None
        expected = right_answer(assignment, problem, call.case)
    except (InputError, LookupError, ValueError):
        return None
    if comparison(problem, assignment.cases[problem.name])(value, expected, call.case):
        return Piece("right", "This is the right answer.")
    return Piece("wrong", f"The right answer is {shown(expected, _LONGEST_VALUE)}")
