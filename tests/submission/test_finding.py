import pytest

from grader.handins.own_work import read_own_work
from grader.release.stubs import stub_of
from tests.answers import only, solved, statuses, submission, with_answer, write_answers

OTHER = with_answer("squared_loss", body="return 0")


def chosen(files):
    return submission(files).modules["gradients"].name


@pytest.mark.parametrize(
    "name",
    [
        "gradients (1).py",
        "gradients-2.py",
        "gradients-3f2b8c1e-0a4d-4e6f-9b7a-5c3d2e1f0a9b.py",
        "Gradients.PY",
        "gradients.py.txt",
        "gradients - Copy.py",
        "week 1/final/exercises/gradients.py",
        "homework.py",
    ],
)
def test_a_worked_file_is_found_under_any_name_even_beside_the_stub(name):
    assert chosen({name: solved()}) == name
    beside = submission({name: solved(), "gradients.py": stub_of("gradients")})
    assert (beside.modules["gradients"].name, beside.flags) == (name, [])


@pytest.mark.parametrize(
    ("winner", "loser"),
    [
        ("gradients.py", "gradients_old.py"),
        ("gradients.py", "backup/gradients.py"),
        ("gradients (1).py", "gradients.py"),
        ("gradients-0f2b8c1e-0a4d-4e6f-9b7a-5c3d2e1f0a9b.py", "gradients-7.py"),
        ("hw.py", "hw-checkpoint.py"),
        ("gradients-10.py", "gradients-9.py"),
        ("gradients.py", "gradients copy 2.py"),
        ("gradients.py", "gradients 2.py"),
        ("v2/gradients.py", "v1/gradients.py"),
        ("gradients.py", "v1/gradients.py"),
        ("gradients.py", "earlier/gradients (1).py"),
        ("work/exercises/gradients.py", "old/gradients.py"),
        ("handin (2).zip/exercises/gradients.py", "handin (1).zip/gradients.py"),
        ("handin-1.zip/gradients.py", "handin.zip/gradients.py"),
    ],
)
def test_between_two_worked_copies_the_rule_decides_and_is_stated(winner, loser):
    found = submission({winner: OTHER, loser: solved()})
    assert found.modules["gradients"].name == winner
    assert loser in found.notes[0] and found.flags == found.notes


def test_the_copy_with_more_answers_wins_whatever_its_name():
    fewer = with_answer("squared_loss", body="raise NotImplementedError()")
    assert chosen({"gradients.py": fewer, "mine.py": solved()}) == "mine.py"


def unwritten(module, *names):
    text = solved(module)
    for name in names:
        text = with_answer(name, text, body="raise NotImplementedError()")
    return text


def cut(module, name):
    """The module's text before this class, and from there on."""
    head, keyword, tail = solved(module).partition(f"class {name}(")
    return head, f"import numpy as np\n{keyword}{tail}"


BASE, TRAINERS = cut("adaline", "AdalineGD")


@pytest.mark.parametrize(
    ("module", "files"),
    [
        (
            "gradients",
            {
                "gradients.py": unwritten("gradients", "toy_net_loss", "toy_net_gradient"),
                "gradients (1).py": unwritten("gradients", "squared_loss", "numerical_gradient"),
            },
        ),
        ("adaline", {"adaline.py": BASE, "trainers.py": f"from adaline import *\n{TRAINERS}"}),
        (
            "adaline",
            {"base.py": BASE, "trainers.py": f"from base import *\n{TRAINERS}"},
        ),
        (
            "adaline",
            {
                "adaline.py": BASE,
                "more.py": f"from .adaline import Adaline\nfrom .adaline import *\n{TRAINERS}",
            },
        ),
    ],
    ids=["two halves", "imports the module", "neither is named after it", "imports by name"],
)
def test_a_module_may_be_spread_over_files(instructor, module, files):
    found = submission(files)
    record = instructor.mark(found, "ann", only(module).exercises)
    assert statuses(record) == {}
    assert set(record.files.values()) == set(files)
    assert "were taken from" in found.flags[0]


def test_another_copy_never_replaces_an_answer_that_the_best_one_has(instructor):
    files = {"gradients.py": OTHER, "old.py": unwritten("gradients", "toy_net_loss")}
    record = instructor.mark(submission(files), "ann", only("gradients").exercises)
    assert statuses(record) == {"squared_loss": "failed"}


@pytest.mark.parametrize("names", ["*", "toy_net_loss, toy_net_gradient"])
def test_answers_may_be_imported_from_another_file(instructor, names):
    head, keyword, tail = solved().partition("def toy_net_loss")
    files = {
        "gradients.py": f"{head}from toy import {names}",
        "toy.py": f"from gradients import *\nimport numpy as np\n{keyword}{tail}",
    }
    found = submission(files)
    assert statuses(instructor.mark(found, "ann", only("gradients").exercises)) == {}
    assert not any("differing" in flag for flag in found.flags)


