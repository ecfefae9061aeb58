"""A game to play, and hints for one played anywhere: the next guess, or which scores are wrong."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...core.errors import InputError
from ...solutions import inputs
from .arrays import all_codes, from_text, pack, scores, unpack
from .board import CLASSIC, Board, Score, score_of
from .codebreaker import OPTIMAL, Position, Progress, check_strategy, decision_tree

MOST_ROWS = 60
"""A set of rows must fit in the bits of a 64-bit number."""
_MOST_REPAIRS_SHOWN = 10
_GAME_STRATEGY = "knuth"


class Row(NamedTuple):
    """One turn of a game: a guess, and the score that it got."""

    guess: str
    score: Score


@dataclass(frozen=True)
class Hint:
    """A guess to play next, and what is known when it is played.

    >>> hint()
    Hint(guess='aabb', remaining=1296, possible=True, reason='')
    """

    guess: str
    remaining: int
    """How many codes fit the scores so far."""
    possible: bool
    """Whether the guess is one of them."""
    reason: str
    """If it is not, why it is worth playing."""


def hint(
    rows: Iterable[tuple[str, int, int]] = (),
    board: Board = CLASSIC,
    strategy: str = "knuth",
    *,
    progress: Progress | None = None,
) -> Hint:
    """Return the guess to play next in a game played anywhere.

    Args:
        rows: The turns so far, at most 60, each as (guess, exact, partial).
        board: The size of the game.
        strategy: 'knuth', 'most-parts' or 'optimal', as for `decision_tree`. Once a game has left
            the optimal tree, 'optimal' plays as 'most-parts'.
        progress: Called now and then with the guesses weighed so far, and how many there are.

    Raises:
        TypeError: A row holds a value of the wrong type.
        ValueError: A row or the strategy does not suit the board, or there are too many rows. Or no
            code fits the rows, and then the message says which to correct.

    >>> advice = hint([("aabb", 1, 1)])
    >>> advice.guess, advice.remaining
    ('aacd', 208)
    """
    check_strategy(strategy, board)
    history = [_checked_row(number, row, board) for number, row in enumerate(rows, start=1)]
    position = Position.opening(board)
    for row in history:
        position = position.after(*row)
    if not position.remaining:
        raise InputError(f"no code fits these scores. {_repairs(history, board)}")
    if strategy != OPTIMAL:
        return _hint_at(position, strategy, progress)
    guess = _optimal_guess(history)
    if guess:
        return _hint(position, guess, "it leads to the fewest guesses on average")
    return _hint_at(position, "most-parts", progress)  # The next best strategy, on average.


def _hint_at(position: Position, strategy: str, progress: Progress | None = None) -> Hint:
    """Return a strategy's guess in a position, with how it beats the best code that still fits."""
    guess, rival = position.best_guesses(strategy, progress)
    sizes = np.bincount(scores(guess, position.possible))
    rival_sizes = np.bincount(scores(rival, position.possible))
    if strategy == "knuth":
        worst, rival_worst = sizes.max(), rival_sizes.max()
        reason = f"it leaves at most {worst}, while the best code that fits may leave {rival_worst}"
    else:
        parts, rival_parts = np.count_nonzero(sizes), np.count_nonzero(rival_sizes)
        reason = (
            f"it splits them {parts} ways, and no code that fits does better than {rival_parts}"
        )
    return _hint(position, guess, reason)


def _hint(position: Position, guess: str, reason: str) -> Hint:
    """Return a hint, which keeps its reason only if the guess cannot be the code."""
    as_column = from_text(guess)[:, None]
    is_possible = bool(position.are_possible(as_column)[0])
    return Hint(guess, position.remaining, is_possible, "" if is_possible else reason)


