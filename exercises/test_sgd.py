"""The laws that sgd.py must obey.

The trials hand in functions that note their calls. So `seen` holds, beside the `path`, the
`thetas` at which gradients were taken, and the calls of the sampler and of `step`. That lets each
law look at one thing. `case.known.path` is the right path.
"""

from functools import partial
from typing import Any

import numpy as np

from grader.course.checks import (
    Case,
    Exercise,
    Mismatch,
    Seen,
    about,
    assert_close,
    assert_parallel,
    assert_unchanged,
    assert_within_noise,
    check,
)

from ._support.sgd import cases, trials
from ._support.sgd.reading import first_update, path_is_right, rows_of, update_counts

POSITION = 3


def test_gradient_descent_example(yours: Any) -> None:
    def pull_to_zero(theta: np.ndarray, X: np.ndarray, y: np.ndarray) -> np.ndarray:
        return theta

    theta0, X, y = np.array([8.0]), np.ones((3, 1)), np.ones(3)
    path = yours.gradient_descent(pull_to_zero, theta0, X, y, learning_rate=0.5, n_iterations=2)
    assert np.array(path).tolist() == [[8], [4], [2]]


def test_sgd_example(yours: Any) -> None:
    path = yours.sgd(
        lambda theta, X, y: theta - y.mean(),
        np.array([0.0]),
        np.ones((3, 1)),
        np.array([2.0, 4.0, 6.0]),
        step=lambda g, epoch: 0.5 * g,
        sampler=lambda m, batch_size, rng: [[2, 0], [1]],
        batch_size=2,
        n_epochs=1,
        rng=np.random.default_rng(0),
    )
    # Both batches have a mean y of 4, and each update goes half of the way there.
    assert np.array(path).tolist() == [[0], [2], [3]]


GRADIENT_DESCENT = Exercise(
    "sgd.gradient_descent",
    points=6,
    hints=(
        "How many rows has the path after two updates? Where is the second gradient taken?",
        "Keep a list that begins with the start, and add each new theta to it as its own array.",
        "`-=` changes an array in place, even one that is in a list already. `-` makes a new one.",
    ),
)
SGD = Exercise(
    "sgd.sgd",
    points=10,
    hints=(
        "What happens once per epoch, and what once per batch? Which rows does `gradient` see?",
        "Two loops: epochs outside, that epoch's batches inside. Each batch adds one row.",
        "Indexing X and y with a batch picks its rows. `step` has applied the rate already.",
    ),
)

# Both loops must meet these assertions. The checks further down apply them to each.


def assert_path(case: Case, seen: Seen) -> None:
    """Your path is `case.known.path`, row by row."""
    path, right = seen.path, case.known.path
    if np.ndim(path) != 2:
        found = path if isinstance(path, str) else f"an array of shape {path.shape}"
        problem = f"The path is {found}, and should be an array of shape {right.shape}."
        raise Mismatch(problem, what=f"path of {np.ndim(path)} axes", expected=right, actual=path)
    if np.shape(path)[1:] == right.shape[1:] and 0 < len(path) != len(right):
        shared = min(len(path), len(right))
        differences = np.argwhere(~np.isclose(path[:shared], right[:shared], atol=0))
        where = (
            "update {}, entry {}".format(*differences[0])
            if len(differences)
            else f"update {shared}"
        )
        problem = f"The path has length {len(path)}, not {len(right)}. It first departs at {where}."
        raise Mismatch(problem, what="path", expected=right, actual=path)
    assert_close(path, right, "path", case.known.scale, axes=("update", "entry"), equal_nan=False)


def assert_first_update_direction(case: Case, seen: Seen) -> None:
    move, expected = first_update(case, seen)
    assert_parallel(move, expected, "vector that is subtracted")
    if move @ expected < 0:
        problem = "The vector that is subtracted points the wrong way."
        raise Mismatch(problem, what="direction", expected=expected, actual=move)


def assert_first_update_size(case: Case, seen: Seen) -> None:
    move, expected = first_update(case, seen)
    assert_close(
        abs(move),
        abs(expected),
        "size of the first update",
        case.known.scale[1],
        ["entry"],
        equal_nan=False,
    )


