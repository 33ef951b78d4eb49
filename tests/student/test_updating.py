import json
import shutil
import zipfile
from itertools import count
from pathlib import Path

import pytest

from grader.errors import UsageError
from grader.hashing import fingerprint
from grader.release.publishing import publish
from grader.student import first_kit
from grader.student.updating import update
from tests.answers import sgdkit, solved
from tests.kits import kit_of, small_kit

A, TEST, LAB = "exercises/a.py", "exercises/test_a.py", "exercises/lab/plot.py"
FIRST = {A: b"stub\n", TEST: b"check\n", LAB: b"plot\n", "exercises/lab/old/x.py": b"old\n"}
SECOND = {A: b"stub 2\n", TEST: b"check 2\n", LAB: b"plot 2\n", "exercises/b.py": b"stub b\n"}


def tree(folder):
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


@pytest.fixture
def mine(tmp_path):
    return small_kit(tmp_path / "mine", FIRST)


@pytest.fixture
def second(tmp_path):
    return small_kit(tmp_path / "new" / "second", SECOND, "hw2")


def work_in(folder):
    for name in (A, TEST, LAB, "exercises/notes.txt"):
        (folder / name).write_bytes(b"my work")


def test_untouched_files_are_renewed_or_removed_whatever_their_line_endings(mine, second):
    for name, data in FIRST.items():
        (mine / name).write_bytes(data.replace(b"\n", b"\r\n"))
    said = update(
        Path(shutil.make_archive(second.parent, "zip", second.parent)), mine / "exercises"
    )
    assert SECOND.items() <= tree(mine).items()
    assert not (mine / "exercises/lab/old").exists() and not (mine / "set-aside").exists()
    assert "Install again" not in said[-1]


def test_work_is_kept_and_a_mended_check_takes_effect(mine, second):
    work_in(mine)
    said, after = "\n".join(update(second, mine)), tree(mine)
    assert {after[n] for n in (A, LAB, "exercises/notes.txt", f"set-aside/yours/{TEST}")} == {
        b"my work"
    }
    assert after[TEST] == SECOND[TEST] and after[f"set-aside/new/{A}"] == SECOND[A]
    assert f"set-aside/new/{A}" in said and f"set-aside/yours/{TEST}" in said
    (mine / TEST).write_bytes(b"more work")
    assert "set-aside" not in "".join(update(second, mine))
    update(small_kit(mine.with_name("third"), SECOND | {TEST: b"3"}, "hw2"), mine)
    assert {b"my work", b"more work"} == {p.read_bytes() for p in mine.rglob("yours*/*/test_a.py")}


@pytest.mark.parametrize("then", ["the same kit", "a later kit"])
@pytest.mark.parametrize("worked", [False, True])
def test_an_update_can_be_stopped_at_any_step(mine, second, tmp_path, monkeypatch, then, worked):
    if worked:
        work_in(mine)
    later = small_kit(tmp_path / "later", {A: b"3", TEST: b"3", LAB: b"3"}, "hw2")
    last = second if then == "the same kit" else later
    update(last, whole := shutil.copytree(mine, tmp_path / "whole"))
    for stop in count():
        folder, steps = shutil.copytree(mine, tmp_path / str(stop)), count()

        def dying(real, stop=stop, steps=steps):
            def step(*arguments, **options):
                if next(steps) >= stop:  # and no cleaning up afterwards, as after a kill
                    raise KeyboardInterrupt
                return real(*arguments, **options)

            return step

        with monkeypatch.context() as patch:
            for name in ("replace", "unlink"):
                patch.setattr(Path, name, dying(getattr(Path, name)))
            try:
                update(second, folder)
                break
            except KeyboardInterrupt:
                pass
        update(last, folder)
        left = tree(folder)
        assert tree(whole).keys() >= {name for name in left if not name.startswith("set-aside")}
        assert all(left.get(n) == data for n, data in tree(whole).items() if "/new/" not in n)
    assert stop > 10  # so the patched calls are still those that it makes


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"course": "other"}, "another course"),
        ({"modules": ["z"], "title": "Other"}, "another course"),
        ({"files": {"../out.py": ""}}, "no path inside"),
        ({"files": {"/out.py": ""}}, "no path inside"),
        ({"files": {"C:\\out.py": ""}}, "no path inside"),
        ({"files": {"gone.py": ""}}, "lacks gone.py"),
        ({"files": {A: "another"}}, "has worked in"),
        ({"format": 2}, "newer sgdkit"),
    ],
)
def test_a_wrong_kit_changes_nothing(mine, tmp_path, fields, words):
    before = tree(mine)
    with pytest.raises(UsageError, match=words):
        update(small_kit(tmp_path / "wrong", SECOND, "hw2", **fields), mine)
    assert tree(mine) == before


