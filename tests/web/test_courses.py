"""A course as its learners meet it: the index, and corrections."""

import re
import shutil

import pytest
from playwright.sync_api import expect

from stringlab.assignment import Input, Problem
from stringlab.assignment.packs import unpack
from stringlab.assignment.starter import starter
from tests.helpers import ROOT, in_a_browser
from tests.web.browser import open_code
from tests.web.conftest import check, code_of, notices, restore, type_in
from tests.web.homeworks import (
    ANSWER,
    RELEASED,
    double,
    homework,
    publish,
    store_released_record,
    triple,
    web,
)

pytestmark = in_a_browser
with_service_worker = pytest.mark.parametrize("context", ["allow"], indirect=True)
no_python = pytest.mark.usefixtures("without_python")
HW5 = homework(triple, title="Homework <5> é", file="hw4.py", id="Übung 5")


def rows(page):
    page.wait_for_selector("#assignments a")
    return [" ".join(text.split()) for text in page.locator("#assignments a").all_inner_texts()]


@with_service_worker
def test_a_whole_course_works_offline_after_one_visit(context, host, sites, folder, visit):
    packs = [sites / "hw4/hw4.pack", sites / "kinds/answer.pack"]
    web("--out", folder, *(f"--assignment={pack}" for pack in packs))
    page = visit(folder)
    assert rows(page) == ["Homework 4 Not started", "Five kinds of problem Not started"]
    expect(page.locator("#offline")).to_contain_text("course now works offline")
    host.missing = "/"
    context.set_offline(True)
    page.click("text=Five kinds")
    right = (ROOT / "examples/kinds/right.py").read_text()
    assert check(page, right).startswith("9 / 9")
    with page.expect_download() as download:
        page.click("#given-files >> text=words.txt")
    assert download.value.path().read_bytes() == (ROOT / "examples/kinds/words.txt").read_bytes()
    with page.expect_download() as download:
        page.click("#terminal button")
    assert download.value.path().read_bytes() == (folder / "answer.pack").read_bytes()
    page.click("#course")
    assert rows(page) == ["Homework 4 Not started", "Five kinds of problem ✓ 9 / 9"]


def test_the_index_shows_no_score_that_may_be_stale(folder, visit):
    publish(folder, homework(), HW5)
    index, page = visit(folder), visit(folder, "hw4.html")
    progress = index.locator(".progress").first
    open_code(page, ANSWER)
    expect(progress).to_have_text("Started, not checked")
    check(page)
    expect(progress).to_have_text("✓ 5 / 5")
    type_in(page, "#")
    expect(progress).to_have_text("Edited since your last check")
    publish(folder, homework(double, triple), HW5)
    index.reload()
    assert rows(index) == [
        "Homework 4 Corrected since your last check",
        "Homework <5> é Not started",
    ]


@no_python
def test_each_page_offers_its_pack(folder, visit):
    publish(folder, homework(), HW5)
    page = visit(folder)
    page.click("text=Homework <5>")
    with page.expect_download() as download:
        page.click("#terminal button")
    name = download.value.suggested_filename
    assert unpack(download.value.path().read_bytes(), name).title == HW5.title
    assert page.inner_text("#terminal code") == "stringlab new --assignment übung-5.pack"


@with_service_worker
@no_python
def test_next_weeks_homework_breaks_no_link_and_fetches_no_second_python(host, folder, visit):
    publish(folder, homework())
    page = visit(folder)
    open_code(page, ANSWER)
    publish(folder, homework(), HW5)
    page.reload()
    assert rows(page) == ["Homework 4 Started, not checked", "Homework <5> é Not started"]
    expect(page.locator("#offline")).to_contain_text("works offline")
    page.click("text=Homework 4")
    host.behave()
    publish(folder, homework(), HW5, homework(title="Homework 6", file="hw6.py"))
    page.reload()
    assert (code_of(page), notices(page).inner_text()) == (ANSWER, "")
    page.click("#course")
    expect(page.locator("#offline")).to_contain_text("works offline")
    assert [path for path in host.asked if "/python-" in path] == []
    host.missing = "/"
    page.click("text=Homework 6")
    assert code_of(page).startswith("# hw6.py")


