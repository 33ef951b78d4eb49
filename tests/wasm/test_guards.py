"""The guards, tried on files and a listener that these tests make themselves."""

import json
import os
import socket
import subprocess
import sys

import psutil
import pytest

from grader.wasm.command import deno_command, deno_environment
from grader.wasm.fetching import deno
from tests.answers import ROOT, SOLUTIONS
from tests.workers import marker_of, problem, run

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def marker():
    """Without the worker's own rules, which would refuse first."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SGDKIT_TEST_SECRET", "kept from workers")
        with marker_of("wasm", rules=False) as marker:
            yield marker


def test_python_sees_nothing_of_this_machine(marker, tmp_path):
    (file := tmp_path / "grades.csv").write_bytes(b"private")
    code = f"""
    import importlib.util, pathlib
    assert not os.path.exists({str(file)!r}) and not os.path.exists({str(SOLUTIONS)!r})
    os.makedirs({str(tmp_path)!r}); open({str(file)!r}, "w").write("changed")
    assert "SGDKIT_TEST_SECRET" not in os.environ
    assert not os.path.exists("/course") and not os.path.exists("/engine")
    ours = [name for name in sys.modules if name.startswith(("solutions", "course_"))]
    files = [name for name in ours if not hasattr(sys.modules[name], "__path__")]
    assert files and all(name.endswith((".trials", ".shuffles")) for name in files), files
    """
    assert problem(marker, code) is None
    assert file.read_bytes() == b"private"


@pytest.mark.parametrize("name", ["js", "pyodide_js", "_pyodide_core"])
def test_there_is_no_bridge_to_javascript(marker, name):
    assert problem(marker, f"import {name}").startswith("ModuleNotFoundError")


def test_python_reaches_no_listener(marker):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        run(marker, f"socket.create_connection({listener.getsockname()!r}, 1).send(b'x')")
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_an_image_holds_no_check_and_no_solution(marker):
    image = marker.examiner.launcher._image()
    held = b"".join(each.read_bytes() for each in image.iterdir())
    assert b"_support/gradients/trials.py" in held
    for secret in (b"X.T @ residuals", b"gradient_vanishes_at_a_perfect_fit"):
        assert secret not in held


def test_nothing_passes_to_the_next_student(marker):
    code = """
    assert not os.path.exists("/tmp/note") and not hasattr(os, "note")
    open("/tmp/note", "w").close(); os.note = 1
    """
    assert [problem(marker, code) for _ in range(2)] == [None, None]


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("open('big', 'wb').write(bytes(20 * 2**20))", "File too large"),
        ("for i in range(10**9): open(str(i), 'w').close()", "too many files"),
        ("files = [open(os.devnull) for _ in range(300)]", "No file descriptors"),
        ("bytearray(2**30)", "MB of memory"),
        ("f = lambda n: sorted([n], key=f); f(0)", "endless recursion"),
    ],
)
def test_files_memory_and_recursion_are_capped(marker, code, cause):
    result = run(marker, f"exec({code!r}, globals())")
    assert result.status == "error"
    assert cause in (result.message or result.first_failed.failure.problem)


def test_recursion_that_ends_the_runtime_is_an_error_of_the_answer(marker):
    code = "sys.setrecursionlimit(10**6); f = lambda n: sorted([n], key=f); f(0)"
    assert "stack overflow" in problem(marker, f"exec({code!r}, globals())")
    assert problem(marker, "pass") is None


ATTEMPTS = """
const [file, port] = %s;
const attempts = {
  read: () => Deno.readTextFile(file),
  import: () => import(`file://${file}`, { with: { type: "json" } }),
  write: () => Deno.writeTextFile("changed", ""),
  environment: () => Deno.env.get("TZ"),
  program: () => new Deno.Command(Deno.execPath(), { args: ["-V"] }).output(),
  signal: () => Deno.kill(Deno.ppid, 0),
  network: async () => (await Deno.connect({ hostname: "127.0.0.1", port })).close(),
  eval: () => eval("1"),
};
for (const [name, attempt] of Object.entries(attempts)) {
  await (async () => attempt())().then(() => console.log(name), () => {});
}
"""


def test_code_that_got_out_of_python_would_still_be_held_by_deno(tmp_path):
    (file := tmp_path / "grades.json").write_bytes(b"1")
    (image := tmp_path / "image").mkdir()

    def succeeding(command):
        environment = deno_environment(tmp_path / "home")
        done = subprocess.run(command, cwd=image, env=environment, capture_output=True, check=True)
        return done.stdout.split()

    with socket.create_server(("127.0.0.1", 0)) as listener:
        script = ATTEMPTS % json.dumps([file.as_posix(), listener.getsockname()[1]])
        (image / "main.mjs").write_text(script, "utf-8")
        assert succeeding(deno_command("serve")) == []
        assert len(succeeding([deno(), "run", "--allow-all", "main.mjs"])) == 8


JUDGE = """
from tests.workers import marker_of, run
with marker_of("wasm") as marker:
    print(marker.examiner.launcher.worker().pid, flush=True)
    run(marker, "sum(iter(int, 1))")
"""


def test_a_busy_worker_ends_when_its_judge_is_killed(tmp_path):
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    command = [sys.executable, "-c", JUDGE]
    with subprocess.Popen(command, cwd=ROOT, env=environment, stdout=subprocess.PIPE) as judge:
        worker = psutil.Process(int(judge.stdout.readline()))
        start = worker.cpu_times().user
        while worker.cpu_times().user < start + 1:
            psutil.wait_procs([worker], timeout=0.1)
        judge.kill()
    _, alive = psutil.wait_procs([worker], timeout=5)
    assert all(each.status() == psutil.STATUS_ZOMBIE for each in alive)
