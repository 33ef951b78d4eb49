import json
import random
import zlib

import psutil
import pytest

from grader.classroom import amending, jobs
from grader.classroom.store import Store
from grader.course import bank
from grader.course.support import checks_version
from grader.processes import CAN_FORK
from grader.reports.summary import print_summary
from grader.running import watchdog
from grader.running.launcher import Launcher
from grader.submission import parsing
from tests.classroom.changing import COURSE, EDITS, HAND_INS, Term, basics, define, in_this_process

DOUBLE, NEGATE, QUADRUPLE, SIZE = "basics.double", "basics.negate", "more.quadruple", "sizes.size"
slow = pytest.mark.slow


def graded(root, **students):
    term = Term(root, students)
    term.grade()
    return term


@slow
@pytest.mark.parametrize("seed", range(3))
def test_any_changes_end_as_a_run_from_scratch_does(tmp_path, seed):
    chance, kinds = random.Random(seed), list(HAND_INS)
    term = graded(tmp_path, **{f"s{number}": kind for number, kind in enumerate(kinds)})
    edits, reused = chance.sample(list(EDITS), len(EDITS)), 0
    for step in range(8):
        term.edits ^= {edits[step], *chance.sample(edits, chance.choice([0, 0, 1]))}
        for student in chance.sample(list(term.students), chance.choice([0, 4])):
            term.students[student] = chance.choice(kinds)
        term.seed ^= chance.random() < 0.1
        effort = term.grade().effort
        reused += effort.reused + effort.judged_again + effort.with_new_points
        assert term.results() == term.from_scratch(), (term.edits, term.students)
    assert reused > 50


@slow
@pytest.mark.parametrize(
    ("edit", "judged", "tried"),
    [
        ("a verdict", 3, {}),
        ("a weight", 3, {}),
        ("a helper", 3, {}),
        ("a constant", 3, {QUADRUPLE: 1}),  # where the reference stood in, nothing was kept
        ("a new check", 3, {QUADRUPLE: 1}),
        ("shared code", 9, {}),
        ("a trial", 0, {QUADRUPLE: 3}),
        ("a case", 0, {DOUBLE: 3, NEGATE: 3}),
        ("a data file", 0, {}),
        ("a symptom", 3, {}),  # only those that failed
        ("the catalogue", 1, {}),
    ],
)
def test_an_edit_of_the_course_redoes_only_what_it_can_affect(tmp_path, edit, judged, tried):
    term = graded(tmp_path, ann="right", bob="nearly", cy="crash")
    term.edits.add(edit)
    effort = term.grade().effort
    # The check of `size` finds a file by its own path, so it may depend on anything.
    assert (effort.judged_again - 3, effort.tried) == (judged, tried)
    assert term.results() == term.from_scratch()


def test_a_mended_verdict_runs_no_answer_and_draws_no_case(tmp_path, monkeypatch, capsys):
    term = graded(tmp_path, ann="nearly", bob="exits")
    term.edits.add("a verdict")
    with monkeypatch.context() as patch:
        patch.delattr(bank, "_draw_in_clean_process")
        outcome = term.grade()
    print_summary(outcome)
    assert "gave 4 new verdicts, and tried nothing again." in capsys.readouterr().out
    assert outcome.records[0].exercises[1].status == "passed"
    assert term.results() == term.from_scratch()


@slow
def test_a_record_whose_answers_still_pass_is_amended_as_it_would_be_made(tmp_path, monkeypatch):
    term = Term(tmp_path, {"ann": "packed", "bob": "half", "cy": "crash", "di": "rivals"})
    checks = {"basics": checks_version(term.setup().assignment.course, "basics")}
    manifest = {"sgdkit-manifest.json": json.dumps({"checks": checks})}
    monkeypatch.setitem(HAND_INS, "packed", HAND_INS["right"] | manifest)
    assert term.grade().records[0].older_checks == []
    amended = []

    def noting(old, *others):
        amended.append(record := amending.amended(old, *others))
        return record

    term.edits |= {"a weight", "a new check", "more points"}
    with monkeypatch.context() as patch:
        patch.setattr(jobs, "amended", noting)
        patch.setattr(jobs, "run_jobs", in_this_process)
        assert term.grade().records[0].older_checks == ["basics"]
    assert [each.student for each in amended if each] == ["ann", "bob", "cy"]
    assert term.results() == term.from_scratch()


