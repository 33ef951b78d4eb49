"""How the answers of sgd.py are called."""

from collections.abc import Iterable
from copy import deepcopy
from typing import Any

import numpy as np

from grader.course.checks import Case, Seen, Watched, calls, snapshot

_GRADIENT = "gradient = lambda theta, X, y: y @ (c * theta.sum() - X) / len(y)\n"
_DESCEND = f"""{_GRADIENT}\
ANSWER(gradient, theta0, X, y, learning_rate=learning_rate,
    n_iterations=n_iterations)"""
_FOLLOW = f"""{_GRADIENT}\
step = lambda g, epoch: rate / (1 + decay * epoch) * g
draws = ((b for b in e) if lazy else e for e in epochs * 99)
ANSWER(gradient, theta0, X, y, step=step, batch_size=batch_size,
    sampler=lambda m, batch_size, rng: next(draws),
    n_epochs=n_epochs, rng=np.random.default_rng(0))"""


@calls(_DESCEND)
def descend(answer: Any, case: Case) -> Seen:
    arguments, spy = Watched(theta0=case.theta0, X=case.X, y=case.y), _Spy(case)
    settings = {"learning_rate": case.learning_rate, "n_iterations": case.n_iterations}
    path = answer(spy.gradient, case.theta0, case.X, case.y, **settings)
    return Seen(path=snapshot(path), changed=arguments.changed(), **spy.notes())


@calls(_FOLLOW)
def follow_script(answer: Any, case: Case) -> Seen:
    """The sampler hands out `case.epochs`, one per call. It and `step` note their calls."""
    own_rng, spy = np.random.default_rng(0), _Spy(case)
    samplings: list[Seen] = []
    steps: list[Seen] = []

    def sampler(m: int, batch_size: int, rng: np.random.Generator) -> Iterable[Any]:
        batches = case.epochs[len(samplings) % len(case.epochs)]
        samplings.append(Seen(sizes=snapshot([m, batch_size]), same_rng=rng is own_rng))
        return (batch for batch in batches) if case.lazy else batches

    def step(g: np.ndarray, epoch: int) -> np.ndarray:
        if isinstance(epoch, np.ndarray | list) and np.ndim(epoch):
            raise ValueError("step(g, epoch) gets an array as the epoch")
        result = case.rate / (1 + case.decay * epoch) * np.asarray(g)
        given = {"g": snapshot(g), "epoch": float(epoch), "result": snapshot(result)}
        steps.append(Seen(**given, last_gradient=spy.last, n_samplings=len(samplings)))
        return result

    arguments = Watched(theta0=case.theta0, X=case.X, y=case.y)
    settings = {"batch_size": case.batch_size, "n_epochs": case.n_epochs, "rng": own_rng}
    path = answer(spy.gradient, case.theta0, case.X, case.y, step=step, sampler=sampler, **settings)
    notes = {"samplings": samplings, "steps": steps, "targets": np.array(spy.targets)}
    return Seen(path=snapshot(path), changed=arguments.changed(), **notes, **spy.notes())


@calls(_DESCEND)
def descend_twice(answer: Any, case: Case) -> Seen:
    for_floats = descend(answer, _in_floats(case)).path
    return Seen(for_floats=for_floats, **vars(descend(answer, case)))


@calls(_FOLLOW)
def follow_script_twice(answer: Any, case: Case) -> Seen:
    for_floats = follow_script(answer, _in_floats(case)).path
    return Seen(for_floats=for_floats, **vars(follow_script(answer, case)))


@calls("""
    theta0, X, y = np.ones(2), np.ones((4, 2)), np.ones(4)
    ANSWER(lambda theta, X, y: slope, theta0, X, y,
        learning_rate=0.5, n_iterations=3)
    slope
""")
def descend_a_slope(answer: Any, case: Case) -> Seen:
    """The gradient is always the one array `case.slope`, so that a change to it shows."""
    arrays = np.ones(2), np.ones((4, 2)), np.ones(4)
    answer(lambda theta, X, y: case.slope, *arrays, learning_rate=0.5, n_iterations=3)
    return Seen(slope=snapshot(case.slope))