def assert_rows_are_the_thetas(case: Case, seen: Seen) -> None:
    if path_is_right(case, seen):
        return
    found, expected = update_counts(case, seen), np.arange(len(seen.thetas) + 1)
    if found is None:
        problem = "The rows are not the thetas at which the gradients were taken."
        raise Mismatch(problem, what="thetas", expected=case.known.path, actual=seen.path)
    if not np.array_equal(found, expected):
        problem = "The rows hold theta after these numbers of updates (-1 marks a row of zeros)."
        raise Mismatch(problem, what="record", expected=expected, actual=found)


def assert_rows_have_n_entries(case: Case, seen: Seen) -> None:
    if np.shape(seen.path)[1:] != case.theta0.shape:
        assert_path(case, seen)


def assert_starts_from_theta0(case: Case, seen: Seen) -> None:
    if len(seen.thetas) and not path_is_right(case, seen):
        assert_close(seen.thetas[0], case.theta0, "first theta")


def assert_same_as_for_floats(case: Case, seen: Seen) -> None:
    if isinstance(seen.for_floats, np.ndarray):
        assert_close(
            seen.path,
            seen.for_floats,
            "path from integers",
            axes=("update", "entry"),
            equal_nan=False,
        )
    assert_unchanged(case, seen.changed)


def assert_sampler_gets_sizes(case: Case, call: Seen) -> None:
    if not np.array_equal(call.sizes, sizes := [len(case.y), case.batch_size]):
        problem = "The sampler gets the wrong m or batch_size."
        raise Mismatch(problem, what="sizes", expected=sizes, actual=call.sizes)


def assert_count(what: str, found: int, expected: int) -> None:
    if found != expected:
        raise Mismatch(f"The number of {what} is {found}, and should be {expected}.", what=what)


def assert_whole_run(case: Case, seen: Seen) -> None:
    """The path is right, as are the calls of the sampler and of `step`, and no argument changed."""
    assert_path(case, seen)
    assert_count("calls of the sampler", len(seen.samplings), case.n_epochs)
    assert_count("calls of step", len(seen.steps), len(case.known.batches))
    for call in seen.samplings:
        assert_sampler_gets_sizes(case, call)
    assert_unchanged(case, seen.changed)


# gradient_descent

check_descent = partial(check, GRADIENT_DESCENT, cases=cases.DESCENTS, trial=trials.descend)


@check_descent(weight=2)
def test_path_of_gradient_descent(case: Case, seen: Seen) -> None:
    """The path is the start, then theta after each update by -learning_rate * gradient."""
    assert_path(case, seen)


@check_descent(weight=2)
def test_descent_goes_downhill(case: Case, seen: Seen) -> None:
    """The first update moves theta against the gradient."""
    assert_first_update_direction(case, seen)


@check_descent(weight=2)
def test_descent_moves_by_the_rate(case: Case, seen: Seen) -> None:
    """The first update is learning_rate times as large as the gradient."""
    assert_first_update_size(case, seen)


@check_descent(weight=2)
def test_descent_records_each_theta(case: Case, seen: Seen) -> None:
    """The rows are the thetas that the loop goes through, each once, from the start to the end."""
    assert_rows_are_the_thetas(case, seen)


@check_descent(side=True)
def test_number_of_updates(case: Case, seen: Seen) -> None:
    """There are n_iterations updates."""
    if len(rows_of(case, seen)) != case.n_iterations + 1:
        assert_count("gradients taken", seen.n_gradients, case.n_iterations)


@check_descent(side=True, weight=0.5)
def test_descent_returns_a_table(case: Case, seen: Seen) -> None:
    """The path is a table whose rows have n entries."""
    assert_rows_have_n_entries(case, seen)


@check_descent(side=True, weight=0.5)
def test_descent_starts_from_theta0(case: Case, seen: Seen) -> None:
    """The loop starts from theta0."""
    assert_starts_from_theta0(case, seen)


@check_descent(side=True)
def test_descent_leaves_arguments_alone(case: Case, seen: Seen) -> None:
    """The arguments keep their values."""
    assert_unchanged(case, seen.changed)


