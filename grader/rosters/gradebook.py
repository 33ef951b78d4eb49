"""What every kind of roster is read into."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class Person:
    row: int
    id: str  # may be empty on a class list
    name: str
    aliases: list[str]  # what else a hand-in of theirs may be called
    groups: list[str]  # what their team may be called
    handed_in_as: list[str] = field(default_factory=list)  # hand-ins assigned to them by hand

    @property
    def label(self) -> str:
        """What records and messages call this person, as in `Doe, Jane (4021)`."""
        id = self.id or next(iter(self.aliases), "")
        return f"{self.name} ({id})".strip() if id else self.name


@dataclass(frozen=True, kw_only=True)
class Gradebook:
    """A roster's people, and the sheet to upload for them, still without its grades."""

    platform: Literal["canvas", "moodle", "blackboard", "brightspace", "list"]
    people: list[Person]
    head: list[list[str]]  # the header, and any row that the importer wants below it
    rows: dict[int, list[str]]  # by `Person.row`
    column: int  # of those rows, the one for the grade
    maximum: float | None
    grades: dict[int, str] = field(default_factory=dict)  # by row, what the column holds already
    left_alone: dict[int, str] = field(default_factory=dict)  # rows that take no grade, and why
    comments: int | None = None  # the column for comments, in which the rows have the teacher's
    plain_comments: Collection[int] = ()  # the rows whose comment is not shown as HTML
    separator: str = ","
    decimal_mark: str = "."
