"""Mistakes in partial_fit, where fit is right."""

import numpy as np

from exercises.checking.adaline import (
    all_orders,
    epoch_maps,
)
from exercises.symptoms.adaline.common import SGD, lacks_attribute
from exercises.symptoms.relations import (
    about,
    every,
)
from grader.course.symptoms import Attempt, Attempts, Law, kind


@kind(SGD)
def _partial(law: Law, failures: Attempts, passes: Attempts) -> bool:
    return every(failures, lambda each: "partial" in each.check and law(each))


def _start(failure: Attempt) -> np.ndarray:
    is_new = failure.case.before == "nothing"
    return np.append(1, failure.case.known.start if is_new else failure.seen.before.w)


def _first_pass_is(failure: Attempt, moves: np.ndarray) -> bool:
    return any(about(failure.seen.passes[0].w, (move @ _start(failure))[1:]) for move in moves)


@_partial("partial_fit changes cost_. Only fit records costs.")
def partial_fit_records_cost(failure: Attempt) -> bool:
    by_hand = failure.case.before == "w_ is set"
    return failure.what == "cost_ after partial_fit" or (
        by_hand and lacks_attribute(failure, "cost_")
    )


@_partial(
    "partial_fit resets although w_ exists. A flag of your own, cost_ or the values in w_ cannot "
    "tell: ask whether the attribute w_ itself is there."
)
def partial_fit_misses_weights(failure: Attempt) -> bool:
    afresh = failure.case.known.move @ np.append(1, failure.case.known.start)
    return failure.case.before != "nothing" and about(failure.seen.passes[0].w, afresh[1:])


@_partial("partial_fit calls fit, which starts afresh and runs n_iter epochs. Make one pass only.")
def partial_fit_calls_fit(failure: Attempt) -> bool:
    first, second = failure.seen.passes
    return (
        about(first.w, second.w)
        and len(failure.seen.cost) == failure.case.n_iter
        and (failure.case.before == "fit" or not len(failure.seen.before.cost))
    )


@_partial("partial_fit starts afresh on each call. It resets only if there is no w_ yet.")
def partial_fit_restarts(failure: Attempt) -> bool:
    first, second = failure.seen.passes
    return about(first.w, second.w) and not about(first.w, _start(failure)[1:])


@_partial("partial_fit shuffles. It keeps the order given, whatever self.shuffle says.")
def partial_fit_shuffles(failure: Attempt) -> bool:
    case, m = failure.case, len(failure.case.y)
    if failure.raised:
        return lacks_attribute(failure, "rgen")
    orders = all_orders(m, 1)
    moves = epoch_maps(case, orders, np.arange(m), case.y[orders]).moves
    gaps = abs((moves @ _start(failure))[:, 1:] - failure.seen.passes[0].w).max(axis=1)
    return m > 1 and failure.what.startswith("w_") and gaps.min() < 1e-9


@_partial("partial_fit makes n_iter passes. It should make one.")
def partial_fit_repeats(failure: Attempt) -> bool:
    repeated = np.linalg.matrix_power(failure.case.known.move, failure.case.n_iter)
    return _first_pass_is(failure, repeated[None])


@_partial("partial_fit makes one summed update. It should make one update per point, as fit does.")
def partial_fit_in_one_update(failure: Attempt) -> bool:
    case, rows = failure.case, np.arange(len(failure.case.y))
    return _first_pass_is(failure, epoch_maps(case, rows[None], 0 * rows, case.y[None]).moves)


@_partial(
    "partial_fit goes wrong for a single row. X is then still a matrix, of shape (1, n), and y has "
    "shape (1,), so it needs no special case."
)
def partial_fit_of_one_row(failure: Attempt) -> bool:
    return len(failure.case.y) == 1


@_partial("fit is right, but partial_fit does not make the same updates, one for each row of X.")
def partial_fit_updates_wrong(failure: Attempt) -> bool:
    return failure.what == "w_ after the first call"
