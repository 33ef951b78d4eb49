"""A statement's syntax tree as a flat list, without comments, docstrings and layout."""

import ast
from functools import cache
from typing import Any

_NAMING_FIELDS = ("id", "arg")
_ANNOTATIONS = ("annotation", "returns")


def structure(statement: ast.stmt, *, is_loose: bool = False) -> tuple[str, ...]:
    """A loose one has no annotations, and numbers in place of its variables' names.

    Stored decisions are tied to a digest of these words, so they must stay as they are.
    """
    own = variables(statement) if is_loose else set()
    numbers: dict[str, int] = {}
    words = []
    pending: list[tuple[str, Any]] = [("", statement)]
    while pending:  # a long sum is nested too deeply for recursion
        field, value = pending.pop()
        kind: type = type(value)
        if isinstance(value, ast.AST):
            before = len(pending)
            for name in _fields_backwards(kind, is_loose):
                # Empty fields are left out, since each version of Python adds some.
                if type(part := getattr(value, name, None)) is list:
                    pending += [(name, it) for it in reversed(part) if not is_docstring(it)]
                elif part is not None:
                    pending.append((name, part))
            words.append(f"{field}:{kind.__name__}/{len(pending) - before}")
        elif own and field in _NAMING_FIELDS and value in own:
            words.append(f"{field}#{numbers.setdefault(value, len(numbers))}")
        else:  # Python refuses to write a huge integer in decimal
            words.append(f"{field}={hex(value) if kind is int else ascii(value)}")
    return tuple(words)


def variables(statement: ast.stmt) -> set[str]:
    """The names that it assigns to, at any depth."""
    names = (node for node in ast.walk(statement) if isinstance(node, ast.Name))
    return {node.id for node in names if isinstance(node.ctx, ast.Store)}


@cache
def _fields_backwards(kind: type[ast.AST], is_loose: bool) -> list[str]:
    left_out = ("ctx", *_ANNOTATIONS) if is_loose else ("ctx",)
    return [each for each in reversed(kind._fields) if each not in left_out]


def is_docstring(node: object) -> bool:
    return (
        type(node) is ast.Expr
        and isinstance(node.value, ast.Constant)
        and isinstance(node.value.value, str)
    )
