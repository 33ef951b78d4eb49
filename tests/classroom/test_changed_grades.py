"""A grade that was changed on the platform is replaced only if the instructor says so."""

from zipfile import ZipFile

import pytest

from grader.classroom.editor import DecisionEditor
from grader.errors import UsageError
from grader.record import Origin
from grader.reports.summary import print_summary
from tests.downloads import rows_of, write_folder
from tests.review.classes import graded, roster_in, store_in
from tests.rosters.sample_sheets import BLACKBOARD, BRIGHTSPACE, CANVAS, MOODLE

JANE = "Doe, Jane (4021)"


class Folder:
    """Has one student, whose row is the sheet's first."""

    def __init__(self, out, sheet=CANVAS, column="SGD homework", student="jdoe", **fields):
        self.out, self.sheet, self.column, self.student = out, sheet, column, student
        store_in(out, graded(student, answer="", max_score=20, **fields))
        self.editor = DecisionEditor(out)

    def upload(self, shown, ours):
        """The grades in upload.csv, if the roster shows the one and our mark is the other."""
        roster_in(self.out, self.sheet.format(shown, "", ""), self.column)
        self.editor.give_mark(self.student, ours)
        self.outcome, book = self.editor.publish(), self.editor.roster().book
        rows = rows_of(self.out / "upload.csv")[len(book.head) - 1 :]
        return [float(row[book.head[0][book.column]]) for row in rows]


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path)


@pytest.mark.parametrize(
    ("earlier", "shown", "is_uploaded"),
    [
        pytest.param([], "18", True, id="the first roster"),
        pytest.param([("", 15)], "15.00", True, id="ours"),
        pytest.param([("", 15), ("", 16)], "15", True, id="an earlier one of ours"),
        pytest.param([("18", 15)], "18.00", True, id="nothing was uploaded yet"),
        pytest.param([("", 15), ("15", 15)], "", True, id="cleared"),
        pytest.param([("", 15)], "17", True, id="changed to what we have now"),
        pytest.param([("", 15)], "18", False, id="changed"),
        pytest.param([("", 15)], "0", False, id="changed to zero"),
        pytest.param([("", 15)], "-1", False, id="changed to less"),
        pytest.param([("", 17.5)], "18", False, id="rounded up by a person"),
        pytest.param([("", 15), ("18", 15)], "18", False, id="still changed"),
        pytest.param([("", 15), ("18", 18)], "18", False, id="we agreed for a while"),
        pytest.param([("18", 15), ("15", 15)], "18", False, id="put back"),
    ],
)
def test_only_a_grade_that_we_can_account_for_is_replaced(folder, earlier, shown, is_uploaded):
    for each in earlier:
        folder.upload(*each)
    assert folder.upload(shown, 17) == ([17] if is_uploaded else [])
    assert bool(folder.outcome.changed) != is_uploaded


@pytest.mark.parametrize(
    ("sheet", "changed"),
    [
        (BLACKBOARD.replace("Needs Grading", "{}"), "Needs Grading(18.00)"),
        (BRIGHTSPACE.replace("4.5,,", "4.5,{},"), "18"),
    ],
    ids=["Blackboard", "Brightspace"],
)
def test_the_other_platforms_grades_are_spared_too(tmp_path, sheet, changed):
    folder = Folder(tmp_path, sheet)
    assert folder.upload("", 15) == [15]
    assert folder.upload("15", 16) == [16]
    assert folder.upload(changed, 16) == []


@pytest.mark.parametrize(
    ("maximum", "shown", "expected"),
    [("20.0", "16.7", [19]), ("20", "17", [19]), ("20.00", "17.00", []), ("20", "16.5", [])],
)
def test_moodle_rounds_a_grade_as_it_does_the_maximum(tmp_path, maximum, shown, expected):
    folder = Folder(tmp_path, MOODLE.replace("50.00", maximum), None, "jd")
    folder.upload("", 16.66)
    assert folder.upload(shown, 19) == expected


def test_the_summary_and_the_report_start_with_both_grades(folder, capsys):
    folder.upload("", 15)
    folder.upload("18", 16)
    print_summary(folder.outcome)
    head, row, *_ = capsys.readouterr().out.splitlines()
    assert head.startswith("1 grade changed on the platform")
    assert row == f"  {JANE}: 18 on the platform, 16 here."
    first = (folder.out / "report.html").read_text("utf-8").split("<section")[1]
    assert JANE in first and "18 on the platform, 16 here" in first


def test_a_kept_grade_stays_out_even_with_an_old_roster(folder):
    folder.upload("", 15)
    folder.editor.settle_changed_grade("4021", keep=True)
    assert folder.upload("18", 16) == [] and not folder.outcome.changed
    assert any(f"{JANE}: 18 on the platform, 16 here" in it for it in folder.outcome.notices)
    assert folder.upload("", 16) == []
    folder.editor.settle_changed_grade("jdoe")
    assert folder.upload("", 16) == [16]


def test_a_decision_to_replace_a_grade_is_for_that_grade_alone(folder):
    folder.upload("", 15)
    typed = '[[platform_grade]]\nperson = "jdoe"\nreplace = 18'
    (folder.out / "decisions/class.toml").write_text(typed, "utf-8")
    assert folder.upload("18.00", 16) == [16]
    assert folder.upload("19", 16) == []
    folder.editor.settle_changed_grade("4021", replace=19)
    assert folder.upload("19", 16) == [16]
    assert "18" not in (folder.out / "decisions/class.toml").read_text("utf-8")


def test_a_decision_on_nobody_is_refused(folder):
    typed = '[[platform_grade]]\nperson = "40211"\nkeep = true'
    write_folder(folder.out, {"decisions/class.toml": typed})
    with pytest.raises(UsageError, match="class.toml: the roster has nobody called '40211'"):
        folder.upload("18", 16)


def test_a_renamed_column_and_student_are_recognised_and_another_column_starts_afresh(folder):
    folder.upload("", 15)
    folder.sheet, folder.column = CANVAS.replace("SGD", "New").replace("Doe", "Poe"), "8812"
    assert folder.upload("18", 16) == []
    assert folder.upload("15", 16) == [16]
    folder.column = "Quiz"
    assert folder.upload("", 16) == [4]


def test_feedback_is_left_out_unless_a_teammate_gets_its_grade(tmp_path):
    def zipped_pages(name):
        origin = Origin(platform="moodle", name=name, user_id="51")
        folder = Folder(tmp_path / name, MOODLE, None, origin=origin)
        folder.upload("", 10)
        uploaded, zip = folder.upload("30", 10), folder.out / "moodle-feedback.zip"
        return uploaded, zip.exists() and len(ZipFile(zip).namelist())

    assert zipped_pages("Jane Doe") == ([], False)
    assert zipped_pages("Red") == ([25], 1)


@pytest.mark.parametrize("content", ["{", '{"format": 2, "columns": {}}'])
def test_what_cannot_be_read_is_never_taken_for_a_first_run(folder, content):
    folder.upload("", 15)
    (folder.out / "settings/offered.json").write_text(content, "utf-8")
    with pytest.raises(UsageError, match="offered.json is damaged, or from a newer"):
        folder.upload("18", 16)
    (folder.out / "settings/offered.json").unlink()
    assert folder.upload("18", 16) == [16]
