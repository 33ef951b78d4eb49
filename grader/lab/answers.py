"""The student's answers, examined in a worker and then loaded here for experiments to call."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

import numpy as np

from grader.course.settings import Settings
from grader.judging.examiner import Sitting
from grader.judging.marking import open_marker
from grader.record import ExerciseResult
from grader.submission.program import Program
from grader.submission.source import Submission
from grader.worker.loader import Loader


class Yours(SimpleNamespace):
    """The answers that an experiment needs, by name. The functions among them return arrays."""


@dataclass(frozen=True)
class Answers:
    course: Settings
    sitting: Sitting
    results: dict[str, ExerciseResult]

    def load(self, ids: Collection[str], overrides: Mapping[str, Any]) -> Yours:
        loaded = {}
        for exercise in self.course.exercises:
            if exercise.id in ids:
                recipe = self.sitting.program.recipe(exercise, self.sitting.skipped)
                answer = Loader(recipe, overrides=overrides).load()
                loaded[exercise.name] = answer if isinstance(answer, type) else as_arrays(answer)
        return Yours(**loaded)


def examine(submission: Submission, ids: Collection[str], course: Settings) -> Answers:
    """Try these exercises in a worker, where a crash or an endless loop does no harm."""
    sitting = Sitting(Program(submission.modules))
    exercises = [each for each in course.exercises if each.id in ids]
    with open_marker(course) as marker:
        marker.examiner.bank.load(each.module for each in exercises)
        # Not `mark`: its "blocked" does not tell a wrong result from an endless loop.
        results = {each.id: marker.examiner.examine(sitting, each) for each in exercises}
    return Answers(course, sitting, results)


def as_arrays(function: Callable[..., Any]) -> Callable[..., Any]:
    """Turn the lists, tuples and generators that a function may return into arrays.

    Rows of unequal length become a list of arrays.
    """

    def converted(*arguments: Any, **keywords: Any) -> Any:
        result = function(*arguments, **keywords)
        if isinstance(result, np.ndarray) or not isinstance(result, Iterable):
            return result
        rows = [np.array(row) for row in result]
        return rows if len({row.shape for row in rows}) > 1 else np.array(rows)

    return converted
