"""What a codebreaker knows at one point of a game, and which guess it makes there."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .arrays import Codes, Sizes, all_codes, from_text, pack, part_sizes, scores, to_text, unpack
from .board import Board, Score

Progress = Callable[[int, int], None]
"""Told how much of a long piece of work is done, and how much there is."""

# A guess splits the possible codes into parts, one for each score. Lower is better.
BADNESS: dict[str, Callable[[Sizes], NDArray[np.integer]]] = {
    "knuth": lambda sizes: sizes.max(axis=0),
    "most-parts": lambda sizes: (sizes == 0).sum(axis=0),
}


class Position(NamedTuple):
    board: Board
    possible: Codes
    guessed: frozenset[int] = frozenset()
    """The colours that have been played."""

    @classmethod
    def opening(cls, board: Board) -> "Position":
        return cls(board, all_codes(board))

    @property
    def remaining(self) -> int:
        return int(self.possible.shape[1])

    def after(self, guess: str, score: Score) -> "Position":
        return self._keeping(guess, scores(guess, self.possible) == pack(score, self.board.pegs))

    def parts(self, guess: str) -> Iterator[tuple[Score, "Position"]]:
        """Where each score but the winning one leads."""
        packed = scores(guess, self.possible)
        for value in sorted(set(packed.tolist())):
            if (score := unpack(value, self.board.pegs)).exact < self.board.pegs:
                yield score, self._keeping(guess, packed == value)

    def _keeping(self, guess: str, kept: NDArray[np.bool_]) -> "Position":
        guessed = self.guessed.union(from_text(guess).tolist())
        return Position(self.board, self.possible.compress(kept, axis=1), guessed)

    def distinct_guesses(self) -> Codes:
        """All guesses, in order, less those that only rename colours which act alike."""
        alive = set(np.flatnonzero(np.bincount(self.possible.ravel())).tolist())
        ruled_out = sorted(set(range(self.board.colors)) - alive)
        known = sorted([*(alive & self.guessed), *ruled_out[:1]])
        return _guesses(self.board.pegs, tuple(known), tuple(sorted(alive - self.guessed)))

    def are_possible(self, guesses: Codes) -> NDArray[np.bool_]:
        shape = (self.board.colors,) * self.board.pegs
        is_possible = np.zeros(shape, bool)
        is_possible[tuple(self.possible)] = True
        found: NDArray[np.bool_] = is_possible[tuple(guesses)]
        return found

    def sizes(self, guesses: Codes) -> Iterator[Sizes]:
        return part_sizes(guesses, self.possible, self.board.colors)

    def best_guesses(self, strategy: str, progress: Progress | None = None) -> tuple[str, str]:
        """The best guess, and the best that could be the code.

        Ties go to a code that is still possible, and then to the lowest.
        """
        if sure := self._perfect_guess():
            return sure, sure
        guesses, runs, done = self.distinct_guesses(), [], 0
        for sizes in self.sizes(guesses):
            runs.append(BADNESS[strategy](sizes))
            done += sizes.shape[1]
            if progress:
                progress(done, guesses.shape[1])
        badness = np.concatenate(runs)
        possible = np.flatnonzero(self.are_possible(guesses))
        best_possible = possible[badness[possible].argmin()]
        best = badness.argmin() if badness.min() < badness[best_possible] else best_possible
        return to_text(guesses[:, best]), to_text(guesses[:, best_possible])

    def _perfect_guess(self) -> str | None:
        """The lowest possible code that tells all the others apart: nothing can beat it."""
        if self.remaining <= 2:
            return to_text(self.possible[:, 0])
        if self.remaining <= 20:
            worst = next(self.sizes(self.possible)).max(axis=0)
            if worst.min() == 1:
                return to_text(self.possible[:, worst.argmin()])
        return None


@lru_cache(maxsize=64)
def _guesses(pegs: int, known: tuple[int, ...], fresh: tuple[int, ...]) -> Codes:
    """The codes of these colours in which the fresh ones first appear in order."""
    palette = np.array(sorted(known + fresh), np.uint8)
    fresh_needed = np.array([fresh.index(c) + 1 if c in fresh else 0 for c in palette.tolist()])
    codes, fresh_used = np.zeros((0, 1), np.uint8), np.zeros(1, np.intp)
    for _ in range(pegs):
        prefix, color = np.nonzero(fresh_needed <= fresh_used[:, None] + 1)
        codes = np.vstack([codes[:, prefix], palette[color]])
        fresh_used = np.maximum(fresh_used[prefix], fresh_needed[color])
    return codes
