"""Changes the files of decisions, keeping the comments that a person wrote."""

import re
import uuid
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.items import Table

from grader.course.typed_toml import bytes_if_there, parse_toml
from grader.storage import write_atomically

Keys = tuple[str | int, ...]  # the path from the top of a file to one of its tables
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff]")


def change(path: Path, schema: Any, changes: Mapping[Keys, Mapping[str, Any] | None]) -> None:
    """Sets the values in each table, which is made if need be. None removes a value, or a table."""
    document = tomlkit.parse(_text_of(path))
    marker = uuid.uuid4().hex
    for keys, values in changes.items():
        parent: Any = document
        for key in keys[:-1]:
            if isinstance(key, str) and key not in parent:
                parent[key] = {}
            parent = parent[key]
        last = keys[-1]
        if isinstance(last, str) and last not in parent:
            if values is not None:
                parent[last] = _plain(values)
        elif values is not None:
            table = parent[last]
            for name in [name for name in values if values[name] is None and name in table]:
                del table[name]
            table.update(_plain(values))
        elif isinstance(parent[last], Table) and not parent[last].is_super_table():
            # tomlkit counts the comments above the next table as part of this one, and would delete
            # them with it. So it is emptied and marked, and its header is cut from the text below.
            for name in list(parent[last]):
                del parent[last][name]
            parent[last][marker] = 0
        else:
            del parent[last]
    emptied = rf"^[ \t]*\[.*\n((?:[ \t]*(?:#.*)?\n)*)[ \t]*{marker} = 0\n?"
    _write(path, schema, re.sub(emptied, r"\1", document.as_string(), flags=re.MULTILINE))


def append(path: Path, schema: Any, tables: Mapping[str, Any], introduction: str = "") -> None:
    """Appends text, since tomlkit is slow on a long file. A new file gets the introduction."""
    before = _text_of(path) or introduction
    _write(path, schema, f"{before.rstrip()}\n\n{as_toml(tables)}")


def as_toml(tables: Mapping[str, Any]) -> str:
    return tomlkit.dumps(_plain(tables))


def _plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _plain(each) for key, each in value.items() if each is not None}
    if isinstance(value, list):
        return [*map(_plain, value)]
    return _CONTROL.sub("", value) if isinstance(value, str) else value


def _write(path: Path, schema: Any, text: str) -> None:
    parse_toml(path, text.encode(), schema)  # never write what could not be read back
    write_atomically(path, text.encode())


def _text_of(path: Path) -> str:
    return bytes_if_there(path).decode("utf-8-sig").replace("\r\n", "\n")
