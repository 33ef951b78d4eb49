"""Writes the files that are about the whole class."""

from grader.classroom.store import GRADES, MOODLE_FEEDBACK, REPORT, UPLOAD, Store, write_if_changed
from grader.reports.grades import grades_csv
from grader.reports.moodle import feedback_zip
from grader.reports.pages import report_page
from grader.reports.roster import Roster
from grader.reports.summary import Outcome


def publish(store: Store, outcome: Outcome, roster: Roster | None) -> None:
    """Adds to the outcome which files there are, and what filling in the roster showed."""

    def write(name: str, purpose: str, data: bytes) -> None:
        write_if_changed(store.folder / name, data)
        outcome.files[purpose] = store.folder / name

    records = outcome.records
    write(GRADES, "Grades", grades_csv(records))
    if roster:
        sheet, notices = roster.filled_in(records)
        outcome.notices += notices
        write(UPLOAD, "Sheet to upload", sheet)
    elif (store.folder / UPLOAD).exists():
        outcome.notices.append(f"{UPLOAD} is from an earlier run. Give --roster to renew it.")
    on_moodle = [
        each for each in records if each.origin.platform == "moodle" and each.origin.user_id
    ]
    if on_moodle:
        pages = ((each.origin, store.page_path(each.student).read_bytes()) for each in on_moodle)
        write(MOODLE_FEEDBACK, "Feedback to upload", feedback_zip(pages))
    write(REPORT, "Report", report_page(records, outcome.notices))
    outcome.files["Students' pages"] = store.page_path(records[0].student).parent
