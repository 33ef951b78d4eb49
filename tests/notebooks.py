"""Builds nbgrader courses and hand-ins for tests."""

import csv
import json
import subprocess
import sys

from grader.release.markers import to_stub
from grader.release.nbgrader_course import nbgrader_files
from grader.release.publishing import publish
from tests.answers import only, solved


def notebook(*cells):
    return json.dumps({"cells": [{"cell_type": "code", "source": code} for code in cells]})


def nbgrader(course, *arguments, check=True):
    command = [sys.executable, "-m", "nbgrader", *arguments]
    done = subprocess.run(command, cwd=course, capture_output=True, encoding="utf-8")
    assert done.returncode == 0 or not check, done.stderr
    return done


def released_course(folder, assignment):
    publish(nbgrader_files(assignment), folder)
    nbgrader(folder, "generate_assignment", "sgd")
    return folder


def cells_in(path):
    cells = json.loads(path.read_bytes())["cells"]
    return [cell | {"source": "".join(cell["source"])} for cell in cells]


def grade_id(cell):
    return cell["metadata"].get("nbgrader", {}).get("grade_id", "")


def solution_of(name):
    [exercise] = only(f"{name}.{name}" if name == "sgd" else name).exercises
    pieces = solved(exercise.module).split("\n\n\n")
    return next(each for each in pieces if each.startswith((f"def {name}(", f"class {name}")))


def with_body(name, body):
    """A function's cell, with this one line in place of the stub's `raise`."""
    return to_stub(solution_of(name) + "\n").replace("raise NotImplementedError()", body)


def hand_in(course, student, *, solve=True, at="2026-10-01 12:00:00.000000 UTC", **answers):
    """The released notebooks, with the given answer cells and the others solved or untouched."""
    folder = course / "submitted" / student / "sgd"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "timestamp.txt").write_text(at, "utf-8")
    for path in (course / "release" / "sgd").glob("*.ipynb"):
        notebook = json.loads(path.read_bytes())
        for cell in notebook["cells"]:
            kind, _, name = grade_id(cell).partition("-")
            if kind == "answer" and (solve or name in answers):
                cell["source"] = answers.get(name) or solution_of(name)
        (folder / path.name).write_text(json.dumps(notebook), "utf-8")
    return folder


def exported(course):
    nbgrader(course, "export")
    with (course / "grades.csv").open(encoding="utf-8", newline="") as sheet:
        return {row["student_id"]: row for row in csv.DictReader(sheet)}


def exported_scores(course):
    return {student: round(float(row["score"]), 2) for student, row in exported(course).items()}
