import sys
import venv

import pytest

from grader.release.publishing import publish
from tests import commands
from tests.commands import environment_without, output_of, scripts_of
from tests.kits import kit_of

pytestmark = pytest.mark.slow


def run(*command, cwd):
    return output_of(commands.run(*command, cwd=cwd, env=environment_without("PYTHONPATH"))).strip()


@pytest.fixture(scope="module", params=["pip", "uv"])
def installed(request, tmp_path_factory):
    root = tmp_path_factory.mktemp("installed")
    publish(kit_of("hw2"), kit := root / "Jörg")
    venv.create(root / "env")
    python = scripts_of(root / "env") / "python"
    tool = {
        "pip": ["pip", "--python", python, "install"],
        "uv": ["uv", "pip", "install", "--no-cache", "--python", python],
    }[request.param]
    run(sys.executable, "-m", *tool, "--no-index", "--no-deps", "-e", ".", cwd=kit)
    (kit / "exercises/samplers.py").write_text("MINE = 7", "utf-8")
    (kit / "exercises/gradients.py").write_text("from .samplers import MINE", "utf-8")
    return python, kit


@pytest.mark.parametrize(
    "line",
    [
        "from .gradients import MINE",
        "from gradients import MINE",
        "from exercises.gradients import MINE",
        "import gradients; MINE = gradients.MINE",
        "from . import gradients; MINE = gradients.MINE",
        "from exercises import gradients; MINE = gradients.MINE",
    ],
)
def test_an_answer_file_runs_with_the_students_own_files(installed, line):
    python, kit = installed
    (script := kit / "exercises/sgd.py").write_text(f"{line}\nprint(MINE)", "utf-8")
    assert run(python, script, cwd=kit.parent) == "7"
    assert run(python, "sgd.py", cwd=script.parent) == "7"
    assert run(python, "-m", "exercises.sgd", cwd=kit) == "7"


def test_the_installed_stubs_are_never_imported(installed):
    python, kit = installed
    code = "from exercises.gradients import MINE; print(MINE)"
    assert run(python, "-c", code, cwd=kit / "exercises/lab") == "7"
    code = "from importlib.util import find_spec; print(find_spec('exercises.gradients'))"
    assert run(python, "-c", code, cwd=kit.parent) == "None"
