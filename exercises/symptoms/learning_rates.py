"""Symptoms of the mistakes in learning_rates.py."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from exercises.cases.learning_rates import faded_sums
from exercises.symptoms.relations import has_integers, raised
from grader.course.checks import Case
from grader.course.symptoms import Attempt, Symptom, pattern, symptom

DECAYS = ("StepDecay", "InverseTimeDecay")
ADAPTIVE = ("AdaGrad", "RMSProp", "Adam")
Attempts = list[Attempt]
Forms = Callable[[Case], Iterable[Any]]


def _run(attempt: Attempt) -> Case:
    """What is known of a case, with the gradients g, and the epochs and calls t as columns."""
    case = attempt.case
    epoch = np.array(case.epochs, dtype=float)[:, None]
    t = np.arange(1.0, len(epoch) + 1)[:, None]
    return Case(**vars(case.known), g=case.gradients.astype(float), epoch=epoch, t=t)


def _follows(failure: Attempt, steps: Any) -> bool:
    if failure.raised:
        return failure.raised.kind in ("ZeroDivisionError", "OverflowError") and not (
            np.isfinite(steps).all() and np.any(steps, axis=1).all()
        )
    found = failure.seen.steps
    is_close = np.isclose(found, steps, rtol=1e-6, atol=1e-300)
    return bool((is_close | ~np.isfinite(steps) & ~np.isfinite(found)).all())


def _form(diagnosis: str, *exercises: str) -> Callable[[Forms], Symptom]:
    """A symptom that lists other formulas for the steps. One of them must fit every failure."""

    def as_symptom(forms: Forms) -> Symptom:
        def explains(failures: Attempts, passes: Attempts) -> bool:
            fitting = None
            for failure in failures:
                if failure.raised and not hasattr(failure.case.known, "steps"):
                    continue  # the side checks only repeat a crash that the others show
                each = enumerate(forms(_run(failure)))
                fits = {number for number, steps in each if _follows(failure, steps)}
                fitting = fits if fitting is None else fitting & fits
                if not fitting:
                    return False
            return bool(fitting)

        return Symptom(forms.__name__, diagnosis, exercises, explains)

    return as_symptom


def _before(rows: np.ndarray, first: float) -> np.ndarray:
    """Each row as it was one call earlier."""
    return np.vstack([np.full_like(rows[:1], first), rows[:-1]])


# Arrays and state that are shared


@pattern(
    "Two instances share their state. It is kept on the class, in a global or in a default "
    "argument. Create it in __init__, on self."
)
def shared_state(failures: Attempts, passes: Attempts) -> bool:
    return any(
        getattr(each.seen, "class_grew", False)
        or (each.check == "instances_share_nothing" and each.what == "disturbed")
        for each in failures
    )


@pattern(
    "The gradient is changed in place. `*=`, `/=`, `**=` and `g[i] = ...` change the caller's "
    "array, also under another name. Compute a new array."
)
def changes_gradient(failures: Attempts, passes: Attempts) -> bool:
    return any(failure.what == "argument" for failure in failures)


@pattern(
    "The gradient itself is returned, at least in some cases. The step is always a new array, "
    "scaled by the rate."
)
def returns_gradient(failures: Attempts, passes: Attempts) -> bool:
    return any(failure.what == "alias" and failure.seen.is_gradient for failure in failures)


@pattern(
    "The rule keeps the array that it returns, and uses it again. The caller may store or "
    "overwrite a step, so return a new array each time."
)
def keeps_the_step(failures: Attempts, passes: Attempts) -> bool:
    return any(failure.what in ("alias", "disturbed") for failure in failures)


@pattern(
    "The rule keeps the caller's gradient itself, and the caller may overwrite it after the call. "
    "Keep a copy: np.asarray makes none."
)
def keeps_the_gradient(failures: Attempts, passes: Attempts) -> bool:
    return any(failure.what == "kept" for failure in failures)


# Crashes


@pattern("`^` is not a power in Python. The stub's a^b is written a ** b.")
def caret(failures: Attempts, passes: Attempts) -> bool:
    # On integers it gives wrong numbers and no error.
    return any(raised(failure, "TypeError", "bitwise_xor", "for ^") for failure in failures)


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
    "An attribute is read before it is set. Start your state in __init__, and check that each "
    "name is spelt the same everywhere."
)
def attribute_not_set(failure: Attempt) -> bool:
    return raised(failure, "AttributeError", *(f"'{name}' object" for name in DECAYS + ADAPTIVE))


@symptom("A `*` is missing before a bracket: a(b) calls a, and does not multiply.")
def times_missing(failure: Attempt) -> bool:
    return raised(failure, "TypeError", "'float' object is not call", "'int' object is not call")


@symptom("A local variable is read before it is set. State needs `self.` in front to last.")
def state_is_local(failure: Attempt) -> bool:
    return raised(failure, "UnboundLocalError")


@symptom("The state is still None when it is used. Start it at zero.", *ADAPTIVE)
def state_is_none(failure: Attempt) -> bool:
    return raised(failure, "TypeError", "NoneType")


@symptom(
    "Fractions are added in place to an array of integers. zeros_like and copy keep the type of an "
    "integer gradient. Ask for floats, or assign a new array in place of `+=` and `*=`."
)
def integer_state(failure: Attempt) -> bool:
    return raised(failure, "UFunc", "Cannot cast ufunc")


@pattern(
    "The state has a fixed length, or is an empty list. The gradient may have any length: start "
    "from the number 0.0, or make the array on the first call.",
    *ADAPTIVE,
)
def state_of_fixed_length(failures: Attempts, passes: Attempts) -> bool:
    def crashes(failure: Attempt) -> bool:
        return raised(failure, "ValueError", "broadcast") or raised(failure, "IndexError")

    return any(map(crashes, failures)) and all(crashes(f) or f.what == "step" for f in failures)


# Any rule


@symptom("This is the rate alone. The step is a vector: the rate times the gradient.", *DECAYS)
def rate_alone(failure: Attempt) -> bool:
    gradient = failure.case.gradients[0]
    return failure.actual.ndim == 0 and np.allclose(failure.actual * gradient, failure.expected)


@symptom("The step is not one vector. Return a single array or list, and no pair or generator.")
def not_a_vector(failure: Attempt) -> bool:
    return failure.what == "step" and failure.actual.startswith("a ")


@pattern("The step is reduced to one number. Keep one entry for each coordinate.")
def one_number(failures: Attempts, passes: Attempts) -> bool:
    return any(each.expected.size > 1 for each in failures) and all(
        each.what == "step" and each.seen.steps[-1].ndim == 0 for each in failures
    )


@pattern(
    "The steps are nearly right, but have lost digits. Do not round, do not use float32, and add "
    "no small number that the formula does not have."
)
def digits_lost(failures: Attempts, passes: Attempts) -> bool:
    def is_rounded(each: Attempt) -> bool:
        found, steps = each.seen.steps, each.case.known.steps
        return any(np.allclose(found, steps.round(d), 1e-12, 0) for d in range(1, 13))

    return all(is_rounded(each) or not _wrong_entries(each).any() for each in failures)


@_form("The step is rate * g on every call, as in Constant. The rule's own part has no effect.")
def constant_rate(run: Case) -> Iterable[Any]:
    yield run.rate * run.g


@_form("The sign is flipped. Return the vector to subtract: the caller does the subtracting.")
def negated(run: Case) -> Iterable[Any]:
    yield -run.steps


@_form("This is the gradient minus the step. Return the step alone: the caller subtracts it.")
def already_subtracted(run: Case) -> Iterable[Any]:
    yield run.g - run.steps


@_form("The step is not multiplied by the rate, or is multiplied by it twice.")
def rate_not_once(run: Case) -> Iterable[Any]:
    yield run.steps / run.rate
    yield run.steps * run.rate


@_form("The gradient's sign is lost: the step is always positive.")
def sign_lost(run: Case) -> Iterable[Any]:
    yield abs(run.steps)


# The two decays


def _stairs(run: Case, drops: Any) -> Any:
    return run.rate * np.float64(run.factor) ** drops * run.g


def _shrinkage(run: Case) -> Any:
    """The share of the rate that is left in each call's epoch."""
    if hasattr(run, "decay"):
        return 1 / np.polyval([run.decay, 1], run.epoch)
    return np.float64(run.factor) ** np.floor(run.epoch / run.every)


