"""Estimate one derivative of the linear problem 1,000 times, always at the start [1, 1].

Then do it again with batches four times as large.
"""

import numpy as np

from grader.course.checks import Axis, Colour, Figure, Finding, Prediction, Yours, experiment

from .tools.measuring import nearest_ratio
from .tools.problems import BATCH_SIZE, NOISE, START, linear_problem, many_batches

ESTIMATES = 1000


@experiment(
    module="samplers",
    position=1,
    claim="the estimates scatter, but their mean is the exact derivative",
    needs=[
        "gradients.squared_loss_gradient",
        "gradients.minibatch_gradient",
        "samplers.with_replacement",
    ],
    prediction=Prediction(
        "With four times as many points in a batch, how widely do the estimates scatter?",
        ["as widely as before", "half as widely", "a quarter as widely"],
    ),
)
def unbiased(
    yours: Yours,
    figure: Figure,
    *,
    batch_size: int = BATCH_SIZE,
    noise: float = NOISE,
    seed: int = 0,
) -> Finding:
    problem = linear_problem(yours, noise, seed)
    gradient, theta, X, y = problem.gradient, np.array(START), problem.X, problem.y
    exact = gradient(theta, X, y)[0]

    spread = figure.panel("Single estimates", "derivative with respect to θ[0]", "density")
    running = figure.panel(
        "Their running mean", Axis("estimates so far", log=True), "mean estimate"
    )
    sizes: dict[Colour, int] = {"blue": batch_size, "red": 4 * batch_size}
    deviations = []
    numbers, holds = {"exact derivative": exact}, True
    counts = np.arange(1, ESTIMATES + 1)
    for colour, size in sizes.items():
        batches = many_batches(yours.with_replacement, len(y), size, ESTIMATES, problem.rng)
        values = np.array([yours.minibatch_gradient(gradient, theta, X, y, b)[0] for b in batches])
        density, edges = np.histogram(values[np.isfinite(values)], bins=30, density=True)
        spread.bars((edges[:-1] + edges[1:]) / 2, density, colour, width=edges[1] - edges[0])
        running.line(counts, values.cumsum() / counts, colour, f"batch size {size}")
        deviations.append(values.std())
        numbers[f"mean of {ESTIMATES:,} estimates, batch size {size}"] = values.mean()
        numbers[f"their deviation, batch size {size}"] = values.std()
        # The mean of so many is rarely off by more than four of its own deviations.
        holds &= bool(abs(values.mean() - exact) < 4 * values.std() / np.sqrt(ESTIMATES))

    spread.rule("x", exact, label="exact derivative")
    running.rule("y", exact)
    return Finding(numbers, holds, outcome=nearest_ratio(deviations[0], deviations[1], [1, 2, 4]))
