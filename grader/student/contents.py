"""A kit's list of its own files, by which `update` tells them from a student's work."""

import msgspec

from grader.errors import UsageError
from grader.storage import is_portable

FORMAT = 1
KIT = "_kit"  # holds the wheel and this list; not hidden, since copying often skips hidden folders
CONTENTS = f"{KIT}/contents.json"


class Contents(msgspec.Struct, frozen=True):
    format: int = FORMAT
    course: str = ""  # empty for a kit of sgdkit 0.1.0, which had no list
    title: str = ""
    assignment: str = ""
    course_file: str = ""  # its text, to be kept when the next assignment comes
    modules: list[str] = []
    practice: list[str] = []  # those of them that are only on offer
    exercises: list[str] = []  # the ids of those that count
    graded_before: list[str] = []  # and of those that counted earlier in the term
    earlier: list[str] = []  # the assignments that this folder held before
    engine: str = ""
    imports: list[str] = []
    files: dict[str, str] = {}  # each one's fingerprint, as it was handed out
    pending: dict[str, list[str]] = {}  # what updates that did not finish may have written

    def encode(self) -> bytes:
        return msgspec.json.format(msgspec.json.encode(self, order="deterministic")) + b"\n"


def decode_contents(data: bytes, place: object) -> Contents:
    try:
        contents = msgspec.json.decode(data, type=Contents)
    except msgspec.DecodeError as error:
        raise UsageError(f"{CONTENTS} in {place} is damaged: {error}.") from None
    if contents.format != FORMAT:
        raise UsageError(f"{place} needs a newer sgdkit. Install the new kit with pip first.")
    for name in (*contents.files, *contents.pending, contents.assignment or "none"):
        require_plain(name, place)
    return contents


def require_plain(name: str, place: object) -> None:
    """On every system, such a path stays inside its folder and out of git's."""
    if not all(is_portable(p) and p.lower() != ".git" for p in name.split("/")):
        raise UsageError(f"{place} lists {name!r}, which is no path inside a kit.")
