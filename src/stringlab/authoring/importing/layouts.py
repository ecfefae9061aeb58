"""List the ways in which a solution may be meant to lie in the course's folder.

A solution often lies apart, or has another name than the tests import. Which way is right is found
by running the tests, so this only has to put the likeliest first.
"""

import os
import re
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path, PurePosixPath

from ...core.errors import InputError
from ...core.folders import EMPTY_FOLDER
from ...grading.suite import runner_for
from ...grading.work import NOTEBOOK, as_source
from .course_folder import files_under, has_pytest_settings, is_pytest_setting, read_course
from .discovery import TEST_FILE_NAME
from .draft import Draft, Order, RefusalError, code_in
from .requirements import libraries_of, names_taken

_NAME_OF_A_ROLE = re.compile(
    r"(?i)(^|[_-])(example|exemplar|sol|soln|solutions?|solved|answers?|starter|stub|template)\d*$"
)
"""A name that says what a file is for, and so is not the one that learners' files have."""
_MOST_OTHER_NAMES = 3
_MOST_TEST_FILES_READ = 200


def drafts(order: Order, out: Path) -> Iterator[Draft | RefusalError]:
    """Yield each way to try, or why a folder cannot be the course's. All paths are absolute."""
    sources = _solution_files(order)
    tests_text = _text_of_tests(order)
    left_out = {out, *sources, *(Path(name).absolute() for name in order.leave_out)}
    starter = order.starter
    keep = [*filter(None, [order.tests]), *order.given]
    last_resorts = []
    for root in _roots(order, tests_text):
        is_handout = starter and (order.tests or root).is_relative_to(starter)
        apart = {starter} if starter and not is_handout else set()
        try:
            course = read_course(root, left_out | apart, keep)
        except RefusalError as refusal:
            yield refusal
            continue
        likely, unlikely = _placements(order, sources, root, course, tests_text)
        # Tests may compare the learner's answers with those of the solution, where it lies.
        oracles = {
            path.relative_to(root).as_posix(): path.read_bytes()
            for path in sources
            if path.is_relative_to(root) and re.search(rf"\b{re.escape(path.stem)}\b", tests_text)
        }
        for paths in dict.fromkeys(map(tuple, likely + unlikely)):
            make = partial(_draft, order, root, dict(zip(paths, sources, strict=True)))
            if list(paths) in likely:
                yield make(course)
            else:
                last_resorts.append(partial(make, course))
            if oracles.keys() - set(paths):
                last_resorts.append(partial(make, course | oracles))
    yield from (make_draft() for make_draft in last_resorts)


def _solution_files(order: Order) -> list[Path]:
    """List what learners write. The main file is first."""
    files = []
    for path in order.solutions:
        inside = [path] if path.is_file() else files_under(path, order.given)
        for file in inside:
            is_among_tests = _is_below(file, order.tests) and not _is_below(path, order.tests)
            is_test = is_among_tests or TEST_FILE_NAME.fullmatch(file.name)
            is_setting = file.name.startswith(".") or is_pytest_setting(file.name, b"[tool.pytest")
            if file == path or not (is_test or is_setting):
                files.append(file)
    if not any(file.suffix in (".py", NOTEBOOK) for file in files):
        raise InputError("--from names no Python file: give the solution's .py file, or its folder")

    def rank(file: Path) -> tuple[bool, ...]:
        is_code = file.suffix in (".py", NOTEBOOK) and file.name != "__init__.py"
        return not is_code, file not in order.solutions, file.name != "main.py"

    return sorted(dict.fromkeys(files), key=rank)


def _is_below(path: Path, folder: Path | None) -> bool:
    return folder is not None and path.is_relative_to(folder)


