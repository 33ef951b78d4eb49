"""The course under the real nbgrader, from release to export."""

import json
import os
import shutil
from dataclasses import replace

import pytest

from grader.course.assignment import Limits
from grader.errors import UsageError
from grader.lab.finding import all_experiments
from grader.release.kit import kit_files
from grader.release.nbgrader_course import nbgrader_files
from tests.answers import COURSE, PART_ONE, WHOLE, assignment_from, only, replaced, sgdkit, stub_of
from tests.kits import solution_code_in, unpacked_wheel
from tests.notebooks import (
    cells_in,
    exported_scores,
    grade_id,
    hand_in,
    nbgrader,
    outputs_of,
    released_course,
    solution_of,
    with_body,
)

slow = pytest.mark.slow
PARTLY = {
    "squared_loss_gradient": with_body("squared_loss_gradient", "return X.T @ (X @ theta - y)"),
    "numerical_gradient": with_body("numerical_gradient", "while True: pass"),
    "toy_net_loss": with_body("toy_net_loss", "import os; os._exit(0)"),
    "toy_net_gradient": solution_of("toy_net_gradient").replace(
        "### BEGIN SOLUTION", "import sys; print('noise', file=sys.stderr); np.log(0)"
    ),
    "fixed_order": with_body("fixed_order", "return [("),
    "StepDecay": solution_of("StepDecay").replace("### BEGIN SOLUTION", "epoch += 1"),
    # nbgrader comes to adaline.ipynb first, when it has not yet copied samplers.ipynb.
    "AdalineMiniBatch": "from samplers import selection_counts\n"
    + replaced(
        solution_of("AdalineMiniBatch"), "cost = 0.0", "cost = 0.0 * selection_counts([[0]], 1)[0]"
    ),
}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return released_course(tmp_path_factory.mktemp("course"), replace(WHOLE, limits=Limits(2)))


@pytest.fixture(scope="module")
def autograded(course):
    hand_in(course, "right")
    hand_in(course, "untouched", solve=False)
    hand_in(course, "partly", **PARTLY)
    nbgrader(course, "autograde", "sgd")
    nbgrader(course, "generate_feedback", "sgd")
    return course


def test_without_nbgrader_one_line_says_how_to_install_it(monkeypatch):
    monkeypatch.setattr("grader.platforms.nbgrader.find_spec", lambda name: None)
    with pytest.raises(UsageError, match=r'pip install "nbgrader>=0.9.6,<0.10"$'):
        nbgrader_files(WHOLE)


@slow
def test_released_notebooks_have_the_kits_stubs_every_experiment_and_no_answer(course):
    everything = ""
    for module in PART_ONE:
        cells = cells_in(course / "release" / "sgd" / f"{module}.ipynb")
        code = [
            c["source"] for c in cells if c["cell_type"] == "code" and "sgdkit" not in c["source"]
        ]
        stub = stub_of(module).split('"""\n', 1)[1]
        assert [*filter(None, "\n".join(code).split("\n"))] == [*filter(None, stub.split("\n"))]
        everything += "\n".join(cell["source"] for cell in cells)
    assert solution_code_in(everything) == []
    experiments = [each for each in all_experiments(COURSE) if each.module in PART_ONE]
    assert all(f'sgdkit.lab("{each.name}"' in everything for each in experiments)


@slow
def test_autograde_and_grade_give_the_same_marks(autograded, tmp_path):
    from nbgrader.api import Gradebook

    assert sgdkit("grade", autograded, "--out", tmp_path).returncode == 0
    records = {path.stem: json.loads(path.read_bytes()) for path in tmp_path.glob("results/*.json")}
    with Gradebook(f"sqlite:///{autograded / 'gradebook.db'}") as book:
        for student, record in records.items():
            for result in record["exercises"]:
                module, name = result["id"].split(".")
                grade = book.find_grade(f"check-{name}", module, "sgd", student)
                assert grade.score == result["score"], (student, name)
    partly = records["partly"]
    assert exported_scores(autograded) == {"right": 100, "untouched": 0, "partly": partly["score"]}
    lost = {r["id"].split(".")[1] for r in partly["exercises"] if r["status"] != "passed"}
    assert lost == PARTLY.keys() - {"toy_net_gradient", "AdalineMiniBatch"}
    assert any(0 < result["score"] < result["max_score"] for result in partly["exercises"])
    assert records["right"]["notes"] == records["untouched"]["notes"] == []


