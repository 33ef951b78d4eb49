import pytest

from grader.classroom import jobs
from grader.running.conversation import Ending, Run
from grader.running.launcher import Launcher
from tests.classroom.changing import (
    COURSE,
    EDITS,
    HAND_INS,
    QUADRUPLE,
    Term,
    basics,
    in_this_process,
)

pytestmark = pytest.mark.slow


def test_a_trial_that_the_machine_cut_short_is_not_put_into_the_record(tmp_path, monkeypatch):
    term = Term(tmp_path, {"ann": "right"})
    term.grade()
    term.edits.add("a trial")
    with monkeypatch.context() as patch:
        killed = Ending(timed_out=False, cause="was killed.", is_disturbance=True)
        patch.setattr(Launcher, "converse", lambda *_: Run(ending=killed))
        patch.setattr(jobs, "_reference_problem", lambda _: "")
        patch.setattr(jobs, "run_jobs", in_this_process)
        [ann] = term.grade().records
    assert ann.score is None and "killed or stalled" in ann.held[0]
    assert term.grade().records[0].score == 10


def test_an_earlier_modules_points_may_make_another_copy_the_best(tmp_path, monkeypatch):
    monkeypatch.setitem(COURSE, "sgdkit.toml", 'exercises = ["more"]\nbuilds_on = ["basics"]\n')
    monkeypatch.setenv("SGDKIT_CACHE", str(tmp_path / "cache"))  # without other tests' tables
    monkeypatch.setitem(EDITS, "dearer", ("exercises/test_basics.py", "points=2", "points=9"))
    copies = {"basics.py": basics(double="x"), "old/basics.py": basics(negate="x")}
    monkeypatch.setitem(HAND_INS, "copies", copies | {"more.py": QUADRUPLE})
    term, chosen = Term(tmp_path, {"ann": "copies"}), []
    for term.edits in (set(), {"dearer"}):
        chosen.append(term.grade().records[0].files["basics"])
    assert chosen == ["basics.py", "old/basics.py"]
    assert term.results() == term.from_scratch()
