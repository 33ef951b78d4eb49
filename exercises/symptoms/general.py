"""Symptoms that mean the same in every exercise. They are tried after a module's own."""

import numpy as np

from exercises.symptoms.relations import about, has_integers, is_times, raised
from grader.course.symptoms import Attempt, pattern, symptom


@symptom("The result is None: a `return` is missing, or is not reached in every case.")
def returns_nothing(failure: Attempt) -> bool:
    return isinstance(failure.actual, str) and failure.actual == "None"


@symptom(
    "An argument is changed in place. `+=`, `-=`, `/=`, `a[i] = ...`, sorting and shuffling all "
    "change the caller's array: work on a copy, or compute a new array."
)
def changes_argument(failure: Attempt) -> bool:
    return failure.what == "argument"


@symptom(
    "An array is updated in place. `+=`, `-=`, `*=` and `/=` cannot put fractions into an array of "
    "integers, and on an argument they change the caller's array. Compute a new array of floats."
)
def in_place_on_integers(failure: Attempt) -> bool:
    return failure.what == "argument" or raised(failure, "UFunc", "Cannot cast ufunc")


@symptom(
    "The values are right, but the shape has an extra axis of length 1, like (n, 1) for (n,) or "
    "(1,) for a number. Look for reshape, keepdims or a pair of brackets too many."
)
def extra_axis(failure: Attempt) -> bool:
    more_axes = failure.actual.ndim > np.ndim(failure.expected)
    return more_axes and about(failure.actual.squeeze(), np.squeeze(failure.expected))


@symptom(
    "The values are right, but an axis is lost when its length is 1. Look for squeeze, or for a "
    "special case that returns a number or a single row."
)
def lost_axis(failure: Attempt) -> bool:
    fewer_axes = failure.actual.ndim < np.ndim(failure.expected)
    return fewer_axes and about(failure.actual.squeeze(), np.squeeze(failure.expected))


@symptom("The values are right, but rows and columns are swapped: the result is transposed.")
def transposed(failure: Attempt) -> bool:
    return failure.actual.ndim == 2 and about(failure.actual.T, failure.expected)


@symptom("The sign is flipped: every wrong value is minus the right one. Check each subtraction.")
def sign_flipped(failure: Attempt) -> bool:
    return is_times(failure, -1)


@symptom("Every wrong value is exactly twice the right one: a 1/2 is lost, or a 2 is too many.")
def twice(failure: Attempt) -> bool:
    return is_times(failure, 2)


@symptom("Every wrong value is exactly half the right one: there is a 1/2 too many.")
def half(failure: Attempt) -> bool:
    return is_times(failure, 0.5)


@pattern("Every wrong value is the same multiple of the right one: a constant factor is off.")
def constant_factor(failures: list[Attempt], passes: list[Attempt]) -> bool:
    largest = max(failures, key=lambda failure: np.abs(failure.expected).max())
    factor = np.vdot(largest.actual, largest.expected) / np.vdot(largest.expected, largest.expected)
    varied = len({np.abs(failure.expected).max() for failure in failures}) >= 4
    is_off = abs(factor) > 1e-9 and abs(factor - 1) > 1e-4
    return varied and is_off and all(is_times(each, factor) for each in failures)


@symptom(
    "With integer input the result is cut to whole numbers. An array made by zeros_like, copy or "
    "array keeps the integer type, and drops the fraction of all that is stored in it."
)
def truncated(failure: Attempt) -> bool:
    whole = (failure.actual == np.round(failure.actual)).all()
    return (
        whole and has_integers(failure) and (abs(failure.actual - failure.expected) < 1.001).all()
    )


@symptom(
    "The values are nearly right, but have lost digits. Do not round, do not use float32, and add "
    "no small number that the formula does not have."
)
def loses_digits(failure: Attempt) -> bool:
    expected = np.asarray(failure.expected, dtype=float)
    rounded = (about(failure.actual, expected.round(digits), 0) for digits in range(2, 11))
    return about(failure.actual, expected, 0) or any(rounded)


@symptom(
    "A name is used that is not defined there. Look for a typo, or a missing import or `self.`."
)
def undefined_name(failure: Attempt) -> bool:
    return raised(failure, "NameError")


@symptom(
    "The shapes in a matrix product do not fit. An operand needs transposing, or the two are in "
    "the wrong order. Print the `.shape` of both."
)
def product_does_not_fit(failure: Attempt) -> bool:
    return raised(failure, "ValueError", "matmul", "not aligned")
