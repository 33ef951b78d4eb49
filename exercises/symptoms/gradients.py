"""Symptoms of the mistakes in gradients.py."""

from collections.abc import Callable
from typing import Any

import numpy as np

from exercises.symptoms.relations import about, has_integers, is_times, raised
from grader.course.symptoms import Attempt, pattern, symptom

LOSSES = ("squared_loss", "toy_net_loss")
GRADIENTS = ("squared_loss_gradient", "toy_net_gradient")
MEANS = LOSSES + GRADIENTS


def _m(failure: Attempt) -> int:
    return len(failure.case.y)


@symptom("The result is m times too large: it is summed over the points, not averaged.", *MEANS)
def summed(failure: Attempt) -> bool:
    return is_times(failure, _m(failure))


@symptom("The result is m times too small: it is divided by the number of points twice.", *MEANS)
def averaged_twice(failure: Attempt) -> bool:
    return is_times(failure, 1 / _m(failure))


@symptom(
    "The result is 2m times too large: it is summed over the points, and the 1/2 is lost.", *MEANS
)
def summed_and_doubled(failure: Attempt) -> bool:
    return is_times(failure, 2 * _m(failure))


@symptom(
    "The sum is multiplied by m, not divided by it. Note that 1 / 2 * m means (1 / 2) * m.", *MEANS
)
def multiplied_by_m(failure: Attempt) -> bool:
    return is_times(failure, _m(failure) ** 2)


@symptom(
    "The sum is divided by the wrong count: by the length of theta or the size of X, and not by m, "
    "the number of points.",
    *MEANS,
)
def wrong_count(failure: Attempt) -> bool:
    n = len(failure.case.theta)
    return is_times(failure, _m(failure) / n) or is_times(failure, 1 / n)


@symptom("The sum is divided by m - 1 or m + 1. The mean divides by m.", *MEANS)
def count_off_by_one(failure: Attempt) -> bool:
    m = _m(failure)
    if m == 1 and (raised(failure, "ZeroDivision") or not np.isfinite(failure.actual).any()):
        return True
    return is_times(failure, m / (m + 1)) or is_times(failure, m / (m - 1))


@symptom(
    "The loss is twice too large: this is the plain mean squared error. Here the 1/2 stays.",
    *LOSSES,
)
def no_half(failure: Attempt) -> bool:
    return is_times(failure, 2)


@symptom(
    "The gradient is twice too large, as for a loss without the 1/2. Here the 1/2 cancels the 2 "
    "that comes from the square.",
    *GRADIENTS,
)
def two_not_cancelled(failure: Attempt) -> bool:
    return is_times(failure, 2)


@symptom(
    "The sign is flipped, so this points downhill. The residual is the output minus y, and it is "
    "the update that subtracts.",
    *GRADIENTS,
)
def downhill(failure: Attempt) -> bool:
    return is_times(failure, -1)


def _pointwise(failure: Attempt) -> np.ndarray:
    """Each point's own share: m losses, or m gradients."""
    case = failure.case
    if np.ndim(failure.expected) == 0:
        return case.known.residuals**2 / 2
    return getattr(case.known, "slopes", case.known.residuals[:, None] * case.X)


@symptom("The result has an entry for each point: the mean over the points is missing.", *MEANS)
def not_averaged(failure: Attempt) -> bool:
    shares, found = _pointwise(failure), failure.actual
    forms = (shares, shares / _m(failure), shares.T, shares.T / _m(failure))
    return any(about(found.squeeze(), form.squeeze()) for form in forms)


@symptom("The first or the last point is left out. Check the range of the loop or slice.", *MEANS)
def point_left_out(failure: Attempt) -> bool:
    m = _m(failure)
    if m == 1:
        return bool(failure.raised) or not np.nan_to_num(failure.actual).any()
    rests = _pointwise(failure)[1:].sum(axis=0), _pointwise(failure)[:-1].sum(axis=0)
    return any(about(failure.actual, rest / count) for rest in rests for count in (m, m - 1))


@symptom(
    "Only one point counts. A `return` may be inside the loop, or `=` stands where `+=` should.",
    *MEANS,
)
def one_point_only(failure: Attempt) -> bool:
    ends = _pointwise(failure)[[0, -1]]
    return any(about(failure.actual, end / count) for end in ends for count in (1, _m(failure)))


@pattern(
    "The gradient is reduced to one number. Average over the points only, and keep one entry per "
    "coordinate of theta.",
    *GRADIENTS,
)
def one_number(failures: list[Attempt], passes: list[Attempt]) -> bool:
    return any(each.expected.size > 1 for each in failures) and all(
        about(each.actual, each.expected.sum()) or about(each.actual, each.expected.mean())
        for each in failures
    )


