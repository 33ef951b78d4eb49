"""What the report draws attention to, and how it is used in a browser."""

import pytest

from grader.record import Automatic, Record
from grader.reports import statistics
from grader.reports.names import page_path
from grader.reports.pages import feedback_page, report_page
from tests.downloads import write_folder
from tests.reports.records import student


def waiting(id, score):
    record = student(id, score, held=["To mark."], flags=["To mark."])
    record.score, record.automatic = None, Automatic(score=score, held=[], flags=[])
    return record


def test_low_marks_missing_modules_and_unread_files_need_a_look():
    records = [
        student("fine", 25),
        student("gap", 80, missing_modules=["n"]),
        student("unread", 90, unread=["a.zip is damaged.", "b.py too."], flags=["b.py too. Hm."]),
        student("zero", 0),
        waiting("low", 10),
        waiting("high", 90),
    ]
    assert [(it.student, why) for it, why in statistics.needing_a_look(records)] == [
        ("zero", ["A very low mark."]),
        ("low", ["A very low mark for the exercises."]),
        ("gap", ["No file was found for n."]),
        ("unread", ["b.py too. Hm.", "a.zip is damaged."]),
    ]
    assert b'id="to-look-at">4<' in report_page(records, [])


def test_a_class_that_waits_for_written_marks_has_its_mistakes_and_hides_no_other_hold():
    records = [waiting(f"s{place}", 50) for place in range(21)]
    records.append(Record(student="z", score=None, max_score=100, held=["Damaged."]))
    page = report_page(records, []).decode()
    assert page.index("Damaged.") < page.index("To mark.") and page.count("To mark.") == 1
    assert page.count("#report-m.f") == 21


@pytest.fixture
def report(tmp_path):
    records = [
        student("a1", 100, person="Young, Zoë (1)", like_reference=["m.f"]),
        student("b2", 9, person="Abel, Max (2)"),
        student("c3", 80, person="Moss, Kim (3)"),
        waiting("d4", 100),
    ]
    pages = {page_path(record.student): feedback_page(record) for record in records}
    write_folder(tmp_path, pages | {"report.html": report_page(records, [])})
    return tmp_path / "report.html"


@pytest.mark.slow
def test_sorting_and_filtering_from_the_keyboard(browser, report):
    def scores():
        return page.locator("#everyone tbody tr:visible .number").all_inner_texts()

    page = browser.new_page()
    page.goto(report.as_uri())
    assert scores() == ["9", "held", "80", "100"] and "Young" in page.inner_text("#alike")
    page.press("#everyone .number button", "Enter")
    assert scores() == ["held", "9", "80", "100"]
    page.keyboard.press("Space")
    assert scores() == ["100", "80", "9", "held"]
    page.get_by_role("searchbox").press_sequentially("zoe you\n")
    assert scores() == ["100"] and page.inner_text("output") == "1 of 4"
    page.get_by_role("searchbox").fill("c3")
    assert scores() == ["80"]
    page.get_by_role("searchbox").fill("")
    for kind, expected in {"1": ["80", "9"], "look": ["9"], "held": ["held"]}.items():
        page.select_option("select", kind)
        assert scores() == expected


@pytest.mark.slow
def test_links_go_both_ways_without_javascript_but_not_from_a_page_alone(browser, report):
    page = browser.new_page(java_script_enabled=False, viewport={"width": 375, "height": 700})
    page.goto(report.as_uri())
    assert not page.is_visible("#filters")
    page.click("#student-c3 .made a")
    page.click("li:target >> text=Moss")
    assert page.inner_text("h1") == "Feedback for Moss, Kim (3)"
    page.click("#back")
    assert "Moss" in page.inner_text("tr:target")
    page.goto((report.parent / page_path("c3")).as_uri())
    assert page.locator("a:visible:not([href^='#'])").count() == 0
