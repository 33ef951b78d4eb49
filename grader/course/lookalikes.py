"""Recognises a mistake by its outputs, which were recorded from the catalogue's answers.

A table has a row for each mistake and for common combinations, and a column for each attempt.
It keeps one number per wrong value, so it can ship in the kit without giving an answer away.
"""

import zlib
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from grader.course import bank
from grader.course.course import Course, Module
from grader.course.scaling import Factor, fit_factor
from grader.course.support import checks_version
from grader.course.symptoms import Attempt, Attempts
from grader.storage import cache_folder
from grader.worker.plain import Case, encode

UNKNOWN, PASSED, RAISED, MISSHAPEN, VALUE = range(5)
# One attempt's outcome. `form` is a hash of the exception's type, or of what is wrong and its size.
# `gap` is a weighted sum of the differences from the right value.
CELL = np.dtype([("kind", "u1"), ("form", "u1"), ("gap", "<f4")])
_TOLERANCE = 2e-4
_NOISE = 1e-12  # in place of a zero, as at a perfect fit. It differs from machine to machine
# So many matching values, all different, make a mistake certain even if other values differ.
_ENOUGH_MATCHES = 3


class Table(msgspec.Struct):
    texts: dict[str, str]  # the diagnosis for each name
    rows: list[list[str]]  # the names of each row's mistakes; single mistakes come first
    columns: list[tuple[str, int]]  # a check's name and a case's key
    cells: bytes  # compressed
    # Mistakes with a symptom in code, which names them. Their rows only keep a pair from matching.
    coded: list[str] = []
    # For making the next table from this one: each row's entries in the catalogue, and a hash of
    # all that each run's columns were made from.
    mistakes: list[tuple[int, ...]] = []
    versions: list[str] = []

    def unpacked(self) -> np.ndarray:
        cells = np.frombuffer(zlib.decompress(self.cells), CELL)
        return cells.reshape(len(self.rows), len(self.columns))


@dataclass(frozen=True)
class Match:
    names: list[str]
    shown_by: Attempt
    factor: Factor | None = None  # by which the answer differs from those mistakes


def file_name(course: Course, module: Module) -> str:
    return f"{module.name}-mistakes-{checks_version(course, module.name)}.msgpack"


class Tables(msgspec.Struct):
    """The tables of one module, as they are stored."""

    stamp: str  # of the solution, the mistakes and the cases that they were made from
    by_exercise: dict[str, Table]


def read_tables(course: Course, module: Module) -> list[Tables]:
    """Every stored copy. The one in the cache comes first, since it is the newer."""
    name = file_name(course, module)
    return _read_all(folder / name for folder in (cache_folder(), *bank.shipped_folders(course)))


def earlier_tables(course: Course, module: Module) -> list[Tables]:
    """Those that came with the course and the latest in the cache, for whatever checks."""
    pattern = f"{module.name}-mistakes-*.msgpack"
    cached = sorted(cache_folder().glob(pattern), key=lambda path: path.stat().st_mtime)
    shipped = (path for folder in bank.shipped_folders(course) for path in folder.glob(pattern))
    return _read_all([*cached[-1:], *shipped])


def _read_all(paths: Iterable[Path]) -> list[Tables]:
    found = []
    for path in paths:
        with suppress(OSError, msgspec.DecodeError):
            found.append(_decoded(path.read_bytes()))
    return found


@lru_cache(maxsize=16)  # each diagnosis reads its module's
def _decoded(data: bytes) -> Tables:
    return msgspec.msgpack.decode(data, type=Tables)


def key_of(check: str, case: Case) -> tuple[str, int]:
    given = {name: value for name, value in vars(case).items() if name != "known"}
    return check, zlib.crc32(encode(Case(**given)))


def cell_of(attempt: Attempt) -> tuple[int, int, float]:
    if attempt.raised:
        return RAISED, _hash_byte(attempt.raised.kind), 0
    if not attempt.mismatch:
        return PASSED, 0, 0
    actual, expected = _numbers(attempt.actual), _numbers(attempt.expected)
    if actual is None:
        return MISSHAPEN, _hash_byte(attempt.what), 0
    is_comparable = expected is not None and expected.size == actual.size
    with np.errstate(all="ignore"):
        gap = _weighted_sum(actual - expected if is_comparable and expected is not None else actual)
    return VALUE, _hash_byte(attempt.what, actual.size), float(np.clip(gap, -1e38, 1e38))


