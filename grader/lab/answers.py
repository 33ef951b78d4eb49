"""The student's answers, examined in a worker and then loaded here for experiments to call."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from grader.course.assignment import Assignment
from grader.course.converting import as_arrays
from grader.course.experiments import Yours
from grader.judging.marking import Marker, open_marker
from grader.record import ExerciseResult
from grader.submission.published import solved_in
from grader.submission.source import Source, Submission
from grader.worker.loader import Loader
from grader.worker.protocol import Recipe


@dataclass(frozen=True)
class Answers:
    assignment: Assignment
    sources: list[Source]
    results: dict[str, ExerciseResult]
    recipes: dict[str, Recipe]
    lent: dict[str, list[Recipe]]  # the published answers that stand in within each
    published: dict[str, list[str]]  # for each, the exercises whose published answers it runs on

    @contextmanager
    def loaded(self, ids: Collection[str], overrides: Mapping[str, Any]) -> Iterator[Yours]:
        loaded = {}
        with ExitStack() as stack:
            for id in ids:
                recipe = self.recipes[id]
                loader = Loader(recipe, stand_ins=self.lent[id], overrides=overrides)
                if recipe.data:
                    folder = Path(stack.enter_context(TemporaryDirectory()))
                    stack.enter_context(loader.surroundings(folder))
                answer = loader.load()
                loaded[recipe.name] = answer if isinstance(answer, type) else as_arrays(answer)
            yield Yours(**loaded)


def examine(submission: Submission, ids: Collection[str], assignment: Assignment) -> Answers:
    """Try these exercises in a worker, where a crash or an endless loop does no harm."""
    with open_marker(assignment, remember=True) as marker:
        return examine_with(marker, submission, ids)


def examine_with(marker: Marker, submission: Submission, ids: Collection[str]) -> Answers:
    assignment = marker.assignment
    exercises = tuple(each for each in assignment.available if each.id in ids)
    examined = {key.id: each for key, each in marker.usable(submission, exercises).items()}
    skipped = marker.examiner.skipped
    recipes = {id: each.plan.recipe(skipped) for id, each in examined.items() if each.plan}
    results = {id: each.result for id, each in examined.items()}
    lent = {id: each.stand_ins for id, each in examined.items()}
    published = {
        id: [id]
        if each.plan and id in solved_in(each.plan.neighbours.home)
        else [it.id for it in each.lent]
        for id, each in examined.items()
    }
    return Answers(assignment, list(submission.sources.values()), results, recipes, lent, published)
