"""Causes that depend on a matrix's shape are found, whatever a course calls that matrix."""

import numpy as np
import pytest

from grader.course.checks import Attempt, Case, Mismatch
from grader.course.general_symptoms import fails_at_length_one
from grader.course.scaling import factor_of

SHAPES = [(2, 3), (3, 2), (4, 5), (5, 2), (7, 3)]


def attempt(shape, expected=None, actual=None):
    """It passed, unless values are given."""
    case = Case(corners=np.ones((2, 2)), image=np.ones(shape))
    mismatch = None if expected is None else Mismatch("", expected=expected, actual=actual)
    return Attempt("check", case, None, mismatch=mismatch)


def described(factor, shapes=SHAPES):
    found = factor_of(
        [attempt(shape, right, right * factor(*shape)) for right, shape in enumerate(shapes, 1)]
    )
    return found and "; ".join(found.descriptions)


@pytest.mark.parametrize(
    ("factor", "words"),
    [
        (lambda m, n: m, "a factor too many, the number of rows of image"),
        (lambda m, n: 1 / m, "divided by the number of rows of image"),
        (lambda m, n: -1 / n, "sign is flipped; it is divided by the number of columns of image"),
        (lambda m, n: 2 * m**2, "should be divided by it; there is a factor 2 too many"),
        (lambda m, n: 3, "a constant factor is off"),
    ],
)
def test_a_factor_is_named(factor, words):
    assert words in described(factor)


def test_no_factor_is_named_that_the_cases_do_not_settle():
    assert described(lambda m, n: m + n) is None
    assert described(lambda m, n: m, SHAPES[:3]) is None
    assert described(lambda m, n: m, [(2, 3)] * 5) is None  # it may be m, or 2


def test_a_constant_is_named_where_the_cases_have_no_matrix():
    mismatches = (Mismatch("", expected=right, actual=right / 2) for right in range(1, 6))
    failures = [Attempt("check", Case(), None, mismatch=each) for each in mismatches]
    assert factor_of(failures).descriptions == ["there is a 1/2 too many"]


@pytest.mark.parametrize(
    ("failing", "passing", "fits"),
    [
        ([(1, 3), (3, 1)], [(2, 3)], True),
        ([(1, 3), (2, 3)], [(2, 3)], False),
        ([(3, 1)], [(2, 1)], False),
        ([(1, 3)], [], False),
    ],
)
def test_an_axis_of_length_one_is_blamed_only_if_a_longer_one_passes(failing, passing, fits):
    failures = [attempt(shape, expected=[1], actual=1) for shape in failing]
    assert fails_at_length_one.fits(failures, [attempt(shape) for shape in passing]) == fits
