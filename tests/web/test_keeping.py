"""Work is never lost, and the page says that it is saved only when it is."""

import json

import pytest
from playwright.sync_api import Error, expect

from tests.helpers import DECODER, in_a_browser
from tests.web.browser import open_code
from tests.web.conftest import code_of, notices, restore, type_in
from tests.web.doing import type_at
from tests.web.homeworks import double, homework, publish, served, store_released_record

pytestmark = [*in_a_browser, pytest.mark.usefixtures("without_python")]
KEY = "stringlab-work-3:/some course/hw3b/:hw3b"
RELEASED_TEXT = "# Søren’s\ndef double(n):\n\treturn n + n\n"
FILL_STORAGE = """for (let n = 2 ** 22, i = 0; n; )
  try { localStorage.setItem(i++, 'x'.repeat(n)); } catch { n >>= 1; }"""
DROP = """([target, files]) => {
  const dataTransfer = new DataTransfer();
  for (const [name, text] of files) dataTransfer.items.add(new File([text], name));
  const options = {dataTransfer, bubbles: true, cancelable: true, clientX: 700, clientY: 200};
  return document.querySelector(target).dispatchEvent(new DragEvent('drop', options));
}"""


def test_work_survives_a_reload_and_a_crash_and_is_kept_apart(context, visit):
    page = visit()
    type_in(page, "# one ")
    page.reload()
    type_in(page, "# two ")
    with page.expect_event("crash"), pytest.raises(Error):
        page.goto("chrome://crash")
    assert code_of(visit()).startswith("# two # one # hw3b.py")
    assert code_of(visit("hw4")).startswith("# hw4.py")


def test_two_tabs_share_the_work_and_overwrite_nothing(visit):
    first, second = visit(), visit()
    type_in(first, "# first ")
    expect(second.locator("#editor")).to_contain_text("# first ")
    type_in(second, "# second ")
    expect(first.locator("#editor")).to_contain_text("# second # first ")
    first.close()
    # A write that this tab never heard of, as when it was frozen.
    second.evaluate(
        """key => {
          const record = {...JSON.parse(localStorage[key]), text: '# unheard'};
          localStorage[key] = JSON.stringify(record);
          document.execCommand('insertText', false, 'x');
        }""",
        KEY,
    )
    assert code_of(second).startswith("# second x# first ")
    restore(second, "From another tab")
    assert code_of(second) == "# unheard"


def test_undo_takes_back_only_this_tabs_typing(visit):
    first, second = visit(), visit()
    type_in(first, "# first ")
    expect(second.locator("#editor")).to_contain_text("# first ")
    second.focus(".cm-content")
    second.keyboard.press("Control+z")
    assert code_of(second).startswith("# first ")


@pytest.mark.parametrize("line", [60, 150, 299])
def test_several_lines_from_an_input_method_cost_no_other_line(visit, line):
    page = visit()
    lines = [f"x = {number}\n" for number in range(300)]
    open_code(page, "".join(lines))
    type_at(page, line + 1, "# one\n# two\n")
    assert code_of(page) == "".join([*lines[:line], "# one\n# two\n", *lines[line:]])


def test_starting_over_can_be_undone_even_after_a_reload(visit):
    page = visit()
    open_code(page, DECODER)
    page.click("#start-over")
    assert "return 42" in code_of(page)
    page.click("button:text('Undo')")
    assert code_of(page) == DECODER
    page.click("#start-over")
    page.reload()
    restore(page, "Before starting over")
    assert code_of(page) == DECODER


def test_a_file_opens_however_it_was_saved(visit):
    page = visit()
    for encoding in "utf-8-sig", "utf-16", "cp1252":
        data = f"# It’s {encoding}\r\nx = 1\r\n".encode(encoding)
        page.set_input_files("#file", {"name": "a.py", "mimeType": "text/plain", "buffer": data})
        expect(page.locator("#editor")).to_contain_text(encoding)
        assert code_of(page) == f"# It’s {encoding}\nx = 1\n"
        page.wait_for_function("() => !document.getElementById('file').value")


@pytest.mark.parametrize(
    "script",
    [
        "Object.defineProperty(window, 'localStorage', {get() { throw new Error('off'); }})",
        FILL_STORAGE,
    ],
    ids=["off", "full"],
)
def test_storage_that_does_not_work_is_said_so(context, visit, script):
    context.add_init_script(script)
    page = visit()
    type_in(page, "# mine ")
    assert ("not being saved" in page.inner_text("#notices"), page.inner_text("#saved")) == (
        True,
        "Not saved",
    )
    assert code_of(page).startswith("# mine ")


def test_with_full_storage_nothing_is_said_to_be_kept_and_room_can_be_made(visit):
    page = visit()
    open_code(page, "# old\n" * 500)
    open_code(page, DECODER)
    page.evaluate(FILL_STORAGE)
    open_code(page, "# new\n" * 50)
    assert page.inner_text("#saved") == "Not saved"
    assert "is kept only until you leave" in notices(page).inner_text()
    page.click("#earlier")
    page.locator("#own-versions li", has_text="500 lines").get_by_text("Delete").click()
    expect(page.locator("#saved")).to_have_text("Saved in this browser")
    page.reload()
    assert code_of(page) == "# new\n" * 50


