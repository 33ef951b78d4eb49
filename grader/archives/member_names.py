"""Turns the names in an archive, which are bytes of no stated encoding, into paths."""

import re
from collections.abc import Iterator
from contextlib import suppress

from msgspec.structs import replace

from grader.archives.items import Item

_MAX_PATH_LENGTH = 1024
_LEADS_OUT = re.compile(r"^/|^[A-Za-z]:/|(?:^|/)\.\.(?:/|$)")
# Kana, kanji and full-width forms. Half-width kana are left out: most other encodings read as them.
_JAPANESE = re.compile("[\0-\x7f\u3000-\u30ff\u4e00-\u9fff\uff01-\uff5e]*")


def with_paths(members: list[tuple[bytes, Item]]) -> Iterator[Item]:
    """Gives each item its path. One that could not be a path inside the archive is "unsafe"."""
    encoding = _encoding_of(b"/".join(name for name, _ in members if not _is_utf8(name)))
    for name, item in members:
        path = _as_path(name, "utf-8" if _is_utf8(name) else encoding)
        if len(path) > _MAX_PATH_LENGTH:
            path = f"{path[: _MAX_PATH_LENGTH - 100]}[...]{path[-95:]}"
            yield Item(path, "unsafe", problem="its path is too long")
        elif _LEADS_OUT.search(path):
            yield Item(path, "unsafe", problem="its path leads out of the archive")
        elif path.endswith("/") and not item.size:  # with content, its name is damaged
            yield Item(path, "folder")
        elif path:
            yield replace(item, path=path.rstrip("/"))


def _as_path(name: bytes, encoding: str | None) -> str:
    """Some Windows tools separate by backslashes, but that byte can also be half a character."""
    if encoding:
        path = name.decode(encoding).replace("\\", "/")
    else:
        name = re.sub(rb"(?<![\x80-\xff])\\", b"/", name)
        path = name.replace(b"\\", rb"\x5c").decode("ascii", errors="backslashreplace")
    return re.sub(r"(?:^|(?<=/))(?:\./+)+|(?<=/)/+", "", path).replace("\0", r"\x00")


def _is_utf8(name: bytes) -> bool:
    return name.decode(errors="ignore").encode() == name


def _encoding_of(names: bytes) -> str | None:
    """Names are too short for a general detector, so only two clear cases are recognised."""
    words = b"".join(word for word in re.findall(rb"[A-Za-z\x80-\xff]+", names) if max(word) > 127)
    # In Western names most letters have no accent. Half of Shift-JIS's bytes, or more, are high.
    if 2 * sum(byte > 127 for byte in words) < len(words):
        for encoding in ("cp850", "cp1252"):
            text = names.decode(encoding, errors="replace")
            if not re.search("[^\0-\x7fÀ-ÖØ-öø-ÿ]|[a-z][À-Þ]", text):
                return encoding
    with suppress(UnicodeError):
        text = names.decode("cp932")
        if _JAPANESE.fullmatch(text) and text.encode("cp932") == names:  # else two may read alike
            return "cp932"
    return None
