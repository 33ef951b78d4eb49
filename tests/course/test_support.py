import pytest

from grader.course import bank, lookalikes
from grader.course.loading import load_assignment
from grader.release.selecting import handed_out
from tests.downloads import write_folder

DECLARED = 'A = Exercise("a.f", points=1)\n'
BY_PATH = 'DATA = (Path(__file__).parent / "{}").read_text()\n'
OTHERS = {
    "test_b.py": 'B = Exercise("b.g", points=1)\nSOME = 5\n',
    "b.py": "SOME = 5",
    "lab/tools/flowers.py": BY_PATH.format("../data/flowers.csv"),
    "lab/data/flowers.csv": "5",
    "_support/data/points.csv": "5",
    "_support/b/points.csv": "5",
    "_support/shared/sizes.py": "from .more import SOME",
    "_support/shared/more.py": "SOME = 5",
    "_support/shared/1.csv": "5",
}


def stored_names(course):
    return [
        name
        for each in course.modules
        for name in (
            bank.file_name(course, each.name, bank.KIT),
            lookalikes.file_name(course, each),
        )
    ]


@pytest.mark.parametrize(
    ("code", "edited", "counts"),
    [
        ("from .test_b import SOME", "test_b.py", True),
        ("from ._support.shared.sizes import SOME", "_support/shared/more.py", True),
        ("from .lab.tools.flowers import DATA", "lab/data/flowers.csv", True),
        (BY_PATH.format("_support/data/points.csv"), "_support/data/points.csv", True),
        (BY_PATH.format("_support/shared/{number}.csv"), "_support/shared/1.csv", True),
        # A kit may lack another module's data, and students edit the stubs.
        (BY_PATH.format("_support/data/points.csv"), "_support/b/points.csv", False),
        ("from . import b", "b.py", False),
        ("", "_support/shared/more.py", False),
    ],
)
def test_cases_and_tables_depend_on_the_files_that_the_checks_use(tmp_path, code, edited, counts):
    def names(files):
        write_folder(
            tmp_path / "exercises", files | {"test_a.py": f"POSITION = 1\n{DECLARED}{code}"}
        )
        return set(stored_names(load_assignment(tmp_path).course)[:2])

    before, after = names(OTHERS), names(OTHERS | {edited: OTHERS[edited].replace("5", "6")})
    assert len(after - before) == (2 if counts else 0)


def test_a_kit_of_own_and_bundled_modules_names_their_cases_as_the_course_does(tmp_path):
    checks = DECLARED + "from ._support.shared.sizes import SOME\n" + BY_PATH.format("points.csv")
    files = {f"exercises/{name}": text for name, text in OTHERS.items() if name != "test_b.py"}
    files |= {"exercises/test_a.py": checks, "sgdkit.toml": 'bundled = ["gradients"]'}
    del files["exercises/_support/b/points.csv"]
    assignment = load_assignment(write_folder(tmp_path / "course", files))
    kit = {name: path.read_bytes() for name, path in handed_out(assignment).items()}
    names = stored_names(load_assignment(write_folder(tmp_path / "kit", kit)).course)
    assert len(names) == 4 and names == stored_names(assignment.course)
    shipped = assignment.course.module("gradients").support.parent / "bank"
    assert all((shipped / name).is_file() for name in names[:2])
