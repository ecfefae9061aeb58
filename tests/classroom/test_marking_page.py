"""Mark a class in a real browser, through the real command, and look at the files."""

import sys

import pytest
from playwright.sync_api import expect

from tests.classroom.helpers import column, page_of
from tests.classroom.markers import MARKUP
from tests.classroom.test_marking import finals
from tests.helpers import needs, on_linux
from tests.web.browser import chromium, served

pytestmark = [needs("chromium"), on_linux]
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def open_tab(browser):
    errors = []
    with browser.new_context() as context:

        def open_tab(address):
            page = context.new_page()
            page.on("pageerror", errors.append)
            page.on("dialog", errors.append)
            page.goto(address)
            return page

        yield open_tab
    assert not errors


def keys(page, text):
    """Type as fast as can be, with no wait for the page. A bar is Enter, and a tilde Tab."""
    for key in text:
        page.keyboard.press({"|": "Enter", "~": "Tab"}.get(key, key))


def saved(page):
    expect(page.locator("#status")).to_have_text("Saved")


def test_a_class_is_marked_by_keyboard_alone_and_is_there_after_a_restart(lab, open_tab):
    with served(lab) as (address, _):
        page = open_tab(address)
        expect(page.locator("#by-hand")).to_contain_text("Say <b>why</b>.")
        assert page.locator("iframe").count() == 1
        keys(page, "jjrdo not name it so~1|Dm4|ngmultiply|jjj1fnm2,5|n")
        expect(page.locator("#progress")).to_contain_text("3 of 3 marked")
        saved(page)
        assert finals(lab) == {"one": "13", "three": "4", "two": "2.5"}
        assert "Learner Two,two,Lab 2,2.5" in (lab / "gradebook.csv").read_text()
        assert "unused = 1 do not name it so −1" in page_of(lab, "one")
        assert ["multiply" in page_of(lab, who) for who in ("one", "two")] == [False, True]
        keys(page, "zz")
        expect(page.locator("#grade")).to_contain_text("No final grade yet")
    with served(lab) as (address, _):
        page = open_tab(address)
        expect(page.locator("h1")).to_have_text("Learner Two (two)")
        expect(page.locator("#progress")).to_contain_text("2 of 3 marked")
        expect(page.locator(".item").first).to_contain_text("2 learners")
    assert not list(lab.glob("earlier-*"))


def test_a_pdf_gives_back_the_keyboard_that_it_takes(lab, open_tab):
    with served(lab) as (address, _):
        page = open_tab(address)
        page.evaluate("document.querySelector('iframe').contentWindow.focus()")
        expect(page.locator("#work")).to_be_focused()


def test_a_click_adds_a_remark_whose_points_can_be_changed(lab, open_tab):
    with served(lab) as (address, _):
        page = open_tab(address)
        page.fill("#points-1", "5")
        page.click("#line-2 code")
        page.fill("[name=words]", MARKUP)
        page.fill("[name=points]", "lots")
        page.get_by_role("button", name="Save").click()
        expect(page.locator("dialog [role=alert]")).to_contain_text("Points are a number")
        page.fill("[name=points]", "1")
        page.get_by_role("button", name="Save").click()
        expect(page.locator("#line-2 [data-remark]")).to_contain_text(f"{MARKUP} −1")
        page.get_by_role("button", name="Edit").click()
        page.fill("[name=points]", "3")
        page.get_by_role("button", name="Save").click()
        expect(page.locator("#grade .score")).to_have_text("12 / 15")
        left = page.locator(".suggestion").count()
        keys(page, "ad")
        expect(page.locator(".suggestion")).to_have_count(left - 2)
        saved(page)
    page = open_tab((lab / "feedback/Learner-One.html").as_uri())
    assert MARKUP in page.inner_text("#line-2") and not page.locator("img").count()


