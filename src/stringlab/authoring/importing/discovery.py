"""Find what a course tests with: test files, doctests, pairs, or the solution's own asserts."""

import doctest
import posixpath
import re
from pathlib import Path

from ...core.cases import Command, Doctest, Input
from ...core.errors import InputError
from ...core.text import join_words
from ...grading.suite import runner_for
from ...source.outline import outline_of
from ...source.reading import docstrings_in
from .course_folder import is_pytest_setting
from .draft import Draft, FoundTest, Order, RefusalError, code_in
from .embedded import EmbeddedTests
from .pairs import Pair, find_pairs

TEST_FILE_NAME = re.compile(r"test.*\.py|.*_tests?\.py", re.IGNORECASE)
_HOLDS_TESTS = re.compile(rb"(?m)^\s*(async )?def test|^assert\b")
_RUNS_TESTS = re.compile(rb"\.discover\(|TestRunner\b|pytest\.main\(")
_TEXT_ENDINGS = ".txt", ".md", ".rst"
_SECRET_FOLDERS = {"secret", "hidden", "private"}
_SUBMITTED_FILES = re.compile(r"check_submitted_files\(\s*[\[(]([^\])]*)")


def find_tests(draft: Draft, order: Order) -> None:
    """Fill in the draft's `targets` and `runner`, and the tests that no runner has to find."""
    draft.tests += [FoundTest(Command(command), command) for command in order.commands]
    if order.tests and order.tests not in order.solutions:
        _take_files(draft, order.tests)
    elif order.tests or not order.commands:
        _take_own_tests(draft)
        if not draft.tests and not draft.targets:
            _take_files(draft, draft.root)


def solution_doctests(draft: Draft, flags: list[str]) -> list[FoundTest]:
    """Return a test for each of the solution's docstrings that has examples."""
    found = []
    for file, code in draft.code.items():
        # As in doctest.testmod(optionflags=doctest.ELLIPSIS).
        known = [*dict.fromkeys(flags + _flags_in(code.text))] or _flags_of_pytest(draft)
        for name, text in docstrings_in(code.text).items():
            if _has_examples(text, f"{file}: {name}"):
                module = None if file == draft.file else file
                case = Doctest(text, name, module=module, flags=known)
                found.append(FoundTest(case, f"the doctest of {name or file}", source=file))
    return found


def unused_test_files(draft: Draft) -> list[str]:
    """List the course's files that look like tests, and that the assignment does not run."""
    used = {test.file or test.source for test in draft.tests} | draft.opened
    unused = []
    for name in draft.course.keys() - used:
        *folders, own_name = name.split("/")
        is_among_tests = not {"test", "tests"}.isdisjoint(folders) and name.endswith((".py", ".in"))
        is_named_so = TEST_FILE_NAME.fullmatch(own_name) or name.endswith(".ok")
        data = draft.course[name]
        only_runs_others = _RUNS_TESTS.search(data) and not _HOLDS_TESTS.search(data)
        is_support = only_runs_others or own_name in ("__init__.py", "conftest.py")
        if (is_among_tests or is_named_so) and not is_support:
            unused.append(name)
    return sorted(unused)


def _take_files(draft: Draft, path: Path) -> None:
    if not path.is_relative_to(draft.root):
        raise RefusalError(f"{path} does not lie in the course's folder, {draft.root}", -1)
    target = path.relative_to(draft.root).as_posix()
    if path.is_file() and path.suffix != ".py":
        if b">>>" not in draft.course.get(target, b"").replace(b"\0", b""):
            raise InputError(
                f"{path.name} is neither a .py file nor a file of doctests. For pairs of input and "
                "output, name their folder. For another tester, give its command with --run"
            )
        _take_doctest_file(draft, target)
        return
    files = _test_files(draft, target)
    pairs, alone = find_pairs({name: draft.course[name] for name in draft.files_at(target)})
    # A test.py beside the pairs may only feed them to the program.
    if files and (not pairs or any(_HOLDS_TESTS.search(draft.course[name]) for name in files)):
        _take_test_files(draft, files, target)
    elif pairs:
        draft.leave_out(alone, "each lacks its input or its output")
        _take_pairs(draft, pairs)
    else:
        for name in draft.files_at(target):
            if name.endswith(_TEXT_ENDINGS) and b">>> " in draft.course[name]:
                _take_doctest_file(draft, name)


