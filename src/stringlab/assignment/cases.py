"""A problem's inputs in order of size, with the model's answers."""

import inspect
import marshal
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import islice
from random import Random
from typing import Any, NamedTuple

from .._support.plain import NotPlainError, copied, leaves, length, shown, shown_call, to_json
from .._support.text import shortened
from .problem import Args, CaseSource, Problem, not_a_case
from .validation import AssignmentError

MOST_CASES = 100_000
MOST_ANSWER_CHARACTERS = 20_000_000
_MAY_BE_A_SET = b"<"
_ALIKE_BYTES = 2  # The last version of marshal that writes equal values alike.
_PORTABLE_BYTES = 4  # The page's Python may be older than the one that built it.


class _Table(NamedTuple):
    packed_calls: bytes
    answers: list[Any]
    sizes: list[int]
    examples: list[int]
    """Indexes into `calls`, in the author's order. A group is such a list too."""
    groups: list[list[int]]
    longest_answer: int
    has_floats: bool
    """Whether any answer holds a float."""


class Cases(_Table):
    """The calls stay as a learner's process is sent them: only a wrong answer needs them here."""

    @cached_property
    def calls(self) -> list[Args]:
        calls: list[Args] = marshal.loads(self.packed_calls)
        return calls


def dump_cases(tables: dict[str, Cases]) -> bytes:
    """For this package to read back. What a user keeps is a pack."""
    return marshal.dumps({name: tuple(cases) for name, cases in tables.items()}, _PORTABLE_BYTES)


def load_cases(data: bytes) -> dict[str, Cases]:
    return {name: Cases(*table) for name, table in marshal.loads(data).items()}


