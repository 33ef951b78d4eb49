"""One request to one worker. Whatever comes back is data that the answer may have made up."""

import signal
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Protocol

from grader.course.assignment import Limits
from grader.course.outline import Exercise
from grader.worker.protocol import (
    Asking,
    Busy,
    Done,
    Loaded,
    Outcome,
    Reply,
    Request,
    Running,
    Told,
    Tried,
)

if TYPE_CHECKING:  # it needs psutil, which a browser lacks
    from grader.running.watchdog import Breach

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


class LauncherLike(Protocol):
    """What the judge needs of a `Launcher`. A browser tab has no processes, and brings its own."""

    limits: Limits
    repeats_failures: bool

    @property
    def has_used_worker(self) -> bool: ...
    def provide(self, exercise: Exercise) -> None: ...
    def converse(self, request: Request, tell: Tell, interrupt: threading.Event) -> Run: ...
    def retire(self) -> int | None: ...


class Conversation:
    """Builds a `Run` from the replies to a request. One that is out of order garbles it."""

    def __init__(self, request: Request, tell: Tell) -> None:
        self.request, self.run, self._tell = request, Run(), tell
        self._awaited = [len(probe.cases) for probe in reversed(request.probes)]

    @property
    def is_over(self) -> bool:
        return bool(self.run.done or self.run.garbled)

    def take(self, reply: Reply) -> Told | None:
        """Returns the answer, if the reply is a question."""
        run, awaited = self.run, self._awaited
        match reply:
            case _ if self.is_over:
                pass
            case Running(step):
                run.last_step = step
            case Busy():
                run.last_place = reply
            case Asking(case, question) if run.loaded and awaited:
                return self._tell(len(run.outcomes), case, question)
            case Loaded() if not run.loaded:
                run.loaded = reply
            case Tried(outcomes) if run.loaded and awaited[-1:] == [len(outcomes)]:
                awaited.pop()
                run.outcomes.append(outcomes)
            case Done() if run.loaded:
                run.done = reply
            case _:
                run.garbled = True
        return None


def ending_of(run: Run, breach: "Breach | None", status: int | None, limits: Limits) -> Ending:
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
