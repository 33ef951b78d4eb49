"""Adaline, a linear classifier trained by batch, per-point and mini-batch descent.

X is (m, n) and y is (m,), with the labels -1 and +1 (not 0 and 1). The weights
`w_` are (1 + n,), with the bias first. The *error* of a point is
e = y - net input: it uses the net input itself, not the predicted label.

Unlike the earlier modules, this one *sums* over a batch and keeps a bias.

In every exercise of this module:

- The arrays hold floats or integers. Never truncate a result to integers.
- The arguments hold their original values when you return.
- The constructors are given. Leave the settings that they store as they are.
- Every `fit(X, y)` begins with `self.reset(n)`, also on a model that was fitted
  before. It runs all `n_iter` epochs, leaves one number per epoch in `cost_`,
  and returns `self`. If the fit diverges, it neither stops nor clips anything.
- All randomness comes from `self.rgen`, so that equal values of `random_state`
  (0 is one, too) give equal fits. Any fair way of shuffling with it is right.
"""

from typing import Self

import numpy as np


def standardize(X: np.ndarray, reference: np.ndarray | None = None) -> np.ndarray:
    """Return X with each column centred and scaled, shape (m, n).

    From each column of X subtract the mean of that column of `reference`, then
    divide by its standard deviation: the one that divides by the number of rows,
    not by one less. `reference` has n columns and any number of rows, and
    defaults to X itself.

    A column whose values in `reference` are all equal is only centred. Find such
    columns by comparing the values: the computed deviation of three copies of 0.1
    is not 0, and a column may well vary by a tiny amount.

    >>> A = np.array([[1, 7], [5, 7]])
    >>> np.round(standardize(A), 2)
    array([[-1.,  0.],
           [ 1.,  0.]])
    >>> np.round(standardize(np.array([[4, 9]]), reference=A), 2)
    array([[0.5, 2. ]])
    """
    ### BEGIN SOLUTION
    if reference is None:
        reference = X
    is_constant = np.all(reference == reference[0], axis=0)
    deviation = np.where(is_constant, 1.0, reference.std(axis=0))
    return (X - reference.mean(axis=0)) / deviation
    ### END SOLUTION


class Adaline:
    """What the three trainers share. Write `net_input` and `predict`.

    Both use the current `w_`, whoever set it, and leave it as it is.

    >>> model = Adaline()
    >>> model.w_ = np.array([1.0, 2.0, -1.0])
    >>> X = np.array([[1, 1], [0, 1], [0, 3]])
    >>> np.round(model.net_input(X), 2), float(model.net_input(X[0]))
    (array([ 2.,  0., -2.]), 2.0)
    >>> np.array(model.predict(X), dtype=int)
    array([ 1,  1, -1])
    """

    def __init__(self, eta: float = 0.01, n_iter: int = 50, random_state: int = 1) -> None:
        self.eta = eta
        self.n_iter = n_iter
        self.random_state = random_state

    def reset(self, n_features: int) -> None:
        """Start afresh, with small random weights. `w_` does not exist before this."""
        self.rgen = np.random.RandomState(self.random_state)
        self.w_ = self.rgen.normal(0, 0.01, 1 + n_features)
        self.cost_: list[float] = []

    def net_input(self, X: np.ndarray) -> np.ndarray:
        """Return bias + weights . x: (m,) for a matrix, a number for one row of shape (n,)."""
        ### BEGIN SOLUTION
        return self.w_[0] + X @ self.w_[1:]
        ### END SOLUTION

    def predict(self, X: np.ndarray) -> np.ndarray:
        """Return the labels of a matrix, (m,): +1 where the net input is >= 0, else -1.

        A net input of exactly 0 gives +1, and a negative one -1, however tiny.
        """
        ### BEGIN SOLUTION
        return np.where(self.net_input(X) >= 0, 1, -1)
        ### END SOLUTION

    def decision_function(self, X: np.ndarray) -> np.ndarray:
        """Return the scores that the multiclass module compares."""
        return self.net_input(X)


### BEGIN SOLUTION
def _update(model: Adaline, X: np.ndarray, y: np.ndarray) -> float:
    """Make one update, on a batch or on a single point, and return its cost before that."""
    errors = y - model.net_input(X)
    model.w_[1:] += model.eta * np.dot(errors, X)  # unlike @, np.dot also takes a number
    model.w_[0] += model.eta * errors.sum()
    return np.dot(errors, errors) / 2


### END SOLUTION


