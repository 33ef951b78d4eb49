"""Symptoms of the mistakes in adaline.py.

One mistake here spoils many checks, so a symptom is sought where it shows alone: in the plainest
cases that fail. Updates come before costs, and both before shuffling.
"""

from collections.abc import Callable, Iterable
from itertools import permutations, product
from typing import Any

import numpy as np

from exercises.cases.adaline import batch_size_of
from exercises.checking.adaline import (
    all_orders,
    coupled_errors,
    epoch_maps,
    epoch_orders,
    first_orders,
    rearrangements,
    with_ones,
)
from exercises.symptoms.relations import about, has_integers, raised
from grader.course.checks import Case
from grader.course.symptoms import Attempt, Symptom, pattern, symptom

Attempts = list[Attempt]
Maker = Callable[[Callable[..., Any]], Symptom]

GD, SGD, MINI = TRAINERS = ("AdalineGD", "AdalineSGD", "AdalineMiniBatch")
SHUFFLERS = (SGD, MINI)


def _named(law: Callable[..., Any], diagnosis: str, exercises: Any, explains: Any) -> Symptom:
    return Symptom(law.__name__, diagnosis, tuple(exercises), explains)


def _of(attempts: Attempts, *checks: str) -> Attempts:
    """The attempts of the checks whose names hold one of these words."""
    return [each for each in attempts if any(word in each.check for word in checks)]


def _all(attempts: Iterable[Attempt], holds: Callable[[Attempt], Any]) -> bool:
    """Unlike `all`, it is false of nothing."""
    attempts = list(attempts)
    return bool(attempts) and all(map(holds, attempts))


def _first_failing(diagnosis: str, exercise: str, *checks: str) -> Maker:
    """A symptom of every failure of the first of these checks that has one."""

    def make(law: Callable[[Attempt], Any]) -> Symptom:
        def explains(failures: Attempts, passes: Attempts) -> bool:
            return _all(next(filter(None, (_of(failures, name) for name in checks)), []), law)

        return _named(law, diagnosis, [exercise], explains)

    return make


# standardize


def _columns(diagnosis: str) -> Maker:
    checks = ("centred_and_scaled", "reference_gives", "only_centred")
    return _first_failing(diagnosis, "standardize", *checks)


def _reference(case: Case) -> np.ndarray:
    return case.X if getattr(case, "reference", None) is None else case.reference


def _gives(failure: Attempt, *forms: Any) -> bool:
    """Whether the result is one of these, in the columns where that is defined."""
    return failure.actual.shape == failure.case.X.shape and any(
        about(failure.actual[np.isfinite(form)], form[np.isfinite(form)], 0) for form in forms
    )


def _centred(failure: Attempt) -> np.ndarray:
    return failure.case.X - failure.case.known.centres


def _wrong_entries(failure: Attempt) -> np.ndarray:
    return ~(abs(failure.actual - failure.expected) <= 1e-4)


def _constant_columns(failure: Attempt) -> np.ndarray | None:
    """The result's constant columns, if all the others are right."""
    constant = failure.case.known.spreads == 0
    return None if _wrong_entries(failure)[:, ~constant].any() else failure.actual[:, constant]


@_columns(
    "The deviation divides by one less than the number of rows (ddof=1), as in statistics and "
    "pandas. Here it divides by the number of rows."
)
def sample_deviation(failure: Attempt) -> bool:
    return _gives(failure, failure.expected * np.sqrt(1 - 1 / len(_reference(failure.case))))


@_columns("The columns are divided by their variance. The deviation is its square root.")
def variance_for_deviation(failure: Attempt) -> bool:
    return _gives(failure, failure.expected / failure.case.known.spreads)


@_columns("The squares behind the deviation are not divided by the reference's number of rows.")
def deviation_count(failure: Attempt) -> bool:
    rows = len(_reference(failure.case))
    factors = np.sqrt(np.array([1, *failure.case.X.shape, rows**2]) / rows)
    return _gives(failure, *(failure.expected * factor for factor in factors))


@_columns(
    "The columns are scaled but not centred. The mean comes off first: mind the brackets, since "
    "/ binds more tightly than -."
)
def not_centred(failure: Attempt) -> bool:
    X, known = failure.case.X, failure.case.known
    return _gives(failure, X / known.spreads, X - known.centres / known.spreads)


@_columns("The sign is flipped: the mean is subtracted from X, not X from the mean.")
def mean_minus_x(failure: Attempt) -> bool:
    return _gives(failure, -failure.expected)


@_first_failing(
    "Not every column is treated. Check the loop: it runs over X.shape[1] columns, and `return` "
    "comes after it.",
    "standardize",
    "centred_and_scaled",
)
def columns_left_out(failure: Attempt) -> bool:
    if failure.raised:
        return raised(failure, "IndexError", "for axis 1")
    left = _wrong_entries(failure).any(axis=0)
    found = failure.actual[:, left]
    return not left.all() and (not found.any() or about(found, failure.case.X[:, left]))


@_first_failing(
    "The result is built from the reference's rows or shape. The reference only gives the means "
    "and deviations: it is X that is standardised.",
    "standardize",
    "centred_and_scaled",
    "reference_gives",
)
def reference_returned(failure: Attempt) -> bool:
    case = failure.case
    if case.X.shape == case.reference.shape:
        return _gives(failure, (case.reference - case.known.centres) / case.known.spreads)
    return (
        raised(failure, "ValueError", "into shape") or failure.actual.shape == case.reference.shape
    )


@_columns("The mean or the deviation is taken over the whole matrix. Each column needs its own.")
def whole_matrix(failure: Attempt) -> bool:
    X, known, reference = failure.case.X, failure.case.known, _reference(failure.case)
    centred = X - reference.mean()
    forms = centred / reference.std(), centred / known.spreads, _centred(failure) / reference.std()
    return _gives(failure, *forms)


@_first_failing(
    "Rows and columns are mixed up. There is one mean and one deviation per column, so both are "
    "taken down the rows. Check each `axis`.",
    "standardize",
    "centred_and_scaled",
)
def along_rows(failure: Attempt) -> bool:
    X = failure.case.X
    if failure.raised:
        return X.shape[0] != X.shape[1] and raised(failure, "Error", "broadcast", "boolean index")
    if failure.actual.shape != X.shape:
        return X.shape[1] == 1
    by_row = (X - X.mean(axis=1)) / X.std(axis=1) if len(X) == X.shape[1] else X
    return about(np.nan_to_num(failure.actual).sum(axis=1), np.zeros(len(X)), 1e-9) or (
        by_row is not X and _gives(failure, by_row)
    )


@_columns("The columns are divided by their range, as in min-max scaling, not by their deviation.")
def min_max(failure: Attempt) -> bool:
    X = failure.case.X
    return _gives(failure, (X - X.min(axis=0)) / np.ptp(X, 0), _centred(failure) / np.ptp(X, 0))


@_columns(
    "`reference` is an array, so `if reference`, `or` and `== None` cannot test whether it was "
    "given: use `is None`. A comparison of arrays needs .all() or .any() before an `if`."
)
def truth_of_an_array(failure: Attempt) -> bool:
    return raised(failure, "ValueError", "truth value")


@_columns("Without a reference it is still None when it is used. It should default to X.")
def no_default(failure: Attempt) -> bool:
    return _reference(failure.case) is failure.case.X and raised(failure, "Error", "None", "axis 0")


