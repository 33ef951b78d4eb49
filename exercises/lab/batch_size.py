"""SGD on the linear problem with one batch size, and with five times that."""

import numpy as np

from grader.course.checks import Axis, Colour, Figure, Finding, Prediction, Yours, experiment

from .tools.measuring import clearly_less, divergence, first_where, nearest_ratio
from .tools.plotting import loss_map, mark_ends, plot_path
from .tools.problems import BATCH_SIZE, NOISE, RATE, constant, linear_problem
from .tools.training import LINEAR_SGD, sgd_path

RUNS = 10


@experiment(
    module="sgd",
    position=3,
    claim="a larger batch wanders less",
    needs=LINEAR_SGD,
    prediction=Prediction(
        "With a batch five times as large, how far from the best fit does SGD stay late in the "
        "run?",
        ["as far as before", "about half as far", "a fifth as far"],
    ),
)
def batch_size(
    yours: Yours,
    figure: Figure,
    *,
    rate: float = RATE,
    batch_size: int = BATCH_SIZE,
    noise: float = NOISE,
    seed: int = 0,
) -> Finding:
    problem = linear_problem(yours, noise, seed)
    runs = {
        size: np.array([sgd_path(problem, constant(rate), size, updates=200) for _ in range(RUNS)])
        for size in (batch_size, min(5 * batch_size, len(problem.y)))
    }

    firsts = [paths[0] for paths in runs.values()]
    maps = [loss_map(figure, f"Batch size {size}", problem, firsts) for size in runs]
    iterations = Axis("iteration", ticks=range(0, 21, 5))
    start = figure.panel(
        f"The start, mean of {RUNS} runs", iterations, "distance from the best fit", square=True
    )
    numbers, wandering = {}, []
    colours: list[Colour] = ["blue", "red"]
    for (size, paths), panel, colour in zip(runs.items(), maps, colours, strict=False):
        name = f"batch size {size}"
        plot_path(panel, paths[0], colour, "")
        mark_ends(panel, problem)
        distances = problem.distances(paths).mean(axis=0)
        start.line(np.arange(21), distances[:21], colour, name)
        wandering.append(float(np.mean([problem.wandering(path) for path in paths])))
        updates = first_where(distances < distances[0] / 5)
        numbers[f"late distance from the best fit, {name}"] = wandering[-1]
        numbers[f"updates to go 80% of the way, {name}"] = updates
        numbers[f"per-point gradients for those, {name}"] = updates * size

    remarks = divergence({f"batch size {size}": paths for size, paths in runs.items()})
    outcome = nearest_ratio(wandering[0], wandering[-1], [1, 2.2, 5]) if len(runs) > 1 else None
    return Finding(numbers, clearly_less(wandering[-1], wandering[0]), remarks, outcome)
