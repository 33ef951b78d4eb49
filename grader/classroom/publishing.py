"""Writes the files that are about the whole class."""

from contextlib import suppress

from grader.classroom.changed_grades import offer_upload
from grader.classroom.feedback_zips import feedback_zips
from grader.classroom.roster import Roster
from grader.classroom.store import GRADES, REPORT, UPLOAD, ZIPS, Store, write_if_changed
from grader.errors import UsageError
from grader.platforms.next_steps import next_steps
from grader.reports.grades import grades_csv
from grader.reports.pages import report_page
from grader.reports.summary import Outcome

_UPLOADS = (UPLOAD, *ZIPS.values())
_PURPOSES = {
    GRADES: "Grades",
    UPLOAD: "Sheet to upload",
    **{name: f"{platform.title()} zip" for platform, name in ZIPS.items()},
    REPORT: "Report",
}


def publish(store: Store, outcome: Outcome, roster: Roster | None) -> None:
    """Adds to the outcome which files there are, what to do with them, and the sheet's notices."""
    records, sheet, left_out = outcome.records, None, set()
    if roster:
        upload = offer_upload(store.folder, roster, records)
        sheet, left_out, outcome.changed = upload.sheet, upload.left_out, upload.unsettled
        outcome.notices += upload.notices
    elif (store.folder / UPLOAD).exists():
        outcome.notices.append(f"An earlier {UPLOAD} is removed. Give --roster for a new one.")
    zips, notices = feedback_zips(store, [it for it in records if it.student not in left_out])
    outcome.notices += notices
    contents = {
        GRADES: grades_csv(records),
        UPLOAD: sheet,
        **{name: zips.get(platform) for platform, name in ZIPS.items()},
        REPORT: report_page(records, outcome.notices, outcome.changed),
    }
    _replace_all(store, contents)
    paths = {name: store.folder / name for name, data in contents.items() if data is not None}
    outcome.files |= {_PURPOSES[name]: path for name, path in paths.items()}
    outcome.files["Students' pages"] = store.page_path(records[0].student).parent
    outcome.steps = next_steps(
        {each.origin.platform for each in records},
        roster.platform if roster else None,
        paths.get(UPLOAD),
        {platform: paths[ZIPS[platform]] for platform in zips},
    )


def withdraw_sheets(store: Store) -> None:
    """Call this before a mark changes, so that no sheet with the old one is left to upload."""
    withdraw_uploads(store)
    with suppress(OSError):  # `publish` will name a file that is in use
        (store.folder / GRADES).unlink(missing_ok=True)


def withdraw_uploads(store: Store) -> None:
    for name in _UPLOADS:
        with suppress(OSError):  # `publish` will name a file that is in use
            (store.folder / name).unlink(missing_ok=True)


def _replace_all(store: Store, contents: dict[str, bytes | None]) -> None:
    """A file without content is removed. One that cannot be replaced does not stop the others."""
    failures: dict[str, OSError] = {}
    for name, data in contents.items():
        try:
            if data is None:
                (store.folder / name).unlink(missing_ok=True)
            else:
                write_if_changed(store.folder / name, data)
        except OSError as error:
            failures[name] = error
    if not failures:
        return
    if failures.keys() & _UPLOADS:
        withdraw_uploads(store)
    causes = [
        f"{store.folder / name} is out of date, and cannot be replaced. Close it in Excel, or "
        "wherever it is open."
        if isinstance(error, PermissionError)
        else f"{store.folder / name} cannot be written: {error.strerror}."
        for name, error in failures.items()
    ]
    raise UsageError(
        f"{' '.join(causes)} Then run the same command again, before you upload anything. "
        "All marks are saved."
    )
