"""Tells the judge when an answer meets one of NumPy's differences with floating-point numbers."""

from collections.abc import Callable
from functools import wraps
from importlib import import_module
from typing import Any

import numpy as np

from grader.worker.wasm import COMPLEX_EIGENVALUES, FLOATING_POINT_ERRORS, INTEGERS
from grader.worker.wasm.host import Host
from grader.worker.wasm.patching import is_called_by_numpy


def watch_error_states(host: Host) -> None:
    """Only single integers report an overflow here, so that report is kept for ourselves."""
    settings = vars(import_module("numpy._core._ufunc_config"))
    make = settings["_make_extobj"]

    def overflowed(*_: Any) -> None:
        host.lack(INTEGERS)

    def make_state(**modes: Any) -> Any:
        if is_called_by_numpy(depth=2):
            return make(**modes)
        if any(mode in ("raise", "warn") for mode in modes.values()):
            host.lack(FLOATING_POINT_ERRORS)
        return make(**modes | {"over": "call", "call": overflowed})

    settings["_make_extobj"] = make_state


def watch_eigenvalues(host: Host) -> None:
    """They are always complex here. An older NumPy makes them real where it can."""

    def watched(function: Callable[[Any], Any]) -> Callable[[Any], Any]:
        @wraps(function)
        def noting(a: Any) -> Any:
            host.meet(COMPLEX_EIGENVALUES)
            return function(a)

        return noting

    vars(np.linalg).update(eig=watched(np.linalg.eig), eigvals=watched(np.linalg.eigvals))
