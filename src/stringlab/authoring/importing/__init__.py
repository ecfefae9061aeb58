"""Make an assignment from a solution and the tests that it already has."""

from pathlib import Path
from typing import NamedTuple

from ..._support.errors import InputError
from ..._support.files import read_file
from ..._support.source import decode_leniently
from ..._support.text import join_words
from .finding import find_test_files, holds_tests, learners_module, root_folder
from .pairs import find_pairs
from .plan import Plan
from .planning import Planner
from .programs import plan_program
from .python_file import SIZE_LIMIT, PythonFile
from .saving import save
from .summary import summary_of
from .verifying import finish


class Imported(NamedTuple):
    """What the author is told."""

    summary: list[str]
    warnings: list[str]


def import_assignment(
    folder: Path, solution: Path, tests: Path | None = None, starter: Path | None = None
) -> Imported:
    """Write an assignment into a folder, or raise InputError and write nothing."""
    plan = _plan(PythonFile.read(solution), tests, PythonFile.read(starter) if starter else None)
    finish(plan)
    save(folder, plan.contents)
    return Imported(summary_of(plan), plan.warnings)


def _plan(solution: PythonFile, tests: Path | None, starter: PythonFile | None) -> Plan:
    if tests and not tests.samefile(solution.path):
        if tests.is_dir() or tests.suffix == ".py":
            return _plan_from_files(solution, tests, starter)
        text, _ = decode_leniently(read_file(tests, SIZE_LIMIT), str(tests))
        if ">>>" not in text:
            raise InputError(
                f"{tests} is neither a .py file nor a file of doctests. For pairs of input and "
                "output, name their folder"
            )
    module = learners_module(solution, [], starter)
    planner = Planner(solution, starter, module, solution.path.resolve().parent)
    if tests and not tests.samefile(solution.path):
        planner.take_doctest_file(tests, text)
    else:
        planner.take_own_tests()
    return planner.plan()


def _plan_from_files(solution: PythonFile, tests: Path, starter: PythonFile | None) -> Plan:
    files, others = find_test_files(tests, [file.path for file in (solution, starter) if file])
    pairs, alone = find_pairs(tests) if tests.is_dir() else ([], [])
    if pairs and not any(holds_tests(file.path) for file in files):
        files = []  # Such as a test.py that only feeds the pairs to the program.
    module = learners_module(solution, files, starter)
    if files:
        planner = Planner(solution, starter, module, root_folder(solution.path, tests))
        planner.take_files(files)
        plan = planner.plan()
        left_out = [path.relative_to(tests).as_posix() for path in others]
        left_out += [pair.name for pair in pairs]
        why = "only files named as test_x.py or x_test.py were taken"
    elif pairs:
        plan = plan_program(solution, starter, module, pairs)
        left_out = alone
        why = "each lacks its input or its output"
    else:
        raise InputError(f"{tests} has no test file, and no pair such as 1.in and 1.out")
    left_out = [name for name in left_out if not any(kept.endswith(name) for kept in plan.carried)]
    if left_out:
        plan.warnings.append(f"Left out, as {why}: {join_words(left_out)}.")
    return plan
