"""Turn the events of a trace into steps to read, each with its code and its words."""

import ast
import re
import textwrap
from collections.abc import Iterable, Iterator

from ...core.text import shortened
from ...grading.hints.hangs import hang_hint, loop_of
from ...grading.hints.in_code import swallowed_error
from ...running.compiling import statement_spans
from ...running.outcome import CallError, Event, is_fatal
from ...running.protocol import PROGRAM, Span, TraceReply
from ...source.outline import Outline
from .folding import folded
from .step import Branch, TraceStep

MOST_EVENTS = 6000
_NOT_RECORDED = "more steps, which were not recorded"
_LONGEST_LINE = 200
_MOST_LINES = 12
# Errors that are no part of a learner's Python, in plainer words or none.
_OUR_ERRORS = {
    "AskedForInput": "no input: nobody is there to type",
    "Breakpoint": "no debugger: nobody is there to use it",
    "GeneratorExit": None,
}
_BRANCH = re.compile(r"\s*(else|finally)\s*:")


def steps_of(trace: TraceReply, outline: Outline) -> list[TraceStep]:
    """Return the folded steps of a learner's own call. If it was stopped, the last says why."""
    steps = whole_steps(trace, outline)
    error = trace.outcome
    if steps and isinstance(error, CallError) and error.kind == "stuck":
        error = error._replace(line=loop_of(error, outline))
        swallowed = swallowed_error(error, trace.events, outline)
        why = swallowed.text if swallowed else hang_hint(error, outline)
        steps[-1] = steps[-1]._replace(words=f"{steps[-1].words}. {why}")
    return folded(steps, outline)


def whole_steps(trace: TraceReply, outline: Outline) -> list[TraceStep]:
    """Return the steps of a trace, with none folded."""
    steps = list(_Source(outline).steps(trace.events))
    if steps and (is_fatal(trace.outcome) or not trace.is_whole):
        last = steps.pop() if steps[-1].kind == "fold" else steps[-1]
        words = "and so on: the rest was not recorded"
        effects = last if last.kind == "fold" else TraceStep("fold", last.depth, last.line, "", "")
        steps.append(
            effects._replace(function=last.function, code=words, words=words, last_line=last.line)
        )
    return steps


