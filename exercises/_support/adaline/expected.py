"""What Adaline's results must be, found without training: all errors solve one linear system.

A *visit* is one point's turn in one epoch. It moves the weights by its error times its *step*, so
it lowers the error of each visit in a later update by that error times (step . point). Written
for all visits at once, these equations are triangular.
"""

from itertools import permutations

import numpy as np

from grader.course.checks import Case


def with_ones(X: np.ndarray) -> np.ndarray:
    return np.column_stack([np.ones(len(X)), X])


def coupled_errors(
    points: np.ndarray, steps: np.ndarray, updates: np.ndarray, first_errors: np.ndarray
) -> np.ndarray:
    """Each visit's error, just before its update.

    `updates` tells which update each visit belongs to. `first_errors` are the errors at the
    starting weights, as a vector or as several columns.
    """
    coupling = points @ steps.swapaxes(-1, -2) * (updates[:, None] > updates)
    return np.linalg.solve(np.eye(len(updates)) + coupling, first_errors)


def all_orders(m: int, batch_size: int) -> np.ndarray:
    """One order for each way of filling the batches. The first is the order given."""
    orders = np.array(list(permutations(range(m))))
    inside_a_batch = np.arange(1, m) % batch_size > 0
    return orders[(np.diff(orders)[:, inside_a_batch] > 0).all(axis=1)]


def epoch_maps(case: Case, rows: np.ndarray, updates: np.ndarray, labels: np.ndarray) -> Case:
    """For each order in `rows`, two matrices that act on the state (1, *w_) before an epoch.

    `errors` gives that epoch's errors, and `moves` the state after it.
    """
    points = with_ones(case.X)[rows]
    steps = case.eta * points
    errors = coupled_errors(points, steps, updates, np.dstack([labels, -points]))
    moves = np.tile(np.eye(errors.shape[2]), (len(rows), 1, 1))
    moves[:, 1:] += steps.swapaxes(1, 2) @ errors
    return Case(errors=errors, moves=moves)
