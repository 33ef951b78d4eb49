import numpy as np

from . import samplers
from .gradients import as_floats


def _epochs(model, X, y):
    for _ in range(model.n_iter):
        if model.shuffle:
            order = model.rgen.permutation(len(y))
            X, y = X[order], y[order]
        yield X, y


def _update(model, X, y):
    errors = y - model.net_input(X)
    model.w_ = model.w_ + model.eta * np.concatenate(([errors.sum()], X.T @ errors))
    return 0.5 * float(errors @ errors)


def _column_statistics(reference):
    constant = np.all(reference == reference[0], axis=0)
    return reference.mean(axis=0), np.where(constant, 1.0, reference.std(axis=0))


def standardize(X, reference=None):
    mean, scale = _column_statistics(as_floats(X if reference is None else reference))
    return (X - mean) / scale


class Adaline:
    def __init__(self, eta=0.01, n_iter=50, random_state=1):
        self.eta = eta
        self.n_iter = n_iter
        self.random_state = random_state

    def reset(self, n_features):
        self.rgen = np.random.RandomState(self.random_state)
        self.w_ = self.rgen.normal(0, 0.01, 1 + n_features)
        self.cost_ = []

    def decision_function(self, X):
        return self.net_input(X)

    def net_input(self, X):
        return np.dot(as_floats(X), self.w_[1:]) + self.w_[0]

    def activation(self, X):
        return self.net_input(X)

    def predict(self, X):
        return np.where(self.activation(X) >= 0.0, 1, -1)


class AdalineGD(Adaline):
    def fit(self, X, y):
        self.reset(X.shape[1])
        self.cost_.extend(_update(self, X, y) for _ in range(self.n_iter))
        return self


class AdalineSGD(Adaline):
    def __init__(self, eta=0.01, n_iter=50, random_state=1, shuffle=True):
        super().__init__(eta=eta, n_iter=n_iter, random_state=random_state)
        self.shuffle = shuffle

    def _one_pass(self, X, y):
        return [_update(self, X[i : i + 1], y[i : i + 1]) for i in range(len(y))]

    def fit(self, X, y):
        self.reset(X.shape[1])
        for X_epoch, y_epoch in _epochs(self, X, y):
            self.cost_.append(float(np.mean(self._one_pass(X_epoch, y_epoch))))
        return self

    def partial_fit(self, X, y):
        if getattr(self, "w_", None) is None:
            self.reset(X.shape[1])
        self._one_pass(X, y)
        return self


class AdalineMiniBatch(Adaline):
    def __init__(self, eta=0.01, n_iter=50, random_state=1, shuffle=True, batch_size=5):
        super().__init__(eta=eta, n_iter=n_iter, random_state=random_state)
        self.shuffle = shuffle
        self.batch_size = batch_size

    def _runs(self, X, y):
        for run in samplers.fixed_order(len(y), self.batch_size, None):
            yield X[list(run)], y[list(run)]

    def fit(self, X, y):
        self.reset(X.shape[1])
        for X_epoch, y_epoch in _epochs(self, X, y):
            total = sum(_update(self, *run) for run in self._runs(X_epoch, y_epoch))
            self.cost_.append(total / len(y))
        return self
