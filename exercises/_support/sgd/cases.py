"""The inputs for sgd.py.

The trials' gradient is affine in theta. So an update is a matrix that acts on [theta, 1], and a
path is a running product of such matrices.
"""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import numpy as np
from hypothesis import strategies as st

from grader.course.checks import Case, Cases, arrays

Kinds = tuple[type, type]  # of theta0, and of X and y


def gradient_matrix(case: Case, rows: Sequence[int]) -> np.ndarray:
    """Maps [theta, 1] to [g, 0], where g is the trials' gradient on these rows."""
    n, y = len(case.theta0), case.y[rows]
    matrix = np.zeros((n + 1, n + 1))
    matrix[:n, :n], matrix[:n, n] = case.c * y.mean(), -y @ case.X[rows] / len(y)
    return matrix


def _path_of(case: Case, batches: Sequence[Sequence[int]], rates: np.ndarray) -> np.ndarray:
    """Where the updates on these batches lead."""
    identity = np.eye(len(case.theta0) + 1)
    updates = (
        identity - rate * gradient_matrix(case, rows)
        for rows, rate in zip(batches, rates, strict=True)
    )
    products = accumulate(updates, lambda so_far, update: update @ so_far, initial=identity)
    return np.array(list(products))[:, :-1] @ [*case.theta0, 1]


def _with_path(case: Case, batches: list[list[int]], rates: np.ndarray, **known: object) -> Case:
    path = _path_of(case, batches, rates)
    # Rounding error is in proportion to the largest numbers so far.
    scale = np.maximum.accumulate(abs(path).max(axis=1, keepdims=True)) + abs(case.X).max()
    case.known = Case(path=path, scale=scale, batches=batches, rates=rates, **known)
    return case


def _problem(draw: st.DrawFn, m: int, n: int, kinds: Kinds, unit: float) -> dict[str, Any]:
    """All points differ, and theta0 lies above them, so that no gradient is 0 at the start."""
    y: np.ndarray = np.array(draw(st.permutations(range(1, m + 1))), dtype=kinds[1])
    X = draw(arrays((m, n), kinds[1]))
    theta0: np.ndarray = np.array(draw(st.permutations([6, 9, 7, 8]))[:n], dtype=kinds[0])
    if kinds[0] is float:
        theta0 += 0.5
    c = draw(st.sampled_from([1.1, 1.3]))
    return {"c": c, "theta0": theta0 * unit, "X": X * unit, "y": y}


@st.composite
def descents(
    draw: st.DrawFn,
    shape: tuple[int, int],
    n_iterations: int,
    rates: Sequence[float] = (0.1, 0.05, 0.03),
    kinds: Kinds = (float, float),
    unit: float = 1,
    at_minimum: bool = False,
) -> Case:
    rate = draw(st.sampled_from(rates))
    problem = _problem(draw, *shape, kinds, unit)
    case = Case(learning_rate=rate, n_iterations=n_iterations, **problem)
    if at_minimum:
        case.X[:] = case.c * case.theta0.sum()
    return _descent(case)


def _descent(case: Case) -> Case:
    batches = [list(range(len(case.y)))] * case.n_iterations
    return _with_path(case, batches, np.full(case.n_iterations, case.learning_rate))


