"""A problem as its author writes it: a model answer, its cases, and what they are worth."""

import ast
import dataclasses
import inspect
import math
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from pathlib import Path
from random import Random
from typing import Any, NamedTuple, TypeAlias

from ..core.cases import Case, Doctest, NamedTest
from ..core.differences import Output
from ..core.validation import (
    Written,
    callers_location,
    checked_tuple,
    first_repeat,
    is_amount,
    is_name,
    require,
    require_file_name,
    require_types,
    require_writable,
)
from ..source.reading import decode_leniently, docstrings_in
from .model import PackedModel, WholeFile
from .rules import Rules
from .signatures import parameter_list, statement_of_class

Args: TypeAlias = tuple[Any, ...]
"""The arguments of one call."""
CaseSource: TypeAlias = Callable[[Random], Iterable[Args | Case]] | Iterable[Args | Case]
"""Cases, or a function that takes a seeded Random and gives them."""
EFFECTS = "exception", "message", "output", "arguments", "prompts", "whitespace"
"""What can count besides a call's value. The last two make the output count exactly."""
VISIBILITIES = "visible", "hidden", "after_due_date", "after_published"
"""Gradescope's words for when learners see a result."""
USUAL_TOLERANCE = 1e-6
_POINTS_TOLERANCE = 5e-7
"""Shares such as 100/7 do not add up exactly, so sums this close count as equal."""
_MOST_STEPS = 10**12


class Tests(list[Case]):
    """Tests of a unittest or pytest file. It is a list, with one case for each name.

    Args:
        file: The test file, in the course's folder or beside the assignment.
        *names: Each is `function` or `Class.method`, and stands for all of that test's parameters.
        skips: How many of a test's parameters or subtests the solution skips too.

    >>> len(Tests("leap_test.py", "LeapTest.test_1900", "LeapTest.test_2000"))
    2
    """

    __test__ = False  # It is no test class, whatever pytest makes of its name.

    def __init__(self, file: str, *names: str, skips: int = 0) -> None:
        require(names, f"Tests needs the names of the tests to run in {file}")
        super().__init__(NamedTest(file, name, skips) for name in names)


class Doctests(list[Case]):
    r"""Doctests from a file that is read and not run. It is a list, with one case for each name.

    Args:
        file: A Python file beside the assignment.
        *names: Those of functions, classes and methods. "" stands for the file's own docstring.
        **options: `module` and `flags`, as for Doctest.

    >>> from pathlib import Path
    >>> _ = Path("solution.py").write_text("def double(n):\n    '''>>> double(2)'''")
    >>> [case.name for case in Doctests("solution.py", "double")]
    ['double']
    """

    def __init__(self, file: str, *names: str, **options: Any) -> None:
        require_file_name(file)
        require(Path(file).is_file(), f"there is no file {file} beside the assignment")
        found = docstrings_in(decode_leniently(Path(file).read_bytes(), file)[0])
        super().__init__(Doctest(found.get(name, ""), name, **options) for name in names)


class Mistake(NamedTuple):
    """A known wrong solution, with a hint for a learner who gives its answers on every case.

    Args:
        function: The wrong solution, which takes the model's arguments.
        hint: What that learner is told.

    >>> def is_leap(year): return year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)
    >>> every_fourth = Mistake(lambda year: year % 4 == 0, "1900 was not a leap year.")
    >>> Problem(is_leap, 5, examples=[(1900,)], mistakes=[every_fourth]).mistakes[0].hint
    '1900 was not a leap year.'
    """

    function: Callable[..., object]
    hint: str


class Trait(NamedTuple):
    """A property of an input, which becomes a hint if all failing cases have it and few others do.

    Args:
        test: Takes the model's arguments, and says whether they have the property.
        words: What follows "In every failing case,".

    >>> empty = Trait(lambda values: not values, "the list is empty")
    >>> empty.test([])
    True
    """

    test: Callable[..., object]
    words: str


