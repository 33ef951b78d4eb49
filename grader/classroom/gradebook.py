"""Writes marks into an nbgrader course's gradebook, through nbgrader's own API."""

import logging
import warnings
from collections.abc import Iterator, Sequence
from contextlib import chdir, contextmanager
from pathlib import Path
from typing import Any

from grader.classroom.nbgrader_layout import check_cell_id, require_nbgrader
from grader.course.settings import Settings
from grader.errors import UsageError
from grader.handins.handin import some_of
from grader.handins.nbgrader import ASSIGNMENT
from grader.record import Record


class Gradebook:
    """Making one finds all that would keep the marks out, so do that before grading."""

    def __init__(self, folder: Path, settings: Settings) -> None:
        require_nbgrader()
        from nbgrader.apps.baseapp import NbGrader
        from nbgrader.coursedir import CourseDirectory

        if not (folder / "submitted").is_dir():
            raise UsageError(f"--gradebook needs an nbgrader course folder, and {folder} is none.")
        self._folder = folder.resolve()
        self._app = NbGrader(log_level=logging.ERROR)
        with chdir(folder):
            self._app.load_config_file()
        self._course = CourseDirectory(parent=self._app, root=str(self._folder))
        with self._open() as book:
            _require_same_cells(book, settings)

    def write(self, records: Sequence[Record]) -> list[str]:
        """Return what the instructor should know."""
        handed_in = [each for each in records if Path(self._submitted(each)).is_dir()]
        graded = [each for each in handed_in if each.score is not None]
        with self._open() as book:
            overridden = [each for each in graded if self._write(book, each)]
        lists = {
            "Manual scores in the gradebook stand in place of some marks of": overridden,
            "Not graded, so left as they were in the gradebook (its export shows 0 for none)": [
                each for each in handed_in if each.score is None
            ],
            "adjustments.toml does not reach the gradebook. Give extra credit there instead to": [
                each for each in graded if each.adjustments
            ],
        }
        return [f"Wrote the marks of {len(graded)} of {len(records)} to nbgrader's gradebook."] + [
            f"{title}: {some_of([each.student for each in named], 50)}."
            for title, named in lists.items()
            if named
        ]

    def _write(self, book: Any, record: Record) -> bool:
        """Set the automatic scores alone, and say whether a manual score overrides one."""
        book.update_or_create_student(record.student)
        when = {}
        if record.origin.submitted_at:  # read by nbgrader, so that its autograde would agree
            when["timestamp"] = self._course.get_existing_timestamp(self._submitted(record))
        submission = book.update_or_create_submission(ASSIGNMENT, record.student, **when)
        grades = {
            (nb.name, grade.name): grade for nb in submission.notebooks for grade in nb.grades
        }
        is_overridden = False
        for result in record.exercises:
            grade = grades[_cell_of(result.id)]
            if grade.manual_score is None:
                grade.needs_manual_grade = False
            else:
                is_overridden = True
                grade.needs_manual_grade |= grade.auto_score != result.score
            grade.auto_score = result.score
        book.db.commit()
        if submission.total_seconds_late or submission.late_submission_penalty:
            self._apply_late_policy(record.student, [each.name for each in submission.notebooks])
        return is_overridden

    def _apply_late_policy(self, student: str, notebooks: list[str]) -> None:
        """A penalty depends on the score, so `nbgrader autograde` sets both together too."""
        from nbformat.v4 import new_notebook
        from nbgrader.preprocessors import AssignLatePenalties

        known = {"assignment": ASSIGNMENT, "student": student, "db_url": self._course.db_url}
        for notebook in notebooks:
            resources = {"nbgrader": known | {"notebook": notebook}}
            AssignLatePenalties(parent=self._app).preprocess(new_notebook(), resources)

    def _submitted(self, record: Record) -> str:
        return str(self._folder / "submitted" / record.student / ASSIGNMENT)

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


def _cell_of(exercise_id: str) -> tuple[str, str]:
    notebook, _, name = exercise_id.partition(".")
    return notebook, check_cell_id(name)


def _require_same_cells(book: Any, settings: Settings) -> None:
    """Cells that the instructor has added are left alone."""
    points = {
        (notebook.name, cell.name): cell.max_score
        for assignment in book.assignments
        if assignment.name == ASSIGNMENT
        for notebook in assignment.notebooks
        for cell in notebook.grade_cells
    }
    if not points:
        raise UsageError(
            f"The gradebook has no assignment {ASSIGNMENT}. "
            f"In the course folder, run: nbgrader generate_assignment {ASSIGNMENT}"
        )
    wanted = {each.id: each.points for each in settings.exercises}
    ids = [each.id for each in Settings().exercises]
    if differing := [id for id in ids if points.get(_cell_of(id)) != wanted.get(id)]:
        raise UsageError(
            f"The gradebook and the course file disagree on the points of {some_of(differing, 3)}. "
            "Give --course the file that the notebooks were released with."
        )
