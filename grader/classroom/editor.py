"""Reads and changes the decisions of an output folder, while others may be doing the same.

A change is on disk when its method returns, and so are one student's record and page. The sheets
are removed until `publish`, which also rewrites the pages after a change for the whole class.
"""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from pathlib import Path

from grader.classroom import adjustments, remembered
from grader.classroom.changed_grades import changed_grades
from grader.classroom.publishing import publish, withdraw_sheets
from grader.classroom.roster import Roster
from grader.classroom.state import ClassState
from grader.classroom.store import GRADES, Store
from grader.course.typed_toml import read_toml
from grader.decisions import editing, snapshots
from grader.decisions.entries import ClassFile, MistakeMark
from grader.decisions.ledger import CLASS
from grader.errors import UsageError
from grader.record import ExerciseResult, Record, RubricItem, WrittenAnswer
from grader.reports.summary import Outcome
from grader.rosters.history import ChangedGrade
from grader.rosters.people import People
from grader.views.cells import points


class Conflict(UsageError):
    """What was on the screen has changed meanwhile, in another tab or by a run of `grade`."""


class DecisionEditor:
    """Threads may share one. Whatever is refused raises UsageError, and changes nothing."""

    def __init__(self, folder: Path) -> None:
        self.store, self._mutex = Store(folder), threading.RLock()
        self._roster: tuple[object, Roster | None] = None, None
        if not self.store.read_all()[0]:
            raise UsageError(f"{folder} holds no grades. Give the --out of `sgdkit grade`.")

    def state(self) -> ClassState:
        """All as it is now. Use it to read several things at once."""
        with self._mutex:
            deadline = remembered.deadline_of(self.store.folder)
            stored = self.store.read_all()[0]
            adjustments.ensure_file(self.store, stored.values())
            return ClassState(self.store, stored, deadline, self.roster())

    def records(self) -> list[Record]:
        """With the decisions applied, and in brief: without checks, code and notes."""
        return self.state().records()

    def record(self, student: str) -> Record:
        return self.state().record(student)

    def roster(self) -> Roster | None:
        folder = self.store.folder
        owners = read_toml(folder / CLASS, ClassFile).owner
        kept = remembered.roster_of(folder)
        key = kept, kept and kept[0].read_bytes(), owners
        if key != self._roster[0]:
            roster = Roster(*kept) if kept else None
            if roster:
                roster.people = roster.people.with_owners({it.hand_in: it.person for it in owners})
            self._roster = key, roster
        return self._roster[1]

    def without_hand_in(self) -> list[str]:
        """The roster's people whom no hand-in belongs to, by the labels that other methods take."""
        roster, claims = self.roster(), self.state().claims
        labels = roster.people.labels() if roster else []
        return [label for place, label in enumerate(labels) if place not in claims]

    def changed_grades(self, records: list[Record]) -> list[ChangedGrade]:
        """Those that were changed on the platform, whether or not they are settled."""
        if not (roster := self.roster()):
            return []
        return [*changed_grades(self.store.folder, roster, roster.claims_by_row(records)).values()]

    def mistakes(self) -> list[MistakeMark]:
        return read_toml(self.store.folder / CLASS, ClassFile).mistake

    def rubric(self, question: str) -> tuple[str, list[RubricItem]]:
        """A good answer, and the items with what they are worth in this assignment."""
        state = self.state()
        rubric, max_score = state.ledger.rubrics.get(question), _points_of(state, question)
        return (rubric.answer, [*rubric.scaled(max_score).values()]) if rubric else ("", [])

    @property
    def is_published(self) -> bool:
        return (self.store.folder / GRADES).exists()

    def publish(self) -> Outcome:
        """Bring all records, pages and sheets up to date. Changes wait until that is done."""
        with self.store.deciding():
            state = self.state()
            state.require_known_names({it.id for r in state.graded.values() for it in r.exercises})
            records = state.save_all()
            notices = [*remembered.notices_of(self.store.folder), *state.notices(records)]
            outcome = Outcome(records, graded=0, notices=notices)
            publish(self.store, outcome, self.roster())
            return outcome

    def mark_exercise(self, student: str, id: str, score: float | None, comment: str = "") -> None:
        """With no score the mark is the automatic one, or that for its mistake."""
        with self._editing_hand_in(student) as (state, graded):
            _require_within(score, _with_id(graded.exercises, id).max_score)
            values = {"score": score, "comment": comment or None}
            editing.decide(state.ledger, graded, ("exercise", id), values)

    def mark_answer(
        self,
        student: str,
        id: str,
        items: Sequence[str] | None,
        score: float | None = None,
        comment: str = "",
    ) -> None:
        """No items are worth 0, and None leaves it unmarked. A score outranks the items."""
        with self._editing_hand_in(student) as (state, graded):
            _require_within(score, _with_id(graded.written, id).max_score)
            rubric = state.ledger.rubrics.get(id)
            if lost := [it for it in items or () if not rubric or it not in rubric.items]:
                raise Conflict(f"The rubric has no item {lost[0]!r}.")
            listed = None if items is None else list(items)
            values = {"items": listed, "score": score, "comment": comment or None}
            editing.decide(state.ledger, graded, ("question", id), values)

    def accept(self, student: str, reason: str = "") -> None:
        """Let a held hand-in's automatic marks count."""
        with self._editing_hand_in(student) as (state, graded):
            if not graded.exercises:
                raise UsageError("It was not graded, so there are no marks to accept.")
            values = {"accept": True, "score": None, "reason": reason or None}
            editing.decide(state.ledger, graded, ("hand_in", ""), values)

    def give_mark(self, student: str, score: float, reason: str = "") -> None:
        """For a whole hand-in, or for one of `without_hand_in`. Lateness still counts."""
        with self._editing_student(student) as (state, name):
            graded = state.graded.get(name)
            _require_within(score, (graded or state.no_hand_in).max_score)
            if graded and graded.handed_in:
                if (roster := self.roster()) and not (
                    graded.work or roster.people.owners_of(graded)
                ):
                    raise UsageError("A mark would reach nobody. First say whose hand-in it is.")
                values = {"accept": None, "score": score, "reason": reason or None}
                editing.decide(state.ledger, graded, ("hand_in", ""), values)
            else:
                values = {"score": score, "reason": reason or None}
                editing.enter(state.ledger, name, "absent", values)

    def assign(self, student: str, person: str) -> None:
        """Say whose a hand-in is. It stays held until `grade` has marked it as theirs."""
        with self._editing_hand_in(student) as (state, graded):
            people = self._people()
            editing.name_owner(state.ledger, graded.student, people.label(people.require(person)))

    def settle_changed_grade(
        self, person: str, keep: bool = False, replace: float | None = None
    ) -> None:
        """Keep their grade on the platform, or let the upload replace that one. Or else neither."""
        with self._locked() as state:
            people = self._people()
            place, values = people.require(person), {"keep": keep or None, "replace": replace}
            editing.decide_platform_grade(
                state.ledger, people.label(place), lambda it: people.look_up(it) == place, values
            )

    def set_days_late(self, student: str, days: int) -> None:
        with self._editing_hand_in(student) as (state, graded):
            editing.decide(state.ledger, graded, ("late", ""), {"days": days})

    def extend(self, student: str, until: date) -> None:
        """`until` is a time, or a date for the end of that day."""
        with self._editing_student(student) as (state, name):
            editing.enter(state.ledger, name, "extension", {"until": until})

    def adjust(
        self, student: str, reason: str, points: float | None = None, percent: float | None = None
    ) -> None:
        with self._editing_student(student) as (state, name):
            values = {"points": points, "percent": percent, "reason": reason}
            editing.enter(state.ledger, name, "adjustment", values)

    def confirm(self, student: str, kind: str, id: str = "") -> None:
        """Let one of the record's `outdated` decisions apply to the work as it is now."""
        with self._editing_hand_in(student) as (state, graded):
            editing.confirm(state.ledger, state.graded, graded, (kind, id))

    def drop(self, student: str, kind: str, id: str = "") -> None:
        """`kind` is that of an `Outdated`, "extension", "owner", or "adjustment" with its index."""
        with self._editing_student(student) as (state, name):
            editing.drop(state.ledger, state.graded.get(name), name, (kind, id))

    def mark_mistake(
        self, exercise: str, cause: str, score: float | None, comment: str = ""
    ) -> None:
        """For all who made it, now or later. With neither score nor comment, it is dropped."""
        with self._locked() as state:
            results = [it for each in state.graded.values() for it in each.exercises]
            _require_within(score, _with_id(results, exercise).max_score)
            editing.mark_mistake(state.ledger, state.graded, exercise, cause, score, comment)

    def set_rubric_item(self, question: str, id: str | None, text: str, points: float) -> str:
        """Rewords or reweights an item for all who have it. With no id it adds one."""
        with self._locked() as state:
            max_score = _points_of(state, question)
            return editing.set_item(state.ledger, question, max_score, id, text, points)

    def drop_rubric_item(self, question: str, id: str) -> None:
        """The answers that have it are brought up again."""
        with self._locked() as state:
            editing.drop_item(state.ledger, question, id)

    @contextmanager
    def transaction(self, student: str) -> Iterator[tuple[ClassState, snapshots.Revision]]:
        """Changes for one student or the class, of which all are saved, or none if one is refused.

        Nobody else writes meanwhile. The revision is filled in at the end, for `undo`.
        """
        with self._locked() as state:
            before = snapshots.take(state.ledger.paths_for(student))
            revision = snapshots.Revision(student)
            try:
                yield state, revision
            except (UsageError, OSError):
                self._restore(student, snapshots.outdated(before))
                raise
            revision.before = snapshots.outdated(before)
            revision.after = snapshots.take(revision.before)

    def undo(self, revision: snapshots.Revision) -> None:
        with self.store.deciding():
            if snapshots.outdated(revision.after):
                raise Conflict("This cannot be undone, as its file was edited since.")
            self._restore(revision.student, revision.before)

    def _people(self) -> People:
        if not (roster := self.roster()):
            raise UsageError("There is no roster. Give `sgdkit grade` one, with --roster.")
        return roster.people

    def _restore(self, student: str, files: snapshots.Snapshot) -> None:
        if files:
            withdraw_sheets(self.store)
            snapshots.restore(files)
            self.state().save([student])

    @contextmanager
    def _locked(self) -> Iterator[ClassState]:
        with self.store.deciding():
            state = self.state()
            state.ledger.before_change = lambda: withdraw_sheets(self.store)
            yield state

    @contextmanager
    def _editing_student(self, name: str) -> Iterator[tuple[ClassState, str]]:
        with self._locked() as state:
            if not (student := state.resolve(name)):
                raise UsageError(f"There is no student {name!r}.")
            yield state, student
            after = state.reload_decisions()
            after.pin()
            after.save([student])

    @contextmanager
    def _editing_hand_in(self, name: str) -> Iterator[tuple[ClassState, Record]]:
        with self._editing_student(name) as (state, student):
            if student not in state.graded:
                raise UsageError(f"{student} has no hand-in.")
            yield state, state.graded[student]


def _with_id(
    parts: Sequence[ExerciseResult | WrittenAnswer], id: str
) -> ExerciseResult | WrittenAnswer:
    if found := next((each for each in parts if each.id == id), None):
        return found
    raise UsageError(f"There is no {id!r} to mark.")


def _points_of(state: ClassState, question: str) -> float:
    answers = [it for each in state.graded.values() for it in each.written]
    return _with_id(answers, question).max_score


def _require_within(score: float | None, max_score: float) -> None:
    if score is not None and not 0 <= score <= max_score:
        raise UsageError(f"The mark must be from 0 to {points(max_score)}.")
