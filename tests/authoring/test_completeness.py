"""What `release` refuses, and how it says so."""

import pytest

from grader.course.loading import load_assignment
from grader.errors import UsageError
from grader.proof.completeness import require_releasable
from tests.answers import sgdkit
from tests.authoring.courses import CHECKS, SOLUTION, edit

SUPPORT = "exercises/_support/quadrature"
MARKED = "    ### BEGIN SOLUTION\n    return h * np.sum(y[:-1] + y[1:]) / 2\n    ### END SOLUTION\n"


@pytest.mark.parametrize(
    ("name", "old", "new", "said"),
    [
        (SOLUTION, None, None, "quadrature.py is missing"),
        ("exercises/quadrature.md", None, None, "quadrature has no lesson"),
        (SOLUTION, MARKED, "    return 1\n", "trapezoid in .* has no markers"),
        (SOLUTION, "    ### END SOLUTION\n", "", "do not pair up"),
        (SOLUTION, "### BEGIN SOLUTION", "## begin solution", "do not pair up"),
        (SOLUTION, "def simpson", "def simson", "does not define simpson"),
        (SOLUTION, "def simpson", "def simpson(", "is not Python"),
        (CHECKS, "POSITION = 1", "POSITION = 1\nwhat", r"NameError.*\n.*quadrature.py, line 22"),
        (
            CHECKS,
            "    points=4,\n    hints",
            "    points=4,\n)\nOLD = dict(\n    hints",
            "no hints",
        ),
        (f"{SUPPORT}/symptoms.py", "raised, ", "riased, ", "symptoms.py cannot be loaded"),
        ("exercises/lab/convergence.py", "quadrature.simpson", "x.y", "convergence names x.y"),
    ],
)
def test_an_incomplete_course_is_refused_with_what_to_mend(course, name, old, new, said):
    edit(course, name, old, new) if old else (course / name).unlink()
    with pytest.raises(UsageError, match=said):
        require_releasable(load_assignment(course))


def test_an_exercise_with_only_side_conditions_is_refused(course):
    for setting in ("weight=2", "weight=3", "edge=True"):
        edit(course, CHECKS, setting, "side=True")
    with pytest.raises(UsageError, match="trapezoid needs a check"):
        require_releasable(load_assignment(course))


def test_what_would_be_left_out_or_mistaken_for_another_is_refused(course):
    (course / "solutions/roots.py").write_bytes((course / SOLUTION).read_bytes())
    (course / "exercises/test_typo.py").write_text('A = Exercise("tpyo.a", points=1)', "utf-8")
    (course / "exercises/test_math.py").write_text('A = Exercise("math.sgd", points=1)', "utf-8")
    edit(course, "sgdkit.toml", "# bundled = true", 'bundled = ["sgd"]')
    with pytest.raises(UsageError) as refusal:
        require_releasable(load_assignment(course).only("quadrature"))
    for said in ("roots.py has no checks", "'typo.NAME'", "sgd.sgd and math.sgd", "module math"):
        assert said in str(refusal.value)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "old", "new", "said"),
    [
        (SOLUTION, "h * np.sum(y[:-1] + y[1:]) / 2", "12345", "trapezoid does not pass"),
        (SOLUTION, MARKED, f"    return h * np.trapezoid(y)\n{MARKED}", "stub of quadrature.trap"),
        (f"{SUPPORT}/cases.py", "piece.integ()", "piece.integral()", "cases.py, line 20"),
        (f"{SUPPORT}/trials.py", "case.h", "case.width", "width"),
        (CHECKS, "case.known.areas", "case.known.aeras", "aera"),
    ],
)
def test_a_course_that_does_not_work_is_not_released(course, name, old, new, said):
    edit(course, name, old, new)
    done = sgdkit("release", "../kit", cwd=course)
    assert done.returncode == 2 and said in done.stderr and "Traceback" not in done.stderr
    assert not (course.parent / "kit").exists()
