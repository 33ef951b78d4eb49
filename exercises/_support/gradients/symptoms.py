"""The mistakes in gradients.py that recorded outputs cannot tell: shapes, crashes and families."""

import numpy as np

from grader.course.checks import Attempt, Attempts, about, every, pattern, raised, symptom

MEANS = ("squared_loss", "squared_loss_gradient", "toy_net_loss", "toy_net_gradient")
GRADIENTS = ("squared_loss_gradient", "toy_net_gradient")


def _shapes(failure: Attempt) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """The actual shape and the expected one. It raises unless a law about the shape failed."""
    right = {"shape ()": (), f"shape {failure.case.theta.shape}": failure.case.theta.shape}
    return failure.seen.result.shape, right[failure.what]


def _long_axes(shape: tuple[int, ...]) -> list[int]:
    return sorted(length for length in shape if length != 1)


@symptom(
    "The shape has an extra axis of length 1, like (n, 1) for (n,) or (1,) for a number. Look for "
    "reshape, keepdims, a row of X taken for a number, or a pair of brackets too many."
)
def extra_axis(failure: Attempt) -> bool:
    found, right = _shapes(failure)
    return len(found) > len(right) and _long_axes(found) == _long_axes(right)


@pattern(
    "The gradient is reduced to one number, but needs one entry per coordinate of theta. A sum or "
    "mean without `axis` runs over everything, and so does the product of two vectors.",
    local=True,
)
def one_number(failures: Attempts, passes: Attempts) -> Attempt | None:
    if every(failures, lambda each: _shapes(each)[0] == ()):
        return next((each for each in failures if each.case.theta.size > 1), None)
    return None


@symptom(
    "With one feature the result is a number, and should be of shape (1,). Look for squeeze, or "
    "for a special case."
)
def lost_axis(failure: Attempt) -> bool:
    return _shapes(failure) == ((), (1,))


@pattern(
    "The result still has an entry for each point, so it is not averaged over the points. Look for "
    "a missing mean, one along the wrong axis, or a column that is broadcast against a vector.",
    *MEANS,
    "minibatch_gradient",
    local=True,
)
def not_averaged(failures: Attempts, passes: Attempts) -> bool:
    counts = [len(getattr(each.case, "batch", each.case.y)) for each in failures]
    fits = (count in _shapes(each)[0] for each, count in zip(failures, counts, strict=True))
    return all(fits) and len(set(counts)) > 2


@pattern(
    "The result has the same length however long theta is. Look for coordinates that are written "
    "out one by one, or a `return` inside the loop.",
    local=True,
)
def fixed_length(failures: Attempts, passes: Attempts) -> bool:
    found, right = map(set, zip(*map(_shapes, failures), strict=True))
    return len(found) == 1 and len(found.pop()) == 1 and len(right) > 1


@symptom(
    "The shapes do not fit in a product, such as those inside f. f takes a whole vector as long as "
    "theta: not one coordinate, and not a matrix.",
    "numerical_gradient",
)
def wrong_input_for_f(failure: Attempt) -> bool:
    return raised(failure, "ValueError", "matmul")


@symptom(
    "The result depends on more than the arguments: on a cache, chance, or an array that is filled "
    "again. Work out each result from the arguments alone, as a new array.",
    *MEANS,
)
def calls_not_apart(failure: Attempt) -> bool:
    return failure.what == "later result"


@symptom(
    "Integers give another result than equal floats. Look for a store into an integer input, or "
    "its zeros_like or copy: that cuts off fractions, even a nudge. Convert to float first."
)
def integers_only(failure: Attempt) -> bool:
    is_steady = np.array_equal(failure.seen.for_floats, failure.seen.again, equal_nan=True)
    return failure.what == "result for integers" and is_steady


@symptom("Without h, the result is not that for 1e-6. Keep that default.", "numerical_gradient")
def other_default(failure: Attempt) -> bool:
    return failure.what == "result without h"


@pattern(
    "The sum over the points is cut to whole numbers, also for floats. Look for //, int, round, or "
    "an array of integers like np.array([0, 0]), which drops the fraction of all that is stored in "
    "it.",
    *GRADIENTS,
    local=True,
)
def whole_sums(failures: Attempts, passes: Attempts) -> bool:
    def is_whole(failure: Attempt) -> bool:
        total = failure.actual * len(failure.case.y)
        return failure.what == "result" and np.allclose(total, total.round(), 1e-14, 1e-9)

    # Zeros and constants are whole too, whatever their cause.
    return every(failures, is_whole) and len({each.actual.tobytes() for each in failures}) > 4


@pattern(
    "The rows of X and the entries of y do not match: one has the batch's length, and the other "
    "that of all the data. Pick the same rows from both.",
    "minibatch_gradient",
    local=True,
)
def y_not_picked(failures: Attempts, passes: Attempts) -> bool:
    def names_both_lengths(crash: Attempt) -> bool:
        m, size = len(crash.case.y), getattr(crash.case, "batch_size", 0) or len(crash.case.batch)
        forms = "size {} is different from {})", "shapes ({},) ({},)"
        texts = (form.format(*pair) for form in forms for pair in ((m, size), (size, m)))
        return raised(crash, "ValueError", *texts)

    crashes = [each for each in failures if each.raised]
    return len(crashes) > 4 and every(crashes, names_both_lengths)


@symptom(
    "A single row or target is used where a data set is needed. X[i] is a vector and y[i] a "
    "number, while a gradient takes a matrix and a vector, even for one point.",
    "minibatch_gradient",
)
def row_for_data_set(failure: Attempt) -> bool:
    return raised(failure, "Error", "not have enough dimensions", "64' has no len")


@symptom(
    "The values are close, but not exact. Work the gradient out from its formula: finite "
    "differences only approximate it, and rounding or float32 loses digits.",
    *GRADIENTS,
)
def approximated(failure: Attempt) -> bool:
    slack = 1e-4 * np.abs(failure.expected).max()
    return failure.what == "result" and about(failure.actual, failure.expected, slack)


def _only_right(failures: Attempts, entry: int) -> bool:
    is_right = np.array([list(map(about, each.actual, each.expected)) for each in failures])
    are_results = all(each.what == "result" for each in failures)
    return are_results and bool(is_right[:, entry].all()) and not is_right[:, 1 - entry].all()


@pattern(
    "Entry 1 is right, and entry 0 is not. Go through the chain rule for theta[0] again: the outer "
    "weight, the derivative of the tanh, and that of its inside.",
    "toy_net_gradient",
    local=True,
)
def inner_entry_wrong(failures: Attempts, passes: Attempts) -> bool:
    return _only_right(failures, 1)


@pattern(
    "Entry 0 is right, and entry 1 is not. The output is theta[1] times something: that something "
    "is its derivative with respect to theta[1].",
    "toy_net_gradient",
    local=True,
)
def outer_entry_wrong(failures: Attempts, passes: Attempts) -> bool:
    return _only_right(failures, 0)
