"""The decisions, in the form in which their files hold them.

An entry's `about` is a digest of the work that was decided on. One that lacks it was typed by hand,
and is about the present work.
"""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Annotated, Any

import msgspec

from grader.course.deadline import moment
from grader.errors import UsageError
from grader.record import RubricItem

Points = Annotated[float, msgspec.Meta(ge=-10_000, le=10_000)]
Score = Annotated[float, msgspec.Meta(ge=0, le=10_000)]


class Entry(msgspec.Struct, forbid_unknown_fields=True):
    pass


class ExerciseMark(Entry):
    score: Score | None = None
    comment: str = ""
    about: str | None = None


class AnswerMark(Entry):
    items: list[str] | None = None  # of the rubric; an empty list marks it as worth nothing
    score: Score | None = None  # in place of the items' sum
    comment: str = ""
    about: str | None = None


class HandInMark(Entry):
    accept: bool = False
    score: Score | None = None
    reason: str = ""
    about: str | None = None

    def __post_init__(self) -> None:
        if self.accept == (self.score is not None):
            raise ValueError("It needs either `accept = true` or a `score`")


class DaysLate(Entry):
    days: Annotated[int, msgspec.Meta(ge=0, le=10_000)]
    about: str | None = None


class StudentFile(Entry):
    student: str
    exercises: dict[str, ExerciseMark] = {}
    questions: dict[str, AnswerMark] = {}
    hand_in: HandInMark | None = None
    late: DaysLate | None = None


class MistakeMark(Entry):
    exercise: str
    cause: str
    score: Score | None = None
    comment: str = ""
    automatic: Score | None = None  # what grading gives for this mistake alone
    out_of: Score | None = None  # the exercise's points when this was decided


class Owner(Entry):
    hand_in: str
    person: str


class PlatformGrade(Entry):
    """What becomes of a grade that was changed on the platform."""

    person: str
    keep: bool = False
    replace: Points | None = None  # the platform's grade that the upload may replace

    def __post_init__(self) -> None:
        if self.keep == (self.replace is not None):
            raise ValueError(
                "It needs either `keep = true`, or `replace` with the grade to replace"
            )


class ClassFile(Entry):
    mistake: list[MistakeMark] = []
    owner: list[Owner] = []
    platform_grade: list[PlatformGrade] = []

    def __post_init__(self) -> None:
        keys = [(each.exercise, each.cause) for each in self.mistake]
        if twice := [key for key in keys if keys.count(key) > 1]:
            raise ValueError(f"There are two entries for {twice[0][1]!r} in {twice[0][0]}")


class Item(Entry):
    text: str
    points: Points


class Rubric(Entry):
    out_of: Annotated[float, msgspec.Meta(gt=0, le=10_000)]  # items are scaled from this
    answer: str = ""  # a good one, for whoever marks
    items: dict[str, Item] = {}

    def scaled(self, max_score: float) -> dict[str, RubricItem]:
        return {
            id: RubricItem(id=id, text=each.text, points=each.points * max_score / self.out_of)
            for id, each in self.items.items()
        }


class AdjustmentEntry(Entry):
    student: str
    reason: str
    points: Points | None = None
    percent: Annotated[float, msgspec.Meta(ge=-100, le=100)] | None = None
    exercise: str | None = None
    score: Score | None = None
    about: str | None = None

    def __post_init__(self) -> None:
        kinds = sum(each is not None for each in (self.points, self.percent, self.exercise))
        if kinds != 1 or (self.exercise is None) != (self.score is None):
            raise ValueError("An adjustment has `points`, or `percent`, or `exercise` with `score`")
        if not self.reason.strip():
            raise ValueError(f"The adjustment for {self.student!r} needs a reason")


class Extension(Entry):
    student: str
    until: Any
    reason: str = ""  # for the instructor alone

    def __post_init__(self) -> None:
        try:
            self.until = moment("until", self.until)
        except UsageError as error:
            raise ValueError(str(error).rstrip(".")) from None


class Absent(Entry):
    student: str
    score: Score
    reason: str = ""


class AdjustmentsFile(Entry):
    adjustment: list[AdjustmentEntry] = []
    extension: list[Extension] = []
    absent: list[Absent] = []


@dataclass
class Decisions:
    """All the decisions that apply to one student."""

    mistakes: dict[str, dict[str, MistakeMark]] = field(default_factory=dict)  # by exercise, cause
    rubrics: dict[str, Rubric] = field(default_factory=dict)
    exercises: dict[str, ExerciseMark] = field(default_factory=dict)
    questions: dict[str, AnswerMark] = field(default_factory=dict)
    hand_in: HandInMark | None = None
    late: DaysLate | None = None
    adjustments: list[AdjustmentEntry] = field(default_factory=list)  # in points or per cent
    until: datetime | None = None
    absent: Absent | None = None
    owner: str | None = None  # whose hand-in the instructor says it is
