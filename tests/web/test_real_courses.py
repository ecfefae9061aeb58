"""A script, a package and a pytest class on the page, with what a browser cannot do among them."""

import zipfile

import pytest
from playwright.sync_api import expect

from stringlab.assignment.packs import pack
from stringlab.web.editions import editions_of
from stringlab.web.static_site import data_in
from tests.authoring.courses import imported, write
from tests.classroom.helpers import column
from tests.helpers import in_a_browser
from tests.web.browser import static_host, until_idle
from tests.web.conftest import WATCH_JOBS, check, new_context, notices
from tests.web.doing import enter
from tests.web.homeworks import ANSWER, homework, publish, web

pytestmark = in_a_browser
no_python = pytest.mark.usefixtures("without_python")
SCRIPT = {
    "greet.py": "name = input('Name: ')\nprint('Hello,', name)\n",
    "test_greet.py": """import io, runpy, unittest
from unittest.mock import patch

class Greeting(unittest.TestCase):
    def test_name(self):
        with patch("builtins.input", return_value="Ab"), patch("sys.stdout", io.StringIO()) as out:
            runpy.run_path("greet.py")
        self.assertEqual(out.getvalue(), "Hello, Ab\\n")
""",
}
SHOP = {
    "shop/__init__.py": "from .cart import total\n",
    "shop/prices.py": "from sortedcontainers import SortedList\n\n"
    "def cheapest(prices):\n    return SortedList(prices)[0]\n",
    "shop/cart.py": "from .prices import cheapest\n\n"
    "def total(prices):\n    return sum(prices) - cheapest(prices)\n",
    "tests/test_shop.py": """from shop.cart import total
from shop.prices import cheapest

def test_cheapest():
    assert cheapest([3, 1, 2]) == 1

def test_total():
    assert total([3, 1, 2]) == 5

import pytest
pytest.main(["-v", __file__])
""",
}
BANK = {
    "bank.py": """class Account:
    def __init__(self):
        self.balance = 0

    def deposit(self, amount):
        self.balance += amount

def banner():
    return "Bank"

def mean(balances):
    import numpy
    return float(numpy.mean(balances))
""",
    "test_bank.py": """import subprocess, sys
import pytest
import bank

@pytest.fixture
def acct():
    return bank.Account()

class TestAccount:
    def test_deposit(self, acct):
        account = bank.Account()
        account.deposit(100)
        assert account.balance == 100

def test_banner():
    assert bank.banner()
    subprocess.run([sys.executable, "-c", "import bank"], check=True)

def test_mean():
    assert bank.mean([1, 3]) == 2
""",
}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    """The course's folder, and what publishing it printed."""
    folder = tmp_path_factory.mktemp("course")
    imported(folder / "greet", SCRIPT, "greet.py", tests="test_greet.py")
    imported(folder / "shop", SHOP, "shop", tests="tests")
    imported(folder / "bank", BANK, "bank.py", tests="test_bank.py")
    flags = [
        f"--assignment={folder / name}/out/assignment.py" for name in ("greet", "shop", "bank")
    ]
    return folder, web("--out", folder / "site", *flags)


@pytest.fixture
def open_page(browser, course):
    with static_host(course[0] / "site") as host, new_context(browser, host) as context:
        context.add_init_script(WATCH_JOBS)

        def open_homework(number, width=1280):
            page = context.new_page()
            page.set_viewport_size({"width": width, "height": 780})
            page.goto("/")
            page.locator("#assignments a").nth(number).click()
            page.wait_for_selector("#app")
            return page

        yield open_homework


def open_files(page, files):
    chosen = [{"name": n, "mimeType": "text/plain", "buffer": data} for n, data in files.items()]
    page.set_input_files("#file", chosen)
    page.wait_for_function("() => !document.getElementById('file').value")