@slow
def test_feedback_shows_the_diagnosis_and_no_answer(autograded):
    from bs4 import BeautifulSoup

    def text_for(student):
        pages = list((autograded / "feedback" / student / "sgd").glob("*.html"))
        assert len(pages) == len(PART_ONE)
        return "".join(BeautifulSoup(page.read_bytes(), "html.parser").text for page in pages)

    assert "m times too large" in " ".join(text_for("partly").split())
    assert solution_code_in(text_for("untouched")) == []
    assert solution_code_in(text_for("right"))


@slow
def test_the_source_notebooks_validate(course):
    done = nbgrader(course, "validate", *course.glob("source/sgd/*.ipynb"))
    assert done.stdout.count("Success!") == len(PART_ONE)


@slow
def test_validate_names_the_failing_exercise(course, tmp_path):
    shutil.copytree(course / "release", tmp_path / "release")
    folder = hand_in(tmp_path, "me", StepDecay=PARTLY["StepDecay"])
    report = nbgrader(folder, "validate", "learning_rates.ipynb").stdout
    assert "FAILED ON 1 CELL" in report and '"StepDecay"' in report


@slow
@pytest.mark.parametrize("solve", [True, False], ids=["solved", "untouched"])
def test_a_notebook_runs_on_the_kit_alone(course, tmp_path, solve):
    installed = unpacked_wheel(kit_files(WHOLE), tmp_path / "kit")
    shutil.copytree(course / "release", tmp_path / "release")
    outputs = outputs_of(
        hand_in(tmp_path, "me", solve=solve) / "samplers.ipynb",
        "import grader; print(grader.__file__)",
        env=os.environ | {"PYTHONPATH": str(installed)},
    )
    assert outputs[-1]["text"][0].startswith(str(tmp_path / "kit"))
    assert not [each for each in outputs if each.get("name") == "stderr"]
    marks = [
        each["data"]["text/plain"] for each in outputs if each["output_type"] == "execute_result"
    ]
    assert sum(float(text) for [text] in marks) == (only("samplers").max_score if solve else 0)
    assert any("image/png" in each.get("data", {}) for each in outputs) == solve


@slow
def test_the_course_file_decides_exercises_points_and_limits(tmp_path):
    choices = (
        'exercises = ["Adaline", "AdalineGD"]\npoints.AdalineGD = 7.35\nlimits.cpu_seconds = 1'
    )
    course = released_course(tmp_path / "course", assignment_from(tmp_path, choices))
    notebook = course / "release" / "sgd" / "adaline.ipynb"
    cells = [cell for each in notebook.parent.glob("*.ipynb") for cell in cells_in(each)]
    checks = [grade_id(cell) for cell in cells if grade_id(cell).startswith("check-")]
    assert checks == ["check-Adaline", "check-AdalineGD"]
    hand_in(course, "right")
    looping = solution_of("AdalineGD").replace("### BEGIN SOLUTION", "while True: pass")
    folder = hand_in(course, "looping", AdalineGD=looping)
    (folder / "sgdkit.toml").write_text("points.Adaline = 1000", "utf-8")
    nbgrader(course, "autograde", "sgd")
    usual = next(each.points for each in COURSE.exercises if each.name == "Adaline")
    assert exported_scores(course) == {"right": usual + 7.35, "looping": usual}
    assert "after 1 seconds" in (course / "autograded/looping/sgd" / notebook.name).read_text(
        "utf-8"
    )


@slow
def test_a_fault_of_the_graders_stops_autograde_and_saves_no_mark(tmp_path):
    from nbgrader.api import Gradebook

    course = released_course(tmp_path, only("squared_loss"))
    breaks = "\nimport grader.judging.marking as m; m.Marker.mark = lambda *_: 1 / 0"
    hand_in(course, "me", squared_loss=solution_of("squared_loss") + breaks)
    done = nbgrader(course, "autograde", "sgd", check=False)
    assert done.returncode and "no fault of the answers" in done.stderr
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as book:
        assert book.find_grade("check-squared_loss", "gradients", "sgd", "me").auto_score is None


@slow
def test_releasing_again_changes_nothing_and_never_overwrites(tmp_path):
    assert [sgdkit("release", tmp_path, "--for", "nbgrader").returncode for _ in "12"] == [0, 0]
    edited = tmp_path / "source" / "sgd" / "sgd.ipynb"
    edited.write_text("mine", "utf-8")
    assert sgdkit("release", tmp_path, "--for", "nbgrader").returncode == 2
    assert edited.read_text("utf-8") == "mine"
