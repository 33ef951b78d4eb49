"""Fit y = θ·x² to 100 noisy points, and estimate the loss's derivative from a few of them."""

import numpy as np

from grader.course.checks import Figure, Finding, Prediction, Yours, experiment

from .tools.measuring import clearly_less, nearest_ratio

M = 100
THETAS = np.linspace(-1, 3, 9)


@experiment(
    module="gradients",
    position=1,
    claim="a few points give roughly the right derivative, and more give a better one",
    needs=["gradients.squared_loss_gradient", "gradients.minibatch_gradient"],
    prediction=Prediction(
        "Far from the best θ, how often does an estimate from a few points have the right sign?",
        ["about as often as a tossed coin", "about three times in four", "nearly always"],
    ),
)
def approximate_derivatives(
    yours: Yours, figure: Figure, *, batch_size: int = 5, noise: float = 0.5, seed: int = 0
) -> Finding:
    rng = np.random.default_rng(seed)
    x = rng.uniform(-2, 2, M)
    X, y = x[:, None] ** 2, x**2 + noise * rng.normal(size=M)
    gradient = yours.squared_loss_gradient
    exact = np.array([gradient(theta, X, y)[0] for theta in THETAS[:, None]])

    figure.panel("y = x² + noise", "x", "y").points(x, y)
    sizes = min(batch_size, M), min(10 * batch_size, M)
    panels = [figure.panel(f"Five estimates from {n} points", "θ", "derivative") for n in sizes]
    errors, agreements, far_off = [], [], []
    for panel, size in zip(panels, sizes, strict=True):
        # The points are in no particular order, so any stretch of them is a random sample.
        samples = [np.roll(np.arange(M), shift)[:size] for shift in (0, 20, 40, 60, 80)]
        estimates = np.array([
            [yours.minibatch_gradient(gradient, theta, X, y, rows)[0] for theta in THETAS[:, None]]
            for rows in samples
        ])  # fmt: skip
        panel.rule("y", 0, "grey")
        for estimate in estimates:
            panel.line(THETAS, estimate, "blue", "estimate", width=1)
        panel.line(THETAS, exact, "ink", "exact, from all 100 points", width=2)
        errors.append(np.abs(estimates - exact).mean())
        agreements.append(100 * np.mean(estimates * exact > 0))
        far_off.append(np.mean((estimates * exact > 0)[:, np.abs(THETAS - 1) >= 1]))
    figure.share_y(panels)

    numbers = {f"mean error, {n} of {M} points": e for n, e in zip(sizes, errors, strict=True)}
    numbers |= {
        f"right sign (%), {n} of {M} points": a for n, a in zip(sizes, agreements, strict=True)
    }
    holds = agreements[0] > 75 and clearly_less(errors[1], errors[0], by=1)
    return Finding(numbers, holds, outcome=nearest_ratio(far_off[0], 1, [0.5, 0.75, 1]))
