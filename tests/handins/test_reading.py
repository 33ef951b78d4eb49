import os
import stat
import struct
import tracemalloc
from zipfile import ZIP_BZIP2, ZIP_STORED, ZipInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.course.settings import Settings
from grader.errors import GraderFault
from grader.handins import archives
from grader.handins.reading import read_path
from grader.release.kit import kit_files
from tests.answers import solved
from tests.downloads import write_folder, zipped

WORK = {"gradients.py": "def squared_loss(theta, X, y):\n    return 1\n"}
FLAGS_AT, SIZE_AT = 8, 24  # in an entry of a zip's list of files


def link(path):
    member = ZipInfo(path)
    member.external_attr = (stat.S_IFLNK | 0o777) << 16
    return member


def patched(data, offset, value):
    """With other bytes in the last entry of its list of files."""
    start = data.rindex(b"PK\x01\x02") + offset
    return data[:start] + value + data[start + len(value) :]


def nested(depth):
    return zipped({"inner.zip": nested(depth - 1)} if depth > 1 else WORK)


def read(tmp_path, data):
    return read_path(write_folder(tmp_path, {"ann.zip": data}) / "ann.zip")


REFUSED = {
    "is empty": lambda: b"",
    "it is empty": lambda: zipped({}),
    "holds only ann.zip/report.pdf": lambda: zipped({"report.pdf": "%PDF"}),
    "Only zip archives": lambda: zipped({"work.rar": "Rar!"}),
    "not a zip": lambda: zipped(WORK)[:-30],
    "Bad CRC": lambda: zipped(WORK, ZIP_STORED).replace(b"return 1", b"return 2"),
    "../x.py leads out": lambda: zipped(WORK | {"../x.py": ""}),
    ".git/../../x leads out": lambda: zipped(WORK | {".git\\..\\..\\x": ""}),
    "/etc/x leads out": lambda: zipped(WORK | {"/etc/x": ""}),
    "C:/x leads out": lambda: zipped(WORK | {"C:\\x": ""}),
    "sgd.py is a link": lambda: zipped(WORK | {link("sgd.py"): "/etc/passwd"}),
    "too long a path": lambda: zipped(WORK | {"a/" * 600 + "x": ""}),
    "is encrypted": lambda: patched(zipped(WORK), FLAGS_AT, b"\x01"),
    "other than the usual": lambda: zipped(WORK, ZIP_BZIP2),
    "nested more than 3": lambda: nested(4),
    "10,000 files": lambda: zipped(WORK | dict.fromkeys(map(str, range(10_000)), ""), ZIP_STORED),
    "50 zips": lambda: zipped({f"{n}.zip": zipped(WORK) for n in range(50)}),
    "50 MB of code": lambda: patched(zipped(WORK), SIZE_AT, struct.pack("<I", 51 * 2**20)),
    "500 MB in zips": lambda: patched(zipped({"a": "x"}), SIZE_AT, struct.pack("<I", 2**30)),
    "list of files alone": lambda: zipped({f"{n:060000}": "" for n in range(150)}),
}


@pytest.mark.parametrize("reason", REFUSED)
def test_what_cannot_be_graded_says_why(tmp_path, reason):
    submission = read(tmp_path, REFUSED[reason]())
    assert not submission.modules
    assert reason in submission.flags[0]
    assert submission.notes == submission.flags
    assert [path.name for path in tmp_path.rglob("*")] == ["ann.zip"]


def test_a_zip_that_understates_its_size_is_not_unpacked(tmp_path):
    bomb = patched(zipped({"gradients.py": bytes(30 * 2**20)}), SIZE_AT, struct.pack("<I", 100))
    tracemalloc.start()
    submission = read(tmp_path, bomb)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert "damaged" in submission.flags[0]
    assert peak < 10 * 2**20


@pytest.mark.parametrize("buffered", [0, 2**20])
def test_zips_within_zips_are_read(tmp_path, monkeypatch, buffered):
    monkeypatch.setattr(archives, "_MAX_BUFFERED_BYTES", buffered)
    inner = zipped({f"{99 - n}.py": "" for n in range(40)} | WORK)
    assert read(tmp_path, zipped({"inner.zip": inner})).modules["gradients"].name == (
        "ann.zip/inner.zip/gradients.py"
    )


def test_a_large_inner_zip_is_not_unpacked_over_and_over(tmp_path, monkeypatch):
    monkeypatch.setattr(archives, "_MAX_BUFFERED_BYTES", 0)
    monkeypatch.setattr(archives, "_MAX_REWINDS", 1)
    assert "too tangled" in read(tmp_path, nested(2)).flags[0]


def test_a_folder_that_cannot_be_read_is_not_the_students_fault(tmp_path, monkeypatch):
    def scandir(path, real=os.scandir):
        if path.endswith("locked"):
            raise PermissionError(13, "Permission denied")
        return real(path)

    write_folder(tmp_path, {"locked/gradients.py": ""})
    with monkeypatch.context() as patch, pytest.raises(GraderFault, match="Permission denied"):
        patch.setattr(os, "scandir", scandir)
        read_path(tmp_path)


def test_a_refused_zip_costs_only_its_own_files(tmp_path):
    submission = read_path(write_folder(tmp_path, WORK | {"old.zip": "broken", "notes.pdf": ""}))
    assert list(submission.modules) == ["gradients"]
    assert "old.zip was refused" in submission.flags[0]
    assert submission.notes[1:] == ["Not graded: notes.pdf."]


def test_a_whole_kit_with_its_clutter_is_normal(tmp_path):
    tree = {f"kit/{path}": data for path, data in kit_files(Settings()).items()}
    tree |= {"kit/exercises/gradients.py": solved(), "kit/env/pyvenv.cfg": "", "kit/.DS_Store": ""}
    tree |= {link("kit/env/bin/python"): "/usr/bin/python", link("kit/env/lib64"): "lib"}
    tree |= {f"kit/env/lib/site-packages/{n}.py": "" for n in range(10_001)}
    tree |= {"kit/.git/HEAD": "", "__MACOSX/kit/._gradients.py": ""}
    submission = read(tmp_path, zipped(tree, ZIP_STORED))
    assert submission.modules["gradients"].name == "ann.zip/kit/exercises/gradients.py"
    assert (submission.notes, submission.flags) == ([], [])


def test_an_environment_made_in_the_working_folder_hides_no_answer(tmp_path):
    tree = WORK | {"pyvenv.cfg": "", "bin/activate_this.py": ""}
    submission = read(tmp_path, zipped({f"hw/{path}": text for path, text in tree.items()}))
    assert (list(submission.modules), submission.notes) == (["gradients"], [])


@given(st.lists(st.tuples(st.integers(0, 999), st.integers(0, 255)), min_size=1, max_size=5))
def test_any_damage_gives_the_answers_or_a_reason(tmp_path_factory, changes):
    data = bytearray(zipped({"inner.zip": zipped(WORK, ZIP_STORED)}, ZIP_STORED))
    for place, value in changes:
        data[place % len(data)] = value
    submission = read(tmp_path_factory.getbasetemp() / "damaged", bytes(data))
    assert submission.modules or submission.flags
