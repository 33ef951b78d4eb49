"""The standard problems of the first four modules, and their usual settings."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from grader.course.checks import Yours

START = (1.0, 1.0)
BATCH_SIZE = 5
RATE, NOISE = 0.5, 1  # of the linear problem
TOY_NET_RATE, TOY_NET_NOISE = 0.75, 0.05

Step = Callable[[np.ndarray, int], np.ndarray]


@dataclass
class Problem:
    """A model without a bias and with the squared loss, unless a subclass says otherwise."""

    yours: Yours
    X: np.ndarray
    y: np.ndarray
    rng: np.random.Generator

    @property
    def gradient(self) -> Callable[..., np.ndarray]:
        return self.yours.squared_loss_gradient

    @property
    def loss(self) -> Callable[..., float]:
        return self.yours.squared_loss

    @cached_property
    def goal(self) -> np.ndarray:
        """The best fit to these points. Noise moves it a little from the true theta."""
        return np.linalg.lstsq(self.X, self.y)[0]

    @property
    def divergence_limit(self) -> float:
        """No theta that fits these data at all has an entry this large."""
        return 20 * np.abs(self.y).max()

    def losses(self, thetas: np.ndarray) -> np.ndarray:
        return np.array([self.loss(theta, self.X, self.y) for theta in thetas], dtype=float)

    def distances(self, path: np.ndarray) -> np.ndarray:
        return np.linalg.norm(path - self.goal, axis=-1)

    def wandering(self, path: np.ndarray) -> float:
        """The mean distance from the goal over the second half of a path."""
        return float(self.distances(path[len(path) // 2 :]).mean())

    def updates_per_epoch(self, batch_size: int) -> int:
        return math.ceil(len(self.y) / batch_size)


class ToyNet(Problem):
    @property
    def gradient(self) -> Callable[..., np.ndarray]:
        return self.yours.toy_net_gradient

    @property
    def loss(self) -> Callable[..., float]:
        return self.yours.toy_net_loss

    @cached_property
    def goal(self) -> np.ndarray:
        """The true theta: no formula gives this net's best fit."""
        return np.array([2.0, 3.0])


def linear_problem(
    yours: Yours, noise: float, seed: int, m: int = 1000, scales: tuple[float, float] = (1, 1)
) -> Problem:
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(m, 2)) * scales
    return Problem(yours, X, X @ [3, 4] + noise * rng.normal(size=m), rng)


def toy_net_problem(yours: Yours, noise: float, seed: int) -> Problem:
    rng = np.random.default_rng(seed)
    x = rng.uniform(-1, 1, 100)
    return ToyNet(yours, x[:, None], 3 * np.tanh(2 * x) + noise * rng.normal(size=100), rng)


def constant(rate: float) -> Step:
    return lambda g, epoch: rate * g


def many_batches(
    sampler: Callable[..., list[np.ndarray]], m: int, size: int, n: int, rng: np.random.Generator
) -> list[np.ndarray]:
    """The first n batches that your sampler gives, over as many epochs as that takes."""
    epochs = (sampler(m, size, rng) for _ in range(math.ceil(n / math.ceil(m / size))))
    return [batch for epoch in epochs for batch in epoch][:n]
