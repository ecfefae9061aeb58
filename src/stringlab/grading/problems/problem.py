"""The shape of a problem."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ...handout.examples import EXAMPLES

Args = tuple[Any, ...]


@dataclass(frozen=True, eq=False)
class Problem:
    name: str
    solve: Callable[..., str]
    generate: Callable[[], Iterable[Args]]
    """Inputs, all within what the handout lets a learner assume."""
    size: Callable[[Args], Any]
    smaller: Callable[..., Iterable[Args]]
    """Inputs that are a step simpler than this one, boldest first."""
    mistakes: Mapping[str, Callable[..., str]]
    """A hint, and a function that makes just that mistake."""
    traits: Mapping[str, Callable[..., bool]]
    """Words to follow 'In every failing case,', and the test of an input for them."""
    rule: Callable[[Args, str, str], str]
    """The rule that an input turns on, given the expected and the actual answer."""
    aliases: tuple[str, ...] = ()

    @property
    def names(self) -> tuple[str, ...]:
        """Every name that is accepted, the handout's first."""
        return self.name, *self.aliases

    @cached_property
    def examples(self) -> list[Args]:
        return [example.args for example in EXAMPLES[self.name]]

    @cached_property
    def cases(self) -> list[Args]:
        """Smallest first."""
        return sorted(dict.fromkeys([*self.generate(), *self.examples]), key=self.size)

    @cached_property
    def answers(self) -> list[str]:
        return [self.solve(*args) for args in self.cases]


def cuts(length: int) -> Iterator[tuple[int, int]]:
    """The start and end of each stretch to try deleting: halves, then quarters, down to one."""
    width = max(length // 2, 1)
    while width:
        for start in range(0, length, width):
            yield start, start + width
        width //= 2
