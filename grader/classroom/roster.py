"""The roster: its people, for telling whose work is whose, and its sheet, for their grades."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from grader.errors import UsageError
from grader.handins.handin import HandIn
from grader.platforms.gradebooks import read_gradebook
from grader.record import Record, Scale
from grader.rosters.history import ChangedGrade
from grader.rosters.people import People
from grader.rosters.upload import Claims, scale_of, upload_sheet
from grader.words import some_of


class Roster:
    def __init__(self, path: Path, column: str | None = None, assignment: str = "") -> None:
        self._path = path
        self.book = read_gradebook(path, column, assignment)
        self.platform = self.book.platform  # `publish` prints its next steps
        self.people = People(self.book.people, self.platform)

    def require_some_of(self, hand_ins: list[HandIn], records: Iterable[Record] = ()) -> None:
        for each in hand_ins:
            if each.origin.platform == "plain":
                match = self.people.named_in(each.student)
            else:
                match = self.people.match_user(each.origin)
            if each.person or match.people or self.people.team(each.origin):
                return
        is_nameless = not any(each.name for each in self.book.people)
        if is_nameless and hand_ins[0].origin.platform == "brightspace":
            raise UsageError(
                f"{self._path} has no names, and Brightspace's download has nothing else to go by. "
                "Export it again with Last Name and First Name ticked."
            )
        if not self.people.claims(records):
            raise UsageError(
                f"No hand-in belongs to anyone in {self._path}: {hand_ins[0].student!r}, for one, "
                "is not on it. Is it the sheet of this course and assignment?"
            )

    def scale_of(self, record: Record) -> Scale:
        return scale_of(self.book, record)

    def claims_by_row(self, records: list[Record]) -> Claims:
        claims = self.people.claims(records)
        return {self.book.people[at].row: self._counting(own) for at, own in claims.items()}

    def filled_in(
        self, records: list[Record], claims: Claims, kept: Mapping[int, ChangedGrade]
    ) -> tuple[bytes, list[str]]:
        """The sheet to upload, and notices."""
        sheet, notices = upload_sheet(self.book, claims, records, kept)
        groups = [
            f"{record.origin.name} to {person.label}"
            for place, person in enumerate(self.book.people)
            if person.row not in kept
            for record in claims.get(person.row, ())
            if record.origin.platform == self.platform == "canvas" and record.score is not None
            if not self.people.has_name(place, record.origin.name or "")
        ]
        if groups:
            notices.append(
                "A group's grade goes to the one member whom the download names, and Canvas's "
                f"import passes it on to the others ({len(groups):,}): {'; '.join(groups)}."
            )
        if accented := [each.name for each in self.book.people if each.other_readings]:
            notices.append(
                "The roster is not in Unicode, and was read as Windows-1252. If names like "
                f"{some_of(accented, 3)} look wrong, save it as .xlsx or as CSV UTF-8, and give "
                "--roster again before you upload."
            )
        return sheet, notices

    def _counting(self, claim: list[Record]) -> list[Record]:
        """A student's own hand-in that the instructor has settled outranks their team's."""
        own = [each for each in claim if not self.people.team(each.origin)]
        return own if len(own) == 1 and own[0].settlement else claim
