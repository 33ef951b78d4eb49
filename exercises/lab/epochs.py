"""Fifty epochs of SGD and of gradient descent on the linear problem, with two rulers."""

import numpy as np

from grader.course.checks import Axis, Figure, Finding, Prediction, Yours, experiment

from .tools.measuring import divergence
from .tools.plotting import log_spaced
from .tools.problems import BATCH_SIZE, NOISE, RATE, constant, linear_problem
from .tools.training import LINEAR_SGD, descent_path, sgd_path

EPOCHS = 50


@experiment(
    module="sgd",
    position=2,
    claim="an epoch is ceil(m / batch_size) iterations: two rulers for one curve",
    needs=[*LINEAR_SGD, "sgd.gradient_descent"],
    prediction=Prediction(
        "Which method has the lower loss after ten iterations, and which after one epoch?",
        [
            "gradient descent both times",
            "SGD after ten iterations, and gradient descent after one epoch",
            "gradient descent after ten iterations, and SGD after one epoch",
            "SGD both times",
        ],
    ),
)
def epochs(
    yours: Yours,
    figure: Figure,
    *,
    rate: float = RATE,
    batch_size: int = BATCH_SIZE,
    noise: float = NOISE,
    seed: int = 0,
) -> Finding:
    problem = linear_problem(yours, noise, seed)
    per_epoch = problem.updates_per_epoch(batch_size)
    path = sgd_path(problem, constant(rate), batch_size, updates=EPOCHS * per_epoch)
    iterations = len(path) - 1
    # A loss on all points costs as much as a whole epoch, so only some iterations get one.
    shown = np.union1d(log_spaced(len(path)), [per_epoch])
    losses = problem.losses(path[shown])
    descent = problem.losses(descent_path(problem, rate, EPOCHS))

    for unit, length in (("iteration", 1), ("epoch", per_epoch)):
        panel = figure.panel(f"Counted in {unit}s", Axis(unit, log=True), Axis("loss", log=True))
        panel.line(shown / length, losses, "blue", "SGD", width=1)
        panel.line(np.arange(EPOCHS + 1), descent, "red", "gradient descent", dots=True)
    figure.share_y(figure.panels)

    numbers = {
        "epochs": EPOCHS,
        "iterations": iterations,
        "iterations per epoch": iterations / EPOCHS,
        "loss at the start": losses[0],
        "mean loss after the first epoch": losses[shown > per_epoch].mean(),
        "loss of the best fit": problem.loss(problem.goal, problem.X, problem.y),
    }
    remarks = divergence({"SGD": path, "gradient descent": descent})
    leads = losses[10] < descent[10], losses[shown == per_epoch][0] < descent[1]
    outcome = None if remarks or per_epoch == 1 else int(leads[0] + 2 * leads[1])
    return Finding(numbers, iterations == EPOCHS * per_epoch, remarks, outcome)
