"""Moodle: the names in its download and in its zip of feedback, and its worksheet."""

import re
from dataclasses import dataclass
from itertools import islice

from grader.errors import UsageError
from grader.platforms.labels import Label, student_of
from grader.record import Origin
from grader.rosters.gradebook import Gradebook, Person
from grader.rosters.sheets import cell, decimal_mark, decimals_in, number_in
from grader.rosters.tables import Table, filled, maximum_in, with_logins
from grader.views.cells import as_text

_NAME = re.compile(
    r"(?P<name>.*?)_(?:(?P<id>\d*)_)?assignsubmission_[a-z\d]+(?:_(?P<file>.*))?", re.DOTALL
)
_PARTICIPANT = re.compile(r"(\D+)(\d+)")
_ID_NUMBER = re.compile(r"(?:[A-Za-z]{0,3}\d{4,}[A-Za-z]?)?")
_TIME_OR_DASH = re.compile(r"-|(?=.*\d{4}).*\d[:.h] ?\d\d.*")
_NO = {"no", "nein", "non", "nee", "não", "nej", "nei", "ei", "nie", "ne", "nem", "nu", "hayır"}
_NO |= {"нет", "ні", "не", "όχι", "לא", "لا", "否", "いいえ", "아니오", "tidak", "không"}


@dataclass(frozen=True)
class _Columns:
    id: int
    names: list[int]
    aliases: list[int]
    groups: list[int]
    grade: int
    maximum: int | None
    changeable: list[int]  # where "Grade can be changed" may stand
    modified: int | None
    comments: list[int]  # none, or one


def label_of(name: str) -> Label | None:
    if not (found := _NAME.fullmatch(name)):
        return None
    origin = Origin(platform="moodle", name=found["name"], user_id=found["id"] or None)
    return Label(student_of(origin), origin, found["file"] or "")


def is_worksheet(table: Table) -> bool:
    if "identifier" in table.titles:
        return bool(table.columns("grade", "maximumgrade", "lastmodifiedgrade"))
    # In another language: a full header, and rows of a word and a number, with a maximum.
    rows = [row for _, row in islice(table.body(), 1)]
    if not rows or len(table.header) < 7 or not all(table.header):
        return False
    found = _PARTICIPANT.fullmatch(rows[0][0])
    is_word = found and (len(found[1]) > 3 or not found[1].isascii())
    return bool(is_word and any(map(number_in, rows[0][3:])) and _modified(table, rows, after=3))


def read_worksheet(table: Table, wanted: str | None) -> Gradebook:
    if "scale" in table.titles:
        raise UsageError("this assignment is graded on a scale. Set it to points in Moodle.")
    is_english, id_column = "identifier" in table.titles, table.column("identifier") or 0
    rows = {at: row for at, row in table.body() if _PARTICIPANT.fullmatch(cell(row, id_column))}
    columns = (
        _english(table, id_column, wanted)
        if is_english
        else _translated(table, list(rows.values()), wanted)
    )
    people = [
        Person(
            index,
            id=re.sub(r"\D", "", row[id_column]),
            name=", ".join(filled(row, columns.names)),
            aliases=with_logins(filled(row, columns.aliases)),
            groups=filled(row, columns.groups),
        )
        for index, row in rows.items()
    ]
    identity = [columns.id, *columns.names, *columns.aliases]
    modified = (
        "Last modified (grade)" if columns.modified is None else table.header[columns.modified]
    )
    maxima = [cell(row, columns.maximum) for row in rows.values()]
    grades = {index: cell(row, columns.grade) for index, row in rows.items()}
    head = [*(table.header[at] for at in (*identity, columns.grade)), modified]
    return Gradebook(
        platform="moodle",
        people=people,
        head=[head + [table.header[at] for at in columns.comments]],
        rows={
            index: [
                *(as_text(cell(row, at)) for at in identity),
                "",
                _time(row, columns.modified),
                *(cell(row, at) for at in columns.comments),
            ]
            for index, row in rows.items()
        },
        comments=len(head) if columns.comments else None,
        column=len(identity),
        maximum=maximum_in(maxima),
        grades=grades,
        decimals=decimals_in([*maxima, *grades.values()]) if any(maxima) else 2,
        left_alone={
            index: "locked in Moodle"
            for index, row in rows.items()
            if any(text.casefold() in _NO for text in filled(row, columns.changeable))
        },
        # Moodle reads numbers in its own language, whatever a spreadsheet has made of them since.
        decimal_mark="." if is_english else decimal_mark(maxima, ","),
    )


def _english(table: Table, id_column: int, wanted: str | None) -> _Columns:
    if "grade" not in table.titles:
        raise UsageError("it has no column Grade. In Moodle, set the assignment to points.")
    return _Columns(
        id=id_column,
        names=table.columns("fullname"),
        aliases=table.columns("emailaddress", "idnumber", "username"),
        groups=table.columns("group"),
        grade=table.one_column(table.columns("grade"), wanted),
        maximum=table.column("maximumgrade"),
        changeable=table.columns("gradecanbechanged"),
        modified=table.column("lastmodifiedgrade"),
        comments=table.columns("feedbackcomments")[:1],
    )


def _translated(table: Table, rows: list[list[str]], wanted: str | None) -> _Columns:
    """The order is the same in every language, but some columns come and go with the settings."""
    before_a_maximum = [
        index
        for index in range(2, len(table.header))
        if len(numbers := {number_in(cell(row, index + 1)) for row in rows}) == 1 and all(numbers)
    ]
    if not before_a_maximum:
        raise UsageError("it has no maximum grade. In Moodle, set the assignment to points.")
    grade = table.one_column(before_a_maximum, wanted)
    addresses = [at for at in range(2, grade) if any("@" in cell(row, at) for row in rows)]
    others = [index for index in range(2, grade) if index not in addresses]
    id_numbers = [at for at in others if all(_ID_NUMBER.fullmatch(cell(row, at)) for row in rows)]
    modified = _modified(table, rows, after=grade + 1)
    if modified is None:
        raise UsageError("its column for when a grade was last modified is gone. Download it anew.")
    return _Columns(
        id=0,
        names=[1],
        aliases=addresses + [at for at in id_numbers if any(cell(row, at) for row in rows)],
        groups=others,  # the status among them is no team's name, and so does no harm
        grade=grade,
        maximum=grade + 1,
        changeable=[grade + 2, grade + 3],
        modified=modified,
        comments=[modified + 1] if len(table.header) == modified + 2 else [],
    )


def _modified(table: Table, rows: list[list[str]], after: int) -> int | None:
    """The time of the grade is in the last column of times. Only comments can follow it."""
    for index in reversed(range(after + 1, len(table.header))):
        texts = [cell(row, index) for row in rows]
        is_titled_so = table.header[index].endswith((")", "）"))
        if all(_TIME_OR_DASH.fullmatch(text) or (is_titled_so and not text) for text in texts):
            return index
    return None


def _time(row: list[str], column: int | None) -> str:
    text = cell(row, column)
    return "-" if text in ("", "-") else as_text(text)


def feedback_name(origin: Origin) -> str | None:
    """For "Upload multiple feedback files in a zip"."""
    # Moodle goes by the number, which it looks for after the first underscore.
    name = re.sub(r"[\W_]+", " ", origin.name or "").strip() or "Participant"
    return origin.user_id and f"{name}_{origin.user_id}_assignsubmission_file/feedback.html"
