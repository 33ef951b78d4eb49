"""Reads the rows of a CSV or .xlsx file, as a platform or a spreadsheet saved it."""

import csv
import io
import math
import re
import warnings
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from zipfile import ZipFile

from grader.errors import UsageError

_MAX_MB = 50  # of the file, and of all that an .xlsx file unpacks to
_MAX_CELLS = 2_000_000
# Excel's. With more to choose from, a short file with one accent is often misread.
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
# What else a spreadsheet may have saved Latin letters in. Nothing in a file tells these apart.
_OTHER_CODE_PAGES = ["mac_roman", "mac_latin2", "cp850", "cp852", "cp1250", "cp1254", "cp1257"]
_DECIMAL = re.compile(r"-?[\d.,]*([.,])\d\d?")


@dataclass(frozen=True)
class Sheet:
    rows: list[list[str]]
    separator: str = ","
    problem: str = ""  # why the rows end before the file does
    is_unicode: bool = True  # if not, it was read as Windows-1252, which it may not be in


def candidate_sheets(path: Path) -> list[Sheet]:
    """Each worksheet, or the text split by each usual separator. The caller picks the best."""
    if not path.is_file():
        raise UsageError(f"There is no file {path}.")
    if path.stat().st_size > _MAX_MB * 2**20:
        raise UsageError(f"{path} is larger than {_MAX_MB} MB.")
    data = path.read_bytes()
    if data.startswith(b"PK\3\4"):
        return _worksheets(path, data)
    text, encoding = _decoded(path, data)
    return [replace(_split(text, it), is_unicode=encoding != "cp1252") for it in ",;\t|"]


def other_readings(text: str) -> list[str]:
    """What a text that was read as Windows-1252 would be in the other code pages."""
    data = text.encode("cp1252")
    return sorted({data.decode(each, "ignore") for each in _OTHER_CODE_PAGES} - {text})


def _decoded(path: Path, data: bytes) -> tuple[str, str]:
    """The text, and its encoding."""
    from charset_normalizer import from_bytes

    # A one-byte sample turns off the library's heuristics, which take Chinese names in UTF-8 for
    # cp1252. So the first encoding in which the whole file is valid wins.
    text = from_bytes(data, steps=1, chunk_size=1, cp_isolation=_ENCODINGS).best()
    if text is None or "\0" in str(text):
        raise UsageError(f"{path} cannot be read as a sheet. Save it as .xlsx or as CSV UTF-8.")
    return str(text), text.encoding


def _split(text: str, separator: str) -> Sheet:
    is_spaced = f'{separator} "' in text  # quotes would not count after a space
    lines = io.StringIO(text, newline="")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=is_spaced, strict=True)
    rows, problem, line = [], "", 1
    try:
        for row in reader:
            rows.append(row)
            line = reader.line_num + 1
    except csv.Error as error:
        problem = f"the row at line {line} has a stray quotation mark ({error})."
    return Sheet(rows, separator, problem)


def _worksheets(path: Path, data: bytes) -> list[Sheet]:
    from openpyxl import load_workbook

    sheets, cells = [], 0
    try:
        if sum(each.file_size for each in ZipFile(io.BytesIO(data)).infolist()) > _MAX_MB * 2**20:
            raise UsageError(f"{path} unpacks to more than {_MAX_MB} MB.")
        with (
            warnings.catch_warnings(action="ignore"),  # of styles and other parts that it drops
            closing(load_workbook(io.BytesIO(data), read_only=True, data_only=True)) as book,
        ):
            for worksheet in (each for each in book.worksheets if each.sheet_state == "visible"):
                worksheet.reset_dimensions()  # some programs write a wrong size
                rows = []
                for row in worksheet.iter_rows(values_only=True):
                    cells += len(row) or 1
                    if cells > _MAX_CELLS:
                        raise UsageError(f"{path} has more than {_MAX_CELLS:,} cells.")
                    rows.append(["" if value is None else str(value) for value in row])
                sheets.append(Sheet(rows))
    except UsageError:
        raise
    except Exception:  # a damaged workbook can raise nearly anything
        raise UsageError(
            f"{path} is damaged, or no .xlsx file. Save it as one, or as CSV."
        ) from None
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


def grade_in(text: str) -> float | None:
    """Also one that is negative, or that stands in brackets after a status."""
    found = re.fullmatch(r"(?:\D*\()?(-?)(.*?)\)?", text)
    number = number_in(found[2]) if found else None
    return -number if found and found[1] and number else number


def decimals_in(numbers: list[str]) -> int:
    """The most that any of them is written with."""
    return max((len(it) for text in numbers for it in re.findall(r"[.,](\d+)$", text)), default=0)


def decimal_mark(numbers: list[str], separator: str) -> str:
    marks = (found[1] for text in numbers if (found := _DECIMAL.fullmatch(text)))
    return next(marks, "," if separator == ";" else ".")
