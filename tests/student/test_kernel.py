"""The cells that a kernel has run, as a hand-in."""

from grader.student.kernel import Cell, History
from tests.answers import COURSE, solved
from tests.downloads import write_folder
from tests.notebooks import notebook, with_body

SUMMED = with_body("squared_loss", "return np.sum((X @ theta - y) ** 2) / 2")


def test_a_cell_replaces_its_earlier_form_and_keeps_its_number(tmp_path):
    history = History(COURSE)
    for number, (code, id) in enumerate([("a = 1", "x"), ("b = 2", "y"), ("c = 3", "x")], 1):
        history.add(Cell(number, code, id))
    source = history.as_submission("gradients", tmp_path).modules["gradients"]
    assert source.text == "b = 2\nc = 3"
    assert source.locate(2) == "gradients.ipynb, cell [3], line 1"


def test_the_cells_count_and_not_the_saved_notebook_but_its_neighbours_do(tmp_path):
    (tmp_path / "gradients.ipynb").write_text(notebook(solved("gradients")), "utf-8")
    (tmp_path / "Untitled.ipynb").write_text(notebook(solved("sgd")), "utf-8")
    (tmp_path / "tools.py").write_text("half = 0.5", "utf-8")
    history = History(COURSE)
    history.add(Cell(1, f"from tools import half\n{SUMMED}"))
    work = history.as_submission("gradients", tmp_path)
    assert [SUMMED in each.text for each in work.copies["gradients"]] == [True]
    assert work.modules["sgd"].name == "Untitled.ipynb" and "tools.py" in work.sources


def test_only_the_folders_and_data_that_the_cells_name_are_read(tmp_path):
    tree = {"lib/half.py": "", "half.txt": "", "Documents/a.py": "", "diary.txt": ""}
    history = History(COURSE)
    history.add(Cell(1, "from lib.half import *\nopen('half.txt')"))
    work = history.as_submission("gradients", write_folder(tmp_path, tree))
    assert list(work.files) == ["half.txt", "lib/half.py"]


def test_a_cell_is_known_to_be_deleted_from_the_front_end_or_a_newer_save(tmp_path):
    history, saved = History(COURSE), tmp_path / "gradients.ipynb"
    saved.write_text(notebook("edited = 2"), "utf-8")
    for number, code in enumerate(["half = 0.5", "edited = 1", "told = 1"], 1):
        history.add(Cell(number, code, str(number), run_at=0))
    history.add(Cell(4, "unsaved = 1", run_at=saved.stat().st_mtime + 1))
    history.delete(["3"])
    assert history.lost_names() == {"told": 3}
    history.follow(saved)
    assert history.lost_names() == {"told": 3, "half": 1}
