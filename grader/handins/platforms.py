"""What the names in a learning platform's bulk download say."""

import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta

from grader.course.outline import names_by_module
from grader.record import Origin
from grader.submission.file_names import CODE_SUFFIX, stem

_NUMBER = r"[1-9]\d{0,19}"
_CANVAS = re.compile(
    # A name may end in a small number, as team_2 does.
    rf"(?P<name>[^A-Z\s]*?(?:_\d\d?(?=_(?:LATE_)?[1-9]\d\d+_[1-9]\d\d+_))?)(?P<late>_LATE|_late)?"
    rf"_(?P<id>{_NUMBER})_(?:(?P<upload>{_NUMBER})_(?P<file>.+)|(?:text|link)\.html)"
)
# A date in a name, as in ann_2026_10_01.zip, reads like Canvas's two numbers.
_YEAR, _DAY = r"20[2-9]\d", r"[0-3]?\d"
_DATED = re.compile(
    rf"[^\d]*_(?:{_YEAR}_{_DAY}_{_DAY}|{_DAY}_{_DAY}_{_YEAR}|{_YEAR}[01]\d[0-3]\d_\d{{1,6}})(?!\d)"
)
_COURSE_WORD = re.compile(
    r"(?:assignment|cs|ex|exercise|homework|hw|lab|ml|project|ps|pset|sec|section|sgd|sheet|week)\d*"
)
_COURSE_NUMBER = re.compile(rf"\d{{1,3}}|{_YEAR}")
_CANVAS_ANONYMOUS = re.compile(
    rf"(?P<late>LATE_)?(?P<name>anon_[A-Za-z\d]+)"
    rf"_(?:(?P<upload>{_NUMBER})_(?P<file>.+)|(?:text|link)\.html)"
)
_MOODLE = re.compile(
    r"(?P<name>.*?)_(?:(?P<id>\d*)_)?assignsubmission_[a-z\d]+(?:_(?P<file>.*))?", re.DOTALL
)
_BLACKBOARD = re.compile(
    r"(?P<who>[^_]*_.+?)_attempt_(?P<day>\d{4}-\d\d-\d\d)-(?P<time>\d\d-\d\d-\d\d)"
    r"(?:_(?P<file>.+)|\.txt)"
)
_BRIGHTSPACE = re.compile(
    r"(?P<id>\d+-\d+) - (?P<name>.+?) - (?P<day>[^-]*?\d{4})\s(?P<time>\d{1,4})\s?"
    r"(?P<half>[AaPp]\.?[Mm]\.?)?(?: - (?P<file>.+))?"
)


@dataclass(frozen=True)
class Label:
    """One name of a download's top level, taken apart."""

    student: str
    origin: Origin
    file: str  # what the student called it; empty for a folder or a receipt of the platform's
    upload: int = 0  # rises with time


def labels_of(names: list[str]) -> dict[str, Label]:
    """For those of the names that a platform made. A folder's name ends in a slash."""
    labels = {name: label for name in names if (label := _unmistakable(name.rstrip("/")))}
    others = [name for name in names if name not in labels]
    canvas = {name: label for name in others if (label := _canvas(name.rstrip("/")))}
    return labels | _really_canvas(canvas, len(others))


def is_download(paths: Iterable[str]) -> bool:
    """Whether these are the files of several students, in whatever folder."""
    names = {name for path in paths for name in path.split("/") if len(name) < 1000}
    labels = [label for name in names if (label := _unmistakable(name) or _canvas(name))]
    certain = {label.student for label in labels if label.origin.platform != "canvas"}
    # A student's own files may happen to be named as Canvas would, but hardly all of them.
    canvas = [label for label in labels if label.origin.platform == "canvas"]
    people = {label.origin.name for label in canvas}
    numbers = {label.origin.user_id or label.student for label in canvas}
    enough = 2 if all(label.upload > 999 for label in canvas) else 3
    is_canvas = min(len(people), len(numbers)) >= enough and 2 * len(labels) > len(names)
    return len(certain) > 1 or is_canvas


