"""Examples for adaline.py, and then the laws that it must obey.

In a law, `seen.w` and `seen.cost` are your model's `w_` and `cost_`. `case.known.w` is the right
`w_`, and `case.known.errors` has each point's error e, with a row for each epoch.
"""

from contextlib import suppress
from typing import Any

import numpy as np

from grader.course.checks import (
    Case,
    Exercise,
    Mismatch,
    Seen,
    assert_close,
    assert_fits,
    assert_parallel,
    assert_shape,
    assert_unchanged,
    assert_values,
    check,
)

from ._support.adaline import cases, trials
from ._support.adaline.reading import (
    change_of_w,
    cost_factor,
    epoch_orders,
    find_order,
    first_cost,
    first_orders,
    rearrangements,
)

POSITION = 5


def test_standardize_example(yours: Any) -> None:
    A = np.array([[1, 7], [5, 7]])
    assert np.allclose(yours.standardize(A), [[-1, 0], [1, 0]])
    assert np.allclose(yours.standardize(np.array([[4, 9]]), reference=A), [[0.5, 2]])


def test_adaline_example(yours: Any) -> None:
    model = yours.Adaline()
    model.w_ = np.array([1.0, 2.0, -1.0])
    X = np.array([[1, 1], [0, 1], [0, 3]])
    assert np.allclose(model.net_input(X), [2, 0, -2])
    assert list(model.predict(X)) == [1, 1, -1]


# With the default random_state and one feature, a fit starts from w_ = [0.0162, -0.0061].
def test_adaline_gd_example(yours: Any) -> None:
    model = yours.AdalineGD(eta=0.1, n_iter=2).fit(np.array([[2], [-1]]), np.array([1, -1]))
    assert np.allclose(model.w_, [-0.02, 0.45], atol=0.005)
    assert np.allclose(model.cost_, [1.02, 0.34], atol=0.005)


def test_adaline_sgd_example(yours: Any) -> None:
    X, y = np.array([[2], [-1]]), np.array([1, -1])
    model = yours.AdalineSGD(eta=0.1, n_iter=2, shuffle=False).fit(X, y)
    assert np.allclose(model.w_, [-0.01, 0.44], atol=0.005)
    assert np.allclose(model.cost_, [0.46, 0.16], atol=0.005)
    assert np.allclose(model.partial_fit(X, y).w_, [-0.05, 0.52], atol=0.005)


def test_adaline_mini_batch_example(yours: Any) -> None:
    X, y = np.array([[2], [-1], [1]]), np.array([1, -1, 1])
    model = yours.AdalineMiniBatch(eta=0.1, n_iter=2, shuffle=False, batch_size=2).fit(X, y)
    assert np.allclose(model.w_, [0.08, 0.52], atol=0.005)
    assert np.allclose(model.cost_, [0.42, 0.13], atol=0.005)


STANDARDIZE = Exercise(
    "adaline.standardize",
    points=3,
    hints=(
        "Which matrix gives the means and deviations, and along which axis are they taken?",
        "Find one mean and one divisor per column. For a constant column the divisor is 1.",
        "With axis=0, mean, std, min and max work per column. np.where chooses entry by entry.",
    ),
)


# Widens the tolerance, so that an eps added to the deviation costs only the check on tiny spreads.
ROUGHLY = 1e5


@check(STANDARDIZE, cases=cases.OWN_COLUMNS, trial=trials.on_own_columns, weight=2)
def test_columns_are_centred_and_scaled(case: Case, seen: Seen) -> None:
    """Each column is moved and scaled so that its mean is 0 and its deviation is 1."""
    assert_close(seen.result, case.known.result, scale=ROUGHLY, axes=("row", "column"))


@check(STANDARDIZE, cases=cases.OWN_COLUMNS, trial=trials.on_own_columns, weight=2)
def test_columns_are_centred_or_scaled(case: Case, seen: Seen) -> None:
    """Of the two steps, one at least is right: each column is centred, or it is scaled."""
    _assert_centred_or_scaled(case, seen)


