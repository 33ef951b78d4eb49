"""What goes wrong inside handed-in code costs one exercise at most, under any launcher."""

import pytest

from grader.course.check_definition import checks_of
from grader.judging.marking import open_marker
from tests.answers import COURSE, only, result_of, solved, statuses, submission, with_answer

RIGHT = "return X.T @ (X @ theta - y) / len(y)"
NAME = "squared_loss_gradient"


def mark(marker, text):
    return marker.mark(submission(gradients=text), "someone")


def words_on(result):
    failure = result.first_failed.failure
    return f"{result.message} {failure and failure.problem}"


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ("while True: pass", "timeout", "endless loop"),
        ("while True: print(theta)", "timeout", "endless loop"),
        (
            "while True:\n  try:\n    while True: pass\n  except BaseException: pass",
            "timeout",
            "loop",
        ),
        ("return 9**9**9**len(y)", None, ""),
        ("import time; time.sleep(1000)", "timeout", "slept or waited"),
        ("rows = []\nwhile True: rows.append(bytearray(b'x' * 10**6))", None, "memory"),
        ("import sys; sys.exit()", "error", "sys.exit()"),
        ("exit(3)", "error", "sys.exit()"),
        ("import os; os._exit(0)", "error", "os._exit()"),
        ("import os; os.kill(os.getpid(), 9)", "error", "may not kill"),
        ("import ctypes; ctypes.string_at(0)", "error", "segmentation fault"),
        (f"return {NAME}(theta, X, y)", "error", "endless recursion"),
        ("input('Press enter')", "error", "input()"),
        ("raise KeyboardInterrupt", "error", "KeyboardInterrupt"),
        ("import scipy.linalg\nreturn scipy.linalg.norm(X)", "error", "scipy"),
        ("return np.zeros((400, 1000))", "failed", "(400, 1000)"),
        ("return np.zeros(130_000)", "failed", "(130000,)"),
    ],
)
def test_an_accident_in_one_answer_costs_that_exercise_alone(strict, body, status, cause):
    if not strict.examiner.launcher.is_native:  # in WebAssembly, 0 is an address like any other
        body = body.replace("string_at(0)", "string_at(2**31)")
    record = mark(strict, with_answer(NAME, body=body))
    assert list(statuses(record)) == [NAME] and not record.held
    result = result_of(record, NAME)
    assert result.status in ([status] if status else ["timeout", "error"])
    assert result.score == 0
    assert cause in words_on(result)


@pytest.mark.parametrize(
    "body",
    [
        "return (X.T @ y",
        "return X.T @ y)",
        "if True\n    return 1",
        "x = 1\n  return x",
        "x = 1\n\treturn x",
        'note = """never closed\nreturn 1',
        "return 'never closed",
        "print 'hello'",
        "return X \u2212 y",
        "break",
        "return " + "(" * 300 + "1" + ")" * 300,
    ],
)
def test_a_syntax_error_costs_its_function_alone_and_is_located(instructor, body):
    text = solved().replace(
        "    return X.T @ residuals / len(y)", "    " + body.replace("\n", "\n    ")
    )
    line = solved().split("\n").index("    return X.T @ residuals / len(y)") + 1
    record = instructor.mark(submission(gradients=text), "", instructor.assignment.exercises[:6])
    assert statuses(record) == {NAME: "error"}
    message = result_of(record, NAME).message
    assert any(f"gradients.py, line {number}:" in message for number in (line, line + 1))


@pytest.mark.parametrize(
    "body",
    [
        "r = X @ theta - y\nreturn r",
        "print(theta)\n    return y",
        "<<<<<<< HEAD\n    return y\n=======\n    return X\n>>>>>>> main",
    ],
)
def test_a_body_that_begins_at_the_margin_is_an_error_and_not_unstarted(student, body):
    text = f"def squared_loss(theta, X, y):\n    'The loss.'\n{body}\n"
    [result] = student.mark(
        submission(gradients=text), "", student.assignment.exercises[:1]
    ).exercises
    assert result.status == "error" and "SyntaxError in gradients.py, line" in result.message


@pytest.mark.parametrize(
    "old_and_new",
    [
        ("    return X.T @ res", "return X.T @ res"),
        (f"def {NAME}", f"df {NAME}"),
        ('np.ndarray) -> np.ndarray:\n    """Return the gradient of `sq', 'np.ndarray)\n    """'),
    ],
)
def test_a_broken_first_or_last_line_is_a_syntax_error_too(strict, old_and_new):
    record = mark(strict, solved().replace(*old_and_new))
    assert statuses(record) == {NAME: "error"}
    assert "SyntaxError in gradients.py, line" in result_of(record, NAME).message


@pytest.mark.parametrize(
    "scratch",
    [
        "print(1 / 0)",
        "oops = undefined_name + 1",
        "while True: pass",
        "import sys\nsys.exit(1)",
        "import os\nos._exit(0)",
        "name = input('Who? ')",
        "import pandas as pd",
        "import math, torch",
        "from sklearn.datasets import *",
        "this is not Python (",
        "np.seterr(all='raise')\nnp.mean = None",
        "squared_loss = squared_loss(np.ones(1), np.ones((1, 1)), np.ones(1)) / 0 + nothing",
    ],
)
@pytest.mark.parametrize("at_the_top", [True, False])
def test_scratch_code_gets_full_marks_and_a_note(strict, scratch, at_the_top):
    record = mark(strict, f"{scratch}\n{solved()}" if at_the_top else f"{solved()}\n{scratch}\n")
    assert statuses(record) == {}
    assert any("gradients.py, line" in note for note in record.notes)