def with_receipt(label: Label, receipt: str) -> tuple[str, str | None]:
    """A Blackboard student's user name and full name.

    The file's name alone does not show where the assignment's title ends.
    """
    found = re.match(r"[^:\n]*:\s*(.*) \((.+)\)\s*$", receipt.partition("\n")[0][:500])
    if found and label.student.endswith(f"_{found[2]}"):
        return found[2], found[1]
    return label.student.partition("_")[2], None


def _really_canvas(labels: dict[str, Label], among: int) -> dict[str, Label]:
    """People too write names like cs_229_1001_ann.py, and those are not one student's uploads."""
    origins = {(label.origin.user_id, label.origin.name) for label in labels.values()}
    numbers = [number for number, _ in origins if number]
    if len(numbers) > 1.5 * len(set(numbers)):
        return {}  # in Canvas a number has one name, unless someone was renamed
    uploads: dict[str, list[Label]] = defaultdict(list)
    for label in labels.values():
        uploads[label.student].append(label)
    is_one_name = len({name for _, name in origins}) == 1
    crowds = {student for student, own in uploads.items() if _is_a_crowd(own, is_one_name)}
    labels = {name: label for name, label in labels.items() if label.student not in crowds}
    return labels if 2 * len(labels) >= among else {}


def _is_a_crowd(uploads: list[Label], is_only_name: bool) -> bool:
    """Whether one supposed student is a course's name and number before several people's work."""
    origin, files = uploads[0].origin, [label.file for label in uploads]
    modules = [each for each in map(stem, files) if each in names_by_module()]
    if any(label.origin.late for label in uploads) or 0 < len(modules) == len(set(modules)):
        return False
    works = sum(
        bool(CODE_SUFFIX.search(f)) or f.lower().endswith(".zip") or "." not in f for f in files
    )
    has_course_number = is_only_name and _COURSE_NUMBER.fullmatch(origin.user_id or "")
    return works > 1 and bool(_COURSE_WORD.fullmatch(origin.name or "") or has_course_number)


def _unmistakable(name: str) -> Label | None:
    return _moodle(name) or _blackboard(name) or _brightspace(name)


def _canvas(name: str) -> Label | None:
    found = _CANVAS.fullmatch(name) or _CANVAS_ANONYMOUS.fullmatch(name)
    if not found or _DATED.match(name):
        return None
    user_id = found.groupdict().get("id")
    origin = Origin(
        platform="canvas", name=found["name"], user_id=user_id, late=bool(found["late"])
    )
    file = found["file"] or name.rpartition("_")[2]
    return Label(_student(origin), origin, file, int(found["upload"] or 0))


def _moodle(name: str) -> Label | None:
    if not (found := _MOODLE.fullmatch(name)):
        return None
    origin = Origin(platform="moodle", name=found["name"], user_id=found["id"] or None)
    return Label(_student(origin), origin, found["file"] or "")


def _blackboard(name: str) -> Label | None:
    if not (found := _BLACKBOARD.fullmatch(name)):
        return None
    time = f"{found['day']}T{found['time'].replace('-', ':')}"
    origin = Origin(platform="blackboard", submitted_at=time)
    return Label(found["who"], origin, found["file"] or "")


def _brightspace(name: str) -> Label | None:
    if not (found := _BRIGHTSPACE.fullmatch(name)):
        return None
    time = _brightspace_time(found["day"], int(found["time"]), found["half"])
    origin = Origin(
        platform="brightspace", name=found["name"], user_id=found["id"], submitted_at=time
    )
    return Label(_student(origin), origin, found["file"] or "")


def _brightspace_time(day: str, clock: int, half: str | None) -> str | None:
    """`926` and `PM` make 21:26."""
    hours, minutes = divmod(clock, 100)
    if half:
        hours = hours % 12 + (12 if half[0] in "Pp" else 0)
    day = re.sub(r"[,.]|(?<=Sep)t\b", "", day)
    for layout in ("%b %d %Y", "%B %d %Y", "%d %b %Y", "%d %B %Y"):
        with suppress(ValueError, OverflowError):
            midnight = datetime.strptime(day, layout)
            return (midnight + timedelta(hours=hours, minutes=minutes)).isoformat()
    return None


def _student(origin: Origin) -> str:
    """With the number, so that it does not depend on whether a namesake has handed in."""
    return "_".join(filter(None, (origin.name, origin.user_id)))
