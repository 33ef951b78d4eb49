import errno
import re
from pathlib import Path
from zipfile import ZipFile

import pytest

from grader.classroom import adjustments
from grader.classroom.publishing import publish, withdraw_uploads
from grader.classroom.roster import Roster
from grader.classroom.state import ClassState
from grader.classroom.store import Store
from grader.course.deadline import Deadline
from grader.errors import UsageError
from grader.record import ExerciseResult, Origin, Record, to_json
from grader.reports.summary import Outcome, print_summary
from grader.storage import write_atomically
from tests.downloads import rows_of
from tests.rosters.sample_sheets import BLANKS, MOODLE

UPLOADS = {"upload.csv", "moodle-feedback.zip"}


@pytest.fixture
def run(tmp_path):
    """Publishes the scores of Jane Doe and Sam Roe, from a Moodle download."""
    (tmp_path / "sheet.csv").write_text(MOODLE.format(*BLANKS), "utf-8")
    store = Store(tmp_path / "out")

    def run(*scores, with_roster=True):
        records = []
        for name, id, score in zip(("Jane Doe", "Sam Roe"), ("51", "52"), scores, strict=True):
            origin = Origin(platform="moodle", name=name, user_id=id)
            held = ["It is damaged. Ask for it again."] if score is None else []
            records.append(
                Record(student=f"{name}_{id}", score=score, max_score=100, origin=origin, held=held)
            )
            result = ExerciseResult(id="m.f", status="failed", score=score or 0, max_score=100)
            records[-1].exercises = [result]
            store.write(records[-1].student, to_json(records[-1]), b"page")
        outcome = Outcome(records, graded=2, notices=[])
        publish(
            store, outcome, Roster(tmp_path / "sheet.csv", None, "sgd") if with_roster else None
        )
        return outcome

    return run


def uploads_in(folder):
    return {path.name for path in folder.iterdir()} & UPLOADS


def test_a_page_gives_the_grade_that_is_uploaded(run, tmp_path):
    def on_pages():
        pages = [path.read_text("utf-8") for path in sorted(tmp_path.glob("out/feedback/*"))]
        return [re.findall(r'id="score">(.*?)</span> of (\d+)', page)[0] for page in pages]

    def save(roster):
        store = Store(tmp_path / "out")
        adjustments.ensure_file(store, ())
        records = ClassState(store, store.read_all()[0], Deadline(), roster).save_all()
        publish(store, Outcome(records, graded=0, notices=[]), roster)

    run(33.33, 104)
    save(Roster(tmp_path / "sheet.csv", None, "sgd"))
    assert on_pages() == [(row["Grade"], "50") for row in rows_of(tmp_path / "out/upload.csv")]
    assert on_pages()[1] == ("50", "50")
    save(None)
    assert on_pages() == [("33.33", "100"), ("104", "100")]


def open_in_excel(monkeypatch, name):
    """As on Windows, where such a file can be neither replaced nor removed."""

    def guarded(method):
        def call(*paths, **options):
            if paths[-1].name == name:
                raise PermissionError(errno.EACCES, "Access is denied", str(paths[0]))
            return method(*paths, **options)

        return call

    monkeypatch.setattr(Path, "replace", guarded(Path.replace))
    monkeypatch.setattr(Path, "unlink", guarded(Path.unlink))


def test_a_grade_that_becomes_held_leaves_both_uploads(run, tmp_path):
    out = tmp_path / "out"
    run(80, 60)
    run(80, None)
    assert [(row["Full name"], row["Grade"]) for row in rows_of(out / "upload.csv")] == [
        ("Jane Doe", "40")
    ]
    with ZipFile(out / "moodle-feedback.zip") as archive:
        assert archive.namelist() == ["Jane Doe_51_assignsubmission_file/feedback.html"]
    outcome = run(None, None, with_roster=False)
    assert not uploads_in(out) and "is removed" in outcome.notices[0]


def test_uploads_can_be_withdrawn(run, tmp_path):
    run(80, 60)
    assert uploads_in(tmp_path / "out") == UPLOADS
    withdraw_uploads(Store(tmp_path / "out"))
    assert not uploads_in(tmp_path / "out")


def test_the_summary_starts_with_what_is_held_and_ends_with_the_steps(run, capsys):
    print_summary(run(80, None))
    lines = capsys.readouterr().out.strip().splitlines()
    assert lines[0].startswith("1 grade held")
    assert lines[1] == "  Sam Roe_52: It is damaged. Ask for it again."
    assert "download it anew" in lines[-3]
    assert "upload.csv" in lines[-2] and 'tick "Allow updating records' in lines[-2]
    assert "moodle-feedback.zip" in lines[-1]


@pytest.mark.parametrize(
    ("name", "other"), [("grades.csv", "upload.csv"), ("upload.csv", "grades.csv")]
)
def test_a_file_in_use_is_named_and_stops_no_other(run, tmp_path, monkeypatch, name, other):
    def is_new(name):
        return b"Sam Roe" in (data := (tmp_path / "out" / name).read_bytes()) and b",0," in data

    run(80, 60)
    with monkeypatch.context() as patch, pytest.raises(UsageError, match=f"{name} is out.*Close"):
        open_in_excel(patch, name)
        run(80, 0)
    assert is_new(other) and not is_new(name)
    assert not list((tmp_path / "out").glob("*.partial"))
    run(80, 0)
    assert is_new(name)


def test_any_file_in_use_is_named_instead_of_its_temporary_copy(tmp_path, monkeypatch):
    write_atomically(tmp_path / "a.json", b"old")
    open_in_excel(monkeypatch, "a.json")
    with pytest.raises(PermissionError, match="close it") as caught:
        write_atomically(tmp_path / "a.json", b"new")
    assert caught.value.filename == str(tmp_path / "a.json")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]
