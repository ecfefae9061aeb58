import json
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from stringlab.web.toolchain import PAGE
from tests.helpers import COMMAND, ROOT
from tests.web.browser import open_code, until_idle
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
]
KEEP_ANSWERS = """window.Worker = class extends Worker {
  constructor(...args) {
    super(...args);
    this.addEventListener('message', ({data}) => { if (data.answer) window.answer = data.answer; });
  }
}"""


def build(folder, *flags):
    subprocess.run([*COMMAND, "web", "--out", folder, *flags], check=True, capture_output=True)


def check(page, source=None):
    if source is not None:
        open_code(page, source)
    page.click("#check")
    return until_idle(page)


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
    build(root / "some course/hw3b")
    build(root / "hw4", "--assignment", ROOT / "examples/hw4/assignment.py")
    build(root / "kinds", "--assignment", ROOT / "examples/kinds/assignment.py")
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
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)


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


@pytest.fixture(scope="module")
def page(browser, shared_host):
    """One page of Homework 3b for many tests, as Python takes seconds to start in each page.

    A test must open its own code there. `window.answer` is the latest answer from Python.
    """
    with new_context(browser, shared_host) as context:
        context.add_init_script(KEEP_ANSWERS)
        page = context.new_page()
        page.goto("/some course/hw3b/")
        yield page


@pytest.fixture
def without_python(context):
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
