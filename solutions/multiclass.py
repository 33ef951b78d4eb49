"""Two ways to tell k classes apart with classifiers that know only two.

`make_classifier()` returns a new, untrained binary classifier on each call.
X is (m, n). y is (m,), an array of numbers or strings with k >= 2 classes.

In both exercises:

- `fit(X, y)` starts afresh, also on a model that was fitted before. It sets
  `classes_` to the k distinct labels, sorted, and returns `self`.
- Each binary classifier is a new one, fitted on the labels -1 and +1 (not 0 and 1).
- `predict(X)` returns labels, not positions in `classes_`, shape (m,). It
  works them out anew on each call, also for an array that it has seen before.
- A tie is exact equality: scores that are merely close are not tied. Scores may
  be floats or integers, tiny or huge. Never truncate them.
- The arguments hold their original values when you return.
"""

from collections.abc import Callable
from typing import Protocol, Self

import numpy as np


class Classifier(Protocol):
    """What `make_classifier()` returns. Adaline is one."""

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        """Train on the labels -1 and +1, and return the classifier itself."""

    def decision_function(self, X: np.ndarray) -> np.ndarray:
        """Return a score for each row, (m,). The higher, the surer of +1."""

    def predict(self, X: np.ndarray) -> np.ndarray:
        """Return -1 or +1 for each row, (m,)."""


class OneVsRest:
    """One classifier per class: that class against all the others.

    `classifiers_[i]` is trained on all rows, with `classes_[i]` as +1 and the rest
    as -1. There are k classifiers, also when k = 2.

    The class with the highest score wins. That holds, too, where no classifier or
    several say +1: some slides say "pick any" there, which is wrong here. A tie
    goes to the earlier class.

    For example, with `classes_` = ["ant", "bee", "cat"]:

        scores of a row       prediction
        [ 0.2,  0.9, -1.0]    "bee", although "ant" says +1 too
        [-3.0, -2.0, -0.5]    "cat", although none says +1
        [ 0.4, -1.0,  0.4]    "ant", the earlier of the tied
    """

    def __init__(self, make_classifier: Callable[[], Classifier]) -> None:
        self.make_classifier = make_classifier

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        """Set `classes_` and `classifiers_`, and return `self`."""
        ### BEGIN SOLUTION
        self.classes_ = np.unique(y)
        self.classifiers_ = []
        for label in self.classes_:
            signs = np.where(y == label, 1, -1)
            self.classifiers_.append(self.make_classifier().fit(X, signs))
        return self
        ### END SOLUTION

    def decision_function(self, X: np.ndarray) -> np.ndarray:
        """Return the scores, shape (m, k). Column i comes from `classifiers_[i]`."""
        ### BEGIN SOLUTION
        return np.column_stack([each.decision_function(X) for each in self.classifiers_])
        ### END SOLUTION

    def predict(self, X: np.ndarray) -> np.ndarray:
        """Return the winning label of each row, shape (m,)."""
        ### BEGIN SOLUTION
        # Among equal scores argmax takes the first, which is the tie rule.
        return self.classes_[np.argmax(self.decision_function(X), axis=1)]
        ### END SOLUTION


class OneVsOne:
    """One classifier per pair of classes, k * (k - 1) / 2 in all, and a vote.

    `classifiers_` is a dict. Its keys are the pairs (i, j) of positions in
    `classes_` with i < j. `classifiers_[i, j]` is trained on just the rows of those
    two classes, in their original order, with class j as +1 and class i as -1.

    A pair votes for j where its score is >= 0, else for i. The most votes win.
    Among classes tied on votes the highest summed confidence wins: every pair adds
    its score to j's confidence and takes it from i's. If that ties too, the earlier
    class wins. Confidence, however large, never outweighs a vote.

    For example, with `classes_` = ["ant", "bee", "cat"]:

        (0, 1)  (0, 2)  (1, 2)    votes      confidence    prediction
          -1      -1       9      2, 0, 1    2, -10, 8     "ant"
           1      -2       4      1, 1, 1    1,  -3, 2     "cat"
    """

    def __init__(self, make_classifier: Callable[[], Classifier]) -> None:
        self.make_classifier = make_classifier

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        """Set `classes_` and `classifiers_`, and return `self`."""
        ### BEGIN SOLUTION
        self.classes_, positions = np.unique(y, return_inverse=True)
        self.classifiers_ = {}
        for i in range(len(self.classes_)):
            for j in range(i + 1, len(self.classes_)):
                rows = (positions == i) | (positions == j)
                signs = np.where(positions[rows] == j, 1, -1)
                self.classifiers_[i, j] = self.make_classifier().fit(X[rows], signs)
        return self
        ### END SOLUTION

    def predict(self, X: np.ndarray) -> np.ndarray:
        """Return the winning label of each row, shape (m,)."""
        ### BEGIN SOLUTION
        votes = np.zeros((len(X), len(self.classes_)))
        confidence = np.zeros_like(votes)
        for (i, j), classifier in self.classifiers_.items():
            scores = classifier.decision_function(X)
            votes[:, j] += scores >= 0
            votes[:, i] += scores < 0
            confidence[:, j] += scores
            confidence[:, i] -= scores
        has_most_votes = votes == votes.max(axis=1, keepdims=True)
        # Among equal confidences argmax takes the first, which is the last tie rule.
        winners = np.argmax(np.where(has_most_votes, confidence, -np.inf), axis=1)
        return self.classes_[winners]
        ### END SOLUTION
