"""What could not be read holds the grade, if and only if it could have changed it."""

import json
import sys

import pytest

from grader.submission import manifest
from grader.submission.files import File, Unread
from grader.submission.finding import find_answers
from tests.answers import COURSE, only, solved, statuses, submission, with_answer
from tests.notebooks import notebook

WRONG = with_answer("squared_loss", body="return 0")
TWO_MODULES = only("gradients", "samplers").exercises
NEWER = [3, sys.version_info[1] + 1]


def mark(marker, files):
    return marker.mark(submission({"samplers.py": solved("samplers")} | files), "", TWO_MODULES)


def with_metadata(text, **metadata):
    return json.dumps(json.loads(notebook(text)) | {"metadata": metadata})


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("gradients.py", b"\xef\xbb\xbf" + solved().encode()),
        ("gradients.py", solved().replace("\n", "\r\n")),
        ("gradients.py", solved().replace("\n", "\r")),
        ("gradients.py", f"# coding: latin-1\ngröße = 'é'\n{solved()}".encode("latin-1")),
        ("gradients.py", notebook(solved())),
        ("gradients.ipynb", b"\xef\xbb\xbf" + notebook(solved()).encode()),
        ("gradients.ipynb", with_metadata(solved(), loss=float("nan"), title="\ud83d")),
        ("gradients.ipynb", notebook("# \ud83d", solved())),
        ("gradients.ipynb", json.dumps({"worksheets": [{"cells": [{"input": solved()}]}]})),
    ],
    ids=[
        "BOM",
        "CRLF",
        "CR",
        "coding",
        "renamed",
        "notebook with BOM",
        "NaN",
        "surrogate",
        "version 3",
    ],
)
def test_what_python_or_jupyter_reads_is_read(instructor, name, data):
    record = mark(instructor, {name: data})
    assert (record.score, record.flags) == (38, [])


def test_a_comment_in_another_encoding_is_treated_as_python_treats_it(instructor):
    data = f"{solved()}# José".encode("cp1252")
    try:
        compile(data, "", "exec")
    except SyntaxError:
        assert mark(instructor, {"gradients.py": data}).score is None
    else:
        assert mark(instructor, {"gradients.py": data}).score == 38


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("gradients.py", solved().encode("utf-16"), "not UTF-8"),
        ("mine.py", solved().encode("utf-16-le"), "not UTF-8"),
        ("gradients.py", f"x = 'é'\n{solved()}".encode("cp1252"), "not UTF-8"),
        ("gradients.py", b"#" * 600_000, "more than 500,000"),
        ("gradients.ipynb", b"", "it is empty"),
        ("gradients.ipynb", "[1]", "damaged"),
        ("Untitled.ipynb", notebook(solved())[:50], "damaged"),
        ("gradients.ipynb", f"<<<<<<< HEAD\n{notebook(solved())}\n=======", "merge conflict"),
    ],
    ids=range(8),
)
def test_a_module_that_cannot_be_read_is_held_with_the_cause(
    instructor, student, name, data, cause
):
    record = mark(instructor, {name: data})
    [reason] = record.held
    assert record.score is None and name in reason and cause in reason
    assert record.flags[0] == reason
    assert mark(student, {name: data}).held == [reason]
    beside_a_right_one = mark(instructor, {name: data, "other/gradients.py": solved()})
    assert beside_a_right_one.score == 38


@pytest.mark.parametrize(
    ("unread", "text", "score"),
    [
        (Unread("old.zip", "it is damaged", True), solved(), 20),
        (Unread("old.zip", "it is damaged", True), WRONG, None),
        (Unread("big.csv", "it is too large", False), WRONG, 17),
        (Unread("big.csv", "it is too large", False), f"{WRONG}open('big.csv')", None),
        (Unread("samplers.py", "it is encrypted", True), WRONG, 17),
        (Unread("tools.py", "it is not UTF-8", False, b"x\0"), WRONG, 17),
        (Unread("tools.py", "it is not UTF-8", False, b"x\0"), f"{WRONG}import tools", None),
    ],
    ids=range(7),
)
def test_only_a_file_that_may_matter_holds_the_grade(instructor, unread, text, score):
    work = find_answers(COURSE, [File("gradients.py", text.encode())], [unread])
    assert instructor.mark(work, "", only("gradients").exercises).score == score


@pytest.mark.parametrize("files", [{}, {"essay.pdf": "%PDF"}, {"gradients.py": ""}])
def test_a_hand_in_without_answers_is_held(instructor, files):
    record = instructor.mark(submission(files), "")
    assert record.score is None and "No answers were found" in record.held[0]


def test_an_empty_module_beside_others_earns_nothing_and_is_flagged(instructor):
    record = mark(instructor, {"gradients.py": ""})
    assert (record.score, record.flags) == (18, ["gradients.py is empty."])


@pytest.mark.parametrize(
    "body", ["return 1 +", "import math; math.new()", "from itertools import new"]
)
def test_what_a_newer_python_might_run_is_held_if_the_hand_in_names_one(instructor, body):
    text = solved().replace("return float(np.mean(residuals**2) / 2)", body, 1)

    def packed(**said):
        return mark(instructor, {"gradients.py": text, manifest.NAME: json.dumps(said)})

    unnamed = mark(instructor, {"gradients.py": text})
    assert unnamed.score == 35 and "for a newer one?" in unnamed.flags[0]
    named = with_metadata(text, language_info={"version": "{}.{}.0".format(*NEWER)})
    for record in (
        mark(instructor, {"gradients.ipynb": named}),
        packed(python=NEWER, passed=["gradients.squared_loss"]),
    ):
        assert record.score is None and "grade with Python {}.{}".format(*NEWER) in record.held[0]
    failed_there_too = packed(python=NEWER, passed=[])
    assert failed_there_too.score == 35 and statuses(failed_there_too) == {"squared_loss": "error"}
