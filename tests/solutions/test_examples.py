import ast
import string

import pytest

import stringlab
from stringlab.hw3b.examples import EXAMPLES, LISTING_1, LISTING_2, LISTING_3


@pytest.mark.parametrize(
    ("name", "example"), [(name, example) for name in EXAMPLES for example in EXAMPLES[name]]
)
def test_published_example(name, example):
    assert getattr(stringlab, name)(*example.args) == example.expected


def test_all_23_game_examples_are_present():
    assert (len(EXAMPLES["mastermindScore"]), len(EXAMPLES["playPoker"])) == (6, 17)


@pytest.mark.parametrize(
    ("players", "expected"),
    [
        pytest.param(1, "Player 1 wins with a straight to 2S", id="erratum"),
        (2, "Player 2 wins with a pair to AH"),
        (3, "Player 3 wins with a straight flush to TC"),
        (4, "Not enough cards"),
    ],
)
def test_deal_in_the_prose(players, expected):
    assert stringlab.playPoker("2S-AD-TC-AH-4H-9C", players) == expected


@pytest.mark.parametrize(
    ("hand", "description"),
    [
        ("8D-9D", "a straight flush to 9D"),
        ("9D-8D", "a straight flush to 9D"),
        ("8D-2D", "a flush to 8D"),
        ("8D-7S", "a straight to 8D"),
        ("8D-8H", "a pair to 8H"),
        ("8D-5H", "a high card of 8D"),
        ("8D-5D", "a flush to 8D"),
        ("6H-9H", "a flush to 9H"),
        ("2D-7C", "a high card of 7C"),
        ("7H-5S", "a high card of 7H"),
    ],
)
def test_hand_in_the_prose(hand, description):
    assert stringlab.evalHand(hand)[1] == description


def test_hinted_helpers():
    assert stringlab.getHand("AS-2H-3C-4D", 0, 2) == "AS-3C"
    assert stringlab.getRankAndSuitIndexes("AD") == (0, 1)
    assert stringlab.getRankAndSuitIndexes("2C") == (1, 0)
    assert stringlab.evalHand("2D-7D") == (425, "a flush to 7D")


@pytest.mark.parametrize(("number", "listing"), [(1, LISTING_1), (2, LISTING_2), (3, LISTING_3)])
def test_listing_decodes_to_an_encoder_that_agrees_with_ours(number, listing):
    encode = getattr(stringlab, f"bonusEncode{number}")
    source = getattr(stringlab, f"funDecode{number}")(listing)
    assert encode(source) == listing
    namespace = {"string": string}
    exec(compile(ast.parse(source), "listing", "exec"), namespace)
    original = namespace[f"bonusEncode{number}"]
    assert original(source) == listing
    every_ascii = "".join(map(chr, range(128))) * 3
    for length in range(len(every_ascii)):
        assert encode(every_ascii[:length]) == original(every_ascii[:length])
