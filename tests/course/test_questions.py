import pytest

from grader.course.lessons import Question, questions_in, without_answers
from grader.errors import UsageError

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