@check(STANDARDIZE, cases=cases.REFERENCE_COLUMNS, trial=trials.on_columns, weight=1.5)
def test_reference_gives_mean_and_deviation(case: Case, seen: Seen) -> None:
    """With a reference, each column's mean and deviation are those of the reference."""
    assert_close(seen.result, case.known.result, scale=ROUGHLY, axes=("row", "column"))


@check(STANDARDIZE, cases=cases.REFERENCE_COLUMNS, trial=trials.on_columns)
def test_reference_is_used(case: Case, seen: Seen) -> None:
    """With a reference, its mean is subtracted or its deviation divides, if not yet both."""
    _assert_centred_or_scaled(case, seen)


@check(STANDARDIZE, cases=cases.CONSTANT_COLUMNS, trial=trials.on_columns, weight=1.5)
def test_constant_columns_are_only_centred(case: Case, seen: Seen) -> None:
    """A column whose values in the reference are all equal is only centred."""
    assert_shape(seen.result, case.X.shape, expected=case.known.result)
    constant = case.known.spreads == 0
    assert_close(seen.result[:, constant], case.known.result[:, constant], "constant part", ROUGHLY)


@check(STANDARDIZE, cases=cases.CONSTANT_COLUMNS, trial=trials.on_columns, weight=0.5)
def test_columns_beside_constant_ones(case: Case, seen: Seen) -> None:
    """Beside a constant column, the others are standardised as usual."""
    assert_shape(seen.result, case.X.shape, expected=case.known.result)
    varies = case.known.spreads > 0
    assert_close(seen.result[:, varies], case.known.result[:, varies], "varying part", ROUGHLY)


@check(STANDARDIZE, cases=cases.INTEGER_COLUMNS, trial=trials.on_integers_and_floats, side=True)
def test_integers_give_fractions(case: Case, seen: Seen) -> None:
    """Integers are standardised just as the same numbers are as floats."""
    _assert_same(_without_nan(seen.result), _without_nan(seen.of_floats), "result")


@check(STANDARDIZE, cases=cases.EXTREME_COLUMNS, trial=trials.on_columns)
def test_tiny_spreads_are_scaled_too(case: Case, seen: Seen) -> None:
    """A column that varies is scaled, however little it varies and however far it is from 0."""
    assert_close(seen.result, case.known.result, scale=case.known.scale)


@check(STANDARDIZE, cases=cases.OWN_COLUMNS, trial=trials.on_own_columns, weight=0.5, side=True)
def test_x_is_left_alone(case: Case, seen: Seen) -> None:
    """X keeps its values."""
    assert_unchanged(case, seen.changed)


@check(STANDARDIZE, cases=cases.CONSTANT_COLUMNS, trial=trials.on_columns, weight=0.5, side=True)
def test_x_and_reference_are_left_alone(case: Case, seen: Seen) -> None:
    """X and the reference keep their values, also where a column is constant."""
    assert_unchanged(case, seen.changed)


def _without_nan(result: np.ndarray | str) -> np.ndarray | str:
    """NaN becomes 0, since dividing by a deviation of 0 is left to the law on constant columns."""
    return result if isinstance(result, str) else np.nan_to_num(result)


def _assert_centred_or_scaled(case: Case, seen: Seen) -> None:
    """A wrong divisor leaves a multiple of the right column, and a wrong mean only moves it."""
    expected = case.known.result
    assert_shape(seen.result, expected.shape, expected=expected)
    try:
        for actual, column in zip(seen.result.T, expected.T, strict=True):
            assert_parallel(actual, column)
    except Mismatch:
        if seen.result.dtype.kind == "U" or not np.ptp(seen.result - expected, axis=0).max() < 1e-4:
            problem = "The columns are neither centred nor scaled rightly."
            raise Mismatch(problem, what="result", expected=expected, actual=seen.result) from None