@calls("""
    ANSWER(lambda theta, X, y: slope, np.ones(2), np.ones((4, 2)),
        np.ones(4), step=lambda g, epoch: 0.5 * np.array(g),
        sampler=lambda m, batch_size, rng: np.arange(4).reshape(2, 2),
        batch_size=2, n_epochs=2, rng=np.random.default_rng(0))
    slope
""")
def follow_a_slope(answer: Any, case: Case) -> Seen:
    answer(
        lambda theta, X, y: case.slope,
        np.ones(2),
        np.ones((4, 2)),
        np.ones(4),
        step=lambda g, epoch: 0.5 * np.array(g),
        sampler=lambda m, batch_size, rng: np.array([[0, 1], [2, 3]]),
        batch_size=2,
        n_epochs=2,
        rng=np.random.default_rng(0),
    )
    return Seen(slope=snapshot(case.slope))


@calls("""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(1000, 2))
    y = X @ [3, 4] + rng.normal(size=1000)
    from exercises._support.sgd.trials import loss_gradient
    table = np.arange(1000).reshape(200, 5)
    ANSWER(loss_gradient, theta0, X, y, step=lambda g, epoch: rate * g,
        sampler=lambda m, batch_size, rng: table,
        batch_size=5, n_epochs=2, rng=rng)
""")
def fit_a_plane(answer: Any, case: Case) -> Seen:
    """The points are in random order already, so the batches can be a fixed table."""
    rng = np.random.default_rng(case.seed)
    X = rng.normal(size=(1000, 2))
    path = answer(
        loss_gradient,
        case.theta0,
        X,
        X @ [3, 4] + rng.normal(size=1000),
        step=lambda g, epoch: case.rate * np.asarray(g),
        sampler=lambda m, batch_size, rng: np.arange(1000).reshape(200, 5),
        batch_size=5,
        n_epochs=2,
        rng=rng,
    )
    return Seen(path=snapshot(path))


def loss_gradient(theta: np.ndarray, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    theta, X, y = np.asarray(theta), np.asarray(X), np.asarray(y)
    _require_matching_shapes(theta, X, y)
    first, second = X.T
    residuals = theta[0] * first + theta[1] * second - y
    return np.array([residuals @ first, residuals @ second]) / len(first)


def _require_matching_shapes(theta: np.ndarray, X: np.ndarray, y: np.ndarray) -> None:
    if X.shape != y.shape + theta.shape or y.ndim != 1 or theta.ndim != 1:
        misfit = "rows" if X.ndim == 2 and X.shape[1:] == theta.shape else "arguments"
        raise ValueError(
            f"gradient(theta, X, y) gets {misfit} that do not fit: "
            f"the shapes are {theta.shape}, {X.shape} and {y.shape}"
        )


def _in_floats(case: Case) -> Case:
    arrays = {name: getattr(case, name).astype(float) for name in ("theta0", "X", "y")}
    return Case(**deepcopy(vars(case)) | arrays)


class _Spy:
    """Notes the calls of a gradient: the mean over the points of y * (c * sum(theta) - x)."""

    def __init__(self, case: Case) -> None:
        self._c, self._count = case.c, 0
        self._thetas: list[list[float]] = []
        self.targets: list[float] = []
        self.last: np.ndarray | None = None

    def gradient(self, theta: np.ndarray, X: np.ndarray, y: np.ndarray) -> np.ndarray:
        theta, X, y = np.asarray(theta), np.asarray(X), np.asarray(y)
        _require_matching_shapes(theta, X, y)
        self._count += 1
        self.targets += y.tolist()
        if self._thetas[-1:] != [theta.tolist()]:
            self._thetas.append(theta.tolist())
        self.last = g = y @ (self._c * theta.sum() - X) / len(X)
        return g.copy()

    def notes(self) -> dict[str, Any]:
        thetas = np.array(self._thetas, dtype=float)
        return {"thetas": thetas, "n_gradients": self._count}
