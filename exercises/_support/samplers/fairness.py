"""Statistical tests of whether a sampler's epochs are as random as they should be."""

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

from .epochs import read_epochs

# A clump is a group of points in one batch that are equal, or else consecutive (m - 1 and 0 too).
EQUAL, NEIGHBOURS = "distinct points", "stretches of neighbouring points"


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
        _assert_fair_pairs(case, epochs)


def _assert_fair_epochs(case: Case, epochs: np.ndarray) -> None:
    """Each possible epoch occurs as often as it should, and no other occurs."""
    possible, epochs = case.known.possible, sort_batches(epochs, case.known.sizes, case.m)
    digits = case.m ** np.arange(epochs.shape[1])[::-1]
    codes = epochs @ digits
    counts = np.bincount(codes, minlength=case.m * digits[0])[possible @ digits]
    if counts.sum() < len(epochs):
        invalid = epochs[~np.isin(codes, possible @ digits)][0]
        raise Mismatch(f"The epoch {in_batches(case, invalid)} should never occur.", what="repeat")
    assert_fits(
        counts, case.known.probabilities, lambda i: f"The epoch {in_batches(case, possible[i])}"
    )


def _assert_fair_points(case: Case, epochs: np.ndarray) -> None:
    """Each point is as likely as any other in each batch. All batches here have one size."""
    m, n_batches = case.m, len(case.known.sizes)
    place = positions(case.known.sizes)
    table = np.bincount((place * m + epochs).ravel(), minlength=n_batches * m).reshape(-1, m)
    draws = len(epochs) * case.batch_size
    assert_frequencies(table, draws, 1 / m, "In batch {}, point {}".format)
    below = table.sum(axis=0).cumsum()
    assert_frequencies(below, epochs.size, np.arange(1, m + 1) / m, "A point up to {}".format)

    # Shuffles that are nearly fair move points too seldom, or too often a little way to one side.
    batch_in_fixed_order = epochs // (m // n_batches)
    shifts = np.bincount(
        (place - batch_in_fixed_order + n_batches).ravel(), minlength=2 * n_batches
    )
    sides = np.array([shifts[n_batches - 1 : 0 : -1], shifts[n_batches + 1 :]])
    names = [f"A point in {way} batch than in fixed order" for way in ("an earlier", "a later")]
    assert_frequencies(sides.sum(axis=1), epochs.size, (1 - 1 / n_batches) / 2, names.__getitem__)
    near = np.arange(1, n_batches // 4 + 1)
    expected = epochs.size * (n_batches - near).sum() / n_batches**2
    assert_not_too_often(
        sides[:, : len(near)].sum(axis=1), expected, lambda i: f"{names[i]}, but near to it,"
    )


def _assert_fair_pairs(case: Case, epochs: np.ndarray) -> None:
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
    """Counts the clumps per batch, which shows best if draws attract or avoid each other."""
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
