"""Reads a fit's results: how far the weights moved, and which orders its epochs took."""

from typing import Any

import numpy as np

from grader.course.checks import TOLERANCE, Case, Mismatch, Seen, assert_close, assert_shape


def find_order(weights: Any, candidates: np.ndarray) -> int:
    """The index of the order that leads to these weights. `candidates` has a row for each."""
    assert_shape(weights, candidates.shape[1:], "final w_")
    gaps = abs(candidates - _numbers(weights, "final w_")).max(axis=1)
    if not gaps.min() <= TOLERANCE:
        problem = "No order of the points, each used once per epoch, leads to this w_."
        raise Mismatch(
            problem, what="final w_", expected="the result of some order", actual=weights
        )
    return int(gaps.argmin())


def first_orders(case: Case, seen: Seen) -> np.ndarray:
    """Which of `known.orders` each of some one-epoch fits took."""
    return np.array(list(map(find_order, seen.weights, case.known.outcomes)))


def epoch_orders(case: Case, seen: Seen) -> np.ndarray:
    """Which of `known.orders` each epoch of one fit took. On this data each has its own cost."""
    n_iter = case.n_iter if seen.n_iter == case.n_iter else case.n_iter_by_hand
    assert_shape(seen.cost, (n_iter,), "list cost_")
    forms, moves = _cost_forms(case) * cost_factor(case, seen), case.known.maps.moves
    state, taken = np.append(1, case.known.start), []
    for epoch, cost in enumerate(seen.cost.tolist()):
        gaps = abs(forms.dot(state).dot(state) - cost)
        order = gaps.argmin()
        if not gaps[order] <= TOLERANCE:
            problem = f"No order of the points, each used once, gives cost_[{epoch}]."
            raise Mismatch(
                problem, what="list cost_", expected="the cost of some order", actual=cost
            )
        taken.append(order)
        state = moves[order].dot(state)
    assert_close(seen.w, state[1:], "final w_", equal_nan=False)
    return np.array(taken)


def cost_factor(case: Case, seen: Seen) -> float:
    """By which common wrong factor the first cost is off, or 1 if it is that of some order."""
    first, m = first_cost(seen), len(case.y)
    state = np.append(1, case.known.start)
    costs = _cost_forms(case).dot(state).dot(state)
    for factor in (1, 2, 0.5, m, 2 * m):
        if abs(factor * costs - first).min() <= TOLERANCE:
            return factor
    problem = "No order of the points, each used once, gives cost_[0]."
    raise Mismatch(problem, what="list cost_", expected="the cost of some order", actual=first)


def first_cost(seen: Seen) -> np.ndarray:
    if isinstance(seen.cost, str) or not seen.cost.size:
        raise Mismatch("cost_ holds no number.", what="list cost_", actual=seen.cost)
    return _numbers(seen.cost, "list cost_").ravel()[:1].reshape(())


def change_of_w(case: Case, seen: Seen) -> tuple[np.ndarray, np.ndarray]:
    """How far the fit moved w_, and how far it should have."""
    start = case.known.start
    assert_shape(seen.w, start.shape, "final w_", case.known.w)
    return _numbers(seen.w, "final w_") - start, case.known.w - start


def _cost_forms(case: Case) -> np.ndarray:
    """For each order, the matrix Q for which an epoch's cost is s @ Q @ s, where s = (1, *w_)."""
    errors = case.known.maps.errors
    return errors.swapaxes(1, 2) @ errors / (2 * len(case.y))


def rearrangements(orders: np.ndarray, taken: np.ndarray) -> np.ndarray:
    """For each epoch but the last, the index of the permutation from its order to the next one."""
    places = np.argsort(orders[taken[:-1]], axis=1)
    steps = np.take_along_axis(places, orders[taken[1:]], axis=1)
    digits = orders.shape[1] ** np.arange(orders.shape[1])[::-1]
    return np.searchsorted(orders @ digits, steps @ digits)


def _numbers(values: np.ndarray, what: str) -> np.ndarray:
    assert values.dtype.kind != "U", f"The {what} holds text, and should hold numbers."
    return values
