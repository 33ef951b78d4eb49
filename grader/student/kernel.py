"""A student's work as a notebook's kernel sees it: the cells it has run, and the files nearby."""

import json
import re
import time
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from grader.archives.items import Item, file_item, is_clutter, list_folder
from grader.course.course import Course
from grader.handins.handin import HandIn
from grader.handins.reading import read_hand_in
from grader.submission import notebooks
from grader.submission.files import is_code
from grader.submission.source import Submission
from grader.submission.statements import statements_of


@dataclass(frozen=True)
class Cell:
    number: int  # as in the margin
    code: str
    id: str | None = None  # which not every front end sends
    run_at: float = field(default_factory=time.time)

    def answers(self, names: frozenset[str]) -> frozenset[str]:
        """The exercises that it defines. `class Adam(Adam)` only extends one."""
        defined = re.findall(r"(?m)^(?:def|class) +(\w+)\b(?!\(\1\))", self.code)
        return names.intersection(defined)

    def replaces(self, earlier: "Cell", names: frozenset[str]) -> bool:
        is_same_cell = self.code == earlier.code or (self.id is not None and self.id == earlier.id)
        answered = earlier.answers(names)
        return is_same_cell or (bool(answered) and answered <= self.answers(names))


class History:
    """The cells that have been run, each in its latest form."""

    def __init__(self, course: Course) -> None:
        self._course = course
        self.cells: list[Cell] = []
        self._deleted: list[Cell] = []

    def add(self, cell: Cell) -> None:
        self.cells = [
            *(each for each in self.cells if not cell.replaces(each, self._course.exercise_names)),
            cell,
        ]

    def delete(self, ids: Collection[str]) -> None:
        self._drop([each for each in self.cells if each.id in ids])

    def follow(self, saved: Path) -> None:
        """Drop the cells that this file shows to be deleted: it is newer, and lacks their names."""
        with suppress(OSError, ValueError, TypeError, LookupError, AttributeError):
            saved_at = saved.stat().st_mtime
            kept = [it for it in notebooks.cells_in(json.loads(saved.read_bytes())) if it.is_code]
            ids, codes = {it.id for it in kept if it.id}, {it.code.strip() for it in kept}
            absent = [
                each
                for each in self.cells
                if each.run_at < saved_at and each.id not in ids and each.code.strip() not in codes
            ]
            names = self._names([each.code for each in kept]) if absent else set()
            self._drop([each for each in absent if self._names([each.code]) - names])

    def lost_names(self) -> dict[str, int]:
        """Those that only a deleted cell gave a value, each with that cell's number."""
        alive = self._names([each.code for each in self.cells]) if self._deleted else set()
        return {name: it.number for it in self._deleted for name in self._names([it.code]) - alive}

    def _drop(self, cells: list[Cell]) -> None:
        self._deleted += cells
        self.cells = [each for each in self.cells if each not in cells]

    def _names(self, codes: list[str]) -> set[str]:
        source = notebooks.joined("", (notebooks.Cell(0, code) for code in codes))
        statements = statements_of(source, self._course.exercise_names)
        return {name for each in statements for name in each.binds}

    def as_submission(self, module: str, folder: Path) -> Submission:
        """These cells as the given module, with the folder's files as the others."""
        cells = [notebooks.Cell(each.number, each.code, margin=each.number) for each in self.cells]
        source = notebooks.joined(f"{module}.ipynb", cells)
        saved = read_hand_in(HandIn(module, list(_files_near(folder, source.text))), self._course)
        return replace(
            saved,
            copies=saved.copies | {module: [source]},
            sources=saved.sources | {source.name: source},
            unread=[each for each in saved.unread if each.path != source.name],
        )


def _files_near(folder: Path, code: str) -> Iterator[Item]:
    """All code, and the folders and data that it names. The folder may be a whole home folder."""
    entries = sorted(folder.iterdir())
    scripts = (path.read_bytes() for path in entries if path.suffix == ".py" and path.is_file())
    text = b"\n".join([code.encode(), *scripts])
    for path in entries:
        name = re.escape(path.name.encode(errors="replace"))
        is_named = re.search(rb"""(?:import |from |[./'"])%b\b""" % name, text)
        if path.is_file() and (is_named or is_code(path.name)):
            yield file_item(path)
        elif path.is_dir() and is_named and not is_clutter(path.name):
            yield from (item.at(f"{path.name}/{item.path}") for item in list_folder(path))
