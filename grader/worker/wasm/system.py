"""Stands in for what Python asks of an operating system: sleep, waiting, and an event loop."""

import asyncio
import math
import os
import subprocess
import sys
import threading
import time
from types import ModuleType, SimpleNamespace
from typing import Any

from grader.worker.protocol import Usage
from grader.worker.wasm.host import Host

_NAP = 0.05  # seconds between two reports


def stand_in_for_the_system(host: Host) -> None:
    def sleep(seconds: float) -> None:
        """Pyodide's own would keep the processor busy."""
        if not seconds >= 0:
            raise ValueError("sleep length must be non-negative")
        while seconds > 0:
            nap = float(min(seconds, _NAP))
            host.sleep(nap)
            host.tell(Usage(asleep=nap))
            seconds -= nap

    def wait(timeout: float | None = None) -> bool:
        """No other thread runs, so only the time-out can end a wait."""
        sleep(math.inf if timeout is None else max(timeout, 0))
        return False

    class EventLoop(asyncio.BaseEventLoop):
        _selector = SimpleNamespace(select=wait)

        def _process_events(self, events: Any = None) -> None:
            pass

        _write_to_self = _process_events

    vars(time)["sleep"] = sleep
    setattr(threading.Condition, "wait", lambda _, timeout=None: wait(timeout))  # noqa: B010
    for module in (asyncio, asyncio.events):
        vars(module)["new_event_loop"] = EventLoop
    # With these, a new process gets as far as the rule that refuses it everywhere.
    vars(subprocess)["_can_fork_exec"] = True
    for name, function in {"_multiprocessing": "sem_unlink", "_posixshmem": "shm_unlink"}.items():
        sys.modules[name] = ModuleType(name)
        vars(sys.modules[name])[function] = lambda name: None
    vars(os)["link"] = os.symlink  # which is refused in the same words
