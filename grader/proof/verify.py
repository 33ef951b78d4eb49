"""Tries the reference, the stubs and the whole catalogue, and lists what is not as it should be."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from grader.course.assignment import Assignment
from grader.course.bank import Bank
from grader.course.check_definition import checks_of
from grader.course.course import Course
from grader.course.outline import Exercise
from grader.judging.marking import Marker, open_marker, reference_submission
from grader.judging.pool import Setup, run_jobs
from grader.proof.calls import broken_calls
from grader.proof.catalogue import Answer, all_scored, answers_to, empty_answers_to, stub_submission
from grader.proof.completeness import require_usable
from grader.proof.recording import record_mistakes
from grader.record import ExerciseResult
from grader.release.stubs import stale_stubs
from grader.submission.source import Submission
from grader.views.message import account


@dataclass
class Row:
    """What was proven of one exercise."""

    exercise: Exercise
    wrong: int = 0
    caught: int = 0
    diagnosed: int = 0
    right: int = 0
    accepted: int = 0
    checks: int = 0
    checks_failed: set[str] = field(default_factory=set)
    problems: list[str] = field(default_factory=list)
    reference_fails: bool = False  # then nothing else was tried


@dataclass(frozen=True)
class _WholeSubmission:
    """It must pass everything if it is right, and otherwise earn nothing."""

    title: str
    submission: Submission
    is_right: bool


@dataclass(frozen=True)
class _EmptyAnswer:
    """An answer that only returns a constant or an argument, which must earn nothing."""

    answer: Answer


_Job = _WholeSubmission | _EmptyAnswer | Answer


def verify(
    assignment: Assignment, own: Submission | None = None, seed: int = 0, jobs: int | None = None
) -> list[Row]:
    require_usable(assignment)
    course = assignment.course
    rows = {
        each.id: Row(each, checks=len(checks_of(course, each))) for each in assignment.exercises
    }
    setup = Setup(all_scored(assignment, assignment.exercises), seed, remember=True)
    if broken := _reference_faults(setup.assignment, seed, rows):
        return broken  # every other answer is made from it, and would fail with it
    record_mistakes(assignment)
    for job, results in run_jobs(_mark, _jobs(setup.assignment, own), setup, jobs):
        if isinstance(job, _WholeSubmission):
            for result in results:
                is_optional = rows[result.id].exercise.module in course.optional
                if not (is_optional and result.status == "not_started"):
                    rows[result.id].problems += _whole_problems(job, result)
        elif isinstance(job, _EmptyAnswer):
            if results[0].score:
                problem = f"{job.answer.title} earns points. Mark a check `side`, or sharpen it."
                rows[results[0].id].problems.append(problem)
        else:
            _tally(rows[job.exercise.id], job, results)
    bank = Bank(course)
    for row in rows.values():
        row.problems += broken_calls(bank, row.exercise)
        row.problems += _checks_never_failed(course, row)
    for path in stale_stubs(course, assignment.modules):
        if first := next((it for it in rows.values() if it.exercise.module == path.stem), None):
            first.problems.append(
                f"exercises/{path.name} is not the current stub: run sgdkit stubs."
            )
    return list(rows.values())


def _reference_faults(assignment: Assignment, seed: int, rows: dict[str, Row]) -> list[Row]:
    with open_marker(assignment, seed=seed) as marker:
        record = marker.mark(reference_submission(assignment.course), "")
    broken = []
    for result in record.exercises:
        if result.status != "passed":
            # The flags have the exception, if a check itself raised one.
            flags = [f"  {each}" for each in record.flags if each.startswith(f"{result.id}:")]
            problem = "\n".join([_with_details("The reference does not pass:", result), *flags])
            broken.append(replace(rows[result.id], problems=[problem], reference_fails=True))
    return broken


def _jobs(assignment: Assignment, own: Submission | None) -> Iterator[_Job]:
    course = assignment.course
    yield _WholeSubmission("The stub", stub_submission(assignment), is_right=False)
    if own:
        yield _WholeSubmission("Your solution", own, is_right=True)
    for exercise in assignment.exercises:
        yield from answers_to(course, exercise)
        yield from map(_EmptyAnswer, empty_answers_to(course, exercise))


def _mark(marker: Marker, job: _Job) -> list[ExerciseResult]:
    if isinstance(job, _WholeSubmission):
        return marker.mark(job.submission, "").exercises
    if isinstance(job, _EmptyAnswer):
        return marker.mark(job.answer.submission(), "", (job.answer.exercise,)).exercises
    return marker.mark(job.submission(), "").exercises


def _whole_problems(job: _WholeSubmission, result: ExerciseResult) -> list[str]:
    if job.is_right and result.status != "passed":
        return [_with_details(f"{job.title} does not pass:", result)]
    if not job.is_right and result.status != "not_started":
        return [_with_details(f"{job.title} should be 'not started':", result)]
    return []


def _tally(row: Row, answer: Answer, results: list[ExerciseResult]) -> None:
    [own] = [result for result in results if result.id == answer.exercise.id]
    for other in results:
        if other is not own and other.status != "passed":
            row.problems.append(_with_details(f"{answer.title} costs another exercise:", other))
    if answer.is_right:
        row.right += 1
        row.accepted += own.status == "passed"
        if own.status != "passed":
            row.problems.append(_with_details(f"{answer.title} is right, but is refused:", own))
        return
    row.wrong += 1
    row.caught += own.score < own.max_score
    row.diagnosed += own.symptom is not None
    row.checks_failed.update(check.name for check in own.checks if check.failure)
    if own.score >= own.max_score:
        row.problems.append(f"{answer.title} is wrong, but passes. Add a case or a check.")
    elif sorted(given := [cause.name for cause in own.causes]) != sorted(answer.entry.diagnoses):
        declared, found = (" and ".join(each) or "none" for each in (answer.entry.diagnoses, given))
        problem = f"{answer.title} should get the diagnosis {declared}, not {found}:"
        row.problems.append(_with_details(problem, own))


def _checks_never_failed(course: Course, row: Row) -> list[str]:
    if not row.wrong:
        return []  # a new exercise: the stub and the empty answers have shown that it can fail
    return [
        f"No wrong answer to {row.exercise.id} fails {check.name}. Add one, or drop the check."
        for check in checks_of(course, row.exercise)
        if check.name not in row.checks_failed
    ]


def _with_details(problem: str, result: ExerciseResult) -> str:
    return "\n".join([problem, *(f"  {line}" for line in account(result, with_command=False))])
