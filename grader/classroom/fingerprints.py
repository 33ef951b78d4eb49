"""What decides whether a record is up to date: the course, the points, and the hand-in."""

import os
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from grader.handins.handin import HandIn
from grader.hashing import digest
from grader.judging.course_files import course_files, engine_digest, files_digest
from grader.judging.pool import Setup
from grader.record import Fingerprint, Record
from grader.storage import files_in


@dataclass(frozen=True)
class Fingerprints:
    """The hashes of one run, which a record's `Fingerprint` is compared with."""

    setting: str  # all that may bear on any trial: the software, the limits and the options
    without_checks: str  # that, the assignment less its points, and the course less its checks
    course: str  # that, and the checks
    points: str
    times: dict[Path, int]  # when each of the course's files was last changed

    @classmethod
    def of(cls, setup: Setup) -> "Fingerprints":
        assignment, course = setup.assignment, setup.assignment.course
        options = (
            course.imports,
            [float(each) for each in vars(assignment.limits).values()],
            setup.seed,
            setup.confinement,
            os.environ.get("SGDKIT_LAUNCHER"),
        )
        setting = digest((_software(), options))
        table = assignment.to_table() | {"points": None, "limits": None}
        table["questions"] = [(each.id, each.text) for each in assignment.questions]
        points = [float(each.points) for each in assignment.exercises]
        points += [float(each.points) for each in assignment.questions]
        times = {path: path.stat().st_mtime_ns for path in course_files(course)}
        checks = {each.checks for each in course.modules}
        checks |= {path for each in course.modules for path in files_in(each.support)}
        declared = [(each.id, each.imports, each.time) for each in course.exercises]
        others = files_digest(path for path in times if path not in checks)
        without_checks = digest((setting, table, assignment.title, declared, others))
        whole = digest((without_checks, files_digest(times)))
        return cls(setting, without_checks, whole, digest(points), times)

    def is_course_unedited(self) -> bool:
        """After an edit during the run, it is not known which checks a trial has had."""
        with suppress(OSError):
            return all(path.stat().st_mtime_ns == time for path, time in self.times.items())
        return False

    def of_hand_in(self, hand_in: HandIn) -> Fingerprint:
        return Fingerprint(self.course, self.points, hand_in.fingerprint())

    def is_current(self, record: Record) -> bool:
        """Whether it was graded under this course and these points."""
        stored = Fingerprint.of(record)
        return (stored.course, stored.points) == (self.course, self.points)

    def lacks_only_the_points(self, record: Record) -> bool:
        stored = Fingerprint.of(record)
        has_other_points = stored.course == self.course and stored.points != self.points
        return has_other_points and not record.chosen_by_points


def is_graded_from(record: Record, hand_in: HandIn) -> bool:
    return Fingerprint.of(record).hand_in == hand_in.fingerprint()


def _software() -> str:
    """The engine, Python and every installed package, since checks may import any of those."""
    packages: set[str] = set()
    for folder in sys.path:
        with suppress(OSError):  # a folder's name has the version, and is far quicker to read
            packages.update(each.name for each in Path(folder).glob("*.*-info"))
    return digest((engine_digest(), sys.version, sorted(packages)))
