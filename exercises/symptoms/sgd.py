"""Symptoms of the mistakes in sgd.py.

Most compare the path with the one that a mistake would lead to. Whether SGD converges on the linear
problem follows from that, so it is left out of the comparison.
"""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from exercises.cases.sgd import gradient_matrix, path_of
from exercises.symptoms.relations import about, has_integers, raised
from grader.course.checks import Case
from grader.course.symptoms import Attempt, Symptom, pattern

GD, SGD = "gradient_descent", "sgd"
Explains = Callable[[Attempt], Any]
Paths = Callable[[Case], Iterable[Any]]


def _scripted(diagnosis: str, *exercises: str) -> Callable[[Explains], Symptom]:
    """Like `symptom`, for the failures whose exact path is known."""

    def as_symptom(explains: Explains) -> Symptom:
        def explains_all(failures: list[Attempt], passes: list[Attempt]) -> bool:
            scripted = [each for each in failures if hasattr(each.case.known, "path")]
            return bool(scripted) and all(map(explains, scripted))

        return Symptom(explains.__name__, diagnosis, exercises, explains_all)

    return as_symptom


def _leads_to(diagnosis: str, *exercises: str) -> Callable[[Paths], Symptom]:
    """A symptom given by the paths that the forms of a mistake lead to.

    One form must account for every path, the right ones too.
    """

    def as_symptom(paths: Paths) -> Symptom:
        def explains(failures: list[Attempt], passes: list[Attempt]) -> bool:
            forms: Any = True
            for each in _with_updates([*failures, *passes]):
                if _cannot_hold_fractions(each):  # a second mistake, for later
                    continue
                forms &= np.array([about(each.seen.path, path, 0) for path in paths(each.case)])
                if not np.any(forms):
                    return False
            return _has_wrong_path(failures)

        return Symptom(paths.__name__, diagnosis, exercises, explains)

    return as_symptom


def _with_updates(attempts: list[Attempt]) -> list[Attempt]:
    return [each for each in attempts if len(getattr(each.case.known, "rates", ()))]


def _has_wrong_path(failures: list[Attempt]) -> bool:
    ran = (each for each in _with_updates(failures) if not each.raised)
    return any(not about(each.seen.path, each.case.known.path, 0) for each in ran)


def _scaled(case: Case, factor: Any) -> np.ndarray:
    return path_of(case, case.known.batches, case.known.rates * factor)


def _on(case: Case, batches: list[list[int]]) -> np.ndarray:
    return path_of(case, batches, case.known.rates)


def _batch_sizes(case: Case) -> np.ndarray:
    return np.array([len(batch) for batch in case.known.batches])


def _moves(case: Case, thetas: np.ndarray) -> np.ndarray:
    """What each update subtracts, if its gradient is taken at the matching one of these thetas."""
    known = case.known
    moves = [
        rate * gradient_matrix(case, batch)[:-1] @ [*theta, 1]
        for rate, batch, theta in zip(known.rates, known.batches, thetas, strict=False)
    ]
    return np.reshape(moves, (-1, len(case.theta0)))


def _cannot_hold_fractions(failure: Attempt) -> bool:
    return raised(failure, "UFunc", "Cannot cast ufunc") and has_integers(failure, "theta0")


@_leads_to("The start is missing. The path begins with theta0, so it has updates + 1 rows.")
def start_left_out(case: Case) -> Iterable[Any]:
    yield case.known.path[1:]


@_leads_to(
    "The last theta is missing. Either each theta is recorded only before its update, or the loop "
    "makes one update too few."
)
def end_left_out(case: Case) -> Iterable[Any]:
    yield case.known.path[:-1]


@_scripted(
    "Theta is updated in place without being a private array of floats. `-=` then changes the "
    "caller's theta0, or cannot put fractions into integers. Start from a copy made of floats."
)
def theta0_updated_in_place(failure: Attempt) -> bool:
    if _cannot_hold_fractions(failure):
        return True
    found, path = failure.seen.path, failure.case.known.path
    return list(failure.seen.changed) == ["theta0"] and about(found[1:], path[1:], 0)


@_leads_to(
    "The path holds one array many times, so its rows show the last theta. `-=` changes theta in "
    "place, also where it is in the list already. Make a new array of floats for each update."
)
def one_array_many_times(case: Case) -> Iterable[Any]:
    ends = np.tile(case.known.path[-1], (len(case.known.path), 1))
    return ends, ends[1:], [case.theta0, *ends[1:]]


