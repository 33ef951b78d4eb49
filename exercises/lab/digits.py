"""One-vs-rest with your mini-batch Adaline, on handwritten digits of 8 × 8 pixels.

It is trained on 1,200 of them, and tested on the other 597. The data are those of E. Alpaydin and
C. Kaynak (UCI Machine Learning Repository, CC BY 4.0).
"""

from pathlib import Path

import numpy as np

from grader.course.checks import Axis, Figure, Finding, Prediction, Yours, experiment

from .tools.classifying import fit_multiclass
from .tools.measuring import divergence

FILE = Path(__file__).parent / "data" / "digits.csv.gz"
TRAINING = 1200
EPOCHS = 5
SLIDERS = {"rate": (1e-5, 0.3)}


@experiment(
    module="multiclass",
    position=2,
    claim="ten linear classifiers read most of the digits that they have never seen",
    needs=["adaline.Adaline", "adaline.AdalineMiniBatch", "multiclass.OneVsRest"],
    prediction=Prediction(
        "Each classifier is only a weighted sum of the pixels. How many of the held-out digits "
        "do the ten get right?",
        [
            "fewer than half",
            "about two in three",
            "nine in ten, or a few more",
            "all but a handful",
        ],
    ),
)
def digits(
    yours: Yours, figure: Figure, *, rate: float = 0.005, batch_size: int = 10, seed: int = 0
) -> Finding:
    table = np.loadtxt(FILE, dtype=int, delimiter=",", encoding="utf-8")
    table = np.random.default_rng(seed).permutation(table)
    pixels, y = table[:, :-1] / 16, table[:, -1]
    # Centred, but not scaled: that would blow up the pixels at the edge, which are hardly inked.
    X = pixels - pixels[:TRAINING].mean(axis=0)
    settings = {"eta": rate, "n_iter": EPOCHS, "batch_size": batch_size, "random_state": seed}
    model = fit_multiclass(
        yours.OneVsRest, yours.AdalineMiniBatch, X[:TRAINING], y[:TRAINING], **settings
    )

    for digit in range(10):
        figure.panel(f"digit {digit}").image(pixels[y == digit][0].reshape(8, 8), "ink")
    if model is None:
        lost = {"% right, held-out digits": np.nan}
        return Finding(lost, False, divergence({"Adaline": np.nan}))

    weights = np.array([model.classifiers_[digit].w_[1:] for digit in range(10)])
    for digit, its_weights in enumerate(weights):
        panel = figure.panel(f"w for {digit}", new_row=digit == 0)
        panel.image(its_weights.reshape(8, 8), label="weights w: blue for, red against")

    is_right = np.asarray(model.predict(X)) == y
    held_out = 100 * is_right[TRAINING:].mean()
    by_digit = [100 * is_right[TRAINING:][y[TRAINING:] == digit].mean() for digit in range(10)]
    x_axis, y_axis = Axis("digit", ticks=range(10)), Axis("% right", limits=(0, 100))
    accuracy = figure.panel("Held-out digits", x_axis, y_axis, new_row=True)
    accuracy.bars(np.arange(10), by_digit, "green")
    accuracy.rule("y", held_out, label="all held-out digits")

    numbers = {
        "% right, training digits": 100 * is_right[:TRAINING].mean(),
        "% right, held-out digits": held_out,
        "the hardest digit": np.argmin(by_digit),
        "% right, that digit": min(by_digit),
    }
    return Finding(numbers, held_out > 80, outcome=int(np.digitize(held_out, [50, 80, 99])))
