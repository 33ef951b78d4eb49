"""Parses a source so that a syntax error spoils only the statement that it is in."""

import ast
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from textwrap import dedent

from grader.submission.source import Source

UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)
DEFINITION = re.compile(r"^[ \t]*(?:def|class)[ \t]+(\w+)", re.MULTILINE)
_OPENS_STATEMENT = re.compile(r"(?!(?:else|elif|except|finally)\b)[^\s#)\]}]")
_MAY_GO_ON = ("was never closed", "unterminated triple-quoted", "unexpected EOF")


@dataclass(frozen=True)
class Broken:
    """A statement with a syntax error."""

    first_line: int
    error_line: int
    problem: str
    name: str | None  # what it was meant to define

    @classmethod
    def of(cls, error: Exception, first_line: int, name: str | None, offset: int = 0) -> "Broken":
        if not isinstance(error, SyntaxError):
            return cls(first_line, first_line, "the code is nested too deeply", name)
        # Python's own line numbers in the text would count from the start of the piece.
        problem = re.sub(r" \(detected at line \d+\)| on line \d+", "", error.msg)
        return cls(first_line, (error.lineno or 1) + offset, problem, name)


def parse(source: Source, exercise_names: frozenset[str]) -> list[ast.stmt | Broken]:
    try:
        return list(quietly_parse(source.text).body)
    except UNPARSABLE:
        return list(_parse_in_pieces(source.text.split("\n"), exercise_names))


def quietly_parse(text: str | bytes) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(text)


def parses(code: str) -> bool:
    try:
        quietly_parse(code)
    except UNPARSABLE:
        return False
    return True


def _parse_in_pieces(lines: list[str], names: frozenset[str]) -> Iterator[ast.stmt | Broken]:
    starts = [*_piece_starts(lines, names), len(lines)]
    # Joining pieces parses them again, and the allowance keeps that in proportion to the file.
    allowance = 100_000 + 20 * sum(map(len, lines))
    piece = 0
    while piece < len(starts) - 1:
        first = starts[piece]
        broken = None
        for end in range(piece + 1, len(starts)):
            text = "\n".join(lines[first : starts[end]])
            allowance -= len(text)
            try:
                tree = quietly_parse(dedent(text) if text[:1].isspace() else text)
            except UNPARSABLE as error:
                definition = DEFINITION.match(text.lstrip("\n")) or _decorated(text)
                broken = broken or Broken.of(error, first + 1, definition and definition[1], first)
                # A bracket or a long string may go on at the margin.
                if allowance > 0 and any(words in str(error) for words in _MAY_GO_ON):
                    continue
                break
            yield from ast.increment_lineno(tree, first).body
            piece, broken = end, None
            break
        if broken:
            yield broken
            piece += 1


def _piece_starts(lines: list[str], names: frozenset[str]) -> Iterator[int]:
    yield 0
    decorated = lines[0].startswith("@")
    for number, line in enumerate(lines[1:], start=1):
        definition = DEFINITION.match(line)
        if _OPENS_STATEMENT.match(line) or (definition and definition[1] in names):
            if not decorated:
                yield number
            decorated = line.startswith("@")


def _decorated(text: str) -> re.Match[str] | None:
    return DEFINITION.search(text) if text.startswith("@") else None
