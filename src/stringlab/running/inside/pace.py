"""Which cases a slow function is given, and how many steps each may take.

A call that is made must finish. So a function that is right but slow is spared by not making the
calls that it could never finish, and that is foreseen from the steps of the calls that it did.
"""

from __future__ import annotations

from math import exp, log

_HEADROOM = 3
"""A call may take this many times its foreseen steps, on top of the usual limit."""
_LONGEST_FORESEEN = 1.5
"""In usual limits. A case that would take longer is skipped, unless it is an example."""
_STEEPEST_GROWTH = 4
_THINNINGS_PER_BUDGET = 8
"""Past the problem's budget, the share of cases that are run halves this often."""


class Pace:
    def __init__(self, sizes: list[int], call_steps: int, problem_steps: int) -> None:
        self._sizes = sizes
        self._call_steps, self._problem_steps = call_steps, problem_steps
        self._peaks: dict[int, tuple[int, int]] = {}
        """For each doubling of size, the steps and the size of its costliest call."""
        self._foreseen: dict[int, float] = {}

    def record(self, index: int, steps: int) -> None:
        size = self._sizes[index]
        if (steps, size) > self._peaks.get(size.bit_length(), (0, 0)):
            self._peaks[size.bit_length()] = steps, size
            self._foreseen.clear()

    def allowance(self, index: int, spent: int, is_needed: bool) -> int:
        """The steps that this call may take, or 0 to skip it."""
        size = self._sizes[index]
        if size not in self._foreseen:
            self._foreseen[size] = self._foresee(size)
        foreseen, longest = self._foreseen[size], _LONGEST_FORESEEN * self._call_steps
        if not is_needed:
            is_new_size = size.bit_length() not in self._peaks
            if foreseen > longest or (index % self._stride(spent) and not is_new_size):
                return 0
        return self._call_steps + int(_HEADROOM * min(foreseen, longest))

    def _stride(self, spent: int) -> int:
        overspent = spent - self._problem_steps
        if overspent < 0:
            return 1
        # Odd, so that it does not fall in step with a pattern in the cases.
        return (2 << min(overspent * _THINNINGS_PER_BUDGET // self._problem_steps, 20)) + 1

    def _foresee(self, size: int) -> float:
        peaks = [self._peaks[key] for key in sorted(self._peaks) if key <= size.bit_length()]
        if not peaks:
            return 0
        last = max(peaks[-2:])
        earlier = _at_half_the_size(last, peaks)
        # Growth is believed only if it was seen twice, so one slow call excuses no later one.
        growth = min(_growth(earlier, last), _growth(_at_half_the_size(earlier, peaks), earlier))
        stretch = max(log(size) - log(last[1]), 0) * min(max(growth, 0), _STEEPEST_GROWTH)
        return last[0] * exp(min(stretch, 50))


def _at_half_the_size(peak: tuple[int, int], peaks: list[tuple[int, int]]) -> tuple[int, int]:
    return max(((steps, size) for steps, size in peaks if 2 * size <= peak[1]), default=(1, 1))


def _growth(small: tuple[int, int], large: tuple[int, int]) -> float:
    """The power of the size with which the steps grew."""
    if small[1] == large[1]:
        return 0
    return log(large[0] / small[0]) / (log(large[1]) - log(small[1]))
