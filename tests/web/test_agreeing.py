"""The page gives the terminal's verdict, or else says that it cannot judge."""

import json
import sys

import pytest

from stringlab.assignment.loading import Source
from stringlab.assignment.published import published
from stringlab.grading.hints.on_errors import ErrorCause
from stringlab.grading.report import Cause
from stringlab.reports.json_report import as_json
from stringlab.running.backend import Limits
from stringlab.web.toolchain import runtime_for
from tests.authoring.courses import COURSES, imported
from tests.helpers import DECODER, ROOT, decoder_after, graded, in_a_browser
from tests.web.browser import static_host, until_idle
from tests.web.conftest import (
    WATCH_JOBS,
    check,
    check_until_running,
    code_of,
    failure_of,
    new_context,
)
from tests.web.doing import enter
from tests.web.homeworks import web

pytestmark = in_a_browser
SAMPLES = ROOT / "tests/samples/page"
ASSIGNMENT = SAMPLES / "assignment.py"
TRIANGLE = "def triangle(n):\n    return n * (n + 1) // 2\n"
BOX = "class Box:\n    def __init__(self, value):\n        self.value = value\n"
CACHED = "from functools import lru_cache\n@lru_cache\ndef triangle(n):\n"


@pytest.fixture(scope="module")
def lab(browser, tmp_path_factory):
    """One page of the assignment in samples/page, held to the Python that runs the tests."""
    folder = tmp_path_factory.mktemp("lab")
    web("--out", folder, "--assignment", ASSIGNMENT)
    with static_host(folder) as host, new_context(browser, host) as context:
        context.add_init_script(WATCH_JOBS)
        page = context.new_page()
        page.goto("/")
        yield page


@pytest.fixture(scope="module")
def assignment():
    return Source(ASSIGNMENT.name, ASSIGNMENT.read_bytes()).load()


def findings(report):
    keys = "call", "line", "hint", "printed"
    failures = {
        name: result["failure"] and [result["failure"][key] for key in keys]
        for name, result in report["problems"].items()
    }
    return report["score"], failures, [(each["line"], each["rule"]) for each in report["rules"]]


def assert_agrees(page, assignment, source):
    assert "judge" not in check(page, source)
    expected = graded(source, assignment=assignment, limits=Limits())
    report, causes = page.evaluate("[answer.report, answer.causes]")
    assert findings(report) == findings(json.loads(as_json(expected))), source
    failures = {name: each.failure for name, each in expected.problems.items() if each.failure}
    assert causes == {name: failure.cause.name for name, failure in failures.items()}, source


ANSWERS = {
    "annotation that is missing": TRIANGLE.replace("(n):", "(n: Number):"),
    "annotation that is postponed": "from __future__ import annotations\n"
    + TRIANGLE.replace("(n):", "(n: Number):"),
    "annotation of its own class": BOX + "    def same(self, other: Box): pass\n",
    "annotation of a local": TRIANGLE.replace("return", "unused: Number = 0\n    return"),
    "annotation that is used": "from dataclasses import dataclass\n@dataclass\nclass Box:\n"
    "    value: int\n    def __str__(self) -> str: return f'[{self.value}]'\n",
    "newer library": "import itertools\n" + TRIANGLE.replace("return", "itertools.batched; return"),
    "a sum of floats": "def triangle(n):\n"
    "    return n * (n + 1) // 2 + (sum([1.1, 1.2, 2.4]) == 4.7)\n",
    "the words of an error": "def triangle(n):\n    try:\n        n // 0\n"
    "    except ZeroDivisionError as error:\n        print(error)\n",
    "largest number": "import sys\ndef triangle(n):\n"
    "    return min(sys.maxsize, n * (n + 1) * 10**9) // (2 * 10**9)\n",
    "deep recursion in Python": "def triangle(n):\n    return n and n + triangle(n - 1)\n",
    "endless recursion in Python": "def triangle(n):\n    return n + triangle(n - 1)\n",
    "endless recursion through a cache": CACHED
    + "    if n == 2:\n        return 3\n    return n + triangle(n - 1)\n",
    "endless recursion upwards": CACHED + "    return triangle(n + 1)\n",
    "endless recursion through str": BOX + "    def __str__(self):\n        return str(self)\n",
    "module that no Python has": "import numpie\n" + TRIANGLE.replace("return", "numpie; return"),
    "a set, and an ordinary mistake": "def distinct(words):\n    return len(set(words))\n",
    "a name like a thread's": "class Timer: pass\ndef triangle(n):\n    return Timer and 1\n",
}


@pytest.mark.parametrize("source", ANSWERS.values(), ids=ANSWERS)
def test_the_page_gives_the_terminals_verdict_line_hint_and_prints(lab, assignment, source):
    assert_agrees(lab, assignment, source)


@pytest.mark.parametrize("form", ["pytest", "unittest", "doctests", "gradescope", "pairs"])
def test_imported_tests_get_the_terminals_verdicts(tmp_path, context, visit, folder, form):
    course = COURSES[form]
    options = {"tests": course.tests, "starter": course.starter, "given": course.given}
    assignment = published(imported(tmp_path, course.files, course.solution, **options)[0])
    web("--out", folder, "--assignment", tmp_path / "out/assignment.py")
    context.add_init_script(WATCH_JOBS)
    page = visit(folder)
    right = course.files[course.solution]
    old, new, _ = course.edits[-1]
    for source in right.replace(old, new), right:
        assert_agrees(page, assignment, source)


def triangle_after(imports, line):
    return f"{imports}\n" + TRIANGLE.replace("return", f"{line}\n    return")