ADALINE = Exercise(
    "adaline.Adaline",
    points=2,
    hints=(
        "`w_` has one entry more than a point has features. Which one, and what is it for?",
        "Split `w_` into the bias and the rest. `predict` only has to look at the net input.",
        "The operator @ takes a matrix or a single row. np.where turns a comparison into labels.",
    ),
)


@check(ADALINE, cases=cases.MATRICES, trial=trials.net_inputs, weight=1.5)
def test_net_input_of_a_matrix(case: Case, seen: Seen) -> None:
    """net_input gives each row's weighted sum, plus the bias, in shape (m,)."""
    assert_close(seen.result, case.known.net, "net input", axes=("row",))


@check(ADALINE, cases=cases.MATRICES, trial=trials.net_inputs, weight=2)
def test_rows_are_weighted(case: Case, seen: Seen) -> None:
    """Whatever is added as the bias, two rows' net inputs differ as their weighted sums do."""
    is_numbers = isinstance(seen.result, np.ndarray) and seen.result.dtype.kind != "U"
    offset = seen.result.flat[0] - case.known.net[0] if is_numbers and seen.result.size else 0
    assert_values(seen.result, case.known.net + offset, "net input, bias aside,", equal_nan=False)


@check(ADALINE, cases=cases.ROWS, trial=trials.net_inputs, weight=1.5)
def test_net_input_of_one_row(case: Case, seen: Seen) -> None:
    """net_input of a single row, of shape (n,), is a number."""
    assert_close(seen.result, case.known.net, "net input")


@check(ADALINE, cases=cases.MATRICES, trial=trials.predictions)
def test_prediction_is_the_sign(case: Case, seen: Seen) -> None:
    """predict gives +1 where the net input is positive, and -1 where it is negative."""
    assert_close(seen.result, np.sign(case.known.net).astype(int), "prediction", axes=("row",))


@check(
    ADALINE, cases=cases.CHANGING_WEIGHTS, trial=trials.while_weights_change, weight=1.5, side=True
)
def test_prediction_follows_net_input(case: Case, seen: Seen) -> None:
    """Where your own net_input is not 0, predict gives its sign."""
    net, labels = seen.new[:2]
    _assert_same(net, net, "net input")
    assert_shape(labels, net.shape, "prediction")
    assert_close(
        labels[net != 0], np.sign(net[net != 0]), "sign of your net input", equal_nan=False
    )


@check(ADALINE, cases=cases.BORDERLINE, trial=trials.predictions)
def test_zero_gives_plus_one(case: Case, seen: Seen) -> None:
    """A net input of exactly 0 gives +1, and anything below it gives -1."""
    assert_close(seen.result, np.copysign(1, case.known.net).astype(int), "prediction")


@check(ADALINE, cases=cases.CHANGING_WEIGHTS, trial=trials.while_weights_change, side=True)
def test_current_weights_are_used(case: Case, seen: Seen) -> None:
    """Both methods use the current w_, and leave it and X as they are."""
    assert_unchanged(case, seen.changed)
    assert_close(seen.w, case.earlier_w_, "w_ after the calls")
    for used, new in zip(seen.used, seen.new, strict=True):
        _assert_same(used, new, "result after w_ has changed")


GD = Exercise(
    "adaline.AdalineGD",
    points=4,
    hints=(
        "Which m numbers do the weights, the bias and the cost of an epoch all depend on?",
        "Take the errors once per epoch, before anything changes, and use them for all three.",
        "X.T is (n, m), so its product with a vector of m entries adds up over the points.",
    ),
)


@check(GD, cases=cases.ONE_BATCH, trial=trials.batch_fit)
def test_weights_after_one_batch(case: Case, seen: Seen) -> None:
    """One epoch moves the weights by eta times the sum of e * x."""
    actual, expected = change_of_w(case, seen)
    assert_close(actual[1:], expected[1:], "change of w_[1:]", equal_nan=False)


