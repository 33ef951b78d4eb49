"""Which points come in which batch, and whether that is fair."""

from itertools import chain, pairwise

import numpy as np

from grader.course.checks import Attempt, Attempts, Predicate, every, kind

from ..epochs import batches_of, has_sizes, read_points
from .common import INDEPENDENT, RANDOM, sampler_symptom

Epoch = list[list[int]]
_FAIRNESS = ("all_orders", "draws_are_uniform", "sets_are_uniform")
_SHUFFLED = "shuffled_epoch"


@kind(*RANDOM, local=True)
def _in_long_runs(predicate: Predicate, failures: Attempts, passes: Attempts) -> Attempt | bool:
    """The predicate holds for each long run of the main fairness check, and one run failed."""
    if not all(each.check.startswith(_FAIRNESS) for each in failures):
        return False
    own = [each for each in failures + passes if each.check == failures[0].check]
    runs = [each for each in own if each.case.epochs >= 80]
    several = [each for each in runs if each.failed and each.case.batch_size > 1]
    return every(runs, predicate) and next(each for each in several + runs if each.failed)


@kind(*RANDOM, local=True)
def _in_every_epoch(predicate: Predicate, failures: Attempts, passes: Attempts) -> Attempt | bool:
    """The predicate holds for every epoch of those long runs.

    With 10 points or more, the epochs must also have several batches of several points.
    """

    def shows(run: Attempt) -> bool:
        epochs = batches_of(run.seen, 40)
        is_informative = run.case.m < 10 or all(len(each) > 1 < len(each[0]) for each in epochs)
        return is_informative and all(
            predicate(each, run.case.m, run.case.batch_size) for each in epochs
        )

    return _in_long_runs.judge(shows, failures, passes)


def _points(epoch: Epoch) -> list[int]:
    return list(chain(*epoch))


def _used(run: Attempt) -> set[int]:
    return set(read_points(run.seen).tolist())


@sampler_symptom(
    "Not all the randomness comes from `rng`. Look for np.random.something, the random module, a "
    "generator of your own, or something that is kept from one call to the next."
)
def other_randomness(failure: Attempt) -> bool:
    return failure.what == "seeds"


@sampler_symptom(
    "It draws from `rng`. This sampler should ignore `rng`, and shuffle nothing.", "fixed_order"
)
def draws(failure: Attempt) -> bool:
    return failure.what == "drew"


@_in_long_runs("The points are numbered 1 to m. Row numbers run from 0 to m - 1.")
def counts_from_1(run: Attempt) -> bool:
    return _used(run) == set(range(1, run.case.m + 1))


@_in_long_runs("The number m is drawn, but the last point is m - 1. The upper end is one too high.")
def draws_m(run: Attempt) -> bool:
    return _used(run) == set(range(run.case.m + 1))


@_in_long_runs(
    "The last point, m - 1, is never used. range, arange and rng.integers leave out their upper "
    "end already."
)
def last_point_never(run: Attempt) -> bool:
    return _used(run) == set(range(run.case.m - 1))


@_in_long_runs("Point 0 is never used. Row numbers start at 0.")
def first_point_never(run: Attempt) -> bool:
    return _used(run) == set(range(1, run.case.m))


@_in_long_runs(
    "The points are never shuffled. rng.permutation returns a new array, and rng.shuffle changes "
    "the one that it gets: the batches must be cut from the shuffled one.",
    _SHUFFLED,
)
def not_shuffled(run: Attempt) -> bool:
    return all(points == list(range(len(points))) for points in map(_points, batches_of(run.seen)))


@_in_long_runs(
    "Every call gives the same epoch. Look for a generator that is seeded or copied inside the "
    "function, or an epoch kept from an earlier call. Draw from `rng` itself, on each call."
)
def same_every_call(run: Attempt) -> bool:
    return all(epoch == last for last, epoch in pairwise(batches_of(run.seen)))


