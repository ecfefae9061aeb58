"""Plan an assignment from a solution and its tests: unittest, pytest, asserts and doctests."""

import ast
from pathlib import Path, PurePosixPath
from typing import Any

from ..._support.errors import InputError
from ..._support.text import join_words
from . import cautions
from .companions import Companions
from .embedded import EmbeddedTests
from .given import given_names, tests_only_what_is_given
from .hiding import is_hidden, without_tests
from .literal import literal_calls
from .plan import SOLUTION, STARTER, WHOLE_FILE, ImportedTest, Plan
from .probing import Findings, ListedDoctest, Question, ask
from .python_file import Import, PythonFile
from .sorting import names_of_doctest, names_of_test, sort_into_problems
from .stubs import starter_text
from .suite_file import SuiteFile
from .writing import quoted

_STARTERS_STEPS = 5_000_000
"""A starter may hold a loop that never ends, until it is filled in."""


class Planner:
    """Gathers the tests, tries them on the solution, and sorts them into problems."""

    def __init__(self, solution: PythonFile, starter: PythonFile | None, module: str, root: Path):
        """`module` is the name of the learner's file, and `root` the folder where tests run."""
        self._plan = Plan(f"{module}.py")
        self._solution = solution
        self._starter = starter
        self._module = module
        self._root = root
        never = [solution.path, *([starter.path] if starter else [])]
        self._companions = Companions(root, module, never)
        self._suites: dict[str, SuiteFile] = {}
        self._tests: list[ImportedTest] = []
        self._skipped: list[ImportedTest] = []
        self._takes_doctests = False
        self._never_called: list[str] = []

    def take_files(self, files: list[PythonFile]) -> None:
        """Take the tests of these files."""
        for file in files:
            name = file.path.resolve().relative_to(self._root).as_posix()
            if name in (self._plan.file, SOLUTION, STARTER):
                name = f"test_{name}"
            self._add_suite(name, file)

    def take_doctest_file(self, path: Path, text: str) -> None:
        """Take a text file of `>>>` examples, as one test."""
        self._plan.contents[path.name] = text.encode()
        spelling = (
            f'Doctest(Path({quoted(path.name)}).read_text("utf-8"), name={quoted(path.name)})'
        )
        self._tests.append(ImportedTest(path.name, spelling=spelling, doctest=text))
        self._companions.follow(PythonFile(path, repr(text)), path.name)

    def take_own_tests(self) -> None:
        """Take the solution's own doctests and asserts."""
        self._takes_doctests = True
        embedded = EmbeddedTests(self._solution, self._starter)
        text = embedded.test_file(self._module)
        if not text:
            return
        if not self._module.isidentifier():
            raise InputError(f"tests cannot import {self._plan.file}: use letters, digits and _")
        name = f"{self._module}_test.py"
        self._add_suite(name, PythonFile(self._solution.path.with_name(name), text))
        self._never_called = embedded.never_called
        helpers = f", with {join_words(embedded.helpers)}" if embedded.helpers else ""
        self._plan.notes.append(f"The solution's own tests were copied to {name}{helpers}.")
        if embedded.runners:
            runners = join_words(embedded.runners)
            self._plan.notes.append(f"Left out, as they only call other tests: {runners}.")

    def plan(self) -> Plan:
        """Return the plan. Raises InputError if there is no test, or the solution fails one."""
        plan, solution = self._plan, self._solution
        self._companions.follow(solution, SOLUTION)
        cautions.take_companions(plan, self._companions)
        listed = self._ask_of_solution(wants_list=True)
        self._add_tests(listed)
        self._try_solution()
        passing = self._try_starter()
        given = given_names(solution, self._starter, passing)
        if all(tests_only_what_is_given(test, given, passing) for test in self._tests):
            plan.warnings.append(
                "The starter has all that the tests try, so it earns their points."
            )
            given = set()
        for test in self._tests:
            test.is_given = tests_only_what_is_given(test, given, passing)
        self._require_unused_imports()
        models = listed.models.keys() - given
        for suite in self._suites.values():
            models -= suite.optional_names
        plan.problems = sort_into_problems(self._tests, solution, models, listed.exceptions)
        for name, tests in plan.problems.items():
            if name != WHOLE_FILE and listed.models[name] != name:
                plan.renamed.add(name)
            for test in tests:
                if test.literal and test.literal.function != name:
                    test.literal = None
        self._add_solution_and_starter()
        self._add_test_files()
        self._warn_of_tests()
        return plan

    def _add_suite(self, name: str, file: PythonFile) -> None:
        self._suites[name] = SuiteFile(file, self._module, self._solution)
        self._companions.follow(file, name)
        for folder in PurePosixPath(name).parents:
            path = self._root / folder / "conftest.py"
            if path.is_file():
                self._companions.take_code(path, str(folder / path.name))

    def _ask(self, file: PythonFile, **question: Any) -> Findings:
        texts = {name: suite.file.text.encode() for name, suite in self._suites.items()}
        beside = self._plan.contents | texts
        return ask(Question(self._plan.file, file.text, beside, list(texts), **question))

    def _ask_of_solution(self, **question: Any) -> Findings:
        findings = self._ask(self._solution, **question)
        if findings.error:
            lines = [f"{self._solution.path} cannot be tested, as {findings.error}."]
            raise InputError(" ".join(lines + cautions.outside_packages(self._companions)))
        return findings

    def _add_tests(self, listed: Findings) -> None:
        plan = self._plan
        has_weights = any(
            found.weight is not None for tests in listed.tests.values() for found in tests
        )
        modules = self._companions.modules
        helpers = [SuiteFile(file, self._module, self._solution) for file in modules]
        has_conftest = any(name.endswith("conftest.py") for name in plan.carried)
        for file, tests in listed.tests.items():
            suite = self._suites[file]
            if not tests:
                del self._suites[file]
                if file not in plan.carried:
                    plan.notes.append(f"{file} has no tests.")
            for found in tests:
                test = ImportedTest(found.name, file, is_hidden=is_hidden(suite, found))
                test.uses = names_of_test(suite, found.name, helpers)
                if has_weights:
                    test.title = found.title or found.name
                    test.points = found.weight or 0
                if not test.is_hidden and not has_conftest:
                    test.literal = literal_calls(suite, found.name)
                (self._skipped if found.is_skipped else self._tests).append(test)
        if self._skipped:
            skipped = join_words([test.name for test in self._skipped])
            plan.notes.append(f"Left out, as they are skipped: {skipped}.")

        if self._takes_doctests and listed.bad_doctest:
            raise InputError(f"{self._solution.path}: {listed.bad_doctest}")
        if self._takes_doctests:
            self._tests += map(self._doctest, listed.doctests)
        elif listed.doctests:
            plan.notes.append("The solution's own doctests were left out, as --tests names others.")
        for test in self._tests:
            if test.doctest:
                test.uses = names_of_doctest(self._solution, test.name, test.doctest)

    def _doctest(self, listed: ListedDoctest) -> ImportedTest:
        name = listed.name or self._module
        owner = f"solution.{listed.name}".removesuffix(".")
        spellings = {
            "definition": f"Doctest({owner})",
            "object": f"Doctest({owner}.__doc__, name={quoted(name)})",
            "nothing": f"Doctest({quoted(listed.text)}, name={quoted(name)})",
        }
        return ImportedTest(name, spelling=spellings[listed.owner], doctest=listed.text)

    def _try_solution(self) -> None:
        """Run every test on the solution, to measure it, and keep those that count."""
        literals = {index: test.literal for index, test in enumerate(self._tests) if test.literal}
        findings = self._ask_of_solution(cases=[*map(_case, self._tests)], literals=literals)
        failures = {}
        kept = []
        for index, (test, trial) in enumerate(zip(self._tests, findings.trials, strict=True)):
            test.cost = trial.cost
            test.position = index
            if index not in findings.steady:
                test.literal = None
            if trial.failure and test.name in self._never_called:
                self._plan.notes.append(
                    f"Left out {test.name}: the solution never calls it, and fails it."
                )
            elif trial.failure:
                failures[test.label] = trial.failure
            else:
                kept.append(test)
        cautions.refuse_failures(self._solution, failures, self._companions)
        if uncalled := [test.name for test in kept if test.name in self._never_called]:
            self._plan.warnings.append(
                f"The solution passes {join_words(uncalled)}, but never calls them. They count: "
                "take them out, or give their problems bonus=True, if they should not."
            )
        if not kept:
            where = "name them with --tests" if self._takes_doctests else "see docs/importing.md"
            raise InputError(f"found no test to run on {self._solution.path}: {where}")
        self._tests = kept

    def _try_starter(self) -> dict[ImportedTest, bool]:
        """Return whether the author's starter passes each test."""
        if self._starter is None:
            return {}
        steps = _STARTERS_STEPS + 2 * max(test.cost.steps for test in self._tests)
        findings = self._ask(self._starter, cases=[*map(_case, self._tests)], most_steps=steps)
        if findings.error:
            self._plan.warnings.append(f"The starter was not tried, as {findings.error}")
        return {
            test: not trial.failure
            for test, trial in zip(self._tests, findings.trials, strict=False)
        }

    def _require_unused_imports(self) -> None:
        """Keep a file's first test as it is, if it must answer for a name that no test uses."""
        for file, suite in self._suites.items():
            tests = [test for test in self._tests if test.file == file]
            used = {name for test in tests for name in test.uses}
            visible = [test for test in tests if not test.is_hidden]
            if visible and not used.issuperset(suite.required_names):
                visible[0].literal = None

    def _add_solution_and_starter(self) -> None:
        plan, solution = self._plan, self._solution
        plan.contents[SOLUTION] = solution.text.encode()
        needed = {name for test in self._tests for name in test.uses}
        for suite in self._suites.values():
            needed.update(suite.required_names)
        starter = self._starter.text if self._starter else starter_text(solution, needed)
        plan.contents[STARTER] = starter.encode()
        plan.has_introduction = not self._starter and bool(ast.get_docstring(solution.tree))
        if not self._starter:
            untested = [
                name
                for name, statements in solution.binders.items()
                if name in needed - plan.problems.keys() and not isinstance(statements[-1], Import)
            ]
            if untested:
                plan.notes.append(
                    f"The tests also need {join_words(untested)}, which the starter leaves to "
                    "learners. To give them any code, use --starter."
                )

    def _add_test_files(self) -> None:
        """Add each test file, with its hidden tests apart, and warn of what learners can read."""
        plan, solution = self._plan, self._solution
        published = list(self._companions.modules)
        for_learners = Companions(self._root, self._module, [solution.path])
        for_learners.follow(solution, SOLUTION)
        for name, suite in self._suites.items():
            tests = [test for test in self._tests + self._skipped if test.file == name]
            hidden = [test for test in tests if test.is_hidden]
            visible = [test.name for test in tests if not test.is_hidden]
            text = suite.file.text
            if hidden:
                path = PurePosixPath(name)
                hidden_name = str(path.with_name(f"hidden_{path.name}"))
                plan.contents[hidden_name] = text.encode()
                for test in hidden:
                    test.file = hidden_name
                text = without_tests(suite, [test.name for test in hidden], visible)
            if visible or name in plan.carried:
                plan.contents[name] = text.encode()
                published.append(PythonFile(suite.file.path, text))
                for_learners.follow(published[-1], name)
        plan.warnings += cautions.copied_answers(plan, solution, published)
        if any(test.is_hidden for test in self._tests):
            plan.warnings += cautions.exposed_files(self._companions, for_learners)

    def _warn_of_tests(self) -> None:
        plan, solution = self._plan, self._solution
        tested_with = [suite.file for suite in self._suites.values()]
        tested_with += [PythonFile(solution.path, repr(test.doctest)) for test in self._tests]
        plan.warnings += cautions.random_warning(tested_with, "the tests")
        if worthless := [test.name for test in self._tests if not test.points]:
            plan.warnings.append(
                f"These have no weight, so failing them costs nothing: {join_words(worthless)}."
            )


def _case(test: ImportedTest) -> dict[str, Any]:
    if test.doctest:
        return {"kind": "doctest", "name": test.name, "text": test.doctest}
    return {"kind": "test", "file": test.file, "name": test.name}
