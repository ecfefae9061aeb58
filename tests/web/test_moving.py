"""Work moves between computers in one file, and none is lost on the way."""

import json
import random
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from tests.helpers import in_a_browser
from tests.web.browser import open_code
from tests.web.conftest import code_of, new_context, notices, restore, type_in
from tests.web.homeworks import ANSWER, RELEASED, double, homework, publish, triple

pytestmark = [*in_a_browser, pytest.mark.usefixtures("without_python")]
HW5 = homework(triple, title="Homework <5> é", file="hw4.py", id="Übung 5")


@pytest.fixture
def computer(browser, host, sites, folder):
    """Open a page of the site in a browser of its own."""
    with ExitStack() as stack:

        def open_page(name="hw4.html", site=folder):
            context = stack.enter_context(new_context(browser, host))
            context.add_init_script("window.Worker = class { postMessage() {} terminate() {} }")
            page = context.new_page()
            page.goto(f"/{site.relative_to(sites).as_posix()}/{name}")
            return page

        yield open_page


def go_to(page, name):
    page.goto(f"{page.url.rpartition('/')[0]}/{name}")


def export(page):
    with page.expect_download() as download:
        page.locator("#export").dispatch_event("click")  # On a homework's page, it is in a dialog.
    return download.value.path().read_bytes()


def import_into(page, data):
    file = {"name": "work.json", "mimeType": "application/json", "buffer": data}
    page.set_input_files("#import-file", file)
    page.wait_for_function("() => !document.getElementById('import-file').value")
    return notices(page).inner_text()


def test_all_work_moves_to_another_computer_in_one_file(browser, host, folder, visit):
    publish(folder, homework(), HW5)
    for name, texts in ("hw4.html", ["# first\n", ANSWER]), ("übung-5.html", ["# Søren 🐍\n"]):
        page = visit(folder, name)
        for text in texts:
            open_code(page, text)
    index = visit(folder)
    data = export(index)
    with new_context(browser, host) as other:
        other.add_init_script("window.Worker = class { postMessage() {} terminate() {} }")
        page = other.new_page()
        page.goto(index.url + "hw4.html")
        open_code(page, "# begun here\n")
        assert "Imported Homework <5> é. Kept your code here" in import_into(page, data)
        expect(page.locator("#importing")).to_contain_text("and the code here later")
        page.click("text=Use the file's")
        page.reload()
        assert code_of(page) == ANSWER
        for why, text in ("Before importing", "# begun here\n"), ("Before opening", "# first\n"):
            restore(page, why)
            assert code_of(page) == text
        page.goto(index.url + "übung-5.html")
        assert code_of(page) == "# Søren 🐍\n"


def test_an_export_of_version_1_opens_and_a_bad_one_changes_nothing(folder, visit):
    data = (RELEASED.parent / "export-1.json").read_bytes()
    content = json.loads(data)
    [record] = content["work"]
    publish(folder, homework())
    page = visit(folder)
    open_code(page, ANSWER)
    bad = [
        (data[:200], "is damaged, or only part"),
        (b" ", "is empty"),
        (b"[1]", "is not from “Export all my work”"),
        ({"version": 3}, "from a newer version"),
        ({"work": [record, {**record, "text": None}]}, "is damaged"),
    ]
    for change, words in bad:
        changed = change if isinstance(change, bytes) else json.dumps(content | change).encode()
        assert words in import_into(page, changed)
        assert code_of(page) == ANSWER
    import_into(page, data.decode().encode("utf-16"))
    page.click("text=Use the file's")
    assert code_of(page) == record["text"]


def test_work_can_be_exported_when_storage_is_off(context, visit):
    context.add_init_script("Object.defineProperty(window, 'localStorage', {get() { throw 1; }})")
    page = visit()
    open_code(page, ANSWER)
    page.click("#earlier")
    assert [record["text"] for record in json.loads(export(page))["work"]] == [ANSWER]


def test_an_old_draft_never_replaces_finished_work(folder, computer):
    publish(folder, homework(), HW5)
    home, school = computer(), computer("übung-5.html")
    open_code(home, "# draft\n")
    import_into(school, export(home))
    open_code(home, ANSWER)
    open_code(school, "# five\n")
    words = import_into(home, export(school))
    assert "Imported Homework <5> é. Kept your code here for Homework 4" in words
    assert (code_of(home), home.locator("#importing").count()) == (ANSWER, 0)
    assert "Imported Homework 4." in import_into(school, export(home))
    go_to(school, "hw4.html")
    assert code_of(school) == ANSWER