# The gradient is theta, so each update halves it, as in the stub's example.
_HALVING = Case(
    learning_rate=0.5, n_iterations=3, c=1, theta0=np.array([8.0]), X=np.zeros((2, 1)), y=np.ones(2)
)
DESCENTS = Cases(
    # The example and this case have the same n, so rows kept from call to call show in the path.
    descents((3, 1), 4),
    descents((3, 2), 4),
    descents((2, 3), 5),
    descents((5, 2), 6),
    count=1,
    examples=[_descent(_HALVING)],
)
INTEGER_DESCENTS = Cases(
    descents((3, 2), 3, kinds=(int, float)),
    descents((4, 2), 3, kinds=(int, int)),
    descents((4, 2), 3, kinds=(float, int)),
    count=1,
)
EXTREME_DESCENTS = Cases(
    descents((3, 2), 4, rates=(2, 3)),  # diverges
    descents((3, 2), 4, rates=(0,)),
    descents((4, 2), 4, unit=1e-10),
    descents((4, 2), 4, unit=1e7),
    descents((4, 2), 4, at_minimum=True),
    descents((37, 4), 4, rates=(0.001, 0.002)),
    descents((3, 4), 110, rates=(0.001, 0.002)),
    count=1,
)
FEW_ITERATIONS = Cases(
    descents((3, 2), 0),
    descents((2, 1), 0, kinds=(int, int)),
    descents((2, 2), 1),
    descents((1, 1), 3),
    count=1,
)
KEPT_GRADIENT = Cases(examples=[Case(slope=np.array([2.0, 4.0]))])


@st.composite
def scripts(
    draw: st.DrawFn,
    shape: tuple[int, int],
    batch_size: int,
    n_epochs: int,
    form: str = "arrays",
    lazy: bool = False,
    rates: Sequence[float] = (0.11, 0.07, 0.037),
    decay: float = 1,
    kinds: Kinds = (float, float),
    unit: float = 1,
    repeats: bool = False,
    at_minimum: bool = False,
    first_epoch: Sequence[int] = (),
) -> Case:
    """A run of sgd, with the batches that the sampler will hand out in each epoch.

    An epoch lists the rows in descending order, or as `first_epoch` gives them. Each later epoch
    subtracts 1 from every row number, modulo m, so that it differs from the one before.
    """
    m = shape[0]
    places: np.ndarray = -1 - np.array(first_epoch) if first_epoch else np.arange(m)
    if repeats:  # full batches, in which the first row comes again last
        places = np.arange(m + -m % batch_size).reshape(-1, batch_size)
        places[:, -1] = places[:, 0]
    script = [
        [rows.tolist() for rows in np.split(order, range(batch_size, order.size, batch_size))]
        for order in ((-1 - epoch - places.ravel()) % m for epoch in range(max(n_epochs, 1)))
    ]
    rate = draw(st.sampled_from(rates))
    case = Case(
        n_epochs=n_epochs,
        batch_size=batch_size,
        rate=rate,
        decay=decay,
        epochs=[_in_form(epoch, form) for epoch in script],
        lazy=lazy,
        **_problem(draw, *shape, kinds, unit),
    )
    if at_minimum:
        case.X[:] = case.c * case.theta0.sum()
    return _scripted(case)


def _in_form(epoch: list[list[int]], form: str) -> Any:
    if form == "table":
        return np.array(epoch)
    return [np.array(batch) for batch in epoch] if form == "arrays" else epoch


def _scripted(case: Case) -> Case:
    batches = [list(map(int, batch)) for epoch in case.epochs[: case.n_epochs] for batch in epoch]
    epochs = np.arange(case.n_epochs).repeat(len(case.epochs[0]))
    return _with_path(case, batches, case.rate / (1 + case.decay * epochs), epochs=epochs)


def _plain(epochs: list[Any], decay: int, x: list[int]) -> Case:
    """Small whole numbers, to be worked out by hand."""
    X, y = np.array(x, dtype=float)[:, None], np.arange(1.0, len(x) + 1)
    settings = {"n_epochs": len(epochs), "batch_size": 2, "rate": 0.25, "decay": decay}
    return _scripted(
        Case(**settings, epochs=epochs, lazy=False, c=1, theta0=np.array([8.0]), X=X, y=y)
    )


