"""The hand-ins of a Gradescope export: a folder each, and a file that names their submitters."""

import re
from contextlib import suppress
from datetime import datetime
from typing import Annotated

import msgspec

from grader.archives.reading import peek
from grader.errors import UsageError
from grader.handins.entries import Entry
from grader.handins.handin import HandIn
from grader.platforms.labels import student_of
from grader.record import Origin

METADATA = "submission_metadata.yml"
_MAX_METADATA_BYTES = 2**29


class _Submitter(msgspec.Struct, rename=lambda name: f":{name}"):
    name: str = ""
    sid: str = ""
    email: str = ""


class _Submission(msgspec.Struct, rename=lambda name: f":{name}"):
    submitters: Annotated[list[_Submitter], msgspec.Meta(max_length=1000)] = []
    created_at: str = ""


def is_export(entries: list[Entry]) -> bool:
    return any(each.name == METADATA for each in entries)


def hand_ins_in(entries: list[Entry]) -> list[HandIn]:
    """A group's work is a hand-in of each of its members."""
    submissions = _read(next(each for each in entries if each.name == METADATA))
    hand_ins = []
    for entry in entries:
        submission = submissions.get(entry.stem) or submissions.get(entry.name) or _Submission()
        submitters = [each for each in submission.submitters if each.name or each.sid or each.email]
        for who in submitters:
            origin = Origin(
                platform="gradescope",
                name=who.name or None,
                user_id=who.sid or who.email or None,
                email=who.email or None,
                submitted_at=_time(submission.created_at),
            )
            student = student_of(origin)
            hand_ins.append(HandIn(student, entry.own_items, origin, entries=[entry.path]))
        if entry.may_hold_work and not submitters:
            reason = (
                f"{METADATA} names no submitter for {entry.name}. "
                "Assign it to a student in Gradescope, and export again."
            )
            hand_ins.append(HandIn(entry.stem, [], held=[reason], entries=[entry.path]))
    return hand_ins


def _read(metadata: Entry) -> dict[str, _Submission]:
    import yaml

    # This loader makes nothing but text, lists and tables, so an id keeps its leading zeros.
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    try:
        table = yaml.load(peek(metadata.items[0], _MAX_METADATA_BYTES), loader)
        return msgspec.convert(table, dict[str, _Submission])
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        problem = " ".join(str(error).split())[:200]
        raise UsageError(f"Cannot read {metadata.path}: {problem}. Export it again.") from None


def _time(text: str) -> str | None:
    """Gradescope writes `2026-10-01 12:00:00.000000000 Z`, or an offset in place of the Z."""
    with suppress(ValueError):
        return datetime.fromisoformat(re.sub(r" (?=Z$|[+-][\d:]+$)", "", text)).isoformat()
    return None
