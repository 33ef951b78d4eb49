import numpy as np


class OneVsRest:
    def __init__(self, make_classifier):
        self.make_classifier = make_classifier

    def fit(self, X, y):
        self.classes_ = np.unique(y)
        T = 2 * (self.classes_[:, None] == y) - 1
        self.classifiers_ = tuple(self.make_classifier().fit(X, t) for t in T)
        return self

    def decision_function(self, X):
        return np.stack([c.decision_function(X) for c in self.classifiers_], 1)

    def predict(self, X):
        return self.classes_[self.decision_function(X).argmax(1)]


class OneVsOne:
    def __init__(self, make_classifier):
        self.make_classifier = make_classifier

    def fit(self, X, y):
        self.classes_, z = np.unique(y, return_inverse=True)
        self.classifiers_ = {
            (i, j): self.make_classifier().fit(X[b], 2 * (z[b] == j) - 1)
            for i, j in np.transpose(np.triu_indices(len(self.classes_), 1)).tolist()
            for b in [(z == i) | (z == j)]
        }
        return self

    def predict(self, X):
        S = np.array([c.decision_function(X).astype(object) for c in self.classifiers_.values()]).T
        (i, j), E = np.transpose([*self.classifiers_]), np.eye(len(self.classes_), dtype=int)
        V, C = np.einsum("mpk->mk", E[np.where(S >= 0, j, i)]), S @ (E[j] - E[i])
        return self.classes_[np.where(V.max(1)[:, None] == V, C, -np.inf).argmax(1)]
