"""Gathers a platform's entries into one hand-in per student, of the latest attempt."""

from collections import defaultdict

from msgspec.structs import replace

from grader.handins.handin import HandIn, some_of, text_of
from grader.handins.items import Item
from grader.handins.platforms import Label, with_receipt

_Entry = tuple[Label, list[Item]]


def latest_attempts(labels: dict[str, Label], groups: dict[str, list[Item]]) -> dict[str, HandIn]:
    """The hand-ins, under the download's own names for their students."""
    entries: dict[str, list[_Entry]] = defaultdict(list)
    for name, label in labels.items():
        start = len(name.rstrip("/"))
        items = [item.at((label.file + item.path[start:]).lstrip("/")) for item in groups[name]]
        entries[label.student].append((label, items))
    return {student: _hand_in(own) for student, own in entries.items()}


def _hand_in(entries: list[_Entry]) -> HandIn:
    entries.sort(key=lambda entry: _when(entry[0]))
    last = entries[-1][0]
    hand_in = HandIn(last.student, [], last.origin)
    newest = {label.file: label.upload for label, _ in entries}
    earlier: list[Item] = []
    for label, items in entries:
        same_attempt = label.origin.submitted_at == last.origin.submitted_at
        is_latest = same_attempt and label.upload == newest[label.file]
        (hand_in.items if is_latest else earlier).extend(items)
    if any(label.origin.late for label, _ in entries):
        hand_in.origin = replace(hand_in.origin, late=True)
    if last.origin.platform == "blackboard":
        receipts = [item for item in hand_in.items if not item.path]
        hand_in.student, name = with_receipt(last, text_of(receipts[0]) if receipts else "")
        hand_in.origin = replace(hand_in.origin, name=name, user_id=hand_in.student)
        hand_in.items = [item for item in hand_in.items if item.path]
    if last.origin.platform == "brightspace" and not entries[0][0].origin.submitted_at:
        hand_in.flags.append("The download's dates could not be read, to find the latest attempt.")
    _account_for(earlier, hand_in)
    return hand_in


def _when(label: Label) -> tuple[str, int]:
    return label.origin.submitted_at or "", label.upload


def _account_for(earlier: list[Item], hand_in: HandIn) -> None:
    paths = {item.path for item in earlier if item.path and item.kind != "folder"}
    if only_earlier := sorted(paths - {item.path for item in hand_in.items}):
        note = f"The latest attempt was graded. It lacks an earlier one's {some_of(only_earlier)}."
        hand_in.notes.append(note)
        hand_in.flags.append(note)
    elif paths:
        hand_in.notes.append("The latest attempt was graded, and not the earlier ones.")