@slow
def test_a_new_failure_in_a_used_worker_is_confirmed_in_a_fresh_one(tmp_path, monkeypatch):
    monkeypatch.setitem(EDITS, "stricter", (*EDITS["a verdict"][:2], "seen + case.x) < 0"))
    term = graded(tmp_path, ann="right")
    term.edits.add("stricter")
    monkeypatch.setattr(jobs, "_reference_problem", lambda _: "")
    assert term.grade().effort.tried == {NEGATE: 1}
    assert term.results() == term.from_scratch()


@slow
def test_outcomes_are_stored_once_and_only_while_they_are_of_use(tmp_path):
    term = graded(tmp_path, ann="right", bob="right", cy="moved")
    folder = Store(tmp_path / "out").observed
    before = set(folder.iterdir())
    assert len(before) == 4
    term.edits.add("a case")
    term.grade()
    assert len(after := set(folder.iterdir())) == 4 and len(after - before) == 2


@pytest.mark.parametrize(
    ("first", "second", "tried"),
    [
        ("right", "moved", {}),
        ("right", "crash", {NEGATE: 1}),
        ("crash", "moved crash", {NEGATE: 1}),  # its failure names a line
        pytest.param("notebook", "more cells", {NEGATE: 1}, marks=slow),
        pytest.param("bad data", "good data", {DOUBLE: 1, NEGATE: 1, QUADRUPLE: 1}, marks=slow),
    ],
)
def test_a_resubmission_redoes_only_what_it_can_affect(tmp_path, first, second, tried):
    term = graded(tmp_path, ann=first, bob="right")
    term.students["ann"] = second
    outcome = term.grade()
    assert (outcome.graded, outcome.effort.tried) == (1, tried)
    assert term.results() == term.from_scratch()


@pytest.mark.parametrize("count", [2, pytest.param(51, marks=slow)])
def test_new_points_parse_nothing_and_start_no_worker(tmp_path, monkeypatch, capsys, count):
    term = graded(tmp_path, cy="unreadable", **{f"s{each}": "nearly" for each in range(count)})
    term.edits |= {"more points", "no points"}
    with monkeypatch.context() as patch:
        patch.delattr(jobs, "run_jobs")
        patch.delattr(parsing, "quietly_parse")
        print_summary(term.grade(processes=2))
    assert f"Gave {count + 1} records the new points." in capsys.readouterr().out
    assert term.results() == term.from_scratch()


@slow
def test_a_changed_solution_redoes_the_trials_in_which_it_stood_in(tmp_path):
    term = graded(tmp_path, ann="right", bob="nearly")
    term.edits.add("the solution")
    tried = term.grade().effort.tried
    assert tried[QUADRUPLE] == 1 and tried[DOUBLE] <= 1  # its table of mistakes changes too
    assert term.results() == term.from_scratch()


@slow
def test_new_points_reach_those_who_are_not_in_this_input(tmp_path):
    term = graded(tmp_path, ann="right", bob="nearly")
    del term.students["ann"]
    term.edits.add("more points")
    outcome = term.grade()
    assert outcome.records[0].score == 15.25 and len(outcome.notices) == 1


@slow
def test_new_points_may_make_another_copy_the_best(tmp_path, capsys):
    term = graded(tmp_path, ann="rivals")
    assert Store(tmp_path / "out").read("ann").files["basics"] == "basics.py"
    term.edits.add("more points")
    print_summary(outcome := term.grade())
    assert outcome.records[0].files["basics"] == "old/basics.py"
    assert "Reused 4 of 4 results, and tried nothing again." in capsys.readouterr().out


@slow
def test_a_damaged_store_or_a_deleted_record_only_costs_time(tmp_path):
    term = graded(tmp_path, ann="crash", bob="crash", cy="crash", di="crash", ed="crash")
    store = Store(tmp_path / "out")
    data = store.trials_path("ann").read_bytes()
    store.trials_path("ann").write_bytes(data[:90] + bytes([data[90] ^ 1]) + data[91:])
    store.trials_path("bob").write_bytes(zlib.compress(b"\x81\xa1a\x01"))
    store.trials_path("cy").unlink()
    store.record_path("di").unlink()
    term.edits.add("the solution")
    assert term.grade().effort.tried[DOUBLE] == 4
    assert term.results() == term.from_scratch()
    for path in store.observed.iterdir():
        path.write_bytes(path.read_bytes()[:-1])
    term.edits.add("a weight")
    assert term.grade().effort.tried[DOUBLE] == 1  # the others share its outcomes
    assert term.results() == term.from_scratch()


