"""The short comment for a sheet's comment column, and how it shares the cell with a teacher's."""

import html
import re
import textwrap
import zlib

from grader.record import Record, Scale
from grader.views.cells import points
from grader.views.message import printable
from grader.words import words

_START = "Mark: "
_END = re.compile(r"\[sgdkit ([\da-f]{6})\]")
_MAX_LENGTH = 900
_MAX_CAUSE_LENGTH = 300
_MAX_ESCAPED_LENGTH = 10 * _MAX_LENGTH


def short_comment(record: Record, scale: Scale) -> str:
    """One line, with the mark on the sheet's scale."""
    parts = [_START + mark_in_words(record, scale), *reasons_for_mark(record)]
    lost = [each for each in record.exercises if each.final_score < each.max_score]
    first = min(lost, key=lambda result: result.status == "not_started", default=None)
    if first and first.status != "passed":
        cause = first.causes[0].text if first.causes else first.diagnosis
        cause = textwrap.shorten(cause or "", _MAX_CAUSE_LENGTH, placeholder=" ...")
        parts += [f"Mend first: {first.id} ({first.status.replace('_', ' ')})", cause]
    parts += [f"On {each.id}: {text}" for each in record.exercises for text in each.comments]
    parts += [f"On {each.id}: {each.comment}" for each in record.written if each.comment]
    sentences = (
        each if each[-1] in ".!?" else f"{each}." for each in map(str.strip, parts) if each
    )
    line = printable(" ".join(" ".join(sentences).split()))
    return line if len(line) <= _MAX_LENGTH else f"{line[: _MAX_LENGTH - 4]} ..."


def mark_in_words(record: Record, scale: Scale | None) -> str:
    """A scaled mark also gives the assignment's own points, which the rest of the feedback uses."""
    scale = scale or Scale(maximum=record.max_score)
    mark = f"{points(scale.grade(record.score or 0, record.max_score))} of {points(scale.maximum)}"
    own = f"{points(record.score)} of {points(record.max_score)}"
    return mark if mark == own else f"{mark} ({own} points)"


def reasons_for_mark(record: Record) -> list[str]:
    """Whatever makes the mark differ from the sum of its parts."""
    reasons = [] if record.handed_in else ["No hand-in"]
    if record.settlement and record.settlement.reason:
        reasons.append(record.settlement.reason)
    if record.lateness and record.lateness.penalty:
        reasons.append(f"{_signed(-record.lateness.penalty)}: {record.lateness.reason}")
    return reasons + [f"{_signed(each.points)}: {each.reason}" for each in record.adjustments]


def merged(ours: str, cell: str, is_html: bool) -> str:
    """The cell with our new comment in place of our old one, and all else as it was.

    Ours goes first, so that no spreadsheet takes the cell for a formula.
    """
    ours = html.escape(ours, quote=False) if is_html else ours
    return f"{ours} [sgdkit {_checksum(ours)}] {_without_ours(cell)}".rstrip()


def _without_ours(cell: str) -> str:
    """Removes our earlier comments. One that the teacher edited fails its checksum, and stays."""
    kept, done = [], 0
    for end in _END.finditer(cell):
        earliest = max(done, end.start() - _MAX_ESCAPED_LENGTH)
        for start in re.compile(_START).finditer(cell, earliest, end.start()):
            if _checksum(cell[start.start() : end.start()]) == end[1]:
                kept.append(cell[done : start.start()])
                done = end.end()
                break
    rest = "".join([*kept, cell[done:]])
    return re.sub(r"<p[^>]*>\s*</p>", "", rest).strip() if kept else rest


def _checksum(comment: str) -> str:
    """Of the words alone, since a platform may write spaces and entities in its own way."""
    return f"{zlib.crc32(' '.join(words(html.unescape(comment))).encode()):08x}"[:6]


def _signed(change: float) -> str:
    return f"{'Plus' if change >= 0 else 'Minus'} {points(abs(change))}"
