"""Work is never lost, and the site stands on its own."""

import io
import json
import re
import shutil
import subprocess
import urllib.request
import zipfile

import pytest
from playwright.sync_api import Error, expect

from benchmarks.browser import open_code
from stringlab.web.toolchain import PAGE
from tests.helpers import COMMAND, DECODER, ROOT, in_a_browser
from tests.web.conftest import build, check, code_of

pytestmark = in_a_browser
KEY = "stringlab:hw3b.py:Homework 3b"
# As the released page writes it. Learners have records like this one, so it must never change.
RECORD_OF_VERSION_1 = r"""{"version":1,
"text":"# Søren’s\ndef playPoker(deck, players):\n\treturn 1\n",
"at":1790000000000,"place":"/some%20course/hw3b/","earlier":[
{"text":"# second\n","at":1789000000000,"why":"Before starting over"},
{"text":"# first\n","at":1788000000000,"why":"From another tab"}]}"""


def type_in(page, text):
    page.click(".cm-content")
    page.keyboard.press("Control+Home")
    page.keyboard.type(text)


def test_one_can_read_and_type_before_python_arrives(context, visit):
    held = []
    context.route("**/worker.js", lambda route: held.append(route))
    page = visit()
    type_in(page, "# early ")
    page.click("#problems >> text=playPoker")
    assert "straight flush" in page.inner_text("#statement")
    assert (page.inner_text("#status"), code_of(page)[:8]) == ("Loading Python…", "# early ")
    for route in held:
        route.abort()


@pytest.mark.usefixtures("without_python")
def test_work_survives_a_reload_and_a_crash_and_is_kept_apart(context, visit):
    page = visit()
    type_in(page, "# one ")
    page.reload()
    type_in(page, "# two ")
    with page.expect_event("crash"), pytest.raises(Error):
        page.goto("chrome://crash")
    assert code_of(visit()).startswith("# two # one # hw3b.py")
    assert code_of(visit("hw4")).startswith("# hw4.py")


@pytest.mark.usefixtures("without_python")
@pytest.mark.parametrize("key", [KEY, "stringlab:hw3b.py:An earlier title"])
def test_a_record_of_version_1_opens_whole(visit, key):
    page = visit()
    page.evaluate("([key, value]) => localStorage.setItem(key, value)", [key, RECORD_OF_VERSION_1])
    page.reload()
    assert code_of(page) == "# Søren’s\ndef playPoker(deck, players):\n\treturn 1\n"
    for why, text in ("Before starting over", "# second\n"), ("From another tab", "# first\n"):
        page.click("#earlier")
        page.locator("#versions li", has_text=why).get_by_text("Restore").click()
        assert code_of(page) == text


@pytest.mark.usefixtures("without_python")
def test_two_tabs_share_the_work_and_overwrite_nothing(visit):
    first, second = visit(), visit()
    type_in(first, "# first ")
    expect(second.locator("#editor")).to_contain_text("# first ")
    type_in(second, "# second ")
    expect(first.locator("#editor")).to_contain_text("# second # first ")
    first.close()
    # A write that this tab never heard of, as when it was frozen.
    record = {"version": 1, "text": "# unheard", "at": 1, "place": "/", "earlier": []}
    second.evaluate("([key, value]) => localStorage.setItem(key, value)", [KEY, json.dumps(record)])
    type_in(second, "x")
    second.click("#earlier")
    second.click("text=Restore")
    assert code_of(second) == "# unheard"


@pytest.mark.usefixtures("without_python")
def test_starting_over_can_be_undone_even_after_a_reload(visit):
    page = visit()
    open_code(page, DECODER)
    page.click("#start-over")
    assert "return 42" in code_of(page)
    page.click("button:text('Undo')")
    assert code_of(page) == DECODER
    page.click("#start-over")
    page.reload()
    page.click("#earlier")
    page.click("text=Restore")
    assert code_of(page) == DECODER


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.usefixtures("without_python")
def test_a_file_opens_however_it_was_saved(visit, encoding):
    page = visit()
    data = "# It’s mine\r\nx = 1\r\n".encode(encoding)
    page.set_input_files("#file", {"name": "a.py", "mimeType": "text/plain", "buffer": data})
    page.wait_for_selector(".notice")
    assert code_of(page) == "# It’s mine\nx = 1\n"


