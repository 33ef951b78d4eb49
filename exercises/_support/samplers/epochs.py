"""Reads the epochs that a sampler gave, and fails on those of the wrong form."""

from itertools import islice, pairwise
from typing import Any

import numpy as np

from grader.course.checks import (
    Case,
    Mismatch,
    Seen,
)

# Where a sampler's points must be distinct: in a whole epoch, in each batch, or nowhere.
PER_EPOCH, PER_BATCH, FREELY = "per epoch", "per batch", "freely"


def assert_form(seen: Seen) -> None:
    if seen.wrong_form:
        problem = (
            f"{seen.wrong_form}. An epoch holds batches, and each batch is a sequence of integers."
        )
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


def assert_sizes(seen: Seen, expected: Any) -> None:
    """In each epoch, the batches have these sizes."""
    assert_form(seen)
    if not has_sizes(seen, sizes := np.asarray(expected)):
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
    for invalid in points[(points < 0) | (points >= case.m)]:
        problem = f"A batch holds {invalid}, but the points are 0 to {case.m - 1}."
        raise Mismatch(problem, what="range")


def batches_of(seen: Seen, most: int | None = None) -> list[list[list[int]]]:
    """The epochs as lists of batches: all of them, or the first `most`."""
    points, ends = read_points(seen).tolist(), seen.sizes[: seen.lengths[:most].sum()].cumsum()
    batches = (points[start:end] for start, end in pairwise([0, *ends.tolist()]))
    return [list(islice(batches, length)) for length in seen.lengths[:most].tolist()]


def numbered_points(seen: Seen) -> Case:
    """The `points` end to end, each with the number of its `batch` and of its `epoch`."""
    points = read_points(seen)[: seen.sizes.sum()]
    batch = np.searchsorted(seen.sizes.cumsum(), np.arange(len(points)), side="right")
    epoch = np.searchsorted(seen.lengths.cumsum(), np.arange(len(seen.sizes)), side="right")
    return Case(points=points, batch=batch, epoch=epoch[batch])


def with_repeats(points: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """The groups, such as batches, in which a point repeats. `groups` has each point's, sorted."""
    ordered = np.sort(groups.astype(np.int64) * 2**32 + points)
    return groups[1:][ordered[1:] == ordered[:-1]]


def read_epochs(case: Case, seen: Seen) -> np.ndarray:
    """A row of points for each epoch. Wrong batch sizes are tolerated if they hide no draws."""
    points, sizes, way = read_points(seen), case.known.sizes, case.known.way
    width, wanted = sizes.sum(), case.epochs * sizes.sum()
    can_be_cut = {
        PER_EPOCH: points.size == wanted,
        PER_BATCH: np.isin(seen.sizes, (0, sizes[0])).all() or points.size == wanted,
        FREELY: True,
    }
    if not can_be_cut[way] or points.size < max(width, wanted / 2):
        assert_sizes(seen, sizes)
    assert_in_range(case, points)
    return points[: points.size // width * width].reshape(-1, width)
