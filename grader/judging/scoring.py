"""One exercise's marks, status and message, from the attempts of one trial."""

import math
from collections import defaultdict

from grader.course.check_definition import Check, Summary, checks_of, summariser_of
from grader.course.course import Course
from grader.course.diagnosing import diagnose
from grader.course.outline import Exercise
from grader.course.symptoms import Attempt
from grader.judging.wording import describe, point_at
from grader.record import Cause, CheckResult, ExerciseResult, Failure, Status
from grader.submission.plan import Plan
from grader.submission.source import Source


def score(
    course: Course, exercise: Exercise, attempts: list[Attempt], plan: Plan | None
) -> ExerciseResult:
    """A check without attempts was not reached, and earns nothing."""
    checks = checks_of(course, exercise)
    by_check: dict[str, list[Attempt]] = defaultdict(list)
    for attempt in attempts:
        by_check[attempt.check].append(attempt)
    failures = {c: next((a for a in by_check[c.name] if a.failed), None) for c in checks}
    is_untouched = bool(plan and _is_untouched(attempts, plan))
    causes = [] if is_untouched else diagnose(course, exercise, attempts)
    # A cause stands beside a case that shows it.
    shown = {cause.shown_by.check: cause.shown_by for cause in reversed(causes)}
    failures = {check: shown.get(check.name, first) for check, first in failures.items()}
    passed = [check for check in checks if by_check[check.name] and not failures[check]]
    unpaid = _why_nothing_pays(checks, passed)
    sources = {source.name: source for source in plan.sources} if plan else {}
    result = ExerciseResult(
        id=exercise.id,
        status=_status(len(passed) == len(checks), [a for a in failures.values() if a]),
        score=0,
        max_score=0,
        printed=next((attempt.printed[:1000] for attempt in attempts if attempt.printed), ""),
        checks=[
            CheckResult(
                name=check.name,
                law=check.law,
                passed=check in passed,
                score=0,
                max_score=0,
                failure=_described(failure, sources, check, exercise) if failure else None,
                note=unpaid if check in passed and check.weight else None,
                weight=float(check.weight),
            )
            for check, failure in failures.items()
        ],
    ).with_points(exercise.points)
    if is_untouched:
        return without_trial(course, exercise, "not_started", None)
    result.explain([Cause(name=c.name, text=c.text, check=c.shown_by.check) for c in causes])
    if all(by_check.get(each.name) for each in checks) and (
        summarise := summariser_of(course, exercise)
    ):
        _add_summary(result, summarise(attempts))
    return result


def without_trial(
    course: Course, exercise: Exercise, status: Status, message: str | None
) -> ExerciseResult:
    result = score(course, exercise, [], None)
    result.status, result.message = status, message
    return result


def _why_nothing_pays(checks: list[Check], passed: list[Check]) -> str | None:
    if missed := [each for each in checks if each.required and each not in passed]:
        return f"It counts once this holds: {missed[0].law}"
    if all(each.side or each.required for each in passed) and len(passed) < len(checks):
        return "A law that doing nothing would meet counts only once a main check passes."
    return None


def _add_summary(result: ExerciseResult, summary: Summary) -> None:
    result.summary = list(summary.lines)
    is_number = summary.value is not None and math.isfinite(summary.value)
    result.value = float(summary.value or 0) if is_number else None
    result.curves = {
        label: [(float(x), float(y)) for x, y in points if math.isfinite(x + y)]
        for label, points in summary.curves.items()
    }


def _is_untouched(attempts: list[Attempt], plan: Plan) -> bool:
    """Whether nothing works yet because all that was tried is still a stub."""
    if not (attempts and plan.definitions and plan.definitions[-1].unwritten):
        return False
    return all(each.raised and each.raised.kind == "NotImplementedError" for each in attempts)


def _described(
    attempt: Attempt, sources: dict[str, Source], check: Check, exercise: Exercise
) -> Failure:
    mismatch = attempt.mismatch
    call = (mismatch and mismatch.call) or getattr(check.trial, "code", "")
    failure = describe(attempt, sources, call.replace("ANSWER", exercise.name))
    for file, line in mismatch.places if mismatch else ():
        if isinstance(file, str) and file in sources and isinstance(line, int):
            point_at(failure, sources[file], line)
    return failure


def _status(all_passed: bool, first_failures: list[Attempt]) -> Status:
    if all_passed:
        return "passed"
    return "error" if first_failures and first_failures[0].raised else "failed"
