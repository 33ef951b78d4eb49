"""The account of one exercise's result: the same lines in the terminal, pytest and notebooks."""

import re
import textwrap

from grader.record import Cause, CheckResult, ExerciseResult, Failure

MAX_LINES = 22  # of a failure with its cause. Further causes come on top
MAX_FURTHER_CAUSES = 3
_MAX_CALL_LINES = 8
_MAX_SUMMARY_LINES = 12
_MIN_INPUT_LINES = 3
WIDTH = 79
_LABEL_WIDTH = 11


def headline(result: ExerciseResult) -> str:
    status = result.status.replace("_", " ")
    return f"{result.id}: {status}, {result.score:g} of {result.max_score:g} points"


def account(
    result: ExerciseResult, check: CheckResult | None = None, *, with_command: bool = True
) -> list[str]:
    """The first thing to mend, or the given check, and then a terminal's command to run next."""
    lines = _details(result, check)
    if not with_command or result.status == "passed":
        return lines
    if result.status == "not_started":
        return lines + field("hint", f"sgdkit hint {result.id}", 1)
    label, command = ("debug", "debug") if can_debug(result, check) else ("rerun", "check")
    return lines + field(label, f"sgdkit {command} {result.id}", 1)


def can_debug(result: ExerciseResult, check: CheckResult | None = None) -> bool:
    return result.status == "timeout" or bool(shown_failure(result, check or result.first_failed))


def _details(result: ExerciseResult, check: CheckResult | None) -> list[str]:
    head = [headline(result), *field("", "\n".join(result.summary), _MAX_SUMMARY_LINES)]
    if result.status == "passed":
        return head
    if result.status == "not_started":
        module, _, name = result.id.partition(".")
        task = result.message or f"Write {name} in {module}.py. Its docstring says how."
        return head + field("", task, 3)
    check = check or result.first_failed
    failure = shown_failure(result, check)
    head += field("", result.message, 6 if failure is None else 2)
    if check and (failure or result.retried_with):
        head += field("law", check.law, 2)
    cause, further = _causes(result, check)
    if failure is None:
        return head + cause + further
    found = field("found", failure.problem, 6 if "\n" in failure.problem else 3)
    found += field("expected", failure.expected, 1) + field("actual", failure.actual, 1)
    found += field("at", failure.where, 1) + field("", failure.line, 1, indent=_LABEL_WIDTH)
    note = _unearned(result)
    room = MAX_LINES - len(head + found + cause + note) - 1  # one line is the command's
    call = _call(failure.call, min(room - _MIN_INPUT_LINES, _MAX_CALL_LINES))
    return head + _inputs(failure.given, room - len(call)) + call + found + cause + further + note


def shown_failure(result: ExerciseResult, check: CheckResult | None) -> Failure | None:
    """None if there is a message, since whatever a check saw is a consequence of that."""
    is_consequence = result.status == "blocked" or (result.message and not result.retried_with)
    return check.failure if check and not is_consequence else None


def _causes(result: ExerciseResult, check: CheckResult | None) -> tuple[list[str], list[str]]:
    """The lines of this check's cause, and those of the others, each with its law."""
    laws = {each.name: each.law for each in result.checks}
    own = next((each for each in result.causes if check and each.check == check.name), None)

    def with_law(cause: Cause) -> list[str]:
        if own and cause.check == own.check:
            return field("also", f"{cause.text} (Shown by the same law.)")
        return field("also", f"{cause.text} (Shown by the law: {laws[cause.check]})")

    others = [each for each in result.causes if each is not own][:MAX_FURTHER_CAUSES]
    further = [line for each in others for line in with_law(each)]
    return field("cause", own.text if own else None), further


def _unearned(result: ExerciseResult) -> list[str]:
    notes = [check.note for check in result.checks if check.note]
    laws = "One law holds" if len(notes) == 1 else f"{len(notes)} laws hold"
    return field("note", f"{laws}, for no points. {notes[0]}") if notes else []


def _call(code: str, room: int) -> list[str]:
    """A long call keeps its last statements, which call the answer."""
    lines = code.split("\n")
    for start in range(len(lines)):
        if not lines[start].startswith((" ", ")", "]")):
            cut = ["# ... (sgdkit debug writes all of it)"] if start else []
            if len(shown := field("call", "\n".join(cut + lines[start:]), 99)) <= room:
                return shown
    return []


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
            lines[-1] += f";  {value}"
        else:
            lines.append(value)
    whole = field("given", "\n".join(lines))
    if len(whole) <= room:
        return whole
    width = WIDTH - _LABEL_WIDTH
    cut = [textwrap.shorten(line, width, placeholder=" ...") for line in lines]
    return field("given", "\n".join(cut), room)


def field(label: str, text: str | None, max_lines: int = 15, indent: int = 2) -> list[str]:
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
