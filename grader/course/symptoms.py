"""What a symptom file is written with, and the choice of a diagnosis among its symptoms."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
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


Attempts = list[Attempt]
Law = Callable[..., Any]


@dataclass(frozen=True)
class Symptom:
    name: str
    # Fixed text, so that a diagnosis can carry nothing out of a trial that held the reference.
    diagnosis: str
    exercises: tuple[str, ...]
    explains: Callable[[Attempts, Attempts], Any]

    def fits(self, failures: Attempts, passes: Attempts) -> bool:
        try:
            return bool(self.explains(failures, passes))
        except Exception:  # a wrong answer can have any form, and then this is not its symptom
            return False


@dataclass(frozen=True)
class Kind:
    """A way to judge attempts by a law. Called with a diagnosis, it makes a symptom of a law.

    The symptom applies to the named exercises of its module. If none is named it applies to those
    of the kind, and if that has none, to all.
    """

    judge: Callable[[Law, Attempts, Attempts], Any]
    exercises: tuple[str, ...] = ()

    def __call__(self, diagnosis: str, *exercises: str) -> Callable[[Law], Symptom]:
        named = exercises or self.exercises
        return lambda law: Symptom(law.__name__, diagnosis, named, partial(self.judge, law))


def kind(*exercises: str) -> Callable[[Callable[[Law, Attempts, Attempts], Any]], Kind]:
    return lambda judge: Kind(judge, exercises)


@kind()
def pattern(law: Law, failures: Attempts, passes: Attempts) -> Any:
    """The law looks at all failed and all passed attempts together."""
    return law(failures, passes)


@kind()
def symptom(law: Law, failures: Attempts, passes: Attempts) -> bool:
    """The law looks at one failed attempt, and must explain every one."""
    return all(map(law, failures))


def symptoms_of(exercise: Exercise) -> list[Symptom]:
    """The module's own symptoms in the order in which they stand, then the general ones."""
    symptoms = (*_symptoms_in(exercise.module), *_symptoms_in("general"))
    return [each for each in symptoms if exercise.name in each.exercises or not each.exercises]


def diagnose(exercise: Exercise, attempts: Attempts) -> Symptom | None:
    failures = [attempt for attempt in attempts if attempt.failed]
    if not failures:
        return None
    passes = [attempt for attempt in attempts if not attempt.failed]
    with warnings.catch_warnings(action="ignore"):
        return next((each for each in symptoms_of(exercise) if each.fits(failures, passes)), None)


@cache
def _symptoms_in(module: str) -> tuple[Symptom, ...]:
    """Those of one file, or of the files that a package lists in its `ORDER`."""
    name = f"exercises.symptoms.{module}"
    members = vars(import_module(name)) if find_spec(name) else {}
    if "ORDER" in members:
        files = (import_module(f"{name}.{file}") for file in members["ORDER"])
        values = [value for file in files for value in vars(file).values()]
    else:
        values = list(members.values())
    return tuple(value for value in values if isinstance(value, Symptom))
