"""Tells a grade that somebody changed on the platform from one that an upload put there."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import msgspec

from grader.rosters.gradebook import Gradebook
from grader.rosters.sheets import grade_in
from grader.views.cells import points


class RowHistory(msgspec.Struct, frozen=True, omit_defaults=True):
    seen: float | None = None  # the roster's latest grade that did not count as changed
    offered: list[float] = []  # every grade that upload.csv has had in its place


History = dict[str, RowHistory]  # of one column, by `Person.key`


@dataclass(frozen=True)
class ChangedGrade:
    """A grade on the platform that is not ours, and differs from the one that we would upload."""

    person: str  # their label
    student: str
    theirs: float | None  # None only if it is to be kept, and this roster does not show it
    ours: float
    choice: Literal["keep", "replace"] | None  # the instructor's

    @property
    def both(self) -> str:
        return f"{points(self.theirs) or 'no grade'} on the platform, {points(self.ours)} here"


def changed_rows(book: Gradebook, history: History | None) -> set[int]:
    """With no history this is the column's first roster, and nothing has changed yet."""
    if history is None:
        return set()
    changed = set()
    for person in book.people:
        grade, past = grade_in(book.grades[person.row]), history.get(person.key, RowHistory())
        known = [past.seen, *past.offered]
        if grade is not None and not any(is_shown_as(book, each, grade) for each in known):
            changed.add(person.row)
    return changed


def with_upload(book: Gradebook, history: History | None, grades: Mapping[int, float]) -> History:
    """The history after a sheet with these grades, by row, was made from this roster.

    A changed grade never becomes part of it, so that it still counts as changed in the next run.
    """
    changed, after = changed_rows(book, history), dict(history or {})
    for person in book.people:
        grade, past = grade_in(book.grades[person.row]), after.get(person.key, RowHistory())
        offered = set(past.offered)
        if person.row in grades and grades[person.row] != grade:
            offered.add(grades[person.row])
        seen = past.seen if person.row in changed else grade
        after[person.key] = RowHistory(seen, sorted(offered))
    return after


def is_shown_as(book: Gradebook, grade: float | None, shown: float | None) -> bool:
    """Whether the platform's rounding can make the one of the other."""
    if grade is None or shown is None:
        return False
    return round(abs(grade - shown) * 10.0**book.decimals, 6) <= 0.5
