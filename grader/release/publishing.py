"""Writes a release's files, and never over someone's work."""

from pathlib import Path

from grader.errors import UsageError

Files = dict[str, bytes]  # by path, with forward slashes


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
