"""The folder in which a worker runs, and the only one in which a confined worker can write."""

import os
import re
import shutil
from contextlib import suppress
from pathlib import Path

MAX_FILE_BYTES = 8 * 2**20
MAX_TOTAL_BYTES = 32 * 2**20
MAX_FILES = 200
_PATH = re.compile(r"""[^\s'"(]*sgdkit-\w+[/\\]+scratch[/\\]+""")


def scratch_in(folder: Path) -> Path:
    """Each launcher has a temporary folder, with the scratch folder inside it."""
    return folder / "scratch"


def without_its_path(text: str) -> str:
    """That differs from run to run, and means nothing to a student."""
    return _PATH.sub("", text) if "sgdkit-" in text else text


def is_overfull(scratch: Path) -> bool:
    files = size = 0
    with suppress(OSError):
        for parent, folders, names in os.walk(scratch):
            files += len(folders) + len(names)
            if files > MAX_FILES:
                return True
            size += sum(Path(parent, name).lstat().st_size for name in names)
    return size > MAX_TOTAL_BYTES


def empty(scratch: Path) -> bool:
    """Remove what a trial left behind, and say whether that worked."""
    try:
        for entry in scratch.iterdir():
            if entry.is_dir() and not entry.is_symlink():
                shutil.rmtree(entry)
            else:
                entry.unlink()
    except (OSError, RecursionError):
        return False
    return True


def discard(folder: Path) -> None:
    with suppress(RecursionError):
        shutil.rmtree(folder, ignore_errors=True)
