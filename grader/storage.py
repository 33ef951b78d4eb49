"""Where the grader keeps files, and how it writes them."""

import os
from pathlib import Path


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
    finally:
        partial.unlink(missing_ok=True)
