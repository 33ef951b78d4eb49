"""What holds over the whole catalogue."""

import pytest

from grader.course.check_definition import checks_of
from grader.course.diagnosing import symptoms_of
from grader.proof.catalogue import answers_to
from grader.views.message import MAX_LINES, account
from tests.answers import COURSE

each_exercise = pytest.mark.parametrize("exercise", COURSE.exercises, ids=lambda each: each.name)


def test_the_catalogue_is_large_and_covers_every_exercise():
    kinds = [[answer.is_right for answer in answers_to(COURSE, each)] for each in COURSE.exercises]
    assert all(set(each) == {True, False} for each in kinds)
    assert sum(each.count(False) for each in kinds) >= 150 and sum(map(sum, kinds)) >= 50


@each_exercise
def test_no_law_or_diagnosis_is_too_long_to_be_shown(exercise):
    assert [check.name for check in checks_of(COURSE, exercise) if len(check.law) > 130] == []
    assert [each.name for each in symptoms_of(COURSE, exercise) if len(each.diagnosis) > 250] == []


@pytest.mark.slow
@each_exercise
def test_check_agrees_with_grade_and_a_failure_is_compact(student, instructor, exercise):
    for answer in answers_to(COURSE, exercise):
        work = answer.submission()
        [checked], [graded] = (
            m.mark(work, "", (exercise,)).exercises for m in (student, instructor)
        )
        assert (checked.score, checked.symptom) == (graded.score, graded.symptom), answer.title
        lines = account(checked)
        assert len(lines) <= MAX_LINES + 7 * len(checked.causes[1:]), answer.title
        assert max(map(len, lines)) < 80, answer.title
        assert answer.is_right or lines[-1].endswith(
            (f"sgdkit debug {exercise.id}", f"sgdkit check {exercise.id}")
        )
