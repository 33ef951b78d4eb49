"""A class is graded, and then graded again after each of the changes that an instructor makes."""

import os
import re
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path
from unittest.mock import patch

from benchmarks.classes import students
from benchmarks.course import COURSE, WHOLE
from benchmarks.grading import grade
from benchmarks.timing import SGDKIT, Figure, timed
from grader.course.course import EXERCISES, SOLUTIONS, SUPPORT
from grader.course.outline import names_by_module


def after_changes(folder: Path, size: int, modules: Sequence[str] = ()) -> Iterator[Figure]:
    """The cache is new, or an earlier run's cases and tables for the same edits would help."""
    with patch.dict(os.environ, SGDKIT_CACHE=str(folder / "cache")):
        yield from _runs(folder, size, modules or list(names_by_module(WHOLE.exercises)))


def _runs(folder: Path, size: int, modules: Sequence[str]) -> Iterator[Figure]:
    """Each change stays, so a run differs from the one before in that change alone."""
    everyone, handed_in, course = list(students(size)), folder / "regraded", folder / "edited"
    for student in everyone:
        student.write_modules(handed_in / student.name)
    for part in (EXERCISES, SOLUTIONS):
        shutil.copytree(COURSE.folder / part, course / part)
    file = course / "sgdkit.toml"
    file.touch()
    first = grade(handed_in, everyone, "--course", file)
    yield f"first run of {size}", f"{first.seconds:.2f} s, {first.cpu_seconds:.1f} CPU s"

    def again() -> str:
        this = grade(handed_in, everyone, "--course", file)
        times = f"{this.seconds:.2f} s, {this.cpu_seconds:.1f} CPU s"
        return f"{first.seconds / this.seconds:.1f}x as fast: {times}"

    file.write_text("[points]\ngradients = 31\nadaline = 17\n", "utf-8")
    yield "after new points", again()
    with (handed_in / everyone[0].name / "sgd.py").open("ab") as work:
        work.write(b"\n# handed in again\n")
    yield "after one resubmission", again()
    for module in modules:
        checks = course / EXERCISES / f"test_{module}.py"
        for title, count in (("one check", 1), ("all checks", 0)):
            checks.write_text(_mended(checks.read_text("utf-8"), count), "utf-8")
            yield f"after {title} of {module}", again()
        checks.write_text(_mended(checks.read_text("utf-8"), 0), "utf-8")
        timed(*SGDKIT, "stubs", cwd=course)
        yield "the same, once `stubs` has run", again()
        with (course / EXERCISES / SUPPORT / module / "trials.py").open("ab") as trials:
            trials.write(b"# mended\n")
        timed(*SGDKIT, "stubs", cwd=course)
        yield f"after the trials of {module}, and `stubs`", again()


def _mended(checks: str, count: int) -> str:
    """Rewords the last laws, or all for 0. That costs as much as any other edit of them."""
    verdicts = re.finditer(r'def test_\w+\([^)]*\bseen\b[^)]*\) -> None:\n    """', checks)
    if not (places := [each.end() for each in verdicts]):
        raise RuntimeError("No check was found to change.")
    for place in reversed(places[-count:]):
        checks = f"{checks[:place]}Mended: {checks[place:]}"
    return checks
