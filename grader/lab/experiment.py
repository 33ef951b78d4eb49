"""What an experiment is, and how the course's are found."""

import pkgutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cache
from importlib import import_module

from grader.course.outline import names_by_module
from grader.course.settings import Settings
from grader.errors import UsageError

PACKAGE = "exercises.experiments"


@dataclass(frozen=True)
class Finding:
    """What an experiment measured, and whether that bears out its claim.

    Among the numbers, infinity stands for "never" and NaN for "diverged".
    """

    numbers: dict[str, float]
    holds: bool
    remarks: list[str] = field(default_factory=list)


Draw = Callable[..., Finding]


@dataclass(frozen=True)
class Experiment:
    draw: Draw
    module: str
    position: int
    claim: str
    needs: tuple[str, ...]

    @property
    def name(self) -> str:
        return self.draw.__name__.replace("_", "-")

    @property
    def defaults(self) -> dict[str, float]:
        return dict(self.draw.__kwdefaults__ or {})

    def left_out_by(self, course: Settings) -> list[str]:
        chosen = {exercise.id for exercise in course.exercises}
        return [id for id in self.needs if id not in chosen]


def experiment(
    *, module: str, position: int, claim: str, needs: Sequence[str]
) -> Callable[[Draw], Experiment]:
    """Declare `def name(yours, figure, *, setting=default, ...) -> Finding` an experiment.

    `module` is the lesson that it belongs to and `position` its place there. `yours` has the
    answers to the exercises in `needs`. Whatever is drawn with a label gets into the legend.
    """
    return lambda draw: Experiment(draw, module, position, claim, tuple(needs))


@cache
def all_experiments() -> tuple[Experiment, ...]:
    files = pkgutil.iter_modules(import_module(PACKAGE).__path__, f"{PACKAGE}.")
    values = [value for file in files for value in _contents(file.name)]
    found = sorted({each for each in values if isinstance(each, Experiment)}, key=_place)
    return tuple(found)


def experiments_of(course: Settings, module: str | None = None) -> list[Experiment]:
    """Those that the course's choice of exercises allows: all, or those of one lesson."""
    allowed = [each for each in all_experiments() if not each.left_out_by(course)]
    return [each for each in allowed if module in (None, each.module)]


def choose_experiments(words: Sequence[str], course: Settings) -> list[Experiment]:
    """The experiments that some names or modules stand for. No words stand for all."""
    chosen = {each for word in words for each in _meant_by(word, course)}
    experiments = [each for each in experiments_of(course) if each in chosen or not words]
    if not experiments:
        raise UsageError("Every experiment needs an exercise that the course file leaves out.")
    return experiments


def check_options(options: Mapping[str, float], experiments: Sequence[Experiment]) -> None:
    """Refuse a senseless value, and a setting that none of these experiments has."""
    for key, value in options.items():
        if not any(key in each.defaults for each in experiments):
            names = " or ".join(each.name for each in experiments)
            known = dict.fromkeys(flag(name) for each in experiments for name in each.defaults)
            raise UsageError(f"{flag(key)} is not a setting of {names}. Try {', '.join(known)}.")
        low, high = import_module(PACKAGE).RANGES[key]
        kind, words = (int, "a whole number") if isinstance(low, int) else (int | float, "a number")
        if not (isinstance(value, kind) and low <= value <= high):
            raise UsageError(
                f"{flag(key)} must be {words} from {low:,.10g} to {high:,.10g}, not {value!r}."
            )


def flag(setting: str) -> str:
    return "--" + setting.replace("_", "-")


def _contents(name: str) -> list[object]:
    try:
        return list(vars(import_module(name)).values())
    except Exception as error:  # students are invited to change these files
        path = name.replace(".", "/")
        raise UsageError(f"{path}.py cannot be loaded: {type(error).__name__}: {error}") from None


def _place(each: Experiment) -> tuple[int, int, str]:
    return [*names_by_module(), each.module].index(each.module), each.position, each.name


def _meant_by(word: str, course: Settings) -> list[Experiment]:
    key = word.lower().removesuffix(".png").replace("_", "-")
    named = [each for each in all_experiments() if each.name == key]
    found = named or [each for each in all_experiments() if each.module == key.replace("-", "_")]
    if not found:
        names = [each.name for each in experiments_of(course)]
        close = get_close_matches(key, names, n=1)
        advice = f"Did you mean {close[0]}?" if close else f"There are {', '.join(names)}."
        raise UsageError(f"There is no experiment {word!r}. {advice}")
    if all(each.left_out_by(course) for each in found):
        missing = ", ".join(found[0].left_out_by(course))
        raise UsageError(f"{found[0].name} needs {missing}, which the course file leaves out.")
    return found
