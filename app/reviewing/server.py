"""The review's web server: on loopback, behind a token, and for its own page alone."""

import logging
import secrets
import socket
import threading
import webbrowser
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec
from flask import Flask, Response, abort, jsonify, request, send_from_directory
from werkzeug.exceptions import HTTPException
from werkzeug.serving import WSGIRequestHandler, make_server

from relsift.core import UserError
from relsift.core.io.outputs import scratch_in
from relsift.reviewing.api import routes
from relsift.reviewing.refitting import Refitter
from relsift.reviewing.review import Review

log = logging.getLogger("relsift")

HOST = "127.0.0.1"
MAX_REQUEST = 1 << 20  # bytes
_PAGE = Path(__file__).with_name("page")
_STYLE = Path(__file__).parents[1] / "reporting" / "templates"
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # The address holds the token.
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def serve_page(review: Review, port: int, browser: bool) -> None:
    """Until the page's Finish, or an interrupt. Either writes the model."""
    done = threading.Event()
    with serving(review, port, done.set) as url, scratch_in(review.folder) as private:
        log.warning("the review is at %s (Ctrl-C ends it, and writes the model)", url)
        if browser:  # By way of a file, as every user can see a command's arguments.
            (private / "open.html").write_text(f'<meta http-equiv="refresh" content="0;{url}">')
            address = (private / "open.html").resolve().as_uri()
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        with suppress(KeyboardInterrupt):
            while not done.wait(0.5):  # On Windows, an endless wait takes no interrupt.
                pass
    if review.state and review.state.lessons and review.finished != review.file.read():
        log.info("writing the model")
        review.finish()
    if review.finished is not None:
        log.info("the model is in %s", review.folder / "model")


@contextmanager
def serving(
    review: Review, port: int = 0, finished: Callable[[], None] = lambda: None
) -> Iterator[str]:
    """The address of the page, which is served inside this block."""
    try:
        listener = socket.create_server((HOST, port))
    except (OSError, OverflowError) as error:
        raise UserError(
            f"cannot listen on port {port}: {error}", "Choose another with --port."
        ) from None
    token, port, refitter = secrets.token_urlsafe(24), listener.getsockname()[1], Refitter(review)
    app = _application(refitter, token, finished)
    server = make_server(HOST, port, app, True, request_handler=_Quiet, fd=listener.fileno())
    threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
    try:
        yield f"http://{HOST}:{port}/{token}/"
    finally:
        refitter.stop()
        server.shutdown()
        listener.close()


def _application(refitter: Refitter, token: str, finished: Callable[[], None]) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = MAX_REQUEST
    app.register_blueprint(routes(refitter, finished), url_prefix=f"/{token}/api")

    @app.before_request
    def refuse_strangers() -> None:
        # Any port will do, so that a tunnel works. Another name is a page that rebinds its own.
        host = request.headers.get("Host", "")
        is_local = host.partition(":")[0] in (HOST, "localhost")
        is_own = request.headers.get("Origin", f"http://{host}") == f"http://{host}"
        has_token = secrets.compare_digest(request.path.split("/")[1].encode(), token.encode())
        if not (is_local and is_own and has_token):
            abort(403, "Open the address that `relsift review` printed.")

    @app.after_request
    def restrict(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    @app.get(f"/{token}/", defaults={"name": "index.html"})
    @app.get(f"/{token}/<name>")
    def file(name: str) -> Response:
        kind = "text/javascript" if name.endswith(".js") else None  # Windows may call it text.
        return send_from_directory(_STYLE if name == "report.css" else _PAGE, name, mimetype=kind)

    def explain(error: Exception, status: int) -> tuple[Response, int]:
        return jsonify(error=str(error)), status

    app.register_error_handler(HTTPException, lambda x: (jsonify(error=x.description), x.code))
    for kind in (UserError, msgspec.DecodeError, UnicodeError, RecursionError):
        app.register_error_handler(kind, lambda error: explain(error, 400))
    app.register_error_handler(OSError, lambda error: explain(error, 500))
    return app


class _Quiet(WSGIRequestHandler):
    timeout = 60  # seconds that a silent client may hold a thread

    def handle(self) -> None:
        with suppress(ValueError):  # An address that cannot be parsed needs no traceback.
            super().handle()

    def log(self, type: str, message: str, *args: object) -> None:
        """Requests hold the token and the user's words."""
