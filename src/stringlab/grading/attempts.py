"""Find which function of a file answers a problem, and say why another was passed over."""

import ast
import re
import sys
from collections.abc import Collection, Iterator

from ..assignment import Problem
from ..assignment.loaded import LoadedAssignment
from ..source.aliases import supplied_names, suppliers
from ..source.nodes import Function, is_test_name, plain_name
from ..source.outline import Outline, Part
from ..source.stubs import is_class_of_stubs, is_placeholder
from .report import Cause, Note

_LEAST_LIKENESS = 0.82
"""How alike two names must be, from 0 to 1, for one to be a misspelling of the other."""
_SHORTEST_WORD = 6
"""A shorter ending may be shared by two names by chance."""
_HELPER_WORDS = {"help", "helper", "aux", "inner", "impl", "step", "loop", "rec", "util"}


def find_attempt(problem: Problem, outline: Outline, defined: Collection[str]) -> str | None:
    """Return the name of the function that answers a problem, or None if it is not attempted.

    `defined` holds the names that exist once the file has run. A placeholder is no attempt.
    """
    for name in problem.names:
        definition = outline.definition(name)
        if definition:
            if not is_placeholder(definition):
                return name
        elif is_class_of_stubs(name, outline):
            continue
        elif name in defined and not _came_with_star_import(name, outline):
            return name
    return None


def _came_with_star_import(name: str, outline: Outline) -> bool:
    """Return whether a name is the standard library's: `from math import *` attempts no hypot."""
    if outline.definers(name):
        return False
    return any(part.imports & sys.stdlib_module_names for part in outline.star_imports)


# Functions in use that something later replaces.


def replaced_definitions(outline: Outline, reached: set[Part]) -> Iterator[Note]:
    """Yield a note for each function in use that a later def or a star import replaces."""
    lines_by_name: dict[str, list[int]] = {}
    for part in outline.parts:
        lines_by_name.setdefault(part.name, []).append(part.node.lineno)
    for part in outline.parts:
        lines = lines_by_name[part.name]
        if not part.name or part not in reached:
            continue
        if len(lines) > 1:
            earlier, last = map(outline.place, lines[-2:])
            yield Note(
                f"{part.name} is defined on line {earlier} and again on line {last}. Only the one "
                f"on line {last} runs. Delete the one that you do not want.",
                Cause.DEFINED_TWICE,
            )
        yield from _replaced_by_star_import(part, outline)


def _replaced_by_star_import(part: Part, outline: Outline) -> Iterator[Note]:
    for _, star_import in suppliers(part.name, outline):
        if part.name in (supplied_names(star_import) or ()):
            module = star_import.module
            yield Note(
                f"`from {module} import *` on line {outline.place(star_import.lineno)} replaces "
                f"your {part.name} on line {outline.place(part.node.lineno)} with that of "
                f"{module}. Move the import to the top.",
                Cause.REPLACED_BY_IMPORT,
            )


# Work that counts as no attempt.


def overlooked_work(problem: Problem, assignment: LoadedAssignment, outline: Outline) -> list[Note]:
    """Return a note on why a learner's work on a problem counts as no attempt, if there is any.

    The function may be indented, replaced further down, or misspelt.
    """
    for part in outline.parts:
        for function in part.all(ast.FunctionDef):
            if function.name == problem.name and not is_placeholder(function):
                where = f"The {problem.name} on line {outline.place(function.lineno)}"
                if function is not part.node:
                    words = f"{where} is indented, so it cannot be called. Move it to the margin."
                    return [Note(words, Cause.INDENTED_DEFINITION)]
                return [_replacement_note(problem.name, where, outline)]
    name = _misspelt_name(problem, assignment, outline)
    name = name or _lengthened_name(problem, assignment, outline)
    if name:
        advice = "Rename it to have it graded."
        words = f"Your file defines {name}: did you mean {problem.name}? {advice}"
        return [Note(words, Cause.MISNAMED)]
    return []


