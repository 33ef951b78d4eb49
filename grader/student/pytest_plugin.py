"""The hooks that a course's conftest.py takes over, so that pytest runs its checks."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from typing import Any, cast

import pytest

from grader.course.assignment import Assignment
from grader.course.check_definition import Check, checks_of
from grader.course.course import EXERCISES
from grader.course.loading import FILE_NAME, load_assignment
from grader.course.outline import Exercise
from grader.errors import UsageError
from grader.judging.marking import open_marker
from grader.student.testing import InProcessChecker

_ASSIGNMENT = pytest.StashKey[Assignment]()


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--answers", type=Path, help="check the answers in this folder")


@pytest.hookimpl(tryfirst=True)
def pytest_pycollect_makemodule(module_path: Path, parent: pytest.Collector) -> None:
    """Let a check file's relative imports reach the bundled course, as they do in the engine."""
    if module_path.parent.name == EXERCISES and (package := sys.modules.get(EXERCISES)):
        folders = _assignment_at(module_path, parent.config).course.code.folders
        package.__path__ = list(dict.fromkeys([*package.__path__, *folders]))


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    if check := getattr(metafunc.function, "check", None):
        metafunc.parametrize("exercise", check.exercises, ids=lambda exercise: exercise.id)


def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    """Leave out the exercises that the assignment does, but for practice that is asked for."""
    items[:] = [item for item in items if _counts(item)]


@pytest.fixture(scope="session")
def answer_checker(request: pytest.FixtureRequest) -> Iterator[InProcessChecker]:
    item = next(each for each in request.session.items if "answer_checker" in _fixtures_of(each))
    folder = request.config.getoption("answers", None) or item.path.parent
    with open_marker(_assignment_of(item), remember=True) as marker:
        yield InProcessChecker(folder, marker, pytest.exit.Exception)


@pytest.fixture
def run_check(
    request: pytest.FixtureRequest, answer_checker: InProcessChecker
) -> Callable[[Check, Exercise], None]:
    def run(check: Check, exercise: Exercise) -> None:
        __tracebackhide__ = True
        # pytest has imported the check file by itself, so the engine has another copy of each.
        checks = checks_of(_assignment_of(request.node).course, exercise)
        [own] = [each for each in checks if each.name == check.name]
        if complaint := answer_checker.complaint(own, exercise):
            failed = pytest.fail.Exception(complaint, pytrace=False)
            answer_checker.fail_in_the_call(own, exercise, failed)

    return run


class _Yours:
    def __init__(self, load: Callable[[str], Any]) -> None:
        self._load = cache(load)

    def __getattr__(self, name: str) -> Any:
        __tracebackhide__ = True
        return self._load(name)

    def __repr__(self) -> str:
        return "yours"


@pytest.fixture
def yours(request: pytest.FixtureRequest, answer_checker: InProcessChecker) -> Iterator[Any]:
    """`yours.NAME` is the student's answer to that exercise, loaded as `check` loads it."""

    def load(name: str) -> Any:
        __tracebackhide__ = True
        exercises = _assignment_of(request.node).course.exercises
        if not (named := [each for each in exercises if each.name == name]):
            raise AttributeError(f"There is no exercise {name}.")
        exercise = min(named, key=lambda each: each.module != _module_of(request.node))
        if obstacle := answer_checker.obstacle(exercise):
            pytest.fail(obstacle, pytrace=False)
        # An example may pass, so breakpoint() is left to the failing cases of any laws that run.
        laws = filter(None, map(_exercise_of, request.session.items))
        pausing = all(each.id != exercise.id for each in laws)
        return answers.enter_context(answer_checker.loaded(exercise, pausing))

    with ExitStack() as answers:
        yield _Yours(load)


def _fixtures_of(item: pytest.Item) -> list[str]:
    return getattr(item, "fixturenames", [])


def _module_of(item: pytest.Item) -> str:
    return item.path.stem.removeprefix("test_")


def _exercise_of(item: pytest.Item) -> Exercise | None:
    exercise = getattr(getattr(item, "callspec", None), "params", {}).get("exercise")
    return exercise if isinstance(exercise, Exercise) else None


def _counts(item: pytest.Item) -> bool:
    if "answer_checker" not in _fixtures_of(item):
        return True
    assignment = _assignment_of(item)
    if _module_of(item) in assignment.practice:
        is_named = any(item.path.name in each for each in item.config.args)
        return is_named or bool(item.config.getoption("keyword"))
    counted = {each.id for each in assignment.exercises}
    if exercise := _exercise_of(item):
        return exercise.id in counted
    own = [each for each in assignment.course.exercises if each.module == _module_of(item)]
    named = [each for each in own if each.name in cast(Any, item).function.__code__.co_names]
    return not own or any(each.id in counted for each in named or own)


def _assignment_of(item: pytest.Item) -> Assignment:
    return _assignment_at(item.path, item.config)


def _assignment_at(checks: Path, config: pytest.Config) -> Assignment:
    if _ASSIGNMENT not in config.stash:
        here = Path(FILE_NAME)
        try:
            config.stash[_ASSIGNMENT] = load_assignment(
                here if here.is_file() else checks.parents[1]
            )
        except UsageError as error:
            pytest.exit(str(error), returncode=pytest.ExitCode.USAGE_ERROR)
    return config.stash[_ASSIGNMENT]
