"""What the page shows of a result: nothing stale, steps that open, and all of it on a phone."""

import pytest
from playwright.sync_api import expect

from tests.helpers import DECODER, ROOT, SOLVED, decoder_after, in_a_browser
from tests.web.browser import open_code, until_idle
from tests.web.conftest import check, check_until_running, new_context
from tests.web.doing import enter, press_by_keyboard, type_at

pytestmark = in_a_browser
CRASHING = decoder_after("first = msg[0]")
OFF_BY_ONE = DECODER.replace("letters[:-1]))", "letters[:-2]))")


def ticks(page):
    return "".join(page.locator("#problems .sign").all_text_contents())


def step_through(page, source, call):
    open_code(page, source)
    enter(page, call)
    page.click("#screen >> text=Step through it")
    until_idle(page)


def walk(page):
    """Press Next to the end, opening every fold. Returns the words and variables of each step."""
    script = """() => {
      const stepper = document.querySelector('.stepper'), slider = stepper.querySelector('input');
      const seen = [];
      for (;;) {
        const open = stepper.querySelector('.state button');
        if (open) { open.click(); continue; }
        const chips = [...stepper.querySelectorAll('.chip')].map((chip) => chip.textContent);
        seen.push([stepper.querySelector('.state p').textContent.trim(), chips]);
        if (slider.value === slider.max) return seen;
        stepper.querySelectorAll('.controls button')[1].click();
      }
    }"""
    return page.evaluate(script)


def test_after_an_edit_no_score_tick_or_step_is_left_and_links_follow_their_lines(page):
    check(page, CRASHING)
    page.click("text=Step through it")
    until_idle(page)
    assert (page.is_visible("#score"), ticks(page), page.is_visible(".lit-step")) == (1, "✗", 1)
    type_at(page, 1, "# one\n# two\n")
    assert (page.is_visible("#score"), ticks(page), page.inner_text("#status")) == (False, "", "")
    assert page.locator(".stepper, .lit-step, .failure .actions").filter(visible=True).count() == 0
    assert "first = msg[0]" in page.inner_text(".cm-line:has(.cm-lintRange-error)")
    page.click(".failure >> text=Line 4")
    page.keyboard.type("!")
    assert "!first = msg[0]" in page.inner_text("#editor")
    assert page.is_disabled(".failure .link")
    assert page.locator(".cm-lintRange-error").count() == 0
    for _ in range(2):
        page.keyboard.press("Control+z")
    assert (page.is_visible("#score"), ticks(page), page.is_visible(".stepper")) == (1, "✗", 1)
    assert page.inner_text(".failure .link") == "Line 2"


def test_a_result_that_comes_after_an_edit_vouches_for_nothing(page):
    open_code(page, SOLVED)
    page.focus(".cm-content")
    page.evaluate("""() => {
      document.getElementById('check').click();
      document.execCommand('insertText', false, '#');
    }""")
    assert "changed your code" in until_idle(page)
    assert (page.is_visible("#score"), ticks(page)) == (False, "")


def test_start_over_leaves_nothing(page):
    check(page, SOLVED)
    enter(page, "funDecode1('b')")
    page.click("#start-over")
    assert (page.is_visible("#score"), ticks(page), page.inner_text("#status")) == (False, "", "")
    assert page.is_hidden("#screen")
    assert page.inner_text("#results").startswith("Write your answer")


def test_the_right_answer_is_said_only_of_its_own_call_and_code(page):
    open_code(page, DECODER)
    assert "right answer" in enter(page, "funDecode1('b')")
    assert "right answer" not in enter(page, "funDecode1('b'")
    assert page.inner_text("#status") == ""
    type_at(page, 1, "#")
    assert "right answer" not in page.inner_text("#screen")


def test_a_syntax_error_crosses_out_no_problem(page):
    page.click("#start-over")
    type_at(page, 1, "(")
    assert "cannot read this file" in check(page)
    assert ticks(page) == ""


def test_a_double_click_gives_only_the_hint(page):
    check(page, CRASHING)
    # The button is held still, as it is wherever the panel scrolls to make room for the hint.
    page.locator(".failure .opened").evaluate("(part) => part.style.position = 'absolute'")
    page.dblclick("text=Give me a hint")
    assert page.get_attribute("#results", "aria-busy") == "false"
    assert page.locator(".help").count() == 1


def test_a_guess_does_not_look_like_a_proof(page):
    def show_where(source):
        check(page, source)
        if page.is_visible("text=Give me a hint"):
            page.click("text=Give me a hint")
        page.click("text=Show me where")
        until_idle(page)
        return [page.locator(kind).count() > 0 for kind in (".lit-suspect", ".lit-guess")]

    assert show_where(OFF_BY_ONE) == [True, False]
    assert show_where("def funDecode1(msg):\n    return unknown[msg] + other\n") == [
        False,
        True,
    ]
    assert page.inner_text(".guess").startswith("Perhaps")


