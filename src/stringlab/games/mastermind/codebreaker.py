"""The codebreaker: the guess that it makes at one point of a game, and its whole strategies."""

import json
from collections import Counter
from collections.abc import Callable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, TypedDict

import numpy as np
from numpy.typing import NDArray

from ...core.errors import InputError
from .arrays import Codes, Sizes, all_codes, from_text, pack, part_sizes, scores, to_text, unpack
from .board import CLASSIC, Board, Score, score_of

Progress = Callable[[int, int], None]
"""A function that is told how much of a long piece of work is done, and how much there is."""

# A guess splits the possible codes into parts, one for each score. Lower is better.
_BADNESS: dict[str, Callable[[Sizes], NDArray[np.integer]]] = {
    "knuth": lambda sizes: sizes.max(axis=0),
    "most-parts": lambda sizes: (sizes == 0).sum(axis=0),
}
_MOST_FOR_A_PERFECT_GUESS = 20
"""Among more codes, one that tells all the others apart is too unlikely to look for first."""
OPTIMAL = "optimal"
STRATEGIES = (*_BADNESS, OPTIMAL)
MOST_TREE_CODES = 50_000


class Position(NamedTuple):
    """The state of a game as the codebreaker sees it."""

    board: Board
    possible: Codes
    """The codes that fit every score so far."""
    guessed: frozenset[int] = frozenset()
    """The colours that have been played."""

    @classmethod
    def opening(cls, board: Board) -> "Position":
        """Return the position before the first guess."""
        return cls(board, all_codes(board))

    @property
    def remaining(self) -> int:
        """How many codes are still possible."""
        return int(self.possible.shape[1])

    def after(self, guess: str, score: Score) -> "Position":
        """Return the position after a guess has got this score."""
        fits = scores(guess, self.possible) == pack(score, self.board.pegs)
        return self._keeping(guess, fits)

    def parts(self, guess: str) -> Iterator[tuple[Score, "Position"]]:
        """Yield each score that a guess can get, but the win, with the position after it."""
        packed = scores(guess, self.possible)
        for value in sorted(set(packed.tolist())):
            score = unpack(value, self.board.pegs)
            if score.exact < self.board.pegs:
                yield score, self._keeping(guess, packed == value)

    def _keeping(self, guess: str, kept: NDArray[np.bool_]) -> "Position":
        guessed = self.guessed.union(from_text(guess).tolist())
        return Position(self.board, self.possible.compress(kept, axis=1), guessed)

    def distinct_guesses(self) -> Codes:
        """Return all guesses in order, less those that only rename colours which act alike."""
        alive = set(np.flatnonzero(np.bincount(self.possible.ravel())).tolist())
        ruled_out = sorted(set(range(self.board.colors)) - alive)
        # Colours that are in no possible code all act alike, so one stands for them all.
        known = sorted([*(alive & self.guessed), *ruled_out[:1]])
        # So do colours that have not been played, but a guess may need several of those.
        fresh = sorted(alive - self.guessed)
        return _guesses(self.board.pegs, tuple(known), tuple(fresh))

    def are_possible(self, guesses: Codes) -> NDArray[np.bool_]:
        """Return, for each guess, whether it could be the code."""
        shape = (self.board.colors,) * self.board.pegs
        is_possible = np.zeros(shape, bool)
        is_possible[tuple(self.possible)] = True
        found: NDArray[np.bool_] = is_possible[tuple(guesses)]
        return found

    def sizes(self, guesses: Codes) -> Iterator[Sizes]:
        """Yield how many possible codes give each score, for one batch of guesses at a time."""
        return part_sizes(guesses, self.possible, self.board.colors)

    def best_guesses(self, strategy: str, progress: Progress | None = None) -> tuple[str, str]:
        """Return a strategy's best guess, and its best among those that could be the code.

        Ties go to a code that is still possible, and then to the lowest.
        """
        perfect = self._perfect_guess()
        if perfect:
            return perfect, perfect
        guesses = self.distinct_guesses()
        batches = []
        done = 0
        for sizes in self.sizes(guesses):
            batches.append(_BADNESS[strategy](sizes))
            done += sizes.shape[1]
            if progress:
                progress(done, guesses.shape[1])
        badness = np.concatenate(batches)
        possible = np.flatnonzero(self.are_possible(guesses))
        best_possible = possible[badness[possible].argmin()]
        best = badness.argmin() if badness.min() < badness[best_possible] else best_possible
        return to_text(guesses[:, best]), to_text(guesses[:, best_possible])

    def _perfect_guess(self) -> str | None:
        """Find the lowest possible code that tells all the others apart. Nothing can beat it."""
        if self.remaining <= 2:
            return to_text(self.possible[:, 0])
        if self.remaining <= _MOST_FOR_A_PERFECT_GUESS:
            worst = next(self.sizes(self.possible)).max(axis=0)
            if worst.min() == 1:
                return to_text(self.possible[:, worst.argmin()])
        return None