@_leads_to(
    "Each row is overwritten by the next update. `-=` changes theta in place after it has gone "
    "into the path, or theta is a view of the path's last row."
)
def rows_overwritten(case: Case) -> Iterable[Any]:
    path = case.known.path
    yield [*path[1:], path[-1]]
    yield [path[0], *path[2:], path[-1]]
    yield [path[-1], *path[1:]]


@_leads_to("The start is in the path twice. After the start, record theta after each update.")
def start_twice(case: Case) -> Iterable[Any]:
    yield [case.theta0, *case.known.path[:-1]]
    yield [case.theta0, *case.known.path]


@_leads_to("Row 0 of the path is left at zero. It should hold theta0.")
def start_not_stored(case: Case) -> Iterable[Any]:
    yield [0 * case.theta0, *case.known.path[1:]]


@_leads_to("Theta starts from zeros. It should start from theta0.")
def starts_from_zero(case: Case) -> Iterable[Any]:
    path = _scaled(Case(**vars(case) | {"theta0": 0 * case.theta0}), 1)
    return path, [case.theta0, *path[1:]]


@_leads_to("Only the last theta is returned. The result is the whole path, a row for each theta.")
def last_theta_only(case: Case) -> Iterable[Any]:
    return case.known.path[-1], case.known.path[-1:]


@_leads_to(
    "The path is flattened into one long vector. np.append, np.concatenate, extend and += all join "
    "the numbers: keep each theta as a row."
)
def flattened(case: Case) -> Iterable[Any]:
    yield case.known.path.ravel()


@_leads_to("The path loses an axis when its length is 1. It is always (updates + 1, n).")
def squeezed(case: Case) -> Iterable[Any]:
    yield case.known.path.squeeze()


@_leads_to("The path has an axis too many. Look for a reshape, or a pair of brackets too many.")
def extra_axis(case: Case) -> Iterable[Any]:
    return (np.expand_dims(case.known.path, axis) for axis in range(3))


@_leads_to(
    "The path holds only the start. The later thetas are not added to it: note that np.append and "
    "np.vstack return a new array."
)
def only_the_start(case: Case) -> Iterable[Any]:
    yield case.known.path[:1]


@_leads_to("The path holds the gradients or the steps. It should hold theta after each update.")
def holds_the_steps(case: Case) -> Iterable[Any]:
    moves = -np.diff(case.known.path, axis=0)
    for rows in (moves, moves / case.known.rates[:, None]):
        yield from (rows, [case.theta0, *rows])


@_leads_to("The path is transposed. Each theta is a row, so the shape is (updates + 1, n).")
def thetas_as_columns(case: Case) -> Iterable[Any]:
    yield case.known.path.T


@_leads_to("There is one update too many. Check the range of the loop.", GD)
def one_update_too_many(case: Case) -> Iterable[Any]:
    yield path_of(case, [list(range(len(case.y)))] * (case.n_iterations + 1), case.learning_rate)


@_leads_to("The path ends after the first update or epoch: `return` is inside a loop.")
def returns_in_the_loop(case: Case) -> Iterable[Any]:
    per_epoch = len(case.batches[0]) if hasattr(case, "batches") else 1
    return case.known.path[:2], case.known.path[: 1 + per_epoch]


@_leads_to("The path holds the start and the end only. Record theta inside the loop.")
def recorded_after_the_loop(case: Case) -> Iterable[Any]:
    yield case.known.path[[0, -1]]


@_leads_to("Theta is recorded once per epoch. The path has a row for each batch's update.", SGD)
def recorded_per_epoch(case: Case) -> Iterable[Any]:
    yield case.known.path[:: len(case.batches[0])]


@_leads_to("The last theta of each epoch is recorded twice. Record once per update.", SGD)
def epoch_ends_twice(case: Case) -> Iterable[Any]:
    path, per_epoch = case.known.path, len(case.batches[0])
    for rows in (
        np.arange(per_epoch, len(path), per_epoch),
        np.arange(0, len(path) - 1, per_epoch),
    ):
        yield np.insert(path, rows, path[rows], axis=0)


@_leads_to("The step is added, so theta climbs. Each update subtracts it.")
def climbs(case: Case) -> Iterable[Any]:
    yield _scaled(case, -1)


