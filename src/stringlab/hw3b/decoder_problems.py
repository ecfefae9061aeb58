"""The bonus problems funDecode1 to 3, whose inputs are messages put through the true encoders."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from random import Random
from string import ascii_letters, ascii_lowercase, digits, punctuation

from ..assignment import Args, Mistake, Problem, Trait, cuts
from ..solutions import ciphers
from . import ta_ciphers as answers
from .examples import LISTING_1, LISTING_2, LISTING_3, example_inputs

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
_ENCODER_STARTER = """\
def {encoder}(msg):
    # Not graded: room for the encoder, once you can read it.
    return 42"""
Cipher = Callable[[str], str]
_WHEEL = ascii_letters + digits
"""The characters that cipher 2 moves."""
_ALPHABET = _WHEEL + " \n" + punctuation
# The ends of each run of letters or digits, their neighbours in ASCII, and the separators.
_EDGES = "azAZ09 \n`{@[/:,-"


def _messages(rng: Random) -> list[str]:
    """Return the messages that every decoder must recover.

    Their lengths lie round the numbers that matter: 15 numbers to a line in cipher 3, 26 letters,
    and 62 characters on the wheel of cipher 2.
    """

    def random_messages(characters: str, lengths: list[int]) -> list[str]:
        return ["".join(rng.choices(characters, k=length)) for length in lengths]

    messages = ["", *_ALPHABET]
    messages += ["".join(pair) for pair in product(_EDGES, repeat=2)]
    messages += ["".join(triple) for triple in product("az \n", repeat=3)]
    messages += random_messages(_ALPHABET, [*range(3, 17), 26, 27, 45, 52, 53])
    messages += random_messages("ab9 \n", [14, 15, 16, 29, 30, 62])
    messages += [character * 63 for character in "azAZ09 \n"]
    messages += ["a\\nb", "Hello, world!\n\nBye.", "~\n~ ~", _ALPHABET * 2, _ALPHABET[::-1]]
    messages += random_messages(_WHEEL, [63, 124, 125, 260])
    messages += random_messages(_ALPHABET, [1100])
    return messages


def _cases(encode: Cipher, listing: str, rng: Random) -> Iterator[Args]:
    """Yield each message encoded, and then the handout's own encoded listing."""
    for message in _messages(rng):
        yield (encode(message),)
    yield (listing,)


def _is_valid(encode: Cipher, decode: Cipher, text: str) -> bool:
    """Return whether a text is what the encoder makes of a message that the statement allows."""
    message = decode(text)
    return set(message) <= set(_ALPHABET) and encode(message) == text


def _smaller(encode: Cipher, decode: Cipher, text: str) -> Iterator[Args]:
    """Yield the encodings of simpler messages: with a stretch cut out, or turned into a's."""
    message = decode(text)
    for start, end in cuts(len(message)):
        yield (encode(message[:start] + message[end:]),)
    for start, end in cuts(len(message)):
        stretch = message[start:end]
        plain = "a" * len(stretch)
        if stretch != plain:
            yield (encode(message[:start] + plain + message[end:]),)


_MESSAGE_TRAITS = [
    Trait(lambda message: message == "", "the message is empty"),
    Trait(lambda message: len(message) == 1, "the message is one character long"),
    Trait(lambda message: len(message) > 1, "the message has two or more characters"),
    Trait(lambda message: len(message) >= 15, "the message has 15 or more characters"),
    Trait(lambda message: len(message) > 62, "the message has over 62 characters"),
    Trait(
        lambda message: message != message.strip(),
        "the message starts or ends with a space or a newline",
    ),
    Trait(lambda message: "\n" in message, "the message has a newline"),
    Trait(lambda message: " " in message, "the message has a space"),
    Trait(lambda message: "z" in message, "the message has a z"),
    Trait(lambda message: any(map(str.islower, message)), "the message has a lowercase letter"),
    Trait(lambda message: any(map(str.isupper, message)), "the message has a capital"),
    Trait(lambda message: any(map(str.isdigit, message)), "the message has a digit"),
    Trait(
        lambda message: message.strip(_WHEEL) != "", "the message has more than letters and digits"
    ),
]


def _decoder(model: Cipher, encode: Cipher, listing: str, mistakes: list[Mistake]) -> Problem:
    """Return the problem of undoing one encoder, with its own mistakes and those common to all."""
    name = model.__name__
    decode: Cipher = getattr(ciphers, name)  # The library's is much quicker than the model.

    def on_message(test: Callable[[str], object]) -> Callable[[str], object]:
        """Turn a test of a message into a test of its encoding, which is what a case holds."""
        return lambda text: test(decode(text))

    shared_mistakes = [
        Mistake(lambda text: text, "The input comes back unchanged."),
        Mistake(encode, "This encodes the text again. A decoder goes the other way."),
        Mistake(
            lambda text: decode(text).strip(),
            "Spaces and newlines at the ends of the message are lost.",
        ),
        Mistake(
            lambda text: decode(text).strip("\n"), "Newlines at the ends of the message are lost."
        ),
        Mistake(
            lambda text: decode(text).removesuffix("\n"),
            "A newline at the end of the message is lost.",
        ),
        Mistake(lambda text: decode(text)[:-1], "The last character of the message is lost."),
    ]
    return Problem(
        model,
        points=0.5,
        bonus=True,
        statement=_STATEMENT.format(encoder=encode.__name__, decoder=name, listing=listing),
        starter=_ENCODER_STARTER.format(encoder=encode.__name__),
        aliases=[name.replace("fun", "bonus")],
        examples=example_inputs(name),
        cases=partial(_cases, encode, listing),
        size=lambda text: (len(decode(text)), len(text)),
        valid=partial(_is_valid, encode, decode),
        smaller=partial(_smaller, encode, decode),
        mistakes=mistakes + shared_mistakes,
        traits=[Trait(on_message(test), words) for test, words in _MESSAGE_TRAITS],
    )


def _decoding_a_as(wrong: str) -> Cipher:
    """Return a funDecode1 that decodes 'a' as this character, where it should be 'z'."""
    return lambda text: ciphers.funDecode1(text).replace("z", wrong)


def _counting_only_the_wheel(text: str) -> str:
    """Decode cipher 2 as if spaces and punctuation took up no position."""
    on_wheel = "".join(character for character in text if character in _WHEEL)
    decoded = iter(ciphers.funDecode2(on_wheel))
    return "".join(next(decoded) if character in _WHEEL else character for character in text)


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
