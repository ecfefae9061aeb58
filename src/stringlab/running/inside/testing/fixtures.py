"""Find pytest fixtures, make their values, and clean up after them."""

from collections.abc import Callable, Iterable
from functools import partial
from inspect import Parameter, isgeneratorfunction, signature
from sys import modules
from types import SimpleNamespace
from typing import Any, NamedTuple

from .built_in_fixtures import BUILT_IN_FIXTURES
from .failures import Fault, attempt


class Fixture(NamedTuple):
    """A function that `pytest.fixture` has decorated."""

    function: Callable[..., Any]
    name: str
    scope: str = "function"
    params: list[Any] | None = None
    autouse: bool = False
    is_method: bool = False


def fixture(
    function: Callable[..., Any] | None = None,
    *,
    scope: str = "function",
    params: Iterable[Any] | None = None,
    autouse: bool = False,
    ids: object = None,
    name: str | None = None,
) -> Any:
    """Stand in for `pytest.fixture`."""
    if function is None:
        return partial(fixture, scope=scope, params=params, autouse=autouse, name=name)
    listed = None if params is None else list(params)
    return Fixture(function, name or function.__name__, scope, listed, autouse)


Fixtures = dict[str, list[Fixture]]
"""The fixtures of each name. A later one overrides an earlier one, which it may ask for."""


def fixtures_in(holders: Iterable[object]) -> Fixtures:
    """Gather the built-in fixtures and those of modules and classes, given outermost first."""
    found = {name: [Fixture(function, name)] for name, function in BUILT_IN_FIXTURES.items()}
    for holder in holders:
        for _, value in sorted(vars(holder).items()):
            if type(value) is Fixture:
                placed = value._replace(is_method=isinstance(holder, type))
                found.setdefault(value.name, []).append(placed)
    return found


def requested_names(function: Any, is_method: bool) -> list[str]:
    """Return the names of the arguments that pytest would fill in for a function."""
    kinds = (Parameter.POSITIONAL_OR_KEYWORD, Parameter.KEYWORD_ONLY)
    names = [
        name
        for name, parameter in signature(function).parameters.items()
        if parameter.kind in kinds and parameter.default is Parameter.empty
    ]
    # Each `@mock.patch` that makes a mock passes it as an argument.
    default = getattr(modules.get("unittest.mock"), "DEFAULT", None)
    patches = getattr(function, "patchings", [])
    mocks = [patch for patch in patches if not patch.attribute_name and patch.new is default]
    return names[is_method + len(mocks) :]


def fixtures_reached(names: Iterable[str], fixtures: Fixtures) -> list[Fixture]:
    """Return the fixtures that some names ask for, directly or through other fixtures."""
    reached = []
    queue = list(dict.fromkeys(names))
    for name in queue:
        for found in reversed(fixtures.get(name, [])):
            reached.append(found)
            requested = requested_names(found.function, found.is_method)
            queue += [other for other in requested if other not in queue]
            if name not in requested:
                break
    return reached


class Scope:
    """What has been set up for one test, class or file, and how to clean it up."""

    def __init__(self) -> None:
        self.values: dict[object, Any] = {}
        self.cleanups: list[Callable[[], object]] = []

    def close(self) -> Fault | None:
        """Run every clean-up, the latest first, and return the first fault."""
        self.values.clear()
        first = None
        while self.cleanups:
            fault = attempt(self.cleanups.pop())
            first = first or fault
        return first


class FixtureMaker:
    """Makes the arguments for one run of one test."""

    def __init__(
        self,
        fixtures: Fixtures,
        scopes: dict[str, Scope],
        arguments: dict[str, Any],
        params: dict[str, Any],
        instance: object,
    ) -> None:
        """`arguments` are given by `parametrize`, and `params` are for fixtures, by their names."""
        self._fixtures = fixtures
        self._scopes = scopes
        self._arguments = arguments
        self._params = params
        self._instance = instance

    def value(self, name: str, asker: Fixture | None = None) -> Any:
        """Return the value for an argument of the test, or of the fixture `asker`."""
        if name in self._arguments:
            return self._arguments[name]
        if name == "request":
            return self._request(asker)
        candidates = self._fixtures.get(name, [])
        if asker and asker.name == name:
            candidates = candidates[: candidates.index(asker)]
        if not candidates:
            raise LookupError(f"fixture {name!r} not found")
        return self._made(candidates[-1])

    def _made(self, found: Fixture) -> Any:
        scope = self._scope_of(found)
        # A value serves again only under the same params, its own and those of what it asks for.
        reached = fixtures_reached([found.name], self._fixtures)
        key = (found.function, *(id(self._params.get(other.name)) for other in reached))
        if key in scope.values:
            return scope.values[key]
        names = requested_names(found.function, found.is_method)
        arguments = {name: self.value(name, found) for name in names}
        function = found.function.__get__(self._instance) if found.is_method else found.function
        value = function(**arguments)
        if isgeneratorfunction(found.function):
            generator = value
            value = next(generator)
            scope.cleanups.append(partial(next, generator, None))
        scope.values[key] = value
        return value

    def _scope_of(self, found: Fixture | None) -> Scope:
        """Return the scope in which a value lives. The file is the widest that there is."""
        return self._scopes.get(found.scope if found else "function", self._scopes["module"])

    def _request(self, asker: Fixture | None) -> SimpleNamespace:
        request = SimpleNamespace(
            addfinalizer=self._scope_of(asker).cleanups.append,
            getfixturevalue=self.value,
            instance=self._instance,
            cls=None if self._instance is None else type(self._instance),
        )
        if asker and asker.name in self._params:
            request.param = self._params[asker.name]
        return request
