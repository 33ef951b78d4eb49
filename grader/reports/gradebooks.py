"""Finds the students and the assignment's column in a sheet from Canvas or Moodle."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from grader.errors import UsageError
from grader.handins.nbgrader import ASSIGNMENT
from grader.reports.sheets import Sheet, cell, decimal_mark, number_in, readings_of

_MAX_ROWS_ABOVE_HEADER = 20
_NAME_TITLES = ("student", "lastname", "firstname", "full name")
_ALIAS_TITLES = ("sis user id", "sis login id", "email address", "id number", "username")
_CANVAS_TITLES = (*_NAME_TITLES, *_ALIAS_TITLES, "id", "integration id", "root account", "section")
_CANVAS_TOTAL = re.compile(r"(?:current|final|override) (?:score|points|grade|status)")
_CANVAS_NUMBER = re.compile(r" ?\((\d+)\)$")
_PARTICIPANT = re.compile(r"\D+(\d+)")


@dataclass(frozen=True)
class Person:
    row: int
    id: str
    name: str
    aliases: list[str]  # what else a hand-in of theirs may be called
    groups: list[str]  # what their team may be called


@dataclass(frozen=True)
class Gradebook:
    platform: Literal["canvas", "moodle"]
    sheet: Sheet
    header: int
    column: int
    people: list[Person]
    maximum: float | None
    decimal_mark: str


def read_gradebook(path: Path, column: str | None) -> Gradebook:
    for sheet in readings_of(path):
        for header, row in enumerate(sheet.rows[:_MAX_ROWS_ABOVE_HEADER]):
            titles = [_title(each) for each in row]
            is_canvas = "id" in titles and ("student" in titles or "lastname" in titles)
            if is_canvas or "identifier" in titles or _is_translated_moodle(sheet, header):
                try:
                    if sheet.problem:
                        raise UsageError(sheet.problem)
                    return (_canvas if is_canvas else _moodle)(sheet, header, titles, column)
                except UsageError as error:
                    raise UsageError(f"{path}: {error}") from None
    raise UsageError(
        f"{path} is neither a Canvas gradebook (with the columns Student and ID) nor a Moodle "
        "grading worksheet (with Identifier and Grade)."
    )


def _canvas(sheet: Sheet, header: int, titles: list[str], wanted: str | None) -> Gradebook:
    id_column = titles.index("id")
    body = dict(enumerate(sheet.rows[header + 1 :], start=header + 1))
    rows = {place: row for place, row in body.items() if _is_canvas_student(row, titles)}
    # Points Possible is nobody's row of numbers, whatever has become of its label.
    unowned = (row for place, row in body.items() if place not in rows)
    maxima = next((row for row in unowned if _is_points_possible(row) or _has_number(row)), [])
    editable = [
        place
        for place, title in enumerate(titles)
        if title and title not in _CANVAS_TITLES and not _CANVAS_TOTAL.search(title)
        if "read only" not in cell(maxima, place).lower()
    ]
    if wanted is None:
        editable = [place for place in editable if _CANVAS_NUMBER.search(titles[place])] or editable
        # A title is only a hint, so it never decides to overwrite grades.
        likely = [place for place in editable if ASSIGNMENT in re.findall(r"[a-z]+", titles[place])]
        if len(likely) == 1 and not _has_number([cell(row, likely[0]) for row in rows.values()]):
            editable = likely
    column = _one_column(sheet.rows[header], editable, wanted)
    maximum = _maximum([cell(maxima, column)])
    people = [_person(place, row, titles, cell(row, id_column)) for place, row in rows.items()]
    numbers = [cell(row, place) for row in (maxima, *rows.values()) for place in editable]
    mark = decimal_mark(numbers, sheet.separator)
    return Gradebook("canvas", sheet, header, column, people, maximum, mark)


def _moodle(sheet: Sheet, header: int, titles: list[str], wanted: str | None) -> Gradebook:
    if "scale" in titles:
        raise UsageError("this assignment is graded on a scale. Set it to points in Moodle.")
    is_english = "identifier" in titles
    id_column = titles.index("identifier") if is_english else 0
    others = [place for place, title in enumerate(titles) if title and place != id_column]
    column = _one_column(sheet.rows[header], others, wanted or ("Grade" if is_english else None))
    maximum = _place(titles, "maximum grade") if is_english else column + 1
    people, maxima, grades = [], [], []
    for place, row in enumerate(sheet.rows[header + 1 :], start=header + 1):
        if found := _PARTICIPANT.fullmatch(cell(row, id_column)):
            own_titles = titles if is_english else _titles_by_content(row[:column])
            people.append(_person(place, row, own_titles, found[1]))
            maxima.append(cell(row, maximum))
            grades.append(cell(row, column))
    mark = decimal_mark(maxima + grades, sheet.separator)
    return Gradebook("moodle", sheet, header, column, people, _maximum(maxima), mark)


def _titles_by_content(cells: list[str]) -> list[str]:
    """Moodle's order is the same in every language, but which columns follow the name varies."""
    rest = ["id number" if re.search(r"@|^\S*\d{4}\S*$", each) else "group" for each in cells[2:]]
    return ["identifier", "full name", *rest]


