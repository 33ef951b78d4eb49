"""The zip to hand in."""

import io
import zipfile
from pathlib import Path

from grader.errors import UsageError
from grader.storage import write_atomically
from grader.submission.source import Submission

_MARK = b"Written by sgdkit pack"


def pack(answers: Path, submission: Submission, target: Path) -> list[str]:
    """Write the files that hold the answers, just as they are, and return their names."""
    if target.exists() and not _is_an_earlier_pack(target):
        raise UsageError(f"{target} exists and is not a zip from sgdkit pack. Give another --out.")
    if answers.is_file() and zipfile.is_zipfile(answers):
        raise UsageError(f"{answers} is a zip already. Hand it in as it is, or pack its folder.")
    root = answers if answers.is_dir() else answers.parent
    names = sorted({source.name for source in submission.modules.values()})
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        archive.comment = _MARK
        for name in names:
            archive.write(root / name, name)
    write_atomically(target, content.getvalue())
    return names


def _is_an_earlier_pack(path: Path) -> bool:
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as archive:
        return archive.comment == _MARK
