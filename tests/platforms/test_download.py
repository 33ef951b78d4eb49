import os
import re
import sys

import pytest

from grader.downloads.download import read_download
from grader.errors import UsageError
from grader.record import Origin
from tests.answers import WHOLE
from tests.downloads import HELD, marks, work, write_folder, write_zip, zipped


@pytest.fixture(params=["folder", "zip", "wrapped zip", "zip in a folder"])
def download(request, tmp_path):
    def build(tree, place=".", **options):
        root = write_folder(tmp_path / place, {})
        if request.param == "folder":
            return read_download(write_folder(root / "hw1", tree), WHOLE, **options)
        if request.param == "zip in a folder":
            return read_download(
                write_folder(root / "in", {"in.zip": zipped(tree)}), WHOLE, **options
            )
        if request.param == "wrapped zip":
            tree = {f"hw1/{path}": content for path, content in tree.items()}
            tree |= {"__MACOSX/hw1/._ann": "", ".DS_Store": ""}
        return read_download(write_zip(root / "hw1.zip", tree), WHOLE, **options)

    return build


def test_each_folder_archive_or_code_file_is_a_student(download):
    found = download(
        {
            "ann/gradients.py": work(1),
            "bo.b.zip": zipped({"kit/exercises/gradients.py": work(2)}),
            "cy.py": work(3),
            "di/.git/objects/ab/gradients.py": work(0),
            "di/exercises/gradients.py": work(4),
            "ed": None,
            "flo.tar.gz": b"\x1f\x8b",
            "roster.csv": "",
            "sheet.pdf": "%PDF",
        }
    )
    assert marks(found) == {"ann": 1, "bo.b": 2, "cy": 3, "di": 4, "ed": None, "flo": None}
    assert re.fullmatch(r"Passed over, as no hand-in: \S*roster.csv, \S*sheet.pdf.", *found.notices)


def test_a_class_of_one_is_that_student(download):
    assert marks(download({"ann/homework/gradients.py": work(1)})) == {"ann": 1}


@pytest.mark.parametrize(
    "tree",
    [
        {"ann/gradients.py": work(1), "ann/samplers.py": ""},
        {"ann/exercises/gradients.py": work(1), "ann/grader/x.py": "", "ann/lab/x.png": ""},
        {"ann/work.zip": zipped({"gradients.py": work(1)})},
        {"ann.zip": zipped({"gradients.py": work(1), "sgd.py": ""})},
        {"ann/src/gradients.py": work(1), "ann/data/iris.csv": ""},
        {"ann.zip": zipped({"solutions/gradients.py": work(1), "plots/a.png": ""})},
        {"ann/project/gradients.py": work(1), "ann/report/ann.pdf": ""},
        {"ann/part1/gradients.py": work(1), "ann/part2/sgd.py": ""},
        {"ann/sgd-kit/gradients.py": work(1), "ann/sgd-kit-old/sgd.py": ""},
    ],
)
def test_the_only_students_own_folders_are_not_students(tmp_path, tree):
    assert marks(read_download(write_folder(tmp_path / "class", tree), WHOLE)) == {"ann": 1}


@pytest.mark.parametrize(
    "own",
    [
        {"gradients.py": work(1), "old/gradients.py": work(1), "backup/gradients.py": work(1)},
        {"exercises/gradients.py": work(1), "a/gradients.py": work(1), "b/hw.py": work(1)},
        {"hw1/gradients.py": work(1), "hw1_old/gradients.py": work(1)},
        {"Untitled.py": work(1), "Untitled1.py": work(1), "Copy of Untitled.py": work(1)},
        {"kit/gradients.py": work(1), "packed.zip": zipped({"gradients.py": work(1)})},
        {"one.py": work(1), "two.py": "def sgd(): pass"},
        {"task1_1_20231234_gradients.py": work(1), "task1_1_20231234_sgd.py": ""},
        {"task1_1_20231234_gradients.py": work(1), "task2_2_20231234_sgd.py": ""},
    ],
)
def test_a_students_own_copies_and_parts_are_not_several_students(download, own):
    tree = {f"ann/{path}": text for path, text in own.items()} | {"bob.zip": zipped(own)}
    assert marks(download(tree)) == {"ann": 1, "bob": 1}


