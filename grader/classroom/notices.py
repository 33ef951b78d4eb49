"""What a run tells the instructor about records that it kept, moved or left out."""

from collections.abc import Mapping
from pathlib import Path

from grader.classroom.current import Plan
from grader.classroom.fingerprints import Fingerprints
from grader.record import Record
from grader.words import some_of


def on_records(
    records: Mapping[str, Record], plan: Plan, damaged: list[Path], fingerprints: Fingerprints
) -> list[str]:
    """These stay true after the run, so the report keeps them."""
    kept = plan.kept(records)
    return listed(
        {
            "Kept from an earlier run, and not from this input": [each.student for each in kept],
            "Of those, graded under other checks or settings": [
                each.student
                for each in kept
                if not (fingerprints.is_current(each) or fingerprints.lacks_only_the_points(each))
            ],
            "Damaged or misnamed records, left out of the grades": [each.name for each in damaged],
            "Packed with older checks, and graded with the present ones": [
                name for name, each in sorted(records.items()) if each.older_checks
            ],
        }
    )


def on_moves(plan: Plan) -> list[str]:
    return listed(
        {
            "Now under a new name": [name for name, heir in plan.retired.items() if heir],
            "No longer a row, as the input is now read in another way": [
                name for name, heir in plan.retired.items() if not heir
            ],
            "Not graded again, as another input held a later hand-in of theirs": plan.outdated,
            "Graded in place of another input's hand-in of theirs, whose record is now in "
            "replaced/": plan.replacing,
        }
    )


def listed(students: Mapping[str, list[str]]) -> list[str]:
    """A line for each title that has any."""
    return [f"{title}: {some_of(names)}." for title, names in students.items() if names]
