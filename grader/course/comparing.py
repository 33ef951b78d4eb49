"""Comparisons that allow for rounding error, and for nothing else."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from grader.course.check_definition import Mismatch
from grader.worker.plain import Case, snapshot

# Rounding error is near 1e-16 of the numbers involved, and real mistakes are above 1e-6.
TOLERANCE = 1e-9


def assert_close(
    actual: Any,
    expected: Any,
    what: str = "result",
    scale: Any = None,
    axes: Sequence[str] = (),
    *,
    equal_nan: bool = True,
) -> None:
    """The shapes are equal, and the values differ by at most `TOLERANCE * scale`.

    `actual` is a snapshot, a number or a list. `scale` defaults to the largest expected value, or
    1. Give it, as a number or one per entry, where the values are tiny or large terms cancel.
    Switch `equal_nan` off if `expected` comes from the answer too, so that NaN does not pass for
    agreeing with itself.
    """
    actual, expected = _as_snapshot(actual), _as_array(expected)
    assert_shape(actual, expected.shape, what, expected)
    if expected.dtype.kind == "U" or actual.dtype.kind == "U":
        same = expected.dtype.kind == actual.dtype.kind and (actual == expected).all()
    elif (equal := actual == expected).all():
        same = True
    else:
        finite = np.abs(expected, dtype=float)[np.isfinite(expected)]
        size = finite.max(initial=1.0) if scale is None else scale
        with np.errstate(invalid="ignore"):
            near = np.abs(np.subtract(actual, expected, dtype=float)) <= TOLERANCE * size
        missing = np.isnan(actual) & np.isnan(expected) & equal_nan
        same = (equal | near | missing).all()
    if not same:
        raise Mismatch(
            f"The {what} is wrong.", what=what, expected=expected, actual=actual, axes=axes
        )


def assert_values(
    actual: Any,
    expected: Any,
    what: str = "result",
    scale: Any = None,
    axes: Sequence[str] = (),
    *,
    equal_nan: bool = True,
) -> None:
    """Like `assert_close`, but an axis of length 1 too many or too few is left to another law."""
    actual = _reshaped(actual, np.shape(expected))
    assert_close(actual, expected, what, scale, axes, equal_nan=equal_nan)


def assert_parallel(actual: Any, expected: Any, what: str = "result") -> None:
    """`actual` is a multiple of `expected`, and not 0. Sign and size are left to other laws."""
    expected = np.asarray(expected, dtype=float)
    actual = _reshaped(actual, expected.shape)
    assert_shape(actual, expected.shape, what, expected)
    if actual.dtype.kind != "U" and expected.any():
        factor = np.vdot(actual, expected) / np.vdot(expected, expected)
        rest = np.abs(actual - factor * expected).max()
        if factor and rest <= 1e-6 * np.abs(actual).max() < np.inf:
            return
    elif not expected.any() and np.abs(actual).max() <= TOLERANCE:
        return
    problem = f"The {what} is not even a multiple of the right one."
    raise Mismatch(problem, what=what, expected=expected, actual=actual)


def assert_shape(
    actual: Any, shape: tuple[int, ...], what: str = "result", expected: Any = None
) -> None:
    actual = _as_snapshot(actual)
    if isinstance(actual, np.ndarray) and actual.shape == shape:
        return
    found = _in_words(actual.shape) if isinstance(actual, np.ndarray) else actual
    problem = f"The {what} is {found}, and should be {_in_words(shape)}."
    raise Mismatch(problem, what=what, expected=expected, actual=actual)


def assert_unchanged(case: Case, changed: dict[str, Any]) -> None:
    """`changed` holds the arguments that differ after the call, with their new values."""
    for name, now in changed.items():
        is_table = isinstance(now, Case)
        problem = f"The argument {name} has other values{' or labels' * is_table} after the call."
        before = None if is_table else getattr(case, name, None)
        raise Mismatch(problem, what="argument", expected=before, actual=now)


def _as_snapshot(actual: Any) -> Any:
    """A string stays as it is: it is `snapshot`'s description of a result that is no array."""
    return actual if isinstance(actual, np.ndarray | str) else snapshot(actual)


def _as_array(expected: Any) -> np.ndarray:
    if isinstance(expected, np.ndarray) and expected.dtype.kind != "O":
        return expected
    array = snapshot(expected)
    if isinstance(array, str):
        raise TypeError(f"the expected value is {array}. For a table, use assert_table")
    return array


def _reshaped(actual: Any, shape: tuple[int, ...]) -> Any:
    """`actual` in this shape, if they differ only by axes of length 1."""
    actual = _as_snapshot(actual)
    lengths = tuple(length for length in shape if length != 1)
    is_alike = isinstance(actual, np.ndarray) and actual.squeeze().shape == lengths
    return actual.reshape(shape) if is_alike else actual


def _in_words(shape: tuple[int, ...]) -> str:
    return f"an array of shape {shape}" if shape else "a number"
