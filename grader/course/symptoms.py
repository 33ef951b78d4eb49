"""What a symptom file is written with, and the choice of a diagnosis among its symptoms."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from grader.course.checks import Case, Mismatch
from grader.course.outline import Exercise
from grader.worker.protocol import Raised


@dataclass(slots=True)
class Attempt:
    """One check on one case. It failed if the trial raised, or if the verdict found a mismatch."""

    check: str
    case: Case
    seen: Any
    raised: Raised | None = None
    mismatch: Mismatch | None = None
    printed: str = ""

    @property
    def failed(self) -> bool:
        return self.raised is not None or self.mismatch is not None

    @property
    def what(self) -> str:
        return self.mismatch.what if self.mismatch else ""

    @property
    def expected(self) -> Any:
        return self.mismatch.expected if self.mismatch else None

    @property
    def actual(self) -> Any:
        return self.mismatch.actual if self.mismatch else None


Pattern = Callable[[list[Attempt], list[Attempt]], Any]


@dataclass(frozen=True)
class Symptom:
    name: str
    # Fixed text, so that a diagnosis can carry nothing out of a trial that held the reference.
    diagnosis: str
    exercises: tuple[str, ...]
    explains: Pattern

    def fits(self, failures: list[Attempt], passes: list[Attempt]) -> bool:
        try:
            return bool(self.explains(failures, passes))
        except Exception:  # a wrong answer can have any form, and then this is not its symptom
            return False


def pattern(diagnosis: str, *exercises: str) -> Callable[[Pattern], Symptom]:
    """A symptom that looks at all failed and all passed attempts together.

    It applies to the named exercises of its module, or to all of them if none is named.
    """
    return lambda explains: Symptom(explains.__name__, diagnosis, exercises, explains)


def symptom(diagnosis: str, *exercises: str) -> Callable[[Callable[[Attempt], Any]], Symptom]:
    """A symptom that looks at one failed attempt. It fits only if it explains every one."""
    return lambda explains: Symptom(
        explains.__name__, diagnosis, exercises, lambda failures, _: all(map(explains, failures))
    )


def symptoms_of(exercise: Exercise) -> list[Symptom]:
    """The module's own symptoms in the order of their file, then the general ones."""
    symptoms = (*_symptoms_in(exercise.module), *_symptoms_in("general"))
    return [each for each in symptoms if exercise.name in each.exercises or not each.exercises]


def diagnose(exercise: Exercise, attempts: list[Attempt]) -> Symptom | None:
    failures = [attempt for attempt in attempts if attempt.failed]
    if not failures:
        return None
    passes = [attempt for attempt in attempts if not attempt.failed]
    with warnings.catch_warnings(action="ignore"):
        return next((each for each in symptoms_of(exercise) if each.fits(failures, passes)), None)


@cache
def _symptoms_in(module: str) -> tuple[Symptom, ...]:
    name = f"exercises.symptoms.{module}"
    members = vars(import_module(name)).values() if find_spec(name) else ()
    return tuple(member for member in members if isinstance(member, Symptom))
