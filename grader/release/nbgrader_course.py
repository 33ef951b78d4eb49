"""A course folder for nbgrader, with the whole course as one assignment."""

from grader.classroom.nbgrader_layout import CONFIG, require_nbgrader
from grader.course.outline import EXERCISES, names_by_module
from grader.course.settings import FILE_NAME, Settings
from grader.handins.nbgrader import ASSIGNMENT
from grader.release.kit import render
from grader.release.publishing import Files

# A test cell tries its exercise and the earlier ones that it uses, and each may loop.
_TRIALS_PER_CELL = 8
_PRIMER = "lessons/numpy.md"


def course_files(settings: Settings) -> Files:
    require_nbgrader()
    from grader.release.notebooks import notebook_of

    timeout = round(20 + _TRIALS_PER_CELL * settings.limits.cpu_seconds)
    notebooks = {
        f"source/{ASSIGNMENT}/{module}.ipynb": notebook_of(module, settings)
        for module in names_by_module(settings.exercises)
    }
    return notebooks | {
        f"source/{ASSIGNMENT}/{_PRIMER}": (EXERCISES / _PRIMER).read_bytes(),
        CONFIG: render("nbgrader-config.py", timeout=timeout),
        FILE_NAME: settings.to_toml().encode(),
    }
