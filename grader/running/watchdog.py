"""Ends a worker that passes a limit. It works alike on every system, and needs no signal."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal, Self

import psutil

from grader.course.assignment import Limits
from grader.worker.limits import MAX_THREADS
from grader.worker.protocol import Usage
from grader.worker.scratch import is_overfull

TICK = 0.05
# A worker that neither computes nor plainly sleeps has stalled after this many times its CPU limit.
WALL_FACTOR = 20
# In WebAssembly, a loop over Python's own values or small arrays is up to this many times slower.
SLOWDOWN = 8
_COMPILING = 2  # the CPU seconds that Deno may spend on optimising, in threads of its own
_DENO_MB = 500

Breach = Literal["cpu", "slow", "waiting", "stalled", "memory", "files", "threads", "interrupted"]


class Watchdog:
    """Only CPU time and time asleep count, so a busy machine changes nothing."""

    def __init__(self, pid: int, limits: Limits, scratch: Path, interrupt: threading.Event) -> None:
        self.breach: Breach | None = None
        self._pid, self._limits, self._scratch, self._interrupt = pid, limits, scratch, interrupt
        self._finished = threading.Event()
        self._is_answering = self._has_answered = False
        self._ticks, self._asleep = 0, 0.0
        self._thread = threading.Thread(target=self._watch, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._finished.set()
        self._thread.join()

    @contextmanager
    def answering(self) -> Iterator[None]:
        """The time that a worker waits for the judge is not time asleep."""
        self._is_answering = True
        try:
            yield
        finally:
            self._has_answered, self._is_answering = True, False

    def _watch(self) -> None:
        # Most trials are over by the first tick, and cost no measurement at all.
        if not self._finished.wait(TICK):
            with suppress(psutil.Error):
                self.breach = self._await_breach(psutil.Process(self._pid))
            if self.breach:
                kill_tree(self._pid)

    def _await_breach(self, worker: psutil.Process) -> Breach | None:
        start = before = _cpu_seconds(worker)
        while not self._finished.wait(TICK):
            now = _cpu_seconds(worker)
            self._ticks += 1
            breaches: dict[Breach, bool] = {
                "interrupted": self._interrupt.is_set(),
                **self._breaches(worker, now - start, now - before),
            }
            before = now
            if any(breaches.values()):
                return next(breach for breach, happened in breaches.items() if happened)
        return None

    def _breaches(self, worker: psutil.Process, cpu: float, lately: float) -> dict[Breach, bool]:
        seconds = self._limits.cpu_seconds
        is_excused, self._has_answered = self._is_answering or self._has_answered, False
        self._asleep += TICK * (not is_excused and lately < TICK / 4 and _may_be_asleep(worker))
        return {
            "cpu": cpu > seconds,
            "waiting": self._asleep > seconds,
            "memory": worker.memory_info().rss > (self._limits.memory_mb + 100) * 2**20,
            "files": is_overfull(self._scratch),
            "threads": worker.num_threads() > MAX_THREADS,
            "stalled": self._ticks * TICK > WALL_FACTOR * seconds,
        }


class WasmWatchdog(Watchdog):
    """Tells an answer that is stuck from one that may only be `slow`, and pass natively.

    It is stuck if one call of it loops for the whole limit. It is slow if it runs out of time
    while its calls still return, or inside compiled code, which may be far slower here.
    """

    _cpu, _is_overfull = 0.0, False
    _cpu_before_call, _looping = 0.0, 0.0  # of the answer's current call

    def add(self, usage: Usage) -> None:
        if usage.is_new_call:
            self._cpu_before_call, self._looping = self._cpu, 0.0
        self._looping += usage.looping
        self._asleep += usage.asleep
        self._is_overfull |= usage.is_overfull

    def _breaches(self, worker: psutil.Process, cpu: float, lately: float) -> dict[Breach, bool]:
        self._cpu, seconds = cpu, SLOWDOWN * self._limits.cpu_seconds
        return {
            # The worker has only a wall clock, which a busy machine would put ahead.
            "cpu": min(self._looping, cpu - self._cpu_before_call) > seconds,
            "waiting": self._asleep > self._limits.cpu_seconds,
            "memory": worker.memory_info().rss > (self._limits.memory_mb + _DENO_MB) * 2**20,
            "files": self._is_overfull or is_overfull(self._scratch),
            "slow": cpu > 2 * seconds + _COMPILING,
            "stalled": self._ticks * TICK > WALL_FACTOR * seconds,
        }


def kill_tree(pid: int) -> None:
    with suppress(psutil.Error):
        root = psutil.Process(pid)
        for process in (*root.children(recursive=True), root):
            with suppress(psutil.Error):
                process.kill()


def _may_be_asleep(process: psutil.Process) -> bool:
    """Only Linux tells a process that sleeps from one that waits for its turn."""
    return not psutil.LINUX or process.status() == psutil.STATUS_SLEEPING


def _cpu_seconds(process: psutil.Process) -> float:
    times = process.cpu_times()
    return times.user + times.system
