"""Lets plain pytest run the checks. You need not read or change this file."""

from collections.abc import Callable
from pathlib import Path

import pytest

from grader.course.checks import Check
from grader.course.outline import Exercise
from grader.course.settings import load_settings
from grader.student.testing import InProcessChecker


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--answers", type=Path, help="check the answers in this folder")


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    if check := getattr(metafunc.function, "check", None):
        named = {exercise.id for exercise in check.exercises}
        chosen = [exercise for exercise in load_settings().exercises if exercise.id in named]
        metafunc.parametrize("exercise", chosen, ids=[exercise.name for exercise in chosen])


@pytest.fixture(scope="session")
def run_check(pytestconfig: pytest.Config) -> Callable[[Check, Exercise], None]:
    checker = InProcessChecker(pytestconfig.getoption("answers", None) or Path(__file__).parent)

    def run(check: Check, exercise: Exercise) -> None:
        if complaint := checker.complaint(check, exercise):
            pytest.fail(complaint, pytrace=False)

    return run
