"""A student's work as a notebook's kernel sees it: the cells it has run, and the files nearby."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from grader.submission.finding import File, find_answers, may_hold_answers
from grader.submission.notebooks import read_notebook
from grader.submission.program import exercise_names
from grader.submission.source import Submission


@dataclass(frozen=True)
class Cell:
    number: int  # as in the margin
    code: str
    id: str | None = None  # which not every front end sends

    @property
    def answers(self) -> frozenset[str]:
        return exercise_names().intersection(re.findall(r"(?m)^(?:def|class) +(\w+)", self.code))

    def replaces(self, earlier: "Cell") -> bool:
        if self.id is not None and self.id == earlier.id:
            return True
        return self.code == earlier.code or frozenset() < earlier.answers <= self.answers


class History:
    """The cells that have been run, each in its latest form."""

    def __init__(self) -> None:
        self.cells: list[Cell] = []

    def add(self, cell: Cell) -> None:
        self.cells = [*(each for each in self.cells if not cell.replaces(each)), cell]

    def as_submission(self, module: str, folder: Path) -> Submission:
        """These cells as the given module, with the folder's files as the others."""
        name = f"{module}.ipynb"
        notebook = msgspec.json.encode({"cells": [{"source": each.code} for each in self.cells]})
        source = read_notebook(name, notebook.decode())
        starts = zip(source.cells, self.cells, strict=True)
        source = replace(source, cells=tuple((line, cell.number) for (line, _), cell in starts))
        files = list(_files_in(folder))
        # The saved notebook may not import yet the helper files that these cells do.
        scripts = [file for file in files if file.path.endswith(".py")]
        helpers = find_answers([File(name, notebook), *scripts]).modules
        saved = helpers | find_answers(files).modules
        others = {key: each for key, each in saved.items() if key.partition(".")[0] != module}
        return Submission(others | {module: source})


def _files_in(folder: Path) -> Iterable[File]:
    """Not those further down: a notebook may lie at the top of a home folder."""
    for path in folder.iterdir():
        if may_hold_answers(path.name) and path.is_file():
            yield File(path.name, path.read_bytes())
