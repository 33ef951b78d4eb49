"""One student's work, as text."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property

from grader.course.course import Course
from grader.hashing import digest
from grader.submission.files import File, Unread, folder_of, stem
from grader.submission.manifest import Manifest

_ASKS_TO_POSTPONE = re.compile(r"^from __future__ import .*annotations", re.MULTILINE)


@dataclass(frozen=True, eq=False)
class Source:
    """Python text with "\\n" line ends, from a .py file or from a notebook's cells."""

    name: str  # the file's path inside the hand-in
    text: str
    cells: tuple[tuple[int, str], ...] = ()  # of a notebook: (first line in `text`, cell's label)
    first_live_line: int = 1  # above it stand the cells that a kernel would not run
    checks: tuple[tuple[str, int], ...] = ()  # (exercise's name, the line that checks it)
    writes: tuple[File, ...] = ()  # what its %%writefile cells make
    python: tuple[int, int] | None = None  # the version that it says it was run with

    def locate(self, line: int) -> str:
        """Say where a line of `text` is, in terms that the student can follow."""
        return "{}, line {}".format(*self.place(line))

    def place(self, line: int) -> tuple[str, int]:
        """The file, with the cell if it is a notebook, and the line within that."""
        if not self.cells:
            return self.name, line
        first, label = self.cells[self._cell_at(line)]
        return f"{self.name}, cell {label}", line - first + 1

    def end_of_cell(self, line: int) -> int:
        following = self._cell_at(line) + 1
        return self.cells[following][0] - 1 if following < len(self.cells) else len(self.lines)

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def digest(self) -> str:
        return digest([getattr(self, each.name) for each in fields(self)])

    def digest_of_lines(self, first: int, last: int) -> str:
        if (first, last) not in self._digests:  # thousands of statements may share a long line
            self._digests[first, last] = digest(self.lines[first - 1 : last])
        return self._digests[first, last]

    @cached_property
    def _digests(self) -> dict[tuple[int, int], str]:
        return {}

    @cached_property
    def postpones_annotations(self) -> bool:
        return bool(_ASKS_TO_POSTPONE.search(self.text))

    def line(self, number: int) -> str:
        return self.lines[number - 1].strip() if 1 <= number <= len(self.lines) else ""

    def _cell_at(self, line: int) -> int:
        return max(bisect_right(self.cells, line, key=lambda cell: cell[0]) - 1, 0)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Source) and self.digest == other.digest

    def __hash__(self) -> int:
        return hash((self.name, self.text))  # strings keep their hashes


@dataclass(frozen=True, eq=False)
class Submission:
    course: Course
    copies: dict[str, list[Source]]  # by module: the files that may hold it, the fullest first
    sources: dict[str, Source]  # all the code, by path
    files: dict[str, bytes] = field(default_factory=dict)  # every file as it is, by path
    unread: list[Unread] = field(default_factory=list)
    from_kit: frozenset[str] = frozenset()  # the paths that students are not meant to work in
    manifests: dict[str, Manifest] = field(default_factory=dict)  # by the folder that each is in
    notes: list[str] = field(default_factory=list)  # for the student
    flags: list[str] = field(default_factory=list)  # for the instructor
    published: dict[str, Source] = field(default_factory=dict)  # solutions, by the exercise's id
    parsed: list[object] = field(default_factory=list)  # keeps `statements_of` from parsing again

    @classmethod
    def of(cls, course: Course, modules: Mapping[str, Source]) -> "Submission":
        """With just one copy of each module, and nothing else."""
        copies = {module: [source] for module, source in modules.items()}
        return cls(course, copies, {source.name: source for source in modules.values()})

    @property
    def modules(self) -> dict[str, Source]:
        """The fullest copy of each. Only marking shows which is the best."""
        return {module: copies[0] for module, copies in self.copies.items()}

    def manifest_of(self, path: str) -> Manifest | None:
        """That of the nearest folder around it."""
        folder = folder_of(path)
        while folder and folder not in self.manifests:
            folder = folder_of(folder[:-1])
        return self.manifests.get(folder)

    @cached_property
    def by_import_name(self) -> dict[str, list[Source]]:
        return by_import_name(self.sources)


def by_import_name(sources: Mapping[str, Source]) -> dict[str, list[Source]]:
    """The files that each word of an import may mean, in lower case."""
    by_name = defaultdict(list)
    for path, source in sources.items():
        name = path.removesuffix("/__init__.py").rpartition("/")[2]
        for each in {name.lower().removesuffix(".py").removesuffix(".ipynb"), stem(name)}:
            by_name[each].append(source)
    return by_name
