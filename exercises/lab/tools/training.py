"""Shorthands for running your optimisers on a problem."""

import math

import numpy as np

from grader.course.checks import as_arrays

from .measuring import until_diverged
from .problems import START, Problem, Step

# The exercises that an experiment needs, to run SGD on the linear problem and draw its loss.
LINEAR_SGD = [
    "gradients.squared_loss",
    "gradients.squared_loss_gradient",
    "samplers.shuffled_epoch",
    "sgd.sgd",
]


def descent_path(problem: Problem, rate: float, updates: int) -> np.ndarray:
    path = problem.yours.gradient_descent(
        problem.gradient,
        np.array(START),
        problem.X,
        problem.y,
        learning_rate=rate,
        n_iterations=updates,
    )
    return until_diverged(path, problem.divergence_limit)


def sgd_path(
    problem: Problem, step: Step, batch_size: int, updates: int, sampler: str = "shuffled_epoch"
) -> np.ndarray:
    path = problem.yours.sgd(
        problem.gradient,
        np.array(START),
        problem.X,
        problem.y,
        step=as_arrays(step),
        sampler=getattr(problem.yours, sampler),
        batch_size=batch_size,
        n_epochs=math.ceil(updates / problem.updates_per_epoch(batch_size)),
        rng=problem.rng,
    )
    return until_diverged(path[: updates + 1], problem.divergence_limit)
