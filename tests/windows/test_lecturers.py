"""A lecturer on Windows, with a clone in which git has changed the line ends."""

import json
import subprocess
import zipfile
from dataclasses import replace

import msgspec
import numpy as np
import pytest

from grader.course import bank
from grader.release.publishing import publish
from grader.worker.plain import Case, decode
from tests.answers import COURSE, ROOT, sgdkit, solved, with_answer
from tests.windows.wine import install

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def lecturer(wine, home):
    listed = ["git", "ls-files", "--cached", "--others", "--exclude-standard"]
    names = subprocess.check_output(listed, cwd=ROOT, encoding="utf-8").splitlines()
    publish({name: checked_out((ROOT / name).read_bytes()) for name in names}, home / "clone")
    return replace(install(wine, home / "clone"), folder=home)


def checked_out(data):
    return data if b"\0" in data[:8000] else data.replace(b"\n", b"\r\n")


def marks(out):
    records = (json.loads(path.read_bytes()) for path in (out / "results").glob("*.json"))
    return {
        record["student"]: [
            (each["id"], each["status"], each["score"], each["diagnosis"])
            for each in record["exercises"]
        ]
        for record in records
    }


def test_the_demo_gets_the_marks_and_diagnoses_that_it_gets_on_linux(lecturer, home, tmp_path):
    lecturer.run("sgdkit demo")
    assert sgdkit("demo", cwd=tmp_path).returncode == 0
    expected = marks(tmp_path / "sgdkit-demo")
    assert len(expected) > 9 and marks(home / "sgdkit-demo") == expected


def test_names_that_windows_refuses_or_confuses_are_graded_as_on_linux(lecturer, home, tmp_path):
    wrong = with_answer("squared_loss", body="return np.sum((X @ theta - y) ** 2) / 2")
    students = {"con": solved(), "Ann": solved(), "ann": wrong, "Jörg 李": wrong}
    students |= {"what? a: name.": solved(), "long" * 70: wrong}
    with zipfile.ZipFile(home / "class.zip", "w") as archive:
        for student, text in students.items():
            archive.writestr(f"{student}/gradients.py", text)
            archive.writestr(f"{student}/aux.txt", "notes")
    lecturer.run("sgdkit grade class.zip --out graded --unconfined")
    assert sgdkit("grade", home / "class.zip", "--out", tmp_path / "graded").returncode == 0
    assert marks(home / "graded") == marks(tmp_path / "graded")
    assert marks(home / "graded").keys() == students.keys()
    assert len(list((home / "graded/feedback").iterdir())) == len(students)


def test_a_released_kit_has_the_files_that_it_has_on_linux(lecturer, home, tmp_path):
    lecturer.run("sgdkit release kit")
    assert sgdkit("release", tmp_path / "kit").returncode == 0
    ours, theirs = (
        json.loads((each / "kit/_kit/contents.json").read_bytes()) for each in (tmp_path, home)
    )
    for contents in (ours, theirs):  # the wheel has the clone's line ends
        contents["files"] = {k: v for k, v in contents["files"].items() if not k.endswith(".whl")}
    assert theirs.pop("files") == ours.pop("files")
    assert theirs == ours


def test_another_seed_draws_the_cases_that_it_draws_on_linux(lecturer, home):
    (home / "draw.py").write_text(
        "import msgspec, pathlib\n"
        "from grader.course import bank, loading\n"
        "course = loading.load_assignment().course\n"
        "drawn = bank.read_or_draw(course, list(course.names), 'seed1')\n"
        "pathlib.Path('drawn').write_bytes(msgspec.msgpack.encode(drawn))",
        "utf-8",
    )
    lecturer.run("python draw.py")
    drawn = msgspec.msgpack.decode((home / "drawn").read_bytes(), type=dict[str, bank.ModuleCases])
    for module, part in bank.read_or_draw(COURSE, list(COURSE.names), "seed1").items():
        for name, entries in part.items():
            for ours, theirs in zip(entries, drawn[module][name], strict=True):
                assert_close(decode(theirs.given), decode(ours.given))


def assert_close(theirs, ours):
    if isinstance(ours, Case):
        for name, value in vars(ours).items():
            assert_close(getattr(theirs, name), value)
    elif isinstance(ours, list):
        for pair in zip(theirs, ours, strict=True):
            assert_close(*pair)
    elif np.asarray(ours).dtype.kind == "f":
        np.testing.assert_allclose(theirs, ours, rtol=1e-9, atol=1e-12)
    else:
        np.testing.assert_equal(theirs, ours)
