"""Splits a download into hand-ins, by the platform's names, the roster or --students."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path

from grader.archives.decompressing import Refused
from grader.archives.items import Item, by_first_name, file_item, list_folder, name_of
from grader.archives.reading import list_download
from grader.course.assignment import Assignment
from grader.downloads import layout
from grader.downloads.confirming import confirm
from grader.downloads.students import HandInBuilder
from grader.errors import UsageError
from grader.handins.entries import Entry, entries_of, stem_of
from grader.handins.handin import HandIn
from grader.platforms import gradescope, nbgrader
from grader.platforms.recognising import is_platform_download, label_names, labels_of
from grader.rosters.people import People
from grader.submission.files import is_code
from grader.words import some_of

_ESCAPING = ("/", "../")  # the top-level names of an archive's members that escape from it

_Glob = list[str]  # a pattern for each remaining level of folders


@dataclass(frozen=True)
class Download:
    hand_ins: list[HandIn]  # one student may have several, from different entries
    notices: list[str]  # for the instructor, on what is in no hand-in
    passed_over: list[str]


def read_download(
    path: Path,
    assignment: Assignment,
    people: People | None = None,
    students: Sequence[str] = (),
    is_known: Callable[[str], bool] = lambda _student: False,
) -> Download:
    """`students` are the globs of --students. `is_known` recognises students of earlier runs."""
    if not path.exists():
        raise UsageError(f"There is no folder or zip {path}.")
    resolved = path.resolve()
    name = name_of(resolved) if resolved.is_dir() else stem_of(name_of(path))
    try:
        items = _list(resolved, path.name, assignment.name)
    except Refused as reason:
        raise UsageError(f"Cannot grade {path}: {reason}.") from None
    splitter = _Splitter(assignment, HandInBuilder(assignment.course.names, people, is_known))
    globs = [[part for part in each.split("/") if part not in ("", ".")] for each in students]
    hand_ins = splitter.split(name, items, [glob for glob in globs if glob])
    notices, passed_over = splitter.notices, splitter.builder.passed_over
    if passed_over:
        notices.append(f"Passed over, as no hand-in: {some_of(sorted(passed_over), 50)}.")
    if not hand_ins:
        fitting = f" that fit --students {' or '.join(students)}" if students else ""
        raise UsageError(" ".join([f"There are no hand-ins in {path}{fitting}.", *notices]))
    if people:
        confirm(hand_ins, people)
    return Download(sorted(hand_ins, key=lambda hand_in: hand_in.student), notices, passed_over)


def _list(resolved: Path, name: str, assignment: str) -> list[Item]:
    """If the input is one student's folder of a download, its name stays part of the paths."""
    if not resolved.is_dir():
        return [file_item(resolved)] if is_code(name) else list_download(resolved)
    items, folder = list_folder(resolved), f"{name_of(resolved)}/"
    is_labelled = labels_of([folder]) and not labels_of([*by_first_name(items)])
    prefix = folder if is_labelled else nbgrader.prefix_of(resolved, assignment)
    return [item.at(prefix + item.path) for item in items] if prefix else items


@dataclass
class _Splitter:
    """Finds the list of students in an input."""

    assignment: Assignment
    builder: HandInBuilder
    notices: list[str] = field(default_factory=list)

    def split(
        self, name: str, items: list[Item], globs: list[_Glob], top: str = ""
    ) -> list[HandIn]:
        """The hand-ins of the input, or of a folder or archive that only wraps it."""
        if (submitted := nbgrader.submitted_in(items, self.assignment.name)) is not None:
            return self._from_nbgrader(submitted, globs)
        entries = entries_of(items, self.builder.modules, top)
        self.builder.passed_over += [each.path for each in entries if each.name in _ESCAPING]
        entries = [each for each in entries if each.name not in _ESCAPING]
        is_plain = not is_platform_download(entries, self.builder.people)
        candidates = [each for each in entries if each.is_folder or each.may_hold_work]
        only = candidates[0] if len(candidates) == 1 else None
        if is_plain and only and self._is_wrapper(only, name, globs):
            self.builder.passed_over += [each.path for each in entries if each is not only]
            return self.split(only.stem, only.contents, globs, f"{only.path.rstrip('/')}/")
        if globs:
            return self._by_globs(entries, globs)
        if is_plain and (hand_in := self._as_one_hand_in(name, items, entries)):
            self.notices.append(f"{name} was taken for one student's work.")
            return [hand_in]
        return self.builder.hand_ins_from(entries, name)

    def _from_nbgrader(self, submitted: list[Item], globs: list[_Glob]) -> list[HandIn]:
        folder = nbgrader.choose_folder(submitted, self.assignment, globs)
        hand_ins, notices = nbgrader.hand_ins_in(submitted, folder)
        if folder != self.assignment.name:
            self.notices.append(f"nbgrader's {folder} was graded as {self.assignment.name}.")
        self.notices += notices
        return hand_ins

    def _is_wrapper(self, entry: Entry, outer_name: str, globs: list[_Glob]) -> bool:
        """Whether the input's only folder or archive is a mere wrapper, and no student's."""
        name, inner = entry.name.rstrip("/"), entry.children
        if self.builder.names.is_someones(entry.stem) or [name] in globs:
            return False
        if any(glob[1:] and glob[0] != "*" and fnmatchcase(name, glob[0]) for glob in globs):
            return False
        labels = labels_of(label_names(inner))
        # Zipping a folder puts a folder of the same name around everything.
        is_named_alike = entry.stem == outer_name
        # A student may name their own files as Canvas would.
        is_download = any(
            it.origin.platform != "canvas" or not entry.is_folder for it in labels.values()
        )
        return (
            (is_named_alike and bool(labels or not all(each.is_file for each in inner)))
            or is_download
            or gradescope.is_export(inner)
            or nbgrader.submitted_in(entry.contents, self.assignment.name) is not None
            or bool(layout.students_in(entry))
        )

    def _as_one_hand_in(self, name: str, items: list[Item], entries: list[Entry]) -> HandIn | None:
        """The whole input as one hand-in, if its name or shape says so and nobody else is in it."""
        names = self.builder.names
        if not (names.is_someones(name) or layout.is_one_student(entries)):
            return None
        inside = [item.at(f"{name}/{item.path}") for item in items]
        whole = Entry(f"{name}/", inside, self.builder.modules)
        owner = names.owner(whole, names.course_words)
        if names.people_in(entries) - {*owner.people}:
            return None
        return self.builder.hand_in([whole], owner)

    def _by_globs(self, entries: list[Entry], globs: list[_Glob]) -> list[HandIn]:
        hand_ins, chosen = [], []
        for entry in entries:
            name = entry.name.rstrip("/")
            matching = [glob for glob in globs if glob[0] == name or fnmatchcase(name, glob[0])]
            deeper = [glob[1:] for glob in matching if len(glob) > 1]
            # A student's own folder may lie where the pattern expects a section.
            is_work = bool(deeper) and layout.is_one_student(entry.children)
            if deeper and entry.children and not is_work:
                hand_ins += self._by_globs(entry.children, deeper)
            elif is_work or any(len(glob) == 1 for glob in matching):
                chosen.append(entry)
            else:
                self.builder.passed_over.append(entry.path)
        return hand_ins + self.builder.hand_ins_from(chosen, "", are_declared=True)