def test_a_link_that_leads_out_is_not_written_through(mine, second, tmp_path):
    (mine / "exercises/lab").rename(outside := tmp_path / "outside")
    (mine / "exercises/lab").symlink_to(outside)
    with pytest.raises(UsageError, match="leads out"):
        update(second, mine)
    assert (outside / "plot.py").read_bytes() == FIRST[LAB]


def test_going_back_must_be_asked_for(mine, second, tmp_path):
    first = small_kit(tmp_path / "first", FIRST)
    update(second, mine)
    late_joiner = small_kit(tmp_path / "late", SECOND, "hw2", graded_before=["hw1"])
    for folder in (mine, late_joiner):
        with pytest.raises(UsageError, match="--go-back"):
            update(first, folder)
    update(first, mine, go_back=True)
    assert tree(mine) == tree(first)
    assert "hw2" in update(second, mine)[0]


def test_a_changed_engine_asks_for_an_install(mine, tmp_path):
    assert "Install again" in update(small_kit(tmp_path / "k", FIRST, engine="other"), mine)[-1]


def test_published_solutions_are_added_and_outlast_the_next_kit(mine, second, tmp_path):
    with zipfile.ZipFile(archive := tmp_path / "solutions.zip", "w") as zipped:
        zipped.writestr("hw1/README.md", "")
        zipped.writestr("hw1/published/a.py", "solved")
    update(archive, mine)
    assert tree(mine)[A] == FIRST[A]
    update(second, mine)
    assert tree(mine)["exercises/published/a.py"] == b"solved"


def test_a_folder_from_the_first_release_is_upgraded(second, tmp_path, monkeypatch):
    old = {"grader/cli.py": b"old", "exercises/trials/a.py": b"old", A: b"stub", TEST: b"old"}
    listed = (f"{fingerprint(name.encode())}:{fingerprint(data)}" for name, data in old.items())
    (tmp_path / "first_kit.txt").write_text("\n".join(listed), "ascii")
    monkeypatch.setattr(first_kit, "__file__", str(tmp_path / "first_kit.py"))
    work = {A: b"my work", "exercises/.sgdkit/progress.json": b"{}"}
    publish(old | work, mine := tmp_path / "mine")
    update(second, mine)
    assert (SECOND | work).items() <= tree(mine).items()
    assert not (mine / "grader").exists() and not (mine / "exercises/trials").exists()


@pytest.mark.slow
def test_a_term_in_one_folder(tmp_path):
    for name in ("hw1", "hw2", "hw3"):
        publish(kit_of(name), tmp_path / name)
    mine = tmp_path / "hw1"
    for module in ("gradients", "samplers", "sgd"):
        (mine / "exercises" / f"{module}.py").write_text(solved(module), "utf-8")
    assert sgdkit("update", "../hw2", cwd=mine).returncode == 0
    assert "hw2" in sgdkit("check", cwd=mine).stdout.splitlines()[0]
    assert sgdkit("check", "samplers", cwd=mine).returncode == 0
    assert "Drew 1 of 1" in sgdkit("lab", "paths", cwd=mine).stdout
    assert sgdkit("update", "../hw3", cwd=mine).returncode == 0
    assert sgdkit("pack", "--assignment", "hw1", cwd=mine).returncode == 0
    with zipfile.ZipFile(mine / "handin.zip") as packed:
        [manifest] = [json.loads(packed.read(n)) for n in packed.namelist() if n.endswith(".json")]
    assert manifest["assignment"] == "hw1" and "samplers.fixed_order" in manifest["passed"]
    assert sgdkit("check", cwd=tmp_path / "hw3").returncode == 1


def test_a_zip_with_backslashes_is_read_on_every_system(mine, second, tmp_path):
    with zipfile.ZipFile(tmp_path / "kit.zip", "w") as archive:
        for name, data in tree(second).items():
            archive.writestr(f"kit/{name}".replace("/", "\\"), data)
    update(tmp_path / "kit.zip", mine)
    assert SECOND.items() <= tree(mine).items()
