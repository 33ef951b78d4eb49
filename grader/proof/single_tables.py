"""Keeps each exercise's table of mistakes by itself, so that mending one check remakes just one."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

import msgspec

from grader.course.bank import Bank
from grader.course.course import Course
from grader.course.lookalikes import Table
from grader.course.outline import Exercise
from grader.hashing import digest
from grader.judging.course_code import course_code
from grader.judging.course_files import engine_digest, files_digest
from grader.storage import cache_folder, write_atomically

_DECODER = msgspec.msgpack.Decoder(Table | None)


class SingleTables:
    """An exercise without such mistakes has None."""

    def __init__(self, course: Course) -> None:
        self._course, self._bank = course, Bank(course)
        course_code.cache_clear()  # each run reads the course afresh

    def read(self, exercises: Iterable[Exercise]) -> dict[Exercise, Table | None]:
        found = {}
        for exercise in exercises:
            with suppress(OSError, msgspec.DecodeError):
                found[exercise] = _DECODER.decode(self._path(exercise).read_bytes())
        return found

    def keep(self, tables: Mapping[Exercise, Table | None]) -> None:
        for exercise, table in tables.items():
            with suppress(OSError):  # without a cache, it is only slower
                if not (path := self._path(exercise)).exists():
                    write_atomically(path, msgspec.msgpack.encode(table))

    def _path(self, exercise: Exercise) -> Path:
        code, module = course_code(self._course), self._course.module(exercise.module)
        made_from = (
            engine_digest(),
            code.of_checks(exercise, self._bank),
            code.of_symptoms(exercise),
            files_digest([module.solution, module.mistakes]),
        )
        return cache_folder() / "tables" / f"{exercise.id}-{digest(made_from)}.msgpack"
