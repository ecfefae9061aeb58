"""Draw from a function's results what the search needs: a small sample, and likely rewordings."""

from collections.abc import Iterator
from difflib import SequenceMatcher

from .._support.plain import leaves
from ..grading.examiner import CaseResult
from ..running.outcome import CallError

_RESULTS_TO_SORT = 2000
_MOST_SORTS = 3
_FAILURES_TO_REWORD = 6
_LONGEST_TEXTS = 300
_LEAST_LIKENESS = 0.6
# How many characters before and after a difference to take along, to find it in the program.
_CONTEXTS = (2, 0), (0, 2), (1, 0), (0, 1)


def varied_sample(results: list[CaseResult], count: int) -> list[CaseResult]:
    """Pick the smallest of each sort of outcome first, then a spread that leans to the small."""
    first_of_sort: dict[object, int] = {}
    for index, result in enumerate(results[:_RESULTS_TO_SORT]):
        first_of_sort.setdefault(_sort_of(result), index)
    indexes = list(first_of_sort.values())[:_MOST_SORTS]
    # The first few serve as probes, so they lie far apart.
    shares = [0.3, 0.05, 0.6, *((step / count) ** 2 * 0.8 for step in range(count))]
    indexes += [int(share * len(results)) for share in shares]
    indexes += range(count)  # To fill up, where there are few results.
    return [results[index] for index in dict.fromkeys(indexes) if index < len(results)][:count]


def _sort_of(result: CaseResult) -> object:
    outcome = result.outcome
    if isinstance(outcome, CallError):
        return outcome.name, outcome.line, bool(result.expected)
    return type(outcome), bool(result.expected)


def rewordings(failing: list[CaseResult]) -> list[tuple[str, str]]:
    """List the small differences between wrong texts and the right ones, as (old, new)."""
    found: list[tuple[str, str]] = []
    for result in failing[:_FAILURES_TO_REWORD]:
        if isinstance(result.outcome, CallError):
            continue
        for got, right in zip(leaves(result.outcome), leaves(result.expected), strict=False):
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
