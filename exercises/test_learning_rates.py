"""Examples of learning_rates.py at work, and then the laws that it must obey.

A run is a series of calls of one rule, and `seen.steps` has a row for each call. Where a law
compares two runs of your rule, `seen.other` is the second.

Each rule's laws begin with its formula, such as `adam_steps`. That gives the steps of a whole run
at once, from a matrix `g` with a row for each call. Your rule sees only one row at a time.
"""

from typing import Any

import numpy as np

from grader.course.checks import (
    Case,
    Exercise,
    Mismatch,
    Seen,
    assert_shape,
    assert_values,
    check,
)

from ._support.learning_rates import cases, trials
from ._support.learning_rates.cases import faded_sums, with_steps

POSITION = 4


def test_step_decay_example(yours: Any) -> None:
    rule = yours.StepDecay(1.0, factor=0.5, every=10)
    assert np.allclose(rule.step(np.array([8.0, -4.0]), 9), [8, -4])
    assert np.allclose(rule.step(np.array([8.0, -4.0]), 25), [2, -1])  # after two drops


def test_inverse_time_decay_example(yours: Any) -> None:
    rule = yours.InverseTimeDecay(1.0, decay=0.5)
    assert np.allclose(rule.step(np.array([6.0, -3.0]), 0), [6, -3])
    assert np.allclose(rule.step(np.array([6.0, -3.0]), 4), [2, -1])


def test_adagrad_example(yours: Any) -> None:
    rule = yours.AdaGrad(1.0)
    assert np.allclose(rule.step(np.array([3.0, -4.0]), 0), [1, -1])  # s is [9, 16]
    assert np.allclose(rule.step(np.array([4.0, 3.0]), 0), [0.8, 0.6])  # s is [25, 25]


def test_rmsprop_example(yours: Any) -> None:
    rule = yours.RMSProp(1.0, beta=0.75)
    assert np.allclose(rule.step(np.array([4.0, -8.0]), 0), [2, -2])  # s is [4, 16]
    assert np.allclose(rule.step(np.array([2.0, 4.0]), 0), [1, 1])  # and stays there


def test_adam_example(yours: Any) -> None:
    rule = yours.Adam(1.0, beta1=0.5, beta2=0.5)
    assert np.allclose(rule.step(np.array([3.0]), 0), [1])  # u_hat is 3, and s_hat 9
    assert np.allclose(rule.step(np.array([-3.0]), 0), [-1 / 3])  # u_hat is -1, and s_hat 9


STEP_DECAY = Exercise(
    "learning_rates.StepDecay",
    points=2,
    hints=(
        "With every = 10, how many times has the rate dropped by epoch 9, by 10, and by 25?",
        "Work out the number of drops from `epoch` on each call. Nothing needs to be remembered.",
        "The operator // divides and rounds down, and ** raises to a power.",
    ),
)
INVERSE_TIME_DECAY = Exercise(
    "learning_rates.InverseTimeDecay",
    points=2,
    hints=(
        "What is the rate in epoch 0? In which epoch has it fallen to half of that?",
        "Work out this epoch's rate in a local variable, and leave self.rate as it is.",
        "A number times an array is a new array. Mind the brackets around the denominator.",
    ),
)
ADAGRAD = Exercise(
    "learning_rates.AdaGrad",
    points=3,
    hints=(
        "What must the rule remember from one call to the next, and where can it keep that?",
        "Start s in __init__. In step, bring it up to date first, and only then use it.",
        "The number 0.0 plus an array is an array, so s needs no length. np.sqrt takes vectors.",
    ),
)
RMSPROP = Exercise(
    "learning_rates.RMSProp",
    points=3,
    hints=(
        "AdaGrad's s only grows. Which share of the old s survives a call here?",
        "Keep s on self. Blend the new square into it first, and only then use it.",
        "Start from the number 0.0 and assign the blend: += cannot put fractions into integers.",
    ),
)
ADAM = Exercise(
    "learning_rates.Adam",
    points=4,
    hints=(
        "Which three things must last from call to call? Is `epoch` one of them?",
        "Count the call, update both means, then correct them in local variables only.",
        "All three can start as the number 0. Use ** for the power, and / rather than /=.",
    ),
)
DECAYS, ADAPTIVE = (STEP_DECAY, INVERSE_TIME_DECAY), (ADAGRAD, RMSPROP, ADAM)

