"""`grade` on a large class, and on each optional module."""

import csv
from collections.abc import Iterator
from pathlib import Path

from benchmarks.classes import Student, students
from benchmarks.course import COURSE
from benchmarks.timing import SGDKIT, Figure, Timing, timed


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