@_leads_to("Theta never moves. The result of the update is not assigned to the theta that is kept.")
def never_moves(case: Case) -> Iterable[Any]:
    yield _scaled(case, 0)


@_leads_to("The gradient itself is subtracted: learning_rate is not used.", GD)
def rate_ignored(case: Case) -> Iterable[Any]:
    yield path_of(case, case.known.batches, 1)


@_leads_to("The gradient itself is subtracted. Subtract what `step` returns for it.", SGD)
def step_ignored(case: Case) -> Iterable[Any]:
    yield path_of(case, case.known.batches, 1)


@_leads_to("The steps are too small by the number of rows. `gradient` has averaged already.")
def averaged_again(case: Case) -> Iterable[Any]:
    counts = (_batch_sizes(case), len(case.y), getattr(case, "batch_size", 1))
    return (_scaled(case, 1 / count) for count in counts)


@_leads_to("The steps are too large by the number of rows. They follow the mean, not the sum.")
def summed(case: Case) -> Iterable[Any]:
    counts = (_batch_sizes(case), len(case.y), getattr(case, "batch_size", 1))
    return (_scaled(case, count) for count in counts)


@_leads_to("Every step is twice or half what it should be. Use the gradient as it comes.")
def factor_of_two(case: Case) -> Iterable[Any]:
    return _scaled(case, 2), _scaled(case, 0.5)


@_leads_to(
    "A batch's sum is divided by batch_size or by m, not by its own length. `gradient` returns the "
    "mean over the rows that it gets.",
    SGD,
)
def wrong_divisor(case: Case) -> Iterable[Any]:
    return (_scaled(case, _batch_sizes(case) / count) for count in (case.batch_size, len(case.y)))


@_leads_to(
    "The gradient is always taken at theta0. It must be taken anew for each update, at the current "
    "theta."
)
def gradient_at_the_start(case: Case) -> Iterable[Any]:
    moves = _moves(case, np.tile(case.theta0, (len(case.known.rates), 1)))
    yield [case.theta0, *(case.theta0 - moves.cumsum(axis=0))]


@_scripted("Each update starts from theta0 again. It should go on from the current theta.")
def update_from_the_start(failure: Attempt) -> bool:
    case, found = failure.case, failure.seen.path
    places = (found, np.tile(case.theta0, (len(found), 1)))
    return any(about(found[1:], case.theta0 - _moves(case, thetas), 0) for thetas in places)


@_scripted("The step takes the place of theta. It should be subtracted from theta.")
def step_replaces_theta(failure: Attempt) -> bool:
    found = failure.seen.path
    return about(abs(found[1:]), abs(_moves(failure.case, found)), 0)


@_scripted(
    "What `step` returns is multiplied by g, as if it were a rate. It is the whole vector to "
    "subtract.",
    SGD,
)
def step_taken_as_rate(failure: Attempt) -> bool:
    case, found = failure.case, failure.seen.path[:2]
    return about(found[1], found[0] - _moves(case, found)[0] ** 2 / case.known.rates[0], 0)


@_scripted(
    "This follows the gradient of the squared loss. Call the `gradient` that is handed in: it may "
    "belong to any loss."
)
def gradient_ignored(failure: Attempt) -> bool:
    case = failure.case
    X, y = case.X[case.known.batches[0]], case.y[case.known.batches[0]]
    pulls = case.known.rates[0] * (X @ case.theta0 - y)[:, None] * X
    return about(failure.seen.path[1], case.theta0 - pulls.mean(axis=0), 0)


@_leads_to("The gradient is taken on all rows. It should see only the rows of the batch.", SGD)
def all_rows(case: Case) -> Iterable[Any]:
    yield _on(case, [list(range(len(case.y)))] * len(case.known.batches))


@_leads_to("A row listed twice counts only once. A set, a mask or np.unique loses repeats.", SGD)
def repeats_dropped(case: Case) -> Iterable[Any]:
    yield _on(case, [sorted(set(batch)) for batch in case.known.batches])


@_leads_to("Only one row of each batch is used. The gradient is taken on all its rows.", SGD)
def one_row_per_batch(case: Case) -> Iterable[Any]:
    return (_on(case, [[batch[end]] for batch in case.known.batches]) for end in (0, -1))


