"""Keeps the upload from replacing a grade that was changed on the platform."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import msgspec

from grader.classroom.roster import Roster
from grader.classroom.store import SETTINGS, write_if_changed
from grader.course.typed_toml import read_toml
from grader.decisions.entries import ClassFile, PlatformGrade
from grader.decisions.ledger import CLASS
from grader.errors import UsageError
from grader.record import Record
from grader.rosters.history import ChangedGrade, History, changed_rows, is_shown_as, with_upload
from grader.rosters.sheets import grade_in
from grader.rosters.upload import Claims, grades_to_upload

_FILE = f"{SETTINGS}/offered.json"


class _Stored(msgspec.Struct):
    format: Literal[1]
    columns: dict[str, History]  # by `Gradebook.column_key`


@dataclass(frozen=True)
class Upload:
    sheet: bytes
    notices: list[str]
    unsettled: list[ChangedGrade]
    left_out: set[str]  # the students whose feedback would give another mark than the platform


def offer_upload(out: Path, roster: Roster, records: list[Record]) -> Upload:
    """Its grades are remembered before the sheet is written, so none can be uploaded unknown."""
    book, claims = roster.book, roster.claims_by_row(records)
    stored, offered = _read(out), grades_to_upload(book, claims)
    history = stored.columns.get(book.column_key)
    changed = _changed(out, roster, claims, history, offered)
    kept = {row: each for row, each in changed.items() if each.choice != "replace"}
    grades = {row: it for row, it in offered.items() if row not in kept}
    if book.grades:  # a class list has none
        stored.columns[book.column_key] = with_upload(book, history, grades)
        write_if_changed(out / _FILE, msgspec.json.encode(stored) + b"\n")
    return Upload(
        *roster.filled_in(records, claims, kept),
        unsettled=[each for each in kept.values() if not each.choice],
        left_out={it.student for it in kept.values()} - {claims[row][0].student for row in grades},
    )


def changed_grades(out: Path, roster: Roster, claims: Claims) -> dict[int, ChangedGrade]:
    """By row. Those that the instructor has decided on are among them."""
    history = _read(out).columns.get(roster.book.column_key)
    return _changed(out, roster, claims, history, grades_to_upload(roster.book, claims))


def _changed(
    out: Path, roster: Roster, claims: Claims, history: History | None, grades: dict[int, float]
) -> dict[int, ChangedGrade]:
    book = roster.book
    changed = changed_rows(book, history)
    decided = _decisions(out / CLASS, roster)
    # A grade to keep stays out whatever the roster shows, since that may be an old one.
    changed |= {row for row, each in decided.items() if each.keep}
    found = {}
    for person in book.people:
        row = person.row
        if row in changed and row in grades:
            theirs = grade_in(book.grades.get(row, ""))
            if not is_shown_as(book, grades[row], theirs):
                student, choice = claims[row][0].student, _choice(decided.get(row), theirs)
                found[row] = ChangedGrade(person.label, student, theirs, grades[row], choice)
    return found


def _decisions(path: Path, roster: Roster) -> dict[int, PlatformGrade]:
    by_row = {}
    for each in read_toml(path, ClassFile).platform_grade:
        if (place := roster.people.look_up(each.person)) is None:
            raise UsageError(
                f"{path}: the roster has nobody called {each.person!r}, or several. Give their id "
                "in that [[platform_grade]], or delete it."
            )
        by_row[roster.book.people[place].row] = each
    return by_row


def _choice(
    decision: PlatformGrade | None, theirs: float | None
) -> Literal["keep", "replace"] | None:
    if decision and decision.keep:
        return "keep"
    return "replace" if decision and decision.replace == theirs else None


def _read(out: Path) -> _Stored:
    try:
        return msgspec.json.decode((out / _FILE).read_bytes(), type=_Stored)
    except FileNotFoundError:
        return _Stored(format=1, columns={})
    except ValueError as error:
        raise UsageError(
            f"{out / _FILE} is damaged, or from a newer sgdkit ({error}). If you delete it, the "
            "next upload replaces even the grades that were changed on the platform."
        ) from None
