"""One game against a hidden code."""

import random

from .board import CLASSIC, Board, score_of
from .hints import Hint, hint_at
from .position import Position, Progress

_STRATEGY = "knuth"


class Game:
    """A game in which the player guesses a random code. The same seed gives the same code."""

    def __init__(self, board: Board = CLASSIC, seed: int | None = None) -> None:
        self.board = board
        self.secret = "".join(random.Random(seed).choices(board.letters, k=board.pegs))
        self.guesses: list[str] = []
        self._position = Position.opening(board)

    @property
    def is_won(self) -> bool:
        """Whether the secret has been guessed."""
        return self.secret in self.guesses

    def guess(self, typed: str) -> tuple[int, int]:
        """Play a guess, and return its numbers of exact and partial matches.

        A typo raises ValueError, and costs no turn.
        """
        guess = self.board.code(typed)
        score = score_of(self.secret, guess)
        self.guesses.append(guess)
        self._position = self._position.after(guess, score)
        return score.exact, score.partial

    def hint(self, *, progress: Progress | None = None) -> Hint:
        """Return the guess that Knuth's strategy would play next."""
        return hint_at(self._position, _STRATEGY, progress)

    def codebreaker_guesses(self, *, progress: Progress | None = None) -> list[str]:
        """Return the guesses with which Knuth's strategy finds this secret from the start."""
        position = Position.opening(self.board)
        guesses: list[str] = []
        while self.secret not in guesses:
            guess, _ = position.best_guesses(_STRATEGY, progress)
            guesses.append(guess)
            position = position.after(guess, score_of(self.secret, guess))
        return guesses
