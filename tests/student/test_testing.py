"""The checks under plain pytest."""

import sys
from functools import partial

import pytest

from grader.course.check_definition import checks_of
from grader.judging.marking import open_marker
from grader.processes import CAN_FORK
from grader.running.launchers import UNCONFINED, required_confinement
from grader.student.testing import InProcessChecker
from grader.views.message import account
from tests import commands
from tests.answers import (
    COURSE,
    EXERCISES,
    ROOT,
    SOLUTIONS,
    only,
    submission,
    with_answer,
    write_answers,
)

[EXERCISE] = only("squared_loss_gradient").exercises


run_pytest = partial(commands.run_pytest, cwd=ROOT)


def test_the_stubs_are_red_with_a_short_message():
    done = run_pytest(EXERCISES)
    assert done.returncode == 1 and " passed" not in done.stdout.splitlines()[-1]
    lines = done.stdout.splitlines()
    messages = [lines[n + 1] for n, line in enumerate(lines) if line.startswith("_")]
    assert len(messages) > 75 and all(text.startswith("not started: ") for text in messages)


@pytest.mark.slow
def test_the_reference_is_green():
    done = run_pytest(EXERCISES, "--answers", SOLUTIONS)
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize(
    "edit", [{"X @ theta - y": "y - X @ theta"}, {"X.T @": "X @"}, {"X.T @": "X.T @@"}]
)
def test_the_message_is_the_one_that_check_gives(tmp_path, student, edit):
    text = with_answer(EXERCISE.id, edit=edit)
    [result] = student.mark(submission(gradients=text), "", (EXERCISE,)).exercises
    checker = InProcessChecker(write_answers(tmp_path, gradients=text), student)
    assert checker.complaint(checks_of(COURSE, EXERCISE)[0], EXERCISE) == "\n".join(account(result))


def test_hypothesis_searches_beyond_the_bank(tmp_path, student):
    known = [
        case.X.tolist()
        for case in student.examiner.bank.case_set(checks_of(COURSE, EXERCISE)[0]).cases
    ]
    edit = {"/ len(y)": f"/ len(y) + (X.tolist() not in {known})"}
    checker = InProcessChecker(
        write_answers(tmp_path, gradients=with_answer(EXERCISE.id, edit=edit)), student
    )
    assert "The result is wrong" in checker.complaint(checks_of(COURSE, EXERCISE)[0], EXERCISE)


def test_quitting_the_debugger_ends_the_run(tmp_path):
    write_answers(tmp_path, gradients=with_answer(EXERCISE.id, body="breakpoint()\nreturn 0"))
    done = run_pytest(EXERCISES, "--answers", tmp_path, "-k", EXERCISE.id, input="q\n", timeout=60)
    assert done.stdout.count("(Pdb)") == 1 and "Quitting debugger" in done.stdout


def test_a_debugger_sees_the_answer_under_its_real_path(tmp_path, student):
    text = with_answer(EXERCISE.id, edit={"X.T @": "X @"})
    checker, seen = InProcessChecker(write_answers(tmp_path, gradients=text), student), set()
    sys.settrace(lambda frame, event, argument: seen.add(frame.f_code.co_filename))
    try:
        with pytest.raises(LookupError):
            checker.fail_in_the_call(checks_of(COURSE, EXERCISE)[0], EXERCISE, LookupError())
    finally:
        sys.settrace(None)
    assert str((tmp_path / "gradients.py").resolve()) in seen


@pytest.mark.parametrize(
    "line",
    [
        "display(theta)",
        "import sqlite3; sqlite3.connect(':memory:').close()",
        "from multiprocessing.pool import ThreadPool\nwith ThreadPool(2) as p: p.map(abs, [1])",
        "import subprocess, sys; subprocess.run([sys.executable, '-c', ''])",
        "import pytest; pytest.approx(1)",
        "import os; os._exit(0)",
        "input()",
    ],
)
def test_pytest_check_and_grade_give_one_verdict(tmp_path, student, line):
    body = f"if not ONCE:\n    exec({line!r})\n    ONCE.append(1)\n"
    body += "return X.T @ (X @ theta - y) / len(y)"
    text = with_answer(EXERCISE.id, before="ONCE = []", body=body)
    confinement = required_confinement() if CAN_FORK else UNCONFINED
    with open_marker(only(EXERCISE.id), confinement=confinement) as confined:
        [graded] = confined.mark(submission(gradients=text), "").exercises
    [checked] = student.mark(submission(gradients=text), "", (EXERCISE,)).exercises
    assert account(checked) == account(graded)
    assert (graded.status == "passed") == any(w in line for w in ("display", "sqlite", "Pool"))
    checker = InProcessChecker(write_answers(tmp_path, gradients=text), student)
    complaint = checker.complaint(checks_of(COURSE, EXERCISE)[0], EXERCISE)
    assert complaint == (None if graded.status == "passed" else "\n".join(account(graded)))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("body", "options", "place"),
    [
        ("return np.zeros(len(theta))", ["--pdb"], "on the failing case"),
        ("return np.linalg.inv(np.ones(3))", ["--pdb"], "gradients.py("),
        (
            "breakpoint()\nreturn X.T @ (X @ theta - y) / len(y) + (len(y) == 5)",
            [],
            "gradients.py(",
        ),
    ],
    ids=["wrong", "raises", "breakpoint"],
)
def test_the_debugger_opens_on_the_failing_case(tmp_path, body, options, place):
    write_answers(tmp_path, gradients=with_answer(EXERCISE.id, body=body))
    arguments = EXERCISES, "--answers", tmp_path, "-k", EXERCISE.id, *options
    done = run_pytest(*arguments, input="p ('m', len(y))\nq\n", timeout=60)
    [stop] = [line for line in done.stdout.splitlines() if line.startswith("> ")]
    assert place in stop and ("('m', 5)" if not options else "('m', ") in done.stdout


def test_an_answer_that_ends_a_worker_is_not_handed_to_an_example(tmp_path, student):
    text = with_answer(EXERCISE.id, body="import os; os._exit(0)")
    checker = InProcessChecker(write_answers(tmp_path, gradients=text), student)
    assert "os._exit" in checker.obstacle(EXERCISE)
    assert checker.obstacle(only("squared_loss").exercises[0]) is None