def test_without_a_proof_the_failing_case_is_set_beside_one_that_passes(page):
    check(page, (ROOT / "examples/hw3b.py").read_text())
    page.click("text=Give me a hint")
    page.click("text=Show me where")
    until_idle(page)
    row = page.locator(".contrast tr", has_text="line 19").locator("td").all_inner_texts()
    assert [cell.split("\n")[0] for cell in row] == [
        "its condition is true",
        "its condition is false",
    ]


def test_a_search_shows_its_progress_and_the_steps_open_meanwhile(page):
    check(page, (ROOT / "tests/samples/feedback/debug_print_hidden.py").read_text())
    page.click("text=Give me a hint")
    # The search is soon over, so the page itself presses the button at the first sign of it.
    page.evaluate("""() => new MutationObserver((_, observer) => {
      if (document.getElementById('progress').hidden) return;
      observer.disconnect();
      document.querySelector('.failure .actions button').click();
      window.meanwhile = ['.stepper', '.proven'].map((part) => !!document.querySelector(part));
    }).observe(document.getElementById('progress'), {attributes: true})""")
    page.click("text=Show me where")
    until_idle(page)
    assert page.evaluate("window.meanwhile") == [True, False]
    assert (page.is_visible(".proven"), page.is_visible("#progress")) == (True, False)


def test_folded_rounds_and_helpers_open(page):
    source = """\
def square(n):
    result = 0
    for _ in range(n):
        result += n
    return result
def squares(count):
    total = 0
    for n in range(count):
        total += square(n)
    return total
"""
    step_through(page, source, "squares(30)")
    folded_count = int(page.get_attribute(".stepper input", "max"))
    while not page.is_visible("text=Open these steps"):
        page.click("text=Next ›")
    press_by_keyboard(page, "Open these steps")
    assert int(page.get_attribute(".stepper input", "max")) > folded_count
    page.press(".stepper input", "Home")
    steps = walk(page)
    returns = [words for words, _ in steps if words.startswith("square returns")]
    assert returns == [f"square returns {n * n}" for n in range(30)]
    totals = [chips for words, chips in steps if words == "Line 9 has run."]
    assert totals[3] == ["count = 30", "total = 14", "n = 3"]


def test_a_line_that_raises_is_not_said_to_have_run(page):
    source = "def at(xs):\n    return xs[1]\ndef f(xs):\n    try:\n        return at(xs)\n"
    step_through(page, source + "    except IndexError:\n        return 0\n", "f([])")
    error = "IndexError: list index out of range"
    assert [words for words, _ in walk(page)][2:-2] == [
        "Line 5 calls at.",
        "at is called.",
        f"Line 2 raises {error}",
        "at stops with the error (IndexError).",
        f"Line 5 raises {error}",
        f"Line 6 catches {error}",
    ]


def test_a_generator_keeps_its_variables_and_globals_are_set_apart(page):
    source = "seen = []\ndef evens(n):\n    for i in range(n):\n        seen.append(i)\n"
    step_through(page, source + "        yield 2 * i\n", "list(evens(2))")
    steps = dict(walk(page))
    assert steps["evens yields 2"] == ["n = 2", "i = 1", "seen = [0, 1]"]
    assert page.locator(".state h4").all_inner_texts() == ["In evens", "Shared"]


def test_a_link_finds_its_line_in_a_draft_that_is_pasted_over_the_file(page):
    def paste_over(source):
        page.focus(".cm-content")
        page.keyboard.press("Control+a")
        page.keyboard.insert_text(source)

    check(page, CRASHING)
    assert page.inner_text(".failure .link") == "Line 2"
    paste_over("# A new draft\n" + CRASHING)
    assert page.inner_text(".failure .link") == "Line 3"
    paste_over(DECODER)
    assert page.inner_text(".failure .link") == "A line since changed:"


def test_full_marks_say_that_the_file_is_still_to_be_handed_in(page):
    check(page, SOLVED)
    assert page.is_visible("text=Nothing is handed in from here")
    type_at(page, 1, "x")
    assert not page.is_visible("text=Nothing is handed in from here")


@pytest.fixture
def phone(page):
    size = page.viewport_size
    page.set_viewport_size({"width": 390, "height": 700})
    yield page
    page.set_viewport_size(size)


