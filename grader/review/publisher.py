"""Writes the pages and sheets again when the instructor pauses, so that no click waits for it."""

import pickle
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from subprocess import PIPE, Popen

from grader.classroom.editor import DecisionEditor
from grader.errors import UsageError
from grader.processes import python_command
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
        self._process: Popen[bytes] | None = None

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
            self._process.wait()
        self.result = self._timer = self._process = None

    def _run(self) -> None:
        with self._mutex:
            if self._timer is not threading.current_thread():
                return
            # Ctrl-C reaches this process too, and its traceback must stay out of the terminal.
            command = python_command(__name__, str(self._folder))
            self._process = process = Popen(command, stdout=PIPE, stderr=PIPE)
        output, errors = process.communicate()
        last_line = errors.decode(errors="replace").strip().rpartition("\n")[2]
        with self._mutex:
            if self._process is process:
                died = f"The process that writes them has died. {last_line}"
                self.result = died if process.returncode else pickle.loads(output)


def main(folder: str) -> None:
    """The writing process. It prints its pickled result."""
    try:
        outcome = DecisionEditor(Path(folder)).publish()
        outcome.records = []
        pickle.dump(outcome, sys.stdout.buffer)
    except (UsageError, OSError) as error:
        pickle.dump(str(error), sys.stdout.buffer)