@_first_failing(
    "The mean or the deviation comes from X although a reference is given. Both should be those "
    "of the reference.",
    "standardize",
    "reference_gives",
)
def reference_ignored(failure: Attempt) -> bool:
    X, known = failure.case.X, failure.case.known
    own_mean = (X - X.mean(axis=0)) / known.spreads
    own_deviation = _centred(failure) / np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), 0)
    both = about(np.nan_to_num(failure.actual).sum(axis=0), 0 * known.spreads, 1e-9)
    return both or _gives(failure, own_mean, own_deviation)


@_first_failing(
    "Constant columns are sought in X. What counts is whether a column is constant in the "
    "reference.",
    "standardize",
    "reference_gives",
)
def constant_in_x(failure: Attempt) -> bool:
    level = np.ptp(failure.case.X, axis=0) == 0
    return _gives(failure, np.where(level, _centred(failure), failure.expected))


@_columns(
    "A constant column is sought by its deviation, but rounding keeps that from being 0: for three "
    "copies of 0.1 it is about 1e-17. Compare the values themselves."
)
def deviation_tested_for_zero(failure: Attempt) -> bool:
    rounded = _reference(failure.case)[:, 0].std() > 0
    found = _constant_columns(failure)
    return bool(rounded and found is not None and (abs(found) > 0.5).any())


@pattern(
    "A constant column is divided by its deviation, which is 0 or nearly so. Such a column is "
    "only centred.",
    "standardize",
)
def divides_by_zero(failures: Attempts, passes: Attempts) -> bool:
    return _all(failures, lambda each: each.case.known.spreads.min() == 0) and any(
        raised(each, "ZeroDivision") or not np.isfinite(each.actual).all() for each in failures
    )


@_columns("A constant column is left as it is. It should be centred, though not scaled.")
def constant_not_centred(failure: Attempt) -> bool:
    return about(_constant_columns(failure), failure.case.X[:, failure.case.known.spreads == 0])


@pattern(
    "A small number is added to the deviation, or is its lower limit. That distorts every column "
    "that varies little. Treat constant columns apart, and add nothing.",
    "standardize",
)
def epsilon(failures: Attempts, passes: Attempts) -> bool:
    def padded(each: Attempt, eps: float) -> bool:
        spreads = each.case.known.spreads
        divisors = spreads + eps, np.sqrt(spreads**2 + eps), np.maximum(spreads, eps)
        return any(about(each.actual, _centred(each) / divisor, 0) for divisor in divisors)

    tiny = min(_of(failures, "tiny_spreads"), key=lambda each: each.case.known.spreads.max())
    return any(padded(tiny, eps) for eps in [*10.0 ** np.arange(-20, -2), np.finfo(float).eps])


@_columns(
    "A column that is constant in the reference becomes all 0, or keeps no finite values. It is "
    "only centred: where X differs from that constant, the difference stays."
)
def constant_zeroed(failure: Attempt) -> bool:
    found = _constant_columns(failure)
    return found is not None and not ((abs(found) > 0) & (abs(found) < 1e300)).any()


@_first_failing(
    "The deviation loses its digits when the values are far from 0: the mean of the squares and "
    "the squared mean nearly cancel. Centre first, then square.",
    "standardize",
    "centred_and_scaled",
    "tiny_spreads",
)
def cancellation(failure: Attempt) -> bool:
    far_out = (abs(failure.case.known.centres) > 1e6 * failure.case.known.spreads).all()
    return far_out and not about(failure.actual, _centred(failure))


@pattern(
    "A column that varies by a tiny amount is taken for constant. A tolerance, as in isclose or "
    "`< 1e-8`, cannot tell the two apart: compare the values exactly.",
    "standardize",
)
def tolerance(failures: Attempts, passes: Attempts) -> bool:
    return _all(failures, lambda each: "tiny" in each.check and _unscaled_where_wrong(each))


def _unscaled_where_wrong(failure: Attempt) -> bool:
    wrong = _wrong_entries(failure)
    return bool(
        wrong.any() and _gives(failure, np.where(wrong, _centred(failure), failure.expected))
    )


@_columns(
    "Columns that vary are centred but not scaled. Check the division, and the test for a "
    "constant column: it holds if all its values are equal, and for that column alone."
)
def not_scaled(failure: Attempt) -> bool:
    return _unscaled_where_wrong(failure)


@pattern(
    "It is right for floats and wrong for integers. A copy of X, or zeros_like, holds integers "
    "too, and cuts off what is stored in it. Convert to float first.",
    "standardize",
)
def integer_columns(failures: Attempts, passes: Attempts) -> bool:
    return _all(failures, lambda each: has_integers(each) and each.what != "argument")


@pattern(
    "The result is written into X itself. That changes the caller's array, and cuts off fractions "
    "if it holds integers. Work on a copy made of floats.",
    "standardize",
)
def written_into_x(failures: Attempts, passes: Attempts) -> bool:
    floats = [each for each in failures if not has_integers(each)]
    return floats != failures and _all(floats, lambda each: each.what == "argument")


@_columns("The columns are scaled rightly, but what is subtracted is not their mean.")
def other_centre(failure: Attempt) -> bool:
    shift = np.ptp(failure.actual - failure.expected, axis=0)
    return failure.actual.shape == failure.expected.shape and about(shift, 0 * shift, 1e-12)


@_first_failing(
    "The columns are centred rightly, but what they are divided by is not their standard "
    "deviation: the root of the mean squared distance from the mean.",
    "standardize",
    "centred_and_scaled",
)
def other_divisor(failure: Attempt) -> bool:
    ratios = failure.actual / failure.expected
    unlike = (ratios > 0).all() and not np.allclose(ratios, 1, rtol=1e-2)
    return unlike and about(ratios, np.broadcast_to(ratios[0], ratios.shape))


# Adaline


def _outputs(diagnosis: str) -> Maker:
    checks = ("of_a_matrix", "of_one_row", "is_the_sign", "plus_one", "current_weights")
    return _first_failing(diagnosis, "Adaline", *checks)


def _is_net(failure: Attempt, form: Any) -> bool:
    return failure.what == "net input" and about(failure.actual, form)


def _is_label(failure: Attempt, *forms: Any) -> bool:
    return failure.what == "prediction" and any(about(failure.actual, 1.0 * f) for f in forms)


@_outputs("The bias w_[0] is left out of the net input.")
def no_bias(failure: Attempt) -> bool:
    return _is_net(failure, failure.expected - failure.case.w_[0])


@_outputs("The bias is not added exactly once, after the weighted sum. Check its sign and place.")
def bias_miscounted(failure: Attempt) -> bool:
    bias, n = failure.case.w_[0], failure.case.X.shape[-1]
    counts = -1, n, failure.case.w_[1:].sum()
    return any(_is_net(failure, failure.expected + (count - 1) * bias) for count in counts)


@_outputs("The wrong entries of w_ are used. The bias comes first, and the weights follow it.")
def bias_last(failure: Attempt) -> bool:
    w, points = failure.case.w_, with_ones(failure.case.X)
    mixed = np.roll(w, 1), np.append(w[0], w[:-1]), np.append(w[-1], w[1:])
    return any(_is_net(failure, points @ each) for each in mixed)


@_outputs("net_input turns its result into one number. For a matrix it has one per row.")
def rows_only(failure: Attempt) -> bool:
    return "net_input_of_a" in failure.check and raised(failure, "TypeError", "Python scalars")


@pattern("net_input is right, but predict leaves out the bias. Let it call net_input.", "Adaline")
def predicts_without_bias(failures: Attempts, passes: Attempts) -> bool:
    return _all(
        failures, lambda f: _is_label(f, np.copysign(1, f.case.known.net - f.case.w_[0]))
    ) and any(abs(f.case.known.net[f.actual != f.expected]).max() > 0 for f in failures)


