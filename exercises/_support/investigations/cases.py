"""The inputs of investigations.py: those of measured.py, changed in ways that keep the answer."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from hypothesis import strategies as st

from grader.course.checks import Case, Cases, arrays, seeds

from . import measured
from .problems import BUDGET, KINDS

PASSES = ("fixed_order", "shuffled_epoch")
DRAWS = ("with_replacement", "without_replacement")


@st.composite
def records(draw: st.DrawFn, table: dict[str, list[tuple[int, str]]], name: str) -> Case:
    """A stored record, with its points renumbered and all epochs but the first reordered."""
    m, text = draw(st.sampled_from(table[name]))
    first, *rest = text.split()
    rng = np.random.RandomState(draw(seeds()))
    is_in_order = first.replace("-", "") == "0123456789"[:m]
    numbers = sorted(range(m), key=None if is_in_order else lambda _: rng.rand())
    rest.sort(key=lambda _: rng.rand())
    epochs = [
        [[numbers[int(digit)] for digit in batch] for batch in epoch.split("-")]
        for epoch in (first, *rest)
    ]
    return Case(epochs=epochs, m=m, known=Case(name=name))


def _records_of(table: dict[str, list[tuple[int, str]]], names: Sequence[str]) -> Cases:
    # So many cases that guessing cannot pass.
    return Cases(*(records(table, name) for name in names), count=12)


ALL_RECORDS = _records_of(measured.RECORDS, PASSES + DRAWS)
RECORDS_OF_PASSES = _records_of(measured.RECORDS, PASSES)
RECORDS_OF_DRAWS = _records_of(measured.RECORDS, DRAWS)
MISLEADING_RECORDS = _records_of(measured.MISLEADING, list(measured.MISLEADING))


@st.composite
def gradient_tables(draw: st.DrawFn, rows: Sequence[Any], copies: int) -> Case:
    """A measured table with its rows repeated, shifted and rescaled, which keeps its answer."""
    table, error, size = draw(st.sampled_from(rows))
    unit = draw(st.sampled_from([1, 2, 0.5, 10, 0.25, 3]))
    gradients = unit * (np.tile(table, (copies, 1)) + draw(arrays(len(table[0]), int)))
    return Case(gradients=gradients, error=round(unit * error, 6), known=Case(size=size))


def _small_and_large(rows: Sequence[Any], copies: int) -> Cases:
    halves = rows[:3], rows[3:]
    return Cases(*(gradient_tables(half, copies) for half in halves), count=1)


def _two_points(other: float, error: float) -> Case:
    return Case(gradients=np.array([[1.0], [other]]), error=error)


ONE_FEATURE = _small_and_large(measured.ONE_FEATURE, 5)
SEVERAL_FEATURES = _small_and_large(measured.SEVERAL_FEATURES, 5)
FEW_POINTS = _small_and_large(measured.FEW_POINTS, 1)
LOOSE_ERRORS = Cases(examples=[_two_points(5, 2.5), _two_points(5, 1.5), _two_points(1, 0.5)])


@st.composite
def data_sets(draw: st.DrawFn, rows: Sequence[Any]) -> Case:
    """A measured data set, rotated about the origin, which keeps its largest stable rate."""
    table, rate = draw(st.sampled_from(rows))
    n = len(table[0])
    rotation = np.linalg.qr(np.random.RandomState(draw(seeds())).standard_normal((n, n)))[0]
    return Case(X=(table @ rotation).round(3), known=Case(rate=rate))


def _first_of(rows: Sequence[Any]) -> Case:
    table, rate = rows[0]
    return Case(X=np.array(table), known=Case(rate=rate))


def _data_sets(rows: Sequence[Any]) -> Cases:
    return Cases(data_sets(rows[1:]), count=2, examples=[_first_of(rows)])


CENTRED = _data_sets(measured.CENTRED)
OFF_CENTRE = _data_sets(measured.OFF_CENTRE)
SMALL = _data_sets(measured.SMALL)
# Their rates are so far apart that no constant is near both.
FAR_APART = Cases(examples=[_first_of(measured.CENTRED), _first_of(measured.SMALL)])


def variations(
    rates: Sequence[float],
    sizes: Sequence[int],
    noises: Sequence[float],
    *further: tuple[float, int, float],
) -> Case:
    """One setting, the same with the other rate, batch size and noise in turn, and any further."""
    picks = (0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1)
    settings = [(rates[i], sizes[j], noises[k]) for i, j, k in picks] + list(further)
    distances = [measured.WANDERING[rate][size] * noise for rate, size, noise in settings]
    return Case(settings=settings, known=Case(distances=np.array(distances)))


def _pairs(first: Sequence[float], second: Sequence[float]) -> st.SearchStrategy[Any]:
    return st.tuples(st.sampled_from(first), st.sampled_from(second))


# Few, since an answer may simulate each of them.
SETTINGS = Cases(
    st.builds(
        variations,
        _pairs([0.4, 0.45, 0.5], [0.05, 0.06, 0.07]),
        _pairs([6, 7], [40, 45, 50]),
        _pairs([0.2, 0.3, 0.5, 0.7], [2.0, 2.5, 3.0, 4.0]),
    ),
    count=1,
    # No variation has both a small rate and a large batch.
    examples=[variations([0.5, 0.05], [5, 50], [1.0, 5.0], (0.05, 40, 1.0))],
)


@st.composite
def problems(draw: st.DrawFn, kind: str) -> Case:
    """`seed` is for the answer's generator. That of the data is known to the judge alone."""
    known = Case(kind=kind, seed=draw(seeds()) << 24 | draw(seeds()))
    m, n = draw(st.sampled_from([1000, 900, 1100])), draw(st.sampled_from([8, 7]))
    return Case(m=m, n=n, budget=BUDGET, seed=draw(seeds()), known=known)


PLAIN, NOISY, SORTED, BADLY_SCALED = (
    Cases(problems(kind), count=2, statistical=True) for kind in KINDS
)
