"""A class of 300, from Canvas's download to what goes back to it, in a real browser."""

import csv
import io
import shutil
import sys
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener
from zipfile import ZipFile

import pytest

from tests.answers import sgdkit, solved, with_answer
from tests.downloads import rows_of, write_zip, zipped
from tests.review.classes import Forms, reviewing

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform != "linux", reason="grades under confinement"),
]

EXERCISE, COLUMN = "gradients.squared_loss_gradient", "Homework 1 (8812)"
COURSE = f"""
exercises = ["{EXERCISE}"]
due = 2027-02-01T23:59:00
late_percent_per_day = 10
questions.why = {{ points = 6, text = "Why does SGD use only one point for each step?" }}
"""
NAMES = {
    0: "Doe, Jane",
    1: "Núñez, José",
    2: "<b>Bold</b>, Bo",
    3: "Late, Lee",
    4: "Tardy, Tam",
    5: "Broken, Bea",
}
APPEALS, EXTENDED, LATE, BROKEN = 0, 3, 4, 5
FLIPPED = range(10, 300, 10)
ANSWER = "One point is cheap, and its gradient is right on average."
MARKUP = "<script>document.title = 'taken'</script>" + "x" * 200


def hand_in(number, code):
    answer = MARKUP if number == 2 else ANSWER
    work = zipped({"gradients.py": code, "answers.md": f"## why\n{answer}"})
    name = "".join(filter(str.isalpha, name_of(number).lower()))
    late = "_LATE" * (number in (EXTENDED, LATE))
    path = f"{name}{late}_{4000 + number}_{90000 + number}_hw1.zip"
    return {path: work[:-99] if number == BROKEN else work}


def divided_by(divisor):
    return with_answer(EXERCISE, body=f"return X.T @ (X @ theta - y) / {divisor}")


def download():
    code = dict.fromkeys(FLIPPED, divided_by("-len(y)")) | {APPEALS: divided_by(7)}
    right, tree = solved(), {}
    for number in range(300):
        tree |= hand_in(number, code.get(number, right))
    return tree


def name_of(number):
    return NAMES.get(number) or f"Student, {''.join(chr(97 + int(it)) for it in str(number))}"


def gradebook(path):
    head = [["Student", "ID", "Section", COLUMN], ["    Points Possible", "", "", "10.00"]]
    rows = [[name_of(number), 4000 + number, "A", ""] for number in range(301)]
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(head + rows)
    return path


class Lecturer:
    """Works from the keyboard, and looks at pages at two widths. The pictures stay in `folder`."""

    def __init__(self, page, folder):
        self.page, self.folder, self.complaints = page, folder, []
        page.on("console", lambda message: self.complaints.append(message.text))
        page.on("pageerror", lambda error: self.complaints.append(str(error)))
        page.on("dialog", lambda dialog: (self.complaints.append(dialog.type), dialog.accept()))

    def go(self, key):
        with self.page.expect_navigation():
            self.page.keyboard.press(key)

    def type(self, key, text):
        self.page.keyboard.press("Escape")
        self.page.keyboard.press(key)
        self.page.keyboard.type(text)

    def find(self, name):
        self.type("/", name)
        self.go("Enter")

    def click(self, text):
        with self.page.expect_navigation():
            self.page.get_by_text(text).first.click()

    def look(self, name):
        for width in (375, 1280):
            self.page.set_viewport_size({"width": width, "height": 800})
            assert self.page.evaluate("document.documentElement.scrollWidth") <= width, name
            self.page.screenshot(path=self.folder / f"{name}-{width}.png")

    def reads(self, selector):
        return self.page.inner_text(selector)


def settle_the_held(me):
    me.go("j")
    assert "Broken, Bea" in me.reads("h1")
    me.look("held")
    me.type("m", "7")
    me.go("Enter")
    for name, days in ("Late, Lee", "0"), ("Tardy, Tam", "2"):
        me.go("j")
        assert name in me.reads("h1")
        if days == "0":
            me.page.fill("[name=day]", "2027-02-05")
            me.go("Enter")
            assert "Extension until 2027-02-05" in me.reads("aside")
        me.type("l", days)  # Canvas's download says that it was late, but not when it came
        me.go("Enter")
    assert "2 days late" in me.reads("#lateness")
    me.look("student")


