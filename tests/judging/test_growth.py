"""Ten times the code takes about ten times the work, which is counted here and not timed."""

import cProfile
import random

import pytest

from benchmarks.shapes import EXERCISE, MODULE, SHAPES
from grader.judging.choosing import MAX_COMPARED
from grader.judging.marking import open_marker
from grader.submission import finding
from grader.submission.program import Program
from grader.worker.loader import Loader
from tests.answers import only, solved, submission, with_answer

[LOSS] = only(EXERCISE).exercises
QUICK = (
    "cells that build on each other",
    "assignments in reverse order",
    "statements that fail",
    "helper files",
)


@pytest.fixture(scope="module")
def marker():
    with open_marker(only(EXERCISE), seed=0) as marker:
        marker.mark(submission(gradients=solved()), "to load all that is loaded once")
        yield marker


def calls_to_mark(marker, files):
    with cProfile.Profile() as profile:
        record = marker.mark(submission(files), "ann")
    assert record.score == record.max_score
    return sum(each.callcount for each in profile.getstats())


@pytest.mark.parametrize(
    "name", [pytest.param(it, marks=() if it in QUICK else pytest.mark.slow) for it in SHAPES]
)
def test_the_judges_work_grows_as_the_hand_in_does(marker, name):
    size = min(SHAPES[name].size, 100)
    small, large = (calls_to_mark(marker, SHAPES[name].files(it)) for it in (size, 10 * size))
    assert large <= 11 * small


@pytest.mark.parametrize("formula", ["a{1}", "a{2} + a{1} - 1"])
@pytest.mark.parametrize("shuffle", [list.reverse, random.Random(0).shuffle])
def test_statements_in_any_order_are_each_run_a_few_times(formula, shuffle):
    lines = [f"a{i} = {formula.format(i, i - 1, i - 2)}" for i in range(2, 301)]
    shuffle(lines)
    text = "\n".join([*lines, "a0 = a1 = 1", "def squared_loss(): return a300"])
    runs = []
    recipe = Program(submission(gradients=text)).recipe(LOSS)
    assert Loader(recipe, announce=runs.append).load()() == 1
    assert len(runs) < 8 * len(lines)


def test_files_past_the_limit_are_not_parsed_and_hold_a_grade_that_lost_marks(marker, monkeypatch):
    wrong = with_answer("squared_loss", body="return 0")
    monkeypatch.setattr(finding, "MAX_ANSWER_CHARACTERS", len(wrong) + 10)
    work = submission({"big.py": f"{solved()}# {'-' * 999}"}, gradients=wrong)
    assert [each.name for each in work.copies[MODULE]] == ["gradients.py"]
    assert marker.mark(work, "ann").held[0].startswith("big.py could not be read: it is past")


def test_copies_past_the_limit_hold_a_grade_that_lost_marks(marker):
    wrong = with_answer("squared_loss", body="return 0")
    files = {f"{each}/gradients.py": wrong for each in range(MAX_COMPARED + 8)}
    assert f"{MAX_COMPARED} in all" in marker.mark(submission(files), "ann").held[0]


@pytest.mark.parametrize("value", ["1" + " + 0" * 5000, "(" * 500 + "1" + ")" * 500])
def test_code_that_is_nested_too_deeply_spoils_only_its_own_statement(marker, value):
    record = marker.mark(submission(gradients=f"k = {value}\n{solved()}"), "ann")
    assert record.score == record.max_score and "nested" in record.notes[0]
