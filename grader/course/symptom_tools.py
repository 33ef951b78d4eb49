"""The predicates and decorators that symptoms are built from.

A wrong diagnosis is worse than none, so nothing here is vacuously true. Each is false for no
attempts, for empty arrays, and where the mistake would have made no difference.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from grader.course.check_definition import Mismatch
from grader.course.symptoms import Attempt, Attempts, Kind, Predicate, kind


def about(actual: Any, expected: Any, slack: Any = 1e-14) -> bool:
    """Whether two values have one shape, are not empty, and agree to six digits."""
    if isinstance(actual, str) or actual is None or np.shape(actual) != np.shape(expected):
        return False
    allowed = 1e-6 * np.abs(expected).max(initial=0) + slack
    agree = np.abs(np.subtract(actual, expected, dtype=float)) <= allowed
    return bool(agree.size and agree.all() and np.isfinite(allowed).all())


def is_times(failure: Attempt, factor: Any) -> bool:
    """Whether what was found is this multiple of what was expected."""
    expected = np.asarray(failure.expected, dtype=float)
    return about(failure.actual, factor * expected, slack=1e-12 * min(1, np.abs(expected).max()))


def has_integers(attempt: Attempt, *fields: str) -> bool:
    """Whether one of these fields of the case, or by default any, is an array of integers."""
    values = vars(attempt.case)
    arrays = (values.get(name) for name in fields or values)
    return any(isinstance(array, np.ndarray) and array.dtype.kind == "i" for array in arrays)


def matrix_shapes(attempt: Attempt) -> dict[str, tuple[int, ...]]:
    """The shape of each field of the case that is an array with two axes."""
    fields = vars(attempt.case).items()
    arrays = ((name, value) for name, value in fields if isinstance(value, np.ndarray))
    return {name: array.shape for name, array in arrays if array.ndim == 2 and name != "known"}


def raised(failure: Attempt, name: str, *words: str) -> bool:
    """Whether the answer raised this exception, with one of these words if any are given."""
    error = failure.raised
    return bool(error and name in error.kind and any(w in error.text for w in words or [""]))


def of_checks(attempts: Attempts, *checks: str) -> Attempts:
    """The attempts of the checks whose names hold one of these words."""
    return [each for each in attempts if any(word in each.check for word in checks)]


def every(attempts: Iterable[Attempt], holds: Callable[[Attempt], Any]) -> bool:
    """Like `all`, but false if there are no attempts."""
    attempts = list(attempts)
    return bool(attempts) and all(map(holds, attempts))


def first_failing(*checks: str, exercises: tuple[str, ...] = ()) -> Kind:
    """The predicate explains every failure of the first of these checks that has one.

    It suits a basic mistake, after which later checks fail too, for reasons that say nothing new.
    """

    def judge(predicate: Predicate, failures: Attempts, passes: Attempts) -> bool:
        return every(
            next(filter(None, (of_checks(failures, name) for name in checks)), []), predicate
        )

    return Kind(judge, exercises)


def one_form_fits(
    fits: Callable[[Attempt], Iterable[bool | None]], failures: Attempts, passes: Attempts
) -> bool:
    """Whether one form of a mistake shows in a failure, and no attempt speaks against that form.

    `fits` gives a verdict for each form of the mistake, or None where the attempt cannot tell.
    """
    shown: set[int] = set()
    refuted: set[int] = set()
    for place, attempt in enumerate([*failures, *passes]):
        verdicts = list(fits(attempt))
        refuted.update(form for form, fit in enumerate(verdicts) if fit is not None and not fit)
        if len(refuted) == len(verdicts):
            return False
        if place < len(failures):
            shown.update(form for form, fit in enumerate(verdicts) if fit)
    return bool(shown - refuted)


def tells_apart(
    predicate: Predicate, failures: Attempts, put_right: Callable[[Attempt], Attempt]
) -> bool:
    """Whether the predicate fits every failure, and would not fit one with the right result.

    `put_right` gives an attempt as it would be with that result.
    """
    return every(failures, predicate) and any(
        not predicate(put_right(each)) for each in failures if not each.raised
    )


@kind(local=True)
def wrong_value(predicate: Predicate, failures: Attempts, passes: Attempts) -> bool:
    """The predicate tests whether `actual` is what some mistake would give.

    It must fit every failure, and also the results that passed: there the mistake made no
    difference. It must not fit all the right values of the failed cases.
    """
    if not tells_apart(predicate, failures, lambda each: _as_if_right(each, each.expected)):
        return False
    checks = {each.check for each in failures}
    results = [(each, getattr(each.seen, "result", 0)) for each in passes if each.check in checks]
    # Around 0 a result is rounding error, which no predicate can explain.
    return all(predicate(_as_if_right(*pair)) for pair in results if np.abs(pair[1]).max() > 1e-9)


def _as_if_right(attempt: Attempt, value: Any) -> Attempt:
    value = np.asarray(value)
    mismatch = Mismatch("", what=attempt.what or "result", expected=value, actual=value)
    return replace(attempt, mismatch=mismatch)
