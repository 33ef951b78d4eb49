import ast
import shutil

import pytest

from grader.course.outline import EXERCISES, all_exercises
from grader.errors import UsageError
from grader.release import stubs
from grader.release.markers import to_stub


def test_the_committed_stubs_are_current():
    assert stubs.stale_stubs() == []


@pytest.mark.parametrize("exercise", all_exercises(), ids=lambda exercise: exercise.name)
def test_each_stub_has_an_example_and_each_exercise_its_hints(exercise):
    tree = ast.parse(stubs.stub_of(exercise.module))
    [node] = [node for node in tree.body if getattr(node, "name", None) == exercise.name]
    assert ">>>" in ast.get_docstring(node) or "For example" in ast.get_docstring(node)
    assert "raise NotImplementedError()" in ast.unparse(node)
    assert 1 <= len(exercise.hints) <= 3


def test_marked_code_goes_and_constructors_stay_usable():
    region = "{0}### BEGIN SOLUTION\n{0}{1}\n{0}### END SOLUTION\n".format
    source = "class Rule:\n    def __init__(self):\n        self.rate = 1\n"
    source += region(" " * 8, "self.secret = 0") + "\n    def step(self):\n"
    source += region(" " * 8, "return secret") + "\n" + region("    ", "def secret(self): pass")
    stub = to_stub(source)
    assert "secret" not in stub and stub.count("NotImplementedError") == 1
    assert "self.rate = 1" in stub


def test_a_stale_stub_is_renewed_but_never_over_work(tmp_path, monkeypatch):
    shutil.copy(EXERCISES / stubs.CHECKSUMS, tmp_path)
    stubs.write_stubs(tmp_path)
    original = stubs.stub_of
    monkeypatch.setattr(stubs, "stub_of", lambda module: original(module) + "# newer\n")
    assert len(stubs.write_stubs(tmp_path)) == 6

    monkeypatch.undo()
    (tmp_path / "sgd.py").write_bytes(b"my work")
    with pytest.raises(UsageError, match="sgd.py"):
        stubs.write_stubs(tmp_path)
    assert (tmp_path / "sgd.py").read_bytes() == b"my work"
