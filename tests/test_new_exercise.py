"""Follows docs/exercises.md and lessons.md, in a copy of the project and in a new course."""

import json
import re

import pytest

from tests.answers import ROOT, copy_of_project, sgdkit
from tests.authoring.courses import succeeds


@pytest.mark.slow
def test_an_exercise_takes_its_solution_and_its_checks_and_nothing_else(tmp_path):
    copy_of_project(tmp_path)
    manual = (ROOT / "docs" / "exercises.md").read_text("utf-8")
    additions = re.findall(r"Append this to `(\S+)`:\n\n```python\n(.*?)```", manual, re.DOTALL)
    assert len(additions) == 2
    for name, code in additions:
        with (tmp_path / name).open("a", encoding="utf-8") as file:
            file.write(f"\n\n{code}")

    stale = sgdkit("verify", "Momentum", cwd=tmp_path)
    assert stale.returncode == 1 and "run sgdkit stubs" in stale.stdout
    for command in ("stubs", "verify Momentum", "hint Momentum", "release course --for nbgrader"):
        succeeds(tmp_path, command)
    assert json.loads(succeeds(tmp_path, "check --json --path solutions"))["score"] == 102
    succeeds(tmp_path, "release kit")
    assert "Momentum: not started" in sgdkit("check", "Momentum", cwd=tmp_path / "kit").stdout


@pytest.mark.slow
def test_the_new_module_and_its_experiment_are_complete(tmp_path):
    succeeds(tmp_path, "new .")
    pages = [ROOT / "docs" / name for name in ("exercises.md", "lessons.md")]
    manual = "\n".join(page.read_text("utf-8") for page in pages)
    examples = re.findall(r"(?:Write|Add) this to `(\S+)`:\n\n```\w+\n(.*?)```", manual, re.DOTALL)
    for name, text in examples:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        with (tmp_path / name).open("a", encoding="utf-8") as file:
            file.write(text)
    succeeds(tmp_path, "stubs")
    proof = succeeds(tmp_path, "verify")
    assert re.search(r"newton_step +2/2 +2/2 +1/1 +1/1 +ok", proof)
    assert "The reference earns 12 of 12" in proof
    assert "This shows that few" in succeeds(tmp_path, "lab square-root --path solutions")
    assert "does NOT show" in succeeds(tmp_path, "lab square-root --path solutions --steps 3")
    succeeds(tmp_path, "release kit")
    assert "newton_step: not started" in sgdkit("check", "roots", cwd=tmp_path / "kit").stdout
