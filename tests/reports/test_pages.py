"""What both the feedback page and the report must do."""

import re

import pytest

from grader.record import Adjustment, CheckResult, ExerciseResult, Failure, Origin, Record
from grader.reports.names import page_path
from grader.reports.pages import feedback_page, report_page
from tests.downloads import write_folder

MARKUP = '"><img src=x onerror=alert(1)>'


def failing(student, text="", score=1):
    failure = Failure(
        given=[f"input{text}"],
        **{field: f"{field}{text}" for field in ("problem", "expected", "actual", "where", "line")},
    )
    check = CheckResult(name="c", law="law", passed=False, score=0, max_score=1, failure=failure)
    result = ExerciseResult(
        id="m.f",
        status="passed" if score == 4 else "failed",
        score=score,
        max_score=4,
        diagnosis=None if score == 4 else f"diagnosis{text}",
        printed=f"printed{text}",
        checks=[check],
    )
    return Record(
        student=student,
        score=score,
        max_score=4,
        exercises=[result],
        adjustments=[Adjustment(points=0, reason=f"reason{text}")],
        notes=[f"note{text}"],
        flags=[f"flag{text}"] if text else [],
        files={"m": f"file{text}"},
        origin=Origin(submitted_at=text),
    )


def test_feedback_shows_everything_and_as_text():
    page = feedback_page(failing(MARKUP, MARKUP)).decode()
    of_the_failure = ("input", "problem", "expected", "actual", "where", "line")
    for part in (*of_the_failure, "diagnosis", "printed", "reason", "note"):
        assert f"{part}&#34;&gt;&lt;img" in page
    assert "<img" not in page
    assert "flag&" not in page


def test_code_in_a_diagnosis_is_set_as_code():
    assert "<code>a &lt; b</code>" in feedback_page(failing("ann", " `a < b`")).decode()


def test_the_report_holds_no_markup_of_students():
    page = report_page([failing(MARKUP, MARKUP)], [MARKUP]).decode()
    assert "flag&#34;&gt;&lt;img" in page
    assert "<img" not in page


def test_what_was_not_graded_is_no_zero():
    ungraded = Record(student="ann", score=None, max_score=4, flags=["Fault."])
    assert b"not a zero" in feedback_page(ungraded)
    assert b"not graded" in report_page([ungraded], [])
    assert b'id="mean">4<' in report_page([ungraded, failing("bob", score=4)], [])


def test_a_held_record_shows_no_marks_and_comes_first_in_the_report():
    record = failing("ann")
    assert b"1 / 4" in feedback_page(record)
    record.score, record.held = None, [f"Is it Bob's? {MARKUP}"]
    page = feedback_page(record).decode().partition("<main>")[2]
    assert "Your grade is held" in page and "diagnosis" in page
    assert not re.search(r'\d / \d|id="score"|Bob', page)
    report = report_page([failing("al", score=4), record], ["A notice."]).decode()
    assert report.index("Is it Bob") < report.index("A notice.") and "<img" not in report
    assert "100%</td>" in report and "No mistake was diagnosed" in report


@pytest.mark.slow
@pytest.mark.parametrize("width", [375, 1200])
def test_the_pages_fit_the_window_and_ask_for_nothing_else(browser, tmp_path, width):
    records = [failing(MARKUP, MARKUP + "x" * 300), failing("Smith, Jr.", score=4)]
    pages = {page_path(record.student): feedback_page(record) for record in records}
    write_folder(tmp_path, pages | {"report.html": report_page(records, [])})
    page = browser.new_page(viewport={"width": width, "height": 800})
    requests, complaints = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: complaints.append(message.text))

    page.goto((tmp_path / "report.html").as_uri())
    assert page.inner_text("#mean") == "2.5"
    assert "50%" in page.inner_text("#exercises")
    assert page.evaluate("document.documentElement.scrollWidth") <= width

    page.click("#flagged a")
    assert page.inner_text("h1") == f"Feedback for {MARKUP}"
    assert page.locator(".cause").is_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert (len(requests), complaints) == (2, [])
