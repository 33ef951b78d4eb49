"""The data behind investigations.py is right, and the budget of `train` cannot be dodged."""

import json
import os
import subprocess
import sys
import time
from dataclasses import replace
from math import ceil, factorial, perm

import numpy as np
import pytest

from exercises._support.investigations import measured
from exercises._support.investigations.problems import BUDGET, KINDS, TIERS, keep_budget
from grader.course.assignment import Limits
from grader.course.bank import Bank
from grader.course.check_definition import checks_of
from grader.course.checks import Case, Seen
from grader.course.outline import choose
from grader.gradescope.results import to_results
from grader.gradescope.timetable import mark_in_time
from grader.judging import oracles
from grader.judging.marking import open_marker
from grader.proof.catalogue import Answer, Entry, answers_to
from grader.running.launchers import UNCONFINED
from grader.student import debugging
from grader.submission.manifest import NAME as MANIFEST
from grader.worker.plain import decode, encode
from solutions import investigations
from tests.answers import COURSE, ROOT, WHOLE, solved, submission, write_answers

[TRAIN] = choose(["investigations.train"], COURSE.exercises)
JUST_TRAIN = replace(WHOLE, exercises=(TRAIN,))
CHECKS = checks_of(COURSE, TRAIN)
CASE = Case(m=100, n=3, budget=10, seed=0, known=Case(kind="plain", seed=1))


def with_train(body):
    return Answer(COURSE, TRAIN, Entry("test", body=body), False).put_in(solved("investigations"))


@pytest.fixture(scope="module")
def marker():
    with open_marker(JUST_TRAIN) as marker:
        yield marker


def mark(marker, body):
    return marker.mark(submission(investigations=with_train(body)), "").exercises[0]


def test_the_stored_answers_are_the_solutions():
    for table in (measured.ONE_FEATURE, measured.SEVERAL_FEATURES, measured.FEW_POINTS):
        for gradients, error, size in table:
            assert investigations.batch_size_for(np.array(gradients), error) == size
    for X, rate in (*measured.CENTRED, *measured.OFF_CENTRE, *measured.SMALL):
        assert investigations.largest_stable_rate(np.array(X)) == pytest.approx(rate, rel=5e-4)
    for rate, row in measured.WANDERING.items():
        for size, distance in row.items():
            found = investigations.predict_wandering(rate, size, 1)
            assert found == pytest.approx(distance, rel=5e-3)


@pytest.mark.parametrize(("rate", "size"), [(0.5, 5), (0.4, 40), (0.05, 7)])
def test_the_stored_wandering_is_what_sgd_does(rate, size):
    rng, miss, squares = np.random.default_rng(0), np.zeros((400, 2, 1)), []
    for _ in range(300):
        X, noise = rng.normal(size=(400, size, 2)), rng.normal(size=(400, size, 1))
        miss = miss - rate * X.transpose(0, 2, 1) @ (X @ miss - noise) / size
        squares.append((miss**2).sum() / 400)
    found = np.sqrt(np.mean(squares[100:]))
    assert found == pytest.approx(measured.WANDERING[rate][size], rel=0.03)


@pytest.mark.slow
def test_a_mean_distance_is_remarked_on_and_rough_simulations_earn_a_little():
    exercises = choose(
        ["investigations.largest_stable_rate", "investigations.predict_wandering"], COURSE.exercises
    )
    wandering = exercises[1]
    mean = Entry("mean distance", edit={"float(": "0.88 * float("})
    with open_marker(replace(WHOLE, exercises=(wandering,))) as marker:
        low, right = (
            marker.mark(Answer(COURSE, wandering, each, True).submission(), "").exercises[0]
            for each in (mean, Entry("the solution"))
        )
    assert low.score == right.score == 6 and "always low" in low.summary[0] and not right.summary
    for exercise, cause in zip(
        exercises, ["always_a_little_high", "start_is_counted"], strict=True
    ):
        [rough] = [each for each in answers_to(COURSE, exercise) if each.entry.diagnosis == cause]
        with open_marker(replace(WHOLE, exercises=(exercise,))) as marker:
            assert 1 <= marker.mark(rough.submission(), "").exercises[0].score <= 3


