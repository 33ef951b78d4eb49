"""The two ways to get a worker: a fork of a warm process, or a spawned one that is reused."""

import os
import socket
import subprocess
import tempfile
from abc import ABC, abstractmethod
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, Self, cast

from grader.course.settings import Limits
from grader.errors import UsageError
from grader.processes import CAN_FORK, ONE_THREAD, python_command
from grader.worker import scratch

UNCONFINED = "none"
# What Python and NumPy may need in order to start. No other variable reaches a worker.
_PASSED_ON = (
    *("SYSTEMROOT", "LD_LIBRARY_PATH", "PYTHONHOME", "PYTHONPYCACHEPREFIX"),
    *("PYTHONDONTWRITEBYTECODE", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"),
)


class Launcher(ABC):
    """Provides one worker at a time, between `acquire` and `release`."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self._process: subprocess.Popen[bytes] | None = None
        self._folder = Path()

    @property
    def scratch(self) -> Path:
        return scratch.scratch_in(self._folder)

    def start(self) -> None:
        """Begin to warm up. Calling this early hides the time that it takes."""
        if self._process is None:
            self._folder = Path(tempfile.mkdtemp(prefix="sgdkit-"))
            self.scratch.mkdir()
            self._process = self._open()

    @abstractmethod
    def acquire(self) -> tuple[IO[bytes], IO[bytes]]:
        """The streams to and from a worker that is about to say `Ready`."""

    @abstractmethod
    def release(self, *, reusable: bool) -> int | None:
        """Finish with the worker. Return its exit status if it was ended."""

    @abstractmethod
    def forget(self) -> None:
        """Make sure that no later worker has run code from the submissions so far."""

    def close(self) -> str:
        """End the processes, and return what they complained of while starting."""
        process, self._process = self._process, None
        if process is None:
            return ""
        self._stop(process)
        complaints = b""
        with suppress(OSError, ValueError, subprocess.TimeoutExpired):
            complaints = process.communicate(timeout=10)[1]
        scratch.discard(self._folder)
        return complaints.decode(errors="replace").strip()

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @abstractmethod
    def _open(self) -> subprocess.Popen[bytes]: ...

    @abstractmethod
    def _stop(self, process: subprocess.Popen[bytes]) -> None: ...

    def _popen(self, command: list[str], **streams: Any) -> subprocess.Popen[bytes]:
        environment = {name: os.environ[name] for name in _PASSED_ON if name in os.environ}
        environment |= {**ONE_THREAD, "PYTHONHASHSEED": "0", "PYTHONUTF8": "1"}
        return subprocess.Popen(
            command,
            cwd=self.scratch,
            env=environment,
            stderr=subprocess.PIPE,
            start_new_session=True,
            **streams,
        )


class ForkLauncher(Launcher):
    def __init__(self, limits: Limits, confinement: str = UNCONFINED) -> None:
        super().__init__(limits)
        self._confinement = confinement

    def acquire(self) -> tuple[IO[bytes], IO[bytes]]:
        self.start()
        ours, theirs = socket.socketpair()
        with ours, theirs:
            socket.send_fds(self._control, [b"+"], [theirs.fileno()])
            int(self._control.recv(32))
            self._stream = cast(IO[bytes], ours.makefile("rwb"))
        return self._stream, self._stream

    def release(self, *, reusable: bool) -> int | None:
        with suppress(OSError):
            self._stream.close()
        self._control.send(b"-")
        status = int(self._control.recv(32))
        if not scratch.empty(self.scratch):
            self.close()
        return status

    def forget(self) -> None:
        """Every worker is new anyway."""

    def _open(self) -> subprocess.Popen[bytes]:
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        limits = str(self.limits.cpu_seconds), str(self.limits.memory_mb)
        with theirs:
            arguments = self._confinement, str(self._folder), *limits
            command = python_command("grader.worker.zygote", *arguments)
            return self._popen(command, stdin=theirs, stdout=subprocess.DEVNULL)

    def _stop(self, process: subprocess.Popen[bytes]) -> None:
        # Processes forked from this one hold the socket too, so closing it would not be enough.
        with self._control, suppress(OSError):
            self._control.shutdown(socket.SHUT_RDWR)


class SpawnLauncher(Launcher):
    _used = False

    def acquire(self) -> tuple[IO[bytes], IO[bytes]]:
        self.start()
        assert self._process and self._process.stdin and self._process.stdout
        self._used = True
        return self._process.stdin, self._process.stdout

    def release(self, *, reusable: bool) -> int | None:
        process = self._process
        if reusable or process is None:
            return None
        with suppress(subprocess.TimeoutExpired):  # if it is dying, its own status says why
            process.wait(0.05)
        self.close()
        return process.returncode

    def forget(self) -> None:
        if self._used:
            self.close()
            self.start()

    def _open(self) -> subprocess.Popen[bytes]:
        self._used = False
        command = python_command("grader.worker.spawned", str(os.getpid()))
        return self._popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def _stop(self, process: subprocess.Popen[bytes]) -> None:
        from grader.running.watchdog import kill_tree

        if process.poll() is None:
            kill_tree(process.pid)


def make_launcher(limits: Limits, confinement: str = UNCONFINED) -> Launcher:
    if confinement != UNCONFINED:
        return ForkLauncher(limits, confinement)
    spawn = not CAN_FORK or os.environ.get("SGDKIT_LAUNCHER") == "spawn"
    return SpawnLauncher(limits) if spawn else ForkLauncher(limits)


def required_confinement() -> str:
    """The best way that this system has to confine other people's code."""
    if CAN_FORK:
        from grader.worker.confinement import best_method

        if method := best_method():
            return method
    raise UsageError(
        "This system cannot confine the students' code, which could then read and change your "
        "files. Grade on Linux 5.13 or later (WSL 2 will do), or as root in a Linux container, "
        "or pass --unconfined if you trust every hand-in."
    )


def guarantees_of(confinement: str) -> list[str]:
    if confinement == UNCONFINED:
        return []
    from grader.worker.confinement import guarantees

    return guarantees()
