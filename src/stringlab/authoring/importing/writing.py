"""Write the assignment's folder: assignment.py, the course, the solution and the starter."""

import ast
import json
import os
import re
from contextlib import suppress
from itertools import groupby
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from ...assignment.loading import IMPORT_FORMAT
from ...core.cases import Doctest, Input, Way
from ...core.errors import InputError
from ...core.files import make_folder, write_whole
from .draft import WHOLE_FILE, Draft, FoundTest
from .test_runs import command_of, steps_for

ASSIGNMENT = "assignment.py"
_COURSE = "course"
_WIDTH = 100
_INDENT = "    "
_LONGEST_TITLE = 80
_LONGEST_INLINE = 70
"""A longer input or output is kept in a file, so that assignment.py stays short."""
_PUBLIC_NAMES = "Assignment Command Doctest Doctests Group Input Problem Tests".split()
_GRADESCOPE_NAMES = {
    **{name: name for name in ("number", "tags", "hide_errors")},
    "leaderboard_column": "leaderboard",
    "leaderboard_sort_order": "order",
}


class _Bracketed(NamedTuple):
    """Code that goes on one line if it fits, and otherwise has a line for each item."""

    opening: str
    items: "list[str | _Bracketed]"
    closing: str


_Code = str | _Bracketed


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
        self._has_weights = any(test.fields.get("weight") is not None for test in draft.tests)
        self._texts = 0
        self.contents = {f"{_COURSE}/{name}": data for name, data in draft.course.items()}
        for role, files in ("solution", draft.solution), ("starter", draft.starter):
            self.contents |= {self._path(role, name): data for name, data in files.items()}
        self.contents[ASSIGNMENT] = self._assignment().encode()

    def _path(self, role: str, name: str) -> str:
        return f"{role}.py" if self._is_one_file else f"{role}/{name}"

    def _assignment(self) -> str:
        draft = self._draft
        words = re.sub(r"[_-]+", " ", PurePosixPath(draft.file).stem).strip() or draft.file
        problems = by_problem(draft)
        has_test_files = any(test.file for test in draft.tests)
        options = _options(
            title=words[0].upper() + words[1:],
            file=draft.file,
            other_files=list(draft.solution)[1:],
            introduction=(ast.get_docstring(draft.code[draft.file].tree) or "")
            if ("", WHOLE_FILE) not in problems
            else "",
            solution="solution.py" if self._is_one_file else "solution",
        )
        options.append(
            'starter=Path("starter.py")' if self._is_one_file else 'starter=Path("starter")'
        )
        options += _options(
            course=_COURSE if draft.course else "",
            files=sorted(draft.given),
            runner=draft.runner if has_test_files else "",
            libraries=sorted(name for name in draft.libraries if name != draft.runner),
            course_modules=draft.absent_modules,
        )
        options.append("forgiving=False")
        options.append(
            _Bracketed("problems=[", [self._problem(*each) for each in problems.items()], "]")
        )
        body = _laid_out(_Bracketed("assignment = Assignment(", options, ")"), "")
        code_alone = re.sub(r"""("(\\.|[^"\\])*"|'(\\.|[^'\\])*')""", '""', body)
        used = [name for name in _PUBLIC_NAMES if re.search(rf"(?<![\w.]){name}\(", code_alone)]
        return (
            '"""Made from existing tests. Work gets full marks when it passes them all."""\n\n'
            f"# stringlab import, version {IMPORT_FORMAT}\n"
            "from pathlib import Path\n\n"
            f"from stringlab.assignment import {', '.join(used)}\n\n"
            f"{body}\n"
        )

    def _problem(self, key: tuple[str, str], tests: list[FoundTest]) -> _Bracketed:
        file, name = key[0] or self._draft.file, key[1]
        given = [test for test in tests if test.is_given]
        visible = [test for test in tests if not (test.is_given or test.is_hidden)]
        hidden = [test for test in tests if test.is_hidden]
        points = sum(map(self._points, visible))
        options: list[_Code] = [_literal(self._path("solution", file)), _literal(round(points, 6))]
        options += _options(
            name="" if name == WHOLE_FILE else name, file="" if file == self._draft.file else file
        )
        titles = _titles(visible + hidden)
        if visible and (self._has_weights or given):
            groups = [self._group(titles[t], t, given if t is visible[-1] else []) for t in visible]
            options.append(_Bracketed("groups=[", [*groups], "]"))
        elif visible:
            options += [self._cases("examples=", visible), *["each_case=True"] * (len(visible) > 1)]
        if hidden:
            options.append(
                _Bracketed("hidden=[", [self._group(titles[t], t, []) for t in hidden], "]")
            )
        if any(test.case.way is Way.PROGRAM for test in tests):
            options.append("check_order=False")
        options += _options(steps=max(steps_for(test) or 0 for test in tests))
        return _Bracketed("Problem(", options, ")")

    def _points(self, test: FoundTest) -> float:
        if test.fields.get("leaderboard_column"):
            return 0
        return float(test.fields.get("weight") or 0) if self._has_weights else 1

    def _group(self, title: str, test: FoundTest, given: list[FoundTest]) -> _Bracketed:
        fields = {
            new: test.fields[old] for old, new in _GRADESCOPE_NAMES.items() if test.fields.get(old)
        }
        items: list[_Code] = [
            _literal(title),
            _literal(self._points(test)),
            self._cases("", [test, *given]),
        ]
        visibility = test.fields.get("visibility") if test.is_hidden else ""
        is_a_test = test.file
        items += _options(visibility=visibility, gradescope=fields if is_a_test else {})
        return _Bracketed("Group(", items, ")")

    def _cases(self, label: str, tests: list[FoundTest]) -> _Bracketed:
        """Write a list of cases, with the neighbours from one file together."""
        items: list[_Bracketed] = []
        lists = []

        def shared(test: FoundTest) -> object:
            if test.file or test.source in self._draft.code:
                return test.source, test.case.data | {"name": "", "text": ""}
            return test

        for _, neighbours in groupby(tests, key=shared):
            first, *others = neighbours
            names: list[_Code] = [_literal(test.name) for test in (first, *others)]
            if first.file:
                skips = _options(skips=first.case.data.get("skips"))
                lists.append(_Bracketed("*Tests(", [_literal(first.file), *names, *skips], ")"))
                items.append(lists[-1])
            elif first.source in self._draft.code:
                options = _options(
                    module=first.case.data.get("module"), flags=first.case.data.get("flags")
                )
                path = _literal(self._path("solution", first.source))
                lists.append(_Bracketed("*Doctests(", [path, *names, *options], ")"))
                items.append(lists[-1])
            else:
                items.append(self._single_case(first))
        if items == lists and len(items) == 1:
            return items[0]._replace(opening=label + items[0].opening[1:])
        return _Bracketed(f"{label}[", [*items], "]")

    def _single_case(self, test: FoundTest) -> _Bracketed:
        case = test.case
        if isinstance(case, Input):
            return _Bracketed("Input(", [self._text(case.input, "input")], ")")
        if isinstance(case, Doctest):
            options: list[_Code] = ['module=""'] * (case.module is not None)
            options += _options(flags=case.flags)
            return _Bracketed(
                "Doctest(",
                [self._text(case.text, "doctest"), _literal(case.name), *options],
                ")",
            )
        [expected] = command_of(test).answer or [{}]
        items: list[_Code] = [
            _literal(test.label),
            f"output={self._text(expected['printed'], 'output')}",
        ]
        if "standard error" in expected:
            items.append(f"errors={self._text(expected['standard error'], 'errors')}")
        return _Bracketed("Command(", items + _options(status=expected["exit status"]), ")")

    def _text(self, text: str, role: str) -> str:
        """Write a text as code: itself if it is short, or else the reading of a new file."""
        if len(text) <= _LONGEST_INLINE or "\r" in text:
            return _literal(text)
        self._texts += 1
        name = f"texts/{role}-{self._texts}.txt"
        self.contents[name] = text.encode()
        return f'Path("{name}").read_text("utf-8")'


