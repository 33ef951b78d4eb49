"""Writes marks into an nbgrader course's gradebook, through nbgrader's own API."""

import logging
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import chdir, contextmanager
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from grader.course.assignment import Assignment
from grader.errors import UsageError
from grader.platforms.nbgrader import check_cell_id, folder_of, question_cell, require_nbgrader
from grader.record import Origin, Record
from grader.rosters.people import People
from grader.views.cells import points
from grader.words import some_of

_NO_HAND_IN = "No hand-in."  # the comment that identifies a submission made only to hold a mark


class Gradebook:
    """The constructor checks that the marks can be written, so call it before grading."""

    def __init__(self, folder: Path, assignment: Assignment) -> None:
        require_nbgrader()
        from nbgrader.apps.baseapp import NbGrader
        from nbgrader.coursedir import CourseDirectory

        if not (folder / "submitted").is_dir():
            raise UsageError(f"--gradebook needs an nbgrader course folder, and {folder} is none.")
        self._folder, self._assignment = folder.resolve(), assignment
        self._app = NbGrader(log_level=logging.ERROR)
        with chdir(folder):
            self._app.load_config_file()
        self._course = CourseDirectory(parent=self._app, root=str(self._folder))
        with self._open() as book:
            self._name = _fitting_name(book, assignment)

    def write(self, records: Sequence[Record], people: People | None = None) -> list[str]:
        """Return what the instructor should know: above all, where the export will differ."""
        held, unmarked, differing, absent = [], [], [], []
        graded_from = Counter(filter(None, map(folder_of, records)))
        self._name = max(graded_from, key=graded_from.__getitem__, default=self._name)
        with self._open() as book:
            _require_same_cells(book, self._assignment, self._name)
            ids = _ids_by_label(book, people)
            self._remove_dropped_marks(
                book, {ids.get(it.person) for it in records if not it.handed_in}
            )
            for record in records:
                if not record.handed_in and record.person in ids:
                    record = replace(record, student=ids[record.person])
                if folder_of(record) not in (None, self._name):
                    absent.append(record.student)
                elif record.score is None and not _awaits_only_marking(record):
                    held.append(f"{record.student} ({points(_hold(book, self._name, record))})")
                elif not (
                    Path(self._submitted(record.student)).is_dir()
                    if record.handed_in
                    else record.person in ids
                ):
                    absent.append(record.student)
                elif record.score is None:
                    self._write(book, record)
                    unmarked.append(record.student)
                elif difference := _difference(self._write(book, record), record):
                    differing.append(f"{record.student} ({difference})")
        lists = {
            "Held, but nbgrader's export has no blank. Do not use the score it shows for": held,
            "Written answers count as 0 in the export until marked, here or there, for": unmarked,
            "nbgrader's export differs from grades.csv for": differing,
            "Unknown to nbgrader, and so not written": absent,
        }
        written = len(records) - len(held) - len(absent)
        return [f"Wrote the marks of {written} of {len(records)} to nbgrader's gradebook."] + [
            f"{title}: {'; '.join(named)}." for title, named in lists.items() if named
        ]

    def _write(self, book: Any, record: Record) -> Any:
        """Set the automatic scores, and return the submission. All else is the instructor's."""
        book.update_or_create_student(record.student)
        when = {}
        if record.origin.submitted_at:  # read by nbgrader, so that its autograde would agree
            when["timestamp"] = self._course.get_existing_timestamp(self._submitted(record.student))
        submission = book.update_or_create_submission(self._name, record.student, **when)
        grades = _grades_of(submission)
        # A hand-in that was given a mark as a whole may have no results.
        scores = dict.fromkeys((each.id for each in self._assignment.exercises), 0.0)
        scores |= {each.id: each.final_score for each in record.exercises if each.id in scores}
        automatic = []
        for id, score in scores.items():
            grade = grades[_cell_of(id)]
            if grade.manual_score is None:
                grade.needs_manual_grade = False
                automatic.append(grade)
            else:
                grade.needs_manual_grade |= grade.auto_score != score
            grade.auto_score = score
        written = {each.id: each.score for each in record.written}
        for question in self._assignment.questions:
            if grade := grades.get(question_cell(question.id, self._assignment)):
                grade.auto_score = written.get(question.id)
                is_open = record.score is None and grade.auto_score is None
                grade.needs_manual_grade = is_open and grade.manual_score is None
                scores[question.id] = grade.auto_score or 0
        total = record.points_so_far if record.score is None else record.score
        _adjust(automatic, total - sum(scores.values()))
        _comment(submission, record)
        book.db.commit()
        if submission.total_seconds_late or submission.late_submission_penalty:
            self._apply_late_policy(record.student, [each.name for each in submission.notebooks])
            book.db.expire_all()  # the policy wrote through a connection of its own
        return submission

    def _apply_late_policy(self, student: str, notebooks: list[str]) -> None:
        """A penalty depends on the score, so `nbgrader autograde` sets both together too."""
        from nbformat.v4 import new_notebook
        from nbgrader.preprocessors import AssignLatePenalties

        known = {"assignment": self._name, "student": student, "db_url": self._course.db_url}
        for notebook in notebooks:
            resources = {"nbgrader": known | {"notebook": notebook}}
            AssignLatePenalties(parent=self._app).preprocess(new_notebook(), resources)

    def _remove_dropped_marks(self, book: Any, given: set[str | None]) -> None:
        """An absent student's mark goes with its decision, unless it was edited in nbgrader."""
        for submission in book.assignment_submissions(self._name):
            student = submission.student_id
            if student in given or Path(self._submitted(student)).is_dir():
                continue
            comments = _comments_of(submission).values()
            grades = _grades_of(submission).values()
            is_edited = any(each.manual_comment for each in comments) or any(
                each.manual_score is not None or each.extra_credit for each in grades
            )
            if any(each.auto_comment == _NO_HAND_IN for each in comments) and not is_edited:
                book.remove_submission(self._name, student)

    def _submitted(self, student: str) -> str:
        return str(self._folder / "submitted" / student / self._name)

    @contextmanager
    def _open(self) -> Iterator[Any]:
        from nbgrader import api
        from sqlalchemy.exc import DBAPIError, SAWarning

        try:
            # A course's settings may hold relative paths, and nbgrader's queries set off warnings.
            with (
                chdir(self._folder),
                warnings.catch_warnings(action="ignore", category=SAWarning),
                api.Gradebook(self._course.db_url, self._course.course_id) as book,
            ):
                yield book
        except DBAPIError as error:
            raise UsageError(f"nbgrader's gradebook cannot be used: {error.orig}.") from None


