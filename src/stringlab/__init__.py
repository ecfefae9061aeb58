"""The functions of CMU 15-112's Homework 3b, by the handout's names.

Each checks its input, raising ValueError or TypeError, and then calls the model answer in
`stringlab.solutions`.
"""

from . import _cwd_guard  # noqa: F401
from .core import errors as _errors
from .solutions import ciphers as _ciphers
from .solutions import function_names as _function_names
from .solutions import inputs as _inputs
from .solutions import mastermind as _mastermind
from .solutions import poker as _poker

__version__ = "1.1.0"

__all__ = [
    "bonusEncode1",
    "bonusEncode2",
    "bonusEncode3",
    "evalHand",
    "funDecode1",
    "funDecode2",
    "funDecode3",
    "getHand",
    "getRankAndSuitIndexes",
    "mastermindScore",
    "playPoker",
    "topLevelFunctionNames",
]


def mastermindScore(target: str, guess: str) -> str:
    """Score a guess: ('ccba', 'ddbc') gives '1 exact match, 1 partial match'."""
    return _mastermind.mastermindScore(*_inputs.code_pair(target, guess))


def playPoker(deck: str, players: int) -> str:
    """Deal and name the winner: ('QD-QC', 1) gives 'Player 1 wins with a pair to QD'."""
    deck = _inputs.cards(deck, "deck")
    players = _inputs.whole_number(players, "players", least=1)
    return _poker.playPoker(deck, players)


def getHand(deck: str, player: int, players: int) -> str:
    """Return the hand of a player, counted from 0: ('AS-2H-3C-4D', 0, 2) gives 'AS-3C'."""
    deck = _inputs.cards(deck, "deck")
    player = _inputs.whole_number(player, "player", least=0)
    players = _inputs.whole_number(players, "players", least=1)
    if player >= players:
        raise _errors.InputError(
            f"player must be from 0 to {_inputs.quoted(players - 1)}, not {_inputs.quoted(player)}"
        )
    if _poker.countCards(deck) <= players + player:
        raise _errors.InputError(
            f"Not enough cards: player {_inputs.quoted(player)} needs the card at position "
            f"{_inputs.quoted(players + player + 1)}, and the deck has {_poker.countCards(deck)}"
        )
    return _poker.getHand(deck, player, players)


def getRankAndSuitIndexes(card: str) -> tuple[int, int]:
    """Return a card's indexes in 'A23456789TJQK' and 'CDHS': 'AD' gives (0, 1)."""
    return _poker.getRankAndSuitIndexes(_inputs.cards(card, "card", exactly=1))


def evalHand(hand: str) -> tuple[int, str]:
    """Return a hand's score and description: '2D-7D' gives (425, 'a flush to 7D')."""
    return _poker.evalHand(_inputs.cards(hand, "hand", exactly=2))


def topLevelFunctionNames(code: str) -> str:
    """Return the names of the top-level functions in Python code, once each, joined by dots."""
    code = _inputs.text(code, "code").removeprefix(_inputs.BOM)
    return _function_names.topLevelFunctionNames(code)


def bonusEncode1(msg: str) -> str:
    """Move each of a-z one letter on."""
    return _ciphers.bonusEncode1(_inputs.text(msg, "msg"))


def bonusEncode2(msg: str) -> str:
    """Move the letter or digit at index i back by i places on the wheel a-z, A-Z, 0-9."""
    return _ciphers.bonusEncode2(_inputs.text(msg, "msg"))


def bonusEncode3(msg: str) -> str:
    """Write each code point as the difference from the one before it."""
    return _ciphers.bonusEncode3(_inputs.text(msg, "msg"))


def funDecode1(msg: str) -> str:
    """Undo bonusEncode1: move each of a-z one letter back."""
    return _ciphers.funDecode1(_inputs.text(msg, "msg"))


def funDecode2(msg: str) -> str:
    """Undo bonusEncode2: move the letter or digit at index i on by i places."""
    return _ciphers.funDecode2(_inputs.text(msg, "msg"))


def funDecode3(msg: str) -> str:
    """Undo bonusEncode3: turn each running total into a character."""
    msg = _inputs.cipher3_text(msg)
    try:
        return _ciphers.funDecode3(msg)
    except (ValueError, OverflowError):
        _inputs.check_cipher3_fields(msg)  # It is slower than decoding, but names the culprit.
        raise
