"""Decisions on a small class, made with the editor and by hand."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from datetime import date

import pytest

from grader.classroom import jobs
from grader.classroom.editor import DecisionEditor
from grader.cli import grading
from grader.course.questions import WrittenQuestion
from grader.errors import UsageError
from grader.reports import progress
from grader.reports.statistics import needing_a_look
from grader.submission.answer_sheet import PLACEHOLDER, stub
from tests.answers import solved, with_answer
from tests.classroom.folders import Folders, canvas_sheet
from tests.downloads import rows_of, snapshot, write_folder

LOSS, WRONG = "gradients.squared_loss", with_answer("squared_loss", body="return 0")
COURSE = """exercises = ["squared_loss"]
points.squared_loss = 10
questions.why = {points = 6, text = "Why?"}
"""
BLANK = stub([WrittenQuestion("why", "Why?", 6)])
NAMES = "Lee, Ann", "Roe, Bob", "Day, Cy", "Fox, Di", "Orr, Ed"
SHEET = canvas_sheet(*enumerate(NAMES, start=4001))
SCORES = {"4001": "10", "4002": "0"}


class Class(Folders):
    def hand_in(self, name, code, answers=BLANK):
        write_folder(self.source / name, {"gradients.py": code, "answers.md": answers})

    def grade(self, **options):
        grading.grade(self.source, self.out, jobs=1, unconfined=True, **options)
        return self.uploaded()

    def published(self):
        DecisionEditor(self.out).publish()
        return self.uploaded()

    def type_in(self, name, text):
        with (self.out / name).open("a", encoding="utf-8") as file:
            file.write(f"\n{text}\n")


@pytest.fixture(scope="module")
def graded_once(tmp_path_factory):
    made = Class(tmp_path_factory.mktemp("class"))
    write_folder(made.root, {"hw.toml": COURSE, "sheet.csv": SHEET})
    made.hand_in("4001", solved())
    made.hand_in("4002", WRONG)
    made.hand_in("4003", solved(), BLANK.replace(PLACEHOLDER, "Because."))
    made.hand_in("stranger", solved() + "# mine\n")
    options = {"course": made.root / "hw.toml", "roster": made.root / "sheet.csv", "column": "HW"}
    assert made.grade(**options) == SCORES
    return made.root


@pytest.fixture
def course(graded_once, tmp_path):
    return Class(shutil.copytree(graded_once, tmp_path / "class"))


@pytest.fixture
def editor(course):
    return DecisionEditor(course.out)


@pytest.fixture
def no_grading(monkeypatch):
    monkeypatch.delattr(jobs, "run_jobs")


def test_a_mark_reaches_the_page_at_once_and_leaves_no_old_sheet(course, editor, no_grading):
    editor.mark_exercise("4002", LOSS, 7, 'Nearly.\n"""\x1b[1m')
    assert not {"upload.csv", "grades.csv"} & {each.name for each in course.out.iterdir()}
    assert editor.store.read("4002").score == 7
    assert "Nearly." in editor.store.page_path("4002").read_text("utf-8")
    assert course.published() == SCORES | {"4002": "7"}
    assert course.grade() == SCORES | {"4002": "7"}
    before = snapshot(course.out)
    course.grade()
    assert snapshot(course.out) == before
    editor.mark_exercise("4002", LOSS, None)
    assert course.published() == SCORES


def test_comments_in_adjustments_toml_outlast_every_change(course, editor):
    path = course.out / "adjustments.toml"
    lines = ["# Ann was ill.", "# Bob asked.", "# See his mail.", "# The end."]
    path.write_text(
        f'{lines[0]}\n[[extension]]\nstudent = "4001"\nuntil = 2027-02-03\n\n{lines[1]}\n'
        f'[[adjustment]]\nstudent = "4002"\npercent = 25 {lines[2]}\nreason = "Oral."\n{lines[3]}',
        "utf-8-sig",
    )
    editor.extend("4001", date(2027, 2, 5))
    editor.extend("Orr, Ed", date(2027, 2, 5))
    editor.drop("4001", "extension")
    editor.adjust("4002", "More.", points=1)
    text = path.read_text("utf-8")
    assert [line for line in lines if line in text] == lines
    assert text.count("[[extension]]") == 1
    assert course.published() == SCORES | {"4002": "5"}
    path.unlink()
    assert course.published() == SCORES | {"4002": "5"}
    assert path.read_text("utf-8") == text


def test_rubric_marks_follow_their_items(course, editor, no_grading):
    first, second = (editor.set_rubric_item("why", None, text, 2) for text in ("One", "Two"))
    editor.mark_answer("4003", "why", [first, second], comment="Good.")
    assert course.published()["4003"] == "14"
    editor.set_rubric_item("why", first, "Reworded", 3)
    assert course.published()["4003"] == "15"
    assert [each.text for each in editor.store.read("4003").written[0].items] == ["Reworded", "Two"]
    editor.drop_rubric_item("why", second)
    assert "4003" not in course.published()
    editor.confirm("4003", "question", "why")
    assert course.grade()["4003"] == "13"
    editor.mark_answer("4003", "why", [])
    assert course.published()["4003"] == "10"


@pytest.mark.slow
def test_a_decision_is_brought_up_again_only_if_its_own_work_changes(course, editor):
    typed = f'[[adjustment]]\nstudent = "4002"\nexercise = "{LOSS}"\nscore = 6\nreason = "Close."'
    course.type_in("adjustments.toml", typed)
    editor.mark_answer("4003", "why", None, 5)
    course.hand_in("4002", "# A comment.\n" + WRONG)
    course.hand_in("4003", WRONG, BLANK.replace(PLACEHOLDER, "Because.  \n"))
    assert course.grade() == SCORES | {"4002": "6", "4003": "5"}
    course.hand_in("4002", solved())
    course.hand_in("4003", WRONG, BLANK.replace(PLACEHOLDER, "No idea."))
    assert course.grade() == {"4001": "10"}
    editor.drop("4002", "exercise", LOSS)
    editor.confirm("4003", "question", "why")
    assert course.published() == {"4001": "10", "4002": "10", "4003": "5"}


@pytest.mark.slow
def test_a_mark_for_a_mistake_reaches_those_graded_later(course, editor):
    summed = with_answer("squared_loss", edit={"np.mean": "np.sum"})
    course.hand_in("4002", summed)
    automatic = course.grade()["4002"]
    typed = f'[[mistake]]\nexercise = "{LOSS}"\ncause = "summed"\nscore = 9'
    course.type_in("decisions/class.toml", typed)
    course.hand_in("4004", summed + "# mine\n")
    assert course.grade() == SCORES | {"4002": "9", "4004": "9"}
    editor.mark_mistake(LOSS, "summed", 8)
    assert course.published() == SCORES | {"4002": "8", "4004": "8"}
    editor.mark_mistake(LOSS, "summed", None)
    assert course.published() == SCORES | {"4002": automatic, "4004": automatic}


@pytest.mark.slow
def test_a_strangers_hand_in_is_graded_once_its_owner_is_named(course, editor):
    with pytest.raises(UsageError, match="no marks to accept"):
        editor.accept("stranger")
    with pytest.raises(UsageError, match="whose"):
        editor.give_mark("stranger", 5)
    editor.assign("stranger", "4005")
    assert course.published() == SCORES
    assert course.grade() == course.grade() == SCORES | {"4005": "10"}


@pytest.mark.slow
def test_a_mark_without_a_hand_in_is_brought_up_again_when_one_comes(course, editor):
    assert editor.without_hand_in() == ["Fox, Di (4004)", "Orr, Ed (4005)"]
    editor.give_mark("4004", 0)
    assert course.published() == course.grade() == SCORES | {"4004": "0"}
    course.hand_in("di_fox", solved())
    assert course.grade() == SCORES
    assert len(editor.records()) == 5
    editor.drop("4004", "absent")
    assert course.published() == SCORES | {"4004": "10"}


@pytest.mark.slow
def test_a_held_hand_in_is_accepted_or_given_a_mark(course, editor):
    write_folder(course.source, {"4002/more.zip": "cut short", "4004.zip": "cut short"})
    assert course.grade() == {"4001": "10"}
    editor.accept("4002")
    editor.mark_answer("4002", "why", None, 1)
    editor.give_mark("4004", 12, "By mail.")
    assert course.grade() == SCORES | {"4002": "1", "4004": "12"}
    write_folder(course.source, {"4004.zip": "cut short again"})
    assert course.grade() == SCORES | {"4002": "1"}


@pytest.mark.slow
def test_the_same_code_with_other_written_answers_is_later_work(course, editor):
    course.hand_in("ann_lee", solved(), BLANK.replace(PLACEHOLDER, "On second thoughts."))
    course.hand_in("4004", solved())
    course.hand_in("di_fox", solved(), BLANK.replace(PLACEHOLDER, "In one copy only."))
    assert course.grade() == {"4002": "0"}
    assert editor.record("4001").written[0].text == "On second thoughts."
    assert "hold different work" in editor.record("4004").held[0]


def test_a_deadline_regrades_nothing(course, editor, no_grading, capsys):
    write_folder(course.root, {"hw.toml": COURSE + "due = 2027-02-01\nlate_percent_per_day = 10"})
    assert course.grade(course=course.root / "hw.toml") == SCORES
    assert "It is not known how late these are" in capsys.readouterr().out
    editor.set_days_late("4001", 2)
    assert course.published() == SCORES | {"4001": "6.8"}
    assert rows_of(course.out / "grades.csv")[0]["late_penalty"] == "-3.2"


def test_concurrent_changes_are_all_saved(course, editor):
    editor.mark_exercise("4002", LOSS, 1)
    with ThreadPoolExecutor(4) as pool:
        editors = [editor, DecisionEditor(course.out)] * 3
        list(pool.map(lambda each: each.adjust("4002", "One more.", points=1), editors))
    assert editor.store.read("4002").score == 7


@pytest.mark.slow
def test_a_decision_made_during_a_run_is_in_its_sheet(course, editor, monkeypatch):
    def deciding_meanwhile(results, _total):
        for each in results:
            editor.adjust("4002", "Meanwhile.", points=2)
            editor.mark_exercise("4001", LOSS, 9)
            yield each

    monkeypatch.setattr(progress, "with_progress", deciding_meanwhile)
    course.hand_in("4002", solved())
    assert course.grade() == {"4001": "9", "4002": "12"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('exercise = "gradients.squared_los"\nscore = 1', "Did you mean"),
        (f'exercise = "{LOSS}"', "`exercise` with `score`"),
        ("points = 1\npercent = 1", "`points`, or `percent`"),
        ("points = nan", "points"),
        ('points = 1\n[[extension]]\nstudent = "4001"\nuntil = "Friday"', "without quotes"),
        ('points = 1\n[[absent]]\nstudent = "4999"\nscore = 0', "no student '4999'"),
    ],
)
def test_an_invalid_entry_stops_the_run(course, text, message):
    course.type_in("adjustments.toml", f'[[adjustment]]\nstudent = "4001"\nreason = "R."\n{text}')
    with pytest.raises(UsageError, match=message):
        course.grade()


