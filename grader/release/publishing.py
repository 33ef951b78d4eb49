"""Writes a release's files, and never over someone's work."""

from pathlib import Path

from grader.errors import UsageError
from grader.storage import is_portable

Files = dict[str, bytes]  # by path, with forward slashes


def require_portable(files: Files) -> None:
    """Students unpack these on Windows and macOS too."""
    spellings: dict[str, str] = {}
    for name in files:
        if not all(map(is_portable, name.split("/"))):
            raise UsageError(f"Windows allows no file called {name}. Rename it.")
        if (other := spellings.setdefault(name.casefold(), name)) != name:
            raise UsageError(f"{other} and {name} are one file on Windows and macOS. Rename one.")


def publish(files: Files, folder: Path) -> None:
    """Write all the files or, if one is there with other content, none."""
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder} is a file. Name a folder to release into.")
    for name, content in files.items():
        path = folder / name
        if path.is_symlink() or (path.exists() and path.read_bytes() != content):
            raise UsageError(f"{path} is there already and differs. Release into a new folder.")
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
