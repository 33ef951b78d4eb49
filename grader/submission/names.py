"""What a statement's tree and bytecode say about the names that it binds, reads and changes."""

import ast
import dis
import re
from collections.abc import Iterator
from types import CodeType

ANY = "*"  # what a statement binds if no one can tell without running it
_BIND_ANY = {"globals", "locals", "exec", "modules", "builtins", "__builtins__"}
IMPORT_BY_NAME = {"import_module", "__import__"}
_LOOK_UP = {*_BIND_ANY, *IMPORT_BY_NAME, "eval", "getattr", "vars"}
_SIMPLE = {ast.Assign, ast.AugAssign, ast.Expr, ast.Return}  # the commonest that hold no others
_PATCH = {"setattr", "delattr", "vars", "__dict__", "__setattr__"}
# Through these, one statement can leave something for another that shares no name with it.
SURROUNDINGS = {
    *("os", "environ", "sys", "builtins", "getcontext", "open", "Path", "pathlib"),
    *("load", "loadtxt", "genfromtxt", "fromfile", "save", "savetxt", "savez", "tofile"),
}
# With these, code may read or change what lies outside its own names.
BEYOND_NAMES = {
    *_LOOK_UP,
    *_PATCH,
    *SURROUNDINGS,
    *("inspect", "importlib", "runpy", "mock", "decimal", "warnings", "seterr", "register"),
    *("__annotations__", "__subclasses__", "__defaults__", "__kwdefaults__", "__globals__"),
}


def names_in(code: CodeType) -> frozenset[str]:
    """The global names, attributes and modules that some code may touch."""
    names = {part for each in _nested(code) for n in each.co_names for part in n.split(".")}
    if not names.isdisjoint(_LOOK_UP):
        names.update(word for text in strings_in(code) for word in re.findall(r"\w+", text))
    return frozenset(names)


def strings_in(code: CodeType) -> Iterator[str]:
    constants = (constant for each in _nested(code) for constant in each.co_consts)
    return (each for each in constants if isinstance(each, str) and not each.count("\n    "))


def globals_in(code: CodeType) -> frozenset[str]:
    """Slower than `names_in`, but it tells `eta` from `self.eta`."""
    if not _LOOK_UP.isdisjoint(names := names_in(code)):
        return names
    instructions = (step for each in _nested(code) for step in dis.get_instructions(each))
    return frozenset(
        step.argval for step in instructions if "GLOBAL" in step.opname or "_NAME" in step.opname
    )


def bound_by(statement: ast.stmt, uses: frozenset[str]) -> frozenset[str]:
    """The global names that running a statement may bind or delete."""
    names, pending = set(), list[ast.AST]([statement])
    while pending:
        match node := pending.pop():
            case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
                names.add(name)
                continue
            case ast.Name(name, ast.Store() | ast.Del()):
                names.add(name)
            case ast.MatchAs(name=str(name)) | ast.MatchStar(str(name)):
                names.add(name)
            case ast.MatchMapping(rest=str(name)):
                names.add(name)
            case ast.alias(name, as_name):
                # `import numpy.matlib` also adds to NumPy under any other name.
                names.update([as_name or name.partition(".")[0], *[ANY] * ("." in name)])
            case ast.comprehension(_, values, conditions):
                pending += [values, *conditions]
                continue
            case ast.Call(ast.Name("vars"), []):
                names.add(ANY)
        pending += ast.iter_child_nodes(node)
    is_run_now = not isinstance(statement, ast.FunctionDef | ast.Import | ast.ImportFrom)
    return frozenset(names | {ANY} if is_run_now and uses & _BIND_ANY else names)


def patches(statement: ast.stmt, uses: frozenset[str]) -> bool:
    """Whether it may change a function, a class or a module, as `Model.fit = fit` does."""
    for node in ast.walk(statement):
        match node:
            case ast.Attribute(ast.Name("self")):
                pass
            case ast.Attribute(ctx=ast.Store() | ast.Del()) | ast.Global():
                return True
    return not uses.isdisjoint(_PATCH | _BIND_ANY)


def is_constant(node: ast.AST | None) -> bool:
    """Whether running this has no effect, and makes nothing that could be changed later."""
    match node:
        case None | ast.Constant() | ast.Name() | ast.Pass() | ast.Import() | ast.ImportFrom():
            return True
        case ast.FunctionDef(args=arguments, decorator_list=[]):
            return all(map(is_constant, [*arguments.defaults, *arguments.kw_defaults]))
        case ast.ClassDef(bases=bases, keywords=[], body=body, decorator_list=[]):
            has_hook = any(getattr(each, "name", "") == "__init_subclass__" for each in body)
            return not has_hook and all(map(is_constant, [*bases, *body]))
        case ast.Assign(targets, value):
            return all(isinstance(each, ast.Name) for each in targets) and is_constant(value)
        case ast.AnnAssign(ast.Name(), _, value) | ast.Expr(value) | ast.Attribute(value):
            return is_constant(value)
        case ast.Subscript(ast.Name()):  # such as a type's alias
            return not any(isinstance(each, ast.Call) for each in ast.walk(node))
        case ast.UnaryOp(_, value):
            return is_constant(value)
        case ast.BinOp(left, _, right):
            return is_constant(left) and is_constant(right)
        case ast.Tuple(items):
            return all(map(is_constant, items))
    return False


def statements_in(statement: ast.stmt) -> Iterator[ast.AST]:
    """It and those inside it, with their clauses. Far quicker than a walk over every node."""
    found: list[ast.AST] = [statement]
    for node in found:  # the list grows meanwhile
        yield node
        if type(node) not in _SIMPLE:
            for block in ("body", "handlers", "cases", "orelse", "finalbody"):
                found += getattr(node, block, ())


def bare_names(*trees: ast.AST) -> set[str]:
    return {node.id for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Name)}


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)
