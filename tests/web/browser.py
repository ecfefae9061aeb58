"""Servers and a Chromium, for the pages' benchmarks and tests."""

import os
import re
import shutil
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

_COMMAND = sys.executable, "-m", "stringlab"
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


class Host(ThreadingHTTPServer):
    """A plain file server, which like a static host sends no special headers.

    Set `missing` to have every path that holds that text answered with 404.
    """

    missing = "nothing"

    @property
    def address(self) -> str:
        """The URL of the server's root, without a final slash."""
        return f"http://127.0.0.1:{self.server_port}"

    def handle_error(self, request: object, client_address: object) -> None:
        """Ignore a dropped connection, as a page that closes drops its downloads."""


class _Handler(SimpleHTTPRequestHandler):
    server: Host

    def do_GET(self) -> None:
        if self.server.missing in self.path:
            self.send_error(404)
        else:
            super().do_GET()

    def log_message(self, format: str, *args: object) -> None:
        """Log nothing."""


@contextmanager
def static_host(folder: Path) -> Iterator[Host]:
    """Serve a folder on a free local port, for the length of a with block."""
    with Host(("127.0.0.1", 0), partial(_Handler, directory=str(folder))) as host:
        threading.Thread(target=host.serve_forever, daemon=True).start()
        try:
            yield host
        finally:
            host.shutdown()


@contextmanager
def chromium() -> Iterator[Browser]:
    """Start a headless Chromium, for the length of a with block."""
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=_QUIET)


def open_code(page: Page, source: str) -> None:
    """Give the page this code, as a file from disk."""
    page.wait_for_selector("#app")  # After a link is followed, its script may not have run yet.
    page.set_input_files(
        "#file", {"name": "mine.py", "mimeType": "text/plain", "buffer": source.encode()}
    )
    # The page empties the input once it has read the file.
    page.wait_for_function("() => !document.getElementById('file').value")


def until_idle(page: Page) -> str:
    """Wait for the running job to end, and return what the page then announces."""
    page.wait_for_selector("#results[aria-busy=false]", timeout=180_000)
    return page.inner_text("#status")


@contextmanager
def served(
    out: Path, command: Sequence[str] = _COMMAND
) -> Iterator[tuple[str, subprocess.Popen[str]]]:
    """Run `stringlab mark`, and give its address and its process. Ctrl-C ends it."""
    with subprocess.Popen(
        [*command, "mark", out],
        stdout=subprocess.PIPE,
        text=True,
        env={**os.environ, "BROWSER": "true"},
    ) as process:
        try:
            assert process.stdout
            [address] = re.findall(r"http://\S+", process.stdout.readline())
            yield address, process
        finally:
            process.send_signal(signal.SIGINT)
            process.communicate(timeout=60)
