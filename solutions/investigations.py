"""Five questions about SGD. No formula is given: you work each one out.

Theory and experiment are both fair. You may derive a formula, or find one by
experimenting, or have the function itself simulate. If it simulates, give it its
own generator with a fixed seed, and mind the time: all the calls of one exercise,
15 or so, share 5 seconds.

The arrays hold floats or integers, and must hold their original values when you
return. You need nothing from the other modules.
"""

from collections.abc import Callable, Sequence

import numpy as np


def name_the_sampler(epochs: list[list[list[int]]], m: int) -> str:
    """Return the name of the sampler that drew these epochs from the points 0..m-1.

    `epochs` is a list of epochs, an epoch a list of batches, and a batch a list of
    points. The names are:

    "fixed_order"           0..m-1 in order, cut into batches
    "shuffled_epoch"        a new random order in each epoch, cut into batches
    "with_replacement"      each point of each batch is drawn by itself
    "without_replacement"   each batch is a random set of distinct points, drawn
                            with no regard to the other batches

    The record always settles it: it has a dozen epochs of two or more batches, so
    that only one sampler could plausibly have drawn all of it. One epoch alone may
    mislead. There are up to 300 calls, so guessing earns nothing.

    >>> name_the_sampler([[[0, 1], [2]]] * 12, 3)
    'fixed_order'
    """
    ### BEGIN SOLUTION
    points = list(range(m))
    orders = [[point for batch in epoch for point in batch] for epoch in epochs]
    if all(order == points for order in orders):
        return "fixed_order"
    if all(sorted(order) == points for order in orders):
        return "shuffled_epoch"
    if any(len(set(batch)) < len(batch) for epoch in epochs for batch in epoch):
        return "with_replacement"
    return "without_replacement"
    ### END SOLUTION


def batch_size_for(gradients: np.ndarray, error: float) -> int:
    """Return the smallest batch size whose estimate is good enough, within 5% or 1.

    `gradients` is (m, n), with one point's gradient in each row. The exact gradient
    is the mean of all rows, and an estimate is the mean of a batch of rows that is
    drawn with replacement. It is good enough if its root-mean-square distance from
    the exact gradient is at most `error`: square the Euclidean distance, average
    that over all the batches that might be drawn, and take the root.

    The result is a whole number, and at least 1. In the checks it is at most 20.

    Here a batch of one point is always 2 away from the exact gradient:

    >>> batch_size_for(np.array([[1.0], [5.0]]), 2.5)
    1
    """
    ### BEGIN SOLUTION
    # The mean squared distance is the variance of one point's gradient over the batch size.
    variance = gradients.var(axis=0).sum()
    return max(int(np.ceil(variance / error**2)), 1)
    ### END SOLUTION


def largest_stable_rate(X: np.ndarray) -> float:
    """Return the largest eta at which batch Adaline does not diverge on X, within 5%.

    X is (m, n). Batch Adaline has a weight for each feature, and a bias. In each
    epoch it subtracts from them eta times the gradient of its cost, which is half
    the *sum* of the squared errors on all points. It diverges if, from most starts,
    the weights grow without bound. In the checks the result is between 0.001 and 1.

    >>> round(largest_stable_rate(np.array([[1.0], [2.0], [4.0]])), 2)
    0.09
    """
    ### BEGIN SOLUTION
    # Along an eigenvector, an epoch multiplies the distance to the minimum by
    # 1 - eta * eigenvalue, which must not fall below -1.
    inputs = np.column_stack([np.ones(len(X)), X])
    return float(2 / np.linalg.eigvalsh(inputs.T @ inputs).max())
    ### END SOLUTION


def predict_wandering(rate: float, batch_size: int, noise: float) -> float:
    """Return how far SGD stays from the true theta in the long run, within 15%.

    A point has 2 standard normal features x, and its y is x @ [3, 4] plus normal
    noise whose standard deviation is `noise`. Each update draws `batch_size` fresh
    points, and subtracts `rate` times the gradient of the *mean* of half their
    squared errors. Once the start is forgotten, what is the root-mean-square
    Euclidean distance of theta from [3, 4]?

    The rate is from 0.05 to 0.5, and the batch size from 5 to 50.

    >>> round(predict_wandering(0.5, 5, 1.0), 1)
    0.4
    """
    ### BEGIN SOLUTION
    # In the long run, an update adds as much to the mean squared distance as it removes.
    # A batch's own curvature is random too, so it removes less than the exact gradient would.
    n = 2
    added = rate**2 * n * noise**2 / batch_size
    share_removed = 1 - (1 - rate) ** 2 - rate**2 * (n + 1) / batch_size
    return float(np.sqrt(added / share_removed))
    ### END SOLUTION


def train(
    gradient: Callable[[np.ndarray, Sequence[int] | np.ndarray], np.ndarray],
    m: int,
    n: int,
    budget: int,
    rng: np.random.Generator,
) -> np.ndarray:
    """Return a theta, (n,), for a data set of m points that you cannot see.

    `gradient(theta, rows)` returns the mean gradient, (n,), of half the squared error
    of a linear model without a bias, on the listed rows: one or more integers from 0
    to m - 1. It costs len(rows) of the budget. A call that costs more than is left
    raises ValueError, tells you nothing and costs nothing. Unless you catch that,
    the problem earns nothing. Take all randomness from `rng`.

    m is about 1000, n about 8, and the budget 2000. You are not told which of these
    problems you have, and grading adds data sets that `check` does not have:

    plain             standard normal features, true entries of size 3 to 5, noise 0.5
    noisy             the same with noise 2.5
    sorted by label   plain, with the rows in the order of their y
    badly scaled      plain, with each feature multiplied by a factor from 0.2 to 5

    Your theta is marked by its loss on held-out points, as a multiple of the loss
    there of the best fit to all m rows. Each problem has three tiers: at most 10
    times, 1.3 times and 1.15 times. Of several data sets, the worst counts. Any
    method is fair.

    For example, gradient(np.zeros(n), [0, 5, 5]) costs 3, and counts row 5 twice.
    """
    ### BEGIN SOLUTION
    # Shuffling copes with the sorted rows, and RMSProp's step with the bad scales.
    # A decaying rate, and the mean of the path's second half, cope with the noise.
    batch_size, first_rate, last_rate = 5, 2, 0.005
    order = np.concatenate([rng.permutation(m) for _ in range(0, budget, m)])
    batches = np.array_split(order[:budget], budget // batch_size)
    rates = np.geomspace(first_rate, last_rate, len(batches))
    theta, s, path = np.zeros(n), np.zeros(n), []
    for rows, rate in zip(batches, rates, strict=True):
        g = gradient(theta, rows)
        s = 0.9 * s + 0.1 * g**2
        theta = theta - rate * g / np.sqrt(s)
        path.append(theta)
    return np.mean(path[len(path) // 2 :], axis=0)
    ### END SOLUTION
