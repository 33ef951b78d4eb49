"""The names that a statement binds, reads and changes."""

import ast
import dis
import re
from collections.abc import Iterator
from types import CodeType

_LOOKS_NAMES_UP = {"globals", "eval", "exec", "getattr", "vars", "import_module", "__import__"}


def names_in(code: CodeType) -> frozenset[str]:
    """The global names, attributes and modules that some code may touch."""
    names = {part for name in code.co_names for part in name.split(".")}
    looks_names_up = not names.isdisjoint(_LOOKS_NAMES_UP)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            names |= names_in(constant)
        elif looks_names_up and isinstance(constant, str) and "\n" not in constant:
            names.update(re.findall(r"\w+", constant))
    return frozenset(names)


def only_on_self(definition: ast.stmt, code: CodeType) -> set[str]:
    """`self.eta` does not need the scratch loop `for eta in ...`, which may run for minutes."""
    on_self, elsewhere = set(), set(_globals_read_by(code))
    for node in ast.walk(definition):
        match node:
            case ast.Attribute(ast.Name("self"), name):
                on_self.add(name)
            case ast.Attribute(_, name) | ast.alias(name):
                elsewhere.add(name)
    return on_self - elsewhere


def _globals_read_by(code: CodeType) -> Iterator[str]:
    for each in dis.get_instructions(code):
        if isinstance(each.argval, CodeType):
            yield from _globals_read_by(each.argval)
        elif "GLOBAL" in each.opname or each.opname == "LOAD_NAME":
            yield each.argval


def called_in(definition: ast.stmt) -> set[str]:
    calls = (node.func for node in ast.walk(definition) if isinstance(node, ast.Call))
    return {each.id for each in calls if isinstance(each, ast.Name)}


def effects(statement: ast.stmt) -> tuple[frozenset[str], frozenset[str], frozenset[str]]:
    binds, stores_into, passes_on = set(), set(), set()
    for node in ast.walk(statement):
        match node:
            case ast.Name(name, ast.Store()) | ast.FunctionDef(name) | ast.ClassDef(name):
                binds.add(name)
            case ast.alias():
                binds.add(bound_by(node))
            case ast.Attribute(target, ctx=ast.Store()) | ast.Subscript(target, ctx=ast.Store()):
                stores_into |= plain_names(target)
            case ast.Call(ast.Name("setattr"), [target, *_]):
                stores_into |= plain_names(target)
            case ast.Expr(ast.Call(function)) if getattr(function, "id", None) != "print":
                passes_on |= plain_names(node)
            case ast.Assign(value=ast.Call(ast.Name(name), [], [])):  # as in `ok = set_up()`
                passes_on.add(name)
    return frozenset(binds), frozenset(stores_into), frozenset(passes_on)


def plain_names(tree: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}


def bound_by(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]
