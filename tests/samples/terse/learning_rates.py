import numpy as np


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

    def step(self, gradient, epoch):
        return np.multiply(gradient, float(self.rate * self.factor ** (epoch // self.every)))


class InverseTimeDecay:
    def __init__(self, rate, decay=0.1):
        self.rate = rate
        self.decay = decay

    def step(self, gradient, epoch):
        return np.multiply(gradient, self.rate / (1 + self.decay * epoch))


class AdaGrad:
    def __init__(self, rate, eps=1e-8):
        self.rate = rate
        self.eps = eps
        self.r = 0.0

    def step(self, gradient, epoch):
        self.r = np.hypot(self.r, g := np.asarray(gradient, float))
        return self.rate * g / (self.r + self.eps)


class RMSProp:
    def __init__(self, rate, beta=0.9, eps=1e-8):
        self.rate = rate
        self.beta = beta
        self.eps = eps
        self.s = 0.0

    def step(self, gradient, epoch):
        g = np.asarray(gradient, float)
        self.s = self.beta * self.s + (1 - self.beta) * np.einsum("i,i->i", g, g)
        return self.rate * g / (self.s**0.5 + self.eps)


class Adam:
    def __init__(self, rate, beta1=0.9, beta2=0.999, eps=1e-8):
        self.rate = rate
        self.beta1 = beta1
        self.beta2 = beta2
        self.eps = eps
        self.z, self.t = 0.0, 0

    def step(self, gradient, epoch):
        b, g = np.c_[[self.beta1, self.beta2]], np.asarray(gradient, float)
        self.z, self.t = b * self.z + (1 - b) * [g, g * g], self.t + 1
        u, s = self.z / (1 - b**self.t)
        return self.rate * u / (s**0.5 + self.eps)
