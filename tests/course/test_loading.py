import pytest

from grader.course.assignment import Limits
from grader.course.loading import load_assignment
from grader.errors import UsageError
from tests.answers import WHOLE, assignment_from


def points(assignment):
    return {exercise.name: exercise.points for exercise in assignment.exercises}


def test_exercises_points_and_limits_are_chosen(tmp_path):
    assignment = assignment_from(
        tmp_path,
        '\ufeffexercises = ["sgd.sgd", "Gradients"]\r\n[points]\r\nsgd.sgd = 7\r\n'
        "gradients = 10\r\n"
        '"gradients.squared_loss" = 0\r\n[limits]\r\ncpu_seconds = 2\r\n',
    )
    assert [each.module for each in assignment.exercises] == ["gradients"] * 6 + ["sgd"]
    assert (points(assignment)["sgd"], points(assignment)["squared_loss"]) == (7, 0)
    assert (assignment.max_score, assignment.limits) == (17, Limits(cpu_seconds=2))
    assert assignment_from(tmp_path, assignment.to_toml()) == assignment


def test_points_are_given_to_what_had_none(tmp_path):
    text = 'points.sgd = 0\n[assignments.a]\nexercises = ["sgd"]\n'
    assert points(assignment_from(tmp_path, text + "points.sgd = 5", "a")) == {
        "gradient_descent": 2.5,
        "sgd": 2.5,
    }
    assert points(assignment_from(tmp_path, text + "points.sgd.sgd = 5", "a"))["sgd"] == 5


def test_an_empty_file_is_the_whole_course(tmp_path):
    assert assignment_from(tmp_path, "") == WHOLE


def test_the_file_in_the_current_folder_is_used(tmp_path, monkeypatch):
    (tmp_path / "sgdkit.toml").write_bytes(b'exercises = ["multiclass"]')
    monkeypatch.chdir(tmp_path)
    assert load_assignment().max_score == 12


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('exercise = ["sgd"]', "Did you mean exercises?"),
        ('exercises = ["gradeints"]', "Did you mean gradients?"),
        ('exercises = "sgd"', "must be a list"),
        ("exercises = []", "must be a list"),
        ("[points]\nsquared_los = 1", "Did you mean squared_loss?"),
        ('[points]\nsgd = "ten"', "must be a number"),
        ("[points]\nsgd = -1", "must be a number"),
        ("[points]\nsgd = nan", "must be a number"),
        ("[points]\ngradients = 1\nsquared_loss = 2", "disagree"),
        ('exercises = ["sgd"]\n[points]\nadaline = 1', "leaves it out"),
        ("[limits]\ncpu_second = 1", "Did you mean cpu_seconds?"),
        ("[limits]\ncpu_seconds = 0", "must be a number"),
        ("limits = 3", "must be a table"),
        ("[points]\nsgd.sgd = true", "`sgd.sgd` is True, but must be a number"),
        ('name = "a\\n"', "only letters"),
        ("title = 3", "must be text"),
        ('bundled = "sgd"', "must be a list"),
        ("[limits", "course.toml"),
    ],
)
def test_a_typo_is_named(tmp_path, text, words):
    with pytest.raises(UsageError) as error:
        assignment_from(tmp_path, text)
    assert words in str(error.value)


TERM = """
points.gradients = 48
limits.cpu_seconds = 2

[assignments.hw1]
exercises = ["gradients", "standardize", "adaline.Adaline"]

[assignments.hw2]
exercises = ["sgd", "AdalineGD"]
points.AdalineGD = 1
limits.memory_mb = 1024

[assignments.hw3]
exercises = ["samplers"]
limits.cpu_seconds = 9
"""


def test_points_and_limits_are_inherited(tmp_path):
    first, second = (assignment_from(tmp_path, TERM, name) for name in ("hw1", "hw2"))
    assert sum(each.points for each in first.exercises if each.module == "gradients") == 48
    assert (points(second)["AdalineGD"], points(second)["sgd"]) == (1, points(WHOLE)["sgd"])
    assert (first.limits, second.limits) == (Limits(2, 512), Limits(2, 1024))
    assert second.title == f"{WHOLE.title}: hw2"


