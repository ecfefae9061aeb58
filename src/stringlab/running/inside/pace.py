"""Decide which cases a slow function is given, and how many steps each may take.

A call that is made must finish. So a function that is right but slow is spared by not making the
calls that it could never finish, and that is foreseen from the steps of the calls that it did.
"""

from math import exp, log
from typing import NamedTuple

from ..._support.case import Case
from ..._support.plain import length

_HEADROOM = 3
"""A call may take this many times its foreseen steps, on top of the usual limit."""
_LONGEST_FORESEEN = 1.5
"""A case is skipped if it is foreseen to take more than this many times the usual limit."""
_STEEPEST_GROWTH = 4
_THINNINGS_PER_BUDGET = 8
"""Past the problem's budget, the share of cases that are run halves this often."""


class _Cost(NamedTuple):
    steps: int
    size: int


class Pace:
    """What is known of how a function's steps grow with the size of its input."""

    def __init__(self, call_steps: int, problem_steps: int) -> None:
        self._call_steps = call_steps
        self._problem_steps = problem_steps
        self._peaks: dict[int, _Cost] = {}
        """The costliest call for each doubling of size, by the size's number of bits."""
        self._foreseen: dict[int, float] = {}

    def record(self, case: Case, steps: int) -> None:
        """Learn from a call that took a noticeable number of steps."""
        cost = _Cost(steps, _work_size(case))
        if cost > self._peaks.get(cost.size.bit_length(), (0, 0)):
            self._peaks[cost.size.bit_length()] = cost
            self._foreseen.clear()

    def allowance(self, index: int, case: Case, spent: int, is_required: bool) -> int:
        """Return the steps that a case may take, or 0 to skip it."""
        if not self._peaks:
            return self._call_steps
        size = _work_size(case)
        if size not in self._foreseen:
            self._foreseen[size] = self._foresee(size)
        foreseen = self._foreseen[size]
        longest = _LONGEST_FORESEEN * self._call_steps
        is_new_size = size.bit_length() not in self._peaks
        is_in_sample = is_new_size or index % self._stride(spent) == 0
        if not is_required and (foreseen > longest or not is_in_sample):
            return 0
        return self._call_steps + int(_HEADROOM * min(foreseen, longest))

    def _stride(self, spent: int) -> int:
        """Return n, where every nth case is run."""
        overspent = spent - self._problem_steps
        if overspent < 0:
            return 1
        thinnings = min(overspent * _THINNINGS_PER_BUDGET // self._problem_steps, 20)
        # Odd, so that it does not fall in step with a pattern in the cases.
        return (2 << thinnings) + 1

    def _foresee(self, size: int) -> float:
        """Estimate the steps of a call of this size."""
        peaks = [self._peaks[bits] for bits in sorted(self._peaks) if bits <= size.bit_length()]
        if not peaks:
            return 0
        last = max(peaks[-2:])
        earlier = _at_half_the_size(last, peaks)
        earliest = _at_half_the_size(earlier, peaks)
        # Growth is believed only if it was seen twice, so one slow call excuses no later one.
        growth = min(_growth(earlier, last), _growth(earliest, earlier), _STEEPEST_GROWTH)
        stretch = max(log(size) - log(last.size), 0) * max(growth, 0)
        return last.steps * exp(min(stretch, 50))


def _work_size(case: Case) -> int:
    """Measure what work grows with: the length of strings and lists, or else the largest int."""
    magnitudes = [abs(argument) for argument in case if type(argument) is int]
    return length(case) - len(case) or max([1, *magnitudes])


def _at_half_the_size(peak: _Cost, peaks: list[_Cost]) -> _Cost:
    return max((each for each in peaks if 2 * each.size <= peak.size), default=_Cost(1, 1))


def _growth(small: _Cost, large: _Cost) -> float:
    """Return the power of the size with which the steps grew."""
    if small.size == large.size:
        return 0
    return log(large.steps / small.steps) / (log(large.size) - log(small.size))
