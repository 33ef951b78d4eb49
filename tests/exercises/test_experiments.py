import ast
import re

import msgspec
import numpy as np
import pytest
from sklearn.datasets import load_digits, load_iris

from exercises.lab.tools.iris import three_species
from grader.course.figures import Figure, Image
from grader.handins.own_work import read_own_work
from grader.lab.controls import controls_of
from grader.lab.drawing import to_png
from grader.lab.finding import all_experiments, experiments_of
from grader.lab.runner import run
from tests.answers import COURSE, EXERCISES, SAMPLES, WHOLE
from tests.lab.reference import NAMES, examine_all, on_reference, reference_answers

approx = pytest.approx
TIMED = "time-per-point"  # its finding depends on the machine, so it is tried with a made-up clock
UNTIMED = [name for name in NAMES if name != TIMED]
BORNE_OUT = {
    "approximate-derivatives": "nearly always",
    "unbiased": "half as widely",
    "balls-in-a-bag": "about a third",
    "paths": "SGD gets close with less work, and gradient descent ends closer",
    "epochs": "gradient descent after ten iterations, and SGD after one epoch",
    "batch-size": "about half as far",
    "noise": "five times as far",
    "toy-net": "SGD",
    "mean-of-runs": "about a fifth as far",
    "sampling": "fixed_order",
    "schedules": "all three",
    "adaline": "per-point",
    "learning-rate": "it raises it more than tenfold",
    "multiclass": "one-vs-one",
    "digits": "nine in ten, or a few more",
    "wandering": "about a third as far",
    "training": "all four",
}


def numbers(name, start="", **options):
    found = on_reference(name, **options).finding.numbers
    return [value for label, value in found.items() if start in label]


def test_all_are_found_in_the_order_of_the_lessons():
    assert " ".join(NAMES) == (
        "approximate-derivatives unbiased balls-in-a-bag paths epochs batch-size noise toy-net "
        "mean-of-runs sampling time-per-point schedules adaline learning-rate multiclass digits "
        "wandering training"
    )


@pytest.mark.parametrize("module", [each for each in COURSE.names if each != "laws"])
def test_a_lesson_has_experiments_that_need_nothing_from_later_ones(module):
    modules = list(COURSE.names)
    so_far = {e.id for e in COURSE.exercises if modules.index(e.module) <= modules.index(module)}
    experiments = experiments_of(WHOLE, module)
    assert experiments
    assert all(set(each.needs) <= so_far for each in experiments)


@pytest.mark.parametrize("name", NAMES)
def test_the_claim_holds_and_the_figure_is_labelled(name):
    result = on_reference(name)
    assert name == TIMED or result.finding.holds, result.text
    assert msgspec.json.decode(msgspec.json.encode(result.figure), type=Figure) == result.figure
    for panel in result.figure.panels:
        assert panel.title and panel.marks
        assert (panel.x.label and panel.y.label) or isinstance(panel.marks[0], Image)


@pytest.mark.parametrize("name", BORNE_OUT)
def test_the_run_bears_out_the_right_choice(name):
    result = on_reference(name)
    assert result.experiment.prediction.choices[result.finding.outcome] == BORNE_OUT[name]


def test_the_outcome_follows_the_run_and_not_the_claim():
    assert on_reference("balls-in-a-bag", batch_size=100).finding.outcome == 0
    assert on_reference("paths", rate=5.0).finding.outcome is None


def test_without_noise_sgd_comes_to_rest_and_that_is_no_failure():
    result = on_reference("paths", noise=0.0)
    assert result.finding.holds and "comes to rest" in result.text
    assert numbers("paths", "late distance", noise=0.0)[0] < 1e-9


def test_both_curves_of_paths_go_on_to_the_same_work():
    sgd, descent = on_reference("paths").figure.panels[1].marks
    assert sgd.x[-1] == descent.x[-1] == 20_000


@pytest.mark.parametrize(("overhead", "holds", "outcome"), [(1000, True, 0), (0, False, 2)])
def test_the_time_per_point_is_read_off_the_clock(overhead, holds, outcome, monkeypatch):
    [experiment] = [each for each in all_experiments(COURSE) if each.name == TIMED]

    def seconds(call):
        return 1e-6 * (overhead + len(call.args[-1]))

    monkeypatch.setitem(experiment.draw.__globals__, "_seconds", seconds)
    finding = run(experiment, reference_answers(), {}).finding
    assert list(finding.numbers.values()) == approx([1 + overhead / n for n in (1, 32, 1024)])
    assert (finding.holds, finding.outcome) == (holds, outcome)


def test_the_facts_about_the_digits():
    table = np.loadtxt(EXERCISES / "lab/data/digits.csv.gz", delimiter=",", encoding="utf-8")
    assert np.array_equal(table, np.column_stack(load_digits(return_X_y=True)))
    assert 90 < numbers("digits", "held-out")[0] < 97
    weights = on_reference("digits").figure.rows[1]
    assert len(weights) == 10
    assert np.mean(np.array(weights[0].marks[0].rows)[3:5, 3:5]) < 0, "a zero has a hole"


