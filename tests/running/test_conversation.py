import os
import threading
import time

import psutil
import pytest

from grader.course.settings import Limits
from grader.errors import GraderFault
from grader.judging.marking import Marker, open_marker, reference_submission
from grader.processes import CAN_FORK
from grader.running import launchers
from tests.answers import only, statuses, submission, with_answer


def test_a_worker_that_cannot_start_is_the_graders_fault_and_not_a_zero(monkeypatch):
    command = launchers.python_command
    monkeypatch.setattr(launchers, "python_command", lambda *_: command("no_such_module"))
    with (
        open_marker(only("gradients")) as marker,
        pytest.raises(GraderFault, match="no_such_module"),
    ):
        marker.mark(reference_submission(), "")


def test_a_launcher_that_was_killed_is_replaced(strict):
    strict.mark(reference_submission(), "")
    strict.examiner.launcher._process.kill()
    assert statuses(strict.mark(reference_submission(), "")) == {}


def test_a_spawned_worker_is_reused_until_it_is_tainted():
    text = with_answer("numerical_gradient", edit={"nudges =": "np.sum = None; nudges ="})
    text = text.replace("### BEGIN SOLUTION", "import os; print(os.getpid())")
    with launchers.SpawnLauncher(Limits()) as launcher:
        record = Marker(only("gradients"), launcher).mark(submission(gradients=text), "")
    pids = [result.printed.split()[0] for result in record.exercises]
    assert pids == [pids[0]] * 3 + [pids[3]] * 3 and pids[0] != pids[3]


@pytest.mark.skipif(not CAN_FORK, reason="needs a signal that pauses a process")
def test_time_in_which_the_worker_is_not_run_does_not_count(strict, tmp_path):
    def hold_up():
        while not (note := tmp_path / "pid").exists() or not note.read_bytes():
            time.sleep(0.01)
        time.sleep(3 * strict.settings.limits.cpu_seconds)
        psutil.Process(int(note.read_bytes())).resume()

    pause = f"""
    import os, pathlib, signal
    note = pathlib.Path({os.fspath(tmp_path / "pid")!r})
    if not note.exists():
        note.write_text(str(os.getpid()))
        os.kill(os.getpid(), signal.SIGSTOP)
    return np.mean((X @ theta - y) ** 2) / 2
    """
    threading.Thread(target=hold_up, daemon=True).start()
    work = submission(gradients=with_answer("squared_loss", body=pause))
    assert statuses(strict.mark(work, "")) == {}
