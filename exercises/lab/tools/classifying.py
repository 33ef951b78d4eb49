"""Puts one of your Adalines inside one of your schemes for many classes."""

from typing import Any

import numpy as np

from grader.course.checks import as_arrays


def fit_multiclass(
    scheme: Any, trainer: Any, X: np.ndarray, y: np.ndarray, **settings: float
) -> Any:
    """The fitted scheme, or None if one of its classifiers diverged."""
    converged = []

    class Binary(trainer):
        decision_function = as_arrays(trainer.decision_function)
        predict = as_arrays(trainer.predict)

        def fit(self, X: Any, y: Any) -> Any:
            super().fit(np.asarray(X), np.asarray(y))
            # A cost that only hovers may end a little above where it began.
            converged.append(self.cost_[-1] <= 2 * self.cost_[0] < np.inf)
            return self

    model = scheme(lambda: Binary(**settings)).fit(X, y)
    return model if all(converged) else None
