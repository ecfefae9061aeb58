"""The examples that the handout publishes."""

from typing import Any, NamedTuple

# The handout's three encoders, each as it encodes itself.

LISTING_1 = """\
efg cpovtEodpef1(nth):
    sftvmu = ""
    gps d jo nth:
        jg (d.jtmpxfs()):
            d = dis(pse('b') + (pse(d) - pse('b') + 1)%26)
        sftvmu += d
    sfuvso sftvmu"""

LISTING_2 = """\
ddd 7jhnkvd1c00N(5aX):
    0MZ0QX = ""
    I = HHEuyq.izinm_nftscoo + kkh7b3.Y2Z0a8
    PXZ O MQ SAMEB(GyG(DIv)):
        e = kpc[c]
        1X (R VZ Z): I = R[(O.CEIx(u) - v) % tlt(t)]
        j5ij9g += U
    3P33ZU WIVWMT"""

LISTING_3 = """\
100,1,1,-70,66,13,-1,7,-2,-46,41,-11,12,-11,
1,-50,-11,69,6,-12,-62,17,-48,22,0,0,0,82,-13,
14,2,-9,8,-84,29,-29,2,0,-24,22,0,0,0,80,
2,-13,17,-86,29,-29,16,-38,22,0,0,0,70,9,3,
-82,73,-73,73,5,-78,82,-17,13,-7,-2,-61,68,-7,9,
-70,69,6,-12,-62,0,17,-48,22,0,0,0,0,0,0,
0,67,18,-3,0,-82,29,-29,79,3,-14,-60,69,6,-12,
-12,14,-12,-52,-31,22,0,0,0,0,0,0,0,73,-3,
-70,8,74,-13,14,2,-9,8,-84,1,28,-29,2,0,7,
17,-26,82,-13,14,2,-9,8,-84,11,18,-29,2,10,-10,
-24,22,0,0,0,0,0,0,0,73,-3,-70,8,0,65,
-62,6,-8,-9,5,-5,17,4,-21,29,0,-29,16,-7,17,
-26,82,-13,14,2,-9,8,-84,11,18,-29,2,58,18,-76,
-24,22,0,0,0,0,0,0,0,82,-13,14,2,-9,8,
-84,11,18,-29,83,1,-2,-74,59,18,-3,0,-82,13,-13,
80,2,-13,17,-77,-31,22,0,0,0,0,0,0,0,80,
2,-13,17,-86,29,-29,67,18,-3,0,-104,22,0,0,0,
82,-13,15,1,-3,-4,-78,82,-13,14,2,-9,8"""


class HandoutExample(NamedTuple):
    """The arguments of a call, and the answer that the handout gives for it."""

    args: tuple[Any, ...]
    expected: str


EXAMPLES = {
    "mastermindScore": (
        HandoutExample(("ccba", "ddbc"), "1 exact match, 1 partial match"),
        HandoutExample(("abcd", "aabd"), "2 exact matches, 1 partial match"),
        HandoutExample(("efgh", "abef"), "2 partial matches"),
        HandoutExample(("efgh", "efef"), "2 exact matches"),
        HandoutExample(("ijkl", "mnop"), "No matches"),
        HandoutExample(("wxyz", "wxyz"), "You win!!!"),
    ),
    "playPoker": (
        HandoutExample(("QD-3S", 1), "Player 1 wins with a high card of QD"),
        HandoutExample(("QD-QC", 1), "Player 1 wins with a pair to QD"),
        HandoutExample(("QD-JS", 1), "Player 1 wins with a straight to QD"),
        HandoutExample(("TD-QD", 1), "Player 1 wins with a flush to QD"),
        HandoutExample(("QD-JD", 1), "Player 1 wins with a straight flush to QD"),
        HandoutExample(("QD-JD", 2), "Not enough cards"),
        HandoutExample(("AS-2H-3C-4D", 2), "Player 2 wins with a high card of 4D"),
        HandoutExample(("5S-2H-3C-4D", 2), "Player 1 wins with a high card of 5S"),
        HandoutExample(("AS-2H-3C-2D", 2), "Player 2 wins with a pair to 2H"),
        HandoutExample(("3S-2H-3C-2D", 2), "Player 1 wins with a pair to 3S"),
        HandoutExample(("AS-2H-2C-2D", 2), "Player 1 wins with a straight to 2C"),
        HandoutExample(("AS-2H-2C-3D", 2), "Player 2 wins with a straight to 3D"),
        HandoutExample(("AS-2H-4S-3D", 2), "Player 1 wins with a flush to 4S"),
        HandoutExample(("AS-2H-4S-3H", 2), "Player 2 wins with a straight flush to 3H"),
        HandoutExample(("2S-2H-3S-3H", 2), "Player 1 wins with a straight flush to 3S"),
        HandoutExample(("AS-2D-3C-4C-5H-6D-7S-8D", 2), "Player 2 wins with a high card of 4C"),
        HandoutExample(("AS-2D-3S-4C-5H-6D-7S-8D", 4), "Player 3 wins with a flush to 7S"),
    ),
    "topLevelFunctionNames": (
        HandoutExample(
            ("def f(x): return x+42\ndef g(x): return x+f(x)\ndef f(x): return x-42\n",), "f.g"
        ),
        HandoutExample(('def f(): return """\ndef g(): pass"""\n',), "f"),
    ),
    # Only the first line of each listing: the rest is the puzzle.
    "funDecode1": (HandoutExample((LISTING_1.partition("\n")[0],), "def bonusEncode1(msg):"),),
    "funDecode2": (HandoutExample((LISTING_2.partition("\n")[0],), "def bonusEncode2(msg):"),),
    # Cipher 3 has a number for each of the line's 22 characters.
    "funDecode3": (
        HandoutExample((",".join(LISTING_3.split(",")[:22]),), "def bonusEncode3(msg):"),
    ),
}


def example_inputs(function: str) -> list[tuple[Any, ...]]:
    """Return the arguments of each of the handout's examples for a function."""
    return [example.args for example in EXAMPLES[function]]
