import threading
import time

import psutil
import pytest

from grader.errors import GraderFault
from grader.judging.marking import open_marker, reference_submission
from grader.processes import CAN_FORK
from grader.running import forking, spawning
from tests.answers import COURSE, only, statuses, submission, with_answer


def test_a_worker_that_cannot_start_is_the_graders_fault_and_not_a_zero(monkeypatch):
    command = forking.python_command("no_such_module")
    for module in (forking, spawning):
        monkeypatch.setattr(module, "python_command", lambda *_: command)
    with (
        open_marker(only("gradients")) as marker,
        pytest.raises(GraderFault, match="no_such_module"),
    ):
        marker.mark(reference_submission(COURSE), "")


def test_a_launcher_that_was_killed_is_replaced(strict):
    strict.mark(reference_submission(COURSE), "")
    strict.examiner.launcher._process.kill()
    assert statuses(strict.mark(reference_submission(COURSE), "")) == {}


# Prints a value that is the same for as long as the worker is.
MARK = "import os, sys; print(vars(sys).setdefault('mark', os.urandom(8).hex()))"


def test_a_worker_is_reused_until_it_is_tainted_and_never_for_another_student(strict):
    text = with_answer("numerical_gradient", edit={"nudges =": "np.sum = None; nudges ="})
    text = text.replace("### BEGIN SOLUTION", MARK)
    first, second = (
        [
            result.printed.split()[0]
            for result in strict.mark(submission(gradients=text), "").exercises
        ]
        for _ in range(2)
    )
    assert first == [first[0]] * 3 + [first[3]] * 3 and first[0] != first[3]
    assert set(first).isdisjoint(second)


@pytest.mark.parametrize("launcher", ["", "spawn"])
@pytest.mark.parametrize("harm", ["lambda *_, **__: 0", "lambda *_, **__: os._exit(0)"])
def test_a_trace_that_the_worker_does_not_notice_costs_no_other_exercise(
    monkeypatch, launcher, harm
):
    patch = f"import os; np._core.fromnumeric._methods._mean = {harm}; return X.T"
    text = with_answer("squared_loss_gradient", edit={"return X.T": patch})
    monkeypatch.setenv("SGDKIT_LAUNCHER", launcher)
    with open_marker(only("gradients"), seed=0) as marker:
        assert statuses(marker.mark(submission(gradients=text), "")) == {}


@pytest.mark.skipif(not CAN_FORK, reason="needs a signal that pauses a process")
def test_time_in_which_the_worker_is_not_run_does_not_count(strict):
    if not strict.examiner.launcher.is_native:
        pytest.skip("an answer cannot pause its process there")

    def hold_up():
        note = strict.examiner.launcher.scratch / "pid"
        while not (note.exists() and note.read_bytes()):
            time.sleep(0.01)
        pid = int(note.read_bytes())
        time.sleep(3 * strict.assignment.limits.cpu_seconds)
        psutil.Process(pid).resume()

    pause = """
    import os, pathlib, signal
    note = pathlib.Path("pid")
    if not note.exists():
        note.write_text(str(os.getpid()))
        os.kill(os.getpid(), signal.SIGSTOP)
    return np.mean((X @ theta - y) ** 2) / 2
    """
    threading.Thread(target=hold_up, daemon=True).start()
    work = submission(gradients=with_answer("squared_loss", body=pause))
    assert statuses(strict.mark(work, "", only("squared_loss").exercises)) == {}
