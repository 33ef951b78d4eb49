"""The inputs for samplers.py."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import permutations, product
from math import comb
from typing import Any

import numpy as np
from hypothesis import strategies as st

from grader.course.checks import Case, Cases, seeds

from .epochs import FREELY, PER_BATCH, PER_EPOCH
from .fairness import EQUAL, NEIGHBOURS, sort_batches


def _sizes(way: str, m: int, batch_size: int) -> np.ndarray:
    left = np.arange(m, 0, -batch_size)
    if way == PER_EPOCH:
        return np.minimum(left, batch_size)
    return np.full_like(left, batch_size if way == FREELY else min(batch_size, m))


def _run(way: str, m: int, batch_size: int, epochs: int, seed: int, **known: object) -> Case:
    facts = Case(sizes=_sizes(way, m, batch_size), way=way, **known)
    return Case(m=m, batch_size=batch_size, epochs=epochs, seed=seed, known=facts)


def _runs(
    way: str, m: int, batch_size: int, epochs: int, **known: object
) -> st.SearchStrategy[Case]:
    return seeds().map(lambda seed: _run(way, m, batch_size, epochs, seed, **known))


# Where batch_size divides m, the batches of all samplers have the same sizes.
SORTED_BY_LABEL = Cases(
    _runs(PER_BATCH, 2, 1, epochs=70, gradients=np.repeat([-1.0, 1.0], 1)),
    _runs(PER_BATCH, 32, 16, epochs=48, gradients=np.repeat([-1.0, 1.0], 16)),
    count=1,
    statistical=True,
)
EQUAL_SEEDS = Cases(
    _runs(FREELY, 6, 1, epochs=8),
    _runs(FREELY, 7, 3, epochs=16),
    _runs(FREELY, 8, 8, epochs=3),
    _runs(FREELY, 9, 12, epochs=3),
    _runs(FREELY, 130, 50, epochs=2),
    count=1,
)


@cache
def _possible_epochs(way: str, m: int, batch_size: int) -> dict[str, np.ndarray]:
    """Lists all equally likely ways to draw, and merges those that differ only inside batches."""
    sizes = _sizes(way, m, batch_size)
    draws: Iterable[object]
    if way == PER_EPOCH:
        draws = permutations(range(m))
    elif way == PER_BATCH:
        draws = product(permutations(range(m), int(sizes[0])), repeat=len(sizes))
    else:
        draws = product(range(m), repeat=int(sizes.sum()))
    table = sort_batches(np.array(list(draws)).reshape(-1, sizes.sum()), sizes, m)
    possible, ways = np.unique(table, axis=0, return_counts=True)
    return {"possible": possible, "probabilities": ways / len(table)}


def _distinct_points(m: int, batch_size: int) -> np.ndarray:
    """Entry k is the chance that so many free draws give k distinct points."""
    shares, covered = np.arange(m + 1) / m, np.eye(1, m + 1)[0]
    for _ in range(batch_size):
        covered = covered * shares + np.roll(covered * (1 - shares), 1)
    return covered


def _clumping(way: str, m: int, batch_size: int) -> dict[str, Case]:
    """The chance of at most k clumps in a batch, for each k that is neither rare nor certain."""
    if way == PER_EPOCH or batch_size == 1:
        return {}
    if way == FREELY:
        clumps, chances = EQUAL, _distinct_points(m, batch_size)
    else:  # on a circle of m points, k stretches inside the batch alternate with k outside it
        ways = [m * comb(batch_size - 1, k) * comb(m - batch_size - 1, k) for k in range(m)]
        shares = (count / (k * comb(m, batch_size)) for k, count in enumerate(ways, 1))
        clumps, chances = NEIGHBOURS, np.array([0, *shares])
    at_most = chances.cumsum()
    [limits] = np.nonzero(abs(at_most - 0.5) < 0.45)
    known = Case(clumps=clumps, limits=limits, chances=at_most[limits])
    return {"clumping": known} if len(limits) else {}


def _few_points(way: str, m: int, batch_size: int, epochs: int) -> st.SearchStrategy[Case]:
    """A long run on so few points that every possible epoch can be counted."""

    def run(seed: int) -> Case:
        known = {**_possible_epochs(way, m, batch_size), **_clumping(way, m, batch_size)}
        return _run(way, m, batch_size, epochs, seed, **known)

    return seeds().map(run)


def _many_points(way: str, m: int, batch_size: int, epochs: int) -> st.SearchStrategy[Case]:
    """A run with the chances that a batch holds two given points, and two batches share none."""
    if way == FREELY:
        together = 1 - 2 * (1 - 1 / m) ** batch_size + (1 - 2 / m) ** batch_size
        apart = float(_distinct_points(m, batch_size) @ (1 - np.arange(m + 1) / m) ** batch_size)
    else:
        together = batch_size * (batch_size - 1) / (m * (m - 1))
        apart = 1 if way == PER_EPOCH else comb(m - batch_size, batch_size) / comb(m, batch_size)
    known = {"together": together, "apart": apart}
    return seeds().map(
        lambda seed: _run(
            way, m, batch_size, epochs, seed, **known, **_clumping(way, m, batch_size)
        )
    )


# (m, batch_size). Each is always tried, and one more size is drawn.
DIVIDING = [(3, 1), (3, 3), (8, 2), (12, 4), (15, 3)]
NOT_DIVIDING = [(7, 3), (8, 3), (9, 4), (10, 4), (1030, 257)]
HUGE = (33_000, 11_000)  # past the range of 16-bit integers
SPARSE = (1007, 19)  # repeats in a batch are rare enough to be overlooked
DRAWN_DIVIDING = st.tuples(st.integers(4, 6), st.integers(2, 3)).map(lambda k: (k[0] * k[1], k[0]))
DRAWN_NOT_DIVIDING = st.tuples(st.sampled_from([11, 13, 17, 19, 23]), st.integers(4, 9))


def _sized(way: str, sizes: list[tuple[int, int]], drawn: Any = None, *runs: Any) -> Cases:
    """Short runs at these sizes, the first of which is the example, and then the long `runs`."""

    def run(size: tuple[int, int], seed: int = 0) -> Case:
        return _run(way, *size, epochs=1 if size == HUGE else 2 if size[0] > 30 else 4, seed=seed)

    fixed = (st.builds(run, st.just(size)) for size in sizes[1:])
    others = [] if drawn is None else [st.builds(run, drawn, seeds())]
    return Cases(*fixed, *others, *runs, count=1, examples=[run(sizes[0])])


def _even(way: str, *runs: Any, also: Sequence[tuple[int, int]] = ()) -> Cases:
    return _sized(way, [(6, 2), *DIVIDING, *also], DRAWN_DIVIDING, *runs)


def _uneven(way: str, *runs: Any) -> Cases:
    return _sized(way, [(5, 2), *NOT_DIVIDING], DRAWN_NOT_DIVIDING, *runs)


def _oversized(way: str, *runs: Any) -> Cases:
    return _sized(way, [(3, 4), (2, 7), (4, 6)], None, *runs)


# Fairness is judged where batch_size divides m, so that a wrong last batch costs nothing there.
FIXED = _even(PER_EPOCH, also=[HUGE])
SHUFFLED = _even(
    PER_EPOCH,
    _few_points(PER_EPOCH, 4, 1, epochs=1000),
    _many_points(PER_EPOCH, 64, 4, epochs=400),
    _many_points(PER_EPOCH, 600, 150, epochs=1),
    _runs(PER_EPOCH, 1000, 1, epochs=1, rises=True),
)
WITH_REPLACEMENT = _even(
    FREELY,
    _few_points(FREELY, 3, 1, epochs=300),
    _many_points(FREELY, 40, 10, epochs=80),
    _many_points(FREELY, 160, 40, epochs=10),
    _many_points(FREELY, 600, 200, epochs=2),
)
DISTINCT = _even(
    PER_BATCH,
    _few_points(PER_BATCH, 3, 1, epochs=250),
    _few_points(PER_BATCH, 4, 2, epochs=400),
    _many_points(PER_BATCH, 40, 10, epochs=160),
    _many_points(PER_BATCH, 64, 2, epochs=12),
    _many_points(PER_BATCH, 600, 200, epochs=2),
    also=[SPARSE],
)
FIXED_UNEVEN = _uneven(PER_EPOCH)
SHUFFLED_UNEVEN = _uneven(PER_EPOCH, _few_points(PER_EPOCH, 5, 2, epochs=400))
WITH_REPLACEMENT_UNEVEN = _uneven(FREELY, _few_points(FREELY, 3, 2, epochs=650))
DISTINCT_UNEVEN = _uneven(PER_BATCH, _few_points(PER_BATCH, 4, 3, epochs=250))
OVERSIZED = _oversized(PER_EPOCH)
WITH_REPLACEMENT_OVERSIZED = _oversized(FREELY, _few_points(FREELY, 2, 3, epochs=200))
ONE_POINT = _sized(PER_EPOCH, [(1, 1), (1, 3)])
ONE_POINT_WITH_REPLACEMENT = _sized(FREELY, [(1, 1), (1, 3)])
TWO_CALLS = Cases(examples=[Case(m=6, batch_size=2, seed=0)])


def _listed(times: Any, each: Any = list, container: Any = list) -> Case:
    """Batch b lists point i `times[b, i]` times. `each` makes a batch of a list of points."""
    m = np.shape(times)[1]
    rows = container([each(np.repeat(np.arange(m), row)[::-1].tolist()) for row in times])
    return Case(batches=rows, m=m, known=Case(counts=np.sum(times, axis=0)))


@st.composite
def batches(
    draw: st.DrawFn, sizes: list[int], *forms: Any, repeats: int = 0, spare: int = 0
) -> Case:
    """Point 0 is in every batch, 1 + `repeats` times. The last `spare` points are in none."""
    used = max(sizes, default=1) + draw(st.integers(0, 2))
    times = np.zeros((len(sizes), used + spare), dtype=int)
    times[:, 0] = 1 + repeats
    for row, size in zip(times, sizes, strict=True):
        row[draw(st.permutations(range(1, used)))[: size - 1]] = 1
    return _listed(times, *forms)


def _example(counts: list[int], **fields: Any) -> Case:
    return Case(**fields, m=len(counts), known=Case(counts=np.array(counts)))


# Each family has one difficulty, so that it is plain which of them an answer fails at.
COVERING = Cases(
    examples=[
        _example([1, 1, 2], batches=[[0, 2], [2, 1]]),
        _example([2, 1, 2, 3, 1], batches=[[4, 0, 3], [3, 2, 1], [0, 3, 2]]),
        _example([1, 3, 2, 2], batches=[[1, 3], [2, 1], [0, 1], [3, 2]]),
    ]
)
UNUSED = Cases(
    batches([2, 2, 2], spare=2),
    st.builds(_listed, st.just([[0, 1, 1, 0], [0, 1, 0, 1], [0, 0, 1, 1]])),
    count=1,
    examples=[_example([1, 0, 2, 1, 0], batches=[[0, 2], [2, 3]])],
)
REPEATS = Cases(
    batches([2], repeats=1),
    batches([3, 3], repeats=2, spare=1),
    st.builds(_listed, st.just([[0, 150], [0, 150]])),
    st.builds(_listed, st.just([[200, 0], [0, 200], [200, 0]])),
    count=1,
    examples=[_example([1, 1, 3, 0], batches=[[0, 2], [2, 2, 1]])],
)
RAGGED = Cases(batches([3, 3, 1]), batches([1, 4, 2]), st.builds(_listed, st.just([[1]])), count=1)
ARRAYS = Cases(
    batches([3, 3], np.array, spare=1),
    batches([1, 4, 2], np.array),
    batches([3, 3], np.array, repeats=2),
    batches([2, 2, 2], np.array, np.array),
    count=1,
)
RANGES = Cases(examples=[_example([1, 2, 2, 1], bounds=[[0, 3], [1, 4]])])
READ_ONCE = Cases(batches([2, 2, 2]), batches([3, 2], np.array), count=6)
NO_BATCHES = Cases(examples=[_example([0, 0, 0], batches=[])])
