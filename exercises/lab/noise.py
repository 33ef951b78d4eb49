"""SGD on the linear problem with one level of noise, and with five times that."""

from grader.course.checks import Figure, Finding, Prediction, Yours, experiment

from .tools.measuring import clearly_less, divergence, nearest_ratio
from .tools.plotting import loss_map, mark_ends, plot_path
from .tools.problems import BATCH_SIZE, NOISE, RATE, Problem, constant, linear_problem
from .tools.training import LINEAR_SGD, sgd_path


@experiment(
    module="sgd",
    position=4,
    claim="noisier data make SGD wander more",
    needs=LINEAR_SGD,
    prediction=Prediction(
        "With five times the noise, how far from the best fit does SGD stay late in the run?",
        ["as far as before", "about twice as far", "five times as far", "twenty-five times as far"],
    ),
)
def noise(
    yours: Yours,
    figure: Figure,
    *,
    rate: float = RATE,
    batch_size: int = BATCH_SIZE,
    noise: float = NOISE,
    seed: int = 0,
) -> Finding:
    levels = noise, 5 * noise
    problems = [linear_problem(yours, level, seed) for level in levels]
    paths = [sgd_path(problem, constant(rate), batch_size, updates=400) for problem in problems]

    names = [f"noise {level:g}" for level in levels]
    for name, problem, path in zip(names, problems, paths, strict=True):
        panel = loss_map(figure, name.capitalize(), problem, paths)
        plot_path(panel, path, "blue", "SGD")
        mark_ends(panel, problem)

    quiet, noisy = map(Problem.wandering, problems, paths)
    numbers = {
        f"late distance from the best fit, {names[0]}": quiet,
        f"late distance from the best fit, {names[1]}": noisy,
    }
    remarks = divergence(dict(zip(names, paths, strict=True)))
    return Finding(
        numbers, clearly_less(quiet, noisy), remarks, nearest_ratio(noisy, quiet, [1, 2.2, 5, 25])
    )
