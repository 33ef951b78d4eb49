"""Chooses the files of a course that an assignment's students get."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from grader.course.assignment import Assignment
from grader.course.bank import SHIPPED
from grader.course.course import EXERCISES, LAB, SUPPORT, Course
from grader.course.dependencies import imported_files
from grader.course.experiments import Experiment
from grader.course.pictures import pictures_in
from grader.errors import UsageError
from grader.lab.finding import experiments_of
from grader.storage import is_litter

Paths = dict[str, Path]  # by their names under exercises/
_AUTHORS_OWN = (f"{SUPPORT}/course.toml", f"{SUPPORT}/stubs.sha256", f"{SHIPPED}/")
_PICTURES = f"{SUPPORT}/pictures/"  # each goes out with the lessons that show it


def handed_out(assignment: Assignment) -> Paths:
    """By name and by use, so that nothing later gets in, nor a worked copy left lying around."""
    course, found = assignment.course, _candidates(assignment)
    supports = [f"{SUPPORT}/{each}/" for each in ("shared", *(m.name for m in assignment.modules))]
    chosen = {name for name in found if "/" not in name or name.startswith(tuple(supports))}
    if experiments := experiments_of(assignment):
        files = (vars(sys.modules[each.draw.__module__])["__file__"] for each in experiments)
        places = set(map(Path, files))
        chosen |= {name for name, path in found.items() if path in places}
        # The settings' ranges are found by their name, and never imported.
        lab = (name for name in found if re.fullmatch(rf"{LAB}/\w+\.py", name))
        chosen |= {name for name in lab if _is_only_ranges(course, name)}
    waiting = [name for name in chosen if name.endswith(".py")]
    while waiting:
        name = waiting.pop()
        new = found.keys() & set(_imported(name, found[name])) - chosen
        chosen |= new
        waiting += new
    chosen |= _data(found, chosen, course)
    for lesson in [found[name] for name in chosen if re.fullmatch(r"[^/]+\.md", name)]:
        for path in pictures_in(_text(lesson), lesson.parent).values():
            name = path.relative_to(lesson.parent.resolve()).as_posix()
            found[name] = path
            chosen.add(name)
    for name in chosen:
        _refuse_answers(found[name], course)
    return {f"{EXERCISES}/{name}": found[name] for name in sorted(chosen)}


def _is_only_ranges(course: Course, name: str) -> bool:
    values = vars(course.code.load(name.removesuffix(".py").replace("/", ".")))
    return "RANGES" in values and not any(isinstance(it, Experiment) for it in values.values())


def _candidates(assignment: Assignment) -> Paths:
    found = {}
    for folder in reversed(assignment.course.folders):
        root = folder / EXERCISES
        own = [each for each in assignment.modules if each.folder == folder]
        replaced = [root / SUPPORT / m.name for m in assignment.modules if m not in own]
        paths = [root / name for name in ("conftest.py", "__init__.py", "numpy.md")]
        paths += [path for each in own for path in (each.checks, each.lesson)]
        for path in (*paths, *(root / SUPPORT).rglob("*"), *(root / LAB).rglob("*")):
            name = path.relative_to(root)
            is_left_out = is_litter(name) or name.as_posix().startswith((*_AUTHORS_OWN, _PICTURES))
            if path.is_file() and not is_left_out and not any(map(path.is_relative_to, replaced)):
                found[name.as_posix()] = path
    return found


def _imported(name: str, path: Path) -> Iterator[str]:
    """The names that the packages around a file, and its imports, could stand for."""
    yield from (str(each / "__init__.py") for each in PurePosixPath(name).parents)
    for each in imported_files(f"{EXERCISES}/{name}", path.read_bytes()):
        if each.startswith(f"{EXERCISES}/"):
            yield each.removeprefix(f"{EXERCISES}/")


def _data(found: Paths, chosen: set[str], course: Course) -> set[str]:
    """All data but another module's, and what only code that stays behind has a use for."""
    code = {name: _text(path) for name, path in found.items() if name.endswith(".py")}
    modules = {p.stem for each in course.folders for p in (each / EXERCISES).glob("test_*.py")}
    others = tuple(f"{SUPPORT}/{name.removeprefix('test_')}/" for name in modules)
    data = set()
    for name in found.keys() - code.keys() - chosen:
        users = {user for user, text in code.items() if found[name].name in text}
        if not name.startswith(others) and (users & chosen or not users):
            data.add(name)
    # A README goes with what it describes.
    folders = {found[name].parent for name in data | chosen if found[name].stem != "README"}
    return {name for name in data if found[name].parent in folders}


def _refuse_answers(path: Path, course: Course) -> None:
    defined = re.findall(r"^(?:def|class) (\w+)", _text(path), re.M)
    for name in course.exercise_names.intersection(defined) if path.suffix != ".md" else ():
        raise UsageError(f"{path} defines {name}, which may be an answer. Move or rename it.")


def _text(path: Path) -> str:
    return path.read_bytes().decode(errors="replace")