def test_an_assignment_builds_on_earlier_ones_and_on_nothing_assigned_later(tmp_path):
    built_on = {
        name: assignment_from(tmp_path, TERM, name).builds_on for name in ("hw1", "hw2", "hw3")
    }
    assert built_on == {
        "hw1": ("learning_rates",),  # taught before adaline, and never assigned
        "hw2": ("gradients", "learning_rates"),
        "hw3": ("gradients", "sgd", "adaline"),
    }
    assert assignment_from(tmp_path, TERM + "builds_on = []", "hw3").builds_on == ()
    assert assignment_from(tmp_path, TERM + 'builds_on = ["sgd"]', "hw3").builds_on == ("sgd",)


def test_a_split_module_has_earlier_exercises(tmp_path):
    earlier = assignment_from(tmp_path, TERM, "hw2").earlier
    assert earlier[-2:] == ("adaline.standardize", "adaline.Adaline") and len(earlier) == 8
    assert assignment_from(tmp_path, 'exercises = ["sgd"]').earlier == ()
    assert (
        len(assignment_from(tmp_path, 'exercises = ["sgd"]\nearlier = ["gradients"]').earlier) == 6
    )


@pytest.mark.parametrize("name", ["hw1", "hw2", "hw3"])
def test_an_assignment_can_be_saved_by_itself(tmp_path, name):
    assignment = assignment_from(
        tmp_path, 'title = "Mine"\nname = "mine"\nimports = ["rich"]' + TERM, name
    )
    assert assignment_from(tmp_path, assignment.to_toml(), one=True) == assignment


@pytest.mark.parametrize("top", ["", 'exercises = ["gradients"]'])
def test_a_divided_course_is_proved_whole_but_graded_by_assignment(tmp_path, top):
    whole = assignment_from(tmp_path, top + TERM, teaching=True)
    assert [each.id for each in whole.exercises] == [each.id for each in WHOLE.course.exercises]
    assert whole.limits == Limits(9, 1024)
    for usual in (None, WHOLE.name):
        with pytest.raises(UsageError, match="--assignment: hw1, hw2, hw3"):
            assignment_from(tmp_path, top + TERM, one=True, usual=usual)
    assert assignment_from(tmp_path, top + TERM, one=True, usual="hw2").name == "hw2"


def test_a_course_file_may_name_the_current_assignment(tmp_path):
    current = assignment_from(tmp_path, 'assignment = "hw3"' + TERM, one=True, usual="hw1")
    assert current == assignment_from(tmp_path, TERM, "hw3")
    assert assignment_from(tmp_path, '[assignments.a]\nexercises = ["sgd"]', one=True).name == "a"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (TERM + 'build_on = ["sgd"]', "[assignments.hw3]: There is no setting 'build_on'. Did"),
        (TERM + 'builds_on = ["sdg"]', "no exercise or module 'sdg'"),
        (TERM + 'builds_on = ""', "must be a list"),
        (TERM + "points.sgd = 3", "leaves it out"),
        (TERM + "[assignments.hw4]", "[assignments.hw4]: It needs a list"),
        (TERM + '[assignments."../x"]\nexercises = ["sgd"]', "only letters"),
        ('assignment = "hw9"' + TERM, "`assignment` is 'hw9'"),
        ('[assignment.hw1]\nexercises = ["sgd"]', "[assignments.hw1]"),
        ('[[assignments]]\nexercises = ["sgd"]', "[assignments.hw1]"),
        ('exercises = ["sgd"]', "There is no assignment 'hw1'"),
    ],
)
def test_a_typo_in_any_assignment_is_named(tmp_path, text, words):
    with pytest.raises(UsageError) as error:
        assignment_from(tmp_path, text, "hw1")
    assert words in str(error.value)
