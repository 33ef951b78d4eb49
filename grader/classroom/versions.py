"""The version of each exercise: what the course and the run's setting contribute to its trials."""

import msgspec

from grader.course.bank import Bank
from grader.course.lookalikes import read_tables
from grader.course.outline import Exercise
from grader.hashing import digest
from grader.judging.cache import Version
from grader.judging.course_code import course_code


class Versions:
    def __init__(self, bank: Bank, setting: str) -> None:
        self._bank, self._setting = bank, setting
        self._known: dict[str, Version] = {}

    def of(self, exercise: Exercise) -> Version:
        if exercise.id not in self._known:
            course = self._bank.course
            code, stored = course_code(course), read_tables(course, course.module(exercise.module))
            table = stored[0].by_exercise.get(exercise.name) if stored else None
            checks = code.of_checks(exercise, self._bank)
            self._known[exercise.id] = Version(
                digest((self._setting, exercise.imports, exercise.time, checks)),
                digest((code.of_symptoms(exercise), digest(msgspec.msgpack.encode(table)))),
            )
        return self._known[exercise.id]
