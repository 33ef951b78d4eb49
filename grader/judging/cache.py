"""Keeps the results of trials, each under a hash of all that went into it."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

import msgspec

from grader.course.outline import Exercise
from grader.hashing import digest
from grader.judging.observations import Observation, Observations
from grader.record import ExerciseResult
from grader.submission.plan import Plan
from grader.worker.protocol import Raised


class TrialResult(msgspec.Struct):
    """A statement is given by its place in the plan, which stays when its lines move."""

    result: ExerciseResult
    errors: list[Raised] = []  # one of each kind that was seen
    flags: list[str] = []
    ended_worker: bool = False
    failed_steps: dict[int, Raised] = {}
    skipped_steps: dict[int, str] = {}  # those that ended a worker in this trial, with the reason
    busy_at: tuple[int, int] | None = None  # at a time-out: the statement, and the line within it
    lacking: str | None = None  # what it missed in WebAssembly, and would have had natively
    is_disturbed: bool = False  # the machine may have cut it short, so it is never kept
    observed: tuple[str, str] | None = None  # its observation's key, and the name of that file


# Runs a trial, or only judges the observation given. It returns one if that may be stored.
Runner = Callable[[Observation | None], tuple[TrialResult, Observation | None]]


class Version(NamedTuple):
    """Hashes of what the course contributes to the trial of one exercise."""

    trials: str = ""  # what the answer meets: the cases, and the code that calls it
    checks: str = ""  # those, and the verdicts
    diagnoses: str = ""


class TrialCache:
    """Results to reuse. Versions matter only between runs: a process loads the course once."""

    def __init__(
        self,
        earlier: Mapping[str, TrialResult] | None = None,
        version_of: Callable[[Exercise], Version] = lambda _: Version(),
        observations: Observations | None = None,
    ) -> None:
        self._earlier, self._version_of = earlier or {}, version_of
        self._observations = observations
        self._observed = dict(each.observed for each in self._earlier.values() if each.observed)
        self.used: dict[str, TrialResult] = {}
        self.tried: list[str] = []  # the exercise of each trial that had to be run
        self.judged_again = 0  # how many were judged from a stored observation

    @property
    def reused(self) -> int:
        """How many of the earlier results have served."""
        return len(self.used.keys() & self._earlier.keys())

    def carry_over(self, keys: Iterable[str]) -> None:
        """Count these earlier results as used, for exercises that are not marked again."""
        self.used |= {key: self._earlier[key] for key in keys}

    def result(
        self,
        exercise: Exercise,
        plans: Sequence[Plan],
        conditions: object,
        run: Runner,
    ) -> TrialResult:
        """`plans` are the answer's and its stand-ins'. `conditions` is all else that matters.

        A result is kept under the narrowest of three keys that covers it. A pass owes nothing to
        the diagnoses, and a result that names no file owes nothing to where the code stands.
        """
        version = self._version_of(exercise)
        sources = [source for plan in plans for source in plan.sources]
        texts = [source.digest for source in sources]
        code = [plan.digest() for plan in plans]
        of_pass = digest((exercise.id, version.checks, conditions, code))
        of_failure = digest((of_pass, version.diagnoses))
        of_place = digest((of_failure, texts))
        for key in (of_pass, of_failure, of_place):
            if found := self.used.get(key) or self._earlier.get(key):
                break
        else:
            of_observation = digest((exercise.id, version.trials, conditions, code, texts))
            found = self._new_result(exercise, of_observation, run)
            if found.is_disturbed:
                return found
            if _names_any(found, {source.name for source in sources}):
                key = of_place
            else:
                key = of_pass if found.result.status == "passed" else of_failure
        self.used[key] = found
        return found

    def _new_result(self, exercise: Exercise, key: str, run: Runner) -> TrialResult:
        store, name = self._observations, self._observed.get(key)
        earlier = store.read(name) if store and name else None
        result, observation = run(earlier)
        if name and earlier and observation is earlier:
            self.judged_again += 1
            result.observed = key, name
        else:
            self.tried.append(exercise.id)
            if store and observation and not result.is_disturbed:
                result.observed = key, store.write(observation)
        return result


def _names_any(trial: TrialResult, files: Collection[str]) -> bool:
    def written(value: object) -> str:
        return ascii(value).replace("\\", "")  # a quote is escaped only in some strings

    errors = [*trial.errors, *trial.failed_steps.values()]
    text = written([trial.result, trial.flags, [each.text for each in errors]])
    return any(written(name)[1:-1] in text for name in files)
