"""What a file's name says, once browsers, platforms and students have changed it."""

import math
import re
from pathlib import PurePosixPath

CODE_SUFFIX = re.compile(r"\.(py|ipynb)(?:\.(?:txt|py|json))?$", re.IGNORECASE)
_UUID = r"[0-9a-f]{8}-[0-9a-f-]{27}"
_COPY_SUFFIX = re.compile(
    rf"(?:-{_UUID}|[ _-]{{0,3}}(?:\(\d+\)|copy\d*)|[ _-]\d+){{1,4}}$", re.IGNORECASE
)
# The Finder calls a duplicate `gradients 2.py`.
_SET_ASIDE = re.compile(
    r"(?<![a-z])(?:backups?|bak|checkpoint|copy|old)(?![a-z])| \d+\.[a-z]+$(?<!zip)", re.IGNORECASE
)


def stem(path: str) -> str:
    """`Learning Rates (1).py.txt` becomes `learning_rates`."""
    name = _COPY_SUFFIX.sub("", CODE_SUFFIX.sub("", PurePosixPath(path).name))
    return re.sub(r"[ -]", "_", name.lower())


def import_name(path: str) -> str:
    file = PurePosixPath(path)
    return (file.parent.name if file.stem == "__init__" else file.stem).lower()


def is_set_aside(path: str) -> bool:
    return bool(_SET_ASIDE.search(path))


def rank_as(module: str, path: str) -> tuple[object, ...]:
    """Higher for the path that is more likely to be the module's latest copy."""
    *folders, name = path.split("/")
    zips = [_copy_numbers(each[:-4]) for each in folders if each.lower().endswith(".zip")]
    versions = [float(number) for number in re.findall(r"\d+", "/".join(folders))]
    place = sum(zips, []), -len(folders), versions, _copy_numbers(CODE_SUFFIX.sub("", name))
    return stem(path) == module, not is_set_aside(path), *place


def _copy_numbers(name: str) -> list[float]:
    copy = _COPY_SUFFIX.search(name)
    # Canvas turns to UUIDs once it has used up its numbers.
    parts = re.findall(rf"{_UUID}|\d+", copy[0], re.IGNORECASE) if copy else []
    return [float(part) if part.isdigit() else math.inf for part in parts]
