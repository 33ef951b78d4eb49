"""A statement's syntax tree as bytes, for a worker whose Python cannot run the judge's bytecode.

Unlike its text, the tree keeps the lines of a statement that the judge has split or rewritten.
"""

import ast
import pickle
import warnings
from types import CodeType
from typing import Any

from msgspec.structs import replace

from grader.worker.protocol import Planned, Recipe, Request


def packed(statement: ast.stmt, file: str, flags: int) -> bytes:
    """As a flat list, since a long formula is too deep to pickle. A tuple points to a node."""
    nodes: list[ast.AST] = [ast.Module([statement], [])]

    def plain(value: Any) -> Any:
        if isinstance(value, ast.AST):
            nodes.append(value)
            return (len(nodes) - 1,)
        return list(map(plain, value)) if isinstance(value, list) else value

    flat = [  # `nodes` grows meanwhile
        (type(node).__name__, {name: plain(value) for name, value in vars(node).items()})
        for node in nodes
    ]
    return pickle.dumps((flat, file, flags), protocol=5)


def compiled(data: bytes) -> CodeType:
    """Only a worker calls this, and only on what the judge has sent."""
    flat, file, flags = pickle.loads(data)
    nodes: dict[int, Any] = {}

    def built(value: Any) -> Any:
        if isinstance(value, tuple):
            return nodes[value[0]]
        return list(map(built, value)) if isinstance(value, list) else value

    with warnings.catch_warnings(action="ignore"):
        for place, (kind, fields) in reversed(list(enumerate(flat))):
            nodes[place] = getattr(ast, kind)(**{name: built(fields[name]) for name in fields})
        return compile(nodes[0], file, "exec", flags, dont_inherit=True, optimize=0)


def with_trees(request: Request) -> Request:
    stand_ins = list(map(_with_trees, request.stand_ins))
    return replace(request, answer=_with_trees(request.answer), stand_ins=stand_ins)


def _with_trees(recipe: Recipe) -> Recipe:
    assert isinstance(recipe, Planned)
    steps = {
        file: [replace(step, code=recipe.tree_of(step.id)) for step in steps]
        for file, steps in recipe.steps.items()
    }
    return replace(recipe, steps=steps, has_trees=True)
