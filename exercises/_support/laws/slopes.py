"""Losses with their gradients, for check_gradient."""

from typing import Any

import numpy as np

from grader.course.checks import Fault, Right, Subjects

from .arguments import overwrite

# The cost of a point with score z and label y, and its slope in z.
_COSTS: dict[str, tuple[Any, Any]] = {
    "robust": (lambda z, y: np.hypot(1, z - y), lambda z, y: (z - y) / np.hypot(1, z - y)),
    "logistic": (
        lambda z, y: np.logaddexp(0, -y * z),
        lambda z, y: -y * (1 - np.tanh(y * z / 2)) / 2,
    ),
    "wavy": (lambda z, y: -np.cos(3 * z - y), lambda z, y: 3 * np.sin(3 * z - y)),
}


def _build(kind: str, draw: np.random.Generator) -> Any:
    is_obvious = kind in ("sign", "total", "column", "moves_theta", "moves_y")
    base = ["robust", "logistic"][draw.integers(2)] if is_obvious else kind
    cost, slope = _COSTS.get(base, _COSTS["robust"])
    size = draw.uniform(0.98, 1.02) * (1e-3 if kind in ("tiny", "tiny_and_off") else 1)
    penalty = 0.3 if kind in ("wavy", "negative") else 0.0

    def loss(theta: Any, X: Any, y: Any) -> float:
        theta = np.asarray(theta, float)
        costs = cost(np.dot(X, theta), np.asarray(y, float))
        return float(size * (costs.sum() / len(costs) + penalty * theta.dot(theta)))

    def gradient(theta: Any, X: Any, y: Any) -> np.ndarray:
        handed_theta, handed_y = theta, y
        theta, X, y = (np.asarray(each, float) for each in (theta, X, y))
        (m, n), slopes = X.shape, slope(X.dot(theta), y)
        if kind == "last_row" and m > 2:
            slopes[-1] = 0
        result = X.dot(slopes) if kind == "square" and m == n else slopes.dot(X)
        result = result / (1 if kind == "total" else m)
        result = size * (result + 2 * penalty * (abs(theta) if kind == "negative" else theta))
        if kind == "moves_theta":
            overwrite(handed_theta, theta - 0.1 * np.sign(result))
        if kind == "moves_y":
            overwrite(handed_y, y - X.dot(theta))
        result = result * {"sign": -1, "slight": 1.015, "tiny_and_off": 1.25}.get(kind, 1)
        return result[:, None] if kind == "column" else result

    return loss, gradient


GRADIENTS = Subjects(
    "gradient",
    _build,
    allowed="The loss can be any smooth one, and a measured slope is never exact.",
    right=[
        Right(
            "robust",
            "its loss grows like the size of the error, not like its square",
            ("Take the slope from `loss` itself, and allow for rounding.",),
        ),
        Right(
            "logistic",
            "its loss is nearly flat in places, so the slope is close to 0",
            ("A relative tolerance allows nothing at 0. Add a tiny absolute one.",),
        ),
        Right(
            "wavy",
            "its loss curves sharply, has a penalty on theta, and can be negative",
            (
                "On a sharp curve, a long or one-sided step measures the slope poorly.",
                "Step to both sides, by about 1e-6, and allow a tenth of a percent.",
            ),
        ),
        Right(
            "tiny",
            "its loss and its slope are about a thousandth of the usual size",
            ("Demand nothing about a gradient's size but that it fits the loss.",),
        ),
    ],
    faults=[
        Fault("sign", "is far off on any data", ("It has the right size, and points downhill.",)),
        Fault(
            "total",
            "goes wrong only when there are several rows",
            ("It is m times too large.",),
        ),
        Fault(
            "column",
            "has all the right numbers",
            ("NumPy compares arrays of unlike shapes without a word.", "Its shape is (n, 1)."),
        ),
        Fault(
            "moves_theta",
            "returns the right gradient, and does something else as well",
            ("Look at the arguments after the call.", "It changes theta. Keep a copy to compare."),
        ),
        Fault(
            "moves_y",
            "returns the right gradient and leaves theta alone, yet does harm",
            ("There are three arguments.", "It overwrites y with the errors."),
        ),
        Fault(
            "last_row",
            "goes wrong only when there are three rows or more",
            ("Try every m up to 4.", "It leaves out the last row."),
        ),
        Fault(
            "square",
            "goes wrong only for certain shapes of X",
            ("Some mistakes crash on most shapes, and pass on a few.", "It needs m = n, above 1."),
        ),
        Fault(
            "negative",
            "goes wrong only for some values of theta",
            ("Does your data cover all of [-2, 2]?", "It needs a negative entry in theta."),
        ),
        Fault(
            "slight",
            "is only slightly off",
            ("How large an error does your tolerance let through?", "It is 1.5% too large."),
        ),
        Fault(
            "tiny_and_off",
            "is off by a quarter, on a loss whose values are all tiny",
            ("An absolute tolerance hides any error in small numbers. Make it mostly relative.",),
        ),
    ],
)
