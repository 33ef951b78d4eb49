"""The state that a notebook's commands share in its kernel."""

import atexit
import os
import re
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from grader.course.assignment import Assignment
from grader.course.course import EXERCISES
from grader.course.outline import Exercise
from grader.handins.own_work import read_own_work
from grader.judging.marking import Marker
from grader.record import ExerciseResult, Record
from grader.running.launchers import make_launcher
from grader.student.earlier_work import with_earlier_work
from grader.student.kernel import Cell, History
from grader.student.progress import Progress
from grader.student.siblings import Siblings
from grader.submission.published import without_solutions_to
from grader.submission.source import Submission


class Session:
    """One notebook in its kernel, with a worker kept warm."""

    def __init__(
        self, module: str, assignment: Assignment, earlier: Sequence[str], shell: Any
    ) -> None:
        self._earlier = earlier
        self.module, self.shell, self.folder = module, shell, Path.cwd()
        self.assignment, course = assignment, assignment.course
        self.exercises = tuple(each for each in course.exercises if each.module == module)
        self.progress = Progress()
        self.launcher = make_launcher(replace(assignment, exercises=self.exercises))
        self.launcher.start()
        atexit.register(self.launcher.close)
        self._history = History(course)
        for number, code in enumerate(shell.history_manager.input_hist_raw):
            self._history.add(Cell(number, code))
        self._siblings = Siblings(course, self.work)
        sys.meta_path.insert(0, self._siblings)
        shell.user_ns["__package__"] = EXERCISES  # for `from .module import ...`
        shell.events.register("pre_run_cell", self._before_cell)

    def work(self) -> Submission:
        # `nbgrader autograde` copies each notebook to its folder only when that one's turn comes.
        handed_in = self.folder.joinpath("../../../submitted", *self.folder.parts[-2:])
        if nbgrader_step() == "autograde" and handed_in.is_dir():
            folder, work = handed_in.resolve(), read_own_work(handed_in, self.assignment.course)
        else:
            self._history.follow(self._saved_file())
            folder, work = self.folder, self._history.as_submission(self.module, self.folder)
        return with_earlier_work(work, folder, self._earlier)

    def mark(self, exercise: Exercise) -> Record:
        with self.marking(exercise) as (marker, work):
            return marker.mark(work, "")

    @contextmanager
    def marking(self, exercise: Exercise) -> Iterator[tuple[Marker, Submission]]:
        """As in grading, no published answer to this assignment stands in for the student's."""
        counted = {it.id for it in self.assignment.exercises if it.module not in self._earlier}
        try:
            with warnings.catch_warnings(action="ignore"):  # to nbgrader, stderr means no marks
                marker = Marker(replace(self.assignment, exercises=(exercise,)), self.launcher)
                yield marker, without_solutions_to(counted, self.work())
        except BaseException:
            self.launcher.close()  # it may be in mid-conversation, and starts again when needed
            raise

    def deleted_cells_behind(self, result: ExerciseResult) -> list[str]:
        problems = [check.failure.problem for check in result.checks if check.failure]
        missing = re.findall(r"name '(\w+)'", " ".join([result.message or "", *problems]))
        missing += [result.id.partition(".")[2]] if result.status == "not_started" else []
        return [
            f"{name} comes from cell [{number}], which was deleted. The kernel still knows it, but "
            "the notebook that you hand in will not. Define it in a cell, and run that."
            for name, number in self._history.lost_names().items()
            if name in missing
        ]

    def _before_cell(self, cell: Any) -> None:
        number = len(self.shell.history_manager.input_hist_raw)
        self._history.add(Cell(number, cell.raw_cell, cell.cell_id))
        request = getattr(self.shell, "parent_header", None) or {}
        self._history.delete(request.get("metadata", {}).get("deletedCells") or ())  # JupyterLab's
        self._siblings.forget()

    def _saved_file(self) -> Path:
        """VS Code and Jupyter's server tell a kernel which notebook it runs."""
        told = self.shell.user_ns.get("__vsc_ipynb_file__") or os.environ.get("JPY_SESSION_NAME")
        return self.folder / (Path(told).name if told else f"{self.module}.ipynb")


def nbgrader_step() -> str | None:
    return os.environ.get("NBGRADER_EXECUTION")
