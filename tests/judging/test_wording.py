import pytest

from grader.judging.wording import show
from tests.answers import only, submission, with_answer


@pytest.mark.parametrize("error", [-1e-10, 1e-10])
def test_rounding_error_does_not_change_the_digits_shown(error):
    assert show(0.18625 + error) == show(0.18625) == show(-0.18625).removeprefix("-")


def test_a_long_value_without_a_space_is_cut_and_not_dropped():
    assert show("x" * 100, width=10) == "'xxxxx ..."


def test_the_function_to_write_next_is_the_one_that_raises(student):
    body = "def half(value):\n    return value / 2\nraise NotImplementedError()"
    work = submission(gradients=with_answer("squared_loss", body=body))
    [result] = student.mark(work, "", only("squared_loss").exercises).exercises
    assert "write squared_loss next" in result.first_failed.failure.problem
