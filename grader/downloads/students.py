"""Makes hand-ins from entries, each of which is one student's work or a section of several."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from glob import escape

from grader.downloads import layout
from grader.downloads.naming import NameMatcher
from grader.errors import UsageError
from grader.handins.entries import Entry, Modules
from grader.handins.handin import HandIn
from grader.platforms import canvas, gradescope
from grader.platforms.attempts import latest_attempts
from grader.platforms.recognising import is_platform_download, label_names, labels_of
from grader.rosters.mentions import Match
from grader.rosters.people import People
from grader.words import some_of, words

_DECLARE = "Say whose work is whose with --roster FILE or --students GLOB"
_RENAME = "Rename it to the student's id or login, or say whose it is in `sgdkit review`."


@dataclass
class HandInBuilder:
    modules: Modules
    people: People | None
    is_known: Callable[[str], bool]  # from an earlier run
    passed_over: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.names = NameMatcher(self.people, self.modules)

    def hand_ins_from(
        self, entries: list[Entry], folder: str, are_declared: bool = False
    ) -> list[HandIn]:
        """`folder` is where they lie. Entries that --students declares are never sections."""
        if gradescope.is_export(entries):
            return gradescope.hand_ins_in(entries)
        hand_ins, entries = self._from_platform(entries, are_declared)
        neutral = self.names.neutral_words(entries)
        owners: dict[Entry, Match] = {}
        loose = []
        for entry in entries:
            match = self.names.owner(entry, neutral)
            if not are_declared and self._is_section(entry, match):
                hand_ins += self.hand_ins_from(entry.children, entry.stem)
            elif entry.has_course_name:
                loose.append(entry)
            elif (
                entry.may_hold_work
                or match.person is not None
                or not (entry.is_file or self.people)
            ):
                owners[entry] = match
            else:
                self.passed_over.append(entry.path)
        if loose:
            hand_ins.append(_unowned_files(loose, folder or "input"))
        return hand_ins + self._grouped(owners, are_declared)

    def hand_in(self, entries: list[Entry], match: Match, is_declared: bool = False) -> HandIn:
        """One student's entries. It is held unless we know whose they are."""
        first = entries[0]
        items = (
            first.own_items if len(entries) == 1 else [it for each in entries for it in each.items]
        )
        hand_in = HandIn(_name(entries, match), items, entries=[each.path for each in entries])
        if self.people and match.person is not None:
            hand_in.person = self.people.label(match.person)
            if match.is_partial:
                hand_in.flags.append(f"Taken for {hand_in.person}, by that part of the name alone.")
        elif self.people:
            doubt = match.doubt or "fits nobody on the roster"
            hand_in.held.append(f"The name {first.path} {doubt}. {_RENAME}")
        elif not is_declared and (names := layout.students_in(first)):
            hand_in.held.append(
                f"{first.path} looks like the work of several students: {some_of(names, 4)}. "
                f"{_how_to_declare(first)}"
            )
        return hand_in

    def _from_platform(
        self, entries: list[Entry], are_declared: bool
    ) -> tuple[list[HandIn], list[Entry]]:
        """The hand-ins whose names a platform made, and the other entries."""
        labels = labels_of(label_names(entries), self.people)
        if len(platforms := {label.origin.platform for label in labels.values()}) > 1:
            mixed = " and ".join(sorted(each.title() for each in platforms))
            raise UsageError(f"The input mixes names from {mixed}. Grade each download by itself.")
        hand_ins = latest_attempts(labels, entries)
        for hand_in in hand_ins:
            if not (are_declared or (self.people and self.people.owners_of_origin(hand_in.origin))):
                canvas.hold_if_several(hand_in, self.modules, is_alone=len(hand_ins) == 1)
        return hand_ins, [each for each in entries if each.name not in labels]

    def _is_section(self, entry: Entry, match: Match) -> bool:
        """Whether this entry holds several people's hand-ins, and is not one itself."""
        if not entry.children:
            return False
        if match.people:  # a section may be named after its tutor
            return bool(layout.students_in(entry)) and len(self.names.people_in(entry.children)) > 1
        if is_platform_download(entry.children, self.people) and (
            self.people or layout.students_in(entry)
        ):
            return True
        work = layout.work_in(entry.children)
        if self.people:
            # Beside the course's files one name may be a coincidence: adam/ may be the optimiser.
            needed = 2 if any(each.has_course_name for each in work) else 1
            return len(self.names.people_in(work)) >= needed
        was_split = not self.is_known(entry.stem) and not layout.is_one_student(entry.children)
        return was_split and any(self.is_known(each.stem) for each in work)

    def _grouped(self, owners: dict[Entry, Match], are_declared: bool) -> list[HandIn]:
        """Entries go together if they are one person's, of one series, or of one name."""
        series = {each: rest for rest, own in layout.file_series([*owners]).items() for each in own}
        groups: dict[int | str, list[Entry]] = defaultdict(list)
        for entry, match in owners.items():
            key = series.get(entry, entry.stem) if match.person is None else match.person
            groups[key].append(entry)
        hand_ins: dict[Entry, HandIn] = {}  # by their first entries
        for group in groups.values():
            if not any(each.may_hold_work or each.is_folder for each in group):
                self.passed_over += [each.path for each in group]
                continue
            for parts in [group] if layout.belong_together(group) else [[each] for each in group]:
                hand_ins[parts[0]] = self.hand_in(parts, owners[group[0]], are_declared)
        if not self.people:
            for entry in hand_ins.keys() & series.keys():
                _name_series(hand_ins[entry], series[entry], are_declared)
            if not are_declared:
                self._hold_possible_sections(hand_ins)
        return list(hand_ins.values())

    def _hold_possible_sections(self, hand_ins: dict[Entry, HandIn]) -> None:
        by_name = {each.student: each for each in hand_ins.values()}
        for entry, inner in layout.possible_sections([*hand_ins], self.names.course_words).items():
            reason = (
                f"{inner.path} may be the work of {entry.stem}, or of {inner.stem}. "
                f"{_how_to_declare(entry)}"
            )
            # It may be a later hand-in of a student who has another here, so both are held.
            for hand_in in filter(None, (hand_ins[entry], by_name.get(inner.stem))):
                hand_in.held = hand_in.held or [reason]


def _name(entries: list[Entry], match: Match) -> str:
    """The hand-in's name: the entries' own if it names the person, else the part that matched."""
    stem = entries[0].stem
    says_so = all(word in "".join(words(stem)) for word in words(match.text))
    is_shared = all(each.stem == stem for each in entries)
    return stem if match.person is None or (is_shared and says_so) else match.text


def _how_to_declare(entry: Entry) -> str:
    name = entry.name.rstrip("/")
    return (
        f"{_DECLARE}: --students '*' if {name} is one student's, and if not, "
        f"--students '*' --students '{escape(name)}/*'."
    )


def _unowned_files(entries: list[Entry], folder: str) -> HandIn:
    paths = [each.path for each in entries]
    reason = (
        f"Nothing says whose these are: {some_of(paths)}. "
        "Move them into their student's folder, or out of the input."
    )
    return HandIn(f"{folder} (loose files)", [], held=[reason], entries=paths)


def _name_series(hand_in: HandIn, rest: str, is_declared: bool) -> None:
    hand_in.student = rest
    if not is_declared:
        hand_in.held.append(
            f"{some_of(hand_in.entries, 4)} look like one student's files. "
            f"{_DECLARE}: '*' if they are."
        )
