"""Serve the marking page on the loopback address, behind a secret.

Every other site and every other user of the machine can reach that address, so each path starts
with the secret. A cookie would not do: browsers send it to every port. Attachments have a secret of
their own, since a PDF can read its address.
"""

import logging
import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import cattrs
from flask import Flask, Response, abort, jsonify, request, send_file
from werkzeug.serving import make_server

from ...core.errors import InputError, own_fault
from ...core.text import reason
from ..attachments import attachment_path
from ..feedback import TEMPLATES
from .marker import Action, Marker
from .marking_view import Visit, marking_page
from .open_class import OpenClass
from .shown_work import media_type

_LOOPBACK = "127.0.0.1"
_LARGEST_REQUEST = 1_000_000
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'self'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


@contextmanager
def serving(open_class: OpenClass) -> Iterator[str]:
    """Serve the page and keep the results up to date, and give the page's address.

    At the end, all that was saved is in the results, or else InputError or OSError is raised.
    """
    secret = secrets.token_urlsafe(24)
    logging.getLogger("werkzeug").setLevel(logging.ERROR)  # It would print every request.
    server = make_server(_LOOPBACK, 0, _application(open_class, secret), threaded=True)
    stop = threading.Event()
    threads = [
        threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.1}, daemon=True),
        threading.Thread(target=open_class.keep_up_to_date, args=[stop], daemon=True),
    ]
    for thread in threads:
        thread.start()
    try:
        yield f"http://{_LOOPBACK}:{server.server_port}/{secret}/"
    finally:
        server.shutdown()
        stop.set()
        for thread in threads:
            thread.join()
        open_class.close()


def _application(open_class: OpenClass, secret: str) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config.update(TRUSTED_HOSTS=[_LOOPBACK, "localhost"], MAX_CONTENT_LENGTH=_LARGEST_REQUEST)
    marker = Marker(open_class)
    files_secret = secrets.token_urlsafe(24)

    @app.before_request
    def require_secret() -> None:
        given = request.path.split("/")[1].encode()
        if not any(secrets.compare_digest(given, e.encode()) for e in (secret, files_secret)):
            abort(403, "Open the address that 'stringlab mark' printed.")

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    @app.get(f"/{secret}/")
    def page() -> str:
        visit = Visit(
            learner=request.args.get("learner", type=int),
            go=request.args.get("go", ""),
            section=request.args.get("section", ""),
            hide=bool(request.args.get("hide")),
            mistake=request.args.get("mistake", type=int),
            lists_all=bool(request.args.get("all")),
        )
        with open_class.lock:
            return marking_page(open_class, visit, attachments_at=f"/{files_secret}/")

    @app.get(f"/{secret}/marking.js")
    def script() -> Response:
        return Response((TEMPLATES / "marking.js").read_bytes(), mimetype="text/javascript")

    @app.get(f"/{secret}/status")
    def status() -> Response:
        revision, written = open_class.revision, open_class.written_revision
        return jsonify(revision=revision, written=written, problems=dict(open_class.problems))

    @app.post(f"/{secret}/action")
    def act() -> Response:
        try:
            action = cattrs.structure(request.json, Action)
        except cattrs.BaseValidationError:
            abort(400)
        try:
            with open_class.lock:
                return jsonify(save=marker.do(action))
        except (InputError, OSError) as error:
            return jsonify(refusal=reason(error))
        except Exception as error:
            return jsonify(refusal=f"This is {own_fault(error)}.")

    @app.get(f"/{files_secret}/<digest>/<name>")
    def attachment(digest: str, name: str) -> Response:
        path = attachment_path(open_class.folder.path, digest) or abort(404)
        kind = media_type(path)
        return send_file(
            path.resolve(),
            mimetype=kind or "application/octet-stream",
            as_attachment=not kind,
            download_name=name,
        )

    return app
