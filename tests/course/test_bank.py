import os
import shutil
import subprocess
import sys
from dataclasses import replace

import msgspec
import numpy as np
import pytest

from grader.course import bank
from grader.course.bank import Bank
from grader.course.check_definition import checks_in
from grader.course.drawing import to_entry
from grader.course.loading import load_assignment
from grader.course.support import checks_version
from grader.storage import write_atomically
from grader.worker.mount import Mount
from grader.worker.plain import Case, decode
from tests.answers import COURSE, ROOT, copy_of_project
from tests.downloads import write_folder

[CHECK, *_] = checks_in(COURSE.code, "gradients")


def test_grading_adds_cases_that_the_kit_lacks():
    kit, grading, other = (set(Bank(COURSE, seed).case_set(CHECK).given) for seed in (None, 0, 1))
    assert kit < grading and kit < other and grading != other
    assert len(grading) > 1.8 * len(kit)


def test_after_the_examples_cases_come_smallest_first():
    drawn = Bank(COURSE, 0).case_set(CHECK).given[len(CHECK.cases.examples) :]
    cases = [vars(decode(given)) for given in drawn]
    sizes = [sum(map(np.size, case.values())) for case in cases]
    assert sizes == sorted(sizes) and sizes[0] < sizes[-1]


def test_a_damaged_bank_is_drawn_again_just_as_it_was_whatever_lies_in_the_folder(
    tmp_path, monkeypatch
):
    before = Bank(COURSE).case_set(CHECK).given
    (tmp_path / bank.file_name(COURSE, "gradients", bank.KIT)).write_bytes(b"\x81 cut short")
    (tmp_path / "numpy.py").write_bytes(b"raise SystemExit")
    monkeypatch.setenv("SGDKIT_CACHE", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    assert Bank(COURSE).case_set(CHECK).given == before


def test_grading_with_the_default_seed_draws_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("SGDKIT_CACHE", str(tmp_path))
    Bank(COURSE, 0).load(COURSE.names)
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        *((name, True) for name in ("gradients/points.npy", "gradients/more/a.py")),
        ("shared/a.csv", False),  # it uses nothing from there
        *((f"gradients/{name}", False) for name in (".DS_Store", "cases.py~", "symptoms/a.py")),
    ],
)
def test_the_version_of_the_checks_covers_their_data(tmp_path, name, counts):
    shutil.copytree(ROOT / "exercises", tmp_path / "exercises")
    course = load_assignment(tmp_path).course
    before = checks_version(course, "gradients"), bank.file_name(course, "gradients", bank.KIT)
    write_atomically(tmp_path / "exercises/_support" / name, b"\x93")
    assert (checks_version(course, "gradients") != before[0]) == counts
    assert (bank.file_name(course, "gradients", bank.KIT) != before[1]) == counts


CHECKS = """
from ._support.a.cases import SOME
A = Exercise("a.f", points=1)
COUNT = 3
SLACK = 0.1

def some():
    return Cases(SOME, count=COUNT)

def near(value):
    return abs(value) < SLACK

@check(A, cases=some(), trial=call)
def test_it(case, seen):
    assert near(seen - 1)
"""


@pytest.mark.parametrize(
    ("file", "old", "new", "counts"),
    [
        ("test_a.py", "COUNT = 3", "COUNT = 4", True),
        ("test_a.py", "SOME, count", "SOME, SOME, count", True),
        ("test_a.py", "cases=some()", "cases=Cases()", True),
        ("test_a.py", "test_it", "test_that", True),
        ("_support/b/sizes.py", "5", "6", True),
        ("_support/b/unused.py", "5", "6", False),
        ("test_a.py", "seen - 1", "seen - 2", False),
        ("test_a.py", "abs(value)", "value", False),
        ("test_a.py", "SLACK = 0.1", "SLACK = 0.2  # laxer", False),
        ("test_a.py", "points=1", "points=2", False),
    ],
)
def test_cases_are_drawn_again_only_if_they_may_differ(tmp_path, file, old, new, counts):
    files = {"test_a.py": CHECKS, "_support/a/cases.py": "from ..b.sizes import SOME"}
    files |= dict.fromkeys(("_support/b/sizes.py", "_support/b/unused.py"), "SOME = 5")
    names = set()
    for text in (files[file], files[file].replace(old, new)):
        write_folder(tmp_path / "exercises", files | {file: text})
        names.add(bank.file_name(load_assignment(tmp_path).course, "a", bank.KIT))
    assert (len(names) == 2) == counts


def test_the_version_of_the_checks_ignores_line_ends_and_nothing_else(tmp_path):
    module = replace(COURSE.module("sgd"), folder=tmp_path)

    def version(text):
        write_folder(tmp_path, {"exercises/test_sgd.py": text})
        return checks_version(replace(COURSE, modules=(module,)), "sgd")

    assert version(b"a = 1\n") == version(b"a = 1\r\n") != version(b"a = 2\n")


def test_a_case_weighs_the_same_however_its_sum_is_rounded():
    values = np.random.default_rng(0).random(50)
    assert len({to_entry(Case(x=np.roll(values, by))).size for by in range(50)}) == 1


@pytest.mark.slow
def test_a_clone_and_an_installed_package_draw_the_same_cases(tmp_path):
    copy_of_project(tmp_path / "site-packages", ("exercises", "grader"))

    def drawn(root):
        mount = msgspec.json.encode(Mount((str(root / "exercises"),))).decode()
        code = "import sys; from grader.course.drawing import main; main(*sys.argv[1:])"
        command = [sys.executable, "-c", code, mount, "kit", "gradients", "adaline"]
        environment = os.environ | {"PYTHONPATH": str(root)}
        return subprocess.check_output(command, cwd=tmp_path, env=environment)

    assert drawn(ROOT) == drawn(tmp_path / "site-packages")


def test_the_cache_drops_only_old_files_that_a_new_one_replaces(tmp_path, monkeypatch):
    monkeypatch.setenv("SGDKIT_CACHE", str(tmp_path))
    for name in ("a-seed1-old", "a-seed12-old", "b-seed1-old", "a-seed1-recent", "a-seed1-new"):
        bank.keep_in_cache(f"{name}.msgpack", {})
        if name.endswith("old"):
            os.utime(tmp_path / f"{name}.msgpack", (1e9, 1e9))
    left = {path.stem for path in tmp_path.iterdir()}
    assert left == {"a-seed12-old", "b-seed1-old", "a-seed1-recent", "a-seed1-new"}