@_in_every_epoch(
    "Each batch holds the same points as in fixed order: only their order inside it changes. "
    "Shuffle all m points first, and cut afterwards.",
    _SHUFFLED,
)
def shuffled_inside_batches(epoch: Epoch, m: int, batch_size: int) -> bool:
    return _points([sorted(batch) for batch in epoch]) == list(range(m))


@_in_every_epoch(
    "The batches of fixed order are shuffled as wholes, so the same points always stay together. "
    "Shuffle all m points first, and cut afterwards.",
    _SHUFFLED,
)
def only_batches_shuffled(epoch: Epoch, m: int, batch_size: int) -> bool:
    return _points(sorted(map(sorted, epoch))) == list(range(m))


@_in_every_epoch(
    "All batches of an epoch are the same. Look for one draw that is repeated, or one list or "
    "array that is refilled and appended many times. Each batch must be a new one."
)
def one_batch_repeated(epoch: Epoch, m: int, batch_size: int) -> bool:
    return all(batch == epoch[0] for batch in epoch)


@_in_every_epoch(
    "Each batch starts one place after the last one's start, so they overlap. It should start a "
    "whole batch_size later.",
    _SHUFFLED,
)
def batches_overlap(epoch: Epoch, m: int, batch_size: int) -> bool:
    return all(last[1:] == batch[: len(last) - 1] for last, batch in pairwise(epoch))


@_in_every_epoch(
    "Each batch is one point, repeated. Every place in a batch needs a draw of its own."
)
def one_draw_repeated(epoch: Epoch, m: int, batch_size: int) -> bool:
    return all(len(set(batch)) == 1 for batch in epoch)


@_in_every_epoch(
    "A batch is a run of neighbouring points from a random start. Each point must be free to land"
    " in a batch with any other."
)
def neighbours(epoch: Epoch, m: int, batch_size: int) -> bool:
    return all(((np.diff(batch) - 1) % m == 0).all() for batch in epoch)


@_in_every_epoch(
    "The batches of an epoch never share a point, as in shuffled_epoch. Here each batch is drawn "
    "afresh from all m points, whatever the others hold.",
    *INDEPENDENT,
)
def one_shuffle_per_epoch(epoch: Epoch, m: int, batch_size: int) -> bool:
    return len(set(_points(epoch)[:m])) == len(_points(epoch)[:m])


@_in_every_epoch(
    "The draws are made below batch_size. They should range over all m points.", *INDEPENDENT
)
def draws_below_batch_size(epoch: Epoch, m: int, batch_size: int) -> bool:
    return max(_points(epoch)) < batch_size


@_in_every_epoch(
    "No point ever repeats inside a batch: this draws without replacement. Here each draw is from"
    " all m points.",
    "with_replacement",
)
def never_repeats(epoch: Epoch, m: int, batch_size: int) -> bool:
    return all(len(set(batch)) == len(batch) for batch in epoch)


@_in_every_epoch(
    "No point ever keeps its place. In a shuffle by swaps, a place must also be able to swap with "
    "itself: check whether the range of the partner is one too short.",
    _SHUFFLED,
)
def never_stays(epoch: Epoch, m: int, batch_size: int) -> bool:
    return len(set(points := _points(epoch))) == m and (np.arange(m) != points).all()


@kind(*RANDOM, local=True)
def _in_some_failure(predicate: Predicate, failures: Attempts, passes: Attempts) -> Attempt | bool:
    """The predicate holds for at least one failure, and all failures are of one check."""
    return len({each.check for each in failures}) == 1 and next(filter(predicate, failures))


def _repeats(failure: Attempt) -> bool:
    return any(len(set(batch)) < len(batch) for batch in chain(*batches_of(failure.seen)))


