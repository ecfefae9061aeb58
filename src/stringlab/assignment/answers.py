"""Make a problem's cases, put them in order of size, and work out the model's answers."""

import dataclasses
import inspect
import marshal
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from random import Random
from typing import Any

from ..core.cases import TESTS, Call, Case, Input, NamedTest, Way, case_from_data
from ..core.observing import Raised
from ..core.showing import shown
from ..core.text import on_one_line, shortened
from ..core.validation import AssignmentError
from ..core.values import NotPlainError, TooLargeError, copied, leaves, length, to_json
from ..source.reading import decode_leniently
from .model import Model
from .problem import Args, CaseSource, Problem, empty_group, not_a_case

MOST_CASES = 100_000
_MOST_SIMPLER = 5000
MOST_ANSWER_CHARACTERS = 20_000_000
_LONGEST_TEST_FAILURE = 5000
_MARSHAL_FOR_STORING = 4  # The page's Python may be older than the one that built it.


@dataclass(frozen=True)
class Cases:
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

    @cached_property
    def kinds(self) -> set[type[Case]]:
        """The kinds of case that there are."""
        return set(map(type, self.calls))

    @property
    def ways(self) -> set[Way]:
        """The ways in which they run."""
        return {kind.way for kind in self.kinds}

    @cached_property
    def words(self) -> set[str]:
        """Every word of their own code and of their test files. Any may be a name that they use."""
        texts = {*self.test_sources.values()}
        if self.kinds - {Call}:
            texts.update(case.code for case in self.calls)
        return set(re.findall(r"\w+", "\n".join(texts)))


def dump_cases(cases_by_problem: Mapping[str, Cases]) -> bytes:
    """Turn cases into bytes for this same version of the package. What a user keeps is a pack."""
    tables = {
        name: {each.name: getattr(cases, each.name) for each in dataclasses.fields(cases)}
        | {"calls": [case.data for case in cases.calls]}
        for name, cases in cases_by_problem.items()
    }
    return marshal.dumps(tables, _MARSHAL_FOR_STORING)


def load_cases(data: bytes) -> dict[str, Cases]:
    """Read the bytes that `dump_cases` wrote."""
    return {
        name: Cases(**table | {"calls": [*map(case_from_data, table["calls"])]})
        for name, table in marshal.loads(data).items()
    }


