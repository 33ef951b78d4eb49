"""The student's own code in a record, its digest, and its likeness to the reference."""

import ast

import pytest

from grader.judging.examiner import Examined
from grader.judging.excerpts import MAX_LINE_LENGTH, MAX_LINES, with_code
from grader.judging.likeness import Likeness
from grader.judging.marking import reference_submission
from grader.record import ExerciseResult
from grader.submission.program import Program
from grader.submission.published import first_line
from tests.answers import COURSE, SAMPLES, only, solved, stub_of, submission
from tests.notebooks import notebook

[LOSS] = only("squared_loss").exercises
HELPER = "def half(x):\n    return x / 2\n"
ANSWER = "def squared_loss(theta, X, y):\n    return half(np.mean((X @ theta - y) ** 2))\n"
WORK = f"import numpy as np\n{HELPER}{ANSWER}"
LIKENESS = Likeness(Program(reference_submission(COURSE)))


def shown(files, place=None):
    work = submission(files if isinstance(files, dict) else {"gradients.py": files})
    result = ExerciseResult(id=LOSS.id, status="error", score=0, max_score=1, place=place)
    return with_code(Program(work), LOSS, Examined(result), work.sources)


def alike(**modules):
    return LIKENESS.like_reference(Program(submission(**modules)), only(*modules).exercises)


def test_the_answer_comes_first_then_its_helpers_and_nothing_else():
    result = shown(f"{WORK}def unused(): pass\n")
    assert [(each.first_line, f"{each.text}\n") for each in result.code] == [
        (4, ANSWER),
        (2, HELPER),
    ]


def test_a_crash_is_marked_in_the_helper_and_the_cell_where_it_happens(instructor):
    cells = "import numpy as np", f"\n{HELPER.replace('2', 'None')}", ANSWER
    files = {"gradients.ipynb": notebook(*cells), "old.zip": b"PK"}
    work = submission(files | {"samplers.py": b"\xff\xfe\0"})
    record = instructor.mark(work, "", (LOSS, *only("fixed_order").exercises))
    assert [(each.file, each.first_line, each.failing) for each in record.exercises[0].code] == [
        ("gradients.ipynb, cell 3", 1, []),
        ("gradients.ipynb, cell 2", 2, [3]),
    ]
    assert record.missing_modules == ["samplers"]
    assert [each.partition(":")[0] for each in record.unread] == ["samplers.py could not be read"]


def test_an_answer_with_a_syntax_error_is_shown_to_its_end(instructor):
    text = "def squared_loss(theta, X, y):\n    if y\n        return 0\n    return 1"
    work = submission({"gradients.py": f"{text}\n\nother = 1\n"})
    [piece] = instructor.mark(work, "", (LOSS,)).exercises[0].code
    assert (piece.text, piece.failing) == (text, [2])


def test_a_huge_answer_is_cut_around_its_failing_line():
    lines = [f"    x = {number}  # {'long ' * 99}" for number in range(2, 900)]
    [piece] = shown("\n".join(["def squared_loss():", *lines]), ("gradients.py", 700)).code
    kept = piece.text.split("\n")
    assert len(kept) == MAX_LINES == 899 - piece.left_out
    assert kept[700 - piece.first_line].startswith("    x = 700 ")
    assert max(map(len, kept)) == MAX_LINE_LENGTH + 1


def test_a_published_solution_is_not_shown_as_the_students():
    files = {
        "published/samplers.py": first_line(["samplers.fixed_order"]) + solved("samplers"),
        "gradients.py": "from published.samplers import *\ndef squared_loss(): fixed_order()",
    }
    assert [each.file for each in shown(files).code] == ["gradients.py"]


@pytest.mark.parametrize(
    "same",
    [
        f"# Mine\n\n{ANSWER}\n\n{HELPER}import numpy as np\nprint(1)",
        WORK.replace("):\n", '):  # why\n    """Said."""\n').replace("x / 2", "(x/2)"),
        {"other name.ipynb": notebook("import numpy as np", HELPER, ANSWER)},
    ],
)
def test_the_digest_ignores_comments_and_position(same):
    assert shown(same).digest == shown(WORK).digest != ""


def test_the_digest_changes_with_the_answer_and_with_what_it_uses():
    edits = [("- y", "+ y"), ("/ 2", "/ 2.0"), ("numpy", "math"), ("y):", "y)"), ("** 2))", "** 2")]
    works = [WORK, *(WORK.replace(*edit) for edit in edits)]
    assert len({shown(each).digest for each in works}) == len(works)


def test_a_very_long_sum_and_a_huge_number_have_a_digest():
    assert shown(f"def squared_loss():\n    return 0x{'f' * 5000}{' + x' * 400}").digest


def test_a_copy_is_found_without_its_comments_and_under_other_names():
    copy = ast.unparse(ast.parse(solved("multiclass")))
    assert alike(multiclass=copy) == ["multiclass.OneVsRest", "multiclass.OneVsOne"]
    tree = ast.parse(copy)
    names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    assigned = {node.id for node in names if isinstance(node.ctx, ast.Store)} - {"X", "y"}
    for node in names:
        node.id += "_mine" * (node.id in assigned)
    assert "multiclass.OneVsOne" in alike(multiclass=ast.unparse(tree))


def test_short_answers_stubs_and_independent_work_are_not_like_the_reference():
    short = solved().partition("def toy_net_loss")[0]
    assert alike(gradients=short, samplers=solved("samplers")) == []
    assert alike(**{module: stub_of(module) for module in COURSE.names}) == []
    for style in ("loops", "terse", "textbook"):
        files = (SAMPLES / style).glob("*.py")
        assert alike(**{path.stem: path.read_text("utf-8") for path in files}) == []
