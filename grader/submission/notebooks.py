"""Reads a notebook as one Python source, with no kernel and no reliance on its metadata."""

import ast
import json
import posixpath
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from textwrap import dedent
from typing import Any

from grader.submission.files import File, folder_of
from grader.submission.ipython import without_magics, without_prompts
from grader.submission.parsing import parses, quietly_parse
from grader.submission.source import Source
from grader.submission.structure import variables

_MAX_PIECES = 20  # of one split cell
_OPENS_CODE = re.compile(r"^(?:def|class|import|from) ", re.MULTILINE)
_CHECK = re.compile(r"""^[^#\n]*?\bsgdkit\.check\(\s*["'](?:\w+\.)?(\w+)""", re.MULTILINE)
_IMPORTED = re.compile(r"^(?:from|import) +(\w+)", re.MULTILINE)
_WRITEFILE = re.compile(r"\s*%%(?:write)?file +(-a +|--append +)?(.+)\n?")


@dataclass(frozen=True)
class Cell:
    number: int
    code: str
    is_code: bool = True
    margin: int | None = None  # the number beside it, if it has been run
    id: str | None = None

    @property
    def label(self) -> str:
        return f"[{self.margin}]" if self.margin else str(self.number)


def is_notebook(file: File) -> bool:
    """By its content or its name, since one may be saved as `.py`, or be damaged."""
    name = file.path.lower().rpartition("/")[2]
    looks_like_one = file.data.lstrip()[:1] == b"{" and b'"cells"' in file.data
    return looks_like_one or (".ipynb" in name and not name.endswith(".py"))


def read_notebook(file: File) -> Source:
    """Raises ValueError if the file is not a notebook."""
    if not file.data.strip():
        raise ValueError("it is empty")
    try:
        notebook = json.loads(file.data)  # as nbformat does, which also takes NaN
        source = joined(file.path, cells_in(notebook))
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
        if re.search(rb"^<<<<<<< ", file.data, re.MULTILINE):
            raise ValueError("it holds a merge conflict, between <<<<<<< and >>>>>>>") from None
        raise ValueError(f"it is damaged, or not a notebook ({str(error)[:100]})") from None
    return replace(source, checks=tuple(_checks_in(source.text)), python=_python_of(notebook))


def joined(name: str, cells: Iterable[Cell]) -> Source:
    cells = [replace(cell, code=re.sub(r"\r\n?", "\n", cell.code)) for cell in cells]
    parts: list[str] = []
    starts, line, first_live_line, opened = [], 1, 1, 0
    # The last definition counts, so the cells that a kernel runs go last.
    for cell in sorted(cells, key=_is_live):
        if cell.is_code or _is_retyped_answer(cell.code):
            code = without_magics(without_prompts(cell.code))
            if not _goes_on(parts[opened : opened + _MAX_PIECES], code):
                code, opened = _unindented(code), len(parts)
            parts.append(code)
            starts.append((line, cell.label))
            line += code.count("\n") + 1
            first_live_line = first_live_line if _is_live(cell) else line
    written = _written_files(folder_of(name), cells)
    return Source(name, "\n".join(parts), tuple(starts), first_live_line, writes=written)


def cells_in(notebook: Any) -> list[Cell]:
    """Before version 4 of the format, cells stood in worksheets and code was called `input`."""
    sheets = [notebook] if "cells" in notebook else notebook["worksheets"]
    cells = []
    for number, cell in enumerate((each for sheet in sheets for each in sheet["cells"]), start=1):
        code = "".join(cell.get("source") or cell.get("input") or "")
        is_code = cell.get("cell_type", "code") == "code"
        count, id = cell.get("execution_count"), cell.get("id")
        margin = count if isinstance(count, int) else None
        code = code.encode(errors="replace").decode()
        cells.append(Cell(number, code, is_code, margin, id if isinstance(id, str) else None))
    return cells


def _checks_in(text: str) -> Iterator[tuple[str, int]]:
    """The exercise and the line of each call of `sgdkit.check`."""
    line, position = 1, 0
    for found in _CHECK.finditer(text):
        line, position = line + text.count("\n", position, found.start()), found.start()
        yield found[1], line


def _python_of(notebook: Any) -> tuple[int, int] | None:
    with suppress(ValueError, TypeError, LookupError, AttributeError):
        major, minor = notebook["metadata"]["language_info"]["version"].split(".")[:2]
        return int(major), int(minor)
    return None


def _is_live(cell: Cell) -> bool:
    """Whether a kernel keeps the names that the cell binds."""
    is_timed = re.match(r"\s*%%timeit\b", cell.code)
    return cell.is_code and not (is_timed or _WRITEFILE.match(cell.code))


def _written_files(folder: str, cells: list[Cell]) -> tuple[File, ...]:
    """As they are when first imported: a kernel does not read a module again unless it is told."""
    texts: dict[str, str] = {}
    imported: set[str] = set()
    reloads = any("reload" in cell.code for cell in cells)
    for cell in cells:
        if _is_live(cell) and texts and not reloads:
            modules = {f"{folder}{name}.py" for name in _IMPORTED.findall(cell.code)}
            imported |= modules & texts.keys()
        elif cell.is_code and (found := _WRITEFILE.match(cell.code)):
            path = posixpath.normpath(folder + found[2].strip(" \t\"'"))
            if path in imported:
                continue
            before = texts.get(path, "") if found[1] else ""
            texts[path] = before + cell.code[found.end() :].removesuffix("\n") + "\n"
    return tuple(File(path, text.encode()) for path, text in texts.items())


def _unindented(code: str) -> str:
    """IPython ignores a cell's indentation. Before version 9, its first line decided how much."""
    code = dedent(code)
    first = re.search(r"^([ \t]*)[^\s#]", code, re.MULTILINE)
    return re.sub(f"(?m)^{first[1]}", "", code) if first and first[1] else code


def _goes_on(pieces: list[str], code: str) -> bool:
    """Whether an indented cell is the rest of a split one, and so could not be run by itself."""
    if not re.match(r"\s*^[ \t]+(?!import |from |class )\S", code, re.MULTILINE):
        return False
    if not 0 < len(pieces) < _MAX_PIECES:
        return False
    if not parses(before := "\n".join(pieces)):
        return True
    has_returned = before.rstrip().rpartition("\n")[2].startswith("    return ")
    if has_returned or not parses(f"{before}\n{code}"):
        return False
    return any(_belongs_to(last, code) for last in quietly_parse(before).body[-1:])


def _belongs_to(statement: ast.stmt, code: str) -> bool:
    """Whether the code is a method of this class, or uses what exists only inside it."""
    words = set(re.findall(r"\w+", code))
    if code.lstrip().startswith(("def ", "@")):
        return isinstance(statement, ast.ClassDef) and "self" in words
    if not isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return False
    parameters = {node.arg for node in ast.walk(statement) if isinstance(node, ast.arg)}
    return not words.isdisjoint({"return", "yield", *parameters, *variables(statement)})


def _is_retyped_answer(text: str) -> bool:
    """One key turns a code cell into Markdown. Code that is quoted in prose is not an answer."""
    return bool(_OPENS_CODE.search(text)) and parses(text)
