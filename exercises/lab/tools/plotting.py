"""What several figures have in common."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from grader.course.checks import Axis, Colour, Figure, Panel

from .problems import START, Problem

MAX_REACH = 25  # how far from the goal a map may extend


def epoch_axis(first: int, last: int) -> Axis:
    return Axis("epoch", limits=(first - 0.5, last + 0.5), ticks=[first, *range(5, last + 1, 5)])


def plot_by_epoch(
    panel: Panel, first: int, values: ArrayLike, colour: Colour, label: str, width: float = 1.5
) -> None:
    """A value per epoch. A run that diverged gets a cross where it was last seen."""
    values = np.asarray(values)
    epochs, seen = first + np.arange(len(values)), ~np.isnan(values)
    panel.line(epochs, values, colour, label, width=width)
    if not seen.all():
        panel.points(epochs[seen][-1:], values[seen][-1:], "ink", "diverged", shape="cross", size=8)


def log_spaced(length: int) -> np.ndarray:
    """Positions in a long run: all of the first ones, and then ever fewer."""
    return np.union1d(np.arange(min(40, length)), np.geomspace(1, length, 250).astype(int) - 1)


def loss_map(
    figure: Figure,
    title: str,
    problem: Problem,
    paths: Sequence[ArrayLike],
    *,
    valley: bool = False,
) -> Panel:
    """The loss's contours, on a square that holds these paths unless they run far away.

    `valley` is for a loss with a narrow floor, which needs a finer grid and more low contours.
    """
    points = np.vstack([START, problem.goal, *paths])
    points = points[problem.distances(points) < MAX_REACH]
    low, high = points.min(axis=0), points.max(axis=0)
    reach = 0.6 * (high - low).max()
    n_lines = 41 if valley else 25
    xs, ys = (np.linspace(mid - reach, mid + reach, n_lines) for mid in (low + high) / 2)
    x, y = Axis("θ[0]", limits=(xs[0], xs[-1])), Axis("θ[1]", limits=(ys[0], ys[-1]))
    if valley:  # a narrow floor would slip through the grid
        near = np.array([-0.3, -0.1, -0.03, 0, 0.03, 0.1, 0.3])
        xs, ys = (
            np.union1d(xs, problem.goal[0] + near),
            np.union1d(ys, problem.goal[1] + near),
        )
    grid = np.stack(np.meshgrid(xs, ys), axis=-1)
    losses = problem.losses(grid.reshape(-1, 2)).reshape(grid.shape[:2])
    heights = np.sqrt(losses - losses.min())  # evenly spaced rings around a bowl
    shares = np.geomspace(0.02, 0.9, 10) if valley else np.linspace(0.1, 0.9, 9)
    panel = figure.panel(title, x, y, square=True)
    panel.contours(xs, ys, heights, shares * heights.max())
    return panel


def plot_path(
    panel: Panel, path: np.ndarray, colour: Colour, label: str, *, dots: bool = False
) -> None:
    x, y = path.T
    if dots:
        panel.line(x, y, colour, label, dots=True, played=True)
    else:  # dashes would be lost in a tangle
        panel.line(x, y, colour, label, dash="solid", width=0.9, played=True)


def mark_ends(panel: Panel, problem: Problem, goal: str = "best fit") -> None:
    """Drawn last, so that no path hides them."""
    panel.points(START[0], START[1], "ink", "start", size=6)
    panel.points(problem.goal[0], problem.goal[1], "orange", goal, shape="star", size=14)
