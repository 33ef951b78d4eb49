"""Batch, mini-batch and per-point Adaline on two species of Iris, standardised."""

from functools import partial
from typing import Any

import numpy as np

from grader.course.checks import Axis, Colour, Figure, Finding, Prediction, Yours, experiment

from .tools.iris import two_species, with_ones
from .tools.measuring import compare, divergence, until_diverged
from .tools.plotting import epoch_axis, plot_by_epoch, plot_path

EPOCHS = 20
SLIDERS = {"rate": (1e-4, 0.1)}


@experiment(
    module="adaline",
    position=1,
    claim="the three trainers arrive at nearly the same weights",
    needs=[
        "adaline.standardize",
        "adaline.Adaline",
        "adaline.AdalineGD",
        "adaline.AdalineSGD",
        "adaline.AdalineMiniBatch",
    ],
    prediction=Prediction(
        "Which trainer has the lower cost in the first epoch?",
        ["batch", "they have about the same", "per-point"],
    ),
)
def adaline(
    yours: Yours, figure: Figure, *, rate: float = 0.01, batch_size: int = 5, seed: int = 0
) -> Finding:
    raw, y = two_species()
    X = yours.standardize(raw)
    best = np.linalg.lstsq(with_ones(X), y)[0]
    # Batch Adaline's cost is a sum. Divided by m, it is on the scale of the other two.
    trainers: list[tuple[str, Any, int, Colour, float]] = [
        ("batch", yours.AdalineGD, len(y), "red", 1.5),
        ("mini-batch", partial(yours.AdalineMiniBatch, batch_size=batch_size), 1, "orange", 3.5),
        ("per-point", yours.AdalineSGD, 1, "blue", 1),
    ]

    costs = figure.panel("Cost", epoch_axis(1, EPOCHS), Axis("cost per point", log=True))
    sepal = Axis("sepal length, standardised", limits=(-2.5, 2.8))
    petal = Axis("petal length, standardised", limits=(-2, 2))
    boundaries = figure.panel("Decision boundary", sepal, petal)
    boundaries.points(X[y < 0, 0], X[y < 0, 1], label="setosa")
    boundaries.points(X[y > 0, 0], X[y > 0, 1], "green", "versicolor", shape="triangle", size=5)
    by_weight = Axis("sepal weight", limits=(-0.5, 1)), Axis("petal weight", limits=(-0.2, 1.3))
    weights = figure.panel("The weights' paths", *by_weight, new_row=True)
    close_up = figure.panel("Close up: the end of the run", "sepal weight", "petal weight")
    numbers, runs = {}, {}
    for name, trainer, divisor, colour, width in trainers:
        # Equal seeds give equal fits, so ever longer fits show the weights after each epoch.
        models = [
            trainer(eta=rate, n_iter=n, random_state=seed).fit(X, y) for n in range(1, EPOCHS + 1)
        ]
        cost = until_diverged(np.divide(models[-1].cost_, divisor), limit=1e4)
        right = np.sum(np.asarray(models[-1].predict(X)) == y)
        later = [np.array(model.w_) for model in models]
        models[0].reset(2)
        path = until_diverged([models[0].w_, *later], limit=1e4)
        runs[name] = until_diverged(path, limit=10)

        plot_by_epoch(costs, 1, cost, colour, name, width)
        if name == "per-point":
            path = _after_each_point(models[0], X, y, seed)
            last = path[-len(y) :]
        else:
            last = path[-5:]
        plot_path(weights, path[:, 1:], colour, "", dots=name != "per-point")
        close_up.line(last[:, 1], last[:, 2], colour, width=1, dots=name != "per-point")
        (bias, by_sepal, by_petal), ends = runs[name][-1], np.array([-3, 3])
        boundaries.line(ends, -(bias + by_sepal * ends) / by_petal, colour, width=width)
        numbers[f"{name}: cost per point, first epoch"] = cost[0]
        numbers[f"{name}: cost per point, epoch {EPOCHS}"] = cost[-1]
        numbers[f"{name}: distance from the best weights"] = np.linalg.norm(runs[name][-1] - best)
        numbers[f"{name}: flowers right, of {len(y)}"] = np.nan if np.isnan(bias) else right

    for panel in (weights, close_up):
        panel.points(best[1], best[2], "ink", "best weights", shape="star", size=12)

    holds = all(np.linalg.norm(path[-1] - best) < 0.1 for path in runs.values())
    batch, _, per_point = (value for label, value in numbers.items() if "first epoch" in label)
    return Finding(numbers, holds, divergence(runs), compare(batch, per_point))


def _after_each_point(model: Any, X: np.ndarray, y: np.ndarray, seed: int) -> np.ndarray:
    """`fit` shows only where an epoch ends, so here the points are fed in one at a time."""
    rng, path = np.random.default_rng(seed), [np.array(model.w_)]
    for row in np.concatenate([rng.permutation(len(y)) for _ in range(EPOCHS)]):
        model.partial_fit(X[[row]], y[[row]])
        path.append(np.array(model.w_))
    return until_diverged(path, limit=1e4)
