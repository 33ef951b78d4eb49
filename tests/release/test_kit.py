import ast
import json
import re
import subprocess
import sys
from textwrap import dedent

import pytest

from grader.course.outline import all_exercises, names_by_module
from grader.course.settings import Settings
from grader.errors import UsageError
from grader.judging.marking import open_marker
from grader.release import kit
from grader.release.publishing import publish
from tests.answers import only, sgdkit, solved, submission, with_answer


@pytest.fixture(scope="module")
def files():
    return kit.kit_files(Settings())


@pytest.fixture(scope="module")
def folder(files, tmp_path_factory):
    folder = tmp_path_factory.mktemp("kit")
    publish(files, folder)
    return folder


def test_no_line_of_a_solution_is_in_the_kit(files):
    everything = re.sub(r"\s", "", b"\n".join(files.values()).decode(errors="replace"))
    for module in names_by_module():
        for region in re.findall(r"BEGIN SOLUTION\n(.*?) *### END", solved(module), re.DOTALL):
            assert re.sub(r"\s", "", region) not in everything
            for line in region.split("\n"):
                assert len(line.strip()) < 50 or re.sub(r"\s", "", line) not in everything, line
    assert not [name for name in files if "solutions" in name or "catalogue" in name]


def callables_in(files):
    """Each top-level function or class of the course's own files, with its module's text."""
    stubs = {f"exercises/{module}.py" for module in names_by_module()}
    for name, data in files.items():
        if name.startswith("exercises/") and name.endswith(".py") and name not in stubs:
            for node in ast.parse(data).body:
                if isinstance(node, ast.FunctionDef | ast.ClassDef):
                    yield name.removesuffix(".py").replace("/", "."), node


def required_arguments(node):
    if isinstance(node, ast.ClassDef):
        return sorted({each.name for each in node.body if isinstance(each, ast.FunctionDef)})
    return len(node.args.args) - len(node.args.defaults), len(node.args.args)


@pytest.mark.slow
def test_nothing_in_the_kit_passes_an_exercise_when_called_from_a_stub(files):
    candidates, tried = list(callables_in(files)), 0
    with open_marker(Settings()) as marker:
        for exercise in all_exercises():
            tree = ast.parse(solved(exercise.module))
            [own] = [node for node in tree.body if getattr(node, "name", "") == exercise.name]
            for module, node in candidates:
                if type(node) is not type(own) or not could_be_called_alike(node, own):
                    continue
                text = f"""
                    import importlib
                    {exercise.name} = importlib.import_module("{module}").{node.name}
                """
                work = submission(**{exercise.module: dedent(text)})
                [result] = marker.mark(work, "", (exercise,)).exercises
                assert result.score == 0, f"{module}.{node.name} earns marks as {exercise.id}"
                tried += 1
    assert tried > 100


def could_be_called_alike(node, own):
    if isinstance(node, ast.ClassDef):
        return True
    fewest, most = required_arguments(node)
    return fewest <= len(own.args.args) and required_arguments(own)[0] <= most


def test_a_worked_copy_among_the_exercises_stays_out(tmp_path, monkeypatch):
    (tmp_path / "old").mkdir()
    for name in ("mine.py", "test_mine.py", "old/gradients.py", "old/gradients.py.bak"):
        (tmp_path / name).write_text(solved(), "utf-8")
    monkeypatch.setattr(kit, "EXERCISES", tmp_path)
    assert not [path for path in tmp_path.rglob("*") if path.is_file() and kit._belongs(path)]
    (tmp_path / "old" / "__init__.py").touch()
    with pytest.raises(UsageError, match="may be an answer"):
        kit._belongs(tmp_path / "old" / "gradients.py")


def test_release_never_overwrites_work(files, tmp_path):
    (tmp_path / "exercises").mkdir()
    (tmp_path / "exercises" / "sgd.py").write_bytes(b"my work")
    with pytest.raises(UsageError, match="sgd.py"):
        publish(files, tmp_path)
    assert [path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()] == [b"my work"]


def test_the_kit_offers_the_students_commands_only(folder):
    commands = re.findall(r"^  (\w+)  ", sgdkit("--help", cwd=folder).stdout, re.MULTILINE)
    assert sorted(commands) == ["check", "hint", "lab", "pack", "watch"]


def test_the_kit_checks_with_its_own_bank(folder, tmp_path, monkeypatch):
    (tmp_path / "gradients.py").write_text(with_answer("squared_loss", body="return 0"), "utf-8")
    monkeypatch.setenv("SGDKIT_CACHE", str(tmp_path / "cache"))
    assert (
        json.loads(sgdkit("check", "--json", "--path", tmp_path, cwd=folder).stdout)["score"] == 17
    )
    assert not (tmp_path / "cache").exists()


def test_the_kit_carries_the_course_file(tmp_path):
    publish(kit.kit_files(only("multiclass")), tmp_path)
    assert json.loads(sgdkit("check", "--json", cwd=tmp_path).stdout)["max_score"] == 12
    command = [sys.executable, "-m", "pytest", "-q", "--tb=no"]
    output = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8").stdout
    assert "test_multiclass.py" in output and "test_gradients.py" not in output
    assert "skipped" not in output
