"""Serve a site from memory, to this machine alone."""

import sys
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

from .course import INDEX

LOOPBACK = "127.0.0.1"
_KEEP_FOR_A_YEAR = "max-age=31536000"
# The mimetypes module would take these from Windows' registry, where they are often wrong.
_CONTENT_TYPES = {
    "html": "text/html; charset=utf-8",
    "txt": "text/plain; charset=utf-8",
    "css": "text/css",
    "js": "text/javascript",
    "json": "application/json",
    "wasm": "application/wasm",
}


class SiteServer(ThreadingHTTPServer):
    """An HTTP server on the loopback address for a site's files, which are given by path."""

    allow_reuse_address = sys.platform != "win32"  # There, it would share a port that is in use.

    def __init__(self, files: dict[str, bytes], port: int) -> None:
        super().__init__((LOOPBACK, port), _Handler)
        self.files = files

    @property
    def address(self) -> str:
        """The URL to open in a browser."""
        return f"http://{LOOPBACK}:{self.server_port}/"

    def handle_error(self, request: object, client_address: object) -> None:
        """Print nothing: a browser that drops a download is no news."""


class _Handler(BaseHTTPRequestHandler):
    server: SiteServer

    def do_GET(self) -> None:
        """Send the file that the URL names, or a 404."""
        name = unquote(urlsplit(self.path).path).lstrip("/") or INDEX
        data = self.server.files.get(name)
        if data is None:
            self.send_error(HTTPStatus.NOT_FOUND)
            return
        self.send_response(HTTPStatus.OK)
        extension = name.rpartition(".")[2]
        content_type = _CONTENT_TYPES.get(extension, "application/octet-stream")
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(data)))
        # A folder is named for its contents, so a file inside one never changes.
        self.send_header("Cache-Control", _KEEP_FOR_A_YEAR if "/" in name else "no-cache")
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, format: str, *args: object) -> None:
        """Keep requests out of the terminal."""
