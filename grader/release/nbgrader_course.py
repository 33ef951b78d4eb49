"""A course folder for nbgrader, with one assignment."""

from dataclasses import replace
from pathlib import Path

from grader.course.assignment import Assignment
from grader.course.course import EXERCISES
from grader.course.loading import FILE_NAME
from grader.platforms.nbgrader import CONFIG, require_nbgrader
from grader.release.publishing import Files
from grader.release.templating import render

# A test cell tries its exercise and the earlier ones that it uses, and each may loop.
_TRIALS_PER_CELL = 8
_PRIMER = "numpy.md"


def nbgrader_files(assignment: Assignment) -> Files:
    require_nbgrader()
    from grader.release.notebooks import notebook_of

    assignment = replace(assignment, practice=())  # nbgrader would collect and run it
    seconds = assignment.limits.cpu_seconds * max(each.time for each in assignment.available)
    timeout = round(20 + _TRIALS_PER_CELL * seconds)
    notebooks = {
        f"source/{assignment.name}/{module.name}.ipynb": notebook_of(module.name, assignment)
        for module in assignment.modules
    }
    primers = (folder / EXERCISES / _PRIMER for folder in assignment.course.folders)
    if primer := next(filter(Path.is_file, primers), None):
        notebooks[f"source/{assignment.name}/{_PRIMER}"] = primer.read_bytes()
    return notebooks | {
        CONFIG: render("nbgrader-config.py", timeout=timeout, name=assignment.course.name),
        FILE_NAME: assignment.to_toml().encode(),
    }
