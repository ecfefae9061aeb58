from functools import partial

import pytest

from stringlab.grading.hints.on_errors import ErrorCause
from stringlab.grading.report import Cause
from tests.helpers import DECODER, ROOT, SOLVED, decoder_after, in_a_browser
from tests.web.browser import open_code, until_idle
from tests.web.conftest import check, check_until_running, failure_of
from tests.web.doing import enter, press_by_keyboard, type_at

pytestmark = in_a_browser
SAMPLES = ROOT / "tests/samples"
MARKUP = "<img src=x onerror=alert(1)>"
# Only the violations are sent back: the list of all that passed takes seconds to make and copy.
FIND_VIOLATIONS = """(options) =>
  axe.run({...options, resultTypes: ['violations']}).then((found) => found.violations)"""
RULES_OF_COLOUR = ["color-contrast", "link-in-text-block"]
UNTIL_STILL = """async () => {
  let stillFrames = 0;
  const observer = new MutationObserver(() => { stillFrames = 0; });
  observer.observe(document.body, {subtree: true, childList: true, characterData: true});
  while (stillFrames++ < 5) await new Promise(requestAnimationFrame);
  observer.disconnect();
}"""


def test_another_assignment_is_checked_from_its_pack_though_its_folder_has_no_slash(context, host):
    host.rule = {"/hw4": "/hw4/index.html"}.get
    page = context.new_page()
    page.goto("/hw4")
    for name, words in ("right", "20 / 20 + 2 bonus. Full marks."), ("slips", "2 / 20"):
        assert check(page, (ROOT / f"examples/hw4/class/{name}.py").read_text()).startswith(words)


def test_every_kind_of_case_runs_on_the_page(visit):
    page = visit("kinds")
    assert check(page, (ROOT / "examples/kinds/right.py").read_text()) == "9 / 9. Full marks."
    assert check(page, (ROOT / "examples/kinds/answer.py").read_text()).startswith("0 / 9")
    shown = page.inner_text("#results")
    for words in "s.push(2)\ns.pop()", "Total: 1    <- differs here", 'is_word("ear")':
        assert words in shown
    labels = page.locator(".failure dt:first-of-type").all_inner_texts()
    assert labels == ["call", "case", "case", "case"]

    page.click("#problems >> text=Stack")
    assert enter(page, "") == ">>> s = Stack()"
    page.click("#problems >> text=main")
    assert enter(page, "").endswith("python answer.py\nCount:")


def test_help_comes_a_step_at_a_time_and_all_by_keyboard(page):
    open_code(page, (SAMPLES / "feedback/debug_print_hidden.py").read_text())
    page.focus(".cm-content")
    page.keyboard.press("Control+Enter")
    assert until_idle(page) == "0 / 30. mastermindScore fails."
    assert page.locator(".stale").is_hidden(), "the shortcut must not type a newline"
    page.keyboard.press("Escape")

    press = partial(press_by_keyboard, page)
    press("Step through it")
    press("Next ›")
    for _ in range(4):
        page.keyboard.press("Enter")
    assert page.inner_text(".lit-step").strip() == "for i in range(1, len(target)):"
    assert page.locator(".chip").all_inner_texts()[2:] == ["count = 0", "i = 1"]
    page.click("text=‹ Back")
    assert "i = 1" not in page.inner_text(".state")
    page.press(".stepper input", "End")
    assert "exact is 0" in page.inner_text(".state")
    secrets = ["first letters match", "A change on this line is enough", "range(0, len(target))"]
    for count, label in enumerate(["Give me a hint", "Show me where", "Show the change"], start=1):
        press(label)
        assert [secret for secret in secrets if secret in page.inner_text("#results")] == secrets[
            :count
        ]
    assert "range(1," in page.inner_text(".lit-suspect")


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (
            "n = 0" + "\n    n = n + 1" * 12 + "\n    assert not n\n    assert n < 0",
            "No line stands out.",
        ),
        ("return unknown[msg] + other", "this line is not proven."),
    ],
)
def test_where_no_line_is_proven_the_page_says_only_what_is_so(page, body, words):
    check(page, f"def funDecode1(msg):\n    {body}\n")
    if page.get_by_role("button", name="Give me a hint").count():
        page.click("text=Give me a hint")
    page.click("text=Show me where")
    until_idle(page)
    assert words in page.inner_text("div.help p")


def test_findings_and_errors_are_marked_on_their_lines(page):
    check(page, decoder_after("id = 1", "msg[0]"))
    marked = page.locator(".cm-line:has(.cm-lintRange-error)").all_inner_texts()
    assert [line.strip() for line in marked] == ["id = 1", "msg[0]"]
    status = check(page, decoder_after("id = 1"))
    assert status == "0 / 30. A broken rule costs all 0.5 bonus points of funDecode1."
    assert "This costs all 0.5 bonus points" in page.inner_text(".costly")
    assert "cannot read this file" in check(page, DECODER + "def f(:\n")
    assert page.inner_text(".cm-line:has(.cm-lintRange-error)") == "def f(:"


