import numpy as np


def squared_loss(theta, X, y):
    r = np.einsum("ij,j->i", X, 1.0 * theta) - y
    return np.einsum("i,i->", r, r) / (2 * len(r))


def squared_loss_gradient(theta, X, y):
    return tuple(np.einsum("i,ij->j", X @ (1.0 * theta) - y, X) / len(y))


def numerical_gradient(f, theta, h=1e-6):
    return tuple((f(theta + d) - f(theta - d)) / (2 * h) for d in h * np.eye(len(theta)))


def minibatch_gradient(gradient, theta, X, y, batch):
    return tuple(gradient(theta, X.take(batch, 0), y.take(batch)))


def toy_net_loss(theta, X, y):
    return np.square(theta[1] * np.tanh(X[:, 0] * float(theta[0])) - y).mean() / 2


def toy_net_gradient(theta, X, y):
    (a, b), x = 1.0 * theta, X[:, 0]
    t = np.tanh(a * x)
    return tuple(np.einsum("ji,i->j", [b * x * (1 - t * t), t], b * t - y) / len(y))
