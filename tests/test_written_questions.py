"""Written questions, from the course file to the hand-in."""

import json
import zipfile

import pytest

from grader.course.lessons import questions_in
from grader.course.loading import load_assignment
from grader.course.questions import WrittenQuestion
from grader.decisions.rubrics import rubric_of
from grader.errors import UsageError
from grader.gradescope.results import to_results
from grader.record import ExerciseResult, Record, WrittenAnswer
from grader.release.kit import kit_files
from grader.release.publishing import publish
from grader.submission.answer_sheet import PLACEHOLDER
from tests.answers import assignment_from, only, sgdkit
from tests.kits import with_wheel_opened
from tests.notebooks import exported_scores, hand_in, released_course

TERM = """
[assignments.hw1]
exercises = ["squared_loss"]
questions = {gradients.small-h = 2, own = {points = 4, text = "What surprised you?"}}
[assignments.hw2]
exercises = ["fixed_order"]
questions = {"gradients.wrong-signs" = 3}
"""
SECRETS = b"mostly rounding error", b"single\npoints still pull", b"Names rounding as the cause"


def test_each_lessons_question_has_a_rubric_that_adds_up():
    course = load_assignment().course
    for module in course.modules:
        for each in questions_in(module.lesson.read_text("utf-8")):
            rubric = rubric_of(course, WrittenQuestion(f"{module.name}.{each.id}", each.text, 1))
            assert sum(item.points for item in rubric.items.values()) == rubric.out_of, each.id
            assert rubric.answer == each.answer


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("questions.sgd.went-up = 2", "Its lesson has .*sgd.loss-went-up"),
        ("questions.own = 2", "needs a `text`"),
        ('questions.own.text = "Why?"', "points of own"),
        ('questions."A b" = {points = 1, text = "Why?"}', "needs an id"),
        ("questions.sgd.loss-went-up = 2\n" + TERM, "Say whose"),
        (TERM.replace("wrong-signs", "small-h"), "Two assignments"),
    ],
)
def test_a_slip_is_named(tmp_path, text, message):
    with pytest.raises(UsageError, match=message):
        assignment_from(tmp_path, text)


def test_gradescope_leaves_written_answers_for_marking_by_hand():
    [exercise] = exercises = only("squared_loss").exercises
    result = ExerciseResult(id=exercise.id, status="passed", score=2, max_score=2)
    record = Record(student="s", score=2, max_score=2, exercises=[result])
    record.written = [WrittenAnswer(id="why", question="Why?", max_score=3)]
    results = json.loads(to_results(exercises, record))
    assert (results["score"], len(results["tests"])) == (2, 1)
    assert "for 3 more, marked by hand: 0 of 1 answered" in results["output"]


@pytest.mark.slow
def test_a_student_answers_packs_and_updates_and_is_told_no_answer(tmp_path):
    kit = tmp_path / "hw1"
    for name in ("hw1", "hw2"):
        files = kit_files(assignment_from(tmp_path, TERM, name))
        publish(files, tmp_path / name)
        everything = b"".join(with_wheel_opened(files).values())
        assert b"Multiply it by m / b" in everything  # this one is not marked
        assert not [each for each in SECRETS if each in everything]
    assert "0 of 2 answered" in sgdkit("check", cwd=kit).stdout
    form = kit / "exercises" / "answers.md"
    form.write_text(form.read_text("utf-8").replace(PLACEHOLDER, "See h.png.", 1), "utf-8")
    form.with_name("h.png").write_bytes(b"picture")
    assert "Added the new" in sgdkit("update", tmp_path / "hw2", cwd=kit).stdout
    assert "gradients.wrong-signs" in form.read_text("utf-8")
    said = " ".join(sgdkit("pack", "--assignment", "hw1", cwd=kit).stdout.split())
    assert "1 of 2 answered. Unanswered in answers.md: own" in said
    with zipfile.ZipFile(kit / "handin.zip") as packed:
        assert packed.read("answers.md") == form.read_bytes()
        assert "h.png" in packed.namelist()


@pytest.mark.slow
def test_an_answer_cell_is_marked_in_nbgrader_or_here(tmp_path):
    from nbgrader.api import Gradebook

    from grader.classroom.editor import DecisionEditor

    text = 'exercises = ["squared_loss"]\npoints.squared_loss = 10\nquestions.gradients.small-h = 6'
    course = released_course(tmp_path / "course", assignment_from(tmp_path, text))
    hand_in(course, "bob")
    notebook = hand_in(course, "ada") / "gradients.ipynb"
    assert SECRETS[0] not in notebook.read_bytes()
    notebook.write_bytes(notebook.read_bytes().replace(PLACEHOLDER.encode(), b"Rounding."))

    def graded():
        options = "--out", "out", "--gradebook", "--jobs", 1
        assert sgdkit("grade", "course", *options, cwd=tmp_path).stderr == ""
        with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as book:
            submissions = book.assignment_submissions("sgd")
            assert {each.max_score for each in submissions} == {16}
            waiting = [each.student_id for each in submissions if each.needs_manual_grade]
        return exported_scores(course), waiting

    assert graded() == ({"ada": 10, "bob": 10}, ["ada"])
    DecisionEditor(tmp_path / "out").mark_answer("ada", "gradients.small-h", ["rounding"])
    assert graded() == ({"ada": 12, "bob": 10}, [])