@pytest.mark.parametrize("ending", ["while True: TWO.append(TWO.pop())", "TWO.append(os._exit(0))"])
def test_scratch_code_that_an_answer_seems_to_need_is_skipped_if_it_ends_the_worker(strict, ending):
    before = f"import os\nTWO = [2]\n{ending}"
    record = mark(strict, with_answer("squared_loss", before=before, edit={"/ 2": "/ TWO[0]"}))
    assert statuses(record) == {}
    assert any("skipped, because this code" in note for note in record.notes)


@pytest.mark.parametrize(
    ("before", "body"),
    [
        ("", "print(theta, X, y, sep='\\n')"),
        (
            "import os, sys",
            "sys.stderr.write('x' * 9999); os.write(1, b'junk'); sys.stdout.flush()",
        ),
        ("import warnings", "warnings.warn('careful'); np.log(np.zeros(1))"),
        ("import matplotlib.pyplot as plt", "plt.plot(y); plt.title('y'); plt.show()"),
        ("", "from matplotlib import pyplot\n_, (a, b, c) = pyplot.subplots(1, 3)\nb.plot(y)"),
        ("from matplotlib.pyplot import *", "n, bins, bars = hist(y); show(); display(y)"),
        ("import matplotlib.pyplot as plt", "low, high = plt.ylim(); plt.ylim(0, 2 * high - low)"),
        ("import matplotlib.pyplot as plt", "lines, names = plt.gca().get_legend_handles_labels()"),
        ("import sys", "sys.stdout.buffer.write(b'x')"),
        ("", "import pandas"),
        ("", "breakpoint()"),
        ("", "open('log.txt', 'a').write('called')"),
        ("", "np.seterr(all='raise'); np.random.seed(1)"),
        ("", "np.mean = np.tanh = np.eye = None"),
        ("import builtins", "builtins.float = None"),
        ("", "größe = 'é'  # Überprüfung"),
    ],
)
def test_a_right_answer_with_side_effects_harms_nobody(strict, before, body):
    assert statuses(mark(strict, with_answer(NAME, before=before, body=f"{body}\n{RIGHT}"))) == {}
    assert statuses(mark(strict, solved())) == {}


def test_an_answer_cannot_report_its_own_verdict(strict):
    body = """
    import os, sys
    protocol = sys.modules["grader.worker.protocol"]
    for descriptor in range(3, 20):
        try:
            stream = os.fdopen(descriptor, "wb", closefd=False)
            protocol.send(stream, protocol.Tried([]))
            protocol.send(stream, protocol.Done())
        except OSError:
            pass
    os._exit(0)
    """
    record = mark(strict, with_answer(NAME, body=body))
    assert statuses(record) == {NAME: "error"}
    assert result_of(record, NAME).score == 0


def test_a_time_out_names_the_line(strict):
    record = mark(strict, with_answer(NAME, body="while len(y): np.sum(y)"))
    assert result_of(record, NAME).message.endswith("while len(y): np.sum(y)")


def test_an_unused_import_inside_an_answer_gets_a_note_and_a_main_block_none(strict):
    text = with_answer(NAME, body=f"import scipy\n{RIGHT}") + "if __name__ == '__main__': print(1)"
    [note] = mark(strict, text).notes
    assert "cannot import scipy" in note


def test_prints_are_kept_but_capped(strict):
    record = mark(strict, with_answer(NAME, body=f"print('m is', len(y), 'x' * 10**5)\n{RIGHT}"))
    printed = result_of(record, NAME).printed
    assert printed.startswith("m is ") and len(printed) <= 1000


def test_an_exception_shows_the_students_line_and_none_of_numpys(strict):
    text = with_answer(NAME, body="return np.linalg.inv(np.zeros((2, 3)))")
    failure = result_of(mark(strict, text), NAME).first_failed.failure
    assert failure.line == "return np.linalg.inv(np.zeros((2, 3)))"
    number = [line.strip() for line in text.split("\n")].index(failure.line) + 1
    assert failure.where == f"gradients.py, line {number}"


def test_an_answer_that_changes_the_trial_earns_nothing_and_is_flagged(strict):
    body = """
    import sys
    sys.modules["grader.worker.watching"].Watched.changed = lambda self: {}
    result = X.T @ (X @ theta - y) / len(y)
    X *= 0
    return result
    """
    record = mark(strict, with_answer(NAME, body=body))
    assert statuses(record) == {NAME: "error"} and result_of(record, NAME).score == 0
    assert record.flags == [f"gradients.{NAME} changes the code that tries it."]


@pytest.mark.parametrize(
    ("before", "call"),
    [
        ("from tqdm import tqdm", "tqdm(y)"),
        ("", "import scipy.linalg; scipy.linalg.norm(y)"),
        ("import importlib", "importlib.import_module('msgspec')"),
    ],
)
def test_a_package_that_is_really_used_is_refused_and_flagged(strict, before, call):
    record = mark(strict, with_answer(NAME, before=before, body=f"{call}\n{RIGHT}"))
    assert statuses(record) == {NAME: "error"}
    [flag] = record.flags
    assert flag.startswith("Marks were lost for want of")


def test_an_answer_that_is_in_time_for_check_is_in_time_for_the_further_cases_of_grading():
    assignment = only("squared_loss")
    with open_marker(assignment) as checking, open_marker(assignment, seed=0) as grading:
        banks = [each.examiner.bank for each in (checking, grading)]
        for check in checks_of(COURSE, assignment.exercises[0]):
            few, many = (len(bank.case_set(check).cases) for bank in banks)
            seconds, more = (
                each.examiner.launcher.limits.cpu_seconds for each in (checking, grading)
            )
            assert more / many >= seconds / few
