"""Lets a path that works on Windows or macOS find its file on every system."""

import ast
from collections.abc import Iterable
from posixpath import basename, normpath

from grader.submission.files import folder_of


def as_spelled_in(code: Iterable[ast.AST], files: dict[str, bytes], home: str) -> dict[str, bytes]:
    """Copies of the files that strings name with backslashes, or with letters of another case.

    A string is taken from the folder `home`, or from the file's own, as in `folder / "Data.csv"`.
    """
    constants = (each for tree in code for each in ast.walk(tree) if isinstance(each, ast.Constant))
    by_name: dict[str, list[str]] = {}
    for text in dict.fromkeys(each.value for each in constants if isinstance(each.value, str)):
        by_name.setdefault(basename(_folded(text)), []).append(text)
    return {
        folder + text: content
        for path, content in files.items()
        for text in by_name.get(basename(_folded(path)), ())
        for folder in (home, folder_of(path))
        if _folded(folder + text) == _folded(path) and normpath(folder + text) not in files
    }


def _folded(path: str) -> str:
    return normpath(path.replace("\\", "/")).lower()
