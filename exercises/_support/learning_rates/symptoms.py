"""The mistakes in learning_rates.py that no recorded output can tell.

They are side effects, crashes, and families of mistakes whose wrong values follow one pattern.
"""

from typing import Any

import numpy as np

from grader.course.checks import Attempt, Attempts, Predicate, every, kind, pattern, raised, symptom

DECAYS = ("StepDecay", "InverseTimeDecay")
ADAPTIVE = ("AdaGrad", "RMSProp", "Adam")


@pattern(
    "Two instances share their state. Look for it on the class, in a global or in a default "
    "argument. Create it in __init__, on self.",
    local=True,
)
def shared_state(failures: Attempts, passes: Attempts) -> Attempt | bool:
    # What one rule leaves to the next spoils every later run, so it explains them all.
    for each in failures:
        if each.what == "leftovers" or getattr(each.seen, "class_grew", False):
            return each
    return every(failures, lambda each: each.what == "instances")


@symptom(
    "The gradient is changed in place. `*=`, `/=`, `**=` and `g[i] = ...` change the caller's "
    "array, also under another name. Compute a new array."
)
def changes_gradient(failure: Attempt) -> bool:
    return failure.what == "argument"


@symptom(
    "The gradient itself is returned, at least in some cases. The step is always a new array, "
    "scaled by the rate."
)
def returns_gradient(failure: Attempt) -> bool:
    return failure.what == "gradient returned"


@symptom(
    "The rule keeps the array that it returns, and uses it again. The caller may store or "
    "overwrite a step, so return a new array each time."
)
def keeps_the_step(failure: Attempt) -> bool:
    return failure.what == "step kept"


@symptom(
    "The rule keeps the caller's gradient itself, and the caller may overwrite it after the call. "
    "Keep a copy: np.asarray makes none."
)
def keeps_the_gradient(failure: Attempt) -> bool:
    return failure.what == "gradient kept"


@symptom(
    "The rate depends on earlier calls. Look for something stored or counted: leave self.rate as "
    "it is, and work out the rate from `epoch` alone.",
    *DECAYS,
)
def depends_on_earlier_calls(failure: Attempt) -> bool:
    return failure.what == "history"


@symptom(
    "The steps depend on `epoch`, which plays no part in this rule. An epoch has many calls, and "
    "the state lasts across epochs.",
    *ADAPTIVE,
)
def depends_on_the_epoch(failure: Attempt) -> bool:
    return failure.what == "epochs"


@symptom(
    "Integers give other steps than equal floats. Look for a store into the gradient, or its "
    "zeros_like or copy: an array of integers drops the fraction."
)
def integers_only(failure: Attempt) -> bool:
    return failure.what == "integers"


@symptom(
    "Fractions are put in place into an array of integers. zeros_like, copy and 0 + g keep the "
    "type of an integer gradient. Ask for floats, or assign a new array in place of `+=` and `*=`."
)
def integer_state(failure: Attempt) -> bool:
    return raised(failure, "UFunc", "Cannot cast ufunc")


@symptom(
    "A whole array is given where one number is needed, as in math.sqrt, math.pow or float. "
    "NumPy's functions work on each coordinate."
)
def needs_one_number(failure: Attempt) -> bool:
    return raised(failure, "TypeError", "to Python scalar")


@symptom(
    "An array is used as a condition, as in `if not s`, `s == None` or Python's max. To see "
    "whether the state exists, ask `is None`, or simply start it as the number 0.0."
)
def array_as_condition(failure: Attempt) -> bool:
    return raised(failure, "ValueError", "truth value")


@symptom(
    "None is used as a value. Check that the state is set before it is used: start it at zero.",
    *ADAPTIVE,
)
def state_is_none(failure: Attempt) -> bool:
    return raised(failure, "TypeError", "NoneType")


@pattern(
    "A shape or an index does not fit. Check whether the state has a fixed length, or is an empty "
    "list. The gradient may have any length: start from the number 0.0, or make the array on the "
    "first call.",
    *ADAPTIVE,
    local=True,
)
def state_of_fixed_length(failures: Attempts, passes: Attempts) -> Attempt | bool:
    crashes = [each for each in failures if each.raised]
    misfit = every(crashes, lambda f: raised(f, "ValueError", "broadcast") or raised(f, "Index"))
    return misfit and crashes[0]


