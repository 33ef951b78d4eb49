"""Symptoms of the mistakes in samplers.py."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np

from exercises.symptoms.relations import about, raised
from grader.course.symptoms import Attempt, Symptom, pattern, symptom

CUT = ("fixed_order", "shuffled_epoch")
INDEPENDENT = ("with_replacement", "without_replacement")
RANDOM = ("shuffled_epoch", *INDEPENDENT)
SAMPLERS = CUT + INDEPENDENT
COUNTS = "selection_counts"
UNFAIR = ("count", "clumps", "repeat", "mean estimate", "variance")  # the laws of chance

Epoch = list[list[int]]


def _epochs(attempt: Attempt) -> list[Epoch]:
    """The first epochs, which are enough to show a habit."""
    seen = attempt.seen
    lengths = seen.lengths[:40]
    sizes = seen.sizes[: lengths.sum()]
    batches = iter(np.split(seen.points, sizes.cumsum()))
    return [[next(batches).tolist() for _ in range(length)] for length in lengths]


def _points(epoch: Epoch) -> list[int]:
    return [point for batch in epoch for point in batch]


def _odd(failure: Attempt, *phrases: str) -> bool:
    return failure.what == "form" and any(phrase in failure.seen.odd for phrase in phrases)


def _too_many_asked(failure: Attempt) -> bool:
    return raised(failure, "ValueError", "larger sample", "Sample larger")


@symptom(
    "None stands where the points should be. rng.shuffle changes its argument in place and returns "
    "None, and so do list.append and a function without `return`.",
    *SAMPLERS,
)
def none_for_points(failure: Attempt) -> bool:
    return _odd(failure, "is None") or raised(failure, "TypeError", "NoneType")


@symptom(
    "The result is one flat run of points, and should hold a sequence for each batch. Look for "
    "extend or += where append is meant, or a `return` of a single batch.",
    *SAMPLERS,
)
def flat(failure: Attempt) -> bool:
    return _odd(failure, "A batch is a single value")


@symptom(
    "A batch has an axis too many. Look for a pair of brackets too many, or a `yield` or an append "
    "of the whole epoch. A batch holds row numbers and nothing else.",
    *SAMPLERS,
)
def nested(failure: Attempt) -> bool:
    return failure.what == "nested" or _odd(failure, "A batch is an array of", "differ in shape")


@symptom(
    "A batch is a set, a slice or an iterator, not a sequence of row numbers. Make it a list or an "
    "integer array.",
    *SAMPLERS,
)
def not_a_sequence(failure: Attempt) -> bool:
    kinds = ("set", "frozenset", "slice", "generator", "map", "islice", "dict")
    return _odd(failure, *(f"A batch is a {kind}" for kind in kinds))


@symptom(
    "The row numbers are floats, which cannot index an array. np.zeros, np.empty, np.floor and "
    "np.linspace all give floats: ask for integers.",
    *SAMPLERS,
)
def floats(failure: Attempt) -> bool:
    return failure.what == "float"


@symptom(
    "A float is used as a count. m / batch_size and np.ceil give floats, and math.ceil an integer.",
    *SAMPLERS,
)
def float_count(failure: Attempt) -> bool:
    return raised(failure, "TypeError", "float", "expected a sequence of integers")


@symptom(
    "A method of another generator is called. `rng` is a numpy.random.Generator: it has integers, "
    "choice and permutation, but no randint, rand or sample.",
    *RANDOM,
)
def other_interface(failure: Attempt) -> bool:
    return raised(failure, "AttributeError", "Generator' object", "numpy.random'")


@symptom(
    "A number meant as the size is taken as the upper end. Pass it to rng.integers by name, as "
    "`size`.",
    *INDEPENDENT,
)
def size_as_upper_end(failure: Attempt) -> bool:
    is_empty = failure.case.m >= failure.case.batch_size
    return raised(failure, "ValueError", "low >= high") if is_empty else _odd(failure, "single")


@symptom("rng.shuffle works in place, so it needs a list or an array, not a range or m.", *RANDOM)
def shuffles_a_range(failure: Attempt) -> bool:
    return raised(failure, "TypeError", "'range' object does not support", "'int' has no len")


@symptom(
    "The batches are forced into equal lengths, which fails if batch_size does not divide m. "
    "reshape, np.split and np.array need equal parts: a list of slices does not.",
    *CUT,
)
def needs_equal_parts(failure: Attempt) -> bool:
    crashed = raised(failure, "ValueError", "equal division", "cannot reshape", "inhomogeneous")
    return failure.case.m % failure.case.batch_size and (crashed or raised(failure, "ZeroDivision"))


@symptom(
    "The last batch runs past m - 1, as arange(i, i + batch_size) on many slides does. Here it "
    "stops at the last point, and is shorter.",
    *CUT,
)
def runs_past_the_end(failure: Attempt) -> bool:
    m, batch_size = failure.case.m, failure.case.batch_size
    past = raised(failure, "IndexError") or failure.seen.points.max() == m + -m % batch_size - 1
    return m % batch_size and past


@pattern("The points are numbered 1 to m. Row numbers run from 0 to m - 1.", *SAMPLERS)
def counts_from_1(failures: list[Attempt], passes: list[Attempt]) -> bool:
    return all(each.what == "range" and each.seen.points.min() >= 1 for each in failures)


@symptom(
    "The number m is drawn, but the last point is m - 1. The upper end is one too high.", *RANDOM
)
def draws_m(failure: Attempt) -> bool:
    points, m = failure.seen.points, failure.case.m
    return failure.what == "range" and points.min() >= 0 and points.max() == m


def _is_never_drawn(failures: list[Attempt], end: int) -> bool:
    """With one point too few there may be nothing to draw from, or too little."""
    ran = [each for each in failures if not each.raised]
    long_runs = [each for each in ran if each.seen.points.size > 50 * each.case.m]
    return (
        all(each.case.m <= each.case.batch_size for each in failures if each.raised)
        and not any(end % each.case.m in each.seen.points for each in ran)
        and any(each.case.m > 10 for each in long_runs)
        and all(len(np.unique(each.seen.points)) == each.case.m - 1 for each in long_runs)
    )


@pattern(
    "The last point, m - 1, is never used. range, arange and rng.integers leave out their upper "
    "end already.",
    *RANDOM,
)
def last_point_never(failures: list[Attempt], passes: list[Attempt]) -> bool:
    return _is_never_drawn(failures, -1)


@pattern("Point 0 is never used. Row numbers start at 0.", *RANDOM)
def first_point_never(failures: list[Attempt], passes: list[Attempt]) -> bool:
    return _is_never_drawn(failures, 0)


@symptom("The first or the last point is left out. The points run from 0 to m - 1.", "fixed_order")
def end_left_out(failure: Attempt) -> bool:
    m = failure.case.m
    return _points(_epochs(failure)[0]) in (list(range(m - 1)), list(range(1, m)))


@symptom(
    "More distinct points are asked for than there are. If batch_size > m, a batch holds just "
    "the m points.",
    "without_replacement",
)
def size_not_capped(failure: Attempt) -> bool:
    return _too_many_asked(failure) and failure.case.batch_size > failure.case.m


def _habit(diagnosis: str, *exercises: str) -> Callable[[Callable[..., Any]], Symptom]:
    """A symptom that every epoch shows, in the passed checks too: `holds(epoch, m, batch_size)`."""

    def as_symptom(holds: Callable[..., Any]) -> Symptom:
        def explains(failures: list[Attempt], passes: list[Attempt]) -> bool:
            ran = [each for each in [*failures, *passes] if not _too_many_asked(each)]
            return any(each.what in UNFAIR for each in ran) and all(
                holds(epoch, each.case.m, each.case.batch_size)
                for each in ran
                for epoch in _epochs(each)
            )

        return Symptom(holds.__name__, diagnosis, exercises, explains)

    return as_symptom


@_habit(
    "The points are never shuffled. rng.permutation returns a new array, and rng.shuffle changes "
    "the one that it gets: the batches must be cut from the shuffled one.",
    "shuffled_epoch",
)
def not_shuffled(epoch: Epoch, m: int, batch_size: int) -> bool:
    return _points(epoch) == list(range(m))


@_habit(
    "Each batch holds the same points as in fixed order: only their order inside it changes. "
    "Shuffle all m points first, and cut afterwards.",
    "shuffled_epoch",
)
def shuffled_inside_batches(epoch: Epoch, m: int, batch_size: int) -> bool:
    return _points([sorted(batch) for batch in epoch]) == list(range(m))


@_habit(
    "The batches of fixed order are shuffled as wholes, so the same points always stay together. "
    "Shuffle all m points first, and cut afterwards.",
    "shuffled_epoch",
)
def only_batches_shuffled(epoch: Epoch, m: int, batch_size: int) -> bool:
    return _points(sorted(map(sorted, epoch))) == list(range(m))


@pattern(
    "Every call gives the same epoch. A generator is seeded or copied inside the function, or an "
    "epoch is kept from an earlier call. Draw from `rng` itself, on each call.",
    *RANDOM,
)
def same_every_call(failures: list[Attempt], passes: list[Attempt]) -> bool:
    runs = [_epochs(each) for each in failures if each.what in UNFAIR]
    is_mixed = any(len(run) > 9 and _points(run[0]) != sorted(_points(run[0])) for run in runs)
    return (
        len(runs) == len(failures)
        and is_mixed
        and all(epoch == run[0] for run in runs for epoch in run)
    )


@symptom(
    "Not all the randomness comes from `rng`. Look for np.random.something, the random module, a "
    "generator of your own, or something that is kept from one call to the next.",
    *RANDOM,
)
def other_randomness(failure: Attempt) -> bool:
    return failure.what == "seeds"


@pattern(
    "All batches of an epoch are the same. One batch is drawn and repeated, or one list or array "
    "is refilled and appended many times. Each batch must be a new one.",
    *SAMPLERS,
)
def one_batch_repeated(failures: list[Attempt], passes: list[Attempt]) -> bool:
    epochs = [epoch for each in [*failures, *passes] for epoch in _epochs(each)]
    return any(len(epoch) > 1 and epoch[0] for epoch in epochs) and all(
        batch == epoch[0] for epoch in epochs for batch in epoch
    )


@_habit(
    "Each batch starts one place after the last one's start, so they overlap. It should start a "
    "whole batch_size later.",
    "shuffled_epoch",
)
def batches_overlap(epoch: Epoch, m: int, batch_size: int) -> bool:
    return all(last[1:] == batch[: len(last) - 1] for last, batch in pairwise(epoch))


@_habit(
    "Each batch is one point, repeated. Every place in a batch needs a draw of its own.", *RANDOM
)
def one_draw_repeated(epoch: Epoch, m: int, batch_size: int) -> bool:
    return all(len(set(batch)) == 1 for batch in epoch)


@_habit(
    "A batch is a run of neighbouring points from a random start. Each point must be free to land "
    "in a batch with any other.",
    *RANDOM,
)
def neighbours(epoch: Epoch, m: int, batch_size: int) -> bool:
    return all(((np.diff(batch) - 1) % m == 0).all() for batch in epoch)


@_habit(
    "The batches of an epoch never share a point, as in shuffled_epoch. Here each batch is drawn "
    "afresh from all m points, whatever the others hold.",
    *INDEPENDENT,
)
def one_shuffle_per_epoch(epoch: Epoch, m: int, batch_size: int) -> bool:
    return len(set(_points(epoch)[:m])) == len(_points(epoch)[:m])


@_habit(
    "No point ever repeats inside a batch: this draws without replacement. Here each draw is from "
    "all m points.",
    "with_replacement",
)
def never_repeats(epoch: Epoch, m: int, batch_size: int) -> bool:
    return all(len(set(batch)) == min(len(batch), m) for batch in epoch)


@_habit("The draws are made below batch_size. They should range over all m points.", *INDEPENDENT)
def draws_below_batch_size(epoch: Epoch, m: int, batch_size: int) -> bool:
    return max(_points(epoch)) < batch_size


def _is_drawn_by_batch(failure: Attempt) -> bool:
    """Batches that are drawn one by one often have the full size, also where they should not."""
    is_full = failure.what == "sizes" and set(failure.actual) == {failure.case.batch_size}
    return failure.what in UNFAIR or is_full or _too_many_asked(failure)


def _repeats_inside_a_batch(failures: list[Attempt]) -> bool:
    ran = (each for each in failures if not each.raised)
    batches = (batch for each in ran for epoch in _epochs(each) for batch in epoch)
    return any(len(set(batch)) < len(batch) for batch in batches)


@pattern(
    "Points repeat inside a batch. rng.integers draws with replacement, and so does rng.choice "
    "unless it is told not to. A swap that overwrites a point has the same effect.",
    "shuffled_epoch",
    "without_replacement",
)
def drawn_with_replacement(failures: list[Attempt], passes: list[Attempt]) -> bool:
    return all(map(_is_drawn_by_batch, failures)) and _repeats_inside_a_batch(failures)


@pattern(
    "A point turns up in several batches of one epoch. Do not draw or shuffle for each batch: "
    "shuffle once per call, and cut the batches one after another from that order.",
    "shuffled_epoch",
)
def shuffled_per_batch(failures: list[Attempt], passes: list[Attempt]) -> bool:
    repeats = any(each.what == "repeat" for each in failures)
    return repeats and all(map(_is_drawn_by_batch, failures))


@_habit(
    "No point ever keeps its place. In a shuffle by swaps, a place must also be able to swap with "
    "itself: the range of the partner is one too short.",
    "shuffled_epoch",
)
def never_stays(epoch: Epoch, m: int, batch_size: int) -> bool:
    return m == 1 or all(point != place for place, point in enumerate(_points(epoch)))


@symptom(
    "The orders are random, but not equally likely. Swapping each place with any place is biased, "
    "and so are a few random swaps, sorting by keys that can tie, and shuffling only a part.",
    "shuffled_epoch",
)
def biased_shuffle(failure: Attempt) -> bool:
    return failure.what in UNFAIR


def _favours_points(attempt: Attempt) -> bool:
    points, m = attempt.seen.points.astype(int), attempt.case.m
    below, shares = np.bincount(points, minlength=m).cumsum(), np.arange(1, m + 1) / m
    deviations = np.sqrt(len(points) * shares * (1 - shares))
    return (abs(below - len(points) * shares) > 5 * deviations + 5).any()


@pattern(
    "Some points are drawn more often than others. Look for rounding, a remainder, a small integer "
    "type, or a step that favours low or high numbers.",
    *INDEPENDENT,
)
def points_favoured(failures: list[Attempt], passes: list[Attempt]) -> bool:
    return all(each.what in UNFAIR for each in failures) and any(map(_favours_points, failures))


@symptom(
    "Points repeat inside a batch too seldom or too often, so a draw depends on those before it, "
    "as when they are taken out of a pool. Each draw is from the same m points.",
    "with_replacement",
)
def repeats_unfair(failure: Attempt) -> bool:
    return failure.what == "clumps"


@symptom(
    "Neighbouring points share a batch too often or too seldom. If a draw hits a point that the "
    "batch has already, draw again: moving on to the next free one favours neighbours.",
    "without_replacement",
)
def neighbours_unfair(failure: Attempt) -> bool:
    return failure.what == "clumps"


@symptom(
    "The draws are not independent: what a batch holds depends on its position, on another batch, "
    "or on its own other points. Draw each batch afresh, and do not sort or reject across batches.",
    *INDEPENDENT,
)
def dependent(failure: Attempt) -> bool:
    return failure.what in UNFAIR and failure.what != "repeat"


@symptom(
    "It draws from `rng`. This sampler should ignore `rng`, and shuffle nothing.", "fixed_order"
)
def draws(failure: Attempt) -> bool:
    return failure.seen.drew and failure.what in ("order", "drew")


@symptom(
    "Each batch starts one point after the last one's start. It should start a whole batch_size "
    "later.",
    "fixed_order",
)
def starts_one_apart(failure: Attempt) -> bool:
    starts = [batch[0] for batch in _epochs(failure)[0]]
    return len(starts) > 1 and starts == list(range(len(starts)))


@symptom("Every batch starts at 0: the start is not moved on from batch to batch.", "fixed_order")
def start_not_moved(failure: Attempt) -> bool:
    [epoch, *_] = _epochs(failure)
    return 1 < len(epoch) <= failure.case.m and all(batch[0] == 0 for batch in epoch)


def _sizing(diagnosis: str, *exercises: str) -> Callable[[Callable[..., Any]], Symptom]:
    """A symptom of the batches' sizes: `fits(found, expected, m, batch_size)`."""

    def as_symptom(fits: Callable[..., Any]) -> Symptom:
        def explains(failure: Attempt) -> bool:
            m, batch_size = failure.case.m, failure.case.batch_size
            if raised(failure, "ValueError", "number sections"):  # np.array_split into 0 parts
                return fits([], failure.case.known.sizes.tolist(), m, batch_size)
            return failure.what == "sizes" and fits(failure.actual, failure.expected, m, batch_size)

        explains.__name__ = fits.__name__
        return symptom(diagnosis, *exercises)(explains)

    return as_symptom


