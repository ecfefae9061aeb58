"""The `stringlab mastermind` commands that have a board: hint, tree and play."""

import json
import math
import re
import sys
import textwrap
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import asdict
from pathlib import Path

import click

from ..core.errors import InputError
from ..core.showing import shown
from ..core.text import counted, printable, shortened
from ..games import mastermind
from ..games.mastermind import Board, Game, Hint, decision_tree, game_lengths
from ..games.mastermind.board import CLASSIC
from ..games.mastermind.codebreaker import STRATEGIES
from ..running.outcome import CallError, Outcome
from ..solutions.inputs import quoted
from ..solutions.mastermind import mastermindScore
from .options import UserPath, format_option
from .terminal import is_colorful, paint, progress_bar, show

_strategy_option = click.option(
    "--strategy", type=click.Choice(STRATEGIES), default="knuth", show_default=True
)
_Scorer = Callable[[str, str], Outcome]

_LONGEST_BAR = 50
# From the 256-colour palette; all are light enough for a black letter.
_PEG_COLORS = [203, 77, 75, 227, 207, 51, 215, 255, 141, 151, 218, 178, 246]
_BLACK = 16
_MOST_WIDE_PEGS = 12
_HINT_WORDS = ("?", "hint")
_GIVE_UP_WORDS = ("!", "give up", "giveup", "quit", "q", "exit")


def _board_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add --pegs and --colors to a command."""
    for name, default, meaning in [
        ("--colors", CLASSIC.colors, "How many letters, from a on."),
        ("--pegs", CLASSIC.pegs, "The length of a code."),
    ]:
        command = click.option(name, default=default, show_default=True, help=meaning)(command)
    return command


def _describe_hint(hint: Hint) -> str:
    """Return a hint as text: the next guess, and how many codes remain."""
    lines = [
        f"Next guess: {hint.guess}",
        f"{counted(hint.remaining, 'code remains', 'codes remain')}.",
    ]
    if not hint.possible:
        lines.append(textwrap.fill(f"{hint.guess} cannot be the code, but {hint.reason}.", 80))
    return "\n".join(lines)


@click.command()
@click.argument("rows", metavar="[GUESS=EXACT,PARTIAL]...", nargs=-1)
@_board_options
@_strategy_option
@format_option
def hint(rows: tuple[str, ...], pegs: int, colors: int, strategy: str, as_data: bool) -> None:
    """Give the best next guess for a game played elsewhere.

    \b
    Examples:
      stringlab mastermind hint
      stringlab mastermind hint aabb=1,1 aacd=0,2
    """
    board = Board(pegs, colors)
    # A space after the comma or round the = makes the shell split a row.
    typed = " ".join(" ".join(rows).split())
    words = re.sub(r" ?([=,]) ?", r"\1", typed).split()
    history = [_parse_row(number, word) for number, word in enumerate(words, start=1)]
    with progress_bar("Thinking") as progress:
        result = mastermind.hint(history, board, strategy, progress=progress)
    click.echo(json.dumps(asdict(result)) if as_data else _describe_hint(result))


def _parse_row(number: int, word: str) -> tuple[str, int, int]:
    """Turn 'aabb=1,0' into the guess and its exact and partial matches."""
    match = re.fullmatch(r"([^=]*)=([0-9]{1,9}),([0-9]{1,9})", word)
    if not match:
        raise InputError(f"row {number}: {quoted(word)} is not GUESS=EXACT,PARTIAL, as in aabb=1,0")
    return match[1], int(match[2]), int(match[3])


@click.command()
@_strategy_option
@_board_options
@format_option
def tree(strategy: str, pegs: int, colors: int, as_data: bool) -> None:
    """Show how a strategy fares over all secrets, or its whole tree as JSON.

    \b
    Examples:
      stringlab mastermind tree --strategy optimal
      stringlab mastermind tree --pegs 3 --format json
    """
    board = Board(pegs, colors)
    with progress_bar("Solving") as progress:
        root = decision_tree(strategy, board, progress=progress)
    if as_data:
        click.echo(json.dumps(root))
        return
    lengths = game_lengths(root)
    total = sum(length * games for length, games in lengths.items())
    click.echo(f"{strategy} on {board}, opening with {root['guess']}")
    click.echo(f"Total: {total} guesses for {counted(board.size, 'secret')}")
    click.echo(f"Average: {total / board.size:.3f}\nWorst game: {max(lengths)}\n\nGuesses  Secrets")
    for length, games in lengths.items():
        # Rounded up, so that even one game shows.
        bar = "#" * math.ceil(_LONGEST_BAR * games / max(lengths.values()))
        click.echo(f"{length:>7}  {games:>7}  {bar}")


@click.command()
@_board_options
@click.option("--seed", type=int, help="Repeat a game.")
@click.option(
    "--with",
    "file",
    type=UserPath(),
    metavar="FILE",
    help="Score with the mastermindScore of this file.",
)
def play(pegs: int, colors: int, seed: int | None, file: Path | None) -> None:
    """Find the computer's hidden code.

    \b
    Examples:
      stringlab mastermind play
      stringlab mastermind play --seed 7 --with week3/hw3b.py
    """
    game = Game(Board(pegs, colors), seed)
    with _scorer(file) as scorer:
        _introduce(game.board)
        outcomes = _take_turns(game, scorer)
    _conclude(game)
    for guess, outcome in zip(game.guesses, outcomes, strict=True):
        if outcome != mastermindScore(game.secret, guess):
            show(f"\nYour function was wrong on mastermindScore({game.secret!r}, {guess!r}).")
            show(printable(f"For a smaller example and a hint: stringlab check {file}"))
            break


def _scorer(file: Path | None) -> AbstractContextManager[_Scorer]:
    """Give the mastermindScore of a learner's file or, without one, ours."""
    if not file:
        return nullcontext(mastermindScore)
    from ..games.mastermind.learner_scoring import learner_scorer  # It loads the whole grader.

    return learner_scorer(file)


