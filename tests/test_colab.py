"""A released notebook, run from the top in the environment that .ci/colab.sh makes."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from grader.release.kit import kit_files
from tests.answers import WHOLE
from tests.commands import environment_without
from tests.notebooks import cells_in, hand_in, released_course, with_body

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif("SGDKIT_COLAB" not in os.environ, reason="needs .ci/colab.sh"),
]


@pytest.fixture
def python(tmp_path):
    """A session's own, since Colab forgets what was installed."""
    command = [Path(os.environ["SGDKIT_COLAB"], "bin/python"), "-m", "venv", "--without-pip"]
    subprocess.run([*command, "--system-site-packages", tmp_path / "session"], check=True)
    return tmp_path / "session/bin/python"


@pytest.fixture
def run(python, tmp_path):
    """Runs a cell in a kernel that began before anything was installed, and returns its outputs."""
    from jupyter_client.manager import KernelManager

    (tmp_path / "content").mkdir()
    manager = KernelManager()
    manager.kernel_spec.argv = [str(python), "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    environment = environment_without("PYTHONPATH", "SGDKIT_CACHE")
    manager.start_kernel(cwd=tmp_path / "content", env=environment)
    client = manager.blocking_client()
    client.start_channels()
    client.wait_for_ready(timeout=60)

    def run(code):
        seen = {"text/plain": ""}

        def note(message):
            data = message["content"].get("data", {})
            text = seen["text/plain"] + message["content"].get("text", data.get("text/plain", ""))
            seen.update(data | {"text/plain": text})

        reply = client.execute_interactive(code, output_hook=note, timeout=120)["content"]
        assert reply["status"] == "ok", reply
        return seen

    yield run
    client.stop_channels()
    manager.shutdown_kernel()


def test_a_notebook_runs_after_the_upload_that_it_asks_for(python, run, tmp_path):
    def installed():
        return set(
            subprocess.check_output([python, "-m", "pip", "list", "--format=freeze"]).split()
        )

    notebooks = hand_in(released_course(tmp_path / "course", WHOLE), "me")
    [(name, wheel)] = [each for each in kit_files(WHOLE).items() if each[0].endswith(".whl")]
    (tmp_path / "content" / Path(name).name).write_bytes(wheel)
    for module in ("gradients", "samplers"):
        shutil.copy(notebooks / f"{module}.ipynb", tmp_path / "content")
    cells, before = cells_in(notebooks / "sgd.ipynb"), installed()

    run("import matplotlib.pyplot, numpy, PIL, psutil")  # as Colab has, before the first cell
    run(re.search(r"(?s)On Colab.*?```python\n(.*?)```", cells[1]["source"])[1])
    assert before < installed()

    seen = {each["source"]: run(each["source"]) for each in cells if each["cell_type"] == "code"}
    checks = [each["text/plain"] for code, each in seen.items() if code.startswith("sgdkit.check")]
    assert len(checks) == 2 and all(": passed" in text for text in checks)
    figures = [each for code, each in seen.items() if code.startswith("sgdkit.lab")]
    assert figures and all("image/png" in each for each in figures)

    run(with_body("gradient_descent", "while True: pass"))
    assert ": timeout" in run("sgdkit.check('gradient_descent')")["text/plain"]
    assert "hint 1" in run("sgdkit.hint()")["text/plain"]
    run(with_body("gradient_descent", "return 0"))
    assert "result: 0" in run(run("sgdkit.debug('gradient_descent')")["text/plain"])["text/plain"]
