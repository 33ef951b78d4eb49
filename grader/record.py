"""The result record: all that is known of one student's marks. Every view reads this."""

from contextlib import suppress
from datetime import UTC, datetime
from typing import Literal, NamedTuple

import msgspec
from msgspec.structs import replace

FORMAT = 1

Status = Literal["passed", "failed", "not_started", "blocked", "error", "timeout"]
Platform = Literal[
    "plain", "canvas", "moodle", "blackboard", "brightspace", "gradescope", "nbgrader"
]
Place = tuple[str, int]  # a file, with the cell if it is a notebook, and a line in that


class Failure(msgspec.Struct, kw_only=True):
    """The smallest case that broke a check, already put into words."""

    given: list[str] = []
    case: str = ""  # a digest of the exact values, by which the bank's case is found again
    call: str = ""  # the code that was run on those
    problem: str = ""
    exception: str | None = None  # the type of one that was raised
    expected: str | None = None
    actual: str | None = None
    where: str | None = None
    place: Place | None = None  # the same, as data
    line: str | None = None
    printed: str = ""
    hints: list[str] = []  # about this very failure


class CheckResult(msgspec.Struct, kw_only=True):
    name: str
    law: str
    passed: bool
    score: float
    max_score: float
    failure: Failure | None = None
    note: str | None = None  # why it earns nothing, though it passed
    weight: float = 0  # by which the exercise's points are shared among its checks

    @property
    def pays(self) -> bool:
        return self.passed and not self.note


class Cause(msgspec.Struct, kw_only=True):
    name: str  # short and stable
    text: str
    check: str  # the one whose failure shows it


class Excerpt(msgspec.Struct, kw_only=True):
    """A piece of the student's own code."""

    file: str  # with the cell, if it is a notebook
    first_line: int  # in that file or cell
    text: str
    failing: list[int] = []  # the lines that a failure names
    left_out: int = 0  # how many lines there was no room for


class ExerciseResult(msgspec.Struct, kw_only=True):
    id: str
    status: Status
    score: float
    max_score: float
    diagnosis: str | None = None  # the texts of all the causes
    symptom: str | None = None  # the name of the first
    causes: list[Cause] = []
    message: str | None = None  # what concerns the whole exercise, such as a time-out
    exception: str | None = None  # the type of the one that the message tells of
    place: Place | None = None  # the line that the message names
    blocked_by: list[str] = []
    retried_with: list[str] = []  # earlier exercises that were replaced by the reference
    printed: str = ""
    checks: list[CheckResult] = []
    summary: list[str] = []  # on the exercise as a whole
    value: float | None = None  # by which the class is ranked; higher is better
    curves: dict[str, list[tuple[float, float]]] = {}  # of the answer's run, by label
    code: list[Excerpt] = []  # the answer, and then the helpers that it uses
    digest: str = ""  # of the answer and its helpers, ignoring comments and position

    # Decided by the instructor. `score` and `status` stay as they were graded.
    override: float | None = None
    comments: list[str] = []  # for the student
    decided_for: list[str] = []  # the causes whose decisions for the whole class apply here

    @property
    def final_score(self) -> float:
        return self.score if self.override is None else self.override

    @property
    def share(self) -> float:
        """The part of its points that it earns, however many those are."""
        return round(self._worth(1, [each for each in self.checks if each.pays]), 9)

    def with_points(self, points: float) -> "ExerciseResult":
        """The same result, for an exercise of so many points."""
        checks = []
        for check in self.checks:
            most = round(self._worth(points, [check]), 3)
            checks.append(replace(check, score=most if check.pays else 0.0, max_score=most))
        earned = round(self._worth(points, [each for each in checks if each.pays]), 2)
        score = float(points) if self.status == "passed" else earned
        return replace(self, score=score, max_score=float(points), checks=checks)

    def _worth(self, points: float, some: list[CheckResult]) -> float:
        total = sum([each.weight for each in self.checks])
        return points * sum([each.weight for each in some]) / (total or 1)

    def explain(self, causes: list[Cause]) -> None:
        self.causes, self.symptom = causes, causes[0].name if causes else None
        self.diagnosis = " Also: ".join(each.text for each in causes) or None

    @property
    def first_failed(self) -> CheckResult | None:
        """The check to show: that of the first cause, or else the first with a failing case."""
        of_first_cause = self.causes[0].check if self.causes else None
        failed = [check for check in self.checks if not check.passed]
        failed.sort(key=lambda check: check.name != of_first_cause)
        return next((check for check in failed if check.failure), next(iter(failed), None))


class Origin(msgspec.Struct, kw_only=True, frozen=True):
    """What the download says about a hand-in."""

    platform: Platform = "plain"
    name: str | None = None
    user_id: str | None = None
    submitted_at: str | None = None  # ISO 8601, in the download's own time zone
    late: bool | None = None
    email: str | None = None
    attachment_id: str | None = None  # Canvas's number for the upload that feedback is tied to
    entry: str | None = None  # the download's name for that upload, on Canvas and Brightspace

    @property
    def time(self) -> datetime | None:
        """For comparing: a time with no zone is taken for UTC."""
        with suppress(ValueError):
            time = datetime.fromisoformat(self.submitted_at or "")
            return time if time.tzinfo else time.replace(tzinfo=UTC)
        return None


class Adjustment(msgspec.Struct, kw_only=True, frozen=True):
    """Points that the instructor added or took away."""

    points: float
    reason: str
    percent: float | None = None  # of the maximum, if the points were given in that way


