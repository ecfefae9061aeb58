"""One function that a learner must write."""

import dataclasses
import inspect
from collections.abc import Callable, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from random import Random
from typing import Any, NamedTuple, TypeAlias

from .validation import (
    callers_location,
    checked_tuple,
    first_repeat,
    is_amount,
    is_name,
    require,
    require_types,
    require_writable,
)

Args: TypeAlias = tuple[Any, ...]
"""The arguments of one call."""
CaseSource: TypeAlias = Callable[[Random], Iterable[Args]] | Iterable[Args]
"""Cases, or a function that takes a seeded Random and gives them."""
PLACEHOLDER = 42
"""What a function returns in the starter file."""


class Mistake(NamedTuple):
    """A known wrong solution, with a hint for a learner who gives its answers on every case."""

    function: Callable[..., object]
    hint: str


class Trait(NamedTuple):
    """A test of an input, and words that follow 'In every failing case,' when it holds in all."""

    test: Callable[..., object]
    words: str


class Group(NamedTuple):
    """Partial credit: some of a problem's points, for passing all of these cases."""

    name: str
    points: float
    cases: CaseSource | None = None
    """The group's cases. None stands for the problem's examples."""


@dataclass(frozen=True, eq=False, repr=False)
class Problem:
    """A model answer, whose name and docstring are the problem's name and statement.

    >>> def double(n): return 2 * n
    >>> Problem(double, points=5, examples=[(4,)], cases=[(0,), (-3,)]).name
    'double'
    """

    model: Callable[..., object]
    points: float
    _: KW_ONLY
    examples: Sequence[Args] = ()
    """Published, and always run."""
    cases: CaseSource = ()
    """Argument tuples, or a function that takes a seeded Random and gives them."""
    name: str = ""
    """The function's name, if it is not the model's."""
    statement: str = ""
    """Markdown, in place of the model's docstring."""
    aliases: Sequence[str] = ()
    """Other names that a learner may give the function."""
    bonus: bool = False
    one_of: str = ""
    """Of the problems that share this label, only the best counts."""
    groups: Sequence[Group] = ()
    tolerance: float = 1e-6
    """How far a float may be from the expected one."""
    compare: Callable[..., object] | None = None
    """Takes (got, expected) or (got, expected, args), and says whether the answer is right."""
    valid: Callable[..., object] | None = None
    """Whether the statement allows an input. With it, a failing input is shrunk."""
    smaller: Callable[..., Iterable[Args]] | None = None
    """Allowed inputs that are a step simpler than this one, the biggest steps first."""
    size: Callable[..., Any] | None = None
    """A key that puts the inputs that are easiest to read first."""
    mistakes: Sequence[Mistake] = ()
    traits: Sequence[Trait] = ()
    helpers: Sequence["Problem"] = ()
    """Suggested helpers, which are tried for no points until this problem is attempted."""
    starter: str = ""
    """More code for the starter file, above this problem's stub."""

    def __post_init__(self) -> None:
        is_def = inspect.isfunction(inspect.unwrap(self.model))
        require(is_def, f"a problem's model must be a function of your own, not {self.model!r:.40}")
        require_types(self, str, "name", "statement", "one_of", "starter")
        require_types(self, bool, "bonus")
        # It is frozen, so what is tidied here goes straight into its dict.
        vars(self).update(
            location=callers_location(),
            name=self.name or self.model.__name__,
            statement=inspect.cleandoc(self.statement or self.model.__doc__ or ""),
            examples=checked_tuple(self.examples, object, "examples"),
            cases=_repeatable(self.cases),
            aliases=checked_tuple(self.aliases, str, "aliases"),
            groups=tuple(map(_checked_group, checked_tuple(self.groups, Group, "groups"))),
            mistakes=checked_tuple(self.mistakes, Mistake, "mistakes"),
            traits=checked_tuple(self.traits, Trait, "traits"),
            helpers=checked_tuple(self.helpers, Problem, "helpers"),
        )
        self._check()

    def _check(self) -> None:
        for name in self.names:
            require(
                is_name(name), f"{name!r} cannot be a function's name: give the problem a name="
            )
        for field in "points", "tolerance":
            value = getattr(self, field)
            require(is_amount(value), f"{field} must be a number, 0 or more, not {value!r:.40}")
        for field in "compare", "valid", "smaller", "size":
            value = getattr(self, field)
            require(value is None or callable(value), f"{field} must be a function")
        for function, words in *self.mistakes, *self.traits:
            is_well_formed = callable(function) and isinstance(words, str)
            require(
                is_well_formed, "a Mistake or a Trait takes a function first, and then its words"
            )
            require_writable(words, "a Mistake or a Trait")
        for example in self.examples:
            require(type(example) is tuple, not_a_case(example))
        require(self.examples or self.cases or self.groups, f"{self.name} needs examples or cases")
        self._check_groups()

    def _check_groups(self) -> None:
        worth = sum(group.points for group in self.groups)
        require(
            round(worth, 6) <= self.points,
            f"the groups of {self.name} are worth {worth:g}, more than its {self.points:g} points",
        )
        repeat = first_repeat(group.name for group in self.groups)
        require(repeat is None, f"{self.name} has two groups named {repeat!r}")
        for group in self.groups:
            require(
                group.cases or self.examples,
                f"a Group without cases stands for the examples; {self.name} has none",
            )

    @property
    def place(self) -> tuple[str, int]:
        """The file and line where the author wrote this problem; the same as `location`."""
        location: tuple[str, int] = vars(self)["location"]
        return location

    @property
    def names(self) -> tuple[str, ...]:
        """Every name that is accepted, its own first."""
        return self.name, *self.aliases

    @cached_property
    def signature(self) -> str:
        """The name and parameters, without annotations, as in 'playPoker(deck, players)'."""
        parameters = inspect.signature(self.model).parameters.values()
        unannotated = [parameter.replace(annotation=parameter.empty) for parameter in parameters]
        return self.name + str(inspect.Signature(unannotated))

    def replace(self, **changes: Any) -> "Problem":
        """Return a copy with these changes, as in `problem.replace(points=20)`."""
        return dataclasses.replace(self, **changes)


def not_a_case(value: object) -> str:
    """Return the message for a value that was given as a case but is not a tuple."""
    shown = f"{value!r:.60}"
    return f"a case is a tuple of arguments, and {shown} is not: for one argument, write ({shown},)"


def _repeatable(cases: CaseSource) -> CaseSource:
    """Return the cases in a form that can be read twice, as a generator object cannot."""
    if callable(cases):
        return cases
    return checked_tuple(cases, object, "cases")  # type: ignore[arg-type]


def _checked_group(group: Group) -> Group:
    is_well_formed = isinstance(group.name, str) and is_amount(group.points)
    require(is_well_formed, "a Group takes a name, and then its points")
    require_writable(group.name, "a Group's name")
    if group.cases is None:
        return group
    return group._replace(cases=_repeatable(group.cases))