def _test_files(draft: Draft, target: str) -> list[str]:
    """List the files at or below a path that are named as tests, or else those that hold any."""
    if target in draft.course:
        return [target]
    below = [name for name in draft.files_at(target) if name.endswith(".py")]
    below = [name for name in below if not name.endswith("conftest.py")]
    named = [name for name in below if TEST_FILE_NAME.fullmatch(posixpath.basename(name))]
    return named or [name for name in below if _HOLDS_TESTS.search(draft.course[name])]


def _take_test_files(draft: Draft, files: list[str], target: str) -> None:
    sources = {name: draft.text(name) for name in files}
    for name, text in sources.items():
        outline_of(name, text)  # A mistake in a test file is told with its line.
    above = {posixpath.dirname(file) for file in files}
    has_settings = any(
        is_pytest_setting(name, data)
        and any(f"{f}/".startswith(name.rpartition("/")[0]) for f in above)
        for name, data in draft.course.items()
    )
    draft.runner = runner_for(sources, has_settings)
    # pytest's own settings say which files of a folder it takes.
    is_pytests_name = any(re.search(r"(^|/)test_[^/]*$|_test\.py$", name) for name in files)
    draft.targets = [target] if draft.runner == "pytest" and is_pytests_name else files
    for listed in _SUBMITTED_FILES.findall("\n".join(sources.values())):
        for name in re.findall(r"""["']([^"']+)["']""", listed):
            if name in draft.course and name not in draft.given:
                draft.solution[name] = draft.course.pop(name)
                draft.notes.append(f"Learners hand in {name} too, as a test looks for it.")


def _take_pairs(draft: Draft, pairs: list[Pair]) -> None:
    first_with_input: dict[str, str] = {}
    for pair in pairs:
        for name in pair.files:  # A learner's program could otherwise read the answers.
            del draft.course[name]
        label = pair.files[0]
        if (first := first_with_input.setdefault(pair.typed, label)) != label:
            draft.notes.append(f"{label} repeats {first}, so it counts once.")
            continue
        is_secret = not _SECRET_FOLDERS.isdisjoint(label.lower().split("/")[:-1])
        fields = {"hide_errors": "It fails a hidden case."} if is_secret else {}
        draft.tests.append(FoundTest(Input(pair.typed), label, fields, pair.expected))


def _take_doctest_file(draft: Draft, name: str) -> None:
    text = draft.text(name)
    if _has_examples(text, name):
        # A text that imports nothing must be meant to see the learner's names.
        module = "" if re.search(r">>> *(from|import) ", text) else None
        case = Doctest(text, name, module=module, flags=_flags_of_pytest(draft))
        draft.tests.append(FoundTest(case, name, source=name))


def _take_own_tests(draft: Draft) -> None:
    """Take the solution's doctests, and copy its asserts and test functions to a file apart."""
    draft.tests += solution_doctests(draft, [])
    for file, code in draft.code.items():
        starter = draft.starter.get(file)
        embedded = EmbeddedTests(code, code_in(starter, file) if starter else None)
        folder, module = posixpath.split(file.removesuffix(".py"))
        if not (text := embedded.test_file(module)):
            continue
        if not module.isidentifier():
            raise InputError(f"tests cannot import {file}: use letters, digits and _ in its name")
        name = posixpath.join(folder, f"{module}_test.py")
        while name in draft.course:
            name = name.replace("_test.py", "_own_test.py")
        draft.course[name] = text.encode()
        draft.targets.append(name)
        draft.never_called += embedded.never_called
        helpers = f", with {join_words(embedded.helpers)}" if embedded.helpers else ""
        draft.notes.append(f"The solution's own tests were copied to {name}{helpers}.")
        draft.leave_out(embedded.runners, "they only call other tests")
    if draft.targets:
        draft.runner = runner_for({name: draft.text(name) for name in draft.targets}, False)


def _flags_in(text: str) -> list[str]:
    asked = re.findall(r"\w+", " ".join(re.findall(r"optionflags *=[\s\w.|,\"'\[]*", text)))
    return [flag for flag in asked if flag in doctest.OPTIONFLAGS_BY_NAME]


def _flags_of_pytest(draft: Draft) -> list[str]:
    settings = [name for name, data in draft.course.items() if is_pytest_setting(name, data)]
    return _flags_in("\n".join(map(draft.text, settings)))


def _has_examples(text: str, name: str) -> bool:
    try:
        examples = doctest.DocTestParser().get_examples(text, name)
    except ValueError as error:
        raise InputError(f"doctest cannot read {name} ({error})") from None
    return any(not example.options.get(doctest.SKIP) for example in examples)
