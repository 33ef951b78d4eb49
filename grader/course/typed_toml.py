"""Reads a TOML file into msgspec's structs."""

import tomllib
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from grader.errors import UsageError

Schema = TypeVar("Schema")


def read_toml(path: Path, schema: type[Schema]) -> Schema:
    """A missing file counts as empty. The result is cached, and must not be changed."""
    return parse_toml(path, bytes_if_there(path), schema)


def parse_toml(path: Path, data: bytes, schema: Any) -> Any:
    """`path` is only for the error message."""
    try:
        return _parsed(data, schema)
    except UnicodeDecodeError:
        raise UsageError(f"{path} is not in UTF-8. Save it in that encoding.") from None
    except ValueError as error:
        raise UsageError(f"{path}: {error}") from None


def bytes_if_there(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return b""


@lru_cache(maxsize=20_000)  # each student may have a file of decisions
def _parsed(data: bytes, schema: Any) -> Any:
    return msgspec.convert(tomllib.loads(data.decode("utf-8-sig")), schema)
