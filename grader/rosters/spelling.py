"""The ways in which one name may be written."""

import re
import unicodedata
from typing import Literal

from grader.words import words

Order = Literal["given name first", "family name first"]

_GERMAN_LETTERS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})


def key_of(text: str) -> str:
    return "".join(words(text))


def team_key(name: str) -> str:
    """Moodle takes some signs out of a name before it makes a folder of it."""
    return " ".join(words(re.sub(r"""[&<>"`|':\\/]""", "", name)))


def shape_of(id: str) -> str:
    return re.sub(r"\d", "0", key_of(id))


def spellings(name: str) -> set[str]:
    """`Doe, Jane Ann` is also `janeanndoe`, `doejane` and `janedoe`."""
    keys = set()
    composed = unicodedata.normalize("NFC", name).casefold()
    for spelling in (composed, composed.translate(_GERMAN_LETTERS)):
        family, comma, given = spelling.partition(",")
        parts = [key_of(each) for each in f"{given} {family}".split()]
        keys |= {"".join(parts[at:] + parts[:at]) for at in range(len(parts))}
        if len(parts) > 1:
            last = key_of(family) if comma else parts[-1]
            keys |= {parts[0] + last, last + parts[0]}
    return keys


def order_in(text: str, name: str) -> Order | None:
    """How a text orders the parts of a roster's name, if it has just those."""
    family, comma, given = name.partition(",")
    if not comma:
        given, _, family = name.rpartition(" ")
    given_first, family_first = key_of(given + family), key_of(family + given)
    if given_first == family_first or key_of(text) not in (given_first, family_first):
        return None
    return "given name first" if key_of(text) == given_first else "family name first"