@check(GD, cases=cases.ONE_BATCH, trial=trials.batch_fit, weight=1.5)
def test_bias_after_one_batch(case: Case, seen: Seen) -> None:
    """One epoch moves the bias by eta times the sum of e."""
    actual, expected = change_of_w(case, seen)
    assert_close(actual[:1], expected[:1], "change of w_[0]", equal_nan=False)


@check(GD, cases=cases.ONE_BATCH, trial=trials.batch_fit, weight=2)
def test_direction_of_one_batch(case: Case, seen: Seen) -> None:
    """Sign and size aside, one epoch moves the weights roughly along the sum of e * x."""
    actual, expected = change_of_w(case, seen)
    _assert_roughly_along(actual[1:], expected[1:])


@check(GD, cases=cases.BATCH_FITS, trial=trials.batch_fit, weight=2.5)
def test_batch_updates(case: Case, seen: Seen) -> None:
    """A fit makes n_iter such updates, from the weights that reset draws."""
    assert_close(seen.w, case.known.w, "final w_", axes=("entry",))


@check(GD, cases=cases.ONE_BATCH, trial=trials.batch_fit, weight=2)
def test_first_batch_cost(case: Case, seen: Seen) -> None:
    """The first cost is half the sum of the squared errors of the starting weights."""
    assert_close(first_cost(seen), np.sum(case.known.errors**2) / 2, "first cost")


@check(GD, cases=cases.BATCH_FITS, trial=trials.batch_fit, side=True)
def test_batch_fit_has_a_cost_per_epoch(case: Case, seen: Seen) -> None:
    """cost_ holds one number for each epoch."""
    assert_shape(seen.cost, (case.n_iter,), "list cost_")


@check(GD, cases=cases.BATCH_FITS, trial=trials.batch_fit)
def test_batch_costs(case: Case, seen: Seen) -> None:
    """An epoch's cost is half the sum of the squared errors, before its update."""
    assert_close(seen.cost, (case.known.errors**2).sum(axis=1) / 2, "list cost_", axes=("epoch",))


@check(GD, cases=cases.BATCH_FITS, trial=trials.batch_fit, weight=0.5, side=True)
def test_batch_fit_is_tidy(case: Case, seen: Seen) -> None:
    """fit returns self, and leaves its arguments and the settings alone."""
    _assert_returns_self_without_side_effects(case, seen)


SGD = Exercise(
    "adaline.AdalineSGD",
    points=6,
    hints=(
        "What happens once per fit, what once per epoch, and what once per point?",
        "Let each epoch choose an order of row numbers. One helper that learns from a single "
        "point can serve both methods.",
        "self.rgen.permutation gives a new order on each call. hasattr tells if `w_` exists.",
    ),
)


@check(SGD, cases=cases.ONE_POINT, trial=trials.point_fit)
def test_weights_after_one_point(case: Case, seen: Seen) -> None:
    """One point moves the weights by eta times e * x."""
    actual, expected = change_of_w(case, seen)
    assert_close(actual[1:], expected[1:], "change of w_[1:]", equal_nan=False)


@check(SGD, cases=cases.ONE_POINT, trial=trials.point_fit, weight=1.5)
def test_bias_after_one_point(case: Case, seen: Seen) -> None:
    """One point moves the bias by eta times e."""
    actual, expected = change_of_w(case, seen)
    assert_close(actual[:1], expected[:1], "change of w_[0]", equal_nan=False)


@check(SGD, cases=cases.ONE_POINT, trial=trials.point_fit, weight=2)
def test_direction_of_one_point(case: Case, seen: Seen) -> None:
    """Sign and size aside, one point moves the weights along x."""
    actual, expected = change_of_w(case, seen)
    assert_parallel(actual[1:], expected[1:], "change of w_[1:]")


