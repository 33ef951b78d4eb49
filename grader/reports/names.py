"""What a student is called on a page, and the name of their files."""

import hashlib
import re
import unicodedata

from grader.record import Record
from grader.storage import is_portable

FEEDBACK = "feedback"
_PLAIN = re.compile(r"[a-z0-9][a-z0-9_-]{0,79}")


def file_stem(student: str) -> str:
    """A file name that is valid on every system, and unique even where letter case is ignored."""
    if _PLAIN.fullmatch(student) and is_portable(student):
        return student
    letters = unicodedata.normalize("NFKD", student).encode("ascii", "ignore").decode()
    readable = re.sub(r"\W+", "-", letters).strip("-")[:60] or "student"
    return f"{readable}~{hashlib.sha256(student.encode()).hexdigest()[:10]}"


def page_path(student: str) -> str:
    """Within the output folder."""
    return f"{FEEDBACK}/{file_stem(student)}.html"


def display_name(record: Record) -> str:
    """Canvas's name is only `doejane`, so there the hand-in's `doejane_4021` is shown instead."""
    declared = record.origin.name if record.origin.platform != "canvas" else None
    return record.person or declared or record.student
