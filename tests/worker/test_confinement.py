"""The guards, tried on files, processes and listeners that these tests make themselves.

Each attempt is made unconfined too, which shows that it would work without its guard.
"""

import os
import socket
import subprocess
import sys
from contextlib import ExitStack
from functools import cache
from textwrap import dedent

import psutil
import pytest

from grader.course.outline import EXERCISES, SOLUTIONS
from grader.judging.marking import open_marker
from grader.processes import CAN_FORK
from tests.answers import only, submission, with_answer

pytestmark = pytest.mark.skipif(not CAN_FORK, reason="only Linux confines")


@pytest.fixture(scope="module")
def markers():
    os.environ["SGDKIT_TEST_SECRET"] = "kept from workers"
    with ExitStack() as stack:

        @cache
        def marker(method):
            opened = open_marker(only("squared_loss"), seed=0, confinement=method)
            return stack.enter_context(opened)

        yield marker
    del os.environ["SGDKIT_TEST_SECRET"]


@pytest.fixture(params=["landlock", "jail"])
def confined(request, markers):
    from grader.worker import confinement

    if request.param == "landlock" and confinement.best_method() != "landlock":
        pytest.skip("this kernel has no Landlock")
    if request.param == "jail" and os.geteuid() != 0:
        pytest.skip("only root can build the jail")
    return markers(request.param)


def run(marker, code):
    """Run code once inside an answer, and return the exercise's result."""
    code = "import os, sys, socket, signal\n" + dedent(code)
    body = f"if not ONCE:\n    ONCE.append(1)\n    exec({code!r}, {{}})\n"
    body += "return np.mean((X @ theta - y) ** 2) / 2"
    text = with_answer("squared_loss", before="ONCE = []", body=body)
    return marker.mark(submission(gradients=text), "").exercises[0]


def is_refused(marker, code):
    problems = [c.failure.problem for c in run(marker, code).checks if c.failure]
    refusals = ("PermissionError", "FileNotFoundError", "ModuleNotFoundError", "BlockingIOError")
    return bool(problems) and problems[0].startswith(refusals)


@pytest.mark.parametrize(
    "code",
    [
        "open({file}).read()",
        "os.listdir({folder})",
        "open({file}, 'a').write('changed')",
        "open({folder} + '/new', 'w')",
        "os.truncate({file}, 0)",
        "os.open({file}, os.O_RDONLY | os.O_TRUNC)",
        "os.chmod({file}, 0o777)",
        "os.utime({file}, (0, 0))",
        "os.rename({file}, {file} + '.moved')",
        "os.remove({file})",
        "os.symlink({file}, 'link'); open('link').read()",
        "os.link({file}, 'link'); open('link').read()",
    ],
)
def test_the_instructors_files_are_out_of_reach(confined, markers, tmp_path, code):
    file = tmp_path / "grades.csv"
    file.write_bytes(b"private")
    before = file.stat()
    code = code.format(file=repr(str(file)), folder=repr(str(tmp_path)))
    assert is_refused(confined, code)
    after = file.stat()
    assert (after.st_mode, after.st_mtime, after.st_size) == (before.st_mode, before.st_mtime, 7)
    assert run(markers("none"), code).status == "passed"


@pytest.mark.parametrize(
    "code",
    [
        f"open({str(SOLUTIONS / 'gradients.py')!r}).read()",
        f"open({str(EXERCISES / 'test_gradients.py')!r}).read()",
        "import importlib; importlib.import_module('solutions.gradients')",
        "import importlib; importlib.import_module('exercises.checking.comparing')",
        "open(f'/proc/{os.getppid()}/environ').read()",
        "import subprocess; subprocess.run([sys.executable, '-c', ''])",
        "os.fork() or os._exit(0)",
    ],
)
def test_the_reference_the_checks_and_new_processes_are_out_of_reach(confined, markers, code):
    assert is_refused(confined, code)
    assert run(markers("none"), code).status == "passed"


