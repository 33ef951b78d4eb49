"""Whatever is right under a plain import, or in a kernel as far as its check, earns its marks."""

import sys

import pytest

from grader.handins.own_work import read_own_work
from grader.submission.program import Program
from grader.submission.slicing import Slice
from tests.answers import COURSE, only, solved, statuses, submission, with_answer
from tests.commands import output_of, run
from tests.downloads import write_folder, write_zip, zipped
from tests.judging.programs import STEPS, generate
from tests.notebooks import notebook

LOSS = only("squared_loss").exercises
CHECK = "sgdkit.check('squared_loss', points=3)"
SEEDS = [
    *range(len(STEPS)),
    *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(len(STEPS), 150)),
]
VERDICT = "assert abs(squared_loss(np.ones(1), np.ones((1, 1)), np.array([4.0])) - 4.5) < 1e-9"
IN_A_KERNEL = """
import json, sys
from IPython.core.interactiveshell import InteractiveShell
InteractiveShell.enable_gui = lambda *_: None
shell = InteractiveShell.instance()
for cell in json.load(sys.stdin)["cells"]:
    shell.run_cell(cell["source"]).raise_error()
"""


def run_python(code, folder, **options):
    output_of(run(sys.executable, "-c", code, cwd=folder, **options))


def as_files(seed):
    program = generate(seed, is_notebook=False)
    return program.files | {"gradients.py": "\n".join(program.cells)}


def passes(marker, files):
    return statuses(marker.mark(submission(files), "", LOSS)) == {}


@pytest.mark.parametrize("seed", SEEDS)
def test_what_is_right_under_a_plain_import_earns_its_marks(instructor, tmp_path, seed):
    files = as_files(seed)
    code = f"import numpy as np\nfrom gradients import squared_loss\n{VERDICT}"
    run_python(code, write_folder(tmp_path, files))
    assert passes(instructor, files), files
    assert passes(instructor, {f"kit.zip/exercises/{path}": text for path, text in files.items()})


@pytest.mark.parametrize("seed", range(2 * len(STEPS)))
def test_what_is_right_as_far_as_its_check_earns_its_marks(instructor, seed):
    program = generate(seed, is_notebook=True)
    cells = notebook(*program.cells, CHECK, *program.later_cells)
    assert passes(instructor, program.files | {"gradients.ipynb": cells}), program


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2 * len(STEPS)))
def test_the_generated_notebooks_are_right_in_ipython(tmp_path, seed):
    program = generate(seed, is_notebook=True)
    cells = notebook(*program.cells, VERDICT)
    run_python(IN_A_KERNEL, write_folder(tmp_path, program.files), input=cells)


def test_slicing_alone_would_fail_some_generated_programs(instructor, monkeypatch):
    monkeypatch.setattr(Slice, "may_differ", lambda self: False)
    assert not all(passes(instructor, as_files(seed)) for seed in range(len(STEPS)))


@pytest.mark.parametrize(
    "spoiler",
    [
        "c = CFG\nc['half'] = 1",
        "globals()['CFG'] = {'half': 1}",
        "def set_up(): CFG.update(half=1)\nset_up()",
        "for table in [CFG]: table['half'] = 1",
        "match {'half': 1}:\n    case CFG: pass",
    ],
)
def test_what_is_wrong_under_a_plain_import_loses_marks(instructor, spoiler):
    text = with_answer("squared_loss", before="CFG = {'half': 0.5}", edit={"/ 2": "* CFG['half']"})
    assert passes(instructor, {"gradients.py": text})
    assert not passes(instructor, {"gradients.py": f"{text}\n{spoiler}"})


