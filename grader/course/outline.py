"""Exercises as the check files declare them.

They are read without importing those files, which keeps `hint` and `--help` quick.
"""

import ast
from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass
from pathlib import Path

from grader.course.dependencies import top_level
from grader.errors import UsageError


@dataclass(frozen=True)
class Exercise:
    """Declared in a check file as `NAME = Exercise("module.name", points=..., hints=(...))`."""

    id: str
    _: KW_ONLY
    points: float
    hints: tuple[str, ...] = ()
    imports: tuple[str, ...] = ()  # the packages that it may use beside the course's
    time: float = 1  # how many times the assignment's CPU limit it may use

    @property
    def module(self) -> str:
        return self.id.partition(".")[0]

    @property
    def name(self) -> str:
        return self.id.partition(".")[2]


def names_by_module(exercises: Iterable[Exercise]) -> dict[str, list[str]]:
    names: dict[str, list[str]] = {}
    for exercise in exercises:
        names.setdefault(exercise.module, []).append(exercise.name)
    return names


def choose(wanted: list[str], among: tuple[Exercise, ...]) -> tuple[Exercise, ...]:
    """The exercises that some ids, modules or bare names stand for, in the course's order."""
    chosen: set[str] = set()
    for word in wanted:
        key = Path(word).name.lower().removesuffix(".py")
        # `adaline` is the module and `Adaline` the exercise. Otherwise letter case is ignored.
        found = (
            [each.id for each in among if word == each.name != each.module]
            or [each.id for each in among if key in (each.id.lower(), each.module)]
            or [each.id for each in among if key == each.name.lower()]
        )
        if not found:
            raise UsageError(_unknown(word, among))
        chosen.update(found)
    return tuple(each for each in among if each.id in chosen)


def _unknown(word: str, among: tuple[Exercise, ...]) -> str:
    from difflib import get_close_matches

    modules = list(names_by_module(among))
    known = [*modules, *(each.id for each in among), *(each.name for each in among)]
    close = get_close_matches(word, known, n=1)
    advice = f"Did you mean {close[0]}?" if close else f"The modules are {', '.join(modules)}."
    return f"This course has no exercise or module {word!r}. {advice}"


def read_declarations(path: Path) -> tuple[float, list[Exercise]]:
    """A check file's `POSITION` and its exercises."""
    position, exercises = float("inf"), list[Exercise]()
    text = path.read_bytes()
    # A file without exercises is a student's own test, and may have syntax errors.
    if b"Exercise(" not in text:
        return position, exercises
    # A broken file has no statements. Parsing it under its name raises the error to show.
    for statement in top_level(text) or ast.parse(text, path).body:
        match statement:
            case ast.Assign(targets=[ast.Name("POSITION")], value=value):
                position = ast.literal_eval(value)
            case ast.Assign(
                value=ast.Call(ast.Name("Exercise"), [ast.Constant(str(id))], keywords)
            ):
                given = {str(word.arg): ast.literal_eval(word.value) for word in keywords}
                exercises.append(Exercise(id, **given))
    return position, exercises
