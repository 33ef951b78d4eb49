"""The failing case, and the script that `sgdkit debug` writes for it."""

import os
import sys
import zipfile
from types import SimpleNamespace

import numpy as np
import pytest

from grader.course.check_definition import checks_of
from grader.judging.literals import literal
from grader.proof.calls import broken_calls
from grader.student import debugging
from grader.student.failing_case import FailingCase
from grader.worker.plain import encode
from tests.answers import COURSE, ROOT, only, sgdkit, solved, submission, with_answer, write_answers
from tests.commands import run

[LOSS] = only("squared_loss").exercises
WRONG = with_answer(LOSS.id, body="breakpoint()\nreturn 12345.0")


def python(script, **options):
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    return run(sys.executable, script, env=environment, timeout=60, **options)


@pytest.mark.parametrize(
    "value",
    [
        0.1 + 0.2,
        np.array([[np.inf, -np.inf, np.nan, 1e-300]]),
        np.zeros((0, 3), int),
        np.array([1.1], np.float32),
        np.array(["it's", "b"]),
        [None, {"a b": True}, np.array(2.0)],
    ],
)
def test_a_literal_gives_the_very_value(value):
    assert encode(eval(literal(value))) == encode(value)


@pytest.mark.parametrize("exercise", COURSE.exercises, ids=lambda each: each.name)
def test_the_code_of_every_trial_runs_on_the_reference(student, exercise):
    assert list(broken_calls(student.examiner.bank, exercise)) == []


def test_code_that_has_drifted_from_its_trial_is_noticed(student, monkeypatch):
    trial = checks_of(COURSE, LOSS)[0].trial
    monkeypatch.setitem(vars(trial), "code", "ANSWER(theta, X, labels)")
    assert "name 'labels'" in next(broken_calls(student.examiner.bank, LOSS))


def test_a_trial_without_code_is_called_itself(student, monkeypatch):
    check, calls = checks_of(COURSE, LOSS)[0], []
    monkeypatch.delitem(vars(check.trial), "code", raising=False)
    case = student.examiner.bank.case_set(check).cases[0]
    FailingCase(LOSS, check, case).run(lambda theta, X, y: calls.append(X.tolist()))
    assert calls[0] == case.X.tolist()


def test_the_case_is_the_one_that_check_shows_and_its_fields_can_be_pasted(student):
    found = debugging.find(student, submission(gradients=WRONG), (LOSS,))
    pasted = {"np": np, "SimpleNamespace": SimpleNamespace}
    exec("\n".join(found.examined.result.first_failed.failure.given), pasted)
    assert pasted["X"] == pytest.approx(found.case.case.X)


def test_the_case_that_ended_a_worker_is_found(student):
    body = "import os\nif len(y) == 5: os._exit(0)\nreturn 0"
    found = debugging.find(student, submission(gradients=with_answer(LOSS.id, body=body)), (LOSS,))
    assert len(found.case.case.y) == 5


@pytest.mark.parametrize(
    ("text", "said"),
    [(solved(), "no failing case"), (WRONG.replace("12345.0", "1 +* 2"), "SyntaxError")],
    ids=["passes", "broken"],
)
def test_without_a_failing_case_it_says_why(student, text, said):
    found = debugging.find(student, submission(gradients=text), (LOSS,))
    assert not found.case and said in " ".join(found.remarks)


def test_a_changed_script_is_kept_and_no_script_counts_as_work(student, tmp_path):
    found = debugging.find(student, submission(gradients=WRONG), (LOSS,))
    places, script = debugging.Places(tmp_path, tmp_path, ROOT), tmp_path / "debug_squared_loss.py"
    debugging.write_script(found, places)
    debugging.write_script(found, places)
    assert list(tmp_path.iterdir()) == [script]
    script.write_text(mine := script.read_text("utf-8") + solved(), "utf-8")
    debugging.write_script(found, places)
    assert script.read_text("utf-8") == mine and (tmp_path / "debug_squared_loss_2.py").is_file()
    assert list(submission({script.name: mine}, gradients=WRONG).files) == ["gradients.py"]


@pytest.mark.slow
def test_the_script_stops_in_the_real_file_from_any_folder(tmp_path):
    answers = write_answers(tmp_path / "my kit" / "exercises", gradients=f"{WRONG}\n1 / 0")
    assert "breakpoint()" in sgdkit("check", LOSS.id, cwd=answers.parent).stdout
    sgdkit("debug", cwd=answers.parent)
    sgdkit("pack", "--path", ".", cwd=answers.parent)
    with zipfile.ZipFile(answers.parent / "handin.zip") as archive:
        assert not [name for name in archive.namelist() if "debug" in name]
    moved = answers.parent.rename(tmp_path / "moved")
    done = python(moved / "debug_squared_loss.py", cwd=tmp_path, input="c\n" * 9)
    assert str(moved / "exercises" / "gradients.py") in done.stdout and not done.returncode
    assert "12345" in done.stdout and "The check expected" in done.stdout


@pytest.mark.slow
def test_a_timeout_gives_the_case_that_was_running(tmp_path):
    (tmp_path / "sgdkit.toml").write_bytes(b"[limits]\ncpu_seconds = 0.5")
    body = "while len(y) == 5: pass\nreturn 0"
    write_answers(tmp_path / "exercises", gradients=with_answer(LOSS.id, body=body))
    sgdkit("debug", LOSS.id, cwd=tmp_path)
    write_answers(tmp_path / "exercises", gradients=with_answer(LOSS.id, body="print('m', len(y))"))
    assert "m 5" in python(tmp_path / "debug_squared_loss.py").stdout
