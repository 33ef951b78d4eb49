import sys
from itertools import islice

import pytest

from benchmarks.classes import students
from benchmarks.course import COURSE
from benchmarks.growth import growth
from benchmarks.regrading import after_changes
from tests.answers import ROOT
from tests.commands import output_of, run


def test_the_class_is_distinct_and_a_third_of_it_has_mistakes():
    everyone = list(students(201))
    assert len({tuple(answer.title for answer in each.answers) for each in everyone}) == 201
    assert sum(not each.is_right for each in everyone) == 67


@pytest.mark.slow
def test_the_benchmark_runs_and_grades_its_class_rightly():
    command = [sys.executable, "-m", "benchmarks", "--students", "6", "--sample", "2"]
    command += [f"--only={part}" for part in ("peers", "commands", "modules", "review", "scale")]
    said = output_of(run(*command, cwd=ROOT))
    assert said.count("s per student") == 5 and "rerun of 60" in said
    assert "report of 60, open" in said and "review, save and next" in said
    assert said.count("a right hand-in of") == len(COURSE.optional)


@pytest.mark.slow
def test_the_benchmark_regrades_after_each_change(tmp_path):
    titles = [title for title, _ in after_changes(tmp_path, 3, ["samplers"])]
    assert titles[-4:-2] == ["after one check of samplers", "after all checks of samplers"]
    assert titles[-1] == "after the trials of samplers, and `stubs`"
    assert "Mended: " in (tmp_path / "regraded-graded/results/s0000.json").read_text("utf-8")


@pytest.mark.slow
def test_the_benchmark_grows_a_hand_in_through_each_command(tmp_path):
    titles = [title for title, _ in islice(growth(tmp_path), 3)]
    assert titles == [f"{each}, scratch cells (10,000)" for each in ("grade", "check", "pack")]
