"""Reads the user's own answers in the way that `grade` would."""

from pathlib import Path

from grader.archives.decompressing import Refused
from grader.archives.items import Item, file_item, list_folder
from grader.archives.reading import list_archive
from grader.course.course import SOLUTIONS, Course
from grader.errors import UsageError
from grader.handins.handin import HandIn
from grader.handins.reading import read_hand_in, read_path
from grader.submission.files import is_code
from grader.submission.source import Submission


def read_own_work(path: Path, course: Course) -> Submission:
    """An archive of code that lies in the folder is an earlier `pack`, and is skipped."""
    if path.is_dir():
        items = [item for item in list_folder(path) if not item.is_archive or _is_data(item)]
        if path.resolve() == course.folder / SOLUTIONS:  # these include the bundled modules'
            taken = (each for each in course.modules if each.folder != course.folder)
            items += [file_item(each.solution) for each in taken]
        submission = read_hand_in(HandIn(path.name, items), course)
    else:
        submission = read_path(path, course)
    if not submission.copies:
        reasons = [each.sentence for each in submission.unread]
        raise UsageError(" ".join([f"There are no answers in {path}.", *reasons]))
    return submission


def _is_data(archive: Item) -> bool:
    try:
        return not any(each.is_archive or is_code(each.path) for each in list_archive(archive))
    except Refused:
        return False
