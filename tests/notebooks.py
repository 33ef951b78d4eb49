"""Builds nbgrader courses and hand-ins for tests."""

import json
import sys

from grader.release.markers import to_stub
from grader.release.nbgrader_course import nbgrader_files
from grader.release.publishing import publish
from grader.release.solutions import helpers_of
from tests.answers import COURSE, only, solved
from tests.commands import output_of, run
from tests.downloads import rows_of

_RUN_ALL = """
import sys, nbclient, nbformat
notebook = nbformat.read(sys.argv[1], 4)
notebook.cells += map(nbformat.v4.new_code_cell, sys.argv[2:])
print(nbformat.writes(nbclient.execute(notebook)))
"""


def notebook(*cells, kind="code"):
    return json.dumps({"cells": [{"cell_type": kind, "source": code} for code in cells]})


def outputs_of(path, *further_cells, **options):
    """Of a notebook that is run from the top, in its own folder."""
    done = run(
        sys.executable, "-c", _RUN_ALL, path.name, *further_cells, cwd=path.parent, **options
    )
    cells = json.loads(output_of(done))["cells"]
    return [each for cell in cells for each in cell.get("outputs", ())]


def nbgrader(course, *arguments, check=True):
    done = run(sys.executable, "-m", "nbgrader", *arguments, cwd=course)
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
    own = next(each for each in pieces if each.startswith((f"def {name}(", f"class {name}")))
    return "".join(each.code for each in helpers_of(COURSE, exercise)) + own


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
    return {row["student_id"]: row for row in rows_of(course / "grades.csv")}


def exported_scores(course):
    return {student: round(float(row["score"]), 2) for student, row in exported(course).items()}
