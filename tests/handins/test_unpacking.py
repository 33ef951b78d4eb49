"""What `unpack` reads of a hand-in, and what it says of the rest."""

import bz2
import gzip
import lzma
import os
import random
import struct
import tarfile
import tracemalloc
import zlib
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZIP_LZMA, ZIP_STORED

import pytest

from grader.archives.items import list_folder
from grader.errors import GraderFault
from grader.handins import unpacking
from grader.handins.unpacking import unpack
from tests.downloads import tarred, write_folder, zip_link, zipped

MB = 2**20
CODE = b"def squared_loss(theta, X, y):\n    return 1\n"
WORK = {"gradients.py": CODE}
FLAGS_AT, METHOD_AT, CRC_AT, SIZE_AT = 8, 10, 16, 24  # in an entry of a zip's list of files


def patched(data, offset, value):
    """With other bytes in the last entry of its list of files."""
    start = data.rindex(b"PK\x01\x02") + offset
    return data[:start] + value + data[start + len(value) :]


def claiming(size, data):
    return patched(data, SIZE_AT, struct.pack("<I", size))


def deflate64_zip(content, runs=0):
    """Each run repeats the last byte 65,538 times, by a code that means 258 in plain Deflate."""
    blocks = [content[start : start + 60_000] for start in range(0, len(content), 60_000)]
    stored = b"".join(struct.pack("<BHH", 0, len(x), len(x) ^ 0xFFFF) + x for x in blocks)
    bits = "110" + ("11000101" + "1" * 16 + "00000") * runs + "0000000"
    packed = stored + int(bits[::-1], 2).to_bytes(-(-len(bits) // 8), "little")
    content += content[-1:] * 65_538 * runs
    data = zipped({"gradients.py": packed}, ZIP_STORED)
    data = patched(data, CRC_AT, struct.pack("<I", zlib.crc32(content)))
    return claiming(len(content), patched(data, METHOD_AT, b"\x09"))


def tar_header(size, kind=tarfile.REGTYPE):
    member = tarfile.TarInfo("data.bin")
    member.size, member.type = size, kind
    return member.tobuf(tarfile.GNU_FORMAT)


def in_two_streams(compress):
    plain = tarred(WORK, "")
    return compress(plain[:520]) + compress(plain[520:])


def nested(depth):
    pack = tarred if depth % 2 else zipped
    return pack({"in.zip": nested(depth - 1)} if depth > 1 else WORK)


def read(folder, tree):
    """The files' contents by path, and the unread ones by path."""
    contents = unpack(list_folder(write_folder(folder, tree)))
    files = {file.path: file.data for file in contents.files}
    return files, {each.path: each for each in contents.unread}


def may_hold_code(unread):
    return {path: each.may_hold_code for path, each in unread.items()}


READ = {
    "hw1.zip": lambda: zipped(WORK),
    "bzip2.zip": lambda: zipped(WORK, ZIP_BZIP2),
    "lzma.zip": lambda: zipped(WORK, ZIP_LZMA),
    "explorer.ZIP": lambda: deflate64_zip(CODE),
    "hw1.tar": lambda: tarred({".": None, "./gradients.py": CODE}, ""),
    "hw1-1.tar.gz": lambda: tarred(WORK),
    "hw1.tar-1.gz": lambda: tarred(WORK),
    "hw1.tar (2).bz2": lambda: tarred(WORK, "bz2"),
    "hw1.tar.xz": lambda: tarred(WORK, "xz"),
    "hw1.tgz": lambda: tarred(WORK),
    "pbzip2.tar.bz2": lambda: in_two_streams(bz2.compress),
    "pixz.tar.xz": lambda: in_two_streams(lzma.compress),
    "piped.tar.xz": lambda: tarred(WORK, "xz") + bytes(512),
    "a zip.tar.gz": lambda: zipped(WORK),
    "a tar.zip": lambda: tarred(WORK),
    "a zip.rar": lambda: zipped(WORK),
    "hw1.zip.txt": lambda: zipped(WORK),
    "hw1": lambda: zipped(WORK),
    "hw1.gz": lambda: tarred(WORK),
}


@pytest.mark.parametrize("name", READ)
def test_what_ordinary_tools_write_is_read_wherever_it_lies(tmp_path, name):
    tree = {name: READ[name]()}
    files, unread = read(tmp_path, tree | {"a.zip": zipped(tree), "b.tgz": tarred(tree)})
    paths = [f"{outer}{name}/gradients.py" for outer in ("", "a.zip/", "b.tgz/")]
    assert (files, unread) == (dict.fromkeys(paths, CODE), {})


def test_deflate64_is_not_read_as_deflate(tmp_path):
    data = deflate64_zip(CODE, runs=2)
    files, unread = read(tmp_path, {"a.zip": data, "b.zip": patched(data, METHOD_AT, b"\x08")})
    assert files == {"a.zip/gradients.py": CODE + b"\n" * 131_076}
    assert list(unread) == ["b.zip/gradients.py"]


def test_deflate64_keeps_no_memory(tmp_path):
    tree = {"a.zip": deflate64_zip(random.Random(0).randbytes(MB))}
    tracemalloc.start()
    assert list(read(tmp_path, tree)[0]) == ["a.zip/gradients.py"]
    kept = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert kept < MB / 2


def test_data_is_not_opened_though_it_is_packed(tmp_path):
    tree = {"w.npz": zipped(WORK), "a.docx": zipped(WORK), "iris.csv.gz": gzip.compress(b"1,2")}
    tree |= {"mnist-ubyte.gz": gzip.compress(bytes(999)), "LICENSE": b"PK", "empty": b""}
    assert read(tmp_path, tree) == (tree, {})


REFUSED = {
    "is empty": lambda: b"",
    "not a zip": lambda: zipped(WORK)[:-30],
    "RAR archive": lambda: b"Rar!\x1a\x07\x01\0",
    "7z archive": lambda: b"7z\xbc\xaf\x27\x1c",
    "breaks off": lambda: tarred(WORK | {"b": ""}, "")[:1024],
    "cut short": lambda: tarred(WORK, "xz")[:-9],
    "CRC check failed": lambda: tarred(WORK)[:-8] + bytes(8),
    "10,000 files": lambda: zipped(WORK | dict.fromkeys(map(str, range(10_000)), ""), ZIP_STORED),
    "2,000 code files": lambda: tarred({f"{n}.py": "" for n in range(2000)}),
    "50 MB of code": lambda: claiming(51 * MB, zipped(WORK)),
    "500 MB unpacked": lambda: gzip.compress(tar_header(2**40)),
    "makes no sense": lambda: gzip.compress(tar_header(2**30, tarfile.GNUTYPE_LONGNAME)),
    "goes on after": lambda: tarred(WORK) + gzip.compress(bytes(MB)) * 5000,
    "list of files alone": lambda: zipped({f"{n:060000}": "" for n in range(150)}),
}


@pytest.mark.parametrize("reason", REFUSED)
def test_a_refused_archive_says_why_and_costs_only_its_own_files(tmp_path, reason):
    files, unread = read(tmp_path, WORK | {"old.zip": REFUSED[reason]()})
    assert (files, may_hold_code(unread)) == (WORK, {"old.zip": True})
    assert reason in unread["old.zip"].reason


BAD_MEMBERS = [
    ("checksum is wrong", lambda x: zipped(WORK | {x: "right"}, 0).replace(b"right", b"wrong")),
    ("is encrypted", lambda x: patched(zipped(WORK | {x: "1"}), FLAGS_AT, b"\x01")),
    ("not supported", lambda x: patched(zipped(WORK | {x: "1"}), METHOD_AT, b"\x62")),
    ("is a link", lambda x: zipped(WORK | {zip_link(x): "/somewhere/else"})),
    ("is a link to", lambda x: tarred(WORK | {x: (tarfile.SYMTYPE, "../gradients.py")})),
    ("leads out of the", lambda x: zipped(WORK | {f"../{x}": ""})),
    ("leads out of the", lambda x: zipped(WORK | {f".git\\..\\..\\{x}": ""})),
    ("leads out of the", lambda x: tarred(WORK | {f"/{x}": ""})),
    ("leads out of the", lambda x: zipped(WORK | {f"C:\\{x}": ""})),
    ("too long", lambda x: zipped(WORK | {"a/" * 600 + x: ""})),
]


@pytest.mark.parametrize("name", ["sgd.py", "iris.csv"])
@pytest.mark.parametrize(("reason", "archive_with"), BAD_MEMBERS)
def test_a_bad_member_costs_only_itself(tmp_path, reason, archive_with, name):
    files, unread = read(tmp_path, {"a.zip": archive_with(name)})
    (bad,) = unread.values()
    assert files == {"a.zip/gradients.py": CODE}
    assert (bad.path.endswith(name), bad.may_hold_code) == (True, name == "sgd.py")
    assert reason in bad.reason


def test_links_to_the_hand_ins_own_files_are_resolved(tmp_path):
    links = {"a/soft.py": "../gradients.py", "twice.py": "a/soft.py", "loop.py": "loop.py"}
    links |= {"src": "/elsewhere", "venv": "/elsewhere", ".git/x.py": "/elsewhere"}
    tar = {path: (tarfile.SYMTYPE, target) for path, target in links.items()}
    tree = {"a.tar": tarred(WORK | tar | {"hard.py": (tarfile.LNKTYPE, "gradients.py")})}
    tree["a.zip"] = zipped(WORK | {zip_link(path): target for path, target in links.items()})
    files, unread = read(tmp_path, tree)
    good = [f"{a}/{path}" for a in tree for path in ("gradients.py", "a/soft.py", "twice.py")]
    assert files == dict.fromkeys([*good, "a.tar/hard.py"], CODE)
    assert may_hold_code(unread) == {
        f"{a}/{x}": x != "src" for a in tree for x in ("loop.py", "src")
    }


@pytest.mark.skipif(os.name == "nt", reason="making a link needs a privilege")
def test_a_link_on_the_disk_does_not_reach_another_student(tmp_path):
    write_folder(tmp_path, {"bob/sgd.py": "", "ann/gradients.py": CODE})
    (tmp_path / "ann/sgd.py").symlink_to("../bob/sgd.py")
    (tmp_path / "ann/copy.py").symlink_to("gradients.py")
    files, unread = read(tmp_path / "ann", {})
    assert (files, may_hold_code(unread)) == (WORK | {"copy.py": CODE}, {"sgd.py": True})


def test_compressed_code_is_not_taken_for_data(tmp_path):
    unread = read(tmp_path, {"sgd.py.gz": gzip.compress(CODE)})[1]
    assert may_hold_code(unread) == {"sgd.py.gz": True}


def test_data_is_read_smallest_first_over_all_archives(tmp_path):
    tree = {"a.zip": zipped({"huge.csv": bytes(8 * MB + 1), "c.csv": bytes(7 * MB)})}
    tree |= {"b.tgz": tarred({"a.csv": bytes(5 * MB), "b.csv": bytes(6 * MB)}), "z.json": "{}"}
    files, unread = read(tmp_path, tree)
    assert list(files) == ["a.zip", "b.tgz", "b.tgz/a.csv", "b.tgz/b.csv", "z.json"]
    assert may_hold_code(unread) == {"a.zip/c.csv": False, "a.zip/huge.csv": False}
    assert "larger than 8 MB" in unread["a.zip/huge.csv"].reason


def test_many_data_files_do_not_crowd_out_code(tmp_path):
    images = {f"{n}.png": "x" for n in range(500)}
    files, unread = read(tmp_path, {"a.zip": zipped(images | {"big.png": "xx"} | WORK)})
    assert (len(files), may_hold_code(unread)) == (501, {"a.zip/big.png": False})


def test_a_data_set_that_is_not_read_counts_towards_no_limit(tmp_path):
    files, unread = read(tmp_path, {"a.zip": claiming(2**31, zipped(WORK | {"x.npy": "x"}))})
    assert (list(files), may_hold_code(unread)) == (["a.zip/gradients.py"], {"a.zip/x.npy": False})


def test_archives_are_limited_in_depth_and_number(tmp_path):
    assert list(read(tmp_path / "3", {"a.zip": nested(3)})[0].values()) == [CODE]
    assert "nested more than 3" in str(read(tmp_path / "4", {"a.zip": nested(4)})[1])
    files, unread = read(tmp_path / "many", {f"{n:02}.zip": zipped(WORK) for n in range(51)})
    assert (len(files), may_hold_code(unread)) == (50, {"50.zip": True})


def test_all_archives_share_one_limit_on_what_is_unpacked(tmp_path, monkeypatch):
    monkeypatch.setattr(unpacking, "Budget", lambda real=unpacking.Budget: real(5 * MB))
    tree = WORK | {"x.npy": bytes(2 * MB)}
    inner = zipped({"in.zip": zipped(tree, ZIP_STORED)})
    unread = read(tmp_path, {"a.tgz": tarred(tree), "b.zip": inner, "c.tgz": tarred(tree)})[1]
    assert list(unread) == ["c.tgz"]


def test_a_whole_hand_in_past_a_limit_has_no_path(tmp_path, monkeypatch):
    monkeypatch.setitem(unpacking._LIMITS, "code files", 1)
    files, unread = read(tmp_path, WORK | {"sgd.py": ""})
    assert (files, may_hold_code(unread)) == ({}, {"": True})


@pytest.mark.parametrize("method", [ZIP_DEFLATED, ZIP_BZIP2, ZIP_LZMA, "Deflate64"])
def test_a_zip_that_understates_its_size_is_not_unpacked(tmp_path, method):
    if method == "Deflate64":
        bomb = deflate64_zip(b"x", runs=2000)
    else:
        bomb = zipped({"gradients.py": bytes(24 * MB)}, method)
    tracemalloc.start()
    unread = read(tmp_path, {"a.zip": claiming(100, bomb)})[1]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert "damaged" in unread["a.zip/gradients.py"].reason
    assert peak < 20 * MB


def test_a_folder_that_cannot_be_read_is_not_the_students_fault(tmp_path, monkeypatch):
    def scandir(path, real=os.scandir):
        if path.endswith("locked"):
            raise PermissionError(13, "Permission denied")
        return real(path)

    with monkeypatch.context() as patch, pytest.raises(GraderFault, match="Permission denied"):
        patch.setattr(os, "scandir", scandir)
        read(tmp_path, {"locked/gradients.py": ""})


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_clutter_is_neither_read_nor_reported_nor_counted(tmp_path, pack):
    tree = WORK | {"pyvenv.cfg": "", "bin/activate_this.py": "", ".DS_Store": "", ".git/HEAD": ""}
    tree |= {f"lib/site-packages/{n}.py": "" for n in range(2001)}
    tree |= {"__MACOSX/._gradients.py": "", ".sgdkit/old.zip": "", "._gradients.py": ""}
    assert read(tmp_path, {"a.zip": pack(tree)}) == ({"a.zip/gradients.py": CODE}, {})


@pytest.mark.parametrize("name", ["gradients_py", "gradients.p/"])
def test_code_whose_name_is_damaged_is_not_taken_for_data(tmp_path, name):
    start, _, end = zipped(WORK).rpartition(b"gradients.py")
    unread = read(tmp_path, {"a.zip": start + name.encode() + end})[1]
    assert may_hold_code(unread) == {f"a.zip/{name.rstrip('/')}": True}


@pytest.mark.parametrize("name", [*(name for name in READ if name != "hw1.tar"), "nested"])
def test_random_damage_gives_the_right_code_or_a_reason(tmp_path, name):
    """A plain tar is left out, since its files have no checksum."""
    inner = {"in.zip": zipped(WORK, ZIP_STORED)}
    archive = zipped(inner, ZIP_STORED) if name == "nested" else READ[name]()
    chance = random.Random(name)
    for _ in range(10):
        data = bytearray(archive)
        for _ in range(chance.randint(1, 5)):
            data[chance.randrange(len(data))] = chance.randrange(256)
        files, unread = read(tmp_path, {"a.zip": bytes(data)})
        assert list(files.values()) == [CODE] or any(may_hold_code(unread).values())
        assert set(files.values()) <= {CODE, bytes(data), *inner.values()}
