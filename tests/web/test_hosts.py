"""The site on hosts that are slow, odd, locked or gone."""

from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from tests.helpers import DECODER, in_a_browser
from tests.web.conftest import check, code_of, notices, type_in
from tests.web.homeworks import ANSWER, double, homework, publish, triple
from tests.web.hosts import Page, Redirect, odd_host

pytestmark = in_a_browser
with_service_worker = pytest.mark.parametrize("context", ["allow"], indirect=True)
STORED = "so this is a stored copy"


@pytest.fixture
def home(folder, sites):
    """The path of a published course, whose index stores it without waiting for Python."""
    publish(folder, homework(), flags=["--title", "CS 1"])
    return quote(f"/{folder.relative_to(sites).as_posix()}/")


def stored_page(context, path):
    page = context.new_page()
    page.goto(path)
    expect(page.locator("#offline")).to_contain_text("works offline")
    return page


def test_one_can_read_and_type_before_python_arrives(host, visit):
    host.rule = lambda path: host.hold() if path.endswith("worker.js") else None
    page = visit()
    type_in(page, "# early ")
    page.click("#problems >> text=playPoker")
    assert "straight flush" in page.inner_text("#statement")
    assert (page.inner_text("#status"), code_of(page)[:8]) == ("Loading Python…", "# early ")


def test_a_slow_first_visit_shows_words_and_not_a_blank_page(context, host):
    host.rule = lambda path: None if path == "/hw4/" else host.hold()
    page = context.new_page()
    page.goto("/hw4/", wait_until="commit")
    page.wait_for_function("() => performance.getEntriesByType('paint').length")
    assert "still loading" in page.inner_text("#unsupported")
    host.behave()
    expect(page.locator("#app")).to_be_visible()


@with_service_worker
def test_it_asks_nothing_elsewhere_works_offline_and_takes_an_update(context, host, folder, visit):
    asked = []
    context.on("request", lambda request: asked.append(request.url))
    publish(folder, homework())
    page = visit(folder)
    assert check(page, ANSWER).startswith("5 / 5")
    expect(page.locator("#offline")).to_contain_text("works offline")
    host.missing = "/"
    context.set_offline(True)
    page.reload()
    assert check(page).startswith("5 / 5")
    assert f"cannot be reached, {STORED}" in notices(page).inner_text()
    publish(folder, homework(double, triple))
    host.behave()
    context.set_offline(False)
    expect(notices(page)).to_contain_text("has been corrected")
    page.click("button:text('Reload')")
    expect(notices(page)).to_contain_text("New: triple")
    assert check(page).startswith("5 / 10")
    assert (STORED in notices(page).inner_text(), "fresh" in page.url) == (False, False)
    assert len(list(folder.glob("homework-*"))) == 1
    assert [url for url in asked if not url.startswith((page.url, "blob:"))] == []


@with_service_worker
@pytest.mark.usefixtures("without_python")
def test_a_slow_host_gives_the_stored_copy_until_it_answers(context, host, home, folder):
    page = stored_page(context, home)
    host.rule = lambda path: host.hold()
    page.goto(home + "hw4.html")
    assert f"slow to answer, {STORED}" in notices(page).inner_text()
    host.behave()
    expect(notices(page)).to_be_empty()
    publish(folder, homework(double, triple))
    host.rule = lambda path: host.hold()
    page.reload()
    host.behave()
    expect(notices(page)).to_contain_text("has been corrected since")


@with_service_worker
@pytest.mark.usefixtures("without_python")
def test_an_expired_sign_in_is_said_and_leads_to_the_hosts_own_page(context, host, home, tmp_path):
    page = stored_page(context, home)
    sign_in = Page(200, "<h1>Who are you?</h1>")
    with odd_host(tmp_path) as elsewhere:
        elsewhere.rule = lambda path: sign_in
        locks = [
            (Redirect(f"{elsewhere.address}/login"), "Sign in"),
            (Redirect("/login"), "Sign in"),
            (sign_in._replace(status=403), "Sign in"),
            (sign_in, "See what it sends"),
        ]
        for lock, label in locks:
            host.rule = lambda path, lock=lock: sign_in if path == "/login" else lock
            page.goto(home + "hw4.html")
            assert STORED in notices(page).inner_text()
            page.click(f"button:text('{label}')")
            expect(page.locator("h1")).to_have_text("Who are you?")


