"""A check names no mistake of a recorded combination that it does not show."""

import zlib

import numpy as np

from grader.course.checks import Attempt, Case, Mismatch
from grader.course.lookalikes import CELL, Lookalikes, Table, cell_of, key_of


def attempts(**factors):
    """Of an answer that is wrong by these factors, one for each check."""
    return [
        Attempt(check, Case(x=x), None, mismatch=Mismatch("", expected=x, actual=factor * x))
        for check, factor in factors.items()
        for x in (1.0, 2.0, 3.0)
    ]


def lookalikes(answer):
    rows = {("a",): attempts(one=2, two=5), ("a", "b"): attempts(one=2, two=7)}
    cells = np.array([[cell_of(each) for each in row] for row in rows.values()], CELL)
    columns, names = (
        [key_of(each.check, each.case) for each in answer],
        [list(each) for each in rows],
    )
    return Lookalikes(Table({}, names, columns, zlib.compress(cells.tobytes()), ["a"]), answer)


def test_a_check_names_only_the_mistakes_that_it_needs():
    both = lookalikes(attempts(one=2, two=7))
    assert both.for_check("one").names == ["a"]
    assert both.for_check("two").names == ["a", "b"]


def test_a_single_mistake_with_a_symptom_is_left_to_it():
    alone = lookalikes(attempts(one=2, two=5))
    assert alone.for_all_checks() is None
    assert alone.for_check("one").names == ["a"]