@symptom(
    "The mean runs over the features, not over the points: the axis is the wrong one.", *GRADIENTS
)
def wrong_axis(failure: Attempt) -> bool:
    return about(failure.actual, _pointwise(failure).mean(axis=1))


def _all_pairs(failure: Attempt) -> np.ndarray:
    case = failure.case
    return (case.known.residuals + case.y)[:, None] - case.y


BROADCAST = (
    "Every output is compared with every y: an (m, 1) column minus an (m,) vector broadcasts to "
    "(m, m). Give both the shape (m,)."
)


@symptom(BROADCAST, *LOSSES)
def broadcast_loss(failure: Attempt) -> bool:
    loss = np.mean(_all_pairs(failure) ** 2) / 2
    return about(failure.actual, loss) or about(failure.actual, loss * _m(failure))


@symptom(BROADCAST, "squared_loss_gradient")
def broadcast_gradient(failure: Attempt) -> bool:
    table = failure.case.X.T @ _all_pairs(failure) / _m(failure)
    return any(about(failure.actual, form) for form in (table, table.ravel(), table.mean(axis=1)))


@symptom("The residuals are not squared one by one, before they are averaged.", *LOSSES)
def not_squared(failure: Attempt) -> bool:
    residuals, m = failure.case.known.residuals, _m(failure)
    total, length = residuals.sum(), np.linalg.norm(residuals)
    forms = (total, -total, 2 * total, abs(residuals).sum(), total**2, total**2 / m, length)
    return any(about(failure.actual, form / (2 * m)) for form in forms)


@symptom("The 1/2 is squared along with the residual. Square first, then halve.", *LOSSES)
def half_squared(failure: Attempt) -> bool:
    return is_times(failure, 0.5)


@symptom("y is added to the output, where it should be subtracted.", *LOSSES)
def y_added(failure: Attempt) -> bool:
    return about(
        failure.actual, np.mean((failure.case.known.residuals + 2 * failure.case.y) ** 2) / 2
    )


@symptom(
    "X and its transpose are mixed up: the product fits only when m = n, and then runs over the "
    "wrong axis. X is (m, n), with one point per row.",
    "squared_loss",
    "squared_loss_gradient",
)
def transpose_mixed_up(failure: Attempt) -> bool:
    case = failure.case
    if _m(failure) != len(case.theta):
        return raised(failure, "ValueError", "matmul", "not aligned")
    askew = case.theta @ case.X - case.y
    forms = (askew @ askew / 2, askew @ case.X, case.X @ askew, case.X @ case.known.residuals)
    return any(about(failure.actual, form / _m(failure)) for form in forms)


@symptom(
    "The residuals are averaged without their points. By the chain rule, each is multiplied by "
    "its row of X.",
    "squared_loss_gradient",
)
def x_left_out(failure: Attempt) -> bool:
    residuals = failure.case.known.residuals
    return about(failure.actual.mean(), residuals.mean())


@pattern(
    "It is right for floats and wrong for integers. An array made from integers by zeros_like, "
    "copy or array drops the fraction of all that is stored in it, and so does //.",
    *MEANS,
)
def integers_only(failures: list[Attempt], passes: list[Attempt]) -> bool:
    return all(has_integers(each) and each.what == "result" for each in failures)


@symptom("The two weights have changed places: theta[0] is inside the tanh.", "toy_net_loss")
def weights_swapped(failure: Attempt) -> bool:
    case = failure.case
    outputs = case.theta[0] * np.tanh(case.theta[1] * case.X[:, 0])
    return about(failure.actual, np.mean((outputs - case.y) ** 2) / 2)


@symptom("The tanh is missing, or holds the wrong part of the formula.", "toy_net_loss")
def tanh_misplaced(failure: Attempt) -> bool:
    (inner, outer), x = failure.case.theta, failure.case.X[:, 0]
    forms = (inner * outer * x, np.tanh(inner * outer * x), inner * outer * np.tanh(x))
    return any(about(failure.actual, np.mean((f - failure.case.y) ** 2) / 2) for f in forms)


def _toy_entry(failure: Attempt, entry: int, factor: Any) -> bool:
    """Whether one entry is right, and the other has each point's share scaled by `factor`."""
    other = 1 - entry
    scaled = np.mean(failure.case.known.slopes[:, entry] * factor)
    undefined = not np.isfinite(scaled)  # a factor of 0 cannot be divided out again
    return about(failure.actual[other], failure.expected[other]) and (
        undefined or about(failure.actual[entry], scaled)
    )


