"""The guards, tried on files, processes and listeners that these tests make themselves.

Each attempt is made unconfined too, which shows that it would work without its guard. The
worker's own rules are off here, since they would refuse it before the kernel is asked.
"""

import os
import socket
import subprocess
import sys
from contextlib import ExitStack
from functools import cache
from pathlib import Path

import psutil
import pytest

from grader.processes import CAN_FORK
from grader.running import forking
from tests.answers import EXERCISES, SOLUTIONS
from tests.workers import CONFINED, marker_of, problem, run

pytestmark = pytest.mark.skipif(not CAN_FORK, reason="only Linux confines")


@pytest.fixture(scope="module")
def markers():
    os.environ["SGDKIT_TEST_SECRET"] = "kept from workers"
    with ExitStack() as stack:

        @cache
        def marker(method):
            return stack.enter_context(marker_of(method, rules=False))

        yield marker
    del os.environ["SGDKIT_TEST_SECRET"]


@pytest.fixture(params=CONFINED)
def confined(request, markers):
    return markers(request.param)


def is_refused(marker, code):
    refusals = ("PermissionError", "FileNotFoundError", "ModuleNotFoundError", "BlockingIOError")
    return (problem(marker, code) or "").startswith(refusals)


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
        "import importlib; importlib.import_module('exercises.test_gradients')",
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
    ours = [name for name in sys.modules if name.startswith(("solutions", "course_"))]
    files = [name for name in ours if not hasattr(sys.modules[name], "__path__")]
    assert files and all(name.endswith((".trials", ".shuffles")) for name in files), files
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


def test_a_pair_of_sockets_reaches_no_third(confined, markers):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as listener:
        listener.bind(f"\0sgdkit-{os.getpid()}")
        address = listener.getsockname()
        send = f"socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', {address!r})"
        assert is_refused(confined, send)
        assert problem(markers("none"), send) is None


@pytest.mark.parametrize("folder", ["beside NumPy", "below the standard library", "/usr/lib"])
def test_no_place_where_the_solutions_may_be_installed_can_be_read(confined, markers, folder):
    files = {
        "beside NumPy": [Path(pytest.__file__)],
        "below the standard library": Path(os.__file__).parent.glob("*-packages/*"),
        "/usr/lib": Path("/usr/lib").glob("*"),
    }[folder]
    file = next(filter(Path.is_file, files), None) or pytest.skip("nothing is installed there")
    code = f"open({str(file)!r}, 'rb').read()"
    assert is_refused(confined, code)
    assert problem(markers("none"), code) is None


REFUSING_SCOPES = """
import errno, landlockpy._syscall as kernel
create = kernel.create_ruleset
def refuse_scopes(attributes):
    if attributes.scoped:
        raise OSError(errno.EINVAL, "Invalid argument")
    return create(attributes)
kernel.create_ruleset = refuse_scopes
kernel.abi_version = lambda real=kernel.abi_version: min(real(), 6)
"""


def test_a_kernel_that_claims_the_signal_scope_and_refuses_it_still_confines(monkeypatch, markers):
    to_itself = "os.kill(os.getpid(), 0)"
    if pytest.importorskip("landlockpy").abi_version() < 6:
        pytest.skip("this kernel does not claim the scope")
    assert problem(markers("landlock"), to_itself) is None
    command = forking.python_command

    def on_that_kernel(*arguments):
        python, safe_path, option, code, *rest = command(*arguments)
        return [python, safe_path, option, REFUSING_SCOPES + code, *rest]

    monkeypatch.setattr(forking, "python_command", on_that_kernel)
    with marker_of("landlock", rules=False) as marker:
        assert problem(marker, "pass") is None
        assert is_refused(marker, to_itself)  # so seccomp has taken over
        assert is_refused(marker, "os.kill(os.getppid(), 0)")
        assert is_refused(marker, f"open({__file__!r})")


def test_no_other_process_can_be_signalled(confined, markers):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as bystander:
        code = f"os.kill({bystander.pid}, signal.SIGCONT); os.kill(os.getppid(), 0)"
        assert is_refused(confined, code)
        assert is_refused(confined, "os.kill(os.getppid(), 0)")
        assert run(markers("none"), code).status == "passed"
        bystander.communicate(b"\n")


def test_limits_cannot_be_lifted(confined):
    code = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (-1, -1))"
    assert "not allowed to raise" in problem(confined, code)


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
def test_without_landlock_root_gets_the_jail_and_others_webassembly(system):
    command = [sys.executable, "-c", WITHOUT_LANDLOCK, system]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert done.stdout == ("jail\n" if system == "chroot" and os.geteuid() == 0 else "wasm\n")
