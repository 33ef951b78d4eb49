"""Comparisons of random results, and the one budget for their false alarms.

A right submission fails by chance less than once in a million gradings. Each call of an `assert_`
function here spends one equal share of that. Every bound holds for any number of draws: none
rests on a normal or chi-squared approximation.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from grader.course.check_definition import Mismatch

BUDGET = 1e-6
SHARES = 200  # at least the number of calls in one grading of the whole course

# Says in words what is at an index of the values compared, as in "Point 3 in batch 0".
Describe = Callable[..., str]


def assert_fits(
    counts: Any, probabilities: Any, describe: Describe = "Outcome {}".format, what: str = "count"
) -> None:
    """Independent draws, `counts[i]` of them with outcome i, fit these probabilities.

    `probabilities` are positive and add up to 1, or are one number for all outcomes. Half the share
    looks for one count that is far off, and half for many that are a little off.
    """
    counts = np.asarray(counts)
    draws, probabilities = int(counts.sum()), np.broadcast_to(probabilities, counts.shape)
    exponents = _chernoff_exponent(counts, draws, probabilities)
    one_is_off = exponents.max() > _spend(tests=4 * counts.size)
    if one_is_off or _log_likelihood_ratio(counts.ravel(), probabilities.ravel()) > _limit(tests=2):
        raise _count_mismatch(counts, draws, probabilities, exponents, describe, what)


def assert_frequencies(
    counts: Any, draws: Any, probabilities: Any, describe: Describe, what: str = "count"
) -> None:
    """Each count tells how often an event of its probability happened in its `draws` chances.

    The counts may depend on each other. The chances behind one count are independent, or
    negatively associated, as draws without replacement are.
    """
    counts = np.asarray(counts)
    exponents = _chernoff_exponent(counts, draws, probabilities)
    if exponents.max() > _spend(tests=2 * counts.size):
        raise _count_mismatch(counts, draws, probabilities, exponents, describe, what)


def assert_not_too_often(counts: Any, expected: float, describe: Describe) -> None:
    """No count is too far above `expected`. Each counts the points that land in some places.

    In a random order such events are not independent, but the upper tail of their count stays
    below Chernoff's bound for a Poisson count with the same mean.
    """
    counts = np.asarray(counts)
    high = np.maximum(counts, expected)
    exponents = _log_ratio(high, np.asarray(expected)) - (high - expected)
    if exponents.max() > _spend(tests=counts.size):
        raise _count_mismatch(counts, 1, expected, exponents, describe, "count")


def assert_mean(samples: np.ndarray, expected: Any, span: float, what: str) -> None:
    """Independent samples, one per row and within a range of length `span`, have this mean."""
    # By Hoeffding's inequality, their mean has the tails of a normal with this deviation at worst.
    deviation = span / (2 * math.sqrt(len(samples)))
    assert_within_noise(samples.mean(axis=0), expected, deviation, what)


def assert_within_noise(actual: np.ndarray, expected: Any, deviation: Any, what: str) -> None:
    """Each entry is its expected value plus normal noise of this deviation."""
    allowed = deviation * math.sqrt(2 * _spend(tests=2 * actual.size))
    if not (abs(actual - expected) <= allowed).all():
        problem = f"The {what} is off by more than chance allows ({np.max(allowed):.2g})."
        expected = np.broadcast_to(expected, actual.shape)
        raise Mismatch(problem, what=what, expected=expected, actual=actual)


def _spend(tests: int) -> float:
    """The threshold for one comparison. Each calls this once, so a test can count the shares."""
    return _limit(tests)


def _limit(tests: int) -> float:
    """-log of the false-alarm probability that each test gets, if `tests` of them split a share."""
    return math.log(tests * SHARES / BUDGET)


def _chernoff_exponent(counts: np.ndarray, draws: Any, probabilities: Any) -> np.ndarray:
    """Chernoff's bound: a count this far off, on its side, has a chance below exp(-exponent)."""
    expected = draws * np.asarray(probabilities)
    return _log_ratio(counts, expected) + _log_ratio(draws - counts, draws - expected)


def _log_ratio(found: np.ndarray, expected: np.ndarray) -> np.ndarray:
    tiny = 1e-300  # makes 0 log 0 come out as 0
    return found * (np.log(np.maximum(found, tiny)) - np.log(np.maximum(expected, tiny)))


def _log_likelihood_ratio(counts: np.ndarray, probabilities: np.ndarray) -> float:
    """How much likelier the counts are under slightly different probabilities, as a logarithm.

    The alternative draws its probabilities from a Dirichlet distribution around the true ones. Any
    likelihood ratio has mean 1, so by Markov's inequality it exceeds x with a chance below 1/x.
    """
    draws = int(counts.sum())
    weight = draws / 3 + 1  # suits deviations that are about twice those of chance
    alternative = sum(
        math.lgamma(prior + count) - math.lgamma(prior)
        for prior, count in zip((weight * probabilities).tolist(), counts.tolist(), strict=True)
    )
    alternative -= math.lgamma(weight + draws) - math.lgamma(weight)
    return alternative - float(counts @ np.log(probabilities))


def _count_mismatch(
    counts: np.ndarray,
    draws: Any,
    probabilities: Any,
    exponents: np.ndarray,
    describe: Describe,
    what: str,
) -> Mismatch:
    worst = np.unravel_index(exponents.argmax(), counts.shape)
    expected = np.broadcast_to(draws * np.asarray(probabilities), counts.shape)[worst]
    verdict = "often" if counts[worst] > expected else "seldom"
    return Mismatch(
        f"{describe(*map(int, worst))} comes up too {verdict} to be chance.",
        what=what,
        expected=f"about {expected:.0f} times",
        actual=f"{counts[worst]} times",
    )
