"""The laws that adaline.py must obey."""

import numpy as np

from exercises.checking.comparing import assert_close, assert_shape
from exercises.checking.drawing import arrays
from exercises.trials.adaline import on_columns, one_fit, with_weights
from grader.course.checks import Case, Cases, Exercise, check
from grader.worker.plain import Seen

POSITION = 5

STANDARDIZE = Exercise(
    "adaline.standardize",
    points=3,
    hints=(
        "Which matrix gives the means and deviations, and along which axis are they taken?",
        "Find one mean and one divisor per column. For a constant column the divisor is 1.",
        "With axis=0, mean, std, min and max work per column. np.where chooses entry by entry.",
    ),
)
ADALINE = Exercise(
    "adaline.Adaline",
    points=2,
    hints=(
        "`w_` has one entry more than a point has features. Which one, and what is it for?",
        "Split `w_` into the bias and the rest. `predict` only has to look at the net input.",
        "The operator @ takes a matrix or a single row. np.where turns a comparison into labels.",
    ),
)
GD = Exercise(
    "adaline.AdalineGD",
    points=4,
    hints=(
        "Which m numbers do the weights, the bias and the cost of an epoch all depend on?",
        "Take the errors once per epoch, before anything changes, and use them for all three.",
        "X.T is (n, m), so its product with a vector of m entries adds up over the points.",
    ),
)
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
DATA = Cases(arrays((3, 2)).map(lambda X: Case(X=X)))


@check(STANDARDIZE, cases=DATA, trial=on_columns)
def test_columns_are_centred(case: Case, seen: Seen) -> None:
    """Each column has the mean 0."""
    assert_shape(seen.result, case.X.shape)
    assert_close(seen.result.mean(axis=0), np.zeros(2))


@check(ADALINE, cases=DATA, trial=with_weights)
def test_zero_gives_plus_one(case: Case, seen: Seen) -> None:
    """A net input of exactly 0 gives +1."""
    assert_close(seen.result, np.ones(3))


@check(GD, SGD, MINI_BATCH, cases=DATA, trial=one_fit)
def test_one_cost_per_epoch(case: Case, seen: Seen) -> None:
    """A fit leaves one cost per epoch."""
    assert_shape(seen.result, (3,))
