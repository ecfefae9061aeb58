"""funDecode1 to 3. Their inputs are messages put through the true encoders."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from random import Random
from string import ascii_letters, ascii_lowercase, digits, punctuation

from ..assignment import Args, Mistake, Problem, Trait, cuts
from ..solutions import ciphers
from .answers import ciphers as answers
from .examples import example_inputs
from .listings import LISTING_1, LISTING_2, LISTING_3

_STATEMENT = """\
Undo the encoder `{encoder}`.

For every message `s`, `{decoder}({encoder}(s))` must be `s`. You may
assume that a message holds only printable ASCII and newlines. It can be
empty, or over a thousand characters long.

The puzzle is that you are not given the encoder's code, only what the
encoder makes of its own code. Decoded, its first line is
`def {encoder}(msg):`. Work out enough of the rest to read it.

```text
{listing}
```"""
_ROOM = """\
def {encoder}(msg):
    # Not graded: room for the encoder, once you can read it.
    return 42"""
Cipher = Callable[[str], str]
_WHEEL = ascii_letters + digits
_ALPHABET = _WHEEL + " \n" + punctuation
# The ends of each run of letters or digits, their neighbours in ASCII, and the separators.
_EDGES = "azAZ09 \n`{@[/:,-"


def _messages(rng: Random) -> list[str]:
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


def _generate(encode: Cipher, listing: str, rng: Random) -> Iterator[Args]:
    return ((text,) for text in [*map(encode, _messages(rng)), listing])


def _smaller(encode: Cipher, decode: Cipher, text: str) -> Iterator[Args]:
    message = decode(text)
    for start, end in cuts(len(message)):
        yield (encode(message[:start] + message[end:]),)
    for start, end in cuts(len(message)):
        if (stretch := message[start:end]).strip("a"):
            yield (encode(message[:start] + "a" * len(stretch) + message[end:]),)


_MESSAGE_TRAITS = [
    Trait(lambda message: message == "", "the message is empty"),
    Trait(lambda message: len(message) == 1, "the message is one character long"),
    Trait(lambda message: len(message) > 1, "the message has two or more characters"),
    Trait(lambda message: len(message) >= 15, "the message has 15 or more characters"),
    Trait(lambda message: len(message) > 62, "the message has over 62 characters"),
    Trait(lambda m: m != m.strip(), "the message starts or ends with a space or a newline"),
    Trait(lambda message: "\n" in message, "the message has a newline"),
    Trait(lambda message: " " in message, "the message has a space"),
    Trait(lambda message: "z" in message, "the message has a z"),
    Trait(lambda message: any(map(str.islower, message)), "the message has a lowercase letter"),
    Trait(lambda message: any(map(str.isupper, message)), "the message has a capital"),
    Trait(lambda message: any(map(str.isdigit, message)), "the message has a digit"),
    Trait(lambda m: m.strip(_WHEEL) != "", "the message has more than letters and digits"),
]


def _decoder(model: Cipher, encode: Cipher, listing: str, mistakes: list[Mistake]) -> Problem:
    name = model.__name__
    decode: Cipher = getattr(ciphers, name)  # The library's is much quicker than the model.

    def on_message(test: Callable[[str], object]) -> Callable[[str], object]:
        return lambda text: test(decode(text))

    shared_mistakes = [
        Mistake(str, "The input comes back unchanged."),
        Mistake(encode, "This encodes the text again. A decoder goes the other way."),
        Mistake(
            lambda t: decode(t).strip(), "Spaces and newlines at the ends of the message are lost."
        ),
        Mistake(lambda t: decode(t).strip("\n"), "Newlines at the ends of the message are lost."),
        Mistake(
            lambda t: decode(t).removesuffix("\n"), "A newline at the end of the message is lost."
        ),
        Mistake(lambda t: decode(t)[:-1], "The last character of the message is lost."),
    ]
    return Problem(
        model,
        points=0.5,
        bonus=True,
        statement=_STATEMENT.format(encoder=encode.__name__, decoder=name, listing=listing),
        starter=_ROOM.format(encoder=encode.__name__),
        aliases=[name.replace("fun", "bonus")],
        examples=example_inputs(name),
        cases=partial(_generate, encode, listing),
        size=lambda text: (len(decode(text)), len(text)),
        valid=lambda text: set(decode(text)) <= set(_ALPHABET) and encode(decode(text)) == text,
        smaller=partial(_smaller, encode, decode),
        mistakes=mistakes + shared_mistakes,
        traits=[Trait(on_message(test), words) for test, words in _MESSAGE_TRAITS],
    )


def _decoding_a_as(wrong: str) -> Cipher:
    return lambda text: ciphers.funDecode1(text).replace("z", wrong)


def _counting_only_the_wheel(text: str) -> str:
    moved = iter(ciphers.funDecode2("".join(c for c in text if c in _WHEEL)))
    return "".join(next(moved) if c in _WHEEL else c for c in text)


DECODER_1 = _decoder(
    answers.funDecode1,
    ciphers.bonusEncode1,
    LISTING_1,
    [
        Mistake(
            _decoding_a_as("`"), "Going back from 'a' leaves the alphabet. It should wrap round."
        ),
        Mistake(_decoding_a_as("Z"), "Going back from 'a' wraps into the capitals."),
        Mistake(
            lambda text: ciphers.funDecode1(ciphers.funDecode1(text).swapcase()).swapcase(),
            "Capitals are moved too. The encoder leaves them alone.",
        ),
        Mistake(
            lambda text: "".join(c for c in ciphers.funDecode1(text) if c in ascii_lowercase),
            "All but the lowercase letters are dropped.",
        ),
    ],
)
DECODER_2 = _decoder(
    answers.funDecode2,
    ciphers.bonusEncode2,
    LISTING_2,
    [
        Mistake(
            _counting_only_the_wheel,
            "Only letters and digits are counted as positions. Every character counts.",
        ),
        Mistake(
            lambda text: "\n".join(map(ciphers.funDecode2, text.split("\n"))),
            "Positions start again on each line. They run on through the whole message.",
        ),
        Mistake(
            lambda text: ciphers.funDecode2(" " + text)[1:],
            "Positions are counted from 1. The first character is at 0.",
        ),
    ],
)
DECODER_3 = _decoder(
    answers.funDecode3,
    ciphers.bonusEncode3,
    LISTING_3,
    [
        Mistake(
            lambda text: ciphers.funDecode3(text.partition(",\n")[0]),
            "Only the first line of numbers is read.",
        )
    ],
)
