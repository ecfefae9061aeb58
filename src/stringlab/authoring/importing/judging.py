"""Decide whether a draft's tests are fit to grade with, what each is about, and what is given."""

import ast
import posixpath
import re
from collections import Counter

from ...core.cases import Input, Way
from ...core.errors import InputError
from ...core.text import counted, join_words, shortened
from ...running.backend import StartBackend
from ...source.nodes import Definition, code_of, first_line, last_line, plain_name
from ...source.outline import outline_of
from ...source.stubs import starter_text
from ..leaks import unordered_doctests
from .course_folder import is_pytest_setting
from .discovery import unused_test_files
from .draft import WHOLE_FILE, Draft, FoundTest, Order, RefusalError, code_in
from .requirements import follow_imports, names_taken
from .test_runs import passed_by

_FIXES_RANDOM = re.compile(
    r"\bseed\(|\b(patch|setattr)\b.*\b(random|randint|randrange|choice|shuffle)\b"
    r"|\brandom\.\w+ *=[^=]"
)
_OWN_TESTER = "For a tester of the course's own, okpy or check50, give its command with --run"


def require_tests_of_learners(draft: Draft, backend: StartBackend) -> None:
    """Raise RefusalError if the tests would give their points for what learners do not write."""
    if not draft.tests:
        unused = unused_test_files(draft)
        found = f", though there is {shortened(join_words(unused), 300)}" if unused else ""
        notes = "".join(f" {note}" for note in draft.words_on_left_out)
        raise RefusalError(
            f"found no test to run on {draft.file}{found}.{notes} Name the tests with --tests. "
            + _OWN_TESTER
        )
    free = passed_by(draft, dict.fromkeys(draft.solution, b""), backend)
    for test in free:
        if other := _other_solved_file(draft, test):
            message = (
                f"{test.label} tests only {other}, which learners do not write, so anyone would "
                "pass it. If they do write it, add --from for it. If they get it, add --given; or "
                f"add --leave-out {test.name}"
            )
            # If the other tests do depend on the learner's files, then the layout is the right one.
            if len(free) < len(draft.tests):
                raise InputError(f"{message}. Nothing was written")
            raise RefusalError(message, progress=1)
    if len(free) == len(draft.tests):
        cause = f"Name with --from the file that they test. {_OWN_TESTER}"
        if free[0].case.way is Way.SHELL:
            [seen] = free[0].expected
            lines = f"{seen['printed']}\n{seen['standard error']}".strip().split("\n")
            cause = f"Either way, `{free[0].label}` ends with {shortened(lines[-1], 200)!r}"
        message = f"an empty {draft.file} gets full marks, so the tests do not depend on it."
        raise RefusalError(f"{message} {cause}", progress=1)


def settle(draft: Draft, order: Order, backend: StartBackend) -> None:
    """Sort the tests into problems, complete the starter, and say which files learners may read."""
    _sort_into_problems(draft)
    stubs = _stubs(draft)
    stubbed = {name: stubs.get(name, b"") for name in draft.solution}
    if len(passed_by(draft, stubbed, backend)) == len(draft.tests):
        raise InputError(
            "functions that do nothing get full marks, so no test can fail. A test that only "
            f"prints its result needs its output compared. {_OWN_TESTER}. Nothing was written"
        )
    if draft.starter:
        _mark_what_is_given(draft, passed_by(draft, stubbed | draft.starter, backend))
    made = [name for name in stubs if name not in draft.starter and draft.solution[name].strip()]
    if made:
        draft.notes.append(
            f"For {join_words(made)}, learners get only stubs. If learners are given any of the "
            "code, name the file that has it with --starter."
        )
    draft.starter = stubs | draft.starter
    _warn(draft, order)
    _leave_out_other_answers(draft)
    _give_test_files(draft)


