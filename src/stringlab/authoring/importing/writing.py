"""Write the assignment's folder: assignment.py, the course, the solution and the starter."""

import ast
import json
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import groupby
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from ...assignment.loading import IMPORT_FORMAT
from ...core.cases import Doctest, Input, Way
from ...core.errors import InputError
from ...core.files import make_folder, write_whole
from .draft import WHOLE_FILE, Draft, FoundTest
from .test_runs import steps_for

ASSIGNMENT = "assignment.py"
_COURSE = "course"
_WIDTH = 100
_INDENT = "    "
_LONGEST_TITLE = 80
_LONGEST_INLINE = 70
"""A longer input or output is kept in a file, so that assignment.py stays short."""
_GRADESCOPE_NAMES = {
    **{name: name for name in ("number", "tags", "hide_errors")},
    "leaderboard_column": "leaderboard",
    "leaderboard_sort_order": "order",
}


class _Code(NamedTuple):
    """Code that goes on one line if it fits, and otherwise has a line for each item."""

    opening: str
    items: "Sequence[_Code]" = ()
    closing: str = ""

    def after(self, prefix: str) -> "_Code":
        return self._replace(opening=prefix + self.opening)

    def on_one_line(self) -> str:
        return self.opening + ", ".join(item.on_one_line() for item in self.items) + self.closing

    def laid_out(self, indent: str = "") -> str:
        line = indent + self.on_one_line()
        if not self.items or len(line) < _WIDTH:
            return line
        items = "".join(f"{item.laid_out(indent + _INDENT)},\n" for item in self.items)
        return f"{indent}{self.opening}\n{items}{indent}{self.closing}"


def by_problem(draft: Draft) -> dict[tuple[str, str], list[FoundTest]]:
    """Group the tests by problem, in the solution's order.

    A test of what is given earns nothing, but must pass: it joins the last that earns.
    """
    order = [(file, name) for file, code in draft.code.items() for name in code.definitions]
    problems: dict[tuple[str, str], list[FoundTest]] = {
        key: [] for key in (*order, ("", WHOLE_FILE))
    }
    host = [test for test in draft.tests if not (test.is_given or test.is_hidden)][-1:]
    for test in draft.tests:
        problems[(host[0] if test.is_given else test).problem].append(test)
    return {key: tests for key, tests in problems.items() if tests}


def files_of(draft: Draft) -> dict[str, bytes]:
    """Return every file of the assignment's folder, by its path."""
    return _Writer(draft).contents