@_sizing(
    "The short last batch is dropped. The points that are left over form a batch too.",
    *CUT,
)
def last_batch_dropped(found: list[int], expected: list[int], m: int, batch_size: int) -> Any:
    return m % batch_size and found == expected[:-1]


@_sizing(
    "There is one batch too few where batch_size does not divide m. Their number is rounded up, "
    "which //, int and round do not do.",
    *INDEPENDENT,
)
def rounded_down(found: list[int], expected: list[int], m: int, batch_size: int) -> Any:
    return m % batch_size and found == expected[:-1]


@_sizing(
    "There is one batch too many where batch_size divides m. Rounding up is not the same as "
    "rounding down and adding 1.",
    *SAMPLERS,
)
def one_batch_too_many(found: list[int], expected: list[int], m: int, batch_size: int) -> Any:
    return m % batch_size == 0 and found[:-1] == expected


@_sizing(
    "The last batch is filled up to batch_size. It holds only the points that are left.",
    *CUT,
)
def last_batch_filled(found: list[int], expected: list[int], m: int, batch_size: int) -> Any:
    return found == [batch_size] * len(expected)


@_sizing(
    "A batch is cut down to m points. With replacement it is full even if batch_size > m.",
    "with_replacement",
)
def size_capped(found: list[int], expected: list[int], m: int, batch_size: int) -> Any:
    return batch_size > m and found == [m]


