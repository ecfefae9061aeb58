"""Digests of what a class was graded on. An update compares them with the stored ones.

Each is the same for an assignment's file and its pack, and must not change from release to release.
"""

import hashlib
import inspect
import marshal
from collections.abc import Callable, Iterator
from dataclasses import astuple

from ...assignment import Args, Problem
from ...assignment.loaded import LoadedAssignment
from ...assignment.packs import COMPARISONS
from ...assignment.rules import COSTLY_RULES
from ...core.values import to_json

_MARSHAL_VERSION = 2
_MARSHAL_SET_MARK = b"<"


def terms_of(assignment: LoadedAssignment) -> str:
    """Return a digest of the cases, points and rules."""
    rules = assignment.rules
    costs = [float(rules.cost_of(rule)) for rule in COSTLY_RULES]
    terms: list[Args] = [(rules.allow_lists, rules.allow_recursion, sorted(rules.bans), costs)]
    for problem in assignment.problems:
        cases = assignment.cases[problem.name]
        group_points = [float(group.points) for group in problem.groups]
        terms.append((float(problem.points), *group_points, cases.groups, problem.tolerance))
        terms += zip(cases.calls, cases.answers, strict=True)
    return _digest(terms)


def judging_of(assignment: LoadedAssignment) -> str:
    """Return a digest of how answers are compared, and of which calls must finish how soon.

    It is apart from `terms_of`, since results of version 2 have only that.
    """
    terms: list[Args] = []
    for problem in assignment.problems:
        required = assignment.cases[problem.name].required
        terms.append((_comparison(problem.compare), problem.allow_slow, problem.steps, required))
        terms += _further_terms(problem, assignment)
    # The test files are among each problem's own terms.
    files = [
        each for each in assignment.course_files.items() if each[0] not in assignment.test_sources
    ]
    if files or not assignment.forgiving:
        terms.append((assignment.forgiving, [(n, hashlib.sha256(d).hexdigest()) for n, d in files]))
    return _digest(terms)


def _further_terms(problem: Problem, assignment: LoadedAssignment) -> Iterator[Args]:
    """Yield a problem's effects, tests, own rules and hidden cases, if it has any."""
    sources = assignment.cases[problem.name].test_sources
    if problem.effects or problem.each_case or sources:
        yield tuple(problem.effects), problem.each_case, sources
    if problem.output:
        yield astuple(problem.output)
    if rules := problem.rules:
        yield rules.allow_lists, rules.allow_recursion, rules.require_recursion, sorted(rules.bans)
    for key, hidden in problem.hidden_problems.items():
        cases = assignment.cases[key]
        yield float(hidden.points), cases.calls, cases.answers, cases.test_sources


def _comparison(compare: Callable[..., object] | None) -> str:
    """Return the name of one of our comparisons, or else the text of the author's own."""
    for name, known in COMPARISONS.items():
        if compare is known:
            return name
    assert compare
    try:
        return " ".join(inspect.getsource(compare).split())
    except (OSError, TypeError):  # It is a built-in function, or an object.
        return getattr(compare, "__qualname__", type(compare).__qualname__)


def _digest(terms: list[Args]) -> str:
    return hashlib.sha256(b"".join(map(_as_bytes, terms))).hexdigest()


def _as_bytes(term: Args) -> bytes:
    """Encode a term as stored digests have it. `case_key` is alike, but is free to change."""
    encoded = marshal.dumps(term, _MARSHAL_VERSION)
    # Python 3.10 writes equal sets in any order.
    return to_json(term).encode() if _MARSHAL_SET_MARK in encoded else encoded
