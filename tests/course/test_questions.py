import json

import pytest

from grader.course.lessons import Question, questions_in, without_answers
from grader.course.pictures import pictures_in
from grader.errors import UsageError
from grader.release.selecting import handed_out
from tests.answers import only

ANSWER = """\
<details><summary>Answer</summary>

## Because
<details>
A secret.
</details>
```
</details>
```

</details>
"""
LESSON = f"""\
```
<!-- question only-an-example -->
```
<!-- question why -->
Why?

{ANSWER}<!-- question open -->
And you?
## Further
<details>Not an answer.</details>
"""


def test_questions_are_read_whatever_their_answers_hold():
    why, unanswered = questions_in(LESSON)
    assert (why.id, why.text) == ("why", "Why?")
    assert why.answer.startswith("## Because") and why.answer.endswith("</details>\n```")
    assert unanswered == Question("open", "And you?", "")


def test_just_the_chosen_answers_are_taken_out():
    assert without_answers(LESSON, ["why"]) == LESSON.replace(ANSWER, "")
    assert without_answers(LESSON, ["open"]) == LESSON
    with pytest.raises(UsageError, match="no question 'wy'. It has: why, open"):
        without_answers(LESSON, ["wy"])


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("<!-- question a -->\n<!-- question a -->\n", "id of its own"),
        ("<!-- question -->\n", "id of its own"),
        ("<!-- question a -->\n<details>\n", "lacks its </details>"),
        ("<!-- question a -->\n<details>\n<!-- question b -->\n</details>", "question a lacks"),
    ],
)
def test_a_malformed_question_is_refused(text, said):
    with pytest.raises(UsageError, match=said):
        questions_in(text)


@pytest.mark.parametrize("link", ["missing.png", "../outside.png"])
def test_a_picture_is_a_file_inside_the_lesson_s_folder(link, tmp_path):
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