@_sizing(
    "The last batch is cut short, so that the epoch has m points. In this sampler it is as large "
    "as the others.",
    *INDEPENDENT,
)
def last_batch_short(found: list[int], expected: list[int], m: int, batch_size: int) -> Any:
    return found[:-1] == expected[:-1] and sum(found) == m


@symptom("Each batch is a pair of bounds. It should list the points between them.", "fixed_order")
def only_bounds(failure: Attempt) -> bool:
    [epoch, *_] = _epochs(failure)
    starts = list(range(0, failure.case.m, failure.case.batch_size))
    return [start for start, _ in epoch] == starts


@_sizing("Only the first batch comes back. The loop is missing, or `return` is in it.", *SAMPLERS)
def one_batch_only(found: list[int], expected: list[int], m: int, batch_size: int) -> Any:
    return found == expected[:1]


@_sizing(
    "batch_size is taken as the number of batches. It is the number of points in each. Note that "
    "np.array_split takes a number of parts, and that a 2-D epoch has a batch per row.",
    *SAMPLERS,
)
def size_as_number(found: list[int], expected: list[int], m: int, batch_size: int) -> Any:
    return len(found) == batch_size


@_sizing(
    "The points are spread evenly over the batches, as np.array_split does. Every batch but the "
    "last has exactly batch_size points, and the last has the rest.",
    *CUT,
)
def spread_evenly(found: list[int], expected: list[int], m: int, batch_size: int) -> Any:
    return not found or sum(found) == m and max(found) - min(found) <= 1


