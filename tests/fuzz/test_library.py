"""Whatever the library is given, it gives the right answer or names what is wrong."""

import re
import sys
import unicodedata
from itertools import accumulate

import pytest
from hypothesis import strategies as st

import stringlab
from stringlab.core.errors import InputError
from tests.fuzz.strategies import ANY_CHARACTER, HUGE, SCALARS, fuzz, joined, quickly
from tests.solutions.test_games import DECK, KINDS, score_by_crossing_out, strength

SUIT_SYMBOLS = str.maketrans("♣♧♦♢♥♡♠♤", "CCDDHHSS", "\ufe0e\ufe0f")
NUMBERS = (
    st.integers(-1, 4) | st.integers() | st.sampled_from([1, -1]).map(lambda sign: sign * 16**4000)
)
GOOD_ARGUMENTS = {
    "target": "abc", "guess": "abd", "deck": "AS-2D", "players": 1, "player": 0, "card": "AS",
    "hand": "AS-2D", "code": "", "msg": "97",
}  # fmt: skip


def assert_refused(words, function, *args):
    with pytest.raises(InputError, match=words), quickly():
        function(*args)


def words_of(typed):
    """Split a typed deck at its spaces, commas and dashes."""
    spaced = ""
    for character in typed:
        is_separator = unicodedata.category(character) == "Pd" or character in ",\ufeff\xad\u2212"
        spaced += " " if is_separator else character
    return spaced.split()


@fuzz(
    300,
    joined(*"AaKkT2 9CdHs♠♥\ufe0f,-–\n\ufeff", "10", "AS-", "2d ", "10♥,")
    | st.lists(st.sampled_from(["AS-", "2d ", "10♥,", "k♠\ufe0f–", "3D\n", "Th "])).map("".join),
    NUMBERS,
)
def test_typed_cards_are_dealt_or_the_first_bad_one_is_named(typed, players):
    deck = []
    for position, word in enumerate(words_of(typed), start=1):
        spelt = word.translate(SUIT_SYMBOLS).replace("10", "T")
        if not spelt.isascii() or spelt.upper() not in DECK:
            words = f"^unknown card .* at position {position}:"
            assert_refused(words, stringlab.playPoker, typed, players)
            return
        if spelt.upper() in deck:
            words = f"^repeated card {spelt.upper()} at position {position}:"
            assert_refused(words, stringlab.playPoker, typed, players)
            return
        deck.append(spelt.upper())
    if players < 1:
        assert_refused("^players must be at least 1", stringlab.playPoker, typed, players)
        return
    expected = "Not enough cards"
    if len(deck) >= 2 * players:
        hands = [deck[seat : 2 * players : players] for seat in range(players)]
        best = max(hands, key=strength)
        kind, high = strength(best)
        expected = f"Player {hands.index(best) + 1} wins with {KINDS[kind]} {DECK[high]}"
    assert stringlab.playPoker(typed, players) == expected


@fuzz(100, NUMBERS, NUMBERS)
def test_any_seat_gets_its_hand_or_the_reason_that_it_has_none(player, players):
    args = "-".join(DECK[:5]), player, players
    if player < 0:
        assert_refused("^player must be at least 0", stringlab.getHand, *args)
    elif players < 1:
        assert_refused("^players must be at least 1", stringlab.getHand, *args)
    elif player >= players:
        assert_refused("^player must be from 0", stringlab.getHand, *args)
    elif player + players >= 5:
        assert_refused("^Not enough cards", stringlab.getHand, *args)
    else:
        assert stringlab.getHand(*args) == f"{DECK[player]}-{DECK[player + players]}"


@fuzz(100, st.text(ANY_CHARACTER, max_size=5) | st.sampled_from(["", "AS", "AS-2D", "AS-2D-3C"]))
def test_only_one_card_is_a_card_and_only_two_are_a_hand(typed):
    if typed == "AS":
        assert stringlab.getRankAndSuitIndexes(typed) == (0, 3)
    elif len(words_of(typed)) != 1:
        assert_refused("^unknown card|must be 1 card", stringlab.getRankAndSuitIndexes, typed)
    if typed == "AS-2D":
        assert stringlab.evalHand(typed) == (305, "a straight to 2D")
    elif len(words_of(typed)) != 2:
        assert_refused("^unknown card|must be 2 cards", stringlab.evalHand, typed)


@fuzz(150, *[st.text("abAB1", min_size=2, max_size=3) | joined("a", "B", " ")] * 2)
def test_typed_codes_are_scored_or_the_bad_one_is_named(target, guess):
    if not re.fullmatch("[A-Za-z0-9]*", target.strip()):
        assert_refused("^target has ", stringlab.mastermindScore, target, guess)
    elif not re.fullmatch("[A-Za-z0-9]*", guess.strip()):
        assert_refused("^guess has ", stringlab.mastermindScore, target, guess)
    elif len(target.strip()) != len(guess.strip()):
        assert_refused("differ in length", stringlab.mastermindScore, target, guess)
    else:
        expected = score_by_crossing_out(target.strip().lower(), guess.strip().lower())
        assert stringlab.mastermindScore(target, guess) == expected


def number_in(field):
    """Return the whole number that this text spells in plain digits, or None."""
    if not re.fullmatch("[-+]?[0-9]{1,100}", field.strip()):
        return None
    try:
        return int(field)
    except ValueError:  # int() takes fewer characters for spaces than strip() does.
        return None


@fuzz(300, joined(*"0019,,-+ \t\n\x1c\x85\u00a0\ufeff٣²_", "1114111", "55296", "9" * 5000))
def test_typed_cipher_numbers_are_decoded_or_the_first_bad_one_is_named(typed):
    trimmed = typed.removeprefix("\ufeff").strip()
    numbers = []
    for position, field in enumerate(trimmed.split(",") if trimmed else [], start=1):
        numbers.append(number_in(field))
        if numbers[-1] is None:
            assert_refused(f"at position {position} is not a number", stringlab.funDecode3, typed)
            return
        if not 0 <= sum(numbers) <= sys.maxunicode:
            assert_refused(f"at position {position} leaves Unicode", stringlab.funDecode3, typed)
            return
    assert stringlab.funDecode3(typed) == "".join(map(chr, accumulate(numbers)))


@fuzz(100, st.text(ANY_CHARACTER), st.sampled_from("123"))
def test_any_text_comes_back_from_a_cipher(text, number):
    encoded = getattr(stringlab, f"bonusEncode{number}")(text)
    assert getattr(stringlab, f"funDecode{number}")(encoded) == text


@fuzz(200, st.sampled_from(stringlab.__all__), st.data())
def test_an_argument_of_the_wrong_type_is_named(name, data):
    function = getattr(stringlab, name)
    parameters = [parameter for parameter in function.__annotations__ if parameter != "return"]
    culprit = data.draw(st.sampled_from(parameters))
    right_type = type(GOOD_ARGUMENTS[culprit])
    values = SCALARS | NUMBERS | st.floats() | st.binary()
    wrong = data.draw(values.filter(lambda value: type(value) is not right_type))
    arguments = {parameter: GOOD_ARGUMENTS[parameter] for parameter in parameters}
    words = f"^{culprit} must be an? {right_type.__name__}, not {type(wrong).__name__}$"
    with pytest.raises(TypeError, match=words):
        function(**arguments | {culprit: wrong})


@pytest.mark.parametrize("multiple", [-1, 1, 2])
def test_a_number_too_long_to_print_is_still_named(multiple):
    number = int(HUGE, 16)
    with pytest.raises(InputError, match="number of over 30 digits"):
        stringlab.getHand("AS-2D", multiple * number, 2 * number)
