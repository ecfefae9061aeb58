"""Draw from a function's results what the search needs: a small sample, and evidence."""

import re
from ast import literal_eval
from collections.abc import Callable, Iterator
from contextlib import suppress
from difflib import SequenceMatcher
from typing import Any, NamedTuple

from ...core.differences import Aspect
from ...core.observing import Raised
from ...core.showing import shown
from ...core.values import leaves
from ...grading.examiner import CaseResult, Examiner, Run
from ...running.outcome import CallError
from ..edits import Evidence

_FAILING_SAMPLE = 10
_PASSING_SAMPLE = 8
_RESULTS_TO_SORT = 2000
_MOST_SORTS = 3
_LEAST_SHARE_OF_A_SORT = 0.02
_SIMPLE_ANSWERS = "0", "1", "-1", "2", "0.0", "''", "'0'", "[]", "()", "{}", "None", "False", "True"
"""No edit writes any other answer into a program."""
_LONGEST_TEXTS = 300
_LEAST_LIKENESS = 0.6
# How many characters before and after a difference to take along, to find it in the program.
_CONTEXTS = (2, 0), (0, 2), (1, 0), (0, 1)


class Sample(NamedTuple):
    """A few results of the learner's own program, on which its mutants are tried."""

    failing: list[CaseResult]
    """The first is the one that the learner sees."""
    passing: list[CaseResult]


def sample_of(examiner: Examiner, shown: CaseResult, run: Run) -> Sample:
    """Draw a sample from a run of every case."""
    others = [result for result in run.failures.values() if result.case != shown.case]
    passing = [result for result in examiner.results_of(run) if not result.failed]
    failing = [shown._replace(events=()), *others]
    return Sample(_varied(failing, _FAILING_SAMPLE), _varied(passing, _PASSING_SAMPLE))


def _varied(results: list[CaseResult], count: int) -> list[CaseResult]:
    """Pick the smallest of each sort of case first, then a spread that leans to the small."""
    by_outcome = _firsts_of_sorts(results, _sort_of_outcome, least_share=0)
    by_answer = _firsts_of_sorts(results, _sort_of_answer, _LEAST_SHARE_OF_A_SORT)
    # The first few serve as probes, so they lie far apart.
    shares = [0.3, 0.05, 0.6, *((step / count) ** 2 * 0.8 for step in range(count))]
    spread = [int(share * len(results)) for share in shares]
    indexes = [*by_outcome[:_MOST_SORTS], spread[0], *by_answer[: count // 2], *spread]
    indexes += range(count)  # To fill up, where there are few results.
    return [results[index] for index in dict.fromkeys(indexes) if index < len(results)][:count]


def _firsts_of_sorts(
    results: list[CaseResult], sort_of: Callable[[CaseResult], object], least_share: float
) -> list[int]:
    """Return the index of the first result of each sort that has at least this share of them."""
    indexes_by_sort: dict[object, list[int]] = {}
    for index, result in enumerate(results[:_RESULTS_TO_SORT]):
        indexes_by_sort.setdefault(sort_of(result), []).append(index)
    fewest = least_share * min(len(results), _RESULTS_TO_SORT)
    return [indexes[0] for indexes in indexes_by_sort.values() if len(indexes) > fewest]


def _sort_of_outcome(result: CaseResult) -> object:
    outcome = result.outcome
    if isinstance(outcome, CallError):
        return outcome.name, outcome.line, bool(result.expected)
    return type(outcome), bool(result.expected)


def _sort_of_answer(result: CaseResult) -> object:
    """Tell answers apart by their words. Different wordings come from different lines."""
    is_text = type(result.expected) is str
    return is_text and tuple(word[:4] for word in re.findall("[a-z]{3,}", result.expected[:80]))


def evidence_in(failing: list[CaseResult], examiner: Examiner) -> Evidence:
    """Gather what these failures' inputs and right answers show, before any of them is watched."""
    pairs = [pair for result in failing for pair in _compared(result, examiner)]
    answers = [shown(expected) for _, expected in pairs]
    errors = [expected.types[0] for _, expected in pairs if isinstance(expected, Raised)]
    return Evidence(
        rewordings=_rewordings(pairs),
        simple_answers=[answer for answer in _SIMPLE_ANSWERS if answer in answers],
        wrong_numbers=_given_for_zero(*pairs[0]) if pairs else [],
        errors=[error for error in dict.fromkeys(errors) if error.isidentifier()],
    )


def _compared(result: CaseResult, examiner: Examiner) -> Iterator[tuple[Any, Any]]:
    """Yield each value that is wrong in a failure, with the right one or the right exception."""
    problem = examiner.problem
    if result.case.is_bare(problem.effects):
        yield result.outcome, result.expected
        return
    if isinstance(result.outcome, CallError):
        return
    # The learner's code may have meddled with the observation.
    with suppress(TypeError, ValueError, LookupError, AttributeError):
        for aspect, _, expected, got, _ in examiner.differences(result):
            if aspect is Aspect.TEST:  # Its two values are known only as text.
                with suppress(SyntaxError, ValueError):
                    yield literal_eval(got.got or "None"), literal_eval(got.expected)
            elif aspect is not Aspect.RESULT:
                yield got, expected
            elif "raised" in expected:
                yield None, Raised(*expected["raised"])
            else:
                yield got.get("returned"), expected.get("returned")


def _given_for_zero(wrong: Any, expected: Any) -> list[str]:
    if isinstance(wrong, CallError):
        return []
    pairs = zip(leaves(wrong), leaves(expected), strict=False)
    return [str(got) for got, right in pairs if type(got) is int and right == 0 and 2 < got < 10**6]


def _rewordings(pairs: list[tuple[Any, Any]]) -> list[tuple[str, str]]:
    """List the small differences between wrong texts and the right ones, as (old, new)."""
    found: list[tuple[str, str]] = []
    for wrong, expected in pairs:
        if isinstance(wrong, CallError) or isinstance(expected, Raised):
            continue
        for got, right in zip(leaves(wrong), leaves(expected), strict=False):
            if type(got) is str and type(right) is str and len(got) + len(right) < _LONGEST_TEXTS:
                found += _differences(got, right)
    return list(dict.fromkeys(found))


def _differences(got: str, right: str) -> Iterator[tuple[str, str]]:
    matcher = SequenceMatcher(None, got, right, autojunk=False)
    if matcher.ratio() <= _LEAST_LIKENESS:
        return
    for tag, start, end, right_start, right_end in matcher.get_opcodes():
        if tag == "equal":
            continue
        for before, after in _CONTEXTS:
            lead = got[max(start - before, 0) : start]
            tail = got[end : end + after]
            if old := lead + got[start:end] + tail:
                yield old, lead + right[right_start:right_end] + tail