def make_cases(problem: Problem, seed: int, model: Model) -> Cases:
    """Draw a problem's cases and run its model on them.

    Raises AssignmentError for a case or an answer that cannot be used.
    """
    # Each of these holds its cases by their keys, so that a repeated case counts once.
    examples = _drawn(problem, problem.examples, seed)
    groups = []
    for group in problem.groups:
        if group.cases is None:
            groups.append(examples)
        else:
            groups.append(_drawn(problem, group.cases, seed, empty_group(group.name)))
    every = _drawn(problem, problem.cases, seed) | examples
    for cases in groups:
        every |= cases
    grouped = {key for cases in groups for key in cases}
    required = grouped.union(examples) if problem.allow_slow else set(every)
    tests = {key: case for key, case in every.items() if case.way in TESTS}
    required.update(tests)  # A test has no smaller input to fall back on.
    if problem.groups_take_all_points:
        # No points are left for the other cases, and a wrong answer must not get full marks.
        groups[-1] = groups[-1] | {key: every[key] for key in every if key not in grouped}

    keys = _in_order(problem, every, first=[examples, *groups])
    index_of = {key: index for index, key in enumerate(keys)}
    calls = [every[key] for key in keys]
    if calls:  # All of them may be hidden.
        _check_shrinking(problem, calls[len(calls) // 2])
    with model:
        answers, lengths = _model_answers(problem, model, calls)
    test_files = [case.file for case in tests.values() if isinstance(case, NamedTest)]
    example_indexes = [index_of[key] for key in examples]
    must_finish = {index_of[key] for key in required}
    if problem.packed and problem.allow_slow:
        must_finish = {*problem.packed.required, *example_indexes}
    return Cases(
        calls,
        answers,
        examples=example_indexes,
        groups=[sorted(index_of[key] for key in cases) for cases in groups],
        longest_answer=max([*lengths, _LONGEST_TEST_FAILURE if tests else 0]),
        has_floats=float in map(type, leaves(answers)),
        required=sorted(must_finish),
        test_sources={
            file: _test_source(file, model, problem) for file in dict.fromkeys(test_files)
        },
    )


def _test_source(file: str, model: Model, problem: Problem) -> str:
    """Read a test file, which lies in the course's folder or beside the assignment."""
    is_beside = not problem.packed and Path(file).is_file()
    if file not in model.files and not is_beside:
        raise AssignmentError(f"there is no test file {file} beside the assignment", problem)
    data = model.files[file] if file in model.files else Path(file).read_bytes()
    return decode_leniently(data, file)[0]


def _in_order(
    problem: Problem, every: dict[bytes, Case], first: list[dict[bytes, Case]]
) -> list[bytes]:
    """Order the keys of the cases: by size, unless the order has been given."""
    if problem.packed:
        return list(problem.packed.answers)
    if not problem.check_order:
        return list(dict.fromkeys(key for cases in (*first, every) for key in cases))
    if size := problem.size:
        return sorted(every, key=lambda key: every[key].ask(size))
    return sorted(every, key=lambda key: size_of(every[key]))


def size_of(case: Case) -> tuple[int, float, int]:
    """Give a sort key: shorter first, then with numbers nearer to 0, then with fewer negative."""
    args, kwargs = case.arguments
    args = (*args, *kwargs.values())
    # A NaN is not equal to itself, and would spoil the order.
    numbers = [leaf for leaf in leaves(args) if type(leaf) in (int, float) and leaf == leaf]
    magnitude = sum(min(abs(number), 1e300) for number in numbers)
    return length(args), magnitude, sum(number < 0 for number in numbers)


def holds(test: Callable[..., object], case: Case) -> bool:
    """Tell whether a trait holds for a case. If its test raises an error, it does not."""
    try:
        return bool(case.ask(test))
    except Exception:
        return False


def as_case(written: Args | Case) -> Case:
    """Turn a bare tuple of arguments into a Call."""
    return written if isinstance(written, Case) else Call(*written)


def simpler_inputs(problem: Problem, case: Case) -> Iterator[Case]:
    """Yield the allowed cases that are a step simpler than this one, the biggest steps first.

    For most kinds there are none, unless the author has said which are allowed, with `smaller` or
    `valid`.
    """
    candidates: Iterable[Case] = ()
    if problem.smaller and case.way not in TESTS:
        candidates = (as_case(each).copy() for each in case.ask(problem.smaller))
    elif problem.valid or case.may_always_shrink:
        candidates = case.simpler()
    for candidate in islice(candidates, _MOST_SIMPLER):
        if not problem.valid or holds(problem.valid, candidate):
            yield candidate


def errors_in(case: Case, answer: Any) -> set[tuple[str, str]]:
    """Return each exception that the model raises other than in a call, with its statement."""
    if isinstance(case, Call):
        return set()
    pairs = zip(case.statements or [""] * len(answer), answer, strict=True)
    return {(code, Raised(*seen["raised"]).types[0]) for code, seen in pairs if "raised" in seen}


def _drawn(
    problem: Problem,
    source: CaseSource,
    seed: int,
    if_empty: str = "",
) -> dict[bytes, Case]:
    """Return a source's cases by their keys. `if_empty` is the error if a function gives none."""
    drawn = {case.key: case for case in drawn_cases(problem, source, seed)}
    if not drawn and callable(source):
        raise AssignmentError(if_empty or f"this gives no cases for {problem.name}", source)
    return drawn


def drawn_cases(problem: Problem, source: CaseSource, seed: int) -> Iterator[Case]:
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
        if type(case) is not tuple and not isinstance(case, Case):
            raise AssignmentError(not_a_case(case), culprit)
        # Copied at once, since a generator may go on to change a list that it has yielded.
        case = as_case(case)
        case = case.with_fields(**_plain_copy(vars(case), f"a case of {problem.name}", culprit))
        args, kwargs = case.arguments
        shape = type(case), len(args), *kwargs
        if shape not in checked_shapes:
            _check_signatures(problem, case, culprit)
            checked_shapes.add(shape)
        if problem.valid and case.way not in TESTS and not case.ask(problem.valid):
            raise AssignmentError(f"valid= refuses the case {_call(problem, case)}", culprit)
        yield case


def _check_signatures(problem: Problem, case: Case, culprit: object) -> None:
    """Check that the model, and each function that is given cases, takes this many arguments."""
    if problem.mistakes and not case.is_bare(problem.effects):
        raise AssignmentError("mistakes= is only for calls of which just the value counts", problem)
    if case.way in TESTS or problem.packed:
        return
    args, kwargs = case.arguments
    try:
        if isinstance(case, Call) and problem.is_whole_file:
            raise TypeError("its model is a whole file; for calls, give the function itself")
        if isinstance(case, Call):
            inspect.signature(problem.model).bind(*args, **kwargs)
        elif case.way is Way.PROGRAM and not problem.is_whole_file:
            inspect.signature(problem.model).bind()  # It reads input(), and is given nothing.
    except TypeError as error:
        message = (
            f"the case {shortened(case.written(), 60)} does not fit {problem.signature}: {error}"
        )
        raise AssignmentError(message, culprit) from None
    others = [("valid=", problem.valid), ("smaller=", problem.smaller), ("size=", problem.size)]
    others += [("a Mistake", mistake.function) for mistake in problem.mistakes]
    others += [("a Trait", trait.test) for trait in problem.traits]
    for what, function in others:
        try:
            if inspect.isfunction(function):
                inspect.signature(function).bind(*args, **kwargs)
        except TypeError:
            wanted = (
                f"the same arguments as {problem.signature}"
                if isinstance(case, Call)
                else "what the case holds"
            )
            message = f"{what} must take {wanted}"
            raise AssignmentError(message, function) from None


def _check_shrinking(problem: Problem, case: Case) -> None:
    """Try `smaller` once now. While grading, an error in it would only be passed over."""
    if not problem.smaller:
        return
    for simpler in islice(case.ask(problem.smaller), 1):
        if not isinstance(simpler, tuple | Case):
            raise AssignmentError(f"smaller= yields cases: {not_a_case(simpler)}", problem.smaller)


def _model_answers(
    problem: Problem, model: Model, calls: list[Case]
) -> tuple[list[Any], list[int]]:
    """Return the model's answers, and their lengths as JSON. Stops as soon as they are too long."""
    answers = []
    lengths = []
    characters_left = MOST_ANSWER_CHARACTERS
    for case in calls:
        is_known = case.answer is not None and not problem.packed
        answer = case.answer if is_known else _model_answer(problem, model, case)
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
        if isinstance(case, Call) and isinstance(error, Exception):
            message += '. If it is meant to raise that, add effects=["exception"]'
        raise AssignmentError(message, problem.model) from error
    if type(answer) is str:
        return answer
    if not case.is_bare(problem.effects):
        _refuse_accidents(problem, case, answer)
    with suppress(NotPlainError, RecursionError):  # Showing a case is slow, so only a refusal does.
        return copied(answer)
    return _plain_copy(answer, f"the answer to {_call(problem, case)}", problem.model)


def _refuse_accidents(problem: Problem, case: Case, observation: list[dict[str, Any]]) -> None:
    """Refuse a program that crashes, and a script that has a name wrong. Neither is meant."""
    for seen in observation:
        if "raised" not in seen:
            continue
        error = Raised(*seen["raised"])
        if case.way is Way.PROGRAM or {"NameError", "RecursionError"} & set(error.types):
            where = _call(problem, case)
            if isinstance(case, Input):
                where = f"the input {shown(case.input, 60)}"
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
    return on_one_line(case.shown(problem.name), 120)
