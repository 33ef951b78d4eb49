import numpy as np


def standardize(X, reference=None):
    R = np.asarray(X if reference is None else reference, float)
    return (X - R.mean(0)) / np.where(np.ptp(R, axis=0) > 0, R.std(0), 1)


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
        return np.einsum("...j,j->...", np.asarray(X, float), self.w_[1:]) + self.w_[0]

    def predict(self, X):
        return 2 * (self.net_input(X) >= 0) - 1


class AdalineGD(Adaline):
    def fit(self, X, y):
        self.reset(X.shape[1])
        A = np.c_[np.ones(len(X)), X]
        for _ in range(self.n_iter):
            self.w_ += self.eta * np.einsum("i,ij->j", e := y - A @ self.w_, A)
            self.cost_ += [e @ e / 2]
        return self


class AdalineSGD(Adaline):
    def __init__(self, eta=0.01, n_iter=50, random_state=1, shuffle=True):
        super().__init__(eta=eta, n_iter=n_iter, random_state=random_state)
        self.shuffle = shuffle

    def _go(self, X, y):
        for a, t in zip(np.c_[np.ones(len(X)), X], y, strict=False):
            self.w_ = self.w_ + self.eta * (e := t - a @ self.w_) * a
            yield e * e / 2

    def fit(self, X, y):
        self.reset(X.shape[1])
        for _ in range(self.n_iter):
            p = self.rgen.rand(len(y)).argsort() if self.shuffle else slice(None)
            self.cost_ += [sum(self._go(X[p], y[p])) / len(y)]
        return self

    def partial_fit(self, X, y):
        hasattr(self, "w_") or self.reset(X.shape[1])
        sum(self._go(X, y))
        return self


class AdalineMiniBatch(Adaline):
    def __init__(self, eta=0.01, n_iter=50, random_state=1, shuffle=True, batch_size=5):
        super().__init__(eta=eta, n_iter=n_iter, random_state=random_state)
        self.shuffle = shuffle
        self.batch_size = batch_size

    def fit(self, X, y):
        self.reset(X.shape[1])
        m, k, A = len(y), self.batch_size, np.c_[np.ones(len(y)), X]
        for _ in range(self.n_iter):
            p, e = self.rgen.rand(m).argsort() if self.shuffle else np.arange(m), np.zeros(m)
            for b in np.split(p, np.arange(k, m, k)):
                e[b] = y[b] - A[b] @ self.w_
                self.w_ += self.eta * np.einsum("i,ij->j", e[b], A[b])
            self.cost_ += [e @ e / (2 * m)]
        return self
