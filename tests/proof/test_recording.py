"""The recorded mistakes depend on neither the machine's speed nor its randomness."""

from grader.course.bank import Bank
from grader.course.check_definition import checks_of
from grader.proof import recording
from grader.proof.catalogue import answers_to
from tests.answers import COURSE

EXERCISES = {each.name: each for each in COURSE.exercises}


def test_every_case_is_recorded_unless_it_is_marked_statistical():
    exercise, bank = EXERCISES["shuffled_epoch"], Bank(COURSE)
    runs = recording._runs_to_record(COURSE, exercise)
    recorded = {check.name: given for group, given, _ in runs for check in group.checks}
    checks = checks_of(COURSE, exercise)
    plain = [each for each in checks if not each.cases.statistical]
    assert len(plain) < len(checks)
    assert recorded == {each.name: bank.case_set(each).given for each in plain}


def test_a_mistake_with_an_unseeded_generator_is_recorded_the_same_each_time():
    exercise = EXERCISES["AdalineSGD"]
    answers = answers_to(COURSE, exercise)
    answer = next(each for each in answers if "default_rng()" in each.module_text)
    runs = recording._runs_to_record(COURSE, exercise)
    first, second = (recording._cells(answer, runs) for _ in range(2))
    assert first.tobytes() == second.tobytes()
