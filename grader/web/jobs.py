"""What the page asks of Python. A job has all the work, so any Python can take any job."""

import msgspec

from grader.web.launcher import Stopped
from grader.web.work import Work


class _Job(msgspec.Struct, tag_field="kind", tag=str.lower, kw_only=True):
    work: Work = {}
    stopped: dict[str, Stopped] = {}


class Check(_Job):
    exercise: str
    afresh: bool = False  # what ran out of time is tried again


class Experiment(_Job):
    name: str
    settings: dict[str, str]
    choice: int | None = None  # the student's prediction


class Execute(_Job):
    path: str


class Pack(_Job):
    pass


class Load(_Job):
    name: str
    content: bytes


JOBS = msgspec.json.Decoder(Check | Experiment | Execute | Pack | Load)
