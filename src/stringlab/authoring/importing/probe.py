"""The other Python's side of probing.py: list the tests, or run them and measure their cost."""

import ast
import builtins
import doctest
import inspect
import io
import os
import pickle
import sys
import time
from collections.abc import Callable
from contextlib import redirect_stdout, suppress
from functools import partial
from itertools import compress
from pathlib import Path
from types import ModuleType
from typing import Any

from ..._support.plain import copied
from ..._support.text import shortened
from ...running.compiling import compile_statements
from ...running.inside.meter import Meter, OutOfSteps
from ...running.inside.suites import Suites, list_tests
from ...running.protocol import COMPRESS, FILENAME, NEXT, STEPS_LEFT
from .plan import Cost, LiteralCalls
from .probing import Findings, ListedDoctest, Question, Trial

_QUICK_SECONDS = 0.05
"""A slower test stays a test, since the model of a call is run whenever the assignment loads."""
_LONGEST_FAILURE = 200


class _Probe:
    def __init__(self, question: Question) -> None:
        self._question = question
        self._statements = compile_statements(ast.parse(question.text))
        self._meter = Meter(is_overdue=lambda: False)
        self._sources = {name: question.beside[name].decode() for name in question.test_files}

    def answer(self) -> Findings:
        """Do what the question asks."""
        question = self._question
        if question.inputs:
            return Findings(trials=[self._run_program(typed) for typed in question.inputs])
        name = question.file.removesuffix(".py")
        if failure := self._measured(partial(self._load, name)).failure:
            return Findings(f"it cannot be imported: {failure}")
        module = sys.modules[name]
        if question.wants_list:
            return self._list(module)

        suites = Suites(self._sources, module)
        findings = Findings()
        for case in question.cases:
            findings.trials.append(self._run_test(suites, case))
        # Afresh and backwards, so that an answer which owes something to other tests shows it.
        self._measured(partial(self._load, name))
        for index, literal in reversed(question.literals.items()):
            if findings.trials[index].cost.seconds < _QUICK_SECONDS:
                trial = self._measured(partial(_check_calls, sys.modules[name], literal))
                if not trial.failure:
                    findings.steady.append(index)
        return findings

    def _load(self, name: str) -> None:
        """Run the file's top level, with its steps counted as a learner's are."""
        module = sys.modules[name] = ModuleType(name)
        module.__file__ = str(Path(self._question.file).resolve())
        vars(module).update({COMPRESS: compress, NEXT: next, STEPS_LEFT: self._meter.steps_left()})
        for statement in self._statements:
            exec(statement.code, vars(module))

    def _measured(self, action: Callable[[], str | None]) -> Trial:
        """Carry out an action, which may return why it failed."""
        self._meter.start_call(self._question.most_steps)
        steps, seconds = self._meter.spent, time.process_time()
        try:
            failure = action() or ""
        except OutOfSteps:
            failure = f"still running after {self._question.most_steps:,} steps"
        except BaseException as error:
            failure = f"{type(error).__name__}: {error}"
        cost = Cost(self._meter.spent - steps, time.process_time() - seconds)
        return Trial(shortened(" ".join(failure.split()), _LONGEST_FAILURE), cost)

    def _list(self, module: ModuleType) -> Findings:
        findings = Findings()
        for name, value in vars(module).items():
            is_model = inspect.isclass(value) or inspect.isfunction(inspect.unwrap(value))
            if is_model and value.__module__ == module.__name__:
                findings.models[name] = getattr(value, "__name__", "")
            if inspect.isclass(value) and issubclass(value, BaseException):
                findings.exceptions.append(name)
        for file, source in self._sources.items():
            try:
                listed = list_tests(file, source)
            except BaseException as error:
                return Findings(f"{file} cannot be imported: {type(error).__name__}: {error}")
            findings.tests[file] = listed
        try:
            findings.doctests = _doctests_of(module)
        except ValueError as error:
            findings.bad_doctest = str(error)
        return findings

    def _run_test(self, suites: Suites, case: dict[str, Any]) -> Trial:
        def run() -> str:
            failure = suites.run(case)
            if failure is None:
                return ""
            if failure.error:
                return f"{failure.error}: {failure.error_text}"
            if failure.expected is None or failure.got is None:
                return f"{failure.assertion} {failure.message}".strip() or "it fails"
            return f"{failure.assertion}: expected {failure.expected}, got {failure.got}"

        return self._measured(run)

    def _run_program(self, typed: str) -> Trial:
        """Run the file as a program, and write its output in each way that a course might."""
        screen = io.TextIOWrapper(io.BytesIO(), "utf-8", newline="\n", write_through=True)
        exchanges: list[tuple[int, str, str]] = []

        def recording_input(prompt: object = "") -> str:
            line = sys.stdin.readline()
            if not line:
                raise EOFError("it asks for more input than there is")
            exchanges.append((screen.buffer.tell(), str(prompt), line.removesuffix("\n")))
            return line.removesuffix("\n")

        def run() -> None:
            with redirect_stdout(screen), suppress(SystemExit):
                self._load("__main__")

        Path("../typed").write_bytes(typed.encode())
        with Path("../typed").open(encoding="utf-8") as sys.stdin:
            os.dup2(sys.stdin.fileno(), 0)  # For a program that reads open(0).
            builtins.input = recording_input
            trial = self._measured(run)
        screen.buffer.seek(0)
        printed = screen.buffer.read()
        outputs = []
        for form in "", "{prompt}", "{line}\n", "{prompt}{line}\n", "{prompt}\n":
            output, start = b"", 0
            for offset, prompt, line in exchanges:
                output += printed[start:offset] + form.format(prompt=prompt, line=line).encode()
                start = offset
            outputs.append((output + printed[start:]).decode(errors="replace"))
        return trial._replace(outputs=tuple(outputs))


def _check_calls(module: ModuleType, literal: LiteralCalls) -> str:
    """Return why these calls cannot stand as cases, or "". An answer that is not plain raises."""
    for (arguments, named), expected in zip(literal.calls, literal.answers, strict=True):
        if copied(getattr(module, literal.function)(*arguments, **named)) != expected:
            return "another answer"
    return ""


def _doctests_of(module: ModuleType) -> list[ListedDoctest]:
    """List the docstrings that `python -m doctest` would run."""
    listed = []
    for test in doctest.DocTestFinder().find(module):
        if test.examples and test.docstring:
            name = test.name.removeprefix(module.__name__).removeprefix(".")
            found: object = module
            for part in filter(None, name.split(".")):
                found = getattr(found, part, None)
            owner = "object" if found.__doc__ == test.docstring else "nothing"
            if owner == "object" and getattr(found, "__qualname__", None) == name:
                is_definition = inspect.isfunction(found) or inspect.isclass(found)
                owner = "definition" if is_definition else "object"
            listed.append(ListedDoctest(name, test.docstring, owner))
    return listed


def _main() -> None:
    scratch = Path.cwd()
    question: Question = pickle.loads((scratch / "question").read_bytes())
    os.chdir("work")
    sys.path.insert(0, str(Path.cwd()))
    sys.argv = [question.file]
    Path(FILENAME).write_bytes(question.text.encode())
    findings = _Probe(question).answer()
    (scratch / "findings").write_bytes(pickle.dumps(findings))


if __name__ == "__main__":
    _main()