@pattern(
    "The products of all rows are added into one number. Each row has its own net input.", "Adaline"
)
def rows_summed(failures: Attempts, passes: Attempts) -> bool:
    wrong = _of(failures, "of_a_matrix")
    return any(len(each.expected) > 1 for each in wrong) and all(
        _is_net(each, each.expected.sum() - (len(each.expected) - 1) * each.case.w_[0])
        for each in wrong
    )


@_outputs("The features are multiplied by their weights, but the products are not added up.")
def not_summed(failure: Attempt) -> bool:
    w = failure.case.w_
    return _is_net(failure, failure.case.X * w[1:] + w[0])


@_first_failing(
    "net_input works for a matrix only. A single row has shape (n,), with no second axis, and "
    "should give a number, not an array.",
    "Adaline",
    "of_a_matrix",
    "of_one_row",
)
def matrix_only(failure: Attempt) -> bool:
    return failure.case.X.ndim == 1 and bool(failure.raised or np.ndim(failure.actual))


@_outputs(
    "The shapes of X and the weights do not fit. w_ has 1 + n entries, and only the last n go "
    "with the features, which are the columns of X."
)
def weights_do_not_fit(failure: Attempt) -> bool:
    square = failure.what == "net input" and len(failure.case.X) == failure.case.X.shape[-1] > 1
    return square or raised(failure, "ValueError", "matmul", "not aligned", "broadcast")


@_outputs("A net input of 0 gives 0, as np.sign does. Here it gives +1.")
def zero_gives_zero(failure: Attempt) -> bool:
    return _is_label(failure, np.sign(failure.case.known.net))


@_outputs("A net input of exactly 0 gives -1. Here it gives +1: the comparison includes 0.")
def zero_gives_minus_one(failure: Attempt) -> bool:
    return _is_label(failure, failure.expected - 2 * (failure.case.known.net == 0))


@_outputs("The labels are 0 and 1, or False and True. Here they are -1 and +1.")
def labels_zero_and_one(failure: Attempt) -> bool:
    net = failure.case.known.net
    return _is_label(failure, net > 0, net >= 0.5)


@_outputs("The two labels have changed places: +1 belongs to a net input of 0 or more.")
def labels_swapped(failure: Attempt) -> bool:
    return _is_label(failure, -failure.expected)


@_outputs("predict returns the net input itself. It should turn that into the labels -1 and +1.")
def no_threshold(failure: Attempt) -> bool:
    return _is_label(failure, failure.case.known.net)


@_outputs(
    "The labels do not change exactly at a net input of 0. A threshold of 0.5 belongs to the "
    "labels 0 and 1; rounding or a tolerance moves it too."
)
def other_threshold(failure: Attempt) -> bool:
    wrong = failure.case.known.net[failure.actual != failure.expected]
    return _is_label(failure, np.sign(failure.actual + 0.5)) and (abs(wrong) <= 0.5).all()


@_outputs("An `if` is applied to a whole array of net inputs. Each needs a decision of its own.")
def if_on_an_array(failure: Attempt) -> bool:
    return _is_label(failure, np.sign(failure.case.known.net).squeeze()) or raised(
        failure, "ValueError", "truth value"
    )


@_first_failing(
    "w_ is changed or drawn anew. Both methods only read it, and neither calls reset.",
    "Adaline",
    "current_weights",
)
def weights_changed(failure: Attempt) -> bool:
    return failure.what == "w_ after the calls"


@_outputs("predict looks at the features themselves. It should look at each row's net input.")
def thresholds_features(failure: Attempt) -> bool:
    return _is_label(failure, np.copysign(1, failure.case.X + 0.0))


@_outputs("Something is remembered from an earlier call. Read self.w_ anew each time.")
def stale_weights(failure: Attempt) -> bool:
    return failure.what == "result after w_ has changed"


# partial_fit, where fit is right


def _partial(diagnosis: str) -> Maker:
    def make(law: Callable[[Attempt], Any]) -> Symptom:
        def explains(failures: Attempts, passes: Attempts) -> bool:
            return _all(failures, lambda each: "partial" in each.check and law(each))

        return _named(law, diagnosis, [SGD], explains)

    return make


def _start(failure: Attempt) -> np.ndarray:
    is_new = failure.case.before == "nothing"
    return np.append(1, failure.case.known.start if is_new else failure.seen.before.w)


def _first_pass_is(failure: Attempt, moves: np.ndarray) -> bool:
    return any(about(failure.seen.passes[0].w, (move @ _start(failure))[1:]) for move in moves)


@_partial("partial_fit changes cost_. Only fit records costs.")
def partial_fit_records_cost(failure: Attempt) -> bool:
    by_hand = failure.case.before == "w_ is set"
    return failure.what == "cost_ after partial_fit" or (by_hand and _misses(failure, "cost_"))


@_partial(
    "partial_fit resets although w_ exists. A flag of your own, cost_ or the values in w_ cannot "
    "tell: ask whether the attribute w_ itself is there."
)
def partial_fit_misses_weights(failure: Attempt) -> bool:
    afresh = failure.case.known.move @ np.append(1, failure.case.known.start)
    return failure.case.before != "nothing" and about(failure.seen.passes[0].w, afresh[1:])


@_partial("partial_fit calls fit, which starts afresh and runs n_iter epochs. Make one pass only.")
def partial_fit_calls_fit(failure: Attempt) -> bool:
    first, second = failure.seen.passes
    return (
        about(first.w, second.w)
        and len(failure.seen.cost) == failure.case.n_iter
        and (failure.case.before == "fit" or not len(failure.seen.before.cost))
    )


@_partial("partial_fit starts afresh on each call. It resets only if there is no w_ yet.")
def partial_fit_restarts(failure: Attempt) -> bool:
    first, second = failure.seen.passes
    return about(first.w, second.w) and not about(first.w, _start(failure)[1:])


@_partial("partial_fit shuffles. It keeps the order given, whatever self.shuffle says.")
def partial_fit_shuffles(failure: Attempt) -> bool:
    case, m = failure.case, len(failure.case.y)
    if failure.raised:
        return _misses(failure, "rgen")
    orders = all_orders(m, 1)
    moves = epoch_maps(case, orders, np.arange(m), case.y[orders]).moves
    gaps = abs((moves @ _start(failure))[:, 1:] - failure.seen.passes[0].w).max(axis=1)
    return m > 1 and failure.what.startswith("w_") and gaps.min() < 1e-9


@_partial("partial_fit makes n_iter passes. It should make one.")
def partial_fit_repeats(failure: Attempt) -> bool:
    repeated = np.linalg.matrix_power(failure.case.known.move, failure.case.n_iter)
    return _first_pass_is(failure, repeated[None])


@_partial("partial_fit makes one summed update. It should make one update per point, as fit does.")
def partial_fit_in_one_update(failure: Attempt) -> bool:
    case, rows = failure.case, np.arange(len(failure.case.y))
    return _first_pass_is(failure, epoch_maps(case, rows[None], 0 * rows, case.y[None]).moves)


@_partial(
    "partial_fit goes wrong for a single row. X is then still a matrix, of shape (1, n), and y has "
    "shape (1,), so it needs no special case."
)
def partial_fit_of_one_row(failure: Attempt) -> bool:
    return len(failure.case.y) == 1


