import shutil

import pytest

from grader.course.loading import load_assignment
from grader.course.lookalikes import read_tables
from grader.proof import tabulating
from tests.answers import ROOT

pytestmark = pytest.mark.slow


def edited(folder, edit):
    """The course, its exercise `standardize`, and the table from before the edit of its checks."""
    for part in ("exercises", "solutions"):
        shutil.copytree(ROOT / part, folder / part)
    course = load_assignment(folder, teaching=True).course
    module = course.module("adaline")
    earlier = read_tables(course, module)[-1].by_exercise["standardize"]
    old, new = edit
    assert old in (text := module.checks.read_text("utf-8"))
    module.checks.write_text(text.replace(old, new), "utf-8")
    return course, module.exercises[0], earlier


@pytest.mark.parametrize(
    "edit",
    [
        ("ROUGHLY = 1e5", "ROUGHLY = 1e8"),
        # A mistake that only this check sees loses its row.
        ("assert_close(seen.result, case.known.result, scale=case.known.scale)", "pass"),
        ("cases=cases.EXTREME_COLUMNS", "cases=cases.OWN_COLUMNS"),
    ],
)
def test_a_table_made_from_an_earlier_one_equals_one_made_afresh(tmp_path, edit):
    course, exercise, earlier = edited(tmp_path, edit)
    table = tabulating.make_table(course, exercise, [earlier])
    assert table == tabulating.make_table(course, exercise)
    assert table.cells != earlier.cells


def test_only_the_mended_checks_trial_is_run_again(tmp_path, monkeypatch):
    course, exercise, earlier = edited(
        tmp_path, ("_without_nan(seen.of_floats)", "(seen.of_floats)")
    )
    try_here, tried = tabulating.try_here, set()

    def noting(check, *others):
        tried.add(check.name)
        return try_here(check, *others)

    monkeypatch.setattr(tabulating, "try_here", noting)
    tabulating.make_table(course, exercise, [earlier])
    assert tried == {"integers_give_fractions"}
