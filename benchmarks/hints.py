"""The costliest hints, as whole commands, against importing NumPy."""

import random
import sys
from collections.abc import Iterator

from stringlab.games.mastermind import Board
from stringlab.games.mastermind.codebreaker import Position

from .measure import STRINGLAB, Scorecard, command, peak_megabytes, side_by_side

BEAM_WIDTH = 12
GUESSES_TRIED = 25
MOST_ROWS = 7
BITS_PER_WORD = 64


def work(position: Position) -> int:
    """Return how many words of bits a hint goes through in a position."""
    return int(position.distinct_guesses().shape[1]) * (position.remaining // BITS_PER_WORD + 1)


def costliest_games(board: Board) -> Iterator[list[str]]:
    """Yield, for each number of rows, the game with the most work that a beam search finds."""
    rng = random.Random(112)
    beam: list[tuple[list[str], Position]] = [([], Position.opening(board))]
    for _ in range(MOST_ROWS + 1):
        costliest_rows = beam[0][0]
        yield costliest_rows
        games = []
        for rows, position in beam:
            for _ in range(GUESSES_TRIED):
                guess = "".join(rng.choices(board.letters, k=board.pegs))
                for score, rest in position.parts(guess):
                    games.append(([*rows, f"{guess}={score}"], rest))
        games.sort(key=lambda game: work(game[1]), reverse=True)
        beam = games[:BEAM_WIDTH]


def measure_board(board: Board, card: Scorecard) -> None:
    """Record the time of a board's slowest hint, and the most memory that a hint takes."""
    import_numpy = command([sys.executable, "-c", "import numpy"])
    hint = [*STRINGLAB, "mastermind", "hint", f"--pegs={board.pegs}", f"--colors={board.colors}"]
    ratios = {}
    megabytes = []
    for rows in costliest_games(board):
        ours, theirs = side_by_side(command(hint + rows), import_numpy, rounds=5)
        ratios[" ".join(rows)] = ours / theirs
        megabytes.append(peak_megabytes(hint + rows))
    slowest = max(ratios, key=lambda game: ratios[game])
    print(f"  slowest on {board}: hint {slowest}")
    card.at_most(f"{board}: slowest hint / import numpy", ratios[slowest], 10)
    card.at_most(f"{board}: most memory, MB", max(megabytes), 500)


if __name__ == "__main__":
    scorecard = Scorecard()
    for size in Board(4, 6), Board(5, 8), Board(4, 26):
        measure_board(size, scorecard)
    scorecard.finish()
