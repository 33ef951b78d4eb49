"""How the answers of gradients.py are called."""

from collections.abc import Callable
from itertools import product
from typing import Any

import numpy as np

from grader.course.checks import Case, Seen, Watched, calls, snapshot

_CUBIC = "def f(t): return float(a @ np.power(t, 3) + (b @ t) ** 2 + c)\n"
_GRADIENT = "def gradient(theta, X, y): return y @ (theta - X) / len(y)\n"


@calls("ANSWER(theta, X, y)")
def on_data(answer: Any, case: Case) -> Seen:
    arguments = Watched(theta=case.theta, X=case.X, y=case.y)
    result = answer(case.theta, case.X, case.y)
    return Seen(result=snapshot(result), changed=arguments.changed())


@calls("[ANSWER(theta, X.copy(), y.copy()) for theta in thetas]")
def at_several_thetas(answer: Any, case: Case) -> Seen:
    results = [snapshot(answer(theta, case.X.copy(), case.y.copy())) for theta in case.thetas]
    return Seen(results=results)


@calls("ANSWER(1.0 * theta, 1.0 * X, 1.0 * y), ANSWER(theta, X, y)")
def on_integer_data(answer: Any, case: Case) -> Seen:
    return _as_floats_and_as_given(answer, case.theta, case.X, case.y)


@calls("""
    first = ANSWER(theta, X, y)
    theta += 0.5; X += 0.5; y += 0.5
    copies = theta.copy(), X.copy(), y.copy()
    first, ANSWER(theta, X, y), ANSWER(*copies)
""")
def three_times(answer: Any, case: Case) -> Seen:
    """Pairs of results that are equal unless something lasts from one call to the next."""
    arrays = case.theta, case.X, case.y
    first = answer(*arrays)
    as_returned = snapshot(first)
    for array in arrays:
        array += 0.5
    copies = [array.copy() for array in arrays]
    edited, fresh = snapshot(answer(*arrays)), snapshot(answer(*copies))
    pairs = {
        "the function is called again": [snapshot(first), as_returned],
        "the same arrays were handed in before, with other values": [edited, fresh],
    }
    return Seen(pairs=pairs)


@calls(_CUBIC + "ANSWER(f, theta, h=h)")
def on_a_cubic(answer: Any, case: Case) -> Seen:
    arguments = Watched(theta=case.theta)
    result = answer(_cubic(case), case.theta, h=case.h)
    return Seen(result=snapshot(result), changed=arguments.changed())


@calls(_CUBIC + "ANSWER(f, 1.0 * theta, h=h), ANSWER(f, theta, h=h)")
def on_an_integer_theta(answer: Any, case: Case) -> Seen:
    return _as_floats_and_as_given(lambda theta: answer(_cubic(case), theta, h=case.h), case.theta)


@calls(_CUBIC + "ANSWER(f, theta.copy(), h=h), ANSWER(f, theta)")
def with_and_without_h(answer: Any, case: Case) -> Seen:
    with_h = snapshot(answer(_cubic(case), case.theta.copy(), h=case.h))
    return Seen(with_h=with_h, result=snapshot(answer(_cubic(case), case.theta)))


@calls(_GRADIENT + "ANSWER(gradient, theta, X, y, batch)")
def on_one_batch(answer: Any, case: Case) -> Seen:
    arguments = Watched(theta=case.theta, X=case.X, y=case.y, batch=case.batch)
    result = answer(_gradient, case.theta, case.X, case.y, case.batch)
    return Seen(result=snapshot(result), changed=arguments.changed())


@calls(
    _GRADIENT + "batches = np.ndindex((len(y),) * batch_size)\n"
    "[ANSWER(gradient, theta, X, y, list(batch)) for batch in batches]"
)
def on_every_batch(answer: Any, case: Case) -> Seen:
    results = [
        snapshot(answer(_gradient, case.theta.copy(), case.X.copy(), case.y.copy(), list(batch)))
        for batch in product(range(len(case.y)), repeat=case.batch_size)
    ]
    return Seen(results=results)


def _as_floats_and_as_given(call: Callable[..., Any], *arrays: np.ndarray) -> Seen:
    """The floats go in twice, since a result that changes anyway says nothing about integers."""
    for_floats, again = (snapshot(call(*(1.0 * each for each in arrays))) for _ in range(2))
    return Seen(for_floats=for_floats, again=again, result=snapshot(call(*arrays)))


def _cubic(case: Case) -> Callable[[np.ndarray], float]:
    return lambda t: float(case.a @ np.power(t, 3) + (case.b @ t) ** 2 + case.c)


def _gradient(theta: np.ndarray, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The gradient of the mean of y * |theta - x|^2 / 2. The squared loss's would be an answer."""
    return y @ (theta - X) / len(y)
