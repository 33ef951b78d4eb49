"""The recorded mistakes depend on neither the machine's speed nor its randomness."""

import numpy as np

from grader.course.bank import Bank
from grader.course.check_definition import checks_of
from grader.course.lookalikes import VALUE, key_of
from grader.course.seeding import same_draws
from grader.proof import tabulating
from grader.proof.catalogue import answers_to
from tests.answers import COURSE

EXERCISES = {each.name: each for each in COURSE.exercises}


def test_every_case_is_recorded_unless_it_is_marked_statistical():
    exercise, bank = EXERCISES["shuffled_epoch"], Bank(COURSE)
    recorded = {key for block in tabulating._blocks(COURSE, exercise) for key in block.columns}
    checks = checks_of(COURSE, exercise)
    plain = [each for each in checks if not each.cases.statistical]
    assert len(plain) < len(checks)
    assert recorded == {key_of(it.name, case) for it in plain for case in bank.case_set(it).cases}


def test_a_mistake_with_an_unseeded_generator_is_recorded_the_same_each_time():
    exercise = EXERCISES["AdalineSGD"]
    answers = answers_to(COURSE, exercise)
    answer = next(each for each in answers if "default_rng()" in each.module_text)
    with same_draws():
        first, second = (
            np.hstack([block.of_mistake(answer) for block in tabulating._blocks(COURSE, exercise)])
            for _ in range(2)
        )
    assert (first["kind"] == VALUE).any() and first.tobytes() == second.tobytes()
