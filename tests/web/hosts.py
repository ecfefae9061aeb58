"""A static host that can be made to misbehave as real ones do."""

import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler
from typing import NamedTuple

from tests.web.browser import Host


class Redirect(NamedTuple):
    location: str


class Page(NamedTuple):
    status: int
    html: str


class OddHost(Host):
    """`rule` is given each path. It returns a Redirect, a Page, another path to serve, or None."""

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), partial(_Handler, directory=folder))
        self._released = threading.Event()
        self.behave()

    def hold(self):
        """For a rule: keep the request waiting until the host behaves again."""
        self._released.wait()

    def behave(self):
        self.missing = "nothing"
        self.rule = lambda path: None
        self.asked = []
        self._released.set()
        self._released = threading.Event()


class _Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        path = self.path.partition("?")[0]
        self.server.asked.append(path)
        answer = Page(404, "") if self.server.missing in path else self.server.rule(path)
        if isinstance(answer, Redirect):
            self._send(302, {"Location": answer.location})
        elif isinstance(answer, Page):
            self._send(answer.status, {"Content-Type": "text/html"}, answer.html.encode())
        else:
            self.path = answer or path
            # A test may publish twice within the one second that this header can tell.
            del self.headers["If-Modified-Since"]
            super().do_GET()

    def _send(self, status, headers, body=b""):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format, *args):
        pass


@contextmanager
def odd_host(folder):
    with OddHost(folder) as host:
        threading.Thread(target=host.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield host
        finally:
            host.behave()
            host.shutdown()
