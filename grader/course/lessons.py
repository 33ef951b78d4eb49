"""Reads a lesson's Markdown for its questions.

A question begins with the line `<!-- question ID -->`, and runs up to the next question or
heading. What it has between `<details>` and `</details>`, each starting a line, is its answer.
"""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from grader.errors import UsageError

_MARKER = re.compile(r"<!--\s*question\b(.*?)-->")
_FOLD = re.compile(r"(?s)\A\s*<details[^>]*>\s*(<summary>.*?</summary>)?|</details>\s*\Z")


@dataclass(frozen=True)
class Question:
    id: str  # unique in its lesson
    text: str  # Markdown, as is the answer
    answer: str  # empty if the lesson gives none


def questions_in(lesson: str) -> list[Question]:
    parts: dict[str, tuple[list[str], list[str]]] = {}
    for line, id, is_answer in _lines(lesson):
        if id:
            parts.setdefault(id, ([], []))[is_answer].append(line)
    return [
        Question(id, "".join(text[1:]).strip(), _FOLD.sub("", "".join(answer)).strip())
        for id, (text, answer) in parts.items()
    ]


def without_answers(lesson: str, ids: Collection[str]) -> str:
    """The lesson with these questions, but not their answers."""
    known = [each.id for each in questions_in(lesson)]
    for id in set(ids).difference(known):
        raise UsageError(
            f"The lesson has no question {id!r}. It has: {', '.join(known) or 'none'}."
        )
    return "".join(line for line, id, is_answer in _lines(lesson) if not (is_answer and id in ids))


def _lines(lesson: str) -> Iterator[tuple[str, str | None, bool]]:
    """Each line, the question that it belongs to, and whether it is part of the answer."""
    id, seen, depth, is_code = None, set(), 0, False
    for line in lesson.splitlines(keepends=True):
        is_code ^= line.lstrip().startswith("```")
        prose = "" if is_code else line.strip()
        if marker := _MARKER.match(prose):
            _require_closed(id, depth)
            id = marker[1].strip()
            if not re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", id) or id in seen:
                raise UsageError(
                    f"{prose}: a question needs an id of its own, such as wrong-signs."
                )
            seen.add(id)
        elif not depth and re.match(r"#+ ", prose):
            id = None
        depth += bool(id) and prose.startswith("<details")
        yield line, id, depth > 0
        depth -= depth > 0 and prose.endswith("</details>")
    _require_closed(id, depth)


def _require_closed(id: str | None, depth: int) -> None:
    if depth:
        raise UsageError(f"The answer to the question {id} lacks its </details>.")
