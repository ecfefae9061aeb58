import json
import shutil
import subprocess

import pytest

from benchmarks.browser import chromium, open_code, static_host, until_idle
from stringlab.web.toolchain import PAGE
from tests.helpers import COMMAND, ROOT


def build(folder, *flags):
    subprocess.run([*COMMAND, "web", "--out", folder, *flags], check=True, capture_output=True)


def check(page, source=None):
    if source is not None:
        open_code(page, source)
    page.click("#check")
    return until_idle(page)


def code_of(page):
    with page.expect_download() as download:
        page.click("#download")
    return download.value.path().read_text("utf-8")


@pytest.fixture(scope="package")
def sites(tmp_path_factory):
    root = tmp_path_factory.mktemp("sites")
    build(root / "some course/hw3b")
    build(root / "hw4", "--assignment", ROOT / "examples/hw4/assignment.py")
    return root


@pytest.fixture(scope="package")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="package")
def axe(tmp_path_factory):
    """The script of the accessibility checker, at the version in the page's lock file."""
    folder = tmp_path_factory.mktemp("axe")
    version = json.loads((PAGE / "package.json").read_text())["devDependencies"]["axe-core"]
    command = [
        shutil.which("npm"),
        "install",
        "--no-audit",
        "--prefix",
        folder,
        f"axe-core@{version}",
    ]
    subprocess.run(command, check=True, capture_output=True)
    return (folder / "node_modules/axe-core/axe.min.js").read_text("utf-8")


@pytest.fixture
def host(sites):
    with static_host(sites) as host:
        yield host


@pytest.fixture
def context(browser, host):
    context = browser.new_context(base_url=host.address, viewport={"width": 1280, "height": 720})
    context.set_default_timeout(90_000)
    yield context
    context.close()


@pytest.fixture
def visit(context):
    def visit_site(site="some course/hw3b"):
        page = context.new_page()
        page.goto(f"/{site}/")
        return page

    return visit_site
