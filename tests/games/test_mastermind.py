import json
import random
import re
from collections import Counter
from functools import cache
from itertools import product

import numpy as np
import pytest

from stringlab import mastermindScore
from stringlab.games.mastermind import Board, Game, decision_tree, game_lengths, hint
from stringlab.games.mastermind.arrays import all_codes, part_sizes, scores, to_text, unpack
from stringlab.games.mastermind.search import OptimalSearch
from tests.helpers import ROOT, SOLVED


def codes_of(board):
    return ["".join(code) for code in product(board.letters, repeat=board.pegs)]


def counts(secret, guess):
    answer = mastermindScore(secret, guess)
    if answer == "You win!!!":
        return len(secret), 0
    found = (re.search(rf"(\d+) {kind}", answer) for kind in ("exact", "partial"))
    return tuple(int(match[1]) if match else 0 for match in found)


def replay(tree, secret):
    turns = 1
    while tree["guess"] != secret:
        tree, turns = tree["next"]["{},{}".format(*counts(secret, tree["guess"]))], turns + 1
    return turns


@pytest.mark.parametrize("board", [Board(1, 3), Board(2, 9), Board(4, 3), Board(7, 2)], ids=str)
@pytest.mark.varies
def test_array_forms_equal_the_solution(board):
    codes, array = codes_of(board), all_codes(board)
    assert [to_text(code) for code in array.T] == codes
    sizes = np.hstack(list(part_sizes(array, array, board.colors)))
    for guess, column in zip(codes, sizes.T, strict=True):
        expected = [counts(secret, guess) for secret in codes]
        assert [unpack(packed, board.pegs) for packed in scores(guess, array)] == expected
        assert sorted(column[column > 0]) == sorted(Counter(expected).values())


@pytest.mark.parametrize(
    ("strategy", "total", "worst"),
    [("knuth", 5801, 5), ("most-parts", 5668, 6), ("optimal", 5625, 6)],
)
def test_published_figures(run, strategy, total, worst):
    tree = json.loads(run("mastermind", "tree", "--strategy", strategy, "--format", "json").stdout)
    lengths = [replay(tree, secret) for secret in codes_of(Board())]
    assert (sum(lengths), max(lengths)) == (total, worst)
    assert game_lengths(tree) == Counter(lengths)
    assert f"Total: {total} " in run("mastermind", "tree", "--strategy", strategy).stdout


def test_search_finds_the_minimum_that_brute_force_does():
    board = Board(2, 4)

    @cache
    def least(possible):
        splits = []
        for guess in codes_of(board):
            parts = {}
            for secret in set(possible) - {guess}:
                parts.setdefault(counts(secret, guess), []).append(secret)
            if all(len(part) < len(possible) for part in parts.values()):
                splits.append(map(frozenset, parts.values()))
        return len(possible) + min(sum(map(least, parts)) for parts in splits)

    tree = OptimalSearch(board).best_tree()
    assert sum(replay(tree, secret) for secret in codes_of(board)) == least(tuple(codes_of(board)))


@pytest.mark.parametrize("strategy", ["knuth", "most-parts"])
@pytest.mark.parametrize("seed", range(8))
def test_hint_equals_a_search_with_no_shortcuts(strategy, seed):
    rng, board = random.Random(seed), Board(3, 7)
    codes = codes_of(board)
    secret, *guesses = rng.sample(codes, 2 + seed % 3)
    possible = [c for c in codes if all(counts(c, g) == counts(secret, g) for g in guesses)]

    def badness(guess):
        parts = Counter(counts(code, guess) for code in possible).values()
        return max(parts) if strategy == "knuth" else -len(parts), guess not in possible

    result = hint([(guess, *counts(secret, guess)) for guess in guesses], board, strategy)
    assert (result.guess, result.remaining) == (min(codes, key=badness), len(possible))
    assert result.possible == (result.guess in possible) == (result.reason == "")


def test_optimal_hints_follow_the_tree_and_survive_leaving_it():
    tree = decision_tree("optimal")
    assert hint([(tree["guess"], 0, 1)], strategy="optimal").guess == tree["next"]["0,1"]["guess"]
    assert hint([("ffff", 0, 0)], strategy="optimal") == hint(
        [("ffff", 0, 0)], strategy="most-parts"
    )


def test_hint_command(run):
    output = run("mastermind", "hint", "AABB", "=", "1,", "1").stdout
    assert output.startswith("Next guess: aacd\n208 codes remain.\naacd cannot be the code, but")
    result = json.loads(run("mastermind", "hint", "--format", "json").stdout)
    assert result == {"guess": "aabb", "remaining": 1296, "possible": True, "reason": ""}


@pytest.mark.parametrize(
    ("args", "words"),
    [
        ("hint aabb=0,0 cccc=0,0 aaaa=1,0 abab=0,0", "correct row 3 (aaaa=1,0 could be 0,0)\n"),
        ("hint aabb=3,1", "row 1 (aabb=3,1 could be"),
        ("hint aaaa=4,0 bbbb=4,0", "row 1 (aaaa=4,0 could be 0,0); or row 2"),
        ("hint aaaa=0,1 bbbb=0,1", "rows 1 and 2"),
        ("hint aabb=1,1 aabz=1,1", "row 2: 'aabz' is not a code"),
        ("hint aabb=3,3", "row 1: 3,3 is more matches"),
        ("hint aabb", "row 1: 'aabb' is not GUESS="),
        ("hint --pegs 10 --colors 26", "the limit is 500,000"),
        ("play --pegs 99999999999", "limit"),
        ("play --colors 0", "at least 1"),
        ("play --with missing.py", "No such file"),
        ("tree --colors 26", "the limit for a whole tree"),
        ("tree --strategy optimal --pegs 3", "4x6 board only"),
    ],
)
def test_refusal_names_its_cause(run, args, words):
    result = run("mastermind", *args.split())
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert words in result.stderr


@pytest.mark.varies
def test_a_game_with_a_typo_and_a_hint(run):
    secret = Game(seed=7).secret
    typed = f"xyz\n?\nA A B B\n{secret}\n"
    output = run("mastermind", "play", "--seed", 7, stdin=typed).stdout
    assert "cost no turn" in output
    assert "Next guess: aabb" in output
    assert f"1  aabb  {mastermindScore(secret, 'aabb')}" in output
    assert "You found it in 2 guesses" in output
    assert f"would have taken {replay(decision_tree(), secret)}:" in output


@pytest.mark.parametrize("typed", ["give up\n", "!\n", ""])
def test_giving_up_shows_the_code(run, typed):
    result = run("mastermind", "play", "--seed", 1, stdin=typed)
    assert f"The code was {Game(seed=1).secret}" in result.stdout


@pytest.mark.parametrize(
    ("source", "is_wrong"),
    [
        pytest.param(SOLVED, False, id="right"),
        pytest.param((ROOT / "examples/hw3b.py").read_text(), True, id="wrong"),
        pytest.param("import os\ndef mastermindScore(a, b): os._exit(0)", True, id="dies"),
    ],
)
def test_playing_with_a_learners_function(run, tmp_path, source, is_wrong):
    (tmp_path / "hw3b.py").write_text(source)
    secret = Game(seed=7).secret
    typed = "".join(letter * 4 + "\n" for letter in "abcdef") + secret
    output = run("mastermind", "play", "--seed", 7, "--with", "hw3b.py", stdin=typed).stdout
    assert ("Your function is wrong here" in output) == is_wrong
    assert "You found it in 7" in output
    assert secret not in output.partition("Guess 7")[0]