@_sizing(
    "The batches after the first are empty or too short. A slice ends at a position, not after a "
    "length: its end must move on with its start.",
    *CUT,
)
def end_not_moved(found: list[int], expected: list[int], m: int, batch_size: int) -> Any:
    return found[0] == expected[0] and len(found) == len(expected) and not any(found[1:])


@_sizing(
    "Each batch is one point too long or too short. A slice or range includes its start and leaves "
    "out its end.",
    *SAMPLERS,
)
def size_off_by_one(found: list[int], expected: list[int], m: int, batch_size: int) -> Any:
    return abs(found[0] - expected[0]) == 1 and len(found) == len(expected)


@_sizing("Each batch holds m points. Its size is set by batch_size.", *SAMPLERS)
def size_is_m(found: list[int], expected: list[int], m: int, batch_size: int) -> Any:
    return found[0] == m and len(found) == len(expected)


@_sizing(
    "The batches do not stop after one epoch. A loop never ends, or a list is kept and grows from "
    "call to call.",
    *SAMPLERS,
)
def never_stops(found: list[int], expected: list[int], m: int, batch_size: int) -> Any:
    return len(found) > m + batch_size


@_sizing("The last batch is missing. Check where the loop stops.", *SAMPLERS)
def stops_early(found: list[int], expected: list[int], m: int, batch_size: int) -> Any:
    return found == expected[:-1]


