"""Turns what only IPython understands into plain Python, keeping each line in its place."""

import ast
import re
from collections.abc import Sequence
from contextlib import suppress

from grader.submission.names import bare_names
from grader.submission.parsing import UNPARSABLE, Broken, parses, quietly_parse
from grader.submission.source import Source

_PYTHON_CELL_MAGICS = ("time", "timeit", "capture", "prun", "writefile", "file")
_FIRST_PROMPT = re.compile(r"[ \t]*(?:>>>|In \[\d+\]:)")
_PROMPT = re.compile(r"^[ \t]*(?:>>>|In \[\d+\]:|\.{3,}:?)(?: |$)", re.MULTILINE)
_KEEPS_OUTPUT = "if (_output := ({})) is not None: _ = _output"
_TAKES_ALL_NAMES = (
    "globals().update((k, v) for k, v in vars(__import__({!r}, fromlist='*')).items() "
    "if k[:2] != '__')"
)
_RUN = re.compile(r"""%run(?:[ \t]+-\w+)*[ \t]+(?:"([^"]+)"|'([^']+)'|(\S+))""")
_MAGIC = re.compile(
    r"^([ \t]*)(?:"
    r"(?:\w[\w, ]*=[ \t]*)?(?:%%?[A-Za-z]\w*(?:[ \t].*)?|![^=\n].*)"
    r"|\?+[\w.]+|[\w.]+\?+[ \t]*)$",
    re.MULTILINE,
)
# The magics that give names their values, as plain Python. All others do nothing here.
_TRANSLATIONS = {
    r"((?:[\w, ]+=[ \t]*)?)%time[ \t]+(.*)": r"\1\2",
    r"%pylab\b.*": "import numpy, matplotlib; from pylab import *; from numpy import *",
    r"%(?:set_)?env[ \t]+(\w+)[ \t=]+([^'\n]*)": r"__import__('os').environ['\1'] = '\2'",
    r"(\w+[ \t]*=[ \t]*)!.*": r"\1__import__('os').system('')",  # refused, where it is needed
    r"%cd[ \t]+([^'\n]+)": r"__import__('os').chdir('\1')",
}


def without_prompts(code: str) -> str:
    """IPython takes them off a cell that was pasted from a terminal, and so starts with one."""
    starts = code.lstrip("\n").split("\n", 2)[:2]
    has_prompts = any(_FIRST_PROMPT.match(line) for line in starts) and not parses(code)
    return _PROMPT.sub("", code) if has_prompts else code


def without_magics(code: str) -> str:
    if magic := re.match(r"\s*%%(\w+)", code):
        if magic[1] not in _PYTHON_CELL_MAGICS:
            return "\n" * code.count("\n")
    elif not (_MAGIC.search(code) and not parses(code)):
        return code
    return _MAGIC.sub(lambda line: line[1] + _translated(line[0].strip()), code)


def _translated(magic: str) -> str:
    if run := _RUN.match(magic):
        return _TAKES_ALL_NAMES.format(_as_module(next(filter(None, run.groups()))))
    for pattern, python in _TRANSLATIONS.items():
        if found := re.fullmatch(pattern, magic):
            return found.expand(python)
    return "pass"


def _as_module(path: str) -> str:
    """An import finds a hand-in's folder wherever it lies, so `../lib/a.py` is just `lib.a`."""
    parts = re.split(r"[/\\]", re.sub(r"\.(?:py|ipynb)$", "", path))
    return ".".join(part for part in parts if part.strip("."))


def unwrapped(node: ast.stmt | Broken) -> Sequence[ast.stmt | Broken]:
    """An exported notebook holds the code of a `%%time` cell as a string, on one line."""
    match node:
        case ast.Expr(
            ast.Call(
                ast.Attribute(attr="run_cell_magic"),
                [ast.Constant(magic), _, ast.Constant(str(code))],
            )
        ) if magic in _PYTHON_CELL_MAGICS:
            with suppress(*UNPARSABLE):
                cell = quietly_parse(code)
                for part in ast.walk(cell):
                    ast.copy_location(part, node)
                return cell.body
    return [node]


def with_last_output(source: Source, nodes: list[ast.stmt | Broken]) -> list[ast.stmt | Broken]:
    """A kernel keeps the value that a cell ends with as `_`. That matters only if code reads it."""
    values = (node.value for node in nodes if isinstance(node, ast.Assign))
    if "_" not in bare_names(*values):
        return nodes
    ends = [source.end_of_cell(getattr(node, "lineno", 0)) for node in nodes]
    for place, node in enumerate(nodes):
        if isinstance(node, ast.Expr) and ends[place + 1 : place + 2] != [ends[place]]:
            with suppress(*UNPARSABLE):
                [kept] = quietly_parse(_KEEPS_OUTPUT.format(ast.unparse(node.value))).body
                for part in ast.walk(kept):
                    ast.copy_location(part, node)
                nodes[place] = kept
    return nodes
