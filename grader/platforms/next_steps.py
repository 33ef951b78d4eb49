"""What the instructor does on their platform with the files that `grade` wrote."""

from collections.abc import Collection, Mapping
from pathlib import Path

_FOR_SHEET = {
    "canvas": "In Canvas, open Grades, choose Import, and give it {}. Check that the preview "
    "changes only this assignment, and save. For group work, one member's grade reaches the whole "
    "group.",
    "moodle": 'In Moodle, choose "Upload grading worksheet", and give it {}. If Moodle skips '
    'students although the worksheet is fresh, tick "Allow updating records that have been '
    'modified more recently...".',
    "blackboard": 'In Blackboard\'s Grade Center, choose "Work Offline" and "Upload" (in Ultra, '
    '"Upload Gradebook"), and give it {}. Check that the preview names only this column.',
    "brightspace": 'In Brightspace, open Grades, choose "Enter Grades" and "Import", and give it '
    "{}. Check that the preview changes only this item.",
    "list": "Copy the scores in {} into your platform's own grade sheet.",
}
_TO_GET_SHEET = {
    "canvas": "In Canvas, open Grades, and choose Export.",
    "moodle": 'In Moodle, choose "Download grading worksheet".',
    "blackboard": 'In Blackboard\'s Grade Center, choose "Work Offline" and "Download". Select '
    'this column, and tick "Include Comments for this Column".',
    "brightspace": "In Brightspace, open Grades, and choose Export, with Points grade, Last Name "
    "and First Name ticked.",
}
_FOR_FEEDBACK = {
    "canvas": 'On the assignment\'s page, choose "Re-Upload Submissions", and give it {}. Each '
    "upload adds a comment for everybody in the zip.",
    "moodle": 'After the grades, choose "Upload multiple feedback files in a zip", and give it {}.',
    "brightspace": 'On the assignment\'s Submissions page, choose "Add Feedback Files", and give '
    "it {}. Then publish the feedback.",
}
_GRADE_AGAIN = "Grade again with that file as --roster, and upload the sheet that this writes."
_FRESH_ROSTER = (
    "If grades or comments have changed in {} since your roster was downloaded, download it anew "
    "and give it as --roster. Only then can the upload spare them."
)
_NO_FILES = (
    "Blackboard takes no feedback files in bulk, so pass on the students' pages yourself. A roster "
    "that was downloaded with its comments gets a short comment for each student."
)


def next_steps(
    downloads: Collection[str],
    roster: str | None,
    sheet: Path | None,
    zips: Mapping[str, Path],
) -> list[str]:
    """`downloads` are the platforms that the hand-ins came from, and `roster` is the sheet's."""
    if roster and sheet:
        steps = [] if roster == "list" else [_FRESH_ROSTER.format(roster.title())]
        steps.append(_FOR_SHEET[roster].format(sheet))
    else:
        steps = [f"{step} {_GRADE_AGAIN}" for it, step in _TO_GET_SHEET.items() if it in downloads]
    steps += [_FOR_FEEDBACK[platform].format(path) for platform, path in zips.items()]
    return steps + [_NO_FILES] * ("blackboard" in downloads)
