"""Which statements an answer needs.

Running only those is quick, survives scratch code, and lets a piece of the reference be sent
without the rest. It goes by names alone, so it can miss something. `may_differ` says when.
"""

import ast
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

from grader.course.course import Course
from grader.submission.names import ANY, BEYOND_NAMES, SURROUNDINGS, bare_names
from grader.submission.neighbours import Neighbours
from grader.submission.source import Source
from grader.submission.statements import Statement, statements_of

_SURROUNDINGS = "<surroundings>"  # the files and the process, as one name that can be changed


class Index:
    """One source's statements, as far as some line, by the names that they bind and use."""

    def __init__(self, course: Course, source: Source, last_line: int | None = None) -> None:
        self.course, statements = course, statements_of(source, course.exercise_names)
        self.all = every = [s for s in statements if not last_line or s.first_line <= last_line]
        # Those that a slice leaves out, since they would hide a better answer.
        self.lesser = _lesser_copies(every, course.exercise_names) | _namesakes(every, course)
        self.binders: dict[str, list[Statement]] = defaultdict(list)
        self.users: dict[str, list[Statement]] = defaultdict(list)
        self.mutable: set[str] = set()
        self._patches: dict[Statement, bool] = {}
        for statement in every:
            if statement not in self.lesser:
                self._add(statement)
        self.mutable -= {*course.exercise_names, *course.names, ANY}

    def _add(self, statement: Statement) -> None:
        for name in statement.binds:
            self.binders[name].append(statement)
        if not statement.is_import:
            for name in statement.uses - {statement.name}:
                self.users[name].append(statement)
        is_own_import = statement.is_import and self.course.provided.isdisjoint(statement.packages)
        if is_own_import or not statement.is_constant:
            self.mutable |= statement.binds
        self.mutable |= statement.declared_global
        if statement.uses & SURROUNDINGS and not statement.is_import:
            self.users[_SURROUNDINGS].append(statement)

    @cached_property
    def names(self) -> set[str]:
        return {*self.binders, *self.users}

    def reads(self, statement: Statement, name: str) -> bool:
        """`self.eta` does not need the scratch loop `for eta in ...`, which may run for minutes."""
        return name not in self.mutable or name in statement.globals

    def is_patch(self, statement: Statement) -> bool:
        """Whether running it may change a function or a class that it names, or rename one."""
        if statement.is_constant:
            return not statement.is_definition
        if statement not in self._patches:
            used = statement.uses - self.course.exercise_names
            helpers = (each for name in used for each in self._last_definition(name))
            self._patches[statement] = statement.patches or any(it.patches for it in helpers)
        return self._patches[statement]

    def _last_definition(self, name: str) -> Iterable[Statement]:
        return (each for each in self.binders.get(name, ())[-1:] if each.is_definition)