@symptom(BROADCAST, "toy_net_gradient")
def broadcast_toy_gradient(failure: Attempt) -> bool:
    case = failure.case
    # With all pairs, each output meets the mean of y, or each factor meets the mean residual.
    factors = case.known.slopes / case.known.residuals[:, None]
    residuals = _all_pairs(failure).mean(axis=1), np.full(_m(failure), case.known.residuals.mean())
    forms = [each @ factors / count for each in residuals for count in (1, _m(failure))]
    return not np.isfinite(factors).all() or all(
        any(about(failure.actual[j], form[j]) for form in [*forms, failure.expected])
        for j in (0, 1)
    )


@symptom("The two entries have changed places: entry 0 belongs to theta[0].", "toy_net_gradient")
def entries_swapped(failure: Attempt) -> bool:
    return about(failure.actual[::-1], failure.expected)


@symptom(
    "Entry 0 lacks the chain rule's inner factor: the derivative of what is inside the tanh.",
    "toy_net_gradient",
)
def inner_factor_missing(failure: Attempt) -> bool:
    return _toy_entry(failure, 0, 1 / failure.case.X[:, 0])


@symptom("Entry 0 lacks the outer weight theta[1], which multiplies the tanh.", "toy_net_gradient")
def outer_weight_missing(failure: Attempt) -> bool:
    return _toy_entry(failure, 0, 1 / failure.case.theta[1])


@symptom(
    "Entry 1 is right, and entry 0 is not. Go through the chain rule for theta[0] again, and check "
    "the derivative of the tanh: what is squared, and where it is taken.",
    "toy_net_gradient",
)
def inner_entry_wrong(failure: Attempt) -> bool:
    return failure.what == "result" and about(failure.actual[1], failure.expected[1])


@symptom(
    "Entry 0 is right, and entry 1 is not. The output is theta[1] times something: that something "
    "is its derivative with respect to theta[1].",
    "toy_net_gradient",
)
def outer_entry_wrong(failure: Attempt) -> bool:
    return failure.what == "result" and about(failure.actual[0], failure.expected[0])


def _differences(failure: Attempt, expected: Any) -> bool:
    return about(failure.actual, expected, slack=1e-8 * failure.case.known.scale)


@symptom(
    "These are one-sided differences. A central one takes f on both sides of theta. If you nudge "
    "one vector twice, the second nudge may only undo the first.",
    "numerical_gradient",
)
def one_sided(failure: Attempt) -> bool:
    lean = failure.case.known.h * failure.case.known.curvature / 2
    sides = failure.expected + lean, failure.expected - lean
    return any(_differences(failure, side * factor) for side in sides for factor in (1, 0.5))


@symptom(
    "The result is twice too large: the two points are 2h apart, but it is divided by h.",
    "numerical_gradient",
)
def divided_by_h(failure: Attempt) -> bool:
    return _differences(failure, 2 * failure.expected)


@symptom(
    "The difference is multiplied by h, not divided: a / 2 * h means (a / 2) * h.",
    "numerical_gradient",
)
def multiplied_by_h(failure: Attempt) -> bool:
    return _differences(failure, failure.case.known.h**2 * failure.expected)


@symptom("The sign is flipped: f(theta - h) is the one to subtract.", "numerical_gradient")
def backwards(failure: Attempt) -> bool:
    return _differences(failure, -failure.expected)


@symptom(
    "These are central differences with another step than h. Use h as it is given, on either side, "
    "and keep its default.",
    "numerical_gradient",
)
def other_step(failure: Attempt) -> bool:
    known, a = failure.case.known, failure.case.a
    steps = (0, 1e-6, 1e-5, 1e-4, 1e-3, 1e-7, 1e-8, known.h / 2, 2 * known.h)
    relative = (known.h * np.maximum(1, abs(failure.case.theta)),)
    return any(_differences(failure, known.derivative + h**2 * a) for h in steps + relative)


@pattern(
    "It is right for floats and wrong for an integer theta. A copy of it, or zeros_like, holds "
    "integers too, so the nudge or the result is cut off. Convert to float first.",
    "numerical_gradient",
)
def integer_theta(failures: list[Attempt], passes: list[Attempt]) -> bool:
    return all(has_integers(failure, "theta") for failure in failures)


@symptom(
    "All coordinates are nudged at once. Entry j needs a nudge of coordinate j alone.",
    "numerical_gradient",
)
def nudged_together(failure: Attempt) -> bool:
    along_all = failure.expected.sum()
    return _differences(failure, np.full(failure.actual.shape, along_all))


@symptom(
    "The two nudged points are one and the same array, so the difference is 0. `b = a` makes no "
    "copy.",
    "numerical_gradient",
)
def same_point_twice(failure: Attempt) -> bool:
    return failure.what == "result" and _differences(failure, 0 * failure.expected)


