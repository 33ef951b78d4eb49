"""Mistakes in sgd.py that show in a crash or in the calls, or that have many forms.

Those that are known by the path alone are in the catalogue. Most symptoms here explain one law's
failures, so that the other laws can name further mistakes.
"""

from typing import Any

import numpy as np

from grader.course.checks import (
    Attempt,
    Attempts,
    Predicate,
    about,
    every,
    has_integers,
    is_times,
    kind,
    pattern,
    raised,
    symptom,
)
from grader.course.symptoms import Kind

from .reading import path_is_right, rows_of

GD, SGD = "gradient_descent", "sgd"


def _in_checks(*words: str) -> Kind:
    """For checks with one of these words in their names. A predicate's None is "cannot tell"."""

    def judge(predicate: Predicate, failures: Attempts, passes: Attempts) -> Attempt | None:
        if not every(failures, lambda each: each.seen and any(w in each.check for w in words)):
            return None
        decided = [(each, fit) for each in failures if (fit := predicate(each)) is not None]
        return decided[0][0] if decided and all(fit for _, fit in decided) else None

    return kind(local=True)(judge)


_wrong_direction = _in_checks("downhill", "is_subtracted")
_wrong_size = _in_checks("by_the_rate", "in_full")
_wrong_rows = _in_checks("records")
_wrong_shape = _in_checks("a_table")
_wrong_sampler_calls = _in_checks("sampler_is_called")
_wrong_step_calls = _in_checks("step_is_called")
_wrong_epoch = _in_checks("gets_the_epoch")


@pattern(
    "The path begins with the rows of an earlier call. Look for a list that is a default argument "
    "or a global, and so lasts from call to call: make a new one each time."
)
def rows_of_an_earlier_call(failures: Attempts, passes: Attempts) -> Attempt | None:
    # One such path is enough. Other calls may crash instead, where their n differs.
    paths = [each for each in (*passes, *failures) if each.seen and "path_of" in each.check]
    for first, later in ((a, b) for a in paths for b in paths if b.failed):
        old, new = first.seen.path, later.seen.path
        is_other = not about(first.case.theta0, later.case.theta0)
        if (
            is_other
            and 1 < len(np.unique(old, axis=0)) <= len(old) < len(new)
            and about(new[: len(old)], old)
        ):
            return later
    return None


@symptom(
    "An update in place changes the caller's theta0, or cannot put fractions into integers. Look "
    "for `-=`, and start from a copy made of floats."
)
def theta0_updated_in_place(failure: Attempt) -> bool:
    if failure.raised:
        return raised(failure, "UFunc", "Cannot cast ufunc") and has_integers(failure, "theta0")
    return failure.what == "argument" and list(failure.seen.changed) == ["theta0"]


@_in_checks("gradient_alone")(
    "The array that `gradient` returned is changed in place, as by `g *= rate`. Its owner may "
    "still need it, and it may be theta itself. Compute a new array."
)
def changes_the_gradient(failure: Attempt) -> bool:
    return True


@_in_checks("from_integers")(
    "With an integer theta0 the thetas are cut to whole numbers. Look for a store into theta0, or "
    "into an array of its type: that drops the fraction. Convert to float first."
)
def integers_only(failure: Attempt) -> bool:
    is_whole = not (failure.actual % 1).any()
    return is_whole and failure.what != "argument" and failure.actual.size == failure.expected.size


@_wrong_direction("Theta moves uphill. Check the signs: each update subtracts the step.")
def climbs(failure: Attempt) -> bool:
    return failure.what == "direction"


@_wrong_direction(
    "Theta never moves. Check that the result of the update is assigned to the theta that is kept."
)
def never_moves(failure: Attempt) -> bool:
    rows = rows_of(failure.case, failure.seen)
    return len(failure.seen.thetas) == 1 < len(rows) and (rows == failure.case.theta0).all()


def _counts(failure: Attempt) -> tuple[int, int]:
    return len(failure.case.y), len(failure.case.known.batches[0])


