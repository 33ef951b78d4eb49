"""An output folder holds the grades of one assignment."""

from pathlib import Path

import pytest

from grader.classroom.remembered import Choices, remember
from grader.cli import grading
from grader.errors import UsageError
from grader.record import ExerciseResult, Record, to_json
from tests.answers import WHOLE, assignment_from
from tests.downloads import write_folder

HW1 = 'assignment = "hw1"\nexercises = ["squared_loss", "fixed_order"]\n'
UNNAMED = HW1.partition("\n")[2]
TERM = f'[assignments.hw1]\n{UNNAMED}[assignments.hw2]\nexercises = ["sgd"]\n'


class WouldGrade(Exception):
    """Carries the assignment out of `grade`."""


@pytest.fixture
def regrade(tmp_path, monkeypatch):
    """Calls `grade` on a folder that holds the given assignment, as far as the grading itself."""

    def stop(source, out, setup, **_):
        raise WouldGrade(setup.assignment)

    def regrade(stored, course=None, name=None, files=None):
        if stored:
            remember(Path("out"), Path("in"), Choices(assignment_from(tmp_path, stored)))
        else:  # as the first release left it
            result = ExerciseResult(id="sgd.sgd", status="passed", score=1, max_score=1)
            record = Record(student="ann", score=1, max_score=1, exercises=[result])
            write_folder(tmp_path, {"out/results/ann.json": to_json(record)})
        write_folder(tmp_path, {"in/ann/gradients.py": ""} | (files or {}))
        file = course and write_folder(tmp_path, {"next.toml": course}) / "next.toml"
        with pytest.raises(WouldGrade) as stopped:
            grading.grade(Path("in"), Path("out"), course=file, name=name, unconfined=True)
        return stopped.value.args[0]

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
        {"stored": HW1, "name": "hw2", "files": {"sgdkit.toml": TERM}},
        {"stored": HW1, "course": HW1.replace("hw1", "hw2")},
        {"stored": HW1, "course": 'assignment = "hw2"\n' + TERM},
        {"stored": HW1, "course": 'name = "other"\n' + HW1},
        {"stored": HW1, "course": UNNAMED},
        {"stored": HW1, "files": NBGRADER | {"in/sgdkit.toml": HW1.replace("hw1", "hw2")}},
        {"stored": HW1, "name": "hw1", "files": OTHER_COURSE},
        {"stored": UNNAMED, "course": 'exercises = ["sgd"]'},
        {"stored": None, "course": UNNAMED},
        {"stored": None, "course": TERM, "name": "hw2"},
    ],
)
def test_an_output_folder_refuses_another_assignment(regrade, call):
    with pytest.raises(UsageError, match=r"out holds the grades of .* an --out of its own"):
        regrade(**call)


@pytest.mark.parametrize(
    ("call", "name"),
    [
        ({"stored": HW1}, "hw1"),
        ({"stored": HW1, "name": "hw1"}, "hw1"),
        ({"stored": HW1, "files": {"sgdkit.toml": 'assignment = "hw2"\n' + TERM}}, "hw1"),
        ({"stored": HW1, "course": TERM}, "hw1"),
        ({"stored": HW1, "course": 'assignment = "hw1"\nexercises = ["sgd"]'}, "hw1"),
        ({"stored": UNNAMED, "course": TERM, "name": "hw1"}, "hw1"),
        ({"stored": UNNAMED, "course": 'exercises = ["gradients"]'}, WHOLE.name),
        ({"stored": None, "course": 'exercises = ["sgd"]'}, WHOLE.name),
        ({"stored": None}, WHOLE.name),
    ],
)
def test_an_output_folder_takes_its_own_assignment_mended(regrade, call, name):
    assert regrade(**call).name == name