def _checked_row(number: int, row: tuple[str, int, int], board: Board) -> Row:
    """Return a caller's row as a Row, or raise an error that gives its number."""
    if number > MOST_ROWS:
        raise InputError(f"there are more rows than the limit of {MOST_ROWS}")
    try:
        guess, exact, partial = row
        score = Score(
            inputs.whole_number(exact, "a count", least=0),
            inputs.whole_number(partial, "a count", least=0),
        )
        if sum(score) > board.pegs:
            raise InputError(f"{score} is more matches than the {board.pegs} pegs")
        return Row(board.code(guess), score)
    except TypeError as error:
        raise TypeError(f"row {number}: {error}") from None
    except ValueError as error:
        raise InputError(f"row {number}: {error}") from None


def _optimal_guess(history: Sequence[Row]) -> str | None:
    """Return the optimal tree's next guess, or None if the game has left that tree."""
    node = decision_tree(OPTIMAL)
    for guess, score in history:
        if guess != node["guess"] or str(score) not in node["next"]:
            return None
        node = node["next"][str(score)]
    return node["guess"]


def _repairs(history: Sequence[Row], board: Board) -> str:
    """Return a sentence that names the smallest sets of rows whose correction lets a code fit."""
    codes = all_codes(board)
    true_scores = [scores(row.guess, codes) for row in history]
    wrong_rows = np.zeros(board.size, np.uint64)  # For each code, a bit for each row.
    for index, row in enumerate(history):
        is_wrong = true_scores[index] != pack(row.score, board.pegs)
        wrong_rows |= is_wrong.astype(np.uint64) << np.uint64(index)
    wrong_counts = np.bitwise_count(wrong_rows)
    fewest = wrong_counts.min()
    row_sets = sorted(set(wrong_rows[wrong_counts == fewest].tolist()))

    shown = row_sets if fewest == 1 else row_sets[:_MOST_REPAIRS_SHOWN]
    options = []
    for row_set in shown:
        indexes = [index for index in range(len(history)) if row_set & (1 << index)]
        if len(indexes) > 1:
            options.append("rows " + " and ".join(str(index + 1) for index in indexes))
            continue
        # For a single row, also say which scores would fit.
        [index] = indexes
        fitting = sorted(set(true_scores[index][wrong_rows == row_set].tolist()))
        instead = " or ".join(str(unpack(packed, board.pegs)) for packed in fitting)
        guess, score = history[index]
        options.append(f"row {index + 1} ({guess}={score} could be {instead})")
    if len(shown) < len(row_sets):
        options.append(f"{len(row_sets) - len(shown)} other sets of rows")
    return f"The game becomes possible if you correct {'; or '.join(options)}"


class Game:
    """A game in which the player guesses a random code.

    Args:
        board: The size of the game.
        seed: The same seed gives the same code. Without one, each game is new.

    Attributes:
        secret: The hidden code.
        guesses: The codes played so far.

    >>> game = Game(seed=7)
    >>> game.guess("aabb"), game.is_won
    ((1, 2), False)
    >>> game.guess(game.secret), game.is_won
    ((4, 0), True)
    """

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

        Args:
            typed: A code of this board. Case and spaces are ignored.

        Raises:
            TypeError: `typed` is not a str.
            ValueError: It is no code of this board. That costs no turn.
        """
        guess = self.board.code(typed)
        score = score_of(self.secret, guess)
        self.guesses.append(guess)
        self._position = self._position.after(guess, score)
        return score.exact, score.partial

    def hint(self, *, progress: Progress | None = None) -> Hint:
        """Return the guess that Knuth's strategy would play next.

        Args:
            progress: Called now and then with the guesses weighed so far, and how many there are.
        """
        return _hint_at(self._position, _GAME_STRATEGY, progress)

    def codebreaker_guesses(self, *, progress: Progress | None = None) -> list[str]:
        """Return the guesses with which Knuth's strategy finds this secret from the start.

        Args:
            progress: As for `hint`. It starts again at each turn.
        """
        position = Position.opening(self.board)
        guesses: list[str] = []
        while self.secret not in guesses:
            guess, _ = position.best_guesses(_GAME_STRATEGY, progress)
            guesses.append(guess)
            position = position.after(guess, score_of(self.secret, guess))
        return guesses
