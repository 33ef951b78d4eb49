"""Starting the grader's own helper processes, and ending them with it."""

import gc
import os
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

# NumPy's libraries on macOS do not survive a fork, so only Linux forks.
CAN_FORK = sys.platform == "linux" and hasattr(os, "fork")
ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")


def python_command(module: str, *arguments: str) -> list[str]:
    """The command that calls `module.main(*arguments)` in a new interpreter.

    The current folder is left off its path, since a student's `numpy.py` may lie there.
    """
    root = Path(__file__).resolve().parents[1]
    entries = [*(Path(entry).resolve() for entry in sys.path), root]
    path = [str(entry) for entry in dict.fromkeys(entries) if entry == root or entry != Path.cwd()]
    code = f"import sys; sys.path[:] = {path!a}; from {module} import main; main(*sys.argv[1:])"
    return [sys.executable, "-P", "-c", code, *arguments]


def collect_garbage_seldom() -> None:
    """Syntax trees have many nodes and no cycles. Looking for some took longer than parsing."""
    gc.set_threshold(50_000)


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def process_pool(jobs: int, prepare: Callable[..., None], *arguments: Any) -> ProcessPoolExecutor:
    """A pool whose processes each call `prepare` first, and do not outlive this one."""
    from multiprocessing import get_context

    context = get_context("fork" if CAN_FORK else "spawn")
    return ProcessPoolExecutor(jobs, context, _join_pool, (os.getpid(), prepare, arguments))


def exit_with(pid: int) -> None:
    """End this process when that one ends, even if it was killed outright."""

    def watch() -> None:
        import psutil

        try:
            other = psutil.Process(pid)
            while other.is_running() and other.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.2)
        finally:
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _join_pool(parent: int, prepare: Callable[..., None], arguments: tuple[Any, ...]) -> None:
    import signal

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle
    exit_with(parent)
    collect_garbage_seldom()
    prepare(*arguments)