@lru_cache(maxsize=64)
def _guesses(pegs: int, known: tuple[int, ...], fresh: tuple[int, ...]) -> Codes:
    """Return the codes of these colours in which the fresh ones first appear in order."""
    palette = np.array(sorted(known + fresh), np.uint8)
    # For each colour of the palette: 0 if it is known, 1 if it is the first fresh one, and so on.
    fresh_rank = np.zeros(len(palette), np.intp)
    fresh_rank[np.isin(palette, fresh)] = range(1, len(fresh) + 1)
    codes = np.zeros((0, 1), np.uint8)  # One code, with no pegs yet.
    fresh_used = np.zeros(1, np.intp)
    for _ in range(pegs):
        # A code may go on with a known colour, a fresh one that it has, or the next fresh one.
        prefix, color = np.nonzero(fresh_rank <= fresh_used[:, None] + 1)
        codes = np.vstack([codes[:, prefix], palette[color]])
        fresh_used = np.maximum(fresh_used[prefix], fresh_rank[color])
    return codes


# A strategy as a whole decision tree.


class Tree(TypedDict):
    """A guess, and how to go on after each score that it can get. It is plain JSON data.

    >>> decision_tree(board=Board(pegs=1, colors=2))
    {'guess': 'a', 'next': {'0,0': {'guess': 'b', 'next': {}}}}
    """

    guess: str
    next: dict[str, "Tree"]
    """Keyed by 'exact,partial', with the winning score left out."""


def check_strategy(strategy: str, board: Board) -> None:
    """Raise ValueError unless a strategy exists, and can play on this board."""
    if strategy not in STRATEGIES:
        raise InputError(f"unknown strategy {strategy!r}: choose from {', '.join(STRATEGIES)}")
    if strategy == OPTIMAL and board != CLASSIC:
        raise InputError(f"the {OPTIMAL} strategy is for the {CLASSIC} board only, not {board}")


def decision_tree(
    strategy: str = "knuth", board: Board = CLASSIC, *, progress: Progress | None = None
) -> Tree:
    """Return how a strategy plays against every secret.

    Args:
        strategy: 'knuth' takes the smallest worst case, 'most-parts' the most different scores, and
            'optimal' the fewest guesses in all.
        board: One of at most 50,000 codes. 'optimal' plays only the default, 4x6.
        progress: Called now and then with the secrets solved so far, and how many there are.

    Raises:
        ValueError: The strategy is unknown or cannot play this board, or the board is too large.

    >>> tree = decision_tree("knuth")
    >>> tree["guess"], tree["next"]["1,1"]["guess"]
    ('aabb', 'aacd')
    """
    check_strategy(strategy, board)
    if strategy == OPTIMAL:
        tree: Tree = json.loads(Path(__file__).with_name("optimal.json").read_bytes())
        return tree
    if board.size > MOST_TREE_CODES:
        limit = f"the limit for a whole tree is {MOST_TREE_CODES:,}"
        raise InputError(f"a {board} board has {board.size:,} codes; {limit}")
    solved = 0

    def grow(position: Position) -> Tree:
        nonlocal solved
        guess, best_possible = position.best_guesses(strategy)
        if guess == best_possible:  # Then the guess is a possible code, and that game ends here.
            solved += 1
        if progress:
            progress(solved, board.size)
        branches = {str(score): grow(rest) for score, rest in position.parts(guess)}
        return {"guess": guess, "next": branches}

    return grow(Position.opening(board))


def game_lengths(tree: Tree) -> dict[int, int]:
    """Return how many secrets a tree finds in each number of guesses.

    Args:
        tree: A whole tree, as `decision_tree` returns it.

    >>> game_lengths(decision_tree("knuth"))
    {1: 1, 2: 6, 3: 62, 4: 533, 5: 694}
    """
    lengths: Counter[int] = Counter()
    # Each node comes with the guesses and scores that lead to it.
    pending: list[tuple[Tree, list[tuple[str, str]]]] = [(tree, [])]
    while pending:
        node, path = pending.pop()
        # A node ends a game if its guess fits every score on the way there, as a leaf's must.
        fits = (str(score_of(node["guess"], guess)) == score for guess, score in path)
        if not node["next"] or all(fits):
            lengths[len(path) + 1] += 1
        for score, child in node["next"].items():
            pending.append((child, [*path, (node["guess"], score)]))
    return dict(sorted(lengths.items()))