def _other_solved_file(draft: Draft, test: FoundTest) -> str:
    """Name the private module that a test exercises in place of the solution, or return "".

    Only one that lies beside the solution, or that the solution imports, is likely an answer.
    """
    notes = test.footprints
    called = {file for file, line in notes.get("called", ()) if line}
    touched = called.union(notes.get("opened", ()))
    if notes.get("starts a process") or not touched.isdisjoint(draft.solution):
        return ""
    folders = {posixpath.dirname(name) for name in draft.solution}
    own = draft.given.union(draft.test_files)
    imported, _ = follow_imports(draft, draft.solution)
    others = [n for n in sorted(called - own) if posixpath.dirname(n) in folders or n in imported]
    return next((name for name in others if not name.endswith("conftest.py")), "")


def _sort_into_problems(draft: Draft) -> None:
    """Give each test to the function or class that it is mainly about."""
    owners: dict[tuple[str, int], tuple[str, str]] = {}
    for file, code in draft.code.items():
        for name, node in code.definitions.items():
            lines = range(first_line(node), last_line(node) + 1)
            owners |= {(file, line): (file, name) for line in lines}
    called = {}
    for test in draft.tests:
        places = test.footprints.get("called", ())
        called[test] = list(dict.fromkeys(owners[at] for at in places if at in owners))
    callers = Counter(owner for own in called.values() for owner in own)
    for test, own in called.items():
        title = plain_name(test.name)
        documented = test.source, test.name.partition(".")[0]
        if test.source in draft.code and documented[1] in draft.code[test.source].definitions:
            test.problem = documented
        elif named := [owner for owner in own if plain_name(owner[1]) in title]:
            test.problem = max(named, key=lambda owner: len(owner[1]))
        elif own:  # What few tests call is more likely their subject than their set-up.
            test.problem = min(reversed(own), key=lambda owner: callers[owner])
    files_by_name: dict[str, str] = {WHOLE_FILE: ""}
    for test in draft.tests:  # Two problems cannot share a name.
        file, name = test.problem
        if files_by_name.setdefault(name, file) != file:
            test.problem = "", WHOLE_FILE


def _test_texts(draft: Draft) -> list[str]:
    """Return the text of each test file and of each doctest."""
    return [*map(draft.text, draft.test_files), *(test.case.code for test in draft.tests)]


def _stubs(draft: Draft) -> dict[str, bytes]:
    """Make a starter for each Python file, with the names that the tests and other files use."""
    support = [name for name in sorted(draft.opened & draft.course.keys()) if name.endswith(".py")]
    has_commands = any(test.case.way is Way.SHELL for test in draft.tests)
    stubs = {}
    for file, code in draft.code.items():
        others = [other.text for other in draft.code.values() if other is not code]
        text = "\n".join([*_test_texts(draft), *map(draft.text, support), *others])
        words = set(re.findall(r"\w+", text))
        needed = {test.problem[1] for test in draft.tests if test.problem[0] == file}
        needed |= words.intersection(code.definitions)
        if has_commands:  # What they use cannot be seen.
            needed |= {name for name in code.definitions if not name.startswith("_")}
        # A script's variable may share its name with one of the tests' own.
        names = names_taken(posixpath.basename(file).removesuffix(".py"), text)
        sees_all = "*" in names or any(test.source == file for test in draft.tests)
        needed |= code.binders.keys() & (words if sees_all else names)
        stubs[file] = starter_text(code, file, needed).encode() if code.text.strip() else b""
    return stubs


def _mark_what_is_given(draft: Draft, passed: list[FoundTest]) -> None:
    """Let no points go for code that the starter has whole, unless the course's weights say so."""
    if draft.has_weights:
        return
    for test in passed:
        file, name = test.problem
        if file in draft.starter and not test.is_hidden:
            solved = draft.code[file].definitions[name]
            try:
                own = code_in(draft.starter[file], file).definitions.get(name)
            except InputError:  # It has blanks to fill in.
                continue
            test.is_given = own is not None and code_of(own) == code_of(solved)
    if all(test.is_given or test.is_hidden for test in draft.tests):
        for test in draft.tests:
            test.is_given = False


