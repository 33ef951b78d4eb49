"""Mistakes in investigations.py that no single output shows."""

import numpy as np

from grader.course.checks import Attempt, Attempts, pattern, raised, symptom

from .cases import DRAWS, PASSES
from .problems import TIERS, curve, problem_of

_DIVERGED = 1e4  # a loss ratio far above that of any sensible start


def _swaps(failure: Attempt, right: str, given: str) -> bool:
    return failure.case.known.name == right and failure.seen.name == repr(given)


@symptom(
    "The result is none of the four names. Return one as a string, spelt as in the docstring.",
    "name_the_sampler",
)
def not_a_name(failure: Attempt) -> bool:
    return failure.seen.name not in ("None", *map(repr, PASSES + DRAWS))


@pattern(
    "It goes wrong only where the first epoch could be another sampler's. Any random sampler can "
    "look tidy once, by luck: use the whole record.",
    "name_the_sampler",
)
def trusts_one_epoch(failures: Attempts, passes: Attempts) -> bool:
    def goes_by_the_first_epoch(each: Attempt) -> bool:
        if each.case.known.name == "shuffled_epoch":
            return each.check == "one_epoch_is_not_enough" and each.seen.name == "'fixed_order'"
        first = each.case.epochs[0]
        return each.seen.name in ("'shuffled_epoch'", "'without_replacement'") and all(
            len(set(batch)) == len(batch) for batch in first
        )

    shows = {each.case.known.name for each in failures if each.check == "one_epoch_is_not_enough"}
    return len(shows) > 1 and all(map(goes_by_the_first_epoch, failures))


@symptom(
    "without_replacement is taken for with_replacement. A point can come up twice in an epoch "
    "under both. Where can it come up twice under only one of them?",
    "name_the_sampler",
)
def any_repeat_is_replacement(failure: Attempt) -> bool:
    return _swaps(failure, "without_replacement", "with_replacement")


@symptom(
    "shuffled_epoch is taken for fixed_order. Both use every point once in an epoch, so look at "
    "the order before you sort anything.",
    "name_the_sampler",
)
def order_is_lost(failure: Attempt) -> bool:
    return _swaps(failure, "shuffled_epoch", "fixed_order")


@symptom(
    "shuffled_epoch is taken for without_replacement. Neither repeats a point in a batch. What "
    "does one of them promise about a whole epoch?",
    "name_the_sampler",
)
def epochs_are_not_looked_at(failure: Attempt) -> bool:
    return _swaps(failure, "shuffled_epoch", "without_replacement")


@symptom(
    "The result stops at m. A batch that is drawn with replacement can be larger than the data, "
    "and one of m points is not exact.",
    "batch_size_for",
)
def stops_at_m(failure: Attempt) -> bool:
    return failure.actual == len(failure.case.gradients) < failure.expected


@symptom("A batch size is a whole number, and at least 1. Round up.", "batch_size_for")
def not_a_batch_size(failure: Attempt) -> bool:
    return failure.what == "whole number"


@pattern(
    "Every rate is a little too high. If you simulate, check how you tell divergence: just above "
    "the limit the weights grow slowly, and a short run does not reach a large threshold.",
    "largest_stable_rate",
)
def always_a_little_high(failures: Attempts, passes: Attempts) -> bool:
    return all(1.01 < each.seen.rate / each.case.known.rate < 1.25 for each in (*failures, *passes))


def _relative_distances(attempts: Attempts) -> np.ndarray:
    """Each distance over the true one. A row has the first four settings of `cases.variations`."""
    return np.array([(each.seen.distances / each.case.known.distances)[:4] for each in attempts])


@pattern(
    "The results are about 0.7 of the true distance. Check whether you measure "
    "one entry of theta: the distance is Euclidean, over both.",
    "predict_wandering",
)
def distance_of_one_entry(failures: Attempts, passes: Attempts) -> bool:
    return np.allclose(_relative_distances([*failures, *passes]), 0.5**0.5, rtol=0.1)


@pattern(
    "The results are a little too low throughout. Check whether you average the distances "
    "themselves: average their squares, and then take the root.",
    "predict_wandering",
)
def always_a_little_low(failures: Attempts, passes: Attempts) -> bool:
    return is_a_little_low([*failures, *passes])


