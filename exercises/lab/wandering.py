"""Your `predict_wandering` beside the true distances, for several rates and batch sizes."""

import numpy as np

from grader.course.checks import Axis, Figure, Finding, Prediction, Yours, experiment

from .._support.investigations.measured import WANDERING
from .tools.measuring import nearest_ratio


@experiment(
    module="investigations",
    position=1,
    claim="the wandering can be predicted",
    needs=["investigations.predict_wandering"],
    prediction=Prediction(
        "At a small rate, how far does SGD wander with ten times the batch size?",
        ["just as far", "about a third as far", "a tenth as far", "a hundredth as far"],
    ),
)
def wandering(yours: Yours, figure: Figure) -> Finding:
    rates, sizes = [0.05, 0.07, 0.4, 0.5], [5, 7, 40, 50]
    true = np.array([[WANDERING[rate][size] for size in sizes] for rate in rates])
    predicted = np.array([[yours.predict_wandering(r, size, 1.0) for size in sizes] for r in rates])

    up = Axis("root-mean-square distance", log=True)
    by_rate = figure.panel("Against the rate", Axis("rate", log=True), up)
    by_size = figure.panel("Against the batch size", Axis("batch size", log=True), up)
    by_rate.line(rates, predicted[:, 0], "blue", "yours, batch size 5")
    by_rate.line(rates, predicted[:, -1], "red", "yours, batch size 50")
    by_size.line(sizes, predicted[0], "green", "yours, rate 0.05")
    by_size.line(sizes, predicted[-1], "pink", "yours, rate 0.5")
    by_rate.points(rates, true[:, 0], "blue", "true, batch size 5", size=6)
    by_rate.points(rates, true[:, -1], "red", "true, batch size 50", shape="square", size=6)
    by_size.points(sizes, true[0], "green", "true, rate 0.05", size=6)
    by_size.points(sizes, true[-1], "pink", "true, rate 0.5", shape="square", size=6)
    figure.share_y([by_rate, by_size])

    miss = float(np.abs(predicted / true - 1).max())
    numbers = {
        "true distance at rate 0.05, batch size 5": true[0, 0],
        "true distance at rate 0.05, batch size 50": true[0, -1],
        "your largest miss, in percent": round(100 * miss),
    }
    return Finding(
        numbers, miss <= 0.15, [], nearest_ratio(true[0, -1], true[0, 0], [1, 0.3, 0.1, 0.01])
    )
