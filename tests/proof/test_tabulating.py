import shutil

import pytest

from grader.course.loading import load_assignment
from grader.course.lookalikes import read_tables
from grader.proof import tabulating
from grader.proof.recording import record_mistakes
from tests.answers import ROOT
from tests.classroom.changing import COURSE, EDITS, HAND_INS, QUADRUPLE, Term, define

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


def test_a_table_follows_the_solutions_that_its_own_imports(tmp_path, monkeypatch):
    mistake = 'name = "once"\ndiagnosis = "once"\nsays = "Twice."\nedit = { "double(x)" = "x" }'
    checks = COURSE["exercises/test_more.py"].replace(
        "Exercise, check", "Exercise, Mismatch, check"
    )
    checks = checks.replace("assert is_close", "if not is_close").rstrip()
    checks += ":\n        raise Mismatch('No.', expected=FACTOR * case.x, actual=seen)\n"
    monkeypatch.setitem(COURSE, "exercises/test_more.py", checks)
    monkeypatch.setitem(COURSE, "solutions/more.py", QUADRUPLE.replace("basics", ".basics"))
    monkeypatch.setitem(COURSE, "solutions/more.mistakes.toml", f"[[quadruple.wrong]]\n{mistake}")
    monkeypatch.setitem(EDITS, "other", ("solutions/basics.py", "x + x ", "x + x + 0.003 "))
    monkeypatch.setitem(HAND_INS, "once", {"more.py": define("quadruple", "2 * x")})
    term, cells = Term(tmp_path, {"ann": "once"}), set()
    assert term.grade().records[0].exercises[2].diagnosis == "Twice."
    for term.edits in (set(), {"other"}):
        record_mistakes(assignment := term.setup().assignment)
        [tables] = read_tables(assignment.course, assignment.course.module("more"))
        cells.add(tables.by_exercise["quadruple"].cells)
    assert len(cells) == 2


def test_a_kits_earlier_module_has_a_table_for_as_long_as_it_has_a_catalogue(tmp_path, monkeypatch):
    monkeypatch.setenv("SGDKIT_CACHE", str(tmp_path / "cache"))
    monkeypatch.setitem(COURSE, "sgdkit.toml", 'exercises = ["more"]\nbuilds_on = ["basics"]\n')
    assignment = Term(tmp_path, {}).setup().assignment
    course, module = assignment.course, assignment.course.module("basics")
    record_mistakes(assignment, whole_kit=True)
    assert [list(each.by_exercise) for each in read_tables(course, module)] == [["double"]]
    module.mistakes.unlink()
    record_mistakes(assignment, whole_kit=True)
    assert read_tables(course, module) == []