def _titles(tests: list[FoundTest]) -> dict[FoundTest, str]:
    """Name each test for its group: by its docstring's first line, if no other has the same."""
    titles: dict[str, FoundTest] = {}
    for test in tests:
        choices = [test.fields.get("title", "")[:_LONGEST_TITLE], test.name, test.label]
        titles[next(title for title in choices if title and title not in titles)] = test
    return {test: title for title, test in titles.items()}


def _options(**values: Any) -> list[_Code]:
    """Write the keyword arguments that are not empty."""
    options: list[_Code] = []
    for name, value in values.items():
        if value and isinstance(value, list):
            options.append(_Bracketed(f"{name}=[", [*map(_literal, value)], "]"))
        elif value:
            options.append(f"{name}={_literal(value)}")
    return options


def _literal(value: Any) -> str:
    """Write a plain value as Python code, with double quotes where that is simple."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_literal(k)}: {_literal(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_literal, value))}]"
    if isinstance(value, str) and value.replace("\n", "").isprintable():
        return json.dumps(value, ensure_ascii=False)
    return repr(value).removesuffix(".0") if isinstance(value, float) else repr(value)


def _on_one_line(code: _Code) -> str:
    if isinstance(code, str):
        return code
    return code.opening + ", ".join(map(_on_one_line, code.items)) + code.closing


def _laid_out(code: _Code, indent: str) -> str:
    line = _on_one_line(code)
    if isinstance(code, str) or len(indent + line) < _WIDTH:
        return indent + line
    items = "".join(f"{_laid_out(item, indent + _INDENT)},\n" for item in code.items)
    return f"{indent}{code.opening}\n{items}{indent}{code.closing}"


# Write the assignment's folder: all of it or none, and over nothing.


def save(folder: Path, contents: dict[str, bytes]) -> None:
    """Write files into a folder. One that is already there must be the same, and is left alone."""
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
