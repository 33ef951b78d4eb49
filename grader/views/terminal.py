"""A student's record in the terminal: plain ASCII in 80 columns, with colour only as a help."""

from itertools import groupby, zip_longest

import typer

from grader.course.assignment import Assignment
from grader.record import ExerciseResult, Record
from grader.views.message import WIDTH, account, field, printable

MAX_PRINTED_LINES = 6
MAX_NOTES = 3
_SIGNS = {"passed": ("+", "green"), "not_started": (".", None), "blocked": ("b", "yellow")}
_TO_MEND = ("x", "red")
_LEGEND = "+ passed, x to mend, b blocked, . not started"


def heading(assignment: Assignment) -> str:
    return printable(assignment.title)


def report(record: Record, *, with_command: bool = True) -> list[str]:
    """Progress over the course, and in detail only the first thing to mend."""
    result = record.first_to_mend
    lines = [*overview(record), ""] if len(record.exercises) > 1 else []
    if result is None:
        summed_up = [each for each in record.exercises if each.summary or not lines]
        closing = ["Every check passes."] if lines else []
        lines += [*(line for each in summed_up for line in account(each)), *closing]
    else:
        head, *rest = account(result, with_command=with_command)
        lines += [typer.style(head, bold=True), *rest]
    if shown := result or (record.exercises[0] if len(record.exercises) == 1 else None):
        lines += _printed(shown)
    lines += written(record)
    for reason in record.held:
        lines += field("held", reason)
    for note in record.notes[:MAX_NOTES]:
        lines += field("note", note, 3)
    if len(record.notes) > MAX_NOTES:
        lines += field("note", f"{len(record.notes) - MAX_NOTES} more are listed by --json.")
    return lines


def offer(assignment: Assignment, record: Record) -> list[str]:
    """What to go on to, once the whole assignment passes."""
    passed = {result.id for result in record.exercises if result.status == "passed"}
    checked = {result.id.partition(".")[0] for result in record.exercises}
    modules = [each for each in assignment.practice if each not in checked]
    if not (modules and passed >= {each.id for each in assignment.exercises}):
        return []
    ways = (f"Read exercises/{each}.md, and run: sgdkit watch {each}" for each in modules)
    return ["", "There is more, for practice and without marks:", *field("", "\n".join(ways))]


def overview(record: Record) -> list[str]:
    modules = groupby(record.exercises, key=lambda result: result.id.partition(".")[0])
    groups = {module: list(results) for module, results in modules}
    name_width = max(*map(len, groups), len("total"))
    signs_width = max(map(len, groups.values()))

    def row(name: str, signs: list[str], results: list[ExerciseResult]) -> str:
        score = round(sum(result.score for result in results), 2)
        most = round(sum(result.max_score for result in results), 2)
        bar = "".join(signs) + " " * (signs_width - len(signs))
        return f"{name:{name_width}}  {bar}  {score:5g} of {most:g}"

    rows = [row(module, list(map(_sign, results)), results) for module, results in groups.items()]
    return [*rows, row("total", [], record.exercises), f"({_LEGEND}.  Stuck? Try sgdkit hint)"]


def listing(record: Record) -> list[str]:
    """Every exercise with its number, in two columns so that a course fits on a screen."""
    cells = [
        f"{number:2} {_sign(result)} {result.id:{WIDTH // 2 - 5}}"
        for number, result in enumerate(record.exercises, start=1)
    ]
    half = (len(cells) + 1) // 2
    rows = zip_longest(cells[:half], cells[half:], fillvalue="")
    return [*(" ".join(row).rstrip() for row in rows), f"({_LEGEND})"]


def outlook(record: Record) -> list[str]:
    """What a student should know before handing in."""
    lines = []
    for title, statuses in (
        ("Not started", ("not_started",)),
        ("To mend", ("failed", "error", "timeout")),
        ("Blocked by an earlier exercise", ("blocked",)),
    ):
        if ids := [result.id for result in record.exercises if result.status in statuses]:
            lines += [f"{title}:", *field("", ", ".join(ids), len(ids))]
    score = f"It would score {record.score:g} of {record.max_score:g}"
    if open_points := sum(r.max_score - r.score for r in record.exercises if r.status == "blocked"):
        score += f", or up to {(record.score or 0) + open_points:g} if the blocked ones are right"
    return [*lines, f"{score}.", *written(record)]


def written(record: Record) -> list[str]:
    if not record.written:
        return []
    points = sum(each.max_score for each in record.written)
    ids = [each.id for each in record.written if each.state != "answered"]
    count = f"{len(record.written) - len(ids)} of {len(record.written)} answered"
    lines = [f"Written questions, for {points:g} more, marked by hand: {count}."]
    if ids:
        lines += ["Unanswered in answers.md:", *field("", ", ".join(ids), len(ids))]
    return lines


def _sign(result: ExerciseResult) -> str:
    sign, colour = _SIGNS.get(result.status, _TO_MEND)
    return typer.style(sign, fg=colour) if colour else sign


def _printed(result: ExerciseResult) -> list[str]:
    failure = result.first_failed.failure if result.first_failed else None
    text = failure.printed if failure and failure.printed else result.printed
    if not text:
        return []
    lines = printable(text.expandtabs(4)).splitlines()
    shown = [f"  | {line}"[:WIDTH] for line in lines[:MAX_PRINTED_LINES]]
    more = ["  | ..."] if len(lines) > MAX_PRINTED_LINES else []
    case = "that" if failure and failure.printed else "one"
    return [f"Your code printed, on {case} input:", *shown, *more]
