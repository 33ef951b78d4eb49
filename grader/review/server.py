"""Serves the page until Ctrl-C, and then leaves the folder up to date."""

import gc
import logging
import secrets
import signal
from pathlib import Path

from waitress.server import create_server

from grader.classroom.editor import DecisionEditor
from grader.errors import UsageError
from grader.reports.summary import Outcome
from grader.review.app import make_app
from grader.review.guard import LOOPBACK, guarded
from grader.review.publisher import Publisher

_MAX_REQUEST_BYTES = 1_000_000


def serve(folder: Path, port: int) -> Outcome:
    editor, publisher, token = DecisionEditor(folder), Publisher(folder), secrets.token_urlsafe(24)
    editor.state()  # so that a typo in a decision file is reported at once
    app = guarded(make_app(editor, publisher), token)
    gc.freeze()  # in a large class, collecting garbage takes half of each click's time
    # It warns of requests that wait, and of those that it cancels at Ctrl-C.
    logging.getLogger("waitress").setLevel(logging.ERROR)
    try:
        server = create_server(
            app, host=LOOPBACK, port=port, max_request_body_size=_MAX_REQUEST_BYTES
        )
    except OSError as error:
        raise UsageError(f"Cannot use port {port}: {error.strerror}. Leave --port out.") from None
    for name in {"SIGINT", "SIGTERM", "SIGHUP"} & signal.Signals.__members__.keys():
        signal.signal(signal.Signals[name], signal.default_int_handler)
    address = f"http://{LOOPBACK}:{server.effective_port}/{token}/"  # type: ignore[union-attr]
    print(f"Open this address, and keep it to yourself. Ctrl-C stops.\n\n  {address}\n", flush=True)
    server.run()  # returns at Ctrl-C, when the requests under way are answered
    publisher.stop()
    return editor.publish()
