"""Splits a download, be it a folder or a zip, into one hand-in per student."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from grader.errors import UsageError
from grader.handins import archives, layout, nbgrader
from grader.handins.attempts import latest_attempts
from grader.handins.handin import HandIn, some_of
from grader.handins.items import Item, by_first_name, file_item, inside, list_folder, name_of
from grader.handins.platforms import labels_of
from grader.submission.finding import may_hold_answers

_EXTENSION = re.compile(r"(?<=.)(?:\.(?:py|ipynb|tar))?\.[A-Za-z\d]{1,5}$")
_NOBODYS = ("/", "../")  # where a zip's entries lead that escape from the very top
_ALWAYS_THERE = ("__MACOSX/", ".git/", ".ipynb_checkpoints/", "__pycache__/")


@dataclass(frozen=True)
class Download:
    hand_ins: list[HandIn]
    notices: list[str]  # for the instructor, on what is in no hand-in


def read_download(path: Path) -> Download:
    """Of the students' files, none is opened yet."""
    if not path.exists():
        raise UsageError(f"There is no folder or zip {path}.")
    place = path.resolve()
    name = name_of(place) if place.is_dir() else _student_for(name_of(path))
    try:
        download = _split(name, _list(place, path.name))
    except archives.Refused as reason:
        raise UsageError(f"Cannot grade {path}: {reason}.") from None
    if not download.hand_ins:
        raise UsageError(" ".join([f"There are no hand-ins in {path}.", *download.notices]))
    return download


def _list(place: Path, name: str) -> list[Item]:
    if place.is_dir():
        items, folder = list_folder(place), f"{name_of(place)}/"
        if labels_of([folder]) and not labels_of([*by_first_name(items)]):
            return [item.at(folder + item.path) for item in items]  # one student's, of a download
        if place.parent.name == "submitted" and (place / nbgrader.ASSIGNMENT).is_dir():
            return [item.at(f"submitted/{folder}{item.path}") for item in items]
        return items
    if may_hold_answers(name):
        return [file_item(place)]
    return archives.list_zip(archives.open_download(str(place)), str(place))


def _split(name: str, items: list[Item]) -> Download:
    if (submitted := nbgrader.submitted_in(items)) is not None:
        return Download(*nbgrader.hand_ins_in(submitted))
    everything = by_first_name(items)
    groups = {
        each: own
        for each, own in everything.items()
        if each not in _NOBODYS and not (own[0].kind == "clutter" and own[0].path == each)
    }
    labels = labels_of([each for each in groups if not _is_paperwork(each)])
    own = layout.own_names({each: groups[each] for each in groups if each not in labels})
    if own and len(own) == len(groups):
        return Download([HandIn(name, items)], [f"{name} was taken for one student's work."])
    plain = [each for each in groups if each not in labels and each not in own]
    plain = [each for each in plain if not layout.is_paperwork(each)]
    passed_over = sorted(everything.keys() - {*labels, *own, *plain, *_ALWAYS_THERE})
    notices = [f"Passed over, as no hand-in: {some_of(passed_over, 50)}."] if passed_over else []

    if len(plain) == 1 and not (labels or own):
        only, contents = _student_for(plain[0]), _contents(plain[0], groups[plain[0]])
        if layout.wraps_a_class(only, contents, name):
            inner = _split(only, contents)
            return Download(inner.hand_ins, notices + inner.notices)

    hand_ins = latest_attempts(labels, groups)
    for each in plain:
        if section := _section(each, groups[each]):
            hand_ins |= {f"/{_student_for(each)}/{one.student}": one for one in section.hand_ins}
            notices += section.notices
            continue
        held = list(inside(each, groups[each])) if each.endswith("/") else groups[each]
        hand_ins[f"/{each}"] = HandIn(_student_for(each), held)
    if own:
        flag = "These files lie loose among the hand-ins. Whose are they?"
        loose = [item for each in own for item in groups[each]]
        hand_ins[f"{name} (loose files)"] = HandIn(f"{name} (loose files)", loose, flags=[flag])
    return Download(_kept_apart(hand_ins), notices)


def _section(name: str, items: list[Item]) -> Download | None:
    """The hand-ins of a folder or zip such as `section A`, which is not one student."""
    if not layout.may_be_section(name):
        return None
    contents = _contents(name, items)
    return _split(_student_for(name), contents) if layout.is_section(name, contents) else None


def _is_paperwork(name: str) -> bool:
    """A platform's own receipts and text submissions are not."""
    return layout.is_paperwork(name) and not labels_of([name])


def _contents(name: str, items: list[Item]) -> list[Item]:
    if name.endswith("/"):
        return list(inside(name, items))
    if not items[0].is_zip or items[0].member:
        return []
    try:
        with Path(items[0].location).open("rb") as file, archives.open_zip(file) as archive:
            return archives.list_zip(archive, items[0].location)
    except (archives.Refused, OSError):
        return []  # then it is a student's, whose record will say what is wrong with it


def _student_for(name: str) -> str:
    return name[:-1] if name.endswith("/") else _EXTENSION.sub("", name)


def _kept_apart(hand_ins: dict[str, HandIn]) -> list[HandIn]:
    """Where names clash, as those of a/ and a.zip do, each gets its entry's whole name."""
    counts = Counter(hand_in.student for hand_in in hand_ins.values())
    taken = {student for student, count in counts.items() if count == 1}
    for entry, hand_in in sorted(hand_ins.items()):
        if counts[hand_in.student] > 1:
            hand_in.flags.append(f"Another hand-in is called {hand_in.student} too.")
            hand_in.student = entry.strip("/")
            while hand_in.student in taken:
                hand_in.student += " (2)"
            taken.add(hand_in.student)
    return sorted(hand_ins.values(), key=lambda hand_in: hand_in.student)
