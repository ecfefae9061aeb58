"""Whatever one of our readers is given, it answers or raises our own error, and quickly.

FUZZ_SCALE=100 runs a hundred times as many examples, and FUZZ_SEED draws other ones.
"""

import json
import os
import time
import warnings
from contextlib import contextmanager, suppress

import pytest
from hypothesis import HealthCheck, example, given, seed, settings
from hypothesis import strategies as st

import stringlab
from stringlab._default import assignment as hw3b
from stringlab._support import inputs as _inputs
from stringlab._support.errors import InputError
from stringlab._support.plain import copied, shown_call, to_json
from stringlab._support.source import decode_as_python, decode_leniently
from stringlab.assignment import Assignment, Group, Mistake, Problem, Trait, any_order
from stringlab.assignment.packs import pack, unpack
from stringlab.assignment.starter import starter
from stringlab.assignment.statement import statement
from stringlab.explaining.explanation import parse_call
from stringlab.grading.analysis.attempts import find_attempt, overlooked_work, replaced_definitions
from stringlab.grading.analysis.rules import broken_rules
from stringlab.grading.analysis.style import style_findings
from stringlab.grading.feedback.syntax import syntax_finding, unreadable_format
from stringlab.grading.imports import import_notes
from stringlab.grading.submission import parse
from stringlab.reports.json_report import as_json
from stringlab.reports.text import as_text
from tests.helpers import DECODER, ROOT, graded
from tests.solutions.test_function_names import names_by_ast

MOST_SECONDS = 3
HUGE = "0x" + "f" * 4000  # Python reads it, but refuses to print it.


def fuzz(count, *strategies):
    count *= int(os.environ.get("FUZZ_SCALE", 1))
    options = settings(max_examples=count, suppress_health_check=list(HealthCheck))
    return lambda test: seed(os.environ.get("FUZZ_SEED", 0))(options(given(*strategies)(test)))


@contextmanager
def quickly():
    """By the CPU's clock, which a busy machine does not hurry."""
    start = time.process_time()
    try:
        yield
    finally:
        assert time.process_time() - start < MOST_SECONDS


def joined(*pieces):
    return st.lists(st.sampled_from(pieces) | st.text(ANY_CHARACTER, max_size=2)).map("".join)


@st.composite
def mangled(draw, originals, pieces):
    """One of the originals, with stretches cut out, copied from elsewhere or replaced."""
    rng, data = draw(st.randoms(use_true_random=True)), draw(st.sampled_from(originals))
    for piece in draw(st.lists(pieces, min_size=1, max_size=3)):
        start, other = rng.randint(0, len(data)), rng.randint(0, len(data))
        new = rng.choice([piece, piece, data[:0], data[other : other + rng.randrange(80)]])
        data = data[:start] + new + data[start + rng.choice([0, 0, 1, 2, 40]) :]
    return data


@st.composite
def with_lines_inserted(draw, originals, lines):
    """Unlike a mangled file, this is often still Python."""
    rng, old = draw(st.randoms(use_true_random=True)), draw(st.sampled_from(originals)).split("\n")
    for line in draw(st.lists(lines, min_size=1, max_size=3)):
        place = rng.randrange(len(old))
        indent = old[place][: len(old[place]) - len(old[place].lstrip())]
        old.insert(place, indent + line.replace("\n", "\n" + indent))
    return "\n".join(old)


ANY_CHARACTER = st.characters(exclude_categories=())
CODECS = """utf-8 utf8 latin-1 ascii cp1252 utf-16 utf-32 utf-7 utf-8-sig shift_jis cp037 idna hex
    punycode rot13 zlib unicode_escape raw_unicode_escape undefined charmap mbcs nothing""".split()
