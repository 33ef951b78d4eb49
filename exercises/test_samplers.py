"""Examples for samplers.py, and then the laws that it must obey.

Most laws call your sampler many times with one generator, and `seen` holds all those epochs.
`assert_fair` counts how often each outcome occurs in them, and allows for chance.
"""

from math import ceil, sqrt
from textwrap import shorten
from typing import Any

import numpy as np

from grader.course.checks import (
    Case,
    Exercise,
    Mismatch,
    Seen,
    assert_close,
    assert_unchanged,
    assert_values,
    assert_within_noise,
    check,
)

from ._support.samplers import cases
from ._support.samplers.epochs import (
    assert_in_range,
    assert_integers,
    assert_sizes,
    batches_of,
    has_sizes,
    numbered_points,
    read_epochs,
    read_points,
    with_repeats,
)
from ._support.samplers.fairness import assert_fair
from ._support.samplers.trials import (
    kept_batches,
    many_epochs,
    on_a_generator,
    on_batches,
    on_ranges,
    with_equal_seeds,
)

POSITION = 2


def test_fixed_order_example(yours: Any) -> None:
    epoch = yours.fixed_order(5, 2, np.random.default_rng(0))
    assert [list(batch) for batch in epoch] == [[0, 1], [2, 3], [4]]


def test_shuffled_epoch_example(yours: Any) -> None:
    epoch = list(yours.shuffled_epoch(5, 2, np.random.default_rng(0)))
    assert [len(batch) for batch in epoch] == [2, 2, 1]
    assert sorted(np.concatenate(epoch)) == [0, 1, 2, 3, 4]


def test_with_replacement_example(yours: Any) -> None:
    epoch = list(yours.with_replacement(5, 2, np.random.default_rng(0)))
    assert [len(batch) for batch in epoch] == [2, 2, 2]
    assert set(np.concatenate(epoch)) <= {0, 1, 2, 3, 4}


def test_without_replacement_example(yours: Any) -> None:
    epoch = yours.without_replacement(5, 2, np.random.default_rng(0))
    assert [len(set(batch)) for batch in epoch] == [2, 2, 2]


def test_selection_counts_example(yours: Any) -> None:
    assert list(yours.selection_counts([[0, 2], [2, 2, 1]], 4)) == [1, 1, 3, 0]


FIXED_ORDER = Exercise(
    "samplers.fixed_order",
    points=2,
    hints=(
        "At which points do the batches start, for m = 7 and batches of 3? Where do they end?",
        "Line up all the points once, and take a slice from each start.",
        "range takes a step as its third argument, and a slice stops at the end by itself.",
    ),
)
SHUFFLED_EPOCH = Exercise(
    "samplers.shuffled_epoch",
    points=5,
    hints=(
        "How does this differ from fixed_order? How often in an epoch is anything drawn?",
        "Put all m points in a random order, once per call, and cut that order into runs.",
        "rng.permutation gives a fair random order. Use the rng that is handed in.",
    ),
)
WITH_REPLACEMENT = Exercise(
    "samplers.with_replacement",
    points=4,
    hints=(
        "How many batches are there for m = 5 and batches of 2? How many draws is that in all?",
        "No draw depends on another, so all of them can be made at once, a row for each batch.",
        "math.ceil rounds up. rng.integers takes a size, and leaves out its upper end.",
    ),
)
WITHOUT_REPLACEMENT = Exercise(
    "samplers.without_replacement",
    points=4,
    hints=(
        "After a batch is drawn, which points can the next one hold? And if batch_size > m?",
        "Draw each batch afresh from all m points. Only inside a batch may no point repeat.",
        "rng.choice can draw without replacement, but never more than there are.",
    ),
)
SELECTION_COUNTS = Exercise(
    "samplers.selection_counts",
    points=3,
    hints=(
        "What should [[0, 0, 1]] give? And a point that is in no batch, or no batches at all?",
        "Start from m zeros, go through the batches once, and add 1 for every single entry.",
        "A plain loop over each batch will do. So will np.add.at, or np.bincount with minlength.",
    ),
)
RANDOM = (SHUFFLED_EPOCH, WITH_REPLACEMENT, WITHOUT_REPLACEMENT)


