"""Reads the files of a folder that may hold answers."""

import os
from collections.abc import Iterator
from pathlib import Path

from grader.errors import UsageError
from grader.submission.finding import File, find_answers, may_hold_answers
from grader.submission.source import Submission

_CLUTTER = {"__macosx", "__pycache__", "site-packages", "node_modules", "venv"}


def is_clutter(folder_name: str) -> bool:
    """Whether tools, and not the student, made this folder."""
    return folder_name.startswith(".") or folder_name.lower() in _CLUTTER


def walk(folder: Path) -> Iterator[Path]:
    """Every file and link below a folder, without the clutter. Links are not followed."""
    for parent, folders, names in os.walk(folder):
        if "pyvenv.cfg" in names and parent != str(folder):
            folders.clear()
            continue
        folders[:] = sorted(name for name in folders if not is_clutter(name))
        links = [name for name in folders if Path(parent, name).is_symlink()]
        yield from (Path(parent, name) for name in sorted(names + links))


def read_own_work(path: Path) -> Submission:
    """The answers in the user's own folder or file."""
    if not path.exists():
        raise UsageError(f"There is no folder or file {path}.")
    root, paths = (path, walk(path)) if path.is_dir() else (path.parent, iter([path]))
    files = []
    for each in paths:
        try:
            if may_hold_answers(each.name):
                files.append(File(each.relative_to(root).as_posix(), each.read_bytes()))
        except FileNotFoundError:
            continue  # an editor is just saving it by renaming
        except OSError as error:
            raise UsageError(f"Cannot read {each}: {error.strerror}.") from None
    submission = find_answers(files)
    if not submission.modules:
        raise UsageError(" ".join([f"There are no answers in {path}.", *submission.flags]))
    return submission
