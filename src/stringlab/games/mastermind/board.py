"""A board's codes, and the score of one against another."""

from dataclasses import dataclass
from string import ascii_lowercase
from typing import NamedTuple

from ...core.errors import InputError
from ...core.text import counted
from ...solutions import inputs
from ...solutions.mastermind import countExactMatches, countSharedLetters

MOST_PEGS = 10
MOST_CODES = 500_000


class Score(NamedTuple):
    """The numbers of exact and of partial matches. As text it is 'exact,partial'."""

    exact: int
    partial: int

    def __str__(self) -> str:
        return f"{self.exact},{self.partial}"


def score_of(secret: str, guess: str) -> Score:
    """Return the score of a guess against a secret."""
    exact = countExactMatches(secret, guess)
    return Score(exact, countSharedLetters(secret, guess) - exact)


@dataclass(frozen=True)
class Board:
    """The size of a game.

    Args:
        pegs: The length of a code, from 1 to 10.
        colors: How many letters a peg can be, from 1 to 26. They start at 'a'.

    Raises:
        TypeError: Either is not an int.
        ValueError: Either is out of its range, or the board has over 500,000 codes.

    >>> board = Board(pegs=3, colors=5)
    >>> board.letters, board.size
    ('abcde', 125)
    """

    pegs: int = 4
    colors: int = 6

    def __post_init__(self) -> None:
        for name, most in ("pegs", MOST_PEGS), ("colors", len(ascii_lowercase)):
            if inputs.whole_number(getattr(self, name), name, least=1) > most:
                raise InputError(f"{name} is past the limit of {most}")
        if self.size > MOST_CODES:
            raise InputError(f"a {self} board has {self.size:,} codes; the limit is {MOST_CODES:,}")

    def __str__(self) -> str:
        return f"{self.pegs}x{self.colors}"

    @property
    def size(self) -> int:
        """How many different codes there are."""
        return int(self.colors**self.pegs)

    @property
    def letters(self) -> str:
        """The letters that stand for the colours."""
        return ascii_lowercase[: self.colors]

    def code(self, typed: str) -> str:
        """Return a typed code in lower case and without spaces.

        Args:
            typed: A letter of this board for each peg.

        Raises:
            TypeError: `typed` is not a str.
            ValueError: It is no code of this board.

        >>> Board().code("A a B b")
        'aabb'
        """
        code = "".join(inputs.text(typed, "guess").split()).lower()
        if len(code) != self.pegs or not set(code) <= set(self.letters):
            wanted = f"{counted(self.pegs, 'letter')} from a to {self.letters[-1]}"
            raise InputError(f"{inputs.quoted(typed)} is not a code: a code is {wanted}")
        return code


CLASSIC = Board()
