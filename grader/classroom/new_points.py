"""Gives records the assignment's present points. No hand-in is read for that, and nothing tried."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from msgspec.structs import replace

from grader.classroom.store import Store
from grader.course.assignment import Assignment
from grader.decisions.entries import Decisions
from grader.decisions.final import as_graded, final_record
from grader.processes import CAN_FORK, process_pool, usable_cores
from grader.record import Fingerprint, Record, Scale, to_json
from grader.reports.pages import feedback_page

_PER_PROCESS = 25  # fewer pages are written sooner than a process is ready


@dataclass(frozen=True)
class Rescoring:
    student: str
    source: str
    fingerprint: Fingerprint
    decisions: Decisions


def apply_points(
    store: Store,
    rescorings: Sequence[Rescoring],
    assignment: Assignment,
    scale: Scale | None,
    processes: int | None,
) -> None:
    """The caller holds the lock for changing records."""
    write = partial(_write, Store(store.folder), assignment, scale)
    processes = min(processes or usable_cores(), len(rescorings) // _PER_PROCESS) if CAN_FORK else 1
    if processes <= 1:
        write(rescorings)
        return
    write(rescorings[:1])  # the forks then have the compiled templates
    with process_pool(processes, lambda: None) as pool:
        list(pool.map(write, (rescorings[1 + each :: processes] for each in range(processes))))


def with_points(graded: Record, assignment: Assignment) -> Record:
    """`graded` is without the instructor's decisions."""
    points = {each.id: each.points for each in assignment.exercises}
    results = [
        each if each.max_score == points[each.id] else each.with_points(points[each.id])
        for each in graded.exercises
    ]
    points = {each.id: each.points for each in assignment.questions}
    return replace(
        graded,
        exercises=results,
        written=[replace(each, max_score=float(points[each.id])) for each in graded.written],
        score=None if graded.score is None else round(sum(each.score for each in results), 2),
        max_score=float(assignment.total),
    )


def _write(
    store: Store, assignment: Assignment, scale: Scale | None, rescorings: Sequence[Rescoring]
) -> None:
    for each in rescorings:
        graded = with_points(as_graded(store.read(each.student)), assignment)
        graded.source, graded.fingerprint, graded.scale = each.source, str(each.fingerprint), scale
        record = final_record(graded, each.decisions, assignment.deadline)
        store.write(each.student, to_json(record), feedback_page(record))