@_in_some_failure(
    "Points repeat inside a batch. rng.integers draws with replacement, and so does rng.choice "
    "unless it is told not to. A swap that overwrites a point has the same effect.",
    _SHUFFLED,
    "without_replacement",
)
def drawn_with_replacement(failure: Attempt) -> bool:
    return failure.check.endswith(("used_once", "repeats_in_a_batch")) and _repeats(failure)


@_in_some_failure(
    "A point turns up in several batches of one epoch. Do not draw or shuffle for each batch: "
    "shuffle once per call, and cut the batches one after another from that order.",
    _SHUFFLED,
)
def shuffled_per_batch(failure: Attempt) -> bool:
    if failure.what != "repeat" or not failure.check.endswith("used_once") or failure.case.m < 8:
        return False
    is_chained = all(a[1:] == b[:-1] or a == b for a, b in pairwise(batches_of(failure.seen)[0]))
    return has_sizes(failure.seen, failure.case.known.sizes) and not is_chained


@_in_some_failure(
    "Batches come out too small, as when repeats are drawn and then thrown away. Each batch must "
    "reach its full size.",
    *INDEPENDENT,
)
def repeats_thrown_away(failure: Attempt) -> bool:
    sizes, is_even = set(failure.seen.sizes), failure.case.m % failure.case.batch_size == 0
    is_short = is_even and len(sizes) > 2 and max(sizes) == failure.case.batch_size
    return failure.check.endswith("are_full") and is_short and not _repeats(failure)


def _is_unfair(failure: Attempt) -> bool:
    """Only the frequencies are off, in the main check of fairness."""
    is_main = failure.check.startswith(_FAIRNESS) and failure.what in ("count", "clumps")
    return is_main and has_sizes(failure.seen, failure.case.known.sizes)


@_in_some_failure(
    "The orders are random, but not equally likely. Swapping each place with any place is biased,"
    " and so are a few random swaps, sorting by keys that can tie, and shuffling only a part.",
    _SHUFFLED,
)
def biased_shuffle(failure: Attempt) -> bool:
    return _is_unfair(failure) and all(
        len(set(_points(each))) == failure.case.m for each in batches_of(failure.seen)
    )


@sampler_symptom(
    "The points of the shorter last run are not drawn fairly. Shuffle all m points.",
    _SHUFFLED,
    local=False,
)
def rest_not_shuffled(failure: Attempt) -> bool:
    return "the_rest_is" in failure.check


@_in_some_failure(
    "Some points are drawn more often than others. Look for rounding, a remainder, a small "
    "integer type, or a step that favours low or high numbers.",
    *INDEPENDENT,
)
def points_favoured(failure: Attempt) -> bool:
    if not _is_unfair(failure):
        return False
    points, m = read_points(failure.seen), failure.case.m
    below, shares = np.bincount(points, minlength=m).cumsum(), np.arange(1, m + 1) / m
    deviations = np.sqrt(len(points) * shares * (1 - shares))
    return (abs(below - len(points) * shares) > 5 * deviations + 5).any()


@sampler_symptom(
    "Points repeat inside a batch too seldom or too often, so a draw depends on those before it, "
    "as when they are taken out of a pool. Each draw is from the same m points.",
    "with_replacement",
    local=False,
)
def repeats_unfair(failure: Attempt) -> bool:
    return failure.what == "clumps"


@sampler_symptom(
    "Neighbouring points share a batch too often or too seldom. If a draw hits a point that the "
    "batch has already, draw again: moving on to the next free one favours neighbours.",
    "without_replacement",
    local=False,
)
def neighbours_unfair(failure: Attempt) -> bool:
    return failure.what == "clumps"


@_in_some_failure(
    "The draws are not independent: what a batch holds depends on its position, on another batch,"
    " or on its own other points. Draw each batch afresh, and do not sort or reject across "
    "batches.",
    *INDEPENDENT,
)
def dependent(failure: Attempt) -> bool:
    return _is_unfair(failure) and not (failure.check.startswith("sets") and _repeats(failure))
