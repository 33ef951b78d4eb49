"""Keeps answers that run in this process from flooding the terminal or running for ever."""

import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, redirect_stderr, redirect_stdout
from typing import Any, TextIO, cast

import numpy as np

from grader.worker.trial import Printed

# Given the seconds that a run may take, it yields the built-in functions for the answers.
Guard = Callable[[float], AbstractContextManager[dict[str, Any]]]


class OutOfTime(BaseException):
    """Not an `Exception`, so that an answer's own `except Exception` lets it through."""


@contextmanager
def guarded(seconds: float) -> Iterator[dict[str, Any]]:
    import ctypes

    # An answer may loop only on an experiment's data, and Windows has no alarm signal.
    target = ctypes.c_ulong(threading.get_ident()), ctypes.py_object(OutOfTime)
    alarm = threading.Timer(seconds, ctypes.pythonapi.PyThreadState_SetAsyncExc, target)
    with silenced() as overrides:
        alarm.start()
        try:
            yield overrides
        finally:
            alarm.cancel()


@contextmanager
def silenced() -> Iterator[dict[str, Any]]:
    """Yield the built-in functions to give the answers in place of the usual ones."""
    printed = Printed()
    with (
        redirect_stdout(cast(TextIO, printed)),
        redirect_stderr(cast(TextIO, printed)),
        warnings.catch_warnings(action="ignore"),
        np.errstate(all="ignore"),
    ):
        yield printed.overrides()