def test_on_a_phone_each_action_leads_to_its_result(phone):
    page = phone
    page.click("#start-over")
    page.click("#views >> text=Problems")
    page.click("#problems >> text=funDecode3")
    expect(page.get_by_text("def funDecode3(msg):")).to_be_in_viewport()
    expect(page.locator("#brief-text p").first).to_be_in_viewport()
    assert page.evaluate("document.activeElement.textContent") == "Statement of funDecode3"

    page.click("#views >> text=Problems")
    open_code(page, OFF_BY_ONE)
    expect(page.get_by_text("def funDecode1(msg):")).to_be_in_viewport()

    check(page)
    expect(page.get_by_role("heading", name="funDecode1 fails")).to_be_in_viewport(ratio=1)
    expect(page.locator(".failure dd").first).to_be_in_viewport(ratio=0.99)
    page.click("text=Step through it")
    until_idle(page)
    expect(page.locator(".controls")).to_be_in_viewport(ratio=1)
    assert page.locator(".chips").bounding_box()["width"] > 300
    page.click("text=Show me where" if page.is_visible("text=Show me where") else "text=Give me a")
    until_idle(page)
    expect(page.locator(".help")).to_be_in_viewport(ratio=0.99)

    enter(page, "funDecode1('b')")
    expect(page.locator("#screen .error")).to_be_in_viewport(ratio=0.99)
    expect(page.locator(".failure")).to_be_in_viewport()


def test_on_a_phone_the_chosen_problems_failure_comes_first_and_stays_in_view(phone):
    names = "mastermindScore playPoker topLevelFunctionNames funDecode1 funDecode2 funDecode3"
    open_code(
        phone, "".join(f"def {name}(*args):\n    return len(args)\n" for name in names.split())
    )
    phone.click("#views >> text=Problems")
    phone.click("#problems >> text=funDecode2")
    check(phone)
    assert phone.locator(".failure").count() == 6
    enter(phone, "print('line\\n' * 30)")
    call = phone.locator(".failure dd").first
    assert call.inner_text().startswith("funDecode2(")
    expect(call).to_be_in_viewport(ratio=0.99)


def test_on_a_phone_a_waiting_program_stays_in_view_beside_a_check(phone):
    open_code(phone, "print('line\\n' * 30)\ninput('Name: ')\n")
    phone.click("#run-file")
    until_idle(phone)
    check(phone)
    expect(phone.locator(".typing input")).to_be_in_viewport(ratio=0.9)


def test_on_a_phone_a_reload_keeps_the_problem_and_the_view(without_python, visit):
    page = visit()
    page.set_viewport_size({"width": 390, "height": 700})
    page.click("#problems >> text=funDecode3")
    page.reload()
    expect(page.get_by_text("def funDecode3(msg):")).to_be_in_viewport()
    assert page.inner_text("#brief-name") == "funDecode3"
    assert page.get_attribute("#call", "placeholder").startswith("funDecode3(")
    page.click("#views >> text=Problems")
    page.reload()
    assert page.is_visible("#statement h2 >> text=funDecode3")


def test_on_a_touch_screen_no_field_has_text_so_small_that_an_iphone_zooms(browser, host):
    with new_context(browser, host, has_touch=True, is_mobile=True) as context:
        page = context.new_page()
        page.goto("/some course/hw3b/")
        enter(page, "input()")
        for field in ".cm-content", "#call", ".typing input":
            expect(page.locator(field)).to_have_css("font-size", "16px")


def test_punctuation_stays_on_the_line_of_the_code_before_it(without_python, visit):
    stranded = """(statement) => {
      const found = [];
      for (let width = 250; width < 400; width += 3) {
        statement.style.width = `${width}px`;
        for (const code of statement.querySelectorAll('p > code')) {
          if (code.textContent.length > 10 || !/^[.,]/.test(code.nextSibling?.data)) continue;
          const sign = new Range();
          sign.setStart(code.nextSibling, 0);
          sign.setEnd(code.nextSibling, 1);
          found.push(sign.getBoundingClientRect().left < code.getBoundingClientRect().right - 1);
        }
      }
      return found;
    }"""
    page = visit()
    page.click("#problems >> text=playPoker")
    assert set(page.eval_on_selector("#statement", stranded)) == {False}


def test_the_status_comes_back_when_an_edit_is_undone(page):
    check_until_running(page, "for n in range(3_000_000): pass\n" + OFF_BY_ONE)
    type_at(page, 1, "#")
    assert "changed your code" in until_idle(page)
    page.keyboard.press("Backspace")
    expect(page.locator("#status")).to_contain_text("funDecode1 fails")


def test_on_a_phone_a_link_shows_its_lines_start_and_buttons_fit_a_finger(phone):
    check(phone, f"def funDecode1(msg):\n    return msg[0] + {'1 + ' * 60}1\n")
    phone.locator(".failure .link").click()
    phone.wait_for_function("() => document.activeElement.matches('.cm-content')")
    assert phone.evaluate("document.querySelector('.cm-scroller').scrollLeft") == 0
    buttons = phone.locator("button:visible:not(.link)").all()
    assert min(button.bounding_box()["height"] for button in buttons) >= 44
