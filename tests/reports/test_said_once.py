"""What several exercises share is said once, and what one has several of is all said."""

import pytest

from grader.record import Cause, CheckResult, ExerciseResult, Failure, Record
from grader.reports.pages import feedback_page
from grader.reports.statistics import common_mistakes
from grader.views.message import account
from grader.views.terminal import report
from tests.answers import only, solved, submission

GRADIENTS = only("gradients").exercises


@pytest.mark.parametrize(
    ("line", "error"), [("", "is not defined"), ("import cupy as np", "No module named")]
)
def test_one_missing_import_is_reported_once(student, line, error):
    work = submission(gradients=solved().replace("import numpy as np", line))
    record = student.mark(work, "ann", GRADIENTS)
    assert " ".join(report(record)).count(error) == 1 and not record.notes
    assert feedback_page(record).decode().count(error) == 1
    assert [each.students for each in common_mistakes([record])] == [["ann"]] * (not line)


def test_every_cause_and_every_reason_for_no_points_is_shown():
    marks = {"score": 0, "max_score": 1}
    checks = [
        CheckResult(name=n, law=f"Law {n}.", passed=False, failure=Failure(call="f(x)"), **marks)
        for n in "ab"
    ]
    checks.append(CheckResult(name="c", law="", passed=True, note="Not yet.", **marks))
    result = ExerciseResult(id="m.f", status="failed", checks=checks, **marks)
    result.explain([Cause(name=n, text=f"{'Long. ' * 40}Cause {n}.", check=n) for n in "ab"])
    record = Record(student="ann", exercises=[result], files={"m": "m.py"}, **marks)
    for text in (" ".join(account(result)), feedback_page(record).decode()):
        words = " ".join(text.split())
        assert all(
            it in words for it in ("Cause a.", "Cause b.", "law: Law b.", "Not yet.", "f(x)")
        )
    assert len(common_mistakes([record])) == 2
