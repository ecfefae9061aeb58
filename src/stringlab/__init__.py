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

__version__ = "2.0.0"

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
    """Describe the exact and partial matches of a Mastermind guess.

    Args:
        target: The hidden code: ASCII letters and digits. Case and spaces around it are ignored.
        guess: A code of the same length.

    Raises:
        TypeError: A code is not a str.
        ValueError: A code holds another character, or their lengths differ.

    >>> mastermindScore("ccba", "ddbc")
    '1 exact match, 1 partial match'
    """
    return _mastermind.mastermindScore(*_inputs.code_pair(target, guess))


def playPoker(deck: str, players: int) -> str:
    """Deal two cards to each player and describe the winning hand, or say 'Not enough cards'.

    Args:
        deck: Cards from the top down, such as '2S-AD-TC'. Any case, '10' and suit symbols will do,
            with spaces, commas or dashes between the cards.
        players: How many are playing.

    Raises:
        TypeError: `deck` is not a str, or `players` is not an int.
        ValueError: A card is unknown or repeated, or there are no players.

    >>> playPoker("2S-AD-TC-AH-4H-9C", 3)
    'Player 3 wins with a straight flush to TC'
    """
    deck = _inputs.cards(deck, "deck")
    players = _inputs.whole_number(players, "players", least=1)
    return _poker.playPoker(deck, players)


def getHand(deck: str, player: int, players: int) -> str:
    """Return the two cards that one player is dealt.

    Args:
        deck: Cards from the top down, as for `playPoker`.
        player: Whose hand it is, counted from 0.
        players: How many are playing.

    Raises:
        TypeError: `deck` is not a str, or a number is not an int.
        ValueError: A card is unknown or repeated, there is no such player, or the deck runs out.

    >>> getHand("AS-2H-3C-4D", 0, 2)
    'AS-3C'
    """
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
    """Return the index of a card's rank in 'A23456789TJQK', and of its suit in 'CDHS'.

    Args:
        card: One card, spelt as for `playPoker`.

    Raises:
        TypeError: `card` is not a str.
        ValueError: It is not exactly one known card.

    >>> getRankAndSuitIndexes("AD")
    (0, 1)
    """
    return _poker.getRankAndSuitIndexes(_inputs.cards(card, "card", exactly=1))


def evalHand(hand: str) -> tuple[int, str]:
    """Return a hand's score, where higher is better, and its description.

    Args:
        hand: Two cards, spelt as for `playPoker`.

    Raises:
        TypeError: `hand` is not a str.
        ValueError: It is not exactly two different known cards.

    >>> evalHand("2D-7D")
    (425, 'a flush to 7D')
    """
    return _poker.evalHand(_inputs.cards(hand, "hand", exactly=2))


def topLevelFunctionNames(code: str) -> str:
    """Return the names of the top-level functions in Python code, once each, joined by dots.

    Args:
        code: The text of a module, which is never run. Invalid code gets a best effort.

    Raises:
        TypeError: `code` is not a str.

    >>> topLevelFunctionNames("def f(): pass\\n# def g(): pass\\ndef h(): pass")
    'f.h'
    """
    code = _inputs.text(code, "code").removeprefix(_inputs.BOM)
    return _function_names.topLevelFunctionNames(code)


def bonusEncode1(msg: str) -> str:
    """Move each of a-z one letter on, and z round to a.

    Args:
        msg: Any text. Its other characters stay as they are.

    Raises:
        TypeError: `msg` is not a str.

    >>> bonusEncode1("Hello, zoo")
    'Hfmmp, app'
    """
    return _ciphers.bonusEncode1(_inputs.text(msg, "msg"))


def bonusEncode2(msg: str) -> str:
    """Move the letter or digit at index i back by i places on the wheel a-z, A-Z, 0-9.

    Args:
        msg: Any text. Its other characters stay as they are, and still take up an index.

    Raises:
        TypeError: `msg` is not a str.

    >>> bonusEncode2("ccc cc")
    'cba 87'
    """
    return _ciphers.bonusEncode2(_inputs.text(msg, "msg"))


def bonusEncode3(msg: str) -> str:
    """Write each code point less the one before it, with commas between them.

    Args:
        msg: Any text. A newline goes before the number of every 15th character.

    Raises:
        TypeError: `msg` is not a str.

    >>> bonusEncode3("hi!")
    '104,1,-72'
    """
    return _ciphers.bonusEncode3(_inputs.text(msg, "msg"))


def funDecode1(msg: str) -> str:
    """Undo bonusEncode1: move each of a-z one letter back.

    Args:
        msg: The encoded text. Any text will do.

    Raises:
        TypeError: `msg` is not a str.

    >>> funDecode1("Hfmmp, app")
    'Hello, zoo'
    """
    return _ciphers.funDecode1(_inputs.text(msg, "msg"))


def funDecode2(msg: str) -> str:
    """Undo bonusEncode2: move the letter or digit at index i on by i places.

    Args:
        msg: The encoded text, whole: a character more or less garbles all that follows it.

    Raises:
        TypeError: `msg` is not a str.

    >>> funDecode2("cba 87")
    'ccc cc'
    """
    return _ciphers.funDecode2(_inputs.text(msg, "msg"))


def funDecode3(msg: str) -> str:
    """Undo bonusEncode3: turn each running total into a character.

    Args:
        msg: Whole numbers with commas between them. Spaces, line ends and a BOM are ignored.

    Raises:
        TypeError: `msg` is not a str.
        ValueError: A field is no number, or a running total is no code point.

    >>> funDecode3("104,1,-72")
    'hi!'
    """
    msg = _inputs.cipher3_text(msg)
    try:
        return _ciphers.funDecode3(msg)
    except (ValueError, OverflowError):
        _inputs.check_cipher3_fields(msg)  # It is slower than decoding, but names the culprit.
        raise