@_wrong_size("The steps are too small by the number of rows. `gradient` has averaged already.")
def averaged_again(failure: Attempt) -> bool:
    return any(is_times(failure, 1 / count) for count in _counts(failure))


@_wrong_size("The steps are too large by the number of rows. They follow the mean, not the sum.")
def summed(failure: Attempt) -> bool:
    return any(is_times(failure, count) for count in _counts(failure))


@_wrong_size(
    "The update does not use `step`. Call it with g and the epoch, and subtract its result.", SGD
)
def step_ignored(failure: Attempt) -> bool:
    if failure.seen.steps:
        return is_times(failure, 1 / failure.case.rate)
    return len(failure.seen.thetas) > 1


@_wrong_size(
    "What `step` returns is multiplied by g, like a rate. It is the vector to subtract.", SGD
)
def step_taken_as_rate(failure: Attempt) -> bool:
    return is_times(failure, abs(failure.seen.steps[0].g))


@_wrong_size(
    "The update goes along the right line, but not by the right amount. Scale the gradient by "
    "learning_rate or by `step`, once, and by nothing else."
)
def rescaled(failure: Attempt) -> bool:
    return is_times(failure, failure.actual[0] / failure.expected[0])


@_wrong_rows(
    "The gradient is always taken at theta0. Take it for each update at the current theta."
)
def gradient_at_the_start(failure: Attempt) -> bool:
    rows = rows_of(failure.case, failure.seen)
    return len(np.unique(rows, axis=0)) > 2 and about(failure.seen.thetas, [failure.case.theta0])


@_wrong_rows("Each epoch starts from theta0 again. It should go on from the last theta.", SGD)
def epochs_restart(failure: Attempt) -> bool:
    starts = failure.seen.thetas[:: len(failure.case.epochs[0])]
    return len(starts) > 1 and (starts == failure.case.theta0).all()


@_wrong_shape(
    "The result's items differ in shape. Return the path alone, with a whole theta in each row."
)
def not_a_table(failure: Attempt) -> bool:
    return "differ in shape" in str(failure.seen.path)


@_wrong_shape(
    "The path is flattened into one long vector. np.append, np.concatenate, extend and += all join "
    "the numbers: keep each theta as a row."
)
def flattened(failure: Attempt) -> bool | None:
    rows = rows_of(failure.case, failure.seen)
    if rows.shape[1] == 1:
        return None
    return failure.actual.ndim == 1 and len(rows) > 1 and failure.seen.thetas[1] in rows


@_wrong_shape("The path is transposed. Each theta is a row, so the shape is (updates + 1, n).")
def transposed(failure: Attempt) -> bool:
    return failure.actual.ndim == 2 and len(failure.actual) == len(failure.case.theta0)


@_wrong_shape("The path has an axis too many. Look for a reshape, or a pair of brackets too many.")
def extra_axis(failure: Attempt) -> bool:
    return failure.actual.ndim > 2


@_in_checks("number_of_updates")("There is one update too few. Check the range of the loop.", GD)
def one_update_too_few(failure: Attempt) -> bool:
    return failure.seen.n_gradients == failure.case.n_iterations - 1


@_in_checks("number_of_updates")("There is one update too many. Check the range of the loop.", GD)
def one_update_too_many(failure: Attempt) -> bool:
    return failure.seen.n_gradients == failure.case.n_iterations + 1


@_in_checks("starts_from")("Theta starts from zeros. It should start from theta0.")
def starts_from_zero(failure: Attempt) -> bool:
    return not failure.seen.thetas[0].any()


@_in_checks("starts_from")("Theta starts from values of your own. It should start from theta0.")
def starts_elsewhere(failure: Attempt) -> bool:
    return failure.what == "first theta"


@pattern(
    "Updates are missing when the step is tiny or things get worse. Look for an early stop: make "
    "every update that is asked for.",
    local=True,
)
def stops_early(failures: Attempts, passes: Attempts) -> Attempt | None:
    def missing(each: Attempt) -> int:
        return len(each.case.known.path) - len(rows_of(each.case, each.seen))

    if not every(failures, lambda each: "every_" in each.check):
        return None
    # A loop that is off by one loses equally many rows in every case. An early stop does not.
    least = min(missing(each) for each in (*failures, *passes) if "every_" in each.check)
    worse = (each for each in failures if missing(each) > max(least, 0))
    return next(worse, None) if least < 3 else None