# Widens the tolerance in most checks, so that a misplaced eps or a lost digit costs only once.
ROUGHLY = 1e4
AXES = ("call", "entry")


def as_matrix(steps: Any, like: np.ndarray) -> np.ndarray:
    """A row for each call. An axis of length 1 too many or too few is left to the law on shape."""
    if not (isinstance(steps, np.ndarray) and steps.size == like.size):
        for step, row in zip(steps, like, strict=True):
            assert_shape(
                step if isinstance(step, str) else np.asarray(step), row.shape, "step", row
            )
    return np.reshape(steps, like.shape)


def assert_steps(case: Case, seen: Seen, tolerance_factor: float = ROUGHLY) -> None:
    """Your steps are those of the formula that the check hands to `with_steps`."""
    known = case.known
    steps = as_matrix(seen.steps, known.steps)
    assert_values(steps, known.steps, "list of steps", tolerance_factor * known.sizes, AXES)


def assert_same_steps(steps: Any, usual: Any, when: str, what: str = "other run") -> None:
    """Two runs of your own rule agree. Steps that are no numbers are left to the other laws."""
    if not isinstance(usual, np.ndarray):
        return
    is_alike = isinstance(steps, np.ndarray) and steps.shape == usual.shape
    if is_alike and (steps == usual).all():
        return
    if not (is_alike and np.allclose(steps, usual, rtol=1e-12, atol=0, equal_nan=True)):
        raise Mismatch(f"The steps change when {when}.", what=what, expected=usual, actual=steps)


def assert_shorter(case: Case, seen: Seen) -> None:
    """Each entry of the last step is clearly smaller in the second run, and is not 0."""
    usual, other = (as_matrix(steps, case.gradients)[-1] for steps in (seen.steps, seen.other))
    if not ((abs(other) < 0.9 * abs(usual)) & (other != 0)).all():
        raise Mismatch(f"The last step is {usual.round(4)}, and {other.round(4)} with the change.")


def rates_in(case: Case, seen: Seen) -> np.ndarray:
    """Where each gradient is [1], the steps are the rates."""
    return as_matrix(seen.steps, case.gradients)[:, 0]


def step_decay_steps(
    g: np.ndarray, epochs: np.ndarray, *, rate: float, factor: float = 0.5, every: int = 10
) -> np.ndarray:
    drops = np.arange(every, epochs.max() + 1, every)  # the epochs in which the rate drops
    has_dropped = drops <= epochs[:, None]
    return rate * np.where(has_dropped, float(factor), 1).prod(axis=1, keepdims=True) * g


@check(
    STEP_DECAY,
    cases=with_steps(step_decay_steps, cases.STEP_DECAY),
    trial=trials.on_new_rules,
    weight=2,
)
def test_rate_falls_in_stairs(case: Case, seen: Seen) -> None:
    """In any epoch, the step is g times the rate, multiplied by `factor` once per drop so far."""
    assert_steps(case, seen)


@check(
    STEP_DECAY, cases=with_steps(step_decay_steps, cases.STEP_DECAY_IN_ORDER), trial=trials.on_a_run
)
def test_stairs_epoch_by_epoch(case: Case, seen: Seen) -> None:
    """A rule that is called once in each epoch goes down the stairs."""
    assert_steps(case, seen)


@check(STEP_DECAY, cases=cases.STAIRCASES, trial=trials.on_new_rules, weight=2, edge=True)
def test_stairs_are_flat(case: Case, seen: Seen) -> None:
    """The rate changes in the epochs that are multiples of `every`, and in no others."""
    rates, every = rates_in(case, seen), case.settings["every"]
    changes = 1 + np.flatnonzero(~np.isclose(rates[1:], rates[:-1], rtol=1e-9, atol=0))
    expected = np.arange(every, len(rates), every)
    if not np.array_equal(changes, expected):
        raise Mismatch("The rate changes in other epochs.", expected=expected, actual=changes)


@check(STEP_DECAY, cases=cases.STAIRCASES, trial=trials.on_new_rules, weight=2, edge=True)
def test_stairs_are_of_one_ratio(case: Case, seen: Seen) -> None:
    """Whatever the rate is in one epoch, `every` epochs later it is `factor` times that."""
    rates, every = rates_in(case, seen), case.settings["every"]
    ratios = rates[every:] / rates[:-every]
    assert_values(ratios, np.full(len(ratios), case.settings["factor"]), "list of ratios", ROUGHLY)