class Lookalikes:
    """Compares one answer's attempts with each row of a table."""

    def __init__(self, table: Table, attempts: Attempts) -> None:
        by_key = {key_of(each.check, each.case): each for each in attempts}
        columns = [column for column, key in enumerate(table.columns) if key in by_key]
        self._rows, self._attempts = table.rows, [by_key[table.columns[at]] for at in columns]
        self._recorded = table.unpacked()[:, columns]
        answer, recorded = (
            np.array([cell_of(each) for each in self._attempts], CELL),
            self._recorded,
        )
        self._coded, self.checks = table.coded, {each.check for each in self._attempts}
        # The masks below have a row for each recorded answer, and a column for each attempt.
        self._answer, self._known = answer, recorded["kind"] != UNKNOWN
        self._same_form = (recorded["kind"] == answer["kind"]) & (
            recorded["form"] == answer["form"]
        )
        self._agree = self._same_form & np.isclose(
            recorded["gap"], answer["gap"], _TOLERANCE, atol=_NOISE
        )
        self._evidence = self._agree & (answer["kind"] == VALUE)
        # Too many mistakes give zeros, infinities or NaN for those to point to one.
        self._distinctive = np.array([_is_distinctive(each) for each in self._attempts], bool)
        # A row is ruled out if the answer passes a case that this row fails.
        self._refuted = (self._known & ~self._agree & (answer["kind"] == PASSED)).any(axis=1)

    def for_all_checks(self) -> Match | None:
        """A single mistake that gives the very same outcome on every case."""
        is_same = (self._agree | ~self._known).all(axis=1) & self._evidence.any(axis=1)
        rows = [row for row in np.flatnonzero(is_same).tolist() if len(self._rows[row]) == 1]
        rows = [row for row in rows if self._rows[row][0] not in self._coded]
        return self._match(rows[0], self._evidence[rows[0]]) if rows else None

    def for_check(self, check: str) -> Match | None:
        """The mistakes that explain this check's wrong values, whatever else is wrong."""
        in_check = np.array([each.check == check for each in self._attempts], bool)
        wrong = in_check & (self._answer["kind"] == VALUE) & self._known
        matches = self._evidence & in_check & self._distinctive
        counts = np.array([len(set(self._answer["gap"][row].tolist())) for row in matches], int)
        is_most = 3 * (self._evidence & in_check).sum(axis=1) >= 2 * wrong.sum(axis=1)
        is_all = (self._agree | ~self._known)[:, in_check].all(axis=1)
        is_sure = (counts >= _ENOUGH_MATCHES) & is_most | (counts >= 2) & is_all
        if rows := self._best(np.flatnonzero(is_sure & ~self._refuted)):
            rows = [self._fewest_mistakes(row, in_check) for row in rows]
            # Of several that fit equally well, only what they have in common is certain.
            shared = [n for n in self._rows[rows[0]] if all(n in self._rows[row] for row in rows)]
            return (
                Match(shared, self._match(rows[0], matches[rows[0]]).shown_by) if shared else None
            )
        return None

    def scaled(self, check: str) -> Match | None:
        """A single mistake that explains this check's wrong values, up to a sign or a factor."""
        in_check = (
            np.array([each.check == check for each in self._attempts], bool) & self._distinctive
        )
        right = np.array([_expected_sum(each) for each in self._attempts])
        found: list[Match] = []
        singles = (row for row, names in enumerate(self._rows) if len(names) == 1)
        for row in (row for row in singles if self._rows[row][0] not in self._coded):
            columns = np.flatnonzero(in_check & self._same_form[row] & np.isfinite(right))
            if len(columns) > _ENOUGH_MATCHES and 3 * len(columns) >= 2 * in_check.sum():
                answer, recorded = (self._answer["gap"], self._recorded[row]["gap"]) + right
                attempts = [self._attempts[at] for at in columns]
                if factor := fit_factor(attempts, answer[columns] / recorded[columns], _TOLERANCE):
                    found.append(Match(self._rows[row], attempts[0], factor))
        return found[0] if len({each.names[0] for each in found}) == 1 else None

    def _fewest_mistakes(self, row: int, in_check: np.ndarray) -> int:
        """The row with the fewest of this one's mistakes that explains the check just as well."""
        explained, names = self._evidence[row] & in_check, set(self._rows[row])
        parts = (
            other
            for other, its_names in enumerate(self._rows)
            if set(its_names) < names and self._evidence[other][explained].all()
        )
        return next(parts, row)

    def _best(self, rows: Sequence[int] | np.ndarray) -> list[int]:
        """The rows with the most matches in the columns that all have, then the fewest mistakes."""
        if not len(rows):
            return []
        shared = self._known[rows].all(axis=0)
        ranks = {
            row: (int((self._evidence[row] & shared).sum()), -len(self._rows[row])) for row in rows
        }
        return [row for row in rows if ranks[row] == max(ranks.values())]

    def _match(self, row: int, columns: np.ndarray) -> Match:
        distinctive = columns & self._distinctive
        first = np.flatnonzero(distinctive if distinctive.any() else columns)
        ordinary = [at for at in first if not self._attempts[at].is_edge]
        return Match(self._rows[row], self._attempts[(ordinary or first)[0]])


def _numbers(value: Any) -> np.ndarray | None:
    if value is None or isinstance(value, str):
        return None
    with suppress(ValueError, TypeError):
        array = np.ravel(value)
        if array.dtype.kind == "U":
            return np.array([zlib.crc32(each.encode()) % 1009 for each in array.tolist()], float)
        return array.astype(float)
    return None


def _weighted_sum(values: np.ndarray) -> float:
    """With unequal weights, so that the order counts too."""
    weights = 1.5 + np.sin(np.arange(1, len(values) + 1))
    return float(np.nan_to_num(values, nan=3e9, posinf=5e9, neginf=-7e9) @ weights)


def _expected_sum(attempt: Attempt) -> float:
    actual, expected = _numbers(attempt.actual), _numbers(attempt.expected)
    if actual is None or expected is None or actual.size != expected.size:
        return np.nan
    return _weighted_sum(expected)


def _is_distinctive(attempt: Attempt) -> bool:
    values = _numbers(attempt.actual)
    return values is not None and bool(np.isfinite(values).all() and values.any())


def _hash_byte(*parts: object) -> int:
    return zlib.crc32(repr(parts).encode()) % 256
