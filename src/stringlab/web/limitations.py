"""Find the failures that the browser's Python may have caused, which are never the learner's."""

import ast
import re
import sys
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from ..assignment.loaded import LoadedAssignment
from ..core.showing import shown
from ..grading import Failure, Report
from ..grading.examiner import parts_run
from ..grading.imports import missing_modules
from ..grading.report import TOP_LEVEL_FAILURE, Cause, Note
from ..grading.top_level import TopLevelErrors, top_level_notes
from ..source.outline import Outline, Part

TOP_LEVEL = ""
"""Takes the place of a function's name, for what happens as a file is loaded."""
ALL_TESTS = "the tests"
"""Takes its place for the one run of an assignment's tests."""
TOO_DEEP = (
    "The recursion is too deep for the browser, which has room for only a few hundred calls "
    "that pass through the likes of lru_cache, sum or str."
)
TOO_SLOW = (
    "It was stopped after a long time. It may never end, or it may only be that Python is much "
    "slower in a browser."
)
_THREADS = "Python in a browser has no threads."
_PROCESSES = "Python in a browser cannot start processes."
_TIME_ZONES = "Python in a browser has no time zones."
_NETWORK = "Python in a browser has no sockets, and no event loop of its own."
_SIGNALS = "Python in a browser has no signals or timers."
_SIZES = "Python in a browser is 32-bit, so a length or an index must be under 2**31."
_MEMORY = "Python in a browser is 32-bit, so its objects have other sizes."
_ORDER = (
    "The answer may depend on the order of a set, or on hash(), and these differ in a browser. "
    "No Python promises that order, so it is best not to rely on it."
)
_BY_ERROR = [
    ("can't start new thread", _THREADS),
    ("does not support processes|multiprocessing", _PROCESSES),
    (r"Stack overflow \(used", TOO_DEEP),
    ("No time zone found", _TIME_ZONES),
    ("Cannot stack switch", _NETWORK),
    (r"convert to C |index-sized integer|<= sys\.maxsize|(string|bytes) is too long", _SIZES),
    ("has too many items", _SIZES),
]
_BY_NAME = {
    **dict.fromkeys(["Thread", "Timer", "ThreadPoolExecutor", "start_new_thread"], _THREADS),
    **dict.fromkeys(["multiprocessing", "subprocess", "ProcessPoolExecutor"], _PROCESSES),
    **dict.fromkeys(["fork", "popen"], _PROCESSES),
    **dict.fromkeys(["zoneinfo", "tzset"], _TIME_ZONES),
    **dict.fromkeys(["asyncio", "socket"], _NETWORK),
    **dict.fromkeys(["alarm", "setitimer"], _SIGNALS),
    **dict.fromkeys(["getsizeof", "tracemalloc", "calcsize"], _MEMORY),
}
"""Modules, and names in modules. Code that uses one may catch its error, and go wrong later."""


class Limitation(NamedTuple):
    """An error that the worker saw the browser cause."""

    function: str
    error: str
    why: str


class Judgement(NamedTuple):
    """A report that blames the learner for nothing that the browser may have caused."""

    report: Report
    unjudged: dict[str, str]
    """Why, for each problem whose failure in the report is not to be believed."""


def judged(
    report: Report,
    assignment: LoadedAssignment,
    outline: Outline,
    errors: TopLevelErrors,
    met: Sequence[Limitation],
    lacking: Collection[str],
) -> Judgement:
    """Set apart the problems, and the top-level statements, that a browser cannot judge.

    `lacking` has the modules of the assignment's libraries that a browser cannot import, such as
    numpy or PIL._imaging.
    """
    excused = {}
    for statement, error in errors.items():
        part = outline.part_at(statement.node.lineno)
        assert part
        why = why_of_error(error.describe(), TOP_LEVEL, met, lacking) or _why_of_code(
            [part], outline
        )
        if why:
            excused[part] = why
    unjudged = {}
    for problem in assignment.problems:
        result = report.problems[problem.name]
        if not result.failure:
            continue
        parts = parts_run(problem, assignment.cases[problem.name], result.function, outline)
        needed = (why for part, why in excused.items() if part in parts or not result.cases)
        why = (
            why_of_error(result.failure.error or "", result.function, met, lacking)
            or next(needed, "")
            or _why_of_code(parts, outline)
            or _why_of_order(result.failure, parts)
        )
        if why:
            unjudged[problem.name] = why
    if lacking:
        report = _without_notes_on(lacking, report, assignment, outline)
    return Judgement(_without_blame_for(excused, report, outline), unjudged)


