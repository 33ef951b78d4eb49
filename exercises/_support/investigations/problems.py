"""The data sets that `train` meets, and the count of its budget. Answers cannot reach them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from grader.course.checks import Case, Seen

KINDS = ("plain", "noisy", "sorted by label", "badly scaled")
BUDGET = 2000
TIERS = (10, 1.3, 1.15)  # the most held-out loss for each, as a multiple of the best fit's
_HELD_OUT = 4000
_POINTS_ON_A_CURVE = 40


@dataclass(frozen=True)
class Problem:
    X: np.ndarray
    y: np.ndarray
    X_held_out: np.ndarray
    y_held_out: np.ndarray

    def loss_ratio(self, theta: Any) -> float:
        """The held-out loss as a multiple of the best fit's, or infinity for what is no theta."""
        if np.shape(theta) != self.X.shape[1:] or theta.dtype.kind not in "iuf":
            return np.inf
        with np.errstate(all="ignore"):
            ratio = (self._error(theta) / self._best_error) ** 2
        return float(ratio) if np.isfinite(ratio) else np.inf

    @cached_property
    def quadratics(self) -> np.ndarray:
        """For each point, the matrix that maps [*theta, 1] to the gradient of its loss."""
        return np.einsum("pi,pj->pij", self.X, np.column_stack([self.X, -self.y]))

    def _error(self, theta: np.ndarray) -> np.floating:
        return np.linalg.norm(self.X_held_out @ theta - self.y_held_out)

    @cached_property
    def _best_error(self) -> np.floating:
        return self._error(np.linalg.lstsq(self.X, self.y, rcond=None)[0])


@lru_cache(maxsize=16)
def make_problem(kind: str, m: int, n: int, seed: int) -> Problem:
    rng = np.random.RandomState(divmod(seed, 2**32))  # its draws are the same in every NumPy
    X = rng.standard_normal((m + _HELD_OUT, n))
    true = rng.uniform(3, 5, n) * rng.choice([-1, 1], n)
    y = X @ true + rng.normal(0, 2.5 if kind == "noisy" else 0.5, len(X))
    if kind == "badly scaled":
        X *= rng.permutation(np.geomspace(0.2, 5, n))
    order = np.argsort(y[:m]) if kind == "sorted by label" else np.arange(m)
    return Problem(X[order], y[order], X[m:], y[m:])


def problem_of(case: Case) -> Problem:
    return make_problem(case.known.kind, case.m, case.n, case.known.seed)


def keep_budget(case: Case, log: Seen) -> Callable[[Any, Any], np.ndarray]:
    """The function that answers `gradient`'s calls, and refuses those over the budget.

    `log` gets the total `spent`, and at regular intervals the theta and first row of a call.
    """
    quadratics = problem_of(case).quadratics
    log.spent, log.visits, log.rows = 0, [], []

    def answer(theta: Any, rows: Any) -> np.ndarray:
        _require_valid(theta, rows, case.m, case.n)
        if len(rows) > (left := case.budget - log.spent):
            raise ValueError(f"over budget: {len(rows)} rows are asked for, and {left} are left")
        if log.spent * _POINTS_ON_A_CURVE >= len(log.visits) * case.budget:
            log.visits.append((log.spent, theta))
            log.rows.append(int(rows[0]))
        log.spent += len(rows)
        total = np.add.reduce(quadratics.take(rows, axis=0))
        return (total[:, :-1] @ theta + total[:, -1]) / len(rows)

    return answer


def curve(case: Case, log: Seen, theta: Any) -> list[tuple[float, float]]:
    """The loss ratio against the budget spent, ending with the theta that was returned."""
    visits = [*log.visits, (log.spent, theta)]
    return [(spent, problem_of(case).loss_ratio(each)) for spent, each in visits]


def tier_of(ratio: float) -> int:
    return sum(ratio <= most for most in TIERS)


def _require_valid(theta: Any, rows: Any, m: int, n: int) -> None:
    if not (isinstance(theta, np.ndarray) and theta.shape == (n,) and theta.dtype.kind in "iuf"):
        raise ValueError(f"theta must be {n} numbers, of shape ({n},)")
    if not (isinstance(rows, np.ndarray) and rows.ndim == 1 and rows.size):
        raise ValueError("rows must be a flat list of one or more rows, such as [3] or [0, 5]")
    listed = rows.tolist()
    if rows.dtype.kind not in "iu" or min(listed) < 0 or max(listed) >= m:
        raise ValueError(f"rows must be integers from 0 to {m - 1}")
