import pytest

from grader.cli import grading
from grader.errors import UsageError
from tests.answers import sgdkit, solved
from tests.downloads import scores, snapshot, write_folder


@pytest.fixture
def here(tmp_path):
    course = 'exercises = ["squared_loss"]\npoints.squared_loss = 10\nlimits.cpu_seconds = 0.5'
    return write_folder(tmp_path, {"sgdkit.toml": course})


def test_demo_grades_its_class(here):
    done = sgdkit("demo", cwd=here)
    assert (done.returncode, done.stderr) == (0, "")
    assert "report.html" in done.stdout
    got = scores(here / "sgdkit-demo")
    assert [student for student, score in got.items() if score == 10] == ["all-right", "half-done"]
    assert got["endless-loop"] == got["untouched"] == 0 and got["broken-upload"] == ""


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


def test_grade_stops_where_it_cannot_confine(here, nothing_confines):
    with pytest.raises(UsageError, match="--unconfined"):
        grading.grade(write_folder(here / "in", {"ann/gradients.py": ""}), here / "out")
