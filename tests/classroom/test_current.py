"""A student has one current record, however often and from wherever they are graded."""

import json
import shutil

import pytest

from grader.classroom import run
from grader.classroom.editor import DecisionEditor
from grader.cli import grading
from grader.errors import UsageError
from tests.answers import solved, with_answer
from tests.classroom.folders import Folders, canvas_sheet
from tests.downloads import rows_of, write_folder, write_zip, zipped
from tests.rosters.sample_sheets import BLANKS, MOODLE

RIGHT, WRONG = solved(), with_answer("squared_loss", body="return 0")
COURSE = 'exercises = ["squared_loss"]\npoints.squared_loss = 10'


class Lecturer(Folders):
    def __init__(self, root):
        super().__init__(root)
        people = (4001, "Lee, Ann"), (4002, "Roe, Bob"), (4003, "Li, Wei")
        write_folder(root, {"hw.toml": COURSE, "sheet.csv": canvas_sheet(*people)})
        self.options = {"course": root / "hw.toml"}

    def grade(self, source="in", roster=None, **options):
        """The course file is given in the first run only."""
        if roster:
            options |= {"roster": self.root / roster, "column": "HW"}
        options, self.options = self.options | options, {}
        grading.grade(self.root / source, self.out, jobs=1, unconfined=True, **options)
        return self.scores()

    def hand_in(self, work, source="in"):
        write_folder(self.root / source, {f"{at}/gradients.py": text for at, text in work.items()})

    def adjust(self, student):
        entry = f'[[adjustment]]\nstudent = "{student}"\npoints = 2\nreason = "Explained."'
        (self.out / "adjustments.toml").write_text(entry, "utf-8")

    def record(self, student):
        return json.loads((self.out / f"results/{student}.json").read_bytes())

    def make_old(self):
        """Leave only what the first release wrote."""
        shutil.rmtree(self.out / "settings")
        for path in self.out.glob("re*/*.json"):
            record = json.loads(path.read_bytes()) | {"fingerprint": "0123-4567"}
            for key in ("held", "entries", "person", "also_called", "work"):
                del record[key]
            path.write_text(json.dumps(record), "utf-8")