@check(FIXED_ORDER, cases=cases.FIXED, trial=many_epochs, weight=2, side=True)
def test_runs_are_full(case: Case, seen: Seen) -> None:
    """Where batch_size divides m, there are m / batch_size runs, each of batch_size integers."""
    assert_integers(seen)
    assert_sizes(seen, [case.batch_size] * (case.m // case.batch_size))


@check(FIXED_ORDER, cases=cases.FIXED, trial=many_epochs, weight=3)
def test_points_rise(case: Case, seen: Seen) -> None:
    """A batch is a run of about batch_size points, each one more than the point before it."""
    epoch = batches_of(seen, 1)[0]
    has_runs = max(map(len, epoch)) >= case.batch_size - 1
    if not has_runs or any((np.diff(batch) != 1).any() for batch in epoch):
        raise Mismatch(f"The epoch is {_shortened(epoch)}.", what="order")


@check(FIXED_ORDER, cases=cases.FIXED, trial=many_epochs, weight=3)
def test_points_come_in_order(case: Case, seen: Seen) -> None:
    """End to end, the runs of each epoch are 0, 1, ..., m - 1."""
    _assert_in_order(case, seen)


@check(FIXED_ORDER, cases=cases.FIXED_UNEVEN, trial=many_epochs, weight=3, side=True)
def test_last_run_holds_the_rest(case: Case, seen: Seen) -> None:
    """Where batch_size does not divide m, a shorter last run holds the points that are left."""
    assert_integers(seen)
    _assert_in_order(case, seen)
    assert_sizes(seen, [case.batch_size] * (case.m // case.batch_size) + [case.m % case.batch_size])


@check(FIXED_ORDER, cases=cases.OVERSIZED, trial=many_epochs, side=True)
def test_one_run_holds_all(case: Case, seen: Seen) -> None:
    """If batch_size > m, there is one run, and it is 0, 1, ..., m - 1."""
    assert_integers(seen)
    _assert_in_order(case, seen)
    assert_sizes(seen, [case.m])


@check(FIXED_ORDER, cases=cases.FIXED, trial=many_epochs, side=True)
def test_generator_is_ignored(case: Case, seen: Seen) -> None:
    """Nothing is drawn from rng."""
    if seen.drew:
        raise Mismatch("The generator's state has changed.", what="drew")


def _assert_in_order(case: Case, seen: Seen) -> None:
    at = numbered_points(seen)
    for number in range(len(seen.lengths)):
        points = at.points[at.epoch == number]
        if not np.array_equal(points, np.arange(case.m)):
            problem = f"The epoch is {_shortened(batches_of(seen)[number])}."
            expected = list(range(case.m))
            raise Mismatch(problem, what="order", expected=expected, actual=points.tolist())


@check(SHUFFLED_EPOCH, cases=cases.SHUFFLED, trial=many_epochs, weight=2, side=True)
def test_shuffled_runs_are_full(case: Case, seen: Seen) -> None:
    """Where batch_size divides m, there are m / batch_size runs, each of batch_size integers."""
    assert_integers(seen)
    assert_sizes(seen, [case.batch_size] * (case.m // case.batch_size))


@check(SHUFFLED_EPOCH, cases=cases.SHUFFLED, trial=many_epochs, weight=3)
def test_every_point_is_used_once(case: Case, seen: Seen) -> None:
    """Every point is used exactly once per epoch."""
    _assert_used_once(case, seen)


@check(SHUFFLED_EPOCH, cases=cases.SHUFFLED, trial=many_epochs, weight=3)
def test_each_call_shuffles_anew(case: Case, seen: Seen) -> None:
    """Over many calls, the first batch gets to hold all sorts of points."""
    _assert_varied(case, seen)


@check(SHUFFLED_EPOCH, cases=cases.SHUFFLED, trial=many_epochs, weight=4, side=True)
def test_all_orders_are_equally_likely(case: Case, seen: Seen) -> None:
    """Each call draws a new order, and all orders are equally likely."""
    assert_fair(case, seen)


@check(SHUFFLED_EPOCH, cases=cases.SHUFFLED_UNEVEN, trial=many_epochs, weight=2, side=True)
def test_last_shuffled_run_holds_the_rest(case: Case, seen: Seen) -> None:
    """Where batch_size does not divide m, a shorter last run holds the points that are left."""
    assert_sizes(seen, [case.batch_size] * (case.m // case.batch_size) + [case.m % case.batch_size])
    assert_integers(seen)
    _assert_used_once(case, seen)


@check(SHUFFLED_EPOCH, cases=cases.SHUFFLED_UNEVEN, trial=many_epochs, side=True)
def test_the_rest_is_equally_likely(case: Case, seen: Seen) -> None:
    """Any points are as likely as any others to be left for the shorter last run."""
    _assert_fair_if_sizes_are_right(case, seen)


@check(WITH_REPLACEMENT, cases=cases.WITH_REPLACEMENT, trial=many_epochs, weight=2, side=True)
def test_drawn_batches_are_full(case: Case, seen: Seen) -> None:
    """Where batch_size divides m, there are m / batch_size batches, each of batch_size integers."""
    assert_integers(seen)
    assert_sizes(seen, [case.batch_size] * (case.m // case.batch_size))


@check(WITH_REPLACEMENT, cases=cases.WITH_REPLACEMENT, trial=many_epochs, weight=4)
def test_each_call_draws_anew(case: Case, seen: Seen) -> None:
    """Over many calls, the first batch gets to hold all sorts of points."""
    _assert_varied(case, seen)


@check(WITH_REPLACEMENT, cases=cases.WITH_REPLACEMENT, trial=many_epochs, weight=5, side=True)
def test_draws_are_uniform_and_independent(case: Case, seen: Seen) -> None:
    """Each draw is uniform on the points 0 to m - 1, and independent of all other draws."""
    assert_fair(case, seen)


@check(
    WITH_REPLACEMENT, cases=cases.WITH_REPLACEMENT_UNEVEN, trial=many_epochs, weight=2, side=True
)
def test_last_batch_is_full(case: Case, seen: Seen) -> None:
    """There are ceil(m / batch_size) batches, and the last is as large as the others."""
    assert_sizes(seen, [case.batch_size] * ceil(case.m / case.batch_size))
    assert_integers(seen)


@check(WITH_REPLACEMENT, cases=cases.WITH_REPLACEMENT_UNEVEN, trial=many_epochs, side=True)
def test_last_draws_are_uniform_and_independent(case: Case, seen: Seen) -> None:
    """The draws are fair also where batch_size does not divide m."""
    _assert_fair_if_sizes_are_right(case, seen)


@check(WITH_REPLACEMENT, cases=cases.WITH_REPLACEMENT_OVERSIZED, trial=many_epochs, side=True)
def test_a_batch_may_exceed_m(case: Case, seen: Seen) -> None:
    """If batch_size > m, there is one batch of batch_size fair draws."""
    assert_sizes(seen, [case.batch_size])
    assert_integers(seen)
    assert_fair(case, seen)


@check(WITHOUT_REPLACEMENT, cases=cases.DISTINCT, trial=many_epochs, weight=2, side=True)
def test_sets_are_full(case: Case, seen: Seen) -> None:
    """Where batch_size divides m, there are m / batch_size batches, each of batch_size integers."""
    assert_integers(seen)
    assert_sizes(seen, [case.batch_size] * (case.m // case.batch_size))


@check(WITHOUT_REPLACEMENT, cases=cases.DISTINCT, trial=many_epochs, weight=3, side=True)
def test_no_point_repeats_in_a_batch(case: Case, seen: Seen) -> None:
    """The points of a batch are distinct."""
    _assert_distinct(seen)


@check(WITHOUT_REPLACEMENT, cases=cases.DISTINCT, trial=many_epochs, weight=3)
def test_each_call_picks_anew(case: Case, seen: Seen) -> None:
    """Over many calls, the first batch gets to hold all sorts of points."""
    _assert_varied(case, seen)


@check(WITHOUT_REPLACEMENT, cases=cases.DISTINCT, trial=many_epochs, weight=5, side=True)
def test_sets_are_uniform_and_independent(case: Case, seen: Seen) -> None:
    """Each batch is a uniformly random set of points, independent of the other batches."""
    assert_fair(case, seen)


@check(WITHOUT_REPLACEMENT, cases=cases.DISTINCT_UNEVEN, trial=many_epochs, weight=2, side=True)
def test_last_set_is_full(case: Case, seen: Seen) -> None:
    """There are ceil(m / batch_size) batches, and the last is as large as the others."""
    assert_sizes(seen, [case.batch_size] * ceil(case.m / case.batch_size))
    assert_integers(seen)


@check(WITHOUT_REPLACEMENT, cases=cases.DISTINCT_UNEVEN, trial=many_epochs, side=True)
def test_last_set_is_uniform_and_independent(case: Case, seen: Seen) -> None:
    """The batches are fair sets also where batch_size does not divide m."""
    _assert_distinct(seen)
    _assert_fair_if_sizes_are_right(case, seen)


@check(SHUFFLED_EPOCH, WITHOUT_REPLACEMENT, cases=cases.OVERSIZED, trial=many_epochs, side=True)
def test_one_batch_holds_all(case: Case, seen: Seen) -> None:
    """If batch_size > m, there is one batch, and it holds each of the m points once."""
    assert_sizes(seen, [case.m])
    assert_integers(seen)
    _assert_used_once(case, seen)


@check(WITH_REPLACEMENT, cases=cases.WITH_REPLACEMENT, trial=many_epochs, weight=2)
def test_a_large_draw_spreads_out(case: Case, seen: Seen) -> None:
    """A batch of 200 draws from 600 points holds low, middling and high ones."""
    _assert_spread(case, seen)


@check(WITHOUT_REPLACEMENT, cases=cases.DISTINCT, trial=many_epochs, weight=2)
def test_a_large_set_spreads_out(case: Case, seen: Seen) -> None:
    """A batch of 200 of 600 points holds low, middling and high ones."""
    _assert_spread(case, seen)


def _assert_spread(case: Case, seen: Seen) -> None:
    # A fair batch misses one of the fifths with a chance below 1e-18.
    first = read_points(seen)[: case.batch_size]
    fifths = set(5 * np.minimum(first, case.m - 1) // case.m)
    if case.batch_size == 200 and (fifths != set(range(5)) or first.max() > case.m):
        raise Mismatch(
            "The first batch misses a fifth of the points, or strays beyond.", what="spread"
        )


def _assert_used_once(case: Case, seen: Seen) -> None:
    assert_in_range(case, read_points(seen))
    at = numbered_points(seen)
    [wrong_size] = np.nonzero(np.bincount(at.epoch, minlength=len(seen.lengths)) != case.m)
    for number in np.union1d(wrong_size, with_repeats(at.points, at.epoch)):
        epoch = batches_of(seen)[number]
        raise Mismatch(f"Points repeat or are missing in {_shortened(epoch)}.", what="repeat")


def _assert_distinct(seen: Seen) -> None:
    at = numbered_points(seen)
    for number in with_repeats(at.points, at.batch):
        batch = at.points[at.batch == number].tolist()
        raise Mismatch(f"A point repeats in the batch {batch}.", what="repeat")


def _assert_varied(case: Case, seen: Seen) -> None:
    # In so many epochs, a fair sampler fails this with a chance below 1e-40.
    if case.epochs * case.batch_size >= 20 * case.m:
        at, first_batches = numbered_points(seen), seen.lengths.cumsum() - seen.lengths
        drawn = set(at.points[at.batch == first_batches[at.epoch]].tolist())
        if len(drawn & set(range(case.m))) < 0.6 * case.m or max(drawn) > case.m:
            raise Mismatch(f"First batches hold only the points {sorted(drawn)}.", what="varied")


def _assert_fair_if_sizes_are_right(case: Case, seen: Seen) -> None:
    """A wrong last batch has a law of its own, and costs only there."""
    if has_sizes(seen, case.known.sizes):
        assert_fair(case, seen)


@check(*RANDOM, cases=cases.EQUAL_SEEDS, trial=with_equal_seeds, weight=2, side=True)
def test_equal_seeds_give_equal_epochs(case: Case, seen: Seen) -> None:
    """All randomness comes from rng: two equally seeded generators give the same epochs."""
    first, second = seen.points, seen.again.points
    if not np.array_equal(first, second):
        problem = (
            f"One generator gave the points {_shortened(first)}, the other {_shortened(second)}."
        )
        raise Mismatch(problem, what="seeds")


def _shortened(points: Any) -> str:
    text = str(points.tolist() if isinstance(points, np.ndarray) else points[:20])
    return shorten(text[:200], 60)


@check(*RANDOM, cases=cases.SORTED_BY_LABEL, trial=many_epochs, side=True, edge=True)
def test_estimate_is_unbiased_at_each_position(case: Case, seen: Seen) -> None:
    """If the first half of the points have the gradient -1 and the rest +1, the estimate from each
    batch of the epoch averages to 0.
    """
    estimates = _estimates(case, seen)
    # Too wide a spread is left to the next law, so it widens the tolerance here.
    spread = np.maximum(estimates.std(axis=0), _fair_spread(case))
    assert_within_noise(estimates.mean(axis=0), 0.0, spread / sqrt(len(estimates)), "mean estimate")


@check(*RANDOM, cases=cases.SORTED_BY_LABEL, trial=many_epochs, side=True, edge=True)
def test_variance_falls_with_the_batch_size(case: Case, seen: Seen) -> None:
    """If half the points have the gradient -1 and half +1, the estimate's root mean square is at
    most 1 / sqrt(batch_size).
    """
    estimates = _estimates(case, seen)
    found, fair = np.sqrt(np.mean(estimates**2, axis=0)), _fair_spread(case)
    # Distinct points give a smaller one than independent points, and that is no fault.
    bound = np.minimum(found, fair)
    assert_within_noise(found, bound, fair / sqrt(len(estimates)), "root mean square")


def _fair_spread(case: Case) -> float:
    """A fair estimate is sub-Gaussian with this deviation, with replacement or without (Hoeffding).

    So Chernoff's bounds for a normal hold for its mean, and for its root mean square.
    """
    return 1 / sqrt(case.batch_size)


def _estimates(case: Case, seen: Seen) -> np.ndarray:
    """One row per epoch, and one column per batch."""
    gradients = case.known.gradients[read_epochs(case, seen)]
    return gradients.reshape(len(gradients), -1, case.batch_size).mean(axis=2)


@check(FIXED_ORDER, *RANDOM, cases=cases.TWO_CALLS, trial=kept_batches, side=True)
def test_batches_last(case: Case, seen: Seen) -> None:
    """A batch never changes once it is handed out, and two calls share no list or array."""
    if seen.reuses:
        problem = "A list or array that was handed out is used again, for a later batch or call."
        raise Mismatch(problem, what="reused")


@check(
    FIXED_ORDER,
    SHUFFLED_EPOCH,
    WITHOUT_REPLACEMENT,
    cases=cases.ONE_POINT,
    trial=many_epochs,
    weight=0.5,
    side=True,
    edge=True,
)
def test_a_single_point(case: Case, seen: Seen) -> None:
    """If m is 1, the epoch is [[0]]."""
    assert_integers(seen)
    assert_sizes(seen, [1])
    assert_in_range(case, read_points(seen))


@check(
    WITH_REPLACEMENT,
    cases=cases.ONE_POINT_WITH_REPLACEMENT,
    trial=many_epochs,
    weight=0.5,
    side=True,
    edge=True,
)
def test_a_single_point_is_drawn(case: Case, seen: Seen) -> None:
    """If m is 1, there is one batch, and it holds batch_size zeros."""
    assert_integers(seen)
    assert_sizes(seen, [case.batch_size])
    assert_in_range(case, read_points(seen))


@check(SELECTION_COUNTS, cases=cases.COVERING, trial=on_batches, weight=3)
def test_each_point_is_counted(case: Case, seen: Seen) -> None:
    """Entry i tells how often point i occurs, over all the batches."""
    assert_values(seen.result, case.known.counts, axes=("point",))


@check(SELECTION_COUNTS, cases=cases.COVERING, trial=on_batches, weight=3, edge=True)
def test_more_often_counts_more(case: Case, seen: Seen) -> None:
    """Of two points, the one that occurs more often has the higher count."""
    counts = case.known.counts
    found = np.ravel(seen.result)[: case.m]
    if found.shape != counts.shape or not np.array_equal(_ranks(found), _ranks(counts)):
        problem = "The counts do not rise and fall with how often the points occur."
        raise Mismatch(problem, what="result", expected=counts, actual=seen.result)


def _ranks(values: np.ndarray) -> np.ndarray:
    return np.unique(values, return_inverse=True)[1]


@check(SELECTION_COUNTS, cases=cases.UNUSED, trial=on_batches, weight=2)
def test_unused_points_count_zero(case: Case, seen: Seen) -> None:
    """The shape is (m,): a point that is in no batch keeps its place, with the count 0."""
    assert_close(seen.result, case.known.counts, axes=("point",))


@check(SELECTION_COUNTS, cases=cases.REPEATS, trial=on_batches, weight=4)
def test_repeats_are_counted(case: Case, seen: Seen) -> None:
    """A point that is twice in one batch counts twice."""
    assert_values(seen.result, case.known.counts, axes=("point",))


@check(SELECTION_COUNTS, cases=cases.RAGGED, trial=on_batches, weight=0.5)
def test_lengths_may_differ(case: Case, seen: Seen) -> None:
    """The batches may differ in length."""
    assert_values(seen.result, case.known.counts)


@check(SELECTION_COUNTS, cases=cases.ARRAYS, trial=on_batches, weight=0.5)
def test_arrays_are_counted(case: Case, seen: Seen) -> None:
    """A batch may be an array, and the batches may be the rows of one."""
    assert_values(seen.result, case.known.counts)


@check(SELECTION_COUNTS, cases=cases.RANGES, trial=on_ranges, weight=0.5)
def test_ranges_are_counted(case: Case, seen: Seen) -> None:
    """A batch may be a range, and the batches may come in a tuple."""
    assert_values(seen.result, case.known.counts)


@check(SELECTION_COUNTS, cases=cases.READ_ONCE, trial=on_a_generator, weight=0.5)
def test_a_generator_is_counted(case: Case, seen: Seen) -> None:
    """The batches may come from a generator, which can be read only once."""
    assert_values(seen.result, case.known.counts)


@check(
    SELECTION_COUNTS, cases=cases.NO_BATCHES, trial=on_a_generator, weight=0.5, side=True, edge=True
)
def test_an_empty_generator_counts_zero(case: Case, seen: Seen) -> None:
    """A generator that gives no batches leaves m zeros."""
    assert_values(seen.result, case.known.counts)


@check(SELECTION_COUNTS, cases=cases.NO_BATCHES, trial=on_batches, weight=0.5, side=True, edge=True)
def test_no_batches_count_zero(case: Case, seen: Seen) -> None:
    """An empty list of batches leaves m zeros."""
    assert_values(seen.result, case.known.counts)


@check(SELECTION_COUNTS, cases=cases.UNUSED, trial=on_batches, side=True)
def test_batches_are_left_alone(case: Case, seen: Seen) -> None:
    """The batches keep their values."""
    assert_unchanged(case, seen.changed)


@check(SELECTION_COUNTS, cases=cases.ARRAYS, trial=on_batches, weight=0.5, side=True)
def test_arrays_are_left_alone(case: Case, seen: Seen) -> None:
    """Batches that are arrays keep their values too."""
    if seen.changed:
        raise Mismatch(
            f"After the call, the batches are {seen.changed['batches']}.", what="argument"
        )
