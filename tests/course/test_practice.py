"""How part two is offered."""

from grader.course.loading import load_assignment
from grader.judging.marking import reference_submission
from grader.views.terminal import offer
from tests.answers import COURSE, ROOT, WHOLE, assignment_from


def test_part_two_is_practice_by_default_and_stands_alone_when_it_is_set(tmp_path):
    assert (len(WHOLE.exercises), WHOLE.max_score, WHOLE.practice) == (25, 100, COURSE.optional)
    for chosen in (
        load_assignment(ROOT, "laws"),
        assignment_from(tmp_path, 'exercises = ["laws"]'),
    ):
        assert ([each.name for each in chosen.modules], chosen.max_score) == (["laws"], 60)
    assert assignment_from(tmp_path, 'exercises = ["multiclass"]').practice == ()
    assert assignment_from(tmp_path, "practice = []").practice == ()
    homework = assignment_from(tmp_path, 'exercises = ["sgd"]\npractice = ["laws"]')
    assert (
        homework.practice == ("laws",) and assignment_from(tmp_path, homework.to_toml()) == homework
    )
    assert assignment_from(tmp_path, "", optional=True).exercises == COURSE.exercises


def test_practice_is_offered_only_once_all_else_passes(student):
    record = student.mark(reference_submission(COURSE), "")
    assert "sgdkit watch laws" in "\n".join(offer(WHOLE, record))
    record.exercises[3].status = "failed"
    assert offer(WHOLE, record) == []
