"""Read a call that a learner types, and find its right answer if that is known."""

import ast
from typing import Any, NamedTuple

from .._support.case import Case, case_key
from .._support.errors import InputError
from .._support.plain import NotPlainError, copied
from .._support.text import shortened
from ..assignment import Assignment, Problem
from ..assignment.cases import call_on_copy
from ..assignment.folder import in_authors_folder
from ..grading.submission import syntax_tree


class OwnCall(NamedTuple):
    """A call of the learner's own choosing."""

    function: str
    case: Case


def parse_call(text: str) -> OwnCall:
    """Read a call whose arguments are literals. Raises InputError for anything else."""
    cause = "a call is a function's name and literal arguments, as in f('abc', 2)"
    try:
        match syntax_tree(text.strip()).body:
            case [ast.Expr(ast.Call(ast.Name(function), args, []))]:
                return OwnCall(function, tuple(copied(ast.literal_eval(arg)) for arg in args))
    except (SyntaxError, ValueError, TypeError, OverflowError, NotPlainError):
        pass
    except (RecursionError, MemoryError):
        cause = "it is nested too deeply"
    raise InputError(f"cannot read {shortened(text, 60)!r}: {cause}")


def right_answer(assignment: Assignment, problem: Problem, case: Case) -> Any:
    """Return the model's answer to a case.

    Raises LookupError unless the statement is known to allow the case, since elsewhere the model
    may be wrong.
    """
    cases = assignment.cases[problem.name]
    for known, answer in zip(cases.calls, cases.answers, strict=True):
        if known == case and case_key(known) == case_key(case):
            return answer
    # `valid` was written for inputs like the cases, and may let others through.
    types = list(map(type, case))
    is_like_the_cases = any(
        type(known) is tuple and list(map(type, known)) == types for known in cases.calls
    )
    try:
        if is_like_the_cases and problem.valid and call_on_copy(problem.valid, case):
            with in_authors_folder(assignment.folder):
                return copied(call_on_copy(problem.model, case))
    except Exception as error:
        raise LookupError from error
    raise LookupError
