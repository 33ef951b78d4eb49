"""All that a course's author imports: for checks, cases, trials, symptoms and experiments."""

from grader.course.chance import (
    assert_fits,
    assert_frequencies,
    assert_mean,
    assert_not_too_often,
    assert_within_noise,
)
from grader.course.check_definition import Cases, Check, Mismatch, Summary, calls, check, summary
from grader.course.comparing import (
    TOLERANCE,
    assert_close,
    assert_parallel,
    assert_shape,
    assert_unchanged,
    assert_values,
)
from grader.course.comparing_tables import assert_table
from grader.course.converting import as_arrays
from grader.course.experiments import Finding, Prediction, Yours, experiment
from grader.course.figures import Axis, Colour, Figure, Panel
from grader.course.outline import Exercise
from grader.course.sealing import sealed
from grader.course.strategies import WHOLE, arrays, seeds, shapes
from grader.course.subjects import Fault, Right, Subjects
from grader.course.symptom_tools import (
    about,
    every,
    first_failing,
    has_integers,
    is_times,
    of_checks,
    one_form_fits,
    raised,
    tells_apart,
    wrong_value,
)
from grader.course.symptoms import Attempt, Attempts, Predicate, kind, pattern, symptom
from grader.course.testing_tests import checks_of_a_test
from grader.worker.frames import snapshot_table
from grader.worker.plain import Case, Seen, snapshot
from grader.worker.watching import Watched, overlap

# fmt: off
__all__ = [
    "Exercise", "Check", "check", "Mismatch", "Summary", "summary",
    "Subjects", "Right", "Fault", "sealed", "checks_of_a_test",
    "Case", "Cases", "WHOLE", "arrays", "seeds", "shapes",
    "Seen", "calls", "Watched", "overlap", "snapshot", "snapshot_table",
    "TOLERANCE", "assert_close", "assert_parallel", "assert_values",
    "assert_shape", "assert_table", "assert_unchanged",
    "assert_fits", "assert_frequencies", "assert_mean", "assert_not_too_often",
    "assert_within_noise",
    "Attempt", "Attempts", "Predicate", "kind", "pattern", "symptom", "wrong_value",
    "about", "every", "first_failing", "has_integers", "is_times", "of_checks",
    "one_form_fits", "raised", "tells_apart",
    "Finding", "Prediction", "Yours", "as_arrays", "experiment",
    "Axis", "Colour", "Figure", "Panel",
]
