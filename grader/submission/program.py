"""A submission with one copy of each module chosen, and the ways to load each of its answers."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from grader.course.outline import Exercise
from grader.submission.neighbours import Neighbours
from grader.submission.plan import Plan
from grader.submission.slicing import Index, Slice
from grader.submission.source import Source, Submission
from grader.submission.statements import Statement
from grader.worker.protocol import Recipe


class Program:
    """`modules` has the copy of each module, and by an exercise's id any that stands elsewhere."""

    def __init__(self, submission: Submission, modules: Mapping[str, Source] | None = None) -> None:
        self.submission, self.course = submission, submission.course
        self.modules = submission.modules if modules is None else dict(modules)
        self._neighbours: dict[Source, Neighbours] = {}
        self._indexes: dict[tuple[Source, int | None], Index] = {}
        self._slices: dict[tuple[str, int | None, bool], Slice] = {}

    def home(self, exercise: Exercise) -> Source | None:
        return self.modules.get(exercise.id) or self.modules.get(exercise.module)

    def neighbours(self, source: Source) -> Neighbours:
        if source not in self._neighbours:
            self._neighbours[source] = Neighbours(self.submission, source, self.modules)
        return self._neighbours[source]

    def plans(self, exercise: Exercise) -> Iterator[Plan]:
        """All that could give different answers, the quickest first. The best of them counts."""
        if not (home := self.home(exercise)):
            return
        neighbours, ends, seen = self.neighbours(home), self._ends(exercise, home), []
        for end in ends:
            if (statements := self._slice(exercise, end).statements) not in seen:
                seen.append(statements)
                yield Plan(exercise.name, neighbours, statements, is_plain=False)
        for end in ends:
            if self._slice(exercise, end).may_differ():
                indexes = self._indexes_of(home, neighbours.all_sources, end).values()
                statements = [each for index in indexes for each in index.all if each.is_live]
                yield Plan(exercise.name, neighbours, statements, is_plain=True)

    def plan(self, exercise: Exercise) -> Plan:
        """The first, for an answer that is known to be there."""
        return next(self.plans(exercise))

    def recipe(self, exercise: Exercise) -> Recipe:
        return self.plan(exercise).recipe()

    def library(self, module: str) -> Recipe:
        """Every definition of a module, but none of its checks, experiments and scratch code."""
        neighbours = self.neighbours(self.modules[module])
        needed = self._needed(self.course.exercises)
        statements = [
            each
            for source in neighbours.sources
            for each in self._index(source).all
            if each.is_definition or each.is_constant or each in needed
            if each not in self._index(source).lesser
        ]
        return Plan("", neighbours, statements, is_plain=False).recipe()

    def used_by(self, exercise: Exercise, among: Sequence[Exercise]) -> list[Exercise]:
        """By name, so that a copy of an earlier answer in this file counts as that answer."""
        statements = self._slice(exercise, None, changers=False).statements
        used = {name for each in statements if not each.is_import for name in each.binds}
        return [each for each in among if each.name in used]

    def notes(self, exercises: Collection[Exercise], noted: Collection[str]) -> Iterator[str]:
        """What was left out of these exercises' files, but for the places `noted` already."""
        homes = filter(None, map(self.home, exercises))
        for source in dict.fromkeys(homes):
            own = [each for each in self.course.exercises if self.home(each) is source]
            needed, index, unused = self._needed(own), self._index(source), []
            for each in index.all:
                if noted and each.where in noted:
                    continue
                if each.broken and (
                    not each.binds & self.course.exercise_names or each in index.lesser
                ):
                    yield f"{each.where}: syntax error ({each.broken.problem}); skipped."
                elif packages := self.missing_packages(each):
                    yield f"{each.where}: answers cannot import {packages[0]}; skipped."
                elif each.computes and each not in needed and not _calls_the_kit(each, index):
                    unused.append(each.first_line)
            if unused:
                more = f" and {len(unused) - 1} more" if len(unused) > 1 else ""
                yield f"{source.locate(unused[0])}{more}: no answer needs this code."

    def missing_packages(self, statement: Statement) -> list[str]:
        """Those that it imports, and that are neither provided nor handed in."""
        outside = [each for each in statement.packages if each not in self.course.provided]
        return [it for it in outside if it not in self.neighbours(statement.source).importable]

    def _needed(self, exercises: Collection[Exercise]) -> set[Statement]:
        slices = (self._slice(each, None) for each in exercises if self.home(each))
        return {statement for each in slices for statement in each.statements}

    def _ends(self, exercise: Exercise, home: Source) -> list[int | None]:
        """A notebook is run as far as its last check of the answer, its first, and its end."""
        if not home.cells:
            return [None]
        lines = [line for name, line in home.checks if name == exercise.name]
        if not lines and (binders := self._index(home).binders.get(exercise.name)):
            defined = [each for each in binders if each.is_definition] or binders
            return [None, home.end_of_cell(defined[-1].last_line)]
        return [*dict.fromkeys([*lines[-1:], *lines[:1], None])]

    def _slice(self, exercise: Exercise, end: int | None, changers: bool = True) -> Slice:
        key = exercise.id, end, changers
        if key not in self._slices:
            neighbours = self.neighbours(self.home(exercise) or Source("", ""))
            indexes = self._indexes_of(neighbours.home, neighbours.sources, end)
            self._slices[key] = Slice(exercise.name, neighbours, indexes, changers)
        return self._slices[key]

    def _indexes_of(
        self, home: Source, sources: list[Source], end: int | None
    ) -> dict[Source, Index]:
        return {source: self._index(source, end if source == home else None) for source in sources}

    def _index(self, source: Source, end: int | None = None) -> Index:
        if (source, end) not in self._indexes:
            self._indexes[source, end] = Index(self.course, source, end)
        return self._indexes[source, end]


def _calls_the_kit(statement: Statement, index: Index) -> bool:
    """As a notebook's test cells do."""
    binders = (each for name in statement.uses for each in index.binders.get(name, ())[:1])
    return any("grader" in each.packages for each in binders)