@check(SGD, cases=cases.POINT_EPOCH, trial=trials.point_fit)
def test_one_epoch_point_by_point(case: Case, seen: Seen) -> None:
    """Without shuffle, an epoch makes one update per point, in the order given."""
    assert_close(seen.w, case.known.w, "final w_", axes=("entry",))


@check(SGD, cases=cases.POINT_FITS, trial=trials.point_fit, weight=2)
def test_point_updates(case: Case, seen: Seen) -> None:
    """Without shuffle, a fit is n_iter epochs of one update per point, in the order given."""
    assert_close(seen.w, case.known.w, "final w_", axes=("entry",))


@check(SGD, cases=cases.STILL_POINTS, trial=trials.point_fit, weight=2)
def test_cost_of_still_points(case: Case, seen: Seen) -> None:
    """If eta is so small that w_ stands still, the cost is the mean of e^2 / 2 over the points."""
    assert_close(first_cost(seen), np.mean(case.known.errors**2) / 2, "first cost")


@check(SGD, cases=cases.POINT_FITS, trial=trials.point_fit, side=True)
def test_point_fit_has_a_cost_per_epoch(case: Case, seen: Seen) -> None:
    """cost_ holds one number for each epoch."""
    assert_shape(seen.cost, (case.n_iter,), "list cost_")


@check(SGD, cases=cases.POINT_FITS, trial=trials.point_fit)
def test_point_costs(case: Case, seen: Seen) -> None:
    """An epoch's cost is the mean of e^2 / 2, each e taken just before its update."""
    assert_close(seen.cost, (case.known.errors**2).mean(axis=1) / 2, "list cost_", axes=("epoch",))


@check(SGD, cases=cases.SHUFFLED_POINTS, trial=trials.point_fit)
def test_shuffled_points_are_used_once(case: Case, seen: Seen) -> None:
    """With shuffle, each epoch still uses every point once, with its own label."""
    find_order(seen.w, case.known.outcomes)  # fails if no order leads to this w_


@check(
    SGD, cases=cases.POINTS_TO_REORDER, trial=trials.points_in_every_order, weight=1.5, side=True
)
def test_shuffle_only_reorders_points(case: Case, seen: Seen) -> None:
    """An epoch with shuffle ends as your own epoch without it does, on some order of the points."""
    _assert_one_of(seen.w, seen.unshuffled)


@check(SGD, cases=cases.FIRST_POINTS, trial=trials.first_epochs_of_points)
def test_first_order_of_points_is_random(case: Case, seen: Seen) -> None:
    """The first epoch is shuffled too, in a way that depends on random_state."""
    _assert_fair(case, first_orders(case, seen))


@check(SGD, cases=cases.LONG_POINT_FITS, trial=trials.long_point_fit, weight=2)
def test_orders_of_points_are_fair(case: Case, seen: Seen) -> None:
    """Each epoch has a new order, and all are equally likely. Its cost tells which it had."""
    _assert_new_and_fair(case, epoch_orders(case, seen))


@check(SGD, cases=cases.LONG_POINT_FITS, trial=trials.long_point_fit, weight=0.5)
def test_cost_of_shuffled_points(case: Case, seen: Seen) -> None:
    """With shuffle too, an epoch's cost is the sum of e^2 / 2 divided by m."""
    if (factor := cost_factor(case, seen)) != 1:
        raise Mismatch(f"cost_[0] is {factor} times what its order gives.", what="list cost_")


@check(SGD, cases=cases.FIRST_PARTIAL_FITS, trial=trials.two_partial_fits)
def test_partial_fit_of_a_new_model(case: Case, seen: Seen) -> None:
    """On a new model, partial_fit resets once. Each call makes one pass in the order given."""
    _assert_two_partial_fits(case, seen, case.known.start)


@check(SGD, cases=cases.ONE_PASS, trial=trials.partial_fit_and_fit, weight=1.5, side=True)
def test_partial_fit_is_one_epoch(case: Case, seen: Seen) -> None:
    """On a new model, partial_fit ends with the w_ of your own fit of one epoch without shuffle."""
    _assert_same(seen.w, seen.of_fit, "w_ after partial_fit")


