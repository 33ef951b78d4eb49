import pytest

from grader.judging.marking import reference_submission
from grader.submission.program import Program
from grader.worker.loader import Loader
from tests.answers import COURSE, only, solved, submission

[LOSS] = only("squared_loss").exercises


def load(text, files=None):
    return Loader(Program(submission(files, gradients=text)).recipe(LOSS)).load()


@pytest.mark.parametrize(
    "text",
    [
        "T = [7]\ndef squared_loss(): return T[0]",
        "T = []\nfor i in range(8): T.append(i)\ndef squared_loss(): return T[-1]",
        "T = {}\nT['a'] = 7\ndef squared_loss(): return T['a']",
        "T = 3\nT += 4\ndef squared_loss(): return T",
        "T = []\ndef fill(t): t.append(7)\nfill(T)\ndef squared_loss(): return T[0]",
        "T = []\ndef fill(): T.append(7)\nfill()\ndef squared_loss(): return T[0]",
        "def init():\n  global T\n  T = 7\ninit()\ndef squared_loss(): return T",
        "class C: pass\nC.value = 7\ndef squared_loss(): return C.value",
        "class C: pass\nsetattr(C, 'value', 7)\ndef squared_loss(): return C.value",
        "try:\n  from numba import njit\nexcept ImportError:\n  njit = lambda f: f\n"
        "@njit\ndef squared_loss(): return 7",
        "squared_loss = lambda: 7",
        "def seven(): return 7\nsquared_loss = seven",
        "if True:\n  def squared_loss(): return 7",
        "def seven(): return 7\ndef squared_loss(): return globals()['seven']()",
        "from numpy import *\ndef squared_loss(): return sqrt(49)",
        "from dataclasses import dataclass\n@dataclass\nclass C:\n  v: int = 7\n"
        "def squared_loss(): return C().v",
        "from __future__ import annotations\ndef squared_loss(x: Missing = 7): return x",
        "def squared_loss(): return 7\nsquared_loss = squared_loss()",
        "def squared_loss(): return 1\ndef squared_loss(): return 7",
        "def squared_loss(): return 7\ndef squared_loss(): raise NotImplementedError()",
        "def squared_loss(): return 7\ndef squared_loss(): return (",
        "def squared_loss(x=LATER): return x\nLATER = 7",
        "def squared_loss(): return 7\n'''\ndef squared_loss(): return 1\n'''\ndef other(:",
        "def squared_loss():\n  return sum([\n3,\n4])\ndef other(:",
        "def squared_loss(): return 7\ndef squared_loss(): pass",
        "def set_up():\n  global T\n  T = 7\nok = set_up()\ndef squared_loss(): return T",
        "T = []\ndef keep(f): T.append(f)\n@keep\ndef f(): return 7\n"
        "def squared_loss(): return T[0]()",
        "import functools\n@functools.singledispatch\ndef f(x): return 0\n@f.register(int)\n"
        "def _(x): return 7\ndef squared_loss(): return f(1)",
        "if __name__ == '__main__':\n  import math\ndef squared_loss(): return math.sqrt(49)",
        "if __name__ == '__main__':\n  T = 1\nelse:\n  T = 7\ndef squared_loss(): return T",
        "def other():\n  pass\n def squared_loss(): return 7",
        "get_ipython().run_cell_magic('time', '', 'T = 7\\ndef squared_loss():\\n  return T\\n')",
        "def squared_loss(): return sum([3, 4])\nsum = 0\nfor i in range(3): sum += i",
        "def squared_loss(): return min(7, max)\nmin, max = 1, 9",
        "sum = lambda: 7\ndef squared_loss(): return sum()",
        "v = 7\nclass C:\n  def __init__(self, v=v): self.v = v\ndef squared_loss(): return C().v",
    ],
)
def test_an_answer_gets_all_that_it_needs(text):
    assert load(text)() == 7


def test_the_students_own_helper_module_is_found_but_not_a_fake_numpy():
    files = {"my_utils.py": "SEVEN = 7", "numpy.py": "abs = None"}
    text = "import numpy\nfrom my_utils import SEVEN\ndef squared_loss(): return numpy.abs(-SEVEN)"
    assert load(text, files)() == 7


@pytest.mark.parametrize(
    ("file", "imports"),
    [
        ("helpers_2.py", "from helpers_2 import SEVEN"),
        ("adaline_2.py", "from adaline_2 import SEVEN"),
        ("statistics.py", "from .statistics import SEVEN"),
        ("statistics.py", "from . import statistics\nSEVEN = statistics.SEVEN"),
        ("helpers (1).py", "from helpers import SEVEN"),
        ("Helpers.py", "from Helpers import *"),
        ("helpers.py", "from . import (\n  helpers,\n)\nSEVEN = helpers.SEVEN"),
        ("helpers.py", "import importlib\nSEVEN = importlib.import_module('helpers').SEVEN"),
        ("submission.py", "from submission import SEVEN"),
        ("submission/maths.py", "from submission.maths import SEVEN"),
        ("utils/__init__.py", "from utils import SEVEN"),
        ("utils/__init__.py", "import utils\nSEVEN = utils.SEVEN"),
        ("utils/maths.py", "from utils.maths import SEVEN"),
        ("utils/maths.py", "from utils import maths\nSEVEN = maths.SEVEN"),
        ("utils/maths.py", "import utils.maths\nSEVEN = utils.maths.SEVEN"),
    ],
)
def test_a_helper_is_found_however_it_is_imported(file, imports):
    assert load(f"{imports}\ndef squared_loss(): return SEVEN", {file: "SEVEN = 7"})() == 7


@pytest.mark.parametrize("exercise", only("gradients", "adaline").exercises, ids=lambda e: e.name)
def test_a_piece_of_the_reference_holds_no_later_exercise(exercise):
    recipe = Program(reference_submission(COURSE)).recipe(exercise)
    bound = {name for steps in recipe.steps.values() for step in steps for name in step.binds}
    others = {each.name for each in only("gradients", "adaline").exercises} - {exercise.name}
    assert bound & others <= {"Adaline"}


def test_a_scratch_loop_is_not_run_for_sharing_its_name_with_an_attribute():
    text = solved("adaline") + "for eta in (0.1, 0.01):\n    AdalineSGD(eta=eta).fit(X, y)"
    [exercise] = only("AdalineSGD").exercises
    [plan] = Program(submission(adaline=text)).plans(exercise)
    assert all(each.is_definition or each.is_import for each in plan.statements)


def test_the_usual_main_block_is_not_run():
    text = "T = 7\ndef squared_loss(): return T\nif __name__ == '__main__':\n  T = 1"
    assert load(text)() == 7
