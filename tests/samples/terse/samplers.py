import numpy as np


def fixed_order(m, batch_size, rng):
    return tuple(np.split(np.arange(m), np.arange(batch_size, m, batch_size)))


def shuffled_epoch(m, batch_size, rng):
    return tuple(np.split(rng.random(m).argsort(), np.arange(batch_size, m, batch_size)))


def with_replacement(m, batch_size, rng):
    return rng.integers(m, size=(-(-m // batch_size), batch_size))


def without_replacement(m, batch_size, rng):
    return rng.random((-(-m // batch_size), m)).argsort(1)[:, :batch_size]


def selection_counts(batches, m):
    return np.bincount(np.concatenate([[], *batches]).astype(int), minlength=m)
