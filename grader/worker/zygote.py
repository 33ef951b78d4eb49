"""The warm, clean process that workers are forked from. It never sees submitted code.

The judge sends it a socket. It forks a worker on that socket and reports the process id. On the
judge's next word, or its death, it kills the worker and reports how that ended.
"""

import gc
import os
import signal
import socket
import sys
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from grader.worker.confinement import Confinement, prepare
from grader.worker.scratch import discard
from grader.worker.serving import Server
from grader.worker.terms import Terms
from grader.worker.warmup import warm_up


def main(argument: str) -> None:
    terms = Terms.from_argument(argument)
    control = socket.socket(fileno=os.dup(0))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    try:
        warm_up(terms)
        confinement = prepare(terms)
        server = Server(terms)
        gc.freeze()  # or each worker's collector would touch, and so copy, every page
        while descriptors := socket.recv_fds(control, 1, 1)[1]:
            pid = os.fork()
            if pid == 0:
                control.close()
                _work(descriptors[0], confinement, server)
            os.close(descriptors[0])
            try:
                control.send(str(pid).encode())
                control.recv(1)
            finally:
                status = _end(pid)
            control.send(str(status).encode())
    finally:
        discard(Path(terms.folder))
    os._exit(0)


def _work(descriptor: int, confinement: Confinement, server: Server) -> NoReturn:
    try:
        os.setpgid(0, 0)
        confinement.enter()
        os.dup2(1, 2)
        # Open until the exit, or the judge might kill it first, and take that for the system's act.
        requests, replies = os.fdopen(descriptor, "rb"), os.fdopen(descriptor, "wb")
        server.serve(requests, replies)
    except BaseException:
        sys.excepthook(*sys.exc_info())
    finally:
        os._exit(1)


def _end(pid: int) -> int:
    with suppress(ProcessLookupError):
        os.killpg(pid, signal.SIGKILL)
    os.kill(pid, signal.SIGKILL)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
