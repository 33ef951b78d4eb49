"""The statistical checks under many seeds: no false alarm, and no statistical mistake missed."""

import os
from collections import Counter
from functools import cache

import numpy as np
import pytest

from grader.course import chance
from grader.course.bank import Bank, CaseSet
from grader.course.check_definition import checks_of
from grader.course.drawing import draw_family, to_entry
from grader.judging.marking import reference_submission
from grader.judging.oracles import try_here
from grader.judging.verdicts import Group
from grader.proof.catalogue import answers_to
from grader.submission.program import Program
from grader.worker.loader import Loader
from tests.answers import COURSE

ADALINE = COURSE.code.load("_support.adaline.cases")

SEEDS = 200
# A shuffle that is not known to be fair gets a fit of MANY epochs, and so only this many seeds.
LONGEST_FITS = int(os.environ.get("SGDKIT_LONGEST_FITS", "10"))
RANDOM = {
    *("shuffled_epoch", "with_replacement", "without_replacement"),
    *("sgd", "AdalineSGD", "AdalineMiniBatch"),
}


def load(work, exercise):
    return Loader(Program(work).recipe(exercise)).load()


def until_one_fails(answer, drawn):
    tried = []
    for group, case_set in drawn:
        for sent, case in zip(case_set.given, case_set.cases, strict=True):
            with np.errstate(all="ignore"):
                outcome = try_here(group.checks[0], answer, sent, case)
            for attempt in group.judge([case], [outcome]):
                tried.append(attempt)
                if attempt.failed:
                    return tried
    return tried


def statistical_checks(exercise, monkeypatch):
    """Those that spend of the false-alarm budget."""
    reference, bank, spend = (
        load(reference_submission(COURSE), exercise),
        Bank(COURSE),
        chance._spend,
    )
    found = set()
    for check in checks_of(COURSE, exercise):
        monkeypatch.setattr(chance, "_spend", lambda tests, c=check: found.add(c) or spend(tests))
        assert not until_one_fails(reference, [(Group([check]), bank.case_set(check))])[-1].failed
    monkeypatch.undo()
    return [check for check in checks_of(COURSE, exercise) if check in found]


def test_the_exercises_below_are_all_that_have_statistical_checks(monkeypatch):
    assert {
        each.name for each in COURSE.exercises if statistical_checks(each, monkeypatch)
    } == RANDOM


@pytest.mark.slow
@pytest.mark.parametrize(
    "exercise", [each for each in COURSE.exercises if each.name in RANDOM], ids=lambda e: e.name
)
def test_the_verdicts_are_the_same_under_every_seed(exercise, student, monkeypatch):
    checks = statistical_checks(exercise, monkeypatch)
    right, wrong = {"the reference": load(reference_submission(COURSE), exercise)}, {}
    for answer in answers_to(COURSE, exercise):
        [result] = student.mark(answer.submission(), "", (exercise,)).exercises
        failed = {check.name for check in result.checks if not check.passed}
        if failed <= {check.name for check in checks}:  # so only chance can tell
            (right if answer.is_right else wrong)[answer.title] = load(
                answer.submission(), exercise
            )
    print(f"{exercise.id}: {len(right)} right and {len(wrong)} statistically wrong answers")

    answers, longest_fits = right | wrong, Counter()
    for seed in range(SEEDS):
        drawn = [(group, draw(group.checks[0].cases, seed)) for group in Group.all_of(checks)]
        for title, answer in answers.items():
            if longest_fits[title] >= LONGEST_FITS:
                continue
            tried = until_one_fails(answer, drawn)
            assert tried[-1].failed == (title in wrong), f"{title}, seed {seed}"
            longest_fits[title] += any(
                getattr(each.seen, "n_iter", 0) == ADALINE.MANY for each in tried
            )
    print(f"{len(+longest_fits)} of them needed fits of {ADALINE.MANY} epochs")


def draw(cases, seed):
    """One draw, which is half of what `grade` has to go on."""
    if cases in (ADALINE.LONG_POINT_FITS, ADALINE.LONG_BATCH_FITS):
        return CaseSet.of(reseeded(entry.to_case(), seed) for entry in fixed_entries(cases))
    return CaseSet.of(entries(cases, seed))


def entries(cases, seed):
    salted = ((family, f"{seed} {place}") for place, family in enumerate(cases.families))
    return [e for family, salt in salted for e in draw_family(family, cases.count, salt)]


@cache
def fixed_entries(cases):
    return entries(cases, 0)


def reseeded(case, seed):
    """The long fits are the same in every draw. Seed 0 leaves them as they are graded."""
    case.random_state += 1000 * seed
    case.known.start = ADALINE.after_reset(case.random_state, case.X.shape[1]).start
    return to_entry(case)
