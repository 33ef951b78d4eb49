"""The latest changes, which can be undone one by one, newest first."""

from collections import deque
from dataclasses import dataclass
from itertools import count

from grader.classroom.editor import Conflict, DecisionEditor
from grader.decisions.snapshots import Revision

_MAX_CHANGES = 100


@dataclass(frozen=True)
class Change:
    number: int
    text: str
    address: str  # of the page where it was made
    revision: Revision


class History:
    """Only one thread at a time may add or undo."""

    def __init__(self, editor: DecisionEditor) -> None:
        self._editor, self._numbers = editor, count(1)
        self._changes: deque[Change] = deque(maxlen=_MAX_CHANGES)

    @property
    def last(self) -> Change | None:
        return self._changes[-1] if self._changes else None

    def add(self, revision: Revision, text: str, address: str) -> None:
        if revision.after:
            self._changes.append(Change(next(self._numbers), text, address, revision))

    def undo(self, number: str) -> Change:
        """`number` is that of the change which the page offered to undo."""
        change = self.last
        if not change or str(change.number) != number:
            raise Conflict("Nothing was undone, as that is no longer the latest change.")
        try:
            self._editor.undo(change.revision)
        except Conflict as conflict:
            self._changes.pop()
            raise Conflict(f"{conflict} ({change.text})") from None
        return self._changes.pop()