def _replacement_note(name: str, where: str, outline: Outline) -> Note:
    """Say which later line takes a function's name. `where` names the function and its line."""
    last = outline.definers(name)[-1]
    line = last.node.lineno
    if last.name == name:
        place = outline.place(line)
        return Note(
            f"{where} is replaced by the one on line {place}, which is only a placeholder "
            f"and is the one that runs. Delete the def on line {place}.",
            Cause.REPLACED_BY_PLACEHOLDER,
        )
    assigning_lines = []
    for node in last.all(ast.Name):
        if node.id == name and not isinstance(node.ctx, ast.Load):
            assigning_lines.append(node.lineno)
    line = min(assigning_lines, default=line)
    return Note(
        f"{where} cannot be called, as line {outline.place(line)} uses its name for something "
        "else. Use another name on that line.",
        Cause.REPLACED_BY_VARIABLE,
    )


def _misspelt_name(problem: Problem, assignment: LoadedAssignment, outline: Outline) -> str | None:
    """Find a function whose name is nearly the problem's, and that nothing uses."""
    given_names = _given_function_names(assignment)
    candidates = _own_functions(problem, outline, given_names)
    if not candidates:
        return None
    from difflib import get_close_matches  # Few files get this far, and it is slow to import.

    other_names = [plain_name(name) for name in given_names - set(problem.names)]
    for name in map(plain_name, problem.names):
        for close in get_close_matches(name, candidates, cutoff=_LEAST_LIKENESS):
            is_helper = candidates[close] in outline.reached_from(given_names)
            if not is_helper and not _ends_like_another(close, name, other_names):
                return candidates[close].name
    return None


def _lengthened_name(
    problem: Problem, assignment: LoadedAssignment, outline: Outline
) -> str | None:
    """Find a function that has the problem's name with a word added, like is_tidy_string."""
    if any(outline.definers(name) for name in problem.names):
        return None  # The learner knows the right name, so a longer one is a helper's.
    given_names = _given_function_names(assignment)
    wanted = _words(problem.name)
    calls = assignment.cases[problem.name].calls
    argument_count = len(calls[0].arguments[0]) if calls else 0
    for part in _own_functions(problem, outline, given_names).values():
        words = _words(part.name)
        if wanted not in (words[:-1], words[1:]) or _HELPER_WORDS & (set(words) - set(wanted)):
            continue
        is_another_problem = any(_words(name) == words for name in given_names)
        if is_another_problem or _has_other_purpose(part, outline):
            continue
        if isinstance(part.node, Function) and _accepts(part.node, argument_count):
            return part.name
    return None


def _has_other_purpose(function: Part, outline: Outline) -> bool:
    """Return whether a function is a helper, or has a test of its own as another problem would."""
    for user in outline.users_of(function):
        if not is_test_name(user) and user != "main":
            return True
        if plain_name(user) == "test" + plain_name(function.name):
            return True
    return False


def _accepts(function: Function, argument_count: int) -> bool:
    parameters = function.args
    most = len(parameters.posonlyargs) + len(parameters.args)
    least = most - len(parameters.defaults)
    return least <= argument_count and (argument_count <= most or parameters.vararg is not None)


def _words(name: str) -> list[str]:
    """Split a name in camelCase or snake_case into its words, in lower case."""
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name).lower().replace("_", " ").split()


def _given_function_names(assignment: LoadedAssignment) -> set[str]:
    """Return the name of every function that the assignment asks for or supplies."""
    names: set[str] = set()
    for problem in assignment.problems:
        names.update(problem.names)
        names.update(re.findall(r"def (\w+)", problem.starter))
        names.update(helper.name for helper in problem.helpers)
    return names


def _own_functions(problem: Problem, outline: Outline, given_names: set[str]) -> dict[str, Part]:
    """Return the functions that the learner named and may mean for a problem, by `plain_name`."""
    # solve2 is another problem than solve1, however alike the names are.
    final_digit = problem.name[-1] if problem.name[-1].isdigit() else ""
    functions = {}
    for part in outline.parts:
        if not isinstance(part.node, Function) or is_placeholder(part.node):
            continue
        is_own = part.name not in given_names and not is_test_name(part.name)
        if is_own and part.name.endswith(final_digit):
            functions[plain_name(part.name)] = part
    return functions


def _ends_like_another(candidate: str, name: str, other_names: list[str]) -> bool:
    """Return whether a candidate ends in a word of another function's name, and not of this one.

    A name that ends in encode is no misspelling of one that ends in decode.
    """
    for length in range(_SHORTEST_WORD, len(candidate) + 1):
        ending = candidate[-length:]
        if not name.endswith(ending) and any(other.endswith(ending) for other in other_names):
            return True
    return False
