"""Average 25 SGD runs on 100 points, and lay gradient descent beside them.

The rate and the noise are those of the linear problem. The toy net keeps its usual ones.
"""

import numpy as np

from grader.course.checks import Colour, Figure, Finding, Prediction, Yours, experiment

from .tools.measuring import clearly_less, divergence, nearest_ratio
from .tools.problems import (
    BATCH_SIZE,
    NOISE,
    RATE,
    TOY_NET_NOISE,
    TOY_NET_RATE,
    constant,
    linear_problem,
    toy_net_problem,
)
from .tools.training import descent_path, sgd_path

RUNS = 25
UPDATES = 40


@experiment(
    module="sgd",
    position=6,
    claim="the mean of many SGD runs keeps closer to gradient descent than one run does",
    needs=[
        "gradients.squared_loss_gradient",
        "gradients.toy_net_gradient",
        "samplers.with_replacement",
        "sgd.gradient_descent",
        "sgd.sgd",
    ],
    prediction=Prediction(
        "On the linear problem, how far does the mean of 25 runs stray from the path of "
        "gradient descent?",
        ["as far as one run does", "about a fifth as far", "a twenty-fifth as far"],
    ),
)
def mean_of_runs(
    yours: Yours,
    figure: Figure,
    *,
    rate: float = RATE,
    batch_size: int = BATCH_SIZE,
    noise: float = NOISE,
    seed: int = 0,
) -> Finding:
    setups = [
        ("linear problem", linear_problem(yours, noise, seed, m=100), rate),
        ("toy net", toy_net_problem(yours, TOY_NET_NOISE, seed), TOY_NET_RATE),
    ]
    numbers, holds, all_runs = {}, True, {}
    colours: list[Colour] = ["blue", "orange"]
    outcomes = []
    for name, problem, its_rate in setups:
        panel = figure.panel(f"The {name}: 100 points, rate {its_rate:g}", "iteration", "θ")
        step = constant(its_rate)
        runs = np.array(
            [sgd_path(problem, step, batch_size, UPDATES, "with_replacement") for _ in range(RUNS)]
        )
        mean, deviation = runs.mean(axis=0), runs.std(axis=0)
        descent = descent_path(problem, its_rate, UPDATES)
        iterations = np.arange(len(mean))
        for j, colour in enumerate(colours):
            panel.band(iterations, (mean - deviation)[:, j], (mean + deviation)[:, j], colour)
            panel.line(iterations, mean[:, j], colour, f"θ[{j}]: mean ± deviation of {RUNS} runs")
            panel.line(np.arange(len(descent)), descent[:, j], "ink", "gradient descent", width=1)

        of_one = np.linalg.norm(runs - descent, axis=-1).mean()
        of_mean = np.linalg.norm(mean - descent, axis=-1).mean()
        numbers[f"{name}: one run's distance from gradient descent"] = of_one
        numbers[f"{name}: the distance of the mean of {RUNS} runs"] = of_mean
        holds &= clearly_less(of_mean, of_one)
        outcomes.append(nearest_ratio(of_one, of_mean, [1, 5, 25]))
        all_runs[f"SGD on the {name}"] = runs
    return Finding(numbers, holds, divergence(all_runs), outcomes[0])