@_sizing("An epoch has the wrong number of batches. It is m / batch_size, rounded up.", *SAMPLERS)
def wrong_number(found: list[int], expected: list[int], m: int, batch_size: int) -> Any:
    return len(found) != len(expected)


@pattern(
    "Batches come out too small, as when repeats are drawn and then thrown away. Each batch must "
    "reach its full size.",
    *INDEPENDENT,
)
def repeats_thrown_away(failures: list[Attempt], passes: list[Attempt]) -> bool:
    sized = [each for each in failures if each.what == "sizes"]
    return (
        any(len(set(each.seen.sizes)) > 2 for each in sized)
        and all(each.what in ("sizes", *UNFAIR) for each in failures)
        and all(max(each.actual) <= each.expected[0] for each in sized)
        and not _repeats_inside_a_batch(failures)
    )


@symptom(
    "It is right where batch_size divides m, and wrong elsewhere. See what the stub says about the "
    "number of batches and the last one.",
    *SAMPLERS,
)
def only_when_dividing(failure: Attempt) -> bool:
    return failure.case.m % failure.case.batch_size != 0


@symptom(
    "A point that is twice in one batch counts once. That is what `count[batch] += 1` does, the "
    "form on many slides, and so do `in` and a set. Here every occurrence counts.",
    COUNTS,
)
def repeats_lost(failure: Attempt) -> bool:
    return about(failure.actual, (failure.case.known.times > 0).sum(axis=0))