class _Source:
    """What a file's text adds to the events of its run."""

    def __init__(self, outline: Outline) -> None:
        self._place = outline.place
        self._lines = [line.expandtabs(4) for line in outline.lines]
        spans = statement_spans(part.node for part in outline.parts)
        self._spans = {span.first: span for span in spans}
        self._margins: dict[int, int] = {}
        """For each line of a function, how far that function's body is indented."""
        self._classes: dict[int, str] = {}
        """For each line of a method, the name of its class."""
        self._branches: dict[int, int] = {}
        """For the first line of each `else:` or `finally:` block, the line of that word."""
        self._bodies: dict[int, range] = {}
        """For each if, elif and while, the lines that its condition guards, if not its own."""
        for part in outline.parts:
            tests: list[ast.If | ast.While] = [*part.all(ast.If), *part.all(ast.While)]
            for test in tests:
                if test.body[0].lineno > self._last_line(test.lineno):
                    self._bodies[test.lineno] = range(
                        test.lineno + 1, (test.body[-1].end_lineno or 0) + 1
                    )
            for function in sorted(part.all(ast.FunctionDef), key=lambda node: node.lineno):
                self._note_function(function, part.parents.get(function))
            for node in part.all(ast.If, ast.For, ast.While, ast.Try):
                for block in getattr(node, "orelse", []), getattr(node, "finalbody", []):
                    self._note_branch(block)

    def steps(self, events: Iterable[Event]) -> Iterator[TraceStep]:
        """Yield a step for each event that tells a learner something."""
        previous_lines: dict[int, int] = {}  # By depth.
        events = list(events)
        for index, (event, following) in enumerate(zip(events, [*events[1:], None], strict=False)):
            step = self._step(event)
            if event.kind == "line":
                span, previous = self._span(event.line), previous_lines.get(event.depth, 0)
                comes_from_inside = span.first <= previous <= span.end
                calls_helper = following is not None and following.depth > event.depth
                is_routine = span.kind == "definition"
                if span.kind == "with" and comes_from_inside:  # Python comes back to end it.
                    step, is_routine = step._replace(words="its block ends"), True
                if not comes_from_inside:
                    step = step._replace(under=self._branch(event.line))
                if event.line in self._bodies and not event.raised:
                    step = step._replace(words=self._truth(event, events, index))
                previous_lines[event.depth] = event.line
                if is_routine and not (calls_helper or _has_effects(step) or step.under):
                    continue
            elif event.kind != "case":
                previous_lines[event.depth] = 0 if event.kind == "call" else event.line
            yield step

    def _truth(self, test: Event, events: list[Event], index: int) -> str:
        """Say how the condition at this index came out, by where its call goes next."""
        for position in range(index + 1, len(events)):
            event = events[position]
            if event.depth > test.depth:
                continue
            if event.kind in ("gap", "yield", "case") or event.depth < test.depth:
                break
            is_true = event.kind == "line" and event.line in self._bodies[test.line]
            return f"its condition is {'true' if is_true else 'false'}"
        return ""

    def _step(self, event: Event) -> TraceStep:
        line, last_line = event.line, self._last_line(event.line)
        code = event.code or self._code(line, last_line)
        if event.kind == "gap":
            code, last_line = _NOT_RECORDED, line
        return TraceStep(
            "fold" if event.kind == "gap" else event.kind,
            event.depth,
            line,
            event.function,
            code,
            event.values,
            event.result,
            event.printed,
            words=code if event.kind in ("case", "gap") else self._words(event),
            last_line=last_line,
            indent=self._indent(line) if event.kind in ("line", "gap") else 0,
            details=event.details,
            shared=event.shared,
            typed=event.typed,
            prompts=(*event.prompts, *[""] * len(event.typed))[: len(event.typed)],
            raised=_error(event.raised),
            caught=_error(event.caught),
        )

    def _words(self, event: Event) -> str:
        name = event.function
        if event.line in self._classes and name != PROGRAM:
            name = f"{self._classes[event.line]}.{name}"
        match event.kind:
            case "call" if name == PROGRAM:
                return "the program starts"
            case "call":
                arguments = [f"{key}={value}" for key, value in event.values.items()]
                return f"{name}({', '.join(arguments)})"
            case "return" | "yield":
                return f"{name} {event.kind}s {event.result}"
            case "resume" if event.raised == "GeneratorExit":
                return f"{name} is closed, as no more is wanted from it"
            case "resume":
                return f"{name} goes on after line {self._place(event.line)}"
            case "raise" if str(event.raised).startswith("SystemExit"):
                return f"{name} exits"
            case "raise":
                return (
                    f"{name} stops with the error ({str(_error(event.raised)).partition(':')[0]})"
                )
            case "end":
                return f"{name} ends"
        return ""

    def _span(self, line: int) -> Span:
        return self._spans.get(line) or Span(line, line, line, "")

    def _last_line(self, line: int) -> int:
        """Return where a statement ends, with any `):` that closes its header."""
        span = self._span(line)
        last = span.last
        while last < span.end and self._text(last + 1).lstrip().startswith(")"):
            last += 1
        return last

    def _code(self, first: int, last: int) -> str:
        lines = [self._text(line) for line in range(first, min(last + 1, first + _MOST_LINES))]
        lines = textwrap.dedent("\n".join(lines)).strip().split("\n")
        lines += ["..."] * (last - first >= _MOST_LINES)
        return "\n".join(shortened(line.rstrip(), _LONGEST_LINE) for line in lines)

    def _text(self, line: int) -> str:
        return self._lines[line - 1] if 1 <= line <= len(self._lines) else ""

    def _indent(self, line: int) -> int:
        return max(_spaces(self._text(line)) - self._margins.get(line, 0), 0)

    def _branch(self, line: int) -> Branch | None:
        if line not in self._branches:
            return None
        above = self._branches[line]
        return Branch(above, self._code(above, above), self._indent(above))

    def _note_function(self, function: ast.FunctionDef, parent: ast.AST | None) -> None:
        body_start = function.body[0].lineno
        margin = _spaces(self._text(body_start))
        first = min([function.lineno, *(each.lineno for each in function.decorator_list)])
        for line in range(first, (function.end_lineno or 0) + 1):
            if line >= body_start:
                self._margins[line] = margin
            self._classes.pop(line, None)
            if isinstance(parent, ast.ClassDef):
                self._classes[line] = parent.name

    def _note_branch(self, block: list[ast.stmt]) -> None:
        if not block:
            return
        above = block[0].lineno - 1
        while above > 1 and self._text(above).strip()[:1] in ("", "#"):
            above -= 1
        if _BRANCH.match(self._text(above)):  # An `elif` has a step of its own.
            self._branches[block[0].lineno] = above


def _error(text: str | None) -> str | None:
    return _OUR_ERRORS.get(text or "", text)


def _spaces(text: str) -> int:
    return len(text) - len(text.lstrip())


def _has_effects(step: TraceStep) -> bool:
    return bool(step.changed or step.printed or step.typed or step.raised or step.caught)
