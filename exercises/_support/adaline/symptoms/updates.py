"""Whole families of wrong updates and costs, told by which fits fail."""

import numpy as np

from grader.course.checks import (
    Attempt,
    Attempts,
    about,
    every,
    has_integers,
    of_checks,
    pattern,
)

from ..cases import batch_size_of
from ..expected import all_orders, epoch_maps
from .common import SHUFFLERS, TRAINERS, in_check

_fits = in_check("_updates")


def _is_stable(fit: Attempt) -> bool:
    return not hasattr(fit.case.known, "explodes")


@pattern(
    "The model learns only with shuffle. Check whether the training is indented under `if "
    "self.shuffle`.",
    *SHUFFLERS,
)
def trains_only_if_shuffled(failures: Attempts, passes: Attempts) -> bool:
    fits, shuffled = of_checks(failures, "_updates"), of_checks(failures + passes, "_once")
    idle = every(fits, lambda fit: about(fit.seen.w, fit.case.known.start))
    return idle and len({each.seen.w.tobytes() for each in shuffled if not each.failed}) > 1


@_fits(
    "The points are shuffled although shuffle is False. Then they keep the order given.", *SHUFFLERS
)
def always_shuffles(failures: Attempts, passes: Attempts) -> bool | Attempt:
    def has_drawn(fit: Attempt) -> bool:
        return fit.seen.next_draw != fit.case.known.next_draw

    def took_another_order(fit: Attempt) -> bool:
        case, m, size = fit.case, len(fit.case.y), batch_size_of(fit.case)
        orders, states = all_orders(m, size), np.append(1, case.known.start)[None]
        moves = epoch_maps(case, orders, np.arange(m) // size, case.y[orders]).moves
        for _ in range(case.n_iter):
            states = np.concatenate(states @ moves.swapaxes(1, 2))
        return abs(states[:, 1:] - fit.seen.w).max(axis=1).min() < 1e-9

    # To shuffle a single point draws nothing, whereas new starting weights would.
    if all(has_drawn(fit) == (len(fit.case.y) > 1) for fit in failures + passes):
        return next(fit for fit in failures if has_drawn(fit))
    small = [fit for fit in failures if fit.case.n_iter * len(fit.case.y) ** 2 <= 50]
    return every(small, took_another_order) and small[0]


@pattern(
    "cost_ sometimes has fewer than n_iter entries. Look for an early stop: there is none here, "
    "whether the cost is small, level or rising.",
    *TRAINERS,
    local=True,
)
def stops_early(failures: Attempts, passes: Attempts) -> bool:
    fits = [each for each in failures if "overflow" not in each.check]
    whole = any(len(fit.seen.cost) == fit.case.n_iter > 1 for fit in of_checks(passes, "per_epoch"))
    return whole and every(fits, lambda fit: 0 < len(fit.seen.cost) < fit.case.n_iter)


@in_check("per_epoch")(
    "cost_ does not get exactly one number per epoch. Check in which loop it is appended, and "
    "that what is appended is a single number."
)
def cost_entries(failures: Attempts, passes: Attempts) -> bool:
    # A wrong number of epochs would show in w_ too, and would make a surplus of at most one.
    return every(failures, lambda fit: about(fit.seen.w, fit.case.known.w)) or any(
        fit.seen.cost.ndim != 1 or fit.seen.cost.size > fit.case.n_iter + 1 for fit in failures
    )


@pattern(
    "It is wrong only when the fit diverges. Let it: do not clip the errors, the weights or the "
    "cost, and do not stop, skip updates or raise an error.",
    *TRAINERS,
)
def divergence_prevented(failures: Attempts, passes: Attempts) -> bool:
    return not any(map(_is_stable, failures))


@pattern(
    "It is wrong only for random_state 0. Look for a test like `if self.random_state`: 0 is a seed "
    "like any other.",
    *TRAINERS,
)
def seed_zero(failures: Attempts, passes: Attempts) -> bool:
    is_zero = every(failures, lambda each: getattr(each.case, "random_state", 0) == 0)
    return is_zero and bool(of_checks(failures, "afresh", "_updates"))


@_fits(
    "It is right for floats and wrong for integers. Look for a store into X or y, or their "
    "zeros_like or copy: an array of integers cuts off fractions."
)
def integer_data(failures: Attempts, passes: Attempts) -> bool:
    return len(failures) > 1 and any(
        all(fit.seen and has_integers(fit, name) for fit in failures)
        and passes
        and not any(has_integers(fit, name) for fit in passes)
        for name in "Xy"
    )


@_fits(
    "w_ is right after one epoch, and wrong after several. Check how many there are, that eta "
    "stays the same, and that nothing is carried over, such as a sum of updates."
)
def later_epochs_wrong(failures: Attempts, passes: Attempts) -> bool:
    shapes = {fit.case.X.shape for fit in failures}
    return len(shapes) > 2 and every(failures, lambda fit: fit.seen and fit.case.n_iter > 1)
