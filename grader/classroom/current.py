"""Gives each student one current hand-in, among those of this input and of earlier runs."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

from msgspec.structs import replace

from grader.classroom.store import Store
from grader.downloads.download import Download
from grader.handins.entries import code_in, stem_of
from grader.handins.handin import HandIn
from grader.record import Origin, Record
from grader.rosters.people import People
from grader.rosters.tables import HANDED_IN_AS
from grader.words import some_of, words

_ANOTHER = " (another)"  # ends the name of a hand-in that may be a namesake's
_Key = tuple[str, str]


@dataclass
class Plan:
    hand_ins: dict[str, HandIn] = field(default_factory=dict)  # the current ones, by student
    retired: dict[str, str | None] = field(default_factory=dict)  # a record's name -> its new one
    outdated: list[str] = field(default_factory=list)  # whose record is of later work
    replacing: list[str] = field(default_factory=list)  # whose record is of another input's work

    def kept(self, records: Mapping[str, Record]) -> list[Record]:
        """Those that stay, although this input has no current hand-in for them."""
        return [records[name] for name in sorted(records.keys() - {*self.hand_ins, *self.retired})]


@dataclass
class _Student:
    candidates: list[HandIn]
    earlier: list[Record]


def plan_run(
    download: Download,
    records: dict[str, Record],
    store: Store,
    source: str,
    people: People | None,
) -> Plan:
    students = _students(download.hand_ins, records, people)
    planner = _Planner(students, records, store, source, people)
    for student in students:
        planner.place(student)
    planner.retire_the_rest(download.passed_over)
    return planner.plan


def identified(record: Record, hand_in: HandIn) -> Record:
    """Add what is known of whose work it is. None of that bears on the marks."""
    record.person, record.also_called = hand_in.person, hand_in.also_called
    record.entries, record.work = hand_in.entries, "" if hand_in.held else hand_in.work
    return record


def _students(
    hand_ins: list[HandIn], records: dict[str, Record], people: People | None
) -> list[_Student]:
    """Each student's hand-ins in this input, with their records from earlier runs."""
    index: dict[_Key, list[Record]] = defaultdict(list)
    for record in records.values():
        owners = people.owners_of(record) if people and not people.team(record.origin) else []
        person = people.label(owners[0]) if people and owners else record.person
        for name in (record.student, *record.also_called):
            index["name", name].append(record)
        for key in _ids(person, record.origin).values():
            index[key].append(record)
    groups: dict[_Key, list[HandIn]] = defaultdict(list)
    for each in hand_ins:
        groups[next(iter(_keys(each).values()))].append(each)
    students = [_Student(group, []) for group in groups.values()]
    taken = {name for name in records if name.endswith(_ANOTHER)}
    for evidence in ("platform", "roster", "name"):  # the strongest first
        for student in students:
            for each in student.candidates:
                for record in index.get(_keys(each).get(evidence, ("", "")), ()):
                    if record.student not in taken and not _differ(each, record, evidence):
                        taken.add(record.student)
                        student.earlier.append(record)
    return students


def _keys(hand_in: HandIn) -> dict[str, _Key]:
    return _ids(hand_in.person, hand_in.origin) | {"name": ("name", hand_in.student)}


def _ids(person: str, origin: Origin) -> dict[str, _Key]:
    ids = {"roster": ("roster", person), "platform": (origin.platform, origin.user_id or "")}
    return {evidence: id for evidence, id in ids.items() if id[1]}


def _differ(hand_in: HandIn, record: Record, evidence: str) -> bool:
    """Whether these are two people, although that evidence fits both."""
    if evidence == "name":
        are_two = bool(hand_in.person and record.person) and hand_in.person != record.person
    elif evidence == "platform" and record.origin.platform == "moodle":
        # A team and a participant may have one number.
        are_two = {*words(hand_in.origin.name or "")}.isdisjoint(words(record.origin.name or ""))
    else:
        are_two = False
    return are_two and hand_in.work != record.work


