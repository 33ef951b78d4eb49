import os
import shutil
from dataclasses import replace
from pathlib import Path
from zipfile import ZipFile

import msgspec
import pytest

from grader.classroom import jobs
from grader.classroom.fingerprints import Fingerprints
from grader.classroom.run import grade_class
from grader.classroom.store import open_store
from grader.course.assignment import Limits
from grader.errors import GraderFault, UsageError
from grader.judging import course_files
from grader.judging.pool import Setup
from grader.processes import CAN_FORK
from grader.record import from_json, to_json
from tests.answers import only, solved, submission, with_answer
from tests.classroom.folders import Folders
from tests.downloads import snapshot, write_folder

SETUP = Setup(only("squared_loss"))
FULL = f"{SETUP.assignment.max_score:g}"
RIGHT, WRONG = solved(), with_answer("squared_loss", body="return 0")
SAMPLE_RECORD = Path(__file__).with_name("record-format-1.json")
patches_the_pool = pytest.mark.skipif(not CAN_FORK, reason="only a fork inherits a patch")


class Class(Folders):
    def grade(self, setup=SETUP):
        return grade_class(self.source, self.out, setup, processes=1)

    def hand_in(self, student, text):
        write_folder(self.source, {f"{student}/gradients.py": text})

    def adjust(self, text):
        (self.out / "adjustments.toml").write_text(f"[[adjustment]]\n{text}", "utf-8")


@pytest.fixture(scope="module")
def graded_once(tmp_path_factory):
    root = tmp_path_factory.mktemp("course")
    course = Class(root)
    write_folder(
        course.source, {"ann/gradients.py": RIGHT, "bob/gradients.py": WRONG, "cy.zip": ""}
    )
    before = snapshot(course.source)
    assert course.grade().graded == 3
    assert snapshot(course.source) == before
    return root


@pytest.fixture
def course(graded_once, tmp_path):
    return Class(shutil.copytree(graded_once, tmp_path / "course"))


def test_everyone_gets_a_row_a_record_and_a_page(course):
    assert course.scores() == {"ann": FULL, "bob": "0", "cy": ""}
    assert course.store.read("cy").held[0].startswith("cy.zip could not be read: it is empty.")
    assert "held" in course.store.page_path("cy").read_text("utf-8").lower()


def test_a_rerun_starts_no_pool_and_writes_nothing(course, monkeypatch):
    monkeypatch.delattr(jobs, "run_jobs")
    before = snapshot(course.out)
    assert course.grade().graded == 0
    assert snapshot(course.out) == before


def test_only_a_changed_hand_in_is_graded_and_its_old_record_is_kept(course):
    before = snapshot(course.out)
    course.hand_in("bob", RIGHT)
    assert course.grade().graded == 1
    [copy] = (course.out / "replaced").iterdir()
    changed = {name for name, file in snapshot(course.out).items() if file != before.get(name)}
    assert changed == {
        *("grades.csv", "report.html", "results/bob.json", "feedback/bob.html"),
        *(f"replaced/{copy.name}", ".trials/bob"),
    }
    assert copy.read_bytes() == before["results/bob.json"][0]
    assert course.scores()["bob"] == FULL


@pytest.mark.parametrize(
    "change",
    [
        {"seed": 1},
        {"confinement": "landlock"},
        {"assignment": only("toy_net_loss")},
        {"assignment": replace(SETUP.assignment, limits=Limits(cpu_seconds=9))},
    ],
)
def test_the_set_up_is_in_the_fingerprint(change):
    assert Fingerprints.of(replace(SETUP, **change)).course != Fingerprints.of(SETUP).course


def test_a_changed_check_reaches_everyone(course, monkeypatch, tmp_path):
    monkeypatch.setattr(course_files, "EXERCISES", write_folder(tmp_path / "a", {"t/x.py": "1"}))
    course.grade()
    write_folder(tmp_path / "a", {"t/x.py": "2"})
    assert course.grade().graded == 3


