"""Decide which of a file's imports get a stand-in, and what to say of those that cannot work.

A stand-in is a module that accepts any use and does nothing, so that a file which imports the
course's linter or a graphics library can still be graded.
"""

import ast
import sys
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from fnmatch import fnmatchcase

from ..assignment.loaded import LoadedAssignment
from ..core.text import join_words
from ..running.libraries import installed
from ..running.outcome import CallError
from ..source.nodes import Import, bound_name
from ..source.outline import Outline, Part
from .report import Cause, Note
from .suite import needs_of

_WINDOWED = "tkinter turtle turtledemo idlelib webbrowser antigravity pygame *graphics*".split()
"""Patterns for the modules that open a window."""


def stand_in_modules(outline: Outline, assignment: LoadedAssignment) -> list[str]:
    """List the file's imports that are the course's own modules, or would open a window."""
    imported = {module for part in outline.parts for module in part.imports}
    imported -= _modules_in_folder(outline, assignment)
    return [module for module in sorted(imported) if is_stood_in_for(module, assignment)]


def is_stood_in_for(module: str, assignment: LoadedAssignment) -> bool:
    """Tell whether grading does without a module, unless the assignment brings it."""
    windowed = _WINDOWED if assignment.forgiving else []
    patterns = [pattern.lower() for pattern in (*windowed, *assignment.course_modules)]
    is_library = module.lower() in map(str.lower, assignment.libraries)
    return not is_library and any(fnmatchcase(module.lower(), pattern) for pattern in patterns)


def missing_modules(outline: Outline, assignment: LoadedAssignment) -> dict[str, int]:
    """Find the imported modules that grading does not have, each with its first line."""
    # The empty name is that of a relative import.
    present = {*sys.stdlib_module_names, *stand_in_modules(outline, assignment), "stringlab", ""}
    present |= _modules_in_folder(outline, assignment)
    present.update(installed(needs_of(assignment).libraries).importable)
    missing: dict[str, int] = {}
    for part in outline.parts:
        for node, module in part.import_statements():
            expects_to_fail = any(type(outer) is ast.Try for outer in part.ancestors(node))
            if module not in present and not expects_to_fail:
                missing.setdefault(module, node.lineno)
    return missing


def _modules_in_folder(outline: Outline, assignment: LoadedAssignment) -> set[str]:
    """Name each module and package of the course or the learner.

    Those in subfolders count too, since a test may put any folder on `sys.path`.
    """
    files = [*assignment.course_files, assignment.file, *outline.files]
    return {word for file in files if file.endswith(".py") for word in file[:-3].split("/")}


def import_notes(
    outline: Outline, assignment: LoadedAssignment, failing: Iterable[Part]
) -> Iterator[Note]:
    """Yield a note on each missing module, and on the stand-ins.

    A stand-in that the `failing` statements use gets a note of its own, as it may be why they fail.
    """
    for module, line in missing_modules(outline, assignment).items():
        advice = _advice_on_missing(module, assignment)
        words = f"Line {outline.place(line)}: there is no module named {module}. {advice}"
        yield Note(words, Cause.MISSING_MODULE, line)
    used = {module for part in failing for module in part.imports}
    stand_ins = stand_in_modules(outline, assignment)
    for module in stand_ins:
        if module in used:
            words = f"Your functions use the module {module}, which does nothing when grading."
            yield Note(words, Cause.STAND_IN_USED)
    if harmless := [module for module in stand_ins if module not in used]:
        words = f"Graded without {join_words(harmless)}, whose import does nothing here."
        yield Note(words, Cause.STAND_IN)


def _advice_on_missing(module: str, assignment: LoadedAssignment) -> str:
    public = sorted(name for name in sys.stdlib_module_names if not name.startswith("_"))
    if close := get_close_matches(module.lower(), public, n=1, cutoff=0.8):
        if assignment.own_modules:
            return f"If it is a file of yours, hand it in too. Or did you mean {close[0]}?"
        return f"Did you mean {close[0]}? As it is, Python itself would stop at that line."
    if not assignment.own_modules:
        return "Only the standard library is available when grading, and no file beside yours."
    libraries = join_words(["the standard library", *assignment.libraries])
    return f"If it is a file of yours, hand it in too. Besides those, grading has only {libraries}."


def as_python_would_say(
    error: CallError, outline: Outline, assignment: LoadedAssignment
) -> CallError:
    """Turn a NameError that comes from a failed import into that import's own error.

    Python would have stopped at the import. We went on, so its names are undefined.
    """
    if error.name != "NameError" or error.text.count("'") < 2:
        return error
    name = error.text.split("'")[1]
    missing = missing_modules(outline, assignment)
    for part in outline.definers(name):
        for node, module in part.import_statements():
            if module in missing and _binds(node, name, module):
                return error._replace(
                    name="ModuleNotFoundError", text=f"No module named {module!r}"
                )
    return error


def _binds(node: Import, name: str, module: str) -> bool:
    """Tell whether a name comes from this module, as `import a, b` names several."""
    if isinstance(node, ast.ImportFrom):
        return True
    aliases = (alias for alias in node.names if alias.name.partition(".")[0] == module)
    return name in map(bound_name, aliases)