class _Writer:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._is_one_file = len(draft.solution) == 1
        self._has_weights = draft.has_weights
        self._names_used: set[str] = set()
        self._texts = 0
        self.contents = {f"{_COURSE}/{name}": data for name, data in draft.course.items()}
        for role, files in ("solution", draft.solution), ("starter", draft.starter):
            self.contents |= {self._path(role, name): data for name, data in files.items()}
        self.contents[ASSIGNMENT] = self._assignment().encode()

    def _path(self, role: str, name: str) -> str:
        return f"{role}.py" if self._is_one_file else f"{role}/{name}"

    def _call(self, function: str, /, *args: object, **options: object) -> _Code:
        """Write a call of one of stringlab's names, without the options that are empty."""
        self._names_used.add(function)
        named = [_code(value).after(f"{name}=") for name, value in options.items() if value]
        return _Code(f"{function}(", [*map(_code, args), *named], ")")

    def _assignment(self) -> str:
        draft = self._draft
        words = re.sub(r"[_-]+", " ", PurePosixPath(draft.file).stem).strip() or draft.file
        problems = by_problem(draft)
        # The file's docstring is the statement of a problem that is about the whole file.
        is_free = ("", WHOLE_FILE) not in problems
        ending = ".py" if self._is_one_file else ""
        call = self._call(
            "Assignment",
            title=words[0].upper() + words[1:],
            file=draft.file,
            other_files=list(draft.solution)[1:],
            introduction=is_free and ast.get_docstring(draft.code[draft.file].tree),
            solution=f"solution{ending}",
            starter=_Code(f'Path("starter{ending}")'),
            course=draft.course and _COURSE,
            files=sorted(draft.given),
            runner=draft.test_files and draft.runner,
            libraries=sorted(name for name in draft.libraries if name != draft.runner),
            course_modules=draft.absent_modules,
            forgiving=_code(False),
            problems=[self._problem(*each) for each in problems.items()],
        )
        return (
            '"""Made from existing tests. Work gets full marks when it passes them all."""\n\n'
            f"# stringlab import, version {IMPORT_FORMAT}\n"
            "from pathlib import Path\n\n"
            f"from stringlab.assignment import {', '.join(sorted(self._names_used))}\n\n"
            f"{call.after('assignment = ').laid_out()}\n"
        )

    def _problem(self, key: tuple[str, str], tests: list[FoundTest]) -> _Code:
        file, name = key[0] or self._draft.file, key[1]
        given = [test for test in tests if test.is_given]
        visible = [test for test in tests if not (test.is_given or test.is_hidden)]
        hidden = [test for test in tests if test.is_hidden]
        titles = _titles(visible + hidden)
        grouped, examples = (visible, []) if self._has_weights or given else ([], visible)
        return self._call(
            "Problem",
            self._path("solution", file),
            round(sum(map(self._points, visible)), 6),
            name=name != WHOLE_FILE and name,
            file=file != self._draft.file and file,
            groups=[self._group(titles[t], t, given if t is visible[-1] else []) for t in grouped],
            examples=examples and self._cases(examples),
            each_case=len(examples) > 1,
            hidden=[self._group(titles[test], test, []) for test in hidden],
            check_order=any(test.case.way is Way.PROGRAM for test in tests) and _code(False),
            steps=max(steps_for(test) or 0 for test in tests),
        )

    def _points(self, test: FoundTest) -> float:
        if test.fields.get("leaderboard_column"):
            return 0
        return float(test.fields.get("weight") or 0) if self._has_weights else 1

    def _group(self, title: str, test: FoundTest, given: list[FoundTest]) -> _Code:
        fields = {new: test.fields.get(old) for old, new in _GRADESCOPE_NAMES.items()}
        return self._call(
            "Group",
            title,
            self._points(test),
            self._cases([test, *given]),
            visibility=test.is_hidden and test.fields.get("visibility"),
            gradescope=test.file and {name: value for name, value in fields.items() if value},
        )

    def _cases(self, tests: list[FoundTest]) -> _Code:
        """Write a list of cases, with the neighbours from one file in one call."""

        def is_in_a_file(test: FoundTest) -> bool:
            return bool(test.file) or test.source in self._draft.code

        def shared(test: FoundTest) -> object:
            options = test.case.data | {"name": "", "text": ""}
            return (test.source, options) if is_in_a_file(test) else test

        runs = [list(neighbours) for _, neighbours in groupby(tests, key=shared)]
        if len(runs) == 1 and is_in_a_file(tests[0]):
            return self._list_of_cases(tests)
        items = [
            self._list_of_cases(run).after("*") if is_in_a_file(run[0]) else self._case(run[0])
            for run in runs
        ]
        return _code(items)

    def _list_of_cases(self, tests: list[FoundTest]) -> _Code:
        first, names = tests[0], [test.name for test in tests]
        option = first.case.data.get
        if first.file:
            return self._call("Tests", first.file, *names, skips=option("skips"))
        path = self._path("solution", first.source)
        return self._call("Doctests", path, *names, module=option("module"), flags=option("flags"))

    def _case(self, test: FoundTest) -> _Code:
        case = test.case
        if isinstance(case, Input):
            return self._call("Input", self._text(case.input, "input"))
        if isinstance(case, Doctest):
            text, module = self._text(case.text, "doctest"), case.module == "" and _code("")
            return self._call("Doctest", text, case.name, module=module, flags=case.flags)
        [seen] = test.expected
        return self._call(
            "Command",
            test.label,
            output=self._text(seen["printed"], "output"),
            errors=seen["standard error"] and self._text(seen["standard error"], "errors"),
            status=seen["exit status"],
        )

    def _text(self, text: str, role: str) -> _Code:
        """Write a text as code: itself if it is short, or else the reading of a new file."""
        if len(text) <= _LONGEST_INLINE or "\r" in text:
            return _code(text)
        self._texts += 1
        name = f"texts/{role}-{self._texts}.txt"
        self.contents[name] = text.encode()
        return _Code(f'Path("{name}").read_text("utf-8")')


def _titles(tests: list[FoundTest]) -> dict[FoundTest, str]:
    """Name each test for its group: by its docstring's first line, if no other has the same."""
    titles: dict[str, FoundTest] = {}
    for test in tests:
        choices = [test.fields.get("title", "")[:_LONGEST_TITLE], test.name, test.label]
        titles[next(title for title in choices if title and title not in titles)] = test
    return {test: title for title, test in titles.items()}


def _code(value: object) -> _Code:
    """Write a plain value as Python code, with double quotes where that is simple."""
    if isinstance(value, _Code):
        return value
    if isinstance(value, dict):
        return _Code("{", [_code(item).after(f'"{key}": ') for key, item in value.items()], "}")
    if isinstance(value, list | tuple):
        return _Code("[", [*map(_code, value)], "]")
    if isinstance(value, str) and value.replace("\n", "").isprintable():
        return _Code(json.dumps(value, ensure_ascii=False))
    return _Code(repr(value).removesuffix(".0") if isinstance(value, float) else repr(value))


def save(folder: Path, contents: dict[str, bytes]) -> None:
    """Write all of these files or none. One that is already there must be the same."""
    new = {}
    for name in sorted(contents, key=lambda name: name == ASSIGNMENT):
        path = folder / name
        if not os.path.lexists(path):
            new[path] = contents[name]
        elif not path.is_file() or path.read_bytes() != contents[name]:
            raise InputError(f"{path} already exists: choose another folder")
    new_folders = {parent for path in new for parent in path.parents if not parent.exists()}
    try:
        for path, data in new.items():
            make_folder(path.parent)
            write_whole(path, data)
    except BaseException:
        for path in new:
            with suppress(OSError):
                path.unlink()
        for path in sorted(new_folders, reverse=True):
            with suppress(OSError):
                path.rmdir()
        raise
