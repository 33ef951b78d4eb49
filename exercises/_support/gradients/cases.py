"""The inputs for gradients.py."""

from collections.abc import Callable
from functools import partial

import numpy as np
from hypothesis import strategies as st
from numpy.typing import ArrayLike

from grader.course.checks import Case, Cases, arrays, shapes

Kinds = tuple[type, type, type]  # of theta, X and y
FLOATS, INTEGERS = (float, float, float), (int, int, int)
MIXED: list[Kinds] = [(int, float, float), (float, int, int), (int, int, float)]
Shapes = st.SearchStrategy[tuple[int, int]]


def _data(
    draw: st.DrawFn, m: int, n: int, n_weights: int, kinds: Kinds
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    return (
        draw(arrays(n_weights, kinds[0])),
        draw(arrays((m, n), kinds[1])),
        draw(arrays(m, kinds[2])),
    )


def _linear_case(theta: ArrayLike, X: ArrayLike, y: ArrayLike, unit: float = 1) -> Case:
    theta, X, y = map(np.array, (theta, X, y))
    return Case(theta=theta, X=X, y=y, known=Case(residuals=X @ theta - y, unit=unit))


@st.composite
def linear(draw: st.DrawFn, shape: Shapes, kinds: Kinds = FLOATS, unit: float = 1) -> Case:
    m, n = draw(shape)
    theta, X, y = _data(draw, m, n, n, kinds)
    return _linear_case(theta * unit, X, y * unit, unit)


@st.composite
def perfect_fits(draw: st.DrawFn) -> Case:
    """Some targets are met exactly, and one feature is 0 throughout."""
    case = draw(linear(shapes()))
    case.X[:, -1] = 0
    case.known.residuals[::2] = 0
    case.y = case.X @ case.theta - case.known.residuals
    return case


@st.composite
def near_fits(draw: st.DrawFn) -> Case:
    """The residuals are a millionth of the targets. All is in powers of 2, so nothing rounds."""
    theta, X, errors = _data(draw, 4, 2, 2, INTEGERS)
    theta, X, residuals = theta + 4096.0, abs(X) * 1.0, errors / 128
    return Case(theta=theta, X=X, y=X @ theta - residuals, known=Case(residuals=residuals, unit=1))


def _around_a_fit(case: Case, at: Callable[[np.ndarray, np.ndarray, np.ndarray], Case]) -> Case:
    """The first theta fits every point. The others miss, on either side of it."""
    y = at(case.theta, case.X, 0 * case.y).known.residuals
    away = 1 + np.arange(len(case.theta)) / 7
    thetas = case.theta + np.outer([0, 0.4, -0.7, 1.1], away).round(2)
    known = [vars(at(theta, case.X, y).known) for theta in thetas]
    stacked = {name: np.array([each[name] for each in known]) for name in known[0]}
    return Case(thetas=thetas, X=case.X, y=y, known=Case(**stacked))


ONE_POINT = st.tuples(st.just(1), st.integers(1, 3))
LINEAR_POINTS = Cases(linear(ONE_POINT), count=3)
LINEAR_DATA = Cases(
    linear(shapes()),
    linear(st.sampled_from([(4, 3), (5, 2), (3, 4)])),
    linear(st.sampled_from([(2, 2), (3, 3)])),
    linear(st.tuples(st.integers(2, 5), st.just(1))),
    linear(st.sampled_from([(37, 5), (300, 2)])),
    linear(shapes(), unit=1e-6),
    linear(shapes(), unit=1e4),
    perfect_fits(),
    near_fits(),
    count=2,
    examples=[_linear_case([1.0, 2], [[1.0, 0.0], [0.0, 1.0], [1.0, 2.0]], [0.0, 3, 0])],
)
LINEAR_FITS = Cases(linear(shapes()).map(partial(_around_a_fit, at=_linear_case)), count=2)
LINEAR_INTEGERS = Cases(
    *(linear(st.sampled_from([(3, 2), (7, 3)]), kinds) for kinds in [INTEGERS, *MIXED]),
    count=1,
    examples=[_linear_case([1, 2], [[1, 0], [0, 1]], [0, 5])],
)
LINEAR_REPEATS = Cases(linear(shapes()), count=1)


def _toy_case(theta: ArrayLike, X: ArrayLike, y: ArrayLike, unit: float = 1) -> Case:
    theta, X, y = map(np.array, (theta, X, y))
    # Complex-step differentiation: for a tiny h, the imaginary part of f(x + ih) is h * f'(x).
    inner, outer = theta[:, None] + 1e-30j * np.eye(2)
    errors = outer * np.tanh(inner * X) - y[:, None]
    slopes = (errors**2 / 2).imag.mean(axis=0) / 1e-30
    known = Case(residuals=errors[:, 0].real, slopes=slopes, unit=unit)
    return Case(theta=theta, X=X, y=y, known=known)


@st.composite
def toy(
    draw: st.DrawFn,
    sizes: tuple[int, int],
    kinds: Kinds = FLOATS,
    unit: float = 1,
    zero_weight: int | None = None,
    zero_point: bool = False,
) -> Case:
    theta, X, y = _data(draw, draw(st.integers(*sizes)), 1, 2, kinds)
    if kinds[:2] == (int, int):
        X = X % 3 - 1  # or the tanh would be flat at every point
        X[0] = 1
    if unit != 1:
        theta, y = theta * [1, unit], y * unit
    if zero_weight is not None:
        theta[zero_weight] = 0
    if zero_point:
        X[-1] = 0
    return _toy_case(theta, X, y, unit)


TOY_POINTS = Cases(toy((1, 1)), count=3)
TOY_DATA = Cases(
    toy((2, 3)),
    toy((4, 6)),
    toy((260, 300)),
    toy((3, 6), unit=1e-6),
    toy((3, 6), unit=1e4),
    toy((3, 6), zero_weight=0),
    toy((3, 6), zero_weight=1),
    toy((3, 6), zero_point=True),
    count=2,
    examples=[_toy_case([0.5, 3], [[0.0], [1.0], [2.0]], [1.0, 2, 1])],
)
TOY_FITS = Cases(toy((3, 6)).map(partial(_around_a_fit, at=_toy_case)), count=4)
TOY_INTEGERS = Cases(
    *(toy((3, 6), kinds) for kinds in [INTEGERS, *MIXED]),
    count=1,
    examples=[_toy_case([2, 3], [[0], [1]], [1, 2])],
)
TOY_REPEATS = Cases(toy((3, 6)), count=1)


def _cubic_case(
    a: ArrayLike, b: ArrayLike, c: float, theta: ArrayLike, h: float, unit: float = 1
) -> Case:
    """For f(t) = a . t^3 + (b . t)^2 + c."""
    a, b, theta = map(np.array, (a, b, theta))
    reach = abs(theta) + h
    # The rounding error of f is divided by h, so a small step allows a larger error.
    scale = (abs(a) @ reach**3 + (abs(b) @ reach) ** 2) * max(1, 1e-5 / h) + c * 1e-5 / h + unit
    known = Case(derivative=3 * a * theta**2 + 2 * (b @ theta) * b, scale=scale)
    return Case(a=a, b=b, c=c, theta=theta, h=h, known=known)


@st.composite
def cubics(
    draw: st.DrawFn,
    sizes: tuple[int, int],
    steps: list[float],
    kind: type = float,
    steep: bool = False,
    centre: int = 0,
    unit: float = 1,
    c: float = 0,
) -> Case:
    n = draw(st.integers(*sizes))
    theta, a, b = draw(arrays(n, kind)), draw(arrays(n)), draw(arrays(n))
    theta, a, b = theta + centre, a * unit, b * unit**0.5
    if steep:  # so steep that the result at 0 tells which step was used
        theta, a = theta * 0, a * 1e12
    return _cubic_case(a, b, c, theta, draw(st.sampled_from(steps)), unit)


CUBICS_OF_ONE_VARIABLE = Cases(cubics((1, 1), [0.5, 0.25, 0.1]), count=3)
CUBICS = Cases(
    cubics((2, 2), [0.5, 0.25, 0.1]),
    cubics((3, 4), [0.5, 0.25, 0.1]),
    cubics((2, 5), [2, 3.0]),
    cubics((2, 3), [1e-3]),
    cubics((2, 2), [1e-6], steep=True),
    cubics((2, 2), [3.0], centre=1000),
    cubics((2, 2), [0.5], unit=1e-12),
    cubics((2, 2), [0.25], c=1e11),
    count=2,
    examples=[_cubic_case([1, 0], [0, 1], 0, [1.0, 5], 0.25)],
)
SMALL_STEPS = Cases(cubics((3, 4), [1e-5]), count=3)
DEFAULT_STEPS = Cases(cubics((2, 2), [1e-6], steep=True), count=1)
INTEGER_THETAS = Cases(
    cubics((2, 4), [0.25, 0.1], int),
    count=2,
    examples=[_cubic_case([1, 0], [0, 1], 0, [1, 5], 0.5)],
)


def _batch_case(theta: ArrayLike, X: ArrayLike, y: ArrayLike, **more: object) -> Case:
    """Row i of `pointwise` is the gradient, on point i alone, of the loss that the trial uses."""
    theta, X, y = map(np.array, (theta, X, y))
    return Case(theta=theta, X=X, y=y, **more, known=Case(pointwise=y[:, None] * (theta - X)))


@st.composite
def points(draw: st.DrawFn, shape: Shapes, kinds: Kinds = FLOATS, **more: object) -> Case:
    m, n = draw(shape)
    theta, X, y = _data(draw, m, n, n, kinds)
    return _batch_case(theta + 9, X, y, **more)  # far from every point, so no gradient is 0


@st.composite
def batches(
    draw: st.DrawFn, data: st.SearchStrategy[Case], sizes: tuple[int, int], repeat: bool = False
) -> Case:
    case = draw(data)
    rows = draw(st.permutations(range(len(case.y))))[: draw(st.integers(*sizes))]
    case.batch = [*rows, rows[0]] if repeat else rows
    return case


def _as_array(case: Case) -> Case:
    case.batch = np.array(case.batch)
    return case


SEVERAL_ROWS = st.sampled_from([(4, 2), (5, 2), (5, 3), (7, 2)])
BATCHES = Cases(
    batches(points(SEVERAL_ROWS), (2, 3)),
    batches(points(SEVERAL_ROWS), (2, 3)).map(_as_array),
    batches(points(SEVERAL_ROWS), (2, 3), repeat=True),
    batches(points(SEVERAL_ROWS, INTEGERS), (2, 3), repeat=True).map(_as_array),
    batches(points(st.sampled_from([(1, 1), (2, 1), (2, 3)])), (2, 2), repeat=True),
    points(st.just((4, 2)), batch=[1, 1, 2, 3]),  # as long as the data
    # These catch an answer that slices from the batch's first row to its last.
    points(st.just((5, 2)), batch=[1, 4, 3]),
    points(st.just((5, 2)), batch=[0, 2, 2]).map(_as_array),
    batches(points(st.just((3, 3))), (2, 2), repeat=True),  # m, n and the batch size coincide
    count=2,
    examples=[_batch_case([10.0], [[3.0], [5.0], [9.0], [4.0]], [1.0, 2, 3, 4], batch=[2, 0, 2])],
)
PLAIN_BATCHES = Cases(points(st.just((5, 3)), batch=[3, 1]), count=2)
SINGLE_ROWS = Cases(points(SEVERAL_ROWS, batch=[2]), count=2)
WHOLE_BATCHES = Cases(batches(points(shapes()), (9, 9)), count=2)
ALL_BATCHES = Cases(
    points(st.just((3, 2)), batch_size=2), points(st.just((2, 3)), batch_size=3), count=2
)
