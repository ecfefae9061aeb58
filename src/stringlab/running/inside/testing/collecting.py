"""Find the tests in a test file's module, in the order in which their own runner takes them."""

from collections.abc import Iterator
from inspect import getattr_static, isfunction
from types import ModuleType
from typing import Any, NamedTuple
from unittest import TestCase, TestLoader

from .fixtures import requested_names
from .marks import Mark, is_skipped, own_marks


class Test(NamedTuple):
    """One test function or method."""

    module: ModuleType
    nesting: tuple[type, ...]
    """The classes that it is inside, outermost first."""
    attribute: str

    @property
    def owner(self) -> Any:
        """Its class, or None."""
        return self.nesting[-1] if self.nesting else None

    @property
    def function(self) -> Any:
        """The function, with its decorators."""
        return getattr(self.owner or self.module, self.attribute)

    @property
    def is_unittest(self) -> bool:
        """Whether it is a method of a TestCase."""
        return _is_test_case(self.owner)

    @property
    def classes(self) -> list[type]:
        """The classes that it is inside, each after its bases."""
        return [base for owner in self.nesting for base in reversed(owner.__mro__[:-1])]

    @property
    def marks(self) -> list[Mark]:
        """Its pytest marks, the closest first."""
        holders = [self.function, *reversed(self.classes), self.module]
        return [mark for holder in holders for mark in own_marks(holder)]

    @property
    def is_skipped(self) -> bool:
        """Whether a decorator says that it is not to be run."""
        if any(getattr(each, "__unittest_skip__", False) for each in (self.owner, self.function)):
            return True
        return is_skipped(self.marks, vars(self.module))

    @property
    def argument_names(self) -> list[str]:
        """The arguments that fixtures or `parametrize` must fill in."""
        if self.is_unittest:
            return []
        takes_self = bool(self.owner) and isfunction(getattr_static(self.owner, self.attribute))
        return requested_names(self.function, takes_self)


def collect(module: ModuleType) -> dict[str, Test]:
    """Return a module's tests by name: in unittest's order if all are its own, else in pytest's."""
    members = list(vars(module).items())
    cases = [value for _, value in members if _is_test_case(value)]
    tests = dict(_tests_among(members, module, (), ""))
    if cases and "pytest" not in vars(module):
        # To unittest these are mixins and helpers, whatever they are called.
        mixins = {base for case in cases for base in case.__mro__ if not _is_test_case(base)}
        for name, test in list(tests.items()):
            if test.owner in mixins or test.argument_names:
                del tests[name]
    if all(test.is_unittest for test in tests.values()):
        return dict(sorted(tests.items(), key=lambda item: item[0].split(".")))
    return tests


def _tests_among(
    members: list[tuple[str, Any]], module: ModuleType, nesting: tuple[type, ...], prefix: str
) -> Iterator[tuple[str, Test]]:
    for name, value in members:
        if _is_test_case(value):
            for method in _unittest_methods(value):
                yield f"{prefix}{name}.{method}", Test(module, (*nesting, value), method)
        elif name.startswith("Test") and _is_plain_test_class(value):
            yield from _tests_among(
                _members_of(value), module, (*nesting, value), f"{prefix}{name}."
            )
        elif name.startswith("test") and _is_test_function(value):
            yield prefix + name, Test(module, nesting, name)


def _is_test_case(value: object) -> bool:
    return isinstance(value, type) and issubclass(value, TestCase)


def _unittest_methods(case: type[TestCase]) -> list[str]:
    if case.__module__.startswith("unittest."):
        return []
    names = list(TestLoader().getTestCaseNames(case))
    return ["runTest"] if not names and hasattr(case, "runTest") else names


def _is_plain_test_class(value: Any) -> bool:
    """Tell whether pytest would look in a class, which it must be able to make unaided."""
    if not isinstance(value, type) or getattr(value, "__abstractmethods__", None):
        return False
    has_constructor = any("__init__" in vars(base) for base in value.__mro__[:-1])
    return not has_constructor and getattr(value, "__test__", True)


def _is_test_function(value: Any) -> bool:
    function = getattr(value, "__func__", value)
    is_function = isfunction(function) or isfunction(getattr(function, "__wrapped__", None))
    return is_function and getattr(function, "__test__", True)


def _members_of(owner: type) -> list[tuple[str, Any]]:
    """Return a class's attributes in the order of their definition, the inherited ones first."""
    members: dict[str, Any] = {}
    for base in reversed(owner.__mro__):
        for name, value in vars(base).items():
            members.pop(name, None)
            members[name] = value
    return list(members.items())
