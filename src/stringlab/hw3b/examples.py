"""The examples that the handout publishes."""

from typing import Any, NamedTuple

from .listings import LISTING_1, LISTING_2, LISTING_3


class Example(NamedTuple):
    """The arguments of a call, and the answer that the handout gives for it."""

    args: tuple[Any, ...]
    expected: str


EXAMPLES = {
    "mastermindScore": (
        Example(("ccba", "ddbc"), "1 exact match, 1 partial match"),
        Example(("abcd", "aabd"), "2 exact matches, 1 partial match"),
        Example(("efgh", "abef"), "2 partial matches"),
        Example(("efgh", "efef"), "2 exact matches"),
        Example(("ijkl", "mnop"), "No matches"),
        Example(("wxyz", "wxyz"), "You win!!!"),
    ),
    "playPoker": (
        Example(("QD-3S", 1), "Player 1 wins with a high card of QD"),
        Example(("QD-QC", 1), "Player 1 wins with a pair to QD"),
        Example(("QD-JS", 1), "Player 1 wins with a straight to QD"),
        Example(("TD-QD", 1), "Player 1 wins with a flush to QD"),
        Example(("QD-JD", 1), "Player 1 wins with a straight flush to QD"),
        Example(("QD-JD", 2), "Not enough cards"),
        Example(("AS-2H-3C-4D", 2), "Player 2 wins with a high card of 4D"),
        Example(("5S-2H-3C-4D", 2), "Player 1 wins with a high card of 5S"),
        Example(("AS-2H-3C-2D", 2), "Player 2 wins with a pair to 2H"),
        Example(("3S-2H-3C-2D", 2), "Player 1 wins with a pair to 3S"),
        Example(("AS-2H-2C-2D", 2), "Player 1 wins with a straight to 2C"),
        Example(("AS-2H-2C-3D", 2), "Player 2 wins with a straight to 3D"),
        Example(("AS-2H-4S-3D", 2), "Player 1 wins with a flush to 4S"),
        Example(("AS-2H-4S-3H", 2), "Player 2 wins with a straight flush to 3H"),
        Example(("2S-2H-3S-3H", 2), "Player 1 wins with a straight flush to 3S"),
        Example(("AS-2D-3C-4C-5H-6D-7S-8D", 2), "Player 2 wins with a high card of 4C"),
        Example(("AS-2D-3S-4C-5H-6D-7S-8D", 4), "Player 3 wins with a flush to 7S"),
    ),
    "topLevelFunctionNames": (
        Example(
            ("def f(x): return x+42\ndef g(x): return x+f(x)\ndef f(x): return x-42\n",), "f.g"
        ),
        Example(('def f(): return """\ndef g(): pass"""\n',), "f"),
    ),
    # Only the first line of each listing: the rest is the puzzle.
    "funDecode1": (Example((LISTING_1.partition("\n")[0],), "def bonusEncode1(msg):"),),
    "funDecode2": (Example((LISTING_2.partition("\n")[0],), "def bonusEncode2(msg):"),),
    # Cipher 3 has a number for each of the line's 22 characters.
    "funDecode3": (Example((",".join(LISTING_3.split(",")[:22]),), "def bonusEncode3(msg):"),),
}


def example_inputs(function: str) -> list[tuple[Any, ...]]:
    """Return the arguments of each of the handout's examples for a function."""
    return [example.args for example in EXAMPLES[function]]
