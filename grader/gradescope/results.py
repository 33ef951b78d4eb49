"""A record as Gradescope's results.json. All of it is plain text, since it quotes the student."""

from collections.abc import Sequence
from typing import Any

import msgspec

from grader.course.outline import Exercise
from grader.record import ExerciseResult, Record
from grader.views.message import account, printable

UNFINISHED = (
    "NOT GRADED IN FULL. The autograder stopped early, through no fault of your answers, so this "
    "is not your grade. Submit again, and tell your instructor if it happens again."
)


def to_results(exercises: Sequence[Exercise], record: Record | None, fault: str = "") -> bytes:
    """Until every exercise is marked there is no total, so that a fault is nobody's zero."""
    results = {result.id: result for result in record.exercises} if record else {}
    tests = [_test(exercise, results.get(exercise.id)) for exercise in exercises]
    content: dict[str, Any] = {"output_format": "text", "test_output_format": "text"}
    if record and len(results) == len(exercises):
        total = f"{record.score:g} of {record.max_score:g} points."
        content |= {"score": record.score, "output": printable("\n".join([total, *record.notes]))}
    else:
        content["output"] = UNFINISHED
        # While a test is hidden, Gradescope shows the student no total of the others.
        cause = printable(fault) or "It was stopped from outside. Rerun the autograder."
        tests.append(
            {"name": "Autograder", "status": "failed", "output": cause, "visibility": "hidden"}
        )
    return msgspec.json.format(msgspec.json.encode(content | {"tests": tests}), indent=1)


def _test(exercise: Exercise, result: ExerciseResult | None) -> dict[str, Any]:
    if result is None:
        return {"name": exercise.id, "status": "failed", "output": "Not graded."}
    return {
        "name": result.id,
        "status": "passed" if result.status == "passed" else "failed",
        "score": result.score,
        "max_score": result.max_score,
        "output": "\n".join(account(result)),
        "extra_data": {"status": result.status, "diagnosis": result.diagnosis},
    }
