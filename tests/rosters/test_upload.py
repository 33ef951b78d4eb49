"""From a roster file to the sheet to upload. Which record claims which row is given."""

import csv
import io
import zipfile

import openpyxl
import pytest

from grader.errors import UsageError
from grader.platforms.gradebooks import read_gradebook
from grader.record import Record
from grader.rosters import sheets
from grader.rosters.upload import upload_sheet
from tests.rosters.sample_sheets import BLACKBOARD, BLANKS, BRIGHTSPACE, CANVAS, MOODLE

EMPTY_CANVAS, EMPTY_MOODLE = CANVAS.format(*BLANKS), MOODLE.format(*BLANKS)
CANVAS_HEAD = """\
Student,ID,SIS User ID,SIS Login ID,Section,SGD homework (8812)
    Points Possible,,,,,20
"""
GERMAN = """\
ID,Vollständiger Name,E-Mail-Adresse,Status,Gruppe,Bewertung,Bestwertung,Bewertung kann geändert \
werden,Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung),Feedback als Kommentar
Teilnehmer/in11,Jo Doe,jd@example.org,Abgegeben,WS2026-02,,"10,00",Ja,"1. Mai 2026, 09:26",-,
Teilnehmer/in12,Al Poe,ap@example.org,Abgegeben,WS2026-01,,"10,00",Nein,-,"2. Mai 2026, 10:00",Gut
"""


@pytest.fixture
def read(tmp_path):
    def read(sheet, column=None):
        path = tmp_path / "sheet"
        path.write_bytes(sheet.encode() if isinstance(sheet, str) else sheet)
        return read_gradebook(path, column, "sgd")

    return read


def record(student, score):
    return Record(student=student, score=score, max_score=100)


def upload(book, *scores):
    """The people's scores in their order, with ... for no hand-in."""
    pairs = zip(book.people, scores, strict=True)
    claims = {each.row: [record(each.id, score)] for each, score in pairs if score is not ...}
    sheet, notices = upload_sheet(book, claims, [claim[0] for claim in claims.values()], {})
    return sheet.decode(), notices


def rows_of(text):
    return list(csv.reader(io.StringIO(text)))


def saved(rows, separator=",", quoting=csv.QUOTE_MINIMAL):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n", quoting=quoting).writerows(rows)
    return text.getvalue()


def as_xlsx(text):
    book, data = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Read me first"])
    sheet = book.create_sheet()
    for row in rows_of(text):
        sheet.append([float(it) if it[:1] in tuple("245") else it or None for it in row])
    for cell in (cell for row in sheet for cell in row if cell.data_type == "f"):
        cell.data_type = "s"
    book.save(data)
    return data.getvalue()


SAVED = {
    "as downloaded": str.encode,
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "Windows": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "Unicode text": lambda text: saved(rows_of(text), "\t").encode("utf-16"),
    "xlsx": as_xlsx,
    "a title above": lambda text: "Name:,Autumn term\n\n" + text,
    "columns reversed": lambda text: saved(row[::-1] for row in rows_of(text)),
    "spaces after commas": lambda text: text.replace(",4", ", 4").replace(",S", ", S"),
    "no label": lambda text: text.replace("Points Possible", ""),
    "exponent": lambda text: text.replace("20.00", "2.0E+01"),
    "empty rows": lambda text: text.replace("\n", "\n,,,,,,,\n\n"),
}


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
def test_canvas_gets_identities_our_column_and_graded_rows_only(read, save):
    sheet, notices = upload(read(save(EMPTY_CANVAS)), ..., 87.5, 0)
    assert sheet == CANVAS_HEAD + (
        '"Doe, Jane",4022,S124,jdoe2,Section A,17.5\n"Núñez, Ana",4023,007,ana,\'=1+1,0\n'
    )
    assert notices == [
        "The sheet's column 'SGD homework (8812)' got 2 grades, out of its 20 points.",
        "On the sheet, but with no hand-in (1): Doe, Jane (4021).",
    ]


