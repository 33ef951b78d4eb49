import numpy as np


def gradient_descent(gradient, theta0, X, y, *, learning_rate, n_iterations):
    theta = [float(t) for t in theta0]
    path = [list(theta)]
    for _it in range(n_iterations):
        g = gradient(np.array(theta), X, y)
        for j in range(len(theta)):
            theta[j] -= learning_rate * float(g[j])
        path.append(list(theta))
    print("finished at", theta)
    return path


def sgd(gradient, theta0, X, y, *, step, sampler, batch_size, n_epochs, rng):
    theta = [float(t) for t in theta0]
    path = [list(theta)]
    for epoch in range(n_epochs):
        for batch in sampler(len(X), batch_size, rng):
            rows = [X[i] for i in batch]
            targets = [y[i] for i in batch]
            g = gradient(np.array(theta), np.array(rows), np.array(targets))
            move = step(np.array(g), epoch)
            for j in range(len(theta)):
                theta[j] -= float(move[j])
            path.append(list(theta))
    return path