@symptom("Each count is 0 or 1: a point is marked as seen, and nothing is added up.", COUNTS)
def only_marked(failure: Attempt) -> bool:
    return about(failure.actual, np.minimum(failure.expected, 1))


def _has_no_batches(failure: Attempt) -> bool:
    return not failure.case.batches


def _is_a_generator(failure: Attempt) -> bool:
    return failure.case.given_as == "generator" and failure.what != "argument"


@symptom(
    "It fails only when there are no batches. np.concatenate needs at least one, and an empty list "
    "makes an array of floats. The result is then m zeros.",
    COUNTS,
)
def fails_when_empty(failure: Attempt) -> bool:
    return _has_no_batches(failure)


@symptom(
    "It fails for a generator, or for no batches at all. A generator has no length and no index, "
    "can be read only once, and does not suit np.concatenate. Go through the batches in one loop.",
    COUNTS,
)
def fails_for_a_generator(failure: Attempt) -> bool:
    return _is_a_generator(failure) or _has_no_batches(failure)


def _is_awkward(failure: Attempt) -> bool:
    """Whether the case may fail for a second reason, which other symptoms tell of."""
    return bool(failure.raised) and (_is_a_generator(failure) or _has_no_batches(failure))


@symptom(
    "The batches are taken as one array, which needs a list of batches of equal length, and then "
    "is 2-D. They may differ in length, or come from a generator: go through them one by one.",
    COUNTS,
)
def needs_equal_batches(failure: Attempt) -> bool:
    ragged = raised(failure, "ValueError", "inhomogeneous", "too deep")
    return ragged or _is_a_generator(failure) or _has_no_batches(failure)


