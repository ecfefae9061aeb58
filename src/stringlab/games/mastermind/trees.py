"""A strategy as a whole decision tree."""

import json
from collections import Counter
from importlib import resources
from typing import TypedDict

from ...core.errors import InputError
from .board import CLASSIC, Board, score_of
from .position import BADNESS, Position, Progress

OPTIMAL = "optimal"
STRATEGIES = (*BADNESS, OPTIMAL)
MOST_TREE_CODES = 50_000


class Tree(TypedDict):
    """A guess, and how to go on after each score that it can get."""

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
    """Return how the strategy 'knuth', 'most-parts' or 'optimal' plays against every secret."""
    check_strategy(strategy, board)
    if strategy == OPTIMAL:
        tree: Tree = json.loads(resources.files(__package__).joinpath("optimal.json").read_bytes())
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
    """Return how many secrets a tree finds in each number of guesses."""
    lengths: Counter[int] = Counter()
    # Each node comes with the guesses and scores that lead to it.
    pending: list[tuple[Tree, list[tuple[str, str]]]] = [(tree, [])]
    while pending:
        node, path = pending.pop()
        # A node ends a game if its guess fits every score on the way there.
        if all(str(score_of(node["guess"], guess)) == score for guess, score in path):
            lengths[len(path) + 1] += 1
        for score, child in node["next"].items():
            pending.append((child, [*path, (node["guess"], score)]))
    return dict(sorted(lengths.items()))
