"""Published solutions among a student's files. Their first line says which answers they hold."""

import re
from collections.abc import Collection, Iterable
from dataclasses import replace

from grader.submission.source import Source, Submission
from grader.submission.statements import Statement, statements_of

FOLDER = "published"
_MARK = "# Published solutions:"
_UNSOLVED = "def {}(*_, **__): raise NotImplementedError()"


def first_line(ids: Iterable[str]) -> str:
    return f"{_MARK} {', '.join(ids)}\n"


def solved_in(source: Source) -> list[str]:
    """The ids of the exercises whose answers in this file are not the student's."""
    return re.findall(r"\w+\.\w+", source.line(1)) if source.text.startswith(_MARK) else []


def is_as_published(source: Source, exercise_names: frozenset[str]) -> bool:
    """False too for a published file in which the student has gone on to further exercises."""
    if not (solved := solved_in(source)):
        return False
    others = exercise_names - {id.partition(".")[2] for id in solved}
    return not any(s.written for s in statements_of(source, exercise_names) if s.name in others)


def without_solutions_to(ids: Collection[str], submission: Submission) -> Submission:
    """With those answers taken out of the published files, so that no import can reach them."""
    names = submission.course.exercise_names
    cut = {
        path: _without(ids, source, names)
        for path, source in submission.sources.items()
        if any(id in ids for id in solved_in(source))
    }
    if not cut:
        return submission
    return replace(
        submission,
        copies={
            module: [cut.get(each.name, each) for each in copies]
            for module, copies in submission.copies.items()
        },
        sources=submission.sources | cut,
        files=submission.files | {path: each.text.encode() for path, each in cut.items()},
        published={
            id: cut.get(each.name, each)
            for id, each in submission.published.items()
            if id not in ids
        },
    )


def _without(ids: Collection[str], source: Source, exercise_names: frozenset[str]) -> Source:
    """Line numbers stay. Helpers go with the last answer that could need them."""
    solved, lines = solved_in(source), list(source.lines)
    names = {id.partition(".")[2] for id in solved if id in ids}
    statements = list(statements_of(source, exercise_names))
    if is_as_published(source, exercise_names):
        others = {id.partition(".")[2] for id in solved} - names
        kept = _reached(others, [each for each in statements if each.name not in names])
        names |= _reached(names, statements) - kept
    for each in statements:
        if each.name in names:
            blank = [""] * (each.last_line - each.first_line)
            lines[each.first_line - 1 : each.last_line] = [_UNSOLVED.format(each.name), *blank]
    return replace(source, text="\n".join(lines))


def _reached(names: set[str], statements: list[Statement]) -> set[str]:
    """These names, and all that their definitions lead to."""
    uses: dict[str, set[str]] = {}
    for each in statements:
        for name in each.binds:
            uses.setdefault(name, set()).update(each.uses)
    reached, pending = set(names), list(names)
    while pending:
        found = uses.get(pending.pop(), set()) - reached
        reached |= found
        pending += found
    return reached
