"""With a roster, whose work is whose."""

import pytest

from grader.downloads.download import read_download
from grader.record import Origin, Record
from grader.rosters.gradebook import Person
from grader.rosters.people import People
from tests.answers import WHOLE
from tests.downloads import HELD, marks, work, write_folder, zipped

ROSTER = [
    ("101", "Lee, Ann", ["alee", "20231234"]),
    ("4022", "Lee, Anna", ["annal"]),
    ("4023", "Roe, Bob", ["bob", "bob@example.org"]),
    ("4024", "Li, Wei", ["20230001"]),
    ("4025", "Li, Wei", ["20230002"]),
    ("4026", "Müller, José", []),
    ("4027", "Late, Adam", []),
    ("4028", "Lee, Mary Ann", []),
    ("1", "Doe, Jane", ["jdoe"]),
    ("2026", "Poe, Max", []),
    ("4029", "李伟", []),
    ("4030", "Wu, Cy", []),
]
PEOPLE = People([Person(n, *each, groups=[]) for n, each in enumerate(ROSTER)], "canvas")


def owners(tmp_path, tree, people=PEOPLE):
    """The mark of each hand-in, under its person's id or else its own name."""
    found = read_download(write_folder(tmp_path / "in", tree), WHOLE, people)
    ids = {each.student: each.person.rpartition("(")[2][:-1] for each in found.hand_ins}
    return {ids[student] or student: mark for student, mark in marks(found).items()}


@pytest.mark.parametrize(
    ("name", "id"),
    [
        *((name, "101") for name in ("Ann Lee", "lee_ann", "AnnLee_final", "hw1_20231234_v2")),
        ("anna", "4022"),
        ("mary_ann_lee", "4028"),
        ("bob@example.org", "4023"),
        ("wei_li_20230002", "4025"),
        *((name, "4026") for name in ("Jose\u0301 Mu\u0308ller", "jose.mueller", "MULLER-JOSE")),
        *((name, "1") for name in ("hw1-jdoe", "jdoe_adam", "ml-hw-1-jdoe-2026", "1")),
        ("adam", "4027"),
        ("max_sgd_2", "2026"),
        ("作业1_李伟", "4029"),
        *((name, None) for name in ("wei_li", "ann", "lee", "annabel", "hw_1", "zed_2026")),
        *((name, None) for name in ("max_smith", "jdoe_alee", "cy_max", "ann_lee_20239999")),
    ],
)
def test_a_name_is_one_persons_or_it_is_held(tmp_path, name, id):
    found = owners(tmp_path, {f"{name}/gradients.py": work(1)})
    assert found == ({id: 1} if id else {name: HELD})


@pytest.mark.parametrize(
    "paths",
    [
        ["section A/alee.py", "section A/bob.py", "section B/cy.py"],
        ["alee/gradients.py", "overdue/bob/gradients.py", "overdue/cy.py"],
        ["alee/gradients.py", "Group 1/bob/gradients.py", "Group 1/cy/gradients.py"],
        [f"2026/Section {x}/gradients.py" for x in ("1 (Mon)/alee", "1 (Mon)/bob", "2 (Tue)/cy")],
        ["Max Poe/alee/hw.py", "Max Poe/bob/hw.py", "cy/hw.py"],
        ["gradients - Ann Lee.py", "gradients - Bob Roe.py", "gradients - Cy Wu.py"],
        ["homework-alee/a.py", "homework-bob/a.py", "homework-cy/a.py"],
        ["1a/alee_gradients.py", "2b/bob_gradients.py", "3c/task1_1_4030_gradients.py"],
    ],
)
def test_students_are_found_however_they_were_sorted(tmp_path, paths):
    tree = {path: work(n) for n, path in enumerate(paths)}
    assert owners(tmp_path, tree) == {"101": 0, "4023": 1, "4030": 2}