def _one_column(header: list[str], candidates: list[int], wanted: str | None) -> int:
    found = candidates
    if wanted is not None:
        found = [place for place in candidates if _title(wanted) in _spellings(header[place])]
    if len(found) == 1:
        return found[0]
    if not candidates:
        raise UsageError("it has no assignment. Create and publish one, and download it again.")
    choices = ", ".join(repr(header[place].strip()) for place in found or candidates)
    problem = "which column takes the grades?" if found else f"it has no column {wanted!r}."
    raise UsageError(f"{problem} Name one of these with --column: {choices}.")


def _spellings(header_cell: str) -> list[str]:
    """`Homework 1 (8812)` answers to that, to `homework 1` and to `8812`."""
    return [_title(header_cell), *filter(None, _CANVAS_NUMBER.split(_title(header_cell)))]


def _person(place: int, row: list[str], titles: list[str], id: str) -> Person:
    def cells(wanted: tuple[str, ...]) -> list[str]:
        places = (at for title in wanted for at, each in enumerate(titles) if each == title)
        return [text for at in places if (text := cell(row, at))]

    aliases = cells(_ALIAS_TITLES)
    aliases += [alias.partition("@")[0] for alias in aliases if "@" in alias]
    name, groups = ", ".join(cells(_NAME_TITLES)), cells(("group",))
    # A spreadsheet may have made 4021 into 4,021 or 4021.00.
    return Person(place, re.sub(r"[.,]0{1,2}$|\W", "", id), name, aliases, groups)


def _maximum(cells: list[str]) -> float | None:
    maxima = {number_in(text): text for text in cells if text}
    if None in maxima:
        raise UsageError(f"the assignment's maximum, {maxima[None]!r}, is not a number of points.")
    if len(maxima) > 1:
        raise UsageError(f"its rows disagree on the maximum: {' or '.join(maxima.values())}?")
    return next(iter(maxima), None)


def _is_canvas_student(row: list[str], titles: list[str]) -> bool:
    ids = [cell(row, _place(titles, title)) for title in ("id", *_ALIAS_TITLES)]
    return any(ids) and not _is_points_possible(row) and _title(ids[0]) != "id"


def _is_points_possible(row: list[str]) -> bool:
    return any("points possible" in _title(each) for each in row)


def _has_number(row: list[str]) -> bool:
    return any(number_in(each) for each in row)


def _is_translated_moodle(sheet: Sheet, header: int) -> bool:
    """A full header, and below it a row that starts with a word and a participant's number."""
    rows = sheet.rows[header : header + 2]
    if len(rows) < 2 or len(rows[0]) < 7 or not all(rows[0]):
        return False
    return bool(_PARTICIPANT.fullmatch(cell(rows[1], 0)))


def _place(titles: list[str], title: str) -> int | None:
    return titles.index(title) if title in titles else None


def _title(text: str) -> str:
    return " ".join(text.replace("_", " ").casefold().split())
