"""A term, through the commands alone."""

import ast
import json
import shutil

import pytest

from tests.answers import copy_of_project, sgdkit, solved, stub_of, with_answer
from tests.commands import output_of
from tests.downloads import scores
from tests.notebooks import solution_of

COURSE_FILE = """
name = "learning"
title = "Learning from data"

[assignments.hw1]
exercises = ["gradients", "samplers"]
points = { gradients = 12, samplers = 8 }

[assignments.hw2]
exercises = ["sgd", "standardize", "adaline.Adaline"]
points = { sgd = 10, adaline = 5 }

[assignments.hw3]
exercises = ["AdalineGD"]
points = { adaline = 7 }
"""


def run(folder, *arguments, status=0):
    done = sgdkit(*arguments, cwd=folder)
    return " ".join((output_of(done, status) + done.stderr).split())


def write(kit, **modules):
    for module, text in modules.items():
        (kit / f"exercises/{module}.py").write_text(text, encoding="utf-8")


def without_verdicts(checks, exercise):
    """The check file, with this exercise's checks accepting anything."""
    tree = ast.parse(checks)
    for node in tree.body:
        given = [it for each in getattr(node, "decorator_list", ()) for it in each.args]
        if exercise in map(ast.unparse, given):
            del node.body[1:]
    return ast.unparse(tree)


@pytest.mark.slow
def test_three_homeworks_go_from_release_to_grades(tmp_path):
    course, ann, bob, cy = (tmp_path / name for name in ("course", "ann", "bob", "cy"))
    copy_of_project(course, ("exercises", "solutions"))
    (course / "sgdkit.toml").write_text(COURSE_FILE, encoding="utf-8")

    def hand_in(name, *kits):
        (tmp_path / name).mkdir(exist_ok=True)
        return [run(kit, "pack", "--out", f"../{name}/{kit.name}.zip") for kit in kits]

    def grade(name):
        said = run(course, "grade", f"../{name}", "--out", f"../{name}-out", "--assignment", name)
        return scores(tmp_path / f"{name}-out"), said

    # The first homework goes out with a check that misses a mistake.
    checks = course / "exercises/test_gradients.py"
    mended = checks.read_text(encoding="utf-8")
    checks.write_text(without_verdicts(mended, "SQUARED_LOSS"), encoding="utf-8")
    assert "hw1, hw2, hw3" in run(course, "release", "../kit1", status=2)
    run(course, "release", "../kit1", "--assignment", "hw1")
    assert not [*tmp_path.glob("kit1/**/*adaline*"), *tmp_path.glob("kit1/**/sgd.py")]
    for kit in (ann, bob):
        shutil.copytree(tmp_path / "kit1", kit)
    doubled = with_answer("squared_loss", body="return float(np.mean((X @ theta - y) ** 2)) * 3")
    write(ann, gradients=solved(), samplers=solved("samplers"))
    write(bob, gradients=doubled, samplers=solved("samplers"))
    run(bob, "check", "squared_loss")
    hand_in("hw1", bob)

    # It is mended in mid-week. Ann takes the new kit, and Bob does not.
    checks.write_text(mended, encoding="utf-8")
    run(course, "release", "../kit1b", "--assignment", "hw1")
    run(ann, "update", "../kit1b")
    hand_in("hw1", ann)
    marks, said = grade("hw1")
    assert marks["ann"] == 20 > marks["bob"] > 17
    assert "Learning from data: hw1" in said and "present ones: bob." in said
    pages = {path.stem: path.read_text("utf-8") for path in tmp_path.glob("hw1-out/**/*.html")}
    assert all("Learning from data: hw1" in page for page in pages.values())
    assert {name for name, page in pages.items() if "older checks" in page} == {"bob", "report"}

    # The second homework. Cy joins, with none of the first, and Bob uploads his old zip.
    run(course, "release", "../kit2", "--assignment", "hw2")
    run(course, "release", "../answers1", "--assignment", "hw1", "--for", "solutions")
    run(ann, "update", shutil.make_archive(tmp_path / "kit2", "zip", tmp_path / "kit2"))
    assert (ann / "exercises/gradients.py").read_text("utf-8") == solved()
    shutil.copytree(tmp_path / "kit2", cy)
    marker = "    ### BEGIN SOLUTION\n"
    first, _, rest = solved("sgd").rpartition(marker)
    using = "    from .gradients import minibatch_gradient as mini\n    whole = gradient\n"
    using += "    gradient = lambda theta, X, y: mini(whole, theta, X, y, list(range(len(y))))\n"
    write(ann, sgd=solved("sgd"), adaline=solved("adaline"))
    write(cy, sgd=first + using + marker + rest)
    assert "minibatch_gradient" in run(cy, "check", "sgd", status=1)
    assert "not drawn yet" in run(cy, "lab", "paths")
    run(cy, "update", "../answers1")
    run(cy, "check", "sgd")
    own = json.loads(sgdkit("check", "gradients", "--json", cwd=cy).stdout)
    assert {each["status"] for each in own["exercises"]} == {"not_started"}
    assert "published" not in run(ann, "lab", "paths")
    assert "published" in run(cy, "lab", "paths") and (cy / "figures/paths.png").is_file()
    assert "published/gradients.py" in hand_in("hw2", ann, cy)[1]
    shutil.copy(tmp_path / "hw1/bob.zip", tmp_path / "hw2")
    marks, said = grade("hw2")
    assert marks == {"ann": 15, "bob": "", "cy": 10}
    assert "packed for hw1, and not for hw2" in said and "older" not in said
    wrong_folder = ("grade", "../hw2", "--out", "../hw1-out", "--assignment", "hw2")
    assert "holds the grades of hw1" in run(course, *wrong_folder, status=2)

    # The third is the rest of a module. Cy's lacks its base class, which was the second's.
    run(course, "release", "../kit3", "--assignment", "hw3")
    run(course, "release", "../answers2", "--assignment", "hw2", "--for", "solutions")
    for kit in (ann, bob, cy):
        run(kit, "update", "../kit3")
    for kit in (bob, cy):
        write(kit, adaline=stub_of("adaline") + solution_of("AdalineGD"))
    run(cy, "check", status=1)
    run(cy, "update", "../answers2")
    assert "Not graded" not in run(cy, "check")
    hand_in("hw3", ann, bob, cy)
    assert grade("hw3")[0] == {"ann": 7, "bob": 7, "cy": 7}

    # Handing in the published solutions late earns nothing.
    shutil.copytree(cy / "exercises", tmp_path / "hw1/cy")
    assert grade("hw1")[0]["cy"] == 0