@pytest.mark.parametrize(
    "method",
    [
        "def _debug(self): pass",
        "def fit(self, X, y): raise NotImplementedError('the trainers do this')",
        "@abstractmethod\n    def fit(self, X, y): ...",
    ],
)
def test_an_empty_method_of_the_students_own_is_no_unfinished_work(method):
    text = solved("adaline").replace("    def reset(", f"    {method}\n\n    def reset(")
    found = submission({"adaline.py": text, "backup/adaline.py": solved("adaline")})
    assert {key: source.name for key, source in found.modules.items()} == {"adaline": "adaline.py"}


@pytest.mark.parametrize(
    ("name", "rival"),
    [
        ("gradients_old.py", OTHER),
        ("lecture.py", OTHER.replace("def toy_net_gradient", "def other")),
        ("main.py", f"{OTHER.partition('def squared_loss_g')[0]}toy_net_gradient = 1"),
    ],
)
def test_another_file_does_not_displace_the_answers_in_the_modules_own(name, rival):
    own = unwritten("gradients", "numerical_gradient", "minibatch_gradient", "toy_net_loss")
    modules = submission({"gradients.py": own, name: rival}).modules
    assert modules["gradients"].name == "gradients.py"
    assert not {"gradients.squared_loss", "gradients.toy_net_gradient"} & modules.keys()


def test_an_answer_in_another_modules_file_counts_if_its_own_lacks_it():
    found = submission(adaline=BASE, sgd=f"{solved('sgd')}from adaline import *\n{TRAINERS}")
    assert found.modules["adaline.AdalineSGD"].name == "sgd.py"


def test_a_students_package_may_be_laid_out_like_one_of_the_kits():
    found = submission({"learning_rates/adaptive.py": solved("learning_rates")})
    assert "learning_rates" in found.modules


@pytest.mark.parametrize(
    ("latest", "other"),
    [("utils-2.py", "utils-1.py"), ("utils (1).py", "utils.py"), ("utils.py", "utils_2.py")],
)
def test_the_latest_copy_of_a_helper_counts(latest, other):
    found = submission({latest: "", other: ""}, gradients=f"import utils\n{solved()}")
    assert found.modules["utils"].name == latest


def test_one_file_may_hold_several_modules():
    found = submission({"all.py": solved() + solved("samplers")})
    assert {m: s.name for m, s in found.modules.items()} == dict.fromkeys(
        ("gradients", "samplers"), "all.py"
    )


@pytest.mark.parametrize(
    "data",
    [
        b"\xef\xbb\xbf" + solved().encode(),
        solved().replace("\n", "\r\n").encode(),
        solved().replace("\n", "\r").encode(),
    ],
    ids=["byte-order mark", "CRLF", "CR"],
)
def test_ways_of_saving_give_the_same_text(data):
    assert submission({"gradients.py": data}).modules["gradients"].text == solved()


def test_checks_and_hooks_are_ignored():
    files = {"test_gradients.py": OTHER, "conftest.py": OTHER, "._gradients.py": OTHER}
    assert submission(files).modules == {}


def test_the_kits_own_files_are_never_taken_for_answers():
    files = {
        "kit/exercises/trials/gradients.py": OTHER,
        "grader/lab/answers.py": OTHER,
        "cases/sgd.py": "",
    }
    found = submission(files)
    assert (found.modules, found.flags) == ({}, [])


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("gradients.py", b"", "is empty"),
        ("gradients.py", b"\x00\xff\x13junk", "not UTF-8"),
        ("gradients.py", b"hello", "defines none"),
        ("gradients.ipynb", b"{ not JSON", "could not be read"),
        ("gradients.ipynb", b"", "it is empty"),
        ("gradients.py", b"#" * 600_000, "more than 500,000"),
    ],
    ids=range(6),
)
def test_an_unusable_file_is_flagged_with_the_cause(name, data, cause):
    [flag] = submission({name: data}).flags
    assert name in flag and cause in flag


@pytest.mark.parametrize("folder", ["__MACOSX", ".ipynb_checkpoints", ".git", "my env/lib"])
def test_what_tools_leave_behind_is_not_read(tmp_path, folder):
    write_answers(tmp_path)
    write_answers(tmp_path / folder, gradients=solved())
    (tmp_path / "my env").mkdir(exist_ok=True)
    (tmp_path / "my env" / "pyvenv.cfg").touch()
    assert read_own_work(tmp_path).modules["gradients"].name == "gradients.py"
