"""A worker's life under either launcher: one request after another, until it is tainted."""

import builtins
import math
import os
import random
import sys
import threading
import time
from functools import partial
from pathlib import Path
from typing import IO, Any

import numpy as np

from grader.worker.protocol import REQUESTS, TRIALS_PACKAGE, Ready, receive, send
from grader.worker.trial import serve

# The system's limit on CPU time covers a worker's whole life, and a trial may need most of it.
RETIRING_AGE_SECONDS = 2


class Server:
    """Make it after warming up: it remembers how the libraries are before any answer has run."""

    def __init__(self) -> None:
        ours = (TRIALS_PACKAGE, "grader.worker.")
        modules = [builtins, math, random, np, np.random, np.linalg]
        modules += [module for name, module in sys.modules.items() if name.startswith(ours)]
        self._namespaces = [(vars(module), dict(vars(module))) for module in modules]

    def serve(self, requests: IO[bytes], replies: IO[bytes]) -> None:
        surroundings = _surroundings()
        send(replies, Ready(os.getpid()))
        while True:
            request = REQUESTS.decode(receive(requests, limit=2**31))
            done = serve(request, partial(send, replies))
            try:
                done.tainted |= self._is_patched() or _surroundings() != surroundings
                done.tainted |= time.process_time() > RETIRING_AGE_SECONDS
            except Exception:  # something that these very lines need was changed
                done.tainted = True
            send(replies, done)

    def _is_patched(self) -> bool:
        return any(
            now.get(name, self) is not value
            for now, before in self._namespaces
            for name, value in before.items()
        )


def _surroundings() -> tuple[Any, ...]:
    hooks = sys.gettrace(), sys.getprofile(), sys.getrecursionlimit(), sys.stdin.closed
    files = Path.cwd(), list(Path().iterdir())
    return *hooks, *files, threading.active_count(), np.get_printoptions()
