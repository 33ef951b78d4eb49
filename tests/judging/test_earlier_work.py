from dataclasses import replace

import msgspec
import pytest

from grader.course.support import checks_version
from grader.judging.marking import Marker
from grader.release.solutions import solution_files
from grader.reports.pages import feedback_page, report_page
from grader.submission.manifest import NAME, Manifest
from grader.submission.published import without_solutions_to
from tests.answers import COURSE, only, solved, statuses, stub_of, submission, with_answer

HW1 = replace(only("minibatch_gradient", "adaline.Adaline"), name="hw1")
HW2 = replace(
    only("gradient_descent", "AdalineGD"),
    name="hw2",
    builds_on=("gradients",),
    earlier=tuple(each.id for each in HW1.exercises),
)
PUBLISHED = {path: text for path, text in solution_files(HW1).items() if path.endswith(".py")}
WRONG = with_answer("minibatch_gradient", body="return 0 * theta")
IMPORTS = [
    "from gradients import minibatch_gradient",
    "from .gradients import *",
    "import exercises.gradients as g\nminibatch_gradient = g.minibatch_gradient",
]


def descent(line):
    """A right answer, if the earlier exercise that it calls is right."""
    call = "minibatch_gradient(lambda *_: np.ones(1), np.ones(1), np.eye(1), np.ones(1), [0])"
    marker = "    ### BEGIN SOLUTION\n"
    return f"{line}\n" + solved("sgd").replace(marker, f"    assert {call} == 1\n{marker}", 1)


def mark(like, assignment, work, *names):
    marker = Marker(assignment, like.examiner.launcher, like.examiner.bank.seed)
    marker.examiner.bank = like.examiner.bank
    return marker.mark_in_detail(work, "ann", only(*names).exercises if names else None)


@pytest.mark.slow
@pytest.mark.parametrize("line", IMPORTS)
@pytest.mark.parametrize("own", [{}, {"gradients": WRONG}, {"gradients": stub_of("gradients")}])
def test_earlier_work_does_not_cost_twice(instructor, student, line, own):
    work = submission(sgd=descent(line), **own)
    graded = mark(instructor, HW2, work, "gradient_descent").record
    assert (statuses(graded), graded.flags) == ({}, [])
    assert graded.exercises[0].retried_with == ["gradients.minibatch_gradient"]
    assert graded.files.keys() == {"sgd", *own}
    assert statuses(mark(student, HW2, work, "gradient_descent").record)

    work = submission(PUBLISHED, sgd=descent(line), **own)
    checked = mark(student, HW2, work, "gradient_descent")
    assert (statuses(checked.record), checked.record.flags) == ({}, [])
    assert "published/gradients.py" in checked.files


@pytest.mark.parametrize("package", ["published", ".published", "exercises.published"])
def test_a_published_file_may_be_imported_by_name(student, package):
    line = f"from {package}.gradients import minibatch_gradient"
    work = submission(PUBLISHED, sgd=descent(line), gradients=WRONG)
    assert statuses(mark(student, HW2, work, "gradient_descent").record) == {}


def test_a_published_file_that_is_not_needed_is_not_packed(student):
    work = submission(PUBLISHED, sgd=descent(IMPORTS[0]), gradients=solved())
    assert mark(student, HW2, work, "gradient_descent").files == ["gradients.py", "sgd.py"]


def test_a_base_class_of_an_earlier_assignment_stands_in(instructor, student):
    text = solved("adaline")
    start, end = text.index("class Adaline:"), text.index("def _update")
    stub = stub_of("adaline")
    own = text[:start] + stub[stub.index("class Adaline:") : stub.index("class AdalineGD")]
    own += text[end:]
    assert statuses(mark(instructor, HW2, submission(adaline=own), "AdalineGD").record) == {}
    work = submission(PUBLISHED, adaline=own)
    assert statuses(mark(student, HW2, work, "AdalineGD").record) == {}
    assert statuses(mark(student, HW2, work, "Adaline").record) == {"Adaline": "not_started"}
    alone = mark(instructor, replace(HW2, earlier=()), submission(adaline=own), "AdalineGD")
    assert statuses(alone.record) == {"AdalineGD": "blocked"}


def test_work_in_a_copy_of_a_published_file_counts(student):
    own = PUBLISHED["published/adaline.py"].decode().partition("\n")[0] + "\n" + solved("adaline")
    assert (
        statuses(mark(student, HW2, submission(PUBLISHED, adaline=own), "AdalineGD").record) == {}
    )


@pytest.mark.parametrize(
    "own",
    [
        None,
        WRONG,
        PUBLISHED["published/gradients.py"],
        "from published.gradients import *",
        "exec(open('published/gradients.py').read())\ndef toy_net_loss(): return 1",
    ],
    ids=["absent", "wrong", "copied", "imported", "run"],
)
def test_a_published_answer_earns_nothing_for_itself(instructor, student, own):
    work = submission(PUBLISHED | ({"gradients.py": own} if own else {}))
    for like, assignment in [(instructor, HW1), (student, HW1), (student, HW2)]:
        [result] = mark(like, assignment, work, "minibatch_gradient").record.exercises
        assert result.score == 0
        assert result.status == "failed" or own is not WRONG


def test_solutions_hold_no_later_answer_or_its_helpers():
    text = PUBLISHED["published/adaline.py"].decode()
    assert "SOLUTION" not in text and "_update" not in text
    assert text.count("NotImplementedError") == stub_of("adaline").count("NotImplementedError") - 2
    for trainer in ("AdalineGD", "AdalineSGD", "AdalineMiniBatch"):
        text = solution_files(only(trainer))["published/adaline.py"].decode()
        assert "def _update" in text and ("_one_pass" in text) == (trainer == "AdalineSGD")


def test_a_published_helper_is_cut_with_the_last_answer_that_calls_it():
    work = submission(solution_files(only("adaline")))
    trainers = ["adaline.AdalineGD", "adaline.AdalineSGD", "adaline.AdalineMiniBatch"]
    for count in (1, 2, 3):
        text = without_solutions_to(trainers[:count], work).files["published/adaline.py"]
        assert b"np.where(self.net_input(X)" in text
        assert (b"model.eta" in text) == (count < 3)


def packed(name, checks=None, **modules):
    manifest = Manifest(assignment=name, checks=checks or {})
    return submission({NAME: msgspec.json.encode(manifest)}, **modules)


@pytest.mark.parametrize("sgd", [{}, {"sgd": stub_of("sgd")}], ids=["lacking", "untouched"])
def test_a_zip_packed_for_another_assignment_is_held(instructor, sgd):
    record = mark(instructor, HW2, packed("hw1", adaline=solved("adaline"), **sgd)).record
    assert record.score is None and "packed for hw1, and not for hw2" in record.held[0]
    assert mark(instructor, HW2, packed("hw2", adaline=solved("adaline"), **sgd)).record.score


def test_the_right_work_under_another_name_and_older_checks_is_graded(instructor):
    checks = {"sgd": "older", "adaline": checks_version(COURSE, "adaline"), "gradients": ""}
    work = packed("hw1", checks, adaline=solved("adaline"), sgd=solved("sgd"))
    record = mark(instructor, HW2, work).record
    assert (record.score, record.older_checks) == (HW2.max_score, ["sgd"])
    assert record.flags == ["This was packed for hw1, and not for hw2."]
    for page in (feedback_page(record), report_page([record], [])):
        assert b"with older checks" in page and HW2.title.encode() in page