def test_a_wrong_clock_replaces_nothing(folder, computer):
    publish(folder, homework(), HW5)
    home, school = computer(), computer()
    school.clock.set_fixed_time("2099-01-01")
    open_code(school, "# draft\n")
    import_into(home, draft := export(school))
    open_code(home, ANSWER)
    import_into(home, draft)
    assert code_of(home) == ANSWER


@pytest.mark.parametrize("mine", ["", ANSWER])
def test_another_courses_work_is_asked_about_and_can_be_undone(folder, computer, mine):
    publish(folder / "cs1", homework())
    publish(folder / "cs2", homework(triple))
    page, other = computer("", folder / "cs1"), computer("", folder / "cs2")
    if mine:
        open_code(page, mine)
    before = code_of(page)
    open_code(other, "# other\n")
    import_into(page, export(other))
    expect(page.locator("#importing")).to_contain_text("may be another course's")
    page.keyboard.press("Enter")
    assert code_of(page) == before
    import_into(page, export(other))
    page.click("text=Use the file's")
    assert code_of(page) == "# other\n" and "corrected" not in notices(page).inner_text()
    page.locator(".notice", has_text="Imported").get_by_text("Undo").click()
    page.reload()
    assert code_of(page) == before


def test_the_code_of_a_homework_that_the_site_lacks_is_offered(folder, computer):
    publish(folder / "old", homework())
    publish(folder / "new", homework(title="Loops", file="loops.py"), HW5)
    old, page = computer("", folder / "old"), computer("", folder / "new")
    open_code(old, ANSWER)
    import_into(page, data := export(old))
    with page.expect_download() as download:
        page.click("text=Download it")
    assert download.value.path().read_text() == ANSWER
    go_to(page, "loops.html")
    import_into(page, data)
    page.click("text=Use it on this page")
    assert code_of(page) == ANSWER


def test_a_record_of_version_2_opens_whole_with_no_false_news(folder, visit):
    [record] = json.loads((RELEASED.parent / "export-1.json").read_bytes())["work"]
    publish(folder, homework(double, triple))
    page = visit(folder, "licences.txt")
    place = page.evaluate("decodeURI(location.pathname.replace('licences.txt', ''))")
    earlier = [{"text": "# first\n", "at": 5, "why": "Before starting over"}]
    stored = json.dumps(record | {"place": place, "earlier": earlier})
    page.evaluate("([k, v]) => { localStorage[k] = v; }", [f"stringlab-work:{place}:hw4", stored])
    page = visit(folder)
    assert page.inner_text(".notice p").endswith("corrected. New: triple, now in your file.")
    type_in(page, "# new ")
    page.reload()
    assert code_of(page).startswith("# new " + record["text"].rstrip())
    restore(page, "Before starting over")
    assert code_of(page) == "# first\n"


@pytest.mark.parametrize("seed", [1, 2])
def test_no_edit_is_lost_among_three_browsers(folder, computer, seed):
    """Each edit adds a line. A line leaves an editor only if the learner says so, and is kept."""
    publish(folder, homework(), HW5)
    chance = random.Random(seed)
    pages = [computer() for _ in range(3)]
    exports = []
    ever_had = {page: set() for page in pages}

    def record_of(page):
        return page.evaluate(
            "JSON.parse(Object.entries(localStorage).find(([key]) => key.endsWith(':hw4'))[1])"
        )

    def edits_in(text):
        return {line for line in text.split("\n") if line.startswith("# edit")}

    for number in range(40):
        page = chance.choice(pages)
        before = edits_in(record_of(page)["text"])
        move = chance.choice(["edit", "edit", "export", "import", "import"])
        was_asked = False
        if move == "edit":
            page.focus(".cm-content")
            page.keyboard.press("Control+Home")
            page.keyboard.insert_text(f"# edit {number}\n")
        elif move == "export" and before:
            exports.append(export(page))
        elif move == "import" and exports:
            data = chance.choice(exports[-3:])
            ever_had[page] |= edits_in(json.loads(data)["work"][0]["text"])
            import_into(page, data)
            if was_asked := page.locator("#importing").count():
                page.click(chance.choice(["text=Use the file's", "text=Keep what is here"]))
                expect(page.locator("#importing")).to_have_count(0)
        record = record_of(page)
        assert was_asked or before <= edits_in(record["text"]), number
        ever_had[page] |= edits_in(record["text"])
        kept = [record["text"], *(version["text"] for version in record["earlier"])]
        assert ever_had[page] <= set().union(*map(edits_in, kept)), number
    assert any(len(edits) > 4 for edits in ever_had.values())
