from itertools import accumulate

import numpy as np


def gradient_descent(gradient, theta0, X, y, *, learning_rate, n_iterations):
    def move(t, _):
        return t - learning_rate * np.asarray(gradient(t, X, y), float)

    return tuple(accumulate(range(n_iterations), move, initial=1.0 * theta0))


def sgd(gradient, theta0, X, y, *, step, sampler, batch_size, n_epochs, rng):
    t = 1.0 * theta0
    return (
        t,
        *[
            t := t - step(np.array(gradient(t, X[b], y[b])), e)
            for e in range(n_epochs)
            for b in sampler(len(y), batch_size, rng)
        ],
    )
