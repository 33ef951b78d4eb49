"""Mistakes in standardize."""

import numpy as np

from grader.course.checks import (
    Attempt,
    Attempts,
    about,
    every,
    of_checks,
    pattern,
    raised,
    symptom,
)

from .common import in_check

_STANDARDIZE = ("standardize",)
_plain = in_check("centred_and_scaled", exercises=_STANDARDIZE)
_constant = in_check("only_centred", exercises=_STANDARDIZE)
_tiny = in_check("tiny_spreads", exercises=_STANDARDIZE)


def _centred(failure: Attempt) -> np.ndarray:
    return failure.case.X - failure.case.known.centres


@symptom(
    "An array is used as a condition. `if reference`, `or` and `== None` cannot test whether it "
    "was given: use `is None`. A comparison of arrays needs .all() or .any() before an `if`.",
    *_STANDARDIZE,
)
def truth_of_an_array(failure: Attempt) -> bool:
    return raised(failure, "ValueError", "truth value")


@symptom(
    "Without a reference, None is used as a value. Check that the reference defaults to X.",
    *_STANDARDIZE,
)
def no_default(failure: Attempt) -> bool:
    is_absent = getattr(failure.case, "reference", None) is None
    return is_absent and raised(failure, "Error", "NoneType", "array of dimension 0")


@pattern(
    "Rows and columns are mixed up. There is one mean and one deviation per column, so both are "
    "taken down the rows. Check each `axis`.",
    *_STANDARDIZE,
)
def rows_do_not_fit(failures: Attempts, passes: Attempts) -> bool:
    plain = of_checks(failures + passes, "centred_and_scaled")
    not_square = [each for each in plain if 1 < each.case.X.shape[1] != len(each.case.X)]
    misfits = every(not_square, lambda f: raised(f, "Error", "broadcast", "boolean index"))
    return misfits and not any(f.raised for f in plain if f.case.X.shape[1] == len(f.case.X))


@_constant(
    "A constant column goes wrong, as when it is divided by its deviation of 0. Check that such a "
    "column is treated apart, and only centred."
)
def divides_by_zero(failures: Attempts, passes: Attempts) -> bool:
    own = [f for f in failures if f.case.reference is None and len(f.case.X) > 1]
    return any(raised(f, "ZeroDivision") or np.isnan(f.actual).all() for f in own)


@_constant(
    "A constant column is wrong where rounding keeps its deviation from being 0: for three copies "
    "of 0.1 it is about 1e-17. Check the test for a constant column. Compare the values "
    "themselves."
)
def deviation_tested_for_zero(failures: Attempts, passes: Attempts) -> bool:
    def is_rounded(each: Attempt) -> bool:
        reference = each.case.X if each.case.reference is None else each.case.reference
        return reference[:, 0].std() > 0

    return every(failures, lambda f: is_rounded(f) and abs(f.actual).max() > 0.5)


@_tiny(
    "A column that varies by a tiny amount is taken for constant. A tolerance, as in isclose or "
    "`< 1e-8`, cannot tell the two apart: compare the values exactly."
)
def tolerance(failures: Attempts, passes: Attempts) -> bool:
    return bool(passes) and every(failures, lambda f: about(f.actual, _centred(f), 0))


@_tiny(
    "A small number is added to the deviation, or is its lower limit. That distorts every column "
    "that varies little. Treat constant columns apart, and add nothing."
)
def epsilon(failures: Attempts, passes: Attempts) -> bool:
    tiny = min(failures, key=lambda each: each.case.known.spreads.max())
    spreads = tiny.case.known.spreads
    return any(
        about(tiny.actual, _centred(tiny) / divisor, 0)
        for eps in [*10.0 ** np.arange(-20, -2), np.finfo(float).eps]
        for divisor in (spreads + eps, np.sqrt(spreads**2 + eps), np.maximum(spreads, eps))
    )


@in_check("integers", exercises=_STANDARDIZE)(
    "Integers give another result than floats do. Look for a store into X, or its copy or "
    "zeros_like: an array of integers cuts off fractions. Convert to float first."
)
def integer_columns(failures: Attempts, passes: Attempts) -> bool:
    return every(failures, lambda f: f.actual.shape == f.expected.shape)


@_plain("The columns are scaled rightly, but what is subtracted is not their mean.")
def other_centre(failures: Attempts, passes: Attempts) -> bool:
    return every(failures, lambda f: np.ptp(f.actual - f.expected, axis=0).max() < 1e-9)


@_plain(
    "The columns are centred rightly, but what they are divided by is not their standard "
    "deviation: the root of the mean squared distance from the mean."
)
def other_divisor(failures: Attempts, passes: Attempts) -> bool:
    def is_stretched(each: Attempt) -> bool:
        ratios = (each.actual * each.expected).mean(axis=0)
        return (ratios > 0).all() and about(each.actual, ratios * each.expected)

    unlike = any(not np.allclose(f.actual, f.expected, rtol=1e-2) for f in failures)
    return unlike and every(failures, is_stretched)
