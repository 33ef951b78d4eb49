"""Now you write the tests.

Each function is handed a *subject*. It returns if the subject obeys the law, and
raises if not, as a failed `assert` does. It is run on right subjects that differ
as much as the law allows, and on faulty ones with one mistake each. It earns the
share of the faults that it catches, provided that it accepts every right subject.

- Make your own data: NumPy arrays, and for `rng` a `np.random.default_rng(seed)`.
- Demand what the law says, and no more. "Every fault shows" says where to look.
- You may import `hypothesis`, and `pytest` for its helpers. To use `@given`, define
  a test inside your function, and call it. It tries 30 examples, always the same,
  unless you ask for more with `@settings(max_examples=...)`.
- Your function is run some dozens of times. Keep a run under a third of a second.
- Grading adds subjects of the same kinds. Only behaviour tells them apart.
"""

from collections.abc import Callable
from typing import Any

import numpy as np


def check_gradient(loss: Callable[..., float], gradient: Callable[..., np.ndarray]) -> None:
    """Test that `gradient` is the gradient of `loss`.

    Both take (theta, X, y), with shapes (n,), (m, n) and (m,). The loss is some
    smooth mean over the rows, of any size, and any floats will do as data.

    The law: the gradient is the loss's slope along each entry of theta, has shape
    (n,), and leaves its arguments alone.

    Every fault shows for some m and n up to 4, on most float data in [-2, 2] of
    that shape, by 1% or more.

    For example, with the loss sum(sin(theta)), return for the gradient cos(theta),
    and raise for sin(theta).
    """
    ### BEGIN SOLUTION
    rng = np.random.default_rng(0)
    for m in range(1, 5):
        for n in range(1, 5):
            theta, X, y = (rng.uniform(-2, 2, shape) for shape in (n, (m, n), m))
            copies = [theta.copy(), X.copy(), y.copy()]
            analytic = gradient(*copies)
            assert np.shape(analytic) == (n,)
            assert all(map(np.array_equal, copies, (theta, X, y))), "an argument was changed"
            differences = [loss(theta + h, X, y) - loss(theta - h, X, y) for h in 1e-6 * np.eye(n)]
            numerical = np.array(differences) / 2e-6
            assert np.allclose(analytic, numerical, rtol=1e-3, atol=1e-7)
    ### END SOLUTION


def check_epoch(loader: Callable[..., list[tuple[np.ndarray, np.ndarray]]]) -> None:
    """Test that `loader` cuts the data into one epoch of batches.

    `loader(X, y, batch_size, rng)` returns a list of pairs (X_batch, y_batch).
    X is (m, n), y is (m,), and batch_size is at least 1.

    The law: every row occurs once, beside its own label, in any order. Each batch
    has batch_size rows, but the last may have fewer. The arguments are left alone.

    Every fault shows for some m and batch_size up to 8, in most calls.

    For example, the rows 0 to 4 with batch_size 2 may come as [3, 0], [4, 1], [2],
    but not as [3, 0], [4, 1], [2, 3].
    """
    ### BEGIN SOLUTION
    rng = np.random.default_rng(0)
    for m in range(1, 9):
        for batch_size in range(1, 9):
            rows = [[row, -row, 10.0 + row] for row in range(m)]
            X, y = np.array(rows)[:, :2], np.array(rows)[:, 2]
            batches = loader(X, y, batch_size, rng)
            assert np.column_stack([X, y]).tolist() == rows, "an argument was changed"
            *full, last = [len(labels) for _, labels in batches]
            assert all(size == batch_size for size in full)
            assert 0 < last <= batch_size
            rows_seen = np.vstack([np.column_stack(batch) for batch in batches])
            assert sorted(rows_seen.tolist()) == rows
    ### END SOLUTION


def check_unbiased(estimate: Callable[..., float]) -> None:
    """Test that `estimate` is unbiased.

    `estimate(values, batch_size, rng)` estimates values.mean() from a random batch
    of the m values. Each call returns a weighted sum of them, in which a point's
    weight is between 0 and 1.

    The law: its expectation is the mean.

    Every fault shows at m = 4 and batch size 2, as a point whose mean weight is
    0.08 or more away from 1/4.

    For example, one point picked uniformly is a right estimate, and the first
    point is a faulty one.
    """
    ### BEGIN SOLUTION
    rng = np.random.default_rng(0)
    # Where one value is 1 and the others are 0, the estimate is that point's weight.
    for values in np.eye(4):
        # By Chernoff's bound, a fair weight is 0.05 off less than once in 10**10 runs.
        weight = sum(estimate(values, 2, rng) for _ in range(4000)) / 4000
        assert abs(weight - 1 / 4) < 0.05
    ### END SOLUTION


