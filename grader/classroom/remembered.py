"""The settings that an output folder keeps, so that a later run needs only the input.

Running unconfined is never among them: that has to be asked for each time.
"""

import os
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import msgspec

from grader.archives.items import name_as_text
from grader.classroom.store import OPTIONS, SETTINGS, Store, write_if_changed
from grader.course.assignment import Assignment
from grader.course.course import BUNDLED
from grader.course.course_file import CourseFile, convert
from grader.course.deadline import Deadline, read_deadline
from grader.course.loading import FILE_NAME, load_assignment
from grader.course.typed_toml import read_toml
from grader.errors import UsageError
from grader.record import Record
from grader.views.message import printable
from grader.words import some_of

_NOTICES = "notices.json"


class _Options(msgspec.Struct):
    seed: int = 0
    roster: str | None = None  # the name of its copy
    column: str | None = None
    students: dict[str, list[str]] = {}  # by input, since a pattern fits one layout


class Contents(msgspec.Struct):
    """What a folder holds the grades of. An older one does not know the names."""

    assignment: str | None = None
    course: str | None = msgspec.field(default=None, name="name")
    exercises: list[str] = []


@dataclass(frozen=True)
class Choices:
    """The options of one run. As given on the command line, None is one that was left out."""

    assignment: Assignment | None = None
    seed: int | None = None
    roster: Path | None = None
    column: str | None = None
    students: list[str] | None = None
    recalled: list[str] = field(default_factory=list)  # the options that came from the folder


def recall(out: Path, source: Path, given: Choices) -> Choices:
    """Fill in what was not given from the folder's own settings."""
    folder = out / SETTINGS
    options = _read_options(folder)
    assignment, seed = given.assignment, options.seed
    if not (folder / OPTIONS).exists():
        shown, seed = _shown_by_records(out)
        assignment = assignment or shown
    elif not assignment:
        assignment = load_assignment(folder / FILE_NAME)
    own = Choices(
        assignment,
        seed,
        folder / options.roster if options.roster else None,
        options.column,
        options.students.get(place_of(source)),
    )
    recalled = {
        "--course": not given.assignment and assignment and assignment != load_assignment(BUNDLED),
        "--seed": given.seed is None and own.seed,
        "--roster": not given.roster and own.roster,
        "--column": given.column is None and own.column,
        "--students": given.students is None and own.students,
    }
    return Choices(
        assignment,
        own.seed if given.seed is None else given.seed,
        given.roster or own.roster,
        own.column if given.column is None else given.column or None,
        own.students if given.students is None else [each for each in given.students if each],
        [option for option, value in recalled.items() if value],
    )


def remember(out: Path, source: Path, choices: Choices) -> None:
    """The course file and the roster are copied, as the next assignment's may take their place."""
    folder = out / SETTINGS
    before = _read_options(folder)
    roster = f"roster{choices.roster.suffix.lower()}" if choices.roster else None
    if choices.roster and roster:
        write_if_changed(folder / roster, choices.roster.read_bytes())
    if choices.assignment:
        write_if_changed(folder / FILE_NAME, choices.assignment.to_toml().encode())
    students = before.students | {place_of(source): choices.students or []}
    students = {place: globs for place, globs in students.items() if globs}
    options = _Options(choices.seed or 0, roster, choices.column, students)
    write_if_changed(folder / OPTIONS, msgspec.json.format(msgspec.json.encode(options)) + b"\n")
    if before.roster and before.roster != roster:
        (folder / Path(before.roster).name).unlink(missing_ok=True)


def roster_of(out: Path) -> tuple[Path, str | None, str] | None:
    """The roster's copy, its column, and the assignment's name."""
    options, name = _read_options(out / SETTINGS), _course_table(out).get("assignment", "")
    return (out / SETTINGS / options.roster, options.column, name) if options.roster else None


def deadline_of(out: Path) -> Deadline:
    return read_deadline(convert(_course_table(out), CourseFile))


def remember_notices(out: Path, notices: list[str]) -> None:
    """A report that is made again without the input still says what was found in it."""
    write_if_changed(out / SETTINGS / _NOTICES, msgspec.json.encode([*map(printable, notices)]))


def notices_of(out: Path) -> list[str]:
    with suppress(OSError, ValueError):
        return msgspec.json.decode((out / SETTINGS / _NOTICES).read_bytes(), type=list[str])
    return []


def contents_of(out: Path) -> Contents | None:
    """Read without the course, which may have moved."""
    with suppress(OSError, UsageError, msgspec.ValidationError):
        if table := _course_table(out):
            return msgspec.convert(table, Contents)
    if latest := _latest_record(out):
        return Contents(latest.assignment or None, None, [each.id for each in latest.exercises])
    return None


def refuse_another(out: Path, stored: Contents, wanted: Assignment) -> None:
    """A mended course file is the same assignment, if it has the same name or else shares work."""
    course, ids = wanted.course, {each.id for each in wanted.exercises}
    is_unnamed = stored.assignment in (None, stored.course or course.name)
    if stored.course not in (None, course.name) or (
        stored.exercises
        and not any(id.partition(".")[0] in course.names for id in stored.exercises)
    ):
        theirs, ours = f"another course, {stored.course or 'with other modules'}", course.name
    elif is_unnamed:
        shares_work = not stored.exercises or not ids.isdisjoint(stored.exercises)
        if ids == {*stored.exercises} or (wanted.name == course.name and shares_work):
            return
        theirs = f"another assignment ({some_of(stored.exercises, 3)})"
        ours = wanted.name if wanted.name != course.name else "these exercises"
    elif stored.assignment == wanted.name:
        return
    else:
        theirs, ours = str(stored.assignment), wanted.name
    raise UsageError(
        f"{out} holds the grades of {theirs}, and not of {ours}. Give each assignment an --out "
        "of its own."
    )


def place_of(source: Path) -> str:
    return name_as_text(os.fsencode(source.resolve()))


def _course_table(out: Path) -> dict[str, Any]:
    return read_toml(out / SETTINGS / FILE_NAME, dict[str, Any])


def _read_options(folder: Path) -> _Options:
    try:
        return msgspec.json.decode((folder / OPTIONS).read_bytes(), type=_Options)
    except (FileNotFoundError, NotADirectoryError):
        return _Options()
    except ValueError as error:
        raise UsageError(
            f"{folder / OPTIONS} is damaged ({error}). Delete it, and give all the options again."
        ) from None


def _shown_by_records(out: Path) -> tuple[Assignment | None, int]:
    """The exercises, points and seed of a folder that has records, but no saved settings."""
    if not (latest := _latest_record(out)):
        return None, 0
    points = {result.id: result.max_score for result in latest.exercises}
    usual = load_assignment(teaching=True)
    exercises = [replace(e, points=points[e.id]) for e in usual.course.exercises if e.id in points]
    shown = replace(usual, name=latest.assignment or usual.name, exercises=tuple(exercises))
    return shown if exercises else None, latest.seed


def _latest_record(out: Path) -> Record | None:
    store = Store(out)
    graded = [each for each in store.read_all()[0].values() if each.exercises]
    return max(
        graded, key=lambda each: store.record_path(each.student).stat().st_mtime_ns, default=None
    )