def test_a_students_loose_files_are_one_hand_in(tmp_path):
    tree = {"cy_gradients.py": work(1), "cy_sgd.py": "", "cy_rates.csv": "", "bob_report.pdf": ""}
    tree |= {"jdoe_gradients.py": work(2), "sgd.py": ""}
    assert owners(tmp_path, tree) == {"4030": 1, "1": 2, "in (loose files)": HELD}
    cy = read_download(tmp_path / "in", WHOLE, PEOPLE).hand_ins[0]
    assert (cy.student, len(cy.items)) == ("cy", 3)


@pytest.mark.parametrize(
    ("tree", "expected"),
    [
        ({"bob/v1/gradients.py": work(1), "bob/v2/gradients.py": work(2)}, {"4023": 2}),
        ({"bob/gradients.py": work(1), "bob/max/gradients.py": work(2)}, {"4023": 2}),
        ({"zed/gradients.py": work(1), "zed/max/gradients.py": work(2)}, {"zed": HELD}),
        ({"x/max_smith_sgd.py": "", "x/max_smith_gradients.py": work(1)}, {"x": HELD}),
        ({"zed/adam.py": work(1)}, {"zed": HELD}),
        ({"late/bob/gradients.py": work(1)}, {"late": HELD}),
        ({"1/bob/gradients.py": work(1)}, {"1": HELD}),
        ({"Max Poe/anna.py": work(1)}, {"Max Poe": HELD}),
        ({"1/bob/hw.py": work(1), "1/zed/hw.py": work(2)}, {"1": HELD}),
        ({"bob/homework/sgd_adam.py": work(1)}, {"4023": 1}),
        ({"x/bob.py": work(1), "x/wei_li.py": work(2)}, {"4023": 1, "wei_li": HELD}),
        ({"x.zip": zipped({"bob/a.py": work(1), "zed/a.py": work(2)})}, {"4023": 1, "zed": HELD}),
    ],
)
def test_a_word_that_is_also_a_name_gives_nobody_anothers_work(tmp_path, tree, expected):
    assert owners(tmp_path, tree | {"cy/gradients.py": work(9)}) == expected | {"4030": 9}


def test_the_instructor_can_say_that_what_looks_like_a_section_is_a_student(tmp_path):
    tree = {"jdoe/bob/gradients.py": work(1), "cy/gradients.py": work(2)}
    assert owners(tmp_path, tree, PEOPLE.with_owners({"jdoe": "1"})) == {"1": 1, "4030": 2}


@pytest.mark.parametrize(
    ("name", "file", "expected"),
    [
        ("1", "gradients.py", [8]),
        ("1", "jane/gradients.py", [8]),
        ("1", "ann_lee/gradients.py", []),
        ("Late", "bob.py", []),
    ],
)
def test_a_section_that_was_graded_without_a_roster_is_nobodys(name, file, expected):
    record = Record(student=name, score=1, max_score=1, files={"gradients": file})
    assert PEOPLE.owners_of(record) == expected


def test_one_students_own_folder_is_theirs_whatever_its_shape(tmp_path):
    folder = write_folder(tmp_path / "hw1-jdoe", {"one.py": work(1), "two.py": work(2)})
    assert marks(read_download(folder, WHOLE, PEOPLE)) == {"hw1-jdoe": 2}


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("team_101_4023_555124_x.py", {"4023": 1}),
        ("team_101_7777_555124_x.py", {"team_101_7777": HELD}),
        ("leeann_101_4023_555124_x.py", {"101": 1}),
        ("cs_229_1001_jdoe.py", {"1": 1}),
        ("leeann_777_555124_x.py", {"leeann_777": HELD}),
    ],
)
def test_the_roster_says_which_number_is_a_canvas_id(tmp_path, name, expected):
    assert owners(tmp_path, {name: work(1)}) == expected


def test_a_moodle_number_is_a_participants_only_if_the_name_agrees():
    people = People(
        [Person(1, "11", "Jo Doe", [], []), Person(2, "12", "Al Roe", [], [])], "moodle"
    )
    found = [
        people.owners_of_origin(Origin(platform="moodle", name=name, user_id="12"))
        for name in ("Al Roe", "WS2026-01")
    ]
    assert found == [[1], []]