@symptom(
    "Floats stand where an integer or a shape is needed. Note that np.zeros takes a shape, not an "
    "array: len(gradient), or gradient.shape.",
    *ADAPTIVE,
)
def array_for_shape(failure: Attempt) -> bool:
    is_about_shape = raised(failure, "TypeError", "interpreted as an integer", "of integers")
    return is_about_shape and "float64" in str(failure.raised)


@symptom(
    "The first step is huge or not finite. Check whether s or t is still 0 when it is used: bring "
    "the state up to date first, and count calls from 1.",
    *ADAPTIVE,
)
def first_divisor_is_zero(failure: Attempt) -> bool:
    first, last = abs(failure.actual / failure.expected)[[0, -1]]
    is_run = failure.what == "list of steps" and failure.expected.all()
    return is_run and not (first < 1e3).any() and (last < 1e3).all()


@pattern(
    "The step is nan where the gradient is negative. Check what is under the root: s gathers the "
    "squares of the gradients, so it is never negative.",
    *ADAPTIVE,
    local=True,
)
def root_of_a_negative(failures: Attempts, passes: Attempts) -> Attempt | bool:
    runs = [each for each in failures if each.what == "list of steps" and not each.is_edge]
    shown = [each for each in runs if (each.case.gradients[0] < 0).any()]
    is_nan_there = every(runs, lambda f: (np.isnan(f.actual[0]) == (f.case.gradients[0] < 0)).all())
    return is_nan_there and len(runs) == len(failures) and shown[0]


@pattern(
    "Every step is zero. If that is no placeholder, look for a `//` that rounds the rate down: "
    "** and * go before it, so an exponent needs brackets.",
    *DECAYS,
)
def always_zero(failures: Attempts, passes: Attempts) -> bool:
    steps = [each.seen.steps for each in [*failures, *passes] if hasattr(each.seen, "steps")]
    return len(steps) > 3 and not any(each.any() for each in steps)


@symptom("This is the rate alone. The step is a vector: the rate times the gradient.", *DECAYS)
def rate_alone(failure: Attempt) -> bool:
    is_one_number = failure.seen.steps.shape == (len(failure.case.epochs),)
    return is_one_number and np.allclose(failure.seen.steps[0], failure.case.settings["rate"])


@symptom("The step is not one vector. Return a single array or list, and no pair or generator.")
def not_a_vector(failure: Attempt) -> bool:
    return failure.what == "step" and failure.actual.startswith("a ")


@symptom("The step is a single number. It needs one entry for each of the gradient's.")
def one_number(failure: Attempt) -> bool:
    return failure.check == "step_has_the_gradients_shape" and failure.actual.ndim == 0


@symptom("The step is a matrix. Multiply entry by entry, with `*`: no outer product is needed.")
def matrix(failure: Attempt) -> bool:
    return failure.what == "step" and min(failure.actual.shape[:2]) > 1 < failure.actual.ndim


@symptom(
    "The step has an extra axis of length 1, like (n, 1) for (n,). Look for reshape, keepdims or "
    "a pair of brackets too many."
)
def extra_axis(failure: Attempt) -> bool:
    step, gradient = failure.actual, failure.case.gradients[0]
    return failure.what == "step" and step.ndim > 1 and step.size == gradient.size


@kind(*ADAPTIVE, local=True)
def as_eps_grows(predicate: Predicate, failures: Attempts, passes: Attempts) -> bool:
    """The predicate gets a row for each eps: the steps where g is not 0, and those where it is."""

    def fits(each: Attempt) -> bool:
        steps = each.seen.steps.reshape(len(each.case.eps_values), -1)
        return bool(np.isfinite(steps[:, :-1]).all() and predicate(steps[:, :-1], steps[:, -1]))

    return every(failures, fits)


def _is_evenly_spaced(values: np.ndarray) -> bool:
    first, second = np.diff(values, axis=0)
    return bool(first.all()) and np.allclose(first, second, rtol=1e-6, atol=0)


@as_eps_grows(
    "eps is inside the root, as in some libraries: sqrt(s + eps). Here it is added after the root "
    "is taken."
)
def eps_inside_root(steps: np.ndarray, at_zero: np.ndarray) -> bool:
    return _is_evenly_spaced(steps**-2)


