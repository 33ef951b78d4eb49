"""A plain list of a class: any sheet with a column for ids, logins, addresses or names."""

import re

from grader.rosters.gradebook import Gradebook, Person
from grader.rosters.sheets import cell, decimal_mark
from grader.rosters.tables import Table, filled, maximum_in, plain_id, title_key, with_logins
from grader.views.cells import as_text


def _titles(text: str) -> list[str]:
    return [title_key(each) for each in text.split(",")]


_IDS = _titles("""student id, student number, student no, student nr, student id number, sid,
    id number, id, org defined id, sis user id, sis id, user id, university id, uid, identifier,
    roll number, roll no, registration number, matriculation number, Matrikelnummer, Matrikelnr""")
_LOGINS = _titles("""login, login id, login name, sis login id, username, user, net id, account,
    github, github username, github login, github id, roster identifier, Benutzername,
    Gebruikersnaam, nom d'utilisateur, nombre de usuario""")
_ADDRESSES = _titles("""email, email address, mail, student email, university email, email id,
    E-Mail-Adresse, courriel, correo""")
_NAMES = _titles("name, full name, student name, display name, student")
_LAST_NAMES = _titles(
    "last name, last, surname, family name, Nachname, Achternaam, nom, apellido, apellidos"
)
_FIRST_NAMES = _titles(
    "first name, first, given name, given names, forename, Vorname, Voornaam, prénom, nombre"
)
_COMMENTS = _titles("feedback, feedback comments, comment, comments")
_GROUPS = _titles("group, group name, team, team name, Gruppe")
# Blackboard and Brightspace put a column's maximum in its title.
_MAXIMUM_IN_TITLE = re.compile(r"(?:Total Pts|MaxPoints):\D*([\d.,]+)")


def login_columns(table: Table) -> list[int]:
    return table.columns(*_LOGINS)


def identity_columns(table: Table) -> list[int]:
    return sorted(table.columns(*_IDS, *_LOGINS, *_ADDRESSES, *_NAMES, *_LAST_NAMES, *_FIRST_NAMES))


def read_class_list(table: Table, wanted: str | None) -> Gradebook:
    """`wanted` is the title of the score column, which the list need not have."""
    identity = identity_columns(table)
    rows = {index: row for index, row in table.body() if filled(row, identity)}
    ids, names, groups = table.columns(*_IDS), _name_columns(table), table.columns(*_GROUPS)
    # Such as a column Student beside the names, which then holds ids or logins.
    aliases = [index for index in identity if index not in names]
    people = []
    for index, row in rows.items():
        person = Person(
            index,
            id=_plain(next(iter(filled(row, ids)), "")),
            name=", ".join(filled(row, names)),
            aliases=with_logins([_plain(each) for each in filled(row, aliases)]),
            groups=filled(row, groups),
        )
        people.append(person)
    title = wanted or "score"
    separator = ";" if table.sheet.separator == ";" else ","
    comments = table.columns(*_COMMENTS)[:1]
    return Gradebook(
        platform="list",
        people=people,
        head=[
            [*(table.header[at] for at in identity), title, *(table.header[at] for at in comments)]
        ],
        rows={
            index: [
                *(as_text(cell(row, at)) for at in identity),
                "",
                *(cell(row, at) for at in comments),
            ]
            for index, row in rows.items()
        },
        comments=len(identity) + 1 if comments else None,
        plain_comments=set(rows),
        column=len(identity),
        maximum=maximum_in(_MAXIMUM_IN_TITLE.findall(title)),
        separator=separator,
        decimal_mark=decimal_mark([], separator),
    )


def _name_columns(table: Table) -> list[int]:
    """Beside only one of the two parts of a name, a column Name is the other part."""
    last, first = table.columns(*_LAST_NAMES)[:1], table.columns(*_FIRST_NAMES)[:1]
    return last + first if last and first else last + table.columns(*_NAMES)[:1] + first


def _plain(text: str) -> str:
    """Brightspace starts its ids with #, and people their GitHub logins with @."""
    return plain_id(text.lstrip("#@"))
