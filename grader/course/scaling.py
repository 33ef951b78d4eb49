"""Recognises values that are right but for a factor c * m^a * n^b, for data of shape (m, n)."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from grader.course.symptoms import Attempts

_MIN_CASES = 4
_POWERS = sorted(product((0, 1, -1, 2), (0, -1, 1)), key=lambda pair: np.abs(pair).sum())
# Only these constants are named, since a diagnosis is fixed text and may hold no computed value.
_CONSTANTS = {
    2: "there is a factor 2 too many, or a 1/2 is lost",
    0.5: "there is a 1/2 too many",
    4: "there is a factor 4 too many",
    0.25: "there is a factor 1/4 too many",
}
_BY_ROWS = {
    1: "there is a factor m too many, as when a sum stands for a mean",
    -1: "there is a division by m too many, as when a mean stands for a sum",
    2: "it is multiplied by m where it should be divided by it",
}
_BY_COLUMNS = {
    1: "there is a factor n too many, the number of columns",
    -1: "it is divided by n, the number of columns",
}


@dataclass(frozen=True)
class Factor:
    constant: float
    rows: int  # the power of m
    columns: int  # and of n

    @property
    def descriptions(self) -> list[str]:
        size = abs(self.constant)
        named = (words for each, words in _CONSTANTS.items() if np.isclose(size, each, 1e-3))
        constant = None if np.isclose(size, 1, 1e-3) else next(named, "a constant factor is off")
        sign = "the sign is flipped" if self.constant < 0 else None
        descriptions = sign, _BY_ROWS.get(self.rows), _BY_COLUMNS.get(self.columns), constant
        return [each for each in descriptions if each]


def factor_of(failures: Attempts) -> Factor | None:
    """The factor by which most of these wrong values differ from the right ones, if any."""
    ratios, usable = [], []
    for each in failures:
        try:
            actual, expected = (np.ravel(it).astype(float) for it in (each.actual, each.expected))
            ratio = actual @ expected / (expected @ expected)
        except (ValueError, TypeError):
            continue
        if np.abs(actual - ratio * expected).max() <= 1e-6 * np.abs(actual).max():
            ratios.append(ratio)
            usable.append(each)
    is_most = 3 * len(usable) >= 2 * len(failures)
    return fit_factor(usable, np.array(ratios), 1e-6) if is_most else None


def fit_factor(attempts: Attempts, ratios: np.ndarray, tolerance: float) -> Factor | None:
    """The simplest factor that gives nearly all of these ratios, if the cases vary enough."""
    if len({np.asarray(each.expected).tobytes() for each in attempts}) < _MIN_CASES:
        return None
    shapes = np.array([(*np.shape(getattr(each.case, "X", 0)), 1, 1)[:2] for each in attempts])
    for a, b in _POWERS:
        constants = ratios / (shapes[:, 0] ** float(a) * shapes[:, 1] ** float(b))
        constant = np.median(constants)
        fits = np.isclose(constants, constant, tolerance, atol=0)
        if fits.sum() >= max(_MIN_CASES, 0.85 * len(fits)) and 1e-6 < abs(constant) < 1e6:
            # With one m throughout, a factor m cannot be told from a constant.
            is_settled = len(set(shapes[fits, 0])) > 1 or (shapes[:, 0] == 1).all()
            factor = Factor(float(constant), a, b)
            return factor if is_settled and factor.descriptions else None
    return None
