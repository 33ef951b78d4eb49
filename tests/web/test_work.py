"""The tab's Python, as far as it runs anywhere."""

import json
import math
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from grader.course.questions import WrittenQuestion
from grader.errors import UsageError
from grader.handins.reading import read_path
from grader.submission.source import Source
from grader.submission.written import written_answers
from grader.web.older_python import OlderPython
from grader.web.patches import Patches
from grader.web.work import add_the_rest, submission_of, work_in
from tests.answers import WHOLE, solved, stub_of
from tests.downloads import write_zip, zipped

ASKING = replace(WHOLE, questions=(WrittenQuestion("why", "Why?", 1),))


def test_what_pack_leaves_out_comes_back_from_the_zip(tmp_path):
    work = {
        "text:gradients.py": solved(),
        "text:laws.py": "# practice",
        "data:weights.npy": "AP8=",
        "answer:why": "Because.",
        "answer:last-week": "Rounding.",
    }
    files = submission_of(work, ASKING).files
    assert files["weights.npy"] == b"\0\xff"
    write_zip(path := tmp_path / "a.zip", {it: files[it] for it in ("gradients.py", "answers.md")})
    add_the_rest(path, work | {"text:sgd.py": stub_of("sgd")}, ASKING)
    assert work_in(path, ASKING) == work
    graded = read_path(path, WHOLE.course)
    assert graded.files.keys() == {"a.zip/gradients.py", "a.zip/answers.md"} and not graded.unread


def packed(work, assignment, path, *paths):
    files = submission_of(work, assignment).files
    write_zip(path, {each: files[each] for each in paths})
    add_the_rest(path, work, assignment)
    return path


@pytest.mark.parametrize("text", ["Yes.\nhow: by halves.\n## how", "long " * 5000 + "end"], ids=len)
def test_a_written_answer_stays_under_its_question_and_comes_back_whole(tmp_path, text):
    both = replace(ASKING, questions=(*ASKING.questions, WrittenQuestion("how", "How?", 1)))
    work = {"answer:why": text}
    why, how = written_answers(submission_of(work, both), both.questions)
    assert (why.state, how.state) == ("answered", "blank")
    assert work_in(packed(work, both, tmp_path / "a.zip", "answers.md"), both) == work


@pytest.mark.parametrize("paths", [["copy.py"], ["copy.py", "gradients.py"]])
def test_a_fuller_copy_does_not_displace_other_work(tmp_path, paths):
    begun = stub_of("gradients").replace("raise NotImplementedError", "return 0", 1)
    work = {"text:gradients.py": begun, "text:copy.py": solved()}
    assert work_in(packed(work, WHOLE, tmp_path / "a.zip", *paths), WHOLE) == work


def test_modules_take_the_editors_names_and_keep_their_neighbours(tmp_path):
    cells = [{"cell_type": "code", "source": solved("sgd"), "metadata": {}}]
    files = {
        "Gradients (1).py": solved().replace("\n", "\r\n"),
        "week3.ipynb": json.dumps({"cells": cells}),
        "samplers.py": stub_of("samplers"),
        "tools/helper.py": "x = 1",
        "test_gradients.py": "# the kit's",
    }
    write_zip(tmp_path / "a.zip", {f"me/exercises/{name}": text for name, text in files.items()})
    work = work_in(tmp_path / "a.zip", WHOLE)
    assert work.keys() == {"text:gradients.py", "text:sgd.py", "text:tools/helper.py"}
    assert work["text:gradients.py"] == solved() and solved("sgd").strip() in work["text:sgd.py"]


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (b"not a zip", "could not be read"),
        (zipped({"essay.txt": "words"}), "no answers to this course"),
        (zipped({"gradients.py": stub_of("gradients")}), "as they were handed out"),
        (zipped({"gradients.py": "x", ".sgdkit/rest.json": "{"}), "damaged"),
    ],
    ids=["no zip", "no code", "stubs", "damaged"],
)
def test_a_zip_without_work_is_refused(tmp_path, content, complaint):
    (tmp_path / "a.zip").write_bytes(content)
    with pytest.raises(UsageError, match=complaint):
        work_in(tmp_path / "a.zip", WHOLE)


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        (
            "import math as m\nm.tau",
            "line 2: Your instructor's Python is 3.11, which has no math.tau",
        ),
        ("from math import tau, pi", "has no math.tau"),
        ("import math\nmath.no_such_thing, math.pi", None),
        ("def f(:", None),
    ],
)
def test_what_the_instructors_python_lacks_is_named(text, advice):
    warnings = OlderPython((3, 11), {"math": ["pi"]}).warnings_on(Source("a.py", text))
    assert [advice in each for each in warnings] == [True] * bool(advice)


def test_patches_are_undone_even_after_an_error():
    from grader.worker import watching

    before = np.mean, math.pi, watching.Watched.changed, sys.getrecursionlimit()
    patches = Patches("course")
    with pytest.raises(ZeroDivisionError), patches.undone() as harmless:
        np.mean = np.mine = math.pi = 3
        sys.setrecursionlimit(5000)
        raise ZeroDivisionError
    with patches.undone() as tampering:
        watching.Watched.changed = dict
    assert (np.mean, math.pi, watching.Watched.changed, sys.getrecursionlimit()) == before
    assert not hasattr(np, "mine") and tampering.tampered and not harmless.tampered


def test_it_imports_nothing_that_watches_processes():
    code = "import sys, grader.web.starting, grader.web.tab; sys.exit('psutil' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
