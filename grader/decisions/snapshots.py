"""Copies of the decision files, so that a change can be taken back exactly.

Making the opposite decision would not do: it would tie an old mark to work that has changed since.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from grader.storage import write_atomically

Snapshot = dict[Path, bytes | None]  # None for a file that does not exist


@dataclass
class Revision:
    """One change. The snapshots hold only the files that it altered."""

    student: str  # empty if it concerns the whole class
    before: Snapshot = field(default_factory=dict)
    after: Snapshot = field(default_factory=dict)


def take(paths: Iterable[Path]) -> Snapshot:
    return {path: path.read_bytes() if path.exists() else None for path in paths}


def outdated(snapshot: Snapshot) -> Snapshot:
    """The part of the snapshot whose files have changed since it was taken."""
    present = take(snapshot)
    return {path: data for path, data in snapshot.items() if data != present[path]}


def restore(snapshot: Snapshot) -> None:
    for path, data in snapshot.items():
        if data is None:
            path.unlink(missing_ok=True)
        else:
            write_atomically(path, data)
