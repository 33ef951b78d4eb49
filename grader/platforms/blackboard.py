"""Blackboard: the names in its download, and its receipts."""

import re

from msgspec.structs import replace

from grader.archives.items import Item
from grader.archives.reading import peek_text
from grader.handins.handin import HandIn
from grader.platforms.labels import Label
from grader.record import Origin
from grader.words import some_of

_NAME = re.compile(  # the word before the date is `attempt`, in the site's language
    r"(?P<who>[^_]*_.+?)_[^\d_]+_(?P<day>\d{4}-\d\d-\d\d)-(?P<time>\d\d-\d\d-\d\d)"
    r"(?:_(?P<file>.+)|\.txt)"
)
_RECEIPT = re.compile(r"[^:\n]*:\s*(?P<name>.*) \((?P<login>.+)\)\s*$")


def label_of(name: str) -> Label | None:
    if not (found := _NAME.fullmatch(name)):
        return None
    time = f"{found['day']}T{found['time'].replace('-', ':')}"
    origin = Origin(platform="blackboard", submitted_at=time)
    return Label(
        found["who"], origin, found["file"] or "", tuple(map(int, re.findall(r"\d+", time)))
    )


def take_last_attempt(hand_in: HandIn, last: Label, files: list[tuple[Label, Item]]) -> None:
    """In Blackboard an attempt replaces all earlier files, and not just those of the same name."""
    attempt = [item for label, item in files if label.order == last.order]
    earlier = [item for label, item in files if label.order != last.order]
    hand_in.items = [item for item in attempt if item.path]
    if paths := sorted(item.path for item in earlier if item.path and item.kind != "folder"):
        note = f"The latest attempt was graded. It lacks an earlier one's {some_of(paths)}."
        hand_in.notes.append(note)
        hand_in.flags.append(note)
    hand_in.student, name = _who(
        last, "".join(peek_text(item) for item in attempt if not item.path)
    )
    hand_in.origin = replace(hand_in.origin, name=name, user_id=hand_in.student)


def _who(label: Label, receipt: str) -> tuple[str, str | None]:
    """The user name and full name. A file's name does not show where the title before it ends."""
    found = _RECEIPT.match(receipt.partition("\n")[0][:500])
    if found and label.student.endswith(f"_{found['login']}"):
        return found["login"], found["name"]
    return label.student.partition("_")[2], None
