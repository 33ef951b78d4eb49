"""Lays out an exercise's curves for a small SVG picture."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

WIDTH, HEIGHT = 280, 120
_MAX_POINTS = 150  # of one curve
_LOGARITHMIC_FROM = 100  # the ratio of the highest value to the lowest


@dataclass(frozen=True)
class Picture:
    lines: dict[str, str]  # by label, the `points` of a polyline
    x_range: tuple[float, float]
    y_range: tuple[float, float]
    is_logarithmic: bool


def picture(curves: Mapping[str, Sequence[tuple[float, float]]]) -> Picture | None:
    if not (every := [point for points in curves.values() for point in points]):
        return None
    xs, ys = zip(*every, strict=True)
    left, right, low, high = min(xs), max(xs), min(ys), max(ys)
    is_logarithmic = low > 0 and high > low * _LOGARITHMIC_FROM
    level = math.log if is_logarithmic else float

    def placed(x: float, y: float) -> str:
        height = _share(level(y), level(low), level(high))
        return f"{WIDTH * _share(x, left, right):.1f},{HEIGHT * (1 - height):.1f}"

    lines = {
        label: " ".join(placed(*point) for point in _thinned(points))
        for label, points in curves.items()
        if points
    }
    return Picture(lines, (left, right), (low, high), is_logarithmic)


def _share(value: float, low: float, high: float) -> float:
    """All is halved first, since `high - low` may overflow for a run that diverges."""
    span = high / 2 - low / 2
    return (value / 2 - low / 2) / span if span else 0.5


def _thinned(points: Sequence[tuple[float, float]]) -> list[tuple[float, float]]:
    """The lowest and the highest of each stretch stay, so that no spike or zigzag is lost."""
    step = math.ceil(2 * len(points) / _MAX_POINTS)
    kept = {0, len(points) - 1}
    for start in range(0, len(points), step):
        stretch = sorted(range(start, min(start + step, len(points))), key=lambda i: points[i][1])
        kept |= {stretch[0], stretch[-1]}
    # The last comes twice, because a line of one point is not drawn.
    return [*(points[place] for place in sorted(kept)), points[-1]]