@_leads_to("Each epoch starts from theta0 again. It should go on from the last theta.", SGD)
def epochs_restart(case: Case) -> Iterable[Any]:
    rates = case.known.rates.reshape(case.n_epochs, -1)
    paths = [path_of(case, *epoch)[1:] for epoch in zip(case.batches, rates, strict=True)]
    yield np.vstack([case.theta0, *paths])


@_leads_to("The path is begun anew in each epoch, so only the last one is in it.", SGD)
def path_restarts(case: Case) -> Iterable[Any]:
    last = case.known.path[-1 - len(case.batches[0]) :]
    return last, [case.theta0, *last[1:]]


@_scripted(
    "The sampler is called once, and its batches serve all epochs. Call it anew in each epoch.", SGD
)
def sampled_once(failure: Attempt) -> bool:
    return len(failure.seen.samplings) == 1 != failure.case.n_epochs


@_scripted(
    "The sampler is called more than once per epoch. Every call draws new batches, so call it once "
    "and keep the result, also if you want to count them.",
    SGD,
)
def sampled_too_often(failure: Attempt) -> bool:
    case, seen = failure.case, failure.seen
    return len(seen.samplings) > case.n_epochs and len(seen.steps) <= len(case.known.batches)


@_scripted("The loop runs one epoch too many or too few. Epochs count from 0 to n_epochs - 1.", SGD)
def epochs_off_by_one(failure: Attempt) -> bool:
    calls = len(failure.seen.samplings)
    in_step = len(failure.seen.steps) == calls * len(failure.case.batches[0])
    return in_step and abs(calls - failure.case.n_epochs) == 1


@_scripted(
    "The sampler is never called. The batches must come from it, and not from the loop.", SGD
)
def sampler_ignored(failure: Attempt) -> bool:
    return not failure.seen.samplings and len(failure.seen.steps) > 0


@_scripted(
    "The sampler gets another generator than `rng`. Hand it on, and make or seed none yourself.",
    SGD,
)
def other_generator(failure: Attempt) -> bool:
    return failure.what == "rng"


@_scripted(
    "The sampler gets the wrong sizes. It needs m, the number of rows of X, and then batch_size as "
    "it was given.",
    SGD,
)
def wrong_sizes(failure: Attempt) -> bool:
    return failure.what == "sizes"


def _epochs_given(failure: Attempt) -> np.ndarray:
    return np.array([call.epoch for call in failure.seen.steps])


@_scripted("`step` gets epochs that count from 1. The first epoch is 0.", SGD)
def epochs_from_1(failure: Attempt) -> bool:
    return about(_epochs_given(failure), failure.case.known.epochs + 1)


@_scripted(
    "`step` gets a count of updates or batches. It needs the number of the epoch, which stays the "
    "same for all its batches.",
    SGD,
)
def update_as_epoch(failure: Attempt) -> bool:
    updates, given = np.arange(len(failure.case.known.epochs)), _epochs_given(failure)
    counts = (updates, updates % len(failure.case.batches[0]))
    return any(about(given, count + first) for count in counts for first in (0, 1))


@_scripted("`step` always gets the same epoch. It needs the number of the current one.", SGD)
def epoch_constant(failure: Attempt) -> bool:
    given, epochs = _epochs_given(failure), failure.case.known.epochs
    return given.shape == epochs.shape and len(set(given)) == 1 and (given != epochs).any()


@_scripted("`step` gets its arguments in the wrong order. The gradient comes first.", SGD)
def step_arguments_swapped(failure: Attempt) -> bool:
    return _epochs_given(failure).ndim == 2


@_scripted(
    "`step` is called more than once per batch. It may keep state, so take one gradient on the "
    "whole batch, call `step` once, and keep its result.",
    SGD,
)
def stepped_too_often(failure: Attempt) -> bool:
    return len(failure.seen.steps) > len(failure.case.known.batches)


@_scripted(
    "There is one update per epoch. The update belongs inside the loop over the batches.", SGD
)
def one_update_per_epoch(failure: Attempt) -> bool:
    case, seen = failure.case, failure.seen
    return len(seen.steps) == len(seen.samplings) == case.n_epochs < len(case.known.batches)


@_scripted(
    "The sampler's result is treated as a list. It may be a generator, which has no length and no "
    "index, and can be read only once.",
    SGD,
)
def needs_a_list(failure: Attempt) -> bool:
    return "generator" in failure.case.given_as


