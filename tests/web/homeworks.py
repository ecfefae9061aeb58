"""Small homeworks, and ways to publish them that start no process."""

import json
import tempfile
import threading
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urljoin, urlsplit

from click.testing import CliRunner

from stringlab.assignment import Problem
from stringlab.assignment.loaded import LoadedAssignment
from stringlab.assignment.loading import Source
from stringlab.assignment.packs import pack
from stringlab.cli.web import web as web_command
from stringlab.web.course import Course, Homework
from stringlab.web.server import SiteServer
from stringlab.web.static_site import site_files
from stringlab.web.toolchain import built_parts
from tests.helpers import ROOT

RELEASED = ROOT / "tests/samples/web/released"
"""What the first release wrote for `homework()` at /cs 1/, and what its page stored in Chromium."""
ANSWER = "def double(n):\n    return n + n\n"


def double(n):
    """Return twice n."""
    return 2 * n


def triple(n):
    return 3 * n


def homework(*models, title="Homework 4", file="hw4.py", **options):
    problems = [Problem(model, 5, examples=[(1,), (4,)]) for model in models or [double]]
    return LoadedAssignment(title, file, problems, **options)


def web(*arguments):
    """Run `stringlab web`, and return all that it prints. A refusal is raised."""
    result = CliRunner().invoke(web_command, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def publish(folder, *assignments, flags=()):
    with tempfile.TemporaryDirectory() as packs:
        for number, assignment in enumerate(assignments):
            path = Path(packs, f"{number}.pack")
            path.write_bytes(pack(assignment))
            flags = [*flags, "--assignment", path]
        return web("--out", folder, *flags)


@contextmanager
def served(folder, assignment):
    """Run the local server as for an assignment in this folder. Yield it and its files."""
    source = Source("assignment.py", b"", folder=str(folder))
    course = Course([Homework(source, assignment)], None, "3.11", is_local=True)
    files = site_files(built_parts("3.11", print), course)
    with SiteServer(files, 0) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield server, files
        finally:
            server.shutdown()


def store_released_record(page, place=None):
    """Leave the browser's storage as the released page did, had it been at this page's path."""
    [(key, record)] = json.loads((RELEASED / "storage.json").read_text()).items()
    record = record.replace("/cs%201/", place or urlsplit(urljoin(page.url, ".")).path)
    page.goto(urljoin(page.url, "licences.txt"))  # An open page would store its own again.
    page.evaluate("([k, v]) => { localStorage.clear(); localStorage[k] = v; }", [key, record])
    page.go_back()
