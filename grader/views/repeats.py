"""Tells when many failures are one missing name or import, so that it is reported once."""

from collections.abc import Iterable

from grader.record import CheckResult, ExerciseResult

_MISSING = ("NameError", "ImportError", "ModuleNotFoundError")


def missing_name(check: CheckResult) -> str | None:
    return check.failure.problem if check.failure and check.failure.exception in _MISSING else None


def first_with_the_same_error(results: Iterable[ExerciseResult]) -> dict[str, str]:
    """For the id of each exercise that only repeats an earlier one's error, that one's id."""
    first: dict[str, str] = {}
    errors = {result.id: error for result in results if (error := _only_error(result))}
    return {id: it for id, error in errors.items() if (it := first.setdefault(error, id)) != id}


def _only_error(result: ExerciseResult) -> str | None:
    if result.status != "error" or result.retried_with:
        return None
    if result.message:
        return result.message if result.exception in _MISSING else None
    problems = {missing_name(check) for check in result.checks if check.failure}
    return problems.pop() if len(problems) == 1 else None
