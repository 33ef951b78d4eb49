"""Which of a submission's statements an answer needs.

A worker runs only those. So scratch code costs nothing, one answer cannot disturb another, and a
piece of the reference can be sent without the rest.
"""

import hashlib
import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cache

from grader.course.outline import Exercise, all_exercises
from grader.submission.source import Source
from grader.submission.statements import Statement, statements_of
from grader.worker.loader import is_provided, own_packages
from grader.worker.protocol import Recipe, Step

_CUT_OFF = re.compile("unexpected indent|unindent|outside")


@dataclass(frozen=True, eq=False)
class Placed:
    id: int
    module: str
    source: Source
    statement: Statement

    @property
    def where(self) -> str:
        broken = self.statement.broken
        return self.source.locate(broken.error_line if broken else self.statement.first_line)


@cache
def exercise_names() -> frozenset[str]:
    return frozenset(exercise.name for exercise in all_exercises())


class Program:
    def __init__(self, modules: dict[str, Source]) -> None:
        self.modules = modules
        self.statements: list[Placed] = []
        self._binders: dict[tuple[str, str], list[Placed]] = defaultdict(list)
        self._changers: dict[tuple[str, str], list[Placed]] = defaultdict(list)
        self._needed: dict[tuple[str, bool], tuple[list[Placed], set[str]]] = {}
        for module, source in modules.items():
            own = [
                Placed(len(self.statements) + number, module, source, statement)
                for number, statement in enumerate(statements_of(source, exercise_names()))
            ]
            self.statements += own
            self._index(module, own)

    def home(self, exercise: Exercise) -> str:
        return exercise.id if exercise.id in self.modules else exercise.module

    def definitions(self, exercise: Exercise) -> list[Placed]:
        return self._binders.get((self.home(exercise), exercise.name), [])

    def needed(self, exercise: Exercise) -> list[Placed]:
        return self._closure(exercise, with_changers=True)[0]

    def earlier_used_by(self, exercise: Exercise) -> list[Exercise]:
        """By name, so that a copy of an earlier answer in this file counts as that answer."""
        statements = (each.statement for each in self._closure(exercise, with_changers=False)[0])
        used = {name for each in statements if each.kind != "import" for name in each.binds}
        earlier = []
        for other in all_exercises():
            if other.id == exercise.id:
                break
            if other.name in used:
                earlier.append(other)
        return earlier

    def recipe(self, exercise: Exercise, skipped: Collection[int] = ()) -> Recipe:
        needed, modules = self._closure(exercise, with_changers=True)
        steps: dict[str, list[Step]] = {module: [] for module in modules}
        for placed in needed:
            if placed.id not in skipped:
                statement = placed.statement
                is_definition = statement.kind == "definition"
                binds, calls = sorted(statement.binds), sorted(statement.calls)
                step = Step(placed.id, statement.code, binds, is_definition, calls)
                steps[placed.module].append(step)
        files = [self.modules[module].name for module in modules]
        return Recipe(self.home(exercise), exercise.name, steps, files)

    def fingerprint(self, exercise: Exercise) -> bytes:
        """The same for two answers that consist of the same text, wherever it stands."""
        digest = hashlib.sha256(exercise.id.encode())
        for placed in self.needed(exercise):
            text = placed.statement.text_in(placed.source)
            digest.update(repr((placed.module, placed.statement.broken, text)).encode())
        return digest.digest()

    def syntax_errors(self, exercise: Exercise) -> list[Placed]:
        """Those that may be why an answer fails: in it, in what it uses, or cut off from it."""
        own = self.definitions(exercise)
        if not own:
            return [
                placed
                for placed in self.statements
                if placed.statement.broken
                and placed.module == self.home(exercise)
                and exercise.name in placed.source.line(placed.statement.first_line)
            ]
        errors = [placed for placed in self.needed(exercise) if placed.statement.broken]
        errors += self.cut_off_from(own[-1])
        return sorted(errors, key=lambda placed: placed not in own)

    def cut_off_from(self, definition: Placed) -> list[Placed]:
        """The error that a line at the margin leaves in the rest of a function's body."""
        for after in self.statements[definition.id + 1 :]:
            statement = after.statement
            is_next_definition = statement.kind == "definition" and statement.binds
            if is_next_definition or after.module != definition.module:
                break
            is_conflict = after.source.line(statement.first_line).startswith("<<<<<<<")
            if statement.broken and (is_conflict or _CUT_OFF.search(statement.broken.problem)):
                return [after]
        return []

    def notes(self, exercises: Collection[Exercise]) -> Iterator[str]:
        """What was left out of these exercises' files, so that it does not go unsaid."""
        modules = {module for each in exercises for module in self._closure(each, True)[1]}
        needed = {placed for exercise in all_exercises() for placed in self.needed(exercise)}
        said: set[tuple[str, int]] = set()
        unused: dict[Source, list[int]] = defaultdict(list)
        for placed in self.statements:
            statement, package = placed.statement, placed.statement.package
            if placed.module not in modules or (placed.source.name, statement.first_line) in said:
                continue
            if statement.broken and not statement.binds & exercise_names():
                yield f"{placed.where}: syntax error ({statement.broken.problem}); skipped."
            elif package and not self._can_import(package):
                yield f"{placed.where}: answers cannot import {package}; skipped."
            elif statement.kind == "code" and placed not in needed and not self._is_ours(placed):
                unused[placed.source].append(statement.first_line)
            else:
                continue
            said.add((placed.source.name, statement.first_line))
        for source, lines in unused.items():
            more = f" and {len(lines) - 1} more" if len(lines) > 1 else ""
            yield f"{source.locate(lines[0])}{more}: no answer needs this code, so it was not run."

    def _can_import(self, package: str) -> bool:
        own = own_packages(source.name for source in self.modules.values())
        return is_provided(package) or package in (*self.modules, *own, "grader")

    def _is_ours(self, placed: Placed) -> bool:
        """Whether this only calls the kit, as a notebook's test cells do."""
        binders = (self._binders.get((placed.module, name), ()) for name in placed.statement.uses)
        return any(each.statement.package == "grader" for group in binders for each in group)

    def _index(self, module: str, own: list[Placed]) -> None:
        for placed in own:
            for name in placed.statement.binds:
                self._binders[module, name].append(placed)
        imported = {name for p in own if p.statement.kind == "import" for name in p.statement.binds}
        defined = {
            name: placed.statement
            for placed in own
            if placed.statement.kind == "definition"
            for name in placed.statement.binds
        }
        declared = re.findall(r"^[ \t]+global (.+)", self.modules[module].text, re.MULTILINE)
        made_global = set(re.findall(r"\w+", " ".join(declared)))
        for placed in own:
            passed = set(placed.statement.passes_on)
            for helper in passed & defined.keys() - exercise_names():
                passed |= defined[helper].uses  # as in `fill_the_table()`
            changed = (placed.statement.stores_into | (passed - defined.keys())) - imported
            for name in changed:
                if (module, name) in self._binders or name in made_global:
                    self._changers[module, name].append(placed)

    def _closure(self, exercise: Exercise, with_changers: bool) -> tuple[list[Placed], set[str]]:
        """The statements and the modules that an exercise's name leads to."""
        key = exercise.id, with_changers
        if key not in self._needed:
            self._needed[key] = self._follow(exercise, with_changers)
        return self._needed[key]

    def _follow(self, exercise: Exercise, with_changers: bool) -> tuple[list[Placed], set[str]]:
        modules = {self.home(exercise)} & self.modules.keys()
        names, found = {exercise.name, "*"}, set[Placed]()
        pending = [(module, name) for module in modules for name in names]
        while pending:
            key = pending.pop()
            reached = list(self._binders.get(key, ()))
            if with_changers:
                reached += self._changers.get(key, ())
            for placed in set(reached) - found:
                found.add(placed)
                new_names = placed.statement.uses - names
                names |= new_names
                pending += [(module, name) for module in modules for name in new_names]
                for module in placed.statement.uses & self.modules.keys() - modules:
                    modules.add(module)
                    pending += [(module, name) for name in names]
        return sorted(found, key=lambda placed: placed.id), modules
