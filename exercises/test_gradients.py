"""The laws that gradients.py must obey.

Plain examples come first, and earn no points. Then each exercise has a law for the exact result,
and laws for one aspect each, so that a wrong sign, size or shape loses only some of the marks.

In a law, `case` holds the arguments and `seen` what your function did with them. `case.known` has
facts about the case, such as its residuals, which your function is not given.
"""

from typing import Any

import numpy as np

from grader.course.checks import (
    Case,
    Exercise,
    Mismatch,
    Seen,
    assert_close,
    assert_parallel,
    assert_shape,
    assert_unchanged,
    assert_values,
    check,
)

from ._support.gradients import cases, trials

POSITION = 1


def test_squared_loss_example(yours: Any) -> None:
    X, y = np.array([[1, 0], [0, 1]]), np.array([0, 5])
    assert np.isclose(yours.squared_loss(np.array([1, 2]), X, y), (1**2 / 2 + 3**2 / 2) / 2)


def test_squared_loss_gradient_example(yours: Any) -> None:
    X, y = np.array([[1, 0], [0, 1]]), np.array([0, 5])
    assert np.allclose(yours.squared_loss_gradient(np.array([1, 2]), X, y), [0.5, -1.5])


def test_numerical_gradient_example(yours: Any) -> None:
    slopes = yours.numerical_gradient(lambda t: t[0] ** 3 + t[1], np.array([1, 5]), h=0.5)
    assert np.allclose(slopes, [1.5**3 - 0.5**3, 5.5 - 4.5])


def test_minibatch_gradient_example(yours: Any) -> None:
    def mean_row(theta: np.ndarray, X: np.ndarray, y: np.ndarray) -> np.ndarray:
        return np.mean(X, axis=0)

    X, y = np.array([[3], [5], [9]]), np.zeros(3)
    estimate = yours.minibatch_gradient(mean_row, np.zeros(1), X, y, [2, 0, 2])
    assert np.allclose(estimate, [(9 + 3 + 9) / 3])


def test_toy_net_loss_example(yours: Any) -> None:
    X, y = np.array([[0], [1]]), np.array([1, 2])
    assert np.isclose(yours.toy_net_loss(np.array([2, 3]), X, y), 0.449, atol=0.001)


def test_toy_net_gradient_example(yours: Any) -> None:
    X, y = np.array([[0], [1]]), np.array([1, 2])
    assert np.allclose(yours.toy_net_gradient(np.array([2, 3]), X, y), [0.095, 0.43], atol=0.001)


def half_mean_square(residuals: np.ndarray) -> np.ndarray:
    return (residuals**2).sum(axis=0) / (2 * len(residuals))


def slope_of_the_loss(X: np.ndarray, residuals: np.ndarray, unit: float = 1) -> np.ndarray:
    """`unit` is the size of the residuals. Dividing by it keeps rounding error small."""
    # A step of 1 along coordinate j adds column j to the residuals. The loss is a parabola, so
    # the slope between one step back and one step forth is exact.
    residuals = residuals[:, None] / unit
    rise = half_mean_square(residuals + X) - half_mean_square(residuals - X)
    return unit * rise / 2


def stacked(results: list[Any], shape: tuple[int, ...]) -> np.ndarray:
    """One row per call. An axis of length 1 too many is left to the law about the shape."""
    for result in results:
        if isinstance(result, str) or result.size != np.prod(shape):
            assert_shape(result, shape)
    return np.array([result.reshape(shape) for result in results], dtype=float)


def totals(losses: list[Any]) -> np.ndarray:
    """One number per call. A loss that is an array is summed, and left to the law on its shape."""
    return stacked([each if isinstance(each, str) else np.array(each.sum()) for each in losses], ())


def assert_has_shape(result: Any, shape: tuple[int, ...]) -> None:
    try:
        assert_shape(result, shape)
    except Mismatch as mismatch:  # the values are left out, as they are not the point
        raise Mismatch(mismatch.problem, what=f"shape {shape}") from None


def assert_same(found: Any, usual: Any, when: str, what: str) -> None:
    """Two results of the answer agree. Whether they are right is for other laws to say."""
    if isinstance(usual, str) or usual.dtype.kind == "U":
        return
    is_alike = not isinstance(found, str) and found.shape == usual.shape
    if not (is_alike and np.allclose(found, usual, rtol=1e-10, atol=1e-12, equal_nan=True)):
        raise Mismatch(f"The result changes if {when}.", what=what, expected=usual, actual=found)