def _text_of_tests(order: Order) -> str:
    """Return the commands and the test files as one text, which shows what names they use."""
    paths = [path for path in map(Path, order.words) if path.suffix == ".py" and path.is_file()]
    if order.tests:
        paths += [order.tests] if order.tests.is_file() else files_under(order.tests)
    paths = [
        path for path in paths if path.suffix in (".py", ".txt") and path not in order.solutions
    ]
    texts = [path.read_bytes().decode(errors="replace") for path in paths[:_MOST_TEST_FILES_READ]]
    return "\n".join([*order.commands, *texts]).replace("\0", "")


def _roots(order: Order, tests_text: str) -> list[Path]:
    """List the folders in which the tests may be meant to run, the smallest first."""
    here = Path.cwd()
    parents = [path.parent for path in order.solutions]
    tests = order.tests if not order.tests or order.tests.is_dir() else order.tests.parent
    if order.commands:
        return [here]
    if tests and not tests.is_relative_to(here):
        if tests.is_relative_to(parents[0]):
            return [parents[0]]
        return [tests.parent, tests] if tests.name in ("test", "tests") else [tests, tests.parent]
    if not all(parent.is_relative_to(here) for parent in parents):
        return [here] if tests else [Path(os.path.commonpath(parents))]
    others = [*filter(None, [tests]), *(path.parent for path in order.given)]
    lowest = Path(os.path.commonpath([*parents, *others]))
    folders = [each for each in (lowest, *lowest.parents) if each.is_relative_to(here)] or [here]
    if tests and runner_for({"": tests_text}, has_pytest_settings=False) == "pytest":
        # pytest heeds the settings and each conftest.py above the tests, so those must come along.
        configured = [index for index, each in enumerate(folders) if has_pytest_settings(each)]
        folders = folders[max(configured, default=0) :]
    return [each for each in folders if each == here or not (each / "__init__.py").exists()]


def _placements(
    order: Order, sources: list[Path], root: Path, course: dict[str, bytes], tests_text: str
) -> tuple[list[list[str]], list[list[str]]]:
    """List the likely ways and the others, as the paths of the solution's files in the course."""

    def seen_from(folder: Path, prefix: str = "") -> list[str]:
        paths = [PurePosixPath(prefix, path.relative_to(folder).as_posix()) for path in sources]
        return [re.sub(rf"{re.escape(NOTEBOOK)}$", ".py", str(path)) for path in paths]

    main, starter = sources[0], order.starter
    common = Path(os.path.commonpath([path.parent for path in order.solutions]))
    plain = seen_from(common)
    is_one_folder = len(order.solutions) == 1 and order.solutions[0].is_dir()
    names = _other_names(main, course, tests_text)
    has_role_name = _NAME_OF_A_ROLE.search(main.stem)
    if starter and starter.suffix == ".py":
        if starter.is_relative_to(root) and starter.stem in re.findall(r"\w+", tests_text):
            names[:0] = [starter.relative_to(root).as_posix(), starter.name]
        if has_role_name and not _NAME_OF_A_ROLE.search(starter.stem):
            names.append(starter.name)
    renamed = [[name, *plain[1:]] for name in names]
    bare = seen_from(order.solutions[0]) if is_one_folder else plain
    renamed.append([re.sub(r"(?i)[_-]sol(n|ution)?(?=\.py$)", "", path) for path in bare])
    is_imported = re.search(rf"\b{re.escape(main.stem)}\b", tests_text)
    ways = renamed[:-1] if has_role_name or not is_imported else []
    if all(path.is_relative_to(root) for path in sources):
        # Learners have no folder named solution, and a program needs none.
        above = main.relative_to(root).parts[:-1]
        if not tests_text or any(map(_NAME_OF_A_ROLE.search, above)):
            ways.append(plain)
        ways.append(seen_from(root))
    ways.append(plain)
    for folder in [common, order.solutions[0]] if is_one_folder else [common]:
        ways.append(seen_from(folder))
        # The course may have a stub where the solution belongs.
        own = f"/{seen_from(folder)[0]}"
        stubs = [name.removesuffix(own) for name in course if name.endswith(own)]
        if starter and starter.is_relative_to(root):
            home = starter if starter.is_dir() else starter.parent
            stubs.insert(0, home.relative_to(root).as_posix())
        ways += [seen_from(folder, prefix) for prefix in stubs[:_MOST_OTHER_NAMES]]
    return ways, renamed