FOR_CANVAS_ONLY = "spaces after commas", "no label", "exponent"
RESAVED = {
    **{name: save for name, save in SAVED.items() if name not in FOR_CANVAS_ONLY},
    "quoted, with tabs": lambda text: saved(rows_of(text), "\t", csv.QUOTE_ALL).encode("utf-16"),
    "semicolons": lambda text: saved(
        ([it.replace(".", ",") for it in row] for row in rows_of(text)), ";"
    ),
}


@pytest.mark.parametrize("save", RESAVED.values(), ids=RESAVED)
def test_blackboard_gets_identities_our_column_and_graded_rows_only(read, save):
    sheet, notices = upload(read(save(BLACKBOARD)), 87.5, 50, None)
    assert sheet.startswith('"')
    assert list(csv.DictReader(io.StringIO(sheet))) == [
        {
            "Last Name": "Doe",
            "First Name": "Jane",
            "Username": "jdoe",
            "Student ID": "007",
            "SGD homework [Total Pts: 20 Score] |1344236": "17.5",
        }
    ]
    assert notices[1] == "Left alone, as exempt (1): Roe, Sam (4022)."


@pytest.mark.parametrize("save", RESAVED.values(), ids=RESAVED)
def test_brightspace_gets_ids_our_item_and_the_end_of_the_line(read, save):
    assert upload(read(save(BRIGHTSPACE)), 87.5, ..., 0)[0] == (
        "OrgDefinedId,Username,SGD homework Points Grade,End-of-Line Indicator\n"
        "#007,#jdoe,17.5,#\n#4023,#ana,0,#\n"
    )


@pytest.mark.parametrize(
    ("sheet", "column"),
    [
        *((BLACKBOARD, it) for it in ("quiz 1", "77", "Quiz 1 [Total Pts: 5 Score] |77")),
        *((BRIGHTSPACE, it) for it in ("quiz 1", "Quiz 1 Points Grade")),
    ],
    ids=lambda value: value[:12],
)
def test_a_column_is_chosen_by_its_name_or_number(read, sheet, column):
    book = read(sheet, column)
    head, row = rows_of(upload(book, 50, ..., ...)[0])
    assert head[book.column].startswith("Quiz 1") and row[book.column] == "2.5"


def test_blackboard_in_another_language_keeps_the_teachers_notes(read):
    head = "Achternaam,Voornaam,Gebruikersnaam,HW [Totaal aantal punten: 10 Score] |5,a,b,c,d\n"
    book = read(f'{head}Doe,Jo,jd,"1,5",See me,SMART_TEXT,Goed,SMART_TEXT\nPoe,Al,ap,,,,,\n')
    _, jo, al = rows_of(upload(book, 75, 0)[0])
    assert jo[2:6] == ["jd", "7,5", "See me", "SMART_TEXT"]
    assert jo[6].startswith("Mark: 7.5 of 10") and jo[6].endswith("] Goed")
    assert (jo[7], al[7]) == ("SMART_TEXT", "HTML")


def test_canvas_keeps_semicolons_and_decimal_commas(read):
    rows = [[cell.replace(".", ",") for cell in row] for row in rows_of(EMPTY_CANVAS)]
    sheet, _ = upload(read(saved(rows, ";")), 87.5, ..., ...)
    assert sheet.splitlines()[-1] == "Doe, Jane;4021;S123;jdoe;Section A;17,5"


@pytest.mark.parametrize(
    ("sheet", "expected"),
    [
        ("LastName,FirstName,ID,HW (1)\nDoe,Jo,7,", 'Student,ID,Section,HW (1)\n"Doe, Jo",7,,9\n'),
        ("Student,ID,SIS User ID,HW (1)\nJo,7,S1,", "Student,ID,Section,HW (1)\nJo,7,,9\n"),
    ],
)
def test_canvas_gets_a_header_that_its_importer_accepts(read, sheet, expected):
    assert upload(read(sheet), 9)[0] == expected


