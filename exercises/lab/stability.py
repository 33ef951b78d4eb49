"""Batch Adaline on two species of Iris with many rates, on raw and on standardised features."""

import numpy as np

from grader.course.checks import Axis, Colour, Figure, Finding, Prediction, Yours, experiment

from .tools.iris import two_species
from .tools.measuring import first_where, nearest_ratio
from .tools.plotting import epoch_axis

EPOCHS = 30
RATES = np.outer([1e-5, 1e-4, 1e-3, 1e-2], [1, 1.5, 2, 3, 4, 6, 8]).ravel()
SLIDERS = {"rate": (1e-5, 0.1)}


@experiment(
    module="adaline",
    position=2,
    claim="batch Adaline is stable only below a limit on the rate, which standardising raises",
    needs=["adaline.standardize", "adaline.Adaline", "adaline.AdalineGD"],
    prediction=Prediction(
        "What does standardising do to the largest rate that is still stable?",
        [
            "it lowers it",
            "hardly anything",
            "it raises it about threefold",
            "it raises it more than tenfold",
        ],
    ),
)
def learning_rate(yours: Yours, figure: Figure, *, rate: float = 0.01, seed: int = 0) -> Finding:
    raw, y = two_species()
    features = {"raw": raw, "standardised": yours.standardize(raw)}

    def costs(X: np.ndarray, eta: float) -> np.ndarray:
        model = yours.AdalineGD(eta=eta, n_iter=EPOCHS, random_state=seed).fit(X, y)
        return np.array(model.cost_, dtype=float)

    cost_axis = Axis("cost", log=True, limits=(1, 1e4))
    panels = [
        figure.panel(f"{kind.capitalize()} features", epoch_axis(1, EPOCHS), cost_axis)
        for kind in features
    ]
    sweep = figure.panel(f"After {EPOCHS} epochs", Axis("rate", log=True), cost_axis)
    colours: list[Colour] = ["pink", "orange"]
    numbers, remarks, limits, holds = {}, [], {}, True
    for panel, its_colour, (kind, X) in zip(panels, colours, features.items(), strict=True):
        runs = [costs(X, eta) for eta in RATES]
        sweep.line(RATES, np.minimum([run[-1] for run in runs], 1e9), its_colour, kind, dots=True)
        stable = np.array([_is_stable(run) for run in runs])
        limits[kind], too_large = RATES[stable].max(initial=0), first_where(~stable, RATES)
        numbers[f"{kind}: largest rate tried that is stable"] = limits[kind]
        numbers[f"{kind}: smallest rate tried that diverges"] = too_large
        holds &= 0 < limits[kind] < too_large < np.inf
        shown: list[tuple[str, float, Colour]] = [
            ("too small", limits[kind] / 100, "green"),
            ("right", limits[kind] * 0.8, "blue"),
            ("too large", min(too_large, 1), "red"),
            (f"rate {rate:g}", rate, "ink"),
        ]
        for name, eta, colour in shown:
            cost = costs(X, eta)
            panel.line(np.arange(len(cost)) + 1, np.minimum(cost, 1e9), colour, name)
            numbers[f"{kind}: cost in epoch {EPOCHS}, {name}"] = (
                cost[-1] if _is_stable(cost) else np.nan
            )
        if not _is_stable(cost):
            remarks.append(f"Rate {rate:g} diverges on the {kind} features.")
    outcome = nearest_ratio(limits["standardised"], limits["raw"], [0.5, 1, 3, 33])
    return Finding(
        numbers, bool(holds and limits["standardised"] > limits["raw"]), remarks, outcome
    )


def _is_stable(cost: np.ndarray) -> bool:
    return bool(cost[-1] <= cost[-2] * (1 + 1e-9) < np.inf)