@check(SGD, cases=cases.LATER_PARTIAL_FITS, trial=trials.two_partial_fits, weight=1.5)
def test_partial_fit_goes_on(case: Case, seen: Seen) -> None:
    """partial_fit goes on from the current w_, whoever set it, and leaves cost_ as it is."""
    assert_shape(seen.before.w, case.known.start.shape, "w_ before partial_fit")
    assert seen.before.w.dtype.kind != "U", "w_ holds text, and should hold numbers."
    _assert_two_partial_fits(case, seen, seen.before.w)


@check(SGD, cases=cases.POINT_FITS, trial=trials.point_fit, weight=0.5, side=True)
def test_point_fit_is_tidy(case: Case, seen: Seen) -> None:
    """fit returns self, and leaves its arguments and the settings alone."""
    _assert_returns_self_without_side_effects(case, seen)


@check(SGD, cases=cases.FIRST_PARTIAL_FITS, trial=trials.two_partial_fits, weight=0.5, side=True)
def test_partial_fit_is_tidy(case: Case, seen: Seen) -> None:
    """partial_fit returns self, and leaves its arguments and the settings alone."""
    for each in seen.passes:
        _assert_returns_self_without_side_effects(case, each)


MINI_BATCH = Exercise(
    "adaline.AdalineMiniBatch",
    points=5,
    hints=(
        "If each run were a small data set of its own, which trainer would you already have?",
        "Per epoch: choose an order of row numbers, cut it into runs, and keep a running total "
        "for the cost.",
        "range takes a step, and a slice that reaches past the end is simply shorter.",
    ),
)


@check(MINI_BATCH, cases=cases.ONE_RUN, trial=trials.mini_batch_fit)
def test_weights_after_one_run(case: Case, seen: Seen) -> None:
    """One run moves the weights by eta times the sum of e * x."""
    actual, expected = change_of_w(case, seen)
    assert_close(actual[1:], expected[1:], "change of w_[1:]", equal_nan=False)


@check(MINI_BATCH, cases=cases.ONE_RUN, trial=trials.mini_batch_fit, weight=1.5)
def test_bias_after_one_run(case: Case, seen: Seen) -> None:
    """One run moves the bias by eta times the sum of e."""
    actual, expected = change_of_w(case, seen)
    assert_close(actual[:1], expected[:1], "change of w_[0]", equal_nan=False)


@check(MINI_BATCH, cases=cases.ONE_RUN, trial=trials.mini_batch_fit, weight=2)
def test_direction_of_one_run(case: Case, seen: Seen) -> None:
    """Sign and size aside, one run moves the weights roughly along the sum of e * x."""
    actual, expected = change_of_w(case, seen)
    _assert_roughly_along(actual[1:], expected[1:])


@check(MINI_BATCH, cases=cases.MINI_BATCH_EPOCH, trial=trials.mini_batch_fit, weight=1.5)
def test_one_epoch_run_by_run(case: Case, seen: Seen) -> None:
    """Without shuffle, each run of batch_size points makes one summed update."""
    assert_close(seen.w, case.known.w, "final w_", axes=("entry",))


@check(MINI_BATCH, cases=cases.MINI_BATCH_FITS, trial=trials.mini_batch_fit, weight=2)
def test_mini_batch_updates(case: Case, seen: Seen) -> None:
    """Without shuffle, a fit is n_iter epochs of one summed update per run, short ones too."""
    assert_close(seen.w, case.known.w, "final w_", axes=("entry",))


@check(MINI_BATCH, cases=cases.STILL_RUNS, trial=trials.mini_batch_fit, weight=2)
def test_cost_of_still_runs(case: Case, seen: Seen) -> None:
    """If eta is so small that w_ stands still, the cost is the mean of e^2 / 2 over the points."""
    assert_close(first_cost(seen), np.mean(case.known.errors**2) / 2, "first cost")


