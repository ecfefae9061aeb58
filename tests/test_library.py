import subprocess
import sys
import unicodedata

import pytest

import stringlab as lab

pytestmark = pytest.mark.varies


@pytest.mark.parametrize(
    "deck",
    [
        "td-jd",
        "  10D JD\n",
        "10♦,j♢",
        "T♦\ufe0f - J♦\ufe0f",
        "\ufeffTD\r\nJD\r\n",
        "TD-JD-",
        "TD\u00a0JD",
        "TD\u2212JD",
    ],
)
def test_deck_as_people_type_it(deck):
    assert lab.playPoker(deck, 1) == "Player 1 wins with a straight flush to JD"


def test_every_unicode_dash_separates_cards():
    dashes = [c for c in map(chr, range(0x11000)) if unicodedata.category(c) == "Pd"]
    assert {lab.evalHand(f"2D{dash}7D{dash}")[0] for dash in dashes} == {425}


@pytest.mark.parametrize(
    ("function", "args", "expected"),
    [
        (lab.mastermindScore, (" CCba ", "ddBC\n"), "1 exact match, 1 partial match"),
        (lab.mastermindScore, ("1122", "1213"), "1 exact match, 2 partial matches"),
        (lab.mastermindScore, ("", ""), "You win!!!"),
        (lab.playPoker, ("", 1), "Not enough cards"),
        (lab.playPoker, ("AS", 10**30), "Not enough cards"),
        (lab.getHand, ("as 2h 10c 4d", 0, 2), "AS-TC"),
        (lab.getRankAndSuitIndexes, (" 10♠ ",), (9, 3)),
        (lab.funDecode3, ("\ufeff 104, 1 ,\r\n-72\r\n",), "hi!"),
        (lab.funDecode3, ("\n",), ""),
        (lab.topLevelFunctionNames, ("\ufeffdef f():0",), "f"),
    ],
)
def test_untidy_input(function, args, expected):
    assert function(*args) == expected


@pytest.mark.parametrize(
    ("function", "args", "message"),
    [
        (lab.mastermindScore, ("abc", "ab"), "'abc' has length 3 and guess 'ab' has length 2"),
        (lab.mastermindScore, ("abc", "a?c"), "guess has '?' at position 2"),
        (lab.playPoker, ("AS-1X", 1), "unknown card '1X' at position 2"),
        (lab.playPoker, ("Aſ-2C", 1), "unknown card 'Aſ' at position 1"),
        (lab.playPoker, ("AS-2C-as", 1), "repeated card AS at position 3"),
        (lab.playPoker, ("AS-2C", 0), "players must be at least 1, not 0"),
        (lab.getHand, ("AS-2C", 1, 1), "player must be from 0 to 0, not 1"),
        (lab.getHand, ("AS-2C", 0, 2), "Not enough cards"),
        (lab.evalHand, ("AS",), "hand must be 2 cards"),
        (lab.getRankAndSuitIndexes, ("AS-2C",), "card must be 1 card"),
        (lab.funDecode3, ("97,x",), "'x' at position 2 is not a number"),
        (lab.funDecode3, ("97,,1",), "'' at position 2 is not a number"),
        (lab.funDecode3, ("97,",), "'' at position 2 is not a number"),
        (lab.funDecode3, ("9_7",), "'9_7' at position 1 is not a number"),
        (lab.funDecode3, ("97\n1",), "at position 1 is not a number"),
        (lab.funDecode3, ("97,-98",), "'-98' at position 2 leaves Unicode"),
        (lab.funDecode3, ("1114112",), "'1114112' at position 1 leaves Unicode"),
        (lab.funDecode3, ("97,٣",), "'٣' at position 2 is not a number"),
        (lab.funDecode3, ("97," + "1".zfill(101),), "at position 2 is not a number"),
        (lab.funDecode3, ("97," + "9" * 30,), "at position 2 leaves Unicode"),
        (lab.funDecode3, ("9" * 5000,), "at position 1"),
    ],
)
def test_bad_value_names_its_culprit(function, args, message):
    with pytest.raises(ValueError) as raised:
        function(*args)
    assert message in str(raised.value)


@pytest.mark.parametrize(
    ("function", "args", "culprit"),
    [
        (lab.mastermindScore, (1234, "1234"), "target"),
        (lab.playPoker, (["AS", "2C"], 1), "deck"),
        (lab.playPoker, ("AS-2C", "1"), "players"),
        (lab.playPoker, ("AS-2C", 1.0), "players"),
        (lab.playPoker, ("AS-2C", True), "players"),
        (lab.topLevelFunctionNames, (b"def f():0",), "code"),
        (lab.bonusEncode2, (None,), "msg"),
    ],
)
def test_bad_type_names_its_argument(function, args, culprit):
    with pytest.raises(TypeError, match=f"^{culprit} must be"):
        function(*args)


def test_import_loads_only_the_standard_library():
    probe = "import sys; old = set(sys.modules); import stringlab; print(*set(sys.modules) - old)"
    loaded = subprocess.check_output([sys.executable, "-c", probe], text=True).split()
    assert {name.partition(".")[0] for name in loaded} - sys.stdlib_module_names == {"stringlab"}