BYTES = st.binary(max_size=4) | st.sampled_from(
    [b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff", b"\0", b"\r", b"\r\n", b"\n", b"\x0c", b"\x1a"]
    + [b"\xe9", b"\xc3\xa9", b"\xed\xa0\x80", b"\\ud800", b"\\x00", b"\\q", b"+2AA-", b"xn--", b"#"]
)
ENCODED = st.builds(
    lambda start, codec, pieces: start + codec + b"".join(pieces),
    st.sampled_from([b"", b"", b"\xef\xbb\xbf", b"\n", b"#\xe9\n", b"\xff\xfe"]),
    st.sampled_from([b"", *(f"# coding: {codec}\n".encode() for codec in CODECS)]),
    st.lists(BYTES),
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


@fuzz(300, ENCODED)
def test_source_bytes_are_decoded_or_refused(data):
    with suppress(InputError), quickly():
        text, refusal = decode_leniently(data, "a.py")
        assert not {"\0", "\r"} & set(text.encode().decode())
        if refusal:
            with pytest.raises(InputError):
                decode_as_python(data)
        else:
            assert text == decode_as_python(data)


@fuzz(100, st.text(st.characters(codec="utf-8", exclude_characters="\0\r")), st.data())
def test_a_file_is_read_back_however_it_was_saved(text, data):
    codec = data.draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
    newline = data.draw(st.sampled_from(["\n", "\r\n", "\r"]))
    text = "x\ny\n" + text
    assert decode_leniently(text.replace("\n", newline).encode(codec), "a.py")[0] == text


def findings_on(text):
    """All that a report says of a file without running it."""
    if finding := unreadable_format(text):
        return [finding]
    try:
        outline = parse(text, "a.py").outline
    except SyntaxError as error:
        return [syntax_finding(error, text)]
    names = {problem.name: find_attempt(problem, outline, ()) for problem in hw3b.problems}
    reach = {problem: outline.reached_from([name]) for problem, name in names.items() if name}
    notes = [*import_notes(outline, hw3b, outline.parts)]
    notes += replaced_definitions(outline, set(outline.parts))
    notes += [note for problem in hw3b.problems for note in overlooked_work(problem, hw3b, outline)]
    assert all(notes)
    return [*broken_rules(outline, reach, hw3b.rules), *style_findings(outline, reach, hw3b)]


@fuzz(400, SOURCES)
@example(f"if x == {HUGE}: pass")
@example(f"x: {HUGE} = 1")
@example("def f(): '\\ud800'")
def test_mangled_source_gets_findings_on_its_own_lines(source):
    with suppress(InputError), quickly():
        text, _ = decode_leniently(source.encode(), "a.py")
        for finding in findings_on(text):
            assert finding.message and 0 <= finding.line <= text.count("\n") + 1


def test_a_file_with_a_number_too_long_to_print_is_explained(run, tmp_path):
    (tmp_path / "hw3b.py").write_text(f"def funDecode1(msg):\n    return str(1 // {HUGE})")
    done = run("explain")
    assert (done.returncode, done.stderr, "funDecode1('')" in done.stdout) == (1, "", True)


@pytest.mark.parametrize(
    "piece",
    [*"([{'\"\\\n\t -!#f", "f'", "f'{", "'''", "a.", "a+", "a,", "a=", "a;", "()", "not ", "\\\n"]
    + ["def ", "\ndef f():0", "lambda:", "1 if 1 else ", "\nif x:0", "\nelif x:0", "0", "async "],
)
def test_a_long_run_of_one_piece_is_quick(piece):
    for start in "", "def playPoker(a, b):\n    if a: b":
        text = start + piece * (30_000 // len(piece)) + "a"
        with quickly():
            assert "\n" not in stringlab.topLevelFunctionNames(text)
        with suppress(InputError), quickly():
            assert all(finding.message for finding in findings_on(text))


@fuzz(300, SOURCES | joined("def ", "async ", "f", "():0", "\n", "\\\n", *"'\"#{}: \t\f\r"))
def test_the_scanner_answers_and_agrees_with_python(code):
    with quickly():
        names = stringlab.topLevelFunctionNames(code)
    with suppress(SyntaxError, ValueError):
        assert names == names_by_ast(code)


@fuzz(300, joined(*"AaKkT2 9CdHs♠♥\ufe0f,-–\n\ufeff", "10", "AS-", "2d ", "10♥,"), st.integers())
def test_typed_cards_are_dealt_or_refused(typed, players):
    with suppress(InputError), quickly():
        deck = _inputs.cards(typed, "deck")
        assert set(filter(None, deck.split("-"))) <= set(_inputs.CARDS)
        assert stringlab.playPoker(typed, players) == stringlab.playPoker(deck, players)


@fuzz(300, joined(*"0019,,-+ \t\n\x1c\x85\u00a0\ufeff٣²_", "1114111", "55296", "9" * 5000))
def test_typed_cipher_numbers_are_decoded_or_refused(typed):
    with suppress(InputError), quickly():
        encoded = stringlab.bonusEncode3(stringlab.funDecode3(typed))
        fields = typed.removeprefix("\ufeff").strip()
        assert encoded == ",".join(str(int(field)) for field in fields.split(",") if fields)


@fuzz(100, st.text(ANY_CHARACTER), st.sampled_from("123"))
def test_any_text_comes_back_from_a_cipher(text, number):
    encoded = getattr(stringlab, f"bonusEncode{number}")(text)
    assert getattr(stringlab, f"funDecode{number}")(encoded) == text


@fuzz(400, st.sampled_from(stringlab.__all__), st.data())
def test_a_library_function_answers_or_names_the_bad_argument(name, data):
    function = getattr(stringlab, name)
    huge = st.sampled_from([16**4000, -(16**4000)])
    values = st.sampled_from(["AS", "AS-2D", "abc", 0, 1]) | SCALARS | huge | st.floats()
    args = [data.draw(values) for _ in range(function.__code__.co_argcount)]
    try:
        with suppress(InputError), quickly():
            assert type(function(*args)) in (str, tuple)
    except TypeError as error:
        assert str(error).partition(" must be ")[0] in function.__annotations__


@pytest.mark.parametrize("multiple", [-1, 1, 2])
def test_a_number_too_long_to_print_is_still_named(multiple):
    number = int(HUGE, 16)
    with pytest.raises(InputError, match="number of over 30 digits"):
        stringlab.getHand("AS-2D", multiple * number, 2 * number)


@fuzz(
    300,
    mangled(["f('a', -1, [2.5, (None,)], {1: {True}})"], TOKENS) | EXPRESSIONS.map("f({})".format),
)
@example("f('\\d')")
@example(f"f({HUGE} + 1j)")
@example("f(" + "1+" * 60_000 + "1)")
def test_a_typed_call_is_plain_data_or_refused(text):
    with suppress(InputError), quickly(), warnings.catch_warnings(record=True) as said:
        warnings.simplefilter("always")
        name, args = parse_call(text)
        assert (name.isidentifier(), to_json(copied(args)), said) == (True, to_json(args), [])


PLAIN = st.recursive(
    SCALARS | st.floats(allow_nan=False, allow_infinity=False),
    lambda inner: st.lists(inner) | st.tuples(inner) | st.dictionaries(SCALARS, inner),
    max_leaves=5,
)


@fuzz(100, st.lists(PLAIN, max_size=3).map(tuple))
def test_a_call_that_we_show_can_be_typed_back(args):
    assert parse_call(shown_call("f", args)) == ("f", args)


def small_pack():
    """It uses every part of the format."""
    helper = Problem(lambda n: n / 2, 0, name="half", examples=[(1,)])
    first = Problem(
        lambda n: [n, (n, {n}, {"n": n})],
        4,
        name="spread",
        statement="Spread it.",
        aliases=["widen"],
        examples=[(1,)],
        cases=[(0,), (2,)],
        compare=any_order,
        groups=[Group("small", 1, [(0,)])],
        mistakes=[Mistake(lambda n: [1 // n], "Divided.")],
        traits=[Trait(lambda n: n > 0, "n is positive")],
    )
    second = Problem(lambda s: s, 1, name="echo", cases=[("a",)], one_of="x", helpers=[helper])
    rules = hw3b.rules.replace(banned={"sorted": "Loop."}, cost={"list": 0.5})
    return pack(Assignment("Small", "a.py", [first, second], rules=rules, starter="# Start\n"))


PACK = small_pack()
ATTEMPT = "import cs\ndef spread(n): return sorted([1 // n])\ndef half(n): return 7.0\n" + DECODER
JSON_VALUES = st.sampled_from(
    [
        None,
        True,
        0,
        -1,
        1,
        2,
        10**400,
        0.5,
        1e308,
        float("nan"),
        "",
        "0",
        "x(",
        "\ud800",
        "\0",
        "\n",
    ]
    + [[], [[]], [0], [-1], [""], [0, 0], {}, {"": 0}, {"raises": True}, {"int": "f" * 4000}]
    + [
        {"tuple": []},
        {"set": [[]]},
        {"dict": [[1]]},
        {"mishap": 1},
        json.loads("[" * 400 + "]" * 400),
    ]
)


@pytest.mark.parametrize("title", ["Week\u00a04", "Fix it \U0001f468\u200d\U0001f527"])
def test_a_pasted_title_is_no_damage(title):
    assert unpack(json.dumps(json.loads(PACK) | {"title": title}).encode(), "a.pack").title == title


def places_in(value):
    for key in list(value) if type(value) is dict else range(len(value)):
        yield value, key
        if type(value[key]) in (dict, list):
            yield from places_in(value[key])


@st.composite
def packs_with_other_values(draw):
    rng, content = draw(st.randoms(use_true_random=True)), json.loads(PACK)
    places = list(places_in(content))
    holder, key = rng.choice(places)
    other_holder, other_key = rng.choice(places)
    holder[key] = draw(JSON_VALUES | st.just(json.loads(json.dumps(other_holder[other_key]))))
    if rng.random() < 0.1:
        del holder[key]
    return json.dumps(content).encode()


@fuzz(
    250, packs_with_other_values() | mangled([PACK], BYTES | st.sampled_from([b"9", b"-", b"[]"]))
)
@example(PACK)
@example(PACK.replace(b"Spread it.", rb"\ud800"))
@example(PACK.replace(b'"points":4', b'"points":' + b"9" * 400))
@example(PACK.replace(b'"spread(n)"', b"null"))
def test_a_mangled_pack_is_refused_or_works(data):
    with quickly():
        try:
            assignment = unpack(data, "a.pack")
        except InputError as refusal:
            assert data != PACK and str(refusal).startswith("a.pack is ")
            return
        assert assignment.title.encode() in statement(assignment).encode()
        assert starter(assignment).encode()
        for problem in assignment.problems:
            assert problem.signature.startswith(problem.name + "(")
        report = graded(ATTEMPT, assignment=assignment)
        assert 0 <= json.loads(as_json(report))["score"] <= report.max_score + report.max_bonus
        assert as_text(report).encode()