# How deep a browser can go varies from run to run, but it is never 800 of these.
COUNTING = """\
from functools import lru_cache
@lru_cache
def count(n):
    return n and 1 + count(n - 1)
def triangle(n):
"""
BEYOND_A_BROWSER = {
    "too deep for the browser": COUNTING + "    return n * (count(2 * n) + 2) // 4\n",
    "few hundred calls": COUNTING
    + "    try:\n        return n * (count(2 * n) + 2) // 4\n    except:\n        return 0\n",
    "32-bit": triangle_after("", "len(range(10**10))"),
    "no threads": triangle_after("import threading", "threading.Thread(target=int).start()"),
    "cannot start processes": triangle_after("from multiprocessing import Lock", "Lock()"),
    "no time zones": "from zoneinfo import ZoneInfo\ndef triangle(n):\n    try:\n"
    "        return ZoneInfo('UTC') and n * (n + 1) // 2\n    except KeyError:\n        return 0\n",
    "no module named resource": triangle_after("import resource", "resource.getpagesize()"),
}


@pytest.mark.parametrize(("why", "source"), BEYOND_A_BROWSER.items(), ids=BEYOND_A_BROWSER)
def test_a_right_file_that_a_browser_cannot_run_is_not_blamed(lab, why, source):
    status = check(lab, source + "def distinct(words): return list(dict.fromkeys(words))\n")
    assert status == "1 / 3, with 1 problem not judged. This page cannot judge triangle."
    assert why in lab.inner_text(".not-judged")
    assert lab.locator("#problems .sign").all_inner_texts() == ["?", "✓", ""]
    assert lab.locator("#results .failed, .cm-lintRange-error, .cm-lintRange-warning").count() == 0


def test_an_answer_that_rests_on_the_order_of_a_set_is_not_judged(lab):
    assert "cannot judge" in check(lab, "def distinct(words):\n    return list(set(words))\n")
    assert "order of a set" in lab.inner_text(".not-judged")


def test_a_missing_module_that_nothing_uses_costs_nothing(lab):
    assert (
        check(lab, "import readline\n" + TRIANGLE) == "10 / 13. All that you have written passes."
    )
    assert "Line 1 cannot run here" in lab.inner_text("#results")


def test_one_point_is_not_plural(lab):
    check(lab, TRIANGLE)
    assert lab.locator("#problems .points").all_inner_texts() == ["10 / 10 pts", "1 pt", "2 pts"]


def test_a_site_runs_the_python_that_built_it(lab):
    version = runtime_for("{}.{}".format(*sys.version_info))
    assert f"Python {version} cannot read this file" in check(lab, "def f(:\n")


def test_newer_syntax_is_marked_on_its_line_and_does_not_score(page):
    status = check(page, (SAMPLES.parent / "verdicts/reused_quote.py").read_text())
    assert status == "0 / 30. Python 3.11 cannot read this file, so nothing was run. See line 12."
    assert "needs Python 3.12 or later. The grader runs Python 3.11" in page.inner_text("#results")
    assert "exact match{'es'" in page.inner_text(".cm-line:has(.cm-lintRange-error)")
    assert "needs Python 3.12" in enter(page, "mastermindScore('a', 'b')")


def test_python_2s_except_is_refused_as_the_grader_refuses_it(page):
    status = check(page, DECODER + "try: pass\nexcept ValueError, e: pass\n")
    assert status.endswith("See line 5.")
    assert "except ValueError as e" in page.inner_text("#results")


@pytest.mark.parametrize(
    ("file", "cause", "words"),
    [
        ("outer_loop.py", Cause.ENDLESS, "i stays 0"),
        ("growing_string.py", Cause.ENDLESS, "i stays 0"),
        ("doubling_string.py", ErrorCause.OUT_OF_MEMORY, "too large"),
    ],
)
def test_an_endless_loop_gets_python_3_11s_line_and_hint(page, file, cause, words):
    check(page, (SAMPLES / file).read_text())
    failure = failure_of(page, "mastermindScore")
    assert (failure["cause"], failure["line"]) == (cause, 4)
    assert words in failure["hint"]
    assert check(page, DECODER).startswith("0 / 30 + 0.5 bonus")


def test_a_statement_that_freezes_python_is_not_blamed(page):
    check_until_running(page, "sum(range(10**13))\n" + DECODER)
    page.evaluate("for (let count = 0; count < 100; count++) tick()")
    assert until_idle(page).startswith("0 / 30 + 0.5 bonus")
    assert "Line 1 cannot run here. It was stopped after a long time" in page.inner_text("#results")


def test_nothing_of_one_check_reaches_the_next(page):
    leaving = "import decimal, sys\ndecimal.getcontext().prec = 2\nsys.path.clear()\n"
    check(page, leaving + "open('left.txt', 'w').close()\n" + DECODER)
    looking = decoder_after(
        "import decimal, os",
        "assert decimal.getcontext().prec == 28 and not os.path.exists('left.txt')",
    )
    check(page, looking)
    assert page.evaluate("answer.report.problems.funDecode1.status") == "passed"


@pytest.mark.parametrize("encoding", ["cp1252", "latin-1", "koi8-r", "shift_jis"])
def test_a_file_with_a_coding_line_means_what_it_means_to_python(page, encoding):
    letter = {"koi8-r": "ж", "shift_jis": "日"}.get(encoding, "é")
    source = f"# -*- coding: {encoding} -*-\n" + decoder_after(
        f"assert ord('{letter}') == {ord(letter)}"
    )
    file = {"name": "a.py", "mimeType": "text/plain", "buffer": source.encode(encoding)}
    page.set_input_files("#file", file)
    page.wait_for_function("() => !document.getElementById('file').value")
    assert check(page).startswith("0 / 30 + 0.5 bonus")
    assert graded(code_of(page)).score == 0.5
