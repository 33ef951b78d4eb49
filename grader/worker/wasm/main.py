"""Where Python begins: once in order to make an image, and then in each worker."""

import gc
import os
import signal
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from types import CodeType, FrameType
from typing import IO

from grader.worker import scratch
from grader.worker.limits import MAX_OPEN_FILES
from grader.worker.protocol import Done, Usage
from grader.worker.serving import Server
from grader.worker.terms import Terms
from grader.worker.warmup import warm_up
from grader.worker.wasm import INTEGERS
from grader.worker.wasm.floats import watch_eigenvalues, watch_error_states
from grader.worker.wasm.host import Host
from grader.worker.wasm.integers import widen_integers
from grader.worker.wasm.overflow import watch_einsum, watch_loops, watch_tests_of_width
from grader.worker.wasm.system import stand_in_for_the_system
from grader.worker.wasm.threads import run_threads_in_turn

TICK = 0.1  # seconds of looping between two reports
_TOOL = 4  # our id in `sys.monitoring`, which Python reserves for no other tool
# The errors by which something that is missing shows.
_TELLING = {
    *(AttributeError, ImportError, ModuleNotFoundError, NotImplementedError, OSError),
    *(OverflowError, RuntimeError, TypeError, ValueError),
}


class WasmServer(Server):
    def __init__(self, terms: Terms, host: Host) -> None:
        super().__init__(terms)
        self._host, self._scratch = host, scratch.scratch_in(Path(terms.folder))

    def work(self) -> None:
        self._scratch.mkdir(parents=True)
        os.chdir(self._scratch)
        watch_loops(self._host)
        self._host.limit_files(scratch.MAX_FILE_BYTES, MAX_OPEN_FILES)
        judge = Path("/dev/judge")
        self.serve(judge.open("rb"), judge.open("wb"))

    def _begin(self, replies: IO[bytes]) -> None:
        self._host.replies = replies
        self._host.said.clear()
        monitoring = vars(sys)["monitoring"]  # which the oldest Python for the judge lacks
        monitoring.use_tool_id(_TOOL, "sgdkit")
        monitoring.register_callback(_TOOL, monitoring.events.RAISE, self._report_error)
        monitoring.set_events(_TOOL, monitoring.events.RAISE)
        signal.signal(signal.SIGVTALRM, self._report)
        self._host.tick(signal.SIGVTALRM, TICK)

    def _finish(self, done: Done) -> None:
        self._report_overflow()
        self._host.said.clear()

    def _report(self, number: int, frame: FrameType | None) -> None:
        is_overfull = scratch.is_overfull(self._scratch)
        self._host.tell(Usage(TICK, is_overfull=is_overfull, is_new_call=_is_new_call(frame)))
        self._report_overflow()
        if callable(report_place := signal.getsignal(signal.SIGPROF)):
            report_place(number, frame)

    def _report_error(self, code: CodeType, _offset: int, error: BaseException) -> None:
        """Called for each frame that an exception passes. An answer's files have no full path."""
        if type(error) in _TELLING and not code.co_filename.startswith(("/", "<frozen")):
            self._host.meet(str(error))

    def _report_overflow(self) -> None:
        if self._host.take_overflow():
            self._host.lack(INTEGERS)


def _is_new_call(innermost: FrameType | None) -> bool:
    """Whether the outermost frame of the answer is one that was not seen before."""
    frames = [frame for frame, _ in traceback.walk_stack(innermost)]
    own = [frame for frame in frames if not frame.f_code.co_filename.startswith(("/", "<"))]
    if not own:
        return False
    # A flag that only debuggers use is the mark. Keeping the frame would keep its arrays alive.
    is_new, own[-1].f_trace_lines = own[-1].f_trace_lines, False
    return is_new


def warmed_up(argument: str, addresses: dict[str, int]) -> Callable[[], None]:
    """Returns what each worker calls."""
    terms, host = Terms.from_argument(argument), Host(addresses)
    stand_in_for_the_system(host)
    run_threads_in_turn(host)
    widen_integers()
    watch_einsum(host)
    watch_tests_of_width(host)
    watch_error_states(host)
    watch_eigenvalues(host)
    warm_up(terms)
    server = WasmServer(terms, host)
    gc.collect()
    gc.freeze()
    return server.work
