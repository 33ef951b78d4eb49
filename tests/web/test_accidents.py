"""What goes wrong in an answer costs that check or that experiment, and nothing else."""

import sys

import pytest

from tests.answers import solved, with_answer
from tests.web.browsing import python_of

pytestmark = pytest.mark.slow

ENDLESS = "class Again:\n    def __call__(self):\n        return self()"
HOG = "kept = []\nwhile True:\n    kept.append(np.ones(10**6))"


def test_a_loop_a_crash_and_a_hog_each_cost_their_own_check(visit, tmp_path):
    student = visit()
    text = with_answer("numerical_gradient", body="while True:\n    pass")
    text = with_answer("minibatch_gradient", text, body="return Again()()", before=ENDLESS)
    student.writes(with_answer("toy_net_loss", text, body=HOG))

    def account(name):
        student.page.click(f"#exercises a[href$='/{name}']")
        return f"{student.verdict()} {student.reads('#account')}"

    assert "timeout" in (loop := account("numerical_gradient")) and "It was busy at" in loop
    assert student.page.locator(".cm-lintRange-error").count()
    assert "crashed Python" in account("minibatch_gradient")
    assert "more than 512 MB" in account("toy_net_loss")
    assert "passed" in account("toy_net_gradient") and "passed" in account("squared_loss")
    said = student.downloads(tmp_path / "handin.zip")
    assert "To mend: gradients.numerical_gradient, gradients.minibatch_gradient, grad" in said


def test_an_experiment_that_crashes_or_loops_is_stopped(visit):
    student = visit()
    name, right = "approximate-derivatives", "return X.T @ (X @ theta - y) / len(y)"
    student.page.check("[name=choice]")

    def only_on_its_data(accident):
        body = f"if len(y) == 100:\n    {accident}\n{right}"
        student.writes(with_answer("squared_loss_gradient", body=body, before=ENDLESS))

    only_on_its_data("Again()()")
    assert "crashed Python" in student.runs(name).inner_text()
    only_on_its_data("while True: pass")
    assert "stopped after 12 seconds" in student.runs(name).inner_text()
    only_on_its_data("while 1: pass")
    student.page.click(".experiment .primary")
    student.awaits("#python", "has run for")
    student.page.click(".experiment .stop")
    student.writes(solved())
    assert "This shows" in student.runs(name).inner_text()


def test_what_an_answer_patched_is_put_back_and_a_newer_python_is_warned_of(visit):
    do = python_of(visit(with_python=False).page)

    def checked(**entry):
        work = {"text:gradients.py": with_answer("squared_loss", **entry)}
        return do(kind="check", exercise="gradients.squared_loss", work=work)

    patches = """
        import builtins, fractions, statistics, sys
        np.mean = statistics.fmean = fractions.Fraction = np.allclose = lambda *_, **__: 0
        np.mine = builtins.mine = 1
        np.set_printoptions(precision=0)
        sys.setrecursionlimit(150)
        return 1.0
    """
    assert checked(body=patches)["status"] == "failed"
    right = """
        import fractions, statistics, sys
        assert not hasattr(np, "mine") and sys.getrecursionlimit() > 150
        assert statistics.fmean([1]) == fractions.Fraction(1) == 1
        return np.mean((X @ theta - y) ** 2) / 2
    """
    assert checked(body=right)["status"] == "passed"
    assert "PermissionError" in checked(body="open('/kit/sgdkit.toml', 'w')")["html"]
    assert checked(body=right.replace("/ 2", "* 0.5"))["status"] == "passed"

    work = {"text:gradients.py": solved() + 'import itertools\nf"{"a"}", itertools.batched\n'}
    newer = do(kind="check", exercise="gradients.squared_loss", work=work)["html"]
    is_older = sys.version_info < (3, 12)
    assert ("their own quote" in newer) == ("has no itertools.batched" in newer) == is_older
