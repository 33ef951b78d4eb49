"""Makes up for what NumPy lacks here: default integers of 64 bits, and floating-point errors.

An array that an answer makes of integers is widened, and so is all that comes of it.
Others, such as indices and counts, keep 32 bits. If they overflow, the judge is told.
"""

import ctypes
import gc
import sys
from collections.abc import Callable
from functools import wraps
from importlib import import_module
from typing import Any

import numpy as np

from grader.worker.wasm import FLOATING_POINT_ERRORS, INTEGERS
from grader.worker.wasm.host import Host

_MAKERS = ("arange", "array", "empty", "fromiter", "full", "ones", "zeros")
_LOOPS = ("add", "subtract", "multiply", "power", "left_shift", "square")  # as in host.mjs
_NARROW = np.dtype(np.int32)


class _Ufunc(ctypes.Structure):
    """The start of PyUFuncObject, in NumPy's C API."""

    _fields_ = (
        ("head", ctypes.c_byte * object.__basicsize__),
        ("counts", ctypes.c_int * 4),
        ("functions", ctypes.POINTER(ctypes.c_int)),
    )


def widen_integers() -> None:
    for name in _MAKERS:
        setattr(np, name, _widening(getattr(np, name)))
    astype = np.ndarray.astype

    @wraps(astype)
    def wide_astype(array: Any, dtype: Any, *rest: Any, **options: Any) -> Any:
        is_default = _is_default(dtype) and not _is_called_by_numpy()
        return astype(array, np.int64 if is_default else dtype, *rest, **options)

    [methods] = gc.get_referents(vars(np.ndarray))  # a built-in type takes no assignment
    methods["astype"] = wide_astype
    ctypes.pythonapi.PyType_Modified(ctypes.py_object(np.ndarray))


def watch_loops(host: Host) -> None:
    """In each worker, since the table of functions is no part of an image."""
    for operation, name in enumerate(_LOOPS):
        ufunc = getattr(np, name)
        place = ufunc.types.index(f"{_NARROW.char * ufunc.nin}->{_NARROW.char}")
        host.watch_loop(_Ufunc.from_address(id(ufunc)).functions[place], operation)


def watch_error_states(host: Host) -> None:
    """Only single integers report an overflow here, so that report is kept for ourselves."""
    settings = vars(import_module("numpy._core._ufunc_config"))
    make = settings["_make_extobj"]

    def overflowed(*_: Any) -> None:
        host.lack(INTEGERS)

    def make_state(**modes: Any) -> Any:
        if _is_called_by_numpy(depth=3):
            return make(**modes)
        if any(mode in ("raise", "warn") for mode in modes.values()):
            host.lack(FLOATING_POINT_ERRORS)
        return make(**modes | {"over": "call", "call": overflowed})

    settings["_make_extobj"] = make_state


def _widening(make: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(make)
    def widened(*arguments: Any, **options: Any) -> Any:
        made = make(*arguments, **options)
        if made.dtype is not _NARROW or _is_called_by_numpy():
            return made
        given = (*arguments, *options.values())
        is_wanted = any(_asks_for_narrow(each) for each in given)
        return made if is_wanted else made.astype(np.int64)

    return widened


def _is_default(dtype: Any) -> bool:
    return dtype is int or (isinstance(dtype, str) and dtype == "int")


def _asks_for_narrow(argument: Any) -> bool:
    """An array counts, since the caller may want that very array back."""
    if isinstance(argument, np.ndarray):
        return argument.dtype is _NARROW
    return isinstance(argument, type | str | np.dtype) and not _is_default(argument)


def _is_called_by_numpy(depth: int = 2) -> bool:
    return str(sys._getframe(depth).f_globals.get("__name__")).startswith("numpy.")