@pytest.fixture
def lecturer(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Lecturer(tmp_path)


def test_a_folder_remembers_its_settings_until_others_are_given(lecturer, capsys):
    lecturer.hand_in({"A/ann": RIGHT, "A/bob": WRONG, "drafts/bob": RIGHT})
    lecturer.grade(roster="sheet.csv", seed=3, students=["A/*"])
    write_folder(lecturer.root, {"hw.toml": "", "sheet.csv": "", "sgdkit.toml": ""})
    capsys.readouterr()
    assert lecturer.grade() == {"ann": "10", "bob": "0"}
    assert lecturer.uploaded() == {"4001": "10", "4002": "0"}
    printed = capsys.readouterr().out
    assert "0 graded in this run" in printed and "sgdkit.toml differs" in printed
    write_folder(lecturer.root, {"hw.toml": COURSE.replace("10", "7")})
    lecturer.grade(course=lecturer.root / "hw.toml", seed=0)
    assert lecturer.grade() == {"ann": "7", "bob": "0"}
    assert lecturer.record("ann")["seed"] == 0


def test_running_unconfined_is_not_remembered(lecturer, request):
    lecturer.hand_in({"ann": RIGHT})
    lecturer.grade()
    request.getfixturevalue("nothing_confines")
    with pytest.raises(UsageError, match="--unconfined"):
        grading.grade(lecturer.root / "in", lecturer.out)


def test_work_that_arrives_later_in_another_folder_is_the_current_one(lecturer):
    lecturer.hand_in({"section A/ann": WRONG, "section A/bob": RIGHT})
    lecturer.grade(roster="sheet.csv")
    lecturer.hand_in({"section A/ann": WRONG + "# mended"})
    lecturer.grade()
    lecturer.hand_in({"late/ann": RIGHT})
    for _ in range(2):
        assert lecturer.grade() == {"ann": "10", "bob": "10"}
        assert lecturer.uploaded() == {"4001": "10", "4002": "10"}


def test_two_hand_ins_in_no_known_order_are_held_until_one_goes(lecturer):
    lecturer.hand_in({"section A/ann": WRONG, "section A/bob": RIGHT, "late/ann": RIGHT})
    lecturer.grade(roster="sheet.csv")
    lecturer.adjust("ann")
    assert lecturer.grade() == {"ann": "", "bob": "10"}
    assert lecturer.uploaded() == {"4002": "10"}
    record = lecturer.record("ann")
    assert "late/ann/, section A/ann/" in record["held"][0] == record["flags"][0]
    shutil.rmtree(lecturer.root / "in/section A/ann")
    assert lecturer.grade() == {"ann": "12", "bob": "10"}


@pytest.mark.parametrize(("packed", "score"), [(RIGHT, "10"), (WRONG, "")], ids=["same", "other"])
def test_a_folder_and_a_zip_of_one_name_are_one_row(lecturer, packed, score):
    tree = {"ann/gradients.py": RIGHT, "ann.zip": zipped({"hw/gradients.py": packed})}
    write_folder(lecturer.root / "in", tree)
    assert lecturer.grade() == {"ann": score}


def test_a_roster_joins_a_late_hand_in_to_the_platforms_record(lecturer):
    write_folder(lecturer.root / "in", {"leeann_4001_9001_gradients.py": WRONG})
    lecturer.grade(roster="sheet.csv")
    lecturer.adjust("leeann_4001")
    lecturer.hand_in({"Ann Lee": RIGHT}, "late")
    assert lecturer.grade("late") == lecturer.grade() == {"leeann_4001": "12"}
    assert lecturer.uploaded() == {"4001": "12"}


def test_hand_ins_from_two_inputs_that_prove_to_be_one_persons_are_held(lecturer):
    lecturer.hand_in({"ann": WRONG})
    lecturer.hand_in({"lee_ann": RIGHT}, "late")
    lecturer.grade()
    lecturer.grade("late")
    assert lecturer.grade(roster="sheet.csv")["ann"] == ""
    assert lecturer.uploaded() == {}
    (lecturer.out / "results/lee_ann.json").unlink()
    assert lecturer.grade() == {"ann": "0"}


def second_class(lecturer, **options):
    first = {"wei_li/gradients.py": WRONG, "ann/gradients.py": RIGHT}
    write_zip(lecturer.root / "in.zip", first)
    lecturer.grade("in.zip", **options)
    lecturer.adjust("wei_li")
    write_zip(lecturer.root / "in.zip", {"wei_li/gradients.py": RIGHT, "cy/gradients.py": RIGHT})


def test_a_namesake_in_another_class_is_held_until_that_is_settled(lecturer):
    second_class(lecturer)
    for _ in range(2):
        assert lecturer.grade("in.zip") == {
            "ann": "10",
            "cy": "10",
            "wei_li": "2",
            "wei_li (another)": "",
        }
    write_zip(lecturer.root / "in.zip", {"wei_li_b/gradients.py": RIGHT, "cy/gradients.py": RIGHT})
    assert lecturer.grade("in.zip") == {"ann": "10", "cy": "10", "wei_li": "2", "wei_li_b": "10"}


def test_a_namesake_on_another_roster_is_kept_apart_by_id(lecturer):
    second_class(lecturer, roster="sheet.csv")
    write_folder(lecturer.root, {"b.csv": canvas_sheet((5001, "Li, Wei"), (5002, "Wu, Cy"))})
    for _ in range(2):
        found = lecturer.grade("in.zip", "b.csv")
        assert found == {"ann": "10", "cy": "10", "wei_li": "2", "wei_li_5001": "10"}
        assert lecturer.uploaded() == {"5001": "10", "5002": "10"}


def test_a_namesake_is_held_even_if_the_first_class_had_nobody_else(lecturer):
    lecturer.hand_in({"wei_li": WRONG})
    lecturer.grade()
    lecturer.hand_in({"wei_li": RIGHT, "cy": RIGHT})
    assert lecturer.grade() == {"cy": "10", "wei_li": "0", "wei_li (another)": ""}


def test_the_second_classs_roster_does_not_vouch_for_the_first(lecturer):
    second_class(lecturer)
    write_folder(lecturer.root, {"b.csv": canvas_sheet((5001, "Li, Wei"), (5002, "Wu, Cy"))})
    assert lecturer.grade("in.zip", "b.csv")["wei_li (another)"] == ""
    assert lecturer.uploaded() == {"5002": "10"}


def test_namesakes_on_a_platform_are_held_until_the_roster_says_who_is_who(lecturer):
    def grade(first, second):
        rows = f'"Li, Wei",4003,A,{first},\n"Li, Wei",4004,A,{second},\n'
        write_folder(lecturer.root, {"b.csv": f"Student,ID,Section,Handed in as,HW (1)\n{rows}"})
        return lecturer.grade(roster="b.csv")

    lecturer.hand_in({"7-9 - Wei Li - Oct 1, 2026 926 PM": RIGHT})
    lecturer.hand_in({"8-9 - Wei Li - Oct 2, 2026 926 PM": WRONG})
    assert grade("", "") == {"Wei Li_7-9": "", "Wei Li_8-9": ""}
    assert "Li, Wei (4003); Li, Wei (4004)" in (lecturer.out / "grades.csv").read_text("utf-8")
    assert grade("Wei Li_7-9", "Wei Li_8-9") == {"Wei Li_7-9": "10", "Wei Li_8-9": "0"}
    assert lecturer.uploaded() == {"4003": "10", "4004": "0"}
    lecturer.adjust("Wei Li_8-9")
    grade("Wei Li_8-9", "Wei Li_7-9")
    assert lecturer.uploaded() == {"4003": "2", "4004": "10"}
    assert "Handed" not in (lecturer.out / "upload.csv").read_text("utf-8")


def test_another_account_of_the_same_name_does_not_replace_the_first(lecturer):
    lecturer.hand_in({"7-9 - Wei Li - Oct 1, 2026 926 PM": RIGHT})
    lecturer.hand_in({"8-9 - Wei Li - Oct 2, 2026 926 PM": WRONG}, "late")
    lecturer.grade(roster="sheet.csv")
    assert lecturer.grade("late") == {"Wei Li_7-9": "10", "Wei Li_7-9 (another)": ""}
    assert lecturer.uploaded() == {}


def test_work_that_was_graded_under_the_wrong_name_leaves_no_grade_there(lecturer):
    lecturer.hand_in({"ann": WRONG, "bob": RIGHT})
    lecturer.grade(roster="sheet.csv")
    (lecturer.root / "in/bob").rename(lecturer.root / "in/wei")
    assert lecturer.grade() == {"ann": "0", "wei": "10"}
    assert lecturer.uploaded() == {"4001": "0", "4003": "10"}


def test_a_moodle_number_alone_does_not_make_two_hand_ins_one_students(lecturer):
    lecturer.hand_in({"Red_5_assignsubmission_file": RIGHT})
    lecturer.hand_in({"Bob Roe_5_assignsubmission_file": WRONG}, "late")
    lecturer.grade()
    assert lecturer.grade("late") == {"Bob Roe_5": "0", "Red_5": "10"}


@pytest.mark.parametrize("how", [{"roster": "sheet.csv"}, {"students": ["*/*"]}])
def test_settling_whose_work_it_is_leaves_no_row_behind(lecturer, how):
    lecturer.hand_in({"Group 1/ann": RIGHT, "Group 1/bob": WRONG, "overdue/wei": RIGHT})
    assert lecturer.grade() == {"Group 1": "", "overdue": ""}
    assert lecturer.grade(**how) == {"ann": "10", "bob": "0", "wei": "10"}


def test_the_summary_says_who_gets_a_canvas_groups_grade(lecturer, capsys):
    names = "team_4001_4002_555124_x.py", "liwei_4003_555125_x.py"
    write_folder(lecturer.root / "in", dict.fromkeys(names, RIGHT))
    lecturer.grade(roster="sheet.csv")
    assert lecturer.uploaded() == {"4002": "10", "4003": "10"}
    assert "(1): team_4001 to Roe, Bob (4002)." in capsys.readouterr().out


@pytest.mark.parametrize("first", ["own", "team"])
def test_a_student_with_a_hand_in_beside_their_teams_is_held_until_it_is_settled(lecturer, first):
    write_folder(lecturer.root, {"moodle.csv": MOODLE.format(*BLANKS)})
    lecturer.hand_in({"Red_9_assignsubmission_file": RIGHT}, "team")
    lecturer.hand_in({"Sam Roe_52_assignsubmission_file": WRONG}, "own")
    lecturer.options["roster"] = lecturer.root / "moodle.csv"
    lecturer.grade(first)

    def uploaded():
        return {row["Full name"]: row["Grade"] for row in rows_of(lecturer.out / "upload.csv")}

    assert lecturer.grade("own" if first == "team" else "team") == {
        "Red_9": "10",
        "Sam Roe_52": "",
    }
    assert "Their team handed in too, as Red_9." in rows_of(lecturer.out / "grades.csv")[1]["flags"]
    assert uploaded() == {"Jane Doe": "50"}
    assert b"Sam Roe" not in (lecturer.out / "moodle-feedback.zip").read_bytes()
    review = DecisionEditor(lecturer.out)
    review.accept("Sam Roe_52")
    review.give_mark("Al Poe", 4, "Oral exam.")
    review.publish()
    assert uploaded() == {"Jane Doe": "50", "Sam Roe": "0", "Al Poe": "20"}
    comment = rows_of(lecturer.out / "upload.csv")[-1]["Feedback comments"]
    assert comment.startswith("Mark: 20 of 50 (4 of 10 points). No hand-in. Oral exam.")


def test_a_folder_of_the_first_release_keeps_its_settings_students_and_adjustments(lecturer):
    lecturer.hand_in({"section A/ann": WRONG, "section A/bob": WRONG, "section B/cy": RIGHT})
    lecturer.grade(students=["*/*"], seed=4)
    lecturer.hand_in({"bob": RIGHT}, "late")
    lecturer.grade("late")
    lecturer.adjust("ann")
    lecturer.make_old()
    assert lecturer.grade() == {"ann": "2", "bob": "10", "cy": "10"}
    assert lecturer.record("ann")["seed"] == 4


def test_the_first_releases_zero_for_a_pdf_without_a_folder_is_removed(lecturer):
    write_folder(lecturer.root / "in", {"ann/gradients.py": RIGHT, "bob/report.pdf": "%PDF"})
    lecturer.grade()
    lecturer.make_old()
    (lecturer.root / "in/bob/report.pdf").rename(lecturer.root / "in/bob.pdf")
    (lecturer.root / "in/bob").rmdir()
    assert lecturer.grade() == {"ann": "10"}


def test_a_run_that_is_cut_short_leaves_no_old_grade_to_upload(lecturer, monkeypatch):
    lecturer.hand_in({"ann": WRONG})
    lecturer.grade(roster="sheet.csv")
    lecturer.hand_in({"ann": RIGHT})
    monkeypatch.setattr(run, "publish", lambda *_: None)
    with pytest.raises(FileNotFoundError, match="grades.csv"):
        lecturer.grade()
    assert not (lecturer.out / "upload.csv").exists()
