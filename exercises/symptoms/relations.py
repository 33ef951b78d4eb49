"""What symptoms are built from."""

from typing import Any

import numpy as np

from grader.course.symptoms import Attempt


def about(actual: Any, expected: Any, slack: Any = 1e-14) -> bool:
    """Whether two values have one shape and agree to six digits."""
    if isinstance(actual, str) or actual is None or np.shape(actual) != np.shape(expected):
        return False
    allowed = 1e-6 * np.abs(expected).max(initial=0) + slack
    return bool((np.abs(np.subtract(actual, expected, dtype=float)) <= allowed).all())


def is_times(failure: Attempt, factor: Any) -> bool:
    """Whether what was found is this multiple of what was expected."""
    expected = np.asarray(failure.expected, dtype=float)
    return about(failure.actual, factor * expected, slack=1e-12 * min(1, np.abs(expected).max()))


def has_integers(attempt: Attempt, *fields: str) -> bool:
    """Whether one of these fields of the case, or by default any, is an array of integers."""
    values = vars(attempt.case)
    arrays = (values.get(name) for name in fields or values)
    return any(isinstance(array, np.ndarray) and array.dtype.kind == "i" for array in arrays)


def raised(failure: Attempt, kind: str, *words: str) -> bool:
    """Whether the answer raised this exception, with one of these words if any are given."""
    error = failure.raised
    return bool(error and kind in error.kind and any(w in error.text for w in words or [""]))
