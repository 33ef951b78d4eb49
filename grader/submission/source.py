"""One student's work, as text."""

from bisect import bisect_right
from dataclasses import dataclass, field
from functools import cached_property


@dataclass(frozen=True)
class Source:
    """Python text with "\\n" line ends, from a .py file or from a notebook's cells."""

    name: str  # the file's path inside the hand-in
    text: str
    cells: tuple[tuple[int, int], ...] = ()  # of a notebook: (first line in `text`, cell number)

    def locate(self, line: int) -> str:
        """Say where a line of `text` is, in terms that the student can follow."""
        if not self.cells:
            return f"{self.name}, line {line}"
        index = max(bisect_right(self.cells, line, key=lambda cell: cell[0]) - 1, 0)
        first, number = self.cells[index]
        return f"{self.name}, cell {number}, line {line - first + 1}"

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    def line(self, number: int) -> str:
        return self.lines[number - 1].strip() if 1 <= number <= len(self.lines) else ""


@dataclass(frozen=True)
class Submission:
    """The sources to grade by import name: the course's modules and the student's helpers.

    An answer that stands outside its module's file has its source under the exercise's id.
    """

    modules: dict[str, Source]
    notes: list[str] = field(default_factory=list)  # for the student
    flags: list[str] = field(default_factory=list)  # for the instructor
