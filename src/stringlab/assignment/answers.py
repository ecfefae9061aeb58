"""Make a problem's cases, put them in order of size, and work out the model's answers."""

import inspect
import marshal
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from ..core.cases import (
    TEST_KINDS,
    Case,
    WrittenCase,
    arguments_of,
    case_key,
    is_bare_call,
    kind_of,
    shown_case,
)
from ..core.observing import Raised
from ..core.text import shortened
from ..core.validation import AssignmentError
from ..core.values import NotPlainError, TooLargeError, copied, leaves, length, shown, to_json
from ..source.reading import decode_leniently
from .model import Model
from .problem import CaseSource, Problem, empty_group, not_a_case

MOST_CASES = 100_000
MOST_ANSWER_CHARACTERS = 20_000_000
_LONGEST_TEST_FAILURE = 5000
_MARSHAL_FOR_STORING = 4  # The page's Python may be older than the one that built it.


class Cases(NamedTuple):
    """A problem's cases, smallest first, with the model's answer to each."""

    calls: list[Case]
    answers: list[Any]
    examples: list[int]
    """Indexes into `calls`, in the author's order."""
    groups: list[list[int]]
    """For each of the problem's groups, the indexes of its cases."""
    longest_answer: int
    """In characters of JSON."""
    has_floats: bool
    """Whether any answer holds a float."""
    required: list[int]
    """The sorted indexes of the cases that always run, and must finish."""
    test_sources: dict[str, str]
    """The text of each test file that the cases name."""

    @property
    def kinds(self) -> set[str]:
        """The kinds of case that there are, such as 'call'."""
        if set(map(type, self.calls)) == {tuple}:  # The usual case, and quick to see.
            return {"call"}
        return set(map(kind_of, self.calls))


def dump_cases(cases_by_problem: dict[str, Cases]) -> bytes:
    """Turn cases into bytes for this same version of the package. What a user keeps is a pack."""
    tables = {name: tuple(cases) for name, cases in cases_by_problem.items()}
    return marshal.dumps(tables, _MARSHAL_FOR_STORING)


def load_cases(data: bytes) -> dict[str, Cases]:
    """Read the bytes that `dump_cases` wrote."""
    return {name: Cases(*table) for name, table in marshal.loads(data).items()}


