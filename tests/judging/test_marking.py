"""A mistake costs once, and nothing but the verdict leaves a trial that holds the reference."""

import pytest

from grader.handins.own_work import read_own_work
from grader.judging.marking import reference_submission
from grader.record import to_json
from grader.submission.program import Program
from tests.answers import (
    COURSE,
    SAMPLES,
    WHOLE,
    only,
    replaced,
    result_of,
    solved,
    statuses,
    stub_of,
    submission,
    with_answer,
)

WRONG_LOSS = with_answer("squared_loss", edit={"np.mean": "np.sum"})
THROUGH_LOSS = "return squared_loss(theta[1:], np.tanh(theta[0] * X), y)"
GRADIENTS, ADALINE = only("gradients").exercises, only("adaline").exercises
TRAINERS = ("AdalineGD", "AdalineSGD", "AdalineMiniBatch")


def test_the_course_is_worth_100_and_the_reference_earns_it(instructor):
    record = instructor.mark(reference_submission(COURSE), "")
    assert (record.score, record.max_score, len(record.exercises)) == (100, 100, 25)
    assert record.notes == record.flags == []


def test_each_module_has_its_default_points():
    points = {}
    for exercise in WHOLE.exercises:
        points[exercise.module] = points.get(exercise.module, 0) + exercise.points
    assert list(points.items()) == [
        ("gradients", 20),
        ("samplers", 18),
        ("sgd", 16),
        ("learning_rates", 14),
        ("adaline", 20),
        ("multiclass", 12),
    ]


def test_a_side_condition_alone_earns_nothing(instructor):
    work = submission(gradients=with_answer("squared_loss", body="return -1.0"))
    result = result_of(instructor.mark(work, "", GRADIENTS), "squared_loss")
    assert any(check.passed for check in result.checks)
    assert result.score == 0


def test_a_partly_right_answer_earns_part(instructor):
    result = result_of(
        instructor.mark(submission(gradients=WRONG_LOSS), "", GRADIENTS), "squared_loss"
    )
    assert 0 < result.score < result.max_score
    assert result.score == pytest.approx(sum(check.score for check in result.checks), abs=0.01)


def test_an_answer_on_top_of_a_wrong_one_is_retried_or_blocked(instructor, student):
    work = submission(gradients=with_answer("toy_net_loss", WRONG_LOSS, body=THROUGH_LOSS))
    assert statuses(instructor.mark(work, "", GRADIENTS)) == {"squared_loss": "failed"}
    record = student.mark(work, "", GRADIENTS)
    assert statuses(record) == {"squared_loss": "failed", "toy_net_loss": "blocked"}
    assert result_of(record, "toy_net_loss").blocked_by == ["gradients.squared_loss"]


def test_an_answer_that_makes_up_for_the_earlier_mistake_keeps_its_marks(instructor):
    text = with_answer("toy_net_loss", WRONG_LOSS, body=f"{THROUGH_LOSS} / len(y)")
    assert statuses(instructor.mark(submission(gradients=text), "", GRADIENTS)) == {
        "squared_loss": "failed"
    }


def test_the_reference_does_not_stand_in_for_what_was_never_attempted(instructor):
    text = with_answer("squared_loss", body="raise NotImplementedError()")
    work = submission(gradients=with_answer("toy_net_loss", text, body=THROUGH_LOSS))
    record = instructor.mark(work, "", GRADIENTS)
    assert statuses(record) == {"squared_loss": "not_started", "toy_net_loss": "blocked"}
    assert result_of(record, "toy_net_loss").score == 0


@pytest.mark.parametrize(
    ("imports", "name"),
    [
        ("from .gradients import minibatch_gradient", "minibatch_gradient"),
        ("from gradients import minibatch_gradient as estimate", "estimate"),
        ("from exercises.gradients import minibatch_gradient", "minibatch_gradient"),
        ("from .gradients import *", "minibatch_gradient"),
        ("import gradients", "gradients.minibatch_gradient"),
        ("from . import gradients", "gradients.minibatch_gradient"),
        ("from exercises import gradients as other", "other.minibatch_gradient"),
        ("import exercises.gradients", "exercises.gradients.minibatch_gradient"),
        ("import exercises.gradients as other", "other.minibatch_gradient"),
    ],
)
@pytest.mark.parametrize("inside", [False, True])
def test_every_spelling_of_an_import_works_and_costs_once(instructor, imports, name, inside):
    inside = inside and "*" not in imports
    call = f"{imports if inside else 'pass'}; g = {name}(gradient, theta, X, y, batch)"
    edit = {"g = gradient(theta, X[batch], y[batch])": call}
    loop = with_answer("sgd.sgd", before="" if inside else imports, edit=edit)
    wrong = with_answer("minibatch_gradient", body="return gradient(theta, X, y)")
    chosen = only("sgd.sgd").exercises
    [alone] = instructor.mark(submission(gradients=solved(), sgd=loop), "", chosen).exercises
    assert (alone.status, alone.retried_with) == ("passed", [])
    [retried] = instructor.mark(submission(gradients=wrong, sgd=loop), "", chosen).exercises
    assert (retried.status, retried.retried_with) == ("passed", ["gradients.minibatch_gradient"])