@symptom("With zero updates the path is still a table: one row, with the start.", local=False)
def zero_updates(failure: Attempt) -> Any:
    return len(failure.case.known.path) == 1 and (failure.raised or "path" in failure.what)


@_wrong_sampler_calls("The sampler is never called. The batches must come from it.", SGD)
def sampler_ignored(failure: Attempt) -> bool:
    return not failure.seen.samplings and failure.seen.n_gradients > 0


@_wrong_sampler_calls(
    "The sampler is called once, and its batches serve all epochs. Call it in each.", SGD
)
def sampled_once(failure: Attempt) -> bool:
    seen = failure.seen
    return len(seen.samplings) == 1 and seen.n_gradients > len(failure.case.epochs[0])


@_wrong_sampler_calls(
    "There is one epoch too many or too few. Check the loop: they count from 0 to n_epochs - 1.",
    SGD,
)
def epochs_off_by_one(failure: Attempt) -> bool:
    case, count = failure.case, len(failure.seen.samplings)
    in_step = failure.seen.n_gradients in (count, count * len(case.epochs[0]))
    return in_step and abs(count - case.n_epochs) == 1


@_wrong_sampler_calls(
    "The sampler is called more than once per epoch. Every call draws new batches, so call it once "
    "and keep the result, also if you want to count them.",
    SGD,
)
def sampled_too_often(failure: Attempt) -> bool:
    return len(failure.seen.samplings) > failure.case.n_epochs


@symptom("The sampler gets another generator than `rng`. Hand it on, and make none yourself.", SGD)
def other_generator(failure: Attempt) -> bool:
    return failure.what == "rng"


@symptom("The sampler gets the wrong sizes. It needs m, the rows of X, and then batch_size.", SGD)
def wrong_sizes(failure: Attempt) -> bool:
    return failure.what == "sizes"


@_wrong_step_calls(
    "There is one update per epoch. Check that the update is inside the loop over the batches.", SGD
)
def one_update_per_epoch(failure: Attempt) -> bool:
    seen = failure.seen
    return 1 < len(seen.steps) in (failure.case.n_epochs, len(seen.samplings))


@_wrong_step_calls(
    "`step` is called more than once per batch. It may keep state, so take one gradient on the "
    "whole batch, call `step` once, and keep its result.",
    SGD,
)
def stepped_too_often(failure: Attempt) -> bool:
    return len(failure.seen.steps) >= 2 * len(failure.case.known.batches)


@symptom("The path is right, but `step` is not called for each batch. It may keep state.", SGD)
def step_skipped(failure: Attempt) -> bool:
    is_rare = len(failure.seen.steps) < len(failure.case.known.batches)
    return is_rare and failure.what == "calls of step" and path_is_right(failure.case, failure.seen)


@_wrong_epoch("`step` gets epochs that count from 1. The first epoch is 0.", SGD)
def epochs_from_1(failure: Attempt) -> bool:
    given = [call.n_samplings for call in failure.seen.steps]
    return about(failure.actual, failure.expected + 1) or about(failure.actual, given)


@_wrong_epoch("`step` gets a count of updates or batches. It needs the number of the epoch.", SGD)
def update_as_epoch(failure: Attempt) -> bool:
    updates = np.arange(len(failure.actual))
    counts = (updates, updates % len(failure.case.epochs[0]))
    return any(about(failure.actual, count + first) for count in counts for first in (0, 1))


@_wrong_epoch("`step` always gets the same epoch. It needs the number of the current one.", SGD)
def epoch_constant(failure: Attempt) -> bool:
    return len(set(failure.actual)) == 1


@_in_checks("step_gets_the_gradient")(
    "`step` gets something other than the batch's gradient, such as a multiple of it, a running "
    "sum or theta. Hand it g as it comes: `gradient` has averaged already.",
    SGD,
)
def step_gets_another_vector(failure: Attempt) -> bool:
    return failure.seen.n_gradients > 0


