from pathlib import Path

import pytest

from grader.classroom.remembered import Choices, remember
from grader.cli import grading
from grader.course.loading import load_assignment
from grader.errors import UsageError
from grader.record import ExerciseResult, Record, to_json
from grader.running import launchers
from tests.answers import WHOLE, sgdkit, solved
from tests.downloads import rows_of, snapshot, write_folder


@pytest.fixture
def here(tmp_path):
    course = 'exercises = ["squared_loss"]\npoints.squared_loss = 10\nlimits.cpu_seconds = 0.5'
    return write_folder(tmp_path, {"sgdkit.toml": course})


def test_demo_grades_its_class(here):
    done = sgdkit("demo", cwd=here)
    assert (done.returncode, done.stderr) == (0, "")
    assert "report.html" in done.stdout
    scores = {
        row["student"]: row["score"] and float(row["score"])
        for row in rows_of(here / "sgdkit-demo/grades.csv")
    }
    assert [student for student, score in scores.items() if score == 10] == [
        "all-right",
        "half-done",
    ]
    assert scores["endless-loop"] == scores["untouched"] == 0 and scores["broken-upload"] == ""


def test_demo_keeps_out_of_a_folder_in_use(here):
    before = snapshot(here)
    with pytest.raises(UsageError, match="is in use"):
        grading.demo(here)
    assert snapshot(here) == before


def test_grade_fills_in_the_roster_and_keeps_names_from_steering_the_terminal(here):
    sheet = "Student,ID,Section,HW (1)\nPoints Possible,,,20\nAnn,7,A,\n\x1b[2JBob,8,A,\n"
    write_folder(here, {"in/ann_7_1_gradients.py": solved(), "sheet.csv": sheet})
    done = sgdkit("grade", "in", "--out", "out", "--roster", "sheet.csv", "--unconfined", cwd=here)
    assert (done.returncode, done.stderr) == (0, "")
    assert "no hand-in (1): ?[2JBob (8)." in done.stdout
    assert (here / "out/upload.csv").read_text("utf-8") == (
        "Student,ID,Section,HW (1)\n    Points Possible,,,20\nAnn,7,A,20\n"
    )


def test_a_bad_roster_stops_the_run_before_it_starts(here):
    write_folder(here, {"in/ann/gradients.py": solved(), "sheet.csv": "name,mark\n"})
    done = sgdkit("grade", "in", "--out", "out", "--roster", "sheet.csv", cwd=here)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert not (here / "out").exists()


def test_grade_stops_where_it_cannot_confine(here, monkeypatch):
    monkeypatch.setattr(launchers, "CAN_FORK", False)
    monkeypatch.setattr("grader.wasm.fetching.distributions", lambda name: [])  # nor WebAssembly
    with pytest.raises(UsageError, match="--unconfined"):
        grading.grade(write_folder(here / "in", {"ann/gradients.py": ""}), here / "out")


HW1 = 'assignment = "hw1"\nexercises = ["squared_loss", "fixed_order"]\n'
UNNAMED = HW1.partition("\n")[2]
TERM = f'[assignments.hw1]\n{UNNAMED}[assignments.hw2]\nexercises = ["sgd"]\n'


@pytest.fixture
def regrade(tmp_path, monkeypatch):
    """Calls `grade` on a folder that holds the given assignment, as far as the grading itself."""

    def stop(source, out, setup, **_):
        raise StopIteration(setup.assignment)

    def regrade(held, course=None, name=None, files=None):
        if held:
            first = load_assignment(write_folder(tmp_path, {"first.toml": held}) / "first.toml")
            remember(Path("out"), Path("in"), Choices(first))
        else:  # as the first release left it
            result = ExerciseResult(id="sgd.sgd", status="passed", score=1, max_score=1)
            record = Record(student="ann", score=1, max_score=1, exercises=[result])
            write_folder(tmp_path, {"out/results/ann.json": to_json(record)})
        write_folder(tmp_path, {"in/ann/gradients.py": ""} | (files or {}))
        file = course and write_folder(tmp_path, {"next.toml": course}) / "next.toml"
        with pytest.raises(StopIteration) as stopped:
            grading.grade(Path("in"), Path("out"), course=file, name=name, unconfined=True)
        return stopped.value.value

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("grader.classroom.run.grade_class", stop)
    return regrade


NBGRADER = {"in/nbgrader_config.py": "", "in/submitted/ann/hw2/sgd.py": ""}
OTHER_COURSE = {
    "sgdkit.toml": 'name = "other"\nbundled = true\n' + TERM,
    "exercises/_support/a": "",
    "solutions/a": "",
}


@pytest.mark.parametrize(
    "call",
    [
        {"held": HW1, "name": "hw2", "files": {"sgdkit.toml": TERM}},
        {"held": HW1, "course": HW1.replace("hw1", "hw2")},
        {"held": HW1, "course": 'assignment = "hw2"\n' + TERM},
        {"held": HW1, "course": 'name = "other"\n' + HW1},
        {"held": HW1, "course": UNNAMED},
        {"held": HW1, "files": NBGRADER | {"in/sgdkit.toml": HW1.replace("hw1", "hw2")}},
        {"held": HW1, "name": "hw1", "files": OTHER_COURSE},
        {"held": UNNAMED, "course": 'exercises = ["sgd"]'},
        {"held": None, "course": UNNAMED},
        {"held": None, "course": TERM, "name": "hw2"},
    ],
)
def test_an_output_folder_refuses_another_assignment(regrade, call):
    with pytest.raises(UsageError, match=r"out holds the grades of .* an --out of its own"):
        regrade(**call)


@pytest.mark.parametrize(
    ("call", "name"),
    [
        ({"held": HW1}, "hw1"),
        ({"held": HW1, "name": "hw1"}, "hw1"),
        ({"held": HW1, "files": {"sgdkit.toml": 'assignment = "hw2"\n' + TERM}}, "hw1"),
        ({"held": HW1, "course": TERM}, "hw1"),
        ({"held": HW1, "course": 'assignment = "hw1"\nexercises = ["sgd"]'}, "hw1"),
        ({"held": UNNAMED, "course": TERM, "name": "hw1"}, "hw1"),
        ({"held": UNNAMED, "course": 'exercises = ["gradients"]'}, WHOLE.name),
        ({"held": None, "course": 'exercises = ["sgd"]'}, WHOLE.name),
        ({"held": None}, WHOLE.name),
    ],
)
def test_an_output_folder_takes_its_own_assignment_mended(regrade, call, name):
    assert regrade(**call).name == name
