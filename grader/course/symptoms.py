"""What a symptom file is written with."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from grader.course.check_definition import Case, Mismatch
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
    is_edge: bool = False  # whether its check is of an edge case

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
Predicate = Callable[..., Any]


@dataclass(frozen=True)
class Symptom:
    name: str
    # Fixed text, so that a diagnosis can carry nothing out of a trial that held the reference.
    diagnosis: str
    exercises: tuple[str, ...]
    explains: Callable[[Attempts, Attempts], Any]
    is_local: bool  # whether the attempts of one check are evidence enough

    def fits(self, failures: Attempts, passes: Attempts) -> bool | Attempt:
        """A predicate may return the attempt that shows the mistake best."""
        try:
            found = self.explains(failures, passes)
            return found if isinstance(found, Attempt) else bool(found)
        except Exception:  # a wrong answer can have any form, and then this is not its symptom
            return False


@dataclass(frozen=True)
class Kind:
    """A way to apply a predicate to attempts. Called with a diagnosis, it decorates a predicate.

    The resulting symptom applies to the exercises that are named, or else to those of the kind, or
    else to all of its module. If no symptom explains all failures, the `local` ones are tried on
    each check by itself.
    """

    judge: Callable[[Predicate, Attempts, Attempts], Any]
    exercises: tuple[str, ...] = ()
    local: bool = False

    def __call__(
        self, diagnosis: str, *exercises: str, local: bool | None = None
    ) -> Callable[[Predicate], Symptom]:
        named, is_local = exercises or self.exercises, self.local if local is None else local
        return lambda predicate: Symptom(
            predicate.__name__, diagnosis, named, partial(self.judge, predicate), is_local
        )


def kind(
    *exercises: str, local: bool = False
) -> Callable[[Callable[[Predicate, Attempts, Attempts], Any]], Kind]:
    return lambda judge: Kind(judge, exercises, local)


@kind()
def pattern(predicate: Predicate, failures: Attempts, passes: Attempts) -> Any:
    """The predicate looks at all failed and all passed attempts together."""
    return predicate(failures, passes)


@kind(local=True)
def symptom(predicate: Predicate, failures: Attempts, passes: Attempts) -> bool:
    """The predicate looks at one failed attempt, and must explain every one."""
    return all(map(predicate, failures))
