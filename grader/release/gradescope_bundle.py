"""Gradescope's autograder.zip: the kit, the reference, and the two scripts that it asks for."""

import io
import stat
import zipfile
from dataclasses import replace

from grader.course.assignment import Assignment
from grader.course.course import BUNDLED, SOLUTIONS
from grader.course.packages import requirements_for
from grader.gradescope import SEED
from grader.gradescope.results import to_results
from grader.release.kit import bank_files, requirements, students_course
from grader.release.publishing import Files
from grader.release.templating import render

ZIP_NAME = "autograder.zip"
_UNFINISHED = "unfinished.json"


def bundle_files(assignment: Assignment) -> Files:
    scripts = {
        "setup.sh": render("gradescope-setup.sh"),
        "run_autograder": render("gradescope-run.sh", unfinished=_UNFINISHED),
    }
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in (scripts | _sources(assignment)).items():
            entry = zipfile.ZipInfo(name)  # undated, so that equal releases are equal files
            entry.create_system = 3  # Unix, or the mode would be ignored
            entry.external_attr = (stat.S_IFREG | (0o755 if name in scripts else 0o644)) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return {ZIP_NAME: content.getvalue()}


def _sources(assignment: Assignment) -> Files:
    assignment = replace(assignment, practice=())
    files = students_course(assignment)
    for path in sorted((BUNDLED / "grader").rglob("*.py")):
        files[path.relative_to(BUNDLED).as_posix()] = path.read_bytes()
    files |= {
        f"{SOLUTIONS}/{each.name}.py": each.solution.read_bytes() for each in assignment.modules
    }
    # Taken along, since another version of Hypothesis might draw other cases than `grade` has.
    files |= bank_files(
        assignment.course, [each.name for each in assignment.modules], f"seed{SEED}"
    )
    needs = [*requirements(), *requirements_for(assignment.imports)]
    return files | {
        "requirements.txt": "".join(f"{each}\n" for each in needs).encode(),
        _UNFINISHED: to_results(assignment.exercises, None, title=assignment.title),
    }
