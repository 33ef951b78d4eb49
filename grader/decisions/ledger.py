"""The decisions of an output folder, as they are on disk: by student, and with their locations."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from grader.course.typed_toml import read_toml
from grader.decisions import toml_files
from grader.decisions.digests import work_digests
from grader.decisions.entries import (
    AdjustmentsFile,
    ClassFile,
    Decisions,
    ExerciseMark,
    MistakeMark,
    Rubric,
    StudentFile,
)
from grader.decisions.marks import causes_of
from grader.decisions.toml_files import Keys
from grader.errors import UsageError
from grader.record import Record
from grader.reports.names import file_stem

ADJUSTMENTS, FOLDER = "adjustments.toml", "decisions"
CLASS, RUBRICS, STUDENTS = f"{FOLDER}/class.toml", f"{FOLDER}/rubrics.toml", f"{FOLDER}/students"
Rubrics = dict[str, Rubric]
Subject = tuple[str, str]  # the kind of a decision, and its exercise or question if it has one


@dataclass(frozen=True)
class Location:
    """Where an entry is written."""

    path: Path
    schema: Any
    keys: Keys
    is_pinned: bool = True  # False if it still needs its `about` line


class Ledger:
    """`resolve` turns a name in a file into the student's current name, or else None."""

    def __init__(self, folder: Path, resolve: Callable[[str], str | None]) -> None:
        self.folder, self._resolve = folder, resolve
        self.before_change: Callable[[], None] = lambda: None
        self.class_file = read_toml(folder / CLASS, ClassFile)
        self.rubrics = read_toml(folder / RUBRICS, Rubrics)
        self.adjustments = read_toml(folder / ADJUSTMENTS, AdjustmentsFile)
        self.locations: dict[str, dict[Subject, Location]] = defaultdict(dict)  # by student
        self._files: dict[str, Path] = {}  # by student
        self.unknown: dict[str, Path] = {}  # typed names that are nobody's, and their files
        self.orphans: list[Path] = []  # the files of students who have no record
        mistakes: dict[str, dict[str, MistakeMark]] = {}
        for each in self.class_file.mistake:
            mistakes.setdefault(each.exercise, {})[each.cause] = each
        self._class_wide = Decisions(mistakes, self.rubrics)
        self.by_student: dict[str, Decisions] = {}
        for path in sorted((folder / STUDENTS).glob("[!.]*.toml"), key=str):
            self._add_file(path)
        self._add_adjustments()
        for number, owner in enumerate(self.class_file.owner):
            if student := resolve(owner.hand_in):
                self._register(
                    student, ("owner", ""), Location(folder / CLASS, ClassFile, ("owner", number))
                )
                self._decisions_for(student).owner = owner.person

    def of(self, student: str) -> Decisions:
        return self.by_student.get(student, self._class_wide)

    def file_of(self, student: str) -> Path:
        """The student's own file, or else a free name for one."""
        if student in self._files:
            return self._files[student]
        path = self.folder / STUDENTS / f"{file_stem(student)}.toml"
        while path.exists():  # somebody else's, since a file may have any name
            path = path.with_stem(f"{path.stem}+")
        return path

    def paths_for(self, student: str) -> list[Path]:
        """All the files that a decision on this student, or on the class, can change."""
        return [self.file_of(student), *(self.folder / it for it in (CLASS, RUBRICS, ADJUSTMENTS))]

    def change(self, location: Location, values: Mapping[str, Any] | None) -> None:
        """None removes the entry. This ledger goes on showing the files as they were."""
        self.before_change()
        toml_files.change(location.path, location.schema, {location.keys: values})

    def append(
        self, path: Path, schema: Any, tables: Mapping[str, Any], introduction: str = ""
    ) -> None:
        self.before_change()
        toml_files.append(path, schema, tables, introduction)

    def pin(self, graded: Mapping[str, Record]) -> None:
        """Tie each entry that was typed by hand to the present work, by adding its `about`."""
        changes: dict[tuple[Path, Any], dict[Keys, dict[str, Any]]] = defaultdict(dict)
        for student, locations in self.locations.items():
            for (kind, id), location in locations.items():
                if not location.is_pinned and student in graded:
                    for about in work_digests(graded[student], kind, id)[:1]:
                        changes[location.path, location.schema][location.keys] = {"about": about}
        for number, rule in enumerate(self.class_file.mistake):
            is_new = rule.score is not None and rule.out_of is None
            if is_new and (usual := usual_marks(graded.values(), rule.exercise, rule.cause)):
                if rule.automatic is not None:
                    usual["automatic"] = rule.automatic
                changes[self.folder / CLASS, ClassFile]["mistake", number] = usual
        for (path, schema), tables in changes.items():
            toml_files.change(path, schema, tables)

    def _decisions_for(self, student: str) -> Decisions:
        if student not in self.by_student:
            own = replace(self._class_wide, exercises={}, questions={}, adjustments=[])
            self.by_student[student] = own
        return self.by_student[student]

    def _register(self, student: str, subject: Subject, location: Location) -> None:
        if other := self.locations[student].get(subject):
            what = subject[1] or subject[0].replace("_", "-")
            raise UsageError(
                f"{location.path}: {student!r} already has a decision on {what}, in {other.path}. "
                "Delete one of the two."
            )
        self.locations[student][subject] = location

    def _add_file(self, path: Path) -> None:
        file = read_toml(path, StudentFile)
        entries: dict[Subject, Any] = {("hand_in", ""): file.hand_in, ("late", ""): file.late}
        entries |= {("exercise", id): each for id, each in file.exercises.items()}
        entries |= {("question", id): each for id, each in file.questions.items()}
        if not (student := self._resolve(file.student)):
            # With `about`, an entry has applied before, so its student's record was deleted.
            if all(entry.about for entry in entries.values() if entry):
                self.orphans.append(path)
            else:
                self.unknown[file.student] = path
            return
        self._files[student], own = path, self._decisions_for(student)
        own.exercises |= file.exercises
        own.questions |= file.questions
        own.hand_in, own.late = file.hand_in or own.hand_in, file.late or own.late
        for subject, entry in entries.items():
            if entry:
                location = Location(path, StudentFile, keys_of(subject), bool(entry.about))
                self._register(student, subject, location)

    def _add_adjustments(self) -> None:
        path, file = self.folder / ADJUSTMENTS, self.adjustments
        for number, each in enumerate(file.adjustment):
            if not (student := self._resolve_or_report(each.student)):
                continue
            location, own = (
                Location(path, AdjustmentsFile, ("adjustment", number)),
                self._decisions_for(student),
            )
            if each.exercise is None:
                self._register(student, ("adjustment", str(len(own.adjustments))), location)
                own.adjustments.append(each)
            else:
                location = replace(location, is_pinned=bool(each.about))
                self._register(student, ("exercise", each.exercise), location)
                own.exercises[each.exercise] = ExerciseMark(each.score, each.reason, each.about)
        for number, extension in enumerate(file.extension):
            if student := self._resolve_or_report(extension.student):
                location = Location(path, AdjustmentsFile, ("extension", number))
                self._register(student, ("extension", ""), location)
                self._decisions_for(student).until = extension.until
        for number, absent in enumerate(file.absent):
            if student := self._resolve_or_report(absent.student):
                self._register(
                    student, ("absent", ""), Location(path, AdjustmentsFile, ("absent", number))
                )
                self._decisions_for(student).absent = absent

    def _resolve_or_report(self, name: str) -> str | None:
        if not (student := self._resolve(name)):
            self.unknown[name] = self.folder / ADJUSTMENTS
        return student


def keys_of(subject: Subject) -> Keys:
    """Where the decision stands in a student's own file."""
    kind, id = subject
    return (f"{kind}s", id) if id else (kind,)


def usual_marks(graded: Iterable[Record], exercise: str, cause: str) -> dict[str, float]:
    """The commonest mark of those who made only this mistake. Empty if nobody made it."""
    made = [
        result
        for record in graded
        for result in record.exercises
        if result.id == exercise and cause in causes_of(result)
    ]
    alone = [each for each in made if len({*causes_of(each)}) == 1]
    marks = Counter((each.score, each.max_score) for each in alone or made)
    if not marks:
        return {}
    automatic, out_of = max(marks, key=lambda each: (marks[each], each))
    return {"automatic": automatic, "out_of": out_of}