@check(STEP_DECAY, cases=cases.SMALLER_FACTOR, trial=trials.on_two_runs, weight=2, edge=True)
def test_smaller_factor_shortens_later_steps(case: Case, seen: Seen) -> None:
    """With a smaller `factor`, the steps of later epochs are shorter."""
    assert_shorter(case, seen)


@check(
    STEP_DECAY, cases=with_steps(step_decay_steps, cases.STEP_DECAY_EXTREMES), trial=trials.on_a_run
)
def test_stairs_at_the_extremes(case: Case, seen: Seen) -> None:
    """To all digits, the rule holds with the defaults, in late epochs and for any size of g."""
    assert_steps(case, seen, tolerance_factor=1)


def inverse_time_steps(
    g: np.ndarray, epochs: np.ndarray, *, rate: float, decay: float = 0.1
) -> np.ndarray:
    inverse_rates = np.polyval([decay, 1], epochs) / rate  # a straight line in the epoch
    return g / inverse_rates[:, None]


@check(
    INVERSE_TIME_DECAY,
    cases=with_steps(inverse_time_steps, cases.INVERSE_TIME),
    trial=trials.on_new_rules,
    weight=2,
)
def test_rate_falls_with_time(case: Case, seen: Seen) -> None:
    """In any epoch, the step is g times the rate, divided by 1 + decay * epoch."""
    assert_steps(case, seen)


@check(
    INVERSE_TIME_DECAY,
    cases=with_steps(inverse_time_steps, cases.INVERSE_TIME_IN_ORDER),
    trial=trials.on_a_run,
)
def test_time_epoch_by_epoch(case: Case, seen: Seen) -> None:
    """A rule that is called once in each epoch follows that curve."""
    assert_steps(case, seen)


@check(
    INVERSE_TIME_DECAY,
    cases=cases.CONSECUTIVE_EPOCHS,
    trial=trials.on_new_rules,
    weight=2,
    edge=True,
)
def test_inverse_of_the_rate_is_a_line(case: Case, seen: Seen) -> None:
    """1 / rate changes by the same amount from each epoch to the next, and not by 0."""
    changes = np.diff(1 / rates_in(case, seen))
    if not (0 < abs(changes[0]) < np.inf and np.allclose(changes, changes[0], rtol=1e-4, atol=0)):
        raise Mismatch(f"1 / rate changes by {changes.round(4)}.")


@check(
    INVERSE_TIME_DECAY,
    cases=cases.CONSECUTIVE_EPOCHS,
    trial=trials.at_half_the_decay,
    weight=2,
    edge=True,
)
def test_decay_sets_the_pace(case: Case, seen: Seen) -> None:
    """The rate changes with time. With half the decay, the same change takes twice the epochs."""
    rates, slower = rates_in(case, seen), as_matrix(seen.other, case.gradients)[:, 0]
    if np.isclose(rates, rates[0], rtol=1e-9, atol=0).all():
        raise Mismatch("The rate is the same in all these epochs.")
    assert_values(
        slower, rates, "list of rates with half the decay", ROUGHLY * abs(rates), equal_nan=False
    )


@check(INVERSE_TIME_DECAY, cases=cases.LARGER_DECAY, trial=trials.on_two_runs, weight=2, edge=True)
def test_larger_decay_shortens_later_steps(case: Case, seen: Seen) -> None:
    """With a larger `decay`, the steps of later epochs are shorter."""
    assert_shorter(case, seen)


@check(
    INVERSE_TIME_DECAY,
    cases=with_steps(inverse_time_steps, cases.INVERSE_TIME_EXTREMES),
    trial=trials.on_a_run,
)
def test_time_at_the_extremes(case: Case, seen: Seen) -> None:
    """To all digits, the rule holds with the defaults, in late epochs and for any size of g."""
    assert_steps(case, seen, tolerance_factor=1)


@check(*DECAYS, cases=cases.ANY_ORDER, trial=trials.on_one_rule_and_new_ones, side=True)
def test_rate_depends_on_the_epoch_alone(case: Case, seen: Seen) -> None:
    """A used rule gives the same step as a new one, also if epochs repeat, jump or go back."""
    assert_same_steps(seen.other, seen.steps, "one rule takes all the calls", "history")


def adagrad_steps(
    g: np.ndarray, epochs: np.ndarray, *, rate: float, eps: float = 1e-8
) -> np.ndarray:
    s = faded_sums(g**2, fading=1)
    return g / ((s**0.5 + eps) / rate)