@check(MINI_BATCH, cases=cases.MINI_BATCH_FITS, trial=trials.mini_batch_fit, side=True)
def test_mini_batch_fit_has_a_cost_per_epoch(case: Case, seen: Seen) -> None:
    """cost_ holds one number for each epoch."""
    assert_shape(seen.cost, (case.n_iter,), "list cost_")


@check(MINI_BATCH, cases=cases.MINI_BATCH_FITS, trial=trials.mini_batch_fit)
def test_mini_batch_costs(case: Case, seen: Seen) -> None:
    """An epoch's cost is the sum of e^2 / 2 divided by m, each e taken before its run's update."""
    assert_close(seen.cost, (case.known.errors**2).mean(axis=1) / 2, "list cost_", axes=("epoch",))


@check(MINI_BATCH, cases=cases.SHUFFLED_BATCHES, trial=trials.mini_batch_fit)
def test_shuffled_runs_use_each_point_once(case: Case, seen: Seen) -> None:
    """With shuffle, each epoch still uses every point once, with its own label."""
    find_order(seen.w, case.known.outcomes)  # fails if no order leads to this w_


@check(
    MINI_BATCH, cases=cases.RUNS_TO_REORDER, trial=trials.runs_in_every_order, weight=1.5, side=True
)
def test_shuffle_only_reorders_runs(case: Case, seen: Seen) -> None:
    """An epoch with shuffle ends as your own epoch without it does, on some order of the points."""
    _assert_one_of(seen.w, seen.unshuffled)


@check(MINI_BATCH, cases=cases.FIRST_BATCHES, trial=trials.first_epochs_of_runs)
def test_first_runs_are_random(case: Case, seen: Seen) -> None:
    """The first epoch is shuffled too, in a way that depends on random_state."""
    _assert_fair(case, first_orders(case, seen))


@check(MINI_BATCH, cases=cases.LONG_BATCH_FITS, trial=trials.long_mini_batch_fit, weight=2)
def test_orders_of_runs_are_fair(case: Case, seen: Seen) -> None:
    """Each epoch has a new order, and all are equally likely. Its cost tells which it had."""
    _assert_new_and_fair(case, epoch_orders(case, seen))


@check(MINI_BATCH, cases=cases.LONG_BATCH_FITS, trial=trials.long_mini_batch_fit, weight=0.5)
def test_cost_of_shuffled_runs(case: Case, seen: Seen) -> None:
    """With shuffle too, an epoch's cost is the sum of e^2 / 2 divided by m."""
    if (factor := cost_factor(case, seen)) != 1:
        raise Mismatch(f"cost_[0] is {factor} times what its order gives.", what="list cost_")


@check(MINI_BATCH, cases=cases.MINI_BATCH_FITS, trial=trials.mini_batch_fit, weight=0.5, side=True)
def test_mini_batch_fit_is_tidy(case: Case, seen: Seen) -> None:
    """fit returns self, and leaves its arguments and the settings alone."""
    _assert_returns_self_without_side_effects(case, seen)


@check(SGD, MINI_BATCH, cases=cases.REFITS, trial=trials.new_and_used_models, side=True)
def test_randomness_comes_from_rgen(case: Case, seen: Seen) -> None:
    """The orders are drawn from self.rgen, so equal values of random_state give equal fits."""
    _assert_same(seen.twin.w, seen.new.w, "w_ of an equal model")
    if seen.new.next_draw in (None, case.known.next_draw):
        raise Mismatch("After reset, fit draws nothing from self.rgen.", what="rgen")


@check(SGD, MINI_BATCH, cases=cases.REFITS, trial=trials.new_and_used_models, weight=0.5, side=True)
def test_shuffled_fit_is_tidy(case: Case, seen: Seen) -> None:
    """With shuffle too, fit returns self, and leaves its arguments and the settings alone."""
    _assert_returns_self_without_side_effects(case, seen.new)