@_form(
    "The decay compounds: the decayed rate is stored, and decayed again on the next call. Leave "
    "self.rate as it is, and work out the current rate from `epoch` each time.",
    *DECAYS,
)
def compounds(run: Case) -> Iterable[Any]:
    left = np.cumprod(_shrinkage(run), axis=0)
    yield run.rate * left * run.g
    yield run.rate * _before(left, 1) * run.g


@_form("The calls are counted, not the epochs. Use the `epoch` that is handed in.", *DECAYS)
def counts_calls(run: Case) -> Iterable[Any]:
    for count in (run.t - 1, run.t):
        yield run.rate * _shrinkage(Case(**vars(run) | {"epoch": count})) * run.g


@_form(
    "The schedule, or its start, is shifted by one epoch. Epochs count from 0, and go into the "
    "formula as they are.",
    *DECAYS,
)
def epoch_off_by_one(run: Case) -> Iterable[Any]:
    for epoch in (
        run.epoch + 1,
        run.epoch - 1,
        np.maximum(run.epoch - 1, 0),
        np.maximum(run.epoch, 1),
    ):
        yield run.rate * _shrinkage(Case(**vars(run) | {"epoch": epoch})) * run.g


@_form(
    "The rate falls smoothly, as in exponential decay. A staircase is asked for: round "
    "epoch / every down.",
    "StepDecay",
)
def no_floor(run: Case) -> Iterable[Any]:
    yield _stairs(run, run.epoch / run.every)


