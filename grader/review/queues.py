"""The queues of pages that the instructor works through."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from grader.decisions.marks import causes_of
from grader.record import ExerciseResult, Outdated, Record, WrittenAnswer
from grader.reports import statistics
from grader.rosters.history import ChangedGrade


class Location(NamedTuple):
    """A page with something to decide: a student's own, or that of one of their answers."""

    student: str
    page: str = "student"  # or "exercise", "question" or "rubric"
    id: str = ""


@dataclass(frozen=True)
class Queue:
    title: str
    locations: list[Location]
    waiting: set[str] | None = None  # the students still to mark, if everyone needs a mark

    @property
    def start(self) -> Location | None:
        waiting = (each for each in self.locations if each.student in (self.waiting or ()))
        return next(waiting, next(iter(self.locations), None))

    def neighbours(self, here: Location) -> tuple[Location | None, int | None, Location | None]:
        """The previous page, this one's number, and the next. A settled page has left the queue."""
        if here not in self.locations:
            return None, None, self.start
        at = self.locations.index(here)
        padded = [None, *self.locations, None]
        return padded[at], at + 1, padded[at + 2]

    def after_saving(self, here: Location) -> Location | None:
        """The next page that is still to mark. At the end it wraps round to the skipped ones."""
        _, number, after = self.neighbours(here)
        if self.waiting is None or number is None:
            return after
        others = self.locations[number:] + self.locations[: number - 1]
        return next((each for each in others if each.student in self.waiting), None)


def everyone(records: list[Record]) -> Queue:
    return Queue("All students", [Location(each.student) for each in records])


def answers_of(records: list[Record]) -> Queue:
    locations = [
        Location(record.student, page, each.id)
        for record in records
        for page, parts in (("exercise", record.exercises), ("question", record.written))
        for each in parts
    ]
    return Queue("This student's answers", locations)


def exercise(records: list[Record], id: str, cause: str | None = None) -> Queue:
    """Failures with no diagnosis come first, as they need a person most. Then each mistake's.

    Only what was graded counts, so that no decision changes the order.
    """
    results = {it.student: own for it in records for own in it.exercises if own.id == id}
    sizes = Counter(tuple(causes_of(each)) for each in results.values())

    def sort_key(result: ExerciseResult) -> tuple[object, ...]:
        causes = tuple(causes_of(result))
        kind = result.status == "not_started", result.status == "passed"
        return *kind, len(causes), -sizes[causes], causes, result.score

    students = [name for name in results if cause is None or cause in causes_of(results[name])]
    students.sort(key=lambda name: sort_key(results[name]))
    title = "Answers to this exercise" if cause is None else "Answers with this mistake"
    return Queue(title, [Location(name, "exercise", id) for name in students])


def question(records: list[Record], id: str) -> Queue:
    own = [each for each in records if any(answer.id == id for answer in each.written)]
    locations = [Location(each.student, "question", id) for each in own]
    waiting = {each.student for each in own if any(it.id == id for it in unmarked(each))}
    return Queue("Answers to this question", locations, waiting)


def unmarked(record: Record) -> list[WrittenAnswer]:
    """A mark for the whole hand-in stands in for those of its answers."""
    if record.overall_mark is not None:
        return []
    return [each for each in record.written if each.score is None]


def held(records: list[Record]) -> Queue:
    """Written marks and outdated decisions have queues of their own, and are left out."""

    def has_another_cause(record: Record) -> bool:
        return len(statistics.why_held(record)) > len(record.outdated) + len(record.awaiting_marks)

    own = (each for each in records if each.score is None and has_another_cause(each))
    return Queue("Held", [Location(each.student) for each in own])


def needing_a_look(records: list[Record]) -> Queue:
    locations = [Location(record.student) for record, _ in statistics.needing_a_look(records)]
    return Queue("Worth a look", locations)


def changed(records: list[Record]) -> Queue:
    locations = (location_of(record, each) for record in records for each in record.outdated)
    return Queue("Changed since you decided", list(dict.fromkeys(locations)))


def changed_on_platform(grades: list[ChangedGrade]) -> Queue:
    students = dict.fromkeys(each.student for each in grades if not each.choice)
    return Queue("Changed on the platform", [*map(Location, students)])


def location_of(record: Record, outdated: Outdated) -> Location:
    """Where the decision is confirmed or dropped."""
    page = "exercise" if outdated.kind == "mistake" else outdated.kind
    location = Location(record.student, page, outdated.id)
    return location if location in answers_of([record]).locations else Location(record.student)