def why_of_error(
    error: str, function: str, met: Sequence[Limitation], lacking: Collection[str]
) -> str:
    """Say how the browser may have caused an error, or return '' if any Python would have it."""
    for limitation in met:
        if limitation.function in (function, ALL_TESTS) and limitation.error == error:
            return limitation.why
    for pattern, why in _BY_ERROR:
        if re.search(pattern, error):
            return why
    # Some versions of Pyodide have words of their own for a part of the library that they lack.
    missing = re.search(r"(?:No module named|The module) '(\w+)", error)
    if missing and (missing[1] in sys.stdlib_module_names or missing[1] in lacking):
        return f"Python in a browser has no module named {missing[1]}."
    for module in lacking:
        package, _, name = module.rpartition(".")
        if f"No module named '{module}'" in error or f"name '{name}' from '{package}'" in error:
            return f"Python in a browser has no module named {module}."
    return ""


def _why_of_code(parts: Iterable[Part], outline: Outline) -> str:
    """Look in some statements for the use of what a browser lacks."""
    modules = {module for part in outline.parts for module in part.imports}
    names: set[str] = set()
    for part in parts:
        names |= part.imports
        for statement in part.all(ast.ImportFrom):
            if statement.module and statement.module.partition(".")[0] in sys.stdlib_module_names:
                names |= {alias.name for alias in statement.names}
        for attribute in part.all(ast.Attribute):
            if ast.unparse(attribute).partition(".")[0] in modules:
                names.add(attribute.attr)
    return next((why for name, why in _BY_NAME.items() if name in names), "")


def _why_of_order(failure: Failure, parts: set[Part]) -> str:
    """See whether a set may have put the right items in another order, or broken a tie."""
    calls = [call for part in parts for call in part.all(ast.Call)]
    has_set = any(part.all(ast.Set) or part.all(ast.SetComp) for part in parts)
    if failure.error or not (has_set or any(_is_call(call, "set", "hash") for call in calls)):
        return ""
    if failure.comparisons:
        _, expected, got = failure.comparisons[0]
    else:
        expected = shown(failure.expected)
        got = repr(failure.got) if failure.got_type == "str" else failure.got or ""
    # Small whole numbers have the same order in any Python.
    if re.fullmatch(r"[\[(]?(\d{1,9}\b,? ?)*[\])]?", expected):
        return ""
    choices = [call for call in calls if _is_call(call, "min", "max") and call.keywords]
    breaks_ties = any(_is_call(items, "set") for call in choices for items in call.args)
    return _ORDER if breaks_ties or sorted(expected) == sorted(got) else ""


def _is_call(node: ast.expr, *functions: str) -> bool:
    return isinstance(node, ast.Call) and getattr(node.func, "id", "") in functions


def _without_notes_on(
    lacking: Collection[str], report: Report, assignment: LoadedAssignment, outline: Outline
) -> Report:
    """Drop each note that calls a module missing, where only the browser lacks it."""
    missing = missing_modules(outline, assignment)
    lines = {line for module, line in missing.items() if module in lacking}
    notes = [note for note in report.notes if isinstance(note, Note)]
    kept = (e for e in notes if e.cause is not Cause.MISSING_MODULE or e.line not in lines)
    return replace(report, notes=tuple(kept))


def _without_blame_for(excused: dict[Part, str], report: Report, outline: Outline) -> Report:
    """Put a note in the place of the finding on each of these top-level statements."""
    lines = {part.node.lineno: why for part, why in excused.items()}
    if not lines:
        return report
    offsets = {file.name: file.offset for file in outline.listing.files}
    in_listing = {each: each.line + offsets.get(each.file, 0) for each in report.rules}
    rules = [e for e in report.rules if e.rule != TOP_LEVEL_FAILURE or in_listing[e] not in lines]
    notes = [
        Note(f"Line {outline.place(line)} cannot run here. {why}", Cause.BROWSER, line)
        for line, why in lines.items()
    ]
    notes += top_level_notes([replace(each, line=in_listing[each]) for each in rules], outline)
    for note in report.notes:
        assert isinstance(note, Note)  # Only a stored report has bare words.
        if note.cause is not Cause.TOP_LEVEL_PASSED_OVER and note.line not in lines:
            notes.append(note)
    return replace(report, rules=tuple(rules), notes=tuple(notes))
