"""One request to one worker. Whatever comes back is data that the answer may have made up."""

import signal
import threading
from collections.abc import Callable
from dataclasses import dataclass, field

from grader.course.assignment import Limits
from grader.errors import GraderFault
from grader.running.launcher import Launcher, Worker
from grader.running.shortfalls import shortfall_behind
from grader.running.watchdog import Breach, WasmWatchdog, Watchdog
from grader.worker import protocol, trees
from grader.worker.protocol import (
    Asking,
    Busy,
    Done,
    Lacking,
    Loaded,
    Met,
    Outcome,
    Request,
    Running,
    Told,
    Tried,
    Usage,
)
from grader.worker.wasm import SPEED

Tell = Callable[[int, int, bytes], Told]  # answers a question on one case of one probe
SEGMENTATION_FAULT, STACK_OVERFLOW = 0xC0000005, 0xC00000FD  # as Windows reports them
_CRASHES = {SEGMENTATION_FAULT: "a segmentation fault", STACK_OVERFLOW: "a stack overflow"}
_KILLED = -9  # by SIGKILL, which is how a system that runs out of memory ends a process


class Interrupted(Exception):
    """The caller asked for the trial to be given up."""


@dataclass(frozen=True)
class Ending:
    """Why a worker did not finish."""

    timed_out: bool
    cause: str  # completes "The answer ..."
    is_disturbance: bool = False  # the cause may be the machine, and not the answer


@dataclass
class Run:
    loaded: Loaded | None = None
    last_step: int | None = None
    last_place: Busy | None = None
    outcomes: list[list[Outcome]] = field(default_factory=list)  # of the probes that finished
    done: Done | None = None
    garbled: bool = False
    ending: Ending | None = None
    lacking: str | None = None  # what a native worker has, if the answer missed something


def converse(
    launcher: Launcher, request: Request, interrupt: threading.Event, tell: Tell | None = None
) -> Run:
    worker, run, status = _worker_of(launcher), Run(), None
    watching = Watchdog if launcher.is_native else WasmWatchdog
    request = request if launcher.is_native else trees.with_trees(request)
    try:
        with watching(worker.pid, launcher.allowance, launcher.scratch, interrupt) as watchdog:
            _exchange(worker, request, run, tell, watchdog)
    finally:
        # Whatever it says of itself, a worker that has held the reference serves nothing more.
        if not run.done or run.done.tainted or request.stand_ins or watchdog.breach:
            status = launcher.retire()
    if watchdog.breach == "interrupted":
        raise Interrupted
    if not run.done and status is None:
        raise GraderFault("The process that starts the workers was killed.")
    if not run.done or run.done.out_of_memory:
        run.ending = ending_of(run, watchdog.breach, status, launcher.allowance)
    if watchdog.breach == "slow":
        run.lacking = run.lacking or SPEED
    return run


def _worker_of(launcher: Launcher) -> Worker:
    """A failure to launch is the grader's own, so it is tried once more and then reported."""
    for _ in range(2):
        try:
            return launcher.worker()
        except (OSError, EOFError, ValueError) as error:
            complaint = launcher.close().rpartition("\n")[2] or repr(error)
    raise GraderFault(f"No worker could be started: {complaint}")


def _exchange(
    worker: Worker, request: Request, run: Run, tell: Tell | None, watchdog: Watchdog
) -> None:
    awaited = [len(probe.cases) for probe in reversed(request.probes)]
    try:
        protocol.send(worker.requests, request)
        while not (run.done or run.garbled):
            match protocol.REPLIES.decode(protocol.receive(worker.replies)):
                case Running(step):
                    run.last_step = step
                case Busy() as place:
                    run.last_place = place
                case Usage() as usage if isinstance(watchdog, WasmWatchdog):
                    watchdog.add(usage)
                case Lacking(what) if isinstance(watchdog, WasmWatchdog):
                    run.lacking = run.lacking or what[:100]
                case Met(error) if isinstance(watchdog, WasmWatchdog):
                    run.lacking = run.lacking or shortfall_behind(error[:200])
                case Asking(case, question) if tell and run.loaded and awaited:
                    with watchdog.answering():
                        told = tell(len(run.outcomes), case, question)
                    protocol.send(worker.requests, told)
                case Loaded() as loaded if not run.loaded:
                    run.loaded = loaded
                case Tried(outcomes) if run.loaded and awaited[-1:] == [len(outcomes)]:
                    awaited.pop()
                    run.outcomes.append(outcomes)
                case Done() as done if run.loaded:
                    run.done = done
                case _:
                    run.garbled = True
    except (EOFError, OSError):
        pass  # the worker is gone, and its exit status says why
    except (ValueError, RecursionError):
        run.garbled = True


def ending_of(run: Run, breach: Breach | None, status: int | None, limits: Limits) -> Ending:
    if breach in ("cpu", "slow") or status == -getattr(signal, "SIGXCPU", 0.5):
        seconds = f"{limits.cpu_seconds:g} seconds"
        question = "Is there an endless loop, or work that could be cut down?"
        return Ending(True, f"was stopped after {seconds} of computing. {question}")
    if breach in ("waiting", "stalled"):
        cause = "was stopped because it slept or waited for too long."
        return Ending(True, cause, is_disturbance=breach == "stalled")
    if breach == "memory" or run.done:
        cause = f"used more than {limits.memory_mb:g} MB of memory. Does a list grow without end?"
    elif breach:
        cause = f"was stopped because it made too many {breach}."
    elif run.garbled:
        cause = "gave a result that is far too large, or wrote into the grader's channel."
    elif status == _KILLED:
        return Ending(False, "was killed by the system.", is_disturbance=True)
    elif status is not None and (status < 0 or status in _CRASHES):
        cause = f"crashed Python with {_crash(status)}."
    else:
        cause = f"made Python exit at once with status {status}, as os._exit() does."
    return Ending(False, cause)


def _crash(status: int) -> str:
    if status == -signal.SIGSEGV:
        return "a segmentation fault"
    return _CRASHES.get(status) or f"the signal {-status} ({signal.strsignal(-status)})"
