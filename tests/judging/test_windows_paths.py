import pytest

from tests.answers import only, submission, with_answer


def score(marker, path, files):
    body = "return HALF * np.mean((X @ theta - y) ** 2)"
    text = with_answer("squared_loss", body=body, before=f"import os\nHALF = np.loadtxt({path})")
    return marker.mark(submission(files, gradients=text), "", only("squared_loss").exercises).score


@pytest.mark.parametrize(
    "path",
    [
        "'DATA/Half.TXT'",
        r"r'data\half.txt'",
        r"'.\\Data\\half.txt'",
        "os.path.join('data', 'Half.txt')",
    ],
)
def test_a_path_that_works_on_windows_earns_its_marks(instructor, path):
    assert score(instructor, path, {"data/half.txt": "0.5"}) == 3


def test_a_file_of_that_very_name_comes_first(instructor):
    assert score(instructor, "'Half.txt'", {"half.txt": "7", "Half.txt": "0.5"}) == 3
    assert score(instructor, "'half.txt'", {"half.txt": "7", "Half.txt": "0.5"}) < 3
