import json

import pytest

from grader.course.pictures import pictures_in
from grader.errors import UsageError
from grader.release.selecting import handed_out
from tests.answers import only


@pytest.mark.parametrize("link", ["missing.png", "../outside.png"])
def test_a_picture_is_a_file_inside_the_lessons_folder(link, tmp_path):
    (tmp_path / "outside.png").touch()
    (tmp_path / "exercises").mkdir()
    with pytest.raises(UsageError, match="not a file inside"):
        pictures_in(f"![]({link})", tmp_path / "exercises")


def test_a_kit_and_a_notebook_get_the_pictures_of_their_own_lessons():
    pytest.importorskip("nbformat")
    from grader.release.notebooks import notebook_of

    pictures = [name for name in handed_out(only("gradients")) if name.endswith(".png")]
    assert pictures == ["exercises/_support/pictures/slope.png"]
    lesson = "".join(json.loads(notebook_of("gradients", only("gradients")))["cells"][0]["source"])
    assert "](data:image/png;base64,iVBOR" in lesson and "_support" not in lesson
