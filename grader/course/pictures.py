"""Finds the pictures that a lesson's Markdown shows."""

import base64
import mimetypes
import re
from pathlib import Path

from grader.errors import UsageError

_PICTURE = re.compile(r"(!\[[^\]]*\]\()(?!\w+:|/)([^)\s]+)")


def pictures_in(lesson: str, folder: Path) -> dict[str, Path]:
    """The files that a lesson in this folder shows, by the addresses that it gives them."""
    found = {link: (folder / link).resolve() for _, link in _PICTURE.findall(lesson)}
    for link, path in found.items():
        if not (path.is_file() and path.is_relative_to(folder.resolve())):
            raise UsageError(f"A lesson shows {link}, which is not a file inside {folder}.")
    return found


def with_pictures_inside(lesson: str, folder: Path) -> str:
    """The lesson with its pictures as data URLs, for a notebook or a page that stands alone."""
    addresses = {
        link: f"data:{mimetypes.guess_type(link)[0]};base64,"
        + base64.b64encode(path.read_bytes()).decode()
        for link, path in pictures_in(lesson, folder).items()
    }
    return _PICTURE.sub(lambda picture: picture[1] + addresses[picture[2]], lesson)
