"""Scoring many codes at once. Tests hold both forms equal to mastermindScore.

An array of codes has a row for each peg and a column for each code, with 0 for 'a'.
A score is packed into one number, exact * (pegs + 1) + partial.
"""

from collections.abc import Iterator
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from .board import Board, Score

Codes: TypeAlias = NDArray[np.uint8]
Bits: TypeAlias = NDArray[np.uint64]
Sizes: TypeAlias = NDArray[np.uint32]

_WORDS_IN_CACHE = 2**13


def all_codes(board: Board) -> Codes:
    """In alphabetical order."""
    return np.indices((board.colors,) * board.pegs, dtype=np.uint8).reshape(board.pegs, -1)


def to_text(code: Codes) -> str:
    return (code + ord("a")).tobytes().decode()


def from_text(code: str) -> Codes:
    return np.frombuffer(code.encode(), np.uint8) - np.uint8(ord("a"))


def pack(score: Score, pegs: int) -> int:
    return score.exact * (pegs + 1) + score.partial


def unpack(packed: int, pegs: int) -> Score:
    return Score(*divmod(int(packed), pegs + 1))


def scores(guess: str, secrets: Codes) -> NDArray[np.uint8]:
    """The packed score of one guess against each secret."""
    pegs = from_text(guess)
    packed: NDArray[np.uint8] = (secrets == pegs[:, None]).sum(axis=0, dtype=np.uint8) * len(guess)
    for color in set(pegs.tolist()):
        copies = (secrets == color).sum(axis=0, dtype=np.uint8)
        packed += np.minimum(copies, np.uint8((pegs == color).sum()))
    return packed


def part_sizes(guesses: Codes, secrets: Codes, colors: int) -> Iterator[Sizes]:
    """For one run of guesses after another, how many secrets give each score: scores by guesses.

    Sets of secrets are bits, so one operation scores 64 of them. A peg is exact in the secrets
    that have its colour in its place. If it is the guess's nth peg of that colour, it is a match
    of some kind in the secrets that have n or more of the colour.
    """
    pegs = len(guesses)
    is_color = secrets[:, None, :] == np.arange(colors, dtype=np.uint8)[:, None]
    in_place = [_bits(rows) for rows in is_color]
    copies = is_color.sum(axis=0, dtype=np.uint8)
    has_more_than = _bits(np.concatenate([copies > n for n in range(pegs)]))
    everyone = _bits(np.ones((1, secrets.shape[1]), bool))
    outcomes = [(e, t) for t in range(pegs + 1) for e in range(t + 1) if (e, t) != (pegs - 1, pegs)]
    step = max(_WORDS_IN_CACHE // len(everyone), 64)
    for start in range(0, guesses.shape[1], step):
        run = guesses[:, start : start + step].astype(np.intp)
        earlier = [(run[:peg] == run[peg]).sum(axis=0) for peg in range(pegs)]
        exact = _tally([in_place[peg].take(run[peg], axis=1) for peg in range(pegs)], everyone)
        total = _tally(
            [has_more_than.take(earlier[peg] * colors + run[peg], axis=1) for peg in range(pegs)],
            everyone,
        )
        yield np.array(
            [
                np.bitwise_count(exact[e] & total[t]).sum(axis=0, dtype=np.uint32)
                for e, t in outcomes
            ]
        )


def _bits(rows: NDArray[np.bool_]) -> Bits:
    """Each row of truth values as a column of words."""
    padded = np.zeros((len(rows), -(-rows.shape[1] // 64) * 64), bool)
    padded[:, : rows.shape[1]] = rows
    return np.ascontiguousarray(np.packbits(padded, axis=1).view(np.uint64).T)


def _tally(sets: list[Bits], everyone: Bits) -> list[Bits]:
    """For each n, the secrets that are in exactly n of the sets."""
    exactly = [everyone ^ sets[0], sets[0]]
    for members in sets[1:]:
        exactly.append(exactly[-1] & members)
        exactly[-2] ^= exactly[-1]
        for n in reversed(range(len(exactly) - 2)):
            moved = exactly[n] & members
            exactly[n] ^= moved
            exactly[n + 1] |= moved
    return exactly
