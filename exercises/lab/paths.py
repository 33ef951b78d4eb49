"""Gradient descent and SGD on the linear problem, for 20 epochs each.

Where do they go, and what does that cost?
"""

import numpy as np

from grader.course.checks import Axis, Colour, Figure, Finding, Prediction, Yours, experiment

from .tools.measuring import clearly_less, divergence, first_where
from .tools.plotting import log_spaced, loss_map, mark_ends, plot_path
from .tools.problems import BATCH_SIZE, NOISE, RATE, START, constant, linear_problem
from .tools.training import LINEAR_SGD, descent_path, sgd_path

EPOCHS = 20
ON_THE_MAP = 200  # more updates would only blacken the spot
ROUNDING = 1e-12  # a logarithmic axis has no place for a loss of 0


@experiment(
    module="sgd",
    position=1,
    claim="SGD gets close with far less work than gradient descent, "
    "and then wanders if the data are noisy",
    needs=[*LINEAR_SGD, "sgd.gradient_descent"],
    prediction=Prediction(
        "Which method gets close to the best fit with less work, and which ends closer to it?",
        [
            "gradient descent does both",
            "SGD gets close with less work, and gradient descent ends closer",
            "gradient descent gets close with less work, and SGD ends closer",
            "SGD does both",
        ],
    ),
)
def paths(
    yours: Yours,
    figure: Figure,
    *,
    rate: float = RATE,
    batch_size: int = BATCH_SIZE,
    noise: float = NOISE,
    seed: int = 0,
) -> Finding:
    problem = linear_problem(yours, noise, seed)
    m, per_epoch = len(problem.y), problem.updates_per_epoch(batch_size)
    runs = {
        "SGD": sgd_path(problem, constant(rate), batch_size, updates=EPOCHS * per_epoch),
        "gradient descent": descent_path(problem, rate, updates=EPOCHS),
    }
    at_start, lowest = problem.losses(np.array([START, problem.goal]))
    close = lowest + (at_start - lowest) / 10

    beginnings = [path[: ON_THE_MAP + 1] for path in runs.values()]
    on_map = loss_map(figure, f"The paths, up to update {ON_THE_MAP}", problem, beginnings)
    work_axis = Axis("per-point gradients computed", log=True)
    by_work = figure.panel("The loss against work", work_axis, Axis("loss", log=True))
    needed, wandering = {}, {}
    colours: list[Colour] = ["blue", "red"]
    for (name, path), size, colour in zip(runs.items(), (batch_size, m), colours, strict=True):
        plot_path(on_map, path[: ON_THE_MAP + 1], colour, name, dots=name != "SGD")
        shown = log_spaced(len(path))
        epochs, updates = np.divmod(shown, problem.updates_per_epoch(size))
        work, losses = epochs * m + updates * size, problem.losses(path[shown])
        # Stairs, since the loss stays as it is until an update has been paid for in full.
        stairs = np.maximum(work, 1).repeat(2)[1:], np.maximum(losses, ROUNDING).repeat(2)[:-1]
        by_work.line(*stairs, colour, name)
        needed[name], wandering[name] = first_where(losses < close, work), problem.wandering(path)
    mark_ends(on_map, problem)

    numbers = {f"gradients for 90% of the loss's fall, {name}": n for name, n in needed.items()}
    numbers |= {f"late distance from the best fit, {name}": d for name, d in wandering.items()}
    is_cheaper = clearly_less(needed["SGD"], needed["gradient descent"], by=2)
    last = problem.distances(runs["gradient descent"][-1])
    ends_further = clearly_less(float(last), wandering["SGD"])
    if remarks := divergence(runs):
        return Finding(numbers, False, remarks)
    if comes_to_rest := noise == 0 and wandering["SGD"] < 1e-6:
        remarks = ["Without noise all points agree on the best θ, so SGD comes to rest there too."]
    holds = is_cheaper and (comes_to_rest if noise == 0 else ends_further)
    if needed["SGD"] == needed["gradient descent"]:
        return Finding(numbers, holds, remarks)
    outcome = (needed["SGD"] < needed["gradient descent"]) + 2 * (not ends_further)
    return Finding(numbers, holds, remarks, outcome)