def test_the_command_says_what_cannot_be_judged_and_carries_only_what_is_needed(course):
    folder, printed = course
    assert "A browser cannot import numpy" in printed
    unjudged = [line.split()[0] for line in printed.splitlines() if "cannot be judged" in line]
    assert unjudged == ["banner", "mean"]
    carried = []
    for listing in data_in(folder / "site/index.html")["assignments"]:
        libraries = data_in(folder / "site" / listing["page"])["folders"].get("libraries")
        names = set()
        if libraries:
            with zipfile.ZipFile(folder / "site" / libraries / "libraries.zip") as archive:
                names = {name.partition("/")[0] for name in archive.namelist()}
        carried.append(names & {"pytest", "sortedcontainers", "numpy"})
    assert carried == [set(), {"pytest", "sortedcontainers"}, {"pytest"}]
    published = b"".join(p.read_bytes() for p in (folder / "site").glob("*.*"))
    assert b"SortedList(prices)" not in published and b"+= amount" not in published


def test_a_script_is_run_under_its_tests(open_page):
    page = open_page(0)
    assert check(page, SCRIPT["greet.py"].replace("Hello", "Hi")).startswith("0 / 1")
    assert check(page, SCRIPT["greet.py"]) == "1 / 1. Full marks."


@pytest.mark.parametrize("width", [1280, 390])
def test_a_failure_links_to_its_test_and_what_is_not_judged_offers_the_pack(open_page, width):
    page = open_page(2, width)
    expect(page.locator("#problems")).to_contain_text("banner cannot be judged here")
    status = check(page, BANK["bank.py"].replace("+= amount", "-= amount"))
    assert status == "0 / 1, with 2 problems not judged. Account fails."
    page.click("text=Line 13 of test_bank.py")
    expect(page.locator(".lit-step")).to_contain_text("assert account.balance == 100")
    expect(page.locator(".lit-step")).to_be_in_viewport()
    page.keyboard.type("x")
    assert "xassert" not in page.inner_text("#editor")
    with page.expect_download() as download:
        page.locator(".not-judged .link").first.click()
    assert download.value.suggested_filename == "bank.pack"
    assert check(page, BANK["bank.py"]).startswith("1 / 1, with 2 problems not judged")
    results = page.inner_text("#results")
    assert "stringlab check bank.py --assignment bank.pack" in results
    assert "grading has only" not in results
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_a_package_has_tabs_and_its_zip_is_graded_as_it_is(course, open_page, run, tmp_path):
    page = open_page(1, width=390)
    page.click("text=Code and results")
    tabs = page.locator("#own-tabs button")
    assert sorted(tabs.all_inner_texts()) == ["__init__.py", "cart.py", "prices.py"]
    assert all(
        0 < tab.bounding_box()["x"] + tab.bounding_box()["width"] <= 390 for tab in tabs.all()
    )
    page.set_viewport_size({"width": 1280, "height": 780})
    wrong = SHOP["shop/prices.py"].replace("[0]", "[1]").encode()
    open_files(page, {"cart (1).py": SHOP["shop/cart.py"].encode(), "prices.py": wrong})
    open_files(page, {"__init__.py": SHOP["shop/__init__.py"].encode()})
    assert check(page).startswith("0 / 2")
    page.click("#own-tabs >> text=cart.py")
    assert enter(page, "total([1, 2])").endswith("1")
    assert "Error" not in enter(page, "python -m shop.cart")
    assert "Line 4 of shop/prices.py" in enter(page, "total([])")
    page.locator(".failure", has_text="test_total").get_by_text("Show me where").click()
    until_idle(page)
    expect(page.locator(".lit-suspect")).to_be_visible()
    assert "SortedList(prices)[1]" in page.inner_text(".lit-suspect")
    page.locator(".lit-suspect").click()
    for key in "End", "Backspace", "Backspace", "0", "]":
        page.keyboard.press(key)
    page.reload()
    assert check(page) == "2 / 2. Full marks."

    with page.expect_download() as download:
        page.click("#download")
    download.value.save_as(zipped := tmp_path / "class/ab_cd.zip")
    assignment = course[0] / "shop/out/assignment.py"
    for number, submissions in enumerate([zipped.parent, zipped]):
        run("grade", submissions, "--out", f"out{number}", "--assignment", assignment)
        assert list(column(tmp_path / f"out{number}", "score").values()) == ["2"]

    page.click("#start-over")
    open_files(page, {"other.py": b""})
    expect(notices(page)).to_contain_text("other.py is none of this homework's files")
    open_files(page, {"shop.zip": zipped.read_bytes()})
    assert check(page) == "2 / 2. Full marks."


