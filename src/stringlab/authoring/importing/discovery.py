"""Find what a course tests with: test files, doctests, pairs, or the solution's own asserts."""

import doctest
import posixpath
import re
from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from ...core.cases import Command, Doctest, Input
from ...core.errors import InputError
from ...core.text import first_difference, join_words
from ...grading.suite import runner_for
from ...source.outline import outline_of
from ...source.reading import docstrings_in
from .course_folder import is_pytest_setting
from .draft import Draft, FoundTest, Order, RefusalError, text_of
from .embedded import EmbeddedTests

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


def test_files(draft: Draft, target: str) -> list[str]:
    """List the files at or below a path that are named as tests, or else those that hold any."""
    if target in draft.course:
        return [target]
    below = [name for name in _below(draft, target) if name.endswith(".py")]
    below = [name for name in below if not name.endswith("conftest.py")]
    named = [name for name in below if TEST_FILE_NAME.fullmatch(posixpath.basename(name))]
    return named or [name for name in below if _HOLDS_TESTS.search(draft.course[name])]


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
        looks_like_one = (
            is_among_tests or TEST_FILE_NAME.fullmatch(own_name) or name.endswith(".ok")
        )
        data = draft.course[name]
        only_runs_others = _RUNS_TESTS.search(data) and not _HOLDS_TESTS.search(data)
        is_support = only_runs_others or own_name in ("__init__.py", "conftest.py")
        if looks_like_one and not is_support:
            unused.append(name)
    return sorted(unused)


def _below(draft: Draft, folder: str) -> list[str]:
    return [name for name in draft.course if folder == "." or name.startswith(f"{folder}/")]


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
    files = test_files(draft, target)
    pairs, alone = find_pairs({name: draft.course[name] for name in _below(draft, target)})
    # A test.py beside the pairs may only feed them to the program.
    if files and (not pairs or any(_HOLDS_TESTS.search(draft.course[name]) for name in files)):
        _take_test_files(draft, files, target)
    elif pairs:
        draft.leave_out(alone, "each lacks its input or its output")
        inputs: dict[str, str] = {}
        for pair in pairs:
            for name in pair.files:  # A learner's program could otherwise read the answers.
                del draft.course[name]
            if inputs.setdefault(pair.typed, pair.files[0]) != pair.files[0]:
                draft.notes.append(
                    f"{pair.files[0]} repeats {inputs[pair.typed]}, so it counts once."
                )
                continue
            is_secret = not _SECRET_FOLDERS.isdisjoint(pair.files[0].lower().split("/")[:-1])
            fields = {"hide_errors": "It fails a hidden case."} if is_secret else {}
            draft.tests.append(FoundTest(Input(pair.typed), pair.files[0], fields, pair.expected))
    else:
        for name in _below(draft, target):
            if name.endswith(_TEXT_ENDINGS) and b">>> " in draft.course[name]:
                _take_doctest_file(draft, name)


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
        embedded = EmbeddedTests(
            code, outline_of(file, text_of(starter, file)) if starter else None
        )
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


# Find pairs of input and expected output, such as 1.in and 1.out.

_INPUT_WORDS = {"in", "input", "inputs", "stdin"}
_OUTPUT_WORDS = set("out output outputs stdout ans answer answers expected res".split())
_SUFFIXES = {"", "txt", *_INPUT_WORDS, *_OUTPUT_WORDS}


class Pair(NamedTuple):
    """What a program is given, and what it must print."""

    files: list[str]
    typed: str
    expected: str


def find_pairs(files: Mapping[str, bytes]) -> tuple[list[Pair], list[str]]:
    """Return the pairs among some files in the order of their numbers, and the odd ones."""
    inputs: dict[tuple[str, ...], str] = {}
    outputs: dict[tuple[str, ...], str] = {}
    alone = []
    for name in files:
        extension = PurePosixPath(name).suffix[1:].lower()
        if extension not in _SUFFIXES and not extension.isdigit():
            continue
        # Two files are a pair if their paths are the same but for words such as "in" and "out".
        words = re.findall(r"[^\W\d_]+|\d+", name.lower())
        roles = [word for word in words if word in _INPUT_WORDS | _OUTPUT_WORDS]
        if roles:
            key = tuple(word for word in words if word not in _SUFFIXES)
            side = inputs if roles[-1] in _INPUT_WORDS else outputs
            if side.setdefault(key, name) != name:
                alone.append(name)
    pairs = []
    for key in sorted(inputs.keys() | outputs.keys(), key=_numbers_in_order):
        names = [side[key] for side in (inputs, outputs) if key in side]
        # A program may read nothing.
        if key in outputs and (key in inputs or not inputs):
            texts = [text_of(files[name], name) for name in names]
            pairs.append(Pair(names, "".join(texts[:-1]), texts[-1]))
        else:
            alone += names
    return pairs, alone


def _numbers_in_order(words: tuple[str, ...]) -> list[tuple[int, str]]:
    """Return a sorting key that puts 2 before 10."""
    return [(len(word) if word.isdigit() else 0, word) for word in words]


def why_output_differs(expected: str, dialogue: list[tuple[str, str]]) -> str:
    """Say where a program's output first differs from what is expected, or return "".

    What is expected may hold the prompts, the typed lines, both or neither.
    """
    outputs = [
        "".join(
            text + "\n" * (who == "typed") for who, text in dialogue if who in ("printed", *shown)
        )
        for shown in ([], ["prompt"], ["typed"], ["prompt", "typed"])
    ]
    wanted = _lines(expected)
    differences = []
    for output in outputs:
        got = _lines(output)
        if got == wanted:
            return ""
        index = first_difference(got, wanted)
        words = f"line {index + 1} should be {_shown(wanted, index)}, and is {_shown(got, index)}"
        differences.append((index, words))
    return max(differences, key=lambda difference: difference[0])[1]


def _lines(text: str) -> list[str]:
    return [line.rstrip() for line in text.rstrip().splitlines()]


def _shown(lines: list[str], index: int) -> str:
    return f"{lines[index]!r:.60}" if index < len(lines) else "absent"
