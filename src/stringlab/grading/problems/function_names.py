"""Grading topLevelFunctionNames."""

import ast
import random
import re
import warnings
from collections.abc import Callable, Iterator
from itertools import product
from string import ascii_letters, digits, punctuation

from ...solutions.function_names import findDefinedNames, topLevelFunctionNames
from .problem import Args, Problem, cuts

_QUOTES = "'", '"', "'''", '"""'
_REAL, _HIDDEN = "def f(): pass", "def s(): pass"
# After a tricky line, these show whether a scanner believes that a string is open or closed.
_PROBES = [_REAL, *(f"{quote}\n{_HIDDEN}\n{quote}\n{_REAL}" for quote in _QUOTES[2:])]
_NAMES = ["f", "g", "fg", "gf", "F", "f1", "_", "a_b", "undef", "define", "def_", "d", "ed", "x2y"]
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
    *(f"def NAME(): return {quote}\n{_HIDDEN}{quote}" for quote in _QUOTES[2:]),
    *(f"def NAME(x={quote}\n{_HIDDEN}\n{quote}): pass" for quote in _QUOTES[2:]),
    *(f"def NAME():\n    {quote}\n    a\n    {quote}" for quote in _QUOTES[2:]),
]


def _pieces(quote: str) -> list[str]:
    """What may stand between these quotes, in any order, and leave the string valid."""
    own = quote[0]
    other = "'" if own == '"' else '"'
    pieces = ["a", "#", other, other * 3, "\\" + own, "\\\\", "\\\n" + _HIDDEN]
    if len(quote) == 1:
        return [*pieces, _HIDDEN]
    return [*pieces, "\n", "\n" + _HIDDEN, own + "a", own * 2 + "a", "\\" + quote + "a"]


def _literals(most_pieces: int) -> list[str]:
    return [
        quote + "".join(pieces) + quote
        for count in range(most_pieces + 1)
        for quote in _QUOTES
        for pieces in product(_pieces(quote), repeat=count)
    ]


def _generate() -> Iterator[Args]:
    return ((code,) for code in _programs(random.Random(112)))


def _programs(rng: random.Random) -> Iterator[str]:
    definitions = [form.replace("NAME", "g") for form in _DEFINITIONS]
    short = _literals(1)
    comments = [
        "#" + "".join(marks) for n in (1, 2) for marks in product([*_QUOTES, "#", " "], repeat=n)
    ]
    for line in _STATEMENTS + definitions + short + comments:
        yield from (line, f"{_REAL}\n{line}" + rng.choice(["", "\n"]))
        yield from (f"{line}\n{probe}\n" for probe in (_REAL, rng.choice(_PROBES[1:])))
    for literal in _literals(2)[len(short) :]:
        yield f"{literal}\n{_REAL}\n"
    for literal in short:
        for quote in _QUOTES:
            yield f"{literal}#{quote}\n{_REAL}\n"
        for quote in _QUOTES[2:]:
            joint = "+" if len(literal) == 2 else rng.choice(["", "+"])
            yield f"{literal}{joint}{quote}\n{_HIDDEN}\n{quote}\n{_REAL}\n"
            yield f"{quote}\n{quote}{literal}\n{_REAL}\n"
    for names in _name_sequences():
        yield "".join(f"def {name}(): pass\n" for name in names)
    for mark in punctuation.translate(str.maketrans("", "", "'\\")):
        yield f"'{mark}' # {mark}\n{_REAL}\n"
    for length in [2, 3, 4, 6] * 15 + [12, 20, 40]:
        yield "\n".join(_random_statement(rng, short, comments) for _ in range(length)) + "\n"


def _name_sequences() -> Iterator[tuple[str, ...]]:
    yield from ((name,) for name in [*_NAMES, ascii_letters + digits])
    yield from product(_NAMES[:7], repeat=2)
    yield from product(["f", "g", "fg"], repeat=3)
    yield from product("fg", repeat=4)
    yield tuple(ascii_letters) + ("a", "Z")
    yield tuple(f"f{number}" for number in range(12, 0, -1))


def _random_statement(rng: random.Random, literals: list[str], comments: list[str]) -> str:
    kind = rng.random()
    if kind < 0.45:
        return rng.choice(_DEFINITIONS).replace("NAME", rng.choice(_NAMES))
    if kind < 0.6:
        return rng.choice(_STATEMENTS)
    quote = rng.choice(_QUOTES)
    literal = quote + "".join(rng.choices(_pieces(quote), k=4)) + quote
    return f"x = {rng.choice(literals)} + {literal}" + (rng.choice(comments) if kind < 0.75 else "")


def is_within_handout(code: str) -> bool:
    """Whether this is valid code of the plain kind that a learner may assume."""
    if not (code.isascii() and code.replace("\n", "").isprintable()):
        return False
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            tree = ast.parse(code)
            compile(tree, "", "exec", dont_inherit=True)
    except SyntaxError:
        return False
    lines = code.split("\n")
    strings = [node for node in ast.walk(tree) if isinstance(node, ast.Constant)]
    for number, line in enumerate(lines, start=1):
        # A lone backslash can put a nested def at the margin, and Pythons disagree about it.
        if line.strip() == "\\" and not any(
            s.lineno < number < (s.end_lineno or 0) for s in strings
        ):
            return False
    for node in tree.body:
        if isinstance(node, ast.FunctionDef):
            if not lines[node.lineno - 1].startswith(f"def {node.name}("):
                return False
        elif not isinstance(node, ast.ClassDef) and any(
            isinstance(part, ast.FunctionDef) for part in ast.walk(node)
        ):
            return False  # Whether a def under an `if` is top-level is open to argument.
    return True


