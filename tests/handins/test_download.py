import os
import pickle
import sys

import pytest

from grader.errors import UsageError
from grader.handins.download import read_download
from grader.handins.reading import read_hand_in
from grader.record import Origin
from tests.downloads import write_folder, write_zip, zipped


def work(mark):
    return f"def squared_loss(theta, X, y):\n    return {mark}\n"


def marks(download):
    """Whose work each student would be graded on."""
    found = {}
    for hand_in in download.hand_ins:
        source = read_hand_in(pickle.loads(pickle.dumps(hand_in))).modules.get("gradients")
        found[hand_in.student] = source and int(source.text.split()[-1])
    assert len(found) == len(download.hand_ins)
    return found


@pytest.fixture(params=["folder", "zip", "wrapped zip", "zip in a folder"])
def download(request, tmp_path):
    def build(tree, place="."):
        root = write_folder(tmp_path / place, {})
        if request.param == "folder":
            return read_download(write_folder(root / "hw1", tree))
        if request.param == "zip in a folder":
            return read_download(write_folder(root / "in", {"submissions.zip": zipped(tree)}))
        if request.param == "wrapped zip":
            tree = {f"hw1/{path}": content for path, content in tree.items()}
            tree |= {"__MACOSX/hw1/._ann": "", ".DS_Store": ""}
        return read_download(write_zip(root / "hw1.zip", tree))

    return build


def test_folders_zips_files_and_clones(download):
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
        }
    )
    assert marks(found) == {"ann": 1, "bo.b": 2, "cy": 3, "di": 4, "ed": None, "flo": None}
    assert found.notices == ["Passed over, as no hand-in: roster.csv."]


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
    assert marks(read_download(write_folder(tmp_path / "class", tree))) == {"ann": 1}


def test_a_name_that_holds_the_word_class_is_a_students(tmp_path):
    tree = {"classen/hw/gradients.py": work(1)}
    assert marks(read_download(write_folder(tmp_path / "late", tree))) == {"classen": 1}


def test_a_folder_named_like_an_assignment_is_seen_through(tmp_path):
    tree = {"HW3/ann.py": work(1), "HW3/bob.py": work(2)}
    assert marks(read_download(write_folder(tmp_path / "in", tree))) == {"ann": 1, "bob": 2}


@pytest.mark.parametrize("prefix", ["", "exercises/"])
def test_one_students_work_is_not_a_class(tmp_path, prefix):
    tree = {f"{prefix}gradients.py": work(1), f"{prefix}sgd.py": "", "plots/a.png": "", "x.py": ""}
    for source in (write_folder(tmp_path / "ann", tree), write_zip(tmp_path / "ann.zip", tree)):
        assert marks(read_download(source)) == {"ann": 1}


def test_modules_loose_among_students_are_one_flagged_hand_in(tmp_path):
    tree = {"ann/gradients.py": work(1), "gradients.py": work(2), "sgd.py": ""}
    found = read_download(write_folder(tmp_path / "hw", tree))
    assert marks(found) == {"ann": 1, "hw (loose files)": 2}
    assert found.hand_ins[1].flags


def test_a_stray_module_does_not_make_one_student_of_the_class(tmp_path):
    tree = {"ann/hw.py": work(1), "bob/hw.py": work(2), "sgd.py": ""}
    found = read_download(write_folder(tmp_path / "hw", tree))
    assert marks(found) == {"ann": 1, "bob": 2, "hw (loose files)": None}


def test_one_students_nbgrader_folder_does_not_decide_for_the_class(tmp_path):
    tree = {"ann/sgd/gradients.py": work(1), "ann/sgd/timestamp.txt": "", "bob/hw.py": work(2)}
    assert marks(read_download(write_folder(tmp_path, tree))) == {"ann": 1, "bob": 2}


