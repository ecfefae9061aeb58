"""The prompt, and running a file as a program."""

import pytest
from playwright.sync_api import expect

from tests.helpers import DECODER, SOLVED, decoder_after, in_a_browser
from tests.web.browser import open_code, until_idle
from tests.web.conftest import check, check_until_running
from tests.web.doing import enter, last_entry, press_by_keyboard, type_at, type_line

pytestmark = in_a_browser
ADDER = """\
import sys
total = 0
for _ in range(int(input("How many? "))):
    total += int(input("Number: "))
print("Total:", total, sys.argv[1:])
"""


def run_file(page, source):
    open_code(page, source)
    page.click("#run-file")
    return last_entry(page)


@pytest.mark.parametrize(
    ("code", "shown"),
    [
        ("print(funDecode1('b'))", "a"),
        ("funDecode1(funDecode1('c'))", "'a'"),
        ("funDecode1('b')", "'a'\nThis is the right answer."),
        ("x = 2; x * x", "4"),
        ("def f(n): return n + 1\nf(1)\n_ + 1", "2\n3"),
        ("print('a', end=''); print('é')", "aé"),
        ("import sys; print('a', file=sys.stderr)", "a"),
        ("funDecode1(", "SyntaxError: '(' was never closed"),
        ("exit(3)", "It called exit(), with the status 3."),
        ("import time\nwhile True: time.sleep(1)", "Stopped: it runs past the time limit."),
        ("len(range(10**10))", "This may well work elsewhere."),
    ],
)
def test_any_python_runs_against_the_file(page, code, shown):
    open_code(page, DECODER)
    assert enter(page, code).endswith(shown)


def test_pasted_examples_run_and_are_compared(page):
    open_code(page, SOLVED)
    pasted = """
    >>> mastermindScore('ab', 'ab')
    'You win!!!'
    >>> for c in 'ab':
    ...     print(c)
    a
    c
    """
    assert enter(page, pasted).split("\n") == [
        ">>> mastermindScore('ab', 'ab')",
        "'You win!!!'",
        "This is what the example shows.",
        ">>> for c in 'ab':",
        "...     print(c)",
        *("a", "b", "The example shows:", "a", "c"),
    ]


def test_an_example_may_print_on_its_way_or_raise(page):
    open_code(page, "def half(n):\n    print('debugging')\n    return 1 / n\n")
    pasted = ">>> half(2)\n0.5\n>>> half(0)\nTraceback (most recent call last):\nZeroDivisionError"
    assert enter(page, pasted).count("This is what the example shows.") == 2


def test_entries_build_on_each_other_until_the_code_changes(page):
    open_code(page, "print('loaded')\nseen = []\n")
    assert "loaded" in enter(page, "seen.append(1)")
    check(page)
    enter(page, "import os; os._exit(0)")
    assert enter(page, "seen") == ">>> seen\n[1]"
    type_at(page, 1, "# new\n")
    assert enter(page, "seen").endswith("loaded\n>>> seen\n[]")
    assert "starts afresh" in page.inner_text("#screen")


def test_the_failure_stays_in_view_and_an_error_leads_to_its_line(page):
    check(page, decoder_after("msg[0]", "msg += 'x'"))
    assert enter(page, "funDecode1('b')").endswith("'aw'\nThe right answer is 'a'")
    assert enter(page, "funDecode1('')").endswith("IndexError: string index out of range")
    assert page.is_visible(".failure")
    page.click("#screen >> text=Line 2")
    page.keyboard.type("!")
    assert "!msg[0]" in page.inner_text("#editor")


def test_top_level_prints_show_and_cut_output_is_marked(page):
    check(page, "print('hello')\nprint('x' * 30_000)\n" + DECODER)
    assert "hello\nxxx" in page.inner_text("#results")
    assert "The output is cut here." in page.inner_text("#results")
    assert "The output is cut here: 10,007 more characters." in enter(page, "1")
    assert enter(page, "while True: print('again')").endswith("Stopped: it keeps printing.")
    assert enter(page, "'y' * 9000").endswith("The value is cut here: it has 9,002 characters.")


