"""An answer meets the same world in every kind of worker."""

import socket
import subprocess
import sys

import pytest

from grader.course.assignment import Limits
from grader.worker import rules
from tests.workers import KINDS, marker_of, problem, run


@pytest.fixture(scope="module", params=[*KINDS, pytest.param("wasm", marks=pytest.mark.slow)])
def marker(request):
    with marker_of(request.param) as marker:
        yield marker


@pytest.fixture(scope="module")
def without_rules():
    with marker_of("none", rules=False) as marker:
        yield marker


ALLOWED = {
    "numpy": """
        from numpy import *
        import numpy.matlib, numpy.testing
        fft.fft([1, 2]); save("a.npy", [1]); assert load("a.npy") == [1]
        savetxt("a.txt", [1]); assert loadtxt("a.txt") == 1
    """,
    "system libraries": """
        import bz2, ctypes, datetime, hashlib, lzma, sqlite3, ssl, uuid, zoneinfo
        for name in (":memory:", "runs.db"):
            with sqlite3.connect(name) as database:
                database.execute("create table runs (loss)")
                database.execute("insert into runs values (1)")
        assert lzma.decompress(lzma.compress(b"x")) == bz2.decompress(bz2.compress(b"x"))
        hashlib.sha256(b"x").digest(), uuid.uuid4(), ssl.create_default_context()
        if os.path.exists("/usr/share/zoneinfo/Europe/Berlin"):
            zoneinfo.ZoneInfo("Europe/Berlin")
    """,
    "pools of threads": """
        import multiprocessing.dummy, multiprocessing.pool, threading, numpy as np
        from concurrent.futures import ThreadPoolExecutor
        pools = multiprocessing.pool.ThreadPool, multiprocessing.dummy.Pool, ThreadPoolExecutor
        for make in pools:
            with make() as pool:
                assert list(pool.map(abs, [-1, -2])) == [1, 2]
        together = threading.Barrier(32, timeout=4)
        def work(_):
            together.wait()
            return (np.ones((60, 60)) @ np.ones((60, 60))).sum()
        with ThreadPoolExecutor(32) as pool:
            assert set(pool.map(work, range(32))) == {60**3}
        lock, full = multiprocessing.RLock(), multiprocessing.Semaphore(0)
        with lock, lock:
            assert not full.acquire(False)
    """,
    "asyncio": """
        import asyncio
        async def main():
            await asyncio.sleep(0.001)
            return await asyncio.to_thread(abs, -1)
        assert asyncio.run(main()) == 1
    """,
    "its own files": """
        import logging, pathlib, shutil, tempfile
        with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as file:
            assert pathlib.Path(folder).parent == pathlib.Path.cwd() == pathlib.Path.home()
        os.makedirs("plots/new"); pathlib.Path("log").touch(); os.rename("log", "plots/log")
        shutil.copy2("plots/log", "copy"); shutil.disk_usage("."); shutil.rmtree("plots")
        logging.basicConfig(filename="log.txt"); logging.exception("note")
    """,
    "its own modules": """
        import importlib
        os.mkdir("helpers"); open("helpers/half.py", "w").write("HALF = 0.5")
        sys.path.insert(0, os.getcwd()); importlib.invalidate_caches()
        from helpers.half import HALF
        import colorsys
    """,
    "questions about the machine": """
        import getpass, mimetypes, platform, time, traceback
        assert mimetypes.guess_type("a.txt")[0] == "text/plain"
        assert (os.cpu_count(), getpass.getuser(), time.timezone) == (2, "student", 0)
        platform.platform(), platform.processor(), platform.node(), traceback.format_stack()
        time.sleep(0.001), time.process_time(), time.ctime(), os.times()
    """,
    "questions that system files would settle": """
        import argparse, locale, pathlib, sysconfig
        assert os.getlogin() == os.environ["USER"] == os.environ["USERNAME"] == "student"
        assert pathlib.Path("~").expanduser() == pathlib.Path.cwd()
        for name in ("", "C.UTF-8", "en_US.UTF-8", "German"):
            locale.setlocale(locale.LC_ALL, name)
            assert locale.format_string("%.1f", 1234.5, grouping=True) == "1234.5"
        locale.getlocale(), socket.gethostname(), sysconfig.get_paths()
        argparse.ArgumentParser().parse_args()
    """,
}


@pytest.mark.parametrize("name", ALLOWED)
def test_what_an_answer_may_do_works(marker, name):
    if name == "pools of threads" and not marker.examiner.launcher.is_native:
        pytest.skip("they run in turn there: see tests/wasm")
    assert problem(marker, ALLOWED[name]) is None


ON_LINUX = """
    import fcntl, grp, pathlib, pwd
    here, user = pathlib.Path.cwd(), pwd.getpwuid(os.getuid())
    assert here.owner() == here.group() == user.pw_name == "student"
    assert pathlib.Path("~student").expanduser() == here and pwd.getpwall() == [user]
    assert os.path.expanduser("~root") == "~root"
    os.nice(5), os.sched_setaffinity(0, {0}), os.getpgid(0), os.getresuid(), signal.sigpending()
    assert len(os.sched_getaffinity(0)) == os.cpu_count()
    with open("log", "w") as file:
        fcntl.flock(file, fcntl.LOCK_EX), fcntl.lockf(file, fcntl.LOCK_EX)
        os.posix_fallocate(file.fileno(), 0, 10)
    assert os.path.getsize("log") == 10
"""


@pytest.mark.skipif(sys.platform != "linux", reason="other systems lack these calls")
def test_what_concerns_only_its_own_user_process_and_files_works(marker):
    if not marker.examiner.launcher.is_native:
        pytest.skip("what WebAssembly lacks holds the grade: see tests/wasm")
    assert problem(marker, ON_LINUX) is None