@with_service_worker
@no_python
def test_a_released_site_becomes_a_course_with_its_link_and_its_work(host, folder, visit):
    folder.mkdir()
    shutil.copy(RELEASED / "index.html", folder)
    (folder / "licences.txt").write_text("")
    worker = (RELEASED / "service-worker.js").read_text()
    # The sample leaves out the files that its service worker would keep.
    (folder / "service-worker.js").write_text(re.sub(r"\[.*?\]", "[]", worker, count=1))
    page = visit(folder)
    page.evaluate("navigator.serviceWorker.register('service-worker.js')")
    page.wait_for_function("() => navigator.serviceWorker.controller")
    store_released_record(page)
    publish(folder, homework(), HW5)
    page.reload()
    assert rows(page) == ["Homework 4 Started, not checked", "Homework <5> é Not started"]
    expect(page.locator("#offline")).to_contain_text("works offline")
    host.missing = "/"
    page.click("text=Homework 4")
    assert code_of(page) == "# Søren’s\ndef double(n):\n\treturn n + n\n"


@no_python
def test_a_correction_is_announced_until_dismissed_and_a_new_problem_gets_its_stub(folder, visit):
    publish(folder, homework())
    page = visit(folder)
    type_in(page, "# mine ")
    mine = code_of(page)
    corrected = homework(double, triple, introduction="Mind the sign.")
    problems = [corrected["double"].replace(cases=[(-1,)]), corrected["triple"]]
    publish(folder, corrected.replace(problems=problems))
    stub = "def triple(n):\n    return 42\n\n\n"
    for _ in range(2):
        page.reload()
        assert code_of(page) == mine.replace("#" * 79 + "\n# Tests", stub + "#" * 79 + "\n# Tests")
        assert page.inner_text(".notice p") == (
            "This homework has been corrected. The starter has changed, and the new one is under "
            "Versions. The overview, the rules or the given files have changed. "
            "Changed: double. New: triple, now in your file."
        )
    page.click("text=Dismiss")
    page.reload()
    assert (stub in code_of(page), notices(page).inner_text()) == (True, "")


@no_python
def test_a_corrected_starter_is_announced_and_no_problem_that_is_unchanged(folder, visit):
    publish(folder, homework(starter="RATE = 1\n"))
    page = visit(folder)
    open_code(page, ANSWER)
    publish(folder, homework(starter="RATE = 2\n"))
    page.reload()
    assert "The starter has changed" in (words := page.inner_text(".notice p"))
    assert "double" not in words and code_of(page) == ANSWER
    restore(page, "The new starter")
    assert code_of(page) == "RATE = 2\n"


@no_python
def test_a_stub_never_hides_an_answer_and_an_untouched_file_is_the_new_starter(folder, visit):
    def main():
        print(input())

    publish(folder, homework(), HW5)
    untouched, page = visit(folder, "übung-5.html"), visit(folder, "hw4.html")
    mine = ANSWER + "triple = lambda n: 3 * n"
    open_code(page, mine)
    program = Problem(main, 1, examples=[Input("a\n")])
    longer = homework(double, triple)
    new_hw5 = HW5.replace(problems=longer.problems)
    publish(folder, longer.replace(problems=[*longer.problems, program]), new_hw5)
    page.reload()
    untouched.reload()
    added = "\n\n\ndef main():\n    pass\n\n\nif __name__ == '__main__':\n    main()\n"
    assert (code_of(page), code_of(untouched)) == (mine + added, starter(new_hw5))


@no_python
@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_index_and_the_versions_fit_a_phone_and_pass_an_audit(folder, visit, axe, scheme):
    def faults():
        page.evaluate(axe)
        violations = page.evaluate("async () => (await axe.run()).violations.map(v => v.id)")
        return violations, page.evaluate("document.documentElement.scrollWidth")

    publish(folder, homework(), HW5)
    page = visit(folder, "hw4.html")
    page.set_viewport_size({"width": 390, "height": 780})
    page.emulate_media(color_scheme=scheme)
    open_code(page, "# wide" * 50)
    open_code(page, ANSWER)
    assert faults() == ([], 390)
    page.click("#earlier")
    page.click("#own-versions summary")
    assert faults() == ([], 390)
    page.keyboard.press("Escape")
    page.click("#course")
    rows(page)
    assert faults() == ([], 390)
