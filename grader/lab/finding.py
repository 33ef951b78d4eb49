"""Finds a course's experiments, and those that some words stand for."""

from collections.abc import Sequence
from difflib import get_close_matches
from typing import Any

from grader.course.assignment import Assignment
from grader.course.course import EXERCISES, LAB, Course
from grader.course.experiments import Experiment
from grader.course.importing import import_part
from grader.errors import UsageError


def declared_experiments(course: Course) -> set[Experiment]:
    values = (value for contents in lab_modules(course).values() for value in contents.values())
    return {each for each in values if isinstance(each, Experiment)}


def all_experiments(course: Course) -> list[Experiment]:
    """Those that the course has the exercises for, in its order."""
    ids, modules = {each.id for each in course.exercises}, list(course.names)
    found = declared_experiments(course)
    possible = (each for each in found if each.module in modules and ids.issuperset(each.needs))
    return sorted(possible, key=lambda it: (modules.index(it.module), it.position, it.name))


def experiments_of(assignment: Assignment, module: str | None = None) -> list[Experiment]:
    """Those that students can run by the time of this assignment: all, or one lesson's."""
    allowed = [each for each in all_experiments(assignment.course) if not _lacks(each, assignment)]
    return [each for each in allowed if module in (None, each.module)]


def choose_experiments(words: Sequence[str], assignment: Assignment) -> list[Experiment]:
    """The experiments that some names or modules stand for. No words stand for all."""
    chosen = {each for word in words for each in _meant_by(word, assignment)}
    experiments = [each for each in experiments_of(assignment) if each in chosen or not words]
    if not experiments:
        raise UsageError("No experiment can be run with just this assignment's exercises.")
    return experiments


def lab_modules(course: Course) -> dict[str, dict[str, Any]]:
    """The globals of each file in the course's lab folder, by its name."""
    paths = (path for folder in course.folders for path in (folder / EXERCISES / LAB).glob("*.py"))
    names = sorted({path.stem for path in paths})
    return {name: vars(import_part(course.code, f"{LAB}.{name}")) for name in names}


def _lacks(experiment: Experiment, assignment: Assignment) -> list[str]:
    available = {exercise.id for exercise in assignment.available}
    lesson = (
        [] if any(m.name == experiment.module for m in assignment.modules) else [experiment.module]
    )
    return [id for id in experiment.needs if id not in available] or lesson


def _meant_by(word: str, assignment: Assignment) -> list[Experiment]:
    key = word.lower().removesuffix(".png").replace("_", "-")
    named = [each for each in all_experiments(assignment.course) if each.name == key]
    found = named or [
        each for each in all_experiments(assignment.course) if each.module == key.replace("-", "_")
    ]
    if not found:
        names = [each.name for each in experiments_of(assignment)]
        close = get_close_matches(key, names, n=1)
        advice = f"Did you mean {close[0]}?" if close else f"There are {', '.join(names)}."
        raise UsageError(f"There is no experiment {word!r}. {advice}")
    if all(_lacks(each, assignment) for each in found):
        missing = ", ".join(_lacks(found[0], assignment))
        raise UsageError(f"{found[0].name} needs {missing}, which is not part of this assignment.")
    return found
