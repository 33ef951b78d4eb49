import ast
import shutil

import pytest

from grader.course import bank
from grader.course.loading import load_assignment
from grader.course.lookalikes import read_tables
from grader.errors import UsageError
from grader.proof.recording import stamp_of
from grader.release import stubs
from grader.release.markers import to_stub
from tests.answers import COURSE, EXERCISES, SOLUTIONS, stub_of


def test_the_committed_stubs_are_current():
    assert stubs.stale_stubs(COURSE) == []


@pytest.mark.parametrize("exercise", COURSE.exercises, ids=lambda exercise: exercise.name)
def test_each_stub_has_an_example_and_each_exercise_its_hints(exercise):
    tree = ast.parse(stub_of(exercise.module))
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


def test_a_stale_stub_is_renewed_but_never_over_work(tmp_path):
    for folder in (EXERCISES, SOLUTIONS):
        shutil.copytree(folder, tmp_path / folder.name)
    course = load_assignment(tmp_path).course
    module = course.module("sgd")
    module.solution.write_bytes(module.solution.read_bytes() + b"# newer\n")
    assert stubs.write_stubs(course) == [tmp_path / "exercises" / "sgd.py"]
    assert module.stub.read_bytes().endswith(b"# newer\n")

    module.stub.write_bytes(b"my work")
    with pytest.raises(UsageError, match="sgd.py"):
        stubs.write_stubs(course)
    assert module.stub.read_bytes() == b"my work"


@pytest.mark.parametrize("module", COURSE.modules, ids=lambda module: module.name)
def test_the_committed_cases_and_recorded_mistakes_are_current(module, tmp_path, monkeypatch):
    monkeypatch.setenv("SGDKIT_CACHE", str(tmp_path))
    for draw in bank.STORED:
        assert (EXERCISES / bank.SHIPPED / bank.file_name(COURSE, module.name, draw)).exists(), (
            "sgdkit stubs"
        )
    [tables] = read_tables(COURSE, module)
    assert tables.stamp == stamp_of(COURSE, module), "run sgdkit stubs"