@pytest.mark.skipif(sys.platform != "linux", reason="other systems lack these calls")
@pytest.mark.parametrize(
    ("code", "sentence"),
    [
        ("os.mkfifo('pipe')", rules.NO_DEVICES),
        ("socket.getservbyname('http')", rules.NO_NETWORK),
        ("socket.getprotobyname('tcp')", rules.NO_NETWORK),
    ],
)
def test_what_only_the_kernel_would_refuse_is_refused_everywhere(marker, code, sentence):
    if not marker.examiner.launcher.is_native:
        pytest.skip("what WebAssembly lacks holds the grade: see tests/wasm")
    assert problem(marker, code) == f"PermissionError: {sentence}"


def test_each_trial_starts_in_an_empty_folder(marker):
    code = "assert os.listdir() == []; open('left', 'w').close()"
    assert [problem(marker, code) for _ in range(2)] == [None, None]


@pytest.mark.parametrize("name", ["pytest", "msgspec", "solutions.gradients", "grader.record"])
def test_what_else_is_installed_is_not_found(marker, without_rules, name):
    code = f"import importlib; sys.path += {sys.path!r}; importlib.import_module({name!r})"
    assert problem(marker, code).startswith("ModuleNotFoundError")
    assert problem(without_rules, code) is None


@pytest.mark.parametrize("kind", KINDS)
def test_a_further_package_can_be_allowed(kind):
    code = "import yaml, psutil._common; assert yaml.safe_load('a: 1') == {'a': 1}"
    with marker_of(kind, imports=("yaml", "psutil")) as marker:
        assert problem(marker, code) is None
        assert problem(marker, "import jinja2").startswith("ModuleNotFoundError")


@pytest.mark.parametrize(
    ("code", "sentence"),
    [
        ("import subprocess; subprocess.run([sys.executable, '-V'])", rules.NO_PROCESSES),
        ("os.system('exit')", rules.NO_PROCESSES),
        ("import multiprocessing; multiprocessing.Pool(1).terminate()", rules.NO_PROCESSES),
        ("socket.create_connection({address}).close()", rules.NO_NETWORK),
        ("socket.socket().close()", rules.NO_NETWORK),
        ("open({file}).read()", rules.NO_OTHER_FILES),
        ("import numpy; numpy.savetxt({file}, [1])", rules.NO_OTHER_FILES),
        ("import sqlite3; sqlite3.connect({file})", rules.NO_OTHER_FILES),
        ("open('a', 'w').close(); os.replace('a', {file})", rules.NO_OTHER_FILES),
        ("os.remove({file})", rules.NO_OTHER_FILES),
        ("open('a', 'w').close(); os.link('a', 'b')", rules.NO_ATTRIBUTES),
        ("os.chmod({file}, 0o600)", rules.NO_OTHER_FILES),
    ],
)
def test_what_it_may_not_do_is_refused_in_the_same_words(
    marker, without_rules, tmp_path_factory, code, sentence
):
    file = tmp_path_factory.getbasetemp() / "notes.txt"
    file.write_bytes(b"")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        code = code.format(file=repr(str(file)), address=listener.getsockname())
        assert problem(marker, code).startswith(f"PermissionError: {sentence.format(str(file))}")
        assert problem(without_rules, code) is None


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has these limits")
def test_the_limits_are_the_same(marker):
    assert "File too large" in problem(marker, "open('big', 'wb').write(bytes(20 * 2**20))")
    assert "MB of memory" in run(marker, "import numpy; numpy.empty(2**27)").message


def test_the_environment_is_the_same(marker, without_rules):
    if not marker.examiner.launcher.is_native:
        pytest.skip("Python needs other variables there")
    code = "raise ValueError(sorted(os.environ))"
    assert problem(marker, code) == problem(without_rules, code)


IMPORT_ALL = """
import importlib, pkgutil, numpy
def is_wanted(name):
    unwanted = {"__main__", "antigravity", "idlelib", "test", "tests", "conftest", "_pyinstaller"}
    unwanted.add("_minimal_curses")  # it starts a program in order to find its library
    return unwanted.isdisjoint(name.split("."))
def walk(name):
    try:
        module = importlib.import_module(name)
    except Exception:
        return
    yield name
    for part in pkgutil.iter_modules(getattr(module, "__path__", []), f"{name}."):
        if is_wanted(part.name):
            yield from walk(part.name)
tops = sorted(filter(is_wanted, {*sys.stdlib_module_names, "numpy"}))
found = {name for top in tops for name in walk(top)}
"""


@pytest.fixture(scope="module")
def importable():
    """What a plain Python can import that has NumPy and nothing else installed."""
    import numpy

    code = f"""import sys; sys.path.append({numpy.__path__[0] + "/.."!r}); import numpy
sys.path.pop(){IMPORT_ALL}print("\\n", *found)"""
    done = subprocess.run([sys.executable, "-ISB", "-c", code], capture_output=True, check=True)
    return set(done.stdout.decode().splitlines()[-1].split())


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
def test_all_of_the_standard_library_and_numpy_can_be_imported(kind, importable):
    assert {"sqlite3", "xml.dom.minidom", "numpy.matlib"} < importable
    code = f"{IMPORT_ALL}missing = {importable | {'pytest'}!r} - found; assert 0, sorted(missing)"
    with marker_of(kind, Limits(cpu_seconds=60)) as marker:
        assert "['pytest']" in problem(marker, code)  # which shows that a gap would be seen
