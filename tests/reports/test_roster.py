import csv
import io

import pytest

from grader.errors import UsageError
from grader.record import Origin, Record
from grader.reports.roster import Roster

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7),SGD homework (8812),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,5.00,20.00,(read only)
"Doe, Jane",4021,S123,jdoe,Section A,4.50,{},90.00
"Doe, Jane",4022,S124,jdoe2,Section A,EX,{},
"Núñez, Ana",4023,007,ana,=1+1,,{},
"""
MOODLE = """\
Identifier,Full name,Email address,Group,Grade,Maximum Grade,Last modified (grade),Feedback comments
Participant 51,Jane Doe,jd@example.org,Red,{},50.00,-,"Two
lines"
Participant 52,Sam Roe,sr@example.org,Red,{},50.00,-,
Participant 53,Al Poe,ap@example.org,Blue,{},50.00,-,
"""
BLANKS = ("", "", "")


def record(student, score, platform="plain", user_id=None, name=None):
    origin = Origin(platform=platform, user_id=user_id, name=name)
    return Record(student=student, score=score, max_score=100, origin=origin)


@pytest.fixture
def roster(tmp_path):
    def read(sheet, column=None):
        path = tmp_path / "sheet.csv"
        path.write_bytes(sheet.encode() if isinstance(sheet, str) else sheet)
        return Roster(path, column)

    return read


def with_semicolons(text):
    rows = [[cell.replace(".", ",") for cell in row] for row in csv.reader(io.StringIO(text))]
    saved = io.StringIO()
    csv.writer(saved, delimiter=";").writerows(rows)
    return saved.getvalue().encode()


SAVED = {
    "as downloaded": str.encode,
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "Windows": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "decimal commas": with_semicolons,
    "capitals": lambda text: text.upper().encode(),
    "no label": lambda text: text.replace("Points Possible", "").encode(),
    "exponent": lambda text: text.replace("20.00", "2.0E+01").encode(),
    "empty rows": lambda text: text.replace("\n", "\n,,,,,,,\n\n").encode(),
}


@pytest.mark.parametrize("saved", SAVED.values(), ids=SAVED)
def test_only_the_assignments_cells_change(roster, saved):
    records = [record("doe_4022", 87.5, "canvas", "4022"), record("x_9", 1, "canvas", "9")]
    records += [record("ana_4023", 0, "canvas", "4023")]
    sheet, notices = roster(saved(CANVAS.format(*BLANKS))).filled_in(records)
    assert sheet == saved(CANVAS.format("", "17.5", "0"))
    assert "got 2 grades, out of its 20 points" in notices[0]
    assert notices[1].lower() == "on the sheet, but with no hand-in (1): doe, jane (4021)."
    assert notices[2].endswith("(1): x_9.")


def test_a_title_above_the_header_is_left_off(roster):
    sheet, _ = roster("Autumn term\n\n" + CANVAS.format(*BLANKS)).filled_in([record("ana", 50)])
    assert sheet.decode() == CANVAS.format("", "", "10")


def test_spaces_after_the_commas_shift_no_column(roster):
    head = "Identifier,Full name,Grade\n"
    sheet, _ = roster(f'{head}Participant 5, "Doe, Jo",\n').filled_in([record("Jo Doe", 9)])
    assert sheet.decode() == f'{head}Participant 5,"Doe, Jo",9\n'


def test_grades_and_excuses_are_not_wiped(roster):
    before = CANVAS.format("3", "EX", "12")
    sheet, notices = roster(before, "8812").filled_in([record("jdoe2", 50), record("ana", None)])
    assert sheet.decode() == before
    assert [notice.split()[0] for notice in notices[1:]] == ["On", "Excused", "Not"]


@pytest.mark.parametrize(
    ("students", "grades"),
    [
        (["JDoe", "S124", "ana_núñez"], ("20", "20", "20")),
        (["4023", "Jane Doe"], ("", "", "20")),
        (["ana", "Ana"], BLANKS),
    ],
)
def test_plain_names_match_only_beyond_doubt(roster, students, grades):
    sheet, _ = roster(CANVAS.format(*BLANKS)).filled_in([record(each, 100) for each in students])
    assert sheet.decode() == CANVAS.format(*grades)


def test_moodle_takes_nothing_above_its_maximum(roster):
    records = [record("a", 110, "moodle", "51", "Jane Doe"), record("sr", 33.33)]
    sheet, notices = roster(MOODLE.format(*BLANKS)).filled_in(records)
    assert sheet.decode() == MOODLE.format("50", "16.66", "")
    assert "Cut to the maximum" in notices[1]


def test_a_moodle_teams_number_is_not_a_participants(roster):
    sheet, _ = roster(MOODLE.format(*BLANKS)).filled_in([record("a", 80, "moodle", "53", "Red")])
    assert sheet.decode() == MOODLE.format("40", "40", "")


def test_a_team_is_found_under_the_name_that_moodle_gives_its_folder(roster):
    teams = MOODLE.replace("Red", "Ann's R&D")
    handed_in = [record("a", 80, "moodle", "9", "Anns RD"), record("b", 2, "moodle", "53", "Gone")]
    sheet, _ = roster(teams.format(*BLANKS)).filled_in(handed_in)
    assert sheet.decode() == teams.format(40, 40, "")


def test_teams_whose_names_have_the_same_words_are_told_apart(roster):
    teams = MOODLE.replace("Red", "Lab 1 Group 2").replace("Blue", "Lab 2 Group 1")
    handed_in = [record("a", 80, "moodle", "9", "Lab 1 Group 2")]
    assert roster(teams.format(*BLANKS)).filled_in(handed_in)[0].decode() == teams.format(
        40, 40, ""
    )


def test_moodle_in_another_language(roster):
    german = (
        "ID,Vollständiger Name,E-Mail-Adresse,Status,Bewertung,Bestwertung,Zuletzt geändert\n"
        'Teilnehmer/in51,Jane Doe,jd@example.org,Abgegeben,{},"10,00",-\n'
    )
    with pytest.raises(UsageError, match="--column"):
        roster(german.format(""))
    sheet, _ = roster(german.format(""), "Bewertung").filled_in([record("a", 75, "moodle", "51")])
    assert sheet.decode() == german.format('"7,5"')


def test_teams_and_addresses_are_found_in_another_language(roster):
    german = (
        "ID,Vollständiger Name,E-Mail-Adresse,Status,Gruppe,Bewertung,Bestwertung,Geändert\n"
        "Teilnehmer/in7,Jane Doe,jd@example.org,Abgegeben,Rot,{},100,-\n"
        "Teilnehmer/in8,Sam Roe,sr@example.org,Abgegeben,Blau,{},100,-\n"
        "Teilnehmer/in9,Al Poe,ap@example.org,Abgegeben,Grün,{},100,-\n"
    )
    teams = [record("a", 70, "moodle", "7", "Blau"), record("b", 80, "moodle", "8", "Rot")]
    sheet, _ = roster(german.format(*BLANKS), "Bewertung").filled_in([*teams, record("ap", 90)])
    assert sheet.decode() == german.format(80, 70, 90)


def test_a_row_that_two_hand_ins_fit_is_left_and_both_are_named(roster):
    records = [record("ana_4023", 10, "canvas", "4023"), record("ana", 90)]
    sheet, notices = roster(CANVAS.format(*BLANKS)).filled_in(records)
    assert sheet.decode() == CANVAS.format(*BLANKS)
    assert notices[-1].endswith("several hand-ins fit (1): Núñez, Ana (4023): ana_4023 and ana.")


@pytest.mark.parametrize(
    ("sheet", "column", "message"),
    [
        (CANVAS.format("3", "", ""), None, r"--column: 'Quiz \(7\)', 'SGD homework \(8812\)'\.$"),
        (CANVAS.format(*BLANKS), "Current Score", "no column 'Current Score'"),
        (CANVAS.format(*BLANKS).replace("20.00", "many"), None, "'many', is not a number"),
        ("Student,ID,Section\nAnn,1,A\n", None, "no assignment"),
        (MOODLE.replace("Maximum Grade", "Scale"), None, "on a scale"),
        (MOODLE.replace("50.00", "5", 1), None, "maximum: 5 or 50.00"),
        (MOODLE.encode("utf-16"), None, "not a CSV file in UTF-8"),
        (MOODLE.replace('lines"', "lines"), None, "line 2 has a stray quotation mark"),
        ("", None, "neither"),
    ],
)
def test_an_unusable_sheet_says_why(roster, sheet, column, message):
    with pytest.raises(UsageError, match=message):
        roster(sheet, column)


def test_the_sheet_of_another_class_is_refused(roster):
    with pytest.raises(UsageError, match="No hand-in belongs"):
        roster(MOODLE.format(*BLANKS)).require_some_of([record("doe_51", 1, "canvas", "51")])
