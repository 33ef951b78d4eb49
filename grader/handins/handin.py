"""One student's part of a download. It is small, so that it can be sent to another process."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property

from grader.archives.items import Item
from grader.archives.reading import checksum
from grader.record import Origin


@dataclass
class HandIn:
    student: str
    items: list[Item]
    origin: Origin = Origin()
    notes: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    held: list[str] = field(default_factory=list)  # why it may not be this student's current work
    # As in `Record`:
    entries: list[str] = field(default_factory=list)
    person: str = ""
    also_called: list[str] = field(default_factory=list)

    @cached_property
    def work(self) -> str:
        """Changes with any file, and not with its date or with how the download was packed."""
        files = [item for item in self.items if item.kind not in ("folder", "clutter")]
        return _digest(sorted((item.path, item.kind, checksum(item)) for item in files))

    def fingerprint(self) -> str:
        """Changes with anything that could change the marks, or what is said about them."""
        return _digest((self.student, self.origin, self.notes, self.flags, self.held, self.work))


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:24]