def _smaller(code: str) -> Iterator[Args]:
    return ((candidate,) for candidate in _simplifications(code) if is_within_handout(candidate))


def _simplifications(code: str) -> Iterator[str]:
    lines = code.splitlines(keepends=True)
    if len(lines) > 12:
        yield from ("".join(lines[:start] + lines[end:]) for start, end in cuts(len(lines)))
    for width in range(min(len(lines), 5), 0, -1):
        for start in range(len(lines) - width + 1):
            yield "".join(lines[:start] + lines[start + width :])
    if not code.endswith("\n"):
        yield code + "\n"
    for match in re.finditer(r"(?m)^(def \w+)\(.*\): .*", code):
        if match[0] != (plain := f"{match[1]}(): pass"):
            yield code[: match.start()] + plain + code[match.end() :]
    if "{" in code:
        return  # Taking marks out of an f-string could leave one that needs Python 3.12.
    # Within a line, whole strings and single marks go, so that the rest still reads as code.
    for pattern in r"x = ", r"#.*", r"\\.", "'{6}|\"{6}", "'''|\"\"\"", "''|\"\"", r"['\"#+]|\ba\b":
        for match in re.finditer(pattern, code):
            yield code[: match.start()] + code[match.end() :]


def _skipping_names_inside_earlier_ones(code: str) -> str:
    answer = ""
    for name in findDefinedNames(code):
        if name not in answer:
            answer += "." + name
    return answer[1:]


def _unique_matches(pattern: str) -> Callable[[str], str]:
    return lambda code: ".".join(dict.fromkeys(re.findall(pattern, code, re.MULTILINE)))


_MISTAKES: dict[str, Callable[[str], str]] = {
    "A function that is defined twice is listed twice. Each name appears once.": (
        lambda code: ".".join(findDefinedNames(code))
    ),
    "A name is skipped when it is part of an earlier name, as f is part of fg.": (
        _skipping_names_inside_earlier_ones
    ),
    "A redefined function is listed where it is last defined, not where it is first.": (
        lambda code: ".".join(list(dict.fromkeys(list(findDefinedNames(code))[::-1]))[::-1])
    ),
    "The names are sorted. They should keep the order of the code.": (
        lambda code: ".".join(sorted(set(findDefinedNames(code))))
    ),
    "The last name is followed by a dot. Dots go only between names.": (
        lambda code: "".join(name + "." for name in dict.fromkeys(findDefinedNames(code)))
    ),
    "Every line that starts with def counts, even inside a string of several lines.": (
        _unique_matches(r"^def (\w+)\(")
    ),
}


def _has(pattern: str) -> Callable[[str], bool]:
    return lambda code: re.search(pattern, code, re.MULTILINE) is not None


def _has_overlapping_names(code: str) -> bool:
    names = set(findDefinedNames(code))
    return any(a != b and a in b for a in names for b in names)


def _redefines(code: str) -> bool:
    names = list(findDefinedNames(code))
    return len(set(names)) < len(names)


# A feature of the code, its test, and the rule that it brings into play; rarest first.
_FEATURES: list[tuple[str, Callable[[str], bool], str]] = [
    (
        "a line ends in a backslash",
        _has(r"\\\n"),
        "A backslash at the end of a line carries a string on to the next, but not a comment.",
    ),
    (
        "the code has a backslash",
        _has(r"\\"),
        "In a string, a backslash makes the next character ordinary, be it a quote or a backslash.",
    ),
    (
        "a line has a quote after a #",
        _has("#.*['\"]"),
        "A # inside a string starts no comment, and a quote inside a comment starts no string.",
    ),
    (
        "the code has both kinds of quote",
        lambda code: "'" in code and '"' in code,
        "A string ends only at the kind of quote that opened it.",
    ),
    (
        "the code has triple quotes",
        _has("'''|\"\"\""),
        "Triple quotes open a string that lasts until the same three quotes, on that line or a "
        "later one. A def inside it defines nothing.",
    ),
    ("the code has a quote", _has("['\"]"), "Nothing between a string's quotes counts as code."),
    ("the code has a #", _has("#"), "A comment lasts from its # to the end of that line."),
    (
        "a def's parameters run over several lines",
        _has(r"^def [^)\n]*\n"),
        "Only the name and its ( have to be on the line of the def.",
    ),
    ("a def is indented", _has("^ +def "), "Only a def at the left margin is top-level."),
    (
        "def is part of a longer word",
        _has(r"\wdef|def\w"),
        "A definition starts with the word def and a space; the name runs up to the (.",
    ),
    ("a function is redefined", _redefines, "A name appears once, where it is first defined."),
    (
        "one name is part of another",
        _has_overlapping_names,
        "Two names are the same only if they are equal from start to end.",
    ),
    (
        "there are no functions",
        lambda code: not topLevelFunctionNames(code),
        "Code without top-level functions gives ''.",
    ),
    (
        "the code does not end in a newline",
        lambda code: not code.endswith("\n"),
        "The last line counts, with or without a newline after it.",
    ),
]


def _rule(args: Args, expected: str, got: str) -> str:
    rules = (rule for _, test, rule in _FEATURES if test(*args))
    return next(rules, "Each name stands between 'def ' and '(', and dots join them in order.")


FUNCTION_NAMES = Problem(
    name="topLevelFunctionNames",
    aliases=("bonusTopLevelFunctionNames",),
    solve=topLevelFunctionNames,
    generate=_generate,
    size=lambda args: len(args[0]),
    smaller=_smaller,
    mistakes=_MISTAKES,
    traits={words: test for words, test, _ in _FEATURES},
    rule=_rule,
)