class _GroupFields(NamedTuple):
    name: str
    points: float
    cases: CaseSource | None = None
    visibility: str = ""
    gradescope: Mapping[str, Any] = {}


class Group(_GroupFields):
    """Partial credit: some of a problem's points, for passing all of these cases.

    Args:
        name: What reports call it.
        points: What it earns.
        cases: As for Problem, to whose cases they are added. None stands for the examples.
        visibility: When Gradescope shows its result: "visible", "hidden", "after_due_date" or
            "after_published". By default that is at once.
        gradescope: A test's other fields: "number", "tags", "hide_errors", "leaderboard" and its
            "order".

    >>> def double(n): return 2 * n
    >>> groups = [Group("the examples", 2), Group("negatives", 3, [(-1,), (-8,)])]
    >>> Problem(double, 5, examples=[(4,)], groups=groups).groups_take_all_points
    True
    """

    __slots__ = ()

    def __new__(
        cls,
        name: str,
        points: float,
        cases: CaseSource | None = None,
        visibility: str = "",
        gradescope: Mapping[str, Any] | None = None,
    ) -> "Group":
        """Check the group as it is made, so that an error has the group's own line."""
        is_well_formed = isinstance(name, str) and is_amount(points)
        require(is_well_formed, "a Group takes a name, and then its points")
        require_writable(name, "a Group's name")
        require(
            visibility in ("", *VISIBILITIES), f"visibility is one of {', '.join(VISIBILITIES)}"
        )
        if cases is not None:
            cases = _repeatable(cases)
            require(cases, empty_group(name))
        return super().__new__(cls, name, points, cases, visibility, dict(gradescope or {}))


_ITEMS_OF_LISTS: dict[str, type] = {
    "examples": object,
    "aliases": str,
    "groups": Group,
    "hidden": Group,
    "effects": str,
    "mistakes": Mistake,
    "traits": Trait,
}


