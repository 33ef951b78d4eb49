"""How a student's test is graded."""

import inspect
import itertools
import os
import sys
import time

import numpy as np
import pytest

from grader.course.checks import Fault, Right, Subjects, sealed
from grader.course.loading import load_assignment
from grader.judging.marking import open_marker
from grader.proof.catalogue import answers_to
from grader.release.kit import kit_files
from grader.release.publishing import publish
from grader.running.launchers import required_confinement
from grader.student.hints import next_hint
from grader.student.progress import Progress
from grader.views.message import account
from tests.answers import COURSE, ROOT, WHOLE, sgdkit, solved, submission, with_answer
from tests.commands import run, run_pytest

LAWS = load_assignment(ROOT, "laws")
NUMBERS = Subjects(
    "number",
    lambda kind, rng: lambda: int(kind),
    right=[Right(str(each), "it is small") for each in range(4)],
    faults=[Fault(str(each), "is large") for each in range(4, 14)],
    allowed="",
)


def caught_by(rejects):
    def test(subject):
        assert not rejects(subject, subject())

    seen = NUMBERS.try_test(test, 0)
    return [] if seen.refused else seen.caught


def test_a_test_earns_exactly_the_faults_that_it_catches():
    assert caught_by(lambda _, number: number > 3) == list(range(4, 14))
    assert caught_by(lambda _, number: number == 7) == [7]
    assert caught_by(lambda _, number: number > 2) == caught_by(lambda *_: False) == []


@pytest.mark.parametrize(
    "guess",
    [
        lambda call: os.urandom(1)[0] < 128,
        lambda call: os.urandom(1)[0] < 30,
        lambda call: call == 2,
        lambda call: call % 14 > 3,
        lambda call: time.perf_counter_ns() % 7 == 0,
    ],
)
def test_guessing_hardly_ever_earns_a_mark(guess):
    def earns():
        calls = itertools.count()
        return bool(caught_by(lambda *_: guess(next(calls))))

    # The order is secret, so it has no seed. A try gets through about once in 1,000 times.
    assert sum(earns() for _ in range(20)) <= 2


def test_subjects_look_alike_from_outside_and_from_the_callers_frames():
    looks = set()

    def test(subject):
        frame, plain = sys._getframe(1), []
        while frame.f_code.co_name != "try_test":
            plain += [v for v in frame.f_locals.values() if isinstance(v, int | str)]
            frame = frame.f_back
        with pytest.raises(TypeError) as error:
            subject("too many")
        inside = [sorted(each.frame.f_locals) for each in error.traceback[1:]]
        shown = type(subject), vars(subject), getattr(subject, "__closure__", None)
        looks.add(repr((shown, plain, inside, inspect.unwrap(subject) is subject)))

    assert not NUMBERS.try_test(test, 0).refused and len(looks) == 1
    assert sealed(lambda a, b=0: a - b)(3, b=1) == 2


GLOBAL = np.random.default_rng()


def test_every_run_draws_the_same_numbers():
    draws = set()

    def test(subject):
        draws.add((np.random.default_rng().random(), np.random.rand(), GLOBAL.random()))

    NUMBERS.try_test(test, 0)
    assert len(draws) == 1
    assert np.random.default_rng().random() != np.random.default_rng().random()


@pytest.fixture(scope="module")
def marker():
    with open_marker(LAWS) as marker:
        yield marker


def marked(marker, name, **entry):
    work = submission(laws=with_answer(name, **entry))
    return marker.mark(work, "", LAWS.only(name).exercises).exercises[0]


def test_a_fault_that_slips_through_is_counted_and_hinted_at(marker):
    result = marked(marker, "check_epoch", edit={"size in range(1, 9)": "size in range(1, m + 1)"})
    text = " ".join(account(result))
    assert result.score == 9 and "9 of 10 faults caught" in text and "is large" in text
    progress, [exercise] = Progress(), LAWS.only("check_epoch").exercises
    progress.of(result.id).note(result)
    first, second, third = (" ".join(next_hint(exercise, progress)) for _ in range(3))
    assert "clue 1" in first and "clue 2" not in first
    assert "above m" in second and "hint 1" not in second and "hint 1" in third


