"""Marks a whole submission, so that a mistake costs once."""

from collections.abc import Iterator
from contextlib import contextmanager

from msgspec.structs import replace

from grader.course.bank import Bank
from grader.course.outline import SOLUTIONS, Exercise, names_by_module
from grader.course.settings import Settings
from grader.judging.examiner import Examiner, Sitting
from grader.record import ExerciseResult, Record
from grader.running.launchers import UNCONFINED, Launcher, make_launcher
from grader.submission.program import Program
from grader.submission.source import Source, Submission

MAX_NOTES = 30
_ATTEMPTED_AND_WRONG = ("failed", "error", "timeout", "blocked")


def reference_submission() -> Submission:
    files = {module: SOLUTIONS / f"{module}.py" for module in names_by_module()}
    return Submission(
        {name: Source(path.name, path.read_text(encoding="utf-8")) for name, path in files.items()}
    )


class Marker:
    """Given a seed, it marks as the instructor does: on extra cases, and with the reference.

    Then an answer that fails on top of a wrong earlier one gets a second trial. Without a seed it
    is `blocked`. With `remember`, an answer whose text passed or timed out is not tried again.
    """

    def __init__(
        self,
        settings: Settings,
        launcher: Launcher,
        seed: int | None = None,
        *,
        remember: bool = False,
    ) -> None:
        self.settings = settings
        self.examiner = Examiner(Bank(seed), launcher)
        self._reference = None if seed is None else Program(reference_submission().modules)
        self._settled: dict[bytes, ExerciseResult] | None = {} if remember else None

    def mark(
        self, submission: Submission, student: str, exercises: tuple[Exercise, ...] | None = None
    ) -> Record:
        exercises = self.settings.exercises if exercises is None else exercises
        self.examiner.bank.load(exercise.module for exercise in exercises)
        sitting = Sitting(Program(submission.modules))
        known: dict[str, ExerciseResult] = {}
        try:
            results = [self._result(sitting, exercise, known) for exercise in exercises]
        finally:
            self.examiner.launcher.retire()
        notes = [*submission.notes, *sitting.notes, *sitting.program.notes(exercises)]
        return Record(
            student=student,
            seed=self.examiner.bank.seed or 0,
            score=round(sum(result.score for result in results), 2),
            max_score=round(sum(result.max_score for result in results), 2),
            exercises=results,
            notes=list(dict.fromkeys(notes))[:MAX_NOTES],
            flags=[*submission.flags, *sitting.flags],
            files={module: source.name for module, source in submission.modules.items()},
        )

    def _result(
        self, sitting: Sitting, exercise: Exercise, known: dict[str, ExerciseResult]
    ) -> ExerciseResult:
        if exercise.id not in known:
            # An earlier exercise is named with the course's usual points, which may not be these.
            exercise = next((e for e in self.settings.exercises if e.id == exercise.id), exercise)
            result = self._first_trial(sitting, exercise)
            if result.status not in ("passed", "not_started"):
                earlier = {
                    each: self._result(sitting, each, known)
                    for each in sitting.program.earlier_used_by(exercise)
                }
                result = self._second_look(sitting, exercise, result, earlier)
            known[exercise.id] = result
        return known[exercise.id]

    def _first_trial(self, sitting: Sitting, exercise: Exercise) -> ExerciseResult:
        if self._settled is None:
            return self.examiner.examine(sitting, exercise)
        fingerprint = sitting.program.fingerprint(exercise)
        result = self._settled.get(fingerprint) or self.examiner.examine(sitting, exercise)
        if result.status in ("passed", "timeout"):  # the others name lines, which may have moved
            self._settled[fingerprint] = result
        return result

    def _second_look(
        self,
        sitting: Sitting,
        exercise: Exercise,
        first: ExerciseResult,
        earlier: dict[Exercise, ExerciseResult],
    ) -> ExerciseResult:
        own = sitting.program.definitions(exercise)
        if not own or own[-1].statement.broken:
            return first
        wrong = [each for each, result in earlier.items() if result.status in _ATTEMPTED_AND_WRONG]
        missing = [each for each, result in earlier.items() if result.status == "not_started"]
        if wrong and self._reference:
            stand_ins = [self._reference.recipe(each) for each in wrong]
            second = self.examiner.examine(sitting, exercise, stand_ins)
            if second.score >= first.score:
                first = _verdict_only(second, first, [each.id for each in wrong])
            wrong = []
        causes = wrong + (missing if _hit_a_stub(first) else [])
        if not causes or first.status in ("passed", "not_started"):
            return first
        ids = [each.id for each in causes]
        message = f"It uses {' and '.join(ids)}, which must pass first."
        return replace(
            first, status="blocked", blocked_by=ids, message=message, diagnosis=None, symptom=None
        )


@contextmanager
def open_marker(
    settings: Settings,
    *,
    seed: int | None = None,
    confinement: str = UNCONFINED,
    remember: bool = False,
) -> Iterator[Marker]:
    with make_launcher(settings.limits, confinement) as launcher:
        yield Marker(settings, launcher, seed, remember=remember)


def _verdict_only(second: ExerciseResult, first: ExerciseResult, ids: list[str]) -> ExerciseResult:
    """The second trial's marks, with the first one's details: its own could hold the reference."""
    checks = [
        replace(new, failure=None if new.passed else old.failure)
        for new, old in zip(second.checks, first.checks, strict=True)
    ]
    message = f"Marked with a correct {' and '.join(ids)} in place of yours."
    if second.status != "passed":
        message += " It has a fault of its own too. Any values shown come from your own code."
    return replace(second, checks=checks, printed=first.printed, message=message, retried_with=ids)


def _hit_a_stub(result: ExerciseResult) -> bool:
    failures = (check.failure for check in result.checks if check.failure)
    return any(failure.problem.startswith("NotImplementedError") for failure in failures)
