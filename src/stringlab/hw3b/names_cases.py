"""Programs that a scanner for function names is likely to misread."""

from collections.abc import Iterator
from itertools import product
from random import Random
from string import ascii_letters, digits, punctuation

_QUOTES = "'", '"', "'''", '"""'
_TRIPLE_QUOTES = _QUOTES[2:]
_REAL = "def f(): pass"
_HIDDEN = "def s(): pass"
"""This is put only where it defines no top-level function, so s is in no answer."""
# After a tricky line, these show whether a scanner believes that a string is open or closed.
_PROBES = [f"{quote}\n{_HIDDEN}\n{quote}\n{_REAL}" for quote in _TRIPLE_QUOTES]
_NAMES = ["f", "g", "fg", "gf", "F", "f1", "_", "a_b", "undef", "define", "def_", "d", "ed", "x2y"]
# None of these defines a top-level function, unless it is called g.
_STATEMENTS = [
    "",
    " ",
    "x = 1",
    "default = 1",
    "def_(1)",
    "define()",
    "undef (1)",
    "de (1)",
    "import re",
    "print(x.y)",
    "x = (1,\n2)",
    "x = 1 + \\\n2",
    "r'''\n'''#",
    'b\'x\'#"""#(\\',
    "x = f'{x}'",
    "x = r'\\''",
    "x = r'\\\\'",
    'x = r"""\\"""\ndef s(): pass\n"""',
    "x = b'\"'",
    "x = '\\n'",
    "x = '\\ndef s(): pass'",
    "if x:\n    y = 1",
    "class C:\n    def s(self): pass",
    "class C(object): pass",
    "# def s(): pass",
    "#def s(): pass",
    "x = 1  # def s(): pass",
    "#",
    "# \\",
    "# def \\\n",
    "adef",
    "undef\nx",
    "undef and x",
    "'''\ndef\n'''",
    "'''\\\n def s(): pass'''",
    "+\\\n''''''",
    "x = \\\n'''\ndef s(): pass'''",
    "'\\''''",
    '""""\\"""\ndef s(): pass\n"""',
    "''''\\\\'''",
    # Only f-strings that read as plain strings do, as all did before Python 3.12.
    "f''",
    "f'#\\''",
    "f'{{'",
    "f'}}{x}{{\"'",
    "f'{x:#x}'",
    "f'{x:\">{y}}'",
    "f'{x:(>9}'",
    "f'{x[1:]!r}{x(\"#}\")}'",
    "f'{ {1: \"{\"} }'",
    "f'{f\"{x}#\"}'",
    "rf'\\{x}\\\\'",
    "Fr'{\"{\"}'",
    "1 if'{'else 2",
    "x or'{'",
    "r'{'",
    "'{'\ndef g(): return r",
    "a + '{'",
    'b"{"',
    'f"""{x}"\ndef s(): pass\n{y}"""',
]
_DEFINITIONS = [
    "def NAME(): pass",
    "def NAME(x):\n    return x",
    "def NAME(x, y=(1, 2)): return g(x)",
    "def NAME(x,\n      y):\n\n    return x",
    "def NAME(\nx\n): pass",
    "def NAME(x: int) -> int: return x",
    "def NAME(x='#'): pass",
    "def NAME(x='def s('): pass",
    "def NAME(): pass  # def s(): pass",
    "def NAME():\n    def s(): pass",
    "def NAME():\n def s(): pass",
    "@g\ndef NAME(): pass",
    *(f"def NAME(): pass  # {quote}" for quote in _QUOTES),
    *(f"def NAME(): {quote}a{quote}" for quote in _QUOTES),
    *(f"def NAME(): return {quote}\n{_HIDDEN}{quote}" for quote in _TRIPLE_QUOTES),
    *(f"def NAME(x={quote}\n{_HIDDEN}\n{quote}): pass" for quote in _TRIPLE_QUOTES),
    *(f"def NAME():\n    {quote}\n    a\n    {quote}" for quote in _TRIPLE_QUOTES),
]