class Slice:
    """The statements that bind the names which an answer leads to, and those that may change them.

    `indexes` has the answer's own file and all that it may import.
    """

    def __init__(
        self, name: str, neighbours: Neighbours, indexes: dict[Source, Index], changers: bool = True
    ) -> None:
        self._neighbours, self._indexes, self._with_changers = neighbours, indexes, changers
        self._found: set[Statement] = set()
        self._changers: set[tuple[Statement, bool]] = set()
        self._reached: set[Source] = set()
        # By name: the reached files in which it occurs, and those whose needed statements use it.
        self._holders: dict[str, list[Source]] = defaultdict(list)
        self._askers: dict[str, set[Source]] = defaultdict(set)
        self._pending: list[tuple[Source, str, bool]] = [(neighbours.home, name, False)]
        self._reach(neighbours.home)
        done = set()
        while self._pending:
            if (task := self._pending.pop()) not in done:
                done.add(task)
                self._follow(*task)
        self.sources = [source for source in indexes if source in self._reached]
        self.statements = [
            each for source in self.sources for each in indexes[source].all if each in self._found
        ]

    def may_differ(self) -> bool:
        """Whether running the whole files could give another answer.

        It cannot if the answer consists of constant things, and nothing else could change those.
        """
        if self._neighbours.helpers or not all(s.is_constant for s in self.statements):
            return True
        needed = (each for each in self.statements if not each.broken)
        if any(not each.is_live or (each.is_definition and each.imports) for each in needed):
            return True
        return any(
            index.lesser or any(each.uses & BEYOND_NAMES or each.patches for each in index.all)
            for index in self._indexes.values()
        )

    def _reach(self, source: Source) -> None:
        if source not in self._reached:
            self._reached.add(source)
            self._pending.append((source, ANY, False))
            for name in self._indexes[source].names if len(self._indexes) > 1 else ():
                self._holders[name].append(source)
                if name in self._askers:
                    self._pending.append((source, name, False))
            # A helper is imported and run whole, since it may be there just for its effects.
            helpers = self._neighbours.helpers if self._with_changers else set()
            for each in self._indexes[source].all if helpers else ():
                if source in helpers and each.is_live:
                    self._need(each)
                elif each.is_import and helpers.intersection(self._neighbours.imported_by(each)):
                    self._need(each)
                    self._pending += [(source, name, False) for name in each.binds]

    def _follow(self, source: Source, name: str, is_alias: bool) -> None:
        """An alias is not needed for itself, but through it something that is may be changed."""
        index = self._indexes[source]
        binders = index.binders.get(name, [])
        for statement in () if is_alias else binders:
            self._need(statement)
        is_mutable = is_alias or name in index.mutable
        is_library = not is_mutable and all(each.is_import for each in binders)
        if not self._with_changers or (is_library and name not in index.course.exercise_names):
            return
        for user in index.users.get(name, ()):
            if user.is_definition and user.is_constant:  # it does nothing until it is called
                is_helper = user.name not in index.course.exercise_names
                if is_helper and index.reads(user, name) and (is_mutable or user.patches):
                    self._pending.append((source, user.name or "", True))
            elif (user, is_mutable) not in self._changers and (
                index.reads(user, name) and (is_mutable or index.is_patch(user))
            ):
                self._changers.add((user, is_mutable))
                self._need(user)
                self._pending += [(source, each, is_mutable) for each in user.binds - {name}]

    def _need(self, statement: Statement) -> None:
        if statement in self._found:
            return
        self._found.add(statement)
        own, index = statement.source, self._indexes[statement.source]
        self._pending += [
            (own, name, False) for name in statement.uses if index.reads(statement, name)
        ]
        for name in statement.uses if len(self._indexes) > 1 else ():
            askers = self._askers[name]
            # A name is sought in every file but the one that asks, so a third would add nothing.
            if own not in askers and len(askers) < 2:
                askers.add(own)
                self._pending += [(it, name, False) for it in self._holders[name] if it != own]
        if statement.uses & SURROUNDINGS and not statement.is_import:
            self._pending.append((own, _SURROUNDINGS, True))
        for source in self._neighbours.imported_by(statement):
            self._reach(source)


def _lesser_copies(
    statements: Sequence[Statement], exercise_names: frozenset[str]
) -> set[Statement]:
    """Of an exercise's definitions only the most complete count, and those that they build on."""
    copies = defaultdict(list)
    for statement in statements:
        if statement.name in exercise_names:
            copies[statement.name].append(statement)
    lesser = set()
    for name, own in copies.items():
        if len(own) > 1 and not any(name in bare_names(*getattr(s.node, "bases", ())) for s in own):
            gaps = {each: 0.5 if each.broken else each.unwritten for each in own}
            fewest = min(gaps.values())
            lesser |= {each for each in own if gaps[each] > fewest}
    return lesser


def _namesakes(statements: Sequence[Statement], course: Course) -> set[Statement]:
    """Scratch code that takes an exercise's name for a variable, as in `sgd = Model().fit(X, y)`.

    It is not the answer if that is written or imported here, or if this is another module's file.
    """
    defined = {each.name for each in statements}
    others = [names for names in course.names.values() if defined.isdisjoint(names)]
    taken = {name for each in statements if each.written or each.is_import for name in each.binds}
    if len(others) < len(course.names):
        taken.update(*others)
    return {
        each
        for each in statements
        if not (each.is_constant or each.is_definition or each.imports)
        and (names := each.binds & taken & course.exercise_names)
        and not _may_wrap(each.node, names)
    }


def _may_wrap(statement: ast.stmt, names: frozenset[str]) -> bool:
    """Whether it may wrap or redefine one of these, as in `loss = cache(loss)`."""
    nodes = list(ast.walk(statement))
    owners = {node.value for node in nodes if isinstance(node, ast.Attribute)}
    return any(
        getattr(node, "name", None) in names
        or (isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load) and node.id in names)
        for node in nodes
        if node not in owners
    )
