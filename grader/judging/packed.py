"""What a hand-in's manifests tell the instructor: which assignment, and which checks."""

from collections.abc import Callable, Mapping

from grader.course.assignment import Assignment
from grader.course.outline import Exercise, names_by_module
from grader.submission.source import Submission
from grader.words import some_of

_MAX_NAME = 40


def other_assignment(submission: Submission, assignment: Assignment) -> str | None:
    """A sentence, if the work was packed for other assignments alone."""
    names = {each.assignment for each in submission.manifests.values() if each.assignment}
    if not names or assignment.name in names:
        return None
    theirs = some_of(sorted(name[:_MAX_NAME] for name in names))
    return f"This was packed for {theirs}, and not for {assignment.name}."


def wrong_upload(
    sentence: str, assignment: Assignment, is_started: Callable[[Exercise], bool]
) -> str | None:
    """The reason to hold work that was packed for another assignment, if it lacks this one's."""
    untouched = [
        module
        for module in names_by_module(assignment.exercises)
        if not any(is_started(each) for each in assignment.exercises if each.module == module)
    ]
    return (
        f"{sentence} It has no work on this assignment's {some_of(untouched)}. To settle this, "
        f"hand in a zip that was packed for {assignment.name}, and grade that."
        if untouched
        else None
    )


def with_older_checks(submission: Submission, versions: Mapping[str, str]) -> list[str]:
    """The modules that were packed under other versions of their checks than these."""
    older = []
    for module, version in versions.items():
        theirs = {each.checks.get(module) for each in submission.manifests.values()} - {None}
        if theirs and version not in theirs:
            older.append(module)
    return older
