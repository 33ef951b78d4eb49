"""Proves that the code which students are shown for each trial runs on the reference."""

import io
from collections.abc import Iterator
from contextlib import redirect_stdout

from grader.course.bank import Bank
from grader.course.check_definition import checks_of
from grader.course.course import SOLUTIONS
from grader.course.outline import Exercise
from grader.judging.marking import reference_submission
from grader.judging.verdicts import Group
from grader.student.failing_case import FailingCase
from grader.student.live import loaded
from grader.submission.program import Program
from grader.worker.trial import describe


def broken_calls(bank: Bank, exercise: Exercise) -> Iterator[str]:
    """It runs the reference in this process, so ask only once that has passed in a worker."""
    plan = next(Program(reference_submission(bank.course)).plans(exercise))
    folder, home = bank.course.folder / SOLUTIONS, plan.neighbours.home
    for check in (group.checks[0] for group in Group.all_of(checks_of(bank.course, exercise))):
        cases = bank.case_set(check).cases
        try:
            with loaded(plan, folder, pausing=False) as answer, redirect_stdout(io.StringIO()):
                for case in (cases[0], cases[len(cases) // 2], cases[-1]):
                    FailingCase(exercise, check, case).run(answer)
        except Exception as error:
            raised = describe(error, [str(folder.resolve() / home.name)])
            if not home.line(raised.line or 0).startswith("raise "):  # as a law may demand
                yield (
                    f"The code in @calls of {check.trial.__name__} does not run on the cases of "
                    f"{check.name}: {raised.kind}: {raised.text}"
                )
