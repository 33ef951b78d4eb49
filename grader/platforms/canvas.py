"""Canvas: the names in its download, its gradebook, and the sheet that its importer wants."""

import re
from collections import defaultdict
from itertools import islice, takewhile

from msgspec.structs import replace

from grader.handins.entries import Modules, by_different_students, entries_of
from grader.handins.handin import HandIn
from grader.platforms.labels import Label, student_of
from grader.record import Origin
from grader.rosters.gradebook import Gradebook, Person
from grader.rosters.people import People
from grader.rosters.sheets import cell, decimal_mark, number_in
from grader.rosters.tables import (
    NUMBER_IN_TITLE,
    Table,
    filled,
    maximum_in,
    plain_id,
    title_key,
    with_logins,
)
from grader.views.cells import as_text, points
from grader.words import some_of

_NUMBER = r"[1-9]\d{0,19}"
_END = rf"(?:(?P<upload>{_NUMBER})_(?P<file>.+)|(?:text|link)\.html)"
_ID = rf"(?P<late>_LATE|_late)?_(?P<id>{_NUMBER})_{_END}"
# Canvas takes the underscores from a number inside a name, but not from one at its end.
_NAME = r"(?:(?!_\d+_)[^A-Z\s])*?"
_FORMS = (
    re.compile(rf"(?P<name>{_NAME}){_ID}"),
    re.compile(rf"(?P<name>{_NAME}_\d+){_ID}"),
    re.compile(rf"(?P<late>LATE_)?(?P<name>anon_[A-Za-z\d]+)_{_END}"),
)
# A date in a name, as in ann_2026_10_01.zip, reads like Canvas's two numbers.
_YEAR, _DAY = r"20[2-9]\d", r"[0-3]?\d"
_DATED = re.compile(
    rf"[^\d]*_(?:{_YEAR}_{_DAY}_{_DAY}|{_DAY}_{_DAY}_{_YEAR}|{_YEAR}[01]\d[0-3]\d_\d{{1,6}})(?!\d)"
)

_NAMES = ("student", "lastname", "firstname")
_ALIASES = ("sisuserid", "sisloginid")
_SIS_COLUMNS = {
    "sisloginid": "SIS Login ID",
    "sisuserid": "SIS User ID",
    "integrationid": "Integration ID",
}
_IDENTITY = (*_NAMES, "id", *_SIS_COLUMNS, "rootaccount", "section")
_TOTAL = re.compile(r"(?:current|final|override)(?:score|points|grade|status)")
_TAKES_NO_GRADE = {"EX": "excused (EX)", "N/A": "not assigned, or hidden (N/A)"}


def labels_of(names: list[str], people: People | None) -> dict[str, Label]:
    """People too write names like hw_1_2026_ann.py, so they must keep all of Canvas's rules."""
    parses = {name: found for name in names if (found := _parses(name))}
    usual_lengths = {len(str(each[0].order[0])) for each in parses.values() if len(each) == 1}
    labels = {
        name: max(found, key=lambda label: _plausibility(label, usual_lengths, people))
        for name, found in parses.items()
    }
    uploads: dict[int, set[str]] = defaultdict(set)
    for label in labels.values():
        uploads[label.order[0]].add(f"{label.origin.name}/{label.file}")
    # An upload has a number of its own, though each member of a group may have a copy.
    if any(len(files) > 1 for upload, files in uploads.items() if upload):
        return {}
    if people and any(people.owners_of_origin(label.origin) for label in labels.values()):
        return labels
    rests = (name.removeprefix(label.origin.name or "") for name, label in labels.items())
    if people and any(_is_someones(rest, people) for rest in rests):
        return {}
    # One name among others that Canvas did not make is a coincidence.
    is_alone = len({label.student for label in labels.values()}) == 1
    return {} if is_alone and len(labels) < len(names) else labels


def _is_someones(text: str, people: People) -> bool:
    """A short number does not count, since it was already tried as one of Canvas's ids."""
    match = people.named_in(text)
    return match.person is not None and not (match.text.isdigit() and len(match.text) < 6)


def _parses(name: str) -> list[Label]:
    """`team_101_4023_555124_x.py` is user 101's `555124_x.py`, or user 4023's `x.py`."""
    if name.endswith("/") or _DATED.match(name):
        return []
    labels = []
    for found in filter(None, (pattern.fullmatch(name) for pattern in _FORMS)):
        id, late = found.groupdict().get("id"), bool(found["late"])
        origin = Origin(platform="canvas", name=found["name"], user_id=id, late=late)
        if found["upload"]:
            origin = replace(origin, attachment_id=found["upload"], entry=name)
        file = found["file"] or name.rpartition("_")[2]
        labels.append(Label(student_of(origin), origin, file, (int(found["upload"] or 0),)))
    return labels


