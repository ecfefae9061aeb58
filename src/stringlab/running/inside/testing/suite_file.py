"""One test file, imported once, whose tests can then be run by name."""

from functools import partial
from types import ModuleType

from .collecting import Test, collect
from .failures import Failed, Fault, attempt, fault_of
from .loading import conftest_sources, install_stand_ins, new_module, parsed, run_statements
from .missing_names import MissingNames
from .session import Session


def import_tests(file: str, sources: dict[str, str]) -> tuple[ModuleType, list[ModuleType]]:
    """Run a test file after its conftest.py files. Return its module and theirs, or raise."""
    conftests = _import_conftests(file, sources)
    return _imported(file, sources[file]), conftests


def _import_conftests(file: str, sources: dict[str, str]) -> list[ModuleType]:
    install_stand_ins()
    return [_imported(name, source) for name, source in conftest_sources(file, sources).items()]


def _imported(file: str, source: str) -> ModuleType:
    module = new_module(file, source)
    run_statements(parsed(source, file), module)
    return module


class SuiteFile:
    """A test file that has been imported, or has failed to be."""

    def __init__(self, file: str, sources: dict[str, str], learner: ModuleType) -> None:
        self._file = file
        self._sources = sources
        self._tests: dict[str, Test] = {}
        self._session = Session([], [])
        self._missing: MissingNames | None = None
        self._import_fault = attempt(lambda: self._collect(*import_tests(file, sources)))
        if self._import_fault and not self._import_fault.is_skip:
            attempt(partial(self._import_without_missing_names, learner))

    def run(self, name: str) -> Fault | None:
        """Run a test, and return its fault unless it passes or is skipped."""
        if self._import_fault:
            return None if self._import_fault.is_skip else self._import_fault
        test = self._tests.get(name)
        if test is None:
            return self._fault_of_absent(name)
        if test.is_skipped:
            return None
        if self._missing is None:
            return self._session.run(test)
        cause = self._missing.cause_for(test, list(self._tests.values()))
        if cause:
            return cause
        self._missing.take_used()
        fault = self._session.run(test)
        return self._missing.take_used() or fault

    def close(self) -> None:
        """Tear down whatever the file has set up."""
        self._session.close()

    def _collect(self, module: ModuleType, conftests: list[ModuleType]) -> None:
        self._tests = collect(module)
        self._session = Session(list(self._tests.values()), conftests)

    def _import_without_missing_names(self, learner: ModuleType) -> None:
        """Try the import again if names are missing. The first fault stands if this raises."""
        source = self._sources[self._file]
        statements = parsed(source, self._file)
        missing = MissingNames(statements, learner)
        if missing.causes:
            conftests = _import_conftests(self._file, self._sources)
            module = new_module(self._file, source)
            fault = missing.run_file(statements, module)
            if fault is None:
                self._collect(module, conftests)
                self._missing = missing
            if not (fault and fault.is_skip):
                self._import_fault = fault

    def _fault_of_absent(self, name: str) -> Fault:
        cause = (
            self._missing.causes.get(name.partition(".")[0]) if self._missing is not None else None
        )
        return cause or fault_of(Failed(f"{self._file} has no test named {name}."))
