"""Puts the student's own code into an exercise's result, with a digest of it."""

from bisect import bisect_right
from collections.abc import Collection

from msgspec.structs import replace

from grader.course.outline import Exercise
from grader.hashing import digest
from grader.judging.examiner import Examined
from grader.record import Excerpt, ExerciseResult, Place
from grader.submission.plan import Plan
from grader.submission.program import Program
from grader.submission.published import solved_in
from grader.submission.statements import Statement, statements_of

MAX_LINES = 200  # of an exercise's excerpts together
MAX_LINE_LENGTH = 240
MAX_EXCERPTS = 12
_MIN_LINES_AT_A_FAILURE = 20


def with_code(
    program: Program, exercise: Exercise, examined: Examined, handed_in: Collection[str]
) -> ExerciseResult:
    result, plan = examined.result, examined.plan
    if not plan or plan.is_plain:  # a whole file holds much that is not this answer
        plan = next(program.plans(exercise), None)
    if not plan:
        return result
    statements = list(dict.fromkeys([*plan.definitions, *plan.syntax_errors(), *plan.statements]))
    own = [each for each in statements if _is_own(each, handed_in)]
    return replace(result, code=_excerpts(own, plan, result), digest=_digest(statements, plan))


def _is_own(statement: Statement, handed_in: Collection[str]) -> bool:
    """Neither a stub that we supplied, nor a published solution."""
    published = {id.partition(".")[2] for id in solved_in(statement.source)}
    return statement.source.name in handed_in and statement.name not in published


def _excerpts(statements: list[Statement], plan: Plan, result: ExerciseResult) -> list[Excerpt]:
    """Imports and other exercises are shown only if a failure points into them."""
    failures = (check.failure for check in result.checks if check.failure)
    places = set(filter(None, [result.place, *(each.place for each in failures)]))
    others = plan.neighbours.course.exercise_names - {plan.name}
    answer = set(plan.definitions)
    pieces: dict[tuple[str, int], tuple[int, Statement, list[int]]] = {}
    for each in statements:
        if (place := each.source.place(each.first_line)) not in pieces:
            failing = _failing_lines(each, plan, places)
            if each in answer or failing or not (each.is_import or each.name in others):
                pieces[place] = 0 if each in answer else 1 if failing else 2, each, failing
    excerpts, room = [], MAX_LINES
    ranked = sorted(pieces.items(), key=lambda item: item[1][0])
    for (file, first), (_, each, failing) in ranked[:MAX_EXCERPTS]:
        if (lines := max(room, _MIN_LINES_AT_A_FAILURE if failing else 0)) > 0:
            text = "\n".join(_lines(each, plan))
            piece = Excerpt(file=file, first_line=first, text=text, failing=failing)
            excerpts.append(_shortened(piece, lines))
            room -= excerpts[-1].text.count("\n") + 1
    return excerpts


def _failing_lines(statement: Statement, plan: Plan, places: set[Place]) -> list[int]:
    file, first = statement.source.place(statement.first_line)
    if not (named := {line for each, line in places if each == file}):
        return []
    count = statement.last_line - statement.first_line + 1
    count = len(_lines(statement, plan)) if statement.broken else count
    return sorted(each for each in named if first <= each < first + count)


def _lines(statement: Statement, plan: Plan) -> list[str]:
    """Python cannot tell where a statement with a syntax error ends, so it goes on to the next."""
    source, last = statement.source, statement.last_line
    if statement.broken:
        every = statements_of(source, plan.neighbours.course.exercise_names)
        following = bisect_right(every, last, key=lambda each: each.first_line)
        last = every[following].first_line - 1 if following < len(every) else len(source.lines)
    return "\n".join(source.lines[statement.first_line - 1 : last]).rstrip().split("\n")


def _shortened(piece: Excerpt, room: int) -> Excerpt:
    """The first failing line stays."""
    lines = piece.text.split("\n")
    centre = piece.failing[0] - piece.first_line if piece.failing else 0
    start = max(0, min(centre - room // 2, len(lines) - room))
    kept = [
        line if len(line) <= MAX_LINE_LENGTH else f"{line[:MAX_LINE_LENGTH]}…"
        for line in lines[start : start + room]
    ]
    text = "\n".join(kept).encode(errors="replace").decode()  # JSON has no lone surrogates
    left_out = len(lines) - len(kept)
    return replace(piece, first_line=piece.first_line + start, text=text, left_out=left_out)


def _digest(statements: list[Statement], plan: Plan) -> str:
    """Order counts only among statements that bind the same names."""
    parts = [
        _without_comments(_lines(each, plan)) if each.broken else each.structure
        for each in sorted(statements, key=lambda each: sorted(each.binds))
    ]
    return digest(parts, 16) if parts else ""


def _without_comments(lines: list[str]) -> tuple[str, ...]:
    return tuple(line.rstrip() for line in lines if line.strip()[:1] not in ("", "#"))