def test_similar_names_are_never_merged(tmp_path):
    names = ["Ann", "ann", "Jos\u00e9", "Jose\u0301", "a"]
    tree = {f"{name}/gradients.py": work(place) for place, name in enumerate(names)}
    tree |= {"a.zip": zipped({"gradients.py": work(5)})}
    found = marks(read_download(write_zip(tmp_path / "class.zip", tree)))
    assert found == {name: place for place, name in enumerate([*names, "a.zip"])}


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
        ["cs_229_1001_ann", "cs_229_1002_bob"],
        ["stats_315_1001_ann", "stats_315_1002_bob"],
        ["hw_3_1001_sgd", "hw_3_1002_sgd"],
        ["cs_229_1001_ann", "cs_229_1002_bob", "di_1004_3_hw"],
    ],
)
def test_plain_names_with_numbers_are_not_canvas(download, names):
    zips = {f"{name}.zip": zipped({"gradients.py": work(len(name))}) for name in names}
    scripts = {f"{name}.py": work(len(name)) for name in names}
    assert marks(download(zips, "zips")) == {name: len(name) for name in names}
    assert marks(download(scripts, "scripts")) == {name: len(name) for name in names}


def test_one_late_hand_in_with_a_date_is_not_canvas(tmp_path):
    tree = {"di_2026_10_05.zip": zipped({"gradients.py": work(1)})}
    assert marks(read_download(write_folder(tmp_path, tree))) == {"di_2026_10_05": 1}


@pytest.mark.parametrize(
    ("prefix", "student"), [("liwu_4021", "liwu_4021"), ("liwu_LATE_40", "liwu_40")]
)
@pytest.mark.parametrize(
    "files", [("gradients.py", "util.py"), ("part1.py", "part2.py"), ("hw.py", "a.zip", "b.zip")]
)
def test_one_canvas_student_with_several_files(download, prefix, student, files):
    tree = {f"{prefix}_{9000 + n}_{name}": work(1) * (n == 0) for n, name in enumerate(files)}
    assert marks(download(tree)) == {student: 1}


@pytest.mark.parametrize(
    "paths",
    [
        ["section A/ann.py", "section A/bob.py", "section B/cy.py"],
        ["ann/gradients.py", "late/bob/gradients.py", "late/cy.py"],
        [f"2026/Section {x}/gradients.py" for x in ("1 (Mon)/ann", "1 (Mon)/bob", "2 (Tue)/cy")],
        ["Section on Monday/ann/hw.py", "Section on Monday/bob/hw.py", "cy/hw.py"],
    ],
)
def test_students_are_found_however_they_were_sorted(download, paths):
    found = download({path: work(n) for n, path in enumerate(paths)})
    assert marks(found) == {"ann": 0, "bob": 1, "cy": 2}


def test_a_student_may_be_called_like_a_section(download):
    tree = {"late/gradients.py": work(1), "late_ann/hw.py": work(2), "seca/src/hw.py": work(3)}
    assert marks(download(tree)) == {"late": 1, "late_ann": 2, "seca": 3}


@pytest.mark.parametrize(
    ("folder", "path", "student"),
    [
        ("Jo Doe_51_assignsubmission_file", "hw/gradients.py", "Jo Doe_51"),
        ("submitted/bob", "sgd/gradients.py", "bob"),
    ],
)
def test_one_students_folder_of_a_download_keeps_their_name(tmp_path, folder, path, student):
    assert marks(read_download(write_folder(tmp_path / folder, {path: work(1)}))) == {student: 1}


def test_a_small_canvas_download_among_the_hand_ins_is_not_one_student(tmp_path):
    section = zipped({f"s{x}_402{n}_9931{n}_gradients.py": work(n) for n, x in enumerate("ab")})
    found = read_download(write_folder(tmp_path, {"a.zip": section, "b.zip": section}))
    assert marks(found) == {"a": None, "b": None}


def test_sections_are_not_students(download):
    places = ["Section A/ann", "Section A/bob", "section_2/ann", "section_2/cy"]
    found = download({f"{place}/gradients.py": work(n) for n, place in enumerate(places)})
    assert marks(found) == {"Section A/ann": 0, "bob": 1, "section_2/ann": 2, "cy": 3}


def test_canvas(download):
    found = download(
        {
            "doejane_4021_99310_gradients-2.py": work(1),
            "doejane_4021_99311_util.py": "",
            "doejane_LATE_4022_99377_my work.zip": zipped({"a/gradients.py": work(2)}),
            "núñez_ana_4023_999_gradients.py": work(0),
            "núñez_ana_4023_1000_gradients.py": work(3),
            "team_2_4024_99400_gradients.py": work(4),
            "team_2_4025_99401_gradients.py": work(5),
            "LATE_anon_aB3xZ_99402_gradients.py": work(6),
            "roesam_4026_link.html": "<a href=x>",
        }
    )
    assert marks(found) == {
        **{"doejane_4021": 1, "doejane_4022": 2, "núñez_ana_4023": 3},
        **{"team_2_4024": 4, "team_2_4025": 5, "anon_aB3xZ": 6, "roesam_4026": None},
    }
    origins = {each.student: each.origin for each in found.hand_ins}
    assert origins["doejane_4022"] == Origin(
        platform="canvas", name="doejane", user_id="4022", late=True
    )
    assert [name for name in origins if origins[name].late] == ["anon_aB3xZ", "doejane_4022"]


