"""A class, graded by sgdkit, by nbgrader and by one pytest process per student."""

import shutil
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_notebook

from benchmarks.classes import Student, students
from benchmarks.course import COURSE, WHOLE
from benchmarks.grading import grade
from benchmarks.timing import NBGRADER, SGDKIT, Figure, timed
from grader.processes import usable_cores


def side_by_side(folder: Path, size: int, sample: int, unusual: float) -> Iterator[Figure]:
    """The peers get the first `sample` students only, since they take so long."""
    everyone = list(students(size, unusual))
    course = folder / "course"
    timed(*SGDKIT, "release", course, "--for", "nbgrader", cwd=folder)
    timed(*NBGRADER, "generate_assignment", "sgd", cwd=course)
    for student in everyone:
        student.write_modules(folder / "modules" / student.name)
        student.write_notebooks(folder / "notebooks" / student.name, course / "release" / "sgd")
    for student in everyone[:sample]:
        handed_in = course / "submitted" / student.name / "sgd"
        shutil.copytree(folder / "notebooks" / student.name, handed_in)

    ours = {
        kind: grade(folder / kind, everyone).seconds / size for kind in ("modules", "notebooks")
    }
    peers = {
        "nbgrader autograde, one trivial check": _trivial_notebook(folder / "trivial", 3 * sample),
        "nbgrader autograde, the same checks": _autograde(course, "sgd"),
        "one pytest process each, on all cores": _pytest(folder / "modules", everyone[:sample]),
    }
    yield "sgdkit grade, .py files", f"{ours['modules']:.3f} s per student"
    yield "sgdkit grade, notebooks", f"{ours['notebooks']:.3f} s per student"
    for name, seconds in peers.items():
        ratios = (
            f"{seconds / ours['modules']:.1f}x .py, {seconds / ours['notebooks']:.1f}x notebooks"
        )
        yield name, f"{seconds:.3f} s per student: {ratios}"


def _autograde(course: Path, assignment: str) -> float:
    """Seconds per student, without nbgrader's start, which a large class would hardly notice."""
    [first, *others] = sorted(path.name for path in (course / "submitted").iterdir())
    command = *NBGRADER, "autograde", assignment
    timed(*command, "--student", first, cwd=course)
    start_up = timed(*command, "--student", first, cwd=course).seconds  # finds nothing to do
    return (timed(*command, cwd=course).seconds - start_up) / len(others)


def _trivial_notebook(course: Path, count: int) -> float:
    cell = new_code_cell("assert True")
    role = {"grade": True, "solution": False, "locked": True, "points": 1}
    cell.metadata["nbgrader"] = {"schema_version": 3, "grade_id": "check", **role}
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    (course / "source" / "empty").mkdir(parents=True)
    notebook = new_notebook(cells=[cell], metadata={"kernelspec": kernel})
    nbformat.write(notebook, course / "source" / "empty" / "empty.ipynb")
    timed(*NBGRADER, "generate_assignment", "empty", cwd=course)
    for number in range(count):
        shutil.copytree(course / "release" / "empty", course / "submitted" / f"s{number}" / "empty")
    return _autograde(course, "empty")


def _pytest(handed_in: Path, some: list[Student]) -> float:
    checks = dict.fromkeys(COURSE.module(each.module).checks for each in WHOLE.exercises)

    def run(student: Student) -> None:
        options = "-q", "-p", "no:cacheprovider", f"--answers={handed_in / student.name}"
        command = sys.executable, "-m", "pytest", *checks, *options
        timed(*command, cwd=handed_in.parent, may_fail=not student.is_right)

    start = time.perf_counter()
    with ThreadPoolExecutor(usable_cores()) as threads:
        list(threads.map(run, some))
    return (time.perf_counter() - start) / len(some)
