"""A source's top-level statements, compiled one by one, with the names that each binds and uses."""

import __future__

import ast
import builtins
import copy
import re
import warnings
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from types import CodeType
from weakref import WeakValueDictionary

from grader.hashing import digest
from grader.submission import names
from grader.submission.ipython import unwrapped, with_last_output
from grader.submission.parsing import UNPARSABLE, Broken, parse
from grader.submission.source import Source
from grader.submission.structure import structure
from grader.submission.unwritten import count_stubs
from grader.worker import trees

_Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
_Import = ast.Import | ast.ImportFrom
_POSTPONED = __future__.annotations.compiler_flag


class Statement:
    """What takes a walk over the tree is worked out only when it is asked for."""

    def __init__(self, source: Source, node: ast.stmt, *, is_live: bool = True) -> None:
        self.source, self.node = source, node
        self.broken: Broken | None = None
        self.first_line = min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
        self.last_line = node.end_lineno or node.lineno
        # Whether Python or a kernel would run it.
        self.is_live = is_live and self.first_line >= source.first_live_line
        self.is_definition = isinstance(node, _Definition)
        self.is_import = isinstance(node, _Import)
        self.name: str | None = node.name if isinstance(node, _Definition) else None
        self.code = self._compiled(_POSTPONED)  # so that no mark hangs on an annotation
        self.uses = names.names_in(self.code)
        if getattr(node, "decorator_list", None):  # as a dataclass reads its annotations
            self.uses |= names.bare_names(node)
        self.binds = names.bound_by(node, self.uses)
        self.is_constant = names.is_constant(node)
        self.unwritten, self.written = count_stubs(node)

    @classmethod
    def of_broken(cls, source: Source, broken: Broken) -> "Statement":
        node = ast.Raise(ast.Name("SyntaxError", ast.Load()), None)
        node.lineno, node.end_lineno = broken.first_line, max(broken.first_line, broken.error_line)
        statement = cls(source, ast.fix_missing_locations(node), is_live=False)
        statement.broken, statement.name, statement.written = broken, broken.name, 1
        statement.binds = frozenset(filter(None, [broken.name]))
        statement.is_definition = statement.is_constant = True
        return statement

    @property
    def where(self) -> str:
        return self.source.locate(self.named_line)

    @property
    def named_line(self) -> int:
        """The one that a message on it points to."""
        return self.broken.error_line if self.broken else self.first_line

    @property
    def computes(self) -> bool:
        """Whether it does more than to define or name something."""
        is_formula = isinstance(getattr(self.node, "value", None), ast.BinOp)
        return is_formula or not (self.is_constant or self.is_definition)

    @cached_property
    def digest(self) -> str:
        """Stays the same when it moves to other lines. Several statements may share a line."""
        text = self.source.digest_of_lines(self.first_line, self.last_line)
        binds, uses = sorted(self.binds), sorted(self.uses)
        return digest((text, self.node.col_offset, binds, uses, self.is_live, self.broken))

    @cached_property
    def structure(self) -> tuple[str, ...]:
        return structure(self.node)

    @cached_property
    def plain_code(self) -> CodeType:
        """With annotations as Python would treat them."""
        return self.code if self.source.postpones_annotations else self._compiled(0)

    @cached_property
    def globals(self) -> frozenset[str]:
        is_decorated = bool(getattr(self.node, "decorator_list", None))
        return self.uses if is_decorated else names.globals_in(self.code)

    @cached_property
    def declared_global(self) -> set[str]:
        nodes = names.statements_in(self.node)
        return {name for node in nodes if isinstance(node, ast.Global) for name in node.names}

    @cached_property
    def patches(self) -> bool:
        return names.patches(self.node, self.uses)

    @cached_property
    def called_builtins(self) -> frozenset[str]:
        calls = (node.func for node in ast.walk(self.node) if isinstance(node, ast.Call))
        called = {each.id for each in calls if isinstance(each, ast.Name)}
        return frozenset(called & vars(builtins).keys())

    @cached_property
    def imports(self) -> list[_Import]:
        """Also those inside it."""
        return [node for node in names.statements_in(self.node) if isinstance(node, _Import)]

    @cached_property
    def imported_names(self) -> frozenset[str]:
        """Each word of its imports that could be a module's name."""
        dotted = [alias.name for node in self.imports for alias in node.names]
        dotted += [getattr(node, "module", None) or "" for node in self.imports]
        if self.uses & names.IMPORT_BY_NAME:
            dotted += names.strings_in(self.code)
        return frozenset(part for each in dotted for part in re.split(r"[./]", each) if part)

    @property
    def packages(self) -> list[str]:
        """Those that its absolute imports name."""
        absolute = [node for node in self.imports if not getattr(node, "level", 0)]
        paths = (getattr(node, "module", None) or it.name for node in absolute for it in node.names)
        return [*dict.fromkeys(path.partition(".")[0] for path in paths)]

    def tree(self, is_plain: bool) -> bytes:
        """From which another Python compiles `plain_code`, or else `code`."""
        postponed = (self.plain_code if is_plain else self.code).co_flags & _POSTPONED
        return trees.packed(self.node, self.source.name, self._flags(postponed))

    def _flags(self, postponed: int) -> int:
        return postponed | (ast.PyCF_ALLOW_TOP_LEVEL_AWAIT if self.source.cells else 0)

    def _compiled(self, postponed: int) -> CodeType:
        module, flags = ast.Module([self.node], []), self._flags(postponed)
        with warnings.catch_warnings(action="ignore"):
            return compile(module, self.source.name, "exec", flags, dont_inherit=True, optimize=0)


class _Statements(list[Statement]):
    """Unlike a plain list, it can be referred to weakly."""


_in_use = WeakValueDictionary[tuple[Source, frozenset[str]], _Statements]()


@lru_cache(maxsize=32)  # `watch` and `verify` read the same texts again and again
def statements_of(source: Source, exercise_names: frozenset[str]) -> Sequence[Statement]:
    """The same objects for as long as anything keeps them, however many files there are."""
    if (statements := _in_use.get((source, exercise_names))) is None:
        statements = _in_use[source, exercise_names] = _parsed(source, exercise_names)
    return statements


def _parsed(source: Source, exercise_names: frozenset[str]) -> _Statements:
    statements = _Statements()
    nodes = [part for each in parse(source, exercise_names) for part in unwrapped(each)]
    for node in with_last_output(source, nodes) if source.cells else nodes:
        if isinstance(node, Broken):
            statements.append(Statement.of_broken(source, node))
            continue
        try:
            statements += list(_split(source, node))
        except UNPARSABLE as error:
            broken = Broken.of(error, node.lineno, getattr(node, "name", None))
            statements.append(Statement.of_broken(source, broken))
    return statements


def _split(source: Source, node: ast.stmt, is_live: bool = True) -> Iterator[Statement]:
    if isinstance(node, ast.If) and not source.cells and _is_main_test(node.test):
        # An import skips the main block, but an answer may have come to rely on its imports.
        for inner in node.body:
            yield from _split(source, inner, is_live=False) if isinstance(inner, _Import) else ()
        for inner in node.orelse:
            yield from _split(source, inner)
    elif not isinstance(node, _Import):
        yield Statement(source, node)
    elif getattr(node, "module", None) != "__future__":
        for alias in node.names:  # so that a name that is missing does not take the others along
            part = copy.copy(node)
            part.names = [alias]
            yield Statement(source, part, is_live=is_live)


def _is_main_test(test: ast.expr) -> bool:
    return ast.unparse(test) in ("__name__ == '__main__'", "'__main__' == __name__")