def check_converges(train: Callable[..., np.ndarray]) -> None:
    """Test that `train` finds the best fit.

    `train(X, y, rng)` returns the path of some SGD on the squared loss, without a
    bias: one theta per row. The start, the rate and the length are its own affair.

    The law: it arrives at the best fit and wanders there. Take 200 standard normal
    points with n = 2, noise of deviation 1 or less, and a true theta with entries
    of size 2 to 5. Then the mean of the path's second half is within 0.3 of the
    best fit, which `np.linalg.lstsq` finds. The last theta may be far off.

    Every fault shows on such data, by 0.6 or more: for the true theta [3, 4], or
    else for most other thetas. (One always goes to [3, 4].)

    For example, a path that hops between 0.5 to the left of the best fit and 0.5
    to its right is right. One that comes to rest 1 away is faulty.
    """
    ### BEGIN SOLUTION
    rng = np.random.default_rng(0)
    for theta in ([3, 4], [-4, 2], [5, -3]):
        X = rng.normal(size=(200, 2))
        y = X @ theta + rng.normal(size=200)
        best = np.linalg.lstsq(X, y, rcond=None)[0]
        path = train(X, y, rng)
        assert np.linalg.norm(path[len(path) // 2 :].mean(axis=0) - best) < 0.45
    ### END SOLUTION


def check_step_rule(make_rule: Callable[[float], Any]) -> None:
    """Test that `make_rule` makes adaptive step rules.

    `make_rule(rate)` returns a new object, whose `step(gradient, epoch)` returns
    the vector to subtract. It may remember its earlier calls.

    The law:
    - Steps are proportional to `rate`, and the first has the gradient's sign.
    - A coordinate's steps depend on its own gradients only, and stay within 0.1%
      if those are all scaled by one factor between 0.1 and 100.
    - Instances share nothing, and the gradient is left alone.

    Every fault shows within 5 calls in epoch 0, on most gradients of 3 entries of
    size 0.5 to 2, by 1% or more.

    For example, the step rate * sign(gradient) is right, and rate * gradient is
    faulty.
    """

    ### BEGIN SOLUTION
    def steps(rate: float, gradients: np.ndarray) -> np.ndarray:
        rule, copies = make_rule(rate), gradients.copy()
        taken = []
        for g in copies:
            taken.append(rule.step(g, 0))
        assert np.array_equal(copies, gradients), "a gradient was changed"
        return np.array(taken)

    rng = np.random.default_rng(0)
    for _ in range(3):
        gradients = rng.uniform(0.5, 2, (5, 3)) * rng.choice([-1, 1], (5, 3))
        baseline = steps(0.1, gradients)
        assert np.array_equal(np.sign(baseline[0]), np.sign(gradients[0]))
        assert np.allclose(steps(0.3, gradients), 3 * baseline)
        for factors in ([0.1, 1, 100], [100, 0.1, 1]):
            assert np.allclose(steps(0.1, gradients * factors), baseline, rtol=3e-3)
    ### END SOLUTION


def check_classifier(make_classifier: Callable[[], Any]) -> None:
    """Test that `make_classifier` makes classifiers.

    `make_classifier()` returns a new model. Its `fit(X, y)` returns the model, and
    its `predict(X)` returns one label for each row of the matrix X.

    The law:
    - Tight, well-separated clusters of 5 or more points are labelled rightly, for
      2 to 5 classes, with any integers or strings as labels, in any order.
    - A row's label does not depend on the other rows that are asked about.
    - A second fit starts afresh.

    Every fault shows on such clusters in the plane.

    For example, after a fit on "near" points around (0, 0) and "far" ones around
    (9, 9), the row (9, 9) is "far".
    """
    ### BEGIN SOLUTION
    rng = np.random.default_rng(0)
    centres = np.array([[0, 0], [10, 0], [0, 10], [10, 10], [-10, 5]])
    for labels in ([1, 0], [7, -3, 2, 40, 5], ["pear", "fig", "plum"]):
        model, clusters = make_classifier(), np.repeat(range(len(labels)), 5)
        X = centres[clusters] + rng.normal(0, 0.1, (len(clusters), 2))
        # The second fit has the labels rotated, so whatever is left of the first one shows.
        for y in (np.array(labels)[clusters], np.roll(labels, 1)[clusters]):
            assert model.fit(X, y) is model
            assert list(model.predict(X)) == list(y)
            assert [model.predict(row[None])[0] for row in X[::5]] == list(y[::5])
    ### END SOLUTION
