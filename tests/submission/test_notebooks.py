import json
import re

import pytest

from grader.submission.notebooks import Cell, joined
from tests.answers import only, result_of, solved, statuses, stub_of, submission


def cells_of(text):
    return [["code", part] for part in re.split(r"\n\n\n(?=def |class )", text)]


CELLS = cells_of(solved("adaline"))  # imports, standardize, Adaline, and the three trainers
STUBS = cells_of(stub_of("adaline"))
HEAD, MARK, TAIL = CELLS[3][1].partition("        for _ in range")
BASE, METHOD, METHODS = CELLS[2][1].partition("    def predict")


def mark(marker, cells, name="adaline.ipynb"):
    content = [{"cell_type": kind, "source": text.splitlines(True)} for kind, text in cells]
    work = submission({name: json.dumps({"cells": content})})
    return marker.mark(work, "", only("adaline").exercises)


@pytest.mark.parametrize(
    "cells",
    [
        CELLS,
        CELLS + CELLS[2:4],
        STUBS + CELLS,
        CELLS + STUBS[1:],
        CELLS[::-1],
        [*CELLS[:2], ["code", BASE], ["code", METHOD + METHODS], *CELLS[3:]],
        [*CELLS[:3], ["code", HEAD], ["markdown", "My loop:"], ["code", MARK + TAIL], *CELLS[4:]],
        [["markdown", text] for _, text in CELLS[:3]] + [["raw", CELLS[3][1]], *CELLS[4:]],
        [*CELLS, ["markdown", "I tried\n```\ndef standardize(X):\n    return X\n```"]],
        [["code", "%matplotlib inline\n!pip install numpy\nnp.mean?\nfiles = !ls"], *CELLS],
        [["code", f"%%time\n{text}"] for _, text in CELLS],
        [["code", f"%load_ext autoreload\n{text}\n%timeit 1"] for _, text in CELLS],
        [*CELLS, ["code", "%%bash\nfor f in *; do echo $f; done"], ["code", "pip install numpy"]],
        [*CELLS[:2], ["code", "print((1, 2"], *CELLS[2:], ["code", "while True: pass"]],
        [*CELLS, ["raw", "def standardize(X, reference=None):\n    return X"]],
        [CELLS[1], ["code", " print(1)"], ["code", "    import numpy as np"], *CELLS[2:]],
    ],
    ids=[
        *("plain", "copied", "stubs before", "stubs after", "moved", "methods apart", "split"),
        *("retyped", "quoted"),
        *("magics", "cell magic", "magics in answers", "other languages", "scratch"),
        *("switched off", "indented"),
    ],
)
def test_the_answers_are_found_whatever_was_done_to_the_cells(student, cells):
    assert statuses(mark(student, cells, name="Untitled (3).ipynb")) == {}


def test_an_operator_at_the_start_of_a_line_is_not_a_magic(student):
    code = "%ls\ndef standardize(X, reference=None):\n    return (7\n        %len(X)) + nothing"
    failure = result_of(mark(student, [["code", code]]), "standardize").first_failed.failure
    assert failure.problem.startswith("NameError")


def test_an_error_is_located_by_cell_and_line(student):
    cells = [["markdown", "# Title"], CELLS[0], ["code", "def standardize(X):\n    return X +"]]
    assert "adaline.ipynb, cell 3, line 2" in result_of(mark(student, cells), "standardize").message


def test_a_timed_cell_rebinds_no_name():
    source = joined("a.ipynb", [Cell(1, "half = 0.5"), Cell(2, "%%timeit -n 1\nhalf = 1")])
    names = {}
    exec(source.text, names)
    assert names["half"] == 0.5
