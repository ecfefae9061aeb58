"""The best next guess in a game played anywhere, or which of its scores must be wrong."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..._support import inputs
from ..._support.errors import InputError
from .arrays import all_codes, from_text, pack, scores, unpack
from .board import CLASSIC, Board, Score
from .position import Position, Progress
from .trees import OPTIMAL, check_strategy, decision_tree

MOST_ROWS = 60
_MOST_REPAIRS_SHOWN = 10


class Row(NamedTuple):
    guess: str
    score: Score


@dataclass(frozen=True)
class Hint:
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
    """The next guess after rows of (guess, exact, partial).

    If no code fits them, raises a ValueError that says which rows to correct.
    """
    check_strategy(strategy, board)
    history = [_checked(number, row, board) for number, row in enumerate(rows, start=1)]
    position = Position.opening(board)
    for row in history:
        position = position.after(*row)
    if not position.remaining:
        raise InputError(f"no code fits these scores. {_repairs(history, board)}")
    if strategy == OPTIMAL and (guess := _optimal_guess(history)):
        reason = "it leads to the fewest guesses on average"
        return _hint(position, guess, reason)
    return hint_at(position, "most-parts" if strategy == OPTIMAL else strategy, progress)


def hint_at(position: Position, strategy: str, progress: Progress | None = None) -> Hint:
    guess, best_possible = position.best_guesses(strategy, progress)
    sizes, rival = (np.bincount(scores(g, position.possible)) for g in (guess, best_possible))
    if strategy == "knuth":
        worst, rival_worst = sizes.max(), rival.max()
        reason = f"it leaves at most {worst}, while the best code that fits may leave {rival_worst}"
    else:
        parts, rival_parts = np.count_nonzero(sizes), np.count_nonzero(rival)
        reason = (
            f"it splits them {parts} ways, and no code that fits does better than {rival_parts}"
        )
    return _hint(position, guess, reason)


def _hint(position: Position, guess: str, reason: str) -> Hint:
    is_possible = bool(position.are_possible(from_text(guess)[:, None])[0])
    return Hint(guess, position.remaining, is_possible, "" if is_possible else reason)


def _checked(number: int, row: tuple[str, int, int], board: Board) -> Row:
    if number > MOST_ROWS:
        raise InputError(f"there are more rows than the limit of {MOST_ROWS}")
    try:
        guess, exact, partial = row
        score = Score(*(inputs.whole_number(n, "a count", least=0) for n in (exact, partial)))
        if sum(score) > board.pegs:
            raise InputError(f"{score} is more matches than the {board.pegs} pegs")
        return Row(board.code(guess), score)
    except (TypeError, ValueError) as error:
        kind = TypeError if isinstance(error, TypeError) else InputError
        raise kind(f"row {number}: {error}") from None


def _optimal_guess(history: Sequence[Row]) -> str | None:
    """None once the game has left the optimal tree."""
    node = decision_tree(OPTIMAL)
    for guess, score in history:
        if guess != node["guess"] or str(score) not in node["next"]:
            return None
        node = node["next"][str(score)]
    return node["guess"]


def _repairs(history: Sequence[Row], board: Board) -> str:
    """Name the smallest sets of rows whose correction would let some code fit."""
    codes = all_codes(board)
    true_scores = [scores(row.guess, codes) for row in history]
    wrong_rows = np.zeros(board.size, np.uint64)  # For each code, a bit for each row.
    for index, row in enumerate(history):
        is_wrong = true_scores[index] != pack(row.score, board.pegs)
        wrong_rows |= is_wrong.astype(np.uint64) << np.uint64(index)
    counts = np.bitwise_count(wrong_rows)
    masks = sorted(set(wrong_rows[counts == counts.min()].tolist()))
    options = []
    for mask in masks[: MOST_ROWS if counts.min() == 1 else _MOST_REPAIRS_SHOWN]:
        indexes = [index for index in range(len(history)) if mask >> index & 1]
        if len(indexes) > 1:
            options.append("rows " + " and ".join(str(index + 1) for index in indexes))
            continue
        [index] = indexes
        fitting = sorted(set(true_scores[index][wrong_rows == mask].tolist()))
        instead = " or ".join(str(unpack(packed, board.pegs)) for packed in fitting)
        guess, score = history[index]
        options.append(f"row {index + 1} ({guess}={score} could be {instead})")
    if more := len(masks) - len(options):
        options.append(f"{more} other sets of rows")
    return f"The game becomes possible if you correct {'; or '.join(options)}"
