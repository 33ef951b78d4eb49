"""Keeps answers that run in this process from flooding the terminal or running for ever."""

import ctypes
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any, TextIO, cast

import numpy as np

from grader.worker.trial import Printed


class OutOfTime(BaseException):
    """Not an `Exception`, so that an answer's own `except Exception` lets it through."""


@contextmanager
def guarded(seconds: float) -> Iterator[dict[str, Any]]:
    """Yield the built-in functions to give the answers in place of the usual ones."""
    # An answer may loop only on an experiment's data, and Windows has no alarm signal.
    target = ctypes.c_ulong(threading.get_ident()), ctypes.py_object(OutOfTime)
    alarm = threading.Timer(seconds, ctypes.pythonapi.PyThreadState_SetAsyncExc, target)
    printed = Printed()
    with (
        redirect_stdout(cast(TextIO, printed)),
        redirect_stderr(cast(TextIO, printed)),
        warnings.catch_warnings(action="ignore"),
        np.errstate(all="ignore"),
    ):
        alarm.start()
        try:
            yield printed.overrides()
        finally:
            alarm.cancel()
