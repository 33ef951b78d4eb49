"""Reads a course's code, to find the files and the parts of a file that something depends on."""

import ast
import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from importlib.util import decode_source

# With these, code can reach a file or a function without importing it. The last two are paths.
# Each starts with plain text, which is searched for far faster than their union would be.
_INDIRECT = [
    rb"__(?:file|path|spec|package|import)__",
    *(rb"importlib", rb"pkgutil", rb"sys\.modules", rb"globals\(\)", rb"locals\(\)", rb"vars\(\)"),
    *(rb"%b\((?<!\w%b\()" % (it, it) for it in (b"eval", b"exec", b"getfile", b"getsourcefile")),
    *(rb"""%b(?<=["'/\\]%b)["'/\\]""" % (it, it) for it in (b"exercises", b"solutions")),
]


@lru_cache(maxsize=256)
def top_level(source: bytes) -> dict[ast.stmt, str]:
    """The statements, each with its text. A broken file has none."""
    try:
        lines, nodes = decode_source(source).split("\n"), ast.parse(source).body
    except (SyntaxError, ValueError):
        return {}
    return {node: "\n".join(lines[_first_line(node) - 1 : node.end_lineno]) for node in nodes}


@lru_cache(maxsize=256)
def is_indirect(source: bytes) -> bool:
    """Whether it may depend on more than reading it can show."""
    return any(re.search(each, source) for each in _INDIRECT)


def imported_files(name: str, source: bytes) -> Iterator[str]:
    """The files that this one's imports could stand for. Names start at the course's folder."""
    package = name.split("/")[:-1]
    statements = (node for node, text in top_level(source).items() if "import" in text)
    for node in (inner for each in statements for inner in ast.walk(each)):
        if isinstance(node, ast.Import):
            paths = [each.name.split(".") for each in node.names]
        elif isinstance(node, ast.ImportFrom):
            above = package[: len(package) + 1 - node.level] if node.level else []
            module = above + (node.module.split(".") if node.module else [])
            paths = [[*module, each.name] for each in node.names]
        else:
            continue
        for stem in {"/".join(path[: end + 1]) for path in paths for end in range(len(path))}:
            yield from (f"{stem}.py", f"{stem}/__init__.py")


def part_for_checks(source: bytes, others: Collection[str]) -> list[str]:
    """A check file without these other checks, and the functions and constants that only they name.

    The declarations of the exercises go too, since points and hints bear on no trial, unless the
    file reads them.
    """
    read = {name.decode() for name in re.findall(rb"\b(\w+)\.(?:points|hints)\b", source)}
    kept = []
    for node, text in top_level(source).items():
        match node:
            case ast.Assign([ast.Name(name)], ast.Call(ast.Name("Exercise"), [ast.Constant(id)])):
                kept.append(text if name in read else f"{name} = {id!r}")
            case ast.FunctionDef(name, decorator_list=[_, *_]):
                kept += [text] * (name not in others)
            case _ if not _defined_by(node):
                kept.append(text)
    return _with_what_they_name(kept, source)


@lru_cache(maxsize=16)
def part_for_cases(source: bytes) -> list[str]:
    """A check file without the verdicts, which no case depends on."""
    if is_indirect(source):
        return [*top_level(source).values()]
    decorators = {}
    for node, text in top_level(source).items():
        match node:
            case ast.FunctionDef(name, decorator_list=[ast.Call(ast.Name("check"))]):
                decorators[name] = "\n".join(text.split("\n")[: node.lineno - _first_line(node)])
    of_decorators = _with_what_they_name([*decorators.values()], source)
    return [*decorators, *of_decorators, *part_for_checks(source, decorators)]


def _with_what_they_name(texts: list[str], source: bytes) -> list[str]:
    """These statements, and the file's functions and constants that they name, directly or not."""
    definitions: dict[str | None, list[str]] = {}
    for node, text in top_level(source).items():
        definitions.setdefault(_defined_by(node), []).append(text)
    needed = list(texts)
    for text in needed:  # the list grows meanwhile
        for word in definitions.keys() & _words(text):
            needed += definitions.pop(word)
    # The order counts too, where a name is bound twice.
    return [*texts, *filter(set(needed).__contains__, top_level(source).values())]


def _defined_by(node: ast.stmt) -> str | None:
    match node:
        case ast.FunctionDef(name) | ast.Assign([ast.Name(name)], ast.Constant()):
            return name
    return None


@lru_cache(maxsize=4096)
def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text))


def _first_line(node: ast.stmt) -> int:
    return min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