@_form("epoch / every is rounded up or to the nearest. It must be rounded down.", "StepDecay")
def rounded_otherwise(run: Case) -> Iterable[Any]:
    yield _stairs(run, np.ceil(run.epoch / run.every))
    yield _stairs(run, np.round(run.epoch / run.every))


@_form("There is one drop too many. The first `every` epochs have the full rate.", "StepDecay")
def one_drop_too_many(run: Case) -> Iterable[Any]:
    yield run.steps * run.factor


@_form(
    "The exponent is not the number of drops so far. That is epoch divided by `every`, rounded "
    "down: not the remainder, and not the epoch itself.",
    "StepDecay",
)
def wrong_exponent(run: Case) -> Iterable[Any]:
    for drops in (run.epoch, run.epoch % run.every, run.epoch * run.every, run.every // run.epoch):
        yield _stairs(run, drops)


@_form(
    "The rate drops only once, or only in the epoch of a drop. Every drop lasts, and they "
    "multiply.",
    "StepDecay",
)
def drops_do_not_add_up(run: Case) -> Iterable[Any]:
    is_due = run.epoch % run.every == 0
    for drops in (run.epoch >= run.every, is_due, is_due & (run.epoch > 0)):
        yield _stairs(run, drops)


@_form(
    "The stored rate is cut whenever `epoch` is a multiple of `every`, so it depends on earlier "
    "calls. An epoch has many calls: work out the rate from `epoch` alone.",
    "StepDecay",
)
def cuts_stored_rate(run: Case) -> Iterable[Any]:
    is_due = run.epoch % run.every == 0
    for cuts in (is_due, is_due & (run.epoch > 0), (run.epoch + 1) % run.every == 0):
        yield _stairs(run, np.cumsum(cuts, axis=0))


@_form(
    "The power is missing or covers the wrong part. Only `factor` is raised, to the whole number "
    "of drops. Mind the brackets: ** binds more tightly than // and *.",
    "StepDecay",
)
def power_misplaced(run: Case) -> Iterable[Any]:
    drops, factor = run.epoch // run.every, np.float64(run.factor)
    yield run.rate * factor * drops * run.g
    yield (run.rate * factor) ** drops * run.g
    yield run.rate * drops**factor * run.g
    yield run.rate * factor**run.epoch // run.every * run.g
    yield run.rate * (factor**run.epoch // run.every) * run.g
    yield run.rate * np.floor(factor ** (run.epoch / run.every)) * run.g
    yield run.rate * factor ** (drops * run.g)


@_form("Each drop subtracts from the rate. It should multiply the rate by `factor`.", "StepDecay")
def drops_subtract(run: Case) -> Iterable[Any]:
    drops = run.epoch // run.every
    yield (run.rate - run.factor * drops) * run.g
    yield run.rate * (1 - run.factor * drops) * run.g


@_form("The division rounds down. Use /, not //.", "InverseTimeDecay")
def floor_division(run: Case) -> Iterable[Any]:
    divisor = np.polyval([run.decay, 1], run.epoch)
    yield from (run.rate // divisor * run.g, run.rate * run.g // divisor)


@_form("Each drop should multiply the rate by `factor`, not by 1 / or 1 - it.", "StepDecay")
def factor_turned(run: Case) -> Iterable[Any]:
    for factor in (1 / run.factor, 1 - run.factor):
        yield _stairs(Case(**vars(run) | {"factor": factor}), run.epoch // run.every)


@_form(
    "The brackets are wrong or missing. The rate is divided by all of 1 + decay * epoch, and the "
    "gradient stays out of the denominator.",
    "InverseTimeDecay",
)
def brackets(run: Case) -> Iterable[Any]:
    rate, decay, epoch, g = run.rate, run.decay, run.epoch, run.g
    yield (rate + decay * epoch) * g
    yield rate + decay * epoch * g
    yield rate * g + decay * epoch
    yield rate / (1 + decay) * epoch * g
    yield rate / ((1 + decay) * epoch) * g
    yield rate / (1 + decay * epoch * g)
    yield rate * _shrinkage(run) / g


@_form(
    "This is another schedule, such as an exponential, a root or a straight line. Asked for is "
    "the rate divided by 1 + decay * epoch.",
    "InverseTimeDecay",
)
def other_schedule(run: Case) -> Iterable[Any]:
    decay, epoch = np.float64(run.decay), run.epoch
    loss = decay * epoch
    divisors = [(1 + decay) ** epoch, 1 + decay**epoch, 1 + decay + epoch, 1 + decay, 1 + epoch]
    divisors += [np.exp(loss), np.sqrt(1 + loss), 1 + decay * np.sqrt(epoch), 1 - loss, loss]
    divisors += [1 + loss * epoch, (1 + loss) ** 2]
    shares = [1 + loss, 1 - loss, decay**epoch, (1 - decay) ** epoch]
    yield from (run.rate * run.g / divisor for divisor in divisors)
    yield from (run.rate * run.g * share for share in shares)


# The adaptive rules


def _with(run: Case, *, u: Any = None, s: Any = None, divisor: Any = None) -> Any:
    """The known steps, with one part exchanged."""
    if divisor is None:
        divisor = np.sqrt(run.squares if s is None else s) + run.eps
    return run.rate * (run.direction if u is None else u) / divisor


def _corrections(run: Case, t: Any = None) -> tuple[Any, Any]:
    t = run.t if t is None else t
    return 1 - np.float64(run.beta1) ** t, 1 - np.float64(run.beta2) ** t


def _gathered(run: Case, values: np.ndarray) -> Any:
    """What `squares` would be if these values took the place of g^2."""
    if hasattr(run, "beta2"):
        return faded_sums(values, run.beta2) / faded_sums(np.ones_like(values), run.beta2)
    beta = getattr(run, "beta", None)
    return np.cumsum(values, axis=0) if beta is None else (1 - beta) * faded_sums(values, beta)


@_form(
    "eps is inside the root, as in some libraries: sqrt(s + eps). Here it is added after the root "
    "is taken.",
    *ADAPTIVE,
)
def eps_inside_root(run: Case) -> Iterable[Any]:
    yield _with(run, divisor=np.sqrt(run.squares + run.eps))
    yield _with(run, divisor=np.sqrt(run.squares + run.eps**2))


@_form(
    "eps is in s or under the root, as well as beside it. s starts at 0 and holds only squares.",
    *ADAPTIVE,
)
def eps_twice(run: Case) -> Iterable[Any]:
    yield _with(run, s=run.squares + run.eps)


@_form("eps is left out, so a gradient of zero gives 0 / 0. Add it to the root.", *ADAPTIVE)
def eps_missing(run: Case) -> Iterable[Any]:
    yield _with(run, divisor=np.sqrt(run.squares))


@_form(
    "eps is added to the step, not to the denominator. Put brackets around the root plus eps.",
    *ADAPTIVE,
)
def eps_outside_fraction(run: Case) -> Iterable[Any]:
    for extra in (run.eps, run.rate * run.eps, run.g * run.eps):
        yield _with(run, divisor=np.sqrt(run.squares)) + extra


@_form(
    "A small or zero root is replaced or treated specially. Here eps is always added to it.",
    *ADAPTIVE,
)
def eps_as_floor(run: Case) -> Iterable[Any]:
    root = np.sqrt(run.squares)
    yield _with(run, divisor=np.maximum(root, run.eps))
    yield _with(run, divisor=np.where(root > 0, root, 1))


@_form("A fixed small number stands in place of eps. Use self.eps.", *ADAPTIVE)
def eps_fixed(run: Case) -> Iterable[Any]:
    for exponent in (5, 6, 7, 8, 9, 10, 12):
        yield _with(run, divisor=np.sqrt(run.squares) + 10.0**-exponent)


@_form("The root is missing: the divisor is s, and should be its square root.", *ADAPTIVE)
def root_missing(run: Case) -> Iterable[Any]:
    yield _with(run, divisor=run.squares + run.eps)
    yield _with(run, divisor=run.squares / 2 + run.eps)  # from s ** 1/2


@_form("s gathers the gradients, their sizes or their doubles, not their squares.", *ADAPTIVE)
def not_squared(run: Case) -> Iterable[Any]:
    for values in (run.g, abs(run.g), 2 * run.g):
        yield _with(run, s=_gathered(run, values))


@_form(
    "All coordinates share one s. Square each entry on its own: a dot product, sum, mean or norm "
    "makes one number of them.",
    *ADAPTIVE,
)
def one_s_for_all(run: Case) -> Iterable[Any]:
    yield _with(run, s=run.squares.sum(axis=1, keepdims=True))
    yield _with(run, s=run.squares.mean(axis=1, keepdims=True))


@_form(
    "The state does not last: each call starts from zero again. Create it once, in __init__, and "
    "store the new value on self.",
    *ADAPTIVE,
)
def state_does_not_last(run: Case) -> Iterable[Any]:
    if not hasattr(run, "beta2"):
        yield _with(run, s=(1 - getattr(run, "beta", 0)) * run.g**2)
        return
    first, second = _corrections(run)
    u, s = (1 - run.beta1) * run.g / first, (1 - run.beta2) * run.g**2 / second
    yield from (_with(run, u=run.g, s=run.g**2), _with(run, u=u, s=s))
    yield from (_with(run, u=u), _with(run, s=s))


@_form(
    "The step uses s from before this call. Add the new square first, and then divide.",
    "AdaGrad",
    "RMSProp",
)
def updated_too_late(run: Case) -> Iterable[Any]:
    yield _with(run, s=_before(run.squares, 0))


@_form("The state does not start at zero, as it should here.", *ADAPTIVE)
def starts_elsewhere(run: Case) -> Iterable[Any]:
    if hasattr(run, "beta2"):
        left_in_u, left_in_s = (1 / each - 1 for each in _corrections(run))
    else:
        left_in_u, left_in_s = 0, np.float64(getattr(run, "beta", 1)) ** run.t
    first = run.g[0]
    for u, s in (0, 1), (1, 1), (0, 0.1), (first, first**2), (first, first):
        yield _with(run, u=run.direction + u * left_in_u, s=run.squares + s * left_in_s)


@_form(
    "The first gradient never enters s. The call that creates the state must update it too: look "
    "for an `else`.",
    "AdaGrad",
    "RMSProp",
)
def first_gradient_skipped(run: Case) -> Iterable[Any]:
    yield _with(run, s=_gathered(run, run.g**2 * (run.t > 1)))


@_form("The step is multiplied by the root, or the fraction is upside down.", *ADAPTIVE)
def not_divided(run: Case) -> Iterable[Any]:
    divisor = np.sqrt(run.squares) + run.eps
    yield from (_with(run, divisor=1 / divisor), _with(run, u=divisor, divisor=run.direction))


@_form("The gradient is missing from the numerator: this is only the scaled rate.", *ADAPTIVE)
def numerator_missing(run: Case) -> Iterable[Any]:
    yield _with(run, u=1)


@_form("s is a mean of the squares, or lets old ones fade. AdaGrad sums them all.", "AdaGrad")
def averages_squares(run: Case) -> Iterable[Any]:
    yield _with(run, s=run.squares / run.t)
    yield _with(run, s=0.1 * faded_sums(run.g**2, 0.9))


@_form("The gradients are summed and then squared. Square each one first.", "AdaGrad")
def squares_the_sum(run: Case) -> Iterable[Any]:
    yield _with(run, s=np.cumsum(run.g, axis=0) ** 2)


@_form(
    "beta and 1 - beta have changed places. beta is the share of the old value that is kept.",
    "RMSProp",
)
def shares_swapped(run: Case) -> Iterable[Any]:
    yield _with(run, s=run.beta * faded_sums(run.g**2, 1 - run.beta))


@_form(
    "The new square does not have the weight 1 - beta. That weight is missing, squared too, "
    "replaced by beta, or lacks its brackets.",
    "RMSProp",
)
def new_share_wrong(run: Case) -> Iterable[Any]:
    yield _with(run, s=faded_sums(run.g**2, run.beta))
    yield _with(run, s=run.squares * (1 - run.beta))
    yield _with(run, s=faded_sums(run.beta * run.g**2, run.beta))
    yield _with(run, s=faded_sums(1 - run.beta * run.g**2, run.beta))


@_form(
    "Old squares never fade. The new s replaces the old one, and keeps only the share beta of "
    "it. Look for a `+=`, or a missing beta.",
    "RMSProp",
)
def never_fades(run: Case) -> Iterable[Any]:
    for kept, added in (1, 1), (1, 1 - run.beta), (1 + run.beta, 1 - run.beta):
        yield _with(run, s=added * faded_sums(run.g**2, kept))


@_form("s is corrected for starting at zero, as in Adam. RMSProp uses it as it is.", "RMSProp")
def corrected_like_adam(run: Case) -> Iterable[Any]:
    yield _with(run, s=run.squares / (1 - np.float64(run.beta) ** run.t))


def _divided_by(run: Case, first: Any, second: Any) -> Any:
    """Adam's steps if u and s were divided by these in place of their corrections."""
    usual_first, usual_second = _corrections(run)
    return _with(run, u=run.direction * usual_first / first, s=run.squares * usual_second / second)


@_form(
    "The correction for starting at zero is missing, for u, for s or for both. The step uses "
    "u_hat and s_hat.",
    "Adam",
)
def not_corrected(run: Case) -> Iterable[Any]:
    first, second = _corrections(run)
    for divisors in (1, 1), (first, 1), (1, second):
        yield _divided_by(run, *divisors)


@_form(
    "The corrections are those of the first call throughout. Either the power t is missing, or t "
    "does not grow from call to call.",
    "Adam",
)
def t_stays_one(run: Case) -> Iterable[Any]:
    yield _divided_by(run, *_corrections(run, 1))


@_form("t is taken from the epoch. It counts the calls: an epoch has many.", "Adam")
def t_is_the_epoch(run: Case) -> Iterable[Any]:
    for t in (run.epoch, run.epoch + 1, np.maximum(run.epoch, 1), run.epoch + run.t):
        yield _divided_by(run, *_corrections(run, t))


@_form("t is miscounted. It is 1 in the first call's corrections, and grows by 1 a call.", "Adam")
def t_miscounted(run: Case) -> Iterable[Any]:
    for t in (run.t - 1, run.t + 1, 2 * run.t, np.maximum(run.t - 1, 1), 0 * run.t):
        yield _divided_by(run, *_corrections(run, t))
    yield _divided_by(run, *_corrections(run, run.t * run.g.shape[1]))


@_form(
    "The corrections have the wrong form. Each mean is divided by 1 - beta^t, with its own beta, "
    "and only beta is raised to the power. Mind the brackets.",
    "Adam",
)
def correction_wrong(run: Case) -> Iterable[Any]:
    first, second = _corrections(run)
    betas = np.array([run.beta1, run.beta2], dtype=float)[:, None, None]
    pairs = [(first, first), (second, second), (second, first), (1 / first, 1 / second)]
    for divisors in (*pairs, (1 - betas) ** run.t, 1 - betas * run.t, 1 + betas**run.t):
        yield _divided_by(run, *divisors)
    yield _divided_by(run, first, second**2)
    yield _with(run, u=run.direction * first + first - 1, s=run.squares * second + second - 1)


@_form("The step uses u and s from before this call. Update them first, then correct.", "Adam")
def corrected_too_early(run: Case) -> Iterable[Any]:
    first, second = _corrections(run)
    u, s = _before(run.direction * first, 0), _before(run.squares * second, 0)
    yield _with(run, u=u / first, s=s / second)


@_form("u stands where s should, or the other way round. Check each line that has both.", "Adam")
def means_mixed_up(run: Case) -> Iterable[Any]:
    first, second = _corrections(run)
    u, s = run.direction * first, run.squares * second
    yield from (_with(run, u=run.squares, s=run.direction), _with(run, s=run.direction))
    yield from (_with(run, s=u / second), _with(run, u=s / first))
    yield _with(run, s=(run.beta2 * u + (1 - run.beta2) * run.g**2) / second)


@_form(
    "The corrected values are stored back into u or s, so the corrections pile up. Keep the state "
    "uncorrected, and beware of `/=` on another name for it.",
    "Adam",
)
def correction_stored(run: Case) -> Iterable[Any]:
    def piled_up(values: np.ndarray, beta: float, corrections: np.ndarray) -> np.ndarray:
        so_far = np.cumprod(corrections, axis=0)
        return (1 - beta) * faded_sums(values * _before(so_far, 1), beta) / so_far

    first, second = _corrections(run)
    u, s = piled_up(run.g, run.beta1, first), piled_up(run.g**2, run.beta2, second)
    yield from (_with(run, u=u, s=s), _with(run, u=u), _with(run, s=s))


@_form(
    "eps is added before s is corrected, as in libraries that fold the corrections into the rate. "
    "Here it is added to the root of s_hat.",
    "Adam",
)
def eps_before_correction(run: Case) -> Iterable[Any]:
    yield _with(run, divisor=np.sqrt(run.squares) + run.eps / np.sqrt(_corrections(run)[1]))


@_form("The numerator is the gradient itself. It should be u_hat, the corrected mean.", "Adam")
def mean_unused(run: Case) -> Iterable[Any]:
    yield _with(run, u=run.g)
    yield _with(run, u=run.g / _corrections(run)[0])


@_form("beta1 and beta2 are mixed up. beta1 belongs to u, and beta2 to s.", "Adam")
def betas_mixed_up(run: Case) -> Iterable[Any]:
    one, two = run.beta1, run.beta2
    first, second = _corrections(run)
    u, s = (1 - two) * faded_sums(run.g, two), (1 - one) * faded_sums(run.g**2, one)
    yield from (_with(run, u=u / second, s=s / first), _with(run, u=u / first, s=s / second))
    yield from (_with(run, s=s / first), _with(run, s=s / second), _with(run, u=u / first))
    yield _with(run, s=(1 - one) * faded_sums(run.g**2, two) / second)
    yield _with(run, s=(1 - two) * faded_sums(run.g**2, one) / second)


@_form(
    "The shares in a running mean are wrong. The old value keeps the share beta, and the new one "
    "enters with 1 - beta. Look for a swap, a missing factor or a `+=`.",
    "Adam",
)
def shares_wrong(run: Case) -> Iterable[Any]:
    def means(values: np.ndarray, beta: float, correction: Any) -> list[Any]:
        shares = (1 - beta, beta), (beta, 1), (1, 1 - beta), (1 + beta, 1 - beta)
        return [added * faded_sums(values, kept) / correction for kept, added in shares]

    first, second = _corrections(run)
    for u, s in zip(
        means(run.g, run.beta1, first), means(run.g**2, run.beta2, second), strict=True
    ):
        yield from (_with(run, u=u, s=s), _with(run, u=u), _with(run, s=s))


@_form("s gathers the square of the mean u. It should gather the gradient's square.", "Adam")
def squares_the_mean(run: Case) -> Iterable[Any]:
    yield _with(run, s=_gathered(run, (run.direction * _corrections(run)[0]) ** 2))


@_form(
    "u and s are one and the same array, so each update changes both. `a = b = np.zeros(n)` makes "
    "only one.",
    "Adam",
)
def means_are_one_array(run: Case) -> Iterable[Any]:
    added = run.beta2 * (1 - run.beta1) * run.g + (1 - run.beta2) * run.g**2
    both, (first, second) = faded_sums(added, run.beta1 * run.beta2), _corrections(run)
    yield _with(run, u=both / first, s=both / second)


# No formula fits, but the cases that fail have something in common.


def _wrong_entries(failure: Attempt) -> np.ndarray:
    known = failure.case.known
    return ~(abs(failure.seen.steps - known.steps) <= 1e-5 * known.sizes)


def _only_where(is_special: Callable[[Attempt], Any], failures: Attempts, passes: Attempts) -> bool:
    """Whether the steps are wrong only in such cases, and right in some others."""
    others = (each for each in passes if hasattr(each.case.known, "steps") and not is_special(each))
    about_values = all(failure.what in ("list of steps", "last step") for failure in failures)
    if not (about_values and all(map(is_special, failures)) and any(others)):
        return False
    # Lost digits fail the strictest checks only, which is not about their cases.
    return any(_wrong_entries(failure).any() for failure in failures)


@pattern(
    "It is right for floats and wrong for integers. An array made from an integer gradient by "
    "zeros_like or copy drops the fraction of all that is stored in it, and so does //."
)
def integers_only(failures: Attempts, passes: Attempts) -> bool:
    return _only_where(
        lambda each: has_integers(each) or hasattr(each.case, "first_gradient"), failures, passes
    )


@pattern("It is wrong only for very large gradients. Do not clip the gradient or the step.")
def clipped(failures: Attempts, passes: Attempts) -> bool:
    def is_large(each: Attempt) -> bool:
        is_ordinary = abs(each.case.gradients) < 100
        return not (is_ordinary.all() or _wrong_entries(each)[is_ordinary].any())

    return _only_where(is_large, failures, passes)


@pattern(
    "A gradient of zero is treated specially. It is a call like any other: the state is updated, "
    "and the formula gives the step.",
    *ADAPTIVE,
)
def zero_is_special(failures: Attempts, passes: Attempts) -> bool:
    return _only_where(lambda each: not each.case.gradients.all(), failures, passes)


@pattern(
    "The steps are right at first, and go wrong after many calls. Look for a cap on a counter or "
    "on the rate, or a history that is cut short."
)
def wrong_after_many_calls(failures: Attempts, passes: Attempts) -> bool:
    def is_late(each: Attempt) -> bool:
        return len(each.case.epochs) >= 40 and not _wrong_entries(each)[:5].any()

    return _only_where(is_late, failures, passes)


@pattern(
    "The rate is right at first, and wrong in late epochs. Look for a lower limit or for rounding: "
    "the formula has neither.",
    *DECAYS,
)
def wrong_in_late_epochs(failures: Attempts, passes: Attempts) -> bool:
    def is_late(each: Attempt) -> bool:
        is_early = np.array(each.case.epochs) < 9
        return not (is_early.all() or _wrong_entries(each)[is_early].any())

    in_the_latest = any(max(each.case.epochs) > 1000 for each in failures)
    return _only_where(is_late, failures, passes) and in_the_latest


@pattern(
    "The rate depends on earlier calls: it is right only while the epochs come one by one. Work it "
    "out from `epoch` alone, and remember nothing.",
    *DECAYS,
)
def depends_on_earlier_calls(failures: Attempts, passes: Attempts) -> bool:
    def is_jumbled(each: Attempt) -> bool:
        return each.case.epochs != list(range(len(each.case.epochs)))

    return _only_where(is_jumbled, failures, passes) and any(
        max(each.case.epochs) < 9 for each in failures
    )


@pattern(
    "It is right within epoch 0, and wrong once the epoch changes. The state lasts across epochs, "
    "and `epoch` plays no part in this rule.",
    *ADAPTIVE,
)
def depends_on_the_epoch(failures: Attempts, passes: Attempts) -> bool:
    return _only_where(lambda each: any(each.case.epochs), failures, passes)


@pattern(
    "The state starts afresh on every call in epoch 0. An epoch has many calls: set it up only "
    "once, whatever the epoch.",
    *ADAPTIVE,
)
def restarts_in_epoch_zero(failures: Attempts, passes: Attempts) -> bool:
    def restarts(each: Attempt) -> bool:
        if each.raised:  # a run that starts in a later epoch has no state
            return each.case.epochs[0] > 0
        run = _run(each)
        fresh = _with(run, u=run.g, s=(1 - getattr(run, "beta", 0)) * run.g**2)
        return np.allclose(each.seen.steps[run.epoch[:, 0] == 0], fresh[run.epoch[:, 0] == 0])

    return any(not any(each.case.epochs) for each in failures) and all(map(restarts, failures))


@pattern(
    "It is right with the default settings, and wrong with others. Look for a fixed number where "
    "an attribute of self belongs."
)
def settings_ignored(failures: Attempts, passes: Attempts) -> bool:
    return _only_where(lambda each: len(each.case.settings) > 1, failures, passes) and any(
        all(each.case.settings.values()) and "eps" not in (*each.case.settings, each.check[:3])
        for each in failures
    )


@pattern("A setting of 0 is taken as missing, as by `or`. Zero is a value like any other.")
def zero_setting(failures: Attempts, passes: Attempts) -> bool:
    return _only_where(lambda each: 0 in each.case.settings.values(), failures, passes)


@pattern(
    "It is right with settings that are handed in, and wrong with the defaults. Keep the defaults "
    "of the constructor as they were given."
)
def defaults_changed(failures: Attempts, passes: Attempts) -> bool:
    def uses_a_default(each: Attempt) -> bool:
        return bool(each.case.known.defaults.keys() - each.case.settings.keys() - {"eps"})

    in_every_run = not any(uses_a_default(each) and len(each.case.epochs) > 10 for each in passes)
    return _only_where(uses_a_default, failures, passes) and in_every_run


@pattern(
    "The steps are right while eps is negligible, and wrong where it matters. Add self.eps once, "
    "to the root, keep it out of the state, and keep its default.",
    *ADAPTIVE,
)
def eps_misplaced(failures: Attempts, passes: Attempts) -> bool:
    def matters(each: Attempt) -> bool:
        tiny = abs(each.case.gradients).min() < 1e-6
        return tiny or each.case.known.eps > 1e-6

    return _only_where(matters, failures, passes)


@pattern(
    "The first step is right, and later ones are not. So the fault is in what is carried from "
    "call to call: check each update of the state against the stub, term by term.",
    *ADAPTIVE,
)
def later_steps_wrong(failures: Attempts, passes: Attempts) -> bool:
    wrong = [_wrong_entries(failure) for failure in failures]
    in_a_plain_run = bool(wrong[0][1:4].any()) and not failures[0].check.startswith("eps")
    return in_a_plain_run and not any(each[0].any() for each in wrong)


@pattern(
    "The step is not the gradient times one number. Work out this epoch's rate first, and multiply "
    "the gradient by it as it is.",
    *DECAYS,
)
def not_a_multiple(failures: Attempts, passes: Attempts) -> bool:
    def is_uneven(each: Attempt) -> bool:
        rates = each.seen.steps / each.case.gradients
        return bool(np.isfinite(rates).all()) and not np.allclose(rates, rates[:, :1])

    return all(each.what == "list of steps" for each in failures) and any(map(is_uneven, failures))


@pattern(
    "Epoch 0 has the full rate, as it should, but the rate falls by another law than the stub's. "
    "Work out the stub's example by hand, and compare.",
    *DECAYS,
)
def falls_otherwise(failures: Attempts, passes: Attempts) -> bool:
    return any(len(each.case.epochs) <= 5 for each in failures) and not any(
        _wrong_entries(each)[np.equal(each.case.epochs, 0)].any() for each in failures
    )
