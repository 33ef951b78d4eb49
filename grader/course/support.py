"""The files beside a module's check file that decide its marks, and the version of them all."""

import re
from pathlib import Path

from grader.course.course import EXERCISES, SUPPORT, Course
from grader.course.dependencies import imported_files
from grader.hashing import fingerprint
from grader.storage import files_in

_SUPPORT = f"{EXERCISES}/{SUPPORT}/"
_LEAVES_ITS_FOLDER = re.compile(rb"from\s+\.\.|\bexercises\b")  # few do, and parsing is slow


def checks_version(course: Course, module: str) -> str:
    files = course.module(module).checks, *support_files(course, module)
    return fingerprint(*map(Path.read_bytes, files))


def support_files(course: Course, name: str) -> list[Path]:
    """Its own, the shared ones, and those of other modules that it imports. Symptoms are not."""
    module = course.module(name)
    paths = [*files_in(module.support), *files_in(module.support.parent / "shared")]
    found = {path.relative_to(module.folder).as_posix(): path for path in paths}
    symptoms = f"{_SUPPORT}{name}/symptoms.py", f"{_SUPPORT}{name}/symptoms/"
    found = {key: path for key, path in found.items() if not key.startswith(symptoms)}
    waiting = [(key, path) for key, path in found.items() if path.suffix == ".py"]
    waiting = [(key, path) for key, path in waiting if _LEAVES_ITS_FOLDER.search(path.read_bytes())]
    waiting.append((f"{EXERCISES}/{module.checks.name}", module.checks))
    for importer, file in waiting:  # the list grows meanwhile
        for key in set(imported_files(importer, file.read_bytes())) - found.keys():
            places = (folder / key for folder in course.folders if key.startswith(_SUPPORT))
            if path := next(filter(Path.is_file, places), None):
                found[key] = path
                waiting.append((key, path))
    return [found[key] for key in sorted(found)]
