"""The options that several commands share."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from grader.course.outline import EXERCISES, choose
from grader.course.settings import Settings, load_settings
from grader.errors import UsageError

Chosen = Annotated[
    list[str] | None,
    Argument(metavar="[EXERCISE]...", help="Modules or exercises. Default: all."),
]
Answers = Annotated[
    Path | None,
    Option("--path", metavar="DIR", help="Where the answers are. Default: exercises/"),
]
Course = Annotated[
    Path | None,
    Option(
        "--course", metavar="FILE", help="The course file. Default: sgdkit.toml, if there is one."
    ),
]
Jobs = Annotated[int | None, Option(min=1, help="How many processes to use. Default: all cores.")]
Seed = Annotated[int, Option(min=0, help="Decides the cases that the students' kit lacks.")]


def settings_for(course: Path | None, chosen: list[str] | None = None) -> Settings:
    settings = load_settings(course)
    return replace(settings, exercises=choose(chosen, settings.exercises)) if chosen else settings


def answers_folder(path: Path | None) -> Path:
    """The given place, or exercises/ here, or that of the kit, wherever in it the student is."""
    if path is not None:
        if not path.exists():
            raise UsageError(f"There is no folder or file {path}.")
        return path
    if Path("exercises").is_dir():
        return Path("exercises")
    if (EXERCISES.parent / "pyproject.toml").exists():
        return EXERCISES
    raise UsageError("There is no folder exercises/ here. Go to your kit's folder, or give --path.")
