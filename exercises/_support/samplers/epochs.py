"""Reads the epochs that a sampler gave, and compares them with those of a fair one."""

from itertools import islice, pairwise
from typing import Any

import numpy as np

from grader.course.checks import (
    Case,
    Mismatch,
    Seen,
    assert_fits,
    assert_frequencies,
    assert_not_too_often,
)

# How a sampler draws: all of an epoch's points distinct, only those of a batch, or none.
PER_EPOCH, PER_BATCH, FREELY = "per epoch", "per batch", "freely"
# What the points of one clump are. The last point's neighbour is the first.
EQUAL, NEIGHBOURS = "distinct points", "stretches of neighbouring points"


def assert_form(seen: Seen) -> None:
    if seen.odd:
        problem = f"{seen.odd}. An epoch holds batches, and each batch is a sequence of integers."
        raise Mismatch(problem, what="form")
    if isinstance(seen.points, str) or seen.points.ndim != 1:
        raise Mismatch("A batch holds something other than single numbers.", what="nested")


def assert_integers(seen: Seen) -> None:
    assert_form(seen)
    if seen.points.size and seen.points.dtype.kind not in "iu":
        kind = type(seen.points[0].item()).__name__
        raise Mismatch(f"A batch holds a {kind}, and row numbers are integers.", what=kind)


def has_sizes(seen: Seen, sizes: np.ndarray) -> bool:
    return (seen.lengths == len(sizes)).all() and np.array_equal(
        seen.sizes, np.tile(sizes, len(seen.lengths))
    )


def assert_sizes(case: Case, seen: Seen) -> None:
    assert_form(seen)
    if not has_sizes(seen, sizes := case.known.sizes):
        epochs = np.split(seen.sizes, seen.lengths.cumsum()[:-1])
        found = next(each for each in epochs if not np.array_equal(each, sizes))
        problem = "The batches of an epoch have the wrong sizes, or there are too many or too few."
        raise Mismatch(problem, what="sizes", expected=sizes.tolist(), actual=found.tolist())


def read_points(seen: Seen) -> np.ndarray:
    """All points end to end, whatever their type and however they are cut."""
    points = seen.points
    if isinstance(points, str) or not points.size or points.dtype.kind not in "iuf":
        assert_integers(seen)
        raise Mismatch("The epoch holds no points.", what="empty")
    if points.dtype.kind == "f" and (points % 1 != 0).any():
        assert_integers(seen)
    return points.astype(int, copy=False).ravel()


def assert_in_range(case: Case, points: np.ndarray) -> None:
    for stray in points[(points < 0) | (points >= case.m)]:
        problem = f"A batch holds {stray}, but the points are 0 to {case.m - 1}."
        raise Mismatch(problem, what="range")


def batches_of(seen: Seen, most: int | None = None) -> list[list[list[int]]]:
    """The first epochs, as they came."""
    points, ends = read_points(seen).tolist(), seen.sizes[: seen.lengths[:most].sum()].cumsum()
    batches = (points[start:end] for start, end in pairwise([0, *ends.tolist()]))
    return [list(islice(batches, length)) for length in seen.lengths[:most].tolist()]


def located(seen: Seen) -> Case:
    """The `points` end to end, each with the number of its `batch` and of its `epoch`."""
    points = read_points(seen)[: seen.sizes.sum()]
    batch = np.searchsorted(seen.sizes.cumsum(), np.arange(len(points)), side="right")
    epoch = np.searchsorted(seen.lengths.cumsum(), np.arange(len(seen.sizes)), side="right")
    return Case(points=points, batch=batch, epoch=epoch[batch])