@_partial("fit is right, but partial_fit does not make the same updates, one for each row of X.")
def partial_fit_updates_wrong(failure: Attempt) -> bool:
    return failure.what == "w_ after the first call"


# The trainers: exceptions


def _crash(diagnosis: str, *exercises: str) -> Maker:
    """A symptom of every exception, where the first check that fails has one.

    A crash in a second fit alone says more about the first fit than about its own line.
    """

    def make(law: Callable[[Attempt], Any]) -> Symptom:
        def explains(failures: Attempts, passes: Attempts) -> bool:
            first = [
                f for f in _of(failures, failures[0].check) if not hasattr(f.case, "earlier_X")
            ]
            crashes = [each for each in failures if each.raised]
            return any(each.raised for each in first) and _all(crashes, law)

        return _named(law, diagnosis, exercises or TRAINERS, explains)

    return make


def _misses(failure: Attempt, *names: str) -> bool:
    return raised(failure, "AttributeError", *(f"attribute '{name}'" for name in names))


@_crash("partial_fit uses w_ on a new model, where it does not exist yet. Reset it first.", SGD)
def partial_fit_never_resets(failure: Attempt) -> bool:
    return getattr(failure.case, "before", "") == "nothing" and _misses(failure, "w_")


@_crash("w_, cost_ or rgen is used before it exists. fit begins with self.reset(n).")
def never_resets(failure: Attempt) -> bool:
    return "partial" not in failure.check and _misses(failure, "w_", "cost_", "rgen")


@_crash("reset takes one argument: the number of features, which is the number of columns of X.")
def reset_called_wrongly(failure: Attempt) -> bool:
    return raised(failure, "TypeError", "reset()", '(not "int") to tuple', "'int' and 'tuple'")


@_crash(
    "A count is not a whole number, or is looped over without range. Note that / gives a float."
)
def count_misused(failure: Attempt) -> bool:
    texts = "'int' object is not iterable", "interpreted as an integer", "slice indices"
    return raised(failure, "TypeError", *texts) and not raised(failure, "TypeError", "NoneType")


@_crash(
    "self.shuffle is the setting, True or False, so it cannot be called. A method of that name is "
    "hidden by it.",
    *SHUFFLERS,
)
def setting_called(failure: Attempt) -> bool:
    return raised(failure, "TypeError", "'bool' object is not callable")


@_crash("self.rgen is a RandomState, which has randint where a Generator has integers.", *SHUFFLERS)
def generator_method(failure: Attempt) -> bool:
    return _misses(failure, "integers", "permuted")


@_crash(
    "An attribute is used that the model does not have. Its state is w_, with the bias in w_[0], "
    "cost_ and rgen, and the rate is eta. Check the spelling, trailing underscore included.",
    "Adaline",
    *TRAINERS,
)
def unknown_attribute(failure: Attempt) -> bool:
    return raised(failure, "AttributeError", "'Adaline") and not _misses(
        failure, "w_", "cost_", "rgen"
    )


@_crash(
    "With shuffle, None is used as the order or the data. A shuffle in place returns None, and so "
    "does a helper without `return`.",
    *SHUFFLERS,
)
def shuffle_returns_none(failure: Attempt) -> bool:
    return getattr(failure.case, "shuffle", True) and raised(failure, "TypeError", "NoneType")


@_crash(
    "A variable gets its value only under `if self.shuffle`. Without shuffle, the points are used "
    "in the order given.",
    *SHUFFLERS,
)
def order_only_if_shuffled(failure: Attempt) -> bool:
    unshuffled = failure.case.n_iter and not getattr(failure.case, "shuffle", True)
    return unshuffled and raised(failure, "UnboundLocalError")


@_crash("The last run reaches past the end of the data. It may be shorter than batch_size.", MINI)
def past_the_end(failure: Attempt) -> bool:
    uneven = len(failure.case.y) % getattr(failure.case, "batch_size", 5)
    return bool(uneven) and (
        raised(failure, "IndexError") or raised(failure, "Error", "reshape", "split")
    )


@_crash(
    "Several numbers are put where one belongs. The bias gets the sum of the errors, and each "
    "epoch has one cost."
)
def array_for_a_number(failure: Attempt) -> bool:
    return raised(failure, "Error", "element with a sequence", "converted to Python scalars")


# The trainers: updates without shuffling


def _explodes(fit: Attempt) -> bool:
    return hasattr(fit.case.known, "explodes")


def _plain(attempts: Attempts) -> Attempts:
    """The short, tame fits in the order given that came to an end."""
    fits = [each for each in _of(attempts, "_updates") if not _explodes(each)]
    return [each for each in fits if each.seen and each.case.known.errors.size <= 30]


def _updates_are_right(failures: Attempts) -> bool:
    return not any(each.seen for each in _of(failures, "_updates"))


def _weights_if(
    case: Case, runs: Any = None, rate: Any = None, epochs: int | None = None, **changes: Any
) -> np.ndarray:
    """w_ if an epoch had these runs, and each run's steps were scaled by `rate(run)`.

    `changes` may give other `labels`, `steps` or `points`, or put all visits in `one_update`.
    """
    data = with_ones(case.X)
    runs = _runs(case) if runs is None else [np.array(run, int) for run in runs]
    runs = runs * max(0, case.n_iter if epochs is None else epochs)
    rows = np.concatenate([np.zeros(0, int), *runs])
    updates = np.repeat(np.arange(len(runs)), [len(run) for run in runs])
    steps = case.eta * changes.get("steps", data)[rows]
    if rate and len(rows):
        steps *= np.array([rate(run) * np.ones(data.shape[1]) for run in runs for _ in run])
    points, start = changes.get("points", data)[rows], case.known.start
    first_errors = changes.get("labels", case.y)[rows] - points @ start
    updates *= "one_update" not in changes
    return start + coupled_errors(points, steps, updates, first_errors) @ steps


def _runs(case: Case, size: int | None = None) -> list[np.ndarray]:
    size = size or batch_size_of(case)
    return np.split(np.arange(len(case.y)), range(size, len(case.y), size))


def _update(diagnosis: str, *exercises: str) -> Maker:
    """The law lists alternatives for `_weights_if`. One of them must explain every plain fit."""

    def make(law: Callable[[Case], list[dict[str, Any]]]) -> Symptom:
        def fits(fit: Attempt, alternative: int) -> bool:
            weights = _weights_if(fit.case, **law(fit.case)[alternative])
            return abs(weights).max() > 1e4 or about(fit.seen.w, weights)

        def explains(failures: Attempts, passes: Attempts) -> bool:
            plain = _plain(failures + passes)
            alternatives = range(len(law(_plain(failures)[0].case)))
            return any(all(fits(fit, each) for fit in plain) for each in alternatives)

        return _named(law, diagnosis, exercises or TRAINERS, explains)

    return make


def _parts(case: Case, bias: float, weights: float) -> np.ndarray:
    return np.array([bias] + [weights] * case.X.shape[1], float)


def _scaled(case: Case, *factors: Callable[[np.ndarray], float]) -> list[dict[str, Any]]:
    """Each factor on the whole update, on the bias alone, and on the other weights alone."""
    shares = (_parts(case, 1, 1), _parts(case, 1, 0), _parts(case, 0, 1))
    return [
        {"rate": lambda run, factor=factor, share=share: factor(run) ** share}
        for factor, share in product(factors, shares)
    ]


@pattern(
    "The model learns only with shuffle: the training is indented under `if self.shuffle`.",
    *SHUFFLERS,
)
def trains_only_if_shuffled(failures: Attempts, passes: Attempts) -> bool:
    idle = _all(_plain(failures), lambda fit: about(fit.seen.w, fit.case.known.start))
    return idle and not _of(failures, "shuffled_points", "shuffled_runs")


