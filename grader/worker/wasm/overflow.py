"""Tells the judge when 32 bits may not have been enough for NumPy's integers.

A narrow integer can go wrong in three ways: by arithmetic on single elements, in a sum of
products, or when a wider number is cast to it. Each passes through a few compiled loops, whatever
function was called, so grader/wasm/overflow.mjs watches those.
"""

import ctypes
from collections.abc import Callable
from importlib import import_module
from itertools import product
from typing import Any

import numpy as np

from grader.worker.wasm import INTEGERS
from grader.worker.wasm.host import Host
from grader.worker.wasm.integers import NARROW, WIDE
from grader.worker.wasm.patching import is_called_by_numpy, set_attributes, words_at

_ARITHMETIC = ("add", "subtract", "multiply", "power", "left_shift", "square")
_UNCHECKED = ("matmul", "matvec", "vecdot", "vecmat", "lcm")  # any use of these counts
_CAST_FROM = (np.float64, np.float32, np.int64, np.uint64, np.uint32)

# Places in the C structures of the pinned NumPy.
_UFUNC_LOOPS = 6  # `functions` in PyUFuncObject
_METHOD, _METHOD_LOOPS = 3, slice(12, 16)  # in PyBoundArrayMethodObject and PyArrayMethodObject
_GET_FUNCTIONS, _DOT = 365, 27  # in NumPy's C API, and `dotfunc` in PyArray_ArrFuncs
_core = import_module("numpy._core._multiarray_umath")


def watch_loops(host: Host) -> None:
    """In each worker, since the table of functions is no part of an image."""
    for (operation, name), kind in product(enumerate(_ARITHMETIC), (np.int32, np.uint32)):
        host.watch_arithmetic(_loop_of(name, kind), operation, kind is np.int32)
    for name in _UNCHECKED:
        host.watch_use(_loop_of(name, np.int32))
    host.watch_use(_dot_function())
    for place, source in enumerate(_CAST_FROM):
        cast = _core._get_castingimpl(type(np.dtype(source)), type(NARROW))
        for loop in words_at(words_at(id(cast))[_METHOD])[_METHOD_LOOPS]:
            host.watch_cast(loop, place)


def watch_einsum(host: Host) -> None:
    """It has loops of its own."""
    module = vars(import_module("numpy._core.einsumfunc"))
    einsum = module["c_einsum"]

    def watched(*arguments: Any, **options: Any) -> Any:
        result = einsum(*arguments, **options)
        if getattr(result, "dtype", None) is NARROW:
            host.lack(INTEGERS)
        return result

    module["c_einsum"] = watched


def watch_tests_of_width(host: Host) -> None:
    """A narrow dtype differs from a wide one, where natively both might be wide."""

    def watched(compare: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
        def compared(dtype: Any, other: Any) -> Any:
            is_mixed = other is NARROW if dtype is WIDE else other is WIDE or other is np.int64
            if is_mixed and not is_called_by_numpy():
                host.lack(INTEGERS)
            return compare(dtype, other)

        return compared

    for kind in (type(NARROW), type(WIDE)):
        set_attributes(kind, __eq__=watched(kind.__eq__), __ne__=watched(kind.__ne__))


def _loop_of(name: str, kind: type) -> int:
    ufunc, code = getattr(np, name), np.dtype(kind).char
    place = ufunc.types.index(f"{code * ufunc.nin}->{code}")
    return int(words_at(words_at(id(ufunc))[_UFUNC_LOOPS])[place])


def _dot_function() -> int:
    """The one behind `dot`, `inner`, `vdot`, `tensordot`, `correlate` and `convolve`."""
    api = ctypes.pythonapi.PyCapsule_GetPointer(id(_core._ARRAY_API), None)
    get_functions = ctypes.PYFUNCTYPE(ctypes.c_int, ctypes.c_int)(words_at(api)[_GET_FUNCTIONS])
    return int(words_at(get_functions(id(NARROW)))[_DOT])
