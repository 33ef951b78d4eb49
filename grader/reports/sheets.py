"""A CSV file as a platform or a spreadsheet saved it, to be written back the same way."""

import csv
import io
import math
import re
from dataclasses import dataclass
from pathlib import Path

from grader.errors import UsageError

_MAX_BYTES = 50 * 2**20
_BOM = "\ufeff"
_DECIMAL = re.compile(r"-?[\d.,]*([.,])\d\d?")


@dataclass(frozen=True)
class Sheet:
    rows: list[list[str]]
    separator: str
    line_end: str
    start: str  # a byte-order mark, if it had one
    problem: str  # why the rows end before the file does

    def to_bytes(self, rows: list[list[str]]) -> bytes:
        text = io.StringIO()
        csv.writer(text, delimiter=self.separator, lineterminator=self.line_end).writerows(rows)
        return (self.start + text.getvalue()).encode(errors="surrogateescape")


def readings_of(path: Path) -> list[Sheet]:
    """The file as read with each usual separator. Only the caller can tell which makes sense."""
    if not path.is_file():
        raise UsageError(f"There is no file {path}.")
    if path.stat().st_size > _MAX_BYTES:
        raise UsageError(f"{path} is larger than {_MAX_BYTES // 2**20} MB.")
    # Bytes that are not UTF-8 go back out as they came in.
    text = path.read_bytes().decode(errors="surrogateescape")
    if "\0" in text:
        raise UsageError(f"{path} is not a CSV file in UTF-8. Save it as one, or download it anew.")
    start, body = _BOM * text.startswith(_BOM), text.removeprefix(_BOM)
    line_end = "\r\n" if "\r" in body else "\n"
    sheets = []
    for separator in ",;\t|":
        is_spaced = f'{separator} "' in body  # quotes would not count after a space
        lines = io.StringIO(body, newline="")
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=is_spaced, strict=True)
        rows, problem, line = [], "", 1
        try:
            for row in reader:
                rows.append(row)
                line = reader.line_num + 1
        except csv.Error as error:
            problem = f"the row at line {line} has a stray quotation mark ({error})."
        sheets.append(Sheet(rows, separator, line_end, start, problem))
    return sheets


def cell(row: list[str], column: int | None) -> str:
    return row[column].strip() if column is not None and column < len(row) else ""


def number_in(text: str) -> float | None:
    """As Canvas reads numbers: the last point or comma is the decimal mark."""
    try:
        number = float(re.sub(r"[\s']|[.,](?=.*[.,])", "", text).replace(",", "."))
    except ValueError:
        return None
    return number if 0 <= number < math.inf else None


def decimal_mark(numbers: list[str], separator: str) -> str:
    marks = (found[1] for text in numbers if (found := _DECIMAL.fullmatch(text)))
    return next(marks, "," if separator == ";" else ".")