def test_work_is_stored_again_when_storage_is_cleared(visit):
    page = visit()
    assert page.inner_text("#saved") == ""
    open_code(page, DECODER)
    open_code(page, "# mine\n")
    page.evaluate("localStorage.clear()")  # As from the browser's settings, no event tells of it.
    page.wait_for_function("key => key in localStorage", arg=KEY)
    # Now another tab begins a record of its own before this one notices.
    page.evaluate(
        """key => {
          const begun = {text: 'starter', at: 0, since: 1, earlier: []};
          localStorage[key] = JSON.stringify({...JSON.parse(localStorage[key]), ...begun});
        }""",
        KEY,
    )
    page.reload()
    assert code_of(page) == "# mine\n"
    restore(page, "Before opening")
    assert code_of(page) == DECODER


def test_a_record_that_cannot_be_read_is_set_aside(context, visit):
    context.add_init_script(f'localStorage[{KEY!r}] ??= \'{{"text": "# cut sh\'')
    page = visit()
    restore(page, "cannot read")
    assert code_of(page) == '{"text": "# cut sh'


def select_all_and_type(page):
    page.keyboard.press("Control+a")
    page.keyboard.type("abc")


def select_all_and_paste_more(page):
    page.keyboard.press("Control+a")
    page.keyboard.insert_text("# something else\n" * 20)


def hold_backspace(page):
    for _ in range(60):
        page.keyboard.press("Backspace")


@pytest.mark.parametrize("delete", [select_all_and_type, select_all_and_paste_more, hold_backspace])
def test_a_large_deletion_can_be_undone_after_a_reload(visit, delete):
    page = visit()
    open_code(page, DECODER)
    page.click(".cm-content")
    page.keyboard.press("Control+End")
    delete(page)
    page.reload()
    assert code_of(page) != DECODER
    restore(page, "Before a large deletion")
    assert code_of(page) == DECODER


def test_small_deletions_add_up_and_indenting_is_none(visit):
    text = "".join(f"step_{number} = {number}\n" for number in range(10))
    page = visit()
    open_code(page, text)
    page.reload()
    page.click(".cm-content")
    for key in "Control+a", "Tab", "Shift+Tab", "Control+Home":
        page.keyboard.press(key)
    assert page.evaluate("key => JSON.parse(localStorage[key]).earlier", KEY) == []
    for _ in range(6):
        for key in "Shift+ArrowDown", "Delete", "Enter":
            page.keyboard.press(key)
    page.reload()
    restore(page, "when you opened the page")
    assert code_of(page) == text


def test_many_later_versions_do_not_push_out_the_one_that_holds_most(visit):
    page = visit()
    open_code(page, DECODER)
    for number in range(45):
        page.evaluate(DROP, ["body", [["try.py", f"x = {number}\n"]]])
        page.wait_for_function("n => editor.innerText.includes(`x = ${n}`)", arg=number)
    record = json.loads(page.evaluate("key => localStorage[key]", KEY))
    kept = [version["text"] for version in record["earlier"]]
    assert (len(kept), kept[0], kept[-1]) == (40, "x = 43\n", DECODER)


def test_a_dropped_file_opens_in_place_of_the_code(visit):
    page = visit()
    type_in(page, "# mine ")
    mine = code_of(page)
    for files, words in [
        ([["a.py", "a"], ["b.py", "b"]], "one file at a time"),
        ([["hw4.pack", "{}"]], "hw4.pack is an assignment for the terminal"),
        ([["photo.png", "\0"]], "photo.png is not a text file"),
    ]:
        page.evaluate(DROP, [".cm-content", files])
        expect(notices(page)).to_contain_text(words)
    assert code_of(page) == mine
    for target in ".cm-content", "#statement":
        is_left_to_the_browser = page.evaluate(DROP, [target, [["hw3b.py", DECODER]]])
        expect(notices(page)).to_contain_text("before opening hw3b.py is kept")
        assert (is_left_to_the_browser, code_of(page)) == (False, DECODER)
        page.click("button:text('Undo')")
        assert code_of(page) == mine


def test_two_courses_on_one_host_keep_their_own_homework_4(folder, visit):
    for course in "cs1", "cs2":
        publish(folder / course, homework())
        type_in(visit(folder / course), f"# {course} ")
    for course in "cs1", "cs2":
        assert code_of(visit(folder / course)).startswith(f"# {course} # hw4.py")


def test_the_local_server_keeps_work_by_the_assignments_path(context, tmp_path):
    page = context.new_page()
    with served(tmp_path / "a", homework()) as (server, _):
        page.goto(server.address)
        type_in(page, "# a ")
        with served(tmp_path / "b", homework()) as (_, files):
            server.files = files
            page.reload()
            assert code_of(page).startswith("# hw4.py")
        with served(tmp_path / "a", homework(title="Loops")) as (_, files):
            server.files = files
            page.reload()
            assert code_of(page).startswith("# a # hw4.py")


