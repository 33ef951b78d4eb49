from itertools import combinations

import numpy as np


def _train(make_classifier, X, is_positive):
    return make_classifier().fit(X, np.where(is_positive, 1, -1))


class OneVsRest:
    def __init__(self, make_classifier):
        self.make_classifier = make_classifier

    def fit(self, X, y):
        self.classes_ = np.unique(y)
        self.classifiers_ = [_train(self.make_classifier, X, y == c) for c in self.classes_]
        return self

    def decision_function(self, X):
        return np.column_stack([clf.decision_function(X) for clf in self.classifiers_])

    def predict(self, X):
        return self.classes_[np.argmax(self.decision_function(X), axis=1)]


class OneVsOne:
    def __init__(self, make_classifier):
        self.make_classifier = make_classifier

    def _trained_pairs(self, X, y):
        for (i, negative), (j, positive) in combinations(enumerate(self.classes_), 2):
            rows = np.isin(y, [negative, positive])
            yield (i, j), _train(self.make_classifier, X[rows], y[rows] == positive)

    def fit(self, X, y):
        self.classes_ = np.unique(y)
        self.classifiers_ = dict(self._trained_pairs(X, y))
        return self

    def _winner(self, scores):
        tally = [[0, 0] for _ in self.classes_]
        for (i, j), score in zip(self.classifiers_, scores, strict=False):
            tally[j if score >= 0 else i][0] += 1
            tally[j][1] += score
            tally[i][1] -= score
        return tally.index(max(tally))

    def predict(self, X):
        columns = (np.asarray(c.decision_function(X)).tolist() for c in self.classifiers_.values())
        return self.classes_[[self._winner(scores) for scores in zip(*columns, strict=False)]]
