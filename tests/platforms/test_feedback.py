"""From the names in a download to the zip that takes the feedback back."""

import ast
import io
import os
import tarfile
from pathlib import Path
from zipfile import ZipFile

import pytest

from grader.classroom.publishing import publish
from grader.classroom.rescaling import scale_for
from grader.classroom.roster import Roster
from grader.classroom.store import Store
from grader.course.course import BUNDLED
from grader.course.loading import load_assignment
from grader.downloads.download import read_download
from grader.record import ExerciseResult, Origin, Record, to_json
from grader.reports.pages import feedback_page
from grader.reports.summary import Outcome
from tests.downloads import rows_of, work, write_zip
from tests.rosters.sample_sheets import BLACKBOARD, BLANKS, BRIGHTSPACE, CANVAS

COMMENT = "coding: rot13\rimport os\n```\n<script>"


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path / "out")


@pytest.fixture
def returned(tmp_path, store):
    """Gives 80 to each hand-in among these names, and publishes."""

    def returned(*names, sheet=None):
        path = write_zip(tmp_path / "download.zip", dict.fromkeys(names, work(1)))
        (tmp_path / "sheet").write_bytes((sheet or "").encode())
        roster = Roster(tmp_path / "sheet", None, "sgd") if sheet else None
        download = read_download(path, load_assignment(BUNDLED), roster and roster.people)
        records = [saved(store, it.student, it.origin, it.person) for it in download.hand_ins]
        for record in records:
            record.scale = scale_for(record, roster)
            if record.scale:
                store.write(record.student, to_json(record), feedback_page(record))
        return published(store, records, roster)

    return returned


def saved(store, student, origin, person="", score=80):
    result = ExerciseResult(
        id="m.f", status="failed", score=0, max_score=100, override=score, comments=[COMMENT]
    )
    record = Record(
        student=student,
        score=score,
        max_score=100,
        exercises=[result],
        origin=origin,
        person=person,
    )
    store.write(student, to_json(record), f"page of {student}: {score}".encode())
    return record


def published(store, records, roster=None):
    outcome = Outcome(records, graded=0, notices=[])
    publish(store, outcome, roster)
    return outcome


def scaled_page(store, student):
    page = store.page_path(student).read_bytes()
    assert b'id="score">16</span> of 20 points' in page
    return page


def files_in(zip):
    with ZipFile(zip) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_canvas_finds_the_user_and_the_attachment_in_each_name(returned, store):
    outcome = returned(
        "doejane_4021_555101_linkage.py",
        "doejane_4021_555102_report.pdf",
        "team_101_4023_555124_x.py",
        "roesam_LATE_4022_555110_a.py",
        "roesam_LATE_4022_555111_hw.ZIP",
        "2027_4024_555130_x.py.txt",
        "poeal_4025_555140_hw.rar",
        "leebo_4026_text.html",
    )
    assert set(files_in(store.folder / "canvas-feedback.zip")) == {
        "doejane_4021_555101_feedback.py",
        "team101_4023_555124_feedback.py",
        "roesam_4022_555111_feedback.zip",
        "student_4024_555130_feedback.txt",
    }
    assert "(2): leebo_4026, poeal_4025." in outcome.notices[0]
    assert "choose Export" in outcome.steps[0] and "Re-Upload Submissions" in outcome.steps[1]


def test_anonymous_work_gets_its_feedback(returned, store):
    returned("LATE_anon_aB3xY_555101_x.py", "anon_12345_555102_x.py")
    assert set(files_in(store.folder / "canvas-feedback.zip")) == {
        "anon_aB3xY_555101_feedback.py",
        "anon_12345_555102_feedback.py",
    }


def test_each_file_is_of_the_type_that_canvas_shows_it_as(returned, store):
    nbformat = pytest.importorskip("nbformat")
    names = "a_4021_551_x.py", "b_4022_552_x.ipynb", "c_4023_553_x.zip", "d_4024_554_x.tar-1.gz"
    returned(*names, sheet=CANVAS.format(*BLANKS))
    code, notebook, zip, tar = files_in(store.folder / "canvas-feedback.zip").values()
    assert ast.parse(code).body == []
    assert b"# Mark: 16 of 20 (80 of 100 points)\n" in code and b"m.f: 80 of 100" in code
    nbformat.validate(notebook := nbformat.reads(notebook.decode(), 4))
    [cell] = notebook.cells
    assert cell.source.startswith("`" * 6) and "<script>" in cell.source
    assert files_in(io.BytesIO(zip)) == {"feedback.html": scaled_page(store, "c_4023")}
    with tarfile.open(fileobj=io.BytesIO(tar), mode="r:gz") as archive:
        assert archive.extractfile("feedback.html").read() == scaled_page(store, "d_4024")


def test_brightspace_gets_grades_and_feedback_for_the_latest_attempt(returned, store):
    jane, sam = "11-7 - Jane Doe - Sep 24, 2026 926 PM", "4023-7 - Sam Roe - Sep 2, 2026 105 AM"
    earlier = "11-7 - Jane Doe - Sep 3, 2026 926 PM/x.py"
    outcome = returned(f"{jane}/x.py", earlier, f"{sam} - my - x.py", sheet=BRIGHTSPACE)
    assert files_in(store.folder / "brightspace-feedback.zip") == {
        f"{jane}/feedback.html": scaled_page(store, "Jane Doe_11-7"),
        f"{sam} - feedback.html": scaled_page(store, "Sam Roe_4023-7"),
    }
    rows = rows_of(store.folder / "upload.csv")
    assert {row["Username"]: row["SGD homework Points Grade"] for row in rows} == {
        "#jdoe": "16",
        "#sroe": "16",
    }
    assert "Enter Grades" in outcome.steps[1] and "Add Feedback Files" in outcome.steps[2]


def test_blackboard_gets_a_grade_with_a_comment_and_no_zip(returned, store):
    sheet = BLACKBOARD.replace("|1344236", "|1344236,Feedback to Learner,Feedback Format")
    outcome = returned("HW_jdoe_attempt_2026-10-01-12-00-00_x.py", sheet=sheet)
    [row] = rows_of(store.folder / "upload.csv")
    assert (row["Username"], row["Feedback Format"]) == ("jdoe", "HTML")
    assert row["Feedback to Learner"].startswith("Mark: 16 of 20")
    assert "&lt;script&gt;" in row["Feedback to Learner"]
    assert "Work Offline" in outcome.steps[1] and not list(store.folder.glob("*.zip"))


def test_only_what_has_changed_is_read_again_and_nothing_stale_stays(store, monkeypatch):
    origins = [Origin(platform="moodle", name="Zoë", user_id=str(id)) for id in range(3)]
    records = [saved(store, f"s{id}", origin) for id, origin in enumerate(origins)]
    published(store, records)
    before = store.page_path("s1").stat()
    records[1:] = saved(store, "s1", origins[1], score=60), saved(store, "s2", origins[2], "", None)
    os.utime(store.page_path("s1"), ns=(before.st_atime_ns, before.st_mtime_ns))  # a coarse clock
    read, original = [], Path.read_bytes
    monkeypatch.setattr(Path, "read_bytes", lambda path: read.append(path) or original(path))
    published(store, records)
    assert [path.stem for path in read if path.stem.startswith("s")] == ["s1"]
    zip = store.folder / "moodle-feedback.zip"
    assert [*files_in(zip).values()] == [b"page of s0: 80", b"page of s1: 60"]
    whole = zip.read_bytes()
    (store.folder / ".compressed").write_bytes(b"damaged")
    published(store, records)
    assert zip.read_bytes() == whole
    published(store, records[2:])
    assert not zip.exists()