SQUARED_LOSS = Exercise(
    "gradients.squared_loss",
    points=3,
    hints=(
        "By how much does the model miss one point? How many such numbers are there?",
        "Find all m residuals at once, as a vector. Then square, average and halve.",
        "The operator @ multiplies a matrix by a vector, and np.mean averages.",
    ),
)

SQUARED_LOSS_GRADIENT = Exercise(
    "gradients.squared_loss_gradient",
    points=4,
    hints=(
        "If theta[j] grows a little, how does the residual of one point change?",
        "Each point contributes its own row of X, scaled by its residual. Average those.",
        "X.T is (n, m), so its product with a vector of m entries adds up over the points.",
    ),
)


@check(SQUARED_LOSS, cases=cases.LINEAR_DATA, trial=trials.on_data)
def test_loss_is_half_the_mean_square(case: Case, seen: Seen) -> None:
    """The loss is half the mean of the squared residuals."""
    scale = 100 * case.known.unit**2
    assert_values(seen.result, half_mean_square(case.known.residuals), scale=scale)


@check(SQUARED_LOSS, cases=cases.LINEAR_FITS, trial=trials.at_several_thetas, weight=2)
def test_loss_grows_as_the_squares(case: Case, seen: Seen) -> None:
    """As theta moves, the loss stays in proportion to the sum of the squared residuals."""
    expected = half_mean_square(case.known.residuals.T)
    assert_parallel(totals(seen.results), expected, "list of losses")


@check(SQUARED_LOSS, cases=cases.LINEAR_FITS, trial=trials.at_several_thetas, weight=2)
def test_loss_is_least_at_a_perfect_fit(case: Case, seen: Seen) -> None:
    """The loss is 0 at the first theta, which fits every point, and above 0 at the others."""
    at_the_fit, *elsewhere = totals(seen.results)
    assert abs(at_the_fit) < 1e-9, "The loss of a perfect fit is not 0."
    assert min(elsewhere) > 1e-9, "A theta that misses has no positive loss."


@check(SQUARED_LOSS, cases=cases.LINEAR_POINTS, trial=trials.on_data, edge=True)
def test_loss_of_one_point(case: Case, seen: Seen) -> None:
    """The loss of a single point is half its squared residual."""
    assert_values(seen.result, case.known.residuals[0] ** 2 / 2)


@check(SQUARED_LOSS, cases=cases.LINEAR_DATA, trial=trials.on_data, side=True)
def test_loss_is_a_number(case: Case, seen: Seen) -> None:
    """The loss is a single number."""
    assert_has_shape(seen.result, ())


@check(SQUARED_LOSS_GRADIENT, cases=cases.LINEAR_DATA, trial=trials.on_data)
def test_gradient_is_the_slope_of_the_loss(case: Case, seen: Seen) -> None:
    """The gradient agrees with the slope of the loss along each coordinate."""
    slope = slope_of_the_loss(case.X, case.known.residuals, case.known.unit)
    assert_values(seen.result, slope, scale=100 * case.known.unit)


@check(SQUARED_LOSS_GRADIENT, cases=cases.LINEAR_FITS, trial=trials.at_several_thetas, weight=2)
def test_gradient_lies_along_the_steepest_line(case: Case, seen: Seen) -> None:
    """Apart from its sign and size, the gradient has the direction of the steepest slope."""
    slopes = [slope_of_the_loss(case.X, residuals) for residuals in case.known.residuals]
    assert_parallel(stacked(seen.results, case.thetas[0].shape), slopes, "list of gradients")


@check(SQUARED_LOSS_GRADIENT, cases=cases.LINEAR_FITS, trial=trials.at_several_thetas, weight=2)
def test_gradient_vanishes_at_a_perfect_fit(case: Case, seen: Seen) -> None:
    """The gradient is 0 at the first theta, which fits every point, and not at the others."""
    at_the_fit, *elsewhere = abs(stacked(seen.results, case.thetas[0].shape)).max(axis=1)
    assert at_the_fit < 1e-9, "The gradient at a perfect fit is not 0."
    assert min(elsewhere) > 1e-9, "The gradient is 0 at a theta that misses."


@check(SQUARED_LOSS_GRADIENT, cases=cases.LINEAR_POINTS, trial=trials.on_data, edge=True)
def test_gradient_of_one_point(case: Case, seen: Seen) -> None:
    """The gradient of a single point is that point, scaled by its residual."""
    assert_values(seen.result, case.known.residuals[0] * case.X[0])


@check(SQUARED_LOSS_GRADIENT, cases=cases.LINEAR_DATA, trial=trials.on_data, side=True)
def test_gradient_has_the_shape_of_theta(case: Case, seen: Seen) -> None:
    """The gradient has the shape of theta."""
    assert_has_shape(seen.result, case.theta.shape)


