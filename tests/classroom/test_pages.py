import shutil
import subprocess

import pytest
from playwright.sync_api import sync_playwright

from tests.helpers import COMMAND, ROOT, SOLVED, needs

pytestmark = needs("chromium")
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    pile = folder / "class"
    pile.mkdir()
    for name in "a.py", "b.py":
        shutil.copy(ROOT / "examples/hw3b.py", pile / name)
    (pile / ("long" * 30 + ".py")).write_text(SOLVED)
    (pile / "essay.pdf").write_text("")
    (pile / f"{MARKUP} é#%.py").write_text(
        f"def funDecode1(m): return '{MARKUP}' * 9\ndef funDecode2(m): raise OSError('{MARKUP}')"
    )
    subprocess.run([*COMMAND, "grade", pile, "--out", folder / "out"], check=True)
    return folder / "out"


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser, results):
    page = browser.new_page(offline=True)
    page.goto((results / "index.html").as_uri())
    yield page
    page.close()


def test_index_sums_up_the_class(page):
    spread = page.locator("#spread tr")
    assert [text.split() for text in spread.all_inner_texts()] == [
        ["33", "points", "1", "learner"],
        ["0", "points", "3", "learners"],
    ]
    short, long = (bar.bounding_box()["width"] for bar in spread.locator(".bar").all())
    assert long == pytest.approx(3 * short, rel=0.01)
    assert "33% (1 of 3)" in page.locator("#rates tr").first.inner_text()
    commonest = page.locator(".card").first.inner_text()
    assert "2 learners" in commonest
    assert "mastermindScore('ab', 'bb')" in commonest


def test_every_link_opens_that_learners_page(page):
    learners = page.locator(".learners a").all_inner_texts()
    assert len(learners) == 5
    for index, learner in enumerate(learners):
        page.locator(".learners a").nth(index).click()
        assert page.locator("h1").inner_text() == learner
        assert page.locator("a").count() == 0, "a learner's page must not lead to the class"
        page.go_back()


@pytest.mark.parametrize(("width", "media"), [(360, "screen"), (700, "print"), (1200, "screen")])
def test_pages_fit_fetch_nothing_and_hold_no_learners_markup(page, results, width, media):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.set_viewport_size({"width": width, "height": 700})
    page.emulate_media(media=media)
    files = sorted(results.rglob("*.html"))
    for file in files:
        page.goto(file.as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") <= width, file.name
        assert page.locator("img, script").count() == 0
    assert len(requests) == len(files)
    assert MARKUP in page.inner_text("body")
