"""The worker where there is no fork. It talks over its standard input and output."""

import _thread
import os
import sys
import time

from grader.worker.limits import impose, system_limits
from grader.worker.serving import Server
from grader.worker.terms import Terms
from grader.worker.warmup import warm_up


def main(argument: str, judge: str) -> None:
    terms = Terms.from_argument(argument)
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    _thread.start_new_thread(_exit_with, (int(judge),))  # `threading` would show it to answers
    warm_up(terms)
    server = Server(terms)
    impose(system_limits(terms))
    nothing = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(nothing, descriptor)
    try:
        server.serve(requests, replies)
    finally:
        os._exit(1)  # at once, or the judge might kill it first, and take that for the system's act


def _exit_with(judge: int) -> None:
    """End when the judge does. psutil cannot tell here, since it reads files that are refused."""
    parent, sleep, end = os.getppid, time.sleep, os._exit  # before an answer can patch them
    try:
        if sys.platform == "win32":
            import _winapi

            handle = _winapi.OpenProcess(_winapi.SYNCHRONIZE, False, judge)
            _winapi.WaitForSingleObject(handle, _winapi.INFINITE)
        else:
            while parent() == judge:
                sleep(0.2)
    finally:
        end(1)
