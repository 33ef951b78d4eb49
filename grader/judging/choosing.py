"""Chooses among a student's copies of a module by marking them. The best one counts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from grader.course.outline import Exercise
from grader.record import ExerciseResult
from grader.submission.files import stem
from grader.submission.finding import written_in
from grader.submission.program import Program
from grader.submission.source import Source, Submission
from grader.words import some_of

MAX_COPIES = 8  # of one module, that differ
MAX_COMPARED = 40  # any further ones are taken to differ

Mark = Callable[[Program, Sequence[Exercise]], list[ExerciseResult]]


@dataclass
class Choice:
    modules: dict[str, Source]  # and by an exercise's id any answer that stands in another file
    remarks: list[str] = field(default_factory=list)
    untried: dict[str, list[Source]] = field(default_factory=dict)  # by module, past the limit
    depends_on_points: bool = False  # as it does if a rival copy is better at some exercise


def choose(submission: Submission, exercises: Sequence[Exercise], mark: Mark) -> Choice:
    """Module by module, so that each is marked on top of the best of the earlier ones."""
    choice = Choice(submission.modules)
    for module, copies in submission.copies.items():
        own = [each for each in exercises if each.module == module]
        if own and len(copies) > 1:
            _choose_copy(submission, choice, own, mark)
    return choice


def _choose_copy(submission: Submission, choice: Choice, own: list[Exercise], mark: Mark) -> None:
    course, module = submission.course, own[0].module
    copies = _distinct(submission, choice, module)
    results: dict[Source, list[ExerciseResult]] = {}
    for copy in copies[:MAX_COPIES]:
        results[copy] = mark(Program(submission, choice.modules | {module: copy}), own)
        if all(each.status == "passed" for each in results[copy]):
            break
    else:
        choice.untried[module] = [
            each for each in copies[MAX_COPIES:] if written_in(course, each, module)
        ]
    best = max(results, key=lambda copy: _totals(results[copy]))
    choice.depends_on_points |= any(
        theirs.share > ours.share
        for rival in results.values()
        for theirs, ours in zip(rival, results[best], strict=True)
    )
    if _adds_to_another(submission, best, module):
        best = next((each for each in results if stem(each.name) == module), best)
    choice.modules[module] = best
    # A module may be spread over files, so what the best copy lacks may come from another.
    for place, exercise in enumerate(own):
        started = [each for each in results if results[each][place].status != "not_started"]
        if started and best not in started:
            choice.modules[exercise.id] = max(started, key=lambda each: results[each][place].share)
    used = {best, *(choice.modules.get(each.id, best) for each in own)}
    involved = {*used, *Program(submission, choice.modules).neighbours(best).sources}
    others = [it.name for it in copies if it not in involved and written_in(course, it, module)]
    graded = " and ".join(sorted(each.name for each in used))
    if others:
        choice.remarks.append(
            f"The best copy of {module} counts: {graded}, and not {some_of(others)}."
        )
    elif len(used) > 1:
        choice.remarks.append(f"The answers to {module} were taken from {graded}.")


def _totals(results: list[ExerciseResult]) -> tuple[float, float]:
    """The shares settle a tie, so a copy that is nowhere worse wins whatever the points are."""
    return sum(each.score for each in results), sum(each.share for each in results)


def _distinct(submission: Submission, choice: Choice, module: str) -> list[Source]:
    """Two of the same text still differ if their helpers or data do."""
    program, distinct = Program(submission, choice.modules), dict[object, Source]()
    for copy in submission.copies[module][:MAX_COMPARED]:
        near = program.neighbours(copy)
        helpers = tuple(near.aliases[word].text for word in sorted(near.aliases))
        data = tuple(near.laid_out(near.named_files).values())
        distinct.setdefault((copy.text, helpers, data), copy)
    return [*distinct.values(), *submission.copies[module][MAX_COMPARED:]]


def _adds_to_another(submission: Submission, copy: Source, module: str) -> bool:
    """A file that imports the module cannot also be what that import gives."""
    return module in Program(submission).neighbours(copy).aliases