@pytest.mark.parametrize(
    "paths",
    [
        ["bob/gradients.py", "cy/gradients.py"],
        ["bob.py", "cy.py"],
        ["s1/hw.py", "s10/hw.py"],
        ["Monday/bob/hw.py", "Monday/cy/mine.py"],
    ],
)
def test_an_entry_that_looks_like_several_students_is_held(download, paths):
    tree = {f"Group 1/{path}": work(n) for n, path in enumerate(paths)}
    found = download(tree | {"ann/gradients.py": work(5)})
    assert marks(found) == {"Group 1": HELD, "ann": 5}
    assert "--roster FILE" in found.hand_ins[0].held[0]
    assert "--students '*' --students 'Group 1/*'" in found.hand_ins[0].held[0]


@pytest.mark.parametrize(
    ("globs", "expected"),
    [
        (["*", "Group 1/*"], {"ann": 0, "bob": 1, "cy": 2}),
        (["*/*"], {"ann": 0, "bob": 1, "cy": 2}),
        (["./Group*/*/"], {"bob": 1, "cy": 2}),
        (["*"], {"ann": 0, "Group 1": 2}),
    ],
)
def test_a_glob_says_which_entries_are_students(download, globs, expected):
    places = ["ann", "Group 1/bob", "Group 1/cy"]
    tree = {f"{place}/gradients.py": work(n) for n, place in enumerate(places)}
    assert marks(download(tree, students=globs)) == expected


def test_the_only_folder_is_a_student_if_a_glob_spells_its_name(download):
    tree = {"sam/s1/gradients.py": work(1), "sam/s2/gradients.py": work(2)}
    assert marks(download(tree, students=["sam"])) == {"sam": 2}
    assert marks(download(tree, students=["s*"])) == {"s1": 1, "s2": 2}


def test_a_glob_that_fits_nothing_is_named(download):
    with pytest.raises(UsageError, match="no hand-ins .* that fit --students s-"):
        download({"ann.py": work(1), "bob.py": work(1)}, students=["s-*"])


@pytest.mark.parametrize("form", ["{who}_{module}.py", "{module} - {who}.py"])
def test_a_file_for_each_module_is_not_a_student_each(download, form):
    tree = {form.format(who=who, module="sgd"): "" for who in ("ann", "bob")}
    tree |= {form.format(who=w, module="gradients"): work(n) for n, w in enumerate(["ann", "bob"])}
    assert marks(download(tree, "a")) == {"ann": HELD, "bob": HELD}
    assert marks(download(tree, "b", students=["*"])) == {"ann": 0, "bob": 1}


def test_a_single_folder_around_the_students_is_no_student(tmp_path):
    tree = {"HW3/ann.py": work(1), "HW3/bob.py": work(2)}
    assert marks(read_download(write_folder(tmp_path / "in", tree), WHOLE)) == {"ann": 1, "bob": 2}


@pytest.mark.parametrize("prefix", ["", "exercises/"])
def test_one_students_work_is_not_a_class(tmp_path, prefix):
    tree = {f"{prefix}gradients.py": work(1), f"{prefix}sgd.py": "", "plots/a.png": "", "x.py": ""}
    tree["old/gradients.py"] = work(1)
    for source in (write_folder(tmp_path / "ann", tree), write_zip(tmp_path / "ann.zip", tree)):
        assert marks(read_download(source, WHOLE)) == {"ann": 1}


@pytest.mark.parametrize("ending", ["/hw.py", ".py"])
def test_a_stray_module_is_held_and_does_not_make_one_student_of_the_class(tmp_path, ending):
    tree = {f"ann{ending}": work(1), f"bob{ending}": work(2), "sgd.py": ""}
    found = read_download(write_folder(tmp_path / "hw", tree), WHOLE)
    assert marks(found) == {"ann": 1, "bob": 2, "hw (loose files)": HELD}


def test_one_students_nbgrader_folder_does_not_decide_for_the_class(tmp_path):
    tree = {"ann/sgd/gradients.py": work(1), "ann/sgd/timestamp.txt": "", "bob/hw.py": work(2)}
    assert marks(read_download(write_folder(tmp_path, tree), WHOLE)) == {"ann": 1, "bob": 2}


