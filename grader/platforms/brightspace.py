"""Brightspace: the names in its download and in its zip of feedback, and its grade sheet."""

import re
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta

from grader.errors import UsageError
from grader.platforms.labels import Label, student_of
from grader.record import Origin
from grader.rosters.class_list import read_class_list
from grader.rosters.gradebook import Gradebook
from grader.rosters.sheets import cell, decimal_mark
from grader.rosters.tables import Table, exempt_rows, filled, maximum_in, plain_id
from grader.views.cells import as_text

_NAME = re.compile(
    r"(?P<id>\d+-\d+) - (?P<name>.+?) - (?P<day>(?:(?! - ).)*?\d{4}(?:(?! - ).)*?)"
    r"\s(?P<time>\d{1,4})\s?(?P<half>[AaPp]\.?\s?[Mm]\.?)?(?: - (?P<file>.+))?"
)
_KEYS = ("orgdefinedid", "username")
_END = "End-of-Line Indicator"
# An export adds to each title: `HW 1 Points Grade <Numeric MaxPoints:10 Weight:5>`.
_ITEM = re.compile(r".+ (?:Points Grade|Weighted Grade|Scheme Symbol)(?: ?<.*>)?", re.IGNORECASE)
_POINTS = re.compile(
    r"(?P<title>.+ Points Grade)(?: ?<Numeric MaxPoints: ?(?P<maximum>[^\s>]+).*>)?", re.IGNORECASE
)


def label_of(name: str) -> Label | None:
    if not (found := _NAME.fullmatch(name)):
        return None
    hours, minutes = divmod(int(found["time"]), 100)  # `926 PM` is 21:26
    if found["half"]:
        hours = hours % 12 + (12 if found["half"][0] in "Pp" else 0)
    day, period, time = found["day"], "", None
    if midnight := _date(day):
        moment = midnight + timedelta(hours=hours, minutes=minutes)
        time, order = moment.isoformat(), tuple(moment.timetuple()[:6])
    else:
        # With a month's name and a year, the one number left is the day.
        days = re.findall(r"(?<!\d)\d\d?(?!\d)", day)
        period = re.sub(r"(?<!\d)\d\d?(?!\d)", "", day) if len(days) == 1 else day
        order = (*map(int, days), hours, minutes)
    origin = Origin(
        platform="brightspace",
        name=found["name"],
        user_id=found["id"],
        submitted_at=time,
        entry=name,
    )
    return Label(student_of(origin), origin, found["file"] or "", order, period)


def _date(text: str) -> datetime | None:
    text = re.sub(r"[,.]|(?<=[Ss]ep)t\b", "", text)
    for layout in ("%b %d %Y", "%B %d %Y", "%d %b %Y", "%d %B %Y", "%Y-%m-%d"):
        with suppress(ValueError):
            if (date := datetime.strptime(text, layout)).year < datetime.max.year:
                return date
    return None


def feedback_name(origin: Origin) -> str | None:
    """For "Add Feedback Files", which goes by what stands before the name of the student's file."""
    if not (found := _NAME.fullmatch(origin.entry or "")):
        return None
    if found["file"]:
        return f"{found.string[: found.start('file')]}feedback.html"
    return f"{found.string}/feedback.html"


def is_gradebook(table: Table) -> bool:
    """Without a grade item it is a class list."""
    return bool(table.columns(*_KEYS)) and any(map(_ITEM.fullmatch, table.header))


def read_gradebook(table: Table, wanted: str | None) -> Gradebook:
    items = {at: it for at, title in enumerate(table.header) if (it := _POINTS.fullmatch(title))}
    if not items:
        raise UsageError(
            "it has no numeric grade item in points. Export it again with Points grade ticked."
        )
    book, body, keys = read_class_list(table, None), dict(table.body()), table.columns(*_KEYS)
    rows = {each.row: body[each.row] for each in book.people}
    column = table.grade_column([*items], [*rows.values()], wanted)
    grades = {at: cell(row, column) for at, row in rows.items()}
    left_alone = exempt_rows(grades)
    left_alone |= {
        at: "the row has no id or user name"
        for at, row in rows.items()
        if not "".join(filled(row, keys)).strip("#")
    }
    numbers = [cell(row, at) for row in rows.values() for at in items]
    return replace(
        book,
        platform="brightspace",
        head=[[*(table.header[at] for at in keys), items[column]["title"], _END]],
        rows={
            index: [*(as_text(plain_id(cell(row, at))) for at in keys), "", "#"]
            for index, row in rows.items()
        },
        column=len(keys),
        maximum=maximum_in([items[column]["maximum"] or ""]),
        grades=grades,
        left_alone=left_alone,
        comments=None,
        separator=",",
        # With semicolons it has been through a spreadsheet, whose commas are not Brightspace's.
        decimal_mark=decimal_mark(numbers, ",") if table.sheet.separator == "," else ".",
    )
