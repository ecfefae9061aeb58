import re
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
    download = folder / "class"
    download.mkdir()
    for name in "a.py", "b.py":
        shutil.copy(ROOT / "examples/hw3b.py", download / name)
    (download / ("long" * 30 + ".py")).write_text(SOLVED)
    (download / "essay.pdf").write_text("")
    (download / f"{MARKUP} é#%.py").write_text(
        f"def funDecode1(m): return '{MARKUP}' * 9\ndef funDecode2(m): raise OSError('{MARKUP}')"
    )
    shutil.copy(ROOT / "examples/class/uses_a_list.py", download / "c.py")
    (folder / "list.csv").write_text(f"name,section\na,A\nb,{MARKUP}\nc,A\nessay,A\nz,A\n")
    (folder / "marks.csv").write_text(f"learner,override,comment\nb,9,{MARKUP}\n")
    flags = ["--roster", folder / "list.csv", "--marks", folder / "marks.csv"]
    subprocess.run([*COMMAND, "grade", download, "--out", folder / "out", *flags], check=True)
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
        ["0", "points", "4", "learners"],
    ]
    short, long = (bar.bounding_box()["width"] for bar in spread.locator(".bar").all())
    assert long == pytest.approx(4 * short, rel=0.01)
    assert "33% (1 of 3)" in page.locator("#rates tr").first.inner_text()
    assert "(1 of 1)" in page.locator("#rates tr", has_text="funDecode3").inner_text()
    assert "1 for funDecode3" in page.locator("#rates + p").inner_text()
    commonest = page.locator(".card").first.inner_text()
    assert "2 learners" in commonest
    assert "mastermindScore('ab', 'bb')" in commonest
    assert page.locator(".card").first.locator("a").all_inner_texts() == ["a", "b"]


@pytest.mark.parametrize("width", [390, 1280])
def test_index_starts_with_the_table_whose_notes_and_scores_can_be_read(page, width):
    page.set_viewport_size({"width": width, "height": 800})
    assert "handed in nothing (1)" in page.inner_text("#overview")
    row = page.locator(".learners tbody tr", has_text="mastermindScore").first
    assert page.locator(".learners tbody tr").first.bounding_box()["y"] < 500
    note = row.locator("td").last.bounding_box()
    assert note["x"] + note["width"] <= width
    assert row.locator("td.number").nth(1).is_visible()


def test_index_lists_who_needs_attention(page):
    groups = page.locator("#attention h3").all()
    people = {h.inner_text(): h.locator("+ * a").all_inner_texts() for h in groups}
    assert people["Handed in, but not graded · 1"] == ["essay"]
    assert people["Handed in nothing · 1"] == ["z"]
    assert people["Right, but lost points to a rule · 1"] == ["c"]


def test_the_table_is_sorted_and_narrowed(page):
    for _ in "up", "down":
        page.get_by_role("button", name="Final").click()
    assert page.locator(".learners b").all_inner_texts() == ["33", "9", "0", "0", "0", "", ""]
    page.select_option("#section", MARKUP)
    assert page.locator(".learners a:visible").all_inner_texts() == ["b"]
    page.select_option("#section", index=0)
    assert page.locator(".learners a:visible").count() == 7


def test_a_style_finding_has_its_points_and_leads_to_its_line(page, results):
    page.goto((results / "feedback/c.html").as_uri())
    finding = page.locator("li", has=page.locator(".points")).last
    assert re.search(r"\([25] points", finding.inner_text())
    finding.locator("a").first.click()
    lines = (ROOT / "examples/class/uses_a_list.py").read_text().split("\n")
    assert (
        page.locator(":target").inner_text()
        == lines[int(finding.locator("a").first.inner_text()) - 1]
    )


def test_every_link_opens_that_learners_page(page):
    learners = page.locator(".learners a").all_inner_texts()
    assert len(learners) == 7
    for index, learner in enumerate(learners):
        page.locator(".learners a").nth(index).click()
        assert page.locator("h1").inner_text() == learner
        assert not page.locator("a:not([href^='#'])").count(), "it must not lead to the class"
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
        assert page.locator("img, script").count() == (file.name == "index.html")
    assert len(requests) == len(files)
    assert MARKUP in page.inner_text("body")


def test_back_keeps_the_sort_and_the_section(page):
    for _ in "up", "down":
        page.get_by_role("button", name="Final").click()
    page.get_by_role("link", name="charts").click()
    page.select_option("#section", "A")
    shown = page.locator(".learners a:visible").all_inner_texts()
    everyone = page.locator(".learners a").all_text_contents()
    page.locator(".learners a:visible").first.click()
    page.go_back()
    assert page.locator(".learners a").all_text_contents() == everyone != sorted(everyone)
    assert page.locator(".learners a:visible").all_inner_texts() == shown
    assert page.locator("[aria-sort=descending]").inner_text() == "Final"


def test_a_dark_theme_is_for_the_screen_only(page):
    def brightness(name):
        colour = page.evaluate(f"getComputedStyle(document.body).{name}")
        return int(re.findall("[0-9]+", colour)[0])

    page.emulate_media(color_scheme="dark")
    assert brightness("backgroundColor") < 50 and brightness("color") > 200
    page.emulate_media(media="print")
    assert brightness("backgroundColor") > 200 and brightness("color") < 50


def test_a_narrow_page_wraps_no_code_and_no_problems_name(page, results):
    page.set_viewport_size({"width": 390, "height": 700})
    page.goto((results / "feedback/a.html").as_uri())
    for selector in ".source li", ".problems tbody th":
        heights = page.locator(selector).evaluate_all("all => all.map(e => e.offsetHeight)")
        assert max(heights) < 1.5 * min(heights)