@check_descent(cases=cases.INTEGER_DESCENTS, trial=trials.descend_twice, side=True)
def test_descent_from_integers(case: Case, seen: Seen) -> None:
    """Arrays of integers give the same path as floats would, and keep their values."""
    assert_same_as_for_floats(case, seen)


@check_descent(cases=cases.KEPT_GRADIENT, trial=trials.descend_a_slope, side=True, weight=0.5)
def test_descent_leaves_the_gradient_alone(case: Case, seen: Seen) -> None:
    """The array that `gradient` returns keeps its values."""
    assert_close(seen.slope, case.slope, "array `slope` after the call")


@check_descent(cases=cases.EXTREME_DESCENTS)
def test_every_update_is_made(case: Case, seen: Seen) -> None:
    """Every update is made in full, however small or large the steps and however many."""
    assert_path(case, seen)


@check_descent(cases=cases.FEW_ITERATIONS, side=True, edge=True, weight=0.5)
def test_no_iterations(case: Case, seen: Seen) -> None:
    """With zero updates the path is the start alone, shape (1, n). Tiny runs work too."""
    assert_path(case, seen)
    assert_unchanged(case, seen.changed)


# sgd

check_sgd = partial(check, SGD, cases=cases.EPOCHS, trial=trials.follow_script)


@check_sgd(cases=cases.ONE_EPOCH, weight=2)
def test_path_of_one_epoch(case: Case, seen: Seen) -> None:
    """The path is the start, then theta after each batch's update by -step(g, epoch)."""
    assert_path(case, seen)


@check_sgd(cases=cases.ONE_EPOCH, weight=3)
def test_gradient_gets_the_batch(case: Case, seen: Seen) -> None:
    """The gradients are taken on the rows of each batch in turn."""
    if not path_is_right(case, seen):
        expected = [np.sort(case.y[batch]) for batch in case.known.batches]
        parts = np.split(seen.targets, np.cumsum([len(each) for each in expected])[:-1])
        found = np.concatenate([np.sort(each) for each in parts])
        assert_close(
            found, np.concatenate(expected), "list of y that gradient gets, sorted by batch"
        )


@check_sgd(weight=2)
def test_path_of_several_epochs(case: Case, seen: Seen) -> None:
    """Each epoch goes on from the last theta, with its own batches and its own number."""
    assert_path(case, seen)


@check_sgd(weight=2)
def test_step_is_subtracted(case: Case, seen: Seen) -> None:
    """The first update moves theta against what `step` returns."""
    assert_first_update_direction(case, seen)


@check_sgd(weight=2)
def test_step_is_taken_in_full(case: Case, seen: Seen) -> None:
    """The first update is as large as what `step` returns."""
    assert_first_update_size(case, seen)


@check_sgd(weight=3)
def test_sgd_records_each_theta(case: Case, seen: Seen) -> None:
    """The rows are the thetas that the loop goes through, each once, from the start to the end."""
    assert_rows_are_the_thetas(case, seen)


@check_sgd(side=True, weight=2)
def test_sampler_is_called_once_per_epoch(case: Case, seen: Seen) -> None:
    """Each epoch makes one call of the sampler."""
    assert_count("calls of the sampler", len(seen.samplings), case.n_epochs)


@check_sgd(side=True)
def test_sampler_gets_its_arguments(case: Case, seen: Seen) -> None:
    """The sampler gets m, batch_size and the rng that was handed in."""
    for call in seen.samplings:
        assert_sampler_gets_sizes(case, call)
        if not call.same_rng:
            raise Mismatch("The sampler does not get the rng that was handed in.", what="rng")


@check_sgd(side=True)
def test_step_is_called_once_per_update(case: Case, seen: Seen) -> None:
    """Each batch makes one call of `step`."""
    # The number of epochs is left to the law of the sampler.
    batches_drawn = len(seen.samplings) * len(case.epochs[0])
    if not 0 < len(seen.steps) == batches_drawn:
        assert_count("calls of step", len(seen.steps), len(case.known.batches))


