import pytest

from grader.judging.wording import show


@pytest.mark.parametrize("error", [-1e-10, 1e-10])
def test_rounding_error_does_not_change_the_digits_shown(error):
    assert show(0.18625 + error) == show(0.18625) == show(-0.18625).removeprefix("-")