def test_similar_names_are_never_merged(tmp_path):
    names = ["Ann", "ann", "Jos\u00e9", "Jose\u0301", "a"]
    tree = {f"{name}/gradients.py": work(place) for place, name in enumerate(names)}
    found = marks(read_download(write_zip(tmp_path / "class.zip", tree), WHOLE))
    assert found == {name: place for place, name in enumerate(names)}


@pytest.mark.parametrize(
    "names",
    [
        ["hw_1_2026_ann", "hw_1_2026_bob"],
        ["sec_1_2026_ann", "sec_2_2026_bob", "sec_1_2026_cy"],
        ["hw_2026_01_ann", "hw_2026_02_bob"],
        ["smith_2026_10_hw", "ann", "bob"],
        ["ann_2026_10_01", "bob_2026_10_01", "cy_2026_10_02"],
        ["ann_1_10_2026", "bob_2_10_2026"],
        ["ann_20261001_1430_sgd", "bob_20261002_915_sgd"],
        ["ann_229_3_sgd", "bob_229_3_sgd"],
    ],
)
def test_plain_names_with_numbers_are_not_canvas(download, names):
    zips = {f"{name}.zip": zipped({"gradients.py": work(len(name))}) for name in names}
    scripts = {f"{name}.py": work(len(name)) for name in names}
    assert marks(download(zips, "zips")) == {name: len(name) for name in names}
    assert marks(download(scripts, "scripts")) == {name: len(name) for name in names}


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["cs_229_1001_ann", "cs_229_1002_bob"], {"cs_229": HELD}),
        (["hw_3_1001_sgd", "hw_3_1002_sgd"], {"hw_3": HELD}),
        (["cs_229_1001_ann", "cs_229_1002_bob", "di_1004_3_hw"], {"cs_229": HELD, "di_1004": 1}),
    ],
)
def test_names_that_either_canvas_or_people_may_have_made_are_held(download, names, expected):
    assert marks(download({f"{name}.py": work(1) for name in names})) == expected


def test_one_late_hand_in_with_a_date_is_not_canvas(tmp_path):
    tree = {"di_2026_10_05.zip": zipped({"gradients.py": work(1)})}
    assert marks(read_download(write_folder(tmp_path, tree), WHOLE)) == {"di_2026_10_05": 1}


@pytest.mark.parametrize(
    ("prefix", "student"), [("liwu_4021", "liwu_4021"), ("liwu_LATE_40", "liwu_40")]
)
@pytest.mark.parametrize(
    "files", [("gradients.py", "util.py"), ("part1.py", "part2.py"), ("hw.py", "a.zip", "b.zip")]
)
def test_one_canvas_student_with_several_files(download, prefix, student, files):
    tree = {f"{prefix}_{9000 + n}_{name}": work(1) * (n == 0) for n, name in enumerate(files)}
    assert marks(download(tree)) == {student: 1}


def test_a_student_may_be_called_like_a_section(download):
    tree = {"late/gradients.py": work(1), "late_ann/hw.py": work(2), "seca/hw.py": work(3)}
    assert marks(download(tree)) == {"late": 1, "late_ann": 2, "seca": 3}


@pytest.mark.parametrize(
    ("folder", "path", "student"),
    [
        ("Jo Doe_51_assignsubmission_file", "hw/gradients.py", "Jo Doe_51"),
        ("submitted/bob", "sgd/gradients.py", "bob"),
    ],
)
def test_one_students_folder_of_a_download_keeps_their_name(tmp_path, folder, path, student):
    assert marks(read_download(write_folder(tmp_path / folder, {path: work(1)}), WHOLE)) == {
        student: 1
    }


@pytest.mark.parametrize(
    ("form", "student"),
    [
        ("s{n}x_402{n}_9931{n}_gradients.py", "s{n}x_402{n}"),
        ("S_{n}_assignsubmission_file/a.py", "S_{n}"),
    ],
)
def test_downloads_among_the_hand_ins_are_split(tmp_path, form, student):
    sections = {"a.zip": (1, 2), "b.zip": (3, 4)}
    tree = {
        name: zipped({form.format(n=n): work(n) for n in own}) for name, own in sections.items()
    }
    found = read_download(write_folder(tmp_path, tree), WHOLE)
    assert marks(found) == {student.format(n=n): n for n in (1, 2, 3, 4)}


