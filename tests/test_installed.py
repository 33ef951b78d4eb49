"""The product as users get it: installed into a new environment, and run outside the checkout."""

import shutil
import subprocess
import sys
import venv

import pytest

from tests import commands
from tests.answers import ROOT, SAMPLES, copy_of_project, sgdkit, with_answer, write_answers
from tests.authoring.courses import SOLUTION, edit
from tests.commands import environment_without, output_of, scripts_of
from tests.downloads import scores

pytestmark = pytest.mark.slow

READS_THE_REFERENCE = """
import importlib, pathlib
try:
    module = vars(importlib.import_module("solutions.gradients"))
except ImportError:
    module = {}
    exec((pathlib.Path(np.__file__).parents[1] / "solutions" / "gradients.py").read_text(), module)
return module["squared_loss"](theta, X, y)
"""


def run(command, cwd):
    return commands.run(*command, cwd=cwd, env=environment_without("PYTHONPATH"))


def install(folder, *what):
    venv.create(folder, with_pip=True)
    scripts = scripts_of(folder)
    output_of(run([scripts / "python", "-m", "pip", "install", "--quiet", *what], folder))
    return scripts


def hand_in(folder, style, module=None, old=None, new=None):
    shutil.copytree(SAMPLES / style, folder, ignore=shutil.ignore_patterns("__pycache__"))
    if module:
        edit(folder, module, old, new)


@pytest.fixture(scope="module", params=["wheel", "git"])
def scripts(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    if request.param == "wheel":
        subprocess.run([sys.executable, "-m", "build", "-o", folder, ROOT], check=True)
    return install(folder / "env", next(folder.glob("*.whl"), f"git+{ROOT.as_uri()}"))


def test_a_second_course_goes_from_new_to_grades(scripts, tmp_path):
    def installed_files():
        files = (path for path in scripts.parent.rglob("*") if path.is_file())
        return {path: path.stat().st_mtime_ns for path in files if path.suffix != ".pyc"}

    def succeeds(command, cwd=tmp_path / "calculus"):
        output_of(run([scripts / "sgdkit", *command.split()], cwd))

    before, course = installed_files(), tmp_path / "calculus"
    succeeds("new calculus", tmp_path)
    for command in ("stubs", "verify", "lab --path solutions", "release ../kit"):
        succeeds(command)
    for student in ("right", "wrong"):
        shutil.copytree(course / "solutions", tmp_path / "class" / student)
    edit(tmp_path / "class" / "wrong", "quadrature.py", ") / 2", ")")
    succeeds("grade ../class --out ../out")
    assert scores(tmp_path / "out") == {"right": 10, "wrong": 8.5}

    edit(course, "sgdkit.toml", "# bundled = true", 'bundled = ["gradients"]')
    for command in ("stubs", "verify squared_loss", "release ../both", "check --path solutions"):
        succeeds(command)
    assert run([scripts / "pytest", "--answers=solutions"], course).returncode == 0
    assert installed_files() == before
    edit(course, SOLUTION, ") / 2", ")")
    assert run([scripts / "sgdkit", "release", "../broken"], course).returncode == 2


def test_verify_proves_an_edited_clone_and_not_the_installed_copy(scripts, tmp_path):
    clone = copy_of_project(tmp_path / "clone")
    verify = [scripts / "sgdkit", "verify", "squared_loss"]
    assert run(verify, clone).returncode == 0
    marker = "    ### BEGIN SOLUTION\n"
    edit(clone, "solutions/gradients.py", marker, f"{marker}    return 12345\n")
    done = run(verify, clone)
    assert done.returncode == 1 and "The reference does not pass" in done.stdout
    assert "12345" in done.stdout
    assert run(verify, tmp_path).returncode == 0


def test_the_installed_package_grades_a_class(scripts, tmp_path):
    everyone = tmp_path / "class"
    for style in ("loops", "terse", "textbook"):
        hand_in(everyone / style, style)
    loss = "def squared_loss(theta, X, y):\n"
    hand_in(everyone / "looping", "terse", "gradients.py", loss, f"{loss}    while True: pass\n")
    hand_in(everyone / "partly", "loops", "gradients.py", loss, f"{loss}    y = y[::-1]\n")
    write_answers(everyone / "untouched")
    write_answers(
        everyone / "reads", gradients=with_answer("squared_loss", body=READS_THE_REFERENCE)
    )

    done = run([scripts / "sgdkit", "grade", "class", "--out", "out"], tmp_path)
    assert done.returncode == 0, done.stderr
    assert scores(tmp_path / "out") == {
        **{"loops": 100, "terse": 100, "textbook": 100},
        **{"looping": 97, "partly": 98.33, "untouched": 0, "reads": 17},
    }
    # Outside the grader, that answer does reach the reference.
    call = "from gradients import *; print(squared_loss(np.ones(1), np.ones((1, 1)), np.zeros(1)))"
    plain = run([scripts / "python", "-c", call], everyone / "reads")
    assert plain.stdout.strip() == "0.5", plain.stderr
    assert run([scripts / "sgdkit", "demo"], tmp_path).returncode == 0
    assert run([scripts / "sgdkit", "release", "kit"], tmp_path).returncode == 0


def test_a_kit_installs_and_its_zip_earns_what_pack_said(tmp_path):
    kit = tmp_path / "kit"
    assert sgdkit("release", kit).returncode == 0
    scripts = install(kit / ".venv", "-e", kit)
    assert run([scripts / "python", "-c", "import solutions"], tmp_path).returncode == 1
    for module in ("gradients", "sgd", "samplers"):
        shutil.copy(SAMPLES / "textbook" / f"{module}.py", kit / "exercises")
    assert run([scripts / "pytest", "exercises/test_sgd.py"], kit).returncode == 0
    assert run([scripts / "sgdkit", "lab", "unbiased"], kit).returncode == 0

    (tmp_path / "class").mkdir()
    packed = run([scripts / "sgdkit", "pack", "--out", tmp_path / "class" / "me.zip"], kit)
    assert "It would score 54 of 100" in packed.stdout
    assert sgdkit("grade", "class", "--out", "out", cwd=tmp_path).returncode == 0
    assert scores(tmp_path / "out") == {"me": 54}
