"""The keys of `sgdkit watch`."""

import re

import pytest

from grader.student.screen import Screen
from tests.answers import only, submission, with_answer

WRONG = with_answer("squared_loss", body="return 0")


def test_the_keys_act_on_the_exercise_in_hand(student):
    assignment, shown = only("gradients"), []
    screen = Screen(
        assignment,
        assignment.exercises,
        mark=lambda some: student.mark(submission(gradients=WRONG), "", some),
        hint=lambda some: [f"hint for {some[0].name}"],
        debug=lambda some: [f"script for {some[0].name}"],
        show=lambda text, afresh: shown.append(re.sub(r"\x1b\[\d+m", "", text)),
    )

    def after(keys):
        for key in keys:
            screen.press(key)
        return shown[-1]

    screen.check()
    assert "hint for squared_loss\n" in after("h") and "script for squared_loss\n" in after("D")
    assert " 2 + gradients.squared_loss_gradient" in after("l")
    assert "gradients.squared_loss_gradient: passed" in after("x93\x7f2\n")
    assert "gradients.squared_loss: failed" in after("l\r")
    with pytest.raises(KeyboardInterrupt):
        after("q")
