"""Adaptive step rules, for check_step_rule. None squares g, so none gives an answer away."""

from types import SimpleNamespace
from typing import Any

import numpy as np

from grader.course.checks import Fault, Right, Subjects, sealed

from .arguments import overwrite


def _build(kind: str, draw: np.random.Generator) -> Any:
    gain, fade = draw.uniform(0.98, 1.02), draw.uniform(0.79, 0.81)
    common: dict[Any, Any] = {}

    def make_rule(rate: float) -> Any:
        memory = common if kind == "shared" else {}

        def step(gradient: Any, epoch: int) -> np.ndarray:
            g = np.asarray(gradient, float)
            calls, size, velocity = memory.get(g.shape, (0, 0.0, 0.0))
            size = np.mean(size) if kind == "pooled_memory" else size
            size, velocity = fade * size + abs(g), fade * velocity + g
            memory[g.shape] = calls + 1, size, velocity
            if kind == "pooled":
                size = size.mean()
            elif kind == "large_eps":
                size = size + 0.005
            elif kind == "plain" or (kind == "late" and calls >= 3):
                size = 1.0
            numerator = (
                velocity if kind == "momentum" else np.clip(g, -10, 10) if kind == "clipped" else g
            )
            move = np.sign(g) if kind == "signs" else numerator / np.where(size > 0, size, 1.0)
            if kind == "nearly":
                move = move * (1 - 5e-4 / (1 + size))
            if kind == "decays":
                move = 3 * move / (1 + epoch + calls)
            if kind == "changes_gradient":
                overwrite(gradient, g / 2)
            used_rate = rate**0.5 if kind == "root_of_rate" else -rate if kind == "uphill" else rate
            return gain * used_rate * move

        return SimpleNamespace(step=sealed(step))

    return make_rule


RULES = Subjects(
    "rule",
    _build,
    allowed="A rule remembers its calls, so compare new rules, and allow for rounding.",
    right=[
        Right(
            "signs",
            "it has no memory, and all its steps have one size",
            ("The law does not say that steps shrink, or depend on earlier gradients.",),
        ),
        Right(
            "momentum",
            "after its first step it may go against the gradient, as momentum does",
            ("Only the first step must have the gradient's sign.",),
        ),
        Right(
            "nearly",
            "scaling the gradients changes its steps very slightly, as an eps does",
            ("Is your tolerance tighter than the law's 0.1%? Faults are off by 1% or more.",),
        ),
        Right(
            "decays",
            "its first step is larger than the rate, and later ones shrink",
            ("Steps are proportional to the rate. The factor is free.",),
        ),
    ],
    faults=[
        Fault("uphill", "goes wrong in its first step", ("That step has the wrong sign.",)),
        Fault(
            "plain",
            "is a fine rule, but not an adaptive one",
            ("Scale the gradients, and compare.", "Its step is the rate times the gradient."),
        ),
        Fault(
            "root_of_rate",
            "takes longer steps at a higher rate",
            ("Twice the rate must give twice the step.", "It uses the rate's square root."),
        ),
        Fault(
            "changes_gradient",
            "returns right steps, and does something else as well",
            ("Look at the gradient after the call. Keep a copy to compare.",),
        ),
        Fault(
            "shared",
            "is right as long as there is only one of it",
            ("Give two new rules the same gradients.", "All its instances have one memory."),
        ),
        Fault(
            "pooled",
            "is right if all entries are scaled together",
            ("Change one coordinate, and watch the others.", "It divides all by one size."),
        ),
        Fault(
            "pooled_memory",
            "is right in its first call, and if all entries are scaled together",
            ("Change one coordinate, over several calls.", "Its coordinates share one memory."),
        ),
        Fault(
            "late",
            "is right in its first few calls",
            ("Compare five steps.", "From its fourth call on, it no longer adapts."),
        ),
        Fault(
            "clipped",
            "goes wrong only for large gradients",
            ("Go to both ends of the law's range.", "It clips the gradient at 10."),
        ),
        Fault(
            "large_eps",
            "is slightly off, and clearly so only for small gradients",
            ("Scale by 0.1, and allow less than 1%.", "Its eps is far too large."),
        ),
    ],
)
