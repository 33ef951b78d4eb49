"""Two decaying rates against a constant one, on the linear problem.

Then three adaptive rules against a constant rate, with one feature 100 times as large.
"""

import numpy as np

from grader.course.checks import Axis, Colour, Figure, Finding, Panel, Prediction, Yours, experiment

from .tools.measuring import clearly_less, divergence
from .tools.plotting import epoch_axis, log_spaced, loss_map, mark_ends, plot_by_epoch, plot_path
from .tools.problems import BATCH_SIZE, NOISE, RATE, Problem, Step, constant, linear_problem
from .tools.training import LINEAR_SGD, sgd_path

EPOCHS = 20
STRETCH = 100
Rules = list[tuple[str, Step, Colour]]


@experiment(
    module="learning_rates",
    position=1,
    claim="decay calms the wandering, and adaptive rules cope with badly scaled features",
    needs=[
        *LINEAR_SGD,
        "learning_rates.StepDecay",
        "learning_rates.InverseTimeDecay",
        "learning_rates.AdaGrad",
        "learning_rates.RMSProp",
        "learning_rates.Adam",
    ],
    prediction=Prediction(
        "In the ravine, the constant rate is just small enough to be safe. How many of the "
        "three adaptive rules end clearly closer to the best fit?",
        ["none", "one", "two", "all three"],
    ),
)
def schedules(
    yours: Yours,
    figure: Figure,
    *,
    rate: float = RATE,
    batch_size: int = BATCH_SIZE,
    noise: float = NOISE,
    seed: int = 0,
) -> Finding:
    decays: Rules = [
        (f"Constant({rate:g})", constant(rate), "ink"),
        (f"StepDecay({rate:g}, every=3)", yours.StepDecay(rate, every=3).step, "blue"),
        (f"InverseTimeDecay({rate:g}, decay=1)", yours.InverseTimeDecay(rate, decay=1).step, "red"),
    ]
    # A feature 100 times as large makes the loss 10,000 times as curved along its weight.
    # RMSProp and Adam move about `rate` per update whatever the gradient, so they get less.
    safe, small = rate / STRETCH**2, rate / 50
    adaptive: Rules = [
        (f"Constant({safe:g})", constant(safe), "grey"),
        (f"AdaGrad({rate:g})", yours.AdaGrad(rate).step, "green"),
        (f"RMSProp({small:g})", yours.RMSProp(small).step, "pink"),
        (f"Adam({small:g})", yours.Adam(small).step, "orange"),
    ]
    numbers, runs = {}, {}

    def race(problem: Problem, scale: int, rules: Rules, panel: Panel) -> int:
        """Run the rules, and count those that end clearly closer than the first."""
        updates = EPOCHS * problem.updates_per_epoch(batch_size)
        last = []
        for name, step, colour in rules:
            runs[name] = sgd_path(problem, step, batch_size, updates)
            distances = problem.distances(runs[name])
            by_epoch = [distances[0], *distances[1:].reshape(EPOCHS, -1).mean(axis=1)]
            plot_by_epoch(panel, 0, by_epoch, colour, name, width=2)
            numbers[f"scale {scale}, {name}: distance in epoch {EPOCHS}"] = by_epoch[-1]
            last.append(by_epoch[-1])
        return sum(clearly_less(distance, last[0], by=2) for distance in last[1:])

    epochs, distance = epoch_axis(0, EPOCHS), Axis("mean distance from the best fit", log=True)
    rates = figure.panel("The rates", epochs, Axis("rate", log=True))
    for name, step, colour in decays:
        its_rates = np.ravel([step(np.ones(2), epoch)[0] for epoch in range(EPOCHS)])
        stairs = np.arange(EPOCHS + 1).repeat(2)[1:-1], its_rates.repeat(2)
        rates.line(*stairs, colour, name, width=2)
    plain = linear_problem(yours, noise, seed)
    calmed = race(plain, 1, decays, figure.panel("The linear problem", epochs, distance))

    ravine = linear_problem(yours, noise, seed, scales=(1, STRETCH))
    title = f"One feature {STRETCH} times as large"
    # The map has to hold the paths, so it is drawn last and then moved to the left.
    in_ravine = figure.panel("In that ravine", epochs, distance, new_row=True)
    coped = race(ravine, STRETCH, adaptive, in_ravine)
    on_map = loss_map(figure, title, ravine, [runs[name] for name, _, _ in adaptive], valley=True)
    figure.rows[-1].reverse()
    for name, _, colour in adaptive:
        path = runs[name][log_spaced(len(runs[name]))]
        plot_path(on_map, path, colour, "")
        on_map.points(path[-1, 0], path[-1, 1], colour, shape="square", size=7)
    mark_ends(on_map, ravine)
    remarks = divergence(runs)
    return Finding(numbers, (calmed, coped) == (2, 3), remarks, None if remarks else coped)
