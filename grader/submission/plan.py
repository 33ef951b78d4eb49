"""One way to load an answer: the statements to run, and the files to lay beside them."""

import builtins
import marshal
import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from grader.hashing import digest
from grader.submission.files import folder_of
from grader.submission.names import ANY, bare_names
from grader.submission.neighbours import Neighbours
from grader.submission.source import Source
from grader.submission.statements import Statement
from grader.worker.protocol import Planned, Recipe, Step

_CUT_OFF = re.compile("unexpected indent|unindent|outside")
_BUILTINS = frozenset(vars(builtins))


@dataclass(frozen=True, eq=False)
class Plan:
    """One way to load an answer: a slice of its files, or all of them as Python would."""

    name: str
    neighbours: Neighbours
    statements: list[Statement]
    is_plain: bool

    @property
    def sources(self) -> list[Source]:
        return self.neighbours.all_sources if self.is_plain else self.neighbours.sources

    @property
    def data(self) -> dict[str, bytes]:
        return self.neighbours.all_files if self.is_plain else self.neighbours.named_files

    @cached_property
    def definitions(self) -> list[Statement]:
        binders = (each for each in self.statements if self.name in each.binds)
        return [each for each in binders if each.source.name == self.neighbours.home.name]

    def recipe(self, skipped: Collection[Statement] = ()) -> Recipe:
        """A step's id is its statement's place in `statements`."""
        steps: dict[str, list[Step]] = {source.name: [] for source in self.sources}
        has_scratch = not self.is_plain and any(
            not (each.is_definition or each.is_import) and each.binds & _BUILTINS
            for each in self.statements
        )
        for id, each in enumerate(self.statements):
            if each not in skipped:
                code = marshal.dumps(each.plain_code if self.is_plain else each.code)
                calls = sorted(each.called_builtins) if has_scratch else []
                is_harmless = each.is_definition and each.is_constant
                steps[each.source.name].append(Step(id, code, [*each.binds], is_harmless, calls))
        home = self.neighbours.home
        aliases = {word: source.name for word, source in self.neighbours.aliases.items()}
        data = self.neighbours.laid_out(self.data)
        recipe = Planned(
            home.name,
            self.name,
            steps,
            aliases,
            data,
            self.neighbours.course.imports_of(self.name),
            bool(home.cells),
            self.is_plain,
        )
        recipe.tree_of = lambda id: self.statements[id].tree(self.is_plain)
        return recipe

    def digest(self) -> str:
        """The same for two answers that load in the same way, on whatever lines they stand."""
        home, data = self.neighbours.home, self.neighbours.laid_out(self.data)
        order = {source: place for place, source in enumerate(self.sources)}
        whole = (
            (self.name, self.is_plain),
            [(order[each.source], each.digest) for each in self.statements],
            [(word, order[source]) for word, source in self.neighbours.aliases.items()],
            [source.name for source in self.sources[1:]],
            [(bool(it.cells), self.is_plain and it.postpones_annotations) for it in self.sources],
            (data or len(self.sources) > 1) and folder_of(home.name),
            [(path, digest(content)) for path, content in data.items()],
            [each.broken for each in self.syntax_errors()],
        )
        return digest(whole)

    def may_be_completed(self) -> bool:
        """Whether other code may yet make an answer of a stub, or of a missing definition."""
        last = self.definitions[-1].last_line if self.definitions else 0
        if self.neighbours.helpers or self._builds_on_own_code():
            return True
        return any(
            (each.first_line > last and not each.is_constant)
            or (ANY in each.binds and self.neighbours.course.provided.isdisjoint(each.packages))
            for each in self.statements
        )

    def _builds_on_own_code(self) -> bool:
        """Whether a decorator or a base class may do the work of a definition that looks empty."""
        if not self.definitions:
            return False
        last = self.definitions[-1]
        names = bare_names(
            *getattr(last.node, "decorator_list", ()), *getattr(last.node, "bases", ())
        )
        if "NotImplementedError" in last.uses:  # a stub may extend an earlier exercise
            names -= self.neighbours.course.exercise_names
        return any(each.written and each.name in names for each in self.statements)

    def syntax_errors(self) -> list[Statement]:
        """Those that may be why an answer fails: in it, in what it uses, or cut off from it."""
        own, home = set(self.definitions), self.neighbours.home
        if not own:
            broken = (each for each in self.neighbours.statements_of(home) if each.broken)
            return [each for each in broken if self.name in home.line(each.first_line)]
        errors = [each for each in self.statements if each.broken] + self.cut_off()
        return sorted(errors, key=lambda each: each not in own)

    def cut_off(self) -> list[Statement]:
        """The error that a line at the margin leaves in the rest of the answer's body."""
        start = self.definitions[-1].first_line
        statements = self.neighbours.statements_of(self.neighbours.home)
        for after in (each for each in statements if each.first_line > start):
            if after.name:
                break
            is_conflict = after.source.line(after.first_line).startswith("<<<<<<<")
            if after.broken and (is_conflict or _CUT_OFF.search(after.broken.problem)):
                return [after]
        return []