def mark_the_first_answers(me):
    me.go("o")
    me.go("j")
    assert me.reads("blockquote") == MARKUP
    me.look("markup")
    me.page.keyboard.press("0")
    me.go("Enter")
    for text, points in ("It is cheap", "3"), ("It is unbiased", "2"):
        me.type("n", text)
        me.page.keyboard.press("Tab")
        me.page.keyboard.type(points)
        me.click("Save and next")
        me.go("k")
    assert me.reads("#mark") == "5 / 6"
    me.go("j")
    me.page.keyboard.press("1")
    assert me.reads("output") == "3"
    me.go("Enter")  # too hastily
    me.go("u")
    assert me.reads("#mark") == "not marked"
    me.page.keyboard.type("12")
    me.look("question")
    me.go("Enter")
    return me.page.eval_on_selector_all("[name=item]", "items => items.map(it => it.value)")


def mark_the_rest(address, items):
    """Through the same form, which leads from each answer to the next."""
    fetch = build_opener(ProxyHandler({})).open
    response = fetch(address)
    while "/question?" in response.url:
        with response:
            fields = Forms(response.read().decode()).filled("question", item=items, next="")
        response = fetch(response.url, urlencode(fields, doseq=True).encode())
    response.close()


def test_from_download_to_upload(tmp_path):
    from playwright.sync_api import sync_playwright

    tree, out = download(), tmp_path / "graded"
    source = write_zip(tmp_path / "submissions.zip", tree)
    (tmp_path / "course.toml").write_text(COURSE, "utf-8")
    options = "--roster", gradebook(tmp_path / "sheet.csv"), "--course", tmp_path / "course.toml"
    done = sgdkit("grade", source, "--out", out, *options)
    assert (done.returncode, done.stderr) == (0, "")
    assert rows_of(out / "upload.csv")[1:] == []  # nobody's written answer is marked

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        me = Lecturer(browser.new_page(), tmp_path)
        with reviewing(out) as address:
            me.page.goto(address)
            me.look("overview")
            settle_the_held(me)
            items = mark_the_first_answers(me)
            mark_the_rest(me.page.url, items)
            me.go("r")
            me.page.get_by_label("Points").nth(1).fill("3")
            me.look("rubric")
            me.go("Enter")

            me.go("o")
            me.click(f"{EXERCISE}: ")
            assert f"1 of {len(FLIPPED)}" in me.reads("#place")
            me.type("M", "2")
            me.type("C", "Only the sign is wrong.")
            me.go("Control+Enter")
            me.look("mistake")

            me.find("jane")  # she asks for a regrade
            me.go("e")
            assert "/ 7" in me.reads(".code")
            me.type("m", "3.5")
            me.type("c", "Regraded: the method is right.")
            me.go("Control+Enter")
            write_zip(source, tree | hand_in(APPEALS, divided_by(8)))
            assert "1 graded in this run" in sgdkit("grade", source, "--out", out).stdout
            me.go("o")
            assert "299 of 300" in me.reads("#progress")
            me.go("j")
            assert "/ 8" in me.reads(".code")
            me.look("changed")
            me.go("y")

            me.go("a")
            me.look("students")
            me.go("o")
            me.page.wait_for_selector("#files[data-state=written]")
            assert "Re-Upload Submissions" in me.reads("#files")
            me.look("finished")
            me.click("1 on the roster")
            me.go("j")
            me.type("m", "0")
            assert me.complaints == []
            me.go("Enter")  # and Ctrl-C straight after
        me.page.close()  # it may still be asking the stopped server for its icon
        me = Lecturer(browser.new_page(), tmp_path)

        expected = dict.fromkeys(range(300), 10) | dict.fromkeys(FLIPPED, 8)
        expected |= {APPEALS: 9.5, 2: 4, LATE: 8, BROKEN: 7, 300: 0}
        sheet = rows_of(out / "upload.csv")[1:]
        assert {int(row["ID"]) - 4000: float(row[COLUMN]) for row in sheet} == expected

        with ZipFile(out / "canvas-feedback.zip") as returned:
            assert len(returned.namelist()) == 300
            ZipFile(io.BytesIO(returned.read("doejane_4000_90000_feedback.zip"))).extractall(
                tmp_path
            )
        me.page.goto((tmp_path / "feedback.html").as_uri())
        assert me.reads("#score") == "9.5"
        assert all(it in me.reads("main") for it in ("the method is right", "It is unbiased"))
        me.look("feedback")
        me.page.goto((out / "report.html").as_uri())
        assert "Doe, Jane" in me.reads("main")
        me.look("report")
        assert me.complaints == []
