"""The version of each exercise: what the course and the run's setting contribute to its trials."""

import msgspec

from grader.course.bank import Bank
from grader.course.check_definition import checks_of
from grader.course.lookalikes import read_tables
from grader.course.outline import Exercise
from grader.hashing import digest
from grader.judging.cache import Version
from grader.judging.course_code import CourseCode


class Versions:
    def __init__(self, bank: Bank, setting: str) -> None:
        self._course, self._code, self._setting = bank.course, CourseCode(bank), setting
        self._known: dict[str, Version] = {}

    def of(self, exercise: Exercise) -> Version:
        if exercise.id not in self._known:
            course, code = self._course, self._code
            stored = read_tables(course, course.module(exercise.module))
            table = stored[0].by_exercise.get(exercise.name) if stored else None
            checks = checks_of(course, exercise)
            setting = self._setting, exercise.imports, exercise.time
            trials = digest((setting, code.of_trials(checks)))
            self._known[exercise.id] = Version(
                trials,
                digest((trials, code.of_checks(exercise.module, checks))),
                digest((code.of_symptoms(exercise), digest(msgspec.msgpack.encode(table)))),
            )
        return self._known[exercise.id]