@no_python
def test_a_new_edition_renews_each_unedited_file_and_its_zip_loses_none(tmp_path, folder, visit):
    def published(name, files, starters):
        assignment, _ = imported(tmp_path / name, files, "shop", tests="tests")
        write(tmp_path / name / "out/starter", starters)
        web("--out", folder, "--assignment", tmp_path / name / "out/assignment.py", "--force")

    def downloaded():
        with page.expect_download() as download:
            page.click("#download")
        with zipfile.ZipFile(download.value.path()) as archive:
            return {name.rpartition("/")[2]: archive.read(name) for name in archive.namelist()}

    published("a", SHOP | {"shop/old.py": "OLD = 1\n"}, {"shop/cart.py": "MOST = 500\n"})
    page = visit(folder)
    open_files(page, {"prices.py": b"# mine\n", "old.py": b"# mine too\n"})
    dearest = {
        "shop/prices.py": SHOP["shop/prices.py"] + "def dearest(prices):\n    return max(prices)\n",
        "tests/test_more.py": "from shop.prices import dearest\n"
        "def test_dearest():\n    assert dearest([1, 2]) == 2\n",
    }
    published("b", SHOP | dearest, {"shop/cart.py": "MOST = 400\n"})
    page.reload()
    words = page.inner_text(".notice p")
    assert "new one is under Versions" in words and "You had not edited shop/cart.py" in words
    assert "no longer asks for shop/old.py" in words and "New: dearest, now in your file" in words
    files = downloaded()
    assert (files["cart.py"], files["old.py"]) == (b"MOST = 400\n", b"# mine too\n")
    assert files["prices.py"].startswith(b"# mine\n") and b"def dearest(" in files["prices.py"]

    with page.expect_download() as download:
        page.click("#download")
    page.click("#start-over")
    open_files(page, {"work.zip": download.value.path().read_bytes()})
    assert downloaded() == files


def test_a_corrected_test_changes_only_its_own_problem(course, tmp_path):
    def editions(files, name):
        assignment, _ = imported(tmp_path / name, files, "shop", tests="tests")
        return editions_of(pack(assignment))

    tests = SHOP["tests/test_shop.py"].replace("[3, 1, 2]) == 5", "[4, 1, 2]) == 6")
    before, after = editions(SHOP, "a"), editions(SHOP | {"tests/test_shop.py": tests}, "b")
    assert [name for name in before if before[name] != after[name]] == ["total"]


@pytest.mark.parametrize(("python", "runtime"), [("3.10", "3.11"), ("3.15", "3.14")])
def test_where_no_pyodide_matches_the_score_is_provisional(folder, visit, python, runtime):
    assert f"so the page runs {runtime}" in publish(folder, homework(), flags=["--python", python])
    page = visit(folder)
    assert f"runs Python {runtime}, and your work is graded with {python}" in page.inner_text(
        "#provisional"
    )
    assert check(page, ANSWER).startswith("5 / 5 (provisional)")


def test_a_model_that_answers_otherwise_in_the_pages_python_is_not_judged(tmp_path):
    source = """from stringlab.assignment import Assignment, Problem
def size(n):
    return len(bin(hash(2**40 + n)))
def double(n):
    return 2 * n
assignment = Assignment("H", "h.py", [Problem(each, 1, examples=[(1,)]) for each in (size, double)])
"""
    write(tmp_path, {"h/assignment.py": source})
    printed = web("--out", tmp_path / "site", "--assignment", tmp_path / "h")
    assert "size cannot be judged" in printed and "double cannot" not in printed


@pytest.mark.parametrize(
    "line", ["import markupsafe._speedups", "from markupsafe import _speedups"]
)
def test_the_compiled_part_of_a_carried_library_is_not_held_against_a_learner(
    tmp_path, folder, visit, line
):
    source = """from stringlab.assignment import Assignment, Problem
def double(n):
    return 2 * n
problem = Problem(double, 1, examples=[(1,)])
assignment = Assignment("H", "h.py", [problem], libraries=["markupsafe"])
"""
    write(tmp_path, {"h/assignment.py": source})
    web("--out", folder, "--assignment", tmp_path / "h")
    page = visit(folder)
    assert "Not judged" in check(page, f"def double(n):\n    {line}\n    return 2 * n\n")
    expect(page.locator("#results")).to_contain_text("no module named markupsafe._speedups")