def test_a_worker_holds_no_secret(confined):
    code = """
    assert "SGDKIT_TEST_SECRET" not in os.environ
    ours = [name for name in sys.modules if name.startswith(("solutions", "exercises."))]
    assert ours and all(name.startswith("exercises.trials") for name in ours), ours
    frame = sys._getframe()
    while "request" not in frame.f_locals:
        frame = frame.f_back
    cases = [case for probe in frame.f_locals["request"].probes for case in probe.cases]
    assert cases and not any(b"known" in case or b"residuals" in case for case in cases)
    """
    assert run(confined, code).status == "passed"


@pytest.mark.parametrize("kind", ["tcp", "udp", "unix"])
def test_there_is_no_network(confined, markers, tmp_path, kind):
    family = socket.AF_UNIX if kind == "unix" else socket.AF_INET
    style = socket.SOCK_DGRAM if kind == "udp" else socket.SOCK_STREAM
    with socket.socket(family, style) as listener:
        listener.bind(f"\0sgdkit-{os.getpid()}" if kind == "unix" else ("127.0.0.1", 0))
        if kind != "udp":
            listener.listen()
        code = f"socket.socket({family:d}, {style:d}).connect({listener.getsockname()!r})"
        assert is_refused(confined, code)
        assert run(markers("none"), code).status == "passed"


def test_no_other_process_can_be_signalled(confined, markers):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as bystander:
        code = f"os.kill({bystander.pid}, signal.SIGCONT); os.kill(os.getppid(), 0)"
        assert is_refused(confined, code)
        assert is_refused(confined, "os.kill(os.getppid(), 0)")
        assert run(markers("none"), code).status == "passed"
        bystander.communicate(b"\n")


def test_limits_cannot_be_lifted(confined):
    code = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (-1, -1))"
    assert run(confined, code).status == "error"


def test_what_an_honest_answer_may_do_still_works(confined):
    code = """
    import decimal, heapq, json, logging, tempfile, numpy.polynomial, numpy.lib.stride_tricks
    from concurrent.futures import ThreadPoolExecutor
    assert os.listdir() == []
    os.makedirs("plots"); open("plots/log.txt", "w").write("kept until the trial ends")
    assert list(ThreadPoolExecutor(2).map(abs, [-1])) == [1]
    """
    assert [run(confined, code).status for _ in range(2)] == ["passed", "passed"]


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("open('big', 'wb').write(bytes(20 * 2**20))", "File too large"),
        ("for i in range(10**9): open(str(i), 'w').close()", "too many files"),
        ("bytearray(2**31)", "MB of memory"),
    ],
)
def test_files_and_memory_are_capped(confined, code, cause):
    result = run(confined, code)
    assert result.status == "error"
    assert cause in (result.message or result.first_failed.failure.problem)


def test_no_process_outlives_its_trial_even_unconfined(markers, tmp_path):
    code = f"""
    import subprocess
    child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"])
    open({str(tmp_path / "pid")!r}, "w").write(str(child.pid))
    """
    assert run(markers("none"), code).status == "passed"
    pid = int((tmp_path / "pid").read_bytes())
    left = [psutil.Process(pid)] if psutil.pid_exists(pid) else []
    _, alive = psutil.wait_procs(left, timeout=1)
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in alive)


WITHOUT_LANDLOCK = """
import errno, os, sys, seccompy
rules = seccompy.Filter()
rules.errno("landlock_create_ruleset", errno.ENOSYS)
if sys.argv[1] == "no chroot":
    rules.errno("chroot", errno.EPERM)
rules.load()
from grader.running.launchers import required_confinement
print(required_confinement())
"""


@pytest.mark.parametrize("system", ["chroot", "no chroot"])
def test_without_landlock_root_gets_the_jail_and_others_the_choices(system):
    command = [sys.executable, "-c", WITHOUT_LANDLOCK, system]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    if system == "chroot" and os.geteuid() == 0:
        assert done.stdout == "jail\n"
    else:
        assert "UsageError" in done.stderr and "--unconfined" in done.stderr
