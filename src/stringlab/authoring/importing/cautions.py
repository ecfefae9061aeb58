"""What an author must be told, and what is refused."""

import ast
import re
from collections.abc import Iterable

from ..._support.errors import InputError
from ..._support.text import counted, join_words
from .companions import Companions
from .plan import ASSIGNMENT, SOLUTION, STARTER, Plan
from .python_file import Function, PythonFile, code_of, is_stub

_MOST_EXPLAINED = 3
_IDLE_LINTER = b'''"""Stands in for the course's linter, so that files which import it can run."""


def lint(*args, **kwargs):
    """Check nothing."""
'''
_FIXES_RANDOM = re.compile(
    r"\bseed\(|\b(patch|setattr)\b.*\b(random|randint|randrange|choice|shuffle)\b"
    r"|\brandom\.\w+ *=[^=]"
)


def refuse_failures(solution: PythonFile, failures: dict[str, str], companions: Companions) -> None:
    """Raise InputError, with their names, if the solution fails any tests."""
    if not failures:
        return
    named = [f"{name} ({why})" for name, why in list(failures.items())[:_MOST_EXPLAINED]]
    named += list(failures)[_MOST_EXPLAINED:]
    message = (
        f"{solution.path} fails {len(failures):,} of its own tests, so nothing was written: "
        f"{'; '.join(named)}."
    )
    raise InputError(" ".join([message, *outside_packages(companions)]))


def outside_packages(companions: Companions) -> list[str]:
    """Name each package that is needed but cannot be carried, and say where it is absent."""
    return [
        f"{file} imports {package}, which is neither beside it nor a part of Python. Learners' "
        "code and its tests run with the standard library alone, so what needs it cannot run in "
        "check, grade, a bundle or the page."
        for package, file in companions.outside.items()
    ]


def take_companions(plan: Plan, companions: Companions) -> None:
    """Put the helper modules and data files into a plan, unless one cannot go to learners."""
    if companions.refused:
        raise InputError(
            f"the tests import {companions.refused[0]} as well as the learner's {plan.file}. They "
            "run beside a learner's code, where the solution must not be: write the answers out"
        )
    for package in list(companions.outside):
        if package.endswith("linter"):
            del companions.outside[package]
            companions.contents[f"{package}.py"] = _IDLE_LINTER
            plan.warnings.append(
                f"{package}.py is not beside the solution, so one that checks nothing was "
                "written. Replace it with the real one before you hand the assignment out."
            )
    for name, data in companions.contents.items():
        if name in (ASSIGNMENT, SOLUTION, STARTER):
            raise InputError(
                f"the helper file {name} has a name that the assignment needs: rename it"
            )
        plan.contents[name] = data
        plan.carried.append(name)
    plan.warnings += outside_packages(companions)


def exposed_files(for_all: Companions, for_learners: Companions) -> list[str]:
    """Warn of the files that only hidden tests need, as they are not hidden themselves."""
    exposed = []
    for name in for_all.contents:
        if name not in for_learners.contents and not name.endswith("conftest.py"):
            exposed.append(name)
    if not exposed:
        return []
    return [
        f"Only hidden tests need {join_words(exposed)}, but a pack or a page holds all of "
        "`files`. Move anything secret into the hidden tests' own file."
    ]


def random_warning(files: Iterable[PythonFile], who: str) -> list[str]:
    """Return a warning if any of these files fixes what `random` gives."""
    if not any(_FIXES_RANDOM.search(file.text) for file in files):
        return []
    return [
        f"In {who}, `random` is seeded or mocked. A right answer that draws its numbers in "
        "another way may fail, here as under the original runner."
    ]


def copied_answers(plan: Plan, solution: PythonFile, files: Iterable[PythonFile]) -> list[str]:
    """Warn of each file that learners can read, and that has the code of an answer."""
    answers = {}
    for name in plan.problems:
        definition = solution.definition(name)
        if definition and not is_stub(definition):
            answers[code_of(ast.Module(definition.body, []))] = name
    warnings = []
    for file in files:
        found = []
        for node in file.tree.body:
            if isinstance(node, Function | ast.ClassDef):
                found.append(answers.get(code_of(ast.Module(node.body, []))))
        if names := [name for name in found if name]:
            warnings.append(
                f"{file.path.name} holds {counted(len(names), 'answer')} ({join_words(names)}), "
                "and a pack or a page would give it to learners."
            )
    return warnings
