"""Builds assignments from a course file, each knowing which ones come before and after it."""

import math
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from grader.course.assignment import Assignment, Limits
from grader.course.course import Course
from grader.course.course_file import (
    CourseFile,
    LimitSettings,
    Name,
    Points,
    Settings,
    Table,
    checked,
    convert,
    overridden,
    values_set,
)
from grader.course.deadline import read_deadline
from grader.course.outline import Exercise, choose, names_by_module
from grader.course.questions import read_questions
from grader.errors import UsageError

Exercises = tuple[Exercise, ...]


def top_level_assignment(course: Course, name: str, top: CourseFile) -> Assignment:
    return _assignment(course, name, top, CourseFile())


def listed_assignments(
    course: Course, file: CourseFile, top: CourseFile, *, in_sequence: bool
) -> dict[str, Assignment]:
    """The file's [assignments.NAME]. They inherit the points, limits and deadline of `top`.

    `in_sequence` makes them a term, in which each builds on those above it.
    """
    settings, standalone = {}, []
    for name, table in (file.assignments or {}).items():
        checked("assignments.NAME", name, Name)
        with _in_table(name):
            settings[name] = convert(table, Settings)
            if not settings[name].exercises:
                raise UsageError("It needs a list of `exercises`.")
            standalone.append(_assignment(course, name, settings[name], top))
    if in_sequence and settings and file.questions is not None and not file.exercises:
        raise UsageError("Say whose `questions` these are, as in [assignments.hw1.questions].")
    asked = Counter(question.id for each in standalone for question in each.questions)
    if twice := [id for id, count in asked.items() if count > 1]:
        raise UsageError(f"Two assignments have the question {twice[0]!r}. Each needs its own id.")
    assignments = {}
    for index, name in enumerate(settings):
        before = _exercises_of(standalone[:index]) if in_sequence else ()
        after = _exercises_of(standalone[index + 1 :]) if in_sequence else ()
        assignment = _assignment(course, name, settings[name], top, before, after)
        assignments[name] = replace(assignment, asked_elsewhere=tuple(asked))
    return assignments


def whole_course(course: Course, assignments: list[Assignment], default: Assignment) -> Assignment:
    """Every exercise, with the highest limits of any of the assignments."""
    limits = [each.limits for each in (default, *assignments)]
    highest = Limits(max(it.cpu_seconds for it in limits), max(it.memory_mb for it in limits))
    counted = {each.id: each for each in default.exercises}
    exercises = tuple(counted.get(each.id, each) for each in course.exercises)
    return Assignment(course, course.name, exercises, highest)


@contextmanager
def _in_table(name: str) -> Iterator[None]:
    try:
        yield
    except UsageError as error:
        raise UsageError(f"[assignments.{name}]: {error}") from None


def _exercises_of(assignments: list[Assignment]) -> Exercises:
    return tuple(exercise for each in assignments for exercise in each.exercises)


def _assignment(
    course: Course,
    name: str,
    own: Settings,
    top: CourseFile,
    before: Exercises = (),
    after: Exercises = (),
) -> Assignment:
    """`before` and `after` are the exercises of the term's other assignments."""
    limits = convert((top.limits or {}) | (own.limits or {}), LimitSettings)
    exercises = _with_points(course.exercises, top.points, course)
    if own.exercises:
        exercises = choose(own.exercises, exercises)
    exercises = _with_points(exercises, own.points, course)
    if own.earlier is not None:
        before = choose(own.earlier, course.exercises)
    if own.builds_on is not None:
        builds_on = _modules(choose(own.builds_on, course.exercises))
    else:
        builds_on = _taught_before(exercises, course) - _modules(after) | _modules(before)
    builds_on -= _modules(exercises)
    practice = _modules(choose(own.practice or [], course.exercises))
    practice -= builds_on | _modules(exercises)
    earlier = {each.id for each in before} - {each.id for each in exercises}
    return Assignment(
        course,
        name,
        exercises,
        Limits(**values_set(limits)),
        builds_on=tuple(each for each in course.names if each in builds_on),
        earlier=tuple(each.id for each in course.exercises if each.id in earlier),
        questions=read_questions(course, own.questions or {}),
        deadline=read_deadline(overridden(top, own)),
        practice=tuple(each for each in course.names if each in practice),
    )


def _modules(exercises: Exercises) -> set[str]:
    return set(names_by_module(exercises))


def _taught_before(exercises: Exercises, course: Course) -> set[str]:
    """The modules before the last of these exercises. Optional modules stand outside that order."""
    required = [each for each in course.names if each not in course.optional]
    positions = [required.index(each.module) for each in exercises if each.module in required]
    return set(required[: max(positions, default=0)])


def _with_points(exercises: Exercises, table: Table | None, course: Course) -> Exercises:
    """Single exercises are set first. The rest of a module's total is shared in proportion."""
    totals = []
    for name, value in _with_dotted_keys(table or {}).items():
        total = checked(name, value, Points)
        ids = {each.id for each in choose([name], course.exercises)}
        group = [each for each in exercises if each.id in ids]
        if not group:
            raise UsageError(f"{name!r} has points, but `exercises` leaves it out.")
        totals.append((name, total, group))
    points: dict[str, float] = {}
    for name, total, group in sorted(totals, key=lambda entry: len(entry[2])):
        left = total - sum(points.get(each.id, 0) for each in group)
        rest = [each for each in group if each.id not in points]
        if left < -1e-9 or (not rest and not math.isclose(left, 0, abs_tol=1e-9)):
            raise UsageError(f"The points of {name!r} disagree with those of its exercises.")
        points |= _shared_out(left, rest)
    return tuple(replace(each, points=points.get(each.id, each.points)) for each in exercises)


def _shared_out(total: float, exercises: list[Exercise]) -> dict[str, float]:
    """In hundredths that add up to the total. If none has points so far, the shares are equal."""
    has_points = any(each.points for each in exercises)
    weights = [each.points if has_points else 1 for each in exercises]
    shares = {}
    for index, exercise in enumerate(exercises):
        shares[exercise.id] = round(total * weights[index] / (sum(weights[index:]) or 1), 2)
        total -= shares[exercise.id]
    return shares


def _with_dotted_keys(table: Table) -> Table:
    """TOML reads an unquoted `module.name = 5` as a table within the table."""
    flat: Table = {}
    for key, value in table.items():
        if isinstance(value, dict):
            flat |= {f"{key}.{inner}": each for inner, each in value.items()}
        else:
            flat[key] = value
    return flat