@check(ADAGRAD, cases=with_steps(adagrad_steps, cases.ADAGRAD), trial=trials.on_a_run, weight=2)
def test_adagrad_sums_all_squares(case: Case, seen: Seen) -> None:
    """Each coordinate is divided by the root of the sum of all its squares so far."""
    assert_steps(case, seen)


@check(
    ADAGRAD,
    cases=with_steps(adagrad_steps, cases.ADAGRAD_EXTREMES),
    trial=trials.on_a_run,
    weight=2,
    edge=True,
)
def test_adagrad_at_the_extremes(case: Case, seen: Seen) -> None:
    """To all digits, the rule holds for any eps, for tiny, huge and zero g, and in long runs."""
    assert_steps(case, seen, tolerance_factor=1)


def rmsprop_steps(
    g: np.ndarray, epochs: np.ndarray, *, rate: float, beta: float = 0.9, eps: float = 1e-8
) -> np.ndarray:
    s = (1 - beta) * faded_sums(g**2, fading=beta)
    return g / ((s**0.5 + eps) / rate)


@check(RMSPROP, cases=with_steps(rmsprop_steps, cases.RMSPROP), trial=trials.on_a_run, weight=2)
def test_rmsprop_lets_old_squares_fade(case: Case, seen: Seen) -> None:
    """A square enters s with the weight 1 - beta, and fades by beta with every later call."""
    assert_steps(case, seen)


@check(
    RMSPROP,
    cases=with_steps(rmsprop_steps, cases.RMSPROP_EXTREMES),
    trial=trials.on_a_run,
    weight=2,
    edge=True,
)
def test_rmsprop_at_the_extremes(case: Case, seen: Seen) -> None:
    """To all digits, it holds for any eps and beta, for tiny, huge and zero g, and in long runs."""
    assert_steps(case, seen, tolerance_factor=1)


def adam_steps(
    g: np.ndarray,
    epochs: np.ndarray,
    *,
    rate: float,
    beta1: float = 0.9,
    beta2: float = 0.999,
    eps: float = 1e-8,
) -> np.ndarray:
    # Correcting for the start at zero is the same as dividing by the sum of the weights.
    u_hat = faded_sums(g, beta1) / faded_sums(np.ones_like(g), beta1)
    s_hat = faded_sums(g**2, beta2) / faded_sums(np.ones_like(g), beta2)
    return u_hat / ((s_hat**0.5 + eps) / rate)


@check(ADAM, cases=with_steps(adam_steps, cases.ADAM), trial=trials.on_a_run, weight=2)
def test_adam_divides_two_weighted_means(case: Case, seen: Seen) -> None:
    """u_hat and s_hat are weighted means of all gradients and squares, fading by beta1, beta2."""
    assert_steps(case, seen)


@check(
    ADAM,
    cases=with_steps(adam_steps, cases.ADAM_SETTLED),
    trial=trials.on_a_run,
    weight=2,
    edge=True,
)
def test_adam_once_the_start_has_faded(case: Case, seen: Seen) -> None:
    """After many calls the corrections no longer matter, and u and s alone set the step."""
    known = case.known
    last = as_matrix(seen.steps, known.steps)[-1]
    assert_values(last, known.steps[-1], "last step", ROUGHLY * known.sizes[-1])


@check(
    ADAM,
    cases=with_steps(adam_steps, cases.ADAM_EXTREMES),
    trial=trials.on_a_run,
    weight=2,
    edge=True,
)
def test_adam_at_the_extremes(case: Case, seen: Seen) -> None:
    """To all digits, it holds for any eps and betas, tiny, huge and zero g, and in long runs."""
    assert_steps(case, seen, tolerance_factor=1)


@check(*ADAPTIVE, cases=cases.EPS_VALUES, trial=trials.with_each_eps, weight=2)
def test_eps_is_added_to_the_divisor(case: Case, seen: Seen) -> None:
    """1 / step changes evenly as eps grows. Where g was always 0, the step is 0 and not 0 / 0."""
    steps = as_matrix(seen.steps, case.gradients[[-1, -1, -1]])
    if steps[:, -1].any():
        raise Mismatch(f"The last entry's step is {steps[0, -1]}, and should be 0.")
    first, second = np.diff(1 / steps[:, :-1], axis=0)
    if not (abs(first - second) < 1e-4 * abs(first)).all():
        raise Mismatch(f"1 / step changes by {first.round(4)}, and then by {second.round(4)}.")


