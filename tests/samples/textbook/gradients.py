import numpy as np


def as_floats(values):
    return np.array(values, dtype=float)


def _residuals(theta, X, y):
    return as_floats(X) @ as_floats(theta) - y


def _half_mean_square(residuals):
    return float(0.5 * np.mean(residuals**2))


def _unit_vectors(n):
    for j in range(n):
        e = np.zeros(n)
        e[j] = 1.0
        yield e


def _forward(theta, X):
    x = as_floats(X).ravel()
    hidden = np.tanh(theta[0] * x)
    return x, hidden, theta[1] * hidden


def squared_loss(theta, X, y):
    return _half_mean_square(_residuals(theta, X, y))


def squared_loss_gradient(theta, X, y):
    return X.T @ _residuals(theta, X, y) / len(y)


def numerical_gradient(f, theta, h=1e-6):
    def central(e):
        return (f(theta + h * e) - f(theta - h * e)) / (2 * h)

    return np.fromiter(map(central, _unit_vectors(len(theta))), dtype=float)


def minibatch_gradient(gradient, theta, X, y, batch):
    rows = np.asarray(batch)
    return np.asarray(gradient(theta, X[rows], y[rows]))


def toy_net_loss(theta, X, y):
    _, _, output = _forward(theta, X)
    return _half_mean_square(output - y)


def toy_net_gradient(theta, X, y):
    x, hidden, output = _forward(theta, X)
    d_output = (output - y) / len(y)
    d_hidden = d_output * theta[1]
    d_input = d_hidden * (1 - hidden**2)
    return np.array([d_input @ x, d_output @ hidden])