@pytest.mark.parametrize("net_input", ["return X @ self.w_[1:]", "return (", "raise SystemExit"])
def test_a_wrong_base_class_costs_the_trainers_nothing(instructor, student, net_input):
    work = submission(
        adaline=solved("adaline").replace("return self.w_[0] + X @ self.w_[1:]", net_input)
    )
    assert list(statuses(instructor.mark(work, "", ADALINE))) == ["Adaline"]
    assert all(statuses(student.mark(work, "", ADALINE))[name] == "blocked" for name in TRAINERS)


def test_a_helper_in_the_students_base_class_survives_the_swap(instructor):
    text = with_answer("Adaline", edit={"self.w_[0] + X": "X"})
    helper = "    def errors(self, X, y):\n        return y - self.net_input(X)\n\n    def reset("
    text = replaced(text, "= y - model.net_input(X)", "= model.errors(X, y)")
    text = replaced(text, "    def reset(", helper)
    assert statuses(instructor.mark(submission(adaline=text), "", ADALINE)) == {"Adaline": "failed"}


def test_the_base_class_stands_in_without_the_trainers_update(instructor):
    [base] = only("Adaline").exercises
    plan = Program(submission(adaline=solved("adaline"))).plan(base)
    assert "_update" not in {name for each in plan.statements for name in each.binds}

    # So the student's own helper of that name is used, whether it is right or wrong.
    text = with_answer("Adaline", edit={"self.w_[0] + X": "X"})
    assert list(statuses(instructor.mark(submission(adaline=text), "", ADALINE))) == ["Adaline"]
    text = text.replace("model.w_[0] +=", "model.w_[0] -=")
    found = statuses(instructor.mark(submission(adaline=text), "", ADALINE))
    assert found == dict.fromkeys(["Adaline", *TRAINERS], "failed")


def test_a_mistake_costs_once_in_a_single_file_too(instructor):
    wrong = with_answer("fixed_order", edit={"np.arange(m)": "np.arange(m)[::-1]"})
    edit = {"else np.arange(m)": "else np.concatenate(fixed_order(m, 1, None))"}
    work = submission(everything=wrong + with_answer("AdalineMiniBatch", edit=edit))
    chosen = only("fixed_order", "AdalineMiniBatch").exercises
    assert statuses(instructor.mark(work, "", chosen)) == {"fixed_order": "failed"}


def test_a_wrong_method_that_is_added_below_its_class_costs_once(instructor):
    text = solved("adaline") + "\nAdaline.net_input = lambda self, X: X @ self.w_[1:]\n"
    assert statuses(instructor.mark(submission(adaline=text), "", ADALINE)) == {"Adaline": "failed"}


def test_an_own_mistake_on_top_of_an_earlier_one_gets_its_own_marks_and_diagnosis(instructor):
    own = {"edit": {"append(cost)": "append(2 * cost)"}}
    alone = with_answer("AdalineGD", **own)
    both = with_answer("Adaline", alone, edit={"self.w_[0] + X": "-X"})
    first, second = (
        result_of(instructor.mark(submission(adaline=text), "", ADALINE), "AdalineGD")
        for text in (alone, both)
    )
    assert second.score == first.score < first.max_score
    assert second.diagnosis == first.diagnosis


def test_untouched_trainers_are_not_started_whatever_their_base_does(instructor):
    text = stub_of("adaline").replace("raise NotImplementedError()", "return 0", 3)
    found = statuses(instructor.mark(submission(adaline=text), "", ADALINE))
    assert [found[name] for name in TRAINERS] == ["not_started"] * 3


def test_nothing_but_the_verdict_leaves_the_second_trial(instructor):
    body = """
    names = " ".join(squared_loss.__code__.co_names)
    print(names)
    if len(y) == 1:
        return squared_loss(theta[1:], np.tanh(theta[0] * X), y)
    raise type(names, (Exception,), {})(names)
    """
    own = with_answer("squared_loss", body="return 7")
    record = instructor.mark(
        submission(gradients=with_answer("toy_net_loss", own, body=body)), "", GRADIENTS
    )
    assert result_of(record, "toy_net_loss").retried_with == ["gradients.squared_loss"]
    exec(solved(), reference := {})
    assert " ".join(reference["squared_loss"].__code__.co_names).encode() not in to_json(record)


@pytest.mark.parametrize("style", ["loops", "terse", "textbook"])
def test_submissions_written_from_the_stubs_alone_earn_full_marks(instructor, style):
    assert statuses(instructor.mark(read_own_work(SAMPLES / style, COURSE), style)) == {}