def test_excused_unassigned_and_held_students_have_no_row(read):
    sheet, notices = upload(read(CANVAS.format("N/A", "ex", "12"), "8812"), 50, 50, None)
    assert sheet == CANVAS_HEAD
    assert notices[1:] == [
        "Left alone, as not assigned, or hidden (N/A) (1): Doe, Jane (4021).",
        "Left alone, as excused (EX) (1): Doe, Jane (4022).",
        "Held, and left out, so any grade uploaded before still stands (1): Núñez, Ana (4023).",
    ]


def test_a_row_that_two_hand_ins_fit_is_left_out_and_all_are_named(read):
    book, records = read(EMPTY_CANVAS), [record("a", 10), record("b", 90), record("c", 1)]
    sheet, notices = upload_sheet(book, {book.people[2].row: records[:2]}, records, {})
    assert sheet.decode() == CANVAS_HEAD
    assert notices[-2].endswith("several hand-ins fit (1): Núñez, Ana (4023): a and b.")
    assert notices[-1].endswith("(1): c.")


def test_moodle_gets_nothing_above_its_maximum(read):
    without_comments = saved(row[:-1] for row in rows_of(EMPTY_MOODLE))
    sheet, notices = upload(read(without_comments), 110, 33.33, ...)
    assert sheet == (
        "Identifier,Full name,Email address,Grade,Last modified (grade)\n"
        "Participant 51,Jane Doe,jd@example.org,50,-\n"
        "Participant 52,Sam Roe,sr@example.org,16.66,-\n"
    )
    assert "Cut to the maximum" in notices[1]


def test_an_english_worksheet_saved_by_a_german_excel_goes_back_as_moodle_wrote_it(read):
    head = "Identifier;Grade;Maximum Grade;Grade can be changed;Last modified (grade)\n"
    book = read(f"{head}Participant 1;;10,00;Yes;-\nParticipant 2;3,00;10,00;No;-\n")
    sheet, notices = upload(book, 75, 75)
    assert sheet == "Identifier,Grade,Last modified (grade)\nParticipant 1,7.5,-\n"
    assert notices[1] == "Left alone, as locked in Moodle (1): 2."


@pytest.mark.parametrize("column", [None, "Bewertung"])
def test_moodle_in_another_language_gets_its_own_titles_and_decimal_mark(read, column):
    book = read(GERMAN, column)
    assert ["WS2026-02" in each.groups for each in book.people] == [True, False]
    sheet, notices = upload(book, 75, 75)
    assert sheet.startswith(
        "ID,Vollständiger Name,E-Mail-Adresse,Bewertung,Zuletzt geändert (Bewertung),"
        'Feedback als Kommentar\nTeilnehmer/in11,Jo Doe,jd@example.org,"7,5",-,Mark: 7.5 of 10'
    )
    assert notices[1] == "Left alone, as locked in Moodle (1): Al Poe (12)."


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["José Müller", "René", "Zoë O’Neil", "Émile Örn", "Šimon Žák"])
def test_a_list_of_one_accented_name_is_decoded(read, name, encoding):
    assert read(f"name\n{name}".encode(encoding)).people[0].name == name


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", ["德鞠贱脚德鞠贱脚", "Nguyễn Thị", "Иванов", "김민준"])
def test_unicode_is_never_taken_for_cp1252(read, name, encoding):
    assert read(EMPTY_MOODLE.replace("Jane Doe", name).encode(encoding)).people[0].name == name


def test_a_separator_after_each_row_changes_nothing(read):
    assert read(GERMAN.replace("\n", ",\n")) == read(GERMAN)


