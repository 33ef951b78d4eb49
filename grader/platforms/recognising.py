"""Tells which platform made the names in a download."""

from grader.handins.entries import Entry
from grader.platforms import blackboard, brightspace, canvas, gradescope, moodle
from grader.platforms.labels import Label
from grader.rosters.people import People

_UNMISTAKABLE = (moodle.label_of, blackboard.label_of, brightspace.label_of)


def labels_of(names: list[str], people: People | None = None) -> dict[str, Label]:
    """The labels of those names that a platform made. A folder's name ends in a slash."""
    labels: dict[str, Label] = {}
    for name in names:
        if label := next(filter(None, (read(name.rstrip("/")) for read in _UNMISTAKABLE)), None):
            labels[name] = label
    return labels or canvas.labels_of(names, people)


def label_names(entries: list[Entry]) -> list[str]:
    """The names that a platform may have made, without the instructor's own documents."""
    return [each.name for each in entries if each.may_hold_work or labels_of([each.name])]


def is_platform_download(entries: list[Entry], people: People | None = None) -> bool:
    return gradescope.is_export(entries) or bool(labels_of(label_names(entries), people))
