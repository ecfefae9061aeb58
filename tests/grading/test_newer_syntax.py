"""Syntax from a later Python is told apart from a mistake, on whichever Python runs the tests."""

import json
import sys

import pytest

from stringlab.grading.syntax import newer_syntax_at
from tests.classroom.helpers import read_grades, write_class
from tests.grading.helpers import mentions
from tests.helpers import DECODER, ROOT, decoder_after, graded

pytestmark = pytest.mark.varies
TRY = "try: pass\n"
NEWER = [
    (11, TRY + "except* ValueError: pass"),
    (11, TRY + "except *(KeyError, OSError) as e:\n for x in e: break\nexcept* A: pass"),
    (12, "f'{n} match{'es' if n > 1 else ''}'"),
    (12, 'x = F"{d["a"]!r:>{w["b"]}} {{" "and" f"{y = }"'),
    (12, "f'{f'{f'{x}'}'}'"),
    (12, r"""f"{'\n'.join(x)}" """),
    (12, r"""rf'\{d['a']}\N{x}' f'\N{DIGIT ONE}{d['a']}'"""),
    (12, "f'{x +\n y}'"),
    (12, "f'{x=\n}'"),
    (12, "f'{d['a'] != 1} {d['a'] <= 2} {(lambda: d['a'])()}'"),
    (12, "type Pair = tuple[int, int]"),
    (12, "if x: type Pair[T] = tuple[T, T]; y = 1"),
    (12, "def first[T: (int, str), *Ts, **P,](x: T) -> T: return x"),
    (12, "class Box[T](Base): pass"),
    (14, "x = t'{a}' Rt'{d['a']}'\ny = 'b'"),
    (14, TRY + "except ValueError, KeyError: pass"),
    (14, TRY + "except* ValueError, KeyError: pass"),
]
MISTAKES = [
    "f'{d['a']'",
    "f'{x'\ny = '}'",
    "f'it's {x}'",
    "class Box[T]x: pass",
    TRY + "except KeyError, *OSError: pass",
    "bt'a'",
    "type A =",
    "type A[] = int",
    "def f[](): pass",
    "def f[x]: pass",
    "def f[T(): pass",
    TRY + "except KeyError, OSError as e: pass",
]
OLDER = [
    """f'{d["a"]:\\t>9} {"#"}' """,
    "f'''{d['a'] +\n 1}'''",
    "type = 1\ntype[x] = 2\nprint(type(x))",
    "x = 'type A = t\"a\"'  # f'{d['a']}'",
    "x = not'a'",
    TRY + "except (A, B): pass",
]


def newer_in(text, version):
    lines = range(1, text.count("\n") + 2)
    return next(filter(None, (newer_syntax_at(text, line, version) for line in lines)), None)


@pytest.mark.parametrize(("minor", "text"), NEWER)
def test_each_form_has_the_first_version_that_reads_it(minor, text):
    assert newer_in(text, (3, 10)).python == f"3.{minor}"
    assert newer_in(text, (3, minor - 1)).python == f"3.{minor}"
    assert newer_in(text, (3, minor)) is None
    if sys.version_info >= (3, minor):
        compile(text, "newer", "exec")
    else:
        with pytest.raises(SyntaxError):
            compile(text, "newer", "exec")


@pytest.mark.parametrize("text", MISTAKES)
def test_what_no_python_reads_is_not_newer(text):
    assert newer_in(text, (3, 10)) is None
    with pytest.raises(SyntaxError):
        compile(text, "mistake", "exec")


@pytest.mark.parametrize("text", OLDER)
def test_older_syntax_is_not_newer(text):
    assert newer_in(text, (3, 10)) is None


@pytest.mark.parametrize("names", ["ValueError, e", "(A, B), error", "IOError, (number, text)"])
def test_python_2s_except_is_a_mistake(names):
    assert newer_in(f"{TRY}except {names}: pass", (3, 11)) is None


def test_no_real_program_is_taken_for_newer_syntax():
    for path in (ROOT / "tests/samples/correct").glob("*.py"):
        text = path.read_text("utf-8")
        assert newer_in(text, (3, 10)) is None
        assert newer_in(text + "\nt''", (3, 10)).line == text.count("\n") + 2


before_t_strings = pytest.mark.skipif(sys.version_info >= (3, 14), reason="it reads every form")
TOO_NEW = decoder_after("unused = t'{msg}'")


@before_t_strings
def test_an_earlier_mistake_is_the_one_that_is_reported():
    report = graded("if x\n    pass\nx = t'{a}'\n")
    assert (report.syntax_error.line, report.notes) == (1, ())


@before_t_strings
def test_check_gives_the_message_and_keeps_its_status_and_score(run, tmp_path):
    (tmp_path / "hw3b.py").write_text(TOO_NEW)
    result = run("check", "hw3b.py", "--format", "json")
    report = json.loads(result.stdout)
    [finding] = report["rules"]
    assert (result.returncode, report["score"], finding["rule"]) == (1, 0, "syntax-error")
    assert report["notes"] == [finding["message"]]
    assert mentions(finding["message"], "t-string", "3.14")
    assert run("check", "hw3b.py").stdout.count("3.14") == 1


@before_t_strings
def test_grade_gives_no_score_and_names_the_python(run, tmp_path):
    files = {"newer.py": TOO_NEW, "broken.py": "if x\n    pass\n" + TOO_NEW, "right.py": DECODER}
    write_class(tmp_path / "class", files)
    result = run("grade", "class", "--out", "out")
    rows = read_grades(tmp_path / "out")
    assert result.returncode == 0
    assert [rows[name]["score"] for name in ("newer", "broken", "right")] == ["", "0", "0.5"]
    index = (tmp_path / "out/index.html").read_text("utf-8")
    for text in result.stderr, rows["newer"]["note"], index:
        assert mentions(text, "Python 3.14")
