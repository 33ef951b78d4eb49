"""Writes the pages and sheets again when the instructor pauses, so that no click waits for it."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing import get_context
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path
from signal import SIG_IGN, SIGINT, signal

from grader.classroom.editor import DecisionEditor
from grader.errors import UsageError
from grader.reports.summary import Outcome

_PAUSE_SECONDS = 1.5


class Publisher:
    """Writes in a separate process, which is killed when the next change comes.

    For a large class the writing holds the folder's lock for seconds. Like `grade`, it can safely
    be killed at any point, and started again.
    """

    def __init__(self, folder: Path) -> None:
        self.result: Outcome | str | None = None  # or why it failed; None until it is done
        self._folder, self._mutex = folder, threading.Lock()
        self._timer: threading.Timer | None = None
        self._process: BaseProcess | None = None

    @contextmanager
    def changing(self) -> Iterator[None]:
        """Stops the writing for the length of a change, and schedules it again afterwards."""
        with self._mutex:
            self._cancel()
            try:
                yield
            finally:
                self._timer = threading.Timer(_PAUSE_SECONDS, self._run)
                self._timer.daemon = True
                self._timer.start()

    def request(self) -> None:
        """Start the writing, unless it is already under way."""
        if self.result or not self._timer:
            with self.changing():
                pass

    def stop(self) -> None:
        """Waits for a change that is being saved."""
        with self._mutex:
            self._cancel()

    def _cancel(self) -> None:
        if self._timer:
            self._timer.cancel()
        if self._process:
            self._process.kill()
            self._process.join()
        self.result = self._timer = self._process = None

    def _run(self) -> None:
        context = get_context("spawn")
        with self._mutex:
            if self._timer is not threading.current_thread():
                return
            reader, writer = context.Pipe(duplex=False)
            process = context.Process(target=_publish, args=(self._folder, writer), daemon=True)
            process.start()
            self._process = process
            writer.close()
        with reader:
            try:
                result = reader.recv()
            except (EOFError, OSError):
                result = "The process that writes them has died. See the terminal."
        with self._mutex:
            if self._process is process:
                self.result = result


def _publish(folder: Path, writer: Connection) -> None:
    signal(SIGINT, SIG_IGN)  # Ctrl-C is for the server, which ends this
    try:
        outcome = DecisionEditor(folder).publish()
        outcome.records = []
        writer.send(outcome)
    except (UsageError, OSError) as error:
        writer.send(str(error))
