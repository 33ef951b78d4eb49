"""Reads what a loop did from its path and its calls, even where the path has the wrong form."""

import numpy as np

from grader.course.checks import TOLERANCE, Case, Mismatch, Seen, about

from .cases import gradient_matrix


def path_is_right(case: Case, seen: Seen) -> bool:
    """A right path needs no evidence from the calls: `gradient` may be called in any way."""
    rows, known = rows_of(case, seen), case.known
    return rows.shape == known.path.shape and bool(
        (abs(rows - known.path) <= TOLERANCE * known.scale).all()
    )


def rows_of(case: Case, seen: Seen) -> np.ndarray:
    """The thetas in the result, also if it is flattened or transposed."""
    path, n = seen.path, len(case.theta0)
    if isinstance(path, str) or path.dtype.kind == "U" or path.size % n:
        return np.empty((0, n))
    is_transposed = path.ndim == 2 and len(path) == n != path.shape[1]
    return (path.T if is_transposed else path).reshape(-1, n).astype(float)


def update_counts(case: Case, seen: Seen) -> np.ndarray | None:
    """For each row, how many updates led to it; -1 for zeros. None if the rows are no thetas."""
    rows = rows_of(case, seen)
    is_stuck = len(seen.thetas) == 1 < seen.n_gradients
    if not len(rows) or not len(seen.thetas) or is_stuck:
        return None
    same = np.isclose(rows[:, None], seen.thetas, rtol=1e-12, atol=0).all(axis=2)
    # No gradient is taken at the last theta, so one row may be missing from `seen.thetas`.
    is_new = ~same.any(axis=1) & rows.any(axis=1)
    if len(np.unique(rows[is_new], axis=0)) > 1:
        return None
    return np.select([is_new, same.any(axis=1)], [len(seen.thetas), same.argmax(axis=1)], -1)


def first_update(case: Case, seen: Seen) -> tuple[np.ndarray, np.ndarray]:
    """What the first update subtracts, and what it should, wherever it starts."""
    if path_is_right(case, seen):
        move = case.known.path[0] - case.known.path[1]
        return move, move
    thetas = seen.thetas if len(seen.thetas) > 1 else rows_of(case, seen)
    if len(thetas) < 2:
        raise Mismatch("No update shows, in the path or in the calls of `gradient`.", what="update")
    if hasattr(case, "learning_rate"):
        start = seen.thetas[0] if len(seen.thetas) else case.theta0
        expected = (
            case.learning_rate * gradient_matrix(case, case.known.batches[0])[:-1] @ [*start, 1]
        )
    elif seen.steps and np.shape(seen.steps[0].result) == case.theta0.shape:
        expected = seen.steps[0].result
    else:
        raise Mismatch("`step` is not called with a gradient.", what="update")
    move = thetas[0] - thetas[1]
    if len(seen.thetas) < 2 and not about(abs(move), abs(expected)):
        # The update may be right and the path stored wrongly, so no values are shown.
        raise Mismatch("The first two rows do not differ by one update.", what="update")
    return move, expected
