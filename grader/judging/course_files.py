"""The files of a course and of the engine that bear on a grade, and their hashes."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

from grader.course.course import EXERCISES, SOLUTIONS, SUPPORT, Course
from grader.hashing import digest, fingerprint
from grader.storage import files_in

# These are made from the others, or reach a record only through the assignment or the decisions.
_LEFT_OUT = (
    f"{EXERCISES}/*.md",
    f"{SUPPORT}/bank/*",
    f"{SUPPORT}/course.toml",
    f"{SOLUTIONS}/*.rubrics.toml",
)


def course_files(course: Course) -> list[Path]:
    folders = (folder / part for folder in course.folders for part in (EXERCISES, SOLUTIONS))
    files = (path for folder in folders for path in files_in(folder))
    return [path for path in files if not any(map(path.match, _LEFT_OUT))]


def files_digest(paths: Iterable[Path]) -> str:
    """It stays the same when the course is moved, or its line ends are changed."""
    return digest([(path.name, fingerprint(path.read_bytes())) for path in paths])


@cache
def engine_digest() -> str:
    return files_digest(files_in(Path(__file__).parents[1]))
