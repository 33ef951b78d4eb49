"""Blackboard's Grade Center, as "Work Offline" downloads it and takes it back."""

import re
from dataclasses import replace

from grader.errors import UsageError
from grader.rosters.class_list import identity_columns, login_columns, read_class_list
from grader.rosters.gradebook import Gradebook
from grader.rosters.sheets import cell, decimal_mark
from grader.rosters.tables import Table, exempt_rows, maximum_in, plain_id, title_key
from grader.views.cells import as_text

# `HW 1 [Total Pts: 20 Score] |1344236`. A calculated column is worth `up to 20`.
_COLUMN = re.compile(
    r".*\[[^][:]*:\s*(?P<up_to>[^][\d]*)(?P<maximum>\d[\d.,]*)(?P<display>[^][]*)\] ?\| ?\d+"
)
_IN_POINTS = {"", "score", "points", "punkte", "punktzahl", "puntuación", "pontuação", "punteggio"}
_COMMENTS = ("gradingnotes", "notesformat", "feedbacktolearner", "feedbackformat")
_FORMATS = {"HTML", "SMART_TEXT", "PLAIN_TEXT"}


def is_gradebook(table: Table) -> bool:
    """Without a grade column it is a class list."""
    return bool(login_columns(table)) and any(map(_COLUMN.fullmatch, table.header))


def read_gradebook(table: Table, wanted: str | None) -> Gradebook:
    book, body, login = read_class_list(table, None), dict(table.body()), login_columns(table)[0]
    rows = {each.row: body[each.row] for each in book.people}
    titles = {at: it for at, title in enumerate(table.header) if (it := _COLUMN.fullmatch(title))}
    editable = [at for at, title in titles.items() if not title["up_to"]]
    column = table.grade_column(editable, [*rows.values()], wanted)
    if title_key(display := titles[column]["display"].strip()) not in _IN_POINTS:
        raise UsageError(
            f"its column {table.header[column]!r} is shown as {display}, so points would be "
            "misread. In Blackboard, set its primary display to Score, and download it again. "
            f"If {display} does mean points, delete that word from the title."
        )
    identity, comments = identity_columns(table), _comment_columns(table, column, [*rows.values()])
    head = [table.header[at] for at in (*identity, column, *comments.values())]
    uploads = {
        index: [
            *(as_text(plain_id(cell(row, at))) for at in identity),
            "",
            *(_kept(title, cell(row, at)) for title, at in comments.items()),
        ]
        for index, row in rows.items()
    }
    grades = {at: cell(row, column) for at, row in rows.items()}
    left_alone = exempt_rows(grades)
    left_alone |= {at: "the row has no user name" for at in rows if not cell(rows[at], login)}
    numbers = [cell(row, at) for row in rows.values() for at in titles]
    is_english = "Total Pts" in table.header[column]
    return replace(
        book,
        platform="blackboard",
        head=[head],
        rows=uploads,
        column=len(identity),
        maximum=maximum_in([re.sub(r",(?=\d{3}\b)", "", titles[column]["maximum"])]),
        grades=grades,
        left_alone=left_alone,
        comments=len(identity) + 1 + [*comments].index("feedbacktolearner") if comments else None,
        plain_comments={
            index
            for index, row in rows.items()
            if cell(row, comments.get("feedbackformat")) == "PLAIN_TEXT"
        },
        separator=",",
        # Blackboard reads numbers in its own language, whatever a spreadsheet has made of them.
        decimal_mark="." if is_english else decimal_mark(numbers, table.sheet.separator),
    )


def _comment_columns(table: Table, column: int, rows: list[list[str]]) -> dict[str, int]:
    """By their English titles. Blackboard writes them for a single column, right after it."""
    if "feedbacktolearner" in table.titles:
        graded = [at for at, title in enumerate(table.header) if _COLUMN.fullmatch(title)]
        before = [at for at in graded if at < table.titles.index("feedbacktolearner")]
        found = {title: table.titles.index(title) for title in _COMMENTS if title in table.titles}
        return found if graded == [column] or before[-1:] == [column] else {}
    indices = range(column + 1, len(table.header))
    formats = {cell(row, at) for row in rows for at in indices[1::2]} - {""}
    is_translated = len(indices) == len(_COMMENTS) and formats and formats <= _FORMATS
    return dict(zip(_COMMENTS, indices, strict=True)) if is_translated else {}


def _kept(title: str, text: str) -> str:
    """The teacher's notes go back as they came, since a blank would erase them."""
    if title == "feedbackformat":
        return text if text in _FORMATS else "HTML"
    return text if title == "feedbacktolearner" or text.startswith("'") else as_text(text)
