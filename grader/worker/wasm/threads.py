"""There are no threads here, so each task runs to its end at the moment when it is started.

That suits work that is merely shared out. Tasks that wait for each other do not finish, so the
judge is told, and does not count a failure.
"""

import threading
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from multiprocessing import pool
from typing import Any

from grader.worker.wasm import THREADS
from grader.worker.wasm.host import Host


def run_threads_in_turn(host: Host) -> None:
    def outcome(task: Callable[..., Any], arguments: Any, keywords: Any) -> tuple[bool, Any]:
        host.lack(THREADS)
        try:
            return True, task(*arguments, **keywords)
        except BaseException as error:
            return False, error

    def start(thread: Any) -> None:
        thread._started.set()
        outcome(thread.run, (), {})

    def submit(_: Any, task: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Any:
        future = Future[Any]()
        is_done, result = outcome(task, arguments, keywords)
        (future.set_result if is_done else future.set_exception)(result)
        return future

    class ThreadPool(pool.ThreadPool):
        """It poses as its own queue of tasks, and runs whatever is put into that."""

        def __init__(self, processes: Any = None, initializer: Any = None, initargs: Any = ()):
            self._state, self._cache, self._taskqueue = "RUN", dict[int, Any](), self
            self._pool = [None] * (processes or 2)
            if initializer:
                initializer(*initargs)

        def put(self, batch: tuple[Iterable[Any], Any]) -> None:
            (tasks, set_length), count = batch, 0
            for job, place, *call in tasks:
                self._cache[job]._set(place, outcome(*call))
                count += 1
            if set_length:
                set_length(count)

        def close(self) -> None:
            self._state = "CLOSE"

        terminate = join = close

    vars(threading)["stack_size"] = lambda size=0: 0
    methods = {"start": start, "join": lambda *_, **__: None, "is_alive": lambda _: False}
    for name, method in methods.items():
        setattr(threading.Thread, name, method)
    setattr(ThreadPoolExecutor, "submit", submit)  # noqa: B010 (mypy forbids the plain way)
    vars(pool)["ThreadPool"] = ThreadPool
