"""The files that a module's checks or its solution use, and the version of its checks.

A kit must find its stored cases under the name that the course gave them. So only files count
that every kit with this module has, unchanged.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from pathlib import Path

from grader.course.course import EXERCISES, LAB, SOLUTIONS, SUPPORT, Course
from grader.course.dependencies import imported_files, is_indirect
from grader.hashing import fingerprint
from grader.storage import files_in

_SUPPORT = f"{EXERCISES}/{SUPPORT}/"

_Files = dict[str, Path]  # by their names, which start at the course's folder


def checks_version(course: Course, module: str) -> str:
    files = course.module(module).checks, *support_files(course, module)
    return fingerprint(*map(Path.read_bytes, files))


def support_files(course: Course, name: str) -> list[Path]:
    """Those in the module's own folder but its symptoms, and all that its checks use elsewhere."""
    module, own = course.module(name), f"{_SUPPORT}{name}/"
    files = _named(module.folder, files_in(module.support))
    symptoms = f"{own}symptoms.py", f"{own}symptoms/"
    files = {key: path for key, path in files.items() if not key.startswith(symptoms)}
    files |= _named(module.folder, [module.checks])
    found = _with_all_used(course, files, partial(_used_by_checks, course, own))
    return [found[key] for key in sorted(found) if found[key] != module.checks]


def solution_with_imports(course: Course, name: str) -> list[Path]:
    """The module's solution, and the other modules' solutions that it imports."""

    def used_by(key: str, source: bytes) -> Iterator[str]:
        return (it for it in imported_files(key, source) if it.startswith(f"{SOLUTIONS}/"))

    module = course.module(name)
    found = _with_all_used(course, _named(module.folder, [module.solution]), used_by)
    return [found[key] for key in sorted(found)]


def _with_all_used(
    course: Course, files: _Files, used_by: Callable[[str, bytes], Iterable[str]]
) -> _Files:
    found, waiting = dict(files), list(files)
    while waiting:
        if (user := waiting.pop()).endswith(".py"):
            for key in set(used_by(user, found[user].read_bytes())) - found.keys():
                if path := next(filter(Path.is_file, (it / key for it in course.folders)), None):
                    found[key] = path
                    waiting.append(key)
    return found


def _used_by_checks(course: Course, own: str, user: str, source: bytes) -> Iterator[str]:
    """What one file may use. If it finds files by a path, that is all the shared ones too."""
    if not user.startswith(own) or _leaves_its_folder(source):
        # Students edit the stubs.
        left_out = {f"{EXERCISES}/{each}.py" for each in (*course.names, "__init__")}
        imported = (it for it in imported_files(user, source) if it.startswith(f"{EXERCISES}/"))
        yield from set(imported) - left_out
    if is_indirect(source):
        yield from _under(course, f"{_SUPPORT}shared")
        yield from _data_named_in(course, user, source)


def _data_named_in(course: Course, user: str, source: bytes) -> Iterator[str]:
    """Another module's folder may have a file of the same name, which a kit may lack."""
    tested = (path.stem for it in course.folders for path in (it / EXERCISES).glob("test_*.py"))
    folders = (f"{_SUPPORT}{each.removeprefix('test_')}/" for each in tested)
    others = tuple(each for each in folders if not user.startswith(each))
    for key, path in (_under(course, _SUPPORT) | _under(course, f"{EXERCISES}/{LAB}")).items():
        if path.suffix != ".py" and path.name.encode() in source and not key.startswith(others):
            yield key


@lru_cache(maxsize=256)
def _leaves_its_folder(source: bytes) -> bool:
    """Whether it may import from outside. Few files do, and parsing the others would be slow."""
    return EXERCISES.encode() in source or bool(re.search(rb"from\s+\.\.", source))


def _under(course: Course, place: str) -> _Files:
    by_folder = (_named(it, files_in(it / place)) for it in reversed(course.folders))
    return {key: path for files in by_folder for key, path in files.items()}


def _named(course_folder: Path, paths: Iterable[Path]) -> _Files:
    return {path.relative_to(course_folder).as_posix(): path for path in paths}
