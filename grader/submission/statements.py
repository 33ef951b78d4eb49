"""A source's top-level statements, compiled one by one, with the names that each binds and uses."""

import __future__

import ast
import copy
import marshal
import re
import warnings
from collections.abc import Iterator, Set
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

from grader.submission.names import (
    bound_by,
    called_in,
    effects,
    names_in,
    only_on_self,
    plain_names,
)
from grader.submission.notebooks import unwrapped
from grader.submission.parsing import UNPARSABLE, Broken, parse
from grader.submission.source import Source

_Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
_Import = ast.Import | ast.ImportFrom


@dataclass(frozen=True, eq=False)
class Statement:
    kind: Literal["definition", "import", "declaration", "code"]  # a declaration does nothing much
    first_line: int
    last_line: int
    code: bytes
    binds: frozenset[str]
    uses: frozenset[str] = frozenset()
    stores_into: frozenset[str] = frozenset()  # as in `table[0] = 1` or `Model.fit = fit`
    passes_on: frozenset[str] = frozenset()  # as in `table.append(1)` or `fill(table)`
    calls: frozenset[str] = frozenset()  # of the names that top-level code assigns
    package: str | None = None  # that an import names
    unwritten: int = 0  # how many of a definition's functions are still stubs
    written: int = 0
    broken: Broken | None = None

    def text_in(self, source: Source) -> str:
        return "\n".join(source.lines[self.first_line - 1 : self.last_line])


@lru_cache(maxsize=64)
def statements_of(source: Source, exercise_names: frozenset[str]) -> tuple[Statement, ...]:
    has_inner_imports = bool(re.search(r"^[ \t]+(?:import|from) ", source.text, re.MULTILINE))
    statements = []
    with warnings.catch_warnings(action="ignore"):
        nodes = [part for node in parse(source, exercise_names) for part in unwrapped(node)]
        loose = (each for each in nodes if not isinstance(each, Broken | _Definition | _Import))
        assigned = {name for each in loose for name in effects(each)[0]}
        for node in nodes:
            if isinstance(node, Broken):
                statements.append(_broken(node))
                continue
            try:
                unused = _take_unused_imports(node) if has_inner_imports else []
                parts = [_compiled(part, source.name, assigned) for part in _one_per_name(node)]
                # They bind nothing and never run, but a missing package gets its note.
                statements += parts + [
                    replace(_compiled(each, source.name), binds=frozenset()) for each in unused
                ]
            except UNPARSABLE as error:
                name = node.name if isinstance(node, _Definition) else None
                statements.append(_broken(Broken.of(error, node.lineno, name)))
    return tuple(_without_lesser_copies(statements, exercise_names))


def _one_per_name(node: ast.stmt) -> Iterator[ast.stmt]:
    """Split `import a, b`, so that a name that is missing does not take the others with it."""
    if isinstance(node, ast.If) and "__name__ ==" in ast.unparse(node.test):
        # Of the usual main block only the imports are kept, which an answer may rely on.
        for inner in (*(each for each in node.body if isinstance(each, _Import)), *node.orelse):
            yield from _one_per_name(inner)
    elif not isinstance(node, _Import):
        yield node
    elif getattr(node, "module", None) != "__future__":
        for alias in node.names:
            part = copy.copy(node)
            part.names = [alias]
            yield part


def _compiled(node: ast.stmt, file: str, assigned: Set[str] = frozenset()) -> Statement:
    # Annotations are left unevaluated: no mark should hang on one.
    flags = __future__.annotations.compiler_flag
    code = compile(ast.Module([node], []), file, "exec", flags, dont_inherit=True, optimize=0)
    first = min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
    place = first, node.end_lineno or node.lineno, marshal.dumps(code)
    uses = names_in(code)
    if isinstance(node, _Definition):
        members = node.body if isinstance(node, ast.ClassDef) else [node]
        functions = [each for each in members if isinstance(each, ast.FunctionDef)]
        unwritten = sum(_is_stub(each, is_method=each is not node) for each in functions)
        shared = uses & assigned  # seldom any, which spares two more walks of the tree
        return Statement(
            "definition",
            *place,
            binds=frozenset([node.name]),
            uses=uses - only_on_self(node, code) if shared else uses,
            calls=shared & called_in(node) if shared else frozenset(),
            stores_into=frozenset(  # as in `@convert.register`
                name
                for each in node.decorator_list
                for part in ast.walk(each)
                if isinstance(part, ast.Attribute)
                for name in plain_names(part)
            ),
            passes_on=frozenset().union(*map(plain_names, node.decorator_list)),
            unwritten=unwritten,
            written=len(functions) - unwritten,
        )
    if isinstance(node, _Import):
        binds = frozenset([bound_by(node.names[0])])
        path = node.names[0].name if isinstance(node, ast.Import) else node.module or ""
        package = None if getattr(node, "level", 0) else path.partition(".")[0]
        return Statement("import", *place, binds=binds, uses=uses, package=package)
    binds, stores_into, passes_on = effects(node)
    plain = isinstance(getattr(node, "value", None), ast.Constant | ast.Subscript | ast.Name)
    kind: Literal["declaration", "code"] = "declaration" if plain else "code"
    return Statement(kind, *place, binds, uses, stores_into, passes_on)


def _broken(broken: Broken) -> Statement:
    code = marshal.dumps(compile("raise SyntaxError", "", "exec"))
    binds = frozenset([broken.name] if broken.name else [])
    return Statement(
        "definition", broken.first_line, broken.error_line, code, binds, written=1, broken=broken
    )


def _is_stub(function: ast.FunctionDef, is_method: bool) -> bool:
    if is_method and (function.name.startswith("_") or function.decorator_list):
        return False  # a constructor, or the student's own hook
    body = function.body[1:] if ast.get_docstring(function) is not None else function.body
    match body:
        case [ast.Raise(ast.Call(args=[_, *_]))] if is_method:
            return False  # the stubs give no message, so this one is abstract on purpose
        case [ast.Raise(ast.expr() as error)]:
            return "NotImplementedError" in plain_names(error)
        case [] | [ast.Pass()] | [ast.Expr(ast.Constant())]:
            return True
    return False


def _take_unused_imports(definition: ast.stmt) -> list[ast.stmt]:
    """Take them out of its functions: an editor adds them unasked, and they may fail here."""
    used, unused = plain_names(definition), list[ast.stmt]()
    for function in ast.walk(definition):
        if isinstance(function, ast.FunctionDef):
            body = [part for node in function.body for part in _one_per_name(node)]
            for place, node in enumerate(body):
                if isinstance(node, _Import) and bound_by(node.names[0]) not in used:
                    unused.append(node)
                    body[place] = ast.copy_location(ast.Pass(), node)
            function.body = body
    return unused


def _without_lesser_copies(
    statements: list[Statement], exercise_names: frozenset[str]
) -> Iterator[Statement]:
    """Of an exercise's definitions only the most complete stay, and so the last of those counts."""
    gaps = {
        statement: (name, 0.5 if statement.broken else statement.unwritten)
        for statement in statements
        if statement.kind == "definition"
        for name in statement.binds & exercise_names
    }
    fewest = dict(sorted(gaps.values(), reverse=True))
    for statement in statements:
        if statement not in gaps or gaps[statement] in fewest.items():
            yield statement
        elif statement.broken:
            yield _broken(replace(statement.broken, name=None))
