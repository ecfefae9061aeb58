"""Run the tests of one file, setting up its module and each of its classes once."""

from collections.abc import Callable
from functools import partial
from inspect import iscoroutine, isgenerator
from types import ModuleType
from typing import Any
from unittest.case import doModuleCleanups

from .collecting import Test
from .failures import Failed, Fault, attempt
from .fixtures import FixtureMaker, Fixtures, Scope, fixtures_in, fixtures_reached
from .gradescope_stand_in import after_gradescope
from .marks import after_xfail, is_skipped
from .unittests import run_test_case
from .variants import Variant, variants_of

_SCOPES_WIDEST_FIRST = ("session", "package", "module", "class", "function")


class Session:
    """Holds what is set up for a file's tests."""

    def __init__(self, tests: list[Test], conftests: list[ModuleType]) -> None:
        running = [test for test in tests if not test.is_skipped]
        self._last_test = running[-1] if running else None
        self._last_of_class = {test.owner: test for test in running}
        self._conftests = conftests
        self._scopes = {"module": Scope(), "class": Scope(), "function": Scope()}
        self._owner: object = None
        self._set_up_faults: dict[str, Fault | None] = {}
        """How the set-up went, for the module and for the class, if they are now set up."""
        self._fixtures: dict[object, Fixtures] = {}

    def run(self, test: Test) -> Fault | None:
        """Run a test with all its parameters, and return its first fault.

        The last test of a class or file also answers for a fault in tearing that down.
        """
        if test.owner is not self._owner:
            self._close("class")
            self._owner = test.owner
        faults = [
            self._open("module", partial(self._set_up_module, test.module))
            or self._open("class", partial(self._set_up_class, test.owner))
            or self._run_variants(test)
        ]
        if test == self._last_of_class.get(test.owner):
            faults.append(self._close("class"))
        if test == self._last_test:
            faults.append(self._close("module"))
        return next((fault for fault in faults if fault and not fault.is_skip), None)

    def close(self) -> None:
        """Tear down whatever is set up."""
        self._close("class")
        self._close("module")

    def _open(self, scope: str, set_up: Callable[[], None]) -> Fault | None:
        if scope not in self._set_up_faults:
            self._set_up_faults[scope] = attempt(set_up)
        return self._set_up_faults[scope]

    def _close(self, scope: str) -> Fault | None:
        self._set_up_faults.pop(scope, None)
        return self._scopes[scope].close()

    def _set_up_module(self, module: ModuleType) -> None:
        self._scopes["module"].cleanups.append(doModuleCleanups)
        self._set_up("module", module, "setUpModule", "tearDownModule", module)
        self._set_up("module", module, "setup_module", "teardown_module", module)

    def _set_up_class(self, owner: Any) -> None:
        if hasattr(owner, "doClassCleanups"):
            self._scopes["class"].cleanups.append(partial(_do_class_cleanups, owner))
            self._set_up("class", owner, "setUpClass", "tearDownClass", owner)
        self._set_up("class", owner, "setup_class", "teardown_class", owner)

    def _set_up(self, scope: str, holder: object, start: str, end: str, subject: object) -> None:
        """Call the holder's function `start`, and have `end` called when the scope closes."""
        _call_if_there(holder, start, subject)
        self._scopes[scope].cleanups.append(partial(_call_if_there, holder, end, subject))

    def _run_variants(self, test: Test) -> Fault | None:
        if test.owner not in self._fixtures:
            self._fixtures[test.owner] = fixtures_in([*self._conftests, test.module, *test.classes])
        fixtures = self._fixtures[test.owner]
        names = _names_to_make(test, fixtures)
        namespace = vars(test.module)
        for variant in variants_of(test.marks, fixtures_reached(names, fixtures)):
            if is_skipped(variant.marks, namespace):
                continue
            fault = self._run_variant(test, variant, names)
            fault = after_xfail(fault, variant.marks + test.marks, namespace)
            if fault and not fault.is_skip:
                return after_gradescope(fault.within(variant.label()), test.function)
        return after_gradescope(None, test.function)

    def _run_variant(self, test: Test, variant: Variant, names: list[str]) -> Fault | None:
        faults: list[Fault | None] = []
        try:
            faults.append(attempt(lambda: faults.append(self._call(test, variant, names))))
        finally:
            faults.append(self._close("function"))
        return next((fault for fault in faults if fault), None)

    def _call(self, test: Test, variant: Variant, names: list[str]) -> Fault | None:
        """Set up a test and call it. A TestCase returns its fault, and a function raises it."""
        instance = None
        if test.owner:
            instance = test.owner(test.attribute) if test.is_unittest else test.owner()
        function = getattr(instance if test.owner else test.module, test.attribute)
        fixtures = self._fixtures[test.owner]
        maker = FixtureMaker(fixtures, self._scopes, variant.arguments, variant.params, instance)
        for name in names:
            if _scope_rank(name, fixtures) < _SCOPES_WIDEST_FIRST.index("function"):
                maker.value(name)
        if test.owner:
            self._set_up("function", instance, "setup_method", "teardown_method", function)
        else:
            self._set_up("function", test.module, "setup_function", "teardown_function", function)
        values = {name: maker.value(name) for name in names}
        if test.is_unittest and instance is not None:
            return run_test_case(instance)
        _finish(function(**{name: values[name] for name in test.argument_names}))
        return None


def _names_to_make(test: Test, fixtures: Fixtures) -> list[str]:
    """Return the fixtures and arguments that a test needs, in the order of their making."""
    names = [name for name, found in fixtures.items() if any(each.autouse for each in found)]
    for mark in test.marks:
        if mark.name == "usefixtures":
            names += mark.args
    return sorted(names + test.argument_names, key=lambda name: _scope_rank(name, fixtures))


def _scope_rank(name: str, fixtures: Fixtures) -> int:
    return _SCOPES_WIDEST_FIRST.index(fixtures[name][-1].scope if name in fixtures else "function")


def _call_if_there(holder: object, name: str, subject: object) -> None:
    """Call a set-up or tear-down function, which may or may not take what it is for."""
    function: Any = getattr(holder, name, None)
    if callable(function):
        code = getattr(function, "__code__", None)
        takes_subject = code and code.co_argcount > hasattr(function, "__self__")
        function(*[subject] if takes_subject else [])


def _do_class_cleanups(owner: Any) -> None:
    owner.doClassCleanups()
    for _, error, _ in owner.tearDown_exceptions:
        raise error


def _finish(result: object) -> None:
    """See to it that a test whose call ran none of its body does not pass for that."""
    if iscoroutine(result):
        from asyncio import run

        run(result)
    elif isgenerator(result):
        raise Failed("A test cannot use `yield`.")