def _introduce(board: Board) -> None:
    show(f"I have hidden a code of {counted(board.pegs, 'letter')}; letters may repeat.")
    show(f"The letters are {_pegs(board.letters)}")
    show("Exact: right letter, right place. Partial: right letter, wrong place.")
    show("Type a guess, ? for a hint, or ! to give up.")


def _take_turns(game: Game, scorer: _Scorer) -> list[Outcome]:
    """Play until the code is found or the player gives up. Return how each guess was scored."""
    outcomes: list[Outcome] = []
    while not game.is_won:
        typed = _ask(f"Guess {len(game.guesses) + 1}: ")
        try:
            game.guess(typed)  # First, because on a large board 'hint' is a code.
        except InputError as typo:
            if typed.lower() in _GIVE_UP_WORDS:
                break
            if typed.lower() in _HINT_WORDS:
                with progress_bar("Thinking") as progress:
                    hint = game.hint(progress=progress)
                show(_describe_hint(hint))
            else:
                show(printable(f"{typo}. That cost no turn."))
        else:
            outcomes.append(scorer(game.secret, game.guesses[-1]))
            _show_board(game.secret, game.guesses, outcomes)
    return outcomes


def _ask(prompt: str) -> str:
    """Read one line. The end of the input counts as giving up."""
    click.echo()
    with suppress(ImportError):
        if sys.stdin.isatty():
            import readline  # noqa: F401  Loading it gives input() the arrow keys.
    try:
        typed = input(prompt)
    except EOFError:
        typed = None
    # No Enter was echoed to end the prompt's line.
    if typed is None or not sys.stdin.isatty():
        click.echo()
    return _GIVE_UP_WORDS[0] if typed is None else typed.strip()


def _show_board(secret: str, guesses: list[str], outcomes: Sequence[Outcome]) -> None:
    """Print every guess so far with its score, and mark the scores that are wrong."""
    for turn, (guess, outcome) in enumerate(zip(guesses, outcomes, strict=True), start=1):
        row = f"{turn:>3}  {_pegs(guess)}  "
        right = mastermindScore(secret, guess)
        if outcome == right:
            show(row + right)
        else:
            show(row + paint(printable(shortened(_describe_outcome(outcome), 80)), "bad"))
            show(f"     Your function is wrong here: it should be\n     {right!r}.")


def _describe_outcome(outcome: Outcome) -> str:
    if not isinstance(outcome, CallError):
        return shown(outcome)
    return outcome.text if outcome.has_returned else f"(no score: {outcome.describe()})"


def _conclude(game: Game) -> None:
    """Say how the game ended, and show how the codebreaker would have played it."""
    if game.is_won:
        show(paint(f"\nYou found it in {counted(len(game.guesses), 'guess', 'guesses')}.", "good"))
    else:
        show(f"\nThe code was {game.secret}.")
    with progress_bar("Thinking") as progress:
        guesses = game.codebreaker_guesses(progress=progress)
    show(f"The codebreaker would have taken {len(guesses)}:")
    _show_board(game.secret, guesses, [mastermindScore(game.secret, guess) for guess in guesses])


def _pegs(code: str) -> str:
    """Return a code with each letter on its own colour."""
    # Wide pegs look better in colour, and plain letters without it.
    width = 3 if is_colorful() and len(code) <= _MOST_WIDE_PEGS else 1
    pegs = []
    for letter in code:
        color = _PEG_COLORS[(ord(letter) - ord("a")) % len(_PEG_COLORS)]
        pegs.append(click.style(letter.center(width), fg=_BLACK, bg=color))
    return "".join(pegs)
