"""Kits of a term with three homeworks."""

import io
import tempfile
import zipfile
from functools import cache
from pathlib import Path

from grader.course.loading import load_assignment
from grader.hashing import fingerprint
from grader.release.kit import kit_files
from grader.release.publishing import publish
from grader.student.contents import CONTENTS, Contents
from grader.student.engine import engine_version

TERM = """
assignments.hw1.exercises = ["gradients", "samplers"]
assignments.hw2.exercises = ["sgd"]
assignments.hw3 = {exercises = ["adaline"], builds_on = []}
"""


@cache
def kit_of(name):
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "term.toml")).write_text(TERM, "utf-8")
        return kit_files(load_assignment(path, name))


def small_kit(folder, files, assignment="hw1", /, **fields):
    files = files | {"sgdkit.toml": assignment.encode()}
    usual = {"course": "c", "modules": ["a"], "engine": engine_version(), "exercises": [assignment]}
    prints = {name: fingerprint(data) for name, data in files.items()}
    contents = Contents(
        assignment=assignment, course_file=assignment, **usual | {"files": prints} | fields
    )
    publish(files | {CONTENTS: contents.encode()}, folder)
    return folder


def _wheel(files):
    [data] = [data for name, data in files.items() if name.endswith(".whl")]
    return zipfile.ZipFile(io.BytesIO(data))


def with_wheel_opened(files):
    wheel, outside = _wheel(files), {n: d for n, d in files.items() if not n.endswith(".whl")}
    return outside | {name: wheel.read(name) for name in wheel.namelist()}


def unpacked_wheel(files, site):
    """The folder that the wheel's .pth file puts on Python's path."""
    _wheel(files).extractall(site)
    return site / "_sgdkit_student"