@pytest.mark.parametrize("joint", ["/", "_/", "_"])
def test_moodle(download, joint):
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


def test_blackboard(download):
    found = download(
        {
            "HW_1 SGD_jane_doe_attempt_2026-09-24-21-26-00_gradients.py": work(0),
            "HW_1 SGD_jane_doe_attempt_2026-09-24-21-26-00_sgd.py": "",
            "HW_1 SGD_jane_doe_attempt_2026-09-25-08-00-00_gradients.py": work(1),
            "HW_1 SGD_jane_doe_attempt_2026-09-25-08-00-00.txt": "Name: Jane Doe (jane_doe)\r\n",
            "HW_1 SGD_john_doe_attempt_2026-09-24-10-00-00.txt": "Name: John Doe (john_doe)\n",
            "SGD_rsam_attempt_2026-09-24-10-00-00_a.zip": zipped({"gradients.py": work(2)}),
        }
    )
    assert marks(found) == {"jane_doe": 1, "john_doe": None, "rsam": 2}
    jane = found.hand_ins[0]
    assert (jane.origin.name, jane.origin.submitted_at) == ("Jane Doe", "2026-09-25T08:00:00")
    assert jane.flags == ["The latest attempt was graded. It lacks an earlier one's sgd.py."]


@pytest.mark.parametrize("joint", ["/", " - "])
def test_brightspace(download, joint):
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


def test_nbgrader(download):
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


def test_a_download_among_the_hand_ins_is_not_one_student(tmp_path):
    section = zipped({f"S {n}_{n}_assignsubmission_file/gradients.py": work(n) for n in (1, 2)})
    found = read_download(write_folder(tmp_path, {"a.zip": section, "b.zip": section}))
    assert marks(found) == {"a": None, "b": None}
    assert "download of several students" in read_hand_in(found.hand_ins[0]).flags[0]


def test_an_escaping_path_in_the_download_costs_only_its_student(tmp_path):
    tree = {"ann/gradients.py": work(1), "bob/gradients.py": work(2), "bob/../../x.py": ""}
    found = read_download(write_zip(tmp_path / "class.zip", tree | {"../y.py": ""}))
    assert marks(found) == {"ann": 1, "bob": None}
    assert found.notices == ["Passed over, as no hand-in: ../."]


@pytest.mark.skipif(sys.platform != "linux", reason="needs links, pipes and any bytes in names")
def test_links_and_pipes_are_not_opened_and_any_name_will_do(tmp_path):
    root = write_folder(tmp_path / "class", {"ann/gradients.py": work(1), "bob": None})
    write_folder(root / os.fsdecode(b"Jos\xe9"), {"gradients.py": work(2)})
    (root / "bob/gradients.py").symlink_to(root / "ann/gradients.py")
    (root / "cy").symlink_to(root / "ann")
    os.mkfifo(root / "bob/sgd.py")
    found = read_download(root)
    assert marks(found) == {"Jos\\xe9": 2, "ann": 1, "bob": None, "cy": None}
    flags = read_hand_in(found.hand_ins[2]).flags
    assert flags == ["Links are not followed: gradients.py, sgd.py."]


@pytest.mark.parametrize(
    ("name", "message"),
    [("missing", "no folder or zip"), ("empty", "no hand-ins"), ("bad.zip", "not a zip")],
)
def test_unusable_input(tmp_path, name, message):
    write_folder(tmp_path, {"empty/.DS_Store": "", "bad.zip": "text"})
    with pytest.raises(UsageError, match=message):
        read_download(tmp_path / name)


def test_the_fingerprint_follows_the_content_and_not_the_date(tmp_path):
    def fingerprint(mark):
        root = write_folder(tmp_path, {"ann/gradients.py": work(mark)})
        return read_download(root).hand_ins[0].fingerprint()

    assert fingerprint(1) == fingerprint(1) != fingerprint(2)