@pattern(
    "The first entry is right and later ones are not: a nudge is not undone before the next "
    "coordinate, or the loop stops early.",
    "numerical_gradient",
)
def nudge_not_undone(failures: list[Attempt], passes: list[Attempt]) -> bool:
    results = [each for each in failures if each.what != "argument"]
    return bool(results) and all(
        about(each.actual[0], each.expected[0], 1e-8 * each.case.known.scale) for each in results
    )


def _each_estimate(failure: Attempt, law: Callable[[np.ndarray, list[int]], Any]) -> bool:
    """Whether every estimate follows `law(pointwise gradients, batch)`."""
    seen = failure.seen
    pairs = (
        zip(seen.batches, seen.estimates, strict=True)
        if hasattr(seen, "batches")
        else [(list(failure.case.batch), seen.result)]
    )
    pointwise = failure.case.known.pointwise
    return failure.what != "argument" and all(
        about(estimate, law(pointwise, batch), slack=1e-9) for batch, estimate in pairs
    )


def _minibatch(diagnosis: str) -> Callable[[Callable[[np.ndarray, list[int]], Any]], Any]:
    def as_symptom(law: Callable[[np.ndarray, list[int]], Any]) -> Any:
        def explains(failure: Attempt) -> bool:
            return _each_estimate(failure, law)

        explains.__name__ = law.__name__
        return symptom(diagnosis, "minibatch_gradient")(explains)

    return as_symptom


@_minibatch("This is the gradient on all rows: `batch` is ignored, at least in these cases.")
def all_rows(pointwise: np.ndarray, batch: list[int]) -> Any:
    return pointwise.mean(axis=0)


@_minibatch("A row listed twice counts only once. A set, a mask or np.unique loses the repeats.")
def repeats_dropped(pointwise: np.ndarray, batch: list[int]) -> Any:
    return pointwise[sorted(set(batch))].mean(axis=0)


@_minibatch("The batch's sum is divided by m. It should be a mean over the batch's own rows.")
def divided_by_m(pointwise: np.ndarray, batch: list[int]) -> Any:
    return pointwise[batch].sum(axis=0) / len(pointwise)


@_minibatch("The estimate is divided by the batch size, but `gradient` has already averaged.")
def divided_again(pointwise: np.ndarray, batch: list[int]) -> Any:
    return pointwise[batch].mean(axis=0) / len(batch)


@_minibatch("The estimate is too large by the batch size: it is a sum over the batch, not a mean.")
def summed_over_batch(pointwise: np.ndarray, batch: list[int]) -> Any:
    return pointwise[batch].sum(axis=0)


@_minibatch("The estimate is scaled up by m / batch size. A mean needs no such correction.")
def scaled_up(pointwise: np.ndarray, batch: list[int]) -> Any:
    return pointwise[batch].mean(axis=0) * len(pointwise) / len(batch)


@_minibatch("The estimate is divided by m, but `gradient` has already averaged.")
def mean_divided_by_m(pointwise: np.ndarray, batch: list[int]) -> Any:
    return pointwise[batch].mean(axis=0) / len(pointwise)


@_minibatch("The first rows of the data are used, and not the rows that `batch` lists.")
def first_rows(pointwise: np.ndarray, batch: list[int]) -> Any:
    return pointwise[: len(batch)].mean(axis=0)


@_minibatch("Only the batch's first row counts. A `return` may be inside the loop.")
def first_listed_row(pointwise: np.ndarray, batch: list[int]) -> Any:
    return pointwise[batch[0]]


@symptom(
    "This is the gradient of the squared loss. Call the `gradient` that is handed in: it may "
    "belong to any loss.",
    "minibatch_gradient",
)
def gradient_ignored(failure: Attempt) -> bool:
    case = failure.case
    shares = (case.X @ case.theta - case.y)[:, None] * case.X
    return _each_estimate(failure, lambda _, batch: shares[batch].mean(axis=0))


@pattern(
    "The rows of X and the entries of y that reach `gradient` do not match. Pick the same rows "
    "from both.",
    "minibatch_gradient",
)
def y_not_picked(failures: list[Attempt], passes: list[Attempt]) -> bool:
    unequal = [each for each in failures if raised(each, "ValueError", "broadcast", "matmul")]
    # Where the lengths happen to fit, the mismatch gives wrong numbers and no error.
    fitting = [each for each in failures if not each.raised]
    return (
        bool(unequal)
        and len(unequal) + len(fitting) == len(failures)
        and all(len(each.case.batch) in (1, _m(each)) for each in fitting)
    )
