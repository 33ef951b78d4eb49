"""A student's work as the page keeps it, and its way into and out of a zip."""

import posixpath
import zlib
from contextlib import suppress
from pathlib import Path
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, is_zipfile

import msgspec

from grader.course.assignment import Assignment
from grader.errors import UsageError
from grader.handins.reading import read_path
from grader.record import WrittenAnswer
from grader.submission import answer_sheet
from grader.submission.files import File, folder_of, stem
from grader.submission.finding import find_answers, written_in
from grader.submission.published import FOLDER as PUBLISHED
from grader.submission.published import is_as_published, solved_in
from grader.submission.source import Submission
from grader.submission.written import written_answers

# An item's name is its kind, a colon, and a path or a question's id. Data is in Base64.
Work = dict[str, str]
TEXT, DATA, ANSWER = "text:", "data:", "answer:"
_REST = ".sgdkit/rest.json"  # in a folder that grading passes over
_MAX_REST_BYTES = 20 * 2**20


class _Rest(msgspec.Struct):
    work: Work
    format: int = 1


def submission_of(work: Work, assignment: Assignment) -> Submission:
    files = {path: text.encode() for path, text in _of_kind(TEXT, work).items()}
    files |= {path: msgspec.convert(text, bytes) for path, text in _of_kind(DATA, work).items()}
    if assignment.questions:
        files[answer_sheet.NAME] = _sheet(_of_kind(ANSWER, work), assignment).encode()
    return find_answers(assignment.course, [File(*each) for each in files.items()])


def add_the_rest(packed: Path, work: Work, assignment: Assignment) -> None:
    """The zip is also the only backup, so it gets all that would not come back as it is."""
    written = _answered(written_answers(submission_of(work, assignment), assignment.questions))
    with ZipFile(packed, "a", ZIP_DEFLATED) as archive:
        present = {kind + path for path in archive.namelist() for kind in (TEXT, DATA)}
        present |= {name for name, text in written.items() if text == work.get(name, "").strip()}
        rest = {name: text for name, text in work.items() if name not in present}
        if begun := _without_stubs(rest, assignment):
            archive.writestr(_REST, msgspec.json.encode(_Rest(begun)))


def work_in(path: Path, assignment: Assignment) -> Work:
    """What a zip or a file holds, without untouched stubs. All of it can be read, or none is."""
    found = read_path(path, assignment.course)
    if unread := [each.sentence for each in found.unread if each.may_be_work]:
        raise UsageError(" ".join(unread[:3]))
    answers = written_answers(found, assignment.questions)
    work = _answered(answers) | _rest_in(path)
    if not (found.copies or work):
        raise UsageError(f"{path.name} has no answers to this course's exercises.")
    # The reader keeps a zip without code among the files, since an answer might open it.
    read = {path.name, *(name for each in answers for name in each.file.split("\n"))}
    for name, place in _places(found, work).items():
        if source := found.sources.get(name):
            work[TEXT + place] = source.text
        elif name not in read and place != answer_sheet.NAME:
            work |= _item(place, found.files[name])
    if not (work := _without_stubs(work, assignment)):
        raise UsageError(f"{path.name} holds only the exercises as they were handed out.")
    return work


def _answered(answers: list[WrittenAnswer]) -> Work:
    return {ANSWER + each.id: each.text for each in answers if each.state == "answered"}


def _rest_in(path: Path) -> Work:
    if not is_zipfile(path):
        return {}
    try:
        with ZipFile(path) as archive:
            if _REST not in archive.namelist():
                return {}
            rest = msgspec.json.decode(archive.open(_REST).read(_MAX_REST_BYTES), type=_Rest)
        for text in _of_kind(DATA, rest.work).values():
            msgspec.convert(text, bytes)
    except (BadZipFile, EOFError, RuntimeError, zlib.error, msgspec.MsgspecError):
        raise UsageError(f"{path.name} is damaged: its {_REST} cannot be read.") from None
    return rest.work


def _without_stubs(work: Work, assignment: Assignment) -> Work:
    stubs = {f"{TEXT}{it.name}.py": it.stub.read_text("utf-8") for it in assignment.modules}
    return {name: text for name, text in work.items() if text != stubs.get(name)}


def _places(found: Submission, rest: Work) -> dict[str, str]:
    """Where each file goes. A module's fullest copy takes the editor's name, unless work has it."""
    names = found.course.exercise_names
    published = {it.name for it in found.sources.values() if is_as_published(it, names)}
    own = {key: it for key, it in found.modules.items() if it.name not in published}
    places = {
        path: f"{PUBLISHED}/{solved_in(found.sources[path])[0].partition('.')[0]}.py"
        for path in published
    }
    top = folder_of(posixpath.commonprefix([each.name for each in own.values()]))
    # A file with several modules goes to the one that it is named after.
    for module, source in sorted(own.items(), key=lambda each: stem(each[1].name) != each[0]):
        name = f"{module}.py"
        holder = found.sources.get(top + name, source)
        is_rival = holder is not source and holder.name not in published
        if not (TEXT + name in rest or (is_rival and written_in(found.course, holder, module))):
            places.setdefault(source.name, name)
    for path in found.files:
        is_notebook = path in found.sources and bool(found.sources[path].cells)
        place = path.removeprefix(top) + ".py" * is_notebook
        if path.startswith(top) and path not in found.from_kit and place not in places.values():
            places.setdefault(path, place)
    return places


def _item(path: str, data: bytes) -> Work:
    with suppress(UnicodeDecodeError):
        if not {"\0", "\r"} & set(text := data.decode()):  # the editor would change those
            return {TEXT + path: text}
    return {DATA + path: msgspec.to_builtins(data)}


def _sheet(answers: dict[str, str], assignment: Assignment) -> str:
    ids = [each.id for each in assignment.questions]

    def as_text(line: str) -> str:
        """One that would be taken for a question's heading is quoted."""
        return f"> {line}" if len([*answer_sheet.sections(line, ids)]) > 1 else line

    sheet = answer_sheet.INTRODUCTION
    for question in assignment.questions:
        text = "\n".join(map(as_text, answers.get(question.id, "").strip().splitlines()))
        sheet += f"\n{answer_sheet.asked(question)}\n\n{text or answer_sheet.PLACEHOLDER}\n"
    return sheet


def _of_kind(kind: str, work: Work) -> dict[str, str]:
    return {name.removeprefix(kind): text for name, text in work.items() if name.startswith(kind)}
