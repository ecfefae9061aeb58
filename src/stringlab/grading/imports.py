"""Which of a file's imports get a stand-in, and what to say about those that cannot work."""

import ast
import sys
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase

from ..assignment import Assignment
from ..running.outcome import CallError
from .analysis.outline import Outline, Part

_WINDOWED = "tkinter turtle turtledemo idlelib webbrowser antigravity pygame *graphics*".split()


def stood_in(outline: Outline, assignment: Assignment) -> list[str]:
    """The course's own modules, and those that would open a window."""
    patterns = [*_WINDOWED, *assignment.course_modules]
    modules = {module for part in outline.parts for module in part.imports}
    return sorted(m for m in modules if any(fnmatchcase(m.lower(), p.lower()) for p in patterns))


def missing_modules(outline: Outline, assignment: Assignment) -> dict[str, int]:
    """Each with the line of its first import. A `try` that expects the loss is left alone."""
    present = {*sys.stdlib_module_names, *stood_in(outline, assignment), "stringlab", ""}
    missing: dict[str, int] = {}
    for part in outline.parts:
        for node, module in part.import_statements():
            if module not in present and not any(type(a) is ast.Try for a in part.ancestors(node)):
                missing.setdefault(module, node.lineno)
    return missing


def import_notes(
    outline: Outline, assignment: Assignment, failing: Iterable[Part]
) -> Iterator[str]:
    """`failing` is the code of the functions that fail."""
    for module, line in missing_modules(outline, assignment).items():
        from difflib import get_close_matches

        public = sorted(name for name in sys.stdlib_module_names if not name.startswith("_"))
        close = get_close_matches(module.lower(), public, n=1, cutoff=0.8)
        advice = (
            f"Did you mean {close[0]}? As it is, Python itself would stop at that line."
            if close
            else "Only the standard library is available when grading, and no file beside yours."
        )
        yield f"Line {line}: there is no module named {module}. {advice}"
    used = {module for part in failing for module in part.imports}
    for module in filter(used.__contains__, stood_in(outline, assignment)):
        yield f"Your functions use the module {module}, which does nothing when grading."


def as_python_would_say(mishap: CallError, outline: Outline, missing: dict[str, int]) -> CallError:
    """Python would have stopped at a failed import. We went on, so its names are undefined."""
    if mishap.name == "NameError" and mishap.text.count("'") >= 2:
        for part in outline.definers(name := mishap.text.split("'")[1]):
            for node, module in part.import_statements():
                is_plain = isinstance(node, ast.Import)
                bound = {(a.asname or a.name).partition(".")[0]: a.name for a in node.names}
                is_its_own = not is_plain or bound.get(name, "").partition(".")[0] == module
                if module in missing and is_its_own:
                    text = f"No module named {module!r}"
                    return mishap._replace(name="ModuleNotFoundError", text=text)
    return mishap
