"""Symptoms that mean the same in every exercise. They are tried after a module's own."""

import numpy as np

from grader.course.symptom_tools import (
    about,
    every,
    has_integers,
    is_times,
    matrix_shapes,
    raised,
)
from grader.course.symptoms import Attempt, Attempts, pattern, symptom


@symptom("The result is None. Check that a `return` with a value is reached in every case.")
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
    found, expected = failure.actual, failure.expected
    return found.ndim == 2 and about(found.T, expected) and not about(found, expected)


@symptom("The sign is flipped: every wrong value is minus the right one. Check each subtraction.")
def sign_flipped(failure: Attempt) -> bool:
    return is_times(failure, -1)


@symptom("Every wrong value is exactly twice the right one. Look for a lost 1/2, or a 2 too many.")
def twice(failure: Attempt) -> bool:
    return is_times(failure, 2)


@symptom("Every wrong value is exactly half the right one. Look for a 1/2 too many, or a lost 2.")
def half(failure: Attempt) -> bool:
    return is_times(failure, 0.5)


@pattern("Every wrong value is the same multiple of the right one: a constant factor is off.")
def constant_factor(failures: Attempts, passes: Attempts) -> bool:
    largest = max(failures, key=lambda failure: np.abs(failure.expected).max())
    factor = np.vdot(largest.actual, largest.expected) / np.vdot(largest.expected, largest.expected)
    varied = len({np.abs(failure.expected).max() for failure in failures}) >= 4
    is_off = abs(factor) > 1e-9 and abs(factor - 1) > 1e-2
    return varied and is_off and all(is_times(each, factor) for each in failures)


@symptom(
    "The result is cut to whole numbers. Look for an array of integers: it drops the fraction of "
    "all that is stored in it, and zeros_like, copy and array keep the type of an integer input."
)
def truncated(failure: Attempt) -> bool:
    whole = (failure.actual == np.round(failure.actual)).all()
    is_near = about(failure.actual, failure.expected, slack=1.001)
    return whole and is_near and has_integers(failure) and (failure.expected % 1).any()


@symptom(
    "The values are nearly right, but have lost digits. Do not round, do not use float32, and add "
    "no small number that the formula does not have."
)
def loses_digits(failure: Attempt) -> bool:
    expected = np.asarray(failure.expected, dtype=float)
    rounded = (about(failure.actual, expected.round(digits), 0) for digits in range(2, 11))
    return about(failure.actual, expected, 0) or any(rounded)


@symptom(
    "The shapes in a matrix product do not fit: the last axis on the left must be as long as the "
    "first on the right. Print the `.shape` of both, and check their order and any `.T`."
)
def product_does_not_fit(failure: Attempt) -> bool:
    return raised(failure, "ValueError", "mismatch in its core dimension", "not aligned")


@pattern("`^` is not a power in Python. The stub's a^b is written a ** b.", local=True)
def caret(failures: Attempts, passes: Attempts) -> bool:
    # On integers it gives wrong numbers and no error.
    return any(raised(failure, "TypeError", "bitwise_xor", "for ^") for failure in failures)


def _every_crash(failures: Attempts, *words: str) -> bool:
    """For mistakes that give wrong numbers, and no error, where the sizes happen to allow it."""
    crashes = (each for each in failures if each.raised)
    return every(crashes, lambda each: raised(each, "ValueError", *words))


@pattern(
    "An array is used as a condition, as in `if a > 0`, `a == None`, `a or b` or Python's max. Ask "
    "for what you mean: `a is None`, len(a) == 0, .any(), or np.where for a choice per entry.",
    local=True,
)
def array_as_condition(failures: Attempts, passes: Attempts) -> bool:
    return _every_crash(failures, "truth value")


@pattern(
    "It crashes, or gives the wrong shape, only when the data has a single row or a single column. "
    "Look for squeeze, which drops every axis of length 1, or for a special case."
)
def fails_at_length_one(failures: Attempts, passes: Attempts) -> bool:
    def is_misshapen(each: Attempt) -> bool:
        return bool(each.raised) or np.shape(each.actual) != np.shape(each.expected)

    def long_axes(attempt: Attempt) -> dict[tuple[str, int], bool]:
        shapes = matrix_shapes(attempt).items()
        return {(name, axis): shape[axis] > 1 for name, shape in shapes for axis in (0, 1)}

    # An axis says nothing if no case that passed has it longer.
    telling = {axis for each in passes for axis, is_long in long_axes(each).items() if is_long}
    return all(
        is_misshapen(each) and not all(long_axes(each).get(axis, True) for axis in telling)
        for each in failures
    )


@pattern(
    "Two shapes do not fit in an operation that goes entry by entry, such as `*` or `-`. If a "
    "matrix product is meant, that is `@`. Print the `.shape` of both sides.",
    local=True,
)
def entries_do_not_fit(failures: Attempts, passes: Attempts) -> bool:
    return _every_crash(failures, "could not be broadcast together")