@_in_checks("gets_the_batch", "downhill")(
    "The `gradient` that is handed in is never called. Use it, and no formula of your own: it may "
    "belong to any loss."
)
def gradient_ignored(failure: Attempt) -> bool | None:
    moves = len(np.unique(rows_of(failure.case, failure.seen), axis=0)) > 1
    return not failure.seen.n_gradients and (moves or None)


@symptom("An array has no `append`. Collect the thetas in a list, and convert it at the end.")
def appends_to_an_array(failure: Attempt) -> bool:
    return raised(failure, "AttributeError", "ndarray' object has no attribute 'append'")


@symptom(
    "An index is one past the end of an array. If that is the path: with the start, it needs "
    "n_iterations + 1 rows.",
    GD,
)
def path_too_short(failure: Attempt) -> bool:
    count = getattr(failure.case, "n_iterations", 3)
    return raised(
        failure, "IndexError", f"index {count} is out of bounds for axis 0 with size {count}"
    )


@symptom(
    "A function is called with the wrong arguments. The calls are gradient(theta, X, y) and, in "
    "sgd, sampler(m, batch_size, rng) and step(g, epoch)."
)
def wrong_call(failure: Attempt) -> bool:
    return raised(failure, "TypeError", "positional argument", "keyword argument")


@symptom("A function is used as a value. Call it with its arguments.")
def function_not_called(failure: Attempt) -> bool:
    return raised(failure, "TypeError", "'function'", "'method'")


@symptom("`step` gets its arguments in the wrong order. The gradient comes first.", SGD)
def step_arguments_swapped(failure: Attempt) -> bool:
    return raised(failure, "ValueError", "an array as the epoch")


@symptom(
    "A generator is treated as a list. The sampler's result may be one: it has no length and no "
    "index, and can be read only once.",
    SGD,
)
def needs_a_list(failure: Attempt) -> bool:
    return raised(failure, "TypeError", "'generator'")


@symptom(
    "The rows of X and the entries of y that reach `gradient` do not match. Pick the same rows "
    "from both, and keep y a vector."
)
def rows_do_not_match(failure: Attempt) -> bool:
    return raised(failure, "ValueError", "rows that do not fit")


@pattern("The sampler's whole result is used as one batch. It is an epoch: loop over it.", SGD)
def epoch_as_batch(failures: Attempts, passes: Attempts) -> bool:
    signs = ("inhomogeneous", "are valid indices", "arguments that do not fit")
    return all(any(raised(each, "Error", sign) for each in failures) for sign in signs)


@symptom(
    "`gradient` gets arguments of the wrong shapes. It takes theta, a vector, then a matrix with "
    "one row per point, then those points' y. Check their order, and which axis is indexed."
)
def arguments_do_not_fit(failure: Attempt) -> bool:
    return raised(failure, "Error", "arguments that do not fit")


@symptom(
    "A list or a generator is treated as an array. A batch may be a list, and the batches of an "
    "epoch may differ in length. Take them one by one, and use each as an index.",
    SGD,
)
def needs_arrays(failure: Attempt) -> bool:
    is_ragged = len({len(batch) for batch in failure.case.known.batches}) > 1
    ragged = is_ragged and "batch" in failure.check and raised(failure, "", "inhomogeneous")
    return ragged or raised(failure, "AttributeError", "'list' object", "'generator' object")


@pattern(
    "An index runs past the end where batch_size does not divide m. An epoch has m / batch_size "
    "batches, rounded up, and the last may be short.",
    SGD,
    local=True,
)
def short_batch_mishandled(failures: Attempts, passes: Attempts) -> bool:
    def is_short(each: Attempt) -> bool:
        return len(each.case.y) % each.case.batch_size and raised(each, "IndexError")

    scripted = (each for each in passes if hasattr(each.case, "batch_size"))
    fits_when_full = any(len(each.case.y) >= 2 * each.case.batch_size > 2 for each in scripted)
    return fits_when_full and every(failures, is_short)