def odd_rules(home):
    """For each kind of host, the link that it needs and what it does with some paths."""
    bare, index, page = home[:-1], home + "index.html", home + "hw4"
    return {
        "redirects to index.html": (home, {home: Redirect(index)}),
        "drops .html": (
            index,
            {index: Redirect(home), page + ".html": Redirect(page), page: page + ".html"},
        ),
        "adds a slash": (home, {page + ".html": Redirect(page + "/"), page + "/": page + ".html"}),
        "forbids the folder": (index, {home: Page(403, "Forbidden")}),
        "lists the folder": (index, {home: Page(200, "Index of /")}),
        "has no slash": (bare, {bare: index}),
        "drops the slash": (home, {home: Redirect(bare), index: Redirect(bare), bare: index}),
    }


@with_service_worker
@pytest.mark.usefixtures("without_python")
@pytest.mark.parametrize("kind", odd_rules("/"))
def test_an_odd_host_works_on_each_visit_and_offline(context, host, home, kind):
    link, answers = odd_rules(home)[kind]
    host.rule = answers.get
    page = context.new_page()
    page.goto(link)
    is_outside = not page.url.startswith(host.address + home)
    words = "opens only at this address" if is_outside else "works offline"
    expect(page.locator("#offline")).to_contain_text(words)
    page.goto(link)
    page.click("#assignments a")
    type_in(page, "# mine ")
    page.reload()
    page.click("#course")
    expect(page.locator("#assignments")).to_contain_text("Started")
    assert notices(page).inner_text() == ""
    host.rule = lambda path: Page(503, "Down")
    page.goto(home + "index.html" if is_outside else link)
    page.click("#assignments a")
    assert (code_of(page)[:7], STORED in notices(page).inner_text()) == ("# mine ", True)


@with_service_worker
@pytest.mark.usefixtures("without_python")
def test_a_failed_offline_install_says_why_and_can_be_tried_again(context, host, home):
    host.missing = "service-worker.js"
    page = context.new_page()
    page.goto(home)
    expect(page.locator("#offline")).to_contain_text("does not let it be stored")
    host.behave()
    # A sign-in page in the place of a file must not be kept as that file.
    host.rule = lambda path: Page(200, "Who are you?") if path.endswith(".wasm") else None
    page.reload()
    expect(notices(page)).to_contain_text("could not be stored for offline use")
    expect(page.locator("#offline")).to_contain_text("needs a connection")
    assert "pyodide.asm.wasm" in notices(page).inner_text()
    host.behave()
    page.click("text=Try again")
    expect(page.locator("#offline")).to_contain_text("works offline")


def test_each_failed_download_gets_a_plain_message_and_another_try(context, host, visit):
    # Any route turns off the browser's cache, which would hide that a file has gone missing.
    context.route("**/no such file", lambda route: route.abort())
    host.missing = "worker.js"
    page = visit()
    for missing_next in "asm.wasm", "python_stdlib.zip", "homework.zip", "nothing":
        expect(page.locator("#status")).to_have_text("Python is not loaded")
        assert "Python could not be loaded" in page.inner_text("#notices")
        host.missing = missing_next
        page.click("text=Try again")
    assert check(page, DECODER).startswith("0 / 30 + 0.5")
    assert "Python could not be loaded" not in page.inner_text("#notices")


def test_a_browser_that_cannot_run_it_is_told(host, context, visit):
    context.add_init_script("delete window.Worker")
    expect(visit().locator("#notices")).to_contain_text("newer browser")
    host.missing = "main.js"
    context.route("**/main.js", lambda route: route.abort())
    expect(visit().locator("#unsupported")).to_contain_text("recent browser")