@pytest.mark.parametrize(
    "script",
    [
        "Object.defineProperty(window, 'localStorage', {get() { throw new Error('off'); }})",
        "for (let n = 2 ** 22, i = 0; n; ) "
        "try { localStorage.setItem(i++, 'x'.repeat(n)); } catch { n >>= 1; }",
    ],
    ids=["off", "full"],
)
@pytest.mark.usefixtures("without_python")
def test_storage_that_does_not_work_is_said_so(context, visit, script):
    context.add_init_script(script)
    page = visit()
    type_in(page, "# mine ")
    assert ("not being saved" in page.inner_text("#notices"), page.inner_text("#saved")) == (
        True,
        "Not saved",
    )
    assert code_of(page).startswith("# mine ")


@pytest.mark.parametrize("context", ["allow"], indirect=True)
def test_it_asks_nothing_elsewhere_works_offline_and_takes_an_update(
    context, host, sites, visit, tmp_path
):
    asked = []
    context.on("request", lambda request: asked.append(request.url))
    source = (ROOT / "examples/hw4/assignment.py").read_text()
    shutil.copytree(sites / "hw4", sites / "changing")
    page = visit("changing")
    type_in(page, "# mine ")
    expect(page.locator("#offline")).to_contain_text("works offline")
    host.missing = "/"
    context.set_offline(True)
    page.reload()
    assert check(page).startswith("0 / 20")
    context.set_offline(False)
    host.missing = "nothing"
    (tmp_path / "new.py").write_text(
        source.replace("points=4", "points=9").replace("Homework 4", "Loops")
    )
    build(sites / "changing", "--assignment", tmp_path / "new.py")
    page.reload()
    assert (check(page)[:6], code_of(page)[:7]) == ("0 / 25", "# mine ")
    assert len(list((sites / "changing").glob("homework-*"))) == 1
    assert [
        url for url in asked if not url.startswith((f"{host.address}/changing/", "blob:"))
    ] == []


def test_each_failed_download_gets_a_plain_message_and_another_try(context, host, visit):
    # Any route turns off the browser's cache, which would hide that a file has gone missing.
    context.route("**/no such file", lambda route: route.abort())
    host.missing = "worker.js"
    page = visit()
    for missing_next in "asm.wasm", "python_stdlib.zip", "grader.zip", "nothing":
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
    expect(visit().locator("#unsupported")).to_contain_text("could not start")


def test_an_instructors_site_holds_no_model_answer_but_has_its_licences(sites):
    [grader] = (sites / "hw4").glob("homework-*/grader.zip")
    with zipfile.ZipFile(io.BytesIO(grader.read_bytes())) as archive:
        names, contents = archive.namelist(), b"".join(map(archive.read, archive.namelist()))
    assert [name for name in names if re.search(r"hw3b|solutions|\.py$", name)] == []
    assert b"year % 400" not in contents + (sites / "hw4/index.html").read_bytes()
    licences = (sites / "hw4/licences.txt").read_text("utf-8")
    assert all(
        name in licences
        for name in ("Pyodide", "PYTHON SOFTWARE", "@codemirror/view", "markdown-it")
    )
    assert '"resolved"' not in (PAGE / "package-lock.json").read_text()


def test_it_serves_on_the_loopback_address(sites, monkeypatch):
    monkeypatch.setenv("BROWSER", "true")
    with subprocess.Popen(
        [*COMMAND, "web", "--port", "0"], stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            address = re.search(r"http://127\.0\.0\.1:(\d+)/", server.stdout.readline())
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(
                address[0]
            ) as reply:
                assert b"<title>Homework 3b</title>" in reply.read()
            second = subprocess.run(
                [*COMMAND, "web", "--port", address[1]], capture_output=True, text=True
            )
            assert (second.returncode, "another --port" in second.stderr) == (2, True)
        finally:
            server.terminate()


def test_building_names_what_it_lacks_and_replaces_no_other_site(run, tmp_path):
    bare = dict.fromkeys(["PATH", "XDG_CACHE_HOME"], str(tmp_path))
    assert "needs Node.js 20" in run("web", "--out", "site", env=bare).stderr
    (tmp_path / "index.html").write_text("mine")
    assert (run("web", "--out", ".").returncode, (tmp_path / "index.html").read_text()) == (
        2,
        "mine",
    )
