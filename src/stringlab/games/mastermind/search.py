"""The search that finds the optimal tree. To regenerate the data:

    python -m stringlab.games.mastermind.search > src/stringlab/games/mastermind/optimal.json

It is depth-first, with bounds, over the most promising guesses only. So it reaches Koyama and
Lai's minimum without proving that it is one.
"""

import json
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from .arrays import to_text
from .board import CLASSIC, Board
from .codebreaker import Position, Tree

_GUESSES_TRIED = 20
"""How many of the most promising guesses are tried in each position."""


class _Solution(NamedTuple):
    tree: Tree
    total: int
    """The guesses that the tree takes, summed over all the codes that are possible."""


class OptimalSearch:
    """A search for the strategy that takes the fewest guesses over all the codes of a board."""

    def __init__(self, board: Board) -> None:
        self._board = board
        self._solved: dict[bytes, _Solution] = {}
        # The next two tables are indexed by the number of possible codes.
        sizes = np.arange(board.size + 1)
        # At best, the first guess finds one code, the second finds one for each score but the
        # win, and the third finds all the rest. That gives a floor under the total.
        other_scores = (board.pegs + 1) * (board.pegs + 2) // 2 - 2
        self._floor = np.maximum.reduce([sizes, 2 * sizes - 1, 3 * sizes - 2 - other_scores])
        # A rough fit to solved positions, used only to put the guesses in order.
        fitted = sizes * (1.1 + 0.46 * np.log(np.maximum(sizes, 1)))
        self._estimate = np.maximum(self._floor, fitted)

    def best_tree(self) -> Tree:
        """Run the search, and return the best tree that it finds."""
        return self._solve(Position.opening(self._board)).tree

    def _solve(self, position: Position) -> _Solution:
        """Return the best solution that can be found for a position."""
        key = position.possible.tobytes()
        if key not in self._solved:
            to_beat = math.inf
            for guess, floor in self._promising_guesses(position):
                if floor >= to_beat:
                    continue
                solution = self._try_guess(position, guess, floor, to_beat)
                if solution:
                    self._solved[key] = solution
                    to_beat = solution.total
        return self._solved[key]

    def _promising_guesses(self, position: Position) -> Iterator[tuple[str, int]]:
        """Yield the guesses to try, the most promising first, each with a floor under its total."""
        guesses = position.possible if position.remaining <= 2 else position.distinct_guesses()
        sizes = np.hstack(list(position.sizes(guesses)))[:-1]  # Without the winning score.
        floors = position.remaining + self._floor[sizes].sum(axis=0)
        estimates = self._estimate[sizes].sum(axis=0)
        # Guesses with the same part sizes are mostly mirror images, so one stands for them all.
        shapes: set[bytes] = set()
        for index in estimates.argsort(kind="stable"):
            tells_nothing = sizes[:, index].max() == position.remaining
            if len(shapes) == _GUESSES_TRIED or tells_nothing:
                return
            shape = sizes[:, index].tobytes()
            if shape not in shapes:
                shapes.add(shape)
                yield to_text(guesses[:, index]), int(floors[index])

    def _try_guess(
        self, position: Position, guess: str, floor: int, to_beat: float
    ) -> _Solution | None:
        """Return the solution that starts with a guess, or None if it cannot beat a total."""
        tree: Tree = {"guess": guess, "next": {}}
        total = floor
        for score, rest in position.parts(guess):
            solution = self._solve(rest)
            tree["next"][str(score)] = solution.tree
            # This part's real total takes the place of its floor.
            total += solution.total - int(self._floor[rest.remaining])
            if total >= to_beat:
                return None
        return _Solution(tree, total)


if __name__ == "__main__":
    print(json.dumps(OptimalSearch(CLASSIC).best_tree(), separators=(",", ":")))
