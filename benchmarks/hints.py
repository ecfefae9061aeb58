"""The costliest hints, as whole commands, against importing NumPy."""

import random
import sys
from collections.abc import Iterator
from itertools import count, islice

from stringlab.games.mastermind import Board
from stringlab.games.mastermind.position import Position

from .measure import STRINGLAB, Scorecard, command, peak_megabytes, side_by_side

BEAM, GUESSES_TRIED, ROWS = 12, 25, 7


def work(position: Position) -> int:
    """The words of bits that a hint goes through."""
    return int(position.distinct_guesses().shape[1]) * (position.remaining // 64 + 1)


def costliest_games(board: Board) -> Iterator[list[str]]:
    """For each number of rows, the game with the most work that a seeded beam search finds."""
    rng = random.Random(112)
    beam: list[tuple[list[str], Position]] = [([], Position.opening(board))]
    for _ in range(ROWS + 1):
        yield beam[0][0]
        guesses = ("".join(rng.choices(board.letters, k=board.pegs)) for _ in count())
        games = [
            ([*rows, f"{guess}={score}"], rest)
            for rows, position in beam
            for guess in islice(guesses, GUESSES_TRIED)
            for score, rest in position.parts(guess)
        ]
        beam = sorted(games, key=lambda game: -work(game[1]))[:BEAM]


if __name__ == "__main__":
    card = Scorecard()
    numpy = command([sys.executable, "-c", "import numpy"])
    for board in Board(4, 6), Board(5, 8), Board(4, 26):
        hint = [
            *STRINGLAB,
            "mastermind",
            "hint",
            f"--pegs={board.pegs}",
            f"--colors={board.colors}",
        ]
        ratios, megabytes = {}, []
        for rows in costliest_games(board):
            ours, theirs = side_by_side(command(hint + rows), numpy, rounds=5)
            ratios[" ".join(rows)] = ours / theirs
            megabytes.append(peak_megabytes(hint + rows))
        slowest = max(ratios, key=ratios.__getitem__)
        print(f"  slowest on {board}: hint {slowest}")
        card.at_most(f"{board}: slowest hint / import numpy", ratios[slowest], 10)
        card.at_most(f"{board}: most memory, MB", max(megabytes), 500)
    card.finish()