def test_each_record_is_possible_for_its_sampler_and_beyond_belief_for_the_others():

    def chances(m, epochs):
        b = len(epochs[0][0])
        count, orders = ceil(m / b) * len(epochs), ["".join(epoch) for epoch in epochs]
        batches, points = [batch for epoch in epochs for batch in epoch], "0123456789"[:m]
        are_full = all(len(batch) == b for batch in batches)
        are_distinct = all(len(set(batch)) == b for batch in batches)
        are_passes = all(sorted(order) == list(points) for order in orders)
        return {
            "fixed_order": float(set(orders) == {points}),
            "shuffled_epoch": are_passes / factorial(m) ** len(epochs),
            "with_replacement": are_full / m ** (b * count),
            "without_replacement": (are_full and are_distinct) / perm(m, b) ** count,
        }

    for name, records in (*measured.RECORDS.items(), *measured.MISLEADING.items()):
        for m, text in records:
            others = chances(m, [epoch.split("-") for epoch in text.split()])
            assert others.pop(name) > 1e6 * max(others.values())


@pytest.mark.parametrize(
    ("theta", "rows"),
    [
        *((np.zeros(3), rows) for rows in ([], [-1], [100], [0.0], [True], [[0]], 0, ["0"])),
        *((theta, [0]) for theta in (np.zeros((3, 3)), np.zeros(2), 0, ["a"] * 3)),
        (np.zeros(3), [0] * 11),
    ],
)
def test_a_bad_question_is_refused_and_costs_nothing(theta, rows):
    answer = keep_budget(CASE, log := Seen())
    with pytest.raises(ValueError, match=r"must be|over budget"):
        answer(np.array(theta), np.array(rows))
    assert log.spent == 0


def test_the_budget_pays_for_rows_and_a_row_listed_twice_counts_twice():
    answer, theta = keep_budget(CASE, log := Seen()), np.ones(3)
    first, second = (answer(theta, np.array([row])) for row in (4, 7))
    assert answer(theta, np.array([4] * 6 + [7] * 2)) == pytest.approx((3 * first + second) / 4)
    with pytest.raises(ValueError, match="0 are left"):
        answer(theta, np.array([0]))
    assert log.spent == 10


def test_a_worker_is_sent_no_data_and_grading_has_data_that_the_kit_lacks():
    kit, grading = Bank(COURSE), Bank(COURSE, 0)
    for check in CHECKS:
        case_set = grading.case_set(check)
        assert all(
            vars(decode(each)).keys() == {"m", "n", "budget", "seed"} for each in case_set.given
        )
        assert len({each.known.seed for each in case_set.cases}) > len(kit.case_set(check).cases)


def test_an_answer_cannot_read_the_cases_of_the_judge(marker):
    [bank] = (ROOT / "exercises/_support/bank").glob("investigations-kit-*")
    result = mark(marker, f"open({str(bank)!r}, 'rb').read()")
    assert result.score == 0 and "PermissionError" in result.first_failed.failure.problem