@check_sgd(side=True)
def test_step_gets_the_gradient(case: Case, seen: Seen) -> None:
    """`step` gets the gradient, as it is."""
    # This step is linear, so the path would not show that g was scaled after the call.
    for batch, theta, call in zip(case.known.batches, case.known.path, seen.steps, strict=False):
        if np.array_equal(call.g, call.last_gradient) or not np.isfinite(call.g).all():
            continue
        # The last call of `gradient` need not be the one that counts.
        right = cases.gradient_matrix(case, batch)[:-1] @ [*theta, 1]
        if not about(call.g, right):
            expected = right if call.last_gradient is None else call.last_gradient
            raise Mismatch("`step` gets another g.", what="g", expected=expected, actual=call.g)


@check_sgd(side=True, weight=2)
def test_step_gets_the_epoch(case: Case, seen: Seen) -> None:
    """`step` gets the number of the current epoch, counted from 0."""
    given = [call.epoch for call in seen.steps]
    if given != [call.n_samplings - 1 for call in seen.steps]:
        # Counting the sampler's calls misjudges an answer that draws all its epochs beforehand.
        expected = np.arange(case.n_epochs).repeat(max(len(given) // case.n_epochs, 1))
        assert_close(np.array(given), expected, "list of epochs that step gets", axes=["call"])


@check_sgd(side=True, weight=0.5)
def test_sgd_returns_a_table(case: Case, seen: Seen) -> None:
    """The path is a table whose rows have n entries."""
    assert_rows_have_n_entries(case, seen)


@check_sgd(side=True, weight=0.5)
def test_sgd_starts_from_theta0(case: Case, seen: Seen) -> None:
    """The loop starts from theta0."""
    assert_starts_from_theta0(case, seen)


@check_sgd(side=True)
def test_sgd_leaves_arguments_alone(case: Case, seen: Seen) -> None:
    """The arguments keep their values."""
    assert_unchanged(case, seen.changed)


@check_sgd(cases=cases.INTEGER_EPOCHS, trial=trials.follow_script_twice, side=True)
def test_sgd_from_integers(case: Case, seen: Seen) -> None:
    """Arrays of integers give the same path as floats would, and keep their values."""
    assert_same_as_for_floats(case, seen)


@check_sgd(cases=cases.KEPT_GRADIENT, trial=trials.follow_a_slope, side=True, weight=0.5)
def test_sgd_leaves_the_gradient_alone(case: Case, seen: Seen) -> None:
    """The array that `gradient` returns keeps its values."""
    assert_close(seen.slope, case.slope, "array `slope` after the call")


@check_sgd(cases=cases.ANY_BATCHES, weight=1.5)
def test_any_batches(case: Case, seen: Seen) -> None:
    """An epoch may be any iterable. A batch may be a list, be short, or list a row twice."""
    assert_whole_run(case, seen)


@check_sgd(cases=cases.EXTREME_EPOCHS)
def test_every_step_is_made(case: Case, seen: Seen) -> None:
    """Every update is made in full, however small or large the steps."""
    assert_whole_run(case, seen)


@check_sgd(cases=cases.LINEAR_PROBLEM, trial=trials.fit_a_plane, edge=True)
def test_converges_near_3_4(case: Case, seen: Seen) -> None:
    """On the linear problem, SGD wanders around [3, 4]: its second epoch averages near that."""
    thetas, known = rows_of(case, seen)[-200:], case.known
    if len(thetas) < 200:
        raise Mismatch("The path should have a row for each theta, shape (401, 2).")
    assert_within_noise(
        thetas.mean(axis=0), known.truth + known.drift, known.deviation, "mean theta"
    )
    if np.ptp(thetas, axis=0).max() < 1e-6:
        raise Mismatch("Theta stands still, though the batches differ.", what="wandering")


@check_sgd(cases=cases.NO_EPOCHS, side=True, edge=True, weight=0.5)
def test_no_epochs(case: Case, seen: Seen) -> None:
    """With zero epochs the path is the start alone, shape (1, n), and nothing is sampled."""
    assert_whole_run(case, seen)
