"""The worker where there is no fork. It serves one request after another until it is tainted."""

import builtins
import math
import os
import random
import sys
import threading
from functools import partial
from typing import Any

import numpy as np

from grader.processes import exit_with
from grader.worker.protocol import REQUESTS, TRIALS_PACKAGE, Ready, receive, send
from grader.worker.trial import serve
from grader.worker.warmup import warm_up


def main(judge: str) -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with open(os.devnull, "r+b") as nothing:  # noqa: PTH123
        for descriptor in (0, 1, 2):
            os.dup2(nothing.fileno(), descriptor)
    exit_with(int(judge))
    warm_up()
    watched = [builtins, math, random, np, np.random, np.linalg]
    watched += [
        module
        for name, module in sys.modules.items()
        if name.startswith((TRIALS_PACKAGE, "grader.worker."))
    ]
    clean, surroundings = [dict(vars(module)) for module in watched], _surroundings()
    while True:
        send(replies, Ready(os.getpid()))
        request = REQUESTS.decode(receive(requests, limit=2**31))
        done = serve(request, partial(send, replies))
        done.tainted |= bool(request.stand_ins) or _surroundings() != surroundings
        done.tainted |= any(map(_differs, clean, map(vars, watched)))
        send(replies, done)


def _surroundings() -> tuple[Any, ...]:
    hooks = sys.gettrace(), sys.getprofile(), sys.getrecursionlimit(), sys.stdin.closed
    return *hooks, threading.active_count(), os.getcwd(), os.listdir(), np.get_printoptions()  # noqa: PTH109, PTH208


def _differs(before: dict[str, Any], now: dict[str, Any]) -> bool:
    return any(now.get(name, _differs) is not value for name, value in before.items())
