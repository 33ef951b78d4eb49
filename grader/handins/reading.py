"""Turns a hand-in into a submission."""

from itertools import pairwise
from pathlib import Path

from grader.archives.items import file_item, list_folder, name_of
from grader.course.course import EXERCISES, LAB, SUPPORT, Course
from grader.errors import UsageError
from grader.handins.handin import HandIn
from grader.handins.unpacking import unpack
from grader.submission.files import folder_of
from grader.submission.finding import find_answers
from grader.submission.source import Submission

_KIT_FILES = {".gitignore", "LICENSE", "README.md", "__init__.py", "conftest.py", "sgdkit.toml"}
_KIT_FOLDERS = {SUPPORT, "_kit", "set-aside", "grader"}
# Inside exercises/. All but the first are from the kits of version 0.1.0.
_KIT_SUBFOLDERS = (LAB, "bank", "cases", "checking", "experiments", "symptoms", "trials")


def read_path(path: Path, course: Course) -> Submission:
    """The submission in one student's folder, zip or file."""
    if not path.exists():
        raise UsageError(f"There is no folder or file {path}.")
    items = list_folder(path) if path.is_dir() else [file_item(path)]
    return read_hand_in(HandIn(name_of(path), items), course)


def read_hand_in(hand_in: HandIn, course: Course) -> Submission:
    contents = unpack(hand_in.items)
    from_kit = _from_kit(course, [file.path for file in contents.files])
    submission = find_answers(course, contents.files, contents.unread, from_kit)
    submission.notes.extend(hand_in.notes)
    submission.flags.extend(hand_in.flags)
    return submission


def _from_kit(course: Course, paths: list[str]) -> set[str]:
    """The files that students got, and are not meant to work in."""
    checks = {f"test_{module}.py" for module in course.names}
    names = _KIT_FILES | checks | {f"{module}.md" for module in course.names}
    # A kit's exercises/ may be the top of the hand-in, or have been renamed.
    beside_checks = {folder_of(path) for path in paths if path.rpartition("/")[2] in checks}
    support = tuple(f"{folder}{each}/" for folder in beside_checks for each in _KIT_SUBFOLDERS)

    def is_from_kit(path: str) -> bool:
        *folders, name = path.split("/")
        return (
            not _KIT_FOLDERS.isdisjoint(folders)
            or path.startswith(support)
            or any((EXERCISES, each) in pairwise(folders) for each in _KIT_SUBFOLDERS)
            or name in names
            or name.endswith(".whl")
        )

    return set(filter(is_from_kit, paths))