def test_two_platforms_in_one_download_are_refused(download):
    names = ["Jo_51_assignsubmission_file/a.py", "HW_jo_attempt_2026-09-24-10-00-00_a.py"]
    with pytest.raises(UsageError, match="mixes names from Blackboard and Moodle"):
        download(dict.fromkeys(names, work(1)))


def test_canvas_names_give_the_user_the_late_mark_and_the_latest_upload(download):
    found = download(
        {
            "doejane_4021_99310_gradients-2.py": work(1),
            "doejane_4021_99311_util.py": "",
            "doejane_LATE_4022_99377_my work.zip": zipped({"a/gradients.py": work(2)}),
            "núñez_ana_4023_999_gradients.py": work(0),
            "núñez_ana_4023_1000_gradients.py": work(3),
            "team_2_4024_99400_gradients.py": work(4),
            "team_2_4025_99401_gradients.py": work(5),
            "team_101_4027_99403_gradients.py": work(7),
            "poe_4028_99404_20231234_gradients.py": work(8),
            "LATE_anon_aB3xZ_99402_gradients.py": work(6),
            "roesam_4026_link.html": "<a href=x>",
        }
    )
    assert marks(found) == {
        **{"doejane_4021": 1, "doejane_4022": 2, "núñez_ana_4023": 3},
        **{"team_2_4024": 4, "team_2_4025": 5, "anon_aB3xZ": 6, "roesam_4026": None},
        **{"team_101_4027": 7, "poe_4028": 8},
    }
    origins = {each.student: each.origin for each in found.hand_ins}
    assert origins["doejane_4022"] == Origin(
        platform="canvas",
        name="doejane",
        user_id="4022",
        late=True,
        attachment_id="99377",
        entry="doejane_LATE_4022_99377_my work.zip",
    )
    assert [name for name in origins if origins[name].late] == ["anon_aB3xZ", "doejane_4022"]


@pytest.mark.parametrize("joint", ["/", "_/", "_"])
def test_moodle_names_give_the_participant_or_team(download, joint):
    found = download(
        {
            f"Jane Doe_5120_assignsubmission_file{joint}gradients.py": work(1),
            f"Jane Doe_5120_assignsubmission_onlinetext{joint}onlinetext.html": "Hello",
            f"Jane Doe_5121_assignsubmission_file{joint}a.zip": zipped({"gradients.py": work(2)}),
            f"Default team_assignsubmission_file{joint}gradients.py": work(3),
        }
    )
    assert marks(found) == {"Jane Doe_5120": 1, "Jane Doe_5121": 2, "Default team": 3}
    assert found.hand_ins[1].origin == Origin(platform="moodle", name="Jane Doe", user_id="5120")


@pytest.mark.parametrize("word", ["attempt", "poging", "Tentative"])
def test_blackboard_gives_the_latest_attempt_and_the_name_on_its_receipt(download, word):
    tree = {
        "HW_1 SGD_jane_doe_attempt_2026-09-24-21-26-00_gradients.py": work(0),
        "HW_1 SGD_jane_doe_attempt_2026-09-24-21-26-00_sgd.py": "",
        "HW_1 SGD_jane_doe_attempt_2026-09-25-08-00-00_gradients.py": work(1),
        "HW_1 SGD_jane_doe_attempt_2026-09-25-08-00-00.txt": "Name: Jane Doe (jane_doe)\r\n",
        "HW_1 SGD_john_doe_attempt_2026-09-24-10-00-00.txt": "Name: John Doe (john_doe)\n",
        "SGD_rsam_attempt_2026-09-24-10-00-00_a.zip": zipped({"gradients.py": work(2)}),
    }
    found = download({name.replace("attempt", word): text for name, text in tree.items()})
    assert marks(found) == {"jane_doe": 1, "john_doe": None, "rsam": 2}
    jane = found.hand_ins[0]
    assert (jane.origin.name, jane.origin.submitted_at) == ("Jane Doe", "2026-09-25T08:00:00")
    assert jane.flags == ["The latest attempt was graded. It lacks an earlier one's sgd.py."]