@symptom(
    "The counts end at the highest point that occurs. There must be m of them: np.bincount needs "
    "its minlength.",
    COUNTS,
)
def too_short(failure: Attempt) -> bool:
    if failure.raised:
        highest = (max(batch) for batch in failure.case.batches)
        short = raised(failure, "ValueError", "broadcast") and min(highest) < failure.case.m - 1
        return short or _is_awkward(failure)
    if len(failure.actual) == failure.case.m:  # the one count of a batch of zeros was broadcast
        return [0] in failure.case.batches
    return about(failure.actual, np.trim_zeros(failure.expected, "b"))


@symptom("Points that never occur are left out. They keep their place, with the count 0.", COUNTS)
def zeros_left_out(failure: Attempt) -> bool:
    return _is_awkward(failure) or about(failure.actual, failure.expected[failure.expected > 0])


@symptom(
    "Only one batch counts. A `return` is inside the loop, or the counts start afresh for each "
    "batch.",
    COUNTS,
)
def one_batch_counts(failure: Attempt) -> bool:
    times = failure.case.known.times
    return _has_no_batches(failure) or any(about(failure.actual, times[end]) for end in (0, -1))


@symptom("These are shares, not counts: nothing should be divided.", COUNTS)
def shares(failure: Attempt) -> bool:
    counts, batches = failure.case.known.counts, failure.case.batches
    totals = (counts.sum(), len(batches), failure.case.m)
    return (
        not batches
        or _is_awkward(failure)
        or any(about(failure.actual, counts / total) for total in totals)
    )


@symptom("The result is a dict. It should be a sequence of m counts, in the points' order.", COUNTS)
def a_dict(failure: Attempt) -> bool:
    return isinstance(failure.actual, str) and failure.actual.endswith(("dict", "Counter"))


@symptom("Each count is stored one place off. Point 0 has entry 0.", COUNTS)
def shifted(failure: Attempt) -> bool:
    return about(failure.actual, np.roll(failure.expected, -1))


@symptom("There is one count too many. The points are 0 to m - 1, so there are m.", COUNTS)
def one_count_too_many(failure: Attempt) -> bool:
    return about(failure.actual, [*failure.expected, 0])


@symptom("Every count is off by the same amount: the counts do not start from 0.", COUNTS)
def wrong_start(failure: Attempt) -> bool:
    return about(failure.actual - failure.actual[0], failure.expected - failure.expected[0])


@symptom("Large counts wrap around: the integer type is too small for them.", COUNTS)
def overflows(failure: Attempt) -> bool:
    return about(failure.actual.astype(int) % 256, failure.expected % 256)


@symptom(
    "The places in a batch are counted, not the points that stand there. Index the counts with "
    "the entry itself.",
    COUNTS,
)
def counts_places(failure: Attempt) -> bool:
    sizes, m = failure.case.known.times.sum(axis=1), failure.case.m
    if raised(failure, "IndexError"):
        return sizes.max() > m
    return about(failure.actual, (sizes[:, None] > np.arange(m)).sum(axis=0))


@symptom("There is a row of counts for each batch. Add them up over the batches.", COUNTS)
def not_added_up(failure: Attempt) -> bool:
    return _has_no_batches(failure) or about(failure.actual, failure.case.known.times)


@symptom(
    "It works only if the batches, or what holds them, are lists. A batch may also be an array or "
    "a range: an array has no `count`, and `+` adds its entries.",
    COUNTS,
)
def needs_lists(failure: Attempt) -> bool:
    return failure.case.each != "lists" or _has_no_batches(failure)


@symptom(
    "The bins are spread from the lowest to the highest point that occurs, as np.histogram does. "
    "There must be one for each of 0 to m - 1.",
    COUNTS,
)
def bins_follow_the_data(failure: Attempt) -> bool:
    return about(failure.actual, np.histogram(_points(failure.case.batches), failure.case.m)[0])
