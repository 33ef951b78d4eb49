"""Builds kits for tests, and looks into them."""

import io
import re
import tempfile
import zipfile
from functools import cache
from pathlib import Path

from grader.hashing import fingerprint
from grader.release.kit import kit_files
from grader.release.publishing import publish
from grader.student.contents import CONTENTS, Contents
from grader.student.engine import engine_version
from tests.answers import COURSE, assignment_from, solved

TERM = """
assignments.hw1.exercises = ["gradients", "samplers"]
assignments.hw2.exercises = ["sgd"]
assignments.hw3 = {exercises = ["adaline"], builds_on = []}
"""


@cache
def kit_of(name):
    with tempfile.TemporaryDirectory() as folder:
        return kit_files(assignment_from(Path(folder), TERM, name))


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


def solution_code_in(text):
    """The solutions' marked regions, and their long lines, that are in this text in any layout."""
    squeezed, solutions = "".join(text.split()), "".join(map(solved, COURSE.names))
    regions = re.findall(r"BEGIN SOLUTION\n(.*?) *### END", solutions, re.DOTALL)
    lines = [line for region in regions for line in region.split("\n") if len(line.strip()) >= 50]
    return [code for code in regions + lines if "".join(code.split()) in squeezed]