def _plausibility(label: Label, usual_lengths: set[int], people: People | None) -> tuple[bool, ...]:
    """By the roster, then by whether its numbers are as long as Canvas's others."""
    who = people.owners_of_origin(label.origin) if people else []
    is_named = bool(people and who and people.has_name(who[0], label.origin.name or ""))
    is_group = bool(re.search(r"_\d+$", label.origin.name or ""))
    has_long_id = len(label.origin.user_id or "") > 3
    return is_named, bool(who) and is_group, len(str(label.order[0])) in usual_lengths, has_long_id


def hold_if_several(hand_in: HandIn, modules: Modules, is_alone: bool) -> None:
    """Canvas could have made cs_229_1001_ann.py and cs_229_1002_bob.py, but so could people."""
    is_short = len(hand_in.origin.user_id or "") in (1, 2, 3)
    if hand_in.origin.platform != "canvas" or not (is_alone or is_short):
        return
    has_repeats = is_alone and is_short and len(hand_in.items) < len(hand_in.entries)
    if has_repeats or by_different_students(entries_of(hand_in.items, modules)):
        hand_in.held.append(
            f"{some_of(hand_in.entries, 4)} are named like one student's files from Canvas, "
            "but look like several students' work. Say whose work is whose with --roster FILE."
        )


def is_gradebook(table: Table) -> bool:
    """A class list may have Student and ID too, so one more sign of Canvas is needed."""
    if "id" not in table.titles or not table.columns("student", "lastname"):
        return False
    return (
        bool(table.columns(*_SIS_COLUMNS))
        or any(map(NUMBER_IN_TITLE.search, table.header))
        or any(_is_points_possible(row) for _, row in islice(table.body(), 3))
        or (
            table.titles[:3] == ["student", "id", "section"] and "mail" not in "".join(table.titles)
        )
    )


def read_gradebook(table: Table, wanted: str | None) -> Gradebook:
    body, ids = dict(table.body()), table.columns("id", *_ALIASES)
    rows = {
        at: row for at, row in body.items() if filled(row, ids) and not _is_points_possible(row)
    }
    # If its label was changed, Points Possible is the row that has numbers but no student.
    unowned = (row for index, row in body.items() if index not in rows)
    maxima = next((row for row in unowned if _is_points_possible(row) or _has_number(row)), [])
    column = _grade_column(table, list(rows.values()), maxima, wanted)
    maximum = maximum_in([cell(maxima, column)])
    numbers = [each for row in (maxima, *rows.values()) for each in row[ids[0] + 1 :]]
    mark = decimal_mark(numbers, table.sheet.separator)

    names, aliases = table.columns(*_NAMES), table.columns(*_ALIASES)
    people = [
        Person(
            index,
            id=plain_id(cell(row, ids[0])),
            name=", ".join(filled(row, names)),
            aliases=with_logins(filled(row, aliases)),
            groups=[],
        )
        for index, row in rows.items()
    ]
    copied = _sis_columns(table) | {"Section": table.column("section")}
    head = [["Student", "ID", *copied, table.header[column]]]
    if maximum is not None:
        blanks = [""] * (len(copied) + 1)
        head.append(["    Points Possible", *blanks, points(maximum).replace(".", mark)])
    uploads = {
        each.row: [each.name, each.id, *(cell(rows[each.row], at) for at in copied.values()), ""]
        for each in people
    }
    grades = {index: cell(row, column).upper() for index, row in rows.items()}
    return Gradebook(
        platform="canvas",
        people=people,
        head=head,
        rows={index: list(map(as_text, row)) for index, row in uploads.items()},
        column=len(head[0]) - 1,
        maximum=maximum,
        grades=grades,
        left_alone={at: _TAKES_NO_GRADE[it] for at, it in grades.items() if it in _TAKES_NO_GRADE},
        separator=";" if table.sheet.separator == ";" else ",",
        decimal_mark=mark,
    )


def _grade_column(
    table: Table, rows: list[list[str]], maxima: list[str], wanted: str | None
) -> int:
    editable = [
        index
        for index, title in enumerate(table.titles)
        if title and title not in _IDENTITY and not _TOTAL.search(title)
        if "readonly" not in title_key(cell(maxima, index))
    ]
    if wanted is None:
        editable = [at for at in editable if NUMBER_IN_TITLE.search(table.header[at])] or editable
    return table.grade_column(editable, rows, wanted)


def _sis_columns(table: Table) -> dict[str, int | None]:
    """The importer takes the login alone, or the user id before it, or both and the third after."""
    present = list(takewhile(table.titles.__contains__, _SIS_COLUMNS))
    ordered = [*reversed(present[:2]), *present[2:]]
    return {_SIS_COLUMNS[title]: table.column(title) for title in ordered}


def _is_points_possible(row: list[str]) -> bool:
    return "pointspossible" in title_key("".join(row))


def _has_number(row: list[str]) -> bool:
    return any(number_in(each) for each in row)
