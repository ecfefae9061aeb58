"""One session of a course's tests: load them with their runner, run them, and judge each.

We differ from the runner in three ways. A hang or a crash costs only its own test, a missing name
costs only the tests that need it, and a skip that the solution does not have earns nothing.
"""

import sys
import unittest
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any, TypeVar

from ....core.cases import Doctest, SuiteTest
from ....core.observing import SKIPPED, Observation, TestFailure
from ...outcome import Outcome
from ..lines import line_of
from ..meter import Meter
from ..workspace import Workspace
from .adapter import Adapter, RunnerTest, Verdict
from .assertions import message_of
from .missing_names import MissingNames
from .tracebacks import failure_from_error
from .under_unittest import ScriptAdapter, UnittestAdapter

_Result = TypeVar("_Result")
_GRADESCOPES_FIELDS = "weight number visibility hide_errors tags leaderboard_column".split()
_GRADESCOPES_FIELDS += ["leaderboard_sort_order"]


class Session:
    """Holds the tests of some files while they can be run."""

    def __init__(
        self, workspace: Workspace, meter: Meter, before_loading: Callable[[str], None]
    ) -> None:
        """`before_loading` is told each file's name before it is imported."""
        assert workspace.request.suite
        self._suite = workspace.request.suite
        self._workspace = workspace
        self._meter = meter
        self._before_loading = before_loading
        self._missing = MissingNames(workspace, self._suite.wanted_files)
        self._missing_by_file: dict[str, list[TestFailure]] = {}
        self._tests: dict[tuple[str, str], list[int]] = {}
        """By file and name, the places in the runner's order of a test's variants."""
        self.load_failures: dict[str, Outcome] = {}
        """By file. Under "" is what kept every file from loading."""
        adapter = ScriptAdapter if self._suite.runner == "script" else UnittestAdapter
        self.runner: Adapter = adapter(workspace, meter)

    def within(self, files: Sequence[str], work: Callable[[], _Result]) -> _Result:
        """Load these files, and do some work while their tests can be run."""
        if files and self._suite.runner == "pytest":
            from .under_pytest import PytestAdapter  # It is slow to load.

            self.runner = PytestAdapter(self._workspace, self._suite.plugins)
        results: list[_Result] = []
        faults: list[BaseException] = []
        loading = self._as_loaded_by_a_runner()

        def then() -> None:
            loading.__exit__(None, None, None)
            for place, test in enumerate(self.runner.tests):
                self._tests.setdefault((test.file, test.name), []).append(place)
            try:
                results.append(work())
            except BaseException as fault:  # It is ours, and pytest would swallow it.
                faults.append(fault)

        loading.__enter__()
        self.runner.load(files, self._load_file, then)
        if faults:
            raise faults[0]
        return results[0]

    def listed(self) -> list[tuple[str, str, dict[str, Any]]]:
        """Return each test's file and name, with its title and its fields for Gradescope."""
        listed = []
        for (file, name), places in self._tests.items():
            function = self.runner.tests[places[0]].function
            fields = {each: getattr(function, f"__{each}__", None) for each in _GRADESCOPES_FIELDS}
            title = str(getattr(function, "__doc__", None) or "").strip().partition("\n")[0]
            listed.append((file, name, fields | {"title": title.strip()}))
        return listed

    def run(
        self,
        cases: Sequence[SuiteTest],
        turn: Callable[[int], AbstractContextManager[object]] = nullcontext,
    ) -> dict[int, Outcome]:
        """Run tests in their runner's order, and then doctests. `turn` surrounds each, by index.

        Returns their outcomes by index, in that order.
        """
        verdicts = [Verdict(self._workspace.path_of(case.file)) for case in cases]
        stuck: dict[int, Outcome] = {}
        indexes: dict[int, int] = {}  # By the id of a test's handle, in the order of running.

        @contextmanager
        def take_turn(test: RunnerTest) -> Iterator[Verdict]:
            index = indexes[id(test.handle)]
            verdict = verdicts[index]
            self._missing.uses.clear()
            with turn(index):
                yield verdict
            if self._meter.overrun and not verdict.has_failed_before:
                stuck.setdefault(index, self._meter.overrun.as_error())
            self._after(test, verdict)

        places = {
            place: index
            for index, case in enumerate(cases)
            for place in self._tests.get((case.file, case.name), ())
        }
        tests = [self.runner.tests[place] for place in sorted(places)]
        indexes |= {id(self.runner.tests[place].handle): places[place] for place in sorted(places)}
        self.runner.run(tests, take_turn)
        if doctests := {i: case for i, case in enumerate(cases) if isinstance(case, Doctest)}:
            from .under_doctest import DoctestAdapter  # It is slow to load.

            indexes |= {id(case): index for index, case in doctests.items()}
            adapter = DoctestAdapter(list(doctests.values()), self._workspace, self._meter)
            adapter.run(adapter.tests, take_turn)
        outcomes = {
            index: stuck.get(index) or self._observation(cases[index], verdicts[index])
            for index in indexes.values()
        }
        return outcomes | {i: self._absent(c) for i, c in enumerate(cases) if i not in outcomes}

    @contextmanager
    def _as_loaded_by_a_runner(self) -> Iterator[None]:
        """Forgive missing names, and keep a test file's `unittest.main()` from ending the run."""
        if "gradescope_utils" in self._suite.importable:
            from gradescope_utils.autograder_utils import files  # type: ignore[import-untyped]

            # Here the submission is in the working folder.
            files.SUBMISSION_BASE = self._workspace.folder
            files.check_submitted_files.__defaults__ = (self._workspace.folder,)
        sys.argv = [self._suite.runner]
        real_main = unittest.main

        def main(*args: Any, **options: Any) -> object:
            is_the_learners = line_of(sys._getframe(1)) is not None
            return real_main(*args, **options) if is_the_learners else None

        unittest.main = main  # type: ignore[assignment]
        with self._missing.forgiven():
            yield
        unittest.main = real_main

    def _load_file(self, file: str, load: Callable[[], object]) -> bool:
        """Import a test file. If that fails, keep what each of its tests is to be told."""
        overrun = self._meter.overrun  # That of a conftest.py, which the runner has imported.
        self._before_loading(file)
        if overrun and not file:
            self.load_failures[file] = overrun.as_error()
        known = len(self._missing.found)
        failure = None
        try:
            load()
        except BaseException as error:
            is_skip = isinstance(error, unittest.SkipTest) or type(error).__name__ == "Skipped"
            path = self._workspace.path_of(file)
            failure = _skip(message_of(error)) if is_skip else failure_from_error(error, path)
        self._missing_by_file.setdefault(file, self._missing.found[known:])
        if self._meter.overrun:
            self.load_failures.setdefault(file, self._meter.overrun.as_error())
        elif failure:
            # Under its own runner, the file would not have got past a name that is missing.
            failure = next(iter(self._missing.found[known:]), failure)
            self.load_failures.setdefault(file, [{"test": self._without_folder(failure)}])
        return file not in self.load_failures

    def _after(self, test: RunnerTest, verdict: Verdict) -> None:
        """Add to a verdict what the runner does not know."""
        missing = self._missing
        causes = [*missing.needed_by(test), *missing.uses]
        running = (each for each in self.runner.tests if not _is_marked_to_skip(each))
        neighbours = (each for each in running if each.file == test.file)
        if missing.found and not causes and test is next(neighbours, None):
            # The file would not have run at all, so a name that no test needs must cost one.
            needed = [cause for each in neighbours for cause in missing.needed_by(each)]
            causes = [each for each in self._missing_by_file[test.file] if each not in needed]
        verdict.failure = next(iter(causes), verdict.failure)
        verdict.has_failed_before = bool(verdict.failure)
        attributes = getattr(getattr(test.function, "__func__", test.function), "__dict__", {})
        verdict.score = attributes.pop("__score__", verdict.score)
        verdict.weight = attributes.get("__weight__", 0)
        verdict.leaderboard_value = attributes.pop("__leaderboard_value__", None)

    def _observation(self, case: SuiteTest, verdict: Verdict) -> Observation:
        failure = verdict.failure
        seen: dict[str, Any] = {}
        if not failure and (len(verdict.skips) > case.skips or not verdict.has_passed):
            failure = _skip(next(iter(verdict.skips), ""))
            seen["skips"] = len(verdict.skips) if verdict.has_passed else 0
        elif isinstance(verdict.score, int | float):
            seen["score"] = float(verdict.score), float(verdict.weight)
            if not failure and verdict.score < verdict.weight:
                failure = TestFailure(
                    "", f"a score of {verdict.weight:g}", f"a score of {verdict.score:g}"
                )
        if isinstance(value := verdict.leaderboard_value, int | float | str):
            seen["leaderboard"] = value if type(value) in (int, float) else message_of(value)
        if failure:
            seen |= {"test": self._without_folder(failure), "output": verdict.printed}
        return [seen]

    def _absent(self, case: SuiteTest) -> Outcome:
        """Say why the runner did not find a test."""
        message = f"{case.file} has no test named {case.name}."
        failures = self.load_failures
        fallback = [{"test": tuple(TestFailure(message=message))}]
        return failures.get(case.file) or failures.get("") or fallback

    def _without_folder(self, failure: TestFailure) -> tuple[Any, ...]:
        """Take the scratch folder's name out of every text, as it differs from run to run."""
        folder = self._workspace.path_of("_")[:-1]
        return tuple(each.replace(folder, "") if type(each) is str else each for each in failure)


def _skip(reason: str) -> TestFailure:
    return TestFailure(error=SKIPPED, error_text=reason)


def _is_marked_to_skip(test: RunnerTest) -> bool:
    marks = [mark.name for mark in getattr(test.function, "pytestmark", ())]
    return "skip" in marks or getattr(test.function, "__unittest_skip__", False)
