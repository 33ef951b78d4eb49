"""The values that an experiment's settings may take."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from grader.course.course import Course
from grader.course.experiments import Experiment
from grader.errors import UsageError
from grader.lab.finding import lab_modules
from grader.lab.settings import Setting, flag


@dataclass(frozen=True)
class Slider:
    low: float
    high: float
    log: bool

    @classmethod
    def over(cls, span: tuple[float, float] | None, default: float) -> "Slider":
        """It always reaches the default. Without a span, it goes from 0 to twice that."""
        ends = (*(span or (0, 2 * default or 1)), default)
        return cls(min(ends), max(ends), log=0 < 100 * min(ends) <= max(ends))


@dataclass(frozen=True)
class Control:
    """A setting. `bounds` is what is allowed, and `slider` the part that is worth exploring."""

    name: str
    kind: str  # "int", "float", "bool" or "str"
    default: Setting
    bounds: tuple[float, float] | None
    slider: Slider | None


def checked_options(
    options: Mapping[str, Any], experiments: Sequence[Experiment], course: Course
) -> dict[Experiment, dict[str, Setting]]:
    """For each experiment, the values of those of its settings that are given, perhaps as text."""
    for key in options:
        if not any(key in each.defaults for each in experiments):
            names = " or ".join(each.name for each in experiments)
            known = dict.fromkeys(flag(name) for each in experiments for name in each.defaults)
            advice = f"Try {', '.join(known)}." if known else "There are none."
            raise UsageError(f"{flag(key)} is not a setting of {names}. {advice}")
    return {
        each: {
            it.name: _value(it.name, options[it.name], each.kind_of(it.name), it.bounds)
            for it in controls_of(each, course)
            if it.name in options
        }
        for each in experiments
    }


def controls_of(experiment: Experiment, course: Course) -> list[Control]:
    """Its settings, with the `RANGES` and `SLIDERS` of its own file or else of `ranges.py`."""
    shared, own = lab_modules(course).get("ranges", {}), experiment.draw.__globals__
    ranges = shared.get("RANGES", {}) | own.get("RANGES", {})
    # A file that bounds a setting itself may mean something else by its name.
    spans = shared.get("RANGES", {}) | shared.get("SLIDERS", {})
    spans |= own.get("RANGES", {}) | own.get("SLIDERS", {})
    controls = []
    for name, default in experiment.defaults.items():
        kind = experiment.kind_of(name)
        slider = Slider.over(spans.get(name), default) if kind in (int, float) else None
        controls.append(Control(name, kind.__name__, default, ranges.get(name), slider))
    return controls


def _value(key: str, given: Any, kind: type, bounds: tuple[float, float] | None) -> Setting:
    text = str(given)
    if kind is bool:
        if text.lower() not in ("true", "false"):
            raise UsageError(f"{flag(key)} must be true or false, not {text}.")
        return text.lower() == "true"
    if kind not in (int, float):
        return given
    low, high = bounds or (-math.inf, math.inf)
    with suppress(ValueError, OverflowError):
        if low <= (value := kind(text)) <= high and math.isfinite(value):
            return value
    words = "a whole number" if kind is int else "a number"
    span = f" from {low:,.10g} to {high:,.10g}" if bounds else ""
    raise UsageError(f"{flag(key)} must be {words}{span}, not {text}.")
