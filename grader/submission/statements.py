"""A source's top-level statements, compiled one by one, with the names that each binds and uses."""

import __future__

import ast
import copy
import marshal
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from types import CodeType
from typing import Literal

from grader.submission.parsing import UNPARSABLE, Broken, parse
from grader.submission.source import Source

_Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
_Import = ast.Import | ast.ImportFrom
_LOOKS_NAMES_UP = {"globals", "eval", "exec", "getattr", "vars", "import_module", "__import__"}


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
        for node in parse(source, exercise_names):
            if isinstance(node, Broken):
                statements.append(_broken(node))
                continue
            try:
                unused = _take_unused_imports(node) if has_inner_imports else []
                parts = [_compiled(part, source.name) for part in _one_per_name(node)]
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


def _compiled(node: ast.stmt, file: str) -> Statement:
    # Annotations are left unevaluated: no mark should hang on one.
    flags = __future__.annotations.compiler_flag
    code = compile(ast.Module([node], []), file, "exec", flags, dont_inherit=True, optimize=0)
    first = min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
    place = first, node.end_lineno or node.lineno, marshal.dumps(code)
    uses = _names_in(code)
    if isinstance(node, _Definition):
        members = node.body if isinstance(node, ast.ClassDef) else [node]
        functions = [each for each in members if isinstance(each, ast.FunctionDef)]
        unwritten = sum(map(_is_stub, functions))
        return Statement(
            "definition",
            *place,
            binds=frozenset([node.name]),
            uses=uses,
            stores_into=frozenset(  # as in `@convert.register`
                name
                for each in node.decorator_list
                for part in ast.walk(each)
                if isinstance(part, ast.Attribute)
                for name in _plain_names(part)
            ),
            passes_on=frozenset().union(*map(_plain_names, node.decorator_list)),
            unwritten=unwritten,
            written=len(functions) - unwritten,
        )
    if isinstance(node, _Import):
        binds = frozenset([_bound_by(node.names[0])])
        path = node.names[0].name if isinstance(node, ast.Import) else node.module or ""
        package = None if getattr(node, "level", 0) else path.partition(".")[0]
        return Statement("import", *place, binds=binds, uses=uses, package=package)
    binds, stores_into, passes_on = _effects(node)
    plain = isinstance(getattr(node, "value", None), ast.Constant | ast.Subscript | ast.Name)
    kind: Literal["declaration", "code"] = "declaration" if plain else "code"
    return Statement(kind, *place, binds, uses, stores_into, passes_on)


def _broken(broken: Broken) -> Statement:
    code = marshal.dumps(compile("raise SyntaxError", "", "exec"))
    binds = frozenset([broken.name] if broken.name else [])
    return Statement(
        "definition", broken.first_line, broken.error_line, code, binds, written=1, broken=broken
    )


def _names_in(code: CodeType) -> frozenset[str]:
    """The global names, attributes and modules that some code may touch."""
    names = {part for name in code.co_names for part in name.split(".")}
    looks_names_up = not names.isdisjoint(_LOOKS_NAMES_UP)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            names |= _names_in(constant)
        elif looks_names_up and isinstance(constant, str) and "\n" not in constant:
            names.update(re.findall(r"\w+", constant))
    return frozenset(names)


def _effects(statement: ast.stmt) -> tuple[frozenset[str], frozenset[str], frozenset[str]]:
    binds, stores_into, passes_on = set(), set(), set()
    for node in ast.walk(statement):
        match node:
            case ast.Name(name, ast.Store()) | ast.FunctionDef(name) | ast.ClassDef(name):
                binds.add(name)
            case ast.alias():
                binds.add(_bound_by(node))
            case ast.Attribute(target, ctx=ast.Store()) | ast.Subscript(target, ctx=ast.Store()):
                stores_into |= _plain_names(target)
            case ast.Call(ast.Name("setattr"), [target, *_]):
                stores_into |= _plain_names(target)
            case ast.Expr(ast.Call(function)) if getattr(function, "id", None) != "print":
                passes_on |= _plain_names(node)
            case ast.Assign(value=ast.Call(ast.Name(name), [], [])):  # as in `ok = set_up()`
                passes_on.add(name)
    return frozenset(binds), frozenset(stores_into), frozenset(passes_on)


def _plain_names(tree: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}


def _bound_by(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


def _is_stub(function: ast.FunctionDef) -> bool:
    body = function.body[1:] if ast.get_docstring(function) is not None else function.body
    match body:
        case [ast.Raise(ast.expr() as error)]:
            return "NotImplementedError" in _plain_names(error)
        case [] | [ast.Pass()] | [ast.Expr(ast.Constant())]:
            return function.name != "__init__"
    return False


def _take_unused_imports(definition: ast.stmt) -> list[ast.stmt]:
    """Take them out of its functions: an editor adds them unasked, and they may fail here."""
    used, unused = _plain_names(definition), list[ast.stmt]()
    for function in ast.walk(definition):
        if isinstance(function, ast.FunctionDef):
            body = [part for node in function.body for part in _one_per_name(node)]
            for place, node in enumerate(body):
                if isinstance(node, _Import) and _bound_by(node.names[0]) not in used:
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
