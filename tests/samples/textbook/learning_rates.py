import gradients
import numpy as np


def _blend(old, new, beta):
    return beta * old + (1 - beta) * new


def _normalised(direction, squares, eps):
    return direction / (np.sqrt(squares) + eps)


class Constant:
    def __init__(self, rate):
        self.rate = rate

    def step(self, gradient, epoch):
        return self.rate * gradient


class StepDecay:
    def __init__(self, rate, factor=0.5, every=10):
        self.rate = rate
        self.factor = factor
        self.every = every

    def rate_at(self, epoch):
        return self.rate * self.factor ** (epoch // self.every)

    def step(self, gradient, epoch):
        return Constant(self.rate_at(epoch)).step(gradients.as_floats(gradient), epoch)


class InverseTimeDecay:
    def __init__(self, rate, decay=0.1):
        self.rate = rate
        self.decay = decay

    def rate_at(self, epoch):
        return self.rate / (1 + self.decay * epoch)

    def step(self, gradient, epoch):
        return Constant(self.rate_at(epoch)).step(gradients.as_floats(gradient), epoch)


class AdaGrad:
    def __init__(self, rate, eps=1e-8):
        self.rate = rate
        self.eps = eps
        self._squares = None

    def step(self, gradient, epoch):
        g = gradients.as_floats(gradient)
        if self._squares is None:
            self._squares = np.zeros_like(g)
        self._squares += g**2
        return self.rate * _normalised(g, self._squares, self.eps)


class RMSProp:
    def __init__(self, rate, beta=0.9, eps=1e-8):
        self.rate = rate
        self.beta = beta
        self.eps = eps

    def step(self, gradient, epoch):
        g = gradients.as_floats(gradient)
        if not hasattr(self, "_squares"):
            self._squares = np.zeros_like(g)
        self._squares = _blend(self._squares, g**2, self.beta)
        return self.rate * _normalised(g, self._squares, self.eps)


class Adam:
    def __init__(self, rate, beta1=0.9, beta2=0.999, eps=1e-8):
        self.rate = rate
        self.beta1 = beta1
        self.beta2 = beta2
        self.eps = eps
        self._moments = None
        self._calls = 0

    def _observe(self, g):
        if self._moments is None:
            self._moments = np.zeros_like(g), np.zeros_like(g)
        u, s = self._moments
        self._moments = _blend(u, g, self.beta1), _blend(s, g**2, self.beta2)
        self._calls += 1

    def _corrected(self):
        for moment, beta in zip(self._moments, (self.beta1, self.beta2), strict=False):
            yield moment / (1 - beta**self._calls)

    def step(self, gradient, epoch):
        self._observe(gradients.as_floats(gradient))
        u_hat, s_hat = self._corrected()
        return self.rate * _normalised(u_hat, s_hat, self.eps)
