"""NumPy's default integer has 32 bits here. This gives an answer the usual 64.

An array that an answer makes of integers is widened, and so is all that comes of it. Others, such
as indices and counts, stay narrow, and `overflow.py` watches them.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy as np

from grader.worker.wasm.patching import is_called_by_numpy, pass_for, set_attributes

NARROW, WIDE = np.dtype(np.int32), np.dtype(np.int64)
_MAKERS = ("arange", "array", "empty", "fromiter", "full", "ones", "zeros")
_DTYPE_LIKE = (type, str, np.dtype)


def widen_integers() -> None:
    for name in _MAKERS:
        setattr(np, name, _widening(getattr(np, name)))
    astype = np.ndarray.astype

    @wraps(astype)
    def wide_astype(array: Any, dtype: Any, *rest: Any, **options: Any) -> Any:
        is_default = _is_default(dtype) and not is_called_by_numpy()
        return astype(array, WIDE if is_default else dtype, *rest, **options)

    set_attributes(np.ndarray, astype=wide_astype)
    _widen_tests_of_type()
    _widen_shortcuts()


def _widen_shortcuts() -> None:
    """These go round the loops that are watched, and report no overflow themselves."""
    at = np.ufunc.at

    def wide_at(ufunc: Any, array: Any, *rest: Any) -> None:
        if isinstance(array, np.ndarray) and array.dtype is NARROW:
            at(ufunc, wide := array.astype(WIDE), *rest)
            array[...] = wide
        else:
            at(ufunc, array, *rest)

    set_attributes(np.ufunc, at=wide_at)
    set_attributes(
        np.int32,
        __pow__=lambda own, other: np.int64(own) ** other,
        __rpow__=lambda own, other: other ** np.int64(own),
        __lshift__=lambda own, other: np.int64(own) << other,
        __rlshift__=lambda own, other: other << np.int64(own),
    )


def _widen_tests_of_type() -> None:
    """So that `if theta.dtype == int:` and the like come out as they do natively."""
    issubdtype = np.issubdtype

    def equals(dtype: Any, other: Any) -> Any:
        return _is_default(other) or np.dtype.__eq__(dtype, other)

    def differs(dtype: Any, other: Any) -> Any:
        return not _is_default(other) and np.dtype.__ne__(dtype, other)

    @wraps(issubdtype)
    def wide_issubdtype(dtype: Any, other: Any) -> bool:
        if _is_default(other) or other is np.int64:
            return issubdtype(dtype, WIDE) or issubdtype(dtype, NARROW)
        return issubdtype(dtype, other)

    vars(np).update(int_=np.int64, uint=np.uint64, issubdtype=wide_issubdtype)
    set_attributes(type(WIDE), __eq__=equals, __ne__=differs)
    pass_for(np.int32, np.int64)


def _widening(make: Callable[..., Any]) -> Callable[..., Any]:
    astype = np.ndarray.astype

    @wraps(make)
    def widened(*arguments: Any, **options: Any) -> Any:
        made = make(*arguments, **options)
        if made.dtype is not NARROW or is_called_by_numpy():
            return made
        is_wanted = any(map(_asks_for_narrow, (*arguments, *options.values())))
        return made if is_wanted else astype(made, WIDE)

    return widened


def _is_default(dtype: Any) -> bool:
    return dtype is int or (isinstance(dtype, str) and dtype == "int")


def _asks_for_narrow(argument: Any) -> bool:
    """An array counts, since the caller may want that very array back."""
    if isinstance(argument, np.ndarray):
        return argument.dtype is NARROW
    return isinstance(argument, _DTYPE_LIKE) and not _is_default(argument)