@pytest.mark.parametrize(
    "completion",
    [
        "class Adaline(Adaline):\n    predict = predict",
        "for c in (Adaline,): c.predict = predict",
        "def add(c): c.predict = predict\nadd(Adaline)",
        "def add_to(c): return lambda f: setattr(c, f.__name__, f)\n@add_to(Adaline)\n"
        "def predict(self, X): return np.where(self.net_input(X) >= 0, 1, -1)",
    ],
)
def test_a_class_may_be_completed_later(instructor, completion):
    text = with_answer("Adaline", body={"predict": "raise NotImplementedError()"})
    text += f"\ndef predict(self, X): return np.where(self.net_input(X) >= 0, 1, -1)\n{completion}"
    assert statuses(instructor.mark(submission(adaline=text), "", only("adaline").exercises)) == {}


def test_a_mistake_costs_once_where_only_the_whole_file_is_right(instructor):
    text = with_answer("squared_loss", body="return 0") + "import math\nmath.ONE = 1\n"
    body = "return math.ONE * squared_loss(theta[1:], np.tanh(theta[0] * X), y)"
    work = submission(gradients=with_answer("toy_net_loss", text, body=body))
    record = instructor.mark(work, "", only("gradients").exercises)
    assert statuses(record) == {"squared_loss": "failed"}


@pytest.mark.parametrize("answer", [solved(), with_answer("squared_loss", body="return 0")])
def test_cells_that_no_answer_needs_are_not_run(answer):
    scratch = "import time, matplotlib.pyplot as plt\nfor eta in range(9): time.sleep(99)"
    work = submission({"gradients.ipynb": notebook(answer, CHECK, scratch, "plt.plot(eta)")})
    for exercise in only("gradients").exercises:
        plans = Program(work).plans(exercise)
        assert not any("sleep" in each.uses for plan in plans for each in plan.statements)


def test_an_answer_may_open_an_archive_of_data(student, tmp_path):
    before = "import zipfile\nTWO = int(zipfile.ZipFile('data.zip').read('two.txt'))"
    text = with_answer("squared_loss", before=before, edit={"/ 2": "/ TWO"})
    tree = {"gradients.py": text, "data.zip": zipped({"two.txt": "2"})}
    for work in (write_folder(tmp_path / "work", tree), write_zip(tmp_path / "ann.zip", tree)):
        assert student.mark(read_own_work(work, COURSE), "", LOSS).score == 3


@pytest.mark.parametrize("line", ["import spoiler", "import tools\ntools.spoil(squared_loss)"])
def test_what_a_helper_spoils_loses_marks(instructor, line):
    text = with_answer("squared_loss", before="import half", edit={"/ 2": "* half.H"})
    files = {"half.py": "H = 0.5", "spoiler.py": "import half\nhalf.H = 1"}
    files["tools.py"] = "def spoil(f): f.__code__ = (lambda *_: 0).__code__"
    assert passes(instructor, files | {"gradients.py": text})
    assert not passes(instructor, files | {"gradients.py": f"{text}\n{line}"})


def test_a_needed_shell_command_is_refused_and_flagged(instructor):
    answer = with_answer("squared_loss", edit={"/ 2": "/ int(two[0])"})
    record = instructor.mark(submission({"a.ipynb": notebook("two = !echo 2", answer)}), "", LOSS)
    assert "PermissionError" in record.exercises[0].message and "refusal" in record.flags[0]


@pytest.mark.parametrize(
    ("cells", "half"),
    [
        (["%env HALF=1", "import os"], "float(os.environ.get('HALF', 0.5))"),
        (["np.save('h', 0.5)", "def redo(): np.save('h', 1)", "redo()"], "np.load('h.npy')"),
        (["%%writefile h.py\nH = 1", "import h", "%%writefile h.py\nH = 0.5", "import h"], "h.H"),
    ],
)
def test_what_its_surroundings_make_wrong_loses_marks(instructor, cells, half):
    answer = f"def squared_loss(t, X, y): return {half} * np.mean((X @ t - y) ** 2)"
    work = submission({"a.ipynb": notebook("import numpy as np", *cells, answer, CHECK)})
    assert statuses(instructor.mark(work, "", LOSS)) == {"squared_loss": "failed"}