@pytest.mark.parametrize(
    ("sheet", "id", "name", "aliases"),
    [
        ("Name\nDoe, Jo\n", "", "Doe, Jo", []),
        ("E-Mail\njd@example.org\n", "", "", ["jd@example.org", "jd"]),
        ("Name,Physics 101\nStudent No.,first_name,Surname\n7.0,Jo,Doe\n", "7", "Doe, Jo", ["7"]),
        ("Name;Vorname;Matrikelnummer\nDoe;Jo;20-17\n", "20-17", "Doe, Jo", ["20-17"]),
        ("Student,ID,Section,Email\nJo,7,A,j@x.org\n", "7", "Jo", ["7", "j@x.org", "j"]),
        ("ID,Name,a,b,c,Year,Joined\nS12,Jo,a,b,c,2,2026-01-01 09:00\n", "S12", "Jo", ["S12"]),
        ("Last Name\tFirst Name\tUsername\tStudent ID\nDoe\tJo\tjd\t\n", "", "Doe, Jo", ["jd"]),
        ("OrgDefinedId,Username,End-of-Line Indicator\n#07,#jd,#\n", "07", "", ["07", "jd"]),
    ],
)
def test_a_class_list_is_read_by_its_titles(read, sheet, id, name, aliases):
    book = read(sheet)
    [person] = book.people
    assert (book.platform, person.id, person.name, person.aliases) == ("list", id, name, aliases)


def test_a_class_list_gets_its_identity_columns_and_a_score(read):
    sheet = "Login,Midterm,Name,score\njd,71,=Jo,3\nap,64,Al,4\n"
    assert upload(read(sheet), 87.5, None)[0] == "Login,Name,score\njd,'=Jo,87.5\n"
    title = "HW [Total Pts: 20 Score] |1344236"
    assert upload(read(sheet, title), ..., 50)[0] == f"Login,Name,{title}\nap,Al,10\n"


@pytest.mark.parametrize(
    ("sheet", "column", "message"),
    [
        (CANVAS.format("3", "", ""), None, r"--column: 'Quiz \(7\)', 'SGD homework \(8812\)'\.$"),
        (EMPTY_CANVAS, "Current Score", "no column 'Current Score'"),
        (EMPTY_CANVAS.replace("20.00", "many"), None, "'many', is not a number"),
        ("Student,ID,Section\nAnn,1,A\n", None, "no assignment"),
        (BLACKBOARD, "Total", "no column 'Total'"),
        (BLACKBOARD.replace("20 Score", "20 Percentage"), None, "shown as Percentage"),
        (BLACKBOARD.replace("Needs Grading", "3"), None, "which column takes the grades"),
        (BRIGHTSPACE.replace("Points Grade", "Weighted Grade"), None, "Points grade ticked"),
        (MOODLE.replace("Maximum Grade", "Scale"), None, "on a scale"),
        (MOODLE.replace("50.00", "5", 1), None, "maximum: 5 or 50.00"),
        (MOODLE.replace('lines"', "lines"), None, "line 2 has a stray quotation mark"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0\0", None, "Save it as .xlsx or as CSV"),
        (as_xlsx(EMPTY_CANVAS)[:900], None, "is damaged"),
        ("name,mark\n", None, "no students"),
        ("Ann Lee,7\n", None, "needs a header"),
        ("", None, "neither"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_an_unusable_sheet_says_why(read, sheet, column, message):
    with pytest.raises(UsageError, match=message):
        read(sheet, column)


def test_a_workbook_is_limited_in_what_it_unpacks_to(read, monkeypatch):
    data = io.BytesIO(as_xlsx(EMPTY_CANVAS))
    monkeypatch.setattr(sheets, "_MAX_CELLS", 10)
    with pytest.raises(UsageError, match="more than 10 cells"):
        read(data.getvalue())
    with zipfile.ZipFile(data, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", bytes(50 * 2**20))
    with pytest.raises(UsageError, match="unpacks to more than 50 MB"):
        read(data.getvalue())


@pytest.mark.parametrize(
    ("sheet", "column"),
    [(CANVAS, "SGD homework"), (MOODLE, None), (BLACKBOARD, "Quiz 1"), (BRIGHTSPACE, "Quiz 1")],
    ids=["Canvas", "Moodle", "Blackboard", "Brightspace"],
)
def test_a_grade_that_the_upload_would_change_is_listed(read, sheet, column):
    book = read(sheet.format("4.50", "0.00", ""), column)
    [listed] = [it for it in upload(book, 0, 0, 0)[1] if "replaces" in it]
    assert listed.endswith(f"(1): {book.people[0].label}: 4.5 becomes 0.")
