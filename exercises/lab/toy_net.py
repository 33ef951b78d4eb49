"""Gradient descent and SGD on the toy net, whose loss is a curved valley and not a bowl."""

import numpy as np

from grader.course.checks import Axis, Colour, Figure, Finding, Prediction, Yours, experiment

from .tools.measuring import compare, divergence, first_where
from .tools.plotting import epoch_axis, loss_map, mark_ends, plot_path
from .tools.problems import BATCH_SIZE, TOY_NET_NOISE, TOY_NET_RATE, constant, toy_net_problem
from .tools.training import descent_path, sgd_path

EPOCHS = 20
NEAR = 0.25
VALLEY = [(0.6, 5.4), (5.4, 0.6)]  # the map reaches these corners, to show the bend


@experiment(
    module="sgd",
    position=5,
    claim="SGD gets near the true theta in fewer epochs than gradient descent",
    needs=[
        "gradients.toy_net_loss",
        "gradients.toy_net_gradient",
        "samplers.shuffled_epoch",
        "sgd.gradient_descent",
        "sgd.sgd",
    ],
    prediction=Prediction(
        "The loss is no longer a bowl. Which method comes near the true θ in fewer epochs?",
        ["SGD", "they need about as many", "gradient descent"],
    ),
)
def toy_net(
    yours: Yours,
    figure: Figure,
    *,
    rate: float = TOY_NET_RATE,
    batch_size: int = BATCH_SIZE,
    noise: float = TOY_NET_NOISE,
    seed: int = 0,
) -> Finding:
    problem = toy_net_problem(yours, noise, seed)
    per_epoch = problem.updates_per_epoch(batch_size)
    runs = {
        "SGD": sgd_path(problem, constant(rate), batch_size, updates=EPOCHS * per_epoch),
        "gradient descent": descent_path(problem, rate, updates=EPOCHS),
    }

    title = "The paths on the loss's contours"
    on_map = loss_map(figure, title, problem, [VALLEY, *runs.values()], valley=True)
    by_epoch = figure.panel(
        "The loss against epochs", epoch_axis(0, EPOCHS), Axis("loss", log=True)
    )
    numbers, needed = {}, {}
    colours: list[Colour] = ["blue", "red"]
    for (name, path), length, colour in zip(runs.items(), (per_epoch, 1), colours, strict=True):
        epochs, distances = np.arange(len(path)) / length, problem.distances(path)
        plot_path(on_map, path, colour, name, dots=name != "SGD")
        by_epoch.line(epochs, problem.losses(path), colour, width=1, dots=name != "SGD")
        needed[name] = first_where(distances < NEAR, epochs)
        numbers[f"epochs to come within {NEAR} of [2, 3], {name}"] = needed[name]
        numbers[f"distance after {EPOCHS} epochs, {name}"] = distances[-1]
    mark_ends(on_map, problem, goal="true θ = [2, 3]")

    remarks = divergence(runs)
    is_settled = not remarks and min(needed.values()) < np.inf
    outcome = compare(needed["SGD"], needed["gradient descent"]) if is_settled else None
    return Finding(numbers, outcome == 0, remarks, outcome)
