"""A worker's life under any launcher: one request after another, until it is tainted."""

import builtins
import math
import os
import random
import sys
import threading
import time
from pathlib import Path
from typing import IO, Any

import numpy as np

from grader.worker.libraries import Places, find_modules_only_in, hide_other_modules, library_paths
from grader.worker.protocol import (
    REQUESTS,
    TOLD,
    Asking,
    Done,
    Loaded,
    Ready,
    Reply,
    Told,
    Tried,
    receive,
    send,
)
from grader.worker.rules import enforce_rules
from grader.worker.tampering import Snapshot, TamperWatch
from grader.worker.terms import Terms
from grader.worker.trial import serve

# The system's limit on CPU time covers a worker's whole life, and a trial may need most of it.
RETIRING_AGE_SECONDS = 2


class Server:
    """Make it after warming up: it remembers how the libraries are before any answer has run."""

    def __init__(self, terms: Terms) -> None:
        self._has_rules = terms.rules
        self._libraries = Places(library_paths(terms))
        shared = (builtins, math, random, np, np.random, np.linalg)
        self._shared = Snapshot([vars(module) for module in shared])
        self._shared_names = {name for module in shared for name in vars(module)}
        self._watch = TamperWatch(terms.code.package)
        if self._has_rules:
            hide_other_modules(self._libraries, terms.code.package)

    def serve(self, requests: IO[bytes], replies: IO[bytes]) -> None:
        self._move_in()
        surroundings = _surroundings()
        has_tampered = self._watch.has_seen_tampering

        def reply(message: Reply) -> None:
            # What changed code saw is withheld, in case the answer ends the worker before `Done`.
            is_void = isinstance(message, Loaded | Tried) and has_tampered()
            if not (is_void and isinstance(message, Tried)):
                send(replies, message)

        def ask(case: int, question: bytes) -> Told:
            with one_at_a_time:
                send(replies, Asking(case, question))
                return TOLD.decode(receive(requests))

        one_at_a_time = threading.Lock()
        send(replies, Ready(os.getpid()))
        self._begin(replies)
        while True:
            request = REQUESTS.decode(receive(requests, limit=2**31))
            done = serve(request, reply, ask)
            try:
                done.tampered |= has_tampered()
                done.tainted |= done.tampered or self._is_patched()
                done.tainted |= _surroundings() != surroundings
                self._finish(done)
            except Exception:  # something that these very lines need was changed
                done.tainted = True
            send(replies, done)

    def _begin(self, replies: IO[bytes]) -> None:
        """Called once, when the judge has begun to listen."""

    def _finish(self, done: Done) -> None:
        """Called before the last message on each request."""
        done.tainted |= time.process_time() > RETIRING_AGE_SECONDS

    def _move_in(self) -> None:
        """Make the current folder, which is the scratch folder, the only one of the answer's."""
        here = str(Path.cwd())
        os.environ.update(dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR"), here))
        sys.dont_write_bytecode = True
        if self._has_rules:
            scratch = Places([here])
            find_modules_only_in(self._libraries, scratch)
            enforce_rules(self._libraries, scratch)

    def _is_patched(self) -> bool:
        # A new name is no patch: NumPy gains one whenever a part of it is first imported.
        return not self._shared_names.isdisjoint(self._shared.changed_names())


def _surroundings() -> tuple[Any, ...]:
    hooks = sys.gettrace(), sys.getprofile(), sys.getrecursionlimit(), sys.stdin.closed
    files = Path.cwd(), list(Path().iterdir())
    return *hooks, *files, threading.active_count(), np.get_printoptions()
