"""A class, graded by sgdkit, by nbgrader and by one pytest process per student."""

import csv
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
from benchmarks.timing import NBGRADER, SGDKIT, Figure, Timing, timed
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


def at_scale(folder: Path, size: int, large_size: int) -> Iterator[Figure]:
    timings = []
    for count in (size, large_size):
        everyone, handed_in = list(students(count)), folder / f"class-of-{count}"
        for student in everyone:
            student.write_modules(handed_in / student.name)
        timings.append(grade(handed_in, everyone))
    small, large = timings
    ratio = f"{large.seconds / small.seconds:.1f}x the time"
    yield f"{large_size} students against {size}", f"{ratio}, {large.peak_mb:.0f} MB"
    with (handed_in / everyone[0].name / "sgd.py").open("ab") as file:
        file.write(b"\n# handed in again\n")
    yield f"rerun of {large_size} with one changed", f"{grade(handed_in, everyone).seconds:.2f} s"


def by_module(folder: Path, sample: int, unusual: float) -> Iterator[Figure]:
    """Part two. A class of one shows what starting costs, which is taken off."""
    for module in COURSE.optional:
        course = folder / f"{module}.toml"
        course.write_text(f'exercises = ["{module}"]\n', "utf-8")
        everyone = list(students(sample + 1, unusual, COURSE.module(module).exercises, mistakes=0))
        seconds = []
        for name, some in {"warm": everyone[:1], "one": everyone[:1], "all": everyone}.items():
            handed_in = folder / f"{module}-{name}"
            for student in some:
                student.write_modules(handed_in / student.name)
            seconds.append(grade(handed_in, some, "--course", course, "--jobs", 1).cpu_seconds)
        yield f"a right hand-in of {module}", f"{(seconds[2] - seconds[1]) / sample:.2f} CPU s"


def grade(handed_in: Path, everyone: list[Student], *options: object) -> Timing:
    out = handed_in.with_name(f"{handed_in.name}-graded")
    timing = timed(*SGDKIT, "grade", handed_in, "--out", out, *options, cwd=handed_in.parent)
    with (out / "grades.csv").open(encoding="utf-8-sig", newline="") as sheet:
        full = {row["student"] for row in csv.DictReader(sheet) if row["score"] == row["max_score"]}
    if wrongly := full ^ {student.name for student in everyone if student.is_right}:
        raise RuntimeError(f"These students were graded wrongly: {sorted(wrongly)}")
    return timing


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
