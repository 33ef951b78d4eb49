"""Marks a submission before a deadline, whatever its answers do and the course file allows."""

import threading
import time
from collections.abc import Iterator
from dataclasses import replace

from grader.course.assignment import Assignment, Limits
from grader.course.outline import Exercise
from grader.judging.marking import Marker
from grader.judging.scoring import without_trial
from grader.record import ExerciseResult, Record
from grader.running.conversation import Interrupted
from grader.running.launchers import Launcher, make_launcher
from grader.submission.source import Submission

# Gradescope gives 600 seconds, half a CPU and 768 MB. The grader needs some of each for itself.
SECONDS = 570
CPU_SHARE = 0.5
MAX_MEMORY_MB = 512
_TRIALS_PER_EXERCISE = 2.2  # a first, perhaps a second, and the judging
_CUT_SHORT = "{} ran out of {}, but Gradescope has less of it than the course allows."


def mark_in_time(
    submission: Submission, assignment: Assignment, seed: int, confinement: str, deadline: float
) -> Iterator[Record]:
    """Yield the record so far after each exercise. `deadline` is by `time.monotonic`.

    Each exercise may use an equal share of the time that is left. One that this stopped short of
    the course's limit gets another turn at the end, if the others have left it more time. The
    grade is held while an exercise has lost marks to a limit that is lower than the course's.
    """
    memory_mb = min(assignment.limits.memory_mb, MAX_MEMORY_MB)
    limits = replace(assignment.limits.for_grading(), memory_mb=memory_mb)
    results: dict[str, ExerciseResult] = {}
    notes: dict[str, None] = {}
    held: dict[str, None] = {}
    older: dict[str, None] = {}
    cut_short: dict[str, str] = {}  # what each exercise had too little of
    hurried = dict.fromkeys(assignment.exercises, 0.0)  # the seconds that were too few for each
    with make_launcher(replace(assignment, limits=limits), confinement) as launcher:
        for _ in range(2):
            marker = Marker(assignment, launcher, seed, remember=True)
            waiting = list(hurried)
            while waiting:
                share = max(deadline - time.monotonic(), 1e-3) / len(waiting)
                exercise = waiting.pop(0)
                if share <= hurried.pop(exercise):
                    continue
                _allow(launcher, limits, share)
                result, record = _mark_within(share, marker, submission, exercise)
                cut_short.pop(exercise.id, None)
                if result.status == "timeout" and (launcher.limits != limits or record is None):
                    hurried[exercise] = share
                    cut_short[exercise.id] = "time"
                elif memory_mb < assignment.limits.memory_mb and _ran_out_of_memory(result):
                    cut_short[exercise.id] = "memory"
                if exercise.id not in results or result.score >= results[exercise.id].score:
                    results[exercise.id] = result
                notes |= dict.fromkeys(record.notes if record else ())
                held |= dict.fromkeys(record.held if record else ())
                older |= dict.fromkeys(record.older_checks if record else ())
                marked = list(results.values())
                causes = [*held, *(_CUT_SHORT.format(*each) for each in cut_short.items())]
                yield _record(assignment, seed, marked, list(notes), causes, list(older))


def _ran_out_of_memory(result: ExerciseResult) -> bool:
    return "MB of memory" in (result.message or "")


def _allow(launcher: Launcher, limits: Limits, share: float) -> None:
    # With no time at all, any worker would count as stalled, which holds the grade.
    affordable = max(round(share * CPU_SHARE / _TRIALS_PER_EXERCISE, 1), 0.1)
    launcher.limits = replace(limits, cpu_seconds=min(limits.cpu_seconds, affordable))


def _mark_within(
    seconds: float, marker: Marker, submission: Submission, exercise: Exercise
) -> tuple[ExerciseResult, Record | None]:
    """The result and its record, which is None if the time was up before the marking was."""
    alarm = threading.Timer(seconds, marker.examiner.interrupt.set)
    alarm.start()
    try:
        record = marker.mark(submission, "", (exercise,))
    except Interrupted:
        cause = f"It was stopped after {seconds:.0f} seconds. Is there an endless loop?"
        return without_trial(marker.course, exercise, "timeout", cause), None
    finally:
        alarm.cancel()
        alarm.join()
        marker.examiner.interrupt.clear()
    return record.exercises[0], record


def _record(
    assignment: Assignment,
    seed: int,
    results: list[ExerciseResult],
    notes: list[str],
    held: list[str],
    older_checks: list[str],
) -> Record:
    return Record(
        student="",
        seed=seed,
        score=None if held else round(sum(result.score for result in results), 2),
        max_score=assignment.max_score,
        held=held,
        exercises=results,
        notes=notes,
        older_checks=older_checks,
    )