@dataclass(eq=False, repr=False)
class Problem(Written):
    """A model answer, whose name and docstring are the problem's name and statement.

    It cannot be changed, but `replace` gives a changed copy.

    Args:
        model: A function or a class, or the name of a file for a whole program.
        points: What passing every case earns, apart from the hidden ones.
        examples: Cases that are published, and always run. A case is a tuple of arguments, or a
            Call, Script, Input, Doctest or Command.
        cases: More cases, or a function that takes a seeded Random and yields them.
        name: The name that learners give it, if that is not the model's.
        statement: Markdown, in place of the model's docstring.
        aliases: Other names that a learner may give it.
        bonus: Whether its points come on top of full marks.
        one_of: A label. Of the problems that share it, only the best counts.
        groups: Groups that earn part of the points. The remaining points need every case.
        allow_slow: Whether only the examples and the groups' cases must finish, and not all.
        steps: The most steps for a case that must finish. None stands for the usual limit.
        effects: What counts besides a call's value: any of "exception", "message", "output",
            "arguments", "prompts" and "whitespace".
        each_case: Whether the cases share the points equally, in place of `groups`.
        check_order: If not, the cases run once, in the order given, as under a test runner.
        rules: For this problem alone, on top of the assignment's.
        hidden: Groups whose cases learners never see. Their points come on top of `points`.
        points_left_out: What the hidden cases are worth, in a copy without them. A pack sets it.
        tolerance: How far a float may be from the expected one.
        compare: `any_order`, `equal`, or a function that takes (got, expected) or
            (got, expected, args) and says whether the answer is right.
        output: What may differ in printed text.
        valid: Says whether the statement allows some arguments. With it, a failing input is shrunk.
        smaller: Takes a case's arguments, and yields allowed ones that are a step simpler, the
            biggest steps first.
        size: Takes a case's arguments, and gives a key that puts the easiest to read first.
        mistakes: Known wrong solutions, each with its hint.
        traits: Properties of an input that may be what the failing cases have in common.
        helpers: Problems for suggested helpers, tried for no points until this one is attempted.
        starter: More code for the starter file, above this problem's stub.
        file: The learner's file that answers it, if that is not the assignment's main one.

    >>> def double(n): return 2 * n
    >>> Problem(double, points=5, examples=[(4,)], cases=[(0,), (-3,)]).name
    'double'
    """

    model: Callable[..., object]
    points: float
    _: KW_ONLY
    examples: Sequence[Args | Case] = ()
    cases: CaseSource = ()
    name: str = ""
    statement: str = ""
    aliases: Sequence[str] = ()
    bonus: bool = False
    one_of: str = ""
    groups: Sequence[Group] = ()
    allow_slow: bool = True
    steps: int | None = None
    effects: Sequence[str] = ()
    each_case: bool = False
    check_order: bool = True
    rules: Rules | None = None
    hidden: Sequence[Group] = ()
    points_left_out: float = 0
    tolerance: float = USUAL_TOLERANCE
    compare: Callable[..., object] | None = None
    output: Output | None = None
    valid: Callable[..., object] | None = None
    smaller: Callable[..., Iterable[Args]] | None = None
    size: Callable[..., Any] | None = None
    mistakes: Sequence[Mistake] = ()
    traits: Sequence[Trait] = ()
    helpers: Sequence["Problem"] = ()
    starter: str = ""
    file: str = ""

    def _tidy(self) -> None:
        if isinstance(self.model, str):
            self.model = WholeFile(self.model)
        model = inspect.unwrap(self.model)
        is_own_class = inspect.isclass(model) and model.__module__ not in sys.stdlib_module_names
        require(
            inspect.isfunction(model) or is_own_class or isinstance(model, WholeFile | PackedModel),
            f"a problem's model must be a function of your own, or a class, not {self.model!r:.40}",
        )
        require_types(self, str, "name", "statement", "one_of", "starter", "file")
        require_types(self, bool, "bonus", "allow_slow", "each_case", "check_order")
        own_words = statement_of_class(model) if is_own_class else self.model.__doc__ or ""
        if definition := self._definition():
            own_words = ast.get_docstring(definition) or ""
        self.location = callers_location()
        """The file and the line where the author wrote it."""
        self.name = self.name or self.model.__name__
        self.statement = inspect.cleandoc(self.statement or own_words)
        self.cases = _repeatable(self.cases)
        for name, kind in _ITEMS_OF_LISTS.items():
            setattr(self, name, checked_tuple(getattr(self, name), kind, name))
        self.helpers = checked_tuple(self.helpers, Problem, "helpers")
        for group in *self.groups, *self.hidden:
            Group(*group)  # `_replace` makes one without its checks.
        self._check()

    def _check(self) -> None:
        for name in self.names:
            require(
                is_name(name), f"{name!r} cannot be a function's name: give the problem a name="
            )
        for field in "points", "tolerance", "points_left_out":
            value = getattr(self, field)
            require(is_amount(value), f"{field} must be a number, 0 or more, not {value!r:.40}")
        require(
            self.steps is None or (type(self.steps) is int and 1 <= self.steps <= _MOST_STEPS),
            f"steps must be an int from 1 to {_MOST_STEPS:,}, not {self.steps!r:.40}",
        )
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
            require(type(example) is tuple or isinstance(example, Case), not_a_case(example))
        for effect in self.effects:
            require(effect in EFFECTS, f"{effect!r} is not one of {', '.join(EFFECTS)}")
        require(isinstance(self.rules, Rules | None), "rules must be a Rules() or None")
        require(isinstance(self.output, Output | None), "output must be an Output() or None")
        has_cases = self.examples or self.cases or self.groups
        has_only_hidden = not self.points and (
            self.hidden or self.is_whole_file or self.points_left_out
        )
        require(has_cases or has_only_hidden, f"{self.name} needs examples or cases")
        require(not self.file or self.file.endswith(".py"), "a problem's file must end in .py")
        self._check_groups()

    def _check_groups(self) -> None:
        worth = sum(group.points for group in self.groups)
        require(
            worth <= self.points or self.groups_take_all_points,
            f"the groups of {self.name} are worth {worth:g}, more than its {self.points:g} points",
        )
        require(not (self.groups and self.each_case), "give groups or each_case, not both")
        for group in self.hidden:
            require(group.cases, f"the hidden group {group.name!r} needs cases of its own")
        repeat = first_repeat(group.name for group in (*self.groups, *self.hidden))
        require(repeat is None, f"{self.name} has two groups named {repeat!r}")
        for group in self.groups:
            is_shown = group.visibility in ("", "visible")
            require(is_shown, f"the group {group.name!r} is not visible, so it belongs in hidden=")
            require(
                group.cases or self.examples,
                f"a Group without cases stands for the examples; {self.name} has none",
            )

    @property
    def groups_take_all_points(self) -> bool:
        """Whether there are groups, and their points add up to the problem's."""
        worth = sum(group.points for group in self.groups)
        return bool(self.groups) and math.isclose(worth, self.points, abs_tol=_POINTS_TOLERANCE)

    @cached_property
    def looseness(self) -> Output:
        """What may differ in printed text: its `output`, and numbers if it sets a `tolerance`."""
        output = self.output or Output()
        has_own_tolerance = self.tolerance not in (0, USUAL_TOLERANCE)
        return dataclasses.replace(output, numbers=True) if has_own_tolerance else output

    @property
    def is_whole_file(self) -> bool:
        """Whether the model is a file, so that no one function answers the problem."""
        return isinstance(self.model, WholeFile) or bool(self.packed and self.packed.is_whole_file)

    @property
    def is_one_definition(self) -> bool:
        """Whether it is about one function or class, even if its model is the file that has it."""
        is_packed_so = self.packed and self.packed.is_one_definition
        return bool(not self.is_whole_file or self._definition() or is_packed_so)

    def _definition(self) -> ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef | None:
        return self.model.definitions.get(self.name) if isinstance(self.model, WholeFile) else None

    @property
    def packed(self) -> PackedModel | None:
        """What a pack holds in the place of the model, if the problem comes from one."""
        return self.model if isinstance(self.model, PackedModel) else None

    @property
    def worth(self) -> float:
        """The most that it can earn: its points, and those of its hidden groups."""
        return self.points + sum(group.points for group in self.hidden)

    @cached_property
    def hidden_problems(self) -> dict[str, "Problem"]:
        """Each hidden group as a problem of its own, by the key of its cases."""
        problems = {}
        for group in self.hidden:
            problems[f"{self.name}: {group.name}"] = self.replace(
                points=group.points,
                examples=(),
                cases=(),
                groups=[group._replace(visibility="")],
                each_case=False,
                hidden=(),
                helpers=(),
            )
        return problems

    @property
    def names(self) -> tuple[str, ...]:
        """Every name that is accepted, its own first."""
        return self.name, *self.aliases

    @cached_property
    def signature(self) -> str:
        """The name and parameters, without annotations, as in 'playPoker(deck, players)'."""
        if self.packed:
            return self.packed.signature
        if (definition := self._definition()) and not isinstance(definition, ast.ClassDef):
            return f"{self.name}({', '.join(each.arg for each in definition.args.args)})"
        if self.is_whole_file or inspect.isclass(self.model):
            return self.name
        return self.name + parameter_list(self.model)


def not_a_case(value: object) -> str:
    """Return the message for a value that was given as a case but is not a tuple."""
    shown = f"{value!r:.60}"
    return f"a case is a tuple of arguments, and {shown} is not: for one argument, write ({shown},)"


def empty_group(name: str) -> str:
    """Return the message for a group whose cases came out empty."""
    return (
        f"the group {name!r} has no cases, so any answer would earn its points. "
        "Give it some, or leave out its third argument to mean the examples"
    )


def _repeatable(cases: CaseSource) -> CaseSource:
    """Return the cases in a form that can be read twice, as a generator object cannot."""
    if callable(cases):
        return cases
    return checked_tuple(cases, object, "cases")  # type: ignore[arg-type]