def test_a_program_reads_as_in_a_terminal_and_all_by_keyboard(page):
    open_code(page, ADDER)
    page.focus("#check")
    press_by_keyboard(page, "Run file")
    assert last_entry(page) == "$ python hw3b.py\nHow many?"
    screens = [type_line(page, line) for line in ("2", "3", "4")]
    assert screens[-1] == "$ python hw3b.py\nHow many? 2\nNumber: 3\nNumber: 4\nTotal: 7 []"
    assert type_line(page, "total + 1") == ">>> total + 1\n8"
    type_line(page, "python hw3b.py -n 'a b'")
    assert type_line(page, "0").endswith("Total: 0 ['-n', 'a b']")


def test_a_game_keeps_its_secret_and_a_bare_except_cannot_hide_a_read(page):
    game = """\
import random
secret = random.randrange(10**9)
print(secret)
while True:
    try:
        if int(input('Guess: ')) == secret:
            break
    except:
        print('Not a number')
print('Right')
"""
    secret = run_file(page, game).split("\n")[1]
    assert type_line(page, "x").endswith(f"{secret}\nGuess: x\nNot a number\nGuess:")
    assert type_line(page, secret).endswith("Right")
    assert run_file(page, game).split("\n")[1] != secret
    page.keyboard.press("Escape")
    assert last_entry(page).endswith("The program was stopped.")


def test_input_can_be_pasted_and_ended(page):
    run_file(page, "import sys\nprint(sum(map(int, sys.stdin)))\n")
    paste = """(field) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData('text', '1\\n2\\n');
      field.dispatchEvent(new ClipboardEvent('paste', {clipboardData, cancelable: true}));
    }"""
    page.eval_on_selector(".typing input", paste)
    until_idle(page)
    page.keyboard.press("Control+d")
    assert last_entry(page).endswith("1\n2\n3")


def test_input_can_be_sent_by_button_and_ending_it_loses_no_line(page):
    run_file(page, ADDER)
    assert page.get_attribute(".typing input", "autocorrect") == "off"
    page.keyboard.type("1")
    page.click(".typing >> text=Enter")
    assert last_entry(page).endswith("How many? 1\nNumber:")
    page.keyboard.type("5")
    page.click("text=End input")
    assert last_entry(page).endswith("Number: 5\nTotal: 5 []")


def test_an_entry_shows_while_it_runs(without_python, visit):
    page = visit()
    page.fill("#call", "funDecode1('b')")
    page.press("#call", "Enter")
    assert page.inner_text("#screen").strip() == ">>> funDecode1('b')"


def test_the_box_has_the_keys_of_pythons_prompt(page):
    page.click("#problems >> text=mastermindScore")
    open_code(page, DECODER)
    page.focus("#call")
    page.keyboard.type("for n in 1, 2:\nprint(n)\n\n")
    assert last_entry(page) == ">>> for n in 1, 2:\n...     print(n)\n1\n2"
    page.keyboard.press("ArrowUp")
    assert page.input_value("#call") == "for n in 1, 2:\n    print(n)"
    assert enter(page, "").startswith(">>> mastermindScore(")


def test_a_run_can_be_stepped_through_with_its_input(page):
    run_file(page, ADDER)
    type_line(page, "1")
    type_line(page, "5")
    page.click("#screen >> text=Step through it")
    until_idle(page)
    page.press(".stepper input", "End")
    assert "total = 5" in page.locator(".chip").all_inner_texts()
    assert page.inner_text(".stepper .printed").startswith("How many? «1»\nNumber: «5»\nTotal: 5")


def test_it_answers_as_pythons_prompt_does(page):
    open_code(page, DECODER)
    assert enter(page, "for n in 1, 2:\n    n * 10").endswith("10\n20")
    assert enter(page, "def f():\n    5\nf()").endswith("f()")
    assert enter(page, "help").endswith("as in help(str.find).")
    assert enter(page, "quit").endswith("Use quit() to end a program.")
    assert "\x08" not in (text := enter(page, "help(len)")) and "number of items" in text


def test_what_an_entry_or_a_run_puts_an_end_to_is_said(page):
    check_until_running(page, "def funDecode1(msg):\n    while True: pass\n")
    expect(page.locator("#running")).to_contain_text("funDecode1, case")
    expect(page.locator("#progress")).to_be_visible()
    enter(page, "x = 1")
    expect(page.locator(".entry").last).to_contain_text("This stopped the check")
    page.click("#run-file")
    until_idle(page)
    expect(page.locator(".entry").last).to_contain_text("earlier variables are gone")
