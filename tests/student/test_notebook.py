"""The notebook's commands, in a real kernel."""

import os
from types import SimpleNamespace

import pytest

from grader.submission.published import first_line
from tests.answers import solved
from tests.notebooks import notebook, solution_of, with_body

pytestmark = pytest.mark.slow
RIGHT = solution_of("squared_loss")
SUMMED = with_body("squared_loss", "return np.sum((X @ theta - y) ** 2) / 2")


@pytest.fixture(scope="module", params=["fork", "spawn"])
def kernel(request, tmp_path_factory):
    from jupyter_client.manager import start_new_kernel

    folder = tmp_path_factory.mktemp("notebooks")
    environment = os.environ | {"SGDKIT_LAUNCHER": request.param}
    manager, client = start_new_kernel(cwd=folder, env=environment)

    def run(code):
        seen = SimpleNamespace(text="", value=None, traceback=None)

        def note(message):
            content = message["content"]
            assert content.get("name") != "stderr"
            seen.text += content.get("text", content.get("ename", ""))
            seen.traceback = content.get("traceback", seen.traceback)
            if message["msg_type"] == "execute_result":
                seen.value = content["data"]["text/plain"]

        client.execute_interactive(code, output_hook=note, timeout=120)
        return seen

    run("import numpy as np")
    run("from grader.student import notebook as sgdkit\nsgdkit.start('gradients', cpu_seconds=1)")
    yield SimpleNamespace(run=run, folder=folder)
    client.stop_channels()
    manager.shutdown_kernel()


@pytest.mark.parametrize(
    ("edited", "said"),
    [
        (SUMMED, "m times too large"),
        (with_body("squared_loss", "return ("), "SyntaxError in gradients.ipynb, cell"),
        (
            with_body("squared_loss", "raise NotImplementedError()"),
            "Write squared_loss in its cell",
        ),
        (with_body("squared_loss", "while True: pass"), "was stopped after 1 second"),
        (with_body("squared_loss", "import os; os._exit(0)"), "os._exit"),
    ],
    ids=["wrong", "syntax", "stub", "loop", "exit"],
)
def test_an_edited_cell_is_checked_in_its_new_form(kernel, edited, said):
    kernel.run(RIGHT)
    assert kernel.run("sgdkit.check('squared_loss', points=7)").value == "7.0"
    kernel.run(edited)
    seen = kernel.run("sgdkit.check('squared_loss', points=7)")
    assert 0 <= float(seen.value) < 7
    text = " ".join(seen.text.split())
    assert said in text and "sgdkit check" not in text and "sgdkit hint" not in text


def test_hints_come_in_steps_after_the_diagnosis(kernel):
    kernel.run(f"{SUMMED}\nsgdkit.check('squared_loss')")
    first, second = kernel.run("sgdkit.hint()").text, kernel.run("sgdkit.hint()").text
    assert "At your last check" in first and "hint 2" not in first and "hint 2" in second


@pytest.mark.parametrize(
    ("statement", "use"),
    [
        ("from samplers import helper", "helper"),
        ("from .samplers import helper", "helper"),
        ("from exercises.samplers import helper", "helper"),
        ("import samplers", "samplers.helper"),
        ("from . import samplers", "samplers.helper"),
        ("from exercises import samplers", "samplers.helper"),
    ],
)
def test_another_notebook_is_imported_as_last_saved_without_its_scratch(kernel, statement, use):
    for value in (1, 2):
        cells = solved("samplers"), "import os; os._exit(0)", f"def helper(): return {value}"
        (kernel.folder / "samplers.ipynb").write_text(notebook(*cells), "utf-8")
        assert kernel.run(f"{statement}\n{use}()").value == str(value)
    kernel.run(with_body("squared_loss", f"return np.mean((X @ theta - y) ** 2) / {use}()"))
    assert kernel.run("sgdkit.check('squared_loss', points=1)").value == "1.0"


def test_a_name_that_is_also_a_modules_means_the_exercise(kernel):
    assert "sgd.sgd: not started" in kernel.run("sgdkit.check('sgd')").text
    assert kernel.run("sgdkit.check('gradients')").text == "UsageError"


def test_a_check_does_not_pass_on_a_name_from_a_deleted_cell(kernel):
    answer = with_body("squared_loss", "return half * np.mean((X @ theta - y) ** 2)")
    kernel.run("half = 0.5")
    kernel.run(answer)
    assert kernel.run("sgdkit.check('squared_loss', points=1)").value == "1.0"
    saved = kernel.folder / "gradients.ipynb"
    saved.write_text(notebook("import numpy as np", answer), "utf-8")
    seen = kernel.run("sgdkit.check('squared_loss', points=1)")
    saved.unlink()
    assert seen.value == "0.0" and "half comes from cell [" in seen.text


def test_debug_gives_code_that_runs_in_a_cell(kernel):
    kernel.run(SUMMED)
    assert 'sgdkit.debug("squared_loss")' in kernel.run("sgdkit.check('squared_loss')").text
    assert "The check expected" in kernel.run(kernel.run("sgdkit.debug('squared_loss')").text).text


def test_an_experiments_result_waits_for_a_prediction_without_stopping_the_notebook(kernel):
    kernel.run(solved())
    unasked = kernel.run("sgdkit.lab('approximate-derivatives')")
    assert (unasked.text, unasked.traceback) == ("", None)
    asked = kernel.run("sgdkit.lab('approximate-derivatives', predict='c')")
    assert "mean error" in asked.text and "the run bears that out" in asked.text


def test_a_wrong_setting_gets_one_line_in_the_notebooks_terms(kernel):
    [line] = kernel.run("sgdkit.lab('paths', batch_size=0)").traceback
    assert line.startswith("batch_size must be")


def test_a_published_answer_of_the_same_assignment_does_not_stand_in(kernel):
    published = kernel.folder / "published.py"
    published.write_text(first_line(["gradients.squared_loss"]) + solved(), "utf-8")
    kernel.run(SUMMED)
    kernel.run(with_body("toy_net_loss", "return squared_loss(theta[1:], np.maximum(X, 0), y)"))
    seen = kernel.run("sgdkit.check('toy_net_loss')")
    published.unlink()
    assert "blocked" in seen.text
