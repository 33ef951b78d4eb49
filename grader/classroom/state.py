"""A class as it stands: the stored records, with the decisions that apply to them now."""

import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from difflib import get_close_matches
from functools import cached_property
from typing import Self

from msgspec.structs import replace

from grader.classroom import adjustments
from grader.classroom.current import identified
from grader.classroom.fingerprints import is_graded_from
from grader.classroom.notices import listed
from grader.classroom.publishing import withdraw_sheets
from grader.classroom.rescaling import scale_for
from grader.classroom.roster import Roster
from grader.classroom.store import Store, write_if_changed
from grader.course.deadline import Deadline
from grader.decisions.final import as_graded, final_record
from grader.decisions.ledger import ADJUSTMENTS, CLASS, Ledger
from grader.errors import UsageError
from grader.handins.handin import HandIn
from grader.record import Record, to_json
from grader.reports.pages import feedback_page


class ClassState:
    """`stored` has the records in brief. `hand_ins` are those of a run of `grade`, by student."""

    def __init__(
        self,
        store: Store,
        stored: Mapping[str, Record],
        deadline: Deadline,
        roster: Roster | None,
        hand_ins: Mapping[str, HandIn] | None = None,
    ) -> None:
        self._store, self._stored, self._deadline = store, stored, deadline
        self._roster = roster
        self._people, self._hand_ins = roster.people if roster else None, hand_ins or {}
        self.graded = {name: self._graded(each) for name, each in stored.items() if each.handed_in}
        everyone: list[HandIn | Record] = [*self.graded.values(), *self._hand_ins.values()]
        names = {each.student: each.student for each in everyone}
        names = {name: each.student for each in everyone for name in each.also_called} | names
        self._names = {_composed(name): student for name, student in names.items()} | names
        self.reload_decisions()

    def reload_decisions(self) -> Self:
        self.graded = {name: each for name, each in self.graded.items() if each.handed_in}
        self.ledger = Ledger(self._store.folder, self.resolve)
        absent = [name for name, each in self.ledger.by_student.items() if each.absent]
        for name in absent:
            if name not in self.graded and name not in self._hand_ins and self.graded:
                self.graded[name] = replace(self.no_hand_in, student=name, person=name)
        return self

    def resolve(self, name: str) -> str | None:
        """The present name of a student. One with no hand-in goes by the roster's label."""
        if student := self._names.get(name):
            return student
        if not self._people or (place := self._people.look_up(name)) is None:
            return None
        own = self.claims.get(place)
        return own[0].student if own else self._people.label(place)

    @cached_property
    def claims(self) -> dict[int, list[Record]]:
        handed_in = (each for each in self.graded.values() if each.handed_in)
        return self._people.claims(handed_in) if self._people else {}

    def records(self) -> list[Record]:
        """With the decisions applied, in brief, and in the order of the sheets."""
        names = sorted(self.graded, key=lambda name: (name.casefold(), name))
        return [self._final(self.graded[name]) for name in names]

    def record(self, student: str) -> Record:
        """With the decisions applied, and in full."""
        if student not in self.graded:
            raise UsageError(f"There is no student {student!r}.")
        graded = self.graded[student]
        return self._final(self._graded(self._store.read(student)) if graded.handed_in else graded)

    def require_known_names(self, exercises: Collection[str]) -> None:
        """Refuse a decision on a misspelt student or exercise, which would do nothing."""
        folder, ledger = self._store.folder, self.ledger
        for name, path in ledger.unknown.items():
            advice = _did_you_mean(name, self._names) or "Use the names in grades.csv."
            raise UsageError(f"{path}: there is no student {name!r}. {advice}")
        named = {it.exercise: ADJUSTMENTS for it in ledger.adjustments.adjustment if not it.about}
        named |= {it.exercise: CLASS for it in ledger.class_file.mistake if it.out_of is None}
        for id, file in named.items():
            if id is not None and id not in exercises:
                advice = _did_you_mean(id, exercises) or "Use the columns of grades.csv."
                raise UsageError(f"{folder / file}: there is no exercise {id!r}. {advice}")

    def pin(self) -> None:
        """Tie the decisions that were typed by hand to the work as it is now."""
        self.ledger.pin(self.graded)
        adjustments.keep_copy(self._store)

    def save(self, students: Iterable[str]) -> None:
        """Bring these students' records and pages up to date. Nothing is graded for that."""
        store = self._store
        for name in students:
            if name not in self.graded:
                if name in self._stored:  # a mark without a hand-in, which no longer applies
                    withdraw_sheets(store)
                    store.retire(self._stored[name])
                continue
            is_current = self._final(self.graded[name]) == self._stored.get(name)
            if is_current and store.has_page(name):
                continue
            record = self.record(name)
            if is_current:
                write_if_changed(store.page_path(name), feedback_page(record))
            else:
                withdraw_sheets(store)
                store.write(name, to_json(record), feedback_page(record))

    def save_all(self) -> list[Record]:
        self.pin()
        self.save(sorted({*self._stored, *self.graded}))
        return self.records()

    def notices(self, records: list[Record]) -> list[str]:
        ledger, deadline = self.ledger, self._deadline
        late = {each.student: each.lateness for each in records if each.lateness}
        unknown = [it.student for it in records if it.lateness and it.lateness.days is None]
        held = {each.student for each in records if each.score is None}
        made = {
            (it.id, name) for each in records for it in each.exercises for name in it.decided_for
        }
        lists = {
            "Late": [name for name, each in late.items() if each.days],
            "It is not known how late these are, if at all, so nothing is taken off": [
                name for name in unknown if name not in held
            ],
            "Extensions that do nothing, as the assignment has no `due`": [
                name for name, each in ledger.by_student.items() if each.until and not deadline.due
            ],
            "Decisions on mistakes that nobody has made": [
                f"{each.cause} in {each.exercise}"
                for each in ledger.class_file.mistake
                if (each.exercise, each.cause) not in made
            ],
            "Decisions on students who have no record": [each.name for each in ledger.orphans],
        }
        return listed(lists)

    def _graded(self, stored: Record) -> Record:
        hand_in = self._hand_ins.get(stored.student)
        graded = as_graded(stored)
        if hand_in and is_graded_from(stored, hand_in):
            identified(graded, hand_in)
        return graded

    def _final(self, graded: Record) -> Record:
        decisions, team = self.ledger.of(graded.student), self._teams.get(graded.student, "")
        record = final_record(graded, decisions, self._deadline, team)
        record.scale = scale_for(record, self._roster)
        return record

    @cached_property
    def _teams(self) -> dict[str, str]:
        return self._people.with_team_hand_in_too(self.claims.values()) if self._people else {}

    @cached_property
    def no_hand_in(self) -> Record:
        kinds = Counter((it.assignment, it.title, it.max_score) for it in self.graded.values())
        name, title, max_score = kinds.most_common(1)[0][0]
        record = Record(student="", score=None, max_score=max_score, handed_in=False)
        return replace(record, assignment=name, title=title)


def _composed(name: str) -> str:
    """A zip from macOS spells an accent as a letter of its own, and a keyboard does not."""
    return unicodedata.normalize("NFC", name)


def _did_you_mean(name: str, known: Iterable[str]) -> str:
    close = get_close_matches(name, list(known), n=1)
    return f"Did you mean {close[0]!r}?" if close else ""
