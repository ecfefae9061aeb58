"""Seeded random input for the fuzz tests.

FUZZ_SCALE=100 runs a hundred times as many examples, and FUZZ_SEED draws other ones.
"""

import os
import time
from contextlib import contextmanager

from hypothesis import HealthCheck, given, seed, settings
from hypothesis import strategies as st

from tests.helpers import ROOT

MOST_SECONDS = 3
HUGE = "0x" + "f" * 4000  # Python reads it, but refuses to print it.


def fuzz(count, *strategies):
    """Run the decorated test on this many examples."""
    count *= int(os.environ.get("FUZZ_SCALE", 1))
    options = settings(max_examples=count, suppress_health_check=list(HealthCheck))
    return lambda test: seed(os.environ.get("FUZZ_SEED", 0))(options(given(*strategies)(test)))


@contextmanager
def quickly():
    """Fail if the block takes runaway time, by the CPU's clock, which ignores a busy machine."""
    start = time.process_time()
    try:
        yield
    finally:
        assert time.process_time() - start < MOST_SECONDS


def joined(*pieces):
    """Draw text that is made of these pieces and a few stray characters."""
    return st.lists(st.sampled_from(pieces) | st.text(ANY_CHARACTER, max_size=2)).map("".join)


@st.composite
def mangled(draw, originals, pieces):
    """Draw one of the originals, with stretches cut out, copied from elsewhere or replaced."""
    rng, data = draw(st.randoms(use_true_random=True)), draw(st.sampled_from(originals))
    for piece in draw(st.lists(pieces, min_size=1, max_size=3)):
        start, other = rng.randint(0, len(data)), rng.randint(0, len(data))
        new = rng.choice([piece, piece, data[:0], data[other : other + rng.randrange(80)]])
        data = data[:start] + new + data[start + rng.choice([0, 0, 1, 2, 40]) :]
    return data


@st.composite
def with_lines_inserted(draw, originals, lines):
    """Draw one of the originals with lines added. Unlike a mangled one, it is often Python."""
    rng, old = draw(st.randoms(use_true_random=True)), draw(st.sampled_from(originals)).split("\n")
    for line in draw(st.lists(lines, min_size=1, max_size=3)):
        index = rng.randrange(len(old))
        indent = old[index][: len(old[index]) - len(old[index].lstrip())]
        old.insert(index, indent + line.replace("\n", "\n" + indent))
    return "\n".join(old)


ANY_CHARACTER = st.characters(exclude_categories=())
BYTES = st.binary(max_size=4) | st.sampled_from(
    [b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff", b"\0", b"\r", b"\r\n", b"\n", b"\x0c", b"\x1a"]
    + [b"\xe9", b"\xc3\xa9", b"\xed\xa0\x80", b"\\ud800", b"\\x00", b"\\q", b"+2AA-", b"xn--", b"#"]
)
SAMPLES = [
    path.read_text("utf-8")
    for folder in ("correct", "feedback", "verdicts")
    for path in sorted((ROOT / "tests/samples" / folder).glob("*.py"))
    if path.stat().st_size < 4000
]
TOKENS = st.text(st.characters(codec="utf-8", min_codepoint=1), max_size=2) | st.sampled_from(
    [*"()[]{}:,.=*@#\\'\"\t\n\f \u00a0“é\u2028\x85", "'''", "f'{", "t'{", "\\\n", "\\N{", "\n    "]
    + "def class lambda return yield await async else for in := -> 0x 1e 09 ... print".split()
)
EXPRESSIONS = st.recursive(
    st.sampled_from(
        "x i é 0 42 1e999 3j '' b'' ... None [] {} () list playPoker s.split() (yield)".split()
        + [HUGE, "'\\ud800'", "'''\n'''", "__name__ == '__main__'"]
    ),
    lambda inner: st.builds(
        str.format,
        st.sampled_from(
            ["{}({})", "({})[{}]", "[{}, *{}]", "({} + {})", "({} == {})", "({} and not {})"]
            + ["(lambda a={}: {})", "[{} for i in {}]", "{{{}: {} for i in x}}", "(y := {})"]
            + ['f"{{ {} !r:{{ {} }}}}"', 't"{{ {} }}"', "({}).sort", "(await {})", "f(**{})"]
            + [
                "({} if {} else\n0)",
                "({} async for i in {})",
                "x[{}:{}]",
                "(-{})",
                "[*{} for i in x]",
            ]
        ),
        inner,
        inner,
    ),
    max_leaves=4,
)
LINES = st.builds(
    str.format,
    st.sampled_from(
        ["{}", "x = {}", "a, *b = {}", "x: {} = {}", "x += {}", "return {}", "assert {}, {}"]
        + ["if {}: pass\nif {}: pass", "while {}: break\nelse: {}", "for x.y in {}: continue"]
        + ["def playPoker(a={}, /, *b, c, **d) -> {}: ...", "@{}\nasync def f(): {}", "del x"]
        + ["class C({}): x = {}", "with {} as (a, b): {}", "global x", "nonlocal x", "raise {}"]
        + ["try: {}\nexcept {} as e: pass", "try: {}\nexcept* E: {}", "type T[U] = {}"]
        + ["match {}:\n case [a, *b] | {{1: a, **b}} if {}: pass", "def f[T: {}](): {}"]
        + ["import a.b as c, d", "from . import *", "from __future__ import annotations"]
        + ["lazy import a", "playPoker = {}", "def _(): '''a'''", "if {}: return {}"]
    ),
    EXPRESSIONS,
    EXPRESSIONS,
)
SOURCES = mangled(SAMPLES, TOKENS) | with_lines_inserted(SAMPLES, LINES)
SCALARS = st.none() | st.booleans() | st.integers() | st.text(ANY_CHARACTER, max_size=5)