class RubricItem(msgspec.Struct, kw_only=True, frozen=True):
    id: str
    text: str
    points: float


class WrittenAnswer(msgspec.Struct, kw_only=True):
    id: str  # of the question
    question: str
    max_score: float
    state: Literal["answered", "blank", "missing"] = "missing"  # blank: the stub is untouched
    text: str = ""
    file: str = ""
    # Decided by the instructor.
    score: float | None = None  # None until it is marked. A blank one has 0 from the start
    items: list[RubricItem] = []  # those of the rubric that it was given
    comment: str = ""


class Lateness(msgspec.Struct, kw_only=True, frozen=True):
    """How late a hand-in is. One that is known to be on time has none."""

    days: int | None  # begun since the deadline; None if that is not known
    penalty: float = 0  # the points taken off
    reason: str  # for the student


class Settlement(msgspec.Struct, kw_only=True, frozen=True):
    """The instructor's decision on a whole hand-in, or on a student without one."""

    score: float | None  # in place of all the marks; None if the automatic ones were accepted
    reason: str = ""  # for the student


class Outdated(msgspec.Struct, kw_only=True, frozen=True):
    """A decision about work that has since changed. It holds the grade, and is not applied."""

    kind: Literal["exercise", "question", "hand_in", "late", "absent", "mistake"]
    id: str = ""  # of the exercise or question
    text: str  # what was decided, and what has changed


class Automatic(msgspec.Struct, kw_only=True, frozen=True):
    """What grading gave for the fields that decisions change."""

    score: float | None
    held: list[str]
    flags: list[str]


class Scale(msgspec.Struct, kw_only=True, frozen=True):
    """The maximum of the column in a platform's sheet, to which scores are scaled."""

    maximum: float
    is_capped: bool = False  # it takes no grade above the maximum

    def grade(self, score: float, max_score: float) -> float:
        grade = score * self.maximum / (max_score or 1)
        return min(grade, self.maximum) if self.is_capped else grade


class Record(msgspec.Struct, kw_only=True):
    format: int = FORMAT
    student: str
    assignment: str = ""  # its name
    title: str = ""  # of the course, and of the assignment if it is one of several
    seed: int = 0
    score: float | None  # with all decisions; None if the grade is held
    max_score: float
    held: list[str] = []  # why there is no score, each with the way to settle it
    exercises: list[ExerciseResult] = []
    adjustments: list[Adjustment] = []
    notes: list[str] = []  # for the student
    flags: list[str] = []  # why the instructor should look at this hand-in
    files: dict[str, str] = {}  # module, or exercise if it stood elsewhere -> the file graded
    chosen_by_points: bool = False  # with other points, another copy of a module might count
    missing_modules: list[str] = []  # the assignment's modules for which no file was found
    unread: list[str] = []  # for each file that may hold work and could not be read, why
    like_reference: list[str] = []  # exercises that match the reference too well for chance
    older_checks: list[str] = []  # the modules whose checks have changed since it was packed
    origin: Origin = Origin()
    source: str = ""  # the input that the hand-in was graded from
    entries: list[str] = []  # the student's folders and files in that input
    person: str = ""  # who the roster says it is, as in "Doe, Jane (4021)"
    also_called: list[str] = []  # the student's other names, which adjustments may use
    work: str = ""  # a digest of the files; empty if they could not be attributed
    guarantees: list[str] = []  # what the confinement ensured
    fingerprint: str = ""  # a `Fingerprint`, as text
    scale: Scale | None = None  # only where the grade that is uploaded is not `score`
    written: list[WrittenAnswer] = []
    awaiting_marks: list[str] = []  # those of `held` that only ask for written answers' marks
    lateness: Lateness | None = None
    settlement: Settlement | None = None
    outdated: list[Outdated] = []
    handed_in: bool = True  # False for a mark that was given to somebody with no hand-in
    automatic: Automatic | None = None  # only where decisions changed `held` or `flags`

    @property
    def overall_mark(self) -> float | None:
        """The instructor's one mark for the whole, which replaces those of all the answers."""
        return self.settlement.score if self.settlement else None

    @property
    def points_so_far(self) -> float:
        """What the score would be if it were not held. It may be negative."""
        earned = self.overall_mark
        if earned is None:
            earned = sum(each.final_score for each in self.exercises)
            earned += sum(each.score or 0 for each in self.written)
        earned -= self.lateness.penalty if self.lateness else 0
        return round(earned + sum(each.points for each in self.adjustments), 2)

    @property
    def first_to_mend(self) -> ExerciseResult | None:
        """The first exercise that was attempted and fails, or else the first not started."""
        unfinished = (result for result in self.exercises if result.status != "passed")
        return min(unfinished, key=lambda result: result.status == "not_started", default=None)


class Fingerprint(NamedTuple):
    """Hashes of what a record was graded from. It is stored as `COURSE.POINTS-HAND_IN`."""

    course: str  # with the software and the options
    points: str
    hand_in: str = ""  # empty if the next run must make the record again

    @classmethod
    def of(cls, record: Record) -> "Fingerprint":
        assignment, _, hand_in = record.fingerprint.partition("-")
        course, _, points = assignment.partition(".")
        return cls(course, points, hand_in)

    def __str__(self) -> str:
        return f"{self.course}.{self.points}-{self.hand_in}"


def to_json(record: Record) -> bytes:
    return msgspec.json.format(msgspec.json.encode(record), indent=1) + b"\n"


def from_json(data: bytes) -> Record:
    return msgspec.json.decode(data, type=Record)