def test_a_record_made_with_another_roster_is_not_a_namesakes():
    def record(person):
        return Record(student="cy_wu", score=1, max_score=1, person=person)

    assert PEOPLE.owners_of(record("")) == PEOPLE.owners_of(record("Cy Wu (4030)")) == [11]
    assert PEOPLE.owners_of(record("Wu, Cy (77)")) == []


def test_every_submitter_of_a_gradescope_export_gets_the_work(tmp_path):
    metadata = """\
---
submission_7:
  :submitters:
  - :name: Wei Li
    :sid: '20230002'
    :email: wl@example.org
  - :name: Robert Roe
    :sid:
    :email: bob@example.org
  :created_at: 2026-10-01 12:00:00.123456000 Z
  :score: 0.0
submission_8:
  :submitters:
  - :name: José Müller
"""
    tree = {f"submission_{n}/gradients.py": work(n) for n in (7, 8, 9)}
    tree["submission_metadata.yml"] = metadata
    tree = {f"assignment_1_export/{path}": text for path, text in tree.items()}
    assert owners(tmp_path, tree) == {"4025": 7, "4023": 7, "4026": 8, "submission_9": HELD}
    wei = read_download(tmp_path / "in", WHOLE).hand_ins[2]
    assert wei.student == "Wei Li_20230002"
    assert wei.origin.submitted_at == "2026-10-01T12:00:00.123456+00:00"


def class_list(*people):
    return People([Person(n, *each, groups=[]) for n, each in enumerate(people)], "list")


def from_brightspace(*names):
    return {
        f"{n}-9 - {name} - Oct {n}, 2026 926 PM/gradients.py": work(n)
        for n, name in enumerate(names, start=1)
    }


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["Lee Morgan", "Morgan Lee", "Cy Wu"], {"11": 1, "12": 2, "13": 3}),
        (["Morgan Lee", "Lee Morgan", "Wu Cy"], {"11": 1, "12": 2, "13": 3}),
        (["Lee Morgan"], {"Lee Morgan_1-9": HELD}),
        (["Lee Morgan", "Cy Wu", "Roe Al"], {"Lee Morgan_1-9": HELD, "13": 2, "14": 3}),
        (["Cy Wu", "Cy Wu"], {"Cy Wu_1-9": HELD, "Cy Wu_2-9": HELD}),
        (["Cy Wu", "Zed Fox"], {"13": 1, "Zed Fox_2-9": HELD}),
    ],
)
def test_a_platforms_name_is_confirmed_or_held(tmp_path, names, expected):
    roster = "Morgan, Lee", "Lee, Morgan", "Wu, Cy", "Roe, Al"
    people = class_list(*((str(id), name, []) for id, name in enumerate(roster, start=11)))
    assert owners(tmp_path, from_brightspace(*names), people) == expected


@pytest.mark.parametrize(
    ("name", "id", "address", "expected"),
    [
        ("Janie Doe", None, "JDOE@uni.example", [8]),
        ("Jim Dow", None, "jdoe@elsewhere.example", []),
        ("Cy Wu", "20231234", None, []),  # Ann's number
        ("Annie Lee", "20231234", None, [0]),
    ],
)
def test_a_submitters_id_address_and_name_must_not_disagree(name, id, address, expected):
    origin = Origin(platform="gradescope", name=name, user_id=id or address, email=address)
    assert PEOPLE.owners_of_origin(origin) == expected


def test_a_blackboard_namesake_with_another_login_is_held(tmp_path):
    tree = {}
    for name, login in ("Ann Lee", "alee"), ("Jane Doe", "janed"):
        start = f"HW_{login}_attempt_2026-09-24-10-00-00"
        tree |= {f"{start}.txt": f"Name: {name} ({login})", f"{start}_gradients.py": work(1)}
    assert owners(tmp_path, tree) == {"101": 1, "janed": HELD}
