"""A student's feedback as plain text, for where a page cannot be sent."""

from grader.record import ExerciseResult, Record, WrittenAnswer
from grader.rosters.comments import mark_in_words, reasons_for_mark
from grader.views.cells import points
from grader.views.message import account, field, printable
from grader.views.repeats import first_with_the_same_error

_ALL = 10_000  # lines: an instructor's words are never cut


def feedback_text(record: Record) -> str:
    """The record must be complete, not in brief, and have a grade."""
    head = [
        " for ".join(filter(None, ("Feedback", record.title))),
        f"Mark: {mark_in_words(record, record.scale)}",
    ]
    head += [line for each in reasons_for_mark(record) for line in field("", each, _ALL)]
    if record.overall_mark is not None:
        head += field("", "Your instructor marked it as a whole, in place of any marks below.")
    notes = [line for note in record.notes for line in field("note", note)]
    same_as = first_with_the_same_error(record.exercises)
    ordered = sorted(record.exercises, key=lambda result: result.status == "not_started")
    exercises = [_exercise(each, same_as.get(each.id)) for each in ordered]
    to_read = [lines for lines in exercises if len(lines) > 1]
    others = [lines[0] for lines in exercises if len(lines) == 1]
    parts = head, notes, *to_read, *map(_written, record.written), others
    return printable("\n\n".join("\n".join(lines) for lines in parts if lines)) + "\n"


def _exercise(result: ExerciseResult, same_as: str | None) -> list[str]:
    headline, *details = account(result)
    if same_as:
        details = field("", f"The same error as in {same_as}.")
    if result.override is not None:
        headline = f"{result.id}: {_marks(result.override, result.max_score)}, by your instructor"
    comments = [line for each in result.comments for line in field("comment", each, _ALL)]
    return [headline, *comments, *details]


def _written(answer: WrittenAnswer) -> list[str]:
    marks = "not marked" if answer.score is None else _marks(answer.score, answer.max_score)
    lines = [f"{answer.id}: {marks}"]
    for item in answer.items:
        lines += field(f"{item.points:+g}", item.text, _ALL)
    return lines + field("comment", answer.comment, _ALL)


def _marks(score: float, max_score: float) -> str:
    return f"{points(score)} of {points(max_score)} points"
