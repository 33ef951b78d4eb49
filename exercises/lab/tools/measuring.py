"""Measurements that make sense on any run, also on one that diverges."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike


def until_diverged(run: ArrayLike, limit: float) -> np.ndarray:
    """The run, with NaN from its first entry beyond the limit on. Plots leave NaN out."""
    run = np.array(run, dtype=float)
    is_within = (np.abs(run) < limit).reshape(len(run), -1).all(axis=1)
    run[~np.logical_and.accumulate(is_within)] = np.nan
    return run


def divergence(runs: Mapping[str, ArrayLike]) -> list[str]:
    """A sentence that names the runs that diverged, if any did."""
    names = "; ".join(name for name, run in runs.items() if np.isnan(run).any())
    why = "The steps overshot further and further. Try a smaller --rate."
    return [f"Diverged: {names}. {why}"] if names else []


def first_where(condition: np.ndarray, when: np.ndarray | None = None) -> float:
    """The first position where the condition holds, or that entry of `when`. Infinity if none."""
    if not condition.any():
        return np.inf
    return float(condition.argmax() if when is None else when[condition.argmax()])


def clearly_less(small: float, large: float, by: float = 1.25) -> bool:
    """Whether two measurements differ by more than luck or rounding would explain."""
    return bool(by * small + 1e-9 < large)


def compare(one: float, other: float, by: float = 1.25) -> int | None:
    """0 if the one is clearly less, 2 if the other is, and 1 if they are alike. None for NaN."""
    if np.isnan([one, other]).any():
        return None
    if clearly_less(one, other, by):
        return 0
    return 2 if clearly_less(other, one, by) else 1


def nearest_ratio(one: float, other: float, ratios: Sequence[float]) -> int | None:
    """The position of the ratio nearest to one / other. None if either diverged, or is about 0."""
    if not (1e-9 < one < np.inf and 1e-9 < other < np.inf):
        return None
    return int(np.abs(np.log(np.divide(ratios, one / other))).argmin())