def test_estimates_are_unbiased_and_improve_with_the_batch():
    few, many = numbers("approximate-derivatives", "mean error")
    assert many < few / 2
    [exact] = numbers("unbiased", "exact")
    assert numbers("unbiased", "mean of") == approx([exact, exact], abs=0.2)
    wide, narrow = numbers("unbiased", "deviation")
    assert wide / narrow == approx(2, rel=0.2)
    assert numbers("balls-in-a-bag")[:4] == approx([0.05] * 4, abs=0.03)


def test_sgd_starts_fast_and_then_wanders():
    sgd, descent = numbers("paths", "gradients for")
    assert 20 * sgd < descent
    assert numbers("paths", "late distance") == approx([0.36, 0], abs=0.1)
    assert numbers("epochs")[:3] == [50, 10_000, 200]
    assert numbers("batch-size", "late distance") == approx([0.36, 0.16], rel=0.25)
    assert numbers("noise") == approx([0.36, 1.82], rel=0.25)
    sgd, descent = numbers("toy-net", "epochs to")
    assert sgd < 1 < descent
    assert numbers("toy-net", "distance after")[0] < 0.09


def test_randomness_averages_out_but_fixed_order_does_not():
    for problem in ("linear", "toy"):
        of_one, of_mean = numbers("mean-of-runs", problem)
        assert of_mean < of_one / 3
    fixed, *random = numbers("sampling")
    assert fixed > 4 * max(random)


def test_every_step_rule_beats_the_constant_rate():
    constant, *decays = numbers("schedules")[:3]
    crawling, *adaptive = numbers("schedules")[3:]
    assert max(decays) < constant / 4
    assert max(adaptive) < crawling / 4


def test_the_facts_about_iris():
    X, y = three_species()
    iris = load_iris()
    assert np.array_equal(X, iris.data) and np.array_equal(y, iris.target_names[iris.target])
    assert numbers("adaline", "flowers right") == [100, 100, 100]
    assert numbers("learning-rate", "rate tried") == approx([0.0004, 0.0006, 0.01, 0.015])
    assert "Rate 0.01 diverges on the raw features." in on_reference("learning-rate").text
    assert numbers("multiclass", "four features") == [127, 147]
    assert min(numbers("multiclass", "of the picture")) > 0.5


@pytest.mark.parametrize("name", [e.name for e in all_experiments(COURSE) if "rate" in e.defaults])
def test_a_diverging_run_gets_a_picture_and_a_sentence(name, recwarn, capsys):
    result = on_reference(name, rate=5.0)
    assert to_png(result.figure) and re.search(r"Diverged: |Rate 5 diverges", result.text)
    assert not re.search(r"\b(nan|inf)\b", result.text)
    # These two claims are about counting and about divergence itself.
    assert result.finding.holds == (name in ("epochs", "learning-rate"))
    assert not recwarn and capsys.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("paths", {"batch_size": 1000}),
        ("batch-size", {"batch_size": 1000}),
        ("noise", {"noise": 0.0}),
        ("sampling", {"batch_size": 400}),
        ("adaline", {"rate": 1e-6}),
    ],
)
def test_a_claim_is_not_made_where_the_settings_undo_it(name, options):
    text = on_reference(name, **options).text
    assert "does NOT show" in text and "This shows" not in text


def test_no_experiment_defines_or_imports_an_answer():
    answers = {exercise.name for exercise in COURSE.exercises}
    modules = {"solutions", "matplotlib", *(f"exercises.{module}" for module in COURSE.names)}
    for path in (EXERCISES / "lab").rglob("*.py"):
        # A file named like a module could be taken for the student's answers.
        assert path.stem not in COURSE.names
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.FunctionDef | ast.ClassDef):
                assert node.name not in answers
            elif isinstance(node, ast.ImportFrom):
                assert modules.isdisjoint({node.module, node.module.partition(".")[0]})


@pytest.mark.slow
@pytest.mark.parametrize("name", UNTIMED)
def test_the_claim_holds_under_other_seeds(name):
    assert all(on_reference(name, seed=seed).finding.holds for seed in range(1, 11))


@pytest.mark.slow
@pytest.mark.parametrize("experiment", all_experiments(COURSE), ids=NAMES)
def test_the_most_extreme_settings_are_drawn(experiment):
    for control in controls_of(experiment, COURSE):
        for value in control.bounds:
            result = on_reference(experiment.name, **{control.name: value})
            assert result.status == "drawn", result.text
            assert to_png(result.figure)


@pytest.mark.slow
@pytest.mark.parametrize("style", ["loops", "terse", "textbook"])
def test_the_claims_hold_on_differently_written_answers(style):
    answers = examine_all(read_own_work(SAMPLES / style, COURSE))
    of_part_one = [each for each in all_experiments(COURSE) if each.module not in COURSE.optional]
    for experiment in of_part_one:
        result = run(experiment, answers, {})
        assert result.finding and (result.finding.holds or experiment.name == TIMED), result.text