@_scripted(
    "It fails where batch_size does not divide m. An epoch has m / batch_size batches, rounded up, "
    "and a short one is an update like any other.",
    SGD,
)
def short_batch_mishandled(failure: Attempt) -> bool:
    lacks_rows = failure.raised or len(failure.seen.path) < len(failure.case.known.path)
    crashed_elsewhere = failure.raised and not raised(failure, "IndexError")
    return len(failure.case.y) % failure.case.batch_size and lacks_rows and not crashed_elsewhere


@_scripted(
    "The rows of X and the entries of y that reach `gradient` do not match. Pick the same rows "
    "from both, and keep y a vector."
)
def rows_do_not_match(failure: Attempt) -> bool:
    if failure.raised:
        return raised(failure, "ValueError", "rows that do not fit")
    # Where the lengths happen to fit, the mismatch gives wrong numbers and no error.
    in_order = list(range(len(failure.case.y)))
    batches = failure.case.known.batches
    return all(len(rows) == len(in_order) for rows in batches) and batches[0] != in_order


@pattern(
    "The sampler's whole result is used as one batch. It is an epoch: loop over its batches.", SGD
)
def epoch_as_batch(failures: list[Attempt], passes: list[Attempt]) -> bool:
    failures = _with_updates(failures)
    signs = ("inhomogeneous", "are valid indices", "arguments that do not fit")
    return all(raised(each, "Error", *signs) for each in failures) and all(
        any(raised(each, "Error", sign) for each in failures) for sign in signs
    )


@_scripted(
    "`gradient` gets arguments of the wrong shapes. It takes theta, then a matrix with one row per "
    "point, then those points' y. Check their order, and which axis is indexed."
)
def arguments_do_not_fit(failure: Attempt) -> bool:
    # With one or two points and features, mixed-up arguments may happen to fit.
    is_tiny = not failure.raised and len(failure.case.theta0) == len(failure.case.y) <= 2
    return is_tiny or raised(failure, "Error", "that do not fit", "out of bounds for axis 1")


@_scripted(
    "A batch or an epoch is treated as an array. A batch may be a list, and the batches of an "
    "epoch may differ in length. Take them one by one, and use each as an index.",
    SGD,
)
def needs_arrays(failure: Attempt) -> bool:
    ragged = raised(failure, "ValueError", "inhomogeneous")
    return ragged or raised(failure, "AttributeError", "'list' object", "'generator' object")


@_scripted("An array has no `append`. Collect the thetas in a list, and convert it at the end.")
def appends_to_an_array(failure: Attempt) -> bool:
    return raised(failure, "AttributeError", "ndarray' object has no attribute 'append'")


@_scripted("The path has too few rows to fill. With the start, it needs n_iterations + 1.", GD)
def path_too_short(failure: Attempt) -> bool:
    return raised(failure, "IndexError", f"axis 0 with size {failure.case.n_iterations}")


@_scripted(
    "The last rows of the path are never filled. Check the index: update k goes into row k, "
    "counted from 1 and over all epochs."
)
def rows_not_filled(failure: Attempt) -> bool:
    found = failure.seen.path
    return found.shape == failure.case.known.path.shape and found[0].any() != found[-1].any()


@_scripted(
    "The result's items differ in shape. Return the path alone, with one whole theta in each row."
)
def not_a_table(failure: Attempt) -> bool:
    return isinstance(failure.seen.path, str) and "differ in shape" in failure.seen.path


@_scripted(
    "It is right for floats and wrong for integers. An array that takes its type from theta0 drops "
    "the fraction of all that is stored in it. Convert to float first."
)
def integers_only(failure: Attempt) -> bool:
    return has_integers(failure, "theta0") and not failure.seen.changed


@_scripted(
    "The loop stops early, or skips updates, when the step is tiny or things get worse. Make every "
    "update that is asked for."
)
def stops_early(failure: Attempt) -> bool:
    found, path = failure.seen.path, failure.case.known.path
    return 0 < len(found) < len(path) and about(found, path[: len(found)], 0)


@_scripted("With zero updates the path is still a table: one row, which holds the start.")
def zero_updates(failure: Attempt) -> bool:
    return len(failure.case.known.path) == 1 and failure.what in ("path", "")


