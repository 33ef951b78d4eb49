import math

import numpy as np


def squared_loss(theta, X, y):
    total = 0.0
    for i in range(len(X)):
        guess = 0.0
        for j in range(len(theta)):
            guess += float(theta[j]) * float(X[i][j])
        total += 0.5 * (guess - float(y[i])) ** 2
    return total / len(X)


def squared_loss_gradient(theta, X, y):
    m = len(X)
    n = len(theta)
    grad = [0.0] * n
    for i in range(m):
        guess = 0.0
        for j in range(n):
            guess += float(theta[j]) * float(X[i][j])
        for j in range(n):
            grad[j] += (guess - float(y[i])) * float(X[i][j])
    return [g / m for g in grad]


def numerical_gradient(f, theta, h=1e-6):
    result = []
    for j in range(len(theta)):
        up = [float(t) for t in theta]
        down = [float(t) for t in theta]
        up[j] += h
        down[j] -= h
        result.append((f(np.array(up)) - f(np.array(down))) / (2 * h))
    return result


def minibatch_gradient(gradient, theta, X, y, batch):
    rows = []
    targets = []
    for i in batch:
        rows.append(X[i])
        targets.append(y[i])
    return gradient(theta, np.array(rows), np.array(targets))


def toy_net_loss(theta, X, y):
    total = 0.0
    for i in range(len(y)):
        out = float(theta[1]) * math.tanh(float(theta[0]) * float(X[i][0]))
        total += (out - float(y[i])) ** 2 / 2
    print("loss is", total / len(y))
    return total / len(y)


def toy_net_gradient(theta, X, y):
    a, b = float(theta[0]), float(theta[1])
    da = 0.0
    db = 0.0
    for i in range(len(y)):
        x = float(X[i][0])
        t = math.tanh(a * x)
        diff = b * t - float(y[i])
        da += diff * b * (1 - t * t) * x
        db += diff * t
    return [da / len(y), db / len(y)]