def _ids_by_label(book: Any, people: People | None) -> dict[str, str]:
    """nbgrader's ids for the roster's people, where there is no doubt."""
    found: dict[str, list[str]] = defaultdict(list)
    for student in book.students:
        origin = Origin(platform="nbgrader", user_id=student.id, email=student.email)
        if people and len(indices := people.owners_of_origin(origin)) == 1:
            found[people.label(indices[0])].append(student.id)
    return {label: ids[0] for label, ids in found.items() if len(ids) == 1}


def _comment(submission: Any, record: Record) -> None:
    """The formgrader shows a manual comment in place of an automatic one."""
    comments = _comments_of(submission)
    for comment in comments.values():
        if not record.handed_in:
            comment.auto_comment = _NO_HAND_IN
        elif comment.auto_comment == _NO_HAND_IN:
            comment.auto_comment = None
    for result in record.exercises:
        notebook, _, name = result.id.partition(".")
        if comment := comments.get((notebook, f"answer-{name}")):
            comment.auto_comment = "\n\n".join(result.comments) or None


def _awaits_only_marking(record: Record) -> bool:
    """Its written answers may be marked in nbgrader, which then needs the other marks."""
    return record.held == record.awaiting_marks != []


def _adjust(grades: list[Any], change: float) -> None:
    """Spread what no cell holds, such as a penalty, over automatic scores, which each run resets.

    In extra credit they could not be told from the instructor's own, to be changed or undone.
    """
    for grade in grades:
        # A late policy works notebook by notebook, so a cell goes below 0 only as a last resort.
        share = change if grade is grades[-1] else max(change, -grade.auto_score)
        grade.auto_score = round(grade.auto_score + share, 2)
        change -= share