@_scripted(
    "The coordinates are updated one after another, each from a new gradient. All of them move at "
    "once, by one gradient.",
    GD,
)
def one_coordinate_at_a_time(failure: Attempt) -> bool:
    case, (start, after) = failure.case, failure.seen.path[:2]
    mixed = np.where(np.tri(len(start), k=-1, dtype=bool), after, start)
    moves = [_moves(case, theta[None])[0, j] for j, theta in enumerate(mixed)]
    return len(start) > 1 and about(after, start - moves, 0)


@_scripted(
    "A function is called with the wrong arguments. The calls are gradient(theta, X, y), "
    "sampler(m, batch_size, rng) and step(g, epoch).",
    SGD,
)
def wrong_call(failure: Attempt) -> bool:
    return raised(failure, "TypeError", "positional argument", "keyword argument")


@_scripted("`gradient` is a function. Call it with theta, X and y, in this order.", GD)
def gradient_miscalled(failure: Attempt) -> bool:
    return raised(failure, "TypeError", "positional argument", "'function'")


@_scripted("`step` is a function, not a rate. Call it with g and the epoch.", SGD)
def step_not_called(failure: Attempt) -> bool:
    return raised(failure, "TypeError", "unsupported operand") and raised(failure, "", "'function'")


@_scripted("The result is None: a `return` is missing.")
def returns_nothing(failure: Attempt) -> bool:
    return isinstance(failure.seen.path, str) and failure.seen.path == "None"


@_scripted(
    "The thetas are nearly right, but have lost digits. Do not round, and do not use float32."
)
def loses_digits(failure: Attempt) -> bool:
    found, path = failure.seen.path, failure.case.known.path
    return failure.what in ("path", "last theta") and about(found, path, 1e-3)


@_scripted(
    "`gradient` gets other rows than the batch lists. Use the batches in the order given, each as "
    "an index into the X and y that were handed in.",
    SGD,
)
def other_rows(failure: Attempt) -> bool:
    if failure.raised:
        return raised(failure, "IndexError", "out of bounds for axis 0")
    return _has_other_rows(failure)


def _has_other_rows(failure: Attempt) -> bool:
    batches, y = failure.case.known.batches, failure.case.y
    found = np.split(failure.seen.targets, _batch_sizes(failure.case).cumsum()[:-1])
    pairs = zip(found, batches, strict=True)
    return any(len(seen) > 0 and sorted(seen) != sorted(y[rows]) for seen, rows in pairs)


@_scripted(
    "The gradient is taken at the theta that the epoch began with. Take it at the current theta.",
    SGD,
)
def gradient_at_the_epochs_start(failure: Attempt) -> bool:
    found, per_epoch = failure.seen.path, len(failure.case.batches[0])
    moves = _moves(failure.case, found[::per_epoch].repeat(per_epoch, axis=0))
    return failure.what != "argument" and about(found[1:], found[:-1] - moves, 0)


@_scripted(
    "Each update goes against the right gradient, but not by the right amount. Multiply it by "
    "learning_rate, the same in every update, and by nothing else.",
    GD,
)
def other_rate(failure: Attempt) -> bool:
    return _is_rescaled(failure)


@_scripted(
    "Each update goes against the right gradient, but not by the right amount. Hand `step` the "
    "gradient as it comes, and subtract its result as it is.",
    SGD,
)
def step_rescaled(failure: Attempt) -> bool:
    return _is_rescaled(failure)


def _is_rescaled(failure: Attempt) -> bool:
    found = failure.seen.path
    moves, due = found[:-1] - found[1:], _moves(failure.case, found)
    factors = np.nan_to_num((moves * due).sum(axis=1) / (due * due).sum(axis=1))[:, None]
    return (
        about(found[1:], found[:-1] - factors * due, 0)
        and not about(found[1:], found[:-1] - due, 0)
        and about(found[0], failure.case.theta0, 0)
    )


@_scripted(
    "`step` gets something other than the gradient of the current batch, such as theta, a number "
    "or a running sum. Hand it g itself.",
    SGD,
)
def step_gets_another_vector(failure: Attempt) -> bool:
    case, given = failure.case, np.array([call.g for call in failure.seen.steps])
    due = _moves(case, failure.seen.path) / case.known.rates[:, None]
    is_in_step = len(given) == len(case.known.rates) == len(due) and not _has_other_rows(failure)
    return is_in_step and not about(given, due, 1e-9 * case.known.scale.max())
