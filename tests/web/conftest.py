import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from stringlab.grading.hints.on_errors import ErrorCause
from stringlab.grading.report import Cause
from stringlab.web.in_browser import Shortfall
from stringlab.web.toolchain import PAGE, built_parts
from tests.helpers import ROOT
from tests.web.browser import open_code, until_idle
from tests.web.homeworks import web
from tests.web.hosts import odd_host

# Long enough for a busy machine. A test that passes never waits this long.
PATIENCE_MS = 90_000
expect.set_options(timeout=PATIENCE_MS)
FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    # With no screen, an emulated GPU and the address bar's own pages only cost time.
    "--disable-gpu",
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI",
    # Optimising Python's WebAssembly costs more than a short test gains, so it is put off.
    "--js-flags=--wasm-tiering-budget=1000000000",
]
# `answer` is the worker's latest answer, and `isRunning` whether it has begun on a learner's code.
# `tick()` moves on the timer that was set last, which during a job is the one that finds a hang.
WATCH_JOBS = """window.Worker = class extends Worker {
  constructor(...args) {
    super(...args);
    this.addEventListener('message', ({data}) => {
      if (data.answer) window.answer = data.answer;
      window.isRunning = data.type === 'beat';
    });
  }
};
window.setInterval = ((real) => (tick, ms) => real(window.tick = tick, ms))(setInterval)"""


def check(page, source=None):
    if source is not None:
        open_code(page, source)
    page.click("#check")
    return until_idle(page)


def check_until_running(page, source):
    open_code(page, source)
    page.evaluate("window.isRunning = false")
    page.click("#check")
    page.wait_for_function("() => window.isRunning")


def failure_of(page, problem):
    """A problem's failure in the latest check, with its cause."""
    failure, cause = page.evaluate(
        "name => [answer.report.problems[name].failure, answer.causes[name]]", problem
    )
    return failure | {"cause": {**Cause.__members__, **ErrorCause.__members__}[cause]}


def type_in(page, text):
    page.click(".cm-content")
    page.keyboard.press("Control+Home")
    page.keyboard.type(text)


def notices(page):
    return page.locator("#notices")


def restore(page, why):
    page.click("#earlier")
    page.locator("#own-versions li", has_text=why).first.get_by_text("Restore").click()


def code_of(page):
    with page.expect_download() as download:
        page.click("#download")
    return download.value.path().read_text("utf-8")


@pytest.fixture(scope="session")
def sites(tmp_path_factory):
    """The built sites. The costly part of a build is in the user's cache, for all workers."""
    root = tmp_path_factory.mktemp("sites")
    web("--out", root / "some course/hw3b", "--python", "3.11")
    for name in "hw4", "kinds":
        web("--out", root / name, "--assignment", ROOT / f"examples/{name}/assignment.py")
    return root


@pytest.fixture
def folder(sites):
    """An empty folder on the host, two levels down."""
    path = Path(tempfile.mkdtemp(dir=sites), "cs 1")
    yield path
    shutil.rmtree(path.parent)


@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        # The shell is the same engine without a browser's windows, which are slow to open.
        program = shutil.which("chromium-headless-shell") or shutil.which("chromium")
        yield playwright.chromium.launch(executable_path=program, args=FLAGS)


@pytest.fixture(scope="session")
def axe(tmp_path_factory):
    """The script of the accessibility checker, at the version in the page's lock file."""
    folder = tmp_path_factory.mktemp("axe")
    version = json.loads((PAGE / "package.json").read_text())["devDependencies"]["axe-core"]
    flags = ["--no-audit", "--prefer-offline", "--prefix", folder]
    command = [shutil.which("npm"), "install", *flags, f"axe-core@{version}"]
    subprocess.run(command, check=True, capture_output=True)
    return (folder / "node_modules/axe-core/axe.min.js").read_text("utf-8")


@pytest.fixture(scope="package")
def shared_host(sites):
    with odd_host(sites) as host:
        yield host


@pytest.fixture
def host(shared_host):
    yield shared_host
    shared_host.behave()


def new_context(browser, host, service_workers="block", **device):
    """Open a private window. A service worker would download the whole site into each one."""
    context = browser.new_context(
        base_url=host.address,
        viewport={"width": 1280, "height": 720},
        service_workers=service_workers,
        **device,
    )
    context.set_default_timeout(PATIENCE_MS)
    return context


@pytest.fixture
def context(request, browser, host):
    """A private window for one test. The parameter "allow" lets it have a service worker."""
    with new_context(browser, host, getattr(request, "param", "block")) as context:
        yield context


@pytest.fixture(scope="package")
def page(browser, shared_host):
    """One page of Homework 3b for many tests, as Python takes seconds to start in each page.

    It runs Python 3.11. A test must open its own code there, and choose its own problem
    if that matters. `window.answer` is the latest answer from Python.
    """
    with new_context(browser, shared_host) as context:
        context.add_init_script(WATCH_JOBS)
        page = context.new_page()
        page.goto("/some course/hw3b/")
        yield page


@pytest.fixture(scope="session")
def hollow_parts(tmp_path_factory):
    """The built parts, with nothing in the files of Python and the grader."""
    real, hollow = built_parts("3.11", print), tmp_path_factory.mktemp("hollow")

    def copy(source, target):
        is_python = Path(source).relative_to(real).parts[0] == "python"
        Path(target).write_bytes(b"" if is_python else Path(source).read_bytes())

    ignore = shutil.ignore_patterns("*.pyc")
    return shutil.copytree(real, hollow / real.name, ignore=ignore, copy_function=copy)


@pytest.fixture
def small_sites(monkeypatch, hollow_parts):
    """Publish sites without Python's megabytes, which are slow to write and to store offline."""
    for module in "stringlab.cli.web", "tests.web.homeworks":
        monkeypatch.setattr(sys.modules[module], "built_parts", lambda *args: hollow_parts)
    monkeypatch.setattr("stringlab.cli.web.shortfall_of", lambda *args: Shortfall())


@pytest.fixture
def without_python(context, small_sites):
    """Keep Python loading for ever, which spares a test that checks no code several seconds."""
    context.add_init_script("window.Worker = class { postMessage() {} terminate() {} }")


@pytest.fixture
def visit(context, sites):
    """Open a site, given by its path on the host or by its folder, in a new tab."""

    def visit_site(site="some course/hw3b", page_name=""):
        path = site.relative_to(sites).as_posix() if isinstance(site, Path) else site
        page = context.new_page()
        page.goto(f"/{path}/{page_name}")
        return page

    return visit_site
