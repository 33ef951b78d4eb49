"""What every kind of roster is read into."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Literal

_COLUMN_NUMBER = re.compile(r"[(|] ?(\d+)\)?$")  # as Canvas and Blackboard end a title


@dataclass(frozen=True)
class Person:
    row: int
    id: str  # may be empty on a class list
    name: str
    aliases: list[str]  # what else a hand-in of theirs may be called
    groups: list[str]  # what their team may be called
    handed_in_as: list[str] = field(default_factory=list)  # hand-ins assigned to them by hand
    other_readings: list[str] = field(default_factory=list)  # of a name that may be garbled

    @property
    def key(self) -> str:
        """Their id, or else a login or address. Unlike the name, it lasts from roster to roster."""
        return self.id or next(iter(self.aliases), "")

    @property
    def label(self) -> str:
        """What records and messages call this person, as in `Doe, Jane (4021)`."""
        return f"{self.name} ({self.key})".strip() if self.key else self.name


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
    decimals: int = 2  # to which the platform rounds the grades in its sheet

    @property
    def column_key(self) -> str:
        """The same for this column in a later roster, if possible even under a new title."""
        if self.platform == "moodle":  # its one column is titled in the downloader's language
            return self.platform
        title = self.head[0][self.column]
        number = _COLUMN_NUMBER.search(title)
        return f"{self.platform} {number[1] if number else title}"
