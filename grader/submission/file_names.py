"""What a file's name says, once browsers, platforms and students have changed it."""

import math
import re
from pathlib import PurePosixPath

CODE_SUFFIX = re.compile(r"\.(py|ipynb)(?:\.(?:txt|py|json))?$", re.IGNORECASE)
_UUID = r"[0-9a-f]{8}-[0-9a-f-]{27}"
_COPY_SUFFIX = re.compile(
    rf"(?:-{_UUID}|[ _-]{{0,3}}(?:\(\d+\)|copy\d*)|[ _-]\d+){{1,4}}$", re.IGNORECASE
)


def stem(path: str) -> str:
    """`Learning Rates (1).py.txt` becomes `learning_rates`."""
    name = _COPY_SUFFIX.sub("", CODE_SUFFIX.sub("", PurePosixPath(path).name))
    return re.sub(r"[ -]", "_", name.lower())


def import_name(path: str) -> str:
    file = PurePosixPath(path)
    return (file.parent.name if file.stem == "__init__" else file.stem).lower()


def rank_as(module: str, path: str) -> tuple[bool, bool, list[float], int]:
    """Higher for the name that is more likely to be the module's latest copy."""
    file = PurePosixPath(path)
    copy = _COPY_SUFFIX.search(CODE_SUFFIX.sub("", file.name))
    # Canvas turns to UUIDs once it has used up its numbers.
    parts = re.findall(rf"{_UUID}|\d+", copy[0], re.IGNORECASE) if copy else []
    numbers = [float(part) if part.isdigit() else math.inf for part in parts]
    return stem(path) == module, "-checkpoint." not in file.name, numbers, -len(file.parts)
