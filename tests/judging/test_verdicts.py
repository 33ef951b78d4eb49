from dataclasses import replace

from grader.course.bank import CaseSet
from grader.course.check_definition import Case, checks_of
from grader.judging.verdicts import OUTCOMES_KEPT, Group, Judge
from grader.worker.plain import encode
from grader.worker.protocol import Outcome, Raised
from tests.answers import COURSE


def judge_of_signs(calls):
    def verdict(case, seen):
        calls.append((case.sign, seen))
        assert seen is None or seen * case.sign > 0

    check = replace(checks_of(COURSE, COURSE.exercises[0])[0], verdict=verdict)
    judge = Judge(Group([check]), CaseSet([b"", b""], [Case(sign=1), Case(sign=-1)]))
    return lambda *outcomes: [each.failed for each in judge.attempts(outcomes)]


def test_an_outcome_that_passed_is_known_only_for_its_own_case():
    failed = judge_of_signs(calls := [])
    for _ in range(2):
        assert failed(Outcome(encode(2)), Outcome(encode(2))) == [False, True]
    assert calls == [(1, 2), (-1, 2), (-1, 2)]


def test_an_error_is_not_taken_for_a_result_of_none():
    failed = judge_of_signs([])
    assert failed(Outcome(), Outcome()) == [False, False]
    assert failed(Outcome(raised=Raised("ValueError", "")), Outcome()) == [True, False]


def test_only_the_latest_outcomes_are_kept():
    failed = judge_of_signs(calls := [])
    for value in (*range(1, OUTCOMES_KEPT + 2), 1):
        failed(Outcome(encode(value)), Outcome(encode(-1)))
    assert (calls.count((1, 1)), calls.count((-1, -1))) == (2, 1)
