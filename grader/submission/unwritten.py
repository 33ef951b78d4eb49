"""Tells the functions that a student has written from those that are still stubs."""

import ast

from grader.submission import names


def count_stubs(node: ast.stmt) -> tuple[int, int]:
    """How many of a definition's functions are still stubs, and how many are not."""
    members = node.body if isinstance(node, ast.ClassDef) else [node]
    functions = [each for each in members if isinstance(each, ast.FunctionDef)]
    stubs = sum(_is_stub(each, is_method=each is not node) for each in functions)
    constructors = sum(each.name == "__init__" for each in functions) if stubs else 0
    return stubs, len(functions) - stubs - constructors


def _is_stub(function: ast.FunctionDef, is_method: bool) -> bool:
    if is_method and (function.name.startswith("_") or function.decorator_list):
        return False  # a constructor, or the student's own hook
    body = function.body[1:] if ast.get_docstring(function, False) is not None else function.body
    match body:
        case [ast.Raise(ast.Call(args=[_, *_]))] if is_method:
            return False  # the stubs give no message, so this one is abstract on purpose
        case [ast.Raise(ast.expr() as error)]:
            return "NotImplementedError" in names.bare_names(error)
        case [] | [ast.Pass()] | [ast.Expr(ast.Constant())]:
            return True
    return False