LINEAR = SQUARED_LOSS, SQUARED_LOSS_GRADIENT


@check(*LINEAR, cases=cases.LINEAR_INTEGERS, trial=trials.on_integer_data, side=True)
def test_linear_integers_count_as_floats(case: Case, seen: Seen) -> None:
    """Integers give the same result as floats of the same values."""
    assert_same(seen.result, seen.for_floats, "the arrays hold integers", "result for integers")


@check(*LINEAR, cases=cases.LINEAR_DATA, trial=trials.on_data, side=True, weight=0.5)
def test_linear_data_is_left_alone(case: Case, seen: Seen) -> None:
    """The arguments keep their values."""
    assert_unchanged(case, seen.changed)


@check(*LINEAR, cases=cases.LINEAR_REPEATS, trial=trials.three_times, side=True, weight=0.5)
def test_linear_calls_are_apart(case: Case, seen: Seen) -> None:
    """No call affects another."""
    for when, (found, usual) in seen.pairs.items():
        assert_same(found, usual, when, "later result")


NUMERICAL_GRADIENT = Exercise(
    "gradients.numerical_gradient",
    points=3,
    hints=(
        "At which two points do you need f, to find the slope along coordinate j alone?",
        "For each j, build two new vectors of floats, and leave theta itself as it is.",
        "Row j of np.eye(n) is e_j. Adding an array to theta makes a new one.",
    ),
)


@check(NUMERICAL_GRADIENT, cases=cases.CUBICS, trial=trials.on_a_cubic)
def test_differences_of_a_cubic(case: Case, seen: Seen) -> None:
    """For a cubic, a central difference is the derivative plus h^2 times the cubic coefficient."""
    assert_values(seen.result, case.known.derivative + case.h**2 * case.a, scale=case.known.scale)


@check(NUMERICAL_GRADIENT, cases=cases.SMALL_STEPS, trial=trials.on_a_cubic, weight=2)
def test_small_step_gives_the_direction(case: Case, seen: Seen) -> None:
    """With a small step, the result lies along the true gradient, whatever its sign and size."""
    [found], exact = stacked([seen.result], case.theta.shape), case.known.derivative
    cosine = found @ exact / np.linalg.norm(found) / np.linalg.norm(exact)
    assert abs(cosine) > 0.9999, f"It is not nearly a multiple of {exact.round(3).tolist()}."


@check(NUMERICAL_GRADIENT, cases=cases.CUBICS_OF_ONE_VARIABLE, trial=trials.on_a_cubic, edge=True)
def test_difference_in_one_variable(case: Case, seen: Seen) -> None:
    """In one variable, the result is the slope of the chord from theta - h to theta + h."""
    assert_values(seen.result, case.known.derivative + case.h**2 * case.a, scale=case.known.scale)


@check(NUMERICAL_GRADIENT, cases=cases.INTEGER_THETAS, trial=trials.on_an_integer_theta, side=True)
def test_integer_theta_counts_as_floats(case: Case, seen: Seen) -> None:
    """A theta of integers gives the same result as floats of the same values."""
    assert_same(seen.result, seen.for_floats, "theta holds integers", "result for integers")


@check(NUMERICAL_GRADIENT, cases=cases.CUBICS, trial=trials.on_a_cubic, side=True)
def test_one_difference_per_coordinate(case: Case, seen: Seen) -> None:
    """The result has the shape of theta."""
    assert_has_shape(seen.result, case.theta.shape)


@check(
    NUMERICAL_GRADIENT,
    cases=cases.DEFAULT_STEPS,
    trial=trials.with_and_without_h,
    side=True,
    weight=0.5,
)
def test_default_step(case: Case, seen: Seen) -> None:
    """Leaving h out is the same as h=1e-6."""
    assert_same(seen.result, seen.with_h, "h is left out", "result without h")


@check(NUMERICAL_GRADIENT, cases=cases.CUBICS, trial=trials.on_a_cubic, side=True, weight=0.5)
def test_theta_is_left_alone(case: Case, seen: Seen) -> None:
    """theta keeps its values."""
    assert_unchanged(case, seen.changed)


MINIBATCH_GRADIENT = Exercise(
    "gradients.minibatch_gradient",
    points=4,
    hints=(
        "`gradient` already averages over the rows that it gets. Which rows should it get?",
        "Make a small data set of the listed rows and their targets, repeats included.",
        "Indexing an array with a list of integers picks those rows, as often as they are listed.",
    ),
)


