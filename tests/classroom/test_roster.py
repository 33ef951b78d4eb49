import csv
import io

import pytest

from grader.classroom.roster import Roster
from grader.errors import UsageError
from grader.handins.handin import HandIn
from grader.record import Origin, Record
from tests.rosters.sample_sheets import BLANKS, CANVAS, MOODLE

CANVAS, MOODLE = CANVAS.format(*BLANKS), MOODLE.format(*BLANKS)


def record(student, score, platform="plain", user_id=None, name=None):
    origin = Origin(platform=platform, user_id=user_id, name=name)
    return Record(student=student, score=score, max_score=100, origin=origin)


@pytest.fixture
def roster(tmp_path):
    def read(sheet, column=None, encoding="utf-8"):
        path = tmp_path / "sheet.csv"
        path.write_bytes(sheet.encode(encoding))
        return Roster(path, column, "sgd")

    return read


def grades(roster, records):
    """By Canvas's ID, or by the number of Moodle's participant."""
    sheet, _ = roster.filled_in(records, roster.claims_by_row(records), {})
    header, *rows = csv.reader(io.StringIO(sheet.decode()))
    if header[0] == "Student":
        return {row[1]: row[-1] for row in rows[1:]}
    return {"".join(filter(str.isdigit, row[0])): row[3] for row in rows}


@pytest.mark.parametrize(
    ("students", "matched"),
    [
        (["JDoe", "S124", "ana_núñez"], ["4021", "4022", "4023"]),
        (["4023", "Jane Doe"], ["4023"]),
        (["ana", "Ana"], []),
    ],
)
def test_plain_names_match_only_beyond_doubt(roster, students, matched):
    records = [record(each, 100) for each in students]
    assert grades(roster(CANVAS), records) == dict.fromkeys(matched, "20")


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "mac_roman", "cp850", "cp1250"])
def test_a_garbled_name_gives_nobody_else_the_grade(roster, encoding):
    sheet = "Student,ID,Section,HW (1)\nAna García,1,A,\nAna Garcia,2,A,\nJosé Lee,3,A,\n"
    found = roster(f"{sheet}Jose Roe,4,A,\nCy Wu,5,A,\n", encoding=encoding)
    records = [record(name, 1) for name in ("ana_garcia", "jose", "jose_roe", "cy")]
    claims = found.claims_by_row(records)
    assert {row: own[0].student for row, own in claims.items()} == {4: "jose_roe", 5: "cy"}
    _, notices = found.filled_in(records, claims, {})
    assert ("read as Windows-1252" in notices[-1]) == (encoding != "utf-8")


def test_a_moodle_teams_number_is_not_a_participants(roster):
    team = record("a", 80, "moodle", "53", "Red")
    assert grades(roster(MOODLE), [team]) == {"51": "40", "52": "40"}


def test_a_team_is_found_under_the_name_that_moodle_gives_its_folder(roster):
    teams = MOODLE.replace("Red", "Ann's R&D")
    handed_in = [record("a", 80, "moodle", "9", "Anns RD"), record("b", 2, "moodle", "53", "Gone")]
    assert grades(roster(teams), handed_in) == {"51": "40", "52": "40"}


def test_teams_whose_names_have_the_same_words_are_told_apart(roster):
    teams = MOODLE.replace("Red", "Lab 1 Group 2").replace("Blue", "Lab 2 Group 1")
    handed_in = [record("a", 80, "moodle", "9", "Lab 1 Group 2")]
    assert grades(roster(teams), handed_in) == {"51": "40", "52": "40"}


def test_teams_and_addresses_are_found_in_another_language(roster):
    german = (
        "ID,Vollständiger Name,E-Mail-Adresse,Status,Gruppe,Bewertung,Bestwertung,Geändert\n"
        "Teilnehmer/in7,Jane Doe,jd@example.org,Abgegeben,Rot,,100,-\n"
        "Teilnehmer/in8,Sam Roe,sr@example.org,Abgegeben,Blau,,100,-\n"
        "Teilnehmer/in9,Al Poe,ap@example.org,Abgegeben,Grün,,100,-\n"
    )
    teams = [record("a", 70, "moodle", "7", "Blau"), record("b", 80, "moodle", "8", "Rot")]
    found = grades(roster(german, "Bewertung"), [*teams, record("ap", 90)])
    assert found == {"7": "80", "8": "70", "9": "90"}


def test_the_sheet_of_another_class_is_refused(roster):
    with pytest.raises(UsageError, match="No hand-in belongs"):
        roster(MOODLE).require_some_of(
            [HandIn("doe_51", [], Origin(platform="canvas", user_id="51"))]
        )