class _Planner:
    def __init__(
        self,
        students: list[_Student],
        records: dict[str, Record],
        store: Store,
        source: str,
        people: People | None,
    ) -> None:
        self.plan = Plan()
        self._records, self._store, self._source = records, store, source
        self._claimed = {record.student for each in students for record in each.earlier}
        self._newcomers = [each.candidates[0] for each in students if not each.earlier]
        # The earlier inputs that this one has work in common with, and those that had others too.
        self._continued = {
            record.source
            for each in students
            for record in each.earlier
            if any(hand_in.work == record.work for hand_in in each.candidates)
        }
        absent = [each for each in records.values() if each.student not in self._claimed]
        self._wider = {each.source for each in absent}
        # The earlier inputs whose absent students are all strangers to this run's roster.
        self._off_roster = self._wider - {
            each.source for each in absent if people and people.owners_of(each)
        }
        self._people = people

    def place(self, student: _Student) -> None:
        earlier = sorted(student.earlier, key=lambda each: each.score is None)
        hand_in = self._choose(student.candidates, earlier)
        rivals = [each for each in earlier if self._is_rival(each, hand_in)]
        own = [each for each in earlier if each not in rivals]
        if earlier and self._may_be_namesake(hand_in, earlier[0]):
            remedy = (
                f'write {hand_in.student} in their own row of the roster, under "{HANDED_IN_AS}"'
                if hand_in.origin.user_id
                else f"rename {hand_in.entries[0]}"
            )
            hand_in.held.append(
                f"Another input had other work under this name. If both are one person's, delete "
                f"{self._file(earlier[0])} to grade this one. If not, {remedy}."
            )
            hand_in.student = earlier[0].student + _ANOTHER
            earlier = []
        elif rivals and len(earlier) > 1 and not all(_is_later(hand_in, each) for each in rivals):
            hand_in.held.append(
                "Other inputs hold different work of this student's, and nothing says which is "
                f"current. If it is this, delete {some_of([self._file(each) for each in rivals])}. "
                "If not, take this hand-in out of the input, and delete its record."
            )
            earlier = own
        elif rivals and self._is_outdated(hand_in, rivals[0]):
            self.plan.outdated.append(rivals[0].student)
            return
        elif rivals:
            self.plan.replacing.append(rivals[0].student)
        self._name(hand_in, earlier)

    def retire_the_rest(self, passed_over: list[str]) -> None:
        """Retire the records of entries that this run reads in another way."""
        heirs: dict[str, set[str]] = defaultdict(set)
        for name, hand_in in self.plan.hand_ins.items():
            for trace in _traces(hand_in):
                heirs[trace].add(name)
        papers = {stem_of(path.rpartition("/")[2]) for path in passed_over}
        works = Counter(each.work for each in self._records.values())
        moved_work = {each.work for each in self._newcomers if works[each.work] == 1}
        for name, record in self._records.items():
            if name in self._claimed or name in self.plan.hand_ins:
                continue
            is_ours = record.source == self._source or record.source in self._continued
            traces = [f"name:{name}"] * (not record.entries)  # written before entries were recorded
            if is_ours and not (record.person and record.score is not None):
                traces += [f"entry:{each.rstrip('/')}" for each in record.entries]
            if is_ours and record.held:
                traces.append(f"work:{record.work}")
            found = {heir for trace in traces for heir in heirs.get(trace, ())}
            # Whatever kept it from being attributed has been renamed or removed.
            is_settled = is_ours and bool(record.held and record.entries) and not record.work
            # The first release gave a loose PDF a row, and a zero.
            is_paper = is_ours and name in papers and not (record.entries or record.files)
            # It was graded under the wrong name. Work without marks may be the kit as it came.
            has_marks = any(each.score for each in record.exercises)
            is_same_class = record.source == self._source and record.source in self._continued
            is_renamed = is_same_class and has_marks and record.work in moved_work
            if found or is_settled or is_paper or is_renamed:
                heir = found.pop() if len(found) == 1 else None
                self._retire(record, self.plan.hand_ins[heir] if heir else None)

    def _choose(self, candidates: list[HandIn], earlier: list[Record]) -> HandIn:
        """Of a student's hand-ins in this input, the current one. It is held if we cannot tell."""
        if len(candidates) == 1:
            return candidates[0]
        entries = [entry for each in candidates for entry in each.entries]
        distinct = list({frozenset(code_in(each.items)): each for each in candidates}.values())
        live = distinct
        if times := [each.origin.time for each in distinct if each.origin.time]:
            live = [each for each in distinct if each.origin.time in (None, max(times))]
        if len(live) > 1 and len(earlier) == 1 and earlier[0].work:
            # Work that was graded before the other arrived is the earlier.
            current = earlier[0].work
            past = {each.work for each in self._store.replaced(earlier[0])} - {current}
            live = [each for each in live if each.work not in past]
            if len(live) == 2 and (live[0].person or not self._newcomers):
                live = [each for each in live if each.work != current]
        chosen = live[0] if len(live) == 1 else candidates[0]
        others = some_of([entry for entry in entries if entry not in chosen.entries])
        if len(live) != 1:
            chosen.held.append(
                f"{some_of(entries)} hold different work under one name. Take the outdated one "
                "out of the input or, if they are different people's, add their ids to the names."
            )
        elif len(distinct) > 1:
            chosen.flags.append(f"{some_of(chosen.entries)} was graded, as later than {others}.")
        chosen.entries = entries
        return chosen

    def _is_rival(self, record: Record, hand_in: HandIn) -> bool:
        """Whether the record is of other work, which came from another input."""
        is_of_work = bool(record.work) or record.score is not None
        return is_of_work and record.source != self._source and record.work != hand_in.work

    def _may_be_namesake(self, hand_in: HandIn, record: Record) -> bool:
        """Whether only a name ties it to the record, and this input looks like another class."""
        if not record.work or record.work == hand_in.work:
            return False
        if hand_in.origin.user_id:
            return self._is_another_account(hand_in.origin, record.origin)
        if record.student + _ANOTHER in self._records:
            return True
        if record.source in self._continued or self._roster_vouches(hand_in, record):
            return False
        # Hand-ins that come late arrive in a place of their own, and are of known students.
        is_wider = record.source in self._wider
        if record.source != self._source:
            return is_wider and bool(self._newcomers)
        return is_wider or bool(self._newcomers)

    def _is_another_account(self, new: Origin, old: Origin) -> bool:
        if new.platform != old.platform or old.user_id in (None, new.user_id):
            return False
        people = self._people
        return not (people and (people.assigned_to(new) or people.by_school_id(new)))

    def _roster_vouches(self, hand_in: HandIn, record: Record) -> bool:
        """Whether the roster is of both inputs' class, and has just one person of this name."""
        on_roster = sum(bool(each.person) for each in self._newcomers)
        fits_this = bool(hand_in.person) and 2 * on_roster >= len(self._newcomers)
        has_same_id = record.person == hand_in.person and record.person.endswith(")")
        return fits_this and (has_same_id or record.source not in self._off_roster)

    def _is_outdated(self, hand_in: HandIn, record: Record) -> bool:
        """Running the first download again must not undo a hand-in that came later, by itself."""
        if hand_in.origin.time and (time := record.origin.time) and time != hand_in.origin.time:
            return hand_in.origin.time < time
        return any(
            each.work == hand_in.work if each.work else each.source == self._source
            for each in self._store.replaced(record)
        )

    def _name(self, hand_in: HandIn, earlier: list[Record]) -> None:
        """A student keeps their name, and their platform's id, unless the platform changes it."""
        if earlier and hand_in.origin.platform == "plain":
            if all(each.student != hand_in.student for each in earlier):
                hand_in.also_called.append(hand_in.student)
                hand_in.student = earlier[0].student
            if earlier[0].origin.user_id:
                hand_in.origin = replace(earlier[0].origin, submitted_at=None, late=None)
        own = {each.student for each in earlier}
        while hand_in.student in self.plan.hand_ins or self._is_anothers(hand_in, own):
            id = hand_in.person.rpartition("(")[2].rstrip(")")
            hand_in.student += f"_{id}" if id else " (2)"
        self.plan.hand_ins[hand_in.student] = hand_in
        for record in earlier:
            self._retire(record, hand_in)

    def _is_anothers(self, hand_in: HandIn, own: set[str]) -> bool:
        name = hand_in.student
        return name in self._records and name not in own and not name.endswith(_ANOTHER)

    def _retire(self, record: Record, heir: HandIn | None) -> None:
        if heir:
            names = {*heir.also_called, *record.also_called, record.student} - {heir.student}
            heir.also_called = sorted(name for name in names if not name.endswith(_ANOTHER))
        if not heir or heir.student != record.student:
            self.plan.retired[record.student] = heir.student if heir else None

    def _file(self, record: Record) -> str:
        return self._store.record_path(record.student).relative_to(self._store.folder).as_posix()


def _is_later(hand_in: HandIn, record: Record) -> bool:
    return bool(
        hand_in.origin.time and record.origin.time and hand_in.origin.time > record.origin.time
    )


def _traces(hand_in: HandIn) -> set[str]:
    """What a record of the same files may know them by: a path, a name, or their content."""
    traces = {f"work:{hand_in.work}"} if hand_in.work else set()
    for entry in hand_in.entries:
        parts = entry.rstrip("/").split("/")
        traces |= {f"entry:{'/'.join(parts[: end + 1])}" for end in range(len(parts))}
        names = [*parts, *map(stem_of, parts), stem_of("/".join(parts[-2:]))]
        if hand_in.origin.platform == "canvas":
            names.append(hand_in.origin.name or "")  # a group, whose number was read as an id
        traces |= {f"name:{name}" for name in names}
    return traces