class AdalineGD(Adaline):
    """Batch Adaline: one update per epoch, from all points.

    With all the errors e taken before the update:

        weights += eta * sum of e * x
        bias    += eta * sum of e
        cost     = 1/2 * sum of e^2

    These are sums, not means.

    >>> model = AdalineGD(eta=0.1, n_iter=2).fit(np.array([[2], [-1]]), np.array([1, -1]))
    >>> np.round(model.w_, 2), np.round(model.cost_, 2)
    (array([-0.02,  0.45]), array([1.02, 0.34]))
    """

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        ### BEGIN SOLUTION
        self.reset(X.shape[1])
        for _ in range(self.n_iter):
            cost = _update(self, X, y)
            self.cost_.append(cost)
        return self
        ### END SOLUTION


class AdalineSGD(Adaline):
    """Per-point Adaline: one update for each point.

    With the point's error e taken just before its update:

        weights += eta * e * x
        bias    += eta * e

    >>> X, y = np.array([[2], [-1]]), np.array([1, -1])
    >>> model = AdalineSGD(eta=0.1, n_iter=2, shuffle=False).fit(X, y)
    >>> np.round(model.w_, 2), np.round(model.cost_, 2)
    (array([-0.01,  0.44]), array([0.46, 0.16]))
    >>> np.round(model.partial_fit(X, y).w_, 2), len(model.cost_)
    (array([-0.05,  0.52]), 2)
    """

    def __init__(
        self, eta: float = 0.01, n_iter: int = 50, random_state: int = 1, shuffle: bool = True
    ) -> None:
        super().__init__(eta=eta, n_iter=n_iter, random_state=random_state)
        self.shuffle = shuffle

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        """Visit every point once per epoch.

        With `shuffle`, each epoch, the first included, has a new order, drawn from
        `self.rgen` with all orders equally likely. Without, it has the order given.
        An epoch's cost is the mean over its points of 1/2 * e^2.
        """
        ### BEGIN SOLUTION
        m, n = X.shape
        self.reset(n)
        for _ in range(self.n_iter):
            order = self.rgen.permutation(m) if self.shuffle else np.arange(m)
            cost = self._one_pass(X[order], y[order])
            self.cost_.append(cost / m)
        return self
        ### END SOLUTION

    def partial_fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        """Make one pass over the matrix X, in the order given, and return `self`.

        Never shuffle here. Go on from the current weights, and call `reset` only if
        there is no `w_` yet. Add nothing to `cost_`. X may have a single row.
        """
        ### BEGIN SOLUTION
        if not hasattr(self, "w_"):
            self.reset(X.shape[1])
        self._one_pass(X, y)
        return self
        ### END SOLUTION

    ### BEGIN SOLUTION
    def _one_pass(self, X: np.ndarray, y: np.ndarray) -> float:
        """Update on each point in turn, and return the sum of their costs."""
        cost = 0.0
        for x, label in zip(X, y, strict=True):
            cost += _update(self, x, label)
        return cost

    ### END SOLUTION


class AdalineMiniBatch(Adaline):
    """Mini-batch Adaline: one update for each run of `batch_size` points.

    With `shuffle`, each epoch, the first included, has a new order of the points,
    drawn from `self.rgen` with all orders equally likely. Without, it has the order
    given. Cut that order into runs; the last may be shorter, and `batch_size` may
    exceed m. For each run, with its errors e taken just before its update:

        weights += eta * sum of e * x
        bias    += eta * sum of e

    An epoch's cost is the sum of 1/2 * e^2 over all its points, divided by m.

    >>> X, y = np.array([[2], [-1], [1]]), np.array([1, -1, 1])
    >>> model = AdalineMiniBatch(eta=0.1, n_iter=2, shuffle=False, batch_size=2).fit(X, y)
    >>> np.round(model.w_, 2), np.round(model.cost_, 2)
    (array([0.08, 0.52]), array([0.42, 0.13]))
    """

    def __init__(
        self,
        eta: float = 0.01,
        n_iter: int = 50,
        random_state: int = 1,
        shuffle: bool = True,
        batch_size: int = 5,
    ) -> None:
        super().__init__(eta=eta, n_iter=n_iter, random_state=random_state)
        self.shuffle = shuffle
        self.batch_size = batch_size

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        ### BEGIN SOLUTION
        m, n = X.shape
        self.reset(n)
        for _ in range(self.n_iter):
            order = self.rgen.permutation(m) if self.shuffle else np.arange(m)
            cost = 0.0
            for start in range(0, m, self.batch_size):
                batch = order[start : start + self.batch_size]
                cost += _update(self, X[batch], y[batch])
            self.cost_.append(cost / m)
        return self
        ### END SOLUTION
