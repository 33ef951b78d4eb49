"""Reads the user's own answers in the way that `grade` would."""

from pathlib import Path

from grader.errors import UsageError
from grader.handins.handin import HandIn
from grader.handins.items import list_folder
from grader.handins.reading import read_hand_in, read_path
from grader.submission.finding import may_hold_answers
from grader.submission.source import Submission


def read_own_work(path: Path) -> Submission:
    """Of a folder only the code counts: a zip that lies in it is an earlier `pack`."""
    if path.is_dir():
        code = [item for item in list_folder(path) if may_hold_answers(item.path)]
        submission = read_hand_in(HandIn(path.name, code))
        reasons = submission.flags if code else []
    else:
        submission = read_path(path)
        reasons = submission.flags
    if not submission.modules:
        raise UsageError(" ".join([f"There are no answers in {path}.", *reasons]))
    return submission
