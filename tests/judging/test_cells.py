"""What a student is told about a notebook's cells."""

import json

from grader.views.terminal import report
from tests.answers import only, solved, submission, with_answer
from tests.notebooks import notebook


def test_a_scratch_variable_with_an_exercises_name_is_not_run(student):
    cells = solved("sgd"), "sgd = Missing().fit(X, y)", "for rate in [1]:\n    sgd = Missing(rate)"
    record = student.mark(submission({"sgd.ipynb": notebook(*cells)}), "", only("sgd").exercises)
    [note] = record.notes
    assert record.score == record.max_score and "no answer needs this code" in note


def test_a_saved_cell_is_called_by_the_number_in_its_margin(student):
    cell = {"source": with_answer("squared_loss", body="return 1 / 0"), "execution_count": 9}
    work = submission({"gradients.ipynb": json.dumps({"cells": [cell]})})
    assert "cell [9], line" in " ".join(
        report(student.mark(work, "", only("squared_loss").exercises))
    )