def test_damaged_records_are_regraded_and_lost_pages_come_back(course):
    before = {name: data for name, (data, _) in snapshot(course.out).items()}
    course.store.record_path("ann").write_bytes(before["results/ann.json"][:100])
    course.store.page_path("bob").unlink()
    course.store.page_path("cy").write_bytes(b"")
    (course.out / ".lock").write_bytes(b"not what was written" * 99)
    (course.out / "results/.1-2.partial").write_bytes(b"{")
    assert course.grade().graded == 1
    after = {name: data for name, (data, _) in snapshot(course.out).items()}
    ann = [from_json(files.pop("results/ann.json")) for files in (before, after)]
    ann[0].source = str(course.source.resolve())  # the fixture was graded in another folder
    assert after == before and ann[0] == ann[1]


def test_a_late_hand_in_alone_loses_nobody(course):
    shutil.rmtree(course.source)
    course.hand_in("di", RIGHT)
    course.store.record_path("cy").write_bytes(b"")
    outcome = course.grade(replace(SETUP, assignment=replace(SETUP.assignment, limits=Limits(9))))
    assert course.scores() == {"ann": FULL, "bob": "0", "di": FULL}
    assert [notice.partition(": ")[2] for notice in outcome.notices] == [
        *["ann, bob."] * 2,
        "cy.json.",
    ]


@pytest.mark.parametrize(
    ("first", "later"),
    [
        ("bob/gradients.py", "bob/gradients.py"),
        (
            "HW_bob_attempt_2026-10-01-10-00-00_gradients.py",
            "HW_bob_attempt_2026-10-03-10-00-00_gradients.py",
        ),
    ],
)
def test_the_first_download_does_not_undo_a_later_hand_in(tmp_path, first, later):
    course, late = Class(tmp_path), write_folder(tmp_path / "late", {later: RIGHT})
    write_folder(course.source, {first: WRONG})
    course.grade()
    assert "in place of" in grade_class(late, course.out, SETUP, processes=1).notices[0]
    assert course.grade().notices[-1].endswith("a later hand-in of theirs: bob.")
    assert course.scores() == {"bob": FULL}


def test_a_student_may_go_back_to_earlier_work_in_the_same_input(course):
    for text, score in ((RIGHT, FULL), (WRONG, "0")):
        course.hand_in("bob", text)
        course.grade()
        assert course.scores()["bob"] == score


def test_a_student_whose_name_changed_has_one_row(tmp_path):
    course = Class(tmp_path)
    course.hand_in("Jo Doe_7_assignsubmission_file", WRONG)
    course.grade()
    shutil.rmtree(course.source)
    course.hand_in("Jo Roe_7_assignsubmission_file", RIGHT)
    assert course.grade().notices == ["Now under a new name: Jo Doe_7."]
    assert course.scores() == {"Jo Roe_7": FULL}
    with ZipFile(course.out / "moodle-feedback.zip") as archive:
        [name] = archive.namelist()
        assert name == "Jo Roe_7_assignsubmission_file/feedback.html"
        assert archive.read(name) == course.store.page_path("Jo Roe_7").read_bytes()


def test_a_newer_format_is_left_alone(course):
    course.store.record_path("ann").write_bytes(b'{"format": 2, "marks": {}}')
    before = snapshot(course.out)
    with pytest.raises(UsageError, match="newer sgdkit"):
        course.grade()
    assert snapshot(course.out) == before


def test_a_record_of_format_1_opens_whole():
    def holds(new, old):
        if isinstance(old, dict):
            return all(key in new and holds(new[key], old[key]) for key in old)
        if isinstance(old, list):
            return len(new) == len(old) and all(map(holds, new, old))
        return new == old

    data = SAMPLE_RECORD.read_bytes()
    assert holds(msgspec.json.decode(to_json(from_json(data))), msgspec.json.decode(data))