@check(GD, SGD, MINI_BATCH, cases=cases.REFITS, trial=trials.new_and_used_models, side=True)
def test_fit_starts_afresh(case: Case, seen: Seen) -> None:
    """A model that was fitted to earlier_X before ends with the same w_ and cost_ as a new one."""
    _assert_same(seen.used.w, seen.new.w, "w_ of the second fit")
    _assert_same(seen.used.cost, seen.new.cost, "cost_ of the second fit")


@check(
    GD,
    SGD,
    MINI_BATCH,
    cases=cases.OVERFLOWING_FITS,
    trial=trials.past_overflow,
    weight=0.5,
    side=True,
)
def test_overflow_does_not_end_the_fit(case: Case, seen: Seen) -> None:
    """A fit that diverges runs all its epochs, also once the cost or the weights are inf or NaN."""
    if seen.n_costs is not None and seen.n_costs < case.n_iter:
        problem = "cost_ has fewer entries than there are epochs."
        raise Mismatch(problem, what="length of cost_", expected=case.n_iter, actual=seen.n_costs)


def _assert_roughly_along(actual: np.ndarray, expected: np.ndarray) -> None:
    """The cosine is above 0.98 in size. Smaller errors are left to the laws on exact values."""
    if not abs(actual @ expected) > 0.98 * np.linalg.norm(actual) * np.linalg.norm(expected):
        problem = "The change of w_[1:] has another direction."
        raise Mismatch(problem, what="change of w_[1:]", expected=expected, actual=actual)


def _assert_one_of(actual: np.ndarray | str, options: list[np.ndarray | str]) -> None:
    for option in options:
        with suppress(Mismatch):
            return _assert_same(actual, option, "final w_")
    problem = "Without shuffle, no order of the points leads to this w_."
    raise Mismatch(problem, what="final w_", expected="the result of some order", actual=actual)


def _assert_same(actual: np.ndarray | str, expected: np.ndarray | str, what: str) -> None:
    """Both come from the answer, so either may have any form."""
    if isinstance(expected, str):
        raise Mismatch(f"A result is {expected}, and should hold numbers.", actual=expected)
    assert_close(actual, expected, what, equal_nan=False)


def _assert_returns_self_without_side_effects(case: Case, seen: Seen) -> None:
    if seen.returned != "self":
        problem = "The method does not return the model itself."
        raise Mismatch(problem, what="return value", expected="self", actual=seen.returned)
    assert_unchanged(case, seen.changed)
    for name in seen.changed_settings:
        raise Mismatch(f"self.{name} has another value after the call.", what="setting")


def _assert_two_partial_fits(case: Case, seen: Seen, start: np.ndarray) -> None:
    """Each of two calls moves w_ as one pass in the order given does."""
    state = np.append(1, start)
    for call, each in zip(("first", "second"), seen.passes, strict=True):
        state = case.known.move @ state
        assert_close(each.w, state[1:], f"w_ after the {call} call", equal_nan=False)
        if case.fit_first or case.w_ is not None:  # otherwise this is a check of its own
            _assert_returns_self_without_side_effects(case, each)
    _assert_same(seen.cost, seen.before.cost, "cost_ after partial_fit")


def _assert_fair(case: Case, taken: np.ndarray, name: str = "The order") -> None:
    """All orders are taken equally often, up to chance. `taken` indexes `case.known.orders`."""
    orders = case.known.orders
    counts = np.bincount(taken, minlength=len(orders))
    assert_fits(counts, 1 / len(orders), lambda i: f"{name} {orders[i].tolist()}")


def _assert_new_and_fair(case: Case, taken: np.ndarray) -> None:
    _assert_fair(case, taken)
    if cases.batch_size_of(case) == 1:
        # A biased shuffle of the last epoch's order evens out in the long run, but shows here.
        steps = rearrangements(case.known.orders, taken)
        _assert_fair(case, steps, "From one epoch to the next, the rearrangement")