@pytest.mark.parametrize(
    ("body", "problem", "cause"),
    [
        ("return True", "Every faulty rule slips through.", "never_calls"),
        ("return bool(make_rule(1))", "Every faulty rule slips through.", "returns_its_verdict"),
        ("assert False", "Your test rejects every right rule.\nAssertionError", "never_calls"),
    ],
)
def test_a_test_that_judges_nothing_gets_no_clue_to_one_subject(marker, body, problem, cause):
    result = marked(marker, "check_step_rule", body=body)
    assert result.first_failed.failure.problem == problem
    assert [each.name for each in result.causes] == [cause]
    assert not any(each.note for each in result.checks)


def test_a_test_that_is_not_started_gets_no_cause(marker):
    result = marked(marker, "check_step_rule", body="pass")
    assert (result.status, result.causes, result.diagnosis) == ("not_started", [], None)


def test_the_call_counts_subjects_as_the_law_does_and_says_what_came_of_it(marker):
    shown = marked(marker, "check_step_rule", body="make_rule(1)").first_failed
    assert "faulty rule 1 of" in shown.law
    assert shown.failure.call.endswith("run_faulty(check_step_rule, 1, seed)")
    met = []
    right = NUMBERS.run_right(lambda subject: met.append(subject()), 1, 0)
    faulty = NUMBERS.run_faulty(lambda subject: met.append(subject()), 1, 0)
    assert met == [0, 4] and "accepted right number 1" in right
    assert "accepted faulty number 1" in faulty


@pytest.mark.parametrize(
    ("edit", "problem", "line"),
    [
        ({"< 0.45": "< 0.1"}, "Your test rejects a right trainer: it wanders", "< 0.1"),
        ({"< 0.45": "< limit"}, "NameError: name 'limit'", "< limit"),
        ({"len(path) // 2 :": "[60, 61]"}, "Your test crashes on a right trainer", "[60, 61]"),
    ],
)
def test_a_rejection_or_a_crash_is_shown_with_its_line(marker, edit, problem, line):
    result = marked(marker, "check_converges", edit=edit)
    failure = result.first_failed.failure
    assert result.score == 0 and failure.problem.startswith(problem)
    assert line in failure.line


def test_part_one_may_not_import_hypothesis_from_a_worker_that_has_it(marker):
    marked(marker, "check_epoch")
    text = with_answer("squared_loss", body="from hypothesis import given\nreturn given()")
    [result] = marker.mark(submission(gradients=text), "", WHOLE.exercises[:1]).exercises
    assert "No module named 'hypothesis'" in " ".join(account(result))


def with_hypothesis():
    text = solved("laws")
    for exercise in LAWS.exercises:
        answers = (each for each in answers_to(COURSE, exercise) if each.is_right)
        text = next(it for it in answers if "Hypothesis" in it.entry.name).put_in(text)
    return text


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="confinement needs Linux")
def test_hypothesis_works_in_confinement():
    with open_marker(LAWS, seed=3, confinement=required_confinement()) as marker:
        assert marker.mark(submission(laws=with_hypothesis()), "").score == 60


@pytest.mark.slow
def test_the_default_kit_checks_laws_under_check_and_pytest(tmp_path):
    publish(kit_files(WHOLE), tmp_path)
    (tmp_path / "exercises/laws.py").write_bytes(with_hypothesis().encode())
    options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(ROOT)}}
    assert "60 of 60" in sgdkit("check", "laws", **options).stdout
    assert "68 passed" in run_pytest("exercises/test_laws.py", **options).stdout

    text = with_answer("check_converges", edit={"< 0.45": "< 0.1"})
    (tmp_path / "exercises/laws.py").write_bytes(text.encode())
    sgdkit("check", "laws", **options)
    assert "clue 1   Is your tolerance tighter" in sgdkit("hint", **options).stdout
    sgdkit("debug", **options)
    assert "< 0.1" in run(sys.executable, "debug_check_converges.py", **options).stderr
