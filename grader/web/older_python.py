"""Finds what a tab's Python accepts and the instructor's may not, before it holds up a grade."""

import ast
import io
import sys
import tokenize
from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Self

import msgspec

from grader.submission.parsing import UNPARSABLE, quietly_parse
from grader.submission.source import Source

FILE_NAME = "released-with.json"
_LIKELY = (
    *("collections", "copy", "dataclasses", "functools", "heapq", "itertools", "math"),
    *("operator", "random", "statistics", "typing"),
)
Found = Iterator[tuple[int, str]]  # a line, and what to do about it


class OlderPython(msgspec.Struct):
    """The one that released the site, which is the best guess at the one that grades."""

    version: tuple[int, int]
    names: dict[str, list[str]]  # of the modules that answers are likely to use

    @classmethod
    def running(cls) -> Self:
        public = {it: [n for n in dir(import_module(it)) if n[0] != "_"] for it in _LIKELY}
        return cls(sys.version_info[:2], public)

    @classmethod
    def read(cls, folder: Path) -> Self:
        return msgspec.json.decode((folder / FILE_NAME).read_bytes(), type=cls)

    def warnings_on(self, source: Source) -> list[str]:
        try:
            tree = quietly_parse(source.text)
        except UNPARSABLE:
            return []  # the check says so
        found = [*self._syntax(source.text), *self._names(tree)]
        version = "Your instructor's Python is {}.{}".format(*self.version)
        return [f"{source.locate(line)}: {version}, {advice}" for line, advice in sorted(found)]

    def _syntax(self, text: str) -> Found:
        try:
            ast.parse(text, feature_version=self.version)
        except SyntaxError as error:
            yield error.lineno or 1, f"which cannot read this line. {error.msg}."
        if self.version < (3, 12):
            with suppress(tokenize.TokenError):
                yield from _within_f_strings(text)

    def _names(self, tree: ast.AST) -> Found:
        imports = (it for node in ast.walk(tree) if type(node) is ast.Import for it in node.names)
        modules = {each.asname or each.name: each.name for each in imports}
        for node in ast.walk(tree):
            match node:
                case ast.Attribute(ast.Name(word), name) if word in modules:
                    module, names = modules[word], [name]
                case ast.ImportFrom(str(module), aliases, 0):
                    names = [each.name for each in aliases]
                case _:
                    continue
            for name in names if module in self.names else ():
                is_new = name not in self.names[module] and hasattr(import_module(module), name)
                if is_new and not name.startswith("_"):
                    yield node.lineno, f"which has no {module}.{name}. Do without it."


def _within_f_strings(text: str) -> Found:
    quotes: list[str] = []  # of the f-strings that are open
    for token in tokenize.generate_tokens(io.StringIO(text).readline):
        kind = tokenize.tok_name[token.type]
        is_clash = "\\" in token.string or any(each in token.string for each in quotes)
        if quotes and kind in ("STRING", "FSTRING_START") and is_clash:
            yield (
                token.start[0],
                "whose f-strings take no \\ in {}, nor their own quote.",
            )
        if kind == "FSTRING_START":
            quotes.append(token.string.lstrip("fFrR"))
        elif kind == "FSTRING_END":
            quotes.pop()
