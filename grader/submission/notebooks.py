"""Reads a notebook as one Python source, with no kernel and no reliance on its metadata."""

import ast
import re
from collections.abc import Sequence
from contextlib import suppress
from textwrap import dedent

import msgspec

from grader.submission.parsing import UNPARSABLE, Broken, quietly_parse
from grader.submission.source import Source

_PYTHON_CELL_MAGICS = ("time", "timeit", "capture", "prun", "writefile", "file")
_MAX_PIECES = 20  # of one split cell
_OPENS_CODE = re.compile(r"^(?:def|class|import|from) ", re.MULTILINE)
_TIMED = re.compile(r"^([ \t]*)%time[ \t]+", re.MULTILINE)
_RUN = re.compile(r"^%run[ \t]+(?:\./)?(\w+)(?:\.py|\.ipynb)?[ \t]*$", re.MULTILINE)
_MAGIC = re.compile(
    r"^([ \t]*)(?:"
    r"(?:\w+[ \t]*=[ \t]*)?(?:%%?[A-Za-z]\w*(?:[ \t].*)?|![^=\n].*)"
    r"|\?+[\w.]+|[\w.]+\?+[ \t]*)$",
    re.MULTILINE,
)


class _Cell(msgspec.Struct):
    cell_type: str = "code"
    source: str | list[str] = ""


class _Notebook(msgspec.Struct):
    cells: list[_Cell]


def read_notebook(name: str, text: str) -> Source:
    """Raises ValueError if the text is not a notebook."""
    try:
        cells = msgspec.json.decode(text, type=_Notebook).cells
    except RecursionError:
        raise ValueError("it is nested too deeply") from None
    parts: list[str] = []
    starts, line, opened = [], 1, 0
    # The last definition counts, so code cells go last: the others may be switched off on purpose.
    for number, cell in sorted(enumerate(cells, 1), key=lambda each: each[1].cell_type == "code"):
        code = re.sub(r"\r\n?", "\n", "".join(cell.source))
        if cell.cell_type == "code" or _is_retyped_answer(code):
            code = _without_magics(code)
            if not _goes_on(parts[opened:][:_MAX_PIECES], code):
                code, opened = dedent(code), len(parts)
            parts.append(code)
            starts.append((line, number))
            line += code.count("\n") + 1
    return Source(name, "\n".join(parts), tuple(starts))


def unwrapped(node: ast.stmt | Broken) -> Sequence[ast.stmt | Broken]:
    """An exported notebook holds the code of a `%%time` cell as a string, on one line."""
    match node:
        case ast.Expr(
            ast.Call(
                ast.Attribute(attr="run_cell_magic"),
                [ast.Constant(magic), _, ast.Constant(str(code))],
            )
        ) if magic in _PYTHON_CELL_MAGICS:
            with suppress(*UNPARSABLE):
                cell = quietly_parse(code)
                for part in ast.walk(cell):
                    ast.copy_location(part, node)
                return cell.body
    return [node]


def _goes_on(pieces: list[str], code: str) -> bool:
    """Whether a cell is the rest of a split one. IPython ignores any other cell's indentation."""
    if not re.match(r"\s*^[ \t]+(?!import |from |class )\S", code, re.MULTILINE):
        return False
    before = "\n".join(pieces)
    return 0 < len(pieces) < _MAX_PIECES and (_parses(f"{before}\n{code}") or not _parses(before))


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
    return _MAGIC.sub(r"\1pass", _RUN.sub(r"from \1 import *", _TIMED.sub(r"\1", code)))


def _parses(code: str) -> bool:
    try:
        quietly_parse(code)
    except UNPARSABLE:
        return False
    return True
