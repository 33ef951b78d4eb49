"""One-vs-rest and one-vs-one on three species of Iris, with your batch Adaline inside."""

from typing import Any

import numpy as np

from grader.course.checks import (
    Axis,
    Colour,
    Figure,
    Finding,
    Panel,
    Prediction,
    Yours,
    experiment,
)

from .tools.classifying import fit_multiclass
from .tools.iris import three_species
from .tools.measuring import compare, divergence

EPOCHS = 600
SHOWN = [0, 1]  # a picture has room for two of the four features
COLOURS: list[Colour] = ["blue", "orange", "green"]
SIDE = np.linspace(-3.2, 3.2, 200)
GRID = np.stack(np.meshgrid(SIDE, SIDE), axis=-1)
SLIDERS = {"rate": (1e-4, 0.02)}


@experiment(
    module="multiclass",
    position=1,
    claim="the binary classifiers leave regions undecided, which the scores then settle",
    needs=[
        "adaline.standardize",
        "adaline.Adaline",
        "adaline.AdalineGD",
        "multiclass.OneVsRest",
        "multiclass.OneVsOne",
    ],
    prediction=Prediction(
        "Which scheme leaves less of the picture undecided, for the scores to settle?",
        ["one-vs-rest", "they leave about as much", "one-vs-one"],
    ),
)
def multiclass(yours: Yours, figure: Figure, *, rate: float = 0.004, seed: int = 0) -> Finding:
    raw, y = three_species()
    X, places = yours.standardize(raw), GRID.reshape(-1, 2)
    schemes = {"one-vs-rest": yours.OneVsRest, "one-vs-one": yours.OneVsOne}
    length, width = (
        Axis(f"sepal {it}, standardised", limits=(SIDE[0], SIDE[-1])) for it in ("length", "width")
    )
    panels = [figure.panel(name.capitalize(), length, width) for name in schemes]
    numbers, pictured = {}, {}
    for panel, (name, scheme) in zip(panels, schemes.items(), strict=True):
        for features, columns in (("all four", X), ("the picture's two", X[:, SHOWN])):
            model = fit_multiclass(
                scheme, yours.AdalineGD, columns, y, eta=rate, n_iter=EPOCHS, random_state=seed
            )
            right = np.nan if model is None else np.sum(np.asarray(model.predict(columns)) == y)
            numbers[f"{name}, {features} features: right of {len(y)}"] = right
        pictured[name] = model
        panel.title += (
            ": diverged" if model is None else f": {right} of {len(y)} right by these two features"
        )
        if model is not None:
            predicted = np.reshape(model.predict(places), GRID.shape[:2])
            for species, colour in zip(np.unique(y), COLOURS, strict=True):
                panel.region(SIDE, SIDE, predicted == species, colour)
    remarks = divergence({label.partition(":")[0]: n for label, n in numbers.items()})

    undecided: list[tuple[Panel, str, np.ndarray, Any]] = []
    if (rest := pictured["one-vs-rest"]) is not None:
        claims = np.sum(np.asarray(rest.decision_function(places)) >= 0, axis=1)
        undecided.append((panels[0], "no classifier says +1", claims == 0, "dots"))
        undecided.append((panels[0], "several say +1", claims > 1, "stripes"))
    if (pairs := pictured["one-vs-one"]) is not None:
        wins = {pair: each.predict(places) for pair, each in pairs.classifiers_.items()}
        # With three classes the votes tie only if each beats the next, round in a circle.
        circle = (wins[0, 1] == wins[1, 2]) & (wins[0, 1] != wins[0, 2])
        undecided.append((panels[1], "the votes tie", circle, "crossed"))
    for panel, name, where, hatch in undecided:
        panel.region(SIDE, SIDE, where.reshape(GRID.shape[:2]), label=name, hatch=hatch)
        numbers[f"% of the picture where {name}"] = 100 * where.mean()
    for panel in panels:
        _draw_flowers(panel, X[:, SHOWN], y)
    shares = [where.mean() for _, _, where, _ in undecided]
    outcome = compare(shares[0] + shares[1], shares[2]) if len(shares) == 3 else None
    return Finding(numbers, len(shares) == 3 and all(shares), remarks, outcome)


def _draw_flowers(panel: Panel, X: np.ndarray, y: np.ndarray) -> None:
    shapes: list[Any] = ["circle", "square", "triangle"]
    for species, colour, shape in zip(np.unique(y).tolist(), COLOURS, shapes, strict=True):
        panel.points(X[y == species, 0], X[y == species, 1], colour, species, shape=shape, size=5)
