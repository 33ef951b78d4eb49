"""Where the grader keeps files, and how it writes them."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

PARTIAL_FILES = ".[0-9]*-[0-9]*.partial"  # what a killed `write_atomically` leaves
_PORTABLE = re.compile(r'[^\\/:*?"<>|\x00-\x1f]+(?<![. ])')
_DEVICE = re.compile(r"(?i)(?:aux|con|nul|prn|com\d|lpt\d) *(?:\..*)?")
_LITTER = ("__pycache__", "desktop.ini", "Thumbs.db")


def is_litter(path: Path) -> bool:
    """Left by Python, an editor or a file manager."""
    return not all(map(_is_wanted, path.parts))


def files_in(folder: Path) -> Iterator[Path]:
    """At any depth and without litter, in the same order on every system."""
    for place, folders, names in os.walk(folder, followlinks=True):
        folders[:] = sorted(filter(_is_wanted, folders))
        paths = (Path(place, name) for name in sorted(filter(_is_wanted, names)))
        yield from filter(Path.is_file, paths)


def is_portable(name: str) -> bool:
    """Whether Windows, the strictest system, allows a file of this name."""
    return bool(_PORTABLE.fullmatch(name)) and not _DEVICE.fullmatch(name)


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    return Path(os.environ.get("SGDKIT_CACHE") or user_cache_path("sgdkit", appauthor=False))


def write_atomically(path: Path, data: bytes) -> None:
    """Whenever this is interrupted, the file holds either all the old data or all the new."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{os.getpid()}-{id(data)}.partial")
    try:
        partial.write_bytes(data)
        partial.replace(path)
    except OSError as error:
        # Name the file that the user knows. Windows denies access to one that Excel has open.
        is_in_use = isinstance(error, PermissionError) and path.is_file()
        advice = ". If it is open in another program, close it and try again" * is_in_use
        raise OSError(error.errno, f"{error.strerror}{advice}", str(path)) from None
    finally:
        partial.unlink(missing_ok=True)


def _is_wanted(name: str) -> bool:
    return not (name in _LITTER or name.startswith(".") or name.endswith("~"))