def test_a_learners_text_stays_text(page):
    check(page, f"print('{MARKUP}')\n" + decoder_after(f"print('{MARKUP}')", f"msg += '{MARKUP}'"))
    page.click("text=Step through it")
    until_idle(page)
    page.press(".stepper input", "End")
    assert MARKUP in page.inner_text(".stepper")
    assert MARKUP in enter(page, f"funDecode1('{MARKUP}')")
    assert page.locator("img[onerror]").count() == 0


@pytest.mark.parametrize(
    ("accident", "msg", "cause", "words"),
    [
        ("while True: print('again')", "q", Cause.ENDLESS, "time limit"),
        ("funDecode1(msg)", "q", ErrorCause.TOO_DEEP, "RecursionError"),
        ("input()", "q", ErrorCause.ASKS_FOR_INPUT, "input()"),
        ("import time; time.sleep(1000)", "q", Cause.UNFINISHED, "time limit"),
        (
            "import stringlab; return stringlab.funDecode1(msg)",
            "q",
            ErrorCause.BORROWS_OURS,
            "ImportError",
        ),
        # These end the worker.
        ("while True: msg += msg", "b", ErrorCause.OUT_OF_MEMORY, "MemoryError"),
        ("import os; os._exit(0)", "z", Cause.EXITS_WITH_ANSWER_DUE, "ended the whole"),
    ],
)
def test_an_accident_costs_one_problem_and_the_next_check_runs(page, accident, msg, cause, words):
    source = SOLVED + decoder_after(f"if msg == {msg!r}:", "    " + accident)
    assert check(page, source) == "30 / 30 + 2.5 bonus. funDecode1 fails."
    assert f"funDecode1({msg!r})" in page.inner_text(".failure")
    assert words in page.inner_text(".failure")
    assert failure_of(page, "funDecode1")["cause"] is cause
    assert check(page, DECODER).startswith("0 / 30 + 0.5 bonus")


def test_what_a_file_rebinds_harms_neither_its_check_nor_the_next(page):
    meddling = "import json\njson.dumps = json.loads = None\n"
    assert check(page, meddling + SOLVED).startswith("30 / 30 + 3")
    assert check(page, SOLVED) == (
        "30 / 30 + 3 bonus. All passes, but style may cost about 2 points."
    )


def assert_stops(page):
    page.click(".cm-content")
    page.keyboard.type("# typed")
    page.click("#stop")
    assert (until_idle(page), "# typed" in page.inner_text("#editor")) == ("Stopped", True)


def test_stop_works_on_frozen_code_and_the_page_never_freezes(page):
    check_until_running(page, "sum(range(10**13))\n")
    assert_stops(page)
    assert check(page, DECODER).startswith("0 / 30 + 0.5 bonus")


def test_stop_works_while_python_loads(host, visit):
    host.rule = lambda path: host.hold() if path.endswith("worker.js") else None
    page = visit()
    open_code(page, "sum(range(10**13))\n")
    page.click("#check")
    assert_stops(page)
    host.behave()
    assert check(page, DECODER).startswith("0 / 30 + 0.5 bonus")


def test_every_state_is_accessible_and_fits(visit, axe):
    page = visit()
    page.evaluate(axe)

    def audit():
        # The narrow screen comes last, so that the buttons are then pressed on it.
        for width, scheme in (1280, "light"), (1280, "dark"), (360, "light"):
            page.set_viewport_size({"width": width, "height": 720})
            page.emulate_media(color_scheme=scheme)
            page.evaluate(UNTIL_STILL)  # axe cannot bear the editor redrawing as it looks.
            rules = {"runOnly": RULES_OF_COLOUR} if scheme == "dark" else {}
            violations = page.evaluate(FIND_VIOLATIONS, rules)
            assert [(v["id"], v["nodes"][0]["html"]) for v in violations] == [], (width, scheme)
            assert page.evaluate("document.documentElement.scrollWidth") <= width

    for entry in page.locator("#problems button").all()[:3]:
        if page.is_visible("#views"):
            page.click("#views >> text=Problems")
        entry.click()
        audit()
    open_code(page, (SAMPLES / "feedback/helper_prints.py").read_text())
    page.keyboard.press("Control+Enter")
    until_idle(page)
    for label in "Step through it", "Give me a hint", "Show me where", "Show the change":
        page.get_by_role("button", name=label).click()
        until_idle(page)
    audit()
    enter(page, "print(1)\n1 / 0\nmastermindScore('a', 'b')\ninput('Name: ')")
    audit()
    type_at(page, 1, "# out of date")
    audit()
    for label in "Start over", "Versions":
        page.get_by_role("button", name=label).click()
        audit()
