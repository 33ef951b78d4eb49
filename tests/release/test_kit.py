import json
import os
import re
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from grader.course.loading import load_assignment
from grader.errors import UsageError
from grader.release.kit import kit_files, requirements
from grader.release.publishing import publish
from grader.release.selecting import handed_out
from grader.release.student_wheel import student_requirements
from grader.student.engine import engine_files
from tests.answers import COURSE, WHOLE, only, sgdkit, solved, with_answer
from tests.commands import output_of, run, run_pytest
from tests.kits import kit_of, solution_code_in, unpacked_wheel, with_wheel_opened


@pytest.fixture(scope="module")
def files():
    return kit_files(WHOLE)


@pytest.fixture(scope="module")
def folder(files, tmp_path_factory):
    folder = tmp_path_factory.mktemp("kit")
    publish(files, folder)
    return folder


def test_no_line_of_a_solution_is_in_the_kit(files):
    files = with_wheel_opened(files)
    assert solution_code_in(b"\n".join(files.values()).decode(errors="replace")) == []
    assert not [name for name in files if "solutions" in name or "mistakes.toml" in name]


def hand_in_the_kits_own_code(folder, *names):
    script = Path(__file__).with_name("kit_as_answers.py")
    settings = {"PYTHONPATH": f"{folder}{os.pathsep}{COURSE.folder}", "MPLBACKEND": "agg"}
    done = run(sys.executable, script, *names, cwd=folder, env=os.environ | settings)
    return json.loads(output_of(done).splitlines()[-1])


@pytest.mark.slow
def test_nothing_in_the_kit_earns_marks_when_called_from_a_stub(files, tmp_path):
    publish(files, tmp_path)
    found = hand_in_the_kits_own_code(tmp_path)
    assert found["earners"] == [] and found["tried"] > 1000


@pytest.mark.slow
def test_an_answer_planted_in_the_kit_would_be_found(files, tmp_path):
    answer = b"\ndef planted(theta, X, y):\n    return ((X @ theta - y) ** 2).mean() / 2\n"
    places = [f"exercises/_support/gradients/{name}.py" for name in ("cases", "trials")]
    publish(files | {place: files[place] + answer for place in places}, tmp_path)
    assert hand_in_the_kits_own_code(tmp_path, "squared_loss")["earners"] == [
        "exercises._support.gradients.cases.planted as squared_loss",
        "exercises._support.gradients.trials.planted as squared_loss",
    ]


def test_a_kit_takes_a_courses_data_and_no_worked_copy(tmp_path):
    root = shutil.copytree(COURSE.folder / "exercises", tmp_path / "exercises")
    (root / "old").mkdir()
    for name in ("mine.py", "old/gradients.py", "lab/mine.py"):
        (root / name).write_text(solved(), "utf-8")
    for name in ("lab/data/own.csv", "_support/gradients/own.npy", "_support/sgd/later.csv"):
        (root / name).write_bytes(b"1")
    assignment = load_assignment(tmp_path).only("gradients")
    names = {Path(name).name for name in handed_out(assignment)}
    assert {"own.csv", "own.npy"} <= names
    assert not {"mine.py", "gradients.py", "later.csv", "iris.csv"} & names
    (root / "_support" / "gradients" / "old.py.bak").write_text(solved(), "utf-8")
    with pytest.raises(UsageError, match="may be an answer"):
        handed_out(assignment)


@pytest.mark.parametrize(
    "names", [["aux.csv"], ["Con/a.csv"], ["12:30.csv"], ["notes."], ["own.csv", "Own.csv"]]
)
def test_a_kit_has_no_name_that_windows_or_macos_cannot_unpack(tmp_path, names):
    root = shutil.copytree(COURSE.folder / "exercises", tmp_path / "exercises")
    shutil.copytree(COURSE.folder / "solutions", tmp_path / "solutions")
    data = dict.fromkeys(names, b"1") | {"Thumbs.db": b"", "auxiliary.csv": b"1"}
    publish(data, root / "_support/gradients")
    assignment = load_assignment(tmp_path).only("gradients")
    assert not any("Thumbs" in name for name in handed_out(assignment))
    with pytest.raises(UsageError, match=f"{Path(names[0]).parts[0]}.* Rename"):
        kit_files(assignment)