def _hold(book: Any, assignment: str, record: Record) -> float:
    """Flag any earlier marks for a look, and return the score that the export shows."""
    from nbgrader.api import MissingEntry

    try:
        submission = book.find_submission(assignment, record.student)
    except MissingEntry:
        return 0
    for grade in _grades_of(submission).values():
        if grade.manual_score is None and grade.auto_score is not None:
            grade.needs_manual_grade = True
    book.db.commit()
    return _exported(submission)


def _difference(submission: Any, record: Record) -> str:
    """How and why the export differs from the record, if it does."""
    there, here = points(_exported(submission)), points(record.score)
    if there == here:
        return ""
    grades = _grades_of(submission).values()
    causes = {
        "manual scores": any(grade.manual_score is not None for grade in grades),
        "extra credit": any(grade.extra_credit for grade in grades),
        "the late policy": submission.late_submission_penalty,
    }
    named = " and ".join(cause for cause, applies in causes.items() if applies)
    return f"{there}, not {here}, through {named or 'cells of your own'}"


def _exported(submission: Any) -> float:
    return max(0.0, submission.score - submission.late_submission_penalty)


def _grades_of(submission: Any) -> dict[tuple[str, str], Any]:
    return {(nb.name, grade.name): grade for nb in submission.notebooks for grade in nb.grades}


def _comments_of(submission: Any) -> dict[tuple[str, str], Any]:
    return {(nb.name, each.name): each for nb in submission.notebooks for each in nb.comments}


def _cell_of(exercise_id: str) -> tuple[str, str]:
    notebook, _, name = exercise_id.partition(".")
    return notebook, check_cell_id(name)


def _fitting_name(book: Any, assignment: Assignment) -> str:
    """Our name for the assignment if the gradebook has it, or else one with the same cells."""
    names = [each.name for each in book.assignments]
    ours = {_cell_of(each.id) for each in assignment.exercises}
    others = [name for name in names if ours & _cells(book, name).keys()]
    others.sort(key=lambda name: len(_differing(_cells(book, name), assignment)))
    name = others[0] if others and assignment.name not in names else assignment.name
    _require_same_cells(book, assignment, name)
    return name


def _require_same_cells(book: Any, assignment: Assignment, name: str) -> None:
    if not (cells := _cells(book, name)):
        raise UsageError(
            f"The gradebook has no assignment {name}. "
            f"In the course folder, run: nbgrader generate_assignment {name}"
        )
    if differing := _differing(cells, assignment):
        raise UsageError(
            f"The gradebook and the course file disagree on the points of {some_of(differing, 3)}. "
            "Give --course the file that the notebooks were released with."
        )


def _cells(book: Any, name: str) -> dict[tuple[str, str], float]:
    return {
        (notebook.name, cell.name): cell.max_score
        for released in book.assignments
        if released.name == name
        for notebook in released.notebooks
        for cell in notebook.grade_cells
    }


def _differing(cells: dict[tuple[str, str], float], assignment: Assignment) -> list[str]:
    """Cells that the instructor has added are left alone."""
    wanted = {each.id: each.points for each in assignment.exercises}
    ids = [each.id for each in assignment.course.exercises]
    return [id for id in ids if cells.get(_cell_of(id)) != wanted.get(id)]