def test_adjustments_survive_regrading_and_the_loss_of_their_file(course):
    course.adjust('student = "bob"\npoints = 1.5\nreason = "Explained \\"why\\"."')
    assert course.grade().graded == 0
    assert course.scores()["bob"] == "1.5"
    assert "Explained" in course.store.page_path("bob").read_text("utf-8")
    (course.out / "adjustments.toml").unlink()
    course.hand_in("bob", RIGHT)
    course.grade()
    assert float(course.scores()["bob"]) == float(FULL) + 1.5
    course.adjust('student = "ann"\npoints = -500\nreason = "Copied."')
    course.grade()
    assert course.scores() == {"ann": "0", "bob": FULL, "cy": ""}


def test_an_accent_is_typed_as_one_letter_however_the_folder_spells_it(course):
    course.hand_in("Jose\u0301", WRONG)
    course.adjust('student = "Jos\u00e9"\npoints = 2\nreason = "Explained."')
    course.grade()
    assert course.scores()["Jose\u0301"] == "2"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('student = "anne"\npoints = 1\nreason = "x"', "no student 'anne'. Did you mean 'ann'"),
        ('student = "ann"\npionts = 1\nreason = "x"', "pionts"),
        ('student = "ann"\npoints = 1', "reason"),
        ('student = "ann"\npoints = 1\nreason = " "', "needs a reason"),
        ('student = "ann"\npoints = nan\nreason = "x"', "points"),
        ('student = "ann"\npoints = 1,5\nreason = "x"', "line 3"),
    ],
)
def test_a_typo_in_the_adjustments_is_named(course, text, message):
    course.adjust(text)
    with pytest.raises(UsageError, match=message):
        course.grade()


@patches_the_pool
@pytest.mark.parametrize("fault", [lambda: 1 / 0, lambda: os._exit(1)], ids=["raises", "dies"])
def test_a_fault_of_ours_is_no_zero_and_is_tried_again(course, monkeypatch, fault):
    course.hand_in("bob", RIGHT)
    course.hand_in("di", RIGHT)
    read = jobs.read_hand_in
    with monkeypatch.context() as patch:
        patch.setattr(
            jobs,
            "read_hand_in",
            lambda it, course: fault() if it.student == "bob" else read(it, course),
        )
        course.grade()
    assert course.scores() == {"ann": FULL, "bob": "", "cy": "", "di": FULL}
    assert "Not graded" in course.store.read("bob").flags[0]
    assert course.grade().graded == 1
    assert course.scores()["bob"] == FULL


@patches_the_pool
def test_nothing_is_written_if_the_reference_fails(course, monkeypatch):
    monkeypatch.setattr(jobs, "reference_submission", lambda _: submission(gradients=WRONG))
    course.hand_in("bob", RIGHT)
    before = snapshot(course.out)
    with pytest.raises(GraderFault, match="reference does not pass gradients.squared_loss"):
        grade_class(course.source, course.out, SETUP, processes=2)
    assert snapshot(course.out) == before


@pytest.mark.parametrize("out", ["in", "in/out", "in/ann/deep/out", "out/../in/x"])
def test_the_output_may_not_be_in_the_input(course, out):
    before = sorted(course.source.rglob("*"))
    with pytest.raises(UsageError, match="inside the input"):
        grade_class(course.source, course.root / out, SETUP)
    assert sorted(course.source.rglob("*")) == before


def test_other_peoples_files_are_not_overwritten(course, tmp_path):
    out = write_folder(tmp_path / "mine", {"grades.csv": "my own"})
    with pytest.raises(UsageError, match="grades.csv is not from an earlier run"):
        grade_class(course.source, out, SETUP)


def test_a_second_run_into_one_folder_is_refused(course):
    with open_store(course.out, course.source), pytest.raises(UsageError, match="another run"):
        course.grade()