def is_a_little_low(attempts: Attempts) -> bool:
    """As the mean distance is, at about 0.88 of the root-mean-square one."""
    shares = _relative_distances(attempts)
    return bool(((shares > 0.75) & (shares < 0.97)).all() and shares.mean() < 0.92)


@pattern(
    "The result is right with much noise at a large rate, but too high at a small rate. If you "
    "simulate, check that the way from the start to the true theta is left out of the average.",
    "predict_wandering",
)
def start_is_counted(failures: Attempts, passes: Attempts) -> bool:
    shares = _relative_distances([*failures, *passes])
    _, small_rate, _, much_noise = shares.T
    return bool((shares > 0.85).all() and (small_rate > 1.15).all() and (much_noise < 1.15).all())


@pattern(
    "The result is proportional to the rate, as the length of one update is. The true distance "
    "is not. Check whether you count what is left of earlier updates.",
    "predict_wandering",
)
def proportional_to_the_rate(failures: Attempts, passes: Attempts) -> bool:
    def is_proportional(each: Attempt) -> bool:
        large, small = (each.seen.distances[at] / each.case.settings[at][0] for at in (0, 1))
        return bool(large > 0 and abs(small / large - 1) < 0.05)

    return all(map(is_proportional, (*failures, *passes)))


@symptom(
    "More rows are asked for than the budget has left. Each call costs len(rows), so work out "
    "beforehand how many batches you can pay for.",
    "train",
)
def overspends(failure: Attempt) -> bool:
    return raised(failure, "ValueError", "over budget")


@symptom(
    "`rows` is a flat, non-empty list or array of integers from 0 to m - 1. A single row i is [i].",
    "train",
)
def bad_rows(failure: Attempt) -> bool:
    return raised(failure, "ValueError", "rows must be")


@symptom("The result is a whole path. Return one theta, of shape (n,).", "train")
def returns_the_path(failure: Attempt) -> bool:
    return np.ndim(failure.seen.theta) == 2 and failure.seen.theta.shape[1] == failure.case.n


def _ratios(attempt: Attempt) -> list[float]:
    assert attempt.what == "loss"
    return [ratio for _, ratio in curve(attempt.case, attempt.seen.log, attempt.seen.theta)]


@symptom(
    "The run diverges. Either the steps go uphill, or the rate is too large for the steepest "
    "direction, which on badly scaled features is far steeper than the others.",
    "train",
)
def diverges(failure: Attempt) -> bool:
    return _ratios(failure)[-1] > _DIVERGED


@symptom("Most of the budget is left over, and nothing is gained by saving it.", "train")
def budget_left_over(failure: Attempt) -> bool:
    return failure.what == "loss" and failure.seen.log.spent < failure.case.budget / 2


@symptom(
    "The rows are taken in the order in which they are stored. Where that is by label, the run "
    "learns one end of the data and then the other.",
    "train",
)
def rows_in_order(failure: Attempt) -> bool:
    is_sorted = failure.case.known.kind == "sorted by label"
    return (
        is_sorted and failure.what == "loss" and np.mean(np.diff(failure.seen.log.rows) > 0) > 0.9
    )


@symptom(
    "The run arrives, and then wanders: the thetas that it visits lie around a better one than "
    "that which is returned. What ends the wandering, or cancels it?",
    "train",
)
def still_wandering(failure: Attempt) -> bool:
    late = [theta for _, theta in failure.seen.log.visits[len(failure.seen.log.visits) // 2 :]]
    centre = problem_of(failure.case).loss_ratio(np.mean(late, axis=0))
    ratios = _ratios(failure)
    return centre - 1 < (float(np.median(ratios[-len(late) :])) - 1) / 3 and centre < TIERS[1]


@symptom(
    "The loss is still falling when the budget ends. Things to check: is the rate too small, or "
    "does it decay too soon? Do large batches leave too few updates? Does each coordinate get a "
    "step that suits its feature's size?",
    "train",
)
def not_there_yet(failure: Attempt) -> bool:
    *visited, _ = _ratios(failure)
    quarters = [np.median(each) for each in np.array_split(visited, 4)]
    return visited[-1] > TIERS[2] and bool((np.diff(quarters) < 0).all())