def programs(rng: Random) -> Iterator[str]:
    """Yield the code of each case."""
    definitions = [form.replace("NAME", "g") for form in _DEFINITIONS]
    short_strings = _strings(piece_count=0) + _strings(piece_count=1)
    comments = _comments()
    for line in _STATEMENTS + definitions + short_strings + comments:
        yield line
        yield f"{_REAL}\n{line}" + rng.choice(["", "\n"])
        yield f"{line}\n{_REAL}\n"
        yield f"{line}\n{rng.choice(_PROBES)}\n"
    for literal in _strings(piece_count=2):
        yield f"{literal}\n{_REAL}\n"
    for literal in short_strings:
        yield from _beside_other_quotes(literal, rng)
    for names in _name_sequences():
        yield "".join(f"def {name}(): pass\n" for name in names)
    for mark in punctuation:  # A learner may use any of these as a marker of their own.
        if mark not in "'\\":
            yield f"'{mark}' # {mark}\n{_REAL}\n"
    for length in [2, 3, 4, 6] * 15 + [12, 20, 40]:
        statements = [_random_statement(rng, short_strings, comments) for _ in range(length)]
        yield "\n".join(statements) + "\n"


def _pieces(quote: str) -> list[str]:
    """Return what may stand between these quotes, in any order, and leave the string valid."""
    own = quote[0]
    other = "'" if own == '"' else '"'
    pieces = ["a", "#", other, other * 3, "\\" + own, "\\\\", "\\\n" + _HIDDEN]
    if len(quote) == 1:
        return [*pieces, _HIDDEN]
    return [*pieces, "\n", "\n" + _HIDDEN, own + "a", own * 2 + "a", "\\" + quote + "a"]


def _strings(piece_count: int) -> list[str]:
    """Return every string literal of this many pieces, in each kind of quote."""
    literals = []
    for quote in _QUOTES:
        for pieces in product(_pieces(quote), repeat=piece_count):
            literals.append(quote + "".join(pieces) + quote)
    return literals


def _comments() -> list[str]:
    """Return every comment of one or two quotes, hashes or spaces."""
    comments = []
    for length in 1, 2:
        for marks in product([*_QUOTES, "#", " "], repeat=length):
            comments.append("#" + "".join(marks))
    return comments


def _beside_other_quotes(literal: str, rng: Random) -> Iterator[str]:
    """Yield programs in which a string shares its line with a comment or a longer string."""
    for quote in _QUOTES:
        yield f"{literal}#{quote}\n{_REAL}\n"
    for quote in _TRIPLE_QUOTES:
        # An empty string would run into the next quote, and make a triple one.
        joint = "+" if literal in ("''", '""') else rng.choice(["", "+"])
        yield f"{literal}{joint}{quote}\n{_HIDDEN}\n{quote}\n{_REAL}\n"
        yield f"{quote}\n{quote}{literal}\n{_REAL}\n"


def _name_sequences() -> Iterator[tuple[str, ...]]:
    """Yield names to define one after another: alike, repeated, and out of sorted order."""
    for name in *_NAMES, ascii_letters + digits:
        yield (name,)
    yield from product(_NAMES[:7], repeat=2)
    yield from product(["f", "g", "fg"], repeat=3)
    yield from product("fg", repeat=4)
    yield tuple(ascii_letters) + ("a", "Z")
    yield tuple(f"f{number}" for number in range(12, 0, -1))


def _random_statement(rng: Random, literals: list[str], comments: list[str]) -> str:
    """Return a def, one of the tricky statements, or a sum of strings with or without a comment."""
    roll = rng.random()
    if roll < 0.45:
        return rng.choice(_DEFINITIONS).replace("NAME", rng.choice(_NAMES))
    if roll < 0.6:
        return rng.choice(_STATEMENTS)
    quote = rng.choice(_QUOTES)
    long_literal = quote + "".join(rng.choices(_pieces(quote), k=4)) + quote
    statement = f"x = {rng.choice(literals)} + {long_literal}"
    if roll < 0.75:
        statement += rng.choice(comments)
    return statement
