"""Ways to shuffle that are known to be fair. A fit that takes just their orders needs no long run.

Each is a function `shuffle(m, rgen)` that returns a random order of 0, ..., m - 1.
"""

from collections.abc import Callable
from functools import partial
from itertools import accumulate

import numpy as np

Shuffle = Callable[[int, np.random.RandomState], np.ndarray]

# A shuffle of four points from integers has 24 possible draws. With this seed, so many epochs have
# each of them, and one twice running. So an answer that agrees in these has the same orders always.
SEED, EVERY_DRAW = 252, 48
# Draws of floats cannot be listed. To be caught in a long run, a bias must change one order in 50,
# and the chance that it changes none of so many is below 1 in 3,000.
MANY_DRAWS = 400


def _integer(rgen: np.random.RandomState, end: int) -> int:
    return rgen.randint(end)


def _scaled_float(rgen: np.random.RandomState, end: int) -> int:
    return int(rgen.rand() * end)


def _fisher_yates(
    m: int, rgen: np.random.RandomState, below: Callable[..., int], upwards: bool, stop: int
) -> np.ndarray:
    """With `stop` 0, it also draws for the last place, which can only swap with itself."""
    order = np.arange(m)
    for left in range(m, stop, -1):
        drawn = below(rgen, left)
        i, j = (m - left, m - left + drawn) if upwards else (left - 1, drawn)
        order[i], order[j] = order[j], order[i]
    return order


# Each with the number of epochs in which an answer must agree with it. The commonest is first.
FAIR: list[tuple[Shuffle, int]] = [
    (lambda m, rgen: rgen.permutation(m), EVERY_DRAW),  # also Fisher-Yates downwards, on integers
    (partial(_fisher_yates, below=_integer, upwards=True, stop=1), EVERY_DRAW),
    (lambda m, rgen: np.argsort(rgen.rand(m)), MANY_DRAWS),
    *(
        (partial(_fisher_yates, below=_scaled_float, upwards=upwards, stop=stop), MANY_DRAWS)
        for upwards in (True, False)
        for stop in (0, 1)
    ),
]


def after_reset(seed: int, n: int) -> np.random.RandomState:
    """A model's `rgen`, once it has given the starting weights for n features."""
    rgen = np.random.RandomState(seed)
    rgen.normal(size=1 + n)
    return rgen


def epochs(shuffle: Shuffle, shape: tuple[int, int], count: int, of_last: bool) -> list[np.ndarray]:
    """Each epoch's order. With `of_last`, it is the last epoch's order that gets shuffled."""
    rgen = after_reset(SEED, shape[1])
    orders = (shuffle(shape[0], rgen) for _ in range(count))
    return list(accumulate(orders, lambda last, order: last[order]) if of_last else orders)