def with_repeats(points: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """The numbers of the groups, such as batches, in which a point repeats. `groups` rises."""
    ordered = np.sort(groups.astype(np.int64) * 2**32 + points)
    return groups[1:][ordered[1:] == ordered[:-1]]


def read_epochs(case: Case, seen: Seen) -> np.ndarray:
    """One row of points per epoch. Draws that are cut wrongly are cut anew, if that is harmless."""
    points, sizes, way = read_points(seen), case.known.sizes, case.known.way
    width, wanted = sizes.sum(), case.epochs * sizes.sum()
    can_be_cut = {
        PER_EPOCH: points.size == wanted,
        PER_BATCH: np.isin(seen.sizes, (0, sizes[0])).all() or points.size == wanted,
        FREELY: True,
    }
    if not can_be_cut[way] or points.size < max(width, wanted / 2):
        assert_sizes(case, seen)
    assert_in_range(case, points)
    return points[: points.size // width * width].reshape(-1, width)


def in_batches(case: Case, epoch: np.ndarray) -> list[list[int]]:
    return [batch.tolist() for batch in np.split(epoch, case.known.sizes.cumsum()[:-1])]


def positions(sizes: np.ndarray) -> np.ndarray:
    """For each place in an epoch, the position of its batch."""
    return np.repeat(np.arange(len(sizes)), sizes)


def sort_batches(epochs: np.ndarray, sizes: np.ndarray, m: int) -> np.ndarray:
    """Each batch in rising order, since the order inside a batch is free."""
    offsets = m * positions(sizes)
    return epochs if sizes[0] == 1 else np.sort(epochs + offsets, axis=1) - offsets


def assert_fair(case: Case, seen: Seen) -> None:
    """With few points, every possible epoch is counted. With many, points and pairs are."""
    epochs = read_epochs(case, seen)
    if hasattr(case.known, "clumping"):
        _assert_fair_clumps(case, epochs)
    if hasattr(case.known, "possible"):
        _assert_fair_epochs(case, epochs)
    elif hasattr(case.known, "rises"):
        _assert_fair_rises(epochs)
    elif hasattr(case.known, "together"):
        _assert_fair_points(case, epochs)
        _assert_fair_company(case, epochs)


def _assert_fair_epochs(case: Case, epochs: np.ndarray) -> None:
    possible, epochs = case.known.possible, sort_batches(epochs, case.known.sizes, case.m)
    digits = case.m ** np.arange(epochs.shape[1])[::-1]
    codes = epochs @ digits
    counts = np.bincount(codes, minlength=case.m * digits[0])[possible @ digits]
    if counts.sum() < len(epochs):
        stray = epochs[~np.isin(codes, possible @ digits)][0]
        raise Mismatch(f"The epoch {in_batches(case, stray)} should never occur.", what="repeat")
    assert_fits(
        counts, case.known.probabilities, lambda i: f"The epoch {in_batches(case, possible[i])}"
    )


def _assert_fair_points(case: Case, epochs: np.ndarray) -> None:
    """The batches are of one size, and their number divides m."""
    m, n_batches = case.m, len(case.known.sizes)
    place = positions(case.known.sizes)
    table = np.bincount((place * m + epochs).ravel(), minlength=n_batches * m).reshape(-1, m)
    draws = len(epochs) * case.batch_size
    assert_frequencies(table, draws, 1 / m, "In batch {}, point {}".format)
    below = table.sum(axis=0).cumsum()
    assert_frequencies(below, epochs.size, np.arange(1, m + 1) / m, "A point up to {}".format)

    # Shuffles that are nearly fair move points too seldom, or too often a little way to one side.
    home = epochs // (m // n_batches)
    shifts = np.bincount((place - home + n_batches).ravel(), minlength=2 * n_batches)
    sides = np.array([shifts[n_batches - 1 : 0 : -1], shifts[n_batches + 1 :]])
    names = [f"A point in {way} batch than in fixed order" for way in ("an earlier", "a later")]
    assert_frequencies(sides.sum(axis=1), epochs.size, (1 - 1 / n_batches) / 2, names.__getitem__)
    near = np.arange(1, n_batches // 4 + 1)
    expected = epochs.size * (n_batches - near).sum() / n_batches**2
    assert_not_too_often(
        sides[:, : len(near)].sum(axis=1), expected, lambda i: f"{names[i]}, but near to it,"
    )


def _assert_fair_company(case: Case, epochs: np.ndarray) -> None:
    """Which points share a batch, and whether batches share points."""
    batches = epochs.reshape(-1, case.batch_size)
    holds = np.zeros((len(batches), case.m), dtype=bool)
    holds[np.arange(len(batches))[:, None], batches] = True
    with_0 = holds[holds[:, 0], 1:].sum(axis=0)
    assert_frequencies(
        with_0, len(batches), case.known.together, lambda i: f"A batch with both 0 and {i + 1}"
    )
    apart: Any = ~(holds[:-1:2] & holds[1::2]).any(axis=1)
    assert_frequencies(
        apart.sum(),
        len(apart),
        case.known.apart,
        lambda: "A pair of batches with no point in common",
    )


def _assert_fair_clumps(case: Case, epochs: np.ndarray) -> None:
    """Draws that attract or avoid each other shift many counts a little, and this one a lot."""
    known, batches = case.known.clumping, np.sort(epochs.reshape(-1, case.batch_size))
    gaps = np.diff(batches, append=batches[:, :1] + case.m)
    clumps = (gaps > (0 if known.clumps == EQUAL else 1)).sum(axis=1)
    assert_frequencies(
        (clumps[:, None] <= known.limits).sum(axis=0),
        len(batches),
        known.chances,
        lambda i: f"A batch in which the number of {known.clumps} is at most {known.limits[i]}",
        what="clumps",
    )


def _assert_fair_rises(epochs: np.ndarray) -> None:
    """Sorting by random keys that can tie leaves neighbours in rising order."""
    rises = epochs[:, ::2] < epochs[:, 1::2]
    assert_frequencies(rises.sum(), rises.size, 1 / 2, lambda: "A point followed by a higher one")
