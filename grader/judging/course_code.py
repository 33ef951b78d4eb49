"""Hashes just the part of a course's code that one exercise depends on.

Where reading the code cannot show what that is, it is taken to be all of the course.
"""

import inspect
import sys
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from grader.course.bank import Bank
from grader.course.check_definition import Check, checks_in
from grader.course.course import EXERCISES, SOLUTIONS
from grader.course.dependencies import imported_files, is_indirect, part_for_checks
from grader.course.outline import Exercise
from grader.hashing import digest
from grader.judging.course_files import course_files, files_digest
from grader.judging.verdicts import Group
from grader.storage import files_in


class CourseCode:
    """It reads each file once, so make a new one after an edit."""

    def __init__(self, bank: Bank) -> None:
        self._bank, self._course = bank, bank.course
        self._import_digests: dict[tuple[Path, ...], str] = {}

    def of_trials(self, checks: list[Check]) -> str:
        """All that the answer meets in these checks: their cases, and the code of their trials."""
        firsts = [group.checks[0] for group in Group.all_of(checks)]
        # By its module, as the worker finds it. A decorated trial's code is the decorator's.
        homes = [Path(inspect.getfile(sys.modules[each.trial.__module__])) for each in firsts]
        runs = [
            (home.parent.name, each.trial.__name__, bool(each.oracle), self._given(each))
            for home, each in zip(homes, firsts, strict=True)
        ]
        files = sorted(set(homes))
        return digest((runs, files_digest(files), self._of_imports(*files)))

    def of_checks(self, module: str, checks: Sequence[Check]) -> str:
        """These checks, with their cases, their trials, and all that their file imports."""
        file = self._course.module(module).checks
        others = {each.verdict.__name__ for each in checks_in(self._course.code, module)}
        others -= {each.verdict.__name__ for each in checks}
        cases = [(each.name, self._given(each)) for each in checks]
        return digest((cases, part_for_checks(file.read_bytes(), others), self._of_imports(file)))

    def of_symptoms(self, exercise: Exercise) -> str:
        support = self._course.module(exercise.module).support
        found = [*support.glob("symptoms.py"), *files_in(support / "symptoms")]
        files = [each for each in found if each.suffix == ".py"]
        return digest((files_digest(files), self._of_imports(*files)))

    def _given(self, check: Check) -> list[str]:
        return [*map(digest, self._bank.case_set(check).given)]

    def _of_imports(self, *files: Path) -> str:
        """A hash of all that these files import, directly or not."""
        if files not in self._import_digests:
            found, waiting = set[Path](), list(files)
            while waiting and not is_indirect(waiting[-1].read_bytes()):
                new = self._imported_by(waiting.pop()) - found
                found |= new
                waiting += new
            is_traced = not waiting  # or else the last of those is indirect
            self._import_digests[files] = (
                files_digest(sorted(found)) if is_traced else self._everything
            )
        return self._import_digests[files]

    def _imported_by(self, file: Path) -> set[Path]:
        root = next(it for it in reversed(self._course.folders) if _is_part_of(it, file))
        names = set(imported_files(file.relative_to(root).as_posix(), file.read_bytes()))
        own = (name for name in names if name.startswith((f"{EXERCISES}/", f"{SOLUTIONS}/")))
        places = (folder / name for name in own for folder in self._course.folders)
        return set(filter(Path.is_file, places))

    @cached_property
    def _everything(self) -> str:
        return files_digest(course_files(self._course))


def _is_part_of(course_folder: Path, file: Path) -> bool:
    return any(file.is_relative_to(course_folder / part) for part in (EXERCISES, SOLUTIONS))
