"""The search that finds the optimal tree. To regenerate the data:

    python -m stringlab.games.mastermind.search > src/stringlab/games/mastermind/optimal.json

It is depth-first, with bounds, over the most promising guesses only. So it reaches Koyama and
Lai's minimum without proving that it is one.
"""

import json
import math
from collections.abc import Iterator

import numpy as np

from .arrays import to_text
from .board import CLASSIC, Board
from .position import Position
from .trees import Tree

_WIDTH = 20


class Search:
    def __init__(self, board: Board) -> None:
        self._board = board
        self._solved: dict[bytes, tuple[int, Tree]] = {}
        sizes = np.arange(board.size + 1)
        # One code can be found with the first guess, and one for each other score with the second.
        branches = (board.pegs + 1) * (board.pegs + 2) // 2 - 2
        self._least = np.maximum.reduce([sizes, 2 * sizes - 1, 3 * sizes - 2 - branches])
        # A rough fit to solved parts, used only to put the guesses in order.
        self._likely = np.maximum(self._least, sizes * (1.1 + 0.46 * np.log(np.maximum(sizes, 1))))

    def best_tree(self) -> Tree:
        return self._solve(Position.opening(self._board))[1]

    def _solve(self, position: Position) -> tuple[int, Tree]:
        """The fewest guesses found, in all, for these codes, and the tree that takes them."""
        key = position.possible.tobytes()
        if key not in self._solved:
            to_beat = math.inf
            for guess, least in self._promising(position):
                if least < to_beat and (result := self._try(position, guess, least, to_beat)):
                    self._solved[key], to_beat = result, result[0]
        return self._solved[key]

    def _promising(self, position: Position) -> Iterator[tuple[str, int]]:
        """Guesses, the likeliest first, each with a floor under its total."""
        guesses = position.possible if position.remaining <= 2 else position.distinct_guesses()
        sizes = np.hstack(list(position.sizes(guesses)))[:-1]  # Without the winning score.
        floors = position.remaining + self._least[sizes].sum(axis=0)
        # Guesses with the same part sizes are mostly mirror images, so one stands for them all.
        shapes: set[bytes] = set()
        for index in self._likely[sizes].sum(axis=0).argsort(kind="stable"):
            if len(shapes) == _WIDTH or sizes[:, index].max() == position.remaining:
                return
            if (shape := sizes[:, index].tobytes()) not in shapes:
                shapes.add(shape)
                yield to_text(guesses[:, index]), int(floors[index])

    def _try(
        self, position: Position, guess: str, total: int, to_beat: float
    ) -> tuple[int, Tree] | None:
        """Replace each part's floor by its real total, for as long as the guess can still win."""
        tree: Tree = {"guess": guess, "next": {}}
        for score, rest in position.parts(guess):
            cost, tree["next"][str(score)] = self._solve(rest)
            total += cost - int(self._least[rest.remaining])
            if total >= to_beat:
                return None
        return total, tree


if __name__ == "__main__":
    print(json.dumps(Search(CLASSIC).best_tree(), separators=(",", ":")))
