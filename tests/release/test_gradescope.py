import io
import json
import os
import re
import shutil
import subprocess
import sys
import time
import zipfile
from dataclasses import replace

import pytest

from grader.course.assignment import Limits
from grader.gradescope import __main__ as commands
from grader.gradescope import timetable
from grader.gradescope.results import to_results
from grader.gradescope.timetable import mark_in_time
from grader.judging.marking import Marker
from grader.record import ExerciseResult, Record
from grader.release.gradescope_bundle import bundle_files
from grader.running.launchers import UNCONFINED, ForkLauncher
from tests.answers import (
    COURSE,
    WHOLE,
    only,
    result_of,
    solved,
    statuses,
    submission,
    with_answer,
    write_answers,
)

slow = pytest.mark.slow
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs on Linux")

SOLVED = {module: solved(module) for module in COURSE.names}
SUMMED = with_answer("squared_loss", body="return np.sum((X @ theta - y) ** 2) / 2")
WITHOUT_LANDLOCK = """
import errno, os, sys, seccompy
rules = seccompy.Filter()
rules.errno("landlock_create_ruleset", errno.ENOSYS)
rules.load()
os.execv(sys.argv[1], sys.argv[1:])
"""


def test_results_show_marks_and_diagnoses_as_plain_text(instructor):
    exercises = only("gradients").exercises
    record = instructor.mark(submission(gradients=SUMMED), "", exercises)
    results = json.loads(to_results(exercises, record))
    assert results["score"] == sum(test["score"] for test in results["tests"]) == record.score
    assert results["output_format"] == results["test_output_format"] == "text"
    assert [test["status"] for test in results["tests"]] == ["failed"] + ["passed"] * 5
    assert "m times too large" in " ".join(results["tests"][0]["output"].split())


def test_a_fault_of_the_graders_keeps_the_marks_so_far_and_gives_no_total(tmp_path, monkeypatch):
    def fails_midway(work, assignment, seed, _confinement, deadline):
        yield next(mark_in_time(work, assignment, seed, UNCONFINED, deadline))
        raise OSError("disk on fire")

    monkeypatch.setattr(commands, "mark_in_time", fails_midway)
    monkeypatch.setattr(commands, "prepared_confinement", lambda _: UNCONFINED)
    assert commands.grade(write_answers(tmp_path / "in", **SOLVED), tmp_path / "out.json") == 3
    results = json.loads((tmp_path / "out.json").read_bytes())
    first, last = results["tests"]
    assert first["score"] == first["max_score"] > 0
    assert "score" not in results and "not your grade" in results["output"]
    assert last["visibility"] == "hidden" and "disk on fire" in last["output"]


def test_a_held_submission_is_told_why_and_shown_no_zero():
    exercises = only("squared_loss", "fixed_order").exercises
    marks = [
        ExerciseResult(id=exercises[0].id, status="passed", score=2, max_score=2),
        ExerciseResult(id=exercises[1].id, status="not_started", score=0, max_score=1),
    ]
    record = Record(student="", score=None, max_score=3, held=["It is damaged."], exercises=marks)
    results = json.loads(to_results(exercises, record))
    assert "score" not in results
    assert "It is damaged." in results["output"] and "submit again" in results["output"]
    shown = [
        (each["score"], each["max_score"], each.get("visibility")) for each in results["tests"]
    ]
    assert shown == [(2, 2, None), (0, 0, "hidden")]


def test_the_placeholder_has_a_score_on_every_test_as_the_specification_wants():
    results = json.loads(to_results(WHOLE.exercises, None))
    assert [(each["score"], each["visibility"]) for each in results["tests"]] == [(0, "hidden")]


@pytest.fixture
def mark_within(monkeypatch):
    """Marks with so many seconds of CPU time in all. The deadline itself is far off."""

    def mark_within(cpu_seconds, text, *names):
        monkeypatch.setattr(timetable, "CPU_SHARE", cpu_seconds / 3600)
        assignment = replace(only(*names), limits=Limits(cpu_seconds=600, memory_mb=4096))
        deadline = time.monotonic() + 3600
        return [*mark_in_time(submission(gradients=text), assignment, 0, UNCONFINED, deadline)][-1]

    return mark_within


@slow
def test_large_limits_give_way_so_that_every_exercise_is_reached(mark_within):
    text = with_answer("squared_loss", body="while True: pass")
    text = with_answer("numerical_gradient", text, body="bytearray(600 * 2**20)")
    record = mark_within(12, text, "squared_loss", "numerical_gradient", "toy_net_loss")
    assert statuses(record) == {"squared_loss": "timeout", "numerical_gradient": "error"}
    allowed = re.search(r"after (\S+) seconds of", result_of(record, "squared_loss").message)
    assert float(allowed[1]) < 12
    assert "512 MB" in result_of(record, "numerical_gradient").message
    assert record.score is None  # either might have passed within the course's own limits
    assert [cause.partition(",")[0] for cause in sorted(record.held)] == [
        "gradients.numerical_gradient ran out of memory",
        "gradients.squared_loss ran out of time",
    ]


@slow
def test_what_breaks_the_courses_own_limits_is_graded():
    text = with_answer("squared_loss", body="while True: pass")
    text = with_answer("numerical_gradient", text, body="bytearray(600 * 2**20)")
    assignment = replace(only("gradients"), limits=Limits(cpu_seconds=1))
    deadline = time.monotonic() + 40
    first, *_, last = mark_in_time(submission(gradients=text), assignment, 0, UNCONFINED, deadline)
    assert first.held  # until the loop has had its second turn
    assert statuses(last) == {"squared_loss": "timeout", "numerical_gradient": "error"}
    assert last.score == 14


