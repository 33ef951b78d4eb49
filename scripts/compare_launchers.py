"""Marks the catalogue natively and in WebAssembly, and lists each answer whose result differs.

python -m scripts.compare_launchers [--sample N] [MODULE or EXERCISE ...]
"""

import random
from collections.abc import Iterator, Sequence
from typing import Annotated

import typer

from grader.course.assignment import Assignment
from grader.course.loading import load_assignment
from grader.judging.cache import TrialCache
from grader.judging.marking import Marker, open_marker
from grader.proof.catalogue import Answer, answers_to
from grader.submission.program import Program
from grader.worker.terms import WASM


def catalogue(assignment: Assignment, sample: int | None = None) -> list[Answer]:
    answers = [it for each in assignment.exercises for it in answers_to(assignment.course, each)]
    return random.Random(0).sample(answers, sample) if sample else answers


def differences(assignment: Assignment, answers: Sequence[Answer]) -> Iterator[str]:
    with (
        open_marker(assignment, seed=0) as native,
        open_marker(assignment, seed=0, confinement=WASM) as wasm,
    ):
        wasm.examiner.launcher.repeats_failures = False  # so that one worker serves many answers
        for answer in answers:
            expected, found = _result(native, answer), _result(wasm, answer)
            if found != expected:
                yield f"{answer.title}\n  native: {expected}\n  wasm:   {found}"


def _result(marker: Marker, answer: Answer) -> dict[str, object]:
    examiner = marker.examiner
    examiner.begin_submission(TrialCache())
    examiner.bank.load([answer.exercise.module])
    result = examiner.examine(Program(answer.submission()), answer.exercise).result
    return {
        "status": result.status,
        "score": result.score,
        "failed": [each.name for each in result.checks if not each.passed],
        "causes": [each.name for each in result.causes],
        "held": result.status != "passed" and examiner.lacking.get(answer.exercise.id, False),
    }


def main(
    parts: Annotated[list[str] | None, typer.Argument()] = None, sample: int | None = None
) -> None:
    assignment = load_assignment(teaching=True, optional=True)
    assignment = assignment.only(*parts) if parts else assignment
    answers, count = catalogue(assignment, sample), 0
    for count, difference in enumerate(differences(assignment, answers), start=1):
        print(f"{count}. {difference}", flush=True)
    print(f"{len(answers) - count} of {len(answers)} answers get the native result.")
    raise typer.Exit(bool(count))


if __name__ == "__main__":
    typer.run(main)
