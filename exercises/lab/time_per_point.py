"""Time your gradient on batches of 1 to 1,024 points of made-up data.

The times are this computer's, and differ from run to run.
"""

from collections.abc import Callable
from functools import partial
from time import perf_counter

import numpy as np

from grader.course.checks import Axis, Figure, Finding, Prediction, Yours, experiment

from .tools.measuring import clearly_less, nearest_ratio

SIZES = [2**power for power in range(11)]
LONG_ENOUGH = 0.001  # seconds: short, so that some rounds run undisturbed
ROUNDS = 15
RANGES = {"features": (1, 1000)}


@experiment(
    module="sgd",
    position=8,
    claim="a point costs far less time in a batch than by itself",
    needs=["gradients.squared_loss_gradient", "gradients.minibatch_gradient"],
    prediction=Prediction(
        "How long does the gradient of 32 points take, compared with that of one point?",
        ["about as long", "about six times as long", "about 32 times as long"],
    ),
)
def time_per_point(yours: Yours, figure: Figure, *, features: int = 20, seed: int = 0) -> Finding:
    rng, m = np.random.default_rng(seed), SIZES[-1]
    X, y, theta = rng.normal(size=(m, features)), rng.normal(size=m), np.ones(features)
    estimate = partial(yours.minibatch_gradient, yours.squared_loss_gradient, theta, X, y)
    calls = [partial(estimate, rng.permutation(m)[:size]) for size in SIZES]
    # Other programs can only slow a call down, so the fastest round is the truest.
    per_batch = 1e6 * np.min([[_seconds(call) for call in calls] for _ in range(ROUNDS)], axis=0)
    per_point = per_batch / SIZES

    size, time = Axis("batch size", log=True), Axis("microseconds", log=True)
    whole = figure.panel("Time per batch", size, time)
    whole.line(SIZES, per_batch[0] * np.array(SIZES), "ink", "one point at a time")
    whole.line(SIZES, per_batch, "blue", "your gradient", dots=True)
    each = figure.panel("Time per point", size, time)
    each.rule("y", per_point[0])
    each.line(SIZES, per_point, "blue", dots=True)

    by_size = dict(zip(SIZES, per_point, strict=True))
    numbers = {f"microseconds per point, batch size {n:,}": by_size[n] for n in (1, 32, m)}
    holds = clearly_less(by_size[m], by_size[1], by=10)
    advice = "A Python loop over the points costs the same for each. Try a matrix product."
    outcome = nearest_ratio(32 * by_size[32], by_size[1], [1, 6, 32])
    return Finding(numbers, holds, [] if holds else [advice], outcome)


def _seconds(call: Callable[[], object]) -> float:
    count, before = 0, perf_counter()
    while (start := perf_counter()) == before:  # a browser's clock is coarse: start on a tick
        pass
    while not count or perf_counter() - start < LONG_ENOUGH:
        call()
        count += 1
    return (perf_counter() - start) / count