def make_cases(problem: Problem, seed: int, model: Model) -> Cases:
    """Draw a problem's cases and run its model on them.

    Raises AssignmentError for a case or an answer that cannot be used.
    """
    # Each of these holds its cases by their keys, so that a repeated case counts once.
    written: dict[bytes, Any] = {}
    examples = _drawn(problem, problem.examples, seed, written)
    groups = []
    for group in problem.groups:
        if group.cases is None:
            groups.append(examples)
        else:
            groups.append(_drawn(problem, group.cases, seed, written, empty_group(group.name)))
    every = _drawn(problem, problem.cases, seed, written) | examples
    for cases in groups:
        every |= cases
    grouped = {key for cases in groups for key in cases}
    required = grouped.union(examples) if problem.allow_slow else set(every)
    required.update(written)  # A test has no smaller input to fall back on.
    if problem.groups_take_all_points:
        # No points are left for the other cases, and a wrong answer must not get full marks.
        groups[-1] = groups[-1] | {key: every[key] for key in every if key not in grouped}

    keys = _in_order(problem, every, first=[examples, *groups])
    index_of = {key: index for index, key in enumerate(keys)}
    calls = [every[key] for key in keys]
    if calls:  # All of them may be hidden.
        _check_shrinking(problem, calls[len(calls) // 2])
    with model:
        known = written if problem.packed_answers is None else {}
        answers, lengths = _model_answers(problem, model, calls, known)
    test_files = [every[key]["file"] for key in written if kind_of(every[key]) == "test"]
    return Cases(
        calls,
        answers,
        examples=[index_of[key] for key in examples],
        groups=[sorted(index_of[key] for key in cases) for cases in groups],
        longest_answer=max([*lengths, _LONGEST_TEST_FAILURE if written else 0]),
        has_floats=float in map(type, leaves(answers)),
        required=sorted(index_of[key] for key in required),
        test_sources={
            file: _test_source(file, model, problem) for file in dict.fromkeys(test_files)
        },
    )


def _test_source(file: str, model: Model, problem: Problem) -> str:
    """Read a test file, which lies in the course's folder or beside the assignment."""
    is_beside = problem.packed_answers is None and Path(file).is_file()
    if file not in model.files and not is_beside:
        raise AssignmentError(f"there is no test file {file} beside the assignment", problem)
    data = model.files[file] if file in model.files else Path(file).read_bytes()
    return decode_leniently(data, file)[0]


def _in_order(
    problem: Problem, every: dict[bytes, Case], first: list[dict[bytes, Case]]
) -> list[bytes]:
    """Order the keys of the cases: by size, unless the order has been given."""
    if problem.packed_answers is not None:
        return list(problem.packed_answers)
    if not problem.check_order:
        return list(dict.fromkeys(key for cases in (*first, every) for key in cases))
    if problem.size:
        return sorted(every, key=lambda key: call_on_copy(problem.size, every[key]))  # type: ignore[arg-type]
    return sorted(every, key=lambda key: size_of(every[key]))


def size_of(case: Case) -> tuple[int, float, int]:
    """Give a sort key: shorter first, then with numbers nearer to 0, then with fewer negative."""
    args, kwargs = arguments_of(case)
    args = (*args, *kwargs.values())
    # A NaN is not equal to itself, and would spoil the order.
    numbers = [leaf for leaf in leaves(args) if type(leaf) in (int, float) and leaf == leaf]
    magnitude = sum(min(abs(number), 1e300) for number in numbers)
    return length(args), magnitude, sum(number < 0 for number in numbers)


def call_on_copy(function: Callable[..., Any], case: Case) -> Any:
    """Ask one of an author's functions, such as `valid`, about a case that it must not change."""
    args, kwargs = arguments_of(copied(case))
    return function(*args, **kwargs)


def holds(test: Callable[..., object], case: Case) -> bool:
    """Tell whether a trait holds for a case. If its test raises an error, it does not."""
    try:
        return bool(call_on_copy(test, case))
    except Exception:
        return False


def _drawn(
    problem: Problem,
    source: CaseSource,
    seed: int,
    written: dict[bytes, Any],
    if_empty: str = "",
) -> dict[bytes, Case]:
    """Return a source's cases by their keys, and add to `written` the answers that they bring.

    `if_empty` is the error if a function gives no cases.
    """
    drawn = {case_key(case): case for case in drawn_cases(problem, source, seed, written)}
    if not drawn and callable(source):
        raise AssignmentError(if_empty or f"this gives no cases for {problem.name}", source)
    return drawn


def drawn_cases(
    problem: Problem, source: CaseSource, seed: int, written: dict[bytes, Any]
) -> Iterator[Case]:
    """Yield a source's cases for a seed. Raises AssignmentError for one that cannot be used."""
    usage = "a function of cases takes one parameter, a seeded Random, and yields argument tuples"
    try:
        cases = source(Random(seed)) if callable(source) else source
    except TypeError as error:
        raise AssignmentError(f"{usage} ({error})", source) from error
    if not hasattr(cases, "__iter__"):
        raise AssignmentError(usage, source)
    # The line to blame for a bad case: a generator knows the very yield that gave it.
    culprit: object = source if callable(source) else problem
    if inspect.isgenerator(cases):
        culprit = cases
    checked_shapes: set[object] = set()
    for count, case in enumerate(cases, start=1):
        if count > MOST_CASES:
            message = f"{problem.name} has more than the limit of {MOST_CASES:,} cases"
            raise AssignmentError(message, culprit)
        if isinstance(case, WrittenCase):
            if case.answer is not None:
                written[case_key(case.case)] = case.answer
            case = case.case
        elif type(case) is not tuple:
            raise AssignmentError(not_a_case(case), culprit)
        # Copied at once, since a generator may go on to change a list that it has yielded.
        case = _plain_copy(case, f"a case of {problem.name}", culprit)
        args, kwargs = arguments_of(case)
        shape = kind_of(case), len(args), *kwargs
        if shape not in checked_shapes:
            _check_signatures(problem, case, culprit)
            checked_shapes.add(shape)
        if (
            problem.valid
            and kind_of(case) not in TEST_KINDS
            and not call_on_copy(problem.valid, case)
        ):
            raise AssignmentError(f"valid= refuses the case {_call(problem, case)}", culprit)
        yield case


def _check_signatures(problem: Problem, case: Case, culprit: object) -> None:
    """Check that the model, and each function that is given cases, takes this many arguments."""
    kind = kind_of(case)
    if problem.mistakes and not is_bare_call(case, problem.effects):
        raise AssignmentError("mistakes= is only for calls of which just the value counts", problem)
    if kind in TEST_KINDS or problem.packed_answers is not None:
        return
    args, kwargs = arguments_of(case)
    try:
        if kind == "call" and problem.is_whole_file:
            raise TypeError("its model is a whole file; for calls, give the function itself")
        if kind == "call":
            inspect.signature(problem.model).bind(*args, **kwargs)
        elif (
            kind == "program" and not problem.is_whole_file
        ):  # Its model reads input(), and is given nothing.
            inspect.signature(problem.model).bind()
    except TypeError as error:
        spelt = shown(case, 60) if type(case) is tuple else _call(problem, case)
        message = f"the case {spelt} does not fit {problem.signature}: {error}"
        raise AssignmentError(message, culprit) from None
    others = [("valid=", problem.valid), ("smaller=", problem.smaller), ("size=", problem.size)]
    others += [("a Mistake", mistake.function) for mistake in problem.mistakes]
    others += [("a Trait", trait.test) for trait in problem.traits]
    for what, function in others:
        try:
            if inspect.isfunction(function):
                inspect.signature(function).bind(*args, **kwargs)
        except TypeError:
            wanted = f"the same arguments as {problem.signature}" if kind == "call" else "one text"
            message = f"{what} must take {wanted}"
            raise AssignmentError(message, function) from None


def _check_shrinking(problem: Problem, case: Case) -> None:
    """Try `smaller` once now. While grading, an error in it would only be passed over."""
    if not problem.smaller:
        return
    for simpler in islice(call_on_copy(problem.smaller, case), 1):
        if not isinstance(simpler, tuple | WrittenCase):
            raise AssignmentError(f"smaller= yields cases: {not_a_case(simpler)}", problem.smaller)


def _model_answers(
    problem: Problem, model: Model, calls: list[Case], known: dict[bytes, Any]
) -> tuple[list[Any], list[int]]:
    """Return the model's answers, and their lengths as JSON. Stops as soon as they are too long."""
    answers = []
    lengths = []
    characters_left = MOST_ANSWER_CHARACTERS
    for case in calls:
        is_known = known and kind_of(case) in TEST_KINDS
        answer = known[case_key(case)] if is_known else _model_answer(problem, model, case)
        try:
            characters = len(to_json(answer, characters_left))
        except TooLargeError:
            characters = characters_left + 1
        characters_left -= characters
        if characters_left < 0:
            raise AssignmentError(
                f"the answers of {problem.name} pass the limit of {MOST_ANSWER_CHARACTERS:,} "
                f"characters in all, at {_call(problem, case)}: use fewer or smaller cases",
                problem.model,
            )
        answers.append(answer)
        lengths.append(characters)
    is_as_imported = not problem.check_order  # Then the author's own tests expect None.
    if answers and all(answer is None for answer in answers) and not is_as_imported:
        message = f"{problem.name} gives None on every case: a model must return its answer, "
        message += "or the problem must say which effects= count"
        raise AssignmentError(message, problem.model)
    return answers, lengths


def _model_answer(problem: Problem, model: Model, case: Case) -> Any:
    try:
        answer = model.answer(case)
    except (Exception, SystemExit) as error:
        cause = f"{type(error).__name__}: {error}"
        message = f"the model fails on {_call(problem, case)} with {cause}"
        if kind_of(case) == "call" and isinstance(error, Exception):
            message += '. If it is meant to raise that, add effects=["exception"]'
        raise AssignmentError(message, problem.model) from error
    if type(answer) is str:
        return answer
    if not is_bare_call(case, problem.effects):
        _refuse_accidents(problem, case, answer)
    return _plain_copy(answer, f"the answer to {_call(problem, case)}", problem.model)


def _refuse_accidents(problem: Problem, case: Case, observation: list[dict[str, Any]]) -> None:
    """Refuse a program that crashes, and a script that has a name wrong. Neither is meant."""
    for seen in observation:
        if "raised" not in seen:
            continue
        error = Raised(*seen["raised"])
        if kind_of(case) == "program" or {"NameError", "RecursionError"} & set(error.types):
            where = _call(problem, case)
            if kind_of(case) == "program":
                where = f"the input {shown(case['input'], 60)}"
            message = f"the model fails on {where} with {error.types[0]}: {error.message}"
            raise AssignmentError(message, problem.model)


def _plain_copy(value: object, what: str, culprit: object) -> Any:
    try:
        return copied(value)
    except NotPlainError as error:
        found = str(error)
    except RecursionError:
        found = "value that holds itself"
    plain = "None, bool, int, float, str, and lists, tuples, sets and dicts of them"
    advice = ". An array's .tolist() gives a list" if found == "ndarray" else ""
    raise AssignmentError(f"{what} holds a {found}; use only {plain}{advice}", culprit)


def _call(problem: Problem, case: Case) -> str:
    return shortened(shown_case(problem.name, case).replace("\n", "; "), 120)
