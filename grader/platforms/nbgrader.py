"""nbgrader: the layout of a course folder, and the hand-ins in submitted/<student>/<folder>/."""

import re
from datetime import datetime
from importlib.util import find_spec
from pathlib import Path

from grader.archives.items import Item, by_first_name, inside, name_of
from grader.archives.reading import peek_text
from grader.course.assignment import Assignment
from grader.course.loading import FILE_NAME
from grader.errors import UsageError
from grader.handins.entries import entries_of
from grader.handins.handin import HandIn
from grader.record import Origin, Record
from grader.submission.files import is_code
from grader.words import some_of

CONFIG = "nbgrader_config.py"
_TIMESTAMP = "timestamp.txt"


def submitted_in(items: list[Item], assignment: str) -> list[Item] | None:
    """What submitted/ holds, if these are the items of a course folder or of submitted/ itself."""
    in_course = re.compile(rf"submitted/[^/]+/(?:[^/]+/{_TIMESTAMP}$|{assignment}/)")
    in_assignment = re.compile(rf"[^/]+/{assignment}/")
    if any(item.path == CONFIG or in_course.match(item.path) for item in items):
        return list(inside("submitted/", items))
    # In submitted/ itself, all the work lies in assignments' folders.
    is_stamped = any(item.path.partition("/")[2] == f"{assignment}/{_TIMESTAMP}" for item in items)
    stamped = {item.path.partition("/")[0] for item in items if item.name == _TIMESTAMP}
    ours = {item.path.partition("/")[0] for item in items if in_assignment.match(item.path)}
    with_code = {item.path.partition("/")[0] for item in items if is_code(item.path)}
    return items if is_stamped and with_code <= stamped | ours else None


def prefix_of(folder: Path, assignment: str) -> str:
    """Where a folder lies in a course folder, if it is submitted/ or one student's part of it."""
    if folder.name == "submitted" and any(folder.glob(f"*/*/{_TIMESTAMP}")):
        return "submitted/"
    is_students = (folder / assignment).is_dir() or any(folder.glob(f"*/{_TIMESTAMP}"))
    return (
        f"submitted/{name_of(folder)}/" if folder.parent.name == "submitted" and is_students else ""
    )


def choose_folder(submitted: list[Item], assignment: Assignment, globs: list[list[str]]) -> str:
    """The name of the students' folders for this assignment, which nbgrader may call otherwise."""
    students = entries_of(submitted, assignment.course.names)
    folders = [each for student in students for each in student.children if each.is_folder]
    names = sorted({each.stem for each in folders})
    if chosen := [name for name in names if any(glob[-1] == name for glob in globs)]:
        fitting = chosen
    elif assignment.name in names or not names:
        fitting = [assignment.name]
    else:
        # A module that an earlier assignment began is in that one's folder too.
        begun = {id.partition(".")[0] for id in assignment.earlier}
        ours = {each.name for each in assignment.exercises if each.module not in begun}
        fitting = sorted({each.stem for each in folders if each.answers & ours})
    if len(fitting) != 1:
        raise UsageError(
            f"Which of this nbgrader course's assignments is {assignment.name}: "
            f"{some_of(fitting or names, 50)}? "
            f"Choose it as in --students 'submitted/*/{(fitting or names)[0]}'."
        )
    return fitting[0]


def folder_of(record: Record) -> str | None:
    """nbgrader's name for the assignment, if the record was graded from a course folder."""
    found = re.fullmatch(r"submitted/[^/]+/([^/]+)/", "".join(record.entries[:1]))
    return found[1] if found else None


def hand_ins_in(submitted: list[Item], folder: str) -> tuple[list[HandIn], list[str]]:
    """The hand-ins, and what the instructor should know about the rest."""
    hand_ins, without = [], []
    for name, items in by_first_name(submitted).items():
        work = list(inside(f"{name}{folder}/", items))
        work += [item for item in items if item.kind == "unreadable" and item.path == name]
        if not work:
            without.append(name)
            continue
        student = name.rstrip("/")
        stamps = [_time(peek_text(item)) for item in work if item.path == _TIMESTAMP]
        origin = Origin(platform="nbgrader", user_id=student, submitted_at=next(iter(stamps), None))
        work = [item for item in work if item.path != _TIMESTAMP]
        hand_ins.append(HandIn(student, work, origin, entries=[f"submitted/{name}{folder}/"]))
    if not hand_ins:
        raise UsageError(f"This nbgrader course has no folder submitted/<student>/{folder}/.")
    notice = f"Passed over in submitted/, having no folder {folder}/: {some_of(without, 50)}."
    return hand_ins, [notice] if without else []


def _time(stamp: str) -> str | None:
    """nbgrader writes `2026-10-01 12:00:00.000000 UTC`. Other zones' names are left off."""
    text = re.sub(r" UTC$", "+00:00", stamp.strip())
    try:
        return datetime.fromisoformat(re.sub(r" [A-Za-z][\w/]*$", "", text)).isoformat()
    except ValueError:
        return None


def question_cell(id: str, assignment: Assignment) -> tuple[str, str]:
    """The notebook and the cell of a written answer. It is in its lesson's, or else the last."""
    modules, own = [each.module for each in assignment.exercises], id.rpartition(".")[0]
    return own if own in modules else modules[-1], f"written-{id.replace('.', '_')}"


def check_cell_id(exercise_name: str) -> str:
    return f"check-{exercise_name}"


def course_file_in(folder: Path) -> Path | None:
    """The course file that a course folder was released with, if this is such a folder."""
    is_course = (folder / CONFIG).is_file() and (folder / "submitted").is_dir()
    return folder / FILE_NAME if is_course and (folder / FILE_NAME).is_file() else None


def require_nbgrader() -> None:
    if not find_spec("nbgrader"):
        raise UsageError('This needs nbgrader: pip install "nbgrader>=0.9.6,<0.10"')
