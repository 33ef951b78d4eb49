"""Finds the course, and reads one of its assignments from the course file."""

from dataclasses import dataclass, replace
from pathlib import Path

from grader.course.assignment import Assignment
from grader.course.course import BUNDLED, EXERCISES, SOLUTIONS, SUPPORT, Course, Module
from grader.course.course_file import CourseFile, overridden, read_course_file
from grader.course.outline import choose, names_by_module, read_declarations
from grader.course.term import listed_assignments, top_level_assignment, whole_course
from grader.errors import UsageError

FILE_NAME = "sgdkit.toml"
_DEFAULTS = f"{EXERCISES}/{SUPPORT}/course.toml"  # the same keys, as the course's author set them


def load_assignment(
    path: Path | None = None,
    name: str | None = None,
    *,
    teaching: bool = False,
    one: bool = False,
    usual: str | None = None,
    optional: bool = False,
) -> Assignment:
    """The named assignment or else the default one, of the course that `path` or this folder has.

    teaching  A folder without solutions is a student's, and is not taken for the course. Where
              the file lists a term's assignments, the default is the whole course.
    one       Exactly one of a term's assignments is needed, so it must be clear which.
    usual     The one to take then, if the term has it.
    optional  The optional modules count too, unless the course file chooses the exercises.
    """
    folder, file, path = _locate(path, teaching)
    try:
        choices = _choices(folder, file)
        default, course = choices.default, choices.default.course
        if name is not None:
            return choices.named(name or default.name)
        if choices.term and one and not file.assignment:
            return _only_one(choices, file, usual)
        if choices.term and teaching and not one:
            return whole_course(course, list(choices.term.values()), default)
        if optional and course.optional and not (file.exercises or file.assignment):
            return whole_course(course, list(choices.built_in.values()), default)
        return choices.named(default.name)
    except UsageError as error:
        raise UsageError(f"{path}: {error}" if path else str(error)) from None


def is_course(folder: Path) -> bool:
    return (folder / EXERCISES / SUPPORT).is_dir()


def _locate(path: Path | None, teaching: bool) -> tuple[Path, CourseFile, Path | None]:
    """The course's folder, and the content and path of the course file."""
    if path and path.is_dir():
        folder, path = _folder_above(path, teaching), path / FILE_NAME
        path = path if path.is_file() else None
    else:
        starts = [path.parent, Path()] if path else [Path()]
        folders = (_folder_above(each, teaching) for each in starts)
        folder = next((each for each in folders if each != BUNDLED), BUNDLED)
        files = (Path(FILE_NAME), folder / FILE_NAME)
        path = path or next((each for each in files if each.is_file()), None)
    file = read_course_file(path) if path else CourseFile()
    if path and file.course is not None:
        folder = _named_folder(path, file.course)
    return folder, file, path


def _folder_above(start: Path, teaching: bool) -> Path:
    for folder in (start.resolve(), *start.resolve().parents):
        if is_course(folder) and (not teaching or (folder / SOLUTIONS).is_dir()):
            return folder
    return BUNDLED


def _named_folder(path: Path, name: str) -> Path:
    folder = BUNDLED if name == "bundled" else (path.parent / name).resolve()
    if not is_course(folder):
        raise UsageError(f"{path}: `course` names {folder}, which is no course. Has it moved?")
    return folder


def _read_if_there(path: Path) -> CourseFile:
    return read_course_file(path) if path.is_file() else CourseFile()


def _course(folder: Path, top: CourseFile, defaults: CourseFile) -> Course:
    modules = _modules_in(folder)
    if top.bundled:
        bundled = _choices(BUNDLED, CourseFile()).default
        wanted = () if top.bundled is True else choose(top.bundled, bundled.course.exercises)
        names, own = names_by_module(wanted or bundled.exercises), {it.name for it in modules}
        modules = [bundled.course.module(name) for name in names if name not in own] + modules
    if not modules:
        raise UsageError(f"{folder / EXERCISES} has no test_*.py that declares an exercise.")
    modules.sort(key=lambda module: module.position)
    name = top.name or "course"
    title = name if top.title is None else top.title
    course = Course(folder, name, title, tuple(modules), tuple(top.imports or ()))
    if not defaults.exercises:
        return course
    required = names_by_module(choose(defaults.exercises, course.exercises))
    return replace(course, optional=tuple(each for each in course.names if each not in required))


def _modules_in(folder: Path) -> list[Module]:
    modules = []
    for path in sorted((folder / EXERCISES).glob("test_*.py")):
        name = path.stem.removeprefix("test_")
        try:
            position, exercises = read_declarations(path)
        except (SyntaxError, ValueError, TypeError) as error:
            raise UsageError(f"The exercises in {path} cannot be read: {error}") from None
        if exercises and all(each.module == name for each in exercises):
            modules.append(Module(name, folder, tuple(exercises), position))
    return modules


@dataclass(frozen=True)
class _Choices:
    """The assignments that there are to choose from."""

    default: Assignment  # as the file's top level describes it
    term: dict[str, Assignment]  # the file's [assignments]
    built_in: dict[str, Assignment]  # those that come with the course

    def named(self, name: str) -> Assignment:
        known = self.term | {key: it for key, it in self.built_in.items() if key not in self.term}
        known.setdefault(self.default.name, self.default)
        if name not in known:
            raise UsageError(f"There is no assignment {name!r}. There are {', '.join(known)}.")
        return known[name]


def _choices(folder: Path, file: CourseFile) -> _Choices:
    defaults, own = _read_if_there(folder / _DEFAULTS), _read_if_there(folder / FILE_NAME)
    # Another course file takes only the description from the course's own one.
    description = CourseFile(
        name=own.name, title=own.title, imports=own.imports, bundled=own.bundled
    )
    top = overridden(overridden(defaults, description), file)
    course = _course(folder, top, defaults)
    if not file.exercises and top.practice is None:
        top.practice = list(course.optional)
    choices = _Choices(
        top_level_assignment(course, top.assignment or course.name, top),
        listed_assignments(course, file, top, in_sequence=True),
        listed_assignments(course, defaults, top, in_sequence=False),
    )
    listed = choices.term | choices.built_in
    if choices.term and file.assignment and not file.exercises and file.assignment not in listed:
        raise UsageError(f"`assignment` is {file.assignment!r}, but there are {', '.join(listed)}.")
    return choices


def _only_one(choices: _Choices, file: CourseFile, usual: str | None) -> Assignment:
    """Which of a term's assignments is meant, where none is named."""
    if usual in choices.term:
        return choices.term[usual]
    if len(choices.term) > 1 or file.exercises:
        raise UsageError(f"Say which assignment, with --assignment: {', '.join(choices.term)}.")
    return next(iter(choices.term.values()))
