"""The statistical checks under many seeds: no false alarm, and no statistical mistake missed."""

import numpy as np
import pytest

from exercises.checking import chance
from grader.course.bank import Bank, Stock
from grader.course.checks import checks_of
from grader.course.drawing import draw_family
from grader.course.outline import all_exercises
from grader.judging.marking import reference_submission
from grader.judging.verdicts import Group
from grader.proof.catalogue import answers_to
from grader.submission.program import Program
from grader.worker.loader import Loader
from grader.worker.trial import try_case

SEEDS = 200
RANDOM = {
    *("shuffled_epoch", "with_replacement", "without_replacement"),
    *("sgd", "AdalineSGD", "AdalineMiniBatch"),
}


def load(work, exercise):
    return Loader(Program(work.modules).recipe(exercise)).load()


def fails(group, answer, stock):
    with np.errstate(all="ignore"):
        outcomes = [try_case(group.checks[0].trial, answer, sent, ()) for sent in stock.given]
    return any(attempt.failed for attempt in group.judge(stock.cases, outcomes))


def statistical_checks(exercise, monkeypatch):
    """Those that spend of the false-alarm budget."""
    reference, bank, spend = load(reference_submission(), exercise), Bank(), chance._spend
    found = set()
    for check in checks_of(exercise):
        monkeypatch.setattr(chance, "_spend", lambda tests, c=check: found.add(c) or spend(tests))
        assert not fails(Group([check]), reference, bank.stock(check))
    monkeypatch.undo()
    return [check for check in checks_of(exercise) if check in found]


def test_the_exercises_below_are_all_that_have_statistical_checks(monkeypatch):
    assert {
        each.name for each in all_exercises() if statistical_checks(each, monkeypatch)
    } == RANDOM


@pytest.mark.slow
@pytest.mark.parametrize(
    "exercise", [each for each in all_exercises() if each.name in RANDOM], ids=lambda e: e.name
)
def test_the_verdicts_are_the_same_under_every_seed(exercise, student, monkeypatch):
    checks = statistical_checks(exercise, monkeypatch)
    right, wrong = {"the reference": load(reference_submission(), exercise)}, {}
    for answer in answers_to(exercise):
        [result] = student.mark(answer.submission(), "", (exercise,)).exercises
        failed = {check.name for check in result.checks if not check.passed}
        if failed <= {check.name for check in checks}:  # so only chance can tell
            (right if answer.is_right else wrong)[answer.title] = load(
                answer.submission(), exercise
            )
    print(f"{exercise.id}: {len(right)} right and {len(wrong)} statistically wrong answers")

    for seed in range(SEEDS):
        drawn = [(group, draw(group.checks[0].cases, seed)) for group in Group.all_of(checks)]
        for title, answer in (right | wrong).items():
            caught = any(fails(group, answer, stock) for group, stock in drawn)
            assert caught == (title in wrong), f"{title}, seed {seed}"


def draw(cases, seed):
    """One draw, which is half of what `grade` has to go on."""
    salted = ((family, f"{seed} {place}") for place, family in enumerate(cases.families))
    return Stock.of(e for family, salt in salted for e in draw_family(family, cases.count, salt))
