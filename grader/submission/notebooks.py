"""Reads a notebook as one Python source, with no kernel and no reliance on its metadata."""

import re
from typing import Any

import msgspec

from grader.submission.parsing import UNPARSABLE, quietly_parse
from grader.submission.source import Source

_PYTHON_CELL_MAGICS = ("time", "timeit", "capture", "prun", "writefile", "file")
_OPENS_CODE = re.compile(r"^(?:def|class|import|from) ", re.MULTILINE)
_TIMED = re.compile(r"^([ \t]*)%time[ \t]+", re.MULTILINE)
_MAGIC = re.compile(
    r"^([ \t]*)(?:(?:\w+[ \t]*=[ \t]*)?(?:%%?[A-Za-z]|![^=\n]).*|\?+[\w.]+|[\w.]+\?+[ \t]*)$",
    re.MULTILINE,
)


class _Cell(msgspec.Struct):
    cell_type: str = "code"
    source: str | list[str] = ""
    metadata: dict[str, Any] = {}


class _Notebook(msgspec.Struct):
    cells: list[_Cell]


def read_notebook(name: str, text: str) -> Source:
    """Raises ValueError if the text is not a notebook."""
    try:
        cells = msgspec.json.decode(text, type=_Notebook).cells
    except RecursionError:
        raise ValueError("it is nested too deeply") from None
    parts, starts, line = [], [], 1
    for number, cell in enumerate(cells, start=1):
        code = re.sub(r"\r\n?", "\n", "".join(cell.source))
        if cell.cell_type == "code" or _is_retyped_answer(code):
            parts.append(_without_magics(code))
            starts.append((line, number))
            line += parts[-1].count("\n") + 1
    return Source(name, "\n".join(parts), tuple(starts))


def _is_retyped_answer(text: str) -> bool:
    """One key turns a code cell into Markdown. Code that is quoted in prose is not an answer."""
    return bool(_OPENS_CODE.search(text)) and _parses(text)


def _without_magics(code: str) -> str:
    """Replace IPython's own syntax, keeping each line in its place."""
    if magic := re.match(r"\s*%%(\w+)", code):
        if magic[1] not in _PYTHON_CELL_MAGICS:
            return "\n" * code.count("\n")
    elif not (_MAGIC.search(code) and not _parses(code)):
        return code
    return _MAGIC.sub(r"\1pass", _TIMED.sub(r"\1", code))


def _parses(code: str) -> bool:
    try:
        quietly_parse(code)
    except UNPARSABLE:
        return False
    return True
