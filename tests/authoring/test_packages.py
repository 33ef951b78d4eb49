"""A course whose answers may import a further package."""

import json
import shutil
import subprocess
import sys

import pytest

from grader.course.loading import load_assignment
from grader.course.packages import installed_for, requirements_for
from grader.errors import UsageError
from grader.judging.marking import Marker
from grader.running.launchers import ForkLauncher
from grader.submission.source import Source, Submission
from tests.answers import replaced
from tests.authoring.courses import SOLUTION, edit, succeeds
from tests.commands import run_pytest
from tests.downloads import scores
from tests.notebooks import nbgrader
from tests.workers import CONFINED, skip_unless_possible

slow = pytest.mark.slow
WITH_PANDAS = """import io, pandas as pd
    table = pd.read_csv(io.StringIO(pd.DataFrame({"y": y}).to_csv()), float_precision="round_trip")
    pd.to_datetime(["1 May 2020"]).tz_localize("Europe/Paris"), str(table.describe())
    return h * table.y.rolling(2).mean().sum()"""


def test_packages_are_known_by_the_name_that_is_imported():
    assert [each.partition(">=")[0] for each in requirements_for(["yaml", "math"])] == ["PyYAML"]
    assert installed_for(["jinja2"]).names == ("jinja2", "markupsafe")
    with pytest.raises(UsageError, match="'pandsa', but no installed package"):
        requirements_for(["pandsa"])


@pytest.fixture
def with_pandas(course):
    edit(course, "sgdkit.toml", "# imports", "imports")
    edit(course, SOLUTION, "return h * np.sum(y[:-1] + y[1:]) / 2", WITH_PANDAS)
    return course


@slow
@pytest.mark.parametrize("method", CONFINED)
def test_pandas_works_confined_and_brings_no_other_package(with_pandas, method):
    skip_unless_possible(method)
    assignment = load_assignment(with_pandas)
    solution = (with_pandas / SOLUTION).read_text("utf-8")
    text = replaced(solution, "left, m", "import yaml; yaml.f(); m")
    work = Submission.of(assignment.course, {"quadrature": Source("quadrature.py", text)})
    with ForkLauncher(assignment.course, assignment.limits, method) as launcher:
        trapezoid, simpson = Marker(assignment, launcher, seed=0).mark(work, "").exercises
    assert trapezoid.status == "passed", trapezoid
    assert "the standard library, NumPy, pandas and the files" in repr(simpson)


@slow
def test_pandas_works_in_every_way_of_checking(with_pandas, tmp_path):
    course = with_pandas
    succeeds(course, "check --path solutions")
    assert "11 passed" in run_pytest("--answers=solutions", cwd=course).stdout
    shutil.copytree(course / "solutions", tmp_path / "class" / "ann")
    succeeds(course, "grade ../class --out ../out")
    assert scores(tmp_path / "out") == {"ann": 10}

    succeeds(course, "release ../bundle --for gradescope")
    shutil.unpack_archive(tmp_path / "bundle" / "autograder.zip", source := tmp_path / "source")
    assert "\npandas>=" in (source / "requirements.txt").read_text("utf-8")
    grade = [sys.executable, "-m", "grader.gradescope", "grade", "../class/ann", "../results.json"]
    subprocess.run(grade, cwd=source, check=True)
    results = json.loads((tmp_path / "results.json").read_bytes())
    assert results["score"] == 10 and results["output"].startswith("Numerical integration")

    succeeds(course, "release ../notebooks --for nbgrader")
    done = nbgrader(tmp_path / "notebooks", "validate", "source/calculus/quadrature.ipynb")
    assert "Success!" in done.stdout
