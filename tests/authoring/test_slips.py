"""An author's slips are named as such, before they reach a student."""

import shutil

import pytest

from grader.course.loading import load_assignment
from grader.errors import UsageError
from grader.proof.completeness import require_releasable, require_usable
from tests.answers import sgdkit
from tests.authoring.courses import SOLUTION, edit, succeeds
from tests.downloads import scores

slow = pytest.mark.slow


@pytest.mark.parametrize(
    "line", ["from .aid import f", "from . import aid", "import aid.b", "import exercises.aid"]
)
def test_a_stub_may_import_only_what_the_kit_has(course, line):
    (course / "solutions/aid.py").write_text("def f(): ...", "utf-8")
    edit(course, SOLUTION, "import numpy", f"{line}\nimport numpy")
    with pytest.raises(UsageError, match="stub of quadrature imports aid, which the kit"):
        require_releasable(load_assignment(course))


def test_a_trial_may_not_import_the_engine_late(course):
    with (course / "exercises/_support/quadrature/trials.py").open("a", encoding="utf-8") as file:
        file.write("\ndef late(answer, case):\n    from grader.course.checks import Seen\n")
    with pytest.raises(UsageError, match=r"trials.py, line \d+: move this import to the top"):
        require_usable(load_assignment(course))


@slow
def test_a_failing_reference_is_all_that_verify_reports(course):
    edit(course, SOLUTION, "y[1:]) / 2", "y[1:]) / 2 + 1")
    done = sgdkit("verify", cwd=course)
    assert done.returncode == 1 and done.stdout.count("The reference does not pass") == 1
    assert done.stdout.split("\n")[2] == "The reference does not pass:"
    assert "simpson" not in done.stdout and "Nothing else was tried" in done.stdout


@slow
def test_stubs_writes_nothing_without_the_courses_package(course):
    edit(course, "sgdkit.toml", '# imports = ["pandas"]', 'imports = ["pandsa"]')
    edit(course, SOLUTION, "The area", "My area")
    done = sgdkit("stubs", cwd=course)
    assert done.returncode == 2 and "pandsa" in done.stderr
    assert "My area" not in (course / "exercises/quadrature.py").read_text("utf-8")


@slow
def test_grade_outside_the_course_stops_before_it_holds_anyone(course, tmp_path):
    shutil.copytree(course / "solutions", tmp_path / "class" / "ann")
    for more in ([], ["--assignment", "week9"]):
        done = sgdkit("grade", "class", "--out", "out", *more, cwd=tmp_path)
        assert done.returncode == 2 and "--course" in done.stderr
        assert not (tmp_path / "out").exists()
    succeeds(tmp_path, "grade class --out out --course calculus/sgdkit.toml")
    assert scores(tmp_path / "out") == {"ann": 10}


@slow
def test_demo_takes_an_assignment(course):
    with (course / "sgdkit.toml").open("a", encoding="utf-8") as file:
        file.write('\n[assignments.a]\nexercises = ["trapezoid"]\n')
        file.write('[assignments.b]\nexercises = ["simpson"]\n')
    succeeds(course, "demo --assignment a")
    record = (course / "sgdkit-demo/results/all-right.json").read_text("utf-8")
    assert '"quadrature.trapezoid"' in record and '"quadrature.simpson"' not in record
