"""The experiments' settings as options of the command line. It imports nothing heavy."""

import ast
from collections.abc import Iterable
from contextlib import suppress

from grader.course.course import EXERCISES, LAB, Course
from grader.errors import UsageError

Setting = bool | int | float | str


def flag(setting: str) -> str:
    return "--" + setting.replace("_", "-")


def split_arguments(arguments: Iterable[str]) -> tuple[list[str], dict[str, str]]:
    """The names, and the settings that are given as `--name value` or `--name=value`."""
    names, settings, rest = [], {}, iter(arguments)
    for word in rest:
        if not word.startswith("--"):
            names.append(word)
            continue
        option, equals, attached = word.partition("=")
        if (value := attached if equals else next(rest, None)) is None:
            raise UsageError(f"{option} needs a value.")
        settings[option.removeprefix("--").replace("-", "_")] = value
    return names, settings


def declared_flags(course: Course) -> list[str]:
    """Read without importing the experiments, which keeps `--help` quick."""
    names: set[str] = set()
    for path in (path for each in course.folders for path in (each / EXERCISES / LAB).glob("*.py")):
        with suppress(SyntaxError):
            for node in ast.parse(path.read_bytes()).body:
                match node:
                    case ast.FunctionDef(decorator_list=[ast.Call(ast.Name("experiment"))]):
                        names.update(each.arg for each in node.args.kwonlyargs)
    return sorted(map(flag, names))
