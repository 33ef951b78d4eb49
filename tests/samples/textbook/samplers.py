import math
from collections import Counter
from itertools import chain

import numpy as np


def _n_batches(m, batch_size):
    return math.ceil(m / batch_size)


def fixed_order(m, batch_size, rng):
    for start in range(0, m, batch_size):
        yield range(start, min(start + batch_size, m))


def shuffled_epoch(m, batch_size, rng):
    order = np.arange(m)
    rng.shuffle(order)
    for run in fixed_order(m, batch_size, rng):
        yield order[run.start : run.stop]


def with_replacement(m, batch_size, rng):
    for _ in range(_n_batches(m, batch_size)):
        yield rng.choice(m, size=batch_size, replace=True)


def without_replacement(m, batch_size, rng):
    points = np.arange(m)
    for _ in range(_n_batches(m, batch_size)):
        points = rng.permutation(points)
        yield points[:batch_size].copy()


def selection_counts(batches, m):
    seen = Counter(int(i) for i in chain.from_iterable(batches))
    return np.array([seen[i] for i in range(m)])