# The step does not depend on the epoch here, so that a wrong epoch costs nothing.
ONE_EPOCH = Cases(
    # As in DESCENTS, the example and this case have the same n.
    scripts((3, 1), 1, 1, decay=0),
    scripts((5, 2), 2, 1, "lists", decay=0),
    scripts((6, 2), 3, 1, decay=0),
    scripts((7, 2), 3, 1, decay=0),
    scripts((5, 2), 3, 1, decay=0, repeats=True),
    count=1,
    examples=[_plain([[[2, 0], [1]]], 0, [2, 4, 2])],
)
# Only lists of full arrays. An answer that can take no other batches loses just ANY_BATCHES.
EPOCHS = Cases(
    scripts((4, 2), 2, 3),
    scripts((6, 2), 2, 4),
    scripts((9, 2), 3, 3),
    scripts((8, 3), 4, 5),
    count=1,
    examples=[
        _plain(
            [_in_form(e, "arrays") for e in ([[2, 0], [1, 3]], [[0, 1], [3, 2]])], 1, [2, 4, 2, 1]
        )
    ],
)
ANY_BATCHES = Cases(
    scripts((3, 2), 2, 2, "lists"),
    scripts((5, 2), 2, 4, "lists", lazy=True),
    scripts((7, 3), 3, 2, lazy=True),
    scripts((5, 2), 3, 2, "table", repeats=True),
    scripts((3, 2), 3, 2, "lists", repeats=True),
    scripts((3, 2), 5, 2, "lists", repeats=True),
    scripts((3, 2), 5, 2, "lists"),
    scripts((1, 1), 1, 12, "lists"),
    # Batches such as [1, 4, 3] catch an answer that slices from the first row to the last.
    scripts((5, 2), 3, 1, "lists", first_epoch=(1, 4, 3, 0, 2, 2)),
    scripts((5, 2), 4, 1, first_epoch=(1, 1, 3, 4, 0, 4, 2, 3)),
    # X, the path and the table of batches are square, so no shape tells which axis is which.
    scripts((3, 3), 2, 1, "table", first_epoch=(2, 0, 1, 0)),
    count=1,
)
EXTREME_EPOCHS = Cases(
    scripts((4, 2), 2, 3, rates=(2, 3)),  # diverges
    scripts((6, 2), 3, 3, unit=1e-10),
    scripts((6, 2), 3, 3, unit=1e7),
    scripts((6, 2), 3, 3, at_minimum=True),
    count=1,
)
INTEGER_EPOCHS = Cases(
    scripts((4, 2), 2, 2, kinds=(int, float)), scripts((4, 2), 2, 2, kinds=(int, int)), count=1
)
NO_EPOCHS = Cases(scripts((3, 2), 2, 0), scripts((2, 1), 1, 0, kinds=(int, int)), count=1)


def linear_problem(seed: int) -> Case:
    """The lesson's linear problem, and how far the mean of the second epoch's thetas can stray.

    Given X, that mean is linear in the start and in the noise on y. So its distance from [3, 4] is
    a known `drift`, which is next to nothing, plus normal noise of a known `deviation`.
    """
    rng, rate, truth = np.random.default_rng(seed), 0.5, np.array([3.0, 4.0])
    X, theta0 = rng.normal(size=(1000, 2)), np.ones(2)
    # Backwards through the updates: `by_theta` is that mean's derivative by the current theta.
    by_theta, by_noise, blocks = np.zeros((2, 2)), np.zeros((200, 2, 5)), X.reshape(200, 5, 2)
    for update in reversed(range(400)):
        by_theta += np.eye(2) / 200 * (update >= 200)
        effect = rate / 5 * by_theta @ blocks[update % 200].T
        by_noise[update % 200] += effect
        by_theta -= effect @ blocks[update % 200]
    deviation = np.sqrt((by_noise**2).sum(axis=(0, 2)))
    known = Case(truth=truth, drift=by_theta @ (theta0 - truth), deviation=deviation)
    return Case(theta0=theta0, rate=rate, seed=seed, known=known)


# One data set for every seed, so that an answer near the limit always gets the same mark.
LINEAR_PROBLEM = Cases(st.builds(linear_problem, st.just(0)), count=1, statistical=True)
