"""The zip to hand in."""

import io
import sys
import zipfile
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import msgspec

from grader.course.assignment import Assignment
from grader.course.support import checks_version
from grader.errors import UsageError
from grader.judging.marking import Marked, Marker
from grader.record import Record
from grader.storage import write_atomically
from grader.submission import manifest
from grader.submission.files import File
from grader.submission.finding import find_answers
from grader.submission.source import Source, Submission
from grader.submission.written import files_to_pack, written_answers

_MARK = b"Written by sgdkit pack"


def refuse_to_overwrite(answers: Path, target: Path) -> None:
    if target.exists() and not _is_an_earlier_pack(target):
        raise UsageError(f"{target} exists and is not a zip from sgdkit pack. Give another --out.")
    if answers.is_file() and zipfile.is_zipfile(answers):
        raise UsageError(f"{answers} is a zip already. Hand it in as it is, or pack its folder.")


def pack(submission: Submission, marker: Marker, target: Path) -> tuple[list[str], Record]:
    """Write the files that the answers consist of, and return their paths and their marks."""
    marked = marker.mark_in_detail(submission, target.stem)
    if marked.record.held:
        raise UsageError(" ".join(["Nothing was packed.", *marked.record.held]))
    paths = {
        *marked.files,
        *(source.name for source in _handed_in(marked, marker.assignment).values()),
    }
    marked.record.written = written_answers(submission, marker.assignment.questions)
    paths |= files_to_pack(submission, marked.record.written)
    described = {
        manifest.NAME: msgspec.json.format(
            msgspec.json.encode(_manifest_of(marked, marker.assignment))
        )
    }
    files = {path: submission.files[path] for path in sorted(paths)}
    # Code may find a file in ways that reading it does not show, so the selection is tried too.
    selection = find_answers(marker.course, [File(*each) for each in (files | described).items()])
    if marker.mark(selection, target.stem).score != marked.record.score:
        own = (path for path in submission.files if path not in submission.from_kit)
        files |= {path: submission.files[path] for path in own}
    write_atomically(target, _zipped(files | described))
    return list(files), marked.record


def _handed_in(marked: Marked, assignment: Assignment) -> dict[str, Source]:
    """The modules that are packed: all but the optional practice."""
    modules = marked.program.modules.items()
    return {key: it for key, it in modules if key.partition(".")[0] not in assignment.practice}


def _manifest_of(marked: Marked, assignment: Assignment) -> manifest.Manifest:
    files: dict[str, dict[str, None]] = {}
    for key, source in _handed_in(marked, assignment).items():
        files.setdefault(key.partition(".")[0], {})[source.name] = None
    return manifest.Manifest(
        assignment=assignment.name,
        checks={
            each.name: checks_version(assignment.course, each.name)
            for each in replace(assignment, practice=()).modules
        },
        python=sys.version_info[:2],
        files={module: list(paths) for module, paths in files.items()},
        passed=[each.id for each in marked.record.exercises if each.status == "passed"],
    )


def _zipped(files: Mapping[str, bytes]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.comment = _MARK
        for path, data in files.items():
            archive.writestr(path, data)
    return content.getvalue()


def _is_an_earlier_pack(path: Path) -> bool:
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as archive:
        return archive.comment == _MARK
