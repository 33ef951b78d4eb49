"""Every copy of a module is marked, and the best counts, unless a manifest says which does."""

import json
import zipfile

import pytest

from grader.handins.own_work import read_own_work
from grader.judging.choosing import MAX_COPIES
from grader.student.packing import pack
from grader.submission import manifest
from tests.answers import (
    COURSE,
    only,
    solved,
    statuses,
    stub_of,
    submission,
    with_answer,
    write_answers,
)
from tests.downloads import write_folder

WRONG = with_answer("squared_loss", body="return 0")
GRADIENTS = only("gradients").exercises


def mark(marker, files, module="gradients"):
    return marker.mark(submission(files), "ann", only(module).exercises)


def unwritten(module, *names):
    text = solved(module)
    for name in names:
        text = with_answer(name, text, body="raise NotImplementedError()")
    return text


@pytest.mark.parametrize(
    "name",
    [
        "gradients (1).py",
        "gradients-3f2b8c1e-0a4d-4e6f-9b7a-5c3d2e1f0a9b.py",
        "Gradients.PY",
        "gradients.py.txt",
        "gradients.py-1.txt",
        "gradients_final.py",
        "gradients_old.py",
        "test_gradients_mine.py",
        "trials/gradients.py",
        "week 1/backup/exercises/gradients.py",
        "homework.py",
    ],
)
def test_the_best_copy_counts_whatever_it_is_called(instructor, name):
    for rival, is_flagged in ((stub_of("gradients"), False), (WRONG, True)):
        record = mark(instructor, {name: solved(), "gradients.py": rival})
        assert (record.score, record.files["gradients"]) == (20, name)
        assert bool(record.flags) == is_flagged and set(record.flags) <= set(record.notes)
    assert mark(instructor, {name: WRONG, "gradients.py": solved()}).score == 20


def test_two_wrong_copies_do_not_make_a_right_one(instructor):
    worse = with_answer("toy_net_gradient", body="return theta")
    record = mark(instructor, {"a.py": worse, "b.py": WRONG})
    assert statuses(record) == {"squared_loss": "failed"}


def test_one_exercise_is_checked_in_the_copy_that_grading_would_take(student):
    worse = with_answer("toy_net_gradient", body="return theta")
    work = submission({"a.py": worse, "b.py": WRONG})
    assert student.mark(work, "", GRADIENTS[:1]).exercises[0].status == "failed"


def test_a_later_module_imports_the_best_copy(instructor):
    edit = {"gradient(theta, X[batch], y[batch])": "estimate(gradient, theta, X, y, batch)"}
    before = "from gradients import minibatch_gradient as estimate"
    files = {
        "gradients.py": with_answer("minibatch_gradient", body="return theta"),
        "gradients_final.py": solved(),
        "sgd.py": with_answer("sgd.sgd", before=before, edit=edit),
    }
    record = mark(instructor, files, "sgd")
    assert record.score == 16 and not record.exercises[-1].retried_with


def test_equal_copies_with_different_helpers_are_both_tried(instructor):
    text = with_answer("squared_loss", before="from tools import TWO", edit={"/ 2": "/ TWO"})
    files = {"a/gradients.py": text, "a/tools.py": "TWO = 1"}
    assert mark(instructor, files | {"b/gradients.py": text, "b/tools.py": "TWO = 2"}).score == 20


def test_past_the_limit_of_copies_a_grade_is_held_unless_it_is_full(instructor):
    files = {f"try{number}.py": f"{WRONG}# {number}" for number in range(MAX_COPIES + 1)}
    record = mark(instructor, files)
    assert record.score is None and "try8.py went untried" in record.held[0]
    assert mark(instructor, files | {"a.py": solved()}).score == 20
    assert mark(instructor, dict.fromkeys(files, WRONG)).score == 17


HEAD, KEYWORD, TAIL = solved("adaline").partition("def _update(")
TRAINERS = f"import numpy as np\n{KEYWORD}{TAIL}"
LINEAR, _, TOY = solved().partition("def toy_net_loss")