# Row i of case.known.pointwise is the gradient on point i alone.
@check(MINIBATCH_GRADIENT, cases=cases.BATCHES, trial=trials.on_one_batch)
def test_estimate_is_the_mean_over_the_listed_rows(case: Case, seen: Seen) -> None:
    """The estimate is the mean of the listed points' own gradients, repeats included."""
    assert_values(seen.result, case.known.pointwise[case.batch].mean(axis=0), scale=100)


@check(MINIBATCH_GRADIENT, cases=cases.PLAIN_BATCHES, trial=trials.on_one_batch, weight=3)
def test_estimate_comes_from_the_listed_rows(case: Case, seen: Seen) -> None:
    """Apart from its size, the estimate is that of the listed rows and no others."""
    assert_parallel(seen.result, case.known.pointwise[case.batch].mean(axis=0))


@check(MINIBATCH_GRADIENT, cases=cases.SINGLE_ROWS, trial=trials.on_one_batch, edge=True)
def test_one_row_gives_its_own_gradient(case: Case, seen: Seen) -> None:
    """A batch of one row gives that point's gradient."""
    assert_values(seen.result, case.known.pointwise[case.batch[0]], scale=100)


@check(MINIBATCH_GRADIENT, cases=cases.WHOLE_BATCHES, trial=trials.on_one_batch, edge=True)
def test_all_points_give_the_exact_gradient(case: Case, seen: Seen) -> None:
    """A batch of all the points, in any order, gives the exact gradient."""
    assert_values(seen.result, case.known.pointwise.mean(axis=0), scale=100)


@check(
    MINIBATCH_GRADIENT, cases=cases.ALL_BATCHES, trial=trials.on_every_batch, weight=0.5, edge=True
)
def test_estimate_is_unbiased(case: Case, seen: Seen) -> None:
    """The estimate is unbiased: over all possible batches it averages to the exact gradient."""
    mean = stacked(seen.results, case.theta.shape).mean(axis=0)
    assert_close(mean, case.known.pointwise.mean(axis=0), "mean estimate", scale=100)


@check(
    MINIBATCH_GRADIENT, cases=cases.ALL_BATCHES, trial=trials.on_every_batch, weight=0.5, edge=True
)
def test_variance_falls_with_the_batch_size(case: Case, seen: Seen) -> None:
    """Over all possible batches, the variance is that of one point divided by the batch size."""
    variance = stacked(seen.results, case.theta.shape).var(axis=0)
    assert_close(variance, case.known.pointwise.var(axis=0) / case.batch_size, "variance", 1e4)


@check(MINIBATCH_GRADIENT, cases=cases.BATCHES, trial=trials.on_one_batch, side=True)
def test_estimate_has_the_shape_of_theta(case: Case, seen: Seen) -> None:
    """The estimate has the shape of theta."""
    assert_has_shape(seen.result, case.theta.shape)


@check(MINIBATCH_GRADIENT, cases=cases.BATCHES, trial=trials.on_one_batch, side=True)
def test_batch_and_data_are_left_alone(case: Case, seen: Seen) -> None:
    """The arguments keep their values."""
    assert_unchanged(case, seen.changed)


TOY_NET_LOSS = Exercise(
    "gradients.toy_net_loss",
    points=2,
    hints=(
        "What shape do the net's outputs have, and what shape does y have?",
        "Turn the column X into a plain vector first. The rest is as in squared_loss.",
        "X[:, 0] has shape (m,), and np.tanh works on a whole vector.",
    ),
)

TOY_NET_GRADIENT = Exercise(
    "gradients.toy_net_gradient",
    points=4,
    hints=(
        "How does the output change with theta[1]? And with theta[0], through the tanh?",
        "For theta[0] the chain has three links: the outer weight, the tanh, and its inside.",
        "Keep every quantity as an (m,) vector, from X[:, 0] on. np.mean then gives each entry.",
    ),
)


@check(TOY_NET_LOSS, cases=cases.TOY_DATA, trial=trials.on_data)
def test_toy_loss_is_half_the_mean_square(case: Case, seen: Seen) -> None:
    """The loss is half the mean squared distance between the net's outputs and y."""
    scale = 100 * case.known.unit**2
    assert_values(seen.result, half_mean_square(case.known.residuals), scale=scale)


@check(TOY_NET_LOSS, cases=cases.TOY_FITS, trial=trials.at_several_thetas, weight=2)
def test_toy_loss_grows_as_the_squares(case: Case, seen: Seen) -> None:
    """As theta moves, the loss stays in proportion to the sum of the squared residuals."""
    expected = half_mean_square(case.known.residuals.T)
    assert_parallel(totals(seen.results), expected, "list of losses")


