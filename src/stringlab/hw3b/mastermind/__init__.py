"""The problem mastermindScore."""

from ...assignment import Problem
from ...solutions.mastermind import mastermindScore
from ..examples import example_inputs
from . import cases
from .feedback import MISTAKES, TRAITS

_STATEMENT = """
    Describe the exact and partial matches of a guess against a target.

    This scores one turn of the game Mastermind. You may assume that `target` and
    `guess` are strings of lowercase letters, of the same length and not empty.
    They can be of any length, and letters can repeat.

    - An **exact match** is a place where both strings have the same letter.
    - A **partial match** is a letter of the guess that the target has in another
      place.

    Exact matches are taken first, wherever they are, and each letter of either
    string is used in one match at most. So with the target `'ab'`, the guess
    `'bb'` has one exact match and no partial one: the target's only `b` is used
    up. With the target `'aab'`, the guess `'aba'` has one exact match and two
    partial ones.

    | When | Return |
    |---|---|
    | The strings are equal | `'You win!!!'` |
    | Nothing matches | `'No matches'` |
    | Only one kind occurs | That kind alone: `'2 partial matches'` |
    | Both kinds occur | Exact first: `'2 exact matches, 1 partial match'` |

    Write `match` after a count of 1, and `matches` after any other.
"""


MASTERMIND = Problem(
    mastermindScore,
    points=30,
    one_of="standard",
    statement=_STATEMENT,
    examples=example_inputs("mastermindScore"),
    cases=cases.turns,
    valid=cases.is_valid,
    smaller=cases.smaller,
    mistakes=MISTAKES,
    traits=TRAITS,
)
