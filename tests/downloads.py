"""Builds downloads for tests. A tree is a dict from paths to text, bytes, or None for a folder."""

import csv
import io
import pickle
import re
import stat
import tarfile
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from grader.handins.unpacking import unpack

HELD = "held"


def zipped(tree, method=ZIP_DEFLATED):
    data = io.BytesIO()
    with ZipFile(data, "w", method) as archive:
        for path, content in tree.items():
            archive.writestr(f"{path}/" if content is None else path, content or "")
    return data.getvalue()


def zip_link(path):
    """As a key of a tree to zip, whose content is then the link's target."""
    member = ZipInfo(path)
    member.external_attr = (stat.S_IFLNK | 0o777) << 16
    return member


def tarred(tree, compression="gz"):
    """Here a content may also be a link: (tarfile.SYMTYPE or tarfile.LNKTYPE, target)."""
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode=f"w:{compression}", encoding="utf-8") as archive:
        for path, content in tree.items():
            member, body = tarfile.TarInfo(path), b""
            if content is None:
                member.type = tarfile.DIRTYPE
            elif isinstance(content, tuple):
                member.type, member.linkname = content
            else:
                body = content.encode() if isinstance(content, str) else content
            member.size = len(body)
            archive.addfile(member, io.BytesIO(body))
    return data.getvalue()


def write_zip(path, tree):
    path.write_bytes(zipped(tree))
    return path


def write_folder(root, tree):
    root.mkdir(parents=True, exist_ok=True)
    for name, content in tree.items():
        path = root / name
        (path if content is None else path.parent).mkdir(parents=True, exist_ok=True)
        if content is not None:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
    return root


def snapshot(root):
    """Every file's content, and when it was written."""
    locks = ".lock", ".deciding"
    files = (path for path in root.rglob("*") if path.is_file() and path.name not in locks)
    return {
        path.relative_to(root).as_posix(): (path.read_bytes(), path.stat().st_mtime_ns)
        for path in files
    }


def work(mark):
    return f"def squared_loss(theta, X, y):\n    return {mark}\n"


def marks(download):
    """Whose `work` each student would be graded on: the highest mark among their files."""
    found = {}
    for hand_in in download.hand_ins:
        files = unpack(pickle.loads(pickle.dumps(hand_in)).items).files
        own = [int(mark) for file in files for mark in re.findall(rb"return (\d+)", file.data)]
        found[hand_in.student] = HELD if hand_in.held else max(own, default=None)
    assert len(found) == len(download.hand_ins)
    return found


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def scores(out):
    """By student, from the output folder of `grade`. A held grade is blank."""
    rows = rows_of(out / "grades.csv")
    return {row["student"]: row["score"] and float(row["score"]) for row in rows}