def test_learners_text_stays_text_and_names_sections_and_themes_can_be_chosen(lab, open_tab):
    with served(lab) as (address, _):
        page = open_tab(address)
        assert page.locator("#section option").all_inner_texts()[1:] == ["Lab 2", "Lab 10"]
        page.select_option("#section", "Lab 2")
        expect(page.locator("#progress")).to_contain_text("0 of 2")
        page.locator("#work").focus()
        for name in "Three", "Two":
            expect(page.locator("h1")).to_contain_text(name)
            assert MARKUP in page.inner_text("#files") and not page.locator("img, svg").count()
            page.keyboard.press("ArrowRight")
        keys(page, "/two|")
        expect(page.locator("h1")).to_contain_text("Two")
        keys(page, "h")
        expect(page.locator("h1")).to_contain_text("Learner no.")
        assert "Two" not in page.inner_text("body")
        colours = []
        for scheme in "light", "dark":
            page.emulate_media(color_scheme=scheme)
            for selector in ".source .k", ".source .n":
                colours.append(
                    page.locator(selector).first.evaluate("e => getComputedStyle(e).color")
                )
        assert len(set(colours)) == 4


def test_two_tabs_and_a_spreadsheet_overwrite_nothing(lab, open_tab):
    in_spreadsheet = (lab / "marks.csv").read_text("utf-8")
    with served(lab) as (address, _):
        first, second = open_tab(address), open_tab(address)
        keys(second, "m1")
        keys(first, "m4|")
        expect(first.locator("#grade .score")).to_have_text("14 / 15")
        expect(second.locator("#grade .score")).to_have_text("14 / 15")
        keys(second, "|")
        expect(second.locator("#refused")).to_contain_text("another tab")
        expect(second.locator("#points-1")).to_have_value("4")
        second.keyboard.press("Escape")
        keys(second, "rOops~2|")
        expect(first.locator("#grade .score")).to_have_text("12 / 15")

        (lab / "marks.csv").write_text(in_spreadsheet + "Learner One,one,,lots\n", "utf-8")
        expect(first.locator("#problem")).to_contain_text("must be a number")
        (lab / "marks.csv").write_text(typed := in_spreadsheet + "Learner One,one,,1\n", "utf-8")
        expect(first.locator("#grade .score")).to_have_text("11 / 15")
        expect(first.locator("#problem")).to_be_empty()
        keys(first, "zm3|")
        expect(second.locator("#grade .score")).to_have_text("10 / 15")
        saved(first)
        assert finals(lab) == {"one": "10"}
    assert (lab / "marks.csv").read_text("utf-8") == typed


def test_a_refused_mark_cannot_be_typed_through_and_a_slow_click_is_not_lost(lab, open_tab):
    with served(lab) as (address, _):
        page = open_tab(address)
        keys(page, "m55|3|nf")
        expect(page.locator("#refused")).to_contain_text("from 0 to 5")
        keys(page, "3|nf")
        page.keyboard.press("Escape")
        expect(page.locator("#refused")).to_be_hidden()
        assert not (lab / "remarks.jsonl").exists()
        page.fill("#points-1", "3")
        page.get_by_role("button", name="Done, and next").click(delay=400)
        expect(page.locator("#progress")).to_contain_text("1 of 3 marked")


KILLED_AT = """
import os, pathlib, signal
from stringlab.cli import main
replace = pathlib.Path.replace
remarks = lambda: pathlib.Path({out!r}).glob("*remarks.jsonl*")
def replace_or_die(path, target):
    if target.name == {name!r} and any(b"Second" in each.read_bytes() for each in remarks()):
        os.kill(os.getpid(), signal.SIGKILL)
    return replace(path, target)
pathlib.Path.replace = replace_or_die
main()
"""


@pytest.mark.parametrize(
    ("name", "final"),
    [("remarks.jsonl", "14"), ("plan.json", "12"), ("results.json", "12"), ("grades.csv", "12")],
)
def test_a_kill_in_mid_save_leaves_whole_files_and_loses_nothing_saved(lab, open_tab, name, final):
    command = [sys.executable, "-c", KILLED_AT.format(name=name, out=str(lab))]
    with served(lab, command) as (address, process):
        page = open_tab(address)
        keys(page, "frFirst~1|")
        expect(page.locator("#grade .score")).to_have_text("14 / 15")
        saved(page)
        keys(page, "rSecond~2|")
        process.wait(timeout=60)
        expect(page.locator("#status")).to_have_text("Stopped")
        assert len(column(lab, "final")) == 4 and finals(lab) == {"one": "14"}
    with served(lab):
        assert finals(lab) == {"one": final}
        assert f"Final grade: {final} " in page_of(lab, "one")
    assert not [*lab.glob("earlier-*"), *lab.glob(".draft-*"), *lab.glob(".*.tmp")]
