"""Tells which kind of roster a file is, and reads it as that."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from grader.errors import UsageError
from grader.platforms import blackboard_sheet, brightspace, canvas, moodle
from grader.rosters import class_list
from grader.rosters.gradebook import Gradebook
from grader.rosters.sheets import candidate_sheets, other_readings
from grader.rosters.tables import Table

_MAX_ROWS_ABOVE_HEADER = 20
_Reader = Callable[[Table, str | None], Gradebook]


def read_gradebook(path: Path, column: str | None, assignment: str = "") -> Gradebook:
    tables = [
        Table(sheet, header, assignment)
        for sheet in candidate_sheets(path)
        for header in range(min(len(sheet.rows), _MAX_ROWS_ABOVE_HEADER + 1))
    ]
    try:
        table, read = _recognise(tables)
        if table.sheet.problem:
            raise UsageError(table.sheet.problem)
        book = read(table, column)
        if not book.people:
            raise UsageError("it has a header, but no students.")
    except UsageError as error:
        raise UsageError(f"{path}: {error}") from None
    people = [
        replace(
            each,
            handed_in_as=table.handed_in_as.get(each.row, []),
            other_readings=[] if table.sheet.is_unicode else other_readings(each.name),
        )
        for each in book.people
    ]
    return replace(book, people=people)


def _recognise(tables: list[Table]) -> tuple[Table, _Reader]:
    for table in tables:
        if canvas.is_gradebook(table):
            return table, canvas.read_gradebook
        if moodle.is_worksheet(table):
            return table, moodle.read_worksheet
    for platform in (blackboard_sheet, brightspace):
        if fitting := list(filter(platform.is_gradebook, tables)):
            return max(fitting, key=_fit), platform.read_gradebook
    if lists := [table for table in tables if class_list.identity_columns(table)]:
        return max(lists, key=_fit), class_list.read_class_list
    raise UsageError(
        "it is neither a grade sheet of Canvas, Moodle, Blackboard or Brightspace, nor a class "
        "list. A class list needs a header with ID, Login, Email or Name."
    )


def _fit(table: Table) -> tuple[int, bool]:
    """In a list of one column, the comma of `Doe, Jane` is no separator."""
    is_even = not any(any(row[len(table.header) :]) for _, row in table.body())
    return len(class_list.identity_columns(table)), is_even
