"""Writes the script that calls a student's answer on the failing case."""

import hashlib
import re
import textwrap
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from grader.course.loading import FILE_NAME
from grader.course.outline import Exercise
from grader.judging.examiner import Examined
from grader.judging.literals import case_id
from grader.judging.marking import Marker
from grader.storage import write_atomically
from grader.student.failing_case import FailingCase, failing_case
from grader.submission.files import DEBUG_MARK
from grader.submission.source import Submission
from grader.views.message import account, field, printable


@dataclass(frozen=True)
class Found:
    """What there is to debug. Without a case, the remarks say why."""

    examined: Examined
    case: FailingCase | None
    remarks: list[str]


@dataclass(frozen=True)
class Places:
    folder: Path  # of the script
    answers: Path
    course: Path


def find(marker: Marker, work: Submission, exercises: tuple[Exercise, ...]) -> Found:
    """The failure that `check` shows for these exercises."""
    marked = marker.mark_in_detail(work, "", exercises)
    result = marked.record.first_to_mend or marked.record.exercises[0]
    [(exercise, examined)] = [each for each in marked.examined.items() if each[0].id == result.id]
    if result.status == "passed":
        which = f"{result.id} passes" if len(exercises) == 1 else "These exercises pass"
        advice = (
            f"{which} every check, so there is no failing case. To step through an answer "
            "anyway, put breakpoint() in it, and call it yourself with its docstring's example."
        )
        return Found(examined, None, field("", advice))
    if result.status == "blocked":
        first = next(each for each in marker.course.exercises if each.id == result.blocked_by[0])
        found = find(marker, work, (first,))
        remark = field("", f"{result.id} uses {first.id}, which must pass first.")
        return Found(found.examined, found.case, remark + found.remarks)
    if case := failing_case(marker.examiner, exercise, examined):
        return Found(examined, case, [])
    lines = account(result, with_command=False)
    return Found(examined, None, ["There is no failing case yet.", *lines])


def write_script(found: Found, places: Places) -> list[str]:
    """Return what to tell the student."""
    if not (case := found.case):
        return found.remarks
    text = script(case, found.examined, places)
    endings = ("" if number == 1 else f"_{number}" for number in count(1))
    paths = (places.folder / f"debug_{case.exercise.name}{end}.py" for end in endings)
    path = next(each for each in paths if not each.is_symlink() and _is_free(each))
    write_atomically(path, f"{_first_line(text)}\n{text}".encode())
    shown = printable(str(_relative(path, Path.cwd())))
    command = f'python "{shown}"' if " " in shown else f"python {shown}"
    return [
        *found.remarks,
        f"Wrote {shown}, with the failing case.",
        *field("1.", "Put breakpoint() in your answer, or set one in your editor."),
        *field("2.", "Run the script with your editor's debugger, or with:"),
        f"           {command}",
        *field("3.", "At (Pdb): n runs a line, p NAME prints, c goes on, q quits."),
    ]


def script(case: FailingCase, examined: Examined, places: Places) -> str:
    assert examined.plan
    arguments = [repr(case.exercise.id), repr(examined.plan.neighbours.home.name)]
    arguments += ["whole=True"] if examined.plan.is_plain else []
    arguments += [f"published={[each.id for each in examined.lent]}"] if examined.lent else []
    answers, course = (_path_code(each, places.folder) for each in (places.answers, places.course))
    loading = [
        "# This loads your own file, as it is saved now.",
        "here = Path(__file__).resolve().parent",
        f"work = Work({answers}, course={course})",
        f"{case.exercise.name} = work.answer({', '.join(arguments)})",
    ]
    return _text(case, loading, "work")


def cell(case: FailingCase, course: Path) -> str:
    """The same for a notebook, whose kernel has the answer already."""
    return _text(case, [], f"Work(Path(), course=Path({str(course)!r}))")


def course_path(marker: Marker, given: Path | None = None) -> Path:
    """What names this course from any folder."""
    return (
        given or (Path(FILE_NAME) if Path(FILE_NAME).is_file() else marker.course.folder)
    ).resolve()


def _text(case: FailingCase, loading: list[str], work: str) -> str:
    if not case.has_own_call:
        loading = [*loading, f"trial = {work}.trial({case.exercise.id!r}, {case.check.name!r})"]
    if case.check.oracle:
        which = f"{case.exercise.id!r}, {case.check.name!r}, {case_id(case.case)!r}"
        loading = [*loading, f"ask = {work}.oracle({which})"]
    code, failure = case.code(), case.failure
    if re.search(r"\btrials\.", code):
        loading = [*loading, f"trials = {work}.trials({case.exercise.module!r})"]
    found = failure.problem if failure else "The check ended while this call was running."
    remarks = [f"Law: {case.check.law}", *([f"Found: {found}"] if found else [])]
    comments = [line for each in remarks for line in textwrap.wrap(printable(each), 86)]
    standard = ["from pathlib import Path"] if loading else []
    standard += ["from types import SimpleNamespace"] if "SimpleNamespace" in code else []
    ending = ['print("result:", result)']
    if failure and failure.expected:
        ending += [f"print({f'The check expected {failure.expected}'!r})"]
        ending += [f"print({f'where it last saw  {failure.actual}'!r})"]
    paragraphs = [
        [f"# {line}" for line in comments],
        standard,
        ["import numpy as np", *(["from grader.student.live import Work"] if loading else [])],
        loading,
        [code],
        ending,
    ]
    return "\n\n".join("\n".join(lines) for lines in paragraphs if lines) + "\n"


def _first_line(text: str) -> str:
    digest = hashlib.sha256(text.encode()).hexdigest()[:8]
    return f"{DEBUG_MARK} ({digest}). It is never graded or packed."


def _is_free(path: Path) -> bool:
    """A script that the student has changed is their work."""
    if not path.is_file():
        return not path.exists()
    first, _, text = path.read_text("utf-8-sig", errors="replace").partition("\n")
    return first == _first_line(text)


def _path_code(path: Path, here: Path) -> str:
    """Relative where it can be, so that the folder may be moved."""
    path = _relative(path, here)
    return f"Path({path.as_posix()!r})" if path.is_absolute() else f"here / {path.as_posix()!r}"


def _relative(path: Path, folder: Path) -> Path:
    path, folder = path.resolve(), folder.resolve()
    return path.relative_to(folder) if path.is_relative_to(folder) else path
