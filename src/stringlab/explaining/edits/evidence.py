"""What a program's failing cases show, from which further edits are made."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple


class Evidence(NamedTuple):
    """What was seen of some failing cases. Its defaults stand for nothing seen."""

    lines_run: Collection[int] = ()
    types: Mapping[int, Mapping[str, str]] = {}
    """By line, each of `terms_of` that had a value there, with the name of its type."""
    rewordings: Sequence[tuple[str, str]] = ()
    """Where a string of the program holds the first of a pair, the second may be meant."""
    simple_answers: Sequence[str] = ()
    """The code of each right answer that is as plain as `0` or `[]`."""
    wrong_numbers: Sequence[str] = ()
    """The code of each number that was given where 0 is right."""
    errors: Sequence[str] = ()
    """The names of the exceptions that should have been raised."""
    input_items: Sequence[object] = ()
    """The small numbers and the characters in the first case."""
