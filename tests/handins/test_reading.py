import pytest

from grader.handins.own_work import read_own_work
from grader.handins.reading import read_path
from grader.release.kit import kit_files
from tests.answers import COURSE, WHOLE, only, solved, statuses
from tests.downloads import write_folder, write_zip, zip_link


def test_a_whole_kit_with_its_clutter_is_normal(tmp_path, student):
    tree = {f"kit/{path}": data for path, data in kit_files(WHOLE).items()}
    tree |= {"kit/exercises/gradients.py": solved(), "kit/env/pyvenv.cfg": "", "kit/.DS_Store": ""}
    tree |= {zip_link("kit/env/bin/python"): "/usr/bin/python", zip_link("kit/env/lib64"): "lib"}
    tree |= {f"kit/env/lib/site-packages/{n}.py": "" for n in range(10_001)}
    tree |= {"kit/.git/HEAD": "", "__MACOSX/kit/._gradients.py": ""}
    submission = read_path(write_zip(tmp_path / "ann.zip", tree), COURSE)
    record = student.mark(submission, "ann")
    assert record.files["gradients"] == "ann.zip/kit/exercises/gradients.py"
    assert (record.score, record.notes, record.flags) == (20, [], [])


@pytest.mark.parametrize("top", ["", "kit/exercises"])
def test_a_whole_kit_of_any_release_is_read_without_remarks(instructor, tmp_path, top):
    support = ["cases/sgd", "trials/sgd", "symptoms/sgd/paths", "checking/chance", "experiments/a"]
    kit = {f"kit/exercises/{path}.py": "import numpy" for path in support}
    kit |= {"kit/grader/cli/student.py": "", "kit/exercises/sgd.py": solved("sgd")}
    kit |= {"kit/exercises/test_sgd.py": "", "kit/exercises/lab/paths.py": ""}
    work = read_own_work(write_folder(tmp_path, kit) / top, COURSE)
    record = instructor.mark(work, "ann", only("sgd").exercises)
    assert (statuses(record), record.notes, record.flags) == ({}, [], [])