@pytest.mark.parametrize("joint", ["/", " - "])
def test_brightspace_names_give_the_user_and_the_time(download, joint):
    found = download(
        {
            f"20411-73002 - Jane Doe - Sep 24, 2026 1205 AM{joint}gradients.py": work(0),
            f"20411-73002 - Jane Doe - Sep 24, 2026 1205 PM{joint}gradients.py": work(0),
            f"20411-73002 - Jane Doe - Sep 24, 2026 926 PM{joint}gradients.py": work(1),
            f"20412-73002 - Jane Doe - Sep 30, 2026 926 PM{joint}gradients - Copy.py": work(0),
            f"20412-73002 - Jane Doe - Oct 1, 2026 105 AM{joint}gradients - Copy.py": work(2),
            "index.html": "",
        }
    )
    assert marks(found) == {"Jane Doe_20411-73002": 1, "Jane Doe_20412-73002": 2}
    times = [each.origin.submitted_at for each in found.hand_ins]
    assert times == ["2026-09-24T21:26:00", "2026-10-01T01:05:00"]


@pytest.mark.parametrize("joint", ["/", " - "])
@pytest.mark.parametrize(
    ("first", "second", "mark"),
    [
        ("Sep 24, 2026 926 PM", "Sep 24, 2026 927 PM", 2),
        ("9 okt. 2026 2126", "10 okt. 2026 805", 2),
        ("24 de octubre de 2026 926 p. m.", "24 de octubre de 2026 1005 p. m.", 2),
        ("30 déc. 2026 2126", "2 janv. 2027 805", HELD),
    ],
)
def test_brightspace_gives_the_latest_copy_of_each_file(download, joint, first, second, mark):
    uploads = [
        (first, "gradients.py", work(1)),
        (first, "sgd.py", ""),
        (second, "gradients.py", work(2)),
    ]
    found = download({f"1-2 - Jo - {time}{joint}{file}": text for time, file, text in uploads})
    assert marks(found) == {"Jo_1-2": mark}
    assert {"gradients.py", "sgd.py"} == {item.path for item in found.hand_ins[0].items}


@pytest.mark.parametrize(
    ("name", "student"),
    [
        ("doe_40_99_gradients.py", "doe_40"),
        ("Jo Doe_51_assignsubmission_file/gradients.py", "Jo Doe_51"),
        ("HW_jdoe_attempt_2026-09-24-10-00-00_gradients.py", "jdoe"),
    ],
)
def test_a_student_alone_has_the_name_that_they_have_in_the_class(download, name, student):
    assert marks(download({name: work(1)})) == {student: 1}


def test_nbgrader_gives_each_students_folder_for_this_assignment(download):
    found = download(
        {
            "nbgrader_config.py": "",
            "source/sgd/gradients.py": work(0),
            "submitted/ann/sgd/gradients.py": work(1),
            "submitted/ann/sgd/timestamp.txt": "2026-10-01 12:00:00.000000 UTC\n",
            "submitted/ann/ps1/gradients.py": work(0),
            "submitted/bob/ps1/gradients.py": work(0),
        }
    )
    assert marks(found) == {"ann": 1}
    assert found.hand_ins[0].origin == Origin(
        platform="nbgrader", user_id="ann", submitted_at="2026-10-01T12:00:00+00:00"
    )
    assert "bob" in found.notices[0]


def nbgrader_course(**folders):
    return {
        f"submitted/ann/{folder}/{name}": text
        for folder, file in folders.items()
        for name, text in ((file, work(folder[-1]) * ("notes" not in file)), ("timestamp.txt", ""))
    }


def test_nbgraders_one_folder_with_our_modules_is_the_assignment(download):
    found = download(nbgrader_course(ps1="notes.py", ps2="gradients.py"))
    assert marks(found) == {"ann": 2}
    assert found.notices == ["nbgrader's ps2 was graded as sgd."]