def _other_names(main: Path, course: dict[str, bytes], tests_text: str) -> list[str]:
    """List the files that the tests import or run, and that may stand for the solution."""
    solution = code_in(_source(main), str(main))
    defined = set(solution.definitions) or set(solution.binders)
    modules = re.findall(r"(?m)^[ \t>]*(?:from +([\w.]+) +import\b|import +([\w., ]+))", tests_text)
    listed = ",".join(map("".join, modules)).split(",")
    dotted = [each.split()[0] for each in listed if each.strip()]  # Without any `as`.
    names = [name.strip(".").replace(".", "/") + ".py" for name in dotted]
    names += re.findall(r"""["' ]([\w/-]+\.py)\b""", tests_text)
    scored = {}
    for name in names:
        module = name.removesuffix(".py").replace("/", ".")
        if module.partition(".")[0] in sys.stdlib_module_names or name.startswith("/"):
            continue
        words = names_taken(module, tests_text) - {"py"}
        is_absent = name not in course and not libraries_of([module.partition(".")[0]])
        if words & defined or (words <= {"*"} and is_absent):
            scored[name] = len(words & defined), name not in course
    return sorted(scored, key=lambda name: scored[name], reverse=True)[:_MOST_OTHER_NAMES]


def _source(path: Path) -> bytes:
    """Read a file, or the code of a notebook."""
    return as_source(path.name, path.read_bytes())


def _draft(order: Order, root: Path, sources: dict[str, Path], course: dict[str, bytes]) -> Draft:
    solution = {name: _source(path) for name, path in sources.items()}
    draft = Draft(root, solution, {n: data for n, data in course.items() if n not in solution})
    for path in order.given:
        if not path.is_relative_to(root):
            raise InputError(f"--given {path} does not lie in the course's folder, {root}")
        draft.given.update(name for name in draft.course if (root / name).is_relative_to(path))
    if order.starter:
        _take_starter(draft, order.starter)
    return draft


def _take_starter(draft: Draft, starter: Path) -> None:
    """Find the starter of each of the learner's files. What else it has is given."""
    if starter.is_file():
        named = [name for name in draft.solution if PurePosixPath(name).name == starter.name]
        draft.starter[(named or [draft.file])[0]] = _source(starter)
        return
    files = {}
    for path in files_under(starter):
        if path.name != EMPTY_FOLDER:
            name = path.relative_to(starter).as_posix()
            twin = name.removesuffix(NOTEBOOK) + ".py"
            is_notebook = any(f"/{own}".endswith(f"/{twin}") for own in draft.solution)
            if is_notebook:
                files[twin] = _source(path)
            else:
                files[name] = path.read_bytes()
    # Its top may stand for a folder of the course, such as src, or lie above the course's.
    alike = [name for name in files if PurePosixPath(name).name == PurePosixPath(draft.file).name]
    main = draft.file if draft.file in alike else next(iter(alike), "")
    if not main:
        raise InputError(f"the starter {starter} has no {PurePosixPath(draft.file).name}")
    missing_top = draft.file.removesuffix(main) if draft.file.endswith(main) else ""
    extra_top = main.removesuffix(draft.file) if main.endswith(draft.file) else ""
    for name, data in files.items():
        name = missing_top + name.removeprefix(extra_top)
        if name in draft.solution and (name.endswith(".py") or data != draft.solution[name]):
            draft.starter[name] = data
        elif draft.course.setdefault(name, data).split() == data.split():
            draft.solution.pop(name, None)  # It is data, which learners need not hand back.
            draft.given.add(name)
        else:
            draft.warnings.append(
                f"The starter's {name} differs from the course's, which stays private. If learners "
                "write it, name it with --from."
            )