@pattern(
    "The points are shuffled although shuffle is False. Then they keep the order given.", *SHUFFLERS
)
def always_shuffles(failures: Attempts, passes: Attempts) -> bool:
    def reordered(fit: Attempt) -> bool:
        return fit.seen.next_draw not in (None, fit.case.known.next_draw)

    return _all(_plain(failures), reordered) and not _of(failures, "used_once", "point_once")


@_update("w_ stays as reset left it. The update is missing, or goes to a copy that is not stored.")
def never_updates(case: Case) -> list[dict[str, Any]]:
    return [{"epochs": 0}]


@_update("The bias w_[0] is never updated. It moves too, by eta times the errors.")
def bias_not_updated(case: Case) -> list[dict[str, Any]]:
    frozen = {"steps": with_ones(case.X) * _parts(case, 0, 1)}
    return [frozen, {**frozen, "points": frozen["steps"]}]


@_update("Only the bias moves. The update of the other weights is missing, or is not stored in w_.")
def weights_not_updated(case: Case) -> list[dict[str, Any]]:
    return [{"steps": with_ones(case.X) * _parts(case, 1, 0)}]


@_update("The errors are taken without the bias. The net input includes it.")
def errors_without_bias(case: Case) -> list[dict[str, Any]]:
    return [{"points": with_ones(case.X) * _parts(case, 0, 1)}]


@_update("The update treats the last entry of w_ as the bias. Here the bias comes first.")
def updates_bias_last(case: Case) -> list[dict[str, Any]]:
    moved = np.roll(with_ones(case.X), -1, axis=1)
    return [{"steps": moved}, {"steps": moved, "points": moved}]


@_update(
    "The update, or a part of it, has the wrong sign. The error is y minus the net input, and "
    "with that error the update is added."
)
def climbs(case: Case) -> list[dict[str, Any]]:
    return _scaled(case, lambda run: -1)


@_update(
    "The update, or a part of it, is divided by a number of points, as for a mean loss. Adaline's "
    "update is a plain sum, with no other factor than eta."
)
def averages(case: Case) -> list[dict[str, Any]]:
    m, size = len(case.y), batch_size_of(case)
    counts = (len, lambda run: m, lambda run: size)
    return _scaled(case, *(lambda run, c=c, k=k: k / c(run) for k in (1, 2) for c in counts))


@_update(
    "The update, or a part of it, is doubled or halved. The 1/2 in the cost cancels the 2 of the "
    "square, so neither is left in the update."
)
def factor_of_two(case: Case) -> list[dict[str, Any]]:
    return _scaled(case, lambda run: 2, lambda run: 0.5)


@_update("self.eta is not applied exactly once, to both the weights and the bias.")
def eta_misapplied(case: Case) -> list[dict[str, Any]]:
    rates = (1, 0.01, 0.1, case.eta**2)
    return _scaled(case, *(lambda run, rate=rate: rate / case.eta for rate in rates))


@_update("The bias is updated once per feature. Its update belongs outside that loop.")
def bias_per_feature(case: Case) -> list[dict[str, Any]]:
    return [{"steps": with_ones(case.X) * _parts(case, case.X.shape[1], 1)}]


@_update("The weights move by the errors alone. Each error is multiplied by its point x.")
def x_left_out(case: Case) -> list[dict[str, Any]]:
    return [{"steps": np.ones_like(with_ones(case.X))}]


@_update(
    "All weights get the same update: the products e * x are summed over the features too. Sum "
    "over the points only."
)
def summed_over_features(case: Case) -> list[dict[str, Any]]:
    return [{"steps": with_ones(case.X @ np.ones((case.X.shape[1],) * 2))}]


@_update("The labels are turned into 0 and 1. Here they stay -1 and +1.")
def trains_on_zero_and_one(case: Case) -> list[dict[str, Any]]:
    return [{"labels": (case.y + 1) / 2}]


@_update(
    "Only one epoch counts. `return` or `reset` may be inside the loop over the epochs, or that "
    "loop may be missing."
)
def one_epoch(case: Case) -> list[dict[str, Any]]:
    return [{"epochs": 1}, {"epochs": min(1, case.n_iter)}]


@_update("There are too few or too many epochs. Check the range: there are exactly n_iter.")
def epoch_count(case: Case) -> list[dict[str, Any]]:
    return [{"epochs": count} for count in (case.n_iter - 1, case.n_iter + 1, len(case.y))]


@_update("The features are standardised inside fit. It should train on X as it is given.")
def standardises(case: Case) -> list[dict[str, Any]]:
    centred = case.X - case.X.mean(axis=0)
    points = with_ones(np.nan_to_num(centred / case.X.std(axis=0)))
    return [{"points": points, "steps": points}]


@_update("The errors are taken once, from the starting weights. Each update needs fresh ones.")
def errors_never_renewed(case: Case) -> list[dict[str, Any]]:
    return [{"one_update": True}]


@_update(
    "This is batch descent: all of an epoch's errors come from the same weights. Each update "
    "should see the weights that the one before it left.",
    *SHUFFLERS,
)
def whole_batch(case: Case) -> list[dict[str, Any]]:
    return [{"runs": _runs(case, len(case.y))}]


@_update(
    "The weights move after every single point. All errors of a batch are taken first, from the "
    "same weights, and make one update.",
    GD,
    MINI,
)
def point_by_point(case: Case) -> list[dict[str, Any]]:
    return [{"runs": _runs(case, 1)}]


@_update(
    "The last run is dropped when it is shorter than batch_size. It makes an update too.", MINI
)
def short_run_dropped(case: Case) -> list[dict[str, Any]]:
    full = [run for run in _runs(case) if len(run) == case.batch_size]
    rounded = _runs(case)[: round(len(case.y) / case.batch_size)]
    return [{"runs": full}, {"runs": full or _runs(case)}, {"runs": rounded}]


@_update(
    "Only one point or run per epoch is learnt from. The update may stand after the inner loop, "
    "or the slice may be wrong."
)
def one_run_only(case: Case) -> list[dict[str, Any]]:
    cuts = _runs(case), _runs(case, 1)
    return [{"runs": [runs[end]]} for runs in cuts for end in (0, -1)]


@_update("The first or the last point, or run, is left out. Check the range or the slice.")
def end_left_out(case: Case) -> list[dict[str, Any]]:
    runs, last = _runs(case), len(case.y) - 1
    short = [run[: batch_size_of(case) - 1] for run in runs]
    without = [[run[run != end] for run in runs] for end in (0, last)]
    return [{"runs": each} for each in (runs[1:], runs[:-1], short, *without)]


