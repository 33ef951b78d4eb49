"""Says which of the roster's people a name, a platform's user or a record stands for."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from grader.errors import UsageError
from grader.record import Origin, Record
from grader.rosters.gradebook import Person
from grader.rosters.mentions import Index, Match, Mentions
from grader.rosters.spelling import Order, key_of, order_in, spellings, team_key
from grader.words import words

# These know a student by the school's id or login. The others' numbers are their own.
_USING_SCHOOL_IDS = ("blackboard", "gradescope", "nbgrader")
_LISTING_OWN_IDS = ("canvas", "moodle")  # their sheets have the numbers that their downloads have


class People:
    """A person is given as their index in the roster."""

    def __init__(self, people: Sequence[Person], platform: str | None) -> None:
        self.platform = platform
        self._people = people
        self._by_label = {person.label: index for index, person in enumerate(people)}
        self._by_platform_id = Index(people, lambda person: [person.id])
        self._by_team = Index(people, lambda person: map(team_key, person.groups))
        self._by_hand_in = Index(people, lambda person: person.handed_in_as)
        self._by_any_name = Index(people, lambda it: [it.label, it.id, it.name, *it.aliases])
        self._mentions = Mentions(people, self._ids_of)

    def label(self, index: int) -> str:
        return self._people[index].label

    def labels(self) -> list[str]:
        return [person.label for person in self._people]

    def look_up(self, name: str) -> int | None:
        """The one person whom the instructor means by exactly this label, id, login or name."""
        indices = self._by_any_name[name]
        return min(indices) if len(indices) == 1 else None

    def require(self, name: str) -> int:
        if (index := self.look_up(name)) is None:
            raise UsageError(f"The roster has nobody called {name!r}, or several. Give their id.")
        return index

    def with_owners(self, owners: Mapping[str, str]) -> "People":
        """As if each of these hand-ins stood in that person's row, under "Handed in as"."""
        people = list(self._people)
        for hand_in, name in owners.items():
            person = people[index := self.require(name)]
            people[index] = replace(person, handed_in_as=[*person.handed_in_as, hand_in])
        return People(people, self.platform) if owners else self

    def is_assigned(self, name: str) -> bool:
        """Whether the instructor has said whose the file or folder of this name is."""
        return len(self._by_hand_in[name]) == 1

    def named_in(self, name: str, neutral: Collection[str] = ()) -> Match:
        """Whom the name of a file or folder stands for. `neutral` words are nobody's name."""
        if self.is_assigned(name):
            return Match([*self._by_hand_in[name]], name)
        return self._mentions.find(name, neutral)

    def shared_words(self, names: Iterable[str]) -> set[str]:
        """A word beside different people's names is nobody's: `final` in ann_final, bob_final."""
        beside: dict[str, set[int]] = defaultdict(set)
        for name in names:
            if len((match := self.named_in(name)).people) == 1:
                for word in set(words(name)) - set(words(match.text)):
                    beside[word].update(match.people)
        return {word for word, people in beside.items() if len(people) > 1}

    def owners_of_origin(self, origin: Origin) -> list[int]:
        """The person who a platform's user certainly is, or all the members of their team."""
        if team := self.team(origin):
            return team
        person = self.match_user(origin).person
        return [] if person is None else [person]

    def team(self, origin: Origin) -> list[int]:
        """The rows that share a hand-in, under "Handed in as" or as a Moodle group."""
        if declared := self.assigned_to(origin):
            return declared if len(declared) > 1 else []
        is_moodle = origin.platform == "moodle"
        return sorted(self._by_team[team_key(origin.name or "")]) if is_moodle else []

    def assigned_to(self, origin: Origin) -> list[int]:
        """The rows that have this user's name, or just their id, under "Handed in as"."""
        name = "_".join(filter(None, (origin.name, origin.user_id)))
        return sorted(self._by_hand_in[name] | self._by_hand_in[origin.user_id or ""])

    def match_user(self, origin: Origin) -> Match:
        """By the strongest evidence that there is: "Handed in as", an id, or the name."""
        if len(declared := self.assigned_to(origin)) == 1:
            return Match(declared)
        if origin.platform == self.platform and self.platform in _LISTING_OWN_IDS:
            found = self._by_platform_id[origin.user_id or ""]
            # A Moodle team's number may be some participant's too, so the name must agree.
            return self._match_of({at for at in found if self._name_agrees(at, origin)})
        by_name = self._by_name(origin)
        if not (by_id := self.by_school_id(origin)):
            return by_name
        if by_name.person is not None and by_name.person not in by_id:
            whose = f"the id of {self.label(min(by_id))}, but the name of"
            return replace(by_name, doubt=f"has {whose} {self.label(by_name.person)}")
        return self._match_of(by_id)

    def by_school_id(self, origin: Origin) -> set[int]:
        if origin.platform not in _USING_SCHOOL_IDS:
            return set()
        ids, address = self._mentions.ids, origin.email or ""
        # The same login at another domain may be a stranger's, so the name must agree.
        by_login = ids[key_of(address.partition("@")[0])]
        return (
            ids[key_of(origin.user_id or "")]
            or ids[key_of(address)]
            or {at for at in by_login if self._name_agrees(at, origin)}
        )

    def order_in(self, index: int, name: str) -> Order | None:
        return order_in(name, self._people[index].name)

    def has_name(self, index: int, name: str) -> bool:
        """Whether this is the person's name as Canvas writes it, and not a group's."""
        own = self._people[index].name
        return key_of(name) in spellings(own) or sorted(key_of(name)) == sorted(key_of(own))

    def owners_of(self, record: Record) -> list[int]:
        """Whom a record is for, even if it was made with another roster or with none."""
        if declared := self.assigned_to(record.origin):
            return declared
        if record.person in self._by_label:
            return [self._by_label[record.person]]
        held = record.automatic.held if record.automatic else record.held
        if held and not record.work and not record.person:  # its owner was unknown
            return self.team(record.origin)
        if record.origin.platform != "plain":
            return self.owners_of_origin(record.origin)
        match = self.named_in(record.student)
        if record.person:  # another roster's, so it could be a namesake
            id = record.person.rpartition("(")[2]
            match = self._match_of({*match.people} & self._mentions.ids[key_of(id)])
        elif self._may_be_section(record, match):
            return []
        return [] if match.person is None else [match.person]

    def claims(self, records: Iterable[Record]) -> dict[int, list[Record]]:
        """For each person on the roster, the records that are that person's."""
        claims: dict[int, list[Record]] = {}
        for record in records:
            for index in self.owners_of(record):
                claims.setdefault(index, []).append(record)
        return claims

    def with_team_hand_in_too(self, claims: Iterable[list[Record]]) -> dict[str, str]:
        """The students who have handed in both alone and in a team, with the team's hand-in."""
        return {
            own.student: team.student
            for claim in claims
            if len(claim) > 1
            for team in claim
            for own in claim
            if self.team(team.origin) and not self.team(own.origin)
        }

    def _may_be_section(self, record: Record, match: Match) -> bool:
        """Without a roster, 2/ann/ was graded under the name 2, which may be somebody's id."""

        def names_another(path: PurePosixPath) -> bool:
            named = {self.named_in(name).person for name in (*path.parent.parts, path.stem)}
            return bool(named - {None, match.person})

        paths = [PurePosixPath(each) for each in record.files.values()]
        is_anothers = bool(paths) and all(map(names_another, paths))
        return is_anothers and not self.is_assigned(record.student)

    def _ids_of(self, person: Person) -> list[str]:
        """Moodle's number changes with each assignment, so nobody names a file after it."""
        return person.aliases if self.platform == "moodle" else [*person.aliases, person.id]

    def _by_name(self, origin: Origin) -> Match:
        name, id = origin.name or "", origin.user_id or ""
        has_school_id = origin.platform in _USING_SCHOOL_IDS and not self.by_school_id(origin)
        match = self._mentions.find(f"{name} {id}" if has_school_id else name)
        if len(match.people) > 1:  # namesakes, unless the roster has the platform's ids
            with_id = {*match.people} & self._mentions.ids[key_of(id)]
            return self._match_of(with_id) if with_id else match
        if match.person is None:
            return match
        # `Mary Ann Lee` on a platform is not `Ann Lee`: all its words must be the person's.
        who = self.label(match.person)
        is_whole = {*words(name)} <= {*words(match.text), *words(who)}
        if match.is_partial or not (is_whole or key_of(name) == key_of(match.text)):
            return replace(match, doubt=f"has only a part in common with {who}")
        return match

    def _match_of(self, indices: set[int]) -> Match:
        who = "; ".join(map(self.label, sorted(indices)[:5]))
        doubt = f"fits more than one person on the roster: {who}" if len(indices) > 1 else ""
        return Match(sorted(indices), doubt=doubt)

    def _name_agrees(self, index: int, origin: Origin) -> bool:
        """Canvas shows a group's name beside a member's id, and blind marking shows no name."""
        if origin.platform == "canvas" or origin.name == "Participant":
            return True
        own = {word for word in words(self._people[index].name) if not word.isdigit()}
        return not own or not own.isdisjoint(words(origin.name or ""))
