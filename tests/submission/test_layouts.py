"""Answers that Python or a kernel accepts, in files and cells that look nothing like the stubs."""

import pytest

from grader.handins.own_work import read_own_work
from tests.answers import COURSE, only, solved, statuses, stub_of, submission, with_answer
from tests.downloads import write_folder
from tests.notebooks import notebook

NUMPY = "import numpy as np\n"
LOSS = "def squared_loss(theta, X, y):\n    return HALF * np.mean((X @ theta - y) ** 2)\n"
PLOTS = """
import matplotlib.pyplot as plt
_, axes = plt.subplots(2, 3)
np.ravel(axes)[5].plot([1])
HALF = 1 / len(axes)
"""
DECORATED = '''
def mean_of(term):
    return lambda _: lambda theta, X, y: np.mean(term(X @ theta - y))
@mean_of(lambda residuals: residuals**2 / 2)
def squared_loss(theta, X, y):
    """The loss."""
'''

LAYOUTS = {
    "a package": {
        "gradients/__init__.py": "HALF = 0.5\nfrom ._losses import loss as squared_loss",
        "gradients/_losses.py": f"{NUMPY}from . import HALF\n{LOSS.replace('squared_', '')}",
    },
    "a decorator does the work": {"gradients.py": NUMPY + DECORATED},
    "a pickle of a helper's class": {
        "gradients.py": f"{NUMPY}import pickle, settings\n"
        f"HALF = pickle.load(open('saved.pkl', 'rb')).half\n{LOSS}",
        "settings.py": "class Settings: half = 0.5",
        "saved.pkl": "csettings\nSettings\n(tR.",
    },
    "an object saved by NumPy": {
        "gradients.py": f"{NUMPY}class Settings: half = 0.5\nnp.save('saved', [Settings()])\n"
        f"HALF = np.load('saved.npy', allow_pickle=True)[0].half\n{LOSS}"
    },
    "progress on show": {
        "gradients.py": f"{NUMPY}import sys\nfrom IPython.display import clear_output\n"
        "HALF = (sys.stdout.reconfigure(encoding='utf-8'), clear_output(wait=True), 0.5)[-1]\n"
        + LOSS
    },
    "a grid of plots": {"gradients.py": NUMPY + PLOTS + LOSS},
}
CELLS = {
    "indented after a loop": ["for i in []:\n    print(i)", "    HALF = 0.5", LOSS],
    "indented after a function": ["def say(text):\n    print(text)", "    HALF = 0.5", LOSS],
    "an indented answer": [
        "HALF = 0.5\ndef say(text):\n    print(text)",
        "    " + LOSS.replace("\n", "\n    "),
    ],
    "an indented first line": [LOSS, " import math\nHALF = 0.5"],
    "two timed values": ["HALF, TWO = %time 0.5, 2", LOSS],
}


def failures(marker, folder, files):
    work = read_own_work(write_folder(folder, files), COURSE)
    return statuses(marker.mark(work, "", only("squared_loss").exercises))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_an_unusual_layout_earns_its_marks(student, tmp_path, layout):
    assert failures(student, tmp_path, LAYOUTS[layout]) == {}


def test_a_file_that_the_best_copy_imports_is_not_said_to_be_passed_over(student, tmp_path):
    files = {"gradients.py": "from losses import *", "losses.py": f"{NUMPY}HALF = 0.5\n{LOSS}"}
    files["gradients.py"] += "\ndef toy_net_loss(theta, X, y): return 1"
    work = read_own_work(write_folder(tmp_path, files), COURSE)
    record = student.mark(work, "")
    assert record.exercises[0].status == "passed"
    assert not any("and not" in each for each in record.notes)


@pytest.mark.parametrize("cells", CELLS)
def test_unusual_cells_earn_their_marks(student, tmp_path, cells):
    assert failures(student, tmp_path, {"a.ipynb": notebook(NUMPY, *CELLS[cells])}) == {}


@pytest.mark.parametrize(
    ("path", "magic"),
    [
        ("src/half.py", "%run ../src/half.py"),
        ("src/half.py", r"%run ..\src\half.py"),
        ("work/half.py", "%run -i ./half.py  # the constants"),
        ("work/00 Half.ipynb", '%run "00 Half.ipynb"'),
        ("work/part_1.ipynb", "%run part_1.ipynb"),
    ],
)
def test_a_notebook_may_run_another_file(student, tmp_path, path, magic):
    other = notebook("HALF = 0.5") if path.endswith(".ipynb") else "HALF = 0.5"
    files = {"work/a.ipynb": notebook(NUMPY, magic, LOSS), path: other}
    assert failures(student, tmp_path, files) == {}


@pytest.mark.parametrize("body", ["pass", "raise NotImplementedError"])
def test_a_class_that_inherits_its_work_is_no_stub(student, body):
    text = solved("adaline").replace("class AdalineGD(", "class Trainer(")
    text += f"\nclass AdalineGD(Trainer):\n    def plot(self):\n        {body}\n"
    assert statuses(student.mark(submission(adaline=text), "", only("AdalineGD").exercises)) == {}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("AdalineGD", with_answer("AdalineGD", body={"fit": "raise NotImplementedError()"})),
        (
            "standardize",
            stub_of("adaline").replace("def stand", "def same(f): return f\n@same\ndef stand"),
        ),
    ],
    ids=["below its solved base", "decorated"],
)
def test_a_stub_is_still_not_started(student, name, text):
    record = student.mark(submission(adaline=text), "", only(name).exercises)
    assert statuses(record) == {name: "not_started"}