@pytest.mark.parametrize("hand_in", ["two faults", "tells"])
def test_nothing_that_the_reference_shows_is_stored(tmp_path, hand_in):
    term = graded(tmp_path, ann=hand_in)
    store = Store(tmp_path / "out")
    assert store.read("ann").exercises[2].retried_with == [DOUBLE]
    stored = store.trials_path("ann"), *store.observed.iterdir()
    files = [*(zlib.decompress(each.read_bytes()) for each in stored), *term.results().values()]
    assert not any(
        word in each for word in (b"SECRET", b"own words", b"Is8642.0") for each in files
    )


@slow
def test_nothing_is_reused_once_the_course_is_edited_during_the_run(tmp_path):
    def edit(results, _total):
        for each in results:
            (tmp_path / "course/exercises/slack.txt").write_text("9", "utf-8")
            yield each

    term = Term(tmp_path, {"ann": "right"})
    term.grade(track=edit)
    assert len(term.grade().effort.tried) == 4  # though `grade` has undone the edit


@pytest.mark.skipif(not CAN_FORK, reason="needs signals, and a pool that inherits the patch")
@pytest.mark.parametrize(
    "disturb", [psutil.Process.kill, pytest.param(psutil.Process.suspend, marks=slow)]
)
def test_what_the_machine_cut_short_is_held_and_tried_again(tmp_path, monkeypatch, disturb):
    converse = Launcher.converse

    def disturbed(launcher, request, *others):
        if request.answer.name == "size" and request.answer.home == "work.py":
            disturb(psutil.Process(launcher.worker().pid))
        return converse(launcher, request, *others)

    monkeypatch.setitem(HAND_INS, "one file", {"work.py": basics() + define("size", "abs(x)")})
    term = Term(tmp_path, {"ann": "one file", "bob": "right"})
    with monkeypatch.context() as patch:
        patch.setattr(Launcher, "converse", disturbed)
        patch.setattr(watchdog, "WALL_FACTOR", 1)
        ann, bob = term.grade().records
    assert (ann.score, bob.score) == (None, 10) and "killed or stalled" in ann.held[0]
    outcome = term.grade()
    assert (outcome.graded, outcome.effort.tried, outcome.records[0].score) == (1, {SIZE: 1}, 6)
    assert term.results() == term.from_scratch()


@slow
@pytest.mark.parametrize(
    ("limit", "edit"),
    [
        ('float(open("exercises/slack.txt").read())', ("exercises/slack.txt", "0.01", "0.5")),
        ("NEGATE.points / 100", ("exercises/test_basics.py", "points=3", "points=30")),
    ],
)
def test_a_check_depends_on_all_that_it_reads(tmp_path, monkeypatch, limit, edit):
    text = COURSE["exercises/test_basics.py"].replace("case.x) < 0.01", f"case.x) < {limit}")
    monkeypatch.setitem(COURSE, "exercises/test_basics.py", text)
    monkeypatch.setitem(EDITS, "laxer", edit)
    term, statuses = Term(tmp_path, {"ann": "nearly"}), []
    for term.edits in (set(), {"laxer"}):
        monkeypatch.chdir(term.setup().assignment.course.folder)
        statuses.append(term.grade().records[0].exercises[1].status)
    assert statuses == ["failed", "passed"]


@slow
@pytest.mark.parametrize("decorator", ["np.errstate(all='ignore')", "wrapped"])
def test_a_trial_may_be_wrapped_by_code_from_elsewhere(tmp_path, monkeypatch, decorator):
    imports = "import numpy as np\nfrom ..shared.wrapping import wrapped\n"
    wrapping = "import functools\n" + define("wrapped", "functools.wraps(x)(lambda *it: x(*it))")
    file = "exercises/_support/more/trials.py"
    monkeypatch.setitem(COURSE, file, f"{imports}@{decorator}{COURSE[file]}")
    monkeypatch.setitem(COURSE, "exercises/_support/shared/wrapping.py", wrapping)
    monkeypatch.setitem(HAND_INS, "close", {"more.py": define("quadruple", "4 * x + 0.1")})
    term = graded(tmp_path, ann="close")
    term.edits.add("a trial")
    assert term.grade().records[0].score == 4


@slow
def test_a_deleted_records_trials_go_with_it(tmp_path):
    term, store = graded(tmp_path, ann="right", bob="nearly"), Store(tmp_path / "out")
    del term.students["bob"]
    store.record_path("bob").unlink()
    term.grade()
    assert not store.trials_path("bob").exists() and len([*store.observed.iterdir()]) == 4
