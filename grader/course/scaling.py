"""Recognises values that are right but for a factor c * m^a * n^b.

(m, n) is the shape of a matrix among the fields of the case.
"""

from dataclasses import dataclass
from itertools import product

import numpy as np

from grader.course.symptom_tools import matrix_shapes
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
    1: "there is a factor too many, the number of rows of {}, as when a sum stands for a mean",
    -1: "it is divided by the number of rows of {} once too often, as when a mean stands for a sum",
    2: "it is multiplied by the number of rows of {} where it should be divided by it",
}
_BY_COLUMNS = {
    1: "there is a factor too many, the number of columns of {}",
    -1: "it is divided by the number of columns of {}",
}


@dataclass(frozen=True)
class Factor:
    constant: float
    rows: int  # the power of m
    columns: int  # and of n
    matrix: str  # the name of the field whose shape is (m, n)

    @property
    def descriptions(self) -> list[str]:
        size = abs(self.constant)
        named = (words for each, words in _CONSTANTS.items() if np.isclose(size, each, 1e-3))
        constant = None if np.isclose(size, 1, 1e-3) else next(named, "a constant factor is off")
        sign = "the sign is flipped" if self.constant < 0 else None
        descriptions = sign, _BY_ROWS.get(self.rows), _BY_COLUMNS.get(self.columns), constant
        return [each.format(self.matrix) for each in descriptions if each]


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
    of_cases = [matrix_shapes(each) for each in attempts]
    for matrix in sorted(set().union(*of_cases)) or [""]:
        shapes = np.array([each.get(matrix, (1, 1)) for each in of_cases])
        if factor := _fit_to_matrix(matrix, shapes, ratios, tolerance):
            return factor
    return None


def _fit_to_matrix(
    matrix: str, shapes: np.ndarray, ratios: np.ndarray, tolerance: float
) -> Factor | None:
    for a, b in _POWERS:
        constants = ratios / (shapes[:, 0] ** float(a) * shapes[:, 1] ** float(b))
        constant = np.median(constants)
        fits = np.isclose(constants, constant, tolerance, atol=0)
        if fits.sum() >= max(_MIN_CASES, 0.85 * len(fits)) and 1e-6 < abs(constant) < 1e6:
            # With one m throughout, a factor m cannot be told from a constant.
            is_settled = len(set(shapes[fits, 0])) > 1 or (shapes[:, 0] == 1).all()
            factor = Factor(float(constant), a, b, matrix)
            return factor if is_settled and factor.descriptions else None
    return None
