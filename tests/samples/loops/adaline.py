import math

import numpy as np


def fisher_yates(order, rgen):
    for i in range(len(order) - 1, 0, -1):
        j = rgen.randint(0, i + 1)
        order[i], order[j] = order[j], order[i]


def standardize(X, reference=None):
    if reference is None:
        reference = X
    out = [[0.0] * len(X[0]) for _ in X]
    for j in range(len(X[0])):
        column = [float(row[j]) for row in reference]
        mean = sum(column) / len(column)
        if min(column) == max(column):
            mean = column[0]
            sd = 1.0
        else:
            sd = math.sqrt(sum((v - mean) ** 2 for v in column) / len(column))
        for i in range(len(X)):
            out[i][j] = (float(X[i][j]) - mean) / sd
    return np.array(out)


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
        if np.ndim(X) == 2:
            return np.array([self.net_input(row) for row in X])
        total = 0.0
        for j in range(len(X)):
            total += float(self.w_[j + 1]) * float(X[j])
        return total + float(self.w_[0])

    def predict(self, X):
        labels = []
        for z in self.net_input(X):
            if z >= 0:
                labels.append(1)
            else:
                labels.append(-1)
        return np.array(labels)


class AdalineGD(Adaline):
    def fit(self, X, y):
        m, n = X.shape
        self.reset(n)
        for _epoch in range(self.n_iter):
            errors = [float(y[i]) - self.net_input(X[i]) for i in range(m)]
            cost = 0.0
            for i in range(m):
                self.w_[0] += self.eta * errors[i]
                for j in range(n):
                    self.w_[j + 1] += self.eta * errors[i] * float(X[i][j])
                cost += errors[i] * errors[i] / 2
            self.cost_.append(cost)
        print("costs:", self.cost_[-3:])
        return self


class AdalineSGD(Adaline):
    def __init__(self, eta=0.01, n_iter=50, random_state=1, shuffle=True):
        super().__init__(eta=eta, n_iter=n_iter, random_state=random_state)
        self.shuffle = shuffle

    def learn(self, x, label):
        e = float(label) - self.net_input(x)
        for j in range(len(x)):
            self.w_[j + 1] += self.eta * e * float(x[j])
        self.w_[0] += self.eta * e
        return e

    def fit(self, X, y):
        self.reset(len(X[0]))
        for _epoch in range(self.n_iter):
            order = list(range(len(X)))
            if self.shuffle:
                fisher_yates(order, self.rgen)
            total = 0.0
            for i in order:
                e = self.learn(X[i], y[i])
                total += 0.5 * e * e
            self.cost_.append(total / len(X))
        return self

    def partial_fit(self, X, y):
        if not hasattr(self, "w_"):
            self.reset(len(X[0]))
        self.w_ = np.array([float(w) for w in self.w_])
        for i in range(len(X)):
            self.learn(X[i], y[i])
        return self


class AdalineMiniBatch(Adaline):
    def __init__(self, eta=0.01, n_iter=50, random_state=1, shuffle=True, batch_size=5):
        super().__init__(eta=eta, n_iter=n_iter, random_state=random_state)
        self.shuffle = shuffle
        self.batch_size = batch_size

    def fit(self, X, y):
        m, n = X.shape
        self.reset(n)
        for _epoch in range(self.n_iter):
            order = list(range(m))
            if self.shuffle:
                fisher_yates(order, self.rgen)
            total = 0.0
            for start in range(0, m, self.batch_size):
                change = [0.0] * (n + 1)
                for i in order[start : start + self.batch_size]:
                    e = float(y[i]) - self.net_input(X[i])
                    total += 0.5 * e * e
                    change[0] += e
                    for j in range(n):
                        change[j + 1] += e * float(X[i][j])
                for j in range(n + 1):
                    self.w_[j] += self.eta * change[j]
            self.cost_.append(total / m)
        return self
