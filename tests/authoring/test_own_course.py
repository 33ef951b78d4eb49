"""A course of one's own, through the commands."""

import json
import os
import shutil
import zipfile

import pytest

from grader.course.loading import load_assignment
from grader.errors import UsageError
from grader.release.new_course import write_new_course
from tests.answers import sgdkit
from tests.authoring.courses import CHECKS, SOLUTION, edit, succeeds
from tests.commands import environment_without, run_pytest
from tests.downloads import scores

slow = pytest.mark.slow


@slow
def test_the_new_course_is_sound_and_says_nothing_of_the_bundled_one(course):
    assert "The reference earns 10 of 10" in succeeds(course, "verify")
    assert "2 equivalent, 0 to mend" in succeeds(course, "mutate")
    said = succeeds(course, "lab --path solutions --power=0.5 --halvings 3")
    assert "convergence: power 0.5, halvings 3" in said and "does NOT show" in said
    assert "--halvings" in succeeds(course, "lab --help")
    assert "Not graded" not in succeeds(course, "check --path solutions")
    assert "11 passed" in run_pytest("--answers=solutions", cwd=course).stdout
    assert "11 failed" in run_pytest(cwd=course).stdout
    for form in ("students", "nbgrader", "solutions"):
        succeeds(course, f"release ../{form} --for {form}")
        for path in (course.parent / form).rglob("*"):
            if path.suffix in (".md", ".ipynb", ".toml") or path.parent.name == "exercises":
                assert path.is_dir() or b"gradient" not in path.read_bytes().lower(), path
    # A lecturer may keep the first module, whose solution is in the engine's templates.
    [path] = (course.parent / "students").rglob("*.whl")
    with zipfile.ZipFile(path) as wheel:
        assert not [name for name in wheel.namelist() if b"y[:-1] + y[1:]" in wheel.read(name)]


@slow
def test_a_module_stands_among_bundled_ones_and_uses_their_code(course):
    taken = 'bundled = ["gradients", "samplers"]\nexercises = ["quadrature", "samplers"]'
    edit(course, "sgdkit.toml", "# bundled = true", taken)
    edit(course, CHECKS, "POSITION = 1", "from ._support.gradients import trials\nPOSITION = 1.5")
    edit(
        course,
        SOLUTION,
        "return h * np.sum(y[:-1] + y[1:]) / 2",
        "from .gradients import squared_loss\n"
        "    return h * np.sum(y[:-1] + y[1:]) * squared_loss(np.ones(1), np.eye(1), np.zeros(1))",
    )
    (course / "solutions/quadrature.mistakes.toml").unlink()
    assignment = load_assignment(course)
    assert list(assignment.course.names) == ["gradients", "quadrature", "samplers"]
    succeeds(course, "stubs")
    succeeds(course, "verify quadrature")
    assert "11 passed" in run_pytest("--answers=solutions", cwd=course).stdout
    assert "Drew 2 of 2" in succeeds(course, "lab convergence unbiased --path solutions --seed 1")
    succeeds(course, "demo")
    assert scores(course / "sgdkit-demo")["all-right"] == assignment.max_score
    for form in ("students", "nbgrader", "gradescope", "solutions"):
        succeeds(course, f"release ../{form} --for {form}")
    kit = course.parent / "students"
    stubs = {path.stem for path in kit.glob("exercises/*.py")}
    assert stubs >= {"gradients", "quadrature", "samplers"} and "sgd" not in stubs
    shutil.copy(course / SOLUTION, kit / "exercises")
    shutil.copy(assignment.course.module("gradients").solution, kit / "exercises")
    assert json.loads(sgdkit("check", "--json", cwd=kit).stdout)["score"] == 10
    assert "11 passed" in run_pytest("exercises/test_quadrature.py", cwd=kit).stdout


def test_new_leaves_a_used_folder_alone(course):
    edit(course, SOLUTION, "The area", "My area")
    with pytest.raises(UsageError, match="is in use"):
        write_new_course(course)
    assert "My area" in (course / SOLUTION).read_text("utf-8")


@slow
def test_a_mended_check_counts_though_its_size_and_time_are_the_same(course):
    environment = environment_without("PYTHONDONTWRITEBYTECODE")

    def status():
        return sgdkit("check", "--path", "solutions", cwd=course, env=environment).returncode

    before = (course / CHECKS).stat()
    assert status() == 0
    edit(course, CHECKS, 'case.known.areas, "list', '-case.known.areas,"list')
    os.utime(course / CHECKS, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert status() == 1