@slow
def test_a_slow_right_answer_gets_the_time_that_the_others_left(mark_within):
    body = (
        "import time\nwhile time.process_time() < 3: pass\nreturn np.mean((X @ theta - y) ** 2) / 2"
    )
    assert mark_within(30, with_answer("squared_loss", body=body), "gradients").score == 20


def test_the_deadline_stops_an_answer_that_its_limit_does_not(monkeypatch):
    monkeypatch.setattr(timetable, "CPU_SHARE", 1000)
    assignment = replace(only("squared_loss"), limits=Limits(cpu_seconds=600))
    work = submission(gradients=with_answer("squared_loss", body="while True: pass"))
    [record] = mark_in_time(work, assignment, 0, UNCONFINED, time.monotonic() + 1)
    assert statuses(record) == {"squared_loss": "timeout"}
    assert "of computing" not in record.exercises[0].message


def test_the_zip_has_executable_scripts_at_its_root_and_is_the_same_each_time():
    files = bundle_files(WHOLE)
    archive = zipfile.ZipFile(io.BytesIO(files["autograder.zip"]))
    for name in ("setup.sh", "run_autograder"):
        assert archive.getinfo(name).external_attr >> 16 & 0o755 == 0o755
        assert archive.read(name).startswith(b"#!") and b"\r" not in archive.read(name)
    assert files == bundle_files(WHOLE)


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    """Built as on Gradescope, where `python3` is too old."""
    root = tmp_path_factory.mktemp("auto grader")
    zipfile.ZipFile(io.BytesIO(bundle_files(WHOLE)["autograder.zip"])).extractall(root / "source")
    shutil.copyfile(root / "source" / "run_autograder", root / "run_autograder")
    (root / "run_autograder").chmod(0o755)
    (root / "bin").mkdir()
    (root / "bin" / "python3").write_text("#!/bin/sh\nexit 1\n", "utf-8")
    (root / "bin" / "python3").chmod(0o755)
    (root / "bin" / "python3.13").symlink_to(sys.executable)
    path = f"{root / 'bin'}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"AUTOGRADER_ROOT": str(root), "PATH": path}
    subprocess.run(["bash", root / "source" / "setup.sh"], env=environment, check=True)
    return root


def run_autograder(root, *wrapper, **modules):
    shutil.rmtree(root / "submission", ignore_errors=True)
    (root / "submission").mkdir()
    for module, text in modules.items():
        (root / "submission" / f"{module}.py").write_text(text, "utf-8")
    environment = os.environ | {"AUTOGRADER_ROOT": str(root), "SGDKIT_CACHE": str(root / "cache")}
    subprocess.run([*wrapper, root / "run_autograder"], env=environment, cwd=root)
    assert not (root / "cache").exists()  # no cases were left to draw
    return json.loads((root / "results" / "results.json").read_bytes())


@slow
def test_the_bundle_gives_the_marks_of_grade(root, instructor):
    assert run_autograder(root, **SOLVED)["score"] == 100
    empty = run_autograder(root)
    assert "score" not in empty and "No answers were found" in empty["output"]
    base = with_answer("Adaline", edit={"self.w_[0] + X": "X"})
    modules = SOLVED | {"gradients": SUMMED, "adaline": base}
    record = instructor.mark(submission(**modules), "")
    tests = run_autograder(root, **modules)["tests"]
    assert [test["score"] for test in tests] == [result.score for result in record.exercises]
    assert statuses(record).keys() == {"squared_loss", "Adaline"}


@slow
@pytest.mark.parametrize("landlock", [True, False], ids=["landlock", "no landlock"])
def test_answers_reach_neither_the_reference_nor_the_results(root, landlock):
    if not landlock and os.geteuid():
        pytest.skip("only root can confine without Landlock")
    wrapper = [] if landlock else [sys.executable, "-c", WITHOUT_LANDLOCK]
    reference, planted = root / "source/solutions/gradients.py", root / "results" / "planted"
    text = solved()
    for name, code in [
        ("squared_loss", f"open({str(reference)!r}).read()"),
        ("toy_net_loss", f"open({str(planted)!r}, 'w').close()"),
    ]:
        start = text.index("### BEGIN SOLUTION", text.index(f"def {name}("))
        text = f"{text[:start]}{code}  {text[start:]}"
    tests = run_autograder(root, *wrapper, **SOLVED | {"gradients": text})["tests"]
    failed = [test["name"] for test in tests if test["status"] == "failed"]
    assert failed == ["gradients.squared_loss", "gradients.toy_net_loss"] and not planted.exists()
    with ForkLauncher(COURSE, WHOLE.limits, rules=False) as launcher:
        unconfined = Marker(only("gradients"), launcher)
        assert statuses(unconfined.mark(submission(gradients=text), "")) == {}
    planted.unlink()


@slow
def test_there_is_a_result_even_if_python_does_not_start(root, tmp_path):
    (tmp_path / "source").symlink_to(root / "source")
    shutil.copy(root / "run_autograder", tmp_path)
    results = run_autograder(tmp_path, **SOLVED)
    assert "score" not in results and "not your grade" in results["output"]
