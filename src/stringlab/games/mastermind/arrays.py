"""Scoring many codes at once. Tests hold `scores` and `part_sizes` equal to mastermindScore.

An array of codes has a row for each peg and a column for each code, with 0 for 'a'.
A score is packed into one number, exact * (pegs + 1) + partial.
"""

import math
from collections.abc import Iterator
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from .board import Board, Score

Codes: TypeAlias = NDArray[np.uint8]
Bits: TypeAlias = NDArray[np.uint64]
"""Sets of secrets: each is a column of words, with a bit for each secret."""
Sizes: TypeAlias = NDArray[np.uint32]
"""How many secrets give each score (a row) to each guess (a column). The last row is the win."""

_BITS_PER_WORD = 64
_WORDS_IN_CACHE = 2**13
"""Guesses are scored in batches of about this many words, which fit the processor's cache."""
_SMALLEST_BATCH = 64


def all_codes(board: Board) -> Codes:
    """Return every code of a board, in alphabetical order."""
    return np.indices((board.colors,) * board.pegs, dtype=np.uint8).reshape(board.pegs, -1)


def to_text(code: Codes) -> str:
    """Return one code as its letters."""
    return (code + ord("a")).tobytes().decode()


def from_text(code: str) -> Codes:
    """Return the letters of one code as an array of colours."""
    return np.frombuffer(code.encode(), np.uint8) - np.uint8(ord("a"))


def pack(score: Score, pegs: int) -> int:
    """Return a score as one number."""
    return score.exact * (pegs + 1) + score.partial


def unpack(packed: int, pegs: int) -> Score:
    """Return the score that a packed number stands for."""
    return Score(*divmod(int(packed), pegs + 1))


def scores(guess: str, secrets: Codes) -> NDArray[np.uint8]:
    """Return the packed score of one guess against each secret."""
    guessed = from_text(guess)
    exact = (secrets == guessed[:, None]).sum(axis=0, dtype=np.uint8)
    # A packed score is also exact * pegs + all matches, and each colour adds to all matches.
    packed: NDArray[np.uint8] = exact * len(guess)
    for color in set(guessed.tolist()):
        in_secret = (secrets == color).sum(axis=0, dtype=np.uint8)
        in_guess = np.uint8((guessed == color).sum())
        packed += np.minimum(in_secret, in_guess)
    return packed


def part_sizes(guesses: Codes, secrets: Codes, colors: int) -> Iterator[Sizes]:
    """Yield how many secrets give each score to each guess, for one batch of guesses at a time.

    Sets of secrets are bits, so one operation scores 64 of them. A peg is exact in the secrets
    that have its colour in its position. If it is the guess's nth peg of that colour, it is a match
    of some kind in the secrets that have n or more of the colour.
    """
    pegs = len(guesses)
    # Indexed by peg, colour and secret.
    is_color = secrets[:, None, :] == np.arange(colors, dtype=np.uint8)[:, None]
    with_color_at = [_as_bits(is_color[peg]) for peg in range(pegs)]
    copies = is_color.sum(axis=0, dtype=np.uint8)
    # Column n * colors + c is the set of secrets with more than n copies of colour c.
    with_more_than = _as_bits(np.concatenate([copies > n for n in range(pegs)]))
    all_secrets = _as_bits(np.ones((1, secrets.shape[1]), bool))
    outcomes = _possible_outcomes(pegs)

    batch_size = max(_WORDS_IN_CACHE // len(all_secrets), _SMALLEST_BATCH)
    for start in range(0, guesses.shape[1], batch_size):
        batch = guesses[:, start : start + batch_size].astype(np.intp)
        exact_by_peg = []
        matched_by_peg = []
        for peg in range(pegs):
            color = batch[peg]
            earlier_copies = (batch[:peg] == color).sum(axis=0)
            exact_by_peg.append(with_color_at[peg].take(color, axis=1))
            matched_by_peg.append(with_more_than.take(earlier_copies * colors + color, axis=1))
        by_exact = _tally(exact_by_peg, all_secrets)
        by_total = _tally(matched_by_peg, all_secrets)
        sizes = []
        for exact, total in outcomes:
            part = by_exact[exact] & by_total[total]
            sizes.append(np.bitwise_count(part).sum(axis=0, dtype=np.uint32))
        yield np.array(sizes)


def _possible_outcomes(pegs: int) -> list[tuple[int, int]]:
    """Return each score as its exact matches and all its matches, with the winning one last."""
    outcomes = []
    for total in range(pegs + 1):
        outcomes += [(exact, total) for exact in range(total + 1)]
    outcomes.remove((pegs - 1, pegs))  # With all the others exact, one peg cannot be misplaced.
    return outcomes


def _as_bits(rows: NDArray[np.bool_]) -> Bits:
    """Return each row of truth values as a column of words."""
    row_count, length = rows.shape
    words = math.ceil(length / _BITS_PER_WORD)
    padded = np.zeros((row_count, words * _BITS_PER_WORD), bool)
    padded[:, :length] = rows
    return np.ascontiguousarray(np.packbits(padded, axis=1).view(np.uint64).T)


def _tally(sets: list[Bits], all_secrets: Bits) -> list[Bits]:
    """Return, for each n, the secrets that are in exactly n of the sets."""
    exactly = [all_secrets ^ sets[0], sets[0]]
    for members in sets[1:]:
        # Each member moves up by one count. The highest go first, so that none moves twice.
        exactly.append(exactly[-1] & members)
        exactly[-2] ^= exactly[-1]
        for n in reversed(range(len(exactly) - 2)):
            moved = exactly[n] & members
            exactly[n] ^= moved
            exactly[n + 1] |= moved
    return exactly