def test_work_follows_every_change_of_title_and_name(folder, visit):
    publish(folder, homework())
    old_tab = visit(folder)
    type_in(old_tab, "0")
    changes = [
        {"title": "Loops"},
        {},
        {"title": "Loops"},
        {"title": "Loops", "file": "loops.py"},
        {"title": "Loops"},
        {"title": "Week 4", "file": "week4.py", "id": "hw4"},
    ]
    for number, change in enumerate(changes, start=1):
        publish(folder, homework(**change))
        with visit(folder) as page:
            type_in(page, str(number))
    expect(old_tab.locator("#editor")).to_contain_text("6543210# hw4.py")
    type_in(old_tab, "7")
    assert code_of(visit(folder)).startswith("76543210# hw4.py")


def test_work_on_a_homework_that_was_replaced_can_still_be_had(folder, visit):
    publish(folder, homework())
    page = visit(folder)
    open_code(page, "# mine\n")
    publish(folder, homework(title="Loops", file="loops.py"), flags=["--force"])
    page.reload()
    assert code_of(page).startswith("# loops.py")
    page.click("#earlier")
    page.locator("#other-versions li", has_text="Homework 4").get_by_text("Copy here").click()
    assert code_of(page) == "# mine\n"


@pytest.mark.parametrize("change", [{}, {"title": "Loops"}, {"file": "loops.py"}], ids=str)
def test_a_record_that_the_released_page_stored_opens_whole(folder, visit, change):
    publish(folder, homework(**change))
    page = visit(folder)
    store_released_record(page)
    page.reload()
    assert (code_of(page), page.inner_text("#saved")) == (RELEASED_TEXT, "Saved in this browser")
    for why, text in ("Before starting over", "# second\n"), ("Before opening", "# first\n"):
        restore(page, why)
        page.reload()
        assert code_of(page) == text


def test_a_released_record_opens_on_the_local_server_and_is_offered_new_stubs(context, tmp_path):
    def triple(n):
        return 3 * n

    with served(tmp_path, homework(double, triple)) as (server, _):
        page = context.new_page()
        page.goto(server.address)
        store_released_record(page)
        page.reload()
        assert code_of(page) == RELEASED_TEXT
        expect(notices(page)).to_contain_text("nothing for triple")
        type_in(page, "def triple(n): pass")
        expect(notices(page)).not_to_contain_text("nothing for triple")
        store_released_record(page)
        page.reload()
        page.click("button:text('Add')")
        assert code_of(page) == RELEASED_TEXT + "\n\ndef triple(n):\n    return 42\n"


def test_a_released_record_from_another_path_is_offered_and_not_taken(folder, visit):
    publish(folder, homework())
    page = visit(folder)
    store_released_record(page, place="/another%20course/")
    page.reload()
    assert code_of(page).startswith("# hw4.py")
    page.click("text=Show it")
    assert page.locator("#other-versions li", has_text="at /another course/").count() == 3
    page.click("text=Copy here")
    assert code_of(page) == RELEASED_TEXT


def test_what_a_released_tab_stores_later_is_not_lost(folder, visit):
    publish(folder, homework())
    page = visit(folder)
    store_released_record(page)
    page.reload()
    type_in(page, "# new page ")
    page.evaluate(
        """key => localStorage[key] = JSON.stringify(
          {...JSON.parse(localStorage[key]), text: '# old tab', at: Date.now() + 1e12})""",
        "stringlab:hw4.py:Homework 4",
    )
    page.reload()
    assert code_of(page) == "# old tab"
    restore(page, "From an earlier version")
    assert code_of(page) == "# new page " + RELEASED_TEXT


def test_it_asks_for_lasting_storage_and_warns_until_that_is_dismissed(context, visit):
    context.add_init_script("navigator.storage.persist = async () => !(window.asked = true)")
    page = visit()
    type_in(page, "x")
    expect(notices(page)).to_contain_text("a private window forgets it. Download")
    page.click("text=Dismiss")
    page.reload()
    type_in(page, "x")
    assert (page.evaluate("window.asked"), notices(page).inner_text()) == (True, "")


def test_safari_and_frames_get_a_warning_and_a_weaker_claim(context, folder, visit):
    folder.mkdir()
    frame = '<iframe src="/some course/hw3b/" width="1200" height="700"></iframe>'
    (folder / "index.html").write_text(frame)
    page = visit(folder)
    framed = page.frames[1]
    framed.locator(".cm-content").press("x")
    expect(notices(framed)).to_contain_text("Inside another site's page")
    assert framed.inner_text("#saved") == "Saved for now"
    context.add_init_script(
        "Object.defineProperty(navigator, 'vendor', {value: 'Apple Computer, Inc.'})"
    )
    page = visit()
    type_in(page, "x")
    expect(notices(page)).to_contain_text("after seven days")
    assert page.inner_text("#saved") == "Saved for now"
