"""A later assignment's notebooks, beside those of an earlier one."""

import shutil
import zipfile

import pytest

from tests.authoring.courses import succeeds
from tests.notebooks import nbgrader, outputs_of

TERM = """
assignments.hw1.exercises = ["gradients"]
assignments.hw2.exercises = ["samplers"]
assignments.hw3.exercises = ["sgd"]
"""


@pytest.mark.slow
def test_the_second_homework_holds_nothing_later_and_finds_the_first_ones_answers(tmp_path):
    (tmp_path / "sgdkit.toml").write_text(TERM, "utf-8")
    succeeds(tmp_path, "release bundle --for gradescope --assignment hw2")
    names = zipfile.ZipFile(tmp_path / "bundle" / "autograder.zip").namelist()
    assert {"solutions/gradients.py", "solutions/samplers.py"} <= set(names)
    assert not [name for name in names if name.endswith(("/sgd.py", "test_sgd.py"))]

    succeeds(tmp_path, "release course --for nbgrader --assignment hw2")
    nbgrader(tmp_path / "course", "generate_assignment", "hw2")
    source = tmp_path / "course" / "source" / "hw2"
    mine = shutil.copytree(tmp_path / "course" / "release" / "hw2", tmp_path / "mine" / "hw2")
    assert {path.stem for path in mine.glob("*.ipynb")} == {"gradients", "samplers"}
    assert "BEGIN SOLUTION" not in (mine / "gradients.ipynb").read_text("utf-8")
    shutil.copy(source / "samplers.ipynb", mine)

    def printed():
        outputs = outputs_of(mine / "samplers.ipynb")
        texts = (each.get("text") or each.get("data", {}).get("text/plain", ()) for each in outputs)
        return "".join(line for text in texts for line in text)

    assert "not run or not saved: gradients." in printed()
    (mine.parent / "hw1").mkdir()
    shutil.copy(source / "gradients.ipynb", mine.parent / "hw1")
    assert "not saved" not in (said := printed()) and "This shows that" in said
