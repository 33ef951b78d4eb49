"""Estimates of a mean, for check_unbiased. Tests call them often, so they use plain floats."""

from bisect import bisect
from functools import cache
from itertools import accumulate
from typing import Any

import numpy as np

from grader.course.checks import Fault, Right, Subjects


def _build(kind: str, draw: np.random.Generator) -> Any:
    offset = float(draw.random())  # changes which points a generator picks, but not how often

    @cache
    def thresholds(m: int, largest: int) -> list[float]:
        odds = [1.0] * m
        changed = {
            "never_last": {m - 1: 0.0},
            "first_half": dict.fromkeys(range(m // 2), 2.0),
            "ends": {0: 0.5, m - 1: 0.5},
            "first": {0: 1.5},
            "inner": {m // 2: 0.6},
            "largest": {largest: 1.5},
        }
        for place, value in changed.get(kind, {}).items() if m > 1 else ():
            odds[place] = value
        return [each / sum(odds) for each in accumulate(odds[:-1])]

    def estimate(values: Any, batch_size: int, rng: Any) -> Any:
        m, chance = len(values), (rng.random() + offset) % 1
        if kind == "single" or m == 1:
            return values[int(chance * m)] / 1
        if kind == "strata":
            first = 1 + (m - 1) // 4
            other = first + int(rng.random() * (m - first))
            return (first * values[int(chance * first)] + (m - first) * values[other]) / m
        if kind in ("skips", "total", "same_batch"):
            size, total = min(batch_size, m), 0.0
            start = 0 if kind == "same_batch" else int(chance * m)
            for place in range(start, start + size):
                total = total + values[place % m]
            if kind == "skips" and size > 1:
                return total / size * (1.25 if rng.random() < 0.8 else 0.0)
            return total / (1 if kind == "total" else size)
        steps = thresholds(m, int(np.asarray(values).argmax()) % m if kind == "largest" else 0)
        total = values[bisect(steps, chance)] / 1
        for _ in range(batch_size - 1):
            total = total + values[bisect(steps, rng.random())]
        if kind == "over_m":
            return total / max(m, batch_size)
        return total / (batch_size + (kind == "one_more"))

    return estimate


_SLIGHT = "A weight can be as little as 0.08 off, so your tolerance must be below that."

ESTIMATES = Subjects(
    "estimate",
    _build,
    allowed="A mean of random calls is only near its expectation.",
    right=[
        Right(
            "independent",
            "it draws each point by itself, so one may come twice",
            ("The mean of N calls is off by about their deviation over the root of N.",),
        ),
        Right(
            "single",
            "it uses just one point of its batch, so it varies as much as any can",
            (
                "Is your tolerance too tight for the number of calls?",
                "A weight's deviation is below 0.5. Allow five times that over the root of N.",
            ),
        ),
        Right(
            "strata",
            "it draws some points more often, and weighs them less",
            ("The law is about the expectation. One call need not be the mean of a batch.",),
        ),
        Right(
            "skips",
            "it sometimes returns 0, and makes up for it in its other calls",
            ("In one call the weights need not add up to 1. Judge only the mean of many.",),
        ),
    ],
    faults=[
        Fault("total", "is far off on most values", ("It returns the batch's sum.",)),
        Fault(
            "over_m",
            "is too small on any positive values",
            ("Values whose mean is 0 hide a wrong factor.", "It divides by m."),
        ),
        Fault(
            "same_batch",
            "has weights that add up to 1, and no noise",
            ("Equal values hide which points are used.", "It always takes the first points."),
        ),
        Fault(
            "never_last",
            "is fair to most points",
            ("Can you choose values that show one point's weight?", "It never draws the last."),
        ),
        Fault("one_more", "is too small by a third", (_SLIGHT, "It divides by batch_size + 1.")),
        Fault(
            "first_half",
            "draws every point, but not equally often",
            (_SLIGHT, "It draws the first half twice as often as the second."),
        ),
        Fault(
            "ends",
            "is exactly right on evenly spaced values, such as 1, 2, 3, 4",
            ("Errors in two weights can cancel. Measure each by itself.", "It neglects both ends."),
        ),
        Fault(
            "first",
            "is a little unfair to one point",
            (_SLIGHT, "The first point's mean weight is 1/3."),
        ),
        Fault(
            "inner",
            "is nearly fair to the first point and to the last",
            ("Measure the weight of every point.", "An inner point's mean weight is 1/6."),
        ),
        Fault(
            "largest",
            "favours no position, but looks at the values",
            (_SLIGHT, "The largest value's mean weight is 1/3."),
        ),
    ],
)