def test_threads_share_one_budget(marker):
    body = """
from concurrent.futures import ThreadPoolExecutor
def is_answered(_):
    try:
        return gradient(np.zeros(n), range(10)).shape == (n,)
    except ValueError:
        return False
with ThreadPoolExecutor(4) as pool:
    print(sum(pool.map(is_answered, range(300))))
return np.zeros(n)
"""
    result = mark(marker, body)
    assert result.printed.split() == [str(BUDGET // 10)] and result.score == 0


def test_a_second_run_remembers_nothing_of_the_first(marker):
    body = """
import builtins, os
print(os.path.exists("kept"), hasattr(builtins, "kept"))
open("kept", "w").close()
builtins.kept = True
return np.zeros(n)
"""
    assert [mark(marker, body).printed.split() for _ in range(2)] == [["False"] * 2] * 2


def test_a_gradient_that_is_kept_is_refused_on_the_next_problem(marker):
    result = mark(marker, "return vars(train).setdefault('kept', gradient)(np.zeros(n), [0])")
    assert "a call that has ended" in result.checks[-1].failure.problem


def test_waiting_for_a_slow_judge_is_not_sleeping(monkeypatch):
    tell = oracles.Oracles.tell
    monkeypatch.setattr(oracles.Oracles, "tell", lambda *args: time.sleep(0.2) or tell(*args))
    with open_marker(replace(JUST_TRAIN, limits=Limits(cpu_seconds=0.3))) as marker:
        assert mark(marker, "return gradient(np.zeros(n), [0])").status == "failed"


def test_gradescope_gets_the_tiers_and_a_leaderboard_and_says_if_the_checks_were_older():
    manifest = {"assignment": WHOLE.name, "checks": {"investigations": "0"}}
    work = submission({MANIFEST: json.dumps(manifest)}, investigations=solved("investigations"))
    *_, record = mark_in_time(work, JUST_TRAIN, 0, UNCONFINED, time.monotonic() + 500)
    results, [result] = json.loads(to_results([TRAIN], record)), record.exercises
    assert results["leaderboard"] == [{"name": TRAIN.id, "value": result.value}]
    assert 100 / TIERS[-1] < result.value < 102
    assert all(f"{kind}: tier 3 of 3" in results["tests"][0]["output"] for kind in KINDS)
    assert [result.curves[kind][-1][0] for kind in KINDS] == [BUDGET] * 4
    assert "older checks of investigations" in results["output"]


def test_the_lectures_rate_earns_little_and_a_tuned_one_not_everything(marker):
    lecture, tuned = (
        marker.mark(each.submission(), "").exercises[0] for each in answers_to(COURSE, TRAIN)[:2]
    )
    assert 0 < lecture.score <= 4 < tuned.score <= 9
    assert lecture.value < tuned.value < 80


@pytest.mark.slow
def test_the_debug_script_has_the_failing_problem_and_its_budget(marker, tmp_path):
    text = with_train("for _ in range(3):\n    print(gradient(np.zeros(n), [0] * 900).shape)")
    found = debugging.find(marker, submission(investigations=text), (TRAIN,))
    answers = write_answers(tmp_path / "work", investigations=text)
    debugging.write_script(found, debugging.Places(tmp_path, answers, ROOT))
    done = subprocess.run(
        [sys.executable, tmp_path / "debug_train.py"],
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        capture_output=True,
        encoding="utf-8",
    )
    assert done.stdout.split() == [f"({found.case.case.n},)"] * 2
    assert "900 rows are asked for, and 200 are left" in done.stderr


@pytest.mark.slow
@pytest.mark.parametrize("place", range(4))
def test_right_answers_stay_well_inside_the_top_tier(place):
    rights = [each for each in answers_to(COURSE, TRAIN) if each.is_right]
    text = [solved("investigations"), *(each.module_text for each in rights)][place]
    exec(text, names := {})
    problems, ratios = COURSE.code.load("_support.investigations.problems"), []
    for seed in range(int(os.environ.get("SGDKIT_TRAINING_RUNS", "40"))):
        given = Case(m=900 + 100 * (seed % 3), n=7 + seed // 4 % 2, budget=BUDGET, seed=seed)
        case = Case(**vars(given), known=Case(kind=KINDS[seed % 4], seed=seed + 10**6))
        outcome = oracles.try_here(CHECKS[0], names["train"], encode(given), case)
        ratios.append(problems.problem_of(case).loss_ratio(decode(outcome.seen).theta))
    print(f"median {np.median(ratios):.3f}, worst {max(ratios):.3f}")
    assert max(ratios) < TIERS[-1] and np.median(ratios) < 1.03
