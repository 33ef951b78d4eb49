"""What an experiment is written with."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import Any


class Yours(SimpleNamespace):
    """The answers that an experiment needs, by name. Functions go through `as_arrays`."""


@dataclass(frozen=True)
class Prediction:
    """A question to answer before the run. `Finding.outcome` says which choice came true."""

    question: str
    choices: Sequence[str]


@dataclass(frozen=True)
class Finding:
    """What an experiment measured, and whether that bears out its claim.

    Among the numbers, infinity stands for "never" and NaN for "diverged". `outcome` is the
    position, from 0, of the prediction's choice that the run bears out, if it bears out any.
    """

    numbers: dict[str, float]
    holds: bool
    remarks: list[str] = field(default_factory=list)
    outcome: int | None = None

    def __post_init__(self) -> None:
        for label, value in self.numbers.items():
            try:
                math.isfinite(value)
            except TypeError:
                raise TypeError(
                    f"the experiment's Finding takes numbers, but its {label!r} is of type "
                    f"{type(value).__name__}. Its author can put text into `remarks`."
                ) from None


Draw = Callable[..., Finding]


@dataclass(frozen=True)
class Experiment:
    draw: Draw
    module: str
    position: int
    claim: str
    needs: tuple[str, ...]
    prediction: Prediction | None = field(default=None, compare=False)

    @property
    def setup(self) -> str:
        """What is done, without the result: the function's docstring, or else its file's."""
        return " ".join((self.draw.__doc__ or self.draw.__globals__["__doc__"] or "").split())

    @property
    def name(self) -> str:
        return self.draw.__name__.replace("_", "-")

    @property
    def defaults(self) -> dict[str, Any]:
        return dict(self.draw.__kwdefaults__ or {})

    def kind_of(self, setting: str) -> type:
        """A setting's type: its annotation, or else the type of its default."""
        annotation = self.draw.__annotations__.get(setting)
        kinds = (each for each in (bool, int, float, str) if annotation in (each, each.__name__))
        return next(kinds, type(self.defaults[setting]))


def experiment(
    *,
    module: str,
    position: int,
    claim: str,
    needs: Sequence[str],
    prediction: Prediction | None = None,
) -> Callable[[Draw], Experiment]:
    """Declare `def name(yours, figure, *, setting=default, ...) -> Finding` an experiment.

    `module` is the lesson that it belongs to and `position` its place there. `yours` has the
    answers to the exercises in `needs`. `figure` is an empty `Figure`, to add panels to.
    """
    return lambda draw: Experiment(draw, module, position, claim, tuple(needs), prediction)
