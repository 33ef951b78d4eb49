"""The account of one exercise's result: the same lines in the terminal, pytest and notebooks."""

import re
import textwrap

from grader.record import CheckResult, ExerciseResult

MAX_LINES = 15
WIDTH = 79
_LABEL_WIDTH = 11


def headline(result: ExerciseResult) -> str:
    status = result.status.replace("_", " ")
    return f"{result.id}: {status}, {result.score:g} of {result.max_score:g} points"


def account(result: ExerciseResult, check: CheckResult | None = None) -> list[str]:
    """At most 15 lines on the first thing to mend, or on the given check."""
    head = [headline(result)]
    if result.status == "passed":
        return head
    if result.status == "not_started":
        module, _, name = result.id.partition(".")
        task = result.message or f"Write {name} in {module}.py. Its docstring says how."
        return head + field("", task, 3) + field("hint", f"sgdkit hint {result.id}", 1)
    check = check or result.first_failed
    failure = check.failure if check and result.status != "blocked" else None
    if result.message and not result.retried_with:
        failure = None  # whatever a check saw is a consequence of this
    head += field("", result.message, 6 if failure is None else 2)
    tail = field("cause", result.diagnosis, 4) + field("rerun", f"sgdkit check {result.id}", 1)
    if check and (failure or result.retried_with):
        head += field("law", check.law, 2)
    if failure is None:
        return head + tail
    found = field("found", failure.problem, 2 if failure.expected else 3)
    found += field("expected", failure.expected, 1) + field("actual", failure.actual, 1)
    found += field("at", failure.where, 1) + field("", failure.line, 1, indent=_LABEL_WIDTH)
    room = MAX_LINES - len(head) - len(found) - len(tail)
    return head + _inputs(failure.given, room) + found + tail


def printable(text: str) -> str:
    """Students' text without the control characters that would steer a terminal."""
    return re.sub(r"[^\n]", lambda match: match[0] if match[0].isprintable() else "?", text)


def _inputs(given: list[str], room: int) -> list[str]:
    """Short values share a line and come first, so that what is cut is the end of a long one."""
    if room < 1:
        return []
    lines: list[str] = []
    for value in sorted(given, key=lambda value: len(value) > 30):
        if lines and len(lines[-1]) + len(value) + 3 <= WIDTH - _LABEL_WIDTH:
            lines[-1] += f",  {value}"
        else:
            lines.append(value)
    whole = field("given", "\n".join(lines))
    if len(whole) <= room:
        return whole
    width = WIDTH - _LABEL_WIDTH
    cut = [textwrap.shorten(line, width, placeholder=" ...") for line in lines]
    return field("given", "\n".join(cut), room)


def field(label: str, text: str | None, max_lines: int = MAX_LINES, indent: int = 2) -> list[str]:
    """A label and its text, wrapped, and cut after `max_lines`."""
    if not text:
        return []
    margin = _LABEL_WIDTH if label else indent
    lines = [
        line
        for paragraph in printable(text.expandtabs(4)).split("\n")
        for line in textwrap.wrap(paragraph, WIDTH - margin, break_on_hyphens=False)
    ]
    if len(lines) > max_lines:
        lines = lines[:max_lines]
        lines[-1] = lines[-1].removesuffix(" ...")[: WIDTH - margin - 4] + " ..."
    labels = [f"  {label}", *[""] * len(lines)]
    return [start.ljust(margin) + line for start, line in zip(labels, lines, strict=False)]