@pytest.mark.parametrize(
    ("module", "files"),
    [
        (
            "gradients",
            {
                "gradients.py": unwritten("gradients", "toy_net_loss", "toy_net_gradient"),
                "gradients (1).py": unwritten("gradients", "squared_loss", "numerical_gradient"),
            },
        ),
        (
            "gradients",
            {
                "gradients.py": f"{LINEAR}from toy import *",
                "toy.py": f"from gradients import *\ndef toy_net_loss{TOY}",
            },
        ),
        ("adaline", {"adaline.py": HEAD, "trainers.py": f"from adaline import *\n{TRAINERS}"}),
        ("adaline", {"base.py": HEAD, "trainers.py": f"from base import *\n{TRAINERS}"}),
        ("adaline", {"adaline.py": HEAD, "more.py": f"from .adaline import Adaline\n{TRAINERS}"}),
        ("adaline", {"adaline.py": HEAD, "sgd.py": f"from adaline import *\n{TRAINERS}"}),
    ],
    ids=["halves", "circular", "imports the module", "unnamed", "by name", "in another module"],
)
def test_a_module_may_be_spread_over_files(instructor, module, files):
    assert statuses(mark(instructor, files, module)) == {}


def test_one_file_may_hold_several_modules():
    found = submission({"all.py": solved() + solved("samplers")})
    assert {m: s.name for m, s in found.modules.items()} == dict.fromkeys(
        ("gradients", "samplers"), "all.py"
    )


@pytest.mark.parametrize(
    ("latest", "other"),
    [("utils-2.py", "utils-1.py"), ("utils (1).py", "utils.py"), ("utils.py", "utils (1).py")],
)
def test_a_renamed_helper_is_found(instructor, latest, other):
    text = with_answer("squared_loss", before="import utils", edit={"/ 2": "/ utils.TWO"})
    files = {latest: "TWO = 2", other: "TWO = 1", "gradients.py": text}
    assert mark(instructor, files).score == 20


@pytest.mark.parametrize("folder", ["__MACOSX", ".ipynb_checkpoints", ".git", "my env/lib"])
def test_what_tools_leave_behind_is_not_read(tmp_path, folder):
    write_answers(tmp_path)
    write_answers(tmp_path / folder, gradients=solved())
    (tmp_path / "my env").mkdir(exist_ok=True)
    (tmp_path / "my env" / "pyvenv.cfg").touch()
    assert [each.name for each in read_own_work(tmp_path, COURSE).copies["gradients"]] == [
        "gradients.py"
    ]


@pytest.mark.parametrize(
    ("said", "score"),
    [
        (json.dumps({"files": {"gradients": ["gradients.py"]}}), 17),
        (json.dumps({"files": {"gradients": ["renamed.py"]}}), 20),
        ("{ damaged", 20),
    ],
)
def test_a_manifest_says_which_file_counts(instructor, said, score):
    files = {"z/gradients.py": WRONG, "z/other.py": solved(), f"z/{manifest.NAME}": said}
    assert mark(instructor, files).score == score
    assert mark(instructor, files | {"outside.py": solved()}).score == 20


@pytest.mark.parametrize(
    ("before", "packed"),
    [
        ("from lib.two import TWO", ["lib/two.py"]),
        ("TWO = int(open('two.txt').read())", ["two.txt"]),
        ("import glob; TWO = int(open(*glob.glob('t*.txt')).read())", None),
    ],
)
def test_pack_takes_all_that_the_best_copy_needs(tmp_path, student, before, packed):
    text = with_answer("squared_loss", before=before, edit={"/ 2": "/ TWO"})
    tree = {"gradients.py": WRONG, "mine.py": text, "lib/two.py": "TWO = 2", "two.txt": "2"}
    folder, target = write_folder(tmp_path / "work", tree), tmp_path / "handin.zip"
    names, record = pack(read_own_work(folder, COURSE), student, target)
    assert sorted(names) == sorted(["mine.py", *packed] if packed else tree)
    assert record.score == student.mark(read_own_work(target, COURSE), "").score == 20
    with zipfile.ZipFile(target) as archive:
        said = manifest.read_manifest(archive.read(manifest.NAME))
    assert said.files == {"gradients": ["mine.py"]} and said.python and said.checks["gradients"]
