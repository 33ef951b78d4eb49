"""From a Canvas download of 300 hand-ins, with every accident in it, to the sheet to upload."""

import csv
import re
import subprocess
import sys
import time

import pytest

from grader.record import from_json
from tests.answers import COURSE, only, sgdkit, solved, stub_of, with_answer
from tests.downloads import rows_of, write_zip, zipped
from tests.notebooks import notebook

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform != "linux", reason="grades under confinement"),
]

STUDENTS = 300
COLUMN = "Homework 3 (8812)"
NAMES = ["Doe, Jane", "Smith, Jr.", "=1+1", "<b>", "Núñez, José", "李"]
RIGHT, STUB = solved(), stub_of("gradients")
OTHERS = {f"{module}.py": solved(module) for module in COURSE.names if module != "gradients"}
FULL, HELD = 100, None
WITHOUT_ONE = FULL - only("toy_net_loss").max_score
WITHOUT_MODULE = FULL - only("gradients").max_score
GOOD_BODY = "return np.mean((theta[1] * np.tanh(theta[0] * X[:, 0]) - y) ** 2) / 2"


def files(gradients, name="gradients.py"):
    return OTHERS | {name: gradients}


def answer(body):
    return files(with_answer("toy_net_loss", body=body))


def packed(tree, folder=""):
    return {"work.zip": zipped({folder + path: text for path, text in tree.items()})}


def accidents():
    """Each hand-in's files, and the score that they must get."""
    costly = [
        "while True:\n    pass",
        "while True:\n    print('again')",
        "seen = []\nwhile True:\n    seen.append(np.ones(1000))",
        "import sys\nsys.exit()",
        "import os\nos._exit(0)",
        "import ctypes\nctypes.string_at(0)",
        "return toy_net_loss(theta, X, y)",
        "return float(input())",
        "np.mean = np.sum = np.tanh = None\nnp.seterr(all='raise')\nreturn 0",
    ]
    harmless = [
        "print(theta)",
        "import warnings\nwarnings.warn('Careful')",
        "import matplotlib.pyplot as plt\nplt.plot(y)\nplt.show()",
        "np.seterr(all='ignore')\nnp.random.seed(0)",
    ]
    scratch = ["1 / 0", "while True:\n    pass", "exit()", "input()", "import no_such_package"]
    names = ["gradients (1).py", "gradients-2.py", "Gradients.py", "gradients.py.txt"]
    clutter = {
        "__MACOSX/._gradients.py": b"\0\5",
        ".ipynb_checkpoints/gradients-checkpoint.py": STUB,
        "env/pyvenv.cfg": "",
        **{f"env/lib/site-packages/numpy/{n}.py": "" for n in range(500)},
    }
    meddling = {"conftest.py": "1 / 0", "numpy.py": "1 / 0", "test_gradients.py": "pass"}
    cells = RIGHT.split("\n\n\n")
    notebooks = [
        notebook("%matplotlib inline\n!pip install numpy", *cells, cells[-1]),
        notebook(*cells[:0:-1], cells[0]),
        notebook(RIGHT, kind="markdown"),
    ]
    wrong = with_answer("toy_net_loss", body="return 0")
    unfinished = with_answer("toy_net_loss", body="return (1 + dots)").replace("dots)", "")
    return [
        *((answer(body), WITHOUT_ONE) for body in costly),
        *((answer(f"{code}\n{GOOD_BODY}"), FULL) for code in harmless),
        *((files(f"{RIGHT}\n{code}\n"), FULL) for code in scratch),
        *((files(RIGHT, name), FULL) for name in names),
        *((files(text, "Untitled3.ipynb"), FULL) for text in notebooks),
        (packed(files(RIGHT) | clutter, "my work/week 3/"), FULL),
        (packed(files(RIGHT) | meddling), FULL),
        (files(STUB) | {"mine.py": RIGHT}, FULL),
        (files(wrong) | {"gradients-1.py": RIGHT}, FULL),
        (files(f"\ufeff# José\n{RIGHT}".replace("\n", "\r\n")), FULL),
        (files(f"# José\n{RIGHT}".encode("cp1252", "replace")), FULL),
        (files(wrong), WITHOUT_ONE),
        (files(unfinished), WITHOUT_ONE),
        (files(STUB), WITHOUT_MODULE),
        (files(""), WITHOUT_MODULE),
        (files("{", "gradients.ipynb"), HELD),
        ({"work.zip": ""}, HELD),
        ({"work.zip": packed(files(RIGHT))["work.zip"][:-99]}, HELD),
        ({"report.pdf": "%PDF"}, HELD),
        (packed(files(RIGHT), "../"), HELD),
    ]


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    """The arguments of `grade`, and each student's name and score by their id."""
    root = tmp_path_factory.mktemp("canvas")
    kinds, tree, expected = accidents(), {}, {}
    for number in range(STUDENTS):
        (own, score), name = kinds[number % len(kinds)], NAMES[number % len(NAMES)]
        id, late = str(4000 + number), "_LATE" * (number % 7 == 0)
        sender = f"{name.lower().replace(', ', '')}{late}_{id}"
        for file, content in own.items():
            tree[f"{sender}_{90000 + len(tree)}_{file}"] = content
        expected[id] = name, score
    with (root / "sheet.csv").open("w", encoding="utf-8", newline="") as file:
        rows = [[name, id, "A", ""] for id, (name, _) in expected.items()]
        head = [["Student", "ID", "Section", COLUMN], ["    Points Possible", "", "", "100.00"]]
        csv.writer(file).writerows(head + rows)
    (root / "course.toml").write_text("limits.cpu_seconds = 1", "utf-8")
    options = "--roster", root / "sheet.csv", "--course", root / "course.toml"
    return ["grade", write_zip(root / "submissions.zip", tree), *options], expected


def test_a_run_that_is_killed_halfway_goes_on_and_gives_every_grade(course, tmp_path):
    arguments, expected = course
    arguments = [*map(str, arguments), "--out", str(tmp_path)]
    with subprocess.Popen([sys.executable, "-m", "grader", *arguments]) as first:
        while len(list(tmp_path.glob("results/*.json"))) < STUDENTS // 2:
            assert first.poll() is None
            time.sleep(0.1)
        first.kill()
    finished = len(list(tmp_path.glob("results/*.json")))

    done = sgdkit(*arguments)
    assert (done.returncode, done.stderr) == (0, "")
    assert f"{STUDENTS} students, {STUDENTS - finished} graded in this run" in done.stdout
    sheet = rows_of(tmp_path / "upload.csv")[1:]
    uploaded = {row["ID"]: (row["Student"].lstrip("'"), float(row[COLUMN])) for row in sheet}
    assert uploaded == {id: each for id, each in expected.items() if each[1] is not HELD}

    records = [from_json(path.read_bytes()) for path in tmp_path.glob("results/*.json")]
    assert all(record.held for record in records if record.score is None)
    assert all("reading" in record.guarantees for record in records)
    assert sum(record.origin.late for record in records) == len(range(0, STUDENTS, 7))
    assert len(list(tmp_path.glob("feedback/*.html"))) == STUDENTS
    assert not any(row["student"].startswith("=") for row in rows_of(tmp_path / "grades.csv"))
    report = (tmp_path / "report.html").read_text("utf-8")
    assert "&lt;b&gt;" in report and not re.search(r"<b>(_| \()", report)
