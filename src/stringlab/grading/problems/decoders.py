"""Grading funDecode1 to 3. Their inputs are messages put through the true encoders."""

import random
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import product
from string import ascii_letters, ascii_lowercase, digits, punctuation

from ...handout.listings import LISTING_1, LISTING_2, LISTING_3
from ...solutions import ciphers
from .problem import Args, Problem, cuts

Cipher = Callable[[str], str]
_WHEEL = ascii_letters + digits
_ALPHABET = _WHEEL + " \n" + punctuation
# The ends of each run of letters or digits, their neighbours in ASCII, and the separators.
_EDGES = "azAZ09 \n`{@[/:,-"


@cache
def _messages() -> list[str]:
    rng = random.Random(112)
    messages = ["", *_ALPHABET, *map("".join, product(_EDGES, repeat=2))]
    messages += map("".join, product("az \n", repeat=3))
    messages += (
        "".join(rng.choices(_ALPHABET, k=length)) for length in [*range(3, 17), 26, 27, 45, 52, 53]
    )
    messages += ("".join(rng.choices("ab9 \n", k=length)) for length in (14, 15, 16, 29, 30, 62))
    messages += (character * 63 for character in "azAZ09 \n")
    messages += ["a\\nb", "Hello, world!\n\nBye.", "~\n~ ~", _ALPHABET * 2, _ALPHABET[::-1]]
    messages += ("".join(rng.choices(_WHEEL, k=length)) for length in (63, 124, 125, 260))
    return [*messages, "".join(rng.choices(_ALPHABET, k=1100))]


def _generate(encode: Cipher, listing: str) -> Iterator[Args]:
    return ((text,) for text in [*map(encode, _messages()), listing])


def _smaller(encode: Cipher, decode: Cipher, text: str) -> Iterator[Args]:
    message = decode(text)
    for start, end in cuts(len(message)):
        yield (encode(message[:start] + message[end:]),)
    for start, end in cuts(len(message)):
        if (stretch := message[start:end]).strip("a"):
            yield (encode(message[:start] + "a" * len(stretch) + message[end:]),)


_MESSAGE_TRAITS: dict[str, Callable[[str], bool]] = {
    "the message is empty": lambda message: message == "",
    "the message is one character long": lambda message: len(message) == 1,
    "the message has two or more characters": lambda message: len(message) > 1,
    "the message has 15 or more characters": lambda message: len(message) >= 15,
    "the message has over 62 characters": lambda message: len(message) > 62,
    "the message starts or ends with a space or a newline": lambda m: m != m.strip(),
    "the message has a newline": lambda message: "\n" in message,
    "the message has a space": lambda message: " " in message,
    "the message has a z": lambda message: "z" in message,
    "the message has a lowercase letter": lambda message: any(map(str.islower, message)),
    "the message has a capital": lambda message: any(map(str.isupper, message)),
    "the message has a digit": lambda message: any(map(str.isdigit, message)),
    "the message has more than letters and digits": lambda m: m.strip(_WHEEL) != "",
}


def _decoder(number: int, listing: str, mistakes: dict[str, Cipher], rule: str) -> Problem:
    encode: Cipher = getattr(ciphers, f"bonusEncode{number}")
    decode: Cipher = getattr(ciphers, f"funDecode{number}")

    def on_message(test: Callable[[str], bool]) -> Callable[[str], bool]:
        return lambda text: test(decode(text))

    def rule_for(args: Args, expected: str, got: str) -> str:
        return rule if expected else "The empty message encodes to '', and must decode to ''."

    shared_mistakes: dict[str, Cipher] = {
        "The input comes back unchanged.": str,
        "This encodes the text again. A decoder goes the other way.": encode,
        "Spaces and newlines at the ends of the message are lost.": lambda t: decode(t).strip(),
        "Newlines at the ends of the message are lost.": lambda t: decode(t).strip("\n"),
        "A newline at the end of the message is lost.": lambda t: decode(t).removesuffix("\n"),
        "The last character of the message is lost.": lambda text: decode(text)[:-1],
    }
    return Problem(
        name=f"funDecode{number}",
        aliases=(f"bonusDecode{number}",),
        solve=decode,
        generate=partial(_generate, encode, listing),
        size=lambda args: (args[0].count(",") if number == 3 else 0, len(args[0])),
        smaller=partial(_smaller, encode, decode),
        mistakes=mistakes | shared_mistakes,
        traits={words: on_message(test) for words, test in _MESSAGE_TRAITS.items()},
        rule=rule_for,
    )


def _decoding_a_as(wrong: str) -> Cipher:
    return lambda text: ciphers.funDecode1(text).replace("z", wrong)


def _counting_only_the_wheel(text: str) -> str:
    moved = iter(ciphers.funDecode2("".join(c for c in text if c in _WHEEL)))
    return "".join(next(moved) if c in _WHEEL else c for c in text)


DECODER_1 = _decoder(
    1,
    LISTING_1,
    {
        "Going back from 'a' leaves the alphabet. It should wrap round.": _decoding_a_as("`"),
        "Going back from 'a' wraps into the capitals.": _decoding_a_as("Z"),
        "Capitals are moved too. The encoder leaves them alone.": lambda text: ciphers.funDecode1(
            ciphers.funDecode1(text).swapcase()
        ).swapcase(),
        "All but the lowercase letters are dropped.": lambda text: "".join(
            c for c in ciphers.funDecode1(text) if c in ascii_lowercase
        ),
    },
    "The encoder changes only lowercase letters, and wraps at the end of the alphabet. "
    "Every other character must come back as it is.",
)
DECODER_2 = _decoder(
    2,
    LISTING_2,
    {
        "Only letters and digits are counted as positions. Every character counts.": (
            _counting_only_the_wheel
        ),
        "Positions start again on each line. They run on through the whole message.": (
            lambda text: "\n".join(map(ciphers.funDecode2, text.split("\n")))
        ),
        "Positions are counted from 1. The first character is at 0.": (
            lambda text: ciphers.funDecode2(" " + text)[1:]
        ),
    },
    "The encoder moves letters and digits by their position in the whole message, wrapping as "
    "often as it needs to. Other characters stay, but still count as positions.",
)
DECODER_3 = _decoder(
    3,
    LISTING_3,
    {
        "Only the first line of numbers is read.": (
            lambda text: ciphers.funDecode3(text.partition(",\n")[0])
        ),
    },
    "Each number, whatever its sign or length, stands for one character and depends on the "
    "character before it. The newlines between numbers are only layout.",
)