def test_a_mistyped_student_in_a_file_of_their_own_stops_the_run(course):
    text = f'student = "40022"\n[exercises."{LOSS}"]\nscore = 4\n'
    write_folder(course.out, {"decisions/students/bob.toml": text})
    with pytest.raises(UsageError, match=r"bob.toml: there is no student '40022'. Did you mean"):
        course.grade()
    # One that has applied before is of a student who was dropped since.
    course.type_in("decisions/students/bob.toml", 'about = "0123456789ab"')
    assert course.grade() == SCORES


def test_what_was_settled_by_hand_needs_no_further_look(editor):
    def to_look_at():
        return [record.student for record, _ in needing_a_look(editor.records())]

    assert to_look_at() == ["4002"]
    editor.give_mark("4002", 1)
    editor.give_mark("4004", 0)  # who handed in nothing
    assert to_look_at() == []
    editor.drop("4002", "hand_in")
    assert to_look_at() == ["4002"]


def test_a_decision_file_is_for_the_student_in_it_whatever_its_name(course, editor):
    text = f'student = "4002"\n[exercises."{LOSS}"]\nscore = 4\n'
    write_folder(course.out, {"decisions/students/4001.toml": text})
    editor.mark_exercise("4001", LOSS, 7)
    assert course.published() == {"4001": "7", "4002": "4"}
