"""What every launcher does: it provides one worker at a time, for a course and within limits."""

import os
import subprocess
import sys
import tempfile
import threading
from abc import ABC, abstractmethod
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, Any, Self

import msgspec

from grader.course.assignment import Limits
from grader.course.course import Course
from grader.course.outline import Exercise
from grader.course.packages import installed_for
from grader.errors import GraderFault
from grader.processes import ONE_THREAD
from grader.running.conversation import Conversation, Interrupted, Run, Tell, ending_of
from grader.running.exchange import exchange
from grader.running.watchdog import WasmWatchdog, Watchdog
from grader.worker import scratch, trees
from grader.worker.protocol import Ready, Request, receive
from grader.worker.terms import ENVIRONMENT, UNCONFINED, Terms
from grader.worker.wasm import SPEED

# What Python and NumPy may need in order to start. No other variable reaches a worker.
_PASSED_ON = (
    *(("SYSTEMROOT", "PATH") if os.name == "nt" else ()),
    *("LD_LIBRARY_PATH", "PYTHONHOME", "PYTHONPYCACHEPREFIX"),
    *("PYTHONDONTWRITEBYTECODE", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"),
)
_ENVIRONMENT = {
    **ONE_THREAD,
    **ENVIRONMENT,
    "MALLOC_ARENA_MAX": "1",  # or each thread takes 64 MB of the address space that is allowed
}


@dataclass(frozen=True)
class Worker:
    requests: IO[bytes]
    replies: IO[bytes]
    pid: int  # as it said before any submitted code had run in it


class Launcher(ABC):
    """Provides one worker at a time, and the same one until it is retired."""

    repeats_failures = True  # whether what fails in a used worker is tried again in a new one
    is_native = True  # whether its workers have the judge's own Python

    def __init__(self, course: Course, limits: Limits, *, rules: bool = True) -> None:
        self.limits = limits
        self._course, self._rules, self._imports = course, rules, course.imports
        self._left_out = set(course.optional)  # modules whose trials no worker has needed yet
        self._process: subprocess.Popen[bytes] | None = None
        self._worker: Worker | None = None
        self._folder = Path()
        self._time = self._most_time = 1.0  # multiples of the CPU limit

    @property
    def allowance(self) -> Limits:
        """The limits of the exercise that was last provided for."""
        return replace(self.limits, cpu_seconds=self.limits.cpu_seconds * self._time)

    @property
    def scratch(self) -> Path:
        return scratch.scratch_in(self._folder)

    @property
    def has_used_worker(self) -> bool:
        return self._worker is not None

    @property
    def _trials(self) -> tuple[str, ...]:
        trials = self._course.trials
        return tuple(trials[module] for module in trials if module not in self._left_out)

    def prepare(self) -> None:
        """Find, fetch or make what its workers need."""
        self._installed = installed_for(self._imports)

    def start(self) -> None:
        """Begin to warm up. Calling this early hides the time that it takes."""
        if self._process is None:
            self.prepare()
            self._folder = Path(tempfile.mkdtemp(prefix="sgdkit-"))
            self.scratch.mkdir()
            self._process = self._open()

    def provide(self, exercise: Exercise) -> None:
        """Give workers its time, packages and trials. Loading is slow, so only when needed."""
        self._time = exercise.time
        missing = [name for name in exercise.imports if name not in self._imports]
        if missing or exercise.time > self._most_time or exercise.module in self._left_out:
            self.close()
            self._left_out.discard(exercise.module)
            self._most_time = max(self._most_time, exercise.time)
            self._imports = (*self._imports, *missing)

    def worker(self) -> Worker:
        if self._worker is None:
            self.start()
            requests, replies = self._connect()
            ready = msgspec.msgpack.decode(receive(replies), type=Ready)
            self._worker = Worker(requests, replies, self._pid(ready))
        return self._worker

    def converse(self, request: Request, tell: Tell, interrupt: threading.Event) -> Run:
        """Setting `interrupt` makes a long conversation raise `Interrupted`."""
        worker, status = self._started_worker(), None
        conversation = Conversation(request if self.is_native else trees.with_trees(request), tell)
        run, watching = conversation.run, Watchdog if self.is_native else WasmWatchdog
        watchdog = watching(worker.pid, self.allowance, self.scratch, interrupt)
        try:
            with watchdog:
                exchange(conversation, worker.requests, worker.replies, watchdog)
        finally:
            # Whatever it says of itself, a worker that has held the reference serves nothing more.
            if not run.done or run.done.tainted or request.stand_ins or watchdog.breach:
                status = self.retire()
        if watchdog.breach == "interrupted":
            raise Interrupted
        if not run.done and status is None:
            raise GraderFault("The process that starts the workers was killed.")
        if not run.done or run.done.out_of_memory:
            run.ending = ending_of(run, watchdog.breach, status, self.allowance)
        if watchdog.breach == "slow":
            run.lacking = run.lacking or SPEED
        return run

    def retire(self) -> int | None:
        """End the worker, if there is one, and return its exit status."""
        worker, self._worker = self._worker, None
        return self._end(worker) if worker else None

    def close(self) -> str:
        """End the processes, and return what they complained of while starting."""
        process, self._process, self._worker = self._process, None, None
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
    def _connect(self) -> tuple[IO[bytes], IO[bytes]]: ...

    @abstractmethod
    def _end(self, worker: Worker) -> int | None: ...

    @abstractmethod
    def _stop(self, process: subprocess.Popen[bytes]) -> None: ...

    def _started_worker(self) -> Worker:
        """A failure to launch is the grader's own, so it is tried once more and then reported."""
        for _ in range(2):
            try:
                return self.worker()
            except (OSError, EOFError, ValueError) as error:
                complaint = self.close().rpartition("\n")[2] or repr(error)
        raise GraderFault(f"No worker could be started: {complaint}")

    def _pid(self, ready: Ready) -> int:
        return ready.pid

    def _terms(self, confinement: str = UNCONFINED) -> Terms:
        limits = self.limits.cpu_seconds * self._most_time, self.limits.memory_mb
        return Terms(
            str(self._folder),
            *limits,
            self._course.code,
            self._trials,
            ("numpy", *self._imports),
            confinement,
            self._rules,
            dependencies=self._installed.names,
            package_paths=self._installed.paths,
        )

    def _popen(self, command: list[str], **streams: Any) -> subprocess.Popen[bytes]:
        environment = {name: os.environ[name] for name in _PASSED_ON if name in os.environ}
        if os.name == "nt" and command[0] == sys.executable:
            # A virtual environment's python.exe only starts the real one, and if it is killed
            # meanwhile, that hangs. `multiprocessing` goes round it in the same way.
            command = [vars(sys)["_base_executable"], *command[1:]]
            environment["__PYVENV_LAUNCHER__"] = sys.executable
        return subprocess.Popen(
            command,
            cwd=self.scratch,
            env=environment | _ENVIRONMENT,
            stderr=subprocess.PIPE,
            start_new_session=True,
            **streams,
        )
