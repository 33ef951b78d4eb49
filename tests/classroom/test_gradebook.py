import shutil

import pytest

from grader.classroom.gradebook import Gradebook
from grader.record import from_json
from tests.answers import only, sgdkit
from tests.notebooks import exported, exported_scores, hand_in, nbgrader, released_course, with_body

pytestmark = pytest.mark.slow

SETTINGS = only("squared_loss", "fixed_order")
FULL = SETTINGS.max_score
LOSS, ORDER = (exercise.points for exercise in SETTINGS.exercises)
WRONG = with_body("squared_loss", "return 0")


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    return released_course(tmp_path_factory.mktemp("released"), SETTINGS)


@pytest.fixture
def course(released, tmp_path):
    course = shutil.copytree(released, tmp_path / "course")
    hand_in(course, "ada")
    hand_in(course, "bob", squared_loss=WRONG, at="2026-10-02 12:00:00 Europe/Berlin")
    return course


def grade(course, *options):
    return sgdkit("grade", "course", "--out", "out", "--gradebook", *options, cwd=course.parent)


def opened(course):
    from nbgrader import api

    return api.Gradebook(f"sqlite:///{course / 'gradebook.db'}")


def test_export_shows_the_marks_and_times_without_autograde(course):
    done = grade(course)
    assert (done.returncode, done.stderr) == (0, "")
    rows = {name: (float(row["score"]), row["timestamp"]) for name, row in exported(course).items()}
    assert rows == {"ada": (FULL, "2026-10-01 12:00:00"), "bob": (ORDER, "2026-10-02 10:00:00")}
    with opened(course) as book:
        assert not book.find_submission("sgd", "bob").needs_manual_grade


def test_manual_scores_extra_credit_and_comments_are_kept(course):
    nbgrader(course, "autograde", "sgd", "--student", "bob")
    with opened(course) as book:
        book.find_grade("check-squared_loss", "gradients", "sgd", "bob").manual_score = 1
        book.find_grade("check-fixed_order", "samplers", "sgd", "bob").extra_credit = 0.5
        book.find_comment("answer-squared_loss", "gradients", "sgd", "bob").manual_comment = "Hm."
        book.db.commit()
    hand_in(course, "bob")
    assert "stand in place of some marks of: bob" in grade(course).stdout
    assert exported_scores(course) == {"ada": FULL, "bob": 1 + ORDER + 0.5}
    with opened(course) as book:
        mark = book.find_grade("check-squared_loss", "gradients", "sgd", "bob")
        assert mark.auto_score == LOSS and mark.needs_manual_grade
        assert book.find_comment("answer-squared_loss", "gradients", "sgd", "bob").comment == "Hm."


def test_an_ungraded_record_leaves_the_gradebook_alone_and_adjustments_are_named(course):
    grade(course)
    adjustment = '[[adjustment]]\nstudent = "ada"\npoints = -1\nreason = "Late."'
    (course.parent / "out" / "adjustments.toml").write_text(adjustment, "utf-8")
    assert "Give extra credit there instead to: ada" in grade(course).stdout
    record = from_json((course.parent / "out" / "results" / "bob.json").read_bytes())
    record.score, record.exercises = None, []
    assert "Not graded" in Gradebook(course, SETTINGS).write([record])[1]
    assert exported_scores(course) == {"ada": FULL, "bob": ORDER}


def test_the_courses_own_database_and_late_policy_are_used(course):
    with opened(course) as book:
        book.update_or_create_assignment("sgd", duedate="2026-10-02 00:00:00 UTC")
    (course / "gradebook.db").rename(course / "mine.db")
    with (course / "nbgrader_config.py").open("a", encoding="utf-8") as config:
        config.write('c.CourseDirectory.db_url = "sqlite:///mine.db"\n')
        config.write('c.LateSubmissionPlugin.penalty_method = "zero"\n')
    grade(course)
    assert exported_scores(course) == {"ada": FULL, "bob": 0}
    hand_in(course, "bob")
    grade(course)
    assert exported_scores(course) == {"ada": FULL, "bob": FULL}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("sgdkit.toml", 'exercises = ["squared_loss"]', "disagree on the points of samplers"),
        ("gradebook.db", "", "nbgrader generate_assignment sgd"),
        ("gradebook.db", "damaged" * 100, "not a database"),
    ],
)
def test_what_would_keep_the_marks_out_is_said_before_grading(course, name, content, cause):
    (course / name).write_text(content, "utf-8")
    done = grade(course)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1) and cause in done.stderr
    assert not (course.parent / "out").exists()