@check(TOY_NET_LOSS, cases=cases.TOY_FITS, trial=trials.at_several_thetas, weight=2)
def test_toy_loss_is_least_at_a_perfect_fit(case: Case, seen: Seen) -> None:
    """The loss is 0 at the first theta, which fits every point, and above 0 at the others."""
    at_the_fit, *elsewhere = totals(seen.results)
    assert abs(at_the_fit) < 1e-9, "The loss of a perfect fit is not 0."
    assert min(elsewhere) > 1e-9, "A theta that misses has no positive loss."


@check(TOY_NET_LOSS, cases=cases.TOY_POINTS, trial=trials.on_data, weight=2, edge=True)
def test_toy_loss_of_one_point(case: Case, seen: Seen) -> None:
    """The loss of a single point is half its squared residual."""
    assert_values(seen.result, case.known.residuals[0] ** 2 / 2)


@check(TOY_NET_LOSS, cases=cases.TOY_DATA, trial=trials.on_data, side=True)
def test_toy_loss_is_a_number(case: Case, seen: Seen) -> None:
    """The loss is a single number."""
    assert_has_shape(seen.result, ())


@check(TOY_NET_GRADIENT, cases=cases.TOY_DATA, trial=trials.on_data)
def test_toy_gradient_is_the_slope_of_the_loss(case: Case, seen: Seen) -> None:
    """The gradient agrees with the slope of the loss along each coordinate."""
    assert_values(seen.result, case.known.slopes, scale=100 * case.known.unit ** np.array([2, 1]))


@check(TOY_NET_GRADIENT, cases=cases.TOY_FITS, trial=trials.at_several_thetas, weight=1.5)
def test_entry_of_the_inner_weight(case: Case, seen: Seen) -> None:
    """As theta moves, entry 0 stays in proportion to the slope along theta[0]."""
    assert_parallel(stacked(seen.results, (2,))[:, 0], case.known.slopes[:, 0], "list of entries 0")


@check(TOY_NET_GRADIENT, cases=cases.TOY_FITS, trial=trials.at_several_thetas, weight=1.5)
def test_entry_of_the_outer_weight(case: Case, seen: Seen) -> None:
    """As theta moves, entry 1 stays in proportion to the slope along theta[1]."""
    assert_parallel(stacked(seen.results, (2,))[:, 1], case.known.slopes[:, 1], "list of entries 1")


@check(TOY_NET_GRADIENT, cases=cases.TOY_FITS, trial=trials.at_several_thetas)
def test_toy_gradient_vanishes_at_a_perfect_fit(case: Case, seen: Seen) -> None:
    """The gradient is 0 at the first theta, which fits every point, and not at the others."""
    at_the_fit, *elsewhere = abs(stacked(seen.results, (2,))).max(axis=1)
    assert at_the_fit < 1e-9, "The gradient at a perfect fit is not 0."
    assert min(elsewhere) > 1e-9, "The gradient is 0 at a theta that misses."


@check(TOY_NET_GRADIENT, cases=cases.TOY_POINTS, trial=trials.on_data, edge=True)
def test_toy_gradient_of_one_point(case: Case, seen: Seen) -> None:
    """The gradient of a single point agrees with the slope of its loss."""
    assert_values(seen.result, case.known.slopes)


@check(TOY_NET_GRADIENT, cases=cases.TOY_DATA, trial=trials.on_data, side=True)
def test_toy_gradient_has_two_entries(case: Case, seen: Seen) -> None:
    """The gradient has the shape of theta."""
    assert_has_shape(seen.result, (2,))


TOY_NET = TOY_NET_LOSS, TOY_NET_GRADIENT


@check(*TOY_NET, cases=cases.TOY_INTEGERS, trial=trials.on_integer_data, side=True)
def test_toy_integers_count_as_floats(case: Case, seen: Seen) -> None:
    """Integers give the same result as floats of the same values."""
    assert_same(seen.result, seen.for_floats, "the arrays hold integers", "result for integers")


@check(*TOY_NET, cases=cases.TOY_DATA, trial=trials.on_data, side=True, weight=0.5)
def test_toy_data_is_left_alone(case: Case, seen: Seen) -> None:
    """The arguments keep their values."""
    assert_unchanged(case, seen.changed)


@check(*TOY_NET, cases=cases.TOY_REPEATS, trial=trials.three_times, side=True, weight=0.5)
def test_toy_calls_are_apart(case: Case, seen: Seen) -> None:
    """No call affects another."""
    for when, (found, usual) in seen.pairs.items():
        assert_same(found, usual, when, "later result")