def test_a_kit_holds_nothing_of_later_assignments():
    everything = with_wheel_opened(kit_of("hw1"))
    later = rb"\.sgd\(|gradient_descent|AdalineSGD|RMSProp\(|OneVsRest|setosa"
    assert not [name for name, data in everything.items() if re.search(later, data)]
    assert not [name for name in everything if re.search(r"\bsgd\b|adaline|multiclass", name)]
    assert "exercises/lab/unbiased.py" in everything
    assert b"hw1" in everything["README.md"]


def test_a_student_sees_about_thirty_files(files):
    assert len([name for name in files if not re.search(r"(^|/)([_.]|lab/)", name)]) <= 30


def test_releasing_twice_gives_the_same_kit(monkeypatch):
    first = kit_of("hw1")
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1000000000")
    assert kit_of.__wrapped__("hw1") == first


def test_the_wheel_has_all_that_its_engine_imports():
    engine = {name: data for name, data in engine_files().items() if "/cli/" not in name}
    used = set(re.findall(rb"^\s*from grader\.(\w+)", b"\n".join(engine.values()), re.M))
    assert used - {b"cli"} <= {Path(Path(name).parts[1]).stem.encode() for name in engine}


def test_an_import_is_required_by_its_distributions_name():
    course = replace(COURSE, imports=("yaml", "json"))
    assert student_requirements(["numpy>=2", "openpyxl"], course) == ["numpy>=2", "PyYAML>=6.0"]
    with pytest.raises(UsageError, match="nothing_like_it"):
        student_requirements([], replace(COURSE, imports=("nothing_like_it",)))


def test_release_never_overwrites_work(files, tmp_path):
    (tmp_path / "exercises").mkdir()
    (tmp_path / "exercises" / "sgd.py").write_bytes(b"my work")
    with pytest.raises(UsageError, match="sgd.py"):
        publish(files, tmp_path)
    assert [path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()] == [b"my work"]


def test_the_students_commands_come_first_and_the_others_say_why_they_fail(files, folder, tmp_path):
    listed = sgdkit("--help", cwd=folder).stdout.partition("Commands:")[2]
    commands = re.findall(r"^  (\w+)  ", listed, re.MULTILINE)
    assert "..." not in listed  # no description is cut off
    assert sorted(commands[:7]) == ["check", "debug", "hint", "lab", "pack", "update", "watch"]
    env = os.environ | {"PYTHONPATH": str(unpacked_wheel(files, tmp_path))}
    done = sgdkit("release", "out", cwd=folder, env=env)
    [line] = done.stderr.splitlines()
    assert done.returncode == 2 and "full sgdkit package" in line


def test_the_kit_checks_with_its_own_bank_and_requirements(files, folder, tmp_path, monkeypatch):
    site = unpacked_wheel(files, tmp_path / "site")
    (work := tmp_path / "work").mkdir()
    for need in set(requirements()) - set(student_requirements(requirements(), COURSE)):
        name = re.match(r"[\w-]+", need)[0].replace("-", "_").replace("pyyaml", "yaml")
        (site / f"{name}.py").write_text("raise ModuleNotFoundError(name=__name__)", "utf-8")
    monkeypatch.setenv("PYTHONPATH", str(site))
    (work / "gradients.py").write_text(with_answer("squared_loss", body="return 0"), "utf-8")
    monkeypatch.setenv("SGDKIT_CACHE", str(tmp_path / "cache"))
    assert json.loads(sgdkit("check", "--json", "--path", work, cwd=folder).stdout)["score"] == 17
    assert not (tmp_path / "cache").exists()


def test_the_kit_carries_the_course_file(tmp_path):
    publish(kit_files(only("multiclass")), tmp_path)
    assert json.loads(sgdkit("check", "--json", cwd=tmp_path).stdout)["max_score"] == 12
    output = run_pytest("--tb=no", cwd=tmp_path).stdout
    assert "test_multiclass.py" in output and "test_gradients.py" not in output
    assert "skipped" not in output
