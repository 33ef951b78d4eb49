"""Workers as forks of a warm process, on Linux."""

import socket
import subprocess
from contextlib import suppress
from typing import IO, Any, cast

from grader.course.assignment import Limits
from grader.course.course import Course
from grader.processes import python_command
from grader.running.launcher import Launcher, Worker
from grader.worker import scratch
from grader.worker.terms import UNCONFINED


class ForkLauncher(Launcher):
    def __init__(
        self, course: Course, limits: Limits, confinement: str = UNCONFINED, **options: Any
    ) -> None:
        super().__init__(course, limits, **options)
        self._confinement = confinement

    def _connect(self) -> tuple[IO[bytes], IO[bytes]]:
        ours, theirs = socket.socketpair()
        with ours, theirs:
            socket.send_fds(self._control, [b"+"], [theirs.fileno()])
            int(self._control.recv(32))
            stream = cast(IO[bytes], ours.makefile("rwb"))
        return stream, stream

    def _end(self, worker: Worker) -> int | None:
        status = None
        with suppress(OSError, ValueError):
            self._control.send(b"-")
            status = int(self._control.recv(32))
        with suppress(OSError):
            worker.requests.close()
        if status is None or not scratch.empty(self.scratch):
            self.close()
        return status

    def _open(self) -> subprocess.Popen[bytes]:
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            terms = self._terms(self._confinement).to_argument()
            command = python_command("grader.worker.zygote", terms)
            return self._popen(command, stdin=theirs, stdout=subprocess.DEVNULL)

    def _stop(self, process: subprocess.Popen[bytes]) -> None:
        # Processes forked from this one hold the socket too, so closing it would not be enough.
        with self._control, suppress(OSError):
            self._control.shutdown(socket.SHUT_RDWR)
