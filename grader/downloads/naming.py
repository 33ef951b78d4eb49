"""What the names of a download's entries say about whose they are, going by the roster."""

from collections.abc import Set
from dataclasses import replace

from grader.downloads import layout
from grader.handins.entries import Entry, Modules
from grader.platforms.recognising import label_names, labels_of
from grader.rosters.mentions import Match
from grader.rosters.people import People
from grader.words import words


class NameMatcher:
    """Without a roster, no name matches anybody."""

    def __init__(self, people: People | None, modules: Modules) -> None:
        self._has_roster = people is not None
        self._people = people or People([], None)
        names = [name for module, own in modules.items() for name in (module, *own)]
        self.course_words = {word for name in names for word in words(name)}

    def is_someones(self, name: str) -> bool:
        match = self._people.named_in(name, self.course_words)
        return match.person is not None and not match.is_partial

    def neutral_words(self, entries: list[Entry]) -> set[str]:
        """The words in these entries' names that cannot be a person's name."""
        names = [each.stem for each in entries if each.may_hold_work]
        return self.course_words | self._people.shared_words(names)

    def owner(self, entry: Entry, neutral: set[str]) -> Match:
        """Whom the entry's name stands for or, failing that, the one whom all its files name."""
        if not self._has_roster or entry.has_course_name:
            return Match()
        if entry.is_file and entry.parent and entry.stem.casefold() in self.course_words:
            return Match()  # adam.py, in somebody's folder
        match = self._people.named_in(entry.stem, neutral)
        work = layout.work_in(entry.children)
        if others := self._others_in(entry, match):
            who = self._people.label(min(others))
            return replace(match, doubt=f"holds work that is named after {who}")
        if match.people or not all(each.is_file for each in work):
            return match
        return self._owner_of_files(work)

    def people_in(self, entries: list[Entry], ignored: Set[str] = frozenset()) -> set[int]:
        """The people whose work these hold, at any depth. The `ignored` words name nobody."""
        if not self._has_roster:
            return set()
        labels = labels_of(label_names(entries), self._people)
        found = {
            index
            for each in labels.values()
            for index in self._people.owners_of_origin(each.origin)
        }
        work = [each for each in layout.work_in(entries) if not each.has_course_name]
        neutral = self.neutral_words(work)
        for entry in work:
            match = self.owner(entry, neutral)
            if match.person is not None and entry.answers and {*words(match.text)} - ignored:
                found.add(match.person)
            elif not entry.is_file:
                found |= self.people_in(entry.children, ignored)
        return found

    def _others_in(self, entry: Entry, match: Match) -> set[int]:
        """Who else the work may belong to, if the entry is a section with a name like a person's.

        late/ann/ may be the work of Sam Late or of Ann, and 2/ann/ that of the student with id 2.
        """
        work = layout.work_in(entry.children)
        is_settled = self._people.is_assigned(entry.stem) or any(it.has_course_name for it in work)
        if not match.people or is_settled:
            return set()
        if match.is_partial:
            return self.people_in(work) - {*match.people}
        if len(work) == 1 or layout.students_in(entry):
            return self.people_in(work, self.course_words) - {*match.people}
        return set()

    def _owner_of_files(self, files: list[Entry]) -> Match:
        """The one person after whom every answer file is named, unless it has the course's name."""
        neutral = self.neutral_words(files)
        named = [self.owner(it, neutral) for it in files if it.answers and not it.has_course_name]
        persons = {each.person for each in named}
        return named[0] if len(persons) == 1 and None not in persons else Match()