@_update(
    "The runs have the wrong sizes. batch_size is the length of a run, not their number, and only "
    "the last may be shorter. np.array_split evens the sizes out.",
    MINI,
)
def wrong_sizes(case: Case) -> list[dict[str, Any]]:
    m, size, runs = len(case.y), case.batch_size, _runs(case)
    counts = size, len(runs), max(1, m // size), m // size + 1
    merged = np.split(np.arange(m), range(size, m - size + 1, size))
    others = [merged, _runs(case, 5), _runs(case, max(1, m // size))]
    return [{"runs": each} for each in [np.array_split(range(m), k) for k in counts] + others]


@_update(
    "The runs overlap, so some points are used twice in an epoch. Each run starts where the one "
    "before it ended, and the last is not filled up.",
    MINI,
)
def runs_overlap(case: Case) -> list[dict[str, Any]]:
    m, size, rows = len(case.y), case.batch_size, np.arange(len(case.y))
    starts = rows[::size]
    cuts = [rows, rows[: len(starts)], rows[: m // size], np.clip(starts, 0, max(0, m - size))]
    sliding = [[rows[start : start + size] for start in cut] for cut in cuts]
    longer = [rows[start : start + size + 1] for start in starts]
    wrapped = [np.arange(start, start + size) % m for start in starts]
    return [{"runs": each} for each in (*sliding, longer, wrapped)]


@pattern(
    "The error is taken from the predicted label, which makes a perceptron. Adaline takes it from "
    "the net input itself.",
    *TRAINERS,
)
def perceptron(failures: Attempts, passes: Attempts) -> bool:
    # Such errors are whole numbers, so the bias moves by whole multiples of eta.
    fits = _plain(failures + passes)
    moves = [(fit.seen.w - fit.case.known.start)[0] / fit.case.eta for fit in fits]

    def first_move(fit: Attempt, move: float) -> bool:
        y, is_positive = fit.case.y, fit.case.y >= fit.case.known.errors[0]
        labels = np.where(is_positive, 1, -1)
        return round(move) in [(y - labels).sum(), (y - labels).sum() / 2, (y - is_positive).sum()]

    firsts = (first_move(f, move) for f, move in zip(fits, moves, strict=True) if _is_one_update(f))
    always_the_label = about(moves, [fit.case.n_iter * fit.case.y.sum() for fit in fits])
    whole = np.round(moves).any() and about(moves, np.round(moves))
    return bool(whole and not always_the_label and all(firsts))


@pattern(
    "Training does not start from the weights that reset draws. Leave those as they are.", *TRAINERS
)
def other_start(failures: Attempts, passes: Attempts) -> bool:
    idle = [fit for fit in _plain(failures) if fit.case.n_iter == 0 and fit.case.random_state]
    untrained = _all(idle, lambda fit: fit.seen.cost.size == 0)
    return untrained and _all(idle, lambda fit: fit.actual.shape == fit.expected.shape)


@pattern(
    "w_ has the wrong length. reset takes the number of features, X.shape[1], and adds the bias "
    "itself.",
    *TRAINERS,
)
def wrong_length(failures: Attempts, passes: Attempts) -> bool:
    idle = [fit for fit in _plain(failures) if fit.case.n_iter == 0]
    return _all(idle, lambda fit: fit.actual.size != fit.expected.size)


@pattern(
    "Without shuffle all is right, and with it the data has other shapes. A shuffle in place "
    "returns None, and indexing with None adds an axis. Print the order that you use.",
    *SHUFFLERS,
)
def shuffled_shapes(failures: Attempts, passes: Attempts) -> bool:
    shuffled = _of(failures, "used_once", "point_once")
    misfit = _all(shuffled, lambda each: raised(each, "ValueError") or not each.raised)
    return misfit and any(each.raised for each in shuffled) and not _of(failures, "_updates")


@_crash(
    "Two shapes do not fit in the update. A batch of X has a row per point and the errors an entry "
    "per point, while w_ has one more entry than there are features. Print each `.shape`."
)
def shapes_do_not_fit(failure: Attempt) -> bool:
    return raised(failure, "ValueError", "broadcast", "matmul", "not aligned")


def _is_one_update(fit: Attempt) -> bool:
    return fit.case.n_iter == 1 and batch_size_of(fit.case) >= len(fit.case.y)


def _single_update(diagnosis: str) -> Maker:
    """The law gets a fit of one update: its case, how w_ moved, and how it should have."""

    def make(law: Callable[[Case, np.ndarray, np.ndarray], Any]) -> Symptom:
        def holds(fit: Attempt) -> bool:
            start = fit.case.known.start
            return law(fit.case, fit.actual - start, fit.expected - start)

        def explains(failures: Attempts, passes: Attempts) -> bool:
            return _all(filter(_is_one_update, _plain(failures)), holds)

        return _named(law, diagnosis, TRAINERS, explains)

    return make


@_single_update(
    "The errors are taken again when a part of w_ has already moved. The weights and the bias are "
    "both updated from the same errors."
)
def errors_taken_twice(case: Case, move: np.ndarray, right: np.ndarray) -> bool:
    gram = case.eta * with_ones(case.X).T @ with_ones(case.X)
    bias_last, bias_first = gram.copy() * 0, gram.copy() * 0
    bias_last[0, 1:], bias_first[1:, 0] = gram[0, 1:], gram[1:, 0]
    couplings = bias_last, bias_first, np.tril(gram, -1)
    return any(about(move + coupling @ move, right) for coupling in couplings)


@_single_update("The update replaces the weights or the bias: `=` stands where `+=` should.")
def overwrites(case: Case, move: np.ndarray, right: np.ndarray) -> bool:
    shares = (_parts(case, 1, 1), _parts(case, 1, 0), _parts(case, 0, 1))
    return any(about(move + share * case.known.start, right) for share in shares)


@_single_update(
    "The net input is squashed before the error is taken, as in logistic regression. Adaline's "
    "activation is the identity."
)
def squashed(case: Case, move: np.ndarray, right: np.ndarray) -> bool:
    net = case.y - case.known.errors[0]
    outputs = 1 / (1 + np.exp(-net)), np.tanh(net)
    return any(about(move[0], case.eta * (case.y - each).sum(), 0) for each in outputs)


@_single_update("The errors lose their sign. Only the cost squares them; the update does not.")
def errors_unsigned(case: Case, move: np.ndarray, right: np.ndarray) -> bool:
    errors = case.known.errors[0]
    forms = abs(errors), errors**2, errors**2 / 2
    return any(about(move, case.eta * form @ with_ones(case.X)) for form in forms)


@_single_update("After one update the weights are right and the bias is not. Check its line.")
def bias_wrong(case: Case, move: np.ndarray, right: np.ndarray) -> bool:
    return about(move[1:], right[1:]) and not about(move[0], right[0])


@_single_update(
    "After one update the bias is right and the other weights are not. Check their line."
)
def weights_wrong(case: Case, move: np.ndarray, right: np.ndarray) -> bool:
    return about(move[0], right[0]) and not about(move[1:], right[1:])


@pattern(
    "Training stops before n_iter epochs have run. There is no early stopping here, whether the "
    "cost is small, level or rising.",
    *TRAINERS,
)
def stops_early(failures: Attempts, passes: Attempts) -> bool:
    fits = _of(failures + passes, "_updates")
    short = {id(fit.case) for fit in fits if len(fit.seen.cost) < fit.case.n_iter}
    whole = any(len(fit.seen.cost) == fit.case.n_iter > 1 for fit in fits)
    return whole and _all(_of(failures, "_updates", "_costs"), lambda fit: id(fit.case) in short)


@symptom(
    "It is wrong only when the fit diverges. Let it: do not clip the errors, the weights or the "
    "cost, and do not stop, skip updates or raise an error.",
    *TRAINERS,
)
def divergence_prevented(failure: Attempt) -> bool:
    return _explodes(failure)


@pattern(
    "The first epoch is right, and later ones are not. Something is carried over that should start "
    "anew, such as a sum of updates, or eta changes on the way.",
    *TRAINERS,
)
def later_epochs_wrong(failures: Attempts, passes: Attempts) -> bool:
    wrong = _of(failures, "_updates")
    return len(wrong) > 4 and _all(wrong, lambda fit: fit.seen and fit.case.n_iter > 1)


@pattern(
    "It is right for floats and wrong for integers. An array made by zeros_like or copy from X or "
    "y holds integers too, and cuts off what is stored in it.",
    *TRAINERS,
)
def integer_data(failures: Attempts, passes: Attempts) -> bool:
    wrong = _of(failures, "_updates") or _of(failures, "_costs")
    fine = [fit for fit in _of(passes, wrong[0].check) if fit.case.n_iter]
    return any(
        all(fit.seen and has_integers(fit, name) for fit in wrong)
        and not any(has_integers(fit, name) for fit in fine)
        for name in "Xy"
    )


# The trainers: costs, where the updates are right


def _cost(diagnosis: str, *exercises: str) -> Maker:
    """The law gets a case and its errors, one row per epoch, and lists alternatives for cost_.

    They are sums of halved squares. Any of them may be divided by m, or lack the 1/2.
    """

    def make(law: Callable[[Case, np.ndarray], list[Any]]) -> Symptom:
        def fits(fit: Attempt) -> list[bool]:
            forms, m = law(fit.case, fit.case.known.errors), len(fit.case.y)
            factors = (1, 2, 1 / m, 2 / m)
            return [about(fit.seen.cost, f * np.array(form)) for form in forms for f in factors]

        def explains(failures: Attempts, passes: Attempts) -> bool:
            plain = [fit for fit in _plain(passes) if fit.case.n_iter]
            return _only_costs_fail(failures) and np.all(list(map(fits, plain)), axis=0).any()

        return _named(law, diagnosis, exercises or TRAINERS, explains)

    return make


def _only_costs_fail(failures: Attempts) -> bool:
    return _updates_are_right(failures) and any(each.seen for each in _of(failures, "_costs"))


def _cost_factor(diagnosis: str, *exercises: str) -> Maker:
    """The law lists the factors by which every wrong cost may be off."""

    def make(law: Callable[[Case], list[float]]) -> Symptom:
        def explains(failures: Attempts, passes: Attempts) -> bool:
            wrong = [each for each in _of(failures, "_costs") if each.case.n_iter]
            fits = [[about(f.actual, k * f.expected) for k in law(f.case)] for f in wrong]
            return _only_costs_fail(failures) and bool(wrong) and np.all(fits, axis=0).any()

        return _named(law, diagnosis, exercises or TRAINERS, explains)

    return make


@_cost_factor("The updates are right, but the cost is twice too large: the 1/2 is lost.")
def cost_without_half(case: Case) -> list[float]:
    return [2]


@_cost_factor("The updates are right, but the cost is halved twice, or the 1/2 is squared too.")
def cost_halved_twice(case: Case) -> list[float]:
    return [0.5]


@_cost_factor(
    "The updates are right, but the cost is a mean. For AdalineGD it is half the sum.", GD
)
def cost_averaged(case: Case) -> list[float]:
    return [1 / len(case.y), 2 / len(case.y)]


@_cost_factor(
    "The updates are right, but the cost is a sum. Here it is divided by m, the number of points.",
    *SHUFFLERS,
)
def cost_summed(case: Case) -> list[float]:
    return [len(case.y), 2 * len(case.y), len(case.y) ** 2]


@_cost_factor(
    "The updates are right, but the cost is divided by the wrong count. The epoch's total is "
    "divided once, by m, and not by the number of runs, features or epochs, or by batch_size.",
    *SHUFFLERS,
)
def cost_count(case: Case) -> list[float]:
    (m, n), size, runs = case.X.shape, batch_size_of(case), len(_runs(case))
    counts = np.array([runs, size, runs * size, n, case.n_iter, m * m, m * size, m * runs])
    return list(m / counts)


def _by_run(case: Case, values: np.ndarray) -> np.ndarray:
    return np.add.reduceat(values, [run[0] for run in _runs(case)], axis=1)


@_cost(
    "The updates are right, but the cost is built from the runs' means, so the points of a short "
    "run count for more. Add up over all points, then divide by m.",
    MINI,
)
def mean_of_means(case: Case, errors: np.ndarray) -> list[Any]:
    means = _by_run(case, errors**2 / 2) / [len(run) for run in _runs(case)]
    return [means.mean(axis=1), means.sum(axis=1)]


@_cost(
    "The updates are right, but the cost is taken at another moment. It uses the same errors as "
    "the updates do: each from just before its own update."
)
def cost_at_another_moment(case: Case, errors: np.ndarray) -> list[Any]:
    data, updates = with_ones(case.X), case.known.updates[: len(case.y)]
    after_update = errors - case.eta * errors @ (data @ data.T * (updates[:, None] == updates))
    moves = case.eta * errors @ data
    ends = case.known.start + moves.cumsum(axis=0)
    forms = after_update, case.y - ends @ data.T, case.y - (ends - moves) @ data.T
    return [(form**2).sum(axis=1) / 2 for form in forms]


@_cost("The updates are right, but the costs pile up: the total is not set to 0 for each epoch.")
def cost_piles_up(case: Case, errors: np.ndarray) -> list[Any]:
    totals, epochs = (errors**2).sum(axis=1) / 2, np.arange(len(errors))
    carried = np.tril(float(len(case.y)) ** (epochs - epochs[:, None])) @ totals
    return [totals.cumsum(), totals.cumsum() / (epochs + 1), carried]


@_cost(
    "The updates are right, but only an epoch's last point or run enters its cost. `=` may stand "
    "for `+=`, or the total may be cleared inside the inner loop."
)
def cost_of_the_last_run(case: Case, errors: np.ndarray) -> list[Any]:
    last = _by_run(case, errors**2 / 2)[:, -1]
    return [last, last / len(_runs(case)[-1]), errors[:, -1] ** 2 / 2]


@_cost("The updates are right, but in the cost the errors are not squared one by one.")
def cost_not_squared(case: Case, errors: np.ndarray) -> list[Any]:
    sums = errors, abs(errors), _by_run(case, errors) ** 2, np.sqrt(_by_run(case, errors**2))
    return [*(each.sum(axis=1) / 2 for each in sums), errors.sum(axis=1) ** 2 / 2]


@pattern(
    "The updates are right, but cost_ does not get exactly one number per epoch. Check in which "
    "loop it is appended, and that what is appended is a single number.",
    *TRAINERS,
)
def cost_entries(failures: Attempts, passes: Attempts) -> bool:
    wrong = [fit for fit in _of(failures, "_costs") if fit.seen]
    misshapen = _all(wrong, lambda fit: np.shape(fit.actual) != fit.expected.shape)
    return _only_costs_fail(failures) and misshapen


@pattern(
    "The updates are right, and the numbers in cost_ are not. Compare its formula with the "
    "docstring: it uses the same errors as the updates.",
    *TRAINERS,
)
def cost_wrong(failures: Attempts, passes: Attempts) -> bool:
    rounded = _all(_of(failures, "_costs"), lambda fit: about(fit.actual, fit.expected, 1e-4))
    return _only_costs_fail(failures) and not rounded


# The trainers: manners, and the second fit


@symptom("fit or partial_fit does not end with `return self`.", *TRAINERS)
def self_not_returned(failure: Attempt) -> bool:
    return failure.what == "return value"


@pattern(
    "A setting such as eta or batch_size is changed, so the next fit would start from another one. "
    "Use a local variable.",
    *TRAINERS,
)
def setting_changed(failures: Attempts, passes: Attempts) -> bool:
    first_fits = (each for each in failures if "afresh" not in each.check)
    return _all(first_fits, lambda each: each.what == "setting")


@symptom(
    "The caller's X or y is changed, for instance by shuffling it in place. Shuffle row numbers, "
    "or copies.",
    *SHUFFLERS,
)
def shuffles_the_arguments(failure: Attempt) -> bool:
    return failure.what == "argument"


@pattern(
    "A second fit goes on from what the first one left. Every fit begins with reset, and keeps "
    "nothing else from earlier calls.",
    *TRAINERS,
)
def refit_keeps_state(failures: Attempts, passes: Attempts) -> bool:
    others = [each for each in failures if "afresh" not in each.check]
    return _all(_of(failures, "afresh"), bool) and all(
        each.raised and hasattr(each.case, "earlier_X") for each in others
    )


@symptom("It fails when n_iter is 0. Then fit only resets, and cost_ stays empty.", *TRAINERS)
def needs_an_epoch(failure: Attempt) -> bool:
    return failure.case.n_iter == 0


@pattern(
    "It fails when batch_size is larger than m. Then an epoch is one short run of all the points.",
    MINI,
)
def needs_a_full_run(failures: Attempts, passes: Attempts) -> bool:
    return _all(failures, lambda each: getattr(each.case, "batch_size", 5) > len(each.case.y)) or (
        _all(_of(failures, "_updates"), lambda each: each.case.batch_size > len(each.case.y))
    )


@pattern(
    "random_state 0 is treated as no seed, as `if self.random_state` would. 0 is a seed like any "
    "other.",
    *TRAINERS,
)
def seed_zero(failures: Attempts, passes: Attempts) -> bool:
    return _all(failures, lambda each: getattr(each.case, "random_state", 0) == 0) and any(
        hasattr(each.case, "earlier_X") or hasattr(each.case.known, "errors") for each in failures
    )


# The trainers: shuffling, where all is right without it


def _shuffling(diagnosis: str) -> Maker:
    def make(law: Callable[[Attempts, Attempts], Any]) -> Symptom:
        def explains(failures: Attempts, passes: Attempts) -> bool:
            shuffled = _of(failures, "shuffled", "random", "are_fair")
            plain = _of(failures, "_updates", "_costs")
            return bool(shuffled) and not plain and law(shuffled, failures + passes)

        return _named(law, diagnosis, SHUFFLERS, explains)

    return make


def _first_epochs(attempts: Attempts) -> Attempt:
    return _of(attempts, "first_order", "first_runs")[0]


def _long_fit(attempts: Attempts, m: int = 3, batch_size: int = 1) -> Attempt:
    fits = _of(attempts, "are_fair")
    return next(f for f in fits if (len(f.case.y), batch_size_of(f.case)) == (m, batch_size))


def _orders(attempts: Attempts, m: int = 3, batch_size: int = 1) -> np.ndarray:
    fit = _long_fit(attempts, m, batch_size)
    return epoch_orders(fit.case, fit.seen)


def _first_epochs_among(attempts: Attempts, rows: Any, labels: Any = None) -> bool:
    """Whether some first epoch has no valid order, and each is one of these lines of rows."""
    fit = _first_epochs(attempts)
    case, rows = fit.case, np.array(rows)
    updates = np.arange(rows.shape[1]) // batch_size_of(case)
    moves = epoch_maps(case, rows, updates, case.y[rows] if labels is None else labels).moves
    return fit.what == "final w_" and all(
        abs((moves @ start)[:, 1:] - weights).max(axis=1).min() < 1e-9
        for start, weights in zip(case.known.starts, fit.seen.weights, strict=True)
    )


@_shuffling(
    "X and y are not shuffled together, so points get each other's labels. Use one order for both."
)
def shuffled_apart(failures: Attempts, attempts: Attempts) -> bool:
    case = _first_epochs(attempts).case
    rows, labels = zip(*product(case.known.orders, set(permutations(case.y))), strict=True)
    return _first_epochs_among(attempts, rows, np.array(labels))


@_shuffling(
    "Within an epoch some points are used twice and others not at all, as in drawing with "
    "replacement, or swapping rows of an array through views. An order holds each point once."
)
def points_repeat(failures: Attempts, attempts: Attempts) -> bool:
    return _first_epochs_among(attempts, list(product(range(5), repeat=5)))


@_shuffling(
    "Equal models give different fits: the order comes from np.random, `random` or an unseeded "
    "generator. Draw it from self.rgen."
)
def global_generator(failures: Attempts, attempts: Attempts) -> bool:
    return any(each.what == "w_ of an equal model" for each in failures)


@_shuffling(
    "The updates follow the order given although shuffle is True. The shuffled order may be unused "
    "(permutation returns a new array), or points may only move within their own run."
)
def never_shuffles(failures: Attempts, attempts: Attempts) -> bool:
    first = _first_epochs(attempts)
    return not _orders(attempts).any() and not first_orders(first.case, first.seen).any()


@_shuffling(
    "The first epoch keeps the order given, and only later ones are shuffled. Shuffle at the start "
    "of each epoch."
)
def first_epoch_not_shuffled(failures: Attempts, attempts: Attempts) -> bool:
    first = _first_epochs(attempts)
    return not first_orders(first.case, first.seen).any() and len(set(_orders(attempts))) == 6


@_shuffling(
    "Every epoch has the same order. The shuffle stands before the loop over the epochs, or its "
    "generator is seeded anew each time."
)
def shuffled_once(failures: Attempts, attempts: Attempts) -> bool:
    return len(set(_orders(attempts))) == len(set(_orders(attempts, 4))) == 1


@_shuffling(
    "The same rearrangement is applied in every epoch. It is drawn only once, or its generator is "
    "seeded anew each time."
)
def same_rearrangement(failures: Attempts, attempts: Attempts) -> bool:
    return all(
        len(set(rearrangements(all_orders(m, 1), _orders(attempts, m)))) == 1 for m in (3, 4)
    )


@_shuffling(
    "The order comes from a generator of your own, or one with a fixed seed. Draw it from the "
    "self.rgen that reset has made."
)
def own_generator(failures: Attempts, attempts: Attempts) -> bool:
    first = _first_epochs(attempts)
    fixed = len(set(first_orders(first.case, first.seen))) == 1 and len(set(_orders(attempts))) == 6
    return fixed or _all(_of(failures, "from_rgen"), lambda each: each.what == "rgen")


@_shuffling(
    "The runs are cut first and shuffled afterwards, so the same points always share a run. "
    "Shuffle the points, then cut."
)
def only_runs_shuffled(failures: Attempts, attempts: Attempts) -> bool:
    return set(_orders(attempts, 4, 2)) <= {0, 5}  # [0, 1, 2, 3] and [2, 3, 0, 1]


@_shuffling(
    "Each epoch uses every point once, but some orders are likelier than others, or depend on the "
    "last one. In a shuffle by swaps, each place swaps with itself or a place not yet settled."
)
def biased_shuffle(failures: Attempts, attempts: Attempts) -> bool:
    return _all(failures, lambda each: each.what == "count")


@_shuffling(
    "With shuffle the updates are right, but the cost is not, though it is right without. Both "
    "should share the code that finds the cost."
)
def shuffled_cost_wrong(failures: Attempts, attempts: Attempts) -> bool:
    return _all(failures, lambda each: each.what == "list cost_")


@_shuffling(
    "All is right without shuffle, but with it the updates fit no order of the points. Only the "
    "order should differ between the two: let them share the rest of the code."
)
def shuffled_updates_wrong(failures: Attempts, attempts: Attempts) -> bool:
    return any(each.what == "final w_" for each in failures)