def _warn(draft: Draft, order: Order) -> None:
    texts = _test_texts(draft)
    warnings = draft.warnings
    warnings += unordered_doctests(test.case for test in draft.tests)
    if any(isinstance(test.case, Input) for test in draft.tests):
        texts.append(draft.code[draft.file].text)
    if any(map(_FIXES_RANDOM.search, texts)):
        warnings.append(
            "`random` is seeded or mocked. A right answer that draws its numbers in another way "
            "may fail, here as under the course's own runner."
        )
    scored = [test for test in draft.tests if not test.fields.get("leaderboard_column")]
    unweighted = [test.name or test.label for test in scored if not test.fields.get("weight")]
    if draft.has_weights and unweighted:
        listed = join_words(unweighted)
        warnings.append(f"These have no weight, so failing them costs nothing: {listed}.")
    if uncalled := [test.name for test in draft.tests if test.name in draft.never_called]:
        warnings.append(
            f"The solution passes {join_words(uncalled)}, but never calls them. They count, unless "
            "you name them with --leave-out."
        )
    for test in draft.tests:
        if test.case.way is Way.SHELL and (status := test.expected[0]["exit status"]):
            warnings.append(
                f"With the solution, `{test.label}` exits with {status}. Learners' must too."
            )
    if draft.absent_modules:
        warnings.append(
            f"{join_words(draft.absent_modules)} is not there, so grading does without it."
        )
    if not order.commands and (unused := unused_test_files(draft)):
        warnings.append(
            f"These look like tests, and were not used: {join_words(unused)}. {_OWN_TESTER}."
        )
    if unfound := _tests_not_found(draft):
        warnings.append(
            f"{draft.runner} does not run these, so they do not count: {join_words(unfound)}."
        )
    has_doctests = any(">>> " in code.text for code in draft.code.values())
    if has_doctests and not draft.has_own_doctests:
        draft.notes.append("The solution's own doctests were left out, as other tests are named.")


def _tests_not_found(draft: Draft) -> list[str]:
    """Name what a test file defines as a test, and its runner passes over."""
    names = []
    for file in draft.test_files:
        code = outline_of(file, draft.text(file) if file.endswith(".py") else "")
        used = Counter(re.findall(r"\w+", code.text))
        for node in ast.walk(code.tree) if draft.runner != "script" else ():
            name = node.name if isinstance(node, Definition) else ""
            if re.match("test|Test", name) and name not in draft.names_seen and used[name] == 1:
                names.append(name)
    return names


def _leave_out_other_answers(draft: Draft) -> None:
    """Drop the unused files that answer the homework too, as a submission could import them."""
    own_names = {posixpath.basename(name) for name in draft.solution} - {"__init__.py"}
    problems = "|".join({re.escape(test.problem[1]) for test in draft.tests if test.problem[0]})
    defines_one = re.compile(rf"(?m)^(def|class) +({problems or '(?!)'})\b".encode())
    others = []
    used = draft.given.union(draft.opened - draft.only_named, draft.test_files)
    for name in sorted(draft.course.keys() - used):
        defines_a_problem = name.endswith(".py") and defines_one.search(draft.course[name])
        if defines_a_problem or posixpath.basename(name) in own_names:
            others.append(name)
            del draft.course[name]
    if others:
        count = counted(len(others), "other answer")
        draft.notes.append(
            f"Left out {count}, which no test uses: {shortened(join_words(others), 300)}."
        )


def _give_test_files(draft: Draft) -> None:
    """Give each test file that hides nothing, and pytest's own."""
    files = {test: test.file or test.source for test in draft.tests}
    hidden = {file for test, file in files.items() if test.is_hidden}
    if visible := set(files.values()) - hidden:
        settings = [name for name, data in draft.course.items() if is_pytest_setting(name, data)]
        empty = [name for name, data in draft.course.items() if not data.strip()]
        draft.given |= {*visible, *settings * (draft.runner == "pytest"), *empty}
    draft.given = (draft.given - hidden) & draft.course.keys()
