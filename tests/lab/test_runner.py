import json
from dataclasses import replace

import numpy as np
import pytest

from grader.course.assignment import Limits
from grader.course.converting import as_arrays
from grader.errors import UsageError
from grader.lab import runner
from grader.lab.drawing import to_png
from grader.lab.runner import run_experiment
from grader.lab.wording import number
from tests.answers import only, solved, stub_of, submission
from tests.lab.reference import ONLY_IN_THE_LAB, RETURN, on_reference, with_estimate

NAME = "approximate-derivatives"
COURSE = replace(only("gradients"), limits=Limits(cpu_seconds=0.5))


def run_on(text, **files):
    return run_experiment(NAME, submission(files, gradients=text), COURSE)


def test_a_notebook_gets_the_figure_and_the_text():
    cell = {"cell_type": "code", "metadata": {}, "source": f"%matplotlib inline\n{solved()}"}
    work = submission({"work.ipynb": json.dumps({"nbformat": 4, "cells": [cell]})})
    result = run_experiment(NAME, work, COURSE, batch_size=8)
    assert to_png(result.figure).startswith(b"\x89PNG")
    assert result.text.startswith(f"{NAME}: batch size 8, noise 0.5, seed 0\n")
    assert "mean error, 80 of 100 points" in result.text


def test_imports_scratch_code_prints_and_tuples_change_nothing(capsys):
    text = with_estimate(
        "from .helpers import rows",
        "print(batch, LOG)",
        "np.seterr(all='raise')",
        "return tuple(gradient(theta, rows(X, batch), rows(y, batch)))",
    )
    scratch = "\nLOG = []\nLOG.append(input())\nwhile True:\n    LOG.clear()\nraise SystemExit\n"
    before = np.geterr()
    result = run_on(text + scratch, **{"helpers.py": "def rows(a, i):\n    return a[i]\n"})
    assert result.text == on_reference(NAME).text
    assert capsys.readouterr() == ("", "") and np.geterr() == before


def test_unwritten_exercises_are_named():
    result = run_on(stub_of("gradients"))
    assert (result.status, result.figure) == ("waiting", None)
    named = "not saved: gradients.squared_loss_gradient, gradients.minibatch_gradient."
    assert named in " ".join(result.text.split())


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("while True: pass", "which does not finish"),
        ("import os; os._exit(0)", "which ends in an error"),
        ("return X[", "SyntaxError"),
        ("return oops", "    return oops"),
    ],
)
def test_an_answer_that_cannot_run_is_never_called_here(line, said):
    result = run_on(with_estimate(line))
    assert result.status == "waiting"
    assert "It needs gradients.minibatch_gradient" in result.text and said in result.text


def test_a_wrong_answer_is_drawn_with_a_warning():
    result = run_on(with_estimate("return -gradient(theta, X[batch], y[batch])"))
    assert result.figure and "gradients.minibatch_gradient fails a check" in result.text
    assert "does NOT show" in result.text


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("X[1000]", "IndexError"),
        ("raise SystemExit", "SystemExit"),
        ("10.0**400", "diverged"),
        ("raise ValueError('\\x1b[2J')", "ValueError: ?[2J"),
        ("while True: X = X + 0", "stopped after 0.5 seconds"),
    ],
)
def test_trouble_on_an_experiment_s_data_shows_the_student_s_line(line, said, monkeypatch):
    monkeypatch.setattr(runner, "TIME_LIMITS_PER_EXPERIMENT", 1)
    text = with_estimate(ONLY_IN_THE_LAB, f"    {line}", RETURN)
    at = text.split("\n").index(f"        {line}") + 1
    result = run_on(text)
    assert result.status == "error" and said in result.text
    assert result.text.endswith(f"at gradients.py, line {at}\n      {line}")


def test_an_unusable_result_is_put_down_to_the_failing_answer():
    result = run_on(with_estimate("return float(gradient(theta, X[batch], y[batch]).sum())"))
    assert result.status == "error"
    assert "fails a check" in result.text and "while it used your code's results" in result.text


def test_a_fraction_is_no_batch_size():
    with pytest.raises(UsageError, match="--batch-size must be a whole number from 1 to 1,000"):
        run_experiment(NAME, submission(gradients=solved()), COURSE, batch_size=2.5)


def test_any_iterable_becomes_arrays():
    ragged = as_arrays(lambda: (batch for batch in [range(2), (2,)]))()
    assert [batch.tolist() for batch in ragged] == [[0, 1], [2]]
    assert as_arrays(lambda: [(1, 2), [3, 4]])().shape == (2, 2)
    assert as_arrays(lambda: 2.5)() == 2.5


def test_numbers_are_readable():
    values = [0.050004, 999.7, 10_000, -1.987, np.inf, np.nan]
    assert list(map(number, values)) == ["0.05", "1,000", "10,000", "-1.99", "never", "diverged"]
