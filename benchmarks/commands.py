"""The commands that somebody sits and waits for."""

import statistics
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.classes import Student, students
from benchmarks.course import COURSE, SOLUTIONS
from benchmarks.timing import SGDKIT, Figure, median_seconds
from grader.proof.catalogue import answers_to


def one_by_one(folder: Path) -> Iterator[Figure]:
    student = next(students(1))
    student.write_modules(folder / "exercises")
    for right, seconds in _saves(folder, student).items():
        times = f"median {statistics.median(seconds):.2f} s, worst {max(seconds):.2f} s"
        yield f"watch, save to verdict, {'right' if right else 'wrong'}", times
    for command in ("check adaline.AdalineSGD", "check", "--help", "hint sgd.sgd"):
        yield command, f"{median_seconds(*SGDKIT, *command.split(), cwd=folder):.2f} s"
    yield "verify", f"{median_seconds(*SGDKIT, 'verify', cwd=folder, runs=1):.1f} s"
    yield "lab", f"{median_seconds(*SGDKIT, 'lab', '--path', SOLUTIONS, cwd=folder, runs=1):.1f} s"


def _saves(folder: Path, student: Student) -> dict[bool, list[float]]:
    """Save a wrong answer to each exercise in turn, and then a right one that is new to it."""
    seconds: dict[bool, list[float]] = {True: [], False: []}
    with subprocess.Popen([*SGDKIT, "watch"], cwd=folder, stdout=subprocess.PIPE) as watcher:

        def await_verdict() -> None:
            assert watcher.stdout
            next(line for line in watcher.stdout if line.startswith(b"Save a file"))

        await_verdict()
        for own in student.answers:
            others = [each for each in answers_to(COURSE, own.exercise) if each != own]
            for right in (False, True):
                answer = next(each for each in others if each.is_right == right)
                answers = [answer if each is own else each for each in student.answers]
                edited = Student(student.name, answers)
                edited.write_modules(folder / "draft")
                file = f"{own.exercise.module}.py"
                start = time.perf_counter()
                (folder / "draft" / file).replace(folder / "exercises" / file)
                await_verdict()
                seconds[right].append(time.perf_counter() - start)
        watcher.terminate()
    return seconds
