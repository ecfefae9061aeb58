"""Random inputs within the handout's domain, made without the grader's generators.

They decide whether a mutant that the grader passed really behaves as its original does.
"""

import random
import string
from collections.abc import Callable
from functools import cache

import stringlab
from stringlab.assignment import Args
from stringlab.hw3b.names_problem import is_within_handout
from stringlab.solutions.inputs import CARDS

CODE_PIECES = [
    *["'", '"', "'''", '"""'] * 3,
    *["\n"] * 6,
    *["\ndef f(): pass", "\ndef g(x): return ", "\ndef fg(a,\nb): 1", "\ndef _A1():\n  x"] * 2,
    *["#", "#", "\\", "\\", " ", "a", "r", "x=", "+", "(", ")", ".", ":", "def", "\n def h(): 1"],
    *["f'{x}'", 'f"{{#"', "f'{x[1:]:#>{y}}'", "rf'{x(\"#\")}'", "f"],
]


def _game(rng: random.Random) -> Args:
    letters = rng.sample(string.ascii_lowercase, rng.choice([1, 2, 3, 4, 6, 26]))
    length = rng.randint(1, rng.choice([4, 8, 40]))
    return tuple("".join(rng.choices(letters, k=length)) for _ in range(2))


def _deal(rng: random.Random) -> Args:
    start = rng.randrange(48)
    pool = rng.choice([CARDS, CARDS, CARDS[start : start + 16]])
    players = rng.randint(1, rng.choice([2, 2, 3, 5, 27]))
    count = max(min(2 * players + rng.choice([-1, 0, 0, 0, 0, 1, 7, 52]), len(pool)), 1)
    return "-".join(rng.sample(pool, count)), players


def _program(rng: random.Random) -> Args:
    while True:
        code = "".join(rng.choices(CODE_PIECES, k=rng.randint(1, 12)))
        code = code.removeprefix(rng.choice(["\n", ""])) + rng.choice(["", "\ndef z(): 1\n"])
        if is_within_handout(code):
            return (code,)


def _message(encode: Callable[[str], str]) -> Callable[[random.Random], Args]:
    alphabet = string.printable[:95] + "\n\n\n"
    return lambda rng: (
        encode("".join(rng.choices(alphabet, k=rng.randint(0, rng.choice([4, 150]))))),
    )


GENERATORS = {
    "mastermindScore": (_game, 30_000),
    "playPoker": (_deal, 40_000),
    "topLevelFunctionNames": (_program, 30_000),
    "funDecode1": (_message(stringlab.bonusEncode1), 5_000),
    "funDecode2": (_message(stringlab.bonusEncode2), 5_000),
    "funDecode3": (_message(stringlab.bonusEncode3), 5_000),
}


@cache
def fuzz_cases(function: str, share: float) -> tuple[list[Args], list[str]]:
    """Inputs, smallest first, and their right answers."""
    generate, count = GENERATORS[function]
    rng = random.Random(2020)
    inputs = dict.fromkeys(generate(rng) for _ in range(int(count * share)))
    cases = sorted(inputs, key=lambda args: len(args[0]))
    return cases, [getattr(stringlab, function)(*args) for args in cases]