@check(*ADAPTIVE, cases=cases.LARGE_EARLY_GRADIENTS, trial=trials.on_two_runs, weight=3, edge=True)
def test_large_gradients_shorten_later_steps(case: Case, seen: Seen) -> None:
    """After large gradients of both signs, the same g gets a shorter step than after small ones."""
    assert_shorter(case, seen)


@check(*ADAPTIVE, cases=cases.TEN_TIMES, trial=trials.on_two_runs, side=True, edge=True)
def test_scale_of_the_gradients_cancels(case: Case, seen: Seen) -> None:
    """With all gradients ten times as large, the steps stay as they are, but for eps."""
    usual, scaled = (as_matrix(steps, case.gradients)[-1] for steps in (seen.steps, seen.other))
    assert_values(scaled, usual, "last step", 1e6 * abs(usual), equal_nan=False)


@check(*ADAPTIVE, cases=cases.SAME_FIRST_COORDINATE, trial=trials.on_two_runs, side=True, edge=True)
def test_coordinates_are_independent(case: Case, seen: Seen) -> None:
    """The steps of the first coordinate depend on its own gradients alone."""
    usual, other = (as_matrix(steps, case.gradients)[:, 0] for steps in (seen.steps, seen.other))
    assert_same_steps(other, usual, "the other coordinates do")


@check(*ADAPTIVE, cases=cases.OTHER_EPOCHS, trial=trials.on_two_runs, side=True)
def test_epoch_plays_no_part(case: Case, seen: Seen) -> None:
    """The state lasts from epoch to epoch, and the epoch's number plays no part."""
    assert_same_steps(seen.steps, seen.other, "the calls are not all in epoch 0", "epochs")


RULES = (*DECAYS, *ADAPTIVE)


@check(*RULES, cases=cases.FIRST_CALLS, trial=trials.on_a_run, side=True, edge=True)
def test_first_step_has_the_gradients_sign(case: Case, seen: Seen) -> None:
    """The first step has the signs of the gradient, since the caller subtracts it."""
    signs = np.sign(as_matrix(seen.steps, case.gradients)[0])
    assert_values(signs, np.sign(case.gradients[0]), "list of signs")


@check(*RULES, cases=cases.FIRST_CALLS, trial=trials.on_a_run, side=True)
def test_step_has_the_gradients_shape(case: Case, seen: Seen) -> None:
    """The step is a vector with one entry for each of the gradient's."""
    [step] = seen.steps
    found = step if isinstance(step, str) else np.asarray(step)
    assert_shape(found, case.gradients[0].shape, "step")


@check(*RULES, cases=cases.INTEGERS, trial=trials.on_two_runs, side=True)
def test_integers_are_like_floats(case: Case, seen: Seen) -> None:
    """Gradients of integers give the same steps as equal floats, also if floats follow."""
    assert_same_steps(seen.other, seen.steps, "whole gradients come as integers", "integers")


@check(*RULES, cases=cases.ANY_RULE, trial=trials.with_arrays_overwritten, side=True)
def test_step_is_a_new_array(case: Case, seen: Seen) -> None:
    """The gradient keeps its values. The step is a new array. The caller may overwrite both."""
    for call, now in seen.changed.items():
        problem = "The gradient has other values afterwards."
        raise Mismatch(problem, what="argument", expected=case.gradients[int(call)], actual=now)
    if seen.is_gradient:
        raise Mismatch("The step is the gradient's own array.", what="gradient returned")
    if seen.is_reused:
        raise Mismatch("Two calls return one and the same array.", what="step kept")
    usual = seen.steps
    assert_same_steps(seen.steps_overwritten, usual, "the caller overwrites each step", "step kept")
    assert_same_steps(
        seen.gradients_overwritten, usual, "the caller overwrites each g", "gradient kept"
    )


@check(*RULES, cases=cases.ONE_RUN, trial=trials.beside_another, side=True)
def test_instances_share_nothing(case: Case, seen: Seen) -> None:
    """A rule gives the same steps whether or not a second instance is in use."""
    assert_same_steps(seen.again, seen.steps, "another instance has had the same run", "leftovers")
    assert_same_steps(seen.other, seen.steps, "a second instance is called in between", "instances")
