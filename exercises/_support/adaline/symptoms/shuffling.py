"""The trainers' shuffling."""

from itertools import permutations, product
from typing import Any

import numpy as np

from grader.course.checks import (
    Attempt,
    Attempts,
    Predicate,
    every,
    kind,
    of_checks,
)

from ..cases import batch_size_of
from ..expected import all_orders, epoch_maps
from ..reading import epoch_orders, first_orders, rearrangements
from .common import SHUFFLERS


@kind(*SHUFFLERS, local=True)
def _shuffling(predicate: Predicate, failures: Attempts, passes: Attempts) -> bool:
    """Applies if only shuffled fits fail. The predicate gets those failures, and all attempts."""
    shuffled = of_checks(failures, "shuffle", "random", "are_fair")
    is_all = len(shuffled) + len(of_checks(failures, "afresh")) == len(failures)
    return bool(shuffled) and is_all and predicate(shuffled, failures + passes)


def _kept_order(attempts: Attempts, m: int) -> int | None:
    """The one order that, taken in every epoch, leads to the final w_, if there is one."""
    fit = _long_fit(attempts, m)
    moves = np.linalg.matrix_power(fit.case.known.maps.moves, fit.seen.n_iter)
    gaps = abs((moves @ np.append(1, fit.case.known.start))[:, 1:] - fit.seen.w).max(axis=1)
    return int(gaps.argmin()) if gaps.min() < 1e-9 else None


def _first_epochs(attempts: Attempts) -> Attempt:
    return of_checks(attempts, "first_order", "first_runs")[0]


def _long_fit(attempts: Attempts, m: int = 3, batch_size: int = 1) -> Attempt:
    fits = of_checks(attempts, "are_fair")
    return next(f for f in fits if (len(f.case.y), batch_size_of(f.case)) == (m, batch_size))


def _orders(attempts: Attempts, m: int = 3, batch_size: int = 1) -> np.ndarray:
    fit = _long_fit(attempts, m, batch_size)
    return epoch_orders(fit.case, fit.seen)


def _first_epochs_among(attempts: Attempts, rows: Any, labels: Any = None) -> bool:
    """Whether the first epochs fit no valid order, but each fits one of these lists of rows."""
    fit = _first_epochs(attempts)
    case, rows = fit.case, np.array(rows)
    updates = np.arange(rows.shape[1]) // batch_size_of(case)
    moves = epoch_maps(case, rows, updates, case.y[rows] if labels is None else labels).moves
    return fit.what == "final w_" and all(
        abs((moves @ start)[:, 1:] - weights).max(axis=1).min() < 1e-9
        for start, weights in zip(case.known.starts, fit.seen.weights, strict=True)
    )


@_shuffling(
    "X and y are not shuffled together, so points get each other's labels. Use one order for both."
)
def shuffled_apart(failures: Attempts, attempts: Attempts) -> bool:
    case = _first_epochs(attempts).case
    rows, labels = zip(*product(case.known.orders, set(permutations(case.y))), strict=True)
    return _first_epochs_among(attempts, rows, np.array(labels))


@_shuffling(
    "Within an epoch some points are used twice and others not at all, as in drawing with "
    "replacement, or swapping rows of an array through views. An order holds each point once."
)
def points_repeat(failures: Attempts, attempts: Attempts) -> bool:
    return _first_epochs_among(attempts, list(product(range(5), repeat=5)))


@_shuffling(
    "Equal models give different fits. Look for np.random, `random` or an unseeded generator, and "
    "draw the order from self.rgen."
)
def global_generator(failures: Attempts, attempts: Attempts) -> bool:
    return any(each.what == "w_ of an equal model" for each in failures)


@_shuffling(
    "The updates follow the order given although shuffle is True. The shuffled order may be unused "
    "(permutation returns a new array), or points may only move within their own run."
)
def never_shuffles(failures: Attempts, attempts: Attempts) -> bool:
    return _kept_order(attempts, 3) == _kept_order(attempts, 4) == 0


@_shuffling(
    "The first epoch keeps the order given, and only later ones are shuffled. Shuffle at the start "
    "of each epoch."
)
def first_epoch_not_shuffled(failures: Attempts, attempts: Attempts) -> bool:
    first = _first_epochs(attempts)
    return not first_orders(first.case, first.seen).any() and len(set(_orders(attempts))) == 6


@_shuffling(
    "Every epoch has the same order. Check that the shuffle is inside the loop over the epochs, "
    "and that its generator is not seeded anew each time."
)
def shuffled_once(failures: Attempts, attempts: Attempts) -> bool:
    return None not in (_kept_order(attempts, 3), _kept_order(attempts, 4))


@_shuffling(
    "The same rearrangement is applied in every epoch. Check that it is drawn in each, and that "
    "its generator is not seeded anew each time."
)
def same_rearrangement(failures: Attempts, attempts: Attempts) -> bool:
    return all(
        len(set(rearrangements(all_orders(m, 1), _orders(attempts, m)))) == 1 for m in (3, 4)
    )


@_shuffling(
    "The order does not follow self.rgen. Look for a generator of your own, or a fixed seed, and "
    "draw from the self.rgen that reset has made."
)
def own_generator(failures: Attempts, attempts: Attempts) -> bool:
    first = _first_epochs(attempts)
    fixed = len(set(first_orders(first.case, first.seen))) == 1 and len(set(_orders(attempts))) == 6
    return fixed or every(of_checks(failures, "from_rgen"), lambda each: each.what == "rgen")


@_shuffling(
    "The same points always share a run. Check that the points are shuffled first, and cut into "
    "runs afterwards."
)
def only_runs_shuffled(failures: Attempts, attempts: Attempts) -> bool:
    return set(_orders(attempts, 4, 2)) <= {0, 5}  # [0, 1, 2, 3] and [2, 3, 0, 1]


@_shuffling(
    "Each epoch uses every point once, but some orders are likelier than others, or depend on the "
    "last one. In a shuffle by swaps, each place swaps with itself or a place not yet settled."
)
def biased_shuffle(failures: Attempts, attempts: Attempts) -> bool:
    return len(set(_orders(attempts))) > 1 and every(failures, lambda each: each.what == "count")


@_shuffling(
    "With shuffle the updates are right, but the cost is not, though it is right without. Both "
    "should share the code that finds the cost."
)
def shuffled_cost_wrong(failures: Attempts, attempts: Attempts) -> bool:
    is_right_without = of_checks(attempts, "_costs")
    return bool(is_right_without) and every(failures, lambda each: "cost" in each.what)


@_shuffling(
    "All is right without shuffle, but with it the updates fit no order of the points. Only the "
    "order should differ between the two: let them share the rest of the code."
)
def shuffled_updates_wrong(failures: Attempts, attempts: Attempts) -> bool:
    is_right_without = of_checks(attempts, "_updates")
    return bool(is_right_without) and any(each.what == "final w_" for each in failures)


@_shuffling("fit draws nothing from self.rgen: it does not shuffle, or uses another generator.")
def rgen_unused(failures: Attempts, attempts: Attempts) -> bool:
    return every(failures, lambda each: each.what == "rgen")