def make_cases(problem: Problem, seed: int) -> Cases:
    """Raises AssignmentError for a case or an answer that cannot be used."""
    examples = _drawn(problem, problem.examples, seed)
    groups = [
        examples if g.cases is None else _drawn(problem, g.cases, seed) for g in problem.groups
    ]
    every = _drawn(problem, problem.cases, seed) | examples
    for group in groups:
        every |= group
    if groups and round(sum(group.points for group in problem.groups), 6) == problem.points:
        # No points are left for the other cases, and a wrong answer must not get full marks.
        grouped = set[bytes]().union(*groups)
        groups[-1] = groups[-1] | {key: every[key] for key in every if key not in grouped}
    size = problem.size or size_of
    keys = sorted(every, key=lambda key: size(*every[key]))
    calls, places = [every[key] for key in keys], {key: place for place, key in enumerate(keys)}
    _check_shrinking(problem, calls[len(calls) // 2])
    answers = [_answer(problem, args) for args in calls]
    strings = {answer: answer for answer in answers if type(answer) is str}
    # One object for equal strings, so that each is stored and loaded once.
    answers = [strings[answer] if type(answer) is str else answer for answer in answers]
    lengths = [len(to_json(answer)) for answer in answers]
    if all(answer is None for answer in answers):
        message = f"{problem.name} gives None on every case: a model must return its answer"
        raise AssignmentError(message, problem.model)
    if sum(lengths) > MOST_ANSWER_CHARACTERS:
        limit = f"the limit of {MOST_ANSWER_CHARACTERS:,} characters"
        raise AssignmentError(f"the answers of {problem.name} pass {limit}", problem.model)
    return Cases(
        marshal.dumps(calls, _PORTABLE_BYTES),
        answers,
        sizes=list(map(work_size, calls)),
        examples=[places[key] for key in examples],
        groups=[sorted(places[key] for key in group) for group in groups],
        longest_answer=max(lengths),
        has_floats=float in map(type, leaves(answers)),
    )


def size_of(*args: Any) -> tuple[int, float, int]:
    """Shorter first, then with numbers nearer to 0, then with fewer of them negative."""
    numbers = [leaf for leaf in leaves(args) if type(leaf) in (int, float) and leaf == leaf]
    magnitude = sum(min(abs(number), 1e300) for number in numbers)
    return length(args), magnitude, sum(number < 0 for number in numbers)


def work_size(args: Args) -> int:
    """What work grows with: the length of strings and lists or, without them, the largest int."""
    return length(args) - len(args) or max([1, *(abs(arg) for arg in args if type(arg) is int)])


def case_key(args: Args) -> bytes:
    """Equal for the same arguments, but unlike == it tells 1 from True and 1.0."""
    key = marshal.dumps(args, _ALIKE_BYTES)
    # Python 3.10 writes equal sets in any order.
    return to_json(args).encode() if _MAY_BE_A_SET in key else key


def call_on_copy(function: Callable[..., Any], args: Args) -> Any:
    return function(*copied(args))


def holds(test: Callable[..., object], args: Args) -> bool:
    """A trait whose test fails on an input does not hold for it."""
    try:
        return bool(call_on_copy(test, args))
    except Exception:
        return False


def _drawn(problem: Problem, source: CaseSource, seed: int) -> dict[bytes, Args]:
    drawn = {case_key(args): args for args in _checked_cases(problem, source, seed)}
    if not drawn and callable(source):
        raise AssignmentError(f"this gives no cases for {problem.name}", source)
    return drawn


def _checked_cases(problem: Problem, source: CaseSource, seed: int) -> Iterator[Args]:
    usage = "a function of cases takes one parameter, a seeded Random, and yields argument tuples"
    try:
        cases = source(Random(seed)) if callable(source) else source
    except TypeError as error:
        raise AssignmentError(f"{usage} ({error})", source) from error
    if not hasattr(cases, "__iter__"):
        raise AssignmentError(usage, source)
    culprit = cases if inspect.isgenerator(cases) else source if callable(source) else problem
    fitting_counts: set[int] = set()
    for count, args in enumerate(cases, start=1):
        if count > MOST_CASES:
            message = f"{problem.name} has more than the limit of {MOST_CASES:,} cases"
            raise AssignmentError(message, culprit)
        if type(args) is not tuple:
            raise AssignmentError(not_a_case(args), culprit)
        # Copied at once, since a generator may go on to change a list that it has yielded.
        args = _plain(args, f"a case of {problem.name}", culprit)
        if len(args) not in fitting_counts:
            _check_fit(problem, args, culprit)
            fitting_counts.add(len(args))
        if problem.valid and not call_on_copy(problem.valid, args):
            raise AssignmentError(f"valid= refuses the case {_call(problem, args)}", culprit)
        yield args


def _check_fit(problem: Problem, args: Args, culprit: object) -> None:
    try:
        inspect.signature(problem.model).bind(*args)
    except TypeError as error:
        message = f"the case {shown(args, 60)} does not fit {problem.signature}: {error}"
        raise AssignmentError(message, culprit) from None
    takers = [("valid=", problem.valid), ("smaller=", problem.smaller), ("size=", problem.size)]
    takers += [("a Mistake", mistake.function) for mistake in problem.mistakes]
    takers += [("a Trait", trait.test) for trait in problem.traits]
    for what, function in takers:
        try:
            if inspect.isfunction(function):
                inspect.signature(function).bind(*args)
        except TypeError:
            message = f"{what} must take the same arguments as {problem.signature}"
            raise AssignmentError(message, function) from None


def _check_shrinking(problem: Problem, args: Args) -> None:
    for simpler in islice(call_on_copy(problem.smaller, args), 1) if problem.smaller else ():
        if type(simpler) is not tuple:
            raise AssignmentError(f"smaller= yields cases: {not_a_case(simpler)}", problem.smaller)


def _answer(problem: Problem, args: Args) -> Any:
    try:
        answer = call_on_copy(problem.model, args)
    except (Exception, SystemExit) as error:
        cause = f"{type(error).__name__}: {error}"
        message = f"the model fails on {_call(problem, args)} with {cause}"
        raise AssignmentError(message, problem.model) from error
    if type(answer) is str:
        return answer
    return _plain(answer, f"the answer to {_call(problem, args)}", problem.model)


def _plain(value: object, what: str, culprit: object) -> Any:
    try:
        return copied(value)
    except (NotPlainError, RecursionError) as error:
        kind = error if isinstance(error, NotPlainError) else "value that holds itself"
        plain = "None, bool, int, float, str, and lists, tuples, sets and dicts of them"
        raise AssignmentError(f"{what} holds a {kind}; use only {plain}", culprit) from None


def _call(problem: Problem, args: Args) -> str:
    return shortened(shown_call(problem.name, args), 120)