@as_eps_grows(
    "eps has no effect, and a gradient of zero gives nan, as 0 / 0 does. Add eps to the root."
)
def eps_missing(steps: np.ndarray, at_zero: np.ndarray) -> Any:
    return (steps == steps[0]).all() and np.isnan(at_zero).all()


@as_eps_grows("eps is added to the step, not to the divisor. Put brackets around root plus eps.")
def eps_outside_fraction(steps: np.ndarray, at_zero: np.ndarray) -> bool:
    return _is_evenly_spaced(steps)


@as_eps_grows(
    "self.eps has no effect on the step. Always add it to the root, in place of any fixed number "
    "or special case for zero."
)
def eps_unused(steps: np.ndarray, at_zero: np.ndarray) -> Any:
    return (steps == steps[0]).all()


def _wrong_entries(failure: Attempt) -> np.ndarray:
    known = failure.case.known
    return ~(abs(failure.actual - known.steps) <= 1e-5 * known.sizes)


@pattern(
    "The steps are nearly right, but have lost digits. Do not round, do not use float32, and add "
    "no small number that the formula does not have."
)
def digits_lost(failures: Attempts, passes: Attempts) -> Attempt | bool:
    def is_rounded(each: Attempt) -> bool:
        forms = (each.expected.round(digits) for digits in range(1, 13))
        return any(np.allclose(each.actual, form, 1e-12, 0) for form in forms)

    values = [each for each in failures if each.what == "list of steps"]
    is_near = every(values, lambda each: is_rounded(each) or not _wrong_entries(each).any())
    return is_near and values[0]


@kind()
def only_where(predicate: Predicate, failures: Attempts, passes: Attempts) -> bool:
    """Nothing fails but values, in just those cases that the predicate picks out."""
    in_values = all(each.what == "list of steps" for each in failures)
    return (
        in_values
        and all(map(predicate, failures))
        and any(_wrong_entries(f).any() for f in failures)
    )


@only_where("It is wrong only for very large gradients. Do not clip the gradient or the step.")
def clipped(failure: Attempt) -> Any:
    return (abs(failure.case.gradients[_wrong_entries(failure)]) > 100).all()


@only_where(
    "The step is 0 where the gradient is tiny, as if a tolerance or rounding took it for zero. The "
    "formula holds for gradients of any size."
)
def tiny_taken_as_zero(failure: Attempt) -> Any:
    wrong = _wrong_entries(failure)
    sizes = abs(failure.case.gradients[wrong])
    return ((sizes > 0) & (sizes < 1e-6)).all() and not failure.actual[wrong].any()


@only_where(
    "It is wrong only where a gradient has a zero. Look for a special case: it is a call like any "
    "other: the state is updated, and the formula gives the step.",
    *ADAPTIVE,
)
def zero_is_special(failure: Attempt) -> bool:
    return not failure.case.gradients.all()


@only_where(
    "The rate is right at first, and wrong in late epochs. Look for a lower limit or for rounding: "
    "the formula has neither.",
    *DECAYS,
)
def wrong_in_late_epochs(failure: Attempt) -> bool:
    return not _wrong_entries(failure)[np.less(failure.case.epochs, 12)].any()


@only_where(
    "The steps are right at first, and go wrong after many calls. Look for a cap on a counter or "
    "on the rate, or a history that is cut short."
)
def wrong_after_many_calls(failure: Attempt) -> bool:
    return len(failure.case.epochs) > 40 and not _wrong_entries(failure)[:6].any()


@only_where(
    "It is wrong only when a setting is 0. Check whether that is taken as missing, as by `or`: "
    "zero is a value like any other."
)
def zero_setting(failure: Attempt) -> bool:
    return 0 in failure.case.settings.values()


@only_where(
    "It is right with settings that are handed in, and wrong with the defaults. Keep the defaults "
    "of the constructor as they were given."
)
def defaults_changed(failure: Attempt) -> bool:
    case = failure.case
    left_out = case.known.defaults.keys() - case.settings.keys()
    eps_matters = abs(case.gradients).min() < 1e-6 or not _wrong_entries(failure).any()
    return bool(left_out - {"eps"} or (left_out and eps_matters))
