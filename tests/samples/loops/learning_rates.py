import math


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
        rate = self.rate
        for _ in range(epoch // self.every):
            rate = rate * self.factor
        return [rate * float(g) for g in gradient]


class InverseTimeDecay:
    def __init__(self, rate, decay=0.1):
        self.rate = rate
        self.decay = decay

    def step(self, gradient, epoch):
        out = []
        for g in gradient:
            out.append(self.rate / (1 + self.decay * epoch) * float(g))
        return out


class AdaGrad:
    def __init__(self, rate, eps=1e-8):
        self.rate = rate
        self.eps = eps
        self.s = []

    def step(self, gradient, epoch):
        while len(self.s) < len(gradient):
            self.s.append(0.0)
        out = []
        for j in range(len(gradient)):
            g = float(gradient[j])
            self.s[j] += g * g
            out.append(self.rate * g / (math.sqrt(self.s[j]) + self.eps))
        return out


class RMSProp:
    def __init__(self, rate, beta=0.9, eps=1e-8):
        self.rate = rate
        self.beta = beta
        self.eps = eps
        self.s = []

    def step(self, gradient, epoch):
        if len(self.s) == 0:
            self.s = [0.0] * len(gradient)
        out = []
        for j in range(len(gradient)):
            g = float(gradient[j])
            self.s[j] = self.beta * self.s[j] + (1 - self.beta) * g * g
            out.append(self.rate * g / (math.sqrt(self.s[j]) + self.eps))
        return out


class Adam:
    def __init__(self, rate, beta1=0.9, beta2=0.999, eps=1e-8):
        self.rate = rate
        self.beta1 = beta1
        self.beta2 = beta2
        self.eps = eps
        self.u = []
        self.s = []
        self.t = 0

    def step(self, gradient, epoch):
        if self.t == 0:
            self.u = [0.0] * len(gradient)
            self.s = [0.0] * len(gradient)
        self.t += 1
        out = []
        for j in range(len(gradient)):
            g = float(gradient[j])
            self.u[j] = self.beta1 * self.u[j] + (1 - self.beta1) * g
            self.s[j] = self.beta2 * self.s[j] + (1 - self.beta2) * g * g
            u_hat = self.u[j] / (1 - self.beta1**self.t)
            s_hat = self.s[j] / (1 - self.beta2**self.t)
            out.append(self.rate * u_hat / (math.sqrt(s_hat) + self.eps))
        return out
