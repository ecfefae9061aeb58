"""Serve a site from memory, to this machine alone."""

import sys
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from .site import INDEX

LOOPBACK = "127.0.0.1"
# Windows takes these from its registry, where they are often wrong.
_TYPES = {
    "html": "text/html; charset=utf-8",
    "txt": "text/plain; charset=utf-8",
    "css": "text/css",
    "js": "text/javascript",
    "json": "application/json",
    "wasm": "application/wasm",
}


class SiteServer(ThreadingHTTPServer):
    allow_reuse_address = sys.platform != "win32"  # There, it would share a port that is in use.

    def __init__(self, files: dict[str, bytes], port: int) -> None:
        super().__init__((LOOPBACK, port), _Handler)
        self.files = files

    @property
    def address(self) -> str:
        return f"http://{LOOPBACK}:{self.server_port}/"

    def handle_error(self, request: object, client_address: object) -> None:
        """A browser that drops a download is no news."""


class _Handler(BaseHTTPRequestHandler):
    server: SiteServer

    def do_GET(self) -> None:
        name = urlsplit(self.path).path.lstrip("/") or INDEX
        if (data := self.server.files.get(name)) is None:
            self.send_error(HTTPStatus.NOT_FOUND)
            return
        self.send_response(HTTPStatus.OK)
        kind = _TYPES.get(name.rpartition(".")[2], "application/octet-stream")
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(data)))
        self.send_header("Cache-Control", "max-age=31536000" if "/" in name else "no-cache")
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, format: str, *args: object) -> None:
        pass