@pytest.mark.parametrize("part", ["submitted", "submitted/ann"])
def test_a_part_of_an_nbgrader_course_is_read_like_the_whole(tmp_path, part):
    write_folder(tmp_path, nbgrader_course(ps1="notes.py", ps2="gradients.py"))
    [ann] = read_download(tmp_path / part, WHOLE).hand_ins
    assert (ann.student, ann.entries) == ("ann", ["submitted/ann/ps2/"])


def test_of_two_nbgrader_folders_with_our_modules_one_must_be_chosen(download):
    tree = nbgrader_course(ps1="gradients.py", ps2="gradients.py")
    with pytest.raises(UsageError, match=r"ps1, ps2\? Choose .* --students 'submitted/\*/ps1'"):
        download(tree, "a")
    assert marks(download(tree, "b", students=["submitted/*/ps1"])) == {"ann": 1}


@pytest.mark.parametrize(
    "late",
    [{"late/bob/gradients.py": work(2)}, {"late.zip": zipped({"bob/gradients.py": work(2)})}],
)
def test_what_may_be_a_section_of_one_is_held_until_declared(download, late):
    tree = {"ann/gradients.py": work(1)} | late
    assert marks(download(tree, "a")) == {"ann": 1, "late": HELD}
    assert marks(download(tree, "b", students=["*", "late*/*"])) == {"ann": 1, "bob": 2}
    assert marks(download(tree, "c", students=["*"])) == {"ann": 1, "late": 2}


def test_a_student_whose_name_turns_up_in_another_entry_is_held_too(download):
    tree = {"ann/hw.py": work(1), "cy/hw.py": work(3), "Late 2/ann.py": work(2)}
    assert marks(download(tree)) == {"ann": HELD, "Late 2": HELD, "cy": 3}


@pytest.mark.parametrize("inner", ["hw1", "sgd", "bob", "My work", "src"])
def test_a_folder_that_is_named_unlike_a_student_or_is_common_is_no_student(download, inner):
    places = ["ann", f"bob/{inner}", "cy/src", "di/src"]
    found = marks(download({f"{place}/gradients.py": work(1) for place in places}))
    assert found == {"ann": 1, "bob": 1, "cy": 1, "di": 1}


def test_an_escaping_path_in_the_download_is_no_student(tmp_path):
    tree = {"ann/gradients.py": work(1), "bob/gradients.py": work(2), "bob/../../x.py": ""}
    found = read_download(write_zip(tmp_path / "class.zip", tree | {"../y.py": ""}), WHOLE)
    assert marks(found) == {"ann": 1, "bob": 2}
    assert found.notices == ["Passed over, as no hand-in: ../."]


@pytest.mark.skipif(sys.platform != "linux", reason="needs links, pipes and any bytes in names")
def test_links_and_pipes_are_not_opened_and_any_name_will_do(tmp_path):
    root = write_folder(tmp_path / "class", {"ann/gradients.py": work(1), "bob": None})
    write_folder(root / os.fsdecode(b"Jos\xe9"), {"gradients.py": work(2)})
    (root / "bob/gradients.py").symlink_to(root / "ann/gradients.py")
    (root / "cy").symlink_to(root / "ann")
    os.mkfifo(root / "bob/sgd.py")
    found = read_download(root, WHOLE)
    assert marks(found) == {"Jos\\xe9": 2, "ann": 1, "bob": None, "cy": None}


@pytest.mark.parametrize(
    ("name", "message"),
    [("missing", "no folder or zip"), ("empty", "no hand-ins"), ("bad.zip", "Cannot grade")],
)
def test_unusable_input_says_why(tmp_path, name, message):
    write_folder(tmp_path, {"empty/.DS_Store": "", "bad.zip": "text"})
    with pytest.raises(UsageError, match=message):
        read_download(tmp_path / name, WHOLE)


@pytest.mark.parametrize("file", ["gradients.py", "data/rates.csv"])
def test_the_fingerprint_follows_the_content_and_not_the_date_or_the_packing(tmp_path, file):
    def fingerprint(mark, write=write_folder, name="in"):
        source = write(tmp_path / name, {"ann/sgd.py": "", f"ann/{file}": work(mark)})
        return read_download(source, WHOLE).hand_ins[0].fingerprint()

    assert fingerprint(1) == fingerprint(1) == fingerprint(1, write_zip, "a.zip") != fingerprint(2)
