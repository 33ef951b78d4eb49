"""Finds the columns of a roster, and reads their cells."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import replace

from grader.errors import UsageError
from grader.rosters.sheets import Sheet, cell, number_in

HANDED_IN_AS = "Handed in as"  # a column that the instructor may add to any roster
NUMBER_IN_TITLE = re.compile(r" ?\((\d+)\)$")
# What Blackboard and Brightspace add to an assignment's name.
_AFTER_NAME = re.compile(r"(?: ?\[[^][]*\])? ?\| ?(\d+)$|(?: Points Grade)?(?: ?<[^<>]*>)?$")


class Table:
    """A sheet, with one of its rows taken for the header."""

    def __init__(self, sheet: Sheet, header: int, assignment: str = "") -> None:
        self.assignment = assignment  # the name of the one that is being graded
        self.sheet, self.handed_in_as = _without_our_column(sheet, header)
        sheet = self.sheet
        self.header = [each.strip() for each in sheet.rows[header]]
        while self.header and not self.header[-1]:
            self.header.pop()
        self.titles = [title_key(each) for each in self.header]
        self._first = header + 1

    def body(self) -> Iterable[tuple[int, list[str]]]:
        """The rows below the header with their indices, without blank ones and repeated headers."""
        for index in range(self._first, len(self.sheet.rows)):
            row = [each.strip() for each in self.sheet.rows[index]]
            if any(row) and row[: len(self.header)] != self.header:
                yield index, row

    def column(self, title: str) -> int | None:
        return self.titles.index(title) if title in self.titles else None

    def columns(self, *titles: str) -> list[int]:
        return [at for title in titles for at, each in enumerate(self.titles) if each == title]

    def grade_column(self, candidates: list[int], rows: list[list[str]], wanted: str | None) -> int:
        """The wanted one, the only one, or the only one that is named after the assignment."""
        likely = [at for at in candidates if _mentions(self.header[at], self.assignment)]
        # A title is only a hint, so it never decides to overwrite grades.
        if wanted is None and len(likely) == 1:
            grades = (cell(row, likely[0]) for row in rows)
            if not any(map(number_in, grades)):
                return likely[0]
        return self.one_column(candidates, wanted)

    def one_column(self, candidates: list[int], wanted: str | None) -> int:
        found = candidates
        if wanted is not None:
            found = [at for at in candidates if title_key(wanted) in _spellings(self.header[at])]
        if len(found) == 1:
            return found[0]
        if not candidates:
            raise UsageError("it has no assignment. Create and publish one, and download it again.")
        choices = ", ".join(repr(self.header[index]) for index in found or candidates)
        problem = "which column takes the grades?" if found else f"it has no column {wanted!r}."
        raise UsageError(f"{problem} Name one of these with --column: {choices}.")


def title_key(text: str) -> str:
    """The same for `E-mail address` and `email_address`."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFC", text).casefold())


def filled(row: list[str], indices: Iterable[int]) -> list[str]:
    return [text for index in indices if (text := cell(row, index))]


def exempt_rows(grades: Mapping[int, str]) -> dict[int, str]:
    """As `Gradebook.left_alone` has them."""
    return {at: "exempt" for at, grade in grades.items() if grade.casefold() == "exempt"}


def with_logins(aliases: list[str]) -> list[str]:
    """An address also answers to its part before the @."""
    return aliases + [login for each in aliases if "@" in each and (login := each.split("@")[0])]


def plain_id(text: str) -> str:
    """A spreadsheet may have made 4021 into 4,021 or 4021.00."""
    found = re.fullmatch(r"(\d+|\d{1,3}(?:[.,'\s]\d{3})+)(?:[.,]0{1,2})?", text)
    return re.sub(r"\D", "", found[1]) if found else text


def maximum_in(cells: Iterable[str]) -> float | None:
    maxima = {number_in(text): text for text in cells if text}
    if None in maxima:
        raise UsageError(f"the assignment's maximum, {maxima[None]!r}, is not a number of points.")
    if len(maxima) > 1:
        raise UsageError(f"its rows disagree on the maximum: {' or '.join(maxima.values())}?")
    return next(iter(maxima), None)


def _without_our_column(sheet: Sheet, header: int) -> tuple[Sheet, dict[int, list[str]]]:
    """The sheet as its platform wrote it, and by row the names under `HANDED_IN_AS`."""
    titles = [title_key(each) for each in sheet.rows[header]]
    if title_key(HANDED_IN_AS) not in titles:
        return sheet, {}
    at = titles.index(title_key(HANDED_IN_AS))
    names = {
        index: [name.strip() for name in cell(row, at).split("|") if name.strip()]
        for index, row in enumerate(sheet.rows)
    }
    return replace(sheet, rows=[row[:at] + row[at + 1 :] for row in sheet.rows]), names


def _spellings(title: str) -> list[str]:
    """`Homework 1 (8812)` answers to that, to `homework 1` and to `8812`."""
    parts = (*NUMBER_IN_TITLE.split(title), *_AFTER_NAME.split(title), title.rpartition("<")[0])
    return [title_key(each) for each in (title, *parts) if each]


def _mentions(title: str, assignment: str) -> bool:
    """`HW 1 (8812)` names hw1, and `HW 10` does not."""
    words, wanted = (
        " ".join(re.findall(r"[a-z]+|\d+", it.casefold()))
        for it in (_AFTER_NAME.sub("", title), assignment)
    )
    return bool(wanted) and f" {wanted} " in f" {words} "
