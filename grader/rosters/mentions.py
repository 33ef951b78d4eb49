"""Finds the roster's people in a text, such as the name of a file."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field

from grader.rosters.gradebook import Person
from grader.rosters.spelling import key_of, shape_of, spellings
from grader.words import words

_WORD = re.compile(r"[^\W_]+")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z][a-z])")
_YEAR = re.compile(r"20[2-9]\d")
_YEAR_OR_DAY = re.compile(rf"{_YEAR.pattern}(?:(?:0[1-9]|1[0-2])(?:[0-2]\d|3[01]))?")
_MAX_WORDS = 8  # in one name or address
_MIN_ID_DIGITS = 4  # a shorter number inside a name is more likely a week's or a copy's

_Span = tuple[int, int]  # the start and end of a run of words


@dataclass(frozen=True)
class Match:
    """Whom a name mentions. It is one person's only if there is no doubt."""

    people: list[int] = field(default_factory=list)  # indices in the roster
    text: str = ""  # the part of the name that says so
    is_partial: bool = False  # it is only a first or a last name
    doubt: str = ""  # completes "Its name ..."

    @property
    def person(self) -> int | None:
        return self.people[0] if self.people and not self.doubt else None


class Index:
    """Finds the people who have some key, in constant time."""

    def __init__(self, people: Sequence[Person], keys: Callable[[Person], Iterable[str]]) -> None:
        self._indices: dict[str, set[int]] = defaultdict(set)
        for index, person in enumerate(people):
            for key in filter(None, keys(person)):
                self._indices[key].add(index)

    def __getitem__(self, key: str) -> set[int]:
        return self._indices.get(key, set())


class Mentions:
    def __init__(self, people: Sequence[Person], ids_of: Callable[[Person], list[str]]) -> None:
        """`ids_of` gives the ids, logins and addresses that a person may name their work after."""
        self._people, self._ids_of = people, ids_of
        self.ids = Index(people, lambda person: map(key_of, ids_of(person)))
        self._names = Index(people, lambda person: spellings(person.name))
        self._parts = Index(people, lambda person: words(person.name))
        self._maybe = Index(people, _keys_if_garbled)

    def find(self, text: str, neutral: Collection[str] = ()) -> Match:
        """`neutral` are the words that are known to be nobody's name, such as the modules'."""
        tokens = _WORD.findall(_CAMEL_HUMP.sub(" ", unicodedata.normalize("NFC", text)))
        keys = [key_of(word) for word in tokens]
        spans = self._spans(keys)
        # Beside an id, a login or a full name, a word such as Adam or Max is just a word.
        full = {at: who for at, who in spans.items() if not self._is_part(keys[slice(*at)], who)}
        not_neutral = {at: who for at, who in spans.items() if keys[at[0]] not in neutral}
        spans = full or not_neutral or spans
        if not spans:
            return Match()
        used = {at for span in spans for at in range(*span)}
        found = " ".join(tokens[at] for at in sorted(used))
        rest = [word for at, word in enumerate(keys) if at not in used and word not in neutral]
        fitting_all = sorted(set.intersection(*spans.values()))
        people = fitting_all or sorted(set.union(*spans.values()))
        who = "; ".join(self._people[index].label for index in people[:5])
        doubt = ""
        if len(people) > 1:
            verb = "fits" if fitting_all else "mentions"
            doubt = f"{verb} more than one person on the roster: {who}"
        elif not full and any(word.isalpha() for word in rest):
            doubt = f"has only a part in common with {who}"
        elif not any(map(str.isdigit, found)) and self._has_another_id(people[0], rest):
            doubt = f"is like that of {who}, but has another number"
        is_partial = not (full or self.ids[key_of(found)] or self._names[key_of(found)])
        return Match(people, found, is_partial, doubt)

    def _spans(self, keys: list[str]) -> dict[_Span, set[int]]:
        """The longest runs of words that stand for someone: `ann lee`, and not its `ann`."""
        spans: dict[_Span, set[int]] = {}
        covered = 0
        for start in range(len(keys)):
            for end in range(min(len(keys), start + _MAX_WORDS), max(start, covered), -1):
                if who := self._people_for(keys[start:end], is_only_word=len(keys) == 1):
                    spans[start, end], covered = who, end
                    break
        return spans

    def _people_for(self, run: list[str], is_only_word: bool) -> set[int]:
        key = "".join(run)
        if is_only_word and self.ids[key]:  # a login is unique, which a name is not
            return self.ids[key]
        may_be_any_number = len(run) > 1 or len(key) < _MIN_ID_DIGITS or _YEAR.fullmatch(key)
        if key.isdigit() and may_be_any_number and not is_only_word:
            return set()
        who = (self.ids[key] | self._names[key]) or (self._parts[key] if len(run) == 1 else set())
        # A garbled García must not leave Garcia as the only one who fits. It adds doubt alone.
        return who and who | self._maybe[key]

    def _is_part(self, run: list[str], who: set[int]) -> bool:
        return len(run) == 1 and run[0].isascii() and bool(who & self._parts[run[0]])

    def _has_another_id(self, index: int, rest: list[str]) -> bool:
        ids = self._ids_of(self._people[index])
        shapes = {shape_of(id) for id in ids if sum(map(str.isdigit, id)) >= _MIN_ID_DIGITS}
        return any(shape_of(word) in shapes and not _YEAR_OR_DAY.fullmatch(word) for word in rest)


def _keys_if_garbled(person: Person) -> set[str]:
    return {key for name in person.other_readings for key in (*spellings(name), *words(name))}
