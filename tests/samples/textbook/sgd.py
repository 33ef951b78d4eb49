import numpy as np

from .gradients import as_floats, minibatch_gradient


def _descend(gradient, theta, X, y, learning_rate, n_iterations):
    yield theta
    for _ in range(n_iterations):
        theta = theta - learning_rate * as_floats(gradient(theta, X, y))
        yield theta


def _schedule(sampler, m, batch_size, n_epochs, rng):
    for epoch in range(n_epochs):
        for batch in sampler(m, batch_size, rng):
            yield epoch, batch


def gradient_descent(gradient, theta0, X, y, *, learning_rate, n_iterations):
    return np.vstack(list(_descend(gradient, as_floats(theta0), X, y, learning_rate, n_iterations)))


def sgd(gradient, theta0, X, y, *, step, sampler, batch_size, n_epochs, rng):
    path = [as_floats(theta0)]
    for epoch, batch in _schedule(sampler, len(y), batch_size, n_epochs, rng):
        g = minibatch_gradient(gradient, path[-1].copy(), X, y, batch)
        path.append(path[-1] - step(g, epoch))
    return np.vstack(path)
