"""The code that a student is shown for a failure in sgd.py does what the trial does."""

from copy import deepcopy

import numpy as np
import pytest

from grader.course.bank import Bank
from grader.course.check_definition import checks_of
from solutions import sgd
from tests.answers import COURSE


@pytest.mark.parametrize("name", ["gradient_descent", "sgd"])
def test_the_code_gives_what_the_trial_sees(name):
    [exercise] = [each for each in COURSE.exercises if each.id == f"sgd.{name}"]
    answer, bank = getattr(sgd, name), Bank(COURSE)
    for check in {(each.cases, each.trial): each for each in checks_of(COURSE, exercise)}.values():
        code = check.trial.code
        start = code.rindex("\n") + 1 if code.endswith("slope") else code.index("ANSWER(")
        for case in bank.case_set(check).cases:
            names = deepcopy(vars(case)) | {"np": np, "ANSWER": answer}
            exec(code[:start], names)
            seen = check.trial(answer, deepcopy(case))
            value = seen.slope if hasattr(seen, "slope") else seen.path
            np.testing.assert_allclose(eval(code[start:], names), value, rtol=1e-9)
